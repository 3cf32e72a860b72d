use eventlens_events::Ontology;
use eventlens_events::corpus::Corpus;
use eventlens_events::ontology::{name_in_words, type_matches};

fn roles(ontology: &Ontology, event_type: &str) -> Vec<String> {
    ontology.types[ontology.type_index(event_type).unwrap()]
        .roles
        .iter()
        .map(|role| role.name.clone())
        .collect()
}

#[track_caller]
fn check_mistake(text: &str, expected: &str) {
    let message = Ontology::parse("floods.toml", text).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn built_in_ontologies_load_and_write_back_the_same() {
    for name in Ontology::built_in_names() {
        let ontology = Ontology::load(name).unwrap();
        assert_eq!(Ontology::parse("copy.toml", &ontology.to_toml()).unwrap(), ontology);
    }
    assert_eq!(Ontology::load("rams").unwrap().types.len(), 139);
}

#[test]
fn every_news_type_has_a_time_and_a_place() {
    let news = Ontology::load("news").unwrap();
    for event_type in &news.types {
        let roles = roles(&news, &event_type.name);
        assert!(roles.contains(&"time".into()) && roles.contains(&"place".into()), "{}", event_type.name);
    }
}

#[test]
fn an_extension_adds_types_and_roles_and_inherits_shared_ones() {
    let text = r#"
        extends = "news"
        [types.recall]
        description = "A maker withdraws a product."
        roles.product = "What was recalled?"
        [types."life.die".roles.witness]
        question = "Who saw it?"
    "#;
    let ontology = Ontology::parse("mine.toml", text).unwrap();
    assert_eq!(ontology.name, "mine");
    let mut recall = roles(&ontology, "recall");
    recall.sort();
    assert_eq!(recall, ["place", "product", "time"]);
    assert!(
        ["victim", "witness"].iter().all(|role| roles(&ontology, "life.die").contains(&role.to_string()))
    );
}

#[test]
fn mistakes_are_reported_by_line() {
    let flood = "[types.flood]\ndescription = \"Water covers land.\"\n";
    check_mistake(
        &format!("{flood}\n[types.flood.roles.victim]\n"),
        "floods.toml:4: role \"victim\" has no question",
    );
    check_mistake(&format!("{flood}[types.fire]\n"), "floods.toml:3: type \"fire\" has no description");
    check_mistake(&format!("{flood}role.victim = \"Who?\""), "floods.toml:3: unknown field `role`");
    check_mistake(
        &format!("{flood}from = [\"Flood\"]"),
        "floods.toml:3: \"Flood\" in `from` names no corpus",
    );
    check_mistake(&format!("{flood}{flood}"), "floods.toml:3: duplicate key");
    check_mistake("[types.life.die]\ndescription = \"x\"", "in quotes");
    check_mistake("[types.flood]\ndescription = “Water.”", "straight quotes");
    check_mistake("\nextends = \"nwes\"", "floods.toml:2: cannot extend \"nwes\"");
    check_mistake("format = 2\nnovelty = 1", "floods.toml:1: this is ontology format 2");
    check_mistake("format\u{a0}= 1", "no-break space");
    check_mistake("```toml\nformat = 1\n```", "delete the lines of ```");
    check_mistake("format = 1\rname = \"a\"", "line ends");
    check_mistake("", "has no types");
}

#[test]
fn a_circle_of_extensions_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.toml"), "extends = \"b.toml\"").unwrap();
    std::fs::write(folder.path().join("b.toml"), "extends = \"a.toml\"").unwrap();
    let message = Ontology::load_from(folder.path(), "a.toml").unwrap_err().to_string();
    assert!(message.ends_with("b.toml:1: cannot extend \"a.toml\": it extends itself"), "{message}");
}

#[test]
fn a_draft_has_the_labels_of_its_corpus_and_is_valid() {
    let line = r#"{"text": "The river flooded the old town.", "events": [{"type": "water.flood",
        "trigger": {"start": 10, "end": 17}, "arguments": [{"role": "place", "start": 18, "end": 30}]}]}"#;
    let corpus = Corpus::parse("corpus", &line.replace('\n', "")).unwrap();
    let draft =
        Ontology::parse("draft.toml", &Ontology::draft("draft", &corpus.documents).to_toml()).unwrap();
    assert_eq!(draft.types[0].description, "water flood: flooded.");
    assert_eq!(draft.types[0].roles[0].question, "Where did it happen?");
}

#[test]
fn names_are_read_by_their_parts() {
    assert_eq!(name_in_words("Justice.ArrestJailDetain.Unspecified"), "justice arrest jail detain");
    assert!(
        type_matches("attack", "Conflict.Attack.Bombing")
            && type_matches("conflict.attack", "conflict.attack")
    );
    assert!(!type_matches("attack", "crime.cyberattack"));
}

#[test]
fn a_template_question_takes_its_wh_word_from_the_role() {
    let ask = |name: &str, question: &str| {
        let from = Default::default();
        eventlens_events::ontology::Role { name: name.into(), question: question.into(), from }
            .template_question("sold")
    };
    assert_eq!(ask("PaymentBarter", "For what price?"), "What is the payment barter of the event sold?");
    assert_eq!(ask("recipient", "To whom?"), "Who is the recipient of the event sold?");
    assert_eq!(ask("Who sold something?", "Who sold something?"), "Who sold something?");
}
