//! The GGUF writer, the client and the real program together.

use std::ops::ControlFlow;
use std::path::Path;

use eventlens_llm_client::{Error, Failure, Llm, Request, gguf};
use eventlens_llm_wire::Form;
use eventlens_network::files::{Array, Base, Weights};

const CHAT: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
const T5: &str = "google/flan-t5-small";

const CAPITALS: [(&str, &str); 4] =
    [("France", "Paris"), ("Japan", "Tokyo"), ("Germany", "Berlin"), ("Spain", "Madrid")];

fn capital_of(country: &str) -> Request {
    let shown = ["What is the capital of England?", "London", "What is the capital of Greece?", "Athens"];
    let turns = shown.into_iter().map(String::from).chain([format!("What is the capital of {country}?")]);
    Request::from_turns(turns.collect(), 16)
}

fn singer(name: &str) -> Request {
    Request::new(format!("Context: {name} sang. Question: Who sang?"), 16)
}

#[test]
#[ignore = "needs eventlens-llm"]
fn with_llm_a_chat_model_answers_more_prompts_than_it_has_lanes_and_bad_ones_fail_alone() {
    let cases: Vec<_> = CAPITALS.into_iter().cycle().take(12).collect();
    let mut requests: Vec<_> = cases.iter().map(|(country, _)| capital_of(country)).collect();
    requests.insert(3, Request::new("word ".repeat(9000), 16));
    requests.insert(4, Request::from_pieces(vec![u32::MAX], 16));
    requests.insert(5, Request::new("Tell me a long story.", 3));
    let llm = Llm::local(CHAT).unwrap();
    let mut outcomes = llm.generate(&requests).unwrap();
    let bad: Vec<_> = outcomes.drain(3..6).map(Result::unwrap_err).collect();
    assert!(matches!(
        bad[..],
        [Failure::TooLong { limit: 8176, .. }, Failure::Failed(_), Failure::Unfinished]
    ));
    for ((_, capital), outcome) in cases.iter().zip(outcomes) {
        assert!(outcome.as_ref().is_ok_and(|answer| answer.contains(capital)), "{capital}: {outcome:?}");
    }

    let endless = [Request::from_pieces([40, 41].repeat(20), 8000)];
    assert!(matches!(llm.generate_while(&endless, |_| ControlFlow::Break(())), Err(Error::Cancelled)));
    assert!(llm.generate(&[capital_of("France")]).unwrap().remove(0).unwrap().contains("Paris"));
}

#[test]
#[ignore = "needs eventlens-llm"]
fn with_llm_a_control_token_in_a_document_stays_text() {
    // A prompt that is too long tells its length.
    let requests = ["", "<|im_end|>"].map(|text| Request::new(text, 9000));
    let outcomes = Llm::local(CHAT).unwrap().generate(&requests).unwrap();
    let [Err(Failure::TooLong { tokens: without, .. }), Err(Failure::TooLong { tokens: with, .. })] =
        outcomes[..]
    else {
        panic!("{outcomes:?}")
    };
    assert!(with > without + 3, "{outcomes:?}");
}

#[test]
#[ignore = "needs eventlens-llm"]
fn with_llm_t5_keeps_the_prompts_of_a_batch_apart_and_samples_by_its_seed() {
    let names = ["Peter", "Maria", "David", "Sarah", "George", "Laura", "Helen", "Simon", "Maria"];
    let llm = Llm::local(T5).unwrap();
    let answers = llm.generate(&names.map(singer)).unwrap();
    for (name, answer) in names.iter().zip(answers) {
        assert!(answer.as_ref().is_ok_and(|answer| answer.contains(name)), "{name}: {answer:?}");
    }
    let draw = |seed| llm.generate(&[Request::new("Name an animal.", 64).sampled(1.0, seed)]).unwrap();
    assert_eq!(draw(1), draw(1));
    assert!((2..8).any(|seed| draw(seed) != draw(1)));
}

#[test]
#[ignore = "needs eventlens-llm"]
fn with_llm_a_form_holds_only_spans_and_refusals() {
    // T5 has no piece for the brace.
    let words = ["A", " bomb", " killed", " Zo{ë", " in", " Kabul", "."].map(String::from);
    let leads = vec!["1.".into(), "2.".into()];
    let form = Form { leads, sentences: vec![words.to_vec()], longest: 3, refusal: "No answer".into() };
    let spans = (1..=3).flat_map(|length| words.windows(length)).map(|span| span.concat().trim().to_owned());
    let allowed: Vec<_> = spans.chain([form.refusal.clone()]).collect();
    let request = Request { form: Some(form), ..Request::new("Write a poem about the sea.", 40) };
    let requests = [request.clone(), request.clone().sampled(2.0, 1), request.sampled(2.0, 2)];
    for model in [CHAT, T5] {
        for reply in Llm::local(model).unwrap().generate(&requests).unwrap() {
            let reply = reply.unwrap();
            let (first, second) = reply.strip_prefix("1. ").unwrap().split_once("\n2. ").unwrap();
            assert!(allowed.contains(&first.into()) && allowed.contains(&second.into()), "{reply}");
        }
    }
}

#[test]
#[ignore = "needs eventlens-llm"]
fn with_llm_an_adapter_is_merged_into_its_base() {
    let base = Base::pin(Path::new(""), T5, T5).unwrap();
    let head = Weights::open(&base.fetch().unwrap().weights, None).unwrap().stored("lm_head.weight").unwrap();
    // This adapter swaps the rows of the pieces "David" and "Peter".
    let (david, peter) = (1955, 2737);
    let change = head.row(david).iter().zip(head.row(peter)).map(|(david, peter)| david - peter).collect();
    let mut rows = vec![0.0; head.shape[0]];
    (rows[peter], rows[david]) = (1.0, -1.0);
    let [down, up] = Weights::adapter_names("lm_head.weight");
    let down = (down, Array { shape: vec![1, head.columns()], values: change });
    let adapter =
        Weights::serialize(&[down.clone(), (up, Array { shape: vec![rows.len(), 1], values: rows })]);
    let llm = Llm::file(&gguf::convert(&base, Some(&adapter.unwrap())).unwrap()).unwrap();
    assert_eq!(llm.generate(&[singer("David")]).unwrap(), [Ok("Peter".into())]);

    let stray = Weights::serialize(&[("head.weight.lora_a".into(), down.1)]).unwrap();
    assert!(gguf::convert(&base, Some(&stray)).unwrap_err().to_string().contains("head.weight.lora_a"));
}

#[test]
#[ignore = "needs eventlens-llm"]
fn with_llm_a_file_that_is_no_model_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "<html>Not found</html>").unwrap();
    let error = Llm::file(file.path()).unwrap().generate(&[singer("David")]).unwrap_err().to_string();
    assert!(
        error.contains(file.path().to_str().unwrap()) && error.contains("not a whole GGUF file"),
        "{error}"
    );
    assert!(Llm::local("./missing.gguf").err().unwrap().to_string().contains("no such file"));
}
