//! An event's arguments by prompting, as in section 4.2 of Uddin et al. (2024): the passage with all of the
//! event's template questions at once, after any worked examples.

use eventlens_events::corpus::{LabelledArgument, LabelledEvent};
use eventlens_events::ontology::{Role, UnknownType};
use eventlens_events::score::Tally;
use eventlens_events::{Document, Ontology, WordSpan};
use eventlens_llm_wire::Form;

use crate::Request;

const NO_ANSWER: &str = "No answer";
/// The passage has the sentences within this many words of the trigger.
const REACH: usize = 250;
/// The most words in a constrained answer.
const LONGEST_SPAN: usize = 24;
/// Room for a free answer to one question. A constrained one always ends, and gets more.
const TOKENS_A_ROLE: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoding {
    /// The model writes what it likes, as in the paper.
    Free,
    /// Each answer is a span of the passage or "No answer".
    Constrained,
}

/// The questions about one event.
pub struct Inquiry<'a> {
    document: &'a Document,
    passage: WordSpan,
    trigger: WordSpan,
    roles: Vec<&'a Role>,
    /// For an example or for scoring.
    gold: &'a [LabelledArgument],
}

#[derive(Debug, PartialEq)]
pub struct Answer<'a> {
    pub role: &'a str,
    /// Where the passage has its words, nearest to the trigger first. Nowhere, if the model made them up.
    pub places: Vec<WordSpan>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unaskable {
    #[error(transparent)]
    Type(#[from] UnknownType),
    #[error("a trigger holds no word")]
    Trigger,
    #[error("{event_type} has no role {role:?}")]
    Role { event_type: String, role: String },
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the model's reply is not a list of answers")]
pub struct Unparsed;

impl<'a> Inquiry<'a> {
    pub fn new(
        document: &'a Document,
        event: &'a LabelledEvent,
        ontology: &'a Ontology,
    ) -> Result<Self, Unaskable> {
        let trigger = document.words_of_chars(event.trigger).ok_or(Unaskable::Trigger)?;
        let roles = &ontology.types[ontology.type_index(&event.event_type)?].roles;
        let is_labelled =
            |role: &&Role| event.labelled_roles.as_ref().is_none_or(|some| some.contains(&role.name));
        Ok(Self {
            document,
            passage: passage_around(document, trigger),
            trigger,
            roles: roles.iter().filter(is_labelled).collect(),
            gold: event.arguments.as_deref().unwrap_or_default(),
        })
    }

    /// As [`Self::new`], where a role that the ontology lacks is a mistake.
    pub fn example(
        document: &'a Document,
        event: &'a LabelledEvent,
        ontology: &'a Ontology,
    ) -> Result<Self, Unaskable> {
        let example = Self::new(document, event, ontology)?;
        match example.gold.iter().find(|argument| example.roles.iter().all(|role| role.name != argument.role))
        {
            Some(stray) => {
                Err(Unaskable::Role { event_type: event.event_type.clone(), role: stray.role.clone() })
            }
            None => Ok(example),
        }
    }

    pub fn trigger(&self) -> WordSpan {
        self.trigger
    }

    pub fn has_questions(&self) -> bool {
        !self.roles.is_empty()
    }

    /// Whether it shows both an answer and a question without one, as the paper's examples do.
    pub fn is_instructive(&self) -> bool {
        let answered = self.roles.iter().filter_map(|role| self.gold_answer(role)).count();
        0 < answered && answered < self.roles.len()
    }

    pub fn request(&self, examples: &[Inquiry], decoding: Decoding) -> Request {
        let shown = examples.iter().flat_map(|example| [example.prompt(), example.gold_reply()]);
        let turns = shown.chain([self.prompt()]).collect();
        let room = TOKENS_A_ROLE * self.roles.len();
        match decoding {
            Decoding::Free => Request::from_turns(turns, room),
            Decoding::Constrained => {
                Request { form: Some(self.form()), ..Request::from_turns(turns, 2 * room) }
            }
        }
    }

    /// The questions that a reply answers.
    pub fn read(&self, reply: &str) -> Result<Vec<Answer<'a>>, Unparsed> {
        let lines = self.roles.iter().zip(lines_of(reply, self.roles.len())?);
        let answers = lines.filter_map(|(role, lines)| {
            // Models often repeat the question, and answer after it or below it.
            let question = self.question(role);
            let lines = lines.iter().map(|line| line.trim_start_matches('*').trim_start_matches(&question));
            let line = lines.map(|line| line.trim_matches(['*', ' '])).find(|line| !line.is_empty())?;
            let bare = line.trim_matches(['.', '"', '“', '”', '\'', ' ']);
            let is_answer = !bare.is_empty() && !bare.eq_ignore_ascii_case(NO_ANSWER);
            let forms = [line, line.trim_end_matches('.'), bare];
            let places = forms.into_iter().map(|text| self.places(text)).find(|places| !places.is_empty());
            is_answer.then(|| Answer { role: &role.name, places: places.unwrap_or_default() })
        });
        Ok(answers.collect())
    }

    /// Strictly, an answer stands at its place nearest to the trigger. Leniently, as in the paper, at any.
    pub fn score(&self, answers: &[Answer], is_lenient: bool) -> Tally {
        let is_right = |answer: &&Answer| {
            let mut places = answer.places.iter().take(if is_lenient { usize::MAX } else { 1 });
            places.any(|&place| {
                let span = self.document.mention(place).span();
                self.gold.iter().any(|gold| gold.role == answer.role && gold.span == span)
            })
        };
        Tally {
            correct: answers.iter().filter(is_right).count(),
            predicted: answers.len(),
            gold: self.gold.len(),
        }
    }

    fn question(&self, role: &Role) -> String {
        role.template_question(&self.document.quote(self.trigger))
    }

    /// What every prompt shares comes first, so that it is read once.
    fn prompt(&self) -> String {
        format!(
            "Answer each question with the shortest span of the passage that answers it, copied exactly, or with \
             \"{NO_ANSWER}\" if the passage does not say. Write one numbered line a question, and nothing else.\n\n\
             Passage: {}\n\nQuestions:\n{}",
            self.document.quote(self.passage),
            self.numbered(|role| self.question(role))
        )
    }

    fn gold_reply(&self) -> String {
        self.numbered(|role| {
            self.gold_answer(role).map_or(NO_ANSWER.into(), |words| self.document.quote(words))
        })
    }

    fn gold_answer(&self, role: &Role) -> Option<WordSpan> {
        let arguments = self.gold.iter().filter(|argument| argument.role == role.name);
        arguments
            .filter_map(|it| self.document.words_of_chars(it.span))
            .find(|&words| self.passage.covers(words))
    }

    fn numbered(&self, line: impl Fn(&Role) -> String) -> String {
        let lines = self.roles.iter().zip(1..).map(|(role, number)| format!("{number}. {}", line(role)));
        Vec::from_iter(lines).join("\n")
    }

    fn form(&self) -> Form {
        let quote = |start, end| self.document.quote(WordSpan::new(start, end));
        let with_space = |word: usize| match word.checked_sub(1) {
            Some(before) => quote(before, word + 1).split_off(quote(before, word).len()),
            None => quote(0, 1),
        };
        let sentences = self.document.sentences().iter().filter(|sentence| sentence.overlaps(self.passage));
        let words = sentences.map(|it| it.start.max(self.passage.start)..it.end.min(self.passage.end));
        Form {
            leads: (1..=self.roles.len()).map(|number| format!("{number}.")).collect(),
            sentences: words.map(|words| words.map(with_space).collect()).collect(),
            longest: LONGEST_SPAN,
            refusal: NO_ANSWER.into(),
        }
    }

    /// Words are compared without their case and spaces, since a span alone may split into other words.
    fn places(&self, answer: &str) -> Vec<WordSpan> {
        let answer = Document::new(answer);
        let wanted: String =
            (0..answer.words().len()).map(|word| answer.spelling(word).to_lowercase()).collect();
        let words: Vec<_> =
            self.passage.range().map(|word| self.document.spelling(word).to_lowercase()).collect();
        let from = |start: usize| {
            let mut rest = wanted.as_str();
            let mut fitting = words[start..].iter().map_while(|word| {
                rest = rest.strip_prefix(word.as_str())?;
                Some(rest.is_empty())
            });
            let last = fitting.position(|is_whole| is_whole)?;
            Some(WordSpan::new(start, start + last + 1).after(self.passage.start))
        };
        let mut places: Vec<_> = (0..words.len()).filter_map(from).collect();
        places.sort_by_key(|it| {
            it.start.saturating_sub(self.trigger.end) + self.trigger.start.saturating_sub(it.end)
        });
        places
    }
}

/// Whole sentences, unless the trigger's own reaches farther.
fn passage_around(document: &Document, trigger: WordSpan) -> WordSpan {
    let (start, end) = (trigger.start.saturating_sub(REACH), document.words().len().min(trigger.end + REACH));
    let (first, last) = (document.sentence_of(start), document.sentence_of(end - 1));
    WordSpan::new(
        if first.start < start && first.end <= trigger.start { first.end } else { start },
        if last.end > end && last.start >= trigger.end { last.start } else { end },
    )
}

/// The lines of a reply for each question: from its number on, or without numbers if there is just one each.
fn lines_of(reply: &str, count: usize) -> Result<Vec<Vec<&str>>, Unparsed> {
    let lines: Vec<_> = reply.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let (mut parts, mut current) = (vec![Vec::new(); count], None);
    for &line in &lines {
        let numbered = split_number(line);
        current = numbered.map_or(current, |(number, _)| number.checked_sub(1));
        if let Some(part) = current.and_then(|index| parts.get_mut(index)) {
            part.push(numbered.map_or(line, |(_, rest)| rest));
        }
    }
    match parts.iter().all(Vec::is_empty) {
        false => Ok(parts),
        true if lines.len() == count => Ok(lines.into_iter().map(|line| vec![line]).collect()),
        true => Err(Unparsed),
    }
}

fn split_number(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.trim_start_matches('*').split_once(['.', ')', ':'])?;
    // "1.5 million" is no first answer.
    let number = number.parse().ok().filter(|_| !rest.starts_with(|c: char| c.is_ascii_digit()))?;
    Some((number, rest.trim_start_matches(['*', ' '])))
}
