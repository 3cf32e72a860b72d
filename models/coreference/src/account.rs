//! What one mention of an event says, in a form that is quick to compare.

use eventlens_events::{Argument, Document, Event, Modality, WordSpan};
use eventlens_facts::words::{Word, words};
use eventlens_facts::{dates, lists, number_at, weekday_in};

/// Only so many letters count, which makes "Yemen" and "Yemeni" one word.
const STEM: usize = 5;

/// How many words may stand between an article and its noun.
const MODIFIERS: usize = 2;

/// How many words are searched for "in another incident" or "days after".
const CLAUSE: usize = 8;

lists! {
    DEFINITE = "the this that these those 's his her its their";
    INDEFINITE = "a an";
    ANOTHER = "another other second third separate separately similar previous earlier unrelated fresh";
    /// After "In another" or "In a separate".
    OCCASION = "incident accident attack case mishap development";
    /// Before "after", these bring in an earlier incident.
    PERIODS = "days weeks months years";
    LONG_AGO = "year years month months ago";
    /// These say nothing of who or where.
    EMPTY = "the a an this that these those of in at on to for from with by near and or as 's is was were are had has \
        have been he him his she her they them their it its we us our i me my who which least more than about nearly \
        some several many other others people person persons here there killed killing kills dead died injured";
}

/// How the words before a trigger bring it in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reference {
    /// "the blast"
    Definite,
    /// "a blast"
    Indefinite,
    /// "a second blast"
    Another,
    Plain,
}

pub(crate) struct Account {
    trigger: WordSpan,
    pub trigger_stem: String,
    /// Counted from 0.
    pub sentence: usize,
    pub reference: Reference,
    pub is_actual: bool,
    time: Time,
    roles: Vec<Role>,
}

#[derive(Default)]
struct Time {
    date: Option<String>,
    weekday: Option<i8>,
    month: Option<i8>,
    year: Option<u16>,
    is_long_ago: bool,
}

/// All the arguments of one role.
#[derive(Default)]
struct Role {
    name: String,
    /// The names are among them.
    words: Vec<String>,
    names: Vec<String>,
    numbers: Vec<u64>,
}

/// Counts of the roles that two accounts both fill.
#[derive(Default)]
pub(crate) struct Comparison {
    pub agreeing: usize,
    /// Of time and place, which all the events of a story share.
    pub same_setting: usize,
    /// In words that may yet mean the same.
    pub differing: usize,
    pub other_names: usize,
    pub other_numbers: usize,
}

impl Account {
    pub fn of(event: &Event, document: &Document) -> Self {
        let trigger = document.words_of_chars(event.trigger.span()).unwrap_or_default();
        let last_word = event.trigger.text.split_whitespace().next_back().unwrap_or_default();
        let mut account = Self {
            trigger,
            trigger_stem: last_word.to_lowercase().chars().take(STEM - 1).collect(),
            sentence: document.sentences().partition_point(|it| it.end <= trigger.start),
            reference: if trigger.is_empty() { Reference::Plain } else { reference(document, trigger) },
            is_actual: matches!(event.modality, None | Some(Modality::Actual)),
            time: Time { date: event.date.clone(), ..Time::default() },
            roles: Vec::new(),
        };
        event.arguments.iter().for_each(|argument| account.add(argument, document));
        account
    }

    fn add(&mut self, Argument { role, mention, refers_to, .. }: &Argument, document: &Document) {
        let Some(span) = document.words_of_chars(refers_to.as_ref().unwrap_or(mention).span()) else {
            return;
        };
        let (name, words) = (role.to_lowercase(), words(document, span));
        if name == "time" {
            self.time.add(&words);
        }
        let index = self.roles.iter().position(|it| it.name == name).unwrap_or(self.roles.len());
        self.roles.extend((index == self.roles.len()).then(|| Role { name, ..Role::default() }));
        self.roles[index].add(&words, document);
    }

    /// Whether the two triggers are one phrase.
    pub fn follows(&self, earlier: &Self) -> bool {
        self.sentence == earlier.sentence && self.trigger.start <= earlier.trigger.end
    }

