//! Prints the clues of each pair of reports in some saved results, as JSONL, for tests/labels/fit.py.

use std::error::Error;
use std::path::PathBuf;

use eventlens_incidents::{Report, clues_of_pairs, saved};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name a file of saved results")?);
    let mut reports = Vec::new();
    for extraction in saved::read(&path).ok_or("`eventlens extract` did not write this file")? {
        reports.extend(Report::all_of(&extraction?));
    }
    clues_of_pairs(&reports, |sources, clues| {
        let clues = clues.iter().filter(|it| it.amount != 0.0).map(|it| (it.name, it.weight, it.amount));
        println!("{}", json!({"sources": sources, "clues": Vec::from_iter(clues)}));
    });
    Ok(())
}
