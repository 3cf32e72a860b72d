use eventlens_plugin_api::{Export, Hello, Query, Unit};
use serde_json::json;

use crate::site::{PROGRAM, Site, json_lines, report, succeeded};

#[test]
fn filters_combine_and_words_are_only_text() {
    let site = Site::watching(&[
        ("asia/a.txt", &format!("Notes 😀\n\n😀 {}", report("Kabul"))),
        ("africa/b.md", &report("Gao")),
        ("c [1].txt", &report("São Paulo")),
    ]);
    let files = |arguments: &[&str]| {
        let listed =
            succeeded(site.command(PROGRAM, "query --format jsonl").args(arguments).output().unwrap());
        let name = |line: &serde_json::Value| {
            line["id"].as_str().unwrap().rsplit('/').next().unwrap()[..1].to_owned()
        };
        String::from_iter(json_lines(&listed).iter().map(name))
    };
    let cases: &[(&[&str], &str)] = &[
        (&[], "bac"),
        (&["kabul", "BOMB"], "a"),
        (&["sao paulo"], "c"),
        (&["--type", "die"], "bac"),
        (&["--type", "life", "--type", "attack"], "bac"),
        (&["--type", "die.life"], ""),
        (&["--role", "place=gao"], "b"),
        (&["--role", "time=gao"], ""),
        (&["--role", "place=paulo sao"], ""),
        (&["--role", "=gao", "--role", "place"], "b"),
        (&["--path", "*.md"], "b"),
        (&["--path", "asia"], "a"),
        (&["--path", "./reports/a*/*.txt"], "a"),
        (&["--path", "reports/c [1].txt"], "c"),
        (&["--path", "."], "bac"),
        (&["--path", "asia", "gao"], ""),
        (&["--min-score", "0.1"], "bac"),
        (&["\"kabul"], "a"),
        (&["kabul OR gao"], ""),
        (&["NEAR(kabul"], ""),
        (&["kab*"], ""),
        (&["*"], ""),
        (&["'; DROP TABLE events; --"], ""),
    ];
    for (arguments, expected) in cases {
        assert_eq!(files(arguments), *expected, "{arguments:?}");
    }
    assert!(
        site.run("query kabul").contains(&format!("{}:3:10\n  😀 A bomb killed", site.name("asia/a.txt")))
    );
    for format in ["text", "jsonl", "csv", "html"] {
        assert_eq!(site.run(&format!("query nowhere --format {format}")), "");
        let query = Some(Query { words: "gao".into(), ..Query::default() });
        let exported = site.connect().ask(Export { format: format.into(), query, ..Export::default() });
        let listed = site.run(&format!("query gao --format {format}"));
        assert!(listed.contains("Gao") && exported.content == Some(listed), "{format}");
    }

    let session = site.connect();
    for (offsets, column, start) in [(Unit::Utf8, 13, 24), (Unit::Utf16, 11, 20), (Unit::CodePoints, 10, 18)]
    {
        session.ask(Hello { offsets, protocol: None });
        let hits = session.ask(Query { words: "kabul".into(), ..Query::default() }).hits;
        let hit = hits.iter().find(|hit| hit.event.trigger.text == "killed").unwrap();
        assert_eq!((hit.line, hit.column, hit.event.trigger.start), (3, column, start));
    }
}

#[test]
fn pages_and_scores_agree_with_the_whole_list() {
    let records =
        (0..300).map(|id| json!({ "id": id, "text": report(["Gao", "Kabul"][id % 2]) }).to_string());
    let site = Site::watching(&[("a.jsonl", &Vec::from_iter(records).join("\n"))]);
    site.write("b.txt", report("Herat"));
    let (all, session) = (
        crate::site::until(|| site.deaths(), |all| all.last().unwrap().id.ends_with("b.txt")),
        site.connect(),
    );
    let (mut paged, mut query) = (Vec::new(), Query::default());
    while paged.is_empty() || query.after.is_some() {
        let page = session.ask(query.clone());
        paged.extend(page.hits);
        query.after = page.next;
    }
    assert!(all.len() > 300 && paged == all);

    let ids = |query: Query| Vec::from_iter(session.ask(query).hits.into_iter().map(|hit| hit.event.id));
    assert_eq!(
        ids(Query { paths: vec!["b.txt".into()], ..Query::default() }).last(),
        all.last().map(|it| &it.event.id)
    );
    for least in all[..4].iter().flat_map(|hit| [hit.event.score, (hit.event.score + 0.001).min(1.0)]) {
        let expected = all.iter().filter(|hit| hit.event.score >= least).map(|hit| hit.event.id.clone());
        assert_eq!(
            ids(Query { min_score: Some(least), limit: Some(5000), ..Query::default() }),
            Vec::from_iter(expected)
        );
    }
    assert_eq!(site.run("query --limit 7").matches("life.die").count(), 7);
}
