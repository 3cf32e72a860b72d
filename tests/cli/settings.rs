//! What `extract` takes from a folder's `eventlens.toml`.

use crate::program::Folder;

const BOMB: &str = "A bomb killed three soldiers in Kabul on Monday.";

#[test]
fn each_file_obeys_the_settings_above_it_unless_an_option_says_otherwise() {
    let mut own = eventlens_events::Ontology::load("news").unwrap();
    own.types.retain(|it| it.name == "life.die");
    own.types[0].name = "life.die.violently".into();
    let folder = Folder::with(&[
        ("in/a.txt", BOMB),
        ("in/own/deep/b.txt", BOMB),
        ("in/own/own.toml", &own.to_toml()),
        ("in/own/eventlens.toml", "ontology = 'own.toml'\n[reading]\ndate = '2018-01-24'"),
        ("in/z.txt", BOMB),
    ]);
    let seen = |arguments: &str| {
        let lines = folder.run(&format!("extract in --type die --format jsonl {arguments}")).ok().lines();
        Vec::from_iter(
            lines.iter().map(|it| format!("{} {}", it["events"][0]["type"], it["date"]).replace('"', "")),
        )
    };
    assert_eq!(seen(""), ["life.die null", "life.die.violently 2018-01-24", "life.die null"]);
    assert_eq!(seen("--ontology news --date 2020-02-02"), ["life.die 2020-02-02"; 3]);

    folder.write("in/own/eventlens.toml", "model = 'tuned'");
    folder.run("extract in").fails_with("own/tuned: no such model");
    folder.run("extract in/own --model english").ok();
}
