//! The options that choose results by their day. `query` and `incidents` share them.

use clap::Args;
use eventlens_formats::dates;

#[derive(Args)]
pub struct Period {
    /// Keep what happened on this day or a later one, such as 2024-03-15
    #[arg(long, value_name = "DATE", value_parser = day)]
    pub since: Option<String>,

    /// Keep what happened on this day or an earlier one
    #[arg(long, value_name = "DATE", value_parser = day)]
    pub until: Option<String>,

    /// List what has no date: alone, or as well as what is within `--since` and `--until`
    #[arg(long)]
    pub undated: bool,
}

fn day(text: &str) -> Result<String, String> {
    dates::parse(text, None).map(|day| day.to_string())
}

/// `noun` is what a period has left out for want of a date.
pub fn note_undated(count: usize, noun: &str) {
    match count {
        0 => {}
        1 => eprintln!("note: left out 1 undated {noun}; `--undated` lists it"),
        _ => eprintln!("note: left out {count} undated {noun}s; `--undated` lists them"),
    }
}
