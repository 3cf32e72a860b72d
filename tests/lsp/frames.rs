use serde_json::{Value, json};

use crate::editor::{Desk, Editor, plugin};
use crate::{eventually, find, list, opened};

const QUAKE: &str = "😀 News\n\nAn earthquake killed twelve people in Lima on Tuesday.";

fn lenses(editor: &mut Editor, uri: &str) -> Vec<String> {
    let lenses = editor.request("textDocument/codeLens", json!({ "textDocument": { "uri": uri } }));
    list(&lenses).iter().map(|lens| lens["command"]["title"].as_str().unwrap().into()).collect()
}

#[test]
fn a_frame_is_a_code_lens_and_a_hover_that_follow_edits() {
    let desk = Desk::with(&[]);
    let mut abilities = plugin();
    abilities["workspace"] = json!({ "codeLens": { "refreshSupport": true } });
    let (mut editor, uri) = opened(&desk, abilities, "2018-01-24.txt", QUAKE);
    let [title] = &lenses(&mut editor, &uri)[..] else { panic!("not one lens") };
    assert!(title.starts_with("earthquake · 2018-01-23 · ") && title.ends_with(" · 12 dead"), "{title}");
    let card = editor.at("hover", &uri, &find(QUAKE, "earthquake"))["contents"]["value"].to_string();
    assert!(card.contains("frame earthquake") && card.contains("(12 dead)"), "{card}");
    let drawn = editor.notification("eventlens/annotations", |it| !list(&it["frames"]).is_empty());
    assert_eq!(drawn["frames"][0]["range"], find(QUAKE, "earthquake"));
    editor.notification("workspace/codeLens/refresh", |_| true);

    editor.edit(&uri, 2, find(QUAKE, "twelve"), "five");
    assert!(lenses(&mut editor, &uri)[0].ends_with(" · 5 dead"));
    editor.edit(&uri, 3, Value::Null, "The museum opens at nine.");
    assert_eq!(lenses(&mut editor, &uri), [""; 0]);
}

#[test]
fn rejecting_the_disaster_takes_its_frame_away_everywhere() {
    let desk = Desk::with(&[("a.txt", QUAKE)]);
    let (mut editor, uri) = opened(&desk, plugin(), "a.txt", QUAKE);
    assert_eq!(lenses(&mut editor, &uri).len(), 1);
    editor.choose(&uri, &find(QUAKE, "earthquake"), "Reject disaster.earthquake");
    eventually(|| lenses(&mut editor, &uri).is_empty());
    assert!(desk.run("extract a.txt --format jsonl").contains(r#""frame":null"#));
}
