//! What the generator reads and what it should write, alike in training and in use.

use std::collections::{BTreeMap, BTreeSet};

use eventlens_events::ontology::name_in_words;
use eventlens_events::{CharSpan, Document, FrameRoles, WordSpan};
use eventlens_frames::{Account, RoleMention, distinct};
use serde::{Deserialize, Serialize};

/// What the generator writes where there is no answer.
pub const NO_ANSWER: &str = eventlens_frames::measure::NO_VALUE;

/// In the order of [`FrameRoles::NAMES`].
const QUESTIONS: [&str; 6] = [
    "When did the {} happen?",
    "Where did the {} happen?",
    "Who or what was harmed in the {}?",
    "What followed the {}?",
    "Why did the {} happen?",
    "Who was involved in the {}?",
];

/// With their marks, about the 512 pieces that T5 was trained to read.
pub const MOST_WORDS: usize = 300;

/// How much of a very long sentence is kept on each side of a mention.
const MARGIN: usize = 30;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Prompting {
    /// Without questions, a prompt has the role's bare name and no event type.
    pub questions: bool,
    /// A passage has the sentences that mention the role, and the report's first ones up to this length.
    pub passage_words: usize,
}

impl Default for Prompting {
    fn default() -> Self {
        Self { questions: true, passage_words: MOST_WORDS }
    }
}

pub struct Prompt {
    pub text: String,
    /// The words of the document that it shows.
    pub words: BTreeSet<usize>,
}

/// The form of T5's own reading comprehension, which both stages keep.
pub fn asking(question: &str, passage: &str) -> String {
    format!("question: {question} context: {passage}")
}

/// A wanted value as the generator should write it, without the full stops of its sentences.
pub fn answer(value: Option<&str>) -> String {
    let document = Document::new(value.unwrap_or_default());
    let count = document.words().len();
    let ends_clause = |word: usize| word + 1 == count || document.spelling(word + 1) == ",";
    let words = (0..count).filter(|&word| !(document.spelling(word) == "." && ends_clause(word)));
    Some(spell(&document, words, &BTreeMap::new())).filter(|it| !it.is_empty()).unwrap_or(NO_ANSWER.into())
}

impl Prompting {
    /// One for each role, in the order of [`FrameRoles::NAMES`].
    pub fn prompts(self, document: &Document, account: &Account) -> [Prompt; 6] {
        let mentions = account.mentions.each_ref().map(|all| distinct(document, all));
        let event = name_in_words(account.frame_type());
        std::array::from_fn(|role| {
            let words = self.passage(document, account.words, &mentions[role]);
            let question =
                if self.questions { QUESTIONS[role].replace("{}", &event) } else { role_name(role) };
            let passage = spell(document, words.iter().copied(), &marks(&mentions, role, &words));
            Prompt { text: asking(&question, &passage), words }
        })
    }

    /// Asks for a question that a span of the document answers. `None` if the span holds no word.
    pub fn for_question(self, document: &Document, answer: CharSpan) -> Option<String> {
        let answer = document.words_of_chars(answer)?;
        let all = WordSpan::new(0, document.words().len());
        let words = self.passage(document, all, &[RoleMention { words: answer, score: 1.0 }]);
        let passage = spell(document, words, &Marks::from([(answer.start, (answer.end, "answer".into()))]));
        let answer = spell(document, answer.range(), &Marks::new());
        Some(format!("{passage} Generate a question whose answer is: {answer}"))
    }

    fn passage(self, document: &Document, part: WordSpan, mentions: &[RoleMention]) -> BTreeSet<usize> {
        let mut surest_first = Vec::from_iter(mentions);
        surest_first.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut words = BTreeSet::new();
        let mut add = |more: std::ops::Range<usize>, most: usize| {
            let new = Vec::from_iter(more.filter(|word| !words.contains(word)));
            let fits = words.is_empty() || words.len() + new.len() <= most;
            words.extend(new.into_iter().filter(|_| fits));
            fits
        };
        for &&RoleMention { words: WordSpan { start, end }, .. } in &surest_first {
            let first = document.sentence_of(start).start.max(start.saturating_sub(MARGIN));
            add(first..document.sentence_of(end - 1).end.min(end + MARGIN), MOST_WORDS);
        }
        let (most, mut start) = (self.passage_words.clamp(1, MOST_WORDS), part.start);
        while start < part.end {
            let end = document.sentence_of(start).end.min(part.end).min(start + most);
            if !add(start..end, most) {
                break;
            }
            start = end;
        }
        words
    }
}

fn role_name(role: usize) -> String {
    name_in_words(FrameRoles::NAMES[role])
}

/// The mentions to mark by their first word, each with its end and role. Of two that overlap, the one
/// that was asked about is marked.
fn marks(mentions: &[Vec<RoleMention>; 6], asked: usize, shown: &BTreeSet<usize>) -> Marks {
    let (mut marks, mut free) = (Marks::new(), shown.clone());
    for role in [asked].into_iter().chain((0..mentions.len()).filter(|&role| role != asked)) {
        for RoleMention { words, .. } in &mentions[role] {
            if words.range().all(|word| free.contains(&word)) {
                free.retain(|word| !words.range().contains(word));
                marks.insert(words.start, (words.end, role_name(role)));
            }
        }
    }
    marks
}

type Marks = BTreeMap<usize, (usize, String)>;

/// Some words on one line, as the generator reads them.
pub(crate) fn spell(document: &Document, words: impl IntoIterator<Item = usize>, marks: &Marks) -> String {
    let (mut text, mut last, mut mark_end) = (String::new(), None::<usize>, 0);
    for word in words {
        let gap = |last: usize| document.text().get(document.words()[last].end..document.words()[word].start);
        if last.and_then(gap).is_some_and(|gap| gap.contains(char::is_whitespace)) {
            text.push(' ');
        }
        if let Some((end, role)) = marks.get(&word) {
            text += &format!("[{role}: ");
            mark_end = *end;
        }
        // A document's own brackets must not read as marks.
        text += &document.spelling(word).replace('[', "(").replace(']', ")");
        if word + 1 == mark_end {
            text.push(']');
        }
        last = Some(word);
    }
    text
}
