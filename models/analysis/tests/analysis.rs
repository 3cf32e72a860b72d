use eventlens_analysis::predictions::{Predictions, rams_record};
use eventlens_analysis::significance::{McNemar, WrongAnswers};
use eventlens_analysis::{Analysis, Inputs, Kind, arguments, coreferent_arguments};
use eventlens_coreference::ChainFile;
use eventlens_events::Event;
use eventlens_events::corpus::{Corpus, LabelledDocument};
use serde_json::{Value, json};

/// Tokens 0 to 4, and 5 to 14. "killed" is 6, and "fled" is 12.
fn corpus() -> Vec<LabelledDocument> {
    let sentences = ["Gen. Ortiz reached <Lima> .", "He killed two guards and clerks then fled Peru ."];
    let link =
        |trigger, first, last, role| json!([[trigger, trigger], [first, last], format!("evt001arg01{role}")]);
    let record = json!({
        "doc_key": "a", "sentences": sentences.map(|it| Vec::from_iter(it.split(' '))),
        "evt_triggers": [[6, 6, [["die", 1.0]]], [12, 12, [["move", 1.0]]]],
        "gold_evt_links": [link(6, 5, 5, "killer"), link(6, 7, 8, "victim"), link(6, 10, 10, "victim"),
            link(6, 3, 3, "place"), link(12, 13, 13, "origin")],
    });
    Corpus::parse("gold", &record.to_string()).unwrap().documents
}

/// Arguments of "killed", in the RAMS scorer's format. "fled" is always right.
fn line(arguments: &[(usize, usize, &str)]) -> Value {
    let arguments = arguments.iter().map(|(first, last, role)| json!([first, last, role, 1.0]));
    let killed = Vec::from_iter([json!([6, 6])].into_iter().chain(arguments));
    json!({"doc_key": "a", "predictions": [killed, [[12, 12], [13, 13, "origin", 1.0]]]})
}

fn found(arguments: &[(usize, usize, &str)]) -> Vec<Vec<Event>> {
    Predictions::parse("found", &line(arguments).to_string(), &corpus()).unwrap().found
}

const RIGHT: [(usize, usize, &str); 4] =
    [(5, 5, "killer"), (7, 8, "victim"), (10, 10, "victim"), (3, 3, "place")];

fn analyse(found: &[Vec<Event>], against: Option<&[Vec<Event>]>) -> Analysis {
    let documents = &corpus();
    Analysis::new(&Inputs { documents, found, against, chains: None, counted: documents }, &[], Value::Null)
}

/// Puts other arguments, or none, in the place of a right one.
#[track_caller]
fn check_error(index: usize, instead: &[(usize, usize, &str)], kind: Kind) {
    let errors = analyse(&found(&[&RIGHT[..index], instead, &RIGHT[index + 1..]].concat()), None).errors;
    assert_eq!(
        Vec::from_iter(errors.iter().map(|it| (it.kind, it.count, it.examples.len()))),
        [(kind, 1, 1)]
    );
}

#[test]
fn each_kind_of_error_is_told_apart() {
    check_error(0, &[(5, 5, "victim")], Kind::WrongRole);
    check_error(1, &[(8, 8, "victim")], Kind::PartialSpan);
    check_error(0, &[(0, 1, "killer")], Kind::Alternative);
    check_error(3, &[(13, 13, "place")], Kind::Distractor);
    check_error(3, &[(11, 11, "place")], Kind::WrongSpan);
    check_error(2, &[], Kind::SeveralArguments);
    check_error(3, &[], Kind::Missed);
    check_error(3, &[RIGHT[3], (2, 2, "instrument")], Kind::Spurious);
}

#[test]
fn scores_are_split_by_distance_role_and_type_and_compared() {
    let other = found(&[(5, 5, "victim"), (7, 8, "victim")]);
    let analysis = analyse(&found(&RIGHT), Some(&other));
    let distances = analysis.distances.iter().map(|it| (&*it.name, it.gold, it.gain.map(f64::round)));
    assert_eq!(Vec::from_iter(distances), [("1 before", 1, None), ("same", 4, Some(75.0))]);
    assert_eq!((&*analysis.roles[0].name, analysis.roles[0].frequency), ("victim", Some(40.0)));
    assert_eq!((&*analysis.types[0].name, analysis.types[0].gold), ("die", 4));
    assert_eq!(analysis.comparison.map(|it| (it.test.wins, it.test.losses)), Some((3, 0)));

    let analysis = analyse(&other, None);
    assert_eq!((analysis.confusion["killer"]["victim"], analysis.confusion["victim"]["victim"]), (1, 1));
    assert!(analysis.to_string().contains("gold is [killer: He] and predicted is [victim: He]"));
    assert!(analysis.html().contains("&lt;Lima>") && !analysis.html().contains("<Lima>"));
}

#[test]
fn runs_of_one_system_vote() {
    let (documents, right, wrong) = (corpus(), found(&RIGHT), found(&RIGHT[1..]));
    let perfect = WrongAnswers::of(&documents, &[&right]);
    let losses =
        |runs: [&[Vec<Event>]; 3]| McNemar::new(&WrongAnswers::of(&documents, &runs), &perfect).losses;
    assert_eq!([losses([&right, &right, &wrong]), losses([&right, &wrong, &wrong])], [0, 1]);
}

#[test]
fn a_coreferent_mention_is_right_once() {
    let (documents, found) = (corpus(), found(&[(1, 1, "killer"), (5, 5, "place")]));
    let chains =
        ChainFile::parse("chains", r#"{"doc_key": "a", "clusters": [[[1, 1], [5, 5]]]}"#, &documents)
            .unwrap()
            .0;
    assert_eq!(
        (arguments(&documents, &found).correct, coreferent_arguments(&documents, &found, &chains).correct),
        (1, 2)
    );
}

#[test]
fn predictions_are_read_in_three_formats_and_written_for_the_rams_scorer() {
    let documents = corpus();
    assert_eq!(rams_record(&documents[0], &found(&RIGHT)[0]), line(&RIGHT));
    assert_eq!(rams_record(&documents[0], &found(&[(3, 5, "place")])[0]), line(&[(3, 4, "place")]));

    let correct = |line: &str| {
        let predictions = Predictions::parse("found", line, &documents).map_err(|it| it.to_string())?;
        Ok::<_, String>(arguments(&documents, &predictions.found).correct)
    };
    assert_eq!(correct(&documents[0].layout.record), Ok(5));
    let event = json!({"type": "die", "trigger": {"start": 31, "end": 37}, "arguments": [{"role": "killer", "start": 28, "end": 30}]});
    assert_eq!(correct(&json!({"id": "a", "events": [event]}).to_string()), Ok(1));
    for (line, message) in [
        (json!({"id": "b", "events": []}), "found:1: the corpus has no further document \"b\""),
        (json!({"id": "a", "text": "Other.", "events": []}), "its text is not that of"),
        (line(&[(14, 15, "place")]), "tokens 14 to 15 are not among the document's 15"),
        (json!({"id": "a"}), "neither `events` nor `predictions`"),
    ] {
        assert!(correct(&line.to_string()).is_err_and(|error| error.contains(message)), "{message}");
    }
}
