//! The aggregator of Kar, Sarkar and Goyal (2022): a T5 model answers one question a role.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use eventlens_events::{Document, FrameRoles, FrameValue, Mention, Toll, WordSpan};
use eventlens_facts::toll_in;
use eventlens_frames::{Account, Aggregator, AggregatorError, Grounded, RoleMention};
use eventlens_llm_client::{Llm, Request, gguf};

use crate::prompt::{NO_ANSWER, Prompt, Prompting, spell};
use crate::{Generator, Result, Vocabulary, support};

const LONGEST_ANSWER: usize = 128;

pub struct Generated {
    prompting: Prompting,
    vocabulary: Vocabulary,
    llm: Llm,
    refused: AtomicUsize,
}

enum Verdict {
    Shown(FrameValue),
    NoAnswer,
    Refused,
}

impl Generated {
    pub fn open(Generator { manifest, adapter }: &Generator) -> Result<Self> {
        Ok(Self {
            prompting: manifest.prompts,
            vocabulary: Vocabulary::read(&manifest.base.tokenizer()?)?,
            llm: Llm::file(&gguf::convert(&manifest.base, Some(adapter))?)?,
            refused: AtomicUsize::new(0),
        })
    }

    /// How many values were unfinished or not supported by their document, and gave way to the grounded one.
    pub fn refused(&self) -> usize {
        self.refused.load(Ordering::Relaxed)
    }

    fn request(&self, document: &Document, prompt: &Prompt) -> Result<Request> {
        self.vocabulary.check_script(&unmarked(document, prompt))?;
        Ok(Request::from_pieces(self.vocabulary.pieces(&prompt.text)?, LONGEST_ANSWER))
    }
}

impl Aggregator for Generated {
    fn aggregate(&self, document: &Document, account: &Account) -> Result<FrameRoles, AggregatorError> {
        let prompts = self.prompting.prompts(document, account);
        let requests = prompts.iter().map(|prompt| self.request(document, prompt));
        let answers = self.llm.generate(&requests.collect::<Result<Vec<_>>>()?)?;
        let grounded = Grounded.aggregate(document, account)?;
        let mut values = [const { None }; 6];
        for (role, ((_, grounded), answer)) in grounded.iter().zip(answers).enumerate() {
            let judge = |answer: String| judge(&answer, document, &prompts[role], &account.mentions[role]);
            let states_toll = FrameRoles::NAMES[role] == "casualties"
                && grounded.is_some_and(|it| toll_in(&it.value) != Toll::default());
            values[role] = match answer.map_or(Verdict::Refused, judge) {
                Verdict::Shown(value) => Some(value),
                Verdict::NoAnswer if !states_toll => None,
                Verdict::NoAnswer | Verdict::Refused => {
                    self.refused.fetch_add(1, Ordering::Relaxed);
                    grounded.cloned()
                }
            };
        }
        Ok(values.into())
    }
}

fn judge(answer: &str, document: &Document, prompt: &Prompt, mentions: &[RoleMention]) -> Verdict {
    let value = answer.trim();
    if value.trim_end_matches('.') == NO_ANSWER.trim_end_matches('.') || value.is_empty() {
        return Verdict::NoAnswer;
    }
    let mut evidence = Vec::from_iter(mentions.iter().map(|mention| document.mention(mention.words)));
    if evidence.is_empty() {
        evidence.extend(find(value, document, prompt));
    }
    let is_supported = !evidence.is_empty()
        && !value.contains(['[', ']'])
        && support::has_words(value, &unmarked(document, prompt))
        && support::has_toll(value, &evidence);
    if is_supported {
        Verdict::Shown(FrameValue { value: value.into(), evidence, ..FrameValue::default() })
    } else {
        Verdict::Refused
    }
}

/// The first place where the passage has a value word for word.
fn find(value: &str, document: &Document, prompt: &Prompt) -> Option<Mention> {
    let value = support::words(value);
    let is_at = |start: usize| {
        (start..).zip(&value).all(|(word, it)| prompt.words.contains(&word) && document.spelling(word) == *it)
    };
    let start = prompt.words.iter().copied().find(|&start| !value.is_empty() && is_at(start))?;
    Some(document.mention(WordSpan::new(start, start + value.len())))
}

fn unmarked(document: &Document, prompt: &Prompt) -> String {
    spell(document, prompt.words.iter().copied(), &BTreeMap::new())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The evidence of a value that is shown. The passage is the first sentence, with or without a mention.
    fn evidence(answer: &str, mention: Option<WordSpan>) -> Result<Vec<String>, &'static str> {
        let document = Document::new("A flood killed 3 and injured 12 in Lima. A fire hit Oslo.");
        let prompt = Prompt { text: String::new(), words: document.sentences()[0].range().collect() };
        let mentions = Vec::from_iter(mention.map(|words| RoleMention { words, score: 1.0 }));
        match judge(answer, &document, &prompt, &mentions) {
            Verdict::Shown(value) => Ok(value.evidence.into_iter().map(|it| it.text).collect()),
            Verdict::NoAnswer => Err("no answer"),
            Verdict::Refused => Err("refused"),
        }
    }

    #[test]
    fn a_value_is_shown_only_with_evidence() {
        let toll = Some(WordSpan::new(2, 7));
        assert_eq!(evidence("3 dead", toll), Ok(vec!["killed 3 and injured 12".into()]));
        assert_eq!(evidence("in Lima", None), Ok(vec!["in Lima".into()]));
        assert_eq!(evidence(" N.A.", toll), Err("no answer"));
        for (answer, mention) in
            [("12 dead", toll), ("3 dead in Oslo", toll), ("heavy rain", None), ("Oslo", None)]
        {
            assert_eq!(evidence(answer, mention), Err("refused"), "{answer}");
        }
    }
}
