use serde_json::json;

use crate::program::Folder;

#[test]
fn every_built_in_ontology_is_listed_and_shown_as_a_file_that_reads_back() {
    let folder = Folder::with(&[]);
    let listed = folder.run("ontology list").ok().stdout;
    let names = Vec::from_iter(listed.lines().filter_map(|line| line.split(' ').next()));
    assert_eq!(names, ["news", "disaster", "rams", "wikievents"]);
    for name in names {
        let shown = folder.run(&format!("ontology show {name}")).ok().stdout;
        folder.write("copy.toml", &shown);
        assert_eq!(folder.run("ontology show copy.toml").ok().stdout, shown);
    }
}

#[test]
fn every_mistake_is_reported_with_its_line() {
    let floods = "extends = 'news'\n\n[types.surge]\n\n[types.surge.roles.victim]\n";
    Folder::with(&[("floods.toml", floods)])
        .run("ontology check floods.toml")
        .fails_with("floods.toml:3: type \"surge\" has no description")
        .fails_with("floods.toml:5: role \"victim\" has no question");
}

#[test]
fn a_draft_has_the_corpuss_labels_and_never_replaces_a_file() {
    let keeper = json!({"role": "keeper", "start": 0, "end": 7});
    let event = json!({"type": "zoo.feed", "trigger": {"start": 8, "end": 11}, "arguments": [keeper]});
    let folder = Folder::with(&[(
        "zoo.jsonl",
        &json!({"text": "Wardens fed the seals.", "events": [event]}).to_string(),
    )]);
    folder.run("ontology init zoo.jsonl --output zoo.toml").ok();
    assert!(folder.read("zoo.toml").contains("zoo.feed") && folder.read("zoo.toml").contains("keeper"));
    folder.run("ontology check zoo.toml").ok();
    folder.run("ontology init zoo.jsonl --output zoo.toml").fails_with("exists already");
}
