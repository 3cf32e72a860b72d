//! One document as a reader found it, and the steps that all readers end with.

use std::borrow::Cow;
use std::sync::LazyLock;

use eventlens_events::{ByteSpan, GivenTrigger, Mistake, Prose};
use regex::Regex;

use super::ReadOptions;
use super::child::Extracted;
use crate::{Date, Language, Source, dates};

/// Web addresses, which often spell out a headline as in `/bomb-kills-three`, and a terminal's colour codes.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"https?://[[!-~]--["<>)\]]]*[[:alnum:]/]|\x1b\[[0-9;]*m"#).expect("the pattern is valid")
});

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
    /// Plain text that is taken to have no date, and to be English unless its script says otherwise.
    pub fn unchecked(id: impl Into<String>, text: String) -> Self {
        let language = Language::of(&text).unwrap_or_default();
        Self { source: Source { language, ..Source::named(id) }, text, ..Self::default() }
    }

    pub(super) fn extracted(
        source: Source,
        found: Extracted,
        options: &ReadOptions,
    ) -> Result<Self, Mistake> {
        let source = Source { pages: found.pages, ..source };
        let mut input = Self { source, text: found.text, ..Self::default() };
        input.state_date(&found.published.unwrap_or_default(), options);
        let mut input = input.completed(options)?;
        // A file may be made years after its text, so this comes last.
        input.source.date = input.source.date.or(found.created);
        input.warnings.extend(found.warning.map(|warning| input.source.mistake(warning)));
        Ok(input)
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
    pub(super) fn completed(self, options: &ReadOptions) -> Result<Self, Mistake> {
        let from_path = dates::in_path(&self.source.path, options.date_order);
        self.completed_with(from_path, options)
    }

    /// `last_resort` dates a document that has no dateline either.
    pub(super) fn completed_with(
        mut self,
        last_resort: Option<Date>,
        options: &ReadOptions,
    ) -> Result<Self, Mistake> {
        self.hide_noise();
        let prose = self.source.prose.as_ref().map_or(Cow::from(&self.text), |it| it.of(&self.text).into());
        let language = options.language.map_or_else(|| Language::of(&prose), Ok);
        self.source.language = language.map_err(|name| {
            let mistake =
                self.source.mistake(format!("the text is in {name}, and no model supports that language"));
            mistake.help("English, Hindi and Bengali have models; `--language en` reads the text as English all the same")
        })?;
        let is_blank = prose.trim().is_empty();
        self.source.date = options.date.or(self.source.date);
        if self.source.date.is_none() && self.warnings.is_empty() {
            match dates::in_dateline(&prose, options.date_order) {
                Some(date) => self.take_date(date),
                None => self.source.date = last_resort,
            }
        }
        self.warnings.extend(is_blank.then(|| self.source.mistake("there is no prose to read")));
        Ok(self)
    }

    fn hide_noise(&mut self) {
        let noise = NOISE.find_iter(&self.text).map(|found| ByteSpan::new(found.start(), found.end()));
        let noise = Vec::from_iter(noise);
        // A given trigger may be any word.
        if !noise.is_empty() && self.triggers.is_none() {
            let prose = self.source.prose.take().unwrap_or_else(|| Prose::all_of(&self.text));
            self.source.prose = Some(prose.without(&noise));
        }
    }
}
