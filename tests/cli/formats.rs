//! Documents as people have them.

use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::program::Folder;
use crate::samples::{docx, lines_at, paragraphs, pdf, wrapped};

const BOMB: &str = "A bomb killed three soldiers in Kabul on Monday.";
const HEADLINE: &str = "Blast near café";
const STORY: &str = "A bomb killed three soldiers near a café in Kabul on Monday, Gen. Ortiz told the U.S. Army's \
    radio. \"Police arrested two men with £4.5m,\" he said.";

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../tests/fixtures/formats/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read_all(files: &[(&str, Vec<u8>)]) -> Vec<Value> {
    let folder = Folder::with(&[]);
    files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    let names = Vec::from_iter(files.iter().map(|(name, _)| *name)).join(" ");
    let lines = folder.run(&format!("extract --format jsonl --with-text {names}")).ok().lines();
    assert_eq!(lines.len(), files.len());
    lines
}

/// The events with their scores and their words, which must be at their offsets.
fn events(document: &Value) -> Vec<String> {
    let text = document["text"].as_str().unwrap();
    let words = |span: &Value| {
        let [start, end] = ["start", "end"].map(|field| span[field].as_u64().unwrap() as usize);
        let words: String = text.chars().take(end).skip(start).collect();
        assert_eq!(span["text"], words);
        words.nfc().filter(|c| c.is_alphanumeric()).collect::<String>()
    };
    let describe = |event: &Value| {
        let arguments = event["arguments"].as_array().unwrap().iter();
        let arguments = arguments.map(|it| format!(" {}={}:{}", it["role"], words(it), it["score"]));
        format!(
            "{}={}:{}{}",
            event["type"],
            words(&event["trigger"]),
            event["score"],
            String::from_iter(arguments)
        )
    };
    document["events"].as_array().unwrap().iter().map(describe).collect()
}

#[track_caller]
fn check_same_events(documents: &[Value]) {
    assert!(events(&documents[0]).iter().any(|event| event.contains("life.die")));
    documents.iter().for_each(|it| assert_eq!(events(it), events(&documents[0]), "{}", it["id"]));
}

#[test]
fn an_article_gives_the_same_events_however_it_was_saved() {
    let text = format!("{HEADLINE}\n\n{STORY}\n");
    let windows = text.replace('\n', "\r\n");
    let typeset =
        text.replace("\"P", "“P").replace('"', "”").replace('\'', "’").replace(" in ", "\u{a0}in\u{a0}");
    let linked = STORY.replace("radio", "[radio](https://a.example/riot)");
    let markdown = format!("---\ntitle: War\n---\n# {HEADLINE}\n{linked}\n\n```\nPolice shot a man.\n```\n");
    let page = format!("<nav>War</nav><h1>{HEADLINE}</h1><p>{}<script>kill()</script>", wrapped(STORY, 40));
    let documents = read_all(&[
        ("clean.txt", text.clone().into()),
        ("WINDOWS.TXT", format!("\u{feff}{windows}").into()),
        ("a.md", markdown.clone().into()),
        ("utf16.txt", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("1252.txt", text.chars().map(|c| if c == '\'' { 0x92 } else { c as u8 }).collect()),
        ("wrapped.txt", wrapped(&format!("{HEADLINE}\n{STORY}"), 43).into()),
        ("typeset.txt", String::from_iter(typeset.nfd()).into()),
        ("a.HTM", page.replace('é', "&eacute;").into()),
        ("a.docx", docx(&paragraphs(&text))),
        ("a.jsonl", json!({"body": text}).to_string().into()),
        ("a.csv", format!("Export\nid;text\n1;\"{}\"", text.replace('"', "\"\"")).into()),
    ]);
    check_same_events(&documents);
    assert_eq!((&documents[1]["text"], &documents[2]["text"]), (&json!(windows), &json!(markdown)));
}

#[test]
fn files_from_real_programs_give_the_text_that_went_into_them() {
    let names = ["quake.txt", "chromium.pdf", "libreoffice.pdf", "libreoffice.docx"];
    let documents = read_all(&names.map(|name| (name, fixture(name))));
    let text = documents[0]["text"].as_str().unwrap().trim();
    documents[1..].iter().for_each(|document| assert_eq!(document["text"], text));
    check_same_events(&documents);
}

#[test]
fn a_pdf_runs_on_over_pages_and_its_events_carry_theirs() {
    let page = |number, text| lines_at(700, text) + &lines_at(40, &format!("Weekly brief, page {number}"));
    let pages = [
        page(1, "Quiet week\nNothing much was heard from the low-\nlying towns that were visi-\nted by"),
        page(2, &format!("the survey.\n\n{BOMB}")),
    ];
    let document = &read_all(&[("a.pdf", pdf(&pages))])[0];
    let first = "Quiet week\n\nNothing much was heard from the low-lying towns that were visited by ";
    assert_eq!(document["text"], format!("{first}the survey.\n\n{BOMB}"));
    assert_eq!(document["page_starts"], json!([0, first.len()]));
    let death = document["events"].as_array().unwrap().iter().find(|it| it["type"] == "life.die").unwrap();
    assert_eq!(death["page"], 2);
}

#[test]
fn a_docx_reads_as_it_does_with_its_changes_accepted() {
    let run = |text| format!("<w:r><w:t>{text}</w:t></w:r>");
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraphs("In a box"));
    let body = [
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>".into(),
        run("Two m") + &run("en ") + "<w:del><w:r><w:delText>died</w:delText></w:r></w:del>",
        format!("<w:r><mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback></w:r>"),
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>secretly </w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>"
            .into(),
        format!(
            "<w:ins>{}</w:ins></w:p><w:tbl><w:tc>{}</w:tc></w:tbl>",
            run("left &amp; &#233;"),
            paragraphs("Cell")
        ),
    ];
    assert_eq!(
        read_all(&[("a.docx", docx(&body.concat()))])[0]["text"],
        "In a box\n\nTwo men left & é\n\nCell"
    );
}