    pub fn time_conflicts_with(&self, other: &Self) -> bool {
        fn differ<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
            one.is_some() && other.is_some() && one != other
        }
        let (a, b) = (&self.time, &other.time);
        let is_older = |a: &Time, b: &Time| a.is_long_ago && !b.is_long_ago && b.weekday.is_some();
        differ(&a.date, &b.date)
            || differ(&a.weekday, &b.weekday)
            || differ(&a.month, &b.month)
            || differ(&a.year, &b.year)
            || is_older(a, b)
            || is_older(b, a)
    }

    /// Against all that earlier mentions of an incident have said.
    pub fn compare<'a>(&self, earlier: impl Iterator<Item = &'a Self>) -> Comparison {
        let (known, mut counts) = (Vec::from_iter(earlier.flat_map(|it| &it.roles)), Comparison::default());
        let has_same_count = |role: &Role| {
            !role.is_setting()
                && known.iter().any(|it| it.name == role.name && overlap(&it.numbers, &role.numbers))
        };
        // With as many victims, another place is more likely a part of the first.
        let ignores_place = self.roles.iter().any(has_same_count);
        for role in &self.roles {
            let alike = Vec::from_iter(known.iter().filter(|it| it.name == role.name));
            let clash = |of: fn(&Role) -> bool, is_shared: bool| {
                of(role) && alike.iter().any(|it| of(it)) && !is_shared
            };
            let same_number = alike.iter().any(|it| overlap(&it.numbers, &role.numbers));
            // A name may come back in another role, as a place does as a target.
            let same_name = known.iter().any(|it| overlap(&it.words, &role.names))
                || alike.iter().any(|it| overlap(&it.names, &role.words));
            let tells_apart = role.name != "time" && !(role.name == "place" && ignores_place);
            let agrees = same_number || alike.iter().any(|it| overlap(&it.words, &role.words));
            match () {
                () if tells_apart && clash(|it| !it.names.is_empty(), same_name) => counts.other_names += 1,
                () if role.is_setting() => counts.same_setting += usize::from(agrees),
                () if clash(|it| !it.numbers.is_empty(), same_number || same_name) => {
                    counts.other_numbers += 1
                }
                () if agrees => counts.agreeing += 1,
                () => counts.differing += usize::from(clash(|it| !it.words.is_empty(), false)),
            }
        }
        counts
    }
}

fn overlap<T: PartialEq>(one: &[T], other: &[T]) -> bool {
    one.iter().any(|it| other.contains(it))
}

impl Role {
    fn is_setting(&self) -> bool {
        matches!(&*self.name, "time" | "place")
    }

    fn add(&mut self, words: &[Word], document: &Document) {
        let mut place = 0;
        while let Some(word) = words.get(place) {
            let number = number_at(words, place);
            self.numbers.extend(number.map(|it| it.0));
            if number.is_none() && word.text.starts_with(char::is_alphanumeric) && !EMPTY.has(&word.text) {
                let singular = word.text.strip_suffix('s').unwrap_or(&word.text);
                let stem: String = singular.chars().take(STEM).collect();
                // Alone, the first word of a sentence has its capital whatever it is.
                let is_first = document.sentence_of(word.span.start).start == word.span.start;
                let is_name =
                    word.is_capital && (!is_first || words.get(place + 1).is_some_and(|it| it.is_capital));
                self.names.extend(is_name.then(|| stem.clone()));
                self.words.push(stem);
            }
            place = number.map_or(place + 1, |it| it.1);
        }
    }
}

impl Time {
    fn add(&mut self, words: &[Word]) {
        for Word { text, is_capital, .. } in words {
            let year = text.parse().ok().filter(|year| (1000..2200).contains(year));
            self.weekday = self.weekday.or(weekday_in(text).map(|day| day.to_monday_zero_offset()));
            self.month = self.month.or(dates::month_named(text).filter(|_| *is_capital));
            self.year = self.year.or(year);
            self.is_long_ago |= year.is_some() && words.len() <= 2 || LONG_AGO.has(text);
        }
    }
}

/// Some corpora take the article into the trigger.
fn reference(document: &Document, trigger: WordSpan) -> Reference {
    let sentence = document.sentence_of(trigger.start);
    let opening = words(document, WordSpan::new(sentence.start, trigger.start.min(sentence.start + CLAUSE)));
    let clause = words(
        document,
        WordSpan::new(sentence.start.max(trigger.start.saturating_sub(CLAUSE)), trigger.start),
    );
    if opening.windows(2).any(|it| ANOTHER.has(&it[0].text) && OCCASION.has(&it[1].text))
        || clause.windows(2).any(|it| PERIODS.has(&it[0].text) && it[1].text == "after")
    {
        return Reference::Another;
    }
    let start = sentence.start.max(trigger.start.saturating_sub(MODIFIERS + 1));
    let before = words(document, WordSpan::new(start, trigger.start + 1));
    // With "the soldiers died", the article is not the trigger's.
    let is_verb = document.spelling(trigger.end - 1).ends_with("ed");
    for word in before.iter().rev().map(|word| &*word.text).filter(|_| !is_verb) {
        match word {
            _ if ANOTHER.has(word) => return Reference::Another,
            _ if DEFINITE.has(word) => return Reference::Definite,
            _ if INDEFINITE.has(word) => return Reference::Indefinite,
            _ if EMPTY.has(word) || !word.starts_with(char::is_alphanumeric) => break,
            _ => {}
        }
    }
    Reference::Plain
}
