use std::process::Stdio;

use eventlens_plugin_api::*;
use serde_json::json;

use crate::site::{PROGRAM, Site, deaths_ontology, long_report, report, succeeded, until};
use crate::watching::next_change;

pub fn deaths() -> Option<OntologyChoice> {
    Some(OntologyChoice::Inline { toml: deaths_ontology() })
}

pub fn extract(text: &str) -> Extract {
    Extract { text: text.into(), ontology: deaths(), ..Extract::default() }
}

pub fn killed(events: &[Event]) -> &Event {
    events.iter().find(|event| event.trigger.text == "killed").unwrap()
}

#[test]
fn offsets_are_in_the_clients_unit_and_ids_are_stable() {
    let site = Site::with(&[]);
    let (session, text) = (site.connect(), format!("Café 😀.\r\n\r\n{}", report("Kabul")));
    let first = killed(&session.ask(extract(&report("Kabul"))).events).clone();
    for (offsets, start) in [(Unit::Utf8, 22), (Unit::Utf16, 19), (Unit::CodePoints, 18)] {
        session.ask(Hello { offsets, protocol: Some(PROTOCOL) });
        let found = killed(&session.ask(extract(&text)).events).clone();
        assert_eq!((found.trigger.start, found.trigger.end, &found.id), (start, start + 6, &first.id));

        let trigger = GivenTrigger { event_type: "life.die".into(), start, end: start + 6 };
        let given = session.ask(Extract { triggers: Some(vec![trigger]), ..extract(&text) }).events;
        assert_eq!((given.len(), &given[0].arguments), (1, &found.arguments));
    }
    let twice = session.ask(extract(&[report("Kabul"), report("Kabul")].join(" "))).events;
    assert_eq!(std::collections::HashSet::<_>::from_iter(twice.iter().map(|it| &it.id)).len(), twice.len());
    assert_eq!(
        session.try_ask(Hello { protocol: Some(99), ..Hello::default() }).unwrap_err().code,
        Code::PROTOCOL
    );
}

#[test]
fn a_document_is_never_staler_than_its_file_and_answers_questions() {
    let site = Site::watching(&[("a.txt", &report("Kabul")), (".hidden.txt", &report("Gao"))]);
    let session = site.connect();
    let get = |name| {
        session.try_ask(GetDocument { path: site.name(name), with_text: true, ..GetDocument::default() })
    };
    let event = killed(&get("a.txt").unwrap().events).clone();
    assert!(site.deaths().iter().any(|hit| hit.event == event));

    let question = "Where did the killing happen?".into();
    let ask = Ask { question, path: Some(site.name("a.txt")), event: Some(event.id), ..Ask::default() };
    let answers = session.ask(ask.clone()).answers;
    assert!(answers.iter().any(|it| report("Kabul")[it.start..it.end].contains("Kabul")), "{answers:?}");

    site.write("a.txt", report("Herat"));
    assert_eq!(get("a.txt").unwrap().text, Some(report("Herat")));
    assert_eq!(session.try_ask(ask).unwrap_err().code, Code::NOT_FOUND);
    assert_eq!(get(".hidden.txt").unwrap().text, Some(report("Gao")));
    assert_eq!(get("none.txt").unwrap_err().code, Code::NOT_FOUND);

    let names =
        |path| Vec::from_iter(session.ask(ListOntologies { path }).ontologies.into_iter().map(|it| it.name));
    assert_eq!(names(Some(site.name("a.txt"))), ["deaths"]);
    assert!(["news", "deaths"].iter().all(|name| names(None).contains(&name.to_string())));
}

#[test]
fn a_subscription_resumes_from_its_cursor_across_a_restart() {
    let site = Site::watching(&[]);
    let session = site.connect();
    session.ask(Subscribe::default());
    site.write("a.txt", report("Kabul"));
    let cursor = Some(next_change(&session).cursor);
    site.run("stop");
    std::fs::remove_file(site.path("a.txt")).unwrap();
    site.expect(&[]);

    let session = site.connect();
    let subscription = session.ask(Subscribe { cursor }).subscription;
    let change = next_change(&session);
    assert_eq!((change.kind, change.path), (ChangeKind::Removed, site.name("a.txt")));
    session.ask(Unsubscribe { subscription });
    assert_eq!(session.try_ask(Unsubscribe { subscription }).unwrap_err().code, Code::NOT_FOUND);
    assert_eq!(
        session.try_ask(Subscribe { cursor: Some("other-1".into()) }).unwrap_err().code,
        Code::CURSOR_EXPIRED
    );
}

#[test]
fn a_long_request_shows_progress_lets_others_by_and_can_be_cancelled() {
    let site = Site::with(&[]);
    let (session, token) = (site.connect(), Token::Text("long".into()));
    let long =
        session.client.request(Extract { progress: Some(token.clone()), ..extract(&long_report(20_000)) });
    until(
        || session.notice(),
        |it| matches!(it, Notice::Progress(it) if it.token == token && it.value.done > 0),
    );
    killed(&session.ask(extract(&report("Gao"))).events);
    drop(long);
    // The whole text would take over 5,000 passes.
    assert!(until(|| session.ask(GetStatus {}), |status| status.requests == 0).passes < 1000);
}

#[test]
fn fifty_clients_at_once_each_get_their_own_answer() {
    let site = Site::with(&[]);
    site.run("start");
    std::thread::scope(|scope| {
        for client in 0..50 {
            let site = &site;
            scope.spawn(move || {
                let text = " ".repeat(client) + &report(["Kabul", "Gao", "Herat"][client % 3]);
                let events = site.connect().ask(extract(&text)).events;
                assert_eq!(killed(&events).trigger.start, client + 7);
                assert!(killed(&events).arguments.iter().all(|it| text[it.start..it.end] == it.text));
            });
        }
    });
}

#[test]
fn a_private_child_answers_all_that_came_before_its_input_ended() {
    let site = Site::watching(&[("a.txt", &report("Gao"))]);
    let message = |id, method, params| {
        let body = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string();
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    };
    let input = [
        message(1, Extract::METHOD, json!(extract(&report("Kabul")))),
        message(2, Query::METHOD, json!(null)),
    ];
    std::fs::write(site.root.join("input"), input.concat()).unwrap();
    let stdin = Stdio::from(std::fs::File::open(site.root.join("input")).unwrap());
    let output = succeeded(site.command(PROGRAM, "serve --stdio").stdin(stdin).output().unwrap());
    assert!(output.contains("life.die") && output.contains(r#""id":2,"result":{"hits":[]"#), "{output}");
}