#[test]
fn a_date_comes_from_the_document_or_its_path_and_is_never_guessed() {
    let dateline = "LIMA, March 15, 2024 (Wire) - Rain.";
    let dated = [
        ("2001-01-01/a.md", "---\ndate: 2024-03-15\n---\nRain.".into(), json!("2024-03-15")),
        ("a.html", "<meta name=date content=2024-03-15T23:00:00-05:00>Rain.".into(), json!("2024-03-15")),
        ("2001-01-01/a.txt", dateline.into(), json!("2024-03-15")),
        ("2024/03/15/a.txt", "Rain.".into(), json!("2024-03-15")),
        ("dateline.pdf", pdf(&[lines_at(700, dateline)]), json!("2024-03-15")),
        ("a.pdf", pdf(&[lines_at(700, "Rain.")]), json!("2020-01-02")),
        ("a.docx", docx(&paragraphs("Rain.")), json!("2020-01-02")),
        ("2024/a.txt", "LIMA, March 15 (Wire) - Rain.".into(), Value::Null),
        ("export-2024-03-15.csv", "date,text\n,Rain.".into(), Value::Null),
    ];
    let documents = read_all(&dated.clone().map(|(name, bytes, _)| (name, bytes)));
    dated
        .iter()
        .zip(documents)
        .for_each(|((name, _, date), found)| assert_eq!(found["date"], *date, "{name}"));

    let folder = Folder::with(&[("a.txt", dateline), ("a.csv", "date,text\n03/04/2024,Rain.")]);
    assert_eq!(
        folder.run("extract a.txt --format jsonl --date 2020-05-06").ok().lines()[0]["date"],
        "2020-05-06"
    );
    let unsure = folder.run("extract a.csv --format jsonl").ok();
    assert!(
        unsure.lines()[0]["date"].is_null() && unsure.stderr.contains("--date-order"),
        "{}",
        unsure.stderr
    );
}

#[test]
fn what_cannot_be_read_is_named_with_its_cause_and_costs_nothing_else() {
    let french = "Un séisme a frappé le sud du pays mardi matin, faisant des dizaines de blessés. ".repeat(4);
    let mut bomb = docx("");
    let entry = bomb.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&0x7000_0000_u32.to_le_bytes());
    let faults = [
        ("scanned.pdf", fixture("scanned.pdf"), "is scanned"),
        ("encrypted.pdf", fixture("encrypted.pdf"), "is encrypted"),
        ("blank.pdf", pdf(&[String::new()]), "no text layer"),
        ("login.pdf", "<html>Please sign in".into(), "not a PDF"),
        ("short.docx", docx("")[..100].into(), "damaged"),
        ("locked.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".into(), "encrypted"),
        ("bomb.docx", bomb, "larger than the limit of 512 MB"),
        ("deep.docx", docx(&"<w:tbl>".repeat(2000)), "nested deeper"),
        ("deep.html", "<div>".repeat(100_000).into(), "nested deeper"),
        ("photo.txt", (0..=255).cycle().take(2000).collect(), "binary"),
        ("russian.txt", "Взрыв".into(), "in Cyrillic script"),
        ("french.txt", french.into(), "in French"),
        ("huge.txt", BOMB.repeat(200).into(), "larger than the limit of 256 MB"),
    ];
    let folder = Folder::with(&[("in/z.txt", BOMB)]);
    faults.iter().for_each(|(name, bytes, _)| folder.write(&format!("in/{name}"), bytes));
    let huge = std::fs::File::options().write(true).open(folder.path().join("in/huge.txt")).unwrap();
    huge.set_len(300 << 20).unwrap();
    let outcome = folder.run("extract in --format jsonl").fails_with("error: ");
    for (name, _, cause) in faults {
        let line = outcome.stderr.lines().find(|line| line.contains(name));
        assert!(line.is_some_and(|line| line.contains(cause)), "{name}: {line:?}");
    }
    assert_eq!(outcome.lines().len(), 1);
}

#[test]
fn a_scanned_or_damaged_page_and_an_empty_file_get_warnings() {
    let folder = Folder::with(&[("empty.txt", "")]);
    let scan = "q 612 0 0 792 0 0 cm /Scan Do Q\n".to_owned() + &lines_at(20, "Scanned with an app");
    let logo = "q 90 0 0 90 0 0 cm /Scan Do Q\n".to_owned() + &lines_at(700, "Rain.");
    folder.write("a.pdf", pdf(&[logo, scan]));
    let mut damaged = fixture("chromium.pdf");
    let first_page = damaged.windows(7).position(|it| it == b"stream\n").unwrap();
    damaged[first_page + 900] ^= 0xff;
    folder.write("damaged.pdf", damaged);
    let stderr = folder.run("extract a.pdf damaged.pdf empty.txt").ok().stderr;
    assert!(stderr.contains("damaged.pdf: this PDF is damaged"), "{stderr}");
    assert!(stderr.contains("need OCR: 2\n") && stderr.contains("empty.txt: there is no prose"), "{stderr}");
}
