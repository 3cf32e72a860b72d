//! The progress bar, in bytes of the input files. It is drawn only where standard error is a terminal.

use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use eventlens_events::Document;
use eventlens_formats::Source;
use eventlens_formats::writers::printable;
use eventlens_plugin_api::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::pipeline::{Loaded, Watcher};

pub struct Progress {
    bar: ProgressBar,
    /// The stretch of the bar that stands for each file.
    files: HashMap<String, Range<u64>>,
}

impl Progress {
    pub fn over(paths: &[PathBuf]) -> Self {
        let bar = ProgressBar::no_length();
        let mut files = HashMap::new();
        let is_typed = paths.iter().any(|path| path.as_os_str() == "-") && io::stdin().is_terminal();
        if bar.is_hidden() || is_typed {
            return Self { bar: ProgressBar::hidden(), files };
        }
        let mut total = 0;
        for path in paths {
            let start = total;
            total += path.metadata().map_or(0, |it| it.len());
            files.insert(path.display().to_string(), start..total);
        }
        let template = match total {
            0 => "{spinner} {elapsed} {wide_msg}",
            _ => "[{bar:30}] {percent:>3}% {elapsed}, {eta} left  {wide_msg}",
        };
        bar.set_style(
            ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> "),
        );
        bar.set_length(total);
        bar.enable_steady_tick(Duration::from_millis(250));
        Self { bar, files }
    }

    /// Takes the bar off the screen while something else is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    /// Notes that all before a document is done, and writes it. A pipe may end at the screen too.
    pub fn writing<T>(&self, source: &Source, may_show: bool, write: impl FnOnce() -> T) -> T {
        if let Some(file) = self.files.get(&source.path) {
            self.bar.inc(file.start.saturating_sub(self.bar.position()));
        }
        if may_show { self.suspend(write) } else { write() }
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}

impl Watcher for Progress {
    fn advance(&self, source: &Source, document: &Document, share: f64) {
        let Some(file) = self.files.get(&source.path) else { return };
        let bytes = if source.line.is_some() { document.text().len() as u64 } else { file.end - file.start };
        self.bar.set_message(printable(&source.id));
        self.bar.inc((bytes as f64 * share) as u64);
    }

    fn aside(&self, load: &dyn Fn() -> Result<Loaded>) -> Result<Loaded> {
        self.suspend(load)
    }
}
