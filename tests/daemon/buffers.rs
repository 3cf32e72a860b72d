use eventlens_plugin_api::*;

use crate::api::{deaths, extract, killed};
use crate::site::{Session, Site, deaths_ontology, long_report, report};

/// What is sent for a version before its frames: its parts, and then the whole.
fn events_of(session: &Session, version: i32) -> (Vec<BufferEvents>, BufferEvents) {
    let mut parts = Vec::new();
    loop {
        match session.notice() {
            Notice::BufferEvents(it) if it.version == version => {
                parts.push(it.error.clone().map_or(Ok(it), Err).unwrap())
            }
            Notice::BufferFrames(it) if it.version == version => {
                let whole = parts.pop_if(|it| it.part.is_none()).unwrap();
                return (parts, whole);
            }
            _ => {}
        }
    }
}

fn insert(version: i32, at: usize, text: &str) -> ChangeBuffer {
    let edits = vec![Edit { span: Some(Span { start: at, end: at }), text: text.into() }];
    ChangeBuffer { uri: "text".into(), version, edits, focus: None }
}

#[test]
fn in_a_long_buffer_the_screen_and_the_edit_come_first_and_agree_with_a_fresh_run() {
    let site = Site::with(&[]);
    let (session, mut text) = (site.connect(), long_report(260));
    session.ask(Hello { offsets: Unit::Utf8, protocol: None });
    let at = text.find("On day 201").unwrap();
    let focus = Some(Span { start: at - 400, end: at + 400 });
    session.ask(OpenBuffer {
        uri: "text".into(),
        text: text.clone(),
        focus,
        ontology: deaths(),
        ..OpenBuffer::default()
    });
    let (parts, _) = events_of(&session, 0);
    assert!(killed(&parts[0].events).trigger.start.abs_diff(at) < 400);
    let of_opening = session.ask(GetStatus {}).passes;

    let added = report("Gao") + " ";
    text.insert_str(at, &added);
    session.ask(insert(1, at, &added));
    let (parts, whole) = events_of(&session, 1);
    assert_eq!(killed(&parts[0].events).trigger.start, at + 7);
    assert!((session.ask(GetStatus {}).passes - of_opening) * 4 < of_opening);
    for BufferEvents { part, events, .. } in parts {
        let is_inside =
            |event: &&Event| (part.unwrap().start..part.unwrap().end).contains(&event.trigger.start);
        let unlinked = |event: &Event| Event { incident: None, ..event.clone() };
        assert_eq!(events, Vec::from_iter(whole.events.iter().filter(is_inside).map(unlinked)));
    }

    let other = Site::with(&[]);
    let fresh = other.connect();
    fresh.ask(Hello { offsets: Unit::Utf8, protocol: None });
    assert_eq!(whole.events, fresh.ask(extract(&text)).events);
}

#[test]
fn a_buffer_wins_over_its_file_and_follows_the_settings_above_it() {
    let site = Site::with(&[("sub/a.md", "Nothing.")]);
    let (session, path) = (site.connect(), site.name("sub/a.md"));
    let text = format!("```\n{}\n```\n\n😀 {}", report("Gao"), report("Kabul"));
    session.ask(Hello { offsets: Unit::Utf16, protocol: None });
    session.ask(OpenBuffer { uri: "text".into(), path: Some(path.clone()), text, ..OpenBuffer::default() });
    let start = killed(&events_of(&session, 0).1.events).trigger.start;
    assert_eq!(start, 66);

    let mut half_bad = insert(1, 0, "\n");
    half_bad.edits.extend(insert(1, 58, "splits the emoji").edits);
    for refused in [half_bad, insert(0, 0, "old"), insert(1, 9999, "far")] {
        assert_eq!(session.try_ask(refused).unwrap_err().code, Code::INVALID_PARAMS);
    }
    session.ask(insert(1, 0, "\n"));
    let get = GetDocument { path, ..GetDocument::default() };
    let document = session.ask(get.clone());
    assert_eq!((document.version, killed(&document.events).trigger.start), (Some(1), start + 1));
    events_of(&session, 1);

    site.write("next", deaths_ontology().replace("life.die", "life.die.violently"));
    site.rename("next", "deaths.toml");
    assert_eq!(killed(&events_of(&session, 1).1.events).event_type, "life.die.violently");
    session.ask(CloseBuffer { uri: "text".into() });
    assert_eq!(session.ask(get).version, None);
}

#[test]
fn a_record_is_found_while_its_collection_is_open() {
    let text = format!("id,text\na,{}\nb,{}\n", report("Kabul").trim(), report("Gao").trim());
    let site = Site::with(&[("all.csv", &text)]);
    let (session, path) = (site.connect(), site.name("all.csv"));
    session.ask(OpenBuffer { uri: "text".into(), path: Some(path.clone()), text, ..OpenBuffer::default() });
    let record = session.ask(GetDocument { path, id: Some("b".into()), with_text: true, progress: None });
    assert_eq!(record.text.unwrap(), report("Gao").trim());
}
