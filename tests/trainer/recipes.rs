use std::path::Path;

use eventlens_events::Ontology;
use eventlens_train::recipe::Recipe;

use crate::workshop::{NEW_MODEL, Workshop, log};

#[track_caller]
fn check_refused(recipe: &str, message: &str) {
    let workshop = Workshop::new();
    workshop.write("wrong.jsonl", "{\"text\": \"rebels\", \"events\": []}\n{\"text\": ");
    workshop.write("recipe.toml", format!("{NEW_MODEL}\n{recipe}"));
    let log = log(workshop.command("recipe.toml"), false);
    assert!(log.contains(message), "{log}");
    assert!(!workshop.path("runs").exists());
}

#[test]
fn mistakes_are_named_before_any_training() {
    check_refused(
        "train = [{ path = 'train.jsonl' }]\nsettings.epoch = 2",
        "recipe.toml:3: unknown field `epoch`",
    );
    check_refused(
        "train = [{ path = 'train.jsonl', share = 0 }]",
        "recipe.toml:2: this number must be above 0",
    );
    check_refused("extends = 'recipe.toml'", "`extends` leads round in a circle");
    check_refused("train = [{ path = 'train.jsonl', taught = true }]", "`teachers` and `taught` go together");
    check_refused("train = []", "names no corpus");
    check_refused("train = [{ path = 'lost.jsonl' }]", "corpus lost.jsonl was not found");
    check_refused("train = [{ path = 'wrong.jsonl' }]", "wrong.jsonl:2: not valid JSON");
    check_refused("train = [{ path = 'train.jsonl' }]", "the news ontology has no type");
}

#[test]
fn the_shipped_recipes_and_their_ontologies_are_sound() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../recipes");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|it| it == "toml")));
    assert!(paths.contains(&folder.join("english-1.toml")));
    for path in paths {
        let recipe = Recipe::read(&path, None).unwrap();
        for source in recipe.train.iter().chain(&recipe.dev) {
            Ontology::load_from(recipe.folder_of(&source.ontology), &source.ontology).unwrap();
        }
        assert!(recipe.train.iter().all(|source| !source.path.to_string_lossy().contains("dev")));
    }
}
