//! Makes a study's files. Each is named by a hash of what it is made from and lands whole, so a
//! stopped study goes on from those that are there, and a changed one reuses only what still holds.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use eventlens_analysis::origin;
use eventlens_events::ontology::DEFAULT;
use eventlens_network::files::cache::{make_once, write_whole};
use xxhash_rust::xxh3::xxh3_64;

use super::plan::Row;
use crate::recipe::{Recipe, Source, Task};
use crate::run::{is_finished, train, training_record};

const LLM_VARIABLE: &str = "EVENTLENS_LLM_MODEL";

pub struct Workbench<'a> {
    pub recipe: &'a Recipe,
    /// A full path.
    pub folder: PathBuf,
    pub llm: Option<&'a str>,
}

impl Workbench<'_> {
    /// A file of just the documents that a source keeps.
    pub fn part(&self, source: &Source) -> Result<PathBuf> {
        if source.ids.is_none() && source.first.is_none() {
            return self.recipe.locate(source);
        }
        let documents = crate::data::read(self.recipe, source)?;
        ensure!(
            documents.iter().all(|it| !it.layout.record.is_empty()),
            "{}: in a study, `ids` and `first` need a corpus with one record a line",
            source.path.display()
        );
        let lines = String::from_iter(documents.iter().map(|it| format!("{}\n", it.layout.record)));
        let path = self.place("part", &lines).with_extension("jsonl");
        write_whole(&path, lines.as_bytes())?;
        Ok(path)
    }

    /// The data that a row adds to those that it builds on. Its file is empty if none could be made.
    pub fn addition(&self, name: &str, row: &Row) -> Result<Option<Source>> {
        let source = row.corpus.as_ref().unwrap_or(&self.recipe.train[0]);
        let seed = self.recipe.settings.seed.to_string();
        let mut command = match (&row.questions, &row.augment) {
            (Some(method), _) => self.eventlens(&["questions", "--method", method], Some(source)),
            (_, Some(strategy)) => {
                self.eventlens(&["augment", "--strategy", strategy, "--seed", &seed], None)
            }
            _ => return Ok(row.corpus.clone()),
        };
        let path = self.output_of(name, command.args(&row.options), &self.part(source)?)?;
        Ok(Some(Source {
            path,
            ids: None,
            first: None,
            entities: None,
            only: Some(Task::Arguments),
            ..source.clone()
        }))
    }

    /// The folder of a finished model.
    pub fn model(&self, name: &str, recipe: &Recipe) -> Result<PathBuf> {
        let record = training_record(recipe)?;
        let hashes = Vec::from_iter(record["data"].as_array().into_iter().flatten().map(|it| &it["sha256"]));
        let folder = self.place(
            &format!("{name}-seed-{}", recipe.settings.seed),
            &format!("{} {hashes:?}", record["keys"]),
        );
        if !is_finished(&folder) {
            eprintln!("Row {name}, seed {}", recipe.settings.seed);
            train(recipe, &folder)?;
        }
        Ok(folder)
    }

    /// The file of a model's predictions, as `eval` makes them.
    pub fn predictions(&self, model: &Path, corpus: &Path) -> Result<PathBuf> {
        let hash = xxh3_64(origin::of_path(corpus)?["sha256"].to_string().as_bytes());
        let path = model.join(format!("predictions-{:08x}.jsonl", hash as u32));
        make_once(&path, |draft| {
            let mut command = self.eventlens(&["eval"], self.recipe.dev.first());
            succeed(
                command.arg(corpus).arg("--model").arg(model).arg("--save").arg(draft).stdout(Stdio::null()),
            )
        })?;
        Ok(path)
    }

    /// The file of a prompted model's measures.
    pub fn baseline(&self, name: &str, row: &Row, shots: usize, corpus: &Path) -> Result<PathBuf> {
        let arguments = ["baseline", "--format", "jsonl", "--shots", &shots.to_string()];
        let mut command = self.eventlens(&arguments, self.recipe.dev.first());
        command.arg("--examples").arg(self.part(&self.recipe.train[0])?).args(&row.options);
        self.output_of(name, &mut command, corpus)
    }

    /// The file of a command's standard output.
    fn output_of(&self, name: &str, command: &mut Command, corpus: &Path) -> Result<PathBuf> {
        let hash = origin::of_path(corpus)?["sha256"].take();
        let made_from = format!(
            "{:?} {:?} {hash}",
            Vec::from_iter(command.get_args()),
            Vec::from_iter(command.get_envs())
        );
        let path = self.place(name, &made_from).with_extension("jsonl");
        make_once(&path, |draft| {
            eprintln!("Row {name}");
            succeed(command.arg(corpus).stdout(File::create(draft)?))
        })?;
        Ok(path)
    }

    fn place(&self, name: &str, made_from: &str) -> PathBuf {
        self.folder.join(format!("{name}-{:08x}", xxh3_64(made_from.as_bytes()) as u32))
    }

    /// `eventlens` is beside this program or on PATH. Without an ontology, it finds one that fits.
    fn eventlens(&self, arguments: &[&str], source: Option<&Source>) -> Command {
        let name = format!("eventlens{}", env::consts::EXE_SUFFIX);
        let beside = env::current_exe().map(|program| program.with_file_name(&name));
        let mut command =
            Command::new(beside.ok().filter(|path| path.exists()).unwrap_or_else(|| name.into()));
        command.args(arguments);
        if let Some(ontology) = source.map(|it| &it.ontology).filter(|it| *it != DEFAULT) {
            let file = self.recipe.folder_of(ontology).join(ontology).canonicalize();
            command
                .arg("--ontology")
                .arg(file.ok().filter(|it| it.is_file()).unwrap_or_else(|| ontology.into()));
        }
        // Elsewhere a chat model would take the place of the one that writes questions.
        let prompts = arguments.iter().any(|it| ["baseline", "paraphrase", "rewrite"].contains(it));
        let llm = env::var_os(LLM_VARIABLE).or(self.llm.map(OsString::from)).filter(|_| prompts);
        command.env_remove(LLM_VARIABLE).envs(llm.map(|llm| (LLM_VARIABLE, llm)));
        command
    }
}

fn succeed(command: &mut Command) -> Result<()> {
    let name = format!("`eventlens {}`", command.get_args().next().unwrap_or_default().display());
    ensure!(command.status().with_context(|| format!("cannot run {name}"))?.success(), "{name} failed");
    Ok(())
}
