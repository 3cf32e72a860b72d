//! `eventlens baseline`: scores a language model that is only prompted.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use eventlens_events::corpus::{Corpus, LabelledDocument};
use eventlens_events::score::Tally;
use eventlens_events::{Document, Ontology};
use eventlens_llm_client::arguments::{Decoding, Inquiry};
use eventlens_llm_client::{CHAT_MODEL, Failure, Outcome};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::events::ontology_for;
use super::{Format, table};
use crate::cli::Failures;

#[derive(Args)]
pub struct Options {
    /// A corpus with labelled arguments, in any format that `eval` reads
    corpus: PathBuf,

    /// How many worked examples come before each event; the paper has 0 and 2
    #[arg(long, value_name = "N", default_value_t = 0)]
    shots: usize,

    /// The corpus that the worked examples are drawn from, such as the training split
    #[arg(long, value_name = "CORPUS")]
    examples: Option<PathBuf>,

    /// Chooses the worked examples
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Score only the first so many events
    #[arg(long, value_name = "EVENTS")]
    limit: Option<NonZeroUsize>,

    /// A built-in ontology, or a TOML file [default: the built-in one that has the corpus's types]
    #[arg(long, value_name = "NAME|FILE")]
    ontology: Option<String>,

    #[command(flatten)]
    llm: eventlens_llm_client::Options,

    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// A labelled document and its words.
type Text<'a> = (&'a LabelledDocument, Document);

pub fn run(options: Options) -> Result<ExitCode> {
    let mut failures = Failures::default();
    let mut read = |path| {
        let Corpus { documents, mistakes, .. } = Corpus::read(path)?;
        mistakes.into_iter().for_each(|mistake| failures.report(mistake));
        anyhow::Ok(documents)
    };
    let (origin, documents) = (options.corpus.display().to_string(), read(&options.corpus)?);
    let mut pool = match (options.shots, &options.examples) {
        (0, _) => Vec::new(),
        (_, Some(path)) => read(path)?,
        (_, None) => {
            bail!("`--shots` needs worked examples\nhelp: name the training split with `--examples`")
        }
    };
    let ontology = ontology_for(&documents, options.ontology.as_deref()).with_context(|| origin.clone())?;
    let limit = options.limit.map_or(usize::MAX, NonZeroUsize::get);
    let texts: Vec<_> = documents.iter().filter(|it| has_arguments(it)).take(limit).map(with_words).collect();
    let inquiries = texts.iter().flat_map(|(labelled, document)| {
        let events = labelled.events.iter().filter(|event| event.arguments.is_some());
        let place = || format!("{origin}: {}", labelled.id);
        Vec::from_iter(events.map(|event| Inquiry::new(document, event, &ontology).with_context(place)))
    });
    let inquiries = inquiries.take(limit).collect::<Result<Vec<_>>>()?;
    ensure!(!inquiries.is_empty(), "{origin}: it has no labelled arguments to score");

    pool.sort_by_cached_key(|it| xxh3_64_with_seed(it.text.as_bytes(), options.seed));
    let is_unseen = |it: &&LabelledDocument| texts.iter().all(|(scored, _)| scored.text != it.text);
    let candidates = pool.iter().filter(is_unseen).map(with_words);
    let shown: Vec<_> =
        candidates.filter(|it| example(it, &ontology).is_some()).take(options.shots).collect();
    let examples: Vec<_> = shown.iter().filter_map(|it| example(it, &ontology)).collect();
    ensure!(
        examples.len() == options.shots,
        "`--examples` has {} of the {} documents needed\n\
         help: each must be outside the scored corpus, with an event that has some roles filled and some not",
        examples.len(),
        options.shots
    );

    let llm = options.llm.open(CHAT_MODEL)?;
    let mut ways = vec![Way::new(Decoding::Free, ["free, strict", "free, lenient"])];
    if llm.can_constrain() {
        ways.push(Way::new(Decoding::Constrained, ["constrained, strict", "constrained, lenient"]));
    } else {
        eprintln!("note: constrained decoding needs a local model, so it is left out");
    }
    // An event's requests are side by side, so its prompt is read once.
    let asked = inquiries.iter().filter(|inquiry| inquiry.has_questions());
    let requests = asked.flat_map(|it| ways.iter().map(|way| it.request(&examples, way.decoding)));
    let mut outcomes = llm.generate_with_progress(&Vec::from_iter(requests))?.into_iter();
    for inquiry in &inquiries {
        for way in &mut ways {
            way.add(inquiry, inquiry.has_questions().then(|| outcomes.next()).flatten());
        }
    }
    ways.iter().for_each(|way| way.report_failures(inquiries.len()));
    let measures: Vec<_> = ways.iter().flat_map(|way| way.measures).collect();
    table::write(options.format, &measures)?;
    failures.exit_code()
}

fn has_arguments(document: &LabelledDocument) -> bool {
    document.events.iter().any(|event| event.arguments.is_some())
}

fn with_words(labelled: &LabelledDocument) -> Text<'_> {
    (labelled, Document::new(&labelled.text))
}

fn example<'a>((labelled, document): &'a Text, ontology: &'a Ontology) -> Option<Inquiry<'a>> {
    let mut examples = labelled.events.iter().filter_map(|it| Inquiry::example(document, it, ontology).ok());
    examples.find(Inquiry::is_instructive)
}

/// One way of decoding, and how it has done.
struct Way {
    decoding: Decoding,
    /// The strict score and the lenient one.
    measures: [(&'static str, Tally); 2],
    /// How many events failed for each cause.
    failures: BTreeMap<String, usize>,
}

impl Way {
    fn new(decoding: Decoding, names: [&'static str; 2]) -> Self {
        Self { decoding, measures: names.map(|name| (name, Tally::default())), failures: BTreeMap::new() }
    }

    /// An event that fails has no answers, and its arguments still count. One with no roles has no outcome.
    fn add(&mut self, inquiry: &Inquiry, outcome: Option<Outcome>) {
        let answers = match outcome {
            None => Ok(Vec::new()),
            Some(Ok(reply)) => inquiry.read(&reply).map_err(|error| error.to_string()),
            Some(Err(Failure::TooLong { .. })) => Err("the prompt is too long".into()),
            Some(Err(failure)) => Err(failure.to_string()),
        };
        let answers =
            answers.map_err(|cause| *self.failures.entry(cause).or_default() += 1).unwrap_or_default();
        for ((_, tally), is_lenient) in self.measures.iter_mut().zip([false, true]) {
            *tally += inquiry.score(&answers, is_lenient);
        }
    }

    fn report_failures(&self, events: usize) {
        let name = if self.decoding == Decoding::Free { "free" } else { "constrained" };
        eprintln!("{name}: {} of {events} events failed", self.failures.values().sum::<usize>());
        self.failures.iter().for_each(|(cause, count)| eprintln!("{count:6}: {cause}"));
    }
}
