//! What eventlens needs besides its own program. Each is got by the code that uses it.

use anyhow::{Error, Result};
use clap::Args;
use eventlens_events::{Document, Ontology, ontology};
use eventlens_extractor::{Device, Extractor, Model, Precision, load_runtime};
use eventlens_generator::{Generator, Writes};
use eventlens_llm_client::{self as llm, CHAT_MODEL, gguf};

use crate::cli::companion;

/// It takes a model through all of its graphs.
const TRIAL: &str = "A bomb killed three soldiers in Kabul on Monday.";

#[derive(Args)]
pub struct Wanted {
    /// A shipped model, or a folder that `eventlens train` wrote; it may be repeated
    #[arg(long = "model", value_name = "NAME|DIR", default_values = [Model::DEFAULT, Model::MULTILINGUAL])]
    models: Vec<String>,

    /// Also these generators, or with no name the shipped ones, and eventlens-llm to run them
    #[arg(long = "generator", value_name = "NAME|DIR", num_args = 0..)]
    generators: Option<Vec<String>>,

    /// Also this language model, or with no name the default one (2.5 GB), and eventlens-llm to run it
    #[arg(long, value_name = "MODEL")]
    llm: Option<Option<String>>,
}

pub struct Need {
    pub name: String,
    pub is_required: bool,
    /// How to get it, for an error that does not say.
    help: String,
    meet: Box<dyn Fn() -> Result<String>>,
}

impl Wanted {
    pub fn needs(self) -> Result<Vec<Need>> {
        let (wants_generator, wants_llm) = (self.generators.is_some(), self.llm.is_some());
        let shipped = || [Writes::Answers, Writes::Questions].map(|it| it.shipped().to_owned()).into();
        let generators = self.generators.filter(|names| !names.is_empty()).unwrap_or_else(shipped);
        let chat = self.llm.flatten().map_or_else(usual_llm, Ok)?;

        let mut needs = vec![Need::runtime()];
        needs
            .extend(self.models.into_iter().map(|name| Need::fetched("model", "--model", true, name, model)));
        needs.extend(
            generators
                .into_iter()
                .map(|it| Need::fetched("generator", "--generator", wants_generator, it, generator)),
        );
        needs.push(Need::fetched("language model", "--llm", wants_llm, chat, language_model));
        needs.push(Need::program("eventlens-llm", wants_generator || wants_llm, || {
            Ok(llm::working_program()?.display().to_string())
        }));
        needs.push(Need::program("eventlens-train", false, || {
            Ok(companion::trainer()?.get_program().display().to_string())
        }));
        Ok(needs)
    }
}

impl Need {
    /// Gets it if need be, and describes it.
    pub fn meet(&self) -> Result<String> {
        (self.meet)()
    }

    pub fn advise(&self, error: &Error) -> String {
        let cause = format!("{error:#}");
        if cause.contains("\nhelp: ") { cause } else { format!("{cause}\nhelp: {}", self.help) }
    }

    fn runtime() -> Self {
        Self {
            name: "ONNX Runtime".into(),
            is_required: true,
            help: "run `eventlens models fetch`, which needs Python 3 with pip; or set ORT_DYLIB_PATH".into(),
            meet: Box::new(|| Ok(format!("{}, on {}", load_runtime()?.display(), Device::chosen()?))),
        }
    }

    fn fetched(
        kind: &str,
        option: &str,
        is_required: bool,
        name: String,
        get: fn(&str) -> Result<()>,
    ) -> Self {
        Self {
            name: format!("{kind} {name}"),
            is_required,
            help: format!("run `eventlens models fetch {option} {name}`"),
            meet: Box::new(move || get(&name).map(|()| "ready".into())),
        }
    }

    fn program(name: &str, is_required: bool, find: fn() -> Result<String>) -> Self {
        Self { name: name.into(), is_required, help: format!("install {name} again"), meet: Box::new(find) }
    }
}

fn model(name: &str) -> Result<()> {
    let extractor = Extractor::open(&Model::open(name)?, Precision::Int8)?;
    extractor.extract(&Document::new(TRIAL), &extractor.prepare(Ontology::load(ontology::DEFAULT)?)?)?;
    Ok(())
}

fn generator(name: &str) -> Result<()> {
    let Generator { manifest, adapter } = Generator::open(name, Writes::Answers)
        .or_else(|error| Generator::open(name, Writes::Questions).or(Err(error)))?;
    manifest.base.tokenizer()?;
    gguf::convert(&manifest.base, Some(&adapter))?;
    Ok(())
}

fn language_model(name: &str) -> Result<()> {
    llm::gguf_file(name)?;
    Ok(())
}

/// With a server, `EVENTLENS_LLM_MODEL` names one of the server's, which is nothing to fetch.
fn usual_llm() -> Result<String> {
    let llm::Options { llm, llm_server, .. } = llm::Options::from_environment()?;
    let is_local = llm_server.is_none_or(|url| url.is_empty());
    Ok(llm.filter(|name| is_local && !name.is_empty()).unwrap_or(CHAT_MODEL.into()))
}
