//! A folder's `eventlens.toml`. No key of it names a program or a server, and an unknown key is refused.

use std::path::{Path, PathBuf};

use eventlens_events::mistake::{parse_versioned, read_text};
use eventlens_events::{Mistake, Ontology, ontology};
use eventlens_extractor::{Model, key_of};
use eventlens_formats::readers::ReadOptions;
use eventlens_plugin_api::{Code, OntologyChoice, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use crate::corrections::Workspaces;
use crate::models::Lens;
use crate::server::Daemon;

const FILE_NAME: &str = "eventlens.toml";
const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SettingsFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    ontology: Option<String>,
    pub model: Option<String>,
    include: Vec<String>,
    exclude: Vec<String>,
    poll: bool,
    pub reading: ReadOptions,
}

/// What a request names in the place of a folder's own choices.
#[derive(Clone, Default)]
pub struct Choices {
    pub ontology: Option<OntologyChoice>,
    pub model: Option<String>,
}

/// All that decides a file's events, besides its text.
pub struct Settings {
    pub lens: Lens,
    pub reading: ReadOptions,
    pub corrections: Workspaces,
    pub poll: bool,
    include: Option<GlobSet>,
    exclude: Option<GlobSet>,
    recipe: u128,
    /// Changes when any of the above does.
    pub key: u128,
}

impl Settings {
    pub fn for_file(daemon: &Daemon, path: Option<&Path>, choices: &Choices) -> Result<Self> {
        let settings =
            Self::load(daemon, path.and_then(|it| Self::folder_of(daemon, it)).as_deref(), choices)?;
        if let Some(Ok(Some(workspace))) = path.map(|path| settings.corrections.of_file(path)) {
            daemon.sentry.observe(workspace.corrections.folder());
        }
        Ok(settings)
    }

    /// A file's watched folder, or else that of the nearest `eventlens.toml` above it.
    pub fn folder_of(daemon: &Daemon, path: &Path) -> Option<PathBuf> {
        let nearest = || SettingsFile::nearest(path.parent()?, |folder| daemon.sentry.observe(folder));
        daemon.folders.owner_of(path).or_else(nearest)
    }

    pub fn load(daemon: &Daemon, folder: Option<&Path>, choices: &Choices) -> Result<Self> {
        let home = folder.and_then(|it| SettingsFile::nearest(it, |folder| daemon.sentry.observe(folder)));
        let file = home.as_deref().map(SettingsFile::of).transpose();
        let mut file = file.map_err(|mistake| Code::INVALID_PARAMS.because(mistake))?.unwrap_or_default();
        // The globs of a folder further up are about that folder.
        if home.as_deref() != folder {
            (file.include, file.exclude) = Default::default();
        }
        let corrections = Workspaces::new(file.reading.clone());
        let workspace = folder.map_or(Ok(None), |folder| corrections.at(folder));
        let workspace = workspace.map_err(|mistake| Code::INVALID_PARAMS.because(mistake))?;
        workspace.iter().for_each(|it| daemon.sentry.observe(it.corrections.folder()));
        let folder = home.as_deref().or(folder).unwrap_or(Path::new(""));
        let ontology = match &choices.ontology {
            Some(OntologyChoice::Inline { toml }) => Ontology::parse("the inline ontology", toml),
            Some(OntologyChoice::Named(name)) => load_ontology(daemon, folder, name),
            None => load_ontology(daemon, folder, file.ontology()),
        };
        let ontology = ontology.map_err(|error| Code::INVALID_PARAMS.because(error))?;
        let model = choices.model.as_deref().or(file.model.as_deref());
        if let Some(model) = model.filter(|name| !Model::is_shipped(name)) {
            folder.join(model).ancestors().take(2).for_each(|folder| daemon.sentry.observe(folder));
        }
        let lens = daemon.models.lens(folder, model, ontology)?;
        let recipe = key_of((daemon.models.key(&lens), format!("{:?}", file.reading)));
        let in_folder = |list| {
            let mistake = |cause| Mistake::new(folder.join(FILE_NAME).display(), cause);
            globs(list, true, as_in_gitignore).map_err(|cause| Code::INVALID_PARAMS.because(mistake(cause)))
        };
        Ok(Self {
            key: key_of((recipe, &file.include, &file.exclude, file.poll, workspace.map(|it| it.digest))),
            include: in_folder(&file.include)?,
            exclude: in_folder(&file.exclude)?,
            reading: file.reading,
            poll: file.poll,
            corrections,
            lens,
            recipe,
        })
    }

    /// A file is indexed again, and its buffers are sent again, when this changes.
    pub fn recipe(&self, file: &Path) -> i64 {
        self.corrections.digest(file).map_or(self.recipe, |own| key_of((self.recipe, own))) as i64
    }

    /// `path` is relative to the folder.
    pub(super) fn admits(&self, path: &Path, is_folder: bool) -> bool {
        !self.exclude.as_ref().is_some_and(|globs| globs.is_match(path))
            && (is_folder || self.include.as_ref().is_none_or(|globs| globs.is_match(path)))
    }
}

impl SettingsFile {
    /// The first folder that has one, from `start` upwards. `visit` is told of each before it is looked at.
    pub fn nearest(start: &Path, visit: impl Fn(&Path)) -> Option<PathBuf> {
        start.ancestors().inspect(|it| visit(it)).find(|it| it.join(FILE_NAME).is_file()).map(PathBuf::from)
    }

    pub fn ontology(&self) -> &str {
        self.ontology.as_deref().unwrap_or(ontology::DEFAULT)
    }

    /// A folder without one has the defaults.
    pub fn of(folder: &Path) -> Result<Self, Mistake> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        parse_versioned(&path.display().to_string(), &read_text(&path)?, "settings", FORMAT)
    }
}

fn load_ontology(daemon: &Daemon, folder: &Path, name: &str) -> Result<Ontology, ontology::OntologyError> {
    if !Ontology::built_in_names().any(|built_in| built_in == name) {
        folder.join(name).parent().inspect(|folder| daemon.sentry.observe(folder));
    }
    Ontology::load_from(folder, name)
}

/// A glob with no slash matches at any depth, and one with a slash starts at the folder.
fn as_in_gitignore(glob: &str) -> String {
    match glob.contains('/') {
        true => glob.trim_start_matches("./").trim_start_matches('/').into(),
        false => format!("**/{glob}"),
    }
}

/// Matches what any of the globs does, and all that is inside that. `None` if there are none.
pub fn globs(
    list: &[String],
    is_caseless: bool,
    anchored: impl Fn(&str) -> String,
) -> Result<Option<GlobSet>, String> {
    let mut set = GlobSetBuilder::new();
    for given in list {
        let glob = anchored(given.trim_end_matches('/'));
        for glob in [format!("{glob}/**"), glob] {
            let glob = GlobBuilder::new(&glob).literal_separator(true).case_insensitive(is_caseless).build();
            set.add(glob.map_err(|error| format!("{given:?} is not a glob: {}", error.kind()))?);
        }
    }
    Ok(Some(set.build().map_err(|error| error.to_string())?).filter(|set| !set.is_empty()))
}
