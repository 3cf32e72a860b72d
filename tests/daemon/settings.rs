use eventlens_extractor::Model;
use eventlens_plugin_api::FolderState;

use crate::site::{PROGRAM, Site, deaths_ontology, report, until};

#[test]
fn globs_choose_the_files() {
    let text = &report("Kabul");
    let site =
        Site::watching(&[("a.txt", text), ("old/b.txt", text), ("new/old/c.txt", text), ("d.md", text)]);
    site.write(
        "eventlens.toml",
        "ontology = 'deaths.toml'\ninclude = ['*.TXT']\nexclude = ['/old/']\npoll = true",
    );
    site.expect(&[("a.txt", "Kabul"), ("new/old/c.txt", "Kabul")]);
    assert!(site.folder_when(FolderState::Ready).polling.is_some());
    site.write("e.txt", report("Gao"));
    site.expect(&[("a.txt", "Kabul"), ("new/old/c.txt", "Kabul"), ("e.txt", "Gao")]);
}

#[test]
fn settings_name_no_program_and_no_server() {
    let site = Site::with(&[]);
    for (settings, cause) in [
        ("command = 'touch ran'", "eventlens.toml:1: unknown field `command`"),
        ("server = 'https://example.invalid'", "unknown field `server`"),
        ("model = 'https://example.invalid/model'", "no such model"),
        ("format = 2\nlater = true", "upgrade eventlens"),
        ("exclude = ['[']", "is not a glob"),
    ] {
        site.write("eventlens.toml", settings);
        let output = site.command(PROGRAM, "watch --detach reports").output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(cause), "{said}");
    }
    assert_eq!(site.status().folders, []);
}

#[test]
fn old_results_stay_until_a_new_ontology_has_replaced_them() {
    let site = Site::watching(&[("a.txt", &report("Kabul")), ("b.txt", &report("Gao"))]);
    site.write("deaths.toml", "[types");
    assert!(site.folder_when(FolderState::Blocked).problem.unwrap().contains("deaths.toml:1"));
    site.write("deaths.toml", deaths_ontology().replace("life.die", "life.die.violently"));
    let listed = || {
        let listed = site.run("query --format jsonl");
        assert_eq!(listed.lines().count(), 2);
        listed
    };
    until(listed, |listed| listed.lines().all(|line| line.contains("life.die.violently")));
}

#[test]
fn a_model_that_is_trained_again_in_place_is_picked_up() {
    let site = Site::with(&[("a.txt", &report("Kabul"))]);
    let (folder, mut model) = (site.root.join("model"), Model::open(Model::DEFAULT).unwrap());
    model.save(&folder).unwrap();
    site.write("eventlens.toml", "ontology = 'deaths.toml'\nmodel = '../model'");
    site.run("watch --wait reports");
    site.expect(&[("a.txt", "Kabul")]);
    let pid = site.status().pid;

    model.manifest.ontologies.clear();
    model.manifest.thresholds.trigger = 1.5;
    model.save(&folder).unwrap();
    site.expect(&[]);
    assert_eq!((site.status().pid, site.status().loaded.len()), (pid, 1));
}

#[test]
fn a_folder_without_settings_takes_those_above_it_but_not_their_globs() {
    let site = Site::with(&[("inner/a.txt", &report("Kabul"))]);
    site.write("deaths.toml", deaths_ontology().replace("life.die", "life.die.violently"));
    site.write("eventlens.toml", "ontology = 'deaths.toml'\ninclude = ['other']");
    site.run("watch --wait reports/inner");
    assert!(site.run("query --format jsonl").contains("life.die.violently"));
}
