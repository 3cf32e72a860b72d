//! Scores each document's main frame against a labelled one, by the measures of ArgGen.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use eventlens_events::{Frame, Ontology};
use eventlens_extractor::{BertScorer, Reading};
use eventlens_formats::Language;
use eventlens_formats::readers::Input;
use eventlens_frames::measure::{NO_VALUE, meteor, rouge_l};
use eventlens_frames::{FrameCorpus, FrameRecord};
use eventlens_plugin_api::Code;
use indicatif::ProgressBar;

use super::frame_table::{self, Scored, Value};
use crate::cli::Failures;
use crate::cli::aggregator::AggregatorChoice;
use crate::pipeline::Pipeline;

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "For frames")]
pub struct Options {
    #[command(flatten)]
    aggregator: AggregatorChoice,

    /// The folder in which records' `file` paths start [default: the corpus's own]
    #[arg(long, value_name = "DIR")]
    texts: Option<PathBuf>,

    /// The encoder for BERTScore: a hub model, a folder, or `none`
    #[arg(long, value_name = "NAME|DIR", default_value = BertScorer::ENCODER)]
    bertscore: String,

    /// The encoder's layer whose states BERTScore compares
    #[arg(long, value_name = "N", default_value_t = BertScorer::LAYER, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    bertscore_layer: usize,
}

pub fn run(options: &super::Options) -> Result<ExitCode> {
    let Options { aggregator, texts, bertscore, bertscore_layer } = &options.frames;
    let origin = options.corpus.display().to_string();
    let FrameCorpus { records, mistakes } = FrameCorpus::read(&options.corpus, texts.as_deref())?;
    let mut failures = Failures::default();
    mistakes.into_iter().for_each(|mistake| failures.report(mistake));
    ensure!(!records.is_empty(), "{origin}: it has no frames to score");
    let aggregation = aggregator.open()?;
    let scorer = (bertscore != "none").then(|| BertScorer::open(bertscore, *bertscore_layer)).transpose();
    let scorer = scorer.context("BERTScore needs its encoder, and `--bertscore none` leaves it out")?;

    let named = Vec::from_iter(options.models.iter().map(|model| Some(model.as_str())));
    let mut runs = Vec::new();
    for model in if named.is_empty() { vec![None] } else { named } {
        let pipeline =
            Pipeline::open(model, options.precision(), Ontology::load(eventlens_frames::ONTOLOGY)?)?;
        let bar = ProgressBar::new(records.len() as u64);
        let scored = bar.wrap_iter(records.iter()).map(|record| {
            let Input { source, text, .. } = Input::unchecked(&record.id, record.text.clone());
            let (extractor, schema) = match pipeline.load(source.language) {
                // In a matrix, a model that cannot read a language finds nothing in it.
                Err(error) if error.code == Code::UNREADABLE && options.models.len() > 1 => {
                    return score(record, source.language, None, scorer.as_ref());
                }
                loaded => loaded?,
            };
            let document = source.document(text);
            let frames =
                Reading::new(&extractor, &document, &schema)?.frames(None, &*aggregation.aggregator());
            let frames = frames.with_context(|| format!("{origin}: {}", record.id))?;
            score(record, source.language, frames.first(), scorer.as_ref())
        });
        runs.push((model, scored.collect::<Result<_>>()?));
        bar.finish_and_clear();
    }
    frame_table::write(options.format, &runs)?;
    aggregation.finish();
    failures.exit_code()
}

fn score(
    record: &FrameRecord,
    language: Language,
    frame: Option<&Frame>,
    scorer: Option<&BertScorer>,
) -> Result<Scored> {
    let roles = frame.map(|frame| frame.roles.clone()).unwrap_or_default();
    let values = roles.iter().zip(&record.aggregated).map(|((_, found), wanted)| {
        let is_filled = wanted.is_some();
        let (found, wanted) = (found.map_or(NO_VALUE, |it| &it.value), wanted.as_deref().unwrap_or(NO_VALUE));
        let bert_score = scorer.map(|scorer| scorer.score(found, wanted)).transpose()?;
        Ok(Value { is_filled, rouge_l: rouge_l(found, wanted), meteor: meteor(found, wanted), bert_score })
    });
    let has_type = frame.map(|frame| &frame.frame_type) == record.event_type.as_ref();
    Ok(Scored { language, has_type, values: values.collect::<Result<_>>()? })
}
