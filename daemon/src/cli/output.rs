//! The options that choose which results are written, and how. `extract` and `query` share them.

use std::io;
use std::path::PathBuf;

use clap::Args;
use eventlens_events::ontology::type_matches;
use eventlens_formats::Extraction;
pub use eventlens_formats::writers::Output;
use eventlens_formats::writers::{Format, WriteOptions, Writer};

use crate::incidents::Ledger;

#[derive(Args, Default)]
#[command(next_help_heading = "Results")]
pub struct OutputOptions {
    /// [default: as the name of `--output` says, or else text]
    #[arg(long, value_enum)]
    pub format: Option<Format>,

    /// Write the results to this file; for brat, to this folder
    #[arg(long, short, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// Include in JSONL the text that the offsets point into
    #[arg(long)]
    pub with_text: bool,
}

#[derive(Args, Default)]
pub struct Filter {
    /// Keep only this type and its subtypes; may be repeated
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    pub types: Vec<String>,

    /// Leave out events, arguments and frames that score less, from 0 to 1
    #[arg(long, value_name = "SCORE", value_parser = score)]
    pub min_score: Option<f32>,
}

impl OutputOptions {
    pub fn format(&self) -> Format {
        self.format.or_else(|| Format::of_path(self.output.as_ref()?)).unwrap_or_default()
    }

    /// `with_places` lists each event under its `path:line:column`.
    pub fn writer(&self, with_places: bool) -> io::Result<Writer> {
        let options = WriteOptions { format: self.format(), with_text: self.with_text, with_places };
        Ok(Writer::open(self.output.as_deref(), options)?.headed_by(Ledger::default()))
    }
}

impl Filter {
    /// With types, a frame stays only if an event of its sentences does.
    pub fn apply(&self, extraction: &mut Extraction) {
        let least = self.min_score.unwrap_or(0.0);
        extraction.events.retain_mut(|event| {
            event.arguments.retain(|argument| argument.score >= least);
            let is_wanted = self.types.iter().any(|filter| type_matches(filter, &event.event_type));
            event.score >= least && (is_wanted || self.types.is_empty())
        });
        let mut is_wanted = vec![self.types.is_empty(); extraction.frames.len()];
        extraction.frames_of_events().into_iter().flatten().for_each(|frame| is_wanted[frame] = true);
        let mut is_wanted = is_wanted.into_iter();
        extraction.frames.retain(|frame| is_wanted.next() == Some(true) && frame.score >= least);
    }
}

fn score(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|score| (0.0..=1.0).contains(score))
        .ok_or("a score is a number from 0 to 1, such as 0.7")
}
