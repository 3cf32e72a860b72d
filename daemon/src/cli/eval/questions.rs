//! Scores reading comprehension on a SQuAD file, such as MLQA or TyDi QA.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use eventlens_events::corpus::{Corpus, LabelledDocument};
use eventlens_events::{Document, Ontology, ontology};
use eventlens_formats::Language;
use eventlens_formats::readers::Input;
use eventlens_frames::measure::{answer_f1, answer_matches};
use indicatif::{ProgressBar, ProgressIterator};

use super::{Format, Options};
use crate::cli::Failures;

/// Questions that the text does not answer are left out, as they are of MLQA and TyDi QA's gold passages.
pub fn run(options: &Options, Corpus { documents, mistakes, .. }: Corpus) -> Result<ExitCode> {
    let mut failures = Failures::default();
    mistakes.into_iter().for_each(|mistake| failures.report(mistake));
    let pipeline = options.pipeline(Ontology::load(ontology::DEFAULT)?)?;
    let (mut count, mut f1, mut exact) = (0, 0.0, 0);
    let bar = ProgressBar::new(documents.len() as u64);
    for LabelledDocument { id, text, mut questions, .. } in documents.into_iter().progress_with(bar.clone()) {
        questions.retain(|question| !question.answers.is_empty());
        let Input { source, text, .. } = Input::unchecked(id, text);
        let (document, is_english) = (Document::new(text), source.language == Language::English);
        let asked = Vec::from_iter(questions.iter().map(|question| question.text.as_str()));
        let found = pipeline.load(source.language)?.0.comprehend(&document, &asked)?;
        for (question, found) in questions.iter().zip(found) {
            let found = found.map(|mention| mention.text).unwrap_or_default();
            let bytes = question.answers.iter().filter_map(|&span| document.bytes_of_chars(span));
            let wanted = bytes.map(|bytes| &document.text()[bytes.range()]);
            count += 1;
            exact += usize::from(wanted.clone().any(|it| answer_matches(&found, it, is_english)));
            f1 += wanted.map(|it| answer_f1(&found, it, is_english)).fold(0.0, f64::max);
        }
    }
    bar.finish_and_clear();
    ensure!(count > 0, "{}: it has no answered questions to score", options.corpus.display());
    let [f1, exact] = [f1, exact as f64].map(|sum| 100.0 * sum / f64::from(count));
    let mut out = std::io::stdout().lock();
    match options.format {
        Format::Text => writeln!(
            out,
            "            F1  exact match  questions\nanswers  {f1:5.1}  {exact:11.1}  {count:9}"
        ),
        Format::Jsonl => {
            let line =
                serde_json::json!({"measure": "answers", "f1": f1, "exact_match": exact, "questions": count});
            writeln!(out, "{line}")
        }
    }?;
    failures.exit_code()
}
