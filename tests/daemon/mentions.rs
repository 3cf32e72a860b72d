use eventlens_plugin_api::{Export, FolderState, Hello, Query, RoleFilter, Unit};

use crate::site::{Site, json_lines, until};

const TEXT: &str =
    "😀 Gen. Ana Ortiz led the army. She was killed in Kabul on Monday. She died in Kabul on Monday.";

fn of_victim(name: &str) -> Query {
    Query { roles: vec![RoleFilter { role: Some("victim".into()), text: name.into() }], ..Query::default() }
}

/// The model may take the name itself for the victim, so the triggers' sentences are far from it.
fn site() -> Site {
    let text = TEXT.replace(
        "army.",
        &format!("army.{}", " She liked the hills and the rivers of the north.".repeat(12)),
    );
    Site::watching(&[("a.txt", &text)])
}

#[test]
fn a_pronoun_is_found_by_its_name_and_an_incident_is_counted_once() {
    let site = site();
    let session = site.connect();
    session.ask(Hello { offsets: Unit::Utf16, protocol: None });
    let hits = session.ask(of_victim("ana ortiz")).hits;
    let name = hits[0].event.arguments.iter().find_map(|it| it.refers_to.as_ref()).unwrap();
    assert_eq!((&*name.text, name.start, name.end), ("Ana Ortiz", 8, 17));
    assert_eq!(json_lines(&site.run("query ortiz --format jsonl"))[0]["events"][0]["incident"], 0);

    let exported =
        session.ask(Export { format: "csv".into(), query: Some(Query::default()), ..Export::default() });
    assert_eq!((exported.events, exported.distinct_events), (2, 1));
    assert!(site.run("status").contains("1 event (2 mentions)"));
}

#[test]
fn an_index_of_the_first_version_opens_and_catches_up() {
    let site = site();
    site.run("stop");
    let downgrade = "ALTER TABLE files DROP COLUMN repeats; ALTER TABLE documents DROP COLUMN repeats;
        UPDATE events SET body = json_remove(body, '$.event.incident'); PRAGMA user_version = 1";
    let index = rusqlite::Connection::open(site.root.join("home/index.db")).unwrap();
    index.execute_batch(downgrade).unwrap();
    let epoch = || index.query_row("SELECT epoch FROM origin", [], |row| row.get::<_, String>(0)).unwrap();
    let before = epoch();
    until(|| site.deaths(), |hits| hits.first().is_some_and(|it| it.event.incident.is_some()));
    assert_eq!((site.folder_when(FolderState::Ready).distinct_events, epoch()), (1, before));
}
