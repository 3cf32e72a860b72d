//! Tells results from documents, so that results in a folder are not read as more input.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{brat, csv, report};

const HEAD_BYTES: u64 = 8192;

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let scored = r#"\S.* ".*" [01]\.[0-9]{2}( on [-0-9]+)?( \(.*\))?\n"#;
    let forms = [
        format!(r"(\xef\xbb\xbf)?{}[,\r\n]", csv::HEADER),
        regex::escape(report::OPENING),
        // The incident table and its totals.
        r"(\xef\xbb\xbf)?id,date,place,type,dead,injured,missing,actors,sources,".into(),
        r"(\xef\xbb\xbf)?([a-z]+(,| +))+incidents(,| +)dead(,| +)injured(,| +)missing\r?\n".into(),
        r#"\{"id":"r[0-9a-f]{12}","date":|\{.*,"incidents":[0-9]+,"dead":\w+,"injured":\w+,"missing":\w+\}\n"#.into(),
        r"([-0-9]{10}|undated)  .* \[r[0-9a-f]{12}\]\n".into(),
        r#"\{"id":"([^"\\]|\\.)*","language":"[a-z]+",("date":"[-0-9]+",)?"events":\["#.into(),
        format!(r".+\n(  no events\n\n|\n  frame {scored}|\n?  .*\n    {scored})"),
    ];
    Regex::new(&format!(r"(?-u)\A({})", forms.join("|"))).expect("the pattern is valid")
});

/// Whether one of the writers wrote this file.
pub fn is_own_output(path: &Path) -> bool {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    let mut is_read =
        || File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_ok();
    brat::is_part(path) || (path.is_file() && is_read() && OPENING.is_match(&head))
}
