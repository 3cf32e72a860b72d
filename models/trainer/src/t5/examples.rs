//! From corpora to prompts and answers in pieces.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use eventlens_events::corpus::Corpus;
use eventlens_events::{Document, Mistake};
use eventlens_frames::FrameCorpus;
use eventlens_generator::prompt::{NO_ANSWER, Prompting, answer, asking};
use eventlens_generator::{Vocabulary, comprehension};
use eventlens_network::input::Piece;
use rand::prelude::*;

use super::recipe::{Source, Stage};

/// Both end with the closing mark.
#[derive(Debug, Hash)]
pub struct Example {
    pub prompt: Vec<Piece>,
    pub answer: Vec<Piece>,
}

pub struct Examples {
    pub train: Vec<Example>,
    pub dev: Vec<Example>,
}

#[derive(Clone, Copy)]
pub enum Task {
    Comprehension,
    Frames(Prompting),
    Questions(Prompting),
}

impl Examples {
    pub fn load(stage: &Stage, task: Task, vocabulary: &Vocabulary, seed: u64) -> Result<Self> {
        let load = |sources: &[Source]| -> Result<Vec<Example>> {
            let drawn =
                sources.iter().map(|source| draw(source, task, stage.longest_prompt, vocabulary, seed));
            Ok(drawn.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        };
        ensure!(!stage.train.is_empty(), "`train` names no corpus\nhelp: add `{{ path = \"FILE\" }}` to it");
        Ok(Self { train: load(&stage.train)?, dev: load(&stage.dev)? })
    }
}

fn draw(
    source: &Source,
    task: Task,
    longest: usize,
    vocabulary: &Vocabulary,
    seed: u64,
) -> Result<Vec<Example>> {
    let origin = source.path.display();
    let mut pairs = task.read(&source.path)?;
    pairs.shuffle(&mut StdRng::seed_from_u64(seed));
    let sample = Vec::from_iter(pairs.iter().take(20).map(|(prompt, _)| prompt.as_str())).join(" ");
    vocabulary.check_script(&sample).with_context(|| origin.to_string())?;

    let (mut examples, mut too_long) = (Vec::new(), 0);
    for (prompt, answer) in &pairs {
        if source.examples == Some(examples.len()) {
            break;
        }
        let example = Example { prompt: vocabulary.pieces(prompt)?, answer: vocabulary.pieces(answer)? };
        ensure!(!example.answer.is_empty(), "the tokenizer does not end a text with a closing mark");
        if example.prompt.len().max(example.answer.len()) > longest {
            too_long += 1;
        } else {
            examples.push(example);
        }
    }
    let left_out =
        if too_long > 0 { format!("; {too_long} over `longest_prompt` left out") } else { "".into() };
    ensure!(!examples.is_empty(), Mistake::new(origin, format!("it gives no example{left_out}")));
    let pieces: usize = examples.iter().map(Example::size).sum();
    eprintln!("{origin}: {} examples of {pieces} pieces{left_out}", examples.len());
    Ok(examples)
}

impl Example {
    pub fn size(&self) -> usize {
        self.prompt.len() + self.answer.len()
    }
}

impl Task {
    pub fn name(self) -> &'static str {
        match self {
            Self::Comprehension => "comprehension",
            Self::Frames(_) => "frames",
            Self::Questions(_) => "questions",
        }
    }

    /// Each prompt of a corpus, with its answer.
    fn read(self, path: &Path) -> Result<Vec<(String, String)>> {
        let mut pairs = Vec::new();
        match self {
            Self::Comprehension => {
                let (passages, mistakes) = comprehension::read(path)?;
                mistakes.iter().for_each(|mistake| eprintln!("warning: {mistake}"));
                for passage in passages {
                    pairs.extend(passage.questions.into_iter().map(|(question, answer)| {
                        (asking(&question, &passage.text), answer.unwrap_or(NO_ANSWER.into()))
                    }));
                }
            }
            Self::Frames(prompting) => {
                let FrameCorpus { records, mistakes } = FrameCorpus::read(path, None)?;
                mistakes.into_iter().try_for_each(Err)?;
                for mut record in records {
                    // A value that is not in the passage would teach the model to invent.
                    for (mentions, value) in record.mentions.iter_mut().zip(&record.aggregated) {
                        *mentions = mentions.take().or(value.clone());
                    }
                    let document = Document::new(record.text.as_str());
                    let Some(account) = record.account(&document) else { continue };
                    let prompts = prompting.prompts(&document, &account).map(|prompt| prompt.text);
                    pairs.extend(prompts.into_iter().zip(record.aggregated.map(|it| answer(it.as_deref()))));
                }
            }
            Self::Questions(prompting) => {
                let Corpus { documents, mistakes, .. } = Corpus::read(path)?;
                mistakes.iter().for_each(|mistake| eprintln!("warning: {mistake}"));
                for labelled in documents {
                    let document = Document::new(labelled.text);
                    pairs.extend(labelled.questions.into_iter().filter_map(|question| {
                        Some((prompting.for_question(&document, *question.answers.first()?)?, question.text))
                    }));
                }
            }
        }
        Ok(pairs)
    }
}
