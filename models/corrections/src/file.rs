//! The file that holds a workspace's corrections.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use eventlens_events::mistake::parse_versioned;
use eventlens_events::text::decode;
use eventlens_events::{Mistake, Ontology};
use serde::Deserialize;

use crate::QuotedReport;
use crate::{Correction, IncidentCorrection};

pub const FILE_NAME: &str = "eventlens-corrections.toml";

const FORMAT: u32 = 1;
const HEADER: &str =
    "# Your corrections to the events in this folder. eventlens rewrites this file, without any comments.";

/// The corrections of the documents in one folder and below it.
#[derive(Clone, Debug, PartialEq)]
pub struct Corrections {
    folder: PathBuf,
    /// By document and id, which keeps two people's additions apart in a merge.
    corrections: Vec<Correction>,
    /// By id, for the same reason.
    incidents: Vec<IncidentCorrection>,
    /// The TOML of each ontology that is not built in, as it was when last used.
    ontologies: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    corrections: Vec<toml::Spanned<Correction>>,
    #[serde(default)]
    incidents: Vec<IncidentCorrection>,
    #[serde(default)]
    ontologies: BTreeMap<String, String>,
}

impl Corrections {
    /// A folder without the file has none.
    pub fn read(folder: &Path) -> Result<Self, Mistake> {
        let path = folder.join(FILE_NAME);
        match fs::read(&path) {
            Ok(bytes) => Self::parse(folder, &decode(&bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::parse(folder, ""),
            Err(error) => Err(Mistake::new(path.display(), error)),
        }
    }

    /// Reads the file, and replaces it whole if `change` changes anything. One that cannot be read
    /// is never replaced.
    pub fn update<T, E: From<Mistake>>(
        folder: &Path,
        change: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        // Windows and some network drives cannot lock a folder. There, only the daemon's own order holds.
        let _lock = fs::File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
        let before = Self::read(folder)?;
        let mut after = before.clone();
        let outcome = change(&mut after)?;
        if after != before {
            let cause = |error| format!("cannot save the corrections: {error}");
            after.write().map_err(|error| Mistake::new(after.path().display(), cause(error)))?;
        }
        Ok(outcome)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn all(&self) -> &[Correction] {
        &self.corrections
    }

    /// Those of the incident table.
    pub fn incidents(&self) -> &[IncidentCorrection] {
        &self.incidents
    }

    pub fn add_incident(&mut self, correction: IncidentCorrection) {
        self.incidents.insert(self.incidents.partition_point(|other| other.id < correction.id), correction);
    }

    pub fn undo_incident(&mut self, id: &str) -> Option<IncidentCorrection> {
        Some(self.incidents.remove(self.incidents.iter().position(|correction| correction.id == id)?))
    }

    /// Where a correction's document was last seen.
    pub fn path_of(&self, correction: &Correction) -> PathBuf {
        // A file from someone else must not send us out of its folder.
        let parts = Path::new(&correction.document).components();
        self.folder
            .join(PathBuf::from_iter(parts.filter(|part| matches!(part, std::path::Component::Normal(_)))))
    }

    pub(crate) fn name_of(&self, path: &Path) -> String {
        QuotedReport::name_in(&self.folder, path)
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    pub(crate) fn put(&mut self, correction: Correction) -> &Correction {
        self.remove(&correction.id);
        let index = self.corrections.partition_point(|other| order(other) < order(&correction));
        self.corrections.insert(index, correction);
        &self.corrections[index]
    }

    pub(crate) fn remove(&mut self, id: &str) {
        self.corrections.retain(|correction| correction.id != id);
    }

    pub(crate) fn remember(&mut self, ontology: &Ontology) {
        let is_built_in = Ontology::built_in_names().any(|name| name == ontology.name)
            && Ontology::load(&ontology.name).is_ok_and(|built_in| built_in == *ontology);
        if is_built_in {
            self.ontologies.remove(&ontology.name);
        } else {
            self.ontologies.insert(ontology.name.clone(), ontology.to_toml());
        }
    }

    pub(crate) fn ontology(&self, name: &str) -> Result<Ontology, Mistake> {
        let ontology = match self.ontologies.get(name) {
            Some(toml) => Ontology::parse(name, toml),
            None => Ontology::load_from(&self.folder, name),
        };
        ontology
            .map_err(|error| Mistake::new(self.path().display(), format!("its ontology is broken: {error}")))
    }

    fn parse(folder: &Path, text: &str) -> Result<Self, Mistake> {
        let origin = folder.join(FILE_NAME).display().to_string();
        if let Some(conflict) = text.find("\n<<<<<<< ") {
            let mistake =
                Mistake::new(&origin, "a merge has left a conflict here").at_byte(text, conflict + 1);
            return Err(
                mistake.help("keep the corrections of both sides, and delete the lines that mark them")
            );
        }
        let file: File = parse_versioned(&origin, text, "corrections", FORMAT)?;
        let mut ids = HashSet::new();
        for entry in &file.corrections {
            let correction = entry.get_ref();
            let fault = if correction.steps.is_empty() {
                "has no steps"
            } else if !correction.quote.holds_its_trigger() {
                "has a `sentence` without its `trigger` at `word`"
            } else if !ids.insert(&correction.id) {
                "is there twice"
            } else {
                continue;
            };
            let mistake = Mistake::new(origin, format!("correction {} {fault}", correction.id));
            return Err(mistake
                .at_byte(text, entry.span().start)
                .help("mend it, or delete it with its steps"));
        }
        let mut corrections = Vec::from_iter(file.corrections.into_iter().map(toml::Spanned::into_inner));
        corrections.sort_by(|a, b| order(a).cmp(&order(b)));
        Ok(Self {
            folder: folder.into(),
            corrections,
            incidents: file.incidents,
            ontologies: file.ontologies,
        })
    }

    fn write(&self) -> io::Result<()> {
        let path = self.path();
        let path = path.canonicalize().unwrap_or(path);
        let mut draft = tempfile::Builder::new();
        // Those of any new file, since colleagues may share the folder.
        #[cfg(unix)]
        draft.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut draft = draft.tempfile_in(path.parent().unwrap_or(&self.folder))?;
        if let Ok(old) = path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(self.to_toml().map_err(io::Error::other)?.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    }

    /// One line a field and one an argument, so that a diff shows just what changed.
    fn to_toml(&self) -> Result<String, toml::ser::Error> {
        let mut lines = vec![HEADER.to_owned(), format!("format = {FORMAT}")];
        for correction in &self.corrections {
            lines.push("\n[[corrections]]".into());
            for (key, value) in toml::Table::try_from(correction)? {
                match value {
                    toml::Value::Table(quote) => {
                        lines.extend(quote.iter().map(|(part, it)| format!("{key}.{part} = {it}")))
                    }
                    toml::Value::Array(_) => {}
                    value => lines.push(format!("{key} = {value}")),
                }
            }
            for step in &correction.steps {
                lines.push("\n[[corrections.steps]]".into());
                for (key, value) in toml::Table::try_from(step)? {
                    lines.push(match value.as_array().filter(|_| key == "arguments") {
                        Some(all) => format!(
                            "{key} = [\n{}]",
                            String::from_iter(all.iter().map(|it| format!("    {it},\n")))
                        ),
                        None => format!("{key} = {value}"),
                    });
                }
            }
        }
        if !self.incidents.is_empty() {
            let incidents = toml::to_string(&BTreeMap::from([("incidents", &self.incidents)]))?;
            lines.push(format!("\n{}", incidents.trim_end()));
        }
        if !self.ontologies.is_empty() {
            lines.push(format!("\n[ontologies]\n{}", toml::to_string(&self.ontologies)?.trim_end()));
        }
        Ok(lines.join("\n") + "\n")
    }
}

fn order(correction: &Correction) -> impl Ord {
    (&correction.document, &correction.record, &correction.id)
}
