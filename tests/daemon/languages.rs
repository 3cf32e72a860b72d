//! Which model reads a document.

use eventlens_extractor::Model;
use eventlens_plugin_api::{Code, Extract};

use crate::api::extract;
use crate::site::{PROGRAM, Site, json_lines, report, until};

const HINDI: &str = "दिल्ली में भूकंप से पाँच लोगों की मौत हो गई।";
const BENGALI: &str = "ঢাকায় আগুনে তিনজন নিহত হয়েছেন।";

#[test]
fn hindi_and_bengali_go_to_their_own_model_which_is_loaded_when_first_needed() {
    let site = Site::watching(&[("a.txt", &report("Kabul"))]);
    assert_eq!(site.status().loaded, ["english"]);
    site.write("b.txt", HINDI);
    site.write("c.txt", BENGALI);
    let indexed = until(|| json_lines(&site.run("query --format jsonl")), |lines| lines.len() == 3);
    assert_eq!(site.status().loaded, ["english", "multilingual"]);

    let extracted = json_lines(&site.run("extract reports --format jsonl"));
    for ((language, trigger), lines) in
        [("en", "killed"), ("hi", "मौत"), ("bn", "নিহত")].into_iter().zip(indexed.iter().zip(&extracted))
    {
        for line in [lines.0, lines.1] {
            let mut events = line["events"].as_array().unwrap().iter();
            assert!(
                line["language"] == language && events.any(|it| it["trigger"]["text"] == trigger),
                "{line}"
            );
        }
    }
    let session = site.connect();
    assert_eq!(session.ask(extract(HINDI)).frame.unwrap().frame_type, "earthquake");
    let named = session.ask(Extract { model: Some("multilingual".into()), ..extract(&report("Kabul")) });
    assert!(named.events.iter().any(|it| it.trigger.text == "killed"));
}

#[test]
fn a_named_model_refuses_a_script_that_it_cannot_read_and_goes_on() {
    let site = Site::with(&[("a.txt", HINDI), ("b.txt", &report("Kabul"))]);
    site.write("eventlens.toml", "ontology = 'deaths.toml'\nmodel = 'english'");
    let cause = "the text is in Hindi, and the vocabulary of the model english lacks its script";
    for command in ["extract reports", "watch --wait reports"] {
        let output = site.command(PROGRAM, command).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!output.status.success() && said.contains(cause), "{said}");
    }
    site.expect(&[("b.txt", "Kabul")]);
    let refused = site.connect().try_ask(Extract { model: Some("english".into()), ..extract(BENGALI) });
    assert_eq!(refused.unwrap_err().code, Code::UNREADABLE);
}

#[test]
fn a_model_that_learned_corrections_leaves_hindi_to_its_own() {
    let site = Site::with(&[("a.txt", HINDI)]);
    Model::open(Model::DEFAULT).unwrap().save(&site.path(".eventlens/models/1")).unwrap();
    site.write("eventlens.toml", "model = '.eventlens/models/1'");
    assert!(site.run("extract reports").contains("\"मौत\""));
}
