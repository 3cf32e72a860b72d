use eventlens_coreference::{ChainFile, resolve};
use eventlens_events::corpus::Corpus;
use eventlens_events::{CharSpan, Document};

fn quote(document: &Document, chain: &[CharSpan]) -> String {
    Vec::from_iter(chain.iter().map(|it| &document.text()[it.range()])).join("|")
}

#[track_caller]
fn check_chains(text: &str, expected: &[&str]) {
    let document = Document::new(text);
    assert_eq!(Vec::from_iter(resolve(&document).iter().map(|it| quote(&document, it))), expected);
}

#[test]
fn names_surnames_and_acronyms_are_linked() {
    check_chains(
        "President Ana Ortiz left the United States on Monday. Rebels in the U.S. cheered Ortiz on Monday.",
        &["Ana Ortiz|Ortiz", "United States|U.S."],
    );
    check_chains("They met Ana Ortiz and Luis Ortiz. Later we saw Ortiz.", &[]);
    check_chains("They left North Korea, and never saw Korea again.", &[]);
}

#[test]
fn a_pronoun_is_linked_only_where_one_person_can_be_meant() {
    check_chains("Mr. Diaz met Mrs. Okafor. She thanked him.", &["Diaz|him", "Okafor|She"]);
    check_chains("Dr. Diaz met Dr. Okafor. She left.", &[]);
    check_chains("Dr. Diaz met a soldier. He left.", &[]);
}

#[test]
fn a_span_finds_its_chain_by_its_head() {
    let document = Document::new("They joined the army of the United States, and left the United States.");
    let chains = resolve(&document);
    assert_eq!(chains.of(&document, CharSpan::new(24, 41)).len(), 2);
    assert_eq!(chains.of(&document, CharSpan::new(12, 41)), []);
}

#[test]
fn a_file_gives_mentions_by_id_token_or_character() {
    let record = r#"{"doc_id": "a", "tokens": ["Ortiz", "said", "she", "lost", "her", "seat"], "event_mentions": [],
        "entity_mentions": [{"id": "T1", "start": 0, "end": 1}]}"#;
    let documents = Corpus::parse("corpus", &record.replace('\n', "")).unwrap().documents;
    let parse = |line: &str| ChainFile::parse("chains", line, &documents).map_err(|it| it.to_string());
    let chains =
        parse(r#"{"doc_key": "a", "clusters": [["T1", [2, 2], {"start": 20, "end": 23}]]}"#).unwrap().0;
    assert_eq!(quote(&Document::new(&documents[0].text), chains[0].iter().next().unwrap()), "Ortiz|she|her");
    assert!(
        parse(r#"{"id": "a", "clusters": [[[5, 6]]]}"#)
            .is_err_and(|it| it.contains("chains:1: a has no tokens 5 to 6"))
    );
    assert!(parse(r#"{"id": "b", "clusters": []}"#).is_err_and(|it| it.contains("none of its ids")));
}
