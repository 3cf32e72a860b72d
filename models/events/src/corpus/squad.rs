//! SQuAD 1 and 2, which MLQA and TyDi QA share. The whole file is one JSON value.

use serde::Deserialize;

use super::{Corpus, Format, LabelledDocument, Question};
use crate::{CharSpan, Mistake};

#[derive(Deserialize)]
struct File {
    data: Vec<Article>,
}

#[derive(Deserialize)]
struct Article {
    paragraphs: Vec<Paragraph>,
}

#[derive(Deserialize)]
struct Paragraph {
    context: String,
    qas: Vec<Pair>,
}

#[derive(Deserialize)]
struct Pair {
    id: String,
    question: String,
    #[serde(default)]
    answers: Vec<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    text: String,
    answer_start: usize,
}

pub(super) fn parse(origin: &str, text: &str) -> Result<Corpus, Mistake> {
    let file: File = serde_json::from_str(text).map_err(|error| Mistake::new(origin, error))?;
    let mut corpus = Corpus { format: Format::Squad, documents: Vec::new(), mistakes: Vec::new() };
    for paragraph in file.data.into_iter().flat_map(|article| article.paragraphs) {
        let id = paragraph.qas.first().map(|pair| pair.id.clone()).unwrap_or_default();
        let mut questions = Vec::new();
        for pair in paragraph.qas {
            // TyDi QA writes an empty answer for a labeller who found none.
            let given = Vec::from_iter(pair.answers.iter().filter(|answer| !answer.text.is_empty()));
            let answers = Vec::from_iter(given.iter().filter_map(|it| locate(it, &paragraph.context)));
            if answers.is_empty() && !given.is_empty() {
                let cause = format!("the answer to question {} is not at its `answer_start`", pair.id);
                corpus.mistakes.push(Mistake::new(origin, cause));
            } else {
                questions.push(Question { text: pair.question, answers });
            }
        }
        corpus.documents.push(LabelledDocument {
            id,
            text: paragraph.context,
            questions,
            ..Default::default()
        });
    }
    Ok(corpus)
}

fn locate(answer: &Answer, context: &str) -> Option<CharSpan> {
    let (byte, _) = context.char_indices().nth(answer.answer_start)?;
    let span = CharSpan::new(answer.answer_start, answer.answer_start + answer.text.chars().count());
    context[byte..].starts_with(&answer.text).then_some(span)
}
