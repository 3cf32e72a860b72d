use eventlens_events::corpus::{LabelledArgument, LabelledEvent};
use eventlens_events::{CharSpan, Document, Ontology};
use eventlens_llm_client::arguments::{Decoding, Inquiry, Unparsed};
use eventlens_llm_wire::Prompt;

const TEXT: &str = "Kabul woke early. Zoë's driver was killed in Kabul by a 1.5 tonne truck.";

const ONTOLOGY: &str = r#"
    name = "deaths"
    [types.die]
    description = "Someone dies."
    roles = { victim = "Who died?", place = "Where?", time = "When?" }
"#;

/// The first place of some words.
fn span(text: &str, words: &str) -> CharSpan {
    let start = text[..text.find(words).unwrap()].chars().count();
    CharSpan::new(start, start + words.chars().count())
}

fn with_inquiry<T>(text: &str, look: impl FnOnce(&Inquiry, &Document) -> T) -> T {
    let (document, ontology) = (Document::new(text), Ontology::parse("test", ONTOLOGY).unwrap());
    let gold = [("victim", "Zoë's driver"), ("place", "Kabul")];
    let gold = gold.map(|(role, words)| LabelledArgument::new(role, span(text, words)));
    let event = LabelledEvent::new("die", span(text, "killed"), Some(gold.into()));
    look(&Inquiry::new(&document, &event, &ontology).unwrap(), &document)
}

/// Each answer as `role=words`, or `role=?` if the text does not have them.
fn read(reply: &str) -> Result<String, Unparsed> {
    with_inquiry(TEXT, |inquiry, document| {
        let words = |places: &[_]| places.first().map_or("?".into(), |&place| document.quote(place));
        let answers = inquiry.read(reply)?.into_iter().map(|it| format!("{}={}", it.role, words(&it.places)));
        Ok(Vec::from_iter(answers).join(", "))
    })
}

#[test]
fn replies_are_read_as_models_write_them() {
    for reply in [
        "1. Zoë's driver\n2. Kabul\n3. No answer",
        "Here are the answers:\n\n2) \"kabul\".\n1) Zoe\u{308}’s driver.\n",
        "**1.** Who is the victim of the event killed? Zoë 's driver\r\n2. **Kabul**\r\n3. no answer.",
        "1. Who is the victim of the event killed?\n\nZoë's driver\n2. Kabul\nIt says so.\n3.\n4. truck",
        "Zoë's driver\nKabul\nNo answer",
    ] {
        assert_eq!(read(reply).unwrap(), "victim=Zoë's driver, place=Kabul", "{reply}");
    }
    assert_eq!(read("1.5 tonne truck\nKab\nMonday").unwrap(), "victim=1.5 tonne truck, place=?, time=?");
    assert_eq!(read("The passage is about a truck."), Err(Unparsed));
    assert_eq!(read(""), Err(Unparsed));
}

#[test]
fn only_lenient_scoring_takes_any_place_of_the_words_and_both_count_inventions() {
    with_inquiry(TEXT, |inquiry, _| {
        let answers = inquiry.read("1. Zoë's driver\n2. Kabul\n3. Monday").unwrap();
        let [strict, lenient] = [false, true].map(|is_lenient| inquiry.score(&answers, is_lenient));
        assert_eq!((strict.correct, lenient.correct, lenient.predicted, lenient.gold), (1, 2, 3, 2));
    });
}

#[test]
fn an_example_is_a_prompt_and_its_reply_and_a_form_spells_the_passage() {
    let request = with_inquiry(TEXT, |example, _| {
        assert!(example.is_instructive());
        example.request(std::slice::from_ref(example), Decoding::Constrained)
    });
    let Prompt::Turns(turns) = request.prompt else { panic!() };
    assert!(turns[0].contains(TEXT) && turns[0].contains("\n2. Where is the place of the event killed?\n"));
    assert_eq!(turns[1..], ["1. Zoë's driver\n2. Kabul\n3. No answer", &turns[0]]);
    assert_eq!(request.form.unwrap().sentences.concat().concat(), TEXT);
}

#[test]
fn a_long_document_gives_whole_sentences_round_the_trigger() {
    let filler = "The weather was mild that day. ".repeat(2000);
    let request =
        with_inquiry(&format!("{filler}{TEXT} {filler}"), |it, _| it.request(&[], Decoding::Constrained));
    let passage = request.form.unwrap().sentences.concat().concat();
    assert!(passage.starts_with(" The weather") && passage.ends_with("day.") && passage.contains(TEXT));
    assert!((1500..3000).contains(&passage.len()));
}
