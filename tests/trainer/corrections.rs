use eventlens_events::{Document, Ontology};
use eventlens_extractor::{Extractor, Precision};

use crate::workshop::{Workshop, log};

/// The description says so little that the shipped model cannot know the type.
const ONTOLOGY: &str = "[types.code7]\ndescription = 'Code seven.'\nroles.item = 'Which?'";

fn corrections() -> String {
    let things = ["gate", "bridge", "kitchen", "boat", "fence"];
    let sentences = ["Workers", "Students"].iter().flat_map(|who| things.map(|thing| (*who, thing)));
    let correction = |(number, (who, thing))| {
        format!(
            "[[corrections]]
            id = '{number:012x}'
            document = 'a.txt'
            ontology = 'codes.toml'
            quote.before = 'The weather stayed dry for most of the week .'
            quote.sentence = '{who} painted the {thing} .'
            quote.after = 'It is now a pale shade of green .'
            quote.trigger = 'painted'
            quote.word = 1
            [[corrections.steps]]
            action = 'mark-argument'
            at = '2026-03-02T09:30:00Z'
            type = 'code7'
            reviewed = ['item']
            arguments = [{{ role = 'item', text = 'the {thing}', word = 1 }}]\n"
        )
    };
    format!("format = 1\n{}", String::from_iter(sentences.enumerate().map(correction)))
}

#[test]
fn the_shipped_model_learns_corrections_and_the_folder_then_uses_it() {
    let workshop = Workshop::new();
    let command = || workshop.command("--corrections .");
    assert!(log(command(), false).contains("no corrections to train on"));

    workshop.write("codes.toml", ONTOLOGY);
    workshop.write("eventlens-corrections.toml", corrections());
    workshop.write("eventlens.toml", "# Ours\nontology = 'codes.toml'\n[reading]\n");
    let shown = log(command(), true);
    for expected in ["8 corrections, with 2 held out", "triggers 0.0", "after training: F1 100.0"] {
        assert!(shown.contains(expected), "{shown}");
    }
    let settings = std::fs::read_to_string(workshop.path("eventlens.toml")).unwrap();
    assert!(settings.starts_with("# Ours\nontology = 'codes.toml'\nmodel = "), "{settings}");
    assert!(log(command(), false).contains("learned these corrections already"));

    let model = workshop.model(settings.split('"').nth(1).unwrap());
    let extractor = Extractor::open_in(&workshop.path("cache"), &model, Precision::Int8).unwrap();
    let triggers = |ontology, text| {
        let events = extractor.extract(&Document::new(text), &extractor.prepare(ontology).unwrap()).unwrap();
        Vec::from_iter(events.into_iter().map(|event| event.trigger.text))
    };
    assert_eq!(
        triggers(Ontology::parse("codes", ONTOLOGY).unwrap(), "Sailors painted the mast."),
        ["painted"]
    );
    assert_eq!(triggers(Ontology::load("news").unwrap(), "Two miners died at the pit."), ["died"]);
}
