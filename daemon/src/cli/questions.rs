//! `eventlens questions`: a corpus's arguments as SQuAD 2, to train on.

use std::io::BufWriter;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use eventlens_events::corpus::Corpus;
use eventlens_events::{Document, Ontology};
use eventlens_generator::questions::{Answer, Questions};
use eventlens_generator::{Generator, Writes};
use eventlens_llm_client::{Request, gguf};

use super::Failures;
use super::eval::ontology_for;

const LONGEST_QUESTION: usize = 40;

#[derive(Args)]
pub struct Options {
    /// A RAMS, WikiEvents/OneIE, QA-SRL or eventlens JSONL file, plain or gzipped, or a brat folder
    corpus: PathBuf,

    #[arg(long, value_enum, default_value_t)]
    method: Method,

    /// Where templates get their roles [default: the built-in one that has the corpus's types, or else the corpus]
    #[arg(long, value_name = "NAME|FILE")]
    ontology: Option<String>,

    /// The shipped writer of questions, or a folder that `eventlens train` wrote
    #[arg(long, value_name = "NAME|DIR", default_value = Writes::Questions.shipped())]
    generator: String,

    /// For a model that `--llm` names: its own prompt, with {passage} and {answer}
    #[arg(long, value_name = "TEXT", value_parser = prompt)]
    prompt: Option<String>,

    #[command(flatten)]
    llm: eventlens_llm_client::Options,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Method {
    /// "Who is the victim of the event killed?", for every role
    #[default]
    Template,
    /// Written by a T5 model from passage and answer, for every argument
    Generated,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let origin = options.corpus.display().to_string();
    let corpus = Corpus::read(&options.corpus)?;
    let mut failures = Failures::default();
    corpus.mistakes.iter().for_each(|mistake| failures.report(mistake));
    let mut events = corpus.documents.iter().flat_map(|document| &document.events);
    ensure!(
        events.any(|event| event.arguments.iter().flatten().next().is_some()),
        "{origin}: it has no labelled arguments to ask about"
    );
    let questions = match options.method {
        Method::Template => {
            let ontology = match ontology_for(&corpus.documents, options.ontology.as_deref()) {
                Err(_) if options.ontology.is_none() => Ontology::draft("corpus", &corpus.documents),
                found => found.context(origin)?,
            };
            Questions::from_templates(&corpus, &ontology)
        }
        Method::Generated => Questions::generated(&corpus, |wanted| generate(&options, &wanted))?,
    };
    questions.write(BufWriter::new(std::io::stdout().lock()))?;
    eprintln!("Questions written: {}", questions.count());
    if questions.out_of_reach > 0 {
        eprintln!(
            "Arguments left out, as more than two sentences from their trigger: {}",
            questions.out_of_reach
        );
    }
    failures.exit_code()
}

fn generate(options: &Options, wanted: &[(&str, &Answer)]) -> Result<Vec<Option<String>>> {
    let Generator { manifest, adapter } = Generator::open(&options.generator, Writes::Questions)?;
    let prompt = |&(passage, answer): &(&str, &Answer)| match &options.prompt {
        Some(prompt) => {
            Vec::from_iter(prompt.split("{passage}").map(|it| it.replace("{answer}", &answer.text)))
                .join(passage)
        }
        None => manifest.prompts.for_question(&Document::new(passage), answer.span()).unwrap_or_default(),
    };
    let requests = Vec::from_iter(wanted.iter().map(|it| Request::new(prompt(it), LONGEST_QUESTION)));
    let llm = options.llm.open(&gguf::convert(&manifest.base, Some(&adapter))?.to_string_lossy())?;
    let written = llm.generate_with_progress(&requests)?;
    let question =
        |text: String| Some(text.trim().to_owned()).filter(|text| text.ends_with(['?', '？', '؟']));
    let questions = Vec::from_iter(written.into_iter().map(|text| question(text.ok()?)));
    let failed = questions.iter().filter(|question| question.is_none()).count();
    if failed > 0 {
        eprintln!("Arguments left out, as the passage was too long or the model wrote no question: {failed}");
    }
    Ok(questions)
}

fn prompt(text: &str) -> Result<String, &'static str> {
    let is_whole = text.contains("{passage}") && text.contains("{answer}");
    is_whole.then(|| text.into()).ok_or("it must have both {passage} and {answer}")
}
