use std::path::Path;

use eventlens_events::corpus::Corpus;
use eventlens_events::{CharSpan, Document, Ontology};
use eventlens_frames::{Account, Aggregator, FrameCorpus};
use eventlens_generator::prompt::{MOST_WORDS, Prompt, Prompting, answer};
use eventlens_generator::questions::Questions;
use eventlens_generator::{Generated, Generator, Vocabulary, Writes};
use serde_json::{Value, json};

const SHORT: Prompting = Prompting { questions: true, passage_words: 5 };

fn report(text: &str, mentions: Value) -> (Document, Account) {
    let line = json!({"event_type": "land_slide", "text": text, "mentions": mentions, "aggregated": {}});
    let record = FrameCorpus::parse("", &line.to_string(), Path::new("")).records.remove(0);
    let document = Document::new(text);
    let account = record.account(&document).unwrap();
    (document, account)
}

fn prompts(prompting: Prompting, text: &str, mentions: Value) -> [Prompt; 6] {
    let (document, account) = report(text, mentions);
    prompting.prompts(&document, &account)
}

fn shipped() -> Generator {
    Generator::open(Writes::Answers.shipped(), Writes::Answers).unwrap()
}

#[test]
fn the_shipped_vocabulary_refuses_other_scripts_but_not_a_foreign_name() {
    let vocabulary = Vocabulary::read(&shipped().manifest.base.tokenizer().unwrap()).unwrap();
    vocabulary.check_script("A flood hit Łódź and then the town of Santamaría (पटना).").unwrap();
    for text in ["पटना में बाढ़ से 4 की मौत", "ঢাকায় আগুন", "北京发生地震 on Monday", "Пожар в Москве унёс жизни"]
    {
        assert!(vocabulary.check_script(text).unwrap_err().to_string().contains("mt5-base.toml"));
    }
}

#[test]
#[ignore = "needs eventlens-llm"]
fn the_shipped_generator_answers_english_and_refuses_hindi_with_llm() {
    let generated = Generated::open(&shipped()).unwrap();
    let (document, account) =
        report("A landslide hit Lima on Monday.", json!({"place": "Lima", "time": "Monday"}));
    let roles = generated.aggregate(&document, &account).unwrap();
    assert_eq!((&*roles.place.unwrap().value, roles.casualties, generated.refused()), ("Lima", None, 0));

    let (document, account) = report("पटना में भूस्खलन हुआ।", json!({"place": "पटना"}));
    let refusal = generated.aggregate(&document, &account).unwrap_err().to_string();
    assert!(refusal.contains("lacks the script of \"पटना\""), "{refusal}");
}

#[test]
fn a_prompt_names_the_event_and_marks_each_distinct_mention() {
    let text = "Mud hit Lima [sic].\nIt killed 3 people in Lima. In all it killed 3 peoples.";
    let mentions = json!({"place": "Lima", "casualties": "killed 3 people, killed 3 peoples"});
    assert_eq!(
        prompts(Prompting::default(), text, mentions)[0].text,
        "question: When did the land slide happen? context: Mud hit [place: Lima] (sic). \
         It killed 3 people in Lima. In all it [casualties: killed 3 peoples]."
    );
}

#[test]
fn of_overlapping_mentions_the_one_asked_about_is_marked() {
    let bare = Prompting { questions: false, ..SHORT };
    let all = prompts(bare, "Two died in Lima.", json!({"place": "Lima", "casualties": "Two died in Lima"}));
    assert_eq!(all[1].text, "question: place context: Two died in [place: Lima].");
    assert_eq!(all[2].text, "question: casualties context: [casualties: Two died in Lima].");
}

#[test]
fn a_mention_at_the_end_of_a_long_report_is_in_its_prompt() {
    let text = format!("Mud fell. {}It was on Monday.", "Work went on. ".repeat(5000));
    for (prompting, most) in [(SHORT, 5), (Prompting::default(), MOST_WORDS)] {
        let all = prompts(prompting, &text, json!({"time": "Monday"}));
        assert!(all[0].text.ends_with(" It was on [time: Monday]."));
        assert!(all[1].text.contains("context: Mud fell."));
        assert!(all.iter().all(|prompt| prompt.words.len() <= most));
    }
}

#[test]
fn answers_lose_their_full_stops() {
    assert_eq!(
        answer(Some("early on Sunday., in the U.S., 3.30am.")),
        "early on Sunday, in the U.S., 3.30am"
    );
    assert_eq!(answer(None), "N.A.");
}

#[test]
fn a_question_is_asked_for_of_the_answers_sentence() {
    let prompt = SHORT.for_question(&Document::new("Rain fell. Mud hit Lima."), CharSpan::new(19, 23));
    assert_eq!(prompt.unwrap(), "Mud hit [answer: Lima]. Generate a question whose answer is: Lima");
}

/// One event of seven sentences, whose attacker is three sentences from its trigger.
fn corpus() -> Corpus {
    let text = "Rebels came. Ça va. So it was. They shot José and Ana. It ended. All left. Night fell.";
    let span = |role: &str, words: &str| {
        let start = text[..text.find(words).unwrap()].chars().count();
        json!({"role": role, "start": start, "end": start + words.chars().count()})
    };
    let arguments = [span("attacker", "Rebels"), span("target", "José"), span("target", "Ana")];
    let event = json!({"type": "attack", "trigger": span("", "shot"), "arguments": arguments});
    Corpus::parse("", &json!({"id": "a", "text": text, "events": [event]}).to_string()).unwrap()
}

/// Each question with its answers, after writing the file and reading it as SQuAD.
fn read_back(questions: &Questions) -> Vec<String> {
    let mut file = Vec::new();
    questions.write(&mut file).unwrap();
    let Corpus { documents, mistakes, .. } = Corpus::parse("", str::from_utf8(&file).unwrap()).unwrap();
    assert_eq!(
        (mistakes.len(), &*documents[0].text),
        (0, "Ça va. So it was. They shot José and Ana. It ended. All left.")
    );
    let words =
        |span: &CharSpan| String::from_iter(documents[0].text.chars().skip(span.start).take(span.len()));
    let questions = documents[0].questions.iter();
    questions
        .map(|it| format!("{} {}", it.text, Vec::from_iter(it.answers.iter().map(words)).join("|")))
        .collect()
}

#[test]
fn templates_ask_every_role_but_one_whose_answer_is_out_of_reach() {
    let toml = "[types.attack]\ndescription = 'An attack.'\n\
                roles = { attacker = 'Who attacked?', target = 'Who was hit?', place = 'Where?' }";
    let questions = Questions::from_templates(&corpus(), &Ontology::parse("o.toml", toml).unwrap());
    assert_eq!(
        read_back(&questions),
        ["Who is the target of the event shot? José|Ana", "Where is the place of the event shot? "]
    );
    assert_eq!(questions.out_of_reach, 1);
}

#[test]
fn an_argument_for_which_no_question_is_written_is_left_out() {
    let questions = Questions::generated::<()>(&corpus(), |wanted| {
        Ok(wanted.iter().map(|(_, answer)| (answer.text == "Ana").then(|| "Who else?".into())).collect())
    });
    assert_eq!(read_back(&questions.unwrap()), ["Who else? Ana"]);
}
