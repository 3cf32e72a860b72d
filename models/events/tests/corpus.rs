use std::io::Write;

use eventlens_events::CharSpan;
use eventlens_events::corpus::{Corpus, LabelledDocument};

const RAMS: &str = r#"{"doc_key": "r1", "sentences": [["Zoë", "'s", "ship"], ["sank", "."]],
    "evt_triggers": [[3, 3, [["sink", 1.0]]]], "gold_evt_links": [[[3, 3], [0, 2], "evt001arg02vessel"]]}"#;

fn one_line(json: &str) -> String {
    json.replace('\n', "")
}

fn text(document: &LabelledDocument, span: CharSpan) -> String {
    document.text.chars().skip(span.start).take(span.len()).collect()
}

#[track_caller]
fn check_event(json: &str, expected: &str) {
    let corpus = Corpus::parse("corpus", &one_line(json)).unwrap();
    assert_eq!(corpus.mistakes, []);
    let document = &corpus.documents[0];
    let event = &document.events[0];
    let arguments =
        event.arguments.iter().flatten().map(|it| format!(" {}=[{}]", it.role, text(document, it.span)));
    let found =
        format!("{}=[{}]{}", event.event_type, text(document, event.trigger), arguments.collect::<String>());
    assert_eq!(found, expected);
}

#[test]
fn rams_ends_are_inclusive() {
    check_event(RAMS, "sink=[sank] vessel=[Zoë 's ship]");
}

#[test]
fn oneie_is_read_from_its_tokens() {
    check_event(
        r#"{"doc_id": "w1", "text": "wrong", "tokens": ["Zoë", "'s", "ship", "sank"],
            "entity_mentions": [{"id": "T1", "start": 2, "end": 3}],
            "event_mentions": [{"event_type": "Sink", "trigger": {"start": 3, "end": 4},
                                "arguments": [{"entity_id": "T1", "role": "Vessel"}]}]}"#,
        "Sink=[sank] Vessel=[ship]",
    );
}

#[test]
fn qasrl_keeps_the_answers_that_most_judges_gave() {
    check_event(
        r#"{"sentenceId": "q1", "sentenceTokens": ["It", "sank", "at", "noon"], "verbEntries": {"1": {
            "verbIndex": 1, "verbInflectedForms": {"stem": "sink"}, "questionLabels": {
              "When did something sink?": {"answerJudgments": [{"isValid": true, "spans": [[2, 4]]},
                  {"isValid": true, "spans": [[3, 4]]}, {"isValid": true, "spans": [[2, 4]]}]},
              "Why did something sink?": {"answerJudgments": [{"isValid": false}, {"isValid": true, "spans": [[0, 1]]}]},
              "What sank?": {"answerJudgments": [{"isValid": true, "spans": [[0, 1]]}]}}}}}"#,
        "sink=[sank] What sank?=[It] time=[at noon]",
    );
}

#[test]
fn our_own_records_count_code_points() {
    check_event(
        r#"{"id": "e1", "text": "😀 It sank", "events": [{"type": "sink", "trigger": {"start": 5, "end": 9},
            "arguments": [{"role": "vessel", "start": 2, "end": 4}]}]}"#,
        "sink=[sank] vessel=[It]",
    );
}

#[test]
fn squad_may_span_lines_and_leave_questions_unanswered() {
    let json = r#"{"data": [{"paragraphs": [{"context": "Zoë left at noon.", "qas": [
        {"id": "1", "question": "When?", "answers": [{"text": "noon", "answer_start": 12}]},
        {"id": "2", "question": "Why?", "answers": [], "is_impossible": true}]}]}]}"#;
    let document = &Corpus::parse("corpus", json).unwrap().documents[0];
    let answers: Vec<_> =
        document.questions.iter().map(|it| it.answers.first().map(|&span| text(document, span))).collect();
    assert_eq!(answers, [Some("noon".into()), None]);
}

#[test]
fn a_broken_line_of_a_gzipped_file_costs_that_line_alone() {
    let file = tempfile::Builder::new().suffix(".jsonl.gz").tempfile().unwrap();
    let mut packed = flate2::write::GzEncoder::new(file.as_file(), flate2::Compression::fast());
    let good = one_line(RAMS);
    write!(packed, "{{broken\r\n{good}\r\n\r\n{}\r\n", good.replace("[0, 2]", "[0, 9]")).unwrap();
    packed.finish().unwrap();
    let corpus = Corpus::read(file.path()).unwrap();
    assert_eq!(corpus.documents.len(), 1);
    assert_eq!(corpus.mistakes.iter().map(|mistake| mistake.line).collect::<Vec<_>>(), [Some(1), Some(4)]);
}
