//! Reading comprehension with answers in writing: DROP, and SQuAD, which MLQA and TyDi QA share.

use std::path::Path;

use eventlens_events::corpus::{Corpus, Format, read_unpacked};
use eventlens_events::{CharSpan, Mistake};
use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Debug, PartialEq)]
pub struct Passage {
    pub text: String,
    /// Each with its answer, if the text has one.
    pub questions: Vec<(String, Option<String>)>,
}

#[derive(Deserialize)]
struct DropPassage {
    passage: String,
    qa_pairs: Vec<DropPair>,
}

#[derive(Deserialize)]
struct DropPair {
    question: String,
    answer: DropAnswer,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DropAnswer {
    number: String,
    spans: Vec<String>,
    date: DropDate,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DropDate {
    day: String,
    month: String,
    year: String,
}

/// A file's passages, and its questions that could not be read.
pub fn read(path: &Path) -> Result<(Vec<Passage>, Vec<Mistake>), Mistake> {
    parse(&path.display().to_string(), &read_unpacked(path)?)
}

pub fn parse(origin: &str, text: &str) -> Result<(Vec<Passage>, Vec<Mistake>), Mistake> {
    if text.contains("\"qa_pairs\"") {
        let file: IndexMap<String, DropPassage> =
            serde_json::from_str(text).map_err(|error| Mistake::new(origin, error))?;
        return Ok((file.into_values().map(DropPassage::into_passage).collect(), Vec::new()));
    }
    let corpus = Corpus::parse(origin, text)?;
    if corpus.format != Format::Squad {
        return Err(
            Mistake::new(origin, "it has no questions").help("name a file in the SQuAD or DROP format")
        );
    }
    let passages = corpus.documents.into_iter().map(|document| {
        let words = |span: &CharSpan| document.text.chars().skip(span.start).take(span.len()).collect();
        let questions = document.questions.into_iter().map(|it| (it.text, it.answers.first().map(words)));
        Passage { questions: questions.collect(), text: document.text }
    });
    Ok((passages.collect(), corpus.mistakes))
}

impl DropPassage {
    /// Every question of DROP has an answer, so one that is blank was not labelled.
    fn into_passage(self) -> Passage {
        let answered = |pair: DropPair| Some((pair.question, Some(pair.answer.in_words()?)));
        Passage { text: self.passage, questions: self.qa_pairs.into_iter().filter_map(answered).collect() }
    }
}

impl DropAnswer {
    fn in_words(self) -> Option<String> {
        let DropDate { day, month, year } = self.date;
        let date = Vec::from_iter([day, month, year].into_iter().filter(|part| !part.is_empty())).join(" ");
        [self.number, self.spans.join(", "), date].into_iter().find(|words| !words.trim().is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(text: &str) -> Vec<Option<String>> {
        parse("qa.json", text).unwrap().0.remove(0).questions.into_iter().map(|(_, answer)| answer).collect()
    }

    #[test]
    fn drop_answers_are_numbers_spans_or_dates() {
        let drop = r#"{"p1": {"passage": "Text.", "qa_pairs": [
            {"question": "How many?", "answer": {"number": "12", "spans": [], "date": {"day": "", "month": "", "year": ""}}},
            {"question": "Who?", "answer": {"number": "", "spans": ["Ana", "Ben"]}},
            {"question": "Unlabelled?", "answer": {"number": "", "spans": []}},
            {"question": "When?", "answer": {"date": {"day": "", "month": "May", "year": "1901"}}}]}}"#;
        assert_eq!(answers(drop), ["12", "Ana, Ben", "May 1901"].map(|it| Some(it.into())));
    }

    #[test]
    fn squad_answers_are_the_first_span_or_none() {
        let squad = r#"{"data": [{"paragraphs": [{"context": "बाढ़ पटना में", "qas": [
            {"id": "1", "question": "कहाँ?", "answers": [{"text": "पटना", "answer_start": 5}]},
            {"id": "2", "question": "कब?", "answers": []}]}]}]}"#;
        assert_eq!(answers(squad), [Some("पटना".into()), None]);
    }

    #[test]
    fn other_files_are_refused_with_the_cause() {
        let cause = |text| parse("qa.json", text).unwrap_err().to_string();
        assert!(cause(r#"{"p1": {"qa_pairs": []}}"#).contains("missing field `passage`"));
        assert!(cause(r#"{"text": "A flood."}"#).contains("SQuAD or DROP"));
    }
}
