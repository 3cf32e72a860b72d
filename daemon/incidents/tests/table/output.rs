use eventlens_formats::writers::{Format, is_own_output};
use eventlens_incidents::write::write;
use serde_json::{Value, json};

use crate::*;

const ALL: [Story; 5] = [FIRST, UPDATE, NEXT_DAY, QUAKE, UNDATED];

fn written(stories: &[Story], request: Value, format: Format) -> String {
    let (selection, mut out) =
        (Selection::new(serde_json::from_value(request).unwrap()).unwrap(), Vec::new());
    write(&mut out, &table(stories).list(&selection), selection.count_by(), format).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn a_date_filter_says_how_many_undated_it_left_out() {
    let table = table(&ALL);
    let found = |request| {
        let found = select(&table, request);
        (groups(&found.incidents), found.undated)
    };
    assert_eq!(found(json!({"since": "2018-01-23"})), ("next quake".into(), 1));
    assert_eq!(found(json!({"until": "2018-01-22", "undated": true})), ("first+update undated".into(), 0));
    assert_eq!(found(json!({"undated": true})), ("undated".into(), 0));
    assert_eq!(found(json!({"since": "2018-01-01", "types": ["disaster.earthquake"]})), ("quake".into(), 0));
}

#[test]
fn totals_keep_the_undated_and_tell_unknown_from_none() {
    let expected = "\u{feff}type,place,week,incidents,dead,injured,missing\r\n\
        earthquake,Jakarta,2018-W05,1,,9,\r\nfire,Mumbai,2018-W04,2,26,,\r\nfloods,Lima,undated,1,2,,\r\n";
    assert_eq!(
        written(&ALL, json!({"count_by": ["type", "place", "week"]}), Format::Csv).replace('"', ""),
        expected
    );
    let since = written(&ALL, json!({"count_by": ["type"], "since": "2018-02-01"}), Format::Jsonl);
    assert_eq!(since.lines().count(), 2);
    assert!(
        since.contains(r#"{"type":"floods","dated":"undated","incidents":1,"dead":2,"injured":null"#),
        "{since}"
    );
}

#[test]
fn pages_give_each_row_once() {
    let (table, mut paged, mut after) = (table(&ALL), Vec::new(), None);
    for _ in 0..4 {
        let page = select(&table, json!({"limit": 1, "after": after}));
        paged.extend(page.incidents);
        after = page.next;
    }
    assert_eq!((paged, after), (rows(&table), None));
}

#[test]
fn a_row_reads_with_its_sentences() {
    let text = written(&[FIRST, UPDATE], json!({}), Format::Text);
    assert!(text.starts_with("2018-01-22  fire  Mumbai [r"), "{text}");
    assert!(text.contains("\n  toll: at least 14 dead (reports say 12 to 14)\n"), "{text}");
    assert!(
        text.contains("\n    first:1: type, date, place: A fire killed 12 people in Mumbai on Monday.\n"),
        "{text}"
    );
}

#[test]
fn documents_words_stay_text() {
    let story =
        [("=a<b>", "2018-01-23", "A [fire:fire] hit [place:=Lima<script>] [time:today] <img src=x>.")];
    let (csv, html) = (written(&story, json!({}), Format::Csv), written(&story, json!({}), Format::Html));
    assert!(csv.contains("\"'=Lima<script>\"") && !csv.contains("\"="), "{csv}");
    assert!(
        html.contains("=Lima&lt;script&gt;")
            && !["<script", "<img", "a<b>"].iter().any(|it| html.contains(it))
    );
}

#[test]
fn a_table_saved_among_documents_is_not_taken_for_one() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for format in [Format::Text, Format::Jsonl, Format::Csv, Format::Html] {
        for request in [json!({}), json!({"count_by": ["type", "week"]})] {
            std::fs::write(&file, written(&ALL, request.clone(), format)).unwrap();
            assert!(is_own_output(file.path()), "{format:?} {request}");
        }
    }
}
