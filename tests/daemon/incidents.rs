use eventlens_plugin_api::{ListIncidents, Notice, SubscribeIncidents};
use serde_json::{Value, json};

use crate::site::{PROGRAM, Site, json_lines, until};

const FIRST: (&str, &str) = ("2018-01-23.txt", "A suicide bombing killed three soldiers in Kabul on Monday.");
const UPDATE: (&str, &str) =
    ("2018-01-24.txt", "A suicide bombing killed five soldiers in Kabul on Monday, police said.");
const OTHER: (&str, &str) = ("2018-02-06.txt", "A suicide bombing killed nine people in Kabul on Monday.");

fn rows(site: &Site, arguments: &str) -> Vec<Value> {
    json_lines(&site.run(&format!("incidents --format jsonl {arguments}")))
}

fn counts(rows: &[Value]) -> Vec<usize> {
    rows.iter().map(|row| row["sources"].as_array().unwrap().len()).collect()
}

#[test]
fn paths_saved_results_and_watched_folders_give_one_table() {
    let site = Site::watching(&[FIRST, UPDATE, OTHER]);
    site.run("extract reports --with-text -o saved.jsonl");
    let tables = ["", "reports", "saved.jsonl"].map(|path| rows(&site, path));
    for rows in &tables {
        assert_eq!(counts(rows), [1, 2]);
        assert_eq!(
            [&rows[1]["date"], &rows[1]["dead"], &rows[1]["dead_range"]],
            [&json!("2018-01-22"), &json!(5), &json!([3, 5])]
        );
        assert_eq!(rows[1]["id"], tables[0][1]["id"]);
    }
    assert_eq!(counts(&rows(&site, "--since 2018-02-01")), [1]);
    assert_eq!(rows(&site, "--count-by place")[0]["incidents"], 2);
    let report = site.run("query --format html");
    assert!(
        report.contains("<section id=\"incidents\">")
            && report.contains(tables[0][1]["id"].as_str().unwrap())
    );
}

#[test]
fn a_subscriber_hears_of_new_changed_and_removed_rows() {
    let site = Site::watching(&[FIRST]);
    let session = site.connect();
    session.ask(SubscribeIncidents {});
    let next = || match session.notice() {
        Notice::IncidentsChanged(notice) => notice,
        other => panic!("{other:?}"),
    };
    site.write(UPDATE.0, UPDATE.1);
    let changed = next().changed;
    assert_eq!((changed.len(), changed[0].dead), (1, Some(5)));
    assert_eq!(session.ask(ListIncidents::default()).incidents, changed);
    site.run(&format!("incidents --reject {}", changed[0].id));
    assert_eq!(next().removed, [changed[0].id.clone()]);
}

#[test]
fn corrections_outlast_the_daemon_and_are_listed_and_undone_like_any_other() {
    let site = Site::watching(&[FIRST, UPDATE, OTHER]);
    site.run("incidents --split reports/2018-01-24.txt");
    site.run("incidents reports --fix reports/2018-02-06.txt dead=10");
    site.run("stop");
    let corrected = rows(&site, "");
    assert_eq!((counts(&corrected), &corrected[0]["dead"]), (vec![1, 1, 1], &json!(10)));
    let listed = json_lines(&site.run("corrections reports --format jsonl"));
    assert_eq!([&listed[0]["action"], &listed[1]["action"]], ["split", "fix"]);
    site.run(&format!("corrections reports --undo {}", listed[0]["id"].as_str().unwrap()));
    site.run(&format!("incidents --undo {}", listed[1]["id"].as_str().unwrap()));
    let undone = rows(&site, "");
    assert_eq!((counts(&undone), &undone[0]["dead"]), (vec![1, 2], &json!(9)));
}

#[test]
fn a_folders_aliases_serve_the_table_and_queries() {
    let site = Site::watching(&[FIRST]);
    assert_eq!(rows(&site, "--place Afghanistan").len(), 0);
    site.write("eventlens-aliases.csv", "name,parent\nKabul,Afghanistan\n");
    assert_eq!(rows(&site, "--role place=Afghanistan")[0]["within"], json!(["Kabul", "Afghanistan"]));
    assert_eq!(json_lines(&site.run("query --role place=Afghanistan --format jsonl")).len(), 1);
    site.write("eventlens-aliases.csv", "Kabul,Afghanistan\n");
    let refused = site.command(PROGRAM, "incidents").output().unwrap();
    assert!(
        !refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("name,alias,parent")
    );
    until(|| site.status().folders[0].failed, |&failed| failed == 0);
}
