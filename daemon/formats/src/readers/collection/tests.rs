use std::io::{self, Read};

use crate::readers::{Kind, ReadOptions, read_stream};

const CLEAN: [&str; 2] = ["a|2024-03-15|Two died, he said.", "b||The café \"Sol\" burned."];

/// Each record as `id|date|text`, or its error.
fn read_with(kind: Kind, bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Vec<String> {
    let inputs = read_stream("t", io::Cursor::new(bytes.into()), 0, Some(kind), options);
    let inputs = inputs.unwrap_or_else(|mistake| Box::new([Err(mistake)].into_iter()));
    let shown = inputs.map(|input| match input {
        Ok(it) => {
            format!(
                "{}|{}|{}",
                it.source.id,
                it.source.date.map(|it| it.to_string()).unwrap_or_default(),
                it.text
            )
        }
        Err(mistake) => mistake.to_string(),
    });
    shown.collect()
}

fn table(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    read_with(Kind::Table, bytes, &ReadOptions::default())
}

fn jsonl(text: &str) -> Vec<String> {
    read_with(Kind::Jsonl, text, &ReadOptions::default())
}

#[test]
fn tables_read_alike_however_they_were_saved() {
    let clean = "id,date,text\na,2024-03-15,\"Two died, he said.\"\nb,,\"The café \"\"Sol\"\" burned.\"\n";
    let tables = [
        clean.into(),
        clean.replace('\n', "\r"),
        format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n,,\r\n")),
        format!("Weekly report,,\nDescription,All of it\n\n{clean}id,date,text\n"),
        "sep=;\nID;Published At;Article Text;\na;15.03.2024;Two died, he said.;\nb;;The café \"Sol\" burned.;".into(),
        "body\turl\tdate\nTwo died, he said.\ta\t15 March 2024\nThe café \"Sol\" burned.\tb\n".into(),
        "id, date, text\na, 2024-03-15, \"Two died, he said.\"\nb, , \"The café \"\"Sol\"\" burned.\"".into(),
    ];
    tables.iter().for_each(|text| assert_eq!(table(text.as_str()), CLEAN, "{text}"));
    let utf16 = Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(table(utf16), CLEAN);
    assert_eq!(table(Vec::from_iter(clean.chars().map(|c| c as u8))), CLEAN);
}

#[test]
fn a_cell_may_span_lines_and_rows_are_named_by_their_first() {
    assert_eq!(table("n,text\n1,\"One\r\n\r\ntwo\"\n\n2,Three"), ["t:2||One\r\n\r\ntwo", "t:6||Three"]);
}

#[test]
fn a_lone_column_needs_no_quotes() {
    assert_eq!(table("text\nTwo died, he said; ten fled."), ["t:2||Two died, he said; ten fled."]);
}

#[test]
fn a_stray_quote_swallows_no_later_row() {
    assert_eq!(
        table("id\ttext\na\t\"We left\nb\t\"Run,\" she said.\nc\t\"Never closed\nd\tThe end"),
        ["a||\"We left", "b||\"Run,\" she said.", "c||\"Never closed", "d||The end"]
    );
}

#[test]
fn a_row_of_the_wrong_width_costs_that_row() {
    let rows = table("id,text\na,Two died, he said.\nb,Ten fled.");
    assert!(rows[0].starts_with("t:2: this row has 3 cells, and the header has 2"), "{rows:?}");
    assert_eq!(rows[1], "b||Ten fled.");
}

#[test]
fn columns_can_be_named() {
    let name = |name: &str| Some(name.to_owned());
    let options = ReadOptions {
        text_column: name("Wat"),
        id_column: name("nr"),
        date_column: name("dag"),
        ..Default::default()
    };
    let expected = ["7|2024-03-15|Two died."];
    assert_eq!(read_with(Kind::Table, "nr,dag,wat,text\n7,2024-03-15,Two died.,no", &options), expected);
    assert_eq!(
        read_with(Kind::Jsonl, r#"{"nr": 7, "dag": 1710460800, "wat": "Two died."}"#, &options),
        expected
    );
    assert_eq!(
        read_with(Kind::Table, "nr,wat\n7,Two died.", &options),
        ["t:1: `--date-column` names \"dag\", which is not among \"nr\", \"wat\""]
    );
    assert!(
        table("nr;wat\n7;Two died.")[0]
            .ends_with("among \"nr\", \"wat\"; name the text with `--text-column`")
    );
}

#[test]
fn a_row_of_data_is_not_taken_for_the_header() {
    assert!(table("day,kind\n2024-03-15,report\n2024-03-16,memo")[0].contains("no \"text\" among \"day\""));
}

#[test]
fn a_named_field_that_the_first_record_lacks_gets_a_warning() {
    let options = ReadOptions { id_column: Some("nr".into()), ..ReadOptions::default() };
    let mut inputs = read_stream("t", r#"{"text": "a"}"#.as_bytes(), 0, None, &options).unwrap();
    assert!(inputs.next().unwrap().unwrap().warnings[0].cause.starts_with("`--id-column` names \"nr\""));
}

#[test]
fn a_collection_with_nothing_to_read_says_so() {
    assert_eq!(table("id,text\n"), ["t: this collection has no records"]);
    assert_eq!(jsonl("\n"), ["t: this collection has no records"]);
    assert!(jsonl("[\n{\"text\": \"a\"},\n{\"text\": \"b\"}\n]")[0].contains("not JSONL"));
}

#[test]
fn html_left_in_a_record_is_not_read() {
    let record = r#"{"body": "<p>Two <a href=\"/bomb\">men</a> died</p><p>1 < 2 &amp; so</p>"}"#;
    let mut inputs = read_stream("t", record.as_bytes(), 0, None, &ReadOptions::default()).unwrap();
    let input = inputs.next().unwrap().unwrap();
    assert_eq!(input.source.prose.unwrap().of(&input.text).trim(), "Two men died\n\n1 < 2 & so");
}

#[test]
fn records_come_before_the_stream_ends() {
    struct Endless(&'static [u8], usize);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1 += 1;
            assert!(self.1 < 2000, "far more was read than was asked for");
            { self.0 }.read(buffer)
        }
    }
    for (kind, head, row) in
        [(Kind::Table, "id,text\n", "a,Two died.\n"), (Kind::Jsonl, "", "{\"text\": \"a\"}\n")]
    {
        let stream = head.as_bytes().chain(Endless(row.as_bytes(), 0));
        let inputs = read_stream("t", stream, 0, Some(kind), &ReadOptions::default()).unwrap();
        assert_eq!(inputs.take(100).flatten().count(), 100);
    }
}

#[test]
fn an_endless_line_is_refused() {
    let stream = "{\"text\": \"".as_bytes().chain(io::repeat(b'a'));
    let inputs = read_stream("t", stream, 0, None, &ReadOptions::default()).unwrap();
    let causes = Vec::from_iter(inputs.map(|input| input.unwrap_err().cause));
    assert_eq!(causes, ["this line is larger than the limit of 64 MB, so reading stops here"]);
}
