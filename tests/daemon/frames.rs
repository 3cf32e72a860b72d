//! Frames and dates, from the model to the index and the API.

use eventlens_plugin_api::*;

use crate::api::extract;
use crate::site::{PROGRAM, Site, json_lines, report};
use crate::watching::next_change;

const QUAKE: &str = "😀 Café.\n\nAn earthquake killed twelve people in Lima on Tuesday.";

#[test]
fn every_way_to_a_document_gives_the_same_frame() {
    let site = Site::watching(&[("calm.txt", "The museum opens at nine.")]);
    let (session, path) = (site.connect(), site.name("quake.txt"));
    session.ask(Hello { offsets: Unit::Utf8, protocol: None });
    session.ask(Subscribe::default());
    site.write("quake.txt", QUAKE);
    let announced = next_change(&session).frames;

    let Document { frame, frames, .. } = session.ask(extract(QUAKE));
    let Frame { frame_type, trigger, roles, .. } = frame.as_deref().unwrap();
    let casualties = roles.casualties.as_ref().unwrap();
    assert_eq!((&**frame_type, casualties.dead), ("earthquake", Some(12)));
    assert!(casualties.evidence.iter().chain([trigger]).all(|it| QUAKE[it.start..it.end] == it.text));
    assert_eq!(announced, frames);
    assert_eq!(session.ask(GetDocument { path, ..GetDocument::default() }).frames, frames);
    assert_eq!(
        session.ask(Query { words: "killed".into(), ..Query::default() }).hits[0].frame,
        frame.map(|it| *it)
    );

    session.ask(OpenBuffer { uri: "text".into(), text: QUAKE.into(), ..OpenBuffer::default() });
    let sent = std::iter::repeat_with(|| session.notice()).find_map(|notice| match notice {
        Notice::BufferFrames(it) => Some(it.frames),
        _ => None,
    });
    assert_eq!(sent, Some(frames));

    let extracted = json_lines(&site.run("extract reports --format jsonl"));
    assert!(extracted[0]["frame"].is_null());
    assert_eq!(json_lines(&site.run("query lima --format jsonl"))[0]["frames"], extracted[1]["frames"]);
    assert!(site.run("query lima").contains("\n    frame earthquake · "));
}

#[test]
fn a_date_filter_counts_the_undated_events_that_it_leaves_out() {
    let site = Site::watching(&[
        ("2018-01-24/a.txt", &report("Kabul")),
        ("2019-03-06/b.txt", &report("Gao")),
        ("c.txt", &report("Herat")),
    ]);
    let query = |arguments: &str| {
        let output = site.command(PROGRAM, &format!("query --format jsonl {arguments}")).output().unwrap();
        let lines = json_lines(&String::from_utf8(output.stdout).unwrap());
        let dates = lines.iter().map(|it| it["events"][0]["date"].as_str().unwrap_or("none").to_owned());
        (Vec::from_iter(dates).join(" "), String::from_utf8(output.stderr).unwrap())
    };
    for (arguments, dates, has_note) in [
        ("", "2018-01-22 2019-03-04 none", false),
        ("--since 2018-01-23", "2019-03-04", true),
        ("--since 2018-01-22 --until 2018-01-22 --type die", "2018-01-22", true),
        ("--until 2019-03-04 gao", "2019-03-04", false),
        ("--undated", "none", false),
        ("--since 2019-01-01 --undated", "2019-03-04 none", false),
    ] {
        let (found, said) = query(arguments);
        assert_eq!((&*found, said.contains("undated event")), (dates, has_note), "{arguments}: {said}");
    }
    assert!(query("--since 2020-01-01 --until 2019-01-01").1.contains("later than"));

    let session = site.connect();
    let undated = session.ask(Query { undated: true, ..Query::default() }).hits.len();
    let page = session.ask(Query { since: Some("2030-01-01".into()), ..Query::default() });
    assert_eq!((page.hits.len(), page.undated), (0, Some(undated)));
}
