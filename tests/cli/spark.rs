//! The job in examples/spark. `cargo xtask test` installs PySpark, and then runs this test.

use std::env;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::program::{Folder, Outcome};

const REPORTS: [&str; 5] = [
    "A bomb killed three soldiers in {} on Monday.",
    "Police arrested two men in {}.\nThe “Café 😀” was closed.",
    "A flood destroyed 200 homes in {}, and injured five farmers.",
    "The shelves of the library in {} are made of pale oak.",
    "Thousands of workers protested in {} on Friday.",
];
const PLACES: [&str; 6] = ["Kabul", "Lagos", "Lima", "São Paulo", "Dhaka", "Oslo"];

fn submit(folder: &Folder, script: &str, arguments: &[&str]) {
    let programs = Path::new(env!("CARGO_BIN_EXE_eventlens")).with_file_name("");
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
    let mut spark = Command::new(Path::new(&env::var_os("SPARK_HOME").unwrap()).join("bin/spark-submit"));
    spark.args(["--master", "local[2]", "--conf", "spark.ui.enabled=false"]);
    spark.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(script)).args(arguments);
    spark.current_dir(folder.path()).env("PATH", path.unwrap()).env("SPARK_LOCAL_IP", "127.0.0.1");
    let outcome = Outcome::of(&mut spark, "");
    // Python's own errors come on standard output.
    assert!(outcome.succeeded, "{}{}", outcome.stderr, outcome.stdout);
}

/// Parquet does not tell a null from a missing field, nor 1 from 1.0.
fn as_in_parquet(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(as_in_parquet).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(_, it)| !it.is_null())
            .map(|(name, it)| (name, as_in_parquet(it)))
            .collect(),
        Value::Number(number) => number.as_f64().into(),
        other => other.clone(),
    }
}

#[test]
#[ignore = "needs PySpark and Java"]
fn two_workers_write_what_a_single_run_gives() {
    let texts = REPORTS.iter().flat_map(|report| PLACES.map(|place| report.replace("{}", place)));
    let record =
        |(id, text)| format!("{}\n", json!({"id": format!("{id:02}"), "text": text, "date": "2018-01-24"}));
    let folder = Folder::with(&[("in.jsonl", &String::from_iter(texts.enumerate().map(record)))]);
    let single = folder.run("extract in.jsonl --format jsonl").ok().lines();
    assert!(single.len() == 30 && single[0]["frame"].is_object(), "{single:?}");

    submit(&folder, "examples/spark/extract.py", &["in.jsonl", "out"]);
    let files = folder.path().join("out").read_dir().unwrap().flatten();
    assert_eq!(files.filter(|file| file.path().extension().is_some_and(|it| it == "parquet")).count(), 2);
    submit(&folder, "tests/cli/parquet.py", &["out", "rows.json"]);
    let mut rows: Vec<Value> = serde_json::from_str(&folder.read("rows.json")).unwrap();
    rows.sort_by_key(|row| row["id"].to_string());
    assert_eq!(as_in_parquet(&rows.into()), as_in_parquet(&single.into()));
}
