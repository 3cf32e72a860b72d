//! `eventlens ontology`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Subcommand;
use eventlens_events::corpus::Corpus;
use eventlens_events::{Ontology, ontology};

use super::Failures;
use super::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// List the built-in ontologies
    List,
    /// Print an ontology as TOML, with all that it extends
    Show {
        #[arg(value_name = "NAME|FILE", default_value = ontology::DEFAULT)]
        ontology: String,
    },
    /// Report the mistakes in ontology files
    Check {
        #[arg(value_name = "FILE", required = true)]
        ontologies: Vec<String>,
    },
    /// Draft an ontology from the labels of a corpus
    Init {
        #[arg(value_name = "CORPUS", required = true)]
        corpora: Vec<PathBuf>,

        /// Write the draft to this new file
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

pub fn run(command: Command) -> Result<ExitCode> {
    let mut out = std::io::stdout();
    let mut failures = Failures::default();
    match command {
        Command::List => {
            for name in Ontology::built_in_names() {
                let Ontology { types, description, .. } = Ontology::load(name)?;
                writeln!(out, "{name:10}  {:3} types  {description}", types.len())?;
            }
        }
        Command::Show { ontology } => write!(out, "{}", Ontology::load(&ontology)?.to_toml())?,
        Command::Check { ontologies } => {
            for name in ontologies {
                match Ontology::load(&name) {
                    Ok(ontology) => writeln!(out, "{name}: no mistakes; types: {}", ontology.types.len())?,
                    Err(mistakes) => failures.report(mistakes),
                }
            }
        }
        Command::Init { corpora, output } => init(&corpora, output, &mut failures)?,
    }
    failures.exit_code()
}

fn init(corpora: &[PathBuf], path: Option<PathBuf>, failures: &mut Failures) -> Result<()> {
    if let Some(path) = &path {
        ensure!(!path.is_file(), "{} exists already\nhelp: choose another `--output`", path.display());
    }
    let mut documents = Vec::new();
    for path in corpora {
        let corpus = Corpus::read(path)?;
        corpus.mistakes.into_iter().for_each(|mistake| failures.report(mistake));
        documents.extend(corpus.documents);
    }
    let name = path.as_ref().and_then(|path| path.file_stem()?.to_str()).unwrap_or("draft");
    let draft = Ontology::draft(name, &documents);
    ensure!(!draft.types.is_empty(), "{}: it has no labelled events to draft from", corpora[0].display());
    let mut output = Output::open(path.as_deref())?;
    write!(output.stream, "{}", draft.to_toml())?;
    Ok(output.finish()?)
}
