//! CSV, brat and the report. Most of these give the writers events of their own, and run no model.

use std::path::Path;
use std::process::Command;

use eventlens_events::corpus::Corpus;
use eventlens_events::{Event, Modality};
use eventlens_formats::writers::{Format, WriteOptions, Writer, is_own_output};
use eventlens_formats::{Extraction, Source};
use serde_json::json;

use crate::program::{Folder, Outcome};

/// An event's type, score and trigger, and its arguments as "role=words".
type Found<'a> = (&'a str, f32, &'a str, &'a [&'a str]);

fn extraction(id: &str, date: Option<&str>, text: &str, found: &[Found]) -> Extraction {
    let mention = |words: &str| {
        let start = text[..text.find(words).unwrap()].chars().count();
        json!({"text": words, "start": start, "end": start + words.chars().count(), "score": 0.9})
    };
    let events = found.iter().map(|&(event_type, score, trigger, arguments)| {
        let arguments = arguments.iter().map(|it| it.split_once('=').unwrap()).map(|(role, words)| {
            let mut argument = mention(words);
            argument["role"] = role.into();
            argument
        });
        let arguments = Vec::from_iter(arguments);
        let event =
            json!({"type": event_type, "score": score, "trigger": mention(trigger), "arguments": arguments});
        Event { modality: Some(Modality::Actual), ..serde_json::from_value(event).unwrap() }
    });
    let source = Source { date: date.map(|it| it.parse().unwrap()), ..Source::named(id) };
    let mut extraction = Extraction::new(source, text.into(), events.collect(), Vec::new());
    eventlens_facts::date_events(&mut extraction.events, &extraction.document, extraction.source.date);
    extraction
}

/// A digest whose second incident has a frame and no event.
fn digest() -> Extraction {
    let text = "A quake killed at least two men on Tuesday. <b>=Lima burned.";
    let found =
        [("disaster.earthquake", 0.9, "quake", &["time=Tuesday"][..]), ("life.die", 0.8, "killed", &[])];
    let mention = |words: &str| {
        let start = text.find(words).unwrap();
        json!({"text": words, "start": start, "end": start + words.len()})
    };
    let frames = json!([
        {"type": "earthquake", "subtype": "earthquake", "score": 0.9, "trigger": mention("quake"), "roles": {
            "time": {"value": "on Tuesday", "evidence": [mention("on Tuesday")], "date": "2018-01-23"},
            "casualties": {"value": "at least two men", "evidence": [mention("killed at least two men")],
                           "dead": 2, "injured": 0, "at_least": ["dead"]}}},
        {"type": "fire", "subtype": "fire.blaze", "score": 0.7, "trigger": mention("burned"), "roles": {
            "place": {"value": "=Lima", "evidence": [mention("<b>=Lima")]}}},
    ]);
    Extraction {
        frames: serde_json::from_value(frames).unwrap(),
        ..extraction("a", Some("2018-01-24"), text, &found)
    }
}

fn write(path: &Path, format: Format, extractions: &[Extraction]) -> std::io::Result<()> {
    let mut writer = Writer::open(Some(path), WriteOptions { format, ..WriteOptions::default() })?;
    extractions.iter().try_for_each(|extraction| writer.write(extraction))?;
    writer.finish()
}

#[test]
fn a_spreadsheet_gets_a_row_an_event_and_no_formula() {
    let text = "Café\n\n=1+1 killed \"two\", men\nin @home at -3.";
    let arguments = ["killer==1+1", "victim=\"two\", men\nin", "place=@home", "time=-3"];
    let folder = Folder::with(&[]);
    let found = extraction("+é", Some("2024-03-15"), text, &[("life.die", 0.97, "killed", &arguments)]);
    write(&folder.path().join("a.csv"), Format::Csv, &[found, extraction("b", None, "Rain.", &[])]).unwrap();
    let expected = [
        "\u{feff}id,date,type,trigger,modality,score,time,event_date,place,arguments,sentence,path,line,column,page,",
        "start,end,frame_type,frame_subtype,frame_time,frame_place,frame_casualties,frame_after_effects,frame_reason,",
        "frame_participant,frame_date,dead,injured,missing,at_least,incident\r\n",
        r#""'+é","2024-03-15","life.die","killed","actual",0.97,"'-3","","'@home","#,
        r#""killer: =1+1 | victim: ""two"", men in","'=1+1 killed ""two"", men in @home at -3.","'+é",3,6,"",11,17"#,
        &r#","""#.repeat(14),
        "\r\n",
    ];
    assert_eq!(folder.read("a.csv"), expected.concat());
}

#[test]
fn frames_and_dates_are_in_every_format() {
    let folder = Folder::with(&[]);
    let written = |name: &str, format| {
        write(&folder.path().join(name), format, &[digest()]).unwrap();
        assert!(is_own_output(&folder.path().join(name)), "{name}");
        folder.read(name)
    };
    let expected = [
        "a 2018-01-24\n\n  frame earthquake \"quake\" 0.90\n    time        on Tuesday (2018-01-23)\n",
        "    casualties  at least two men (at least 2 dead, 0 injured)\n\n",
        "  frame fire.blaze \"burned\" 0.70\n    place  =Lima\n\n",
        "  A quake killed at least two men on Tuesday.\n    disaster.earthquake \"quake\" 0.90 on 2018-01-23\n",
    ];
    assert!(written("a.txt", Format::Text).starts_with(&expected.concat()), "{}", folder.read("a.txt"));

    let line: serde_json::Value = serde_json::from_str(&written("a.jsonl", Format::Jsonl)).unwrap();
    assert_eq!((&line["frame"], &line["events"][0]["date"]), (&line["frames"][0], &json!("2018-01-23")));
    assert_eq!(line["frames"][1]["roles"].get("reason"), Some(&json!(null)));

    let table = written("a.csv", Format::Csv).replace('"', "");
    let rows = Vec::from_iter(table.lines().skip(1));
    assert!(rows[0].contains(",Tuesday,2018-01-23,"), "{table}");
    assert!(
        rows[0].ends_with(",earthquake,earthquake,on Tuesday,,at least two men,,,,2018-01-23,2,0,,dead,"),
        "{table}"
    );
    assert!(
        rows[1].ends_with(&",".repeat(14)) && rows[2].ends_with(",fire,fire.blaze,,'=Lima,,,,,,,,,,"),
        "{table}"
    );
    assert!(rows.len() == 3 && rows.iter().all(|it| it.split(',').count() == 31), "{table}");

    let page = written("a.html", Format::Html);
    assert!(page.contains("<dt>place</dt><dd>=Lima<div class=\"quiet\">“&lt;b&gt;=Lima”"), "{page}");

    write(&folder.path().join("brat"), Format::Brat, &[digest()]).unwrap();
    let marks = folder.read("brat/a.ann");
    assert!(
        marks.contains("\tFrame 2 7\tquake\n") && marks.contains("\tfire.blaze | place: =Lima\n"),
        "{marks}"
    );
    assert_eq!(Corpus::read(&folder.path().join("brat")).unwrap().documents[0].events.len(), 2);
}

#[test]
fn brat_gives_back_what_was_written() {
    let text = "😀 Floods killed two\r\n  men and a child.";
    let arguments = ["victim=two\r\n  men", "victim=a child", "side 1=Floods"];
    let found = [("flood/n.a", 0.5, "Floods", &[][..]), ("flood.n.a", 0.9, "killed", &arguments)];
    let folder = Folder::with(&[]);
    let out = folder.path().join("deep/out");
    let extractions = ["x/a.txt", "../y/A.pdf"].map(|id| extraction(id, None, text, &found));
    write(&out, Format::Brat, &extractions).unwrap();
    let annotations = folder.read("deep/out/a.ann");
    assert!(annotations.contains("T3\tArgument 16 19;23 26\ttwo men\n"), "{annotations}");
    assert!(annotations.contains("E2\tflood_n_a_:T2 victim:T3 victim2:T4 side_1_:T5\n"), "{annotations}");
    assert!(
        folder.read("deep/out/annotation.conf").contains("flood_n_a_\tvictim*:Argument, side_1_*:Argument\n")
    );

    let corpus = Corpus::read(&out).unwrap();
    assert_eq!(
        (corpus.documents.len(), &corpus.mistakes[..], &*corpus.documents[0].text),
        (2, &[][..], text)
    );
    assert_eq!(corpus.documents[0].events.len(), 2);
    for (read, written) in corpus.documents[0].events.iter().zip(&extractions[0].events) {
        assert_eq!((&read.event_type, read.trigger), (&written.event_type, written.trigger.span()));
        assert_eq!(read.modality, written.modality);
        let arguments = read.arguments.iter().flatten().map(|it| (&it.role, it.span));
        assert!(arguments.eq(written.arguments.iter().map(|it| (&it.role, it.mention.span()))));
    }
}

#[test]
fn brat_replaces_its_own_files_but_nobodys_labels() {
    let folder = Folder::with(&[("other/notes.txt", "Mine")]);
    let run =
        |out: &str, id| write(&folder.path().join(out), Format::Brat, &[extraction(id, None, "Rain.", &[])]);
    run("out", "a").and_then(|()| run("out", "b")).unwrap();
    assert!(!folder.path().join("out/a.txt").exists());
    folder.write("out/b.ann", "T1\train 0 4\tRain\n");
    assert!(run("out", "b").unwrap_err().to_string().contains("its b.ann has been edited"));
    assert!(
        run("other", "notes").unwrap_err().to_string().contains("its notes.txt was not written by eventlens")
    );
    assert_eq!(folder.read("out/b.ann"), "T1\train 0 4\tRain\n");
}

#[test]
fn eval_scores_a_brat_folder() {
    let folder = Folder::with(&[("a.txt", "A bomb killed three soldiers in Kabul on Monday.")]);
    folder.run("extract a.txt --format brat").fails_with("name a folder with `--output`");
    folder.run("extract a.txt --format brat --output labels").ok();
    assert!(folder.read("labels/annotation.conf").contains("\ndisaster_earthquake\t"));
    let measures = folder.run("eval labels --format jsonl").ok().lines();
    assert_eq!((&measures[0]["measure"], &measures[0]["f1"]), (&json!("triggers"), &json!(100.0)));
}

#[test]
fn the_report_works_in_a_browser() {
    let markup = "</script><img src=x onerror=alert(1)><!-- <b>&amp;";
    let hostile = format!("{markup} arrested {}", "and so on ".repeat(9));
    let many = vec![("contact.meet", 0.3, "met", &[][..]); 60];
    let mut extractions = [
        extraction(
            "quake.txt",
            Some("2024-03-15"),
            "😀 A quake in Perú killed two men on 1 March 2024.",
            &[
                ("disaster.earthquake", 0.9, "quake", &["place=Perú"]),
                (
                    "life.die",
                    0.6,
                    "killed",
                    &["cause=A quake in Perú", "victim=two men", "time=1 March 2024"],
                ),
            ],
        ),
        extraction(markup, None, &hostile, &[(markup, 0.8, "arrested", &[&format!("<i>={markup}")])]),
        extraction("talks.txt", Some("2024-03-20"), "They met.", &many),
    ];
    extractions[2].events[..11].iter_mut().for_each(|event| event.incident = Some(0));
    let folder = Folder::with(&[]);
    let report = folder.path().join("report.html");
    write(&report, Format::Html, &extractions).unwrap();
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cli/report.mjs")).env("REPORT", report);
    let outcome = Outcome::of(&mut node, "");
    assert!(outcome.succeeded, "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn names_of_pronouns_and_incidents_are_in_every_format() {
    let text = "Gen. Ana Ortiz fled. She died in Gao. The death was a shock.";
    let found = [("life.die", 0.9, "died", &["victim=She"][..]), ("life.die", 0.8, "death", &[])];
    let folder = Folder::with(&[]);
    let written = |name: &str, format| {
        let mut it = extraction("a", None, text, &found);
        eventlens::pipeline::complete_events(&mut it.events, &it.document, &it.source);
        write(&folder.path().join(name), format, &[it]).unwrap();
        assert!(is_own_output(&folder.path().join(name)), "{name}");
        folder.read(name)
    };
    let line: serde_json::Value = serde_json::from_str(&written("a.jsonl", Format::Jsonl)).unwrap();
    let [first, second] = [&line["events"][0], &line["events"][1]];
    assert_eq!(first["arguments"][0]["refers_to"], json!({"text": "Ana Ortiz", "start": 5, "end": 14}));
    assert_eq!([&first["incident"], &second["incident"]], [0, 0]);
    let listing = written("a.txt", Format::Text);
    assert!(listing.contains("victim  She (Ana Ortiz)\n") && listing.contains("0.80 (mentioned above)\n"));
    let table = written("a.csv", Format::Csv);
    assert!(table.contains("\"victim: She (Ana Ortiz)\"") && table.ends_with(",0\r\n"), "{table}");
    assert!(written("a.html", Format::Html).contains(r#"["victim","She (Ana Ortiz)"]"#));
}
