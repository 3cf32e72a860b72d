//! One document as a reader found it, and the steps that all readers end with.

use std::borrow::Cow;

use eventlens_events::{GivenTrigger, Mistake};

use super::ReadOptions;
use crate::{Date, Language, Source, dates};

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub source: Source,
    pub text: String,
    /// With these, only arguments are looked for.
    pub triggers: Option<Vec<GivenTrigger>>,
    /// Faults that did not stop the reading, such as a date that cannot be understood.
    pub warnings: Vec<Mistake>,
}

impl Input {
    /// Plain text that is taken to be English and to have no date.
    pub fn unchecked(id: impl Into<String>, text: String) -> Self {
        Self { source: Source::named(id), text, ..Self::default() }
    }

    /// Takes the date that the document states in a field of its own.
    pub(super) fn state_date(&mut self, value: &str, options: &ReadOptions) {
        if options.date.is_none() && !value.trim().is_empty() {
            self.take_date(dates::parse(value, options.date_order));
        }
    }

    fn take_date(&mut self, date: Result<Date, String>) {
        match date {
            Ok(date) => self.source.date = Some(date),
            Err(cause) => self.warnings.push(self.source.mistake(format!("the date is left out: {cause}"))),
        }
    }

    /// Checks the language, and looks further for a date if the document has stated none.
    pub(super) fn completed(mut self, options: &ReadOptions) -> Result<Self, Mistake> {
        let prose = self.source.prose.as_ref().map_or(Cow::from(&self.text), |it| it.of(&self.text).into());
        let language = options.language.map_or_else(|| Language::of(&prose), Ok);
        self.source.language = language.and_then(Language::with_model).map_err(|name| {
            let mistake =
                self.source.mistake(format!("the text is in {name}, and no model supports that language"));
            mistake.help("only English has a model; `--language en` reads the text as English all the same")
        })?;
        self.source.date = options.date.or(self.source.date);
        if self.source.date.is_none() && self.warnings.is_empty() {
            match dates::in_dateline(&prose, options.date_order) {
                Some(date) => self.take_date(date),
                None => self.source.date = dates::in_path(&self.source.path, options.date_order),
            }
        }
        Ok(self)
    }
}
