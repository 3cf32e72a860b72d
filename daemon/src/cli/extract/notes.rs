//! What a run passes over or doubts, on standard error.

use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use eventlens_events::Mistake;
use eventlens_formats::readers::Listing;
use eventlens_formats::writers::printable;

const NOTE: Style = AnsiColor::Cyan.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// How many files a note names, and how many warnings one file gets.
const MOST_SHOWN: usize = 5;

pub fn note_left_out(listing: &Listing) {
    note("of a type that eventlens does not read", &listing.skipped);
    note("named in a .gitignore or .ignore file", &listing.ignored);
    note("written by eventlens", &listing.results);
}

fn note(reason: &str, paths: &[PathBuf]) {
    if paths.is_empty() {
        return;
    }
    let names = paths.iter().take(MOST_SHOWN).map(|path| printable(&path.to_string_lossy()));
    let names = Vec::from_iter(names).join(", ");
    let rest = paths.len().saturating_sub(MOST_SHOWN);
    let rest = if rest > 0 { format!(" and {rest} more") } else { String::new() };
    anstream::eprintln!("{NOTE}note{NOTE:#}: skipped, as {reason}: {names}{rest}");
}

/// A collection can have the same fault in every record, so only a file's first warnings are shown.
#[derive(Default)]
pub struct Warnings {
    origin: String,
    count: usize,
}

impl Warnings {
    pub fn report(&mut self, warning: &Mistake) {
        if self.origin != warning.origin {
            *self = Self { origin: warning.origin.clone(), count: 0 };
        }
        self.count += 1;
        if self.count <= MOST_SHOWN {
            anstream::eprintln!("{WARNING}warning{WARNING:#}: {warning}");
        } else if self.count == MOST_SHOWN + 1 {
            anstream::eprintln!(
                "{WARNING}warning{WARNING:#}: {}: further warnings are not shown",
                self.origin
            );
        }
    }
}
