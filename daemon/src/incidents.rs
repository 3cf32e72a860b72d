//! The incident table with the aliases and corrections of its documents' folders, for the command line and
//! the daemon alike.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use eventlens_corrections::FILE_NAME;
use eventlens_events::Mistake;
use eventlens_extractor::key_of;
use eventlens_formats::Extraction;
use eventlens_formats::readers::{ALIASES_FILE, ReadOptions};
use eventlens_formats::writers::Heading;
use eventlens_incidents::{Aliases, Changes, Report, Selection, Table, write};
use eventlens_plugin_api::{CorrectIncidents, IncidentCorrection};

use crate::corrections::Workspaces;
use crate::server::real_path;

/// The files of a few names that are nearest above some folders.
#[derive(Default)]
pub struct Neighbours {
    /// Every folder that has been asked about.
    folders: HashSet<PathBuf>,
    aliases: BTreeSet<PathBuf>,
    corrections: BTreeSet<PathBuf>,
}

impl Neighbours {
    pub fn of(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut neighbours = Self::default();
        folders.into_iter().for_each(|folder| neighbours.look_above(&folder));
        neighbours
    }

    fn look_above(&mut self, folder: &Path) {
        if !self.folders.contains(folder) {
            self.folders.insert(folder.into());
            let nearest = |name| folder.ancestors().map(|above| above.join(name)).find(|file| file.is_file());
            self.aliases.extend(nearest(ALIASES_FILE));
            self.corrections.extend(nearest(FILE_NAME));
        }
    }

    /// `more` is a table that the user has named.
    pub fn aliases(&self, more: Option<&Path>) -> Result<Aliases, Mistake> {
        let mut aliases = Aliases::default();
        let files = self.aliases.iter().map(PathBuf::as_path).filter(|file| file.exists());
        more.into_iter().chain(files).try_for_each(|file| aliases.read(file))?;
        Ok(aliases)
    }
}

#[derive(Default)]
pub struct Ledger {
    pub table: Table,
    neighbours: Neighbours,
    /// Of the files that the table's aliases were read from.
    aliases: Option<u128>,
}

impl Ledger {
    /// `file` is absolute.
    pub fn add(&mut self, file: &Path, report: Report) {
        self.neighbours.look_above(file.parent().unwrap_or(file));
        self.table.add(file, report);
    }

    /// For a file as the user named it.
    pub fn add_all(&mut self, extraction: &Extraction) {
        let file = real_path(&std::path::absolute(&extraction.source.path).unwrap_or_default());
        Report::all_of(extraction).into_iter().for_each(|report| self.add(&file, report));
    }

    /// Finds files of aliases and corrections that are new, above the documents and in some more folders.
    pub fn look_again(&mut self, more: Vec<PathBuf>) {
        self.neighbours = Neighbours::of(self.neighbours.folders.drain().chain(more));
    }

    /// The folders whose files shape the table.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.neighbours.aliases.iter().chain(&self.neighbours.corrections).filter_map(|file| file.parent())
    }

    /// Brings the rows up to date. `None` if any of them may have changed.
    pub fn settle(&mut self, more_aliases: Option<&Path>) -> Result<Option<Changes>, Mistake> {
        let workspaces = Workspaces::new(ReadOptions::default());
        let all = self
            .neighbours
            .corrections
            .iter()
            .filter(|file| file.exists())
            .map(|file| workspaces.of_file(file));
        let all: Vec<_> = all.collect::<Result<_, _>>()?;
        self.table.set_corrections(all.iter().flatten().map(|workspace| &workspace.corrections))?;
        let files = self.neighbours.aliases.iter().map(PathBuf::as_path).chain(more_aliases);
        let digest = Some(key_of(Vec::from_iter(files.map(|file| std::fs::read(file).ok()))));
        let aliases = (self.aliases != digest).then(|| self.neighbours.aliases(more_aliases)).transpose()?;
        self.aliases = digest;
        let Some(aliases) = aliases.filter(|aliases| aliases != self.table.aliases()) else {
            return Ok(Some(self.table.settle()));
        };
        self.table = self.table.with_aliases(aliases);
        self.table.settle();
        Ok(None)
    }

    /// The table as it would be with one more table of aliases.
    pub fn with_aliases(&self, more: &Path) -> Result<Table, Mistake> {
        let mut table = self.table.with_aliases(self.neighbours.aliases(Some(more))?);
        table.settle();
        Ok(table)
    }

    /// A document that has no corrections file above it gets one in the folder that `root_of` gives.
    pub fn correct(
        &mut self,
        request: &CorrectIncidents,
        root_of: impl FnOnce(&Path) -> Option<PathBuf>,
    ) -> Result<IncidentCorrection, Mistake> {
        let correction = self.table.correct(request, |file| {
            let existing = Workspaces::new(ReadOptions::default()).of_file(file)?;
            let folder = existing.map(|it| it.corrections.folder().into()).or_else(|| root_of(file));
            Ok(folder.unwrap_or_else(|| file.parent().unwrap_or(file).into()))
        })?;
        self.neighbours.corrections.insert(correction.path.clone().into());
        Ok(correction)
    }
}

impl Heading for Ledger {
    fn add(&mut self, extraction: &Extraction) {
        self.add_all(extraction);
    }

    fn html(&mut self) -> Result<String, Mistake> {
        self.settle(None)?;
        let found = self.table.list(&Selection::default());
        Ok(if found.count == 0 { String::new() } else { write::section(&found) })
    }
}
