//! CSV, brat and the report. Most of these give the writers events of their own, and run no model.

use std::path::Path;
use std::process::Command;

use eventlens_events::corpus::Corpus;
use eventlens_events::{Event, Modality};
use eventlens_formats::writers::{Format, WriteOptions, Writer};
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
    Extraction::new(source, text.into(), events.collect(), Vec::new())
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
        "frame_participant,frame_date,dead,injured,missing,at_least\r\n",
        r#""'+é","2024-03-15","life.die","killed","actual",0.97,"'-3","","'@home","#,
        r#""killer: =1+1 | victim: ""two"", men in","'=1+1 killed ""two"", men in @home at -3.","'+é",3,6,"",11,17"#,
        &r#","""#.repeat(13),
        "\r\n",
    ];
    assert_eq!(folder.read("a.csv"), expected.concat());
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
    let extractions = [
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
    let folder = Folder::with(&[]);
    let report = folder.path().join("report.html");
    write(&report, Format::Html, &extractions).unwrap();
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cli/report.mjs")).env("REPORT", report);
    let outcome = Outcome::of(&mut node, "");
    assert!(outcome.succeeded, "{}{}", outcome.stdout, outcome.stderr);
}
