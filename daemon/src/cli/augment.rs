//! `eventlens augment`: makes more training records from a corpus.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use eventlens_augment::{Augmented, Mapped, Passage, Rewording, Strategy};
use eventlens_coreference::{ChainFile, resolve};
use eventlens_events::corpus::{Corpus, Format, LabelledDocument};
use eventlens_events::{Document, Mistake};
use eventlens_llm_client::{CHAT_MODEL, Request, paraphrase};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::Failures;

/// Warm enough for another seed to give another text.
const TEMPERATURE: f32 = 0.7;

#[derive(Args)]
pub struct Options {
    /// A RAMS, WikiEvents/OneIE or eventlens JSONL file, plain or gzipped, or a brat folder
    corpus: PathBuf,

    #[arg(long, value_enum)]
    strategy: Strategy,

    /// The same seed gives the same records
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Coreference chains, one document a line [default: the built-in resolver's]
    #[arg(long, value_name = "FILE")]
    chains: Option<PathBuf>,

    /// Map the labels into these paraphrases, one a line, and run no language model
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    #[command(flatten)]
    llm: eventlens_llm_client::Options,
}

struct Output {
    out: BufWriter<StdoutLock<'static>>,
    format: Format,
    strategy: Strategy,
    records: usize,
    mapped: Mapped,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let Options { strategy, .. } = options;
    let rewords = matches!(strategy, Strategy::Paraphrase | Strategy::Rewrite);
    let corefers = matches!(strategy, Strategy::CorefRandom | Strategy::CorefMeaningful);
    ensure!(rewords || options.from.is_none(), "`--from` is for the strategies paraphrase and rewrite");
    ensure!(corefers || options.chains.is_none(), "`--chains` is for coref-random and coref-meaningful");

    let Corpus { format, documents, mistakes } = Corpus::read(&options.corpus)?;
    let mut failures = Failures::default();
    mistakes.into_iter().for_each(|mistake| failures.report(mistake));
    let mut events = documents.iter().flat_map(|document| &document.events);
    ensure!(
        format != Format::QaSrl
            && events.any(|event| rewords || event.arguments.iter().any(|it| !it.is_empty())),
        Mistake::new(options.corpus.display(), "it has no events with named roles to augment").help(
            "name a RAMS, WikiEvents/OneIE, eventlens JSONL or brat corpus whose arguments are labelled"
        )
    );
    if format == Format::Brat {
        eprintln!("note: brat is many files, so the new records are eventlens JSONL");
    }

    let out = BufWriter::new(io::stdout().lock());
    let mut output = Output { out, format, strategy, records: 0, mapped: Mapped::default() };
    match (&options.from, strategy) {
        (Some(path), _) => from_file(path, &documents, &mut output)?,
        (None, Strategy::Paraphrase) => paraphrase(&options, &documents, &mut output)?,
        (None, Strategy::Rewrite) => rewrite(&options, &documents, &mut output)?,
        (None, _) => by_rule(&options, &documents, &mut output)?,
    }
    output.out.flush()?;
    let Mapped { events, arguments } = output.mapped;
    let which = if rewords { "" } else { " in their trigger's sentence" };
    eprintln!("Wrote {} records. Mapped {events} events and {arguments} arguments{which}", output.records);
    failures.exit_code()
}

fn by_rule(options: &Options, documents: &[LabelledDocument], output: &mut Output) -> Result<()> {
    let random = &mut StdRng::seed_from_u64(options.seed);
    let file = options.chains.as_ref().map(|path| ChainFile::read(path, documents)).transpose()?;
    let mut given = file.map(|file| file.0.into_iter());
    for labelled in documents {
        let passage = Passage::new(labelled);
        let augmented = match options.strategy {
            Strategy::SwapPlain => passage.swap_plain(random),
            Strategy::SwapVerbose => passage.swap_verbose(random),
            strategy => {
                let document = Document::new(labelled.text.as_str());
                let chains = given.as_mut().and_then(Iterator::next).unwrap_or_else(|| resolve(&document));
                match strategy {
                    Strategy::CorefRandom => passage.coref_random(&document, &chains, random),
                    _ => passage.coref_meaningful(&document, &chains),
                }
            }
        };
        output.write(labelled, [augmented])?;
    }
    Ok(())
}

fn from_file(path: &Path, documents: &[LabelledDocument], output: &mut Output) -> Result<()> {
    for (labelled, rewordings) in documents.iter().zip(Rewording::read_all(path, documents)?) {
        let passage = Passage::new(labelled);
        output.write(labelled, rewordings.iter().map(|rewording| passage.reworded(rewording, None)))?;
    }
    Ok(())
}

fn paraphrase(options: &Options, documents: &[LabelledDocument], output: &mut Output) -> Result<()> {
    let passages =
        Vec::from_iter(documents.iter().filter(|it| !it.events.is_empty()).map(|it| (it, Passage::new(it))));
    let sentences = passages.iter().flat_map(|(_, passage)| passage.sentences().map(|it| passage.quote(it)));
    let mut answers = ask(options, sentences.map(|sentence| paraphrase::sentence(&sentence)))?.into_iter();
    for (labelled, passage) in &passages {
        let sentences = answers.by_ref().take(passage.sentences().len()).collect();
        output.write(labelled, [passage.reworded(&Rewording::Sentences(sentences), None)])?;
    }
    Ok(())
}

fn rewrite(options: &Options, documents: &[LabelledDocument], output: &mut Output) -> Result<()> {
    let stories =
        |passage: Passage| Vec::from_iter((0..passage.events.len()).map(|event| passage.story(event)));
    let stories = Vec::from_iter(documents.iter().map(Passage::new).map(stories));
    let requests = stories.iter().flatten().map(|(story, event)| {
        let prompt = story.rewrite_prompt(*event);
        // A token of English is about four bytes, so this is room for twice the story.
        let room = 64 + prompt.len() / 2;
        Request::new(prompt, room)
    });
    let mut answers = ask(options, requests)?.into_iter().map(Rewording::Whole);
    for (labelled, stories) in documents.iter().zip(&stories) {
        let rewritten = stories.iter().zip(answers.by_ref());
        output
            .write(labelled, rewritten.map(|((story, event), text)| story.reworded(&text, Some(*event))))?;
    }
    Ok(())
}

/// A request that fails has an empty answer, in which no label is found.
fn ask(options: &Options, requests: impl Iterator<Item = Request>) -> Result<Vec<String>> {
    let requests = Vec::from_iter(requests.map(|request| request.sampled(TEMPERATURE, options.seed)));
    let outcomes = options.llm.open(CHAT_MODEL)?.generate_with_progress(&requests)?;
    let failures = Vec::from_iter(outcomes.iter().filter_map(|outcome| outcome.as_ref().err()));
    if let Some(first) = failures.first() {
        eprintln!("note: {} of {} prompts failed. The first: {first}", failures.len(), requests.len());
    }
    Ok(outcomes.into_iter().map(Result::unwrap_or_default).collect())
}

impl Output {
    fn write(
        &mut self,
        original: &LabelledDocument,
        all: impl IntoIterator<Item = Augmented>,
    ) -> io::Result<()> {
        let (record, before) = (eventlens_augment::record(self.format, original), self.records);
        for Augmented { passages, mapped } in all {
            self.mapped += mapped;
            for passage in passages {
                self.records += 1;
                let id = format!("{}-{}-{}", original.id, self.strategy, self.records - before);
                serde_json::to_writer(&mut self.out, &record(&id, &passage))?;
                writeln!(self.out)?;
            }
        }
        Ok(())
    }
}
