//! What one sentence says of a toll: each word of harm with the people that it is said of.

use eventlens_events::{Harm, WordSpan};

use super::groups::{Group, Kind, groups, is_content, is_lower_bound, start_of_number};
use super::lexicon::*;
use crate::number::number_at;
use crate::words::{List, Word, at, before};

/// A subject stands at most this many words before its verb, and a toll's number as many after "toll".
const REACH: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub harm: Harm,
    /// `None` for "several".
    pub count: Option<u64>,
    pub at_least: bool,
    pub weight: Weight,
    /// In the document.
    pub span: WordSpan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// "The driver died" or "two of them died" says nothing of the rest.
    Partial,
    Whole,
    /// "The death toll rose to 12."
    Total,
}

pub fn harm_of(word: &str) -> Option<Harm> {
    match word {
        _ if KILLS.has(word) || KILLED.has(word) || DIED.has(word) || CASUALTIES.has(word) => {
            Some(Harm::Dead)
        }
        _ if INJURES.has(word) || INJURED.has(word) || HURT.has(word) => Some(Harm::Injured),
        _ => MISSING.has(word).then_some(Harm::Missing),
    }
}

pub fn statements(words: Vec<Word>) -> Vec<Statement> {
    let words = without_brackets(words);
    let mut reader = Reader { groups: groups(&words), words: &words, taken: 0, found: Vec::new() };
    (0..words.len()).for_each(|place| reader.read(place));
    reader.found
}

/// Brackets hold ages and abbreviations.
fn without_brackets(mut words: Vec<Word>) -> Vec<Word> {
    let mut inside = 0..0;
    let texts: Vec<_> = words.iter().map(|word| word.text.clone()).collect();
    let mut places = 0..;
    words.retain(|word| {
        let place = places.next().unwrap_or_default();
        if word.text == "(" {
            inside =
                place..place + texts[place..].iter().take(6).position(|it| it == ")").map_or(0, |it| it + 1);
        }
        !inside.contains(&place)
    });
    words
}

struct Reader<'a> {
    words: &'a [Word],
    groups: Vec<Group>,
    /// The words before this belong to earlier statements.
    taken: usize,
    found: Vec<Statement>,
}

impl Reader<'_> {
    fn read(&mut self, place: usize) {
        let words = self.words;
        let word = at(words, place);
        if place < self.taken {
        } else if COUNT.has(word) || word == "number" && at(words, place + 1) == "of" {
            self.read_total(place);
        } else if self.is_denied(place) {
            let harms = if CASUALTIES.has(word) {
                vec![Harm::Dead, Harm::Injured]
            } else {
                Vec::from_iter(harm_of(word))
            };
            harms
                .into_iter()
                .for_each(|harm| self.state(harm, Some(0), false, Weight::Partial, place, place + 1));
        } else if let Some(harm) = harm_of(word).filter(|_| self.is_asserted(place)) {
            self.read_harm(harm, place);
        }
    }

    /// "No injuries", "no loss of life", "कोई हताहत नहीं". "No word of injuries" only says that nobody knows.
    fn is_denied(&self, place: usize) -> bool {
        let (words, word) = (self.words, at(self.words, place));
        let last = [3, 2, 1].map(|steps| before(words, place, steps));
        let next = || (1..=3).map(|steps| at(words, place + steps));
        let is_unknown = next().any(|it| matches!(it, "immediately" | "खबर" | "सूचना" | "খবর"));
        let is_listed = last[0] == "no" && last[2] == "or" || self.is_neither(place);
        let is_english = last[2] == "no" || last == ["no", "loss", "of"] || is_listed;
        let is_indic =
            !word.is_ascii() && next().take(2).any(|it| matches!(it, "नहीं" | "হননি" | "হযনি" | "যাননি"));
        harm_of(word).is_some() && !is_unknown && (is_english || is_indic)
    }

    /// Either verb of "no one was killed or injured".
    fn is_neither(&self, place: usize) -> bool {
        let words = self.words;
        let first = if before(words, place, 1) == "or" { place.saturating_sub(2) } else { place };
        at(words, first + 1) == "or"
            && AUXILIARY.has(before(words, first, 1))
            && [2, 3].iter().any(|&steps| NOBODY.has(before(words, first, steps)))
    }

    fn is_asserted(&self, place: usize) -> bool {
        let words = self.words;
        let (last, word, next) = (before(words, place, 1), at(words, place), at(words, place + 1));
        let is_near = |list: &List| (1..=3).any(|steps| list.has(before(words, place, steps)));
        let is_feared = is_near(&UNCERTAIN)
            || !word.is_ascii() && (1..=3).any(|steps| UNCERTAIN.has(at(words, place + steps)));
        // "The injured", "succumbed to his injuries" and "fighting for their lives" count nobody.
        let is_adjective = matches!(last, "the" | "those" | "a" | "an") && next != "of";
        let is_cause = HURT.has(word)
            && (1..=4).any(|steps| matches!(before(words, place, steps), "succumbed" | "died"));
        let is_living = matches!(word, "life" | "lives")
            && !(1..=3).any(|steps| is_loss(before(words, place, steps)))
            && !(1..=3).any(|steps| is_loss(at(words, place + steps)));
        let is_either = next == "or" && harm_of(at(words, place + 2)).is_some() || last == "or";
        let is_tactic = word == "suicide" && !last.starts_with("commit");
        !(is_feared
            || is_tactic
            || is_adjective
            || is_cause
            || is_living
            || is_either
            || CASUALTIES.has(word)
            || COUNT.has(next)
            || last == "not")
    }

    fn read_total(&mut self, place: usize) {
        let words = self.words;
        let near = || (place.saturating_sub(3)..place + 4).map(|place| at(words, place));
        let harm = match at(words, place) {
            "toll" if matches!(at(words, place + 1), "plaza" | "booth" | "gate" | "road") => None,
            "toll" => Some(if THE_INJURED.has(before(words, place, 1)) { Harm::Injured } else { Harm::Dead }),
            "number" => near().skip(5).find_map(harm_of),
            _ if near().take(3).any(|word| THE_INJURED.has(word)) => Some(Harm::Injured),
            _ => near().take(3).any(|word| THE_DEAD.has(word)).then_some(Harm::Dead),
        };
        let ahead =
            (place + 1..words.len().min(place + REACH)).take_while(|&it| !UNCERTAIN.has(at(words, it)));
        let mut numbers = ahead.filter_map(|start| Some((start, number_at(words, start)?)));
        let total = numbers.find(|&(start, (_, end))| {
            let is_reached =
                [start, start_of_number(words, start)].iter().any(|&it| REACHES.has(before(words, it, 1)));
            (is_reached || start == place + 1 || !at(words, place).is_ascii()) && !UNIT.has(at(words, end))
        });
        if let Some((harm, (start, (count, end)))) = harm.zip(total) {
            self.state(harm, Some(count), is_lower_bound(words, start), Weight::Total, place, end);
        }
    }

    fn read_harm(&mut self, harm: Harm, place: usize) {
        let words = self.words;
        let (last, word) = (before(words, place, 1), at(words, place));
        let is_active = KILLS.has(word) || INJURES.has(word);
        let (subject, object) = (self.subject(place), self.object(place));
        let is_ambiguous = KILLED.has(word) || INJURED.has(word);
        let is_passive = word.is_ascii()
            && AUXILIARY.has(last)
            && !matches!(last, "has" | "have" | "had" | "also" | "reportedly");
        let victims = match (subject.last(), object.last()) {
            _ if is_active || at(words, place + 1) == "of" && NOUN.has(word) => object,
            (Some(group), _)
                if NOUN.has(word)
                    && !is_loss(before(words, place, 2))
                    && last != "to"
                    && group.end < place =>
            {
                vec![]
            }
            (_, Some(_)) if !is_ambiguous || is_passive => subject,
            (None, Some(_)) => object,
            // "Gunmen killed five" has an object. In "3 killed 5 injured" the five belong to the next word.
            (Some(group), Some(next)) => {
                let is_spoken_for =
                    harm_of(at(words, next.end)).is_some() || AUXILIARY.has(at(words, next.end));
                let is_adjacent = group.end == place && group.kind == Kind::Numbered;
                let is_subject = is_spoken_for
                    || next.kind == Kind::Bare && is_adjacent
                    || !word.is_ascii() && is_adjacent;
                if is_subject { subject } else { object }
            }
            _ => subject,
        };
        let as_many = (1..=4)
            .any(|steps| (before(words, place, steps + 1), before(words, place, steps)) == ("as", "many"));
        match (&victims[..], self.found.last().copied()) {
            (_, Some(earlier)) if as_many && victims.iter().all(|group| group.count.is_none()) => {
                self.state(harm, earlier.count, earlier.at_least, earlier.weight, place, place + 1);
            }
            ([], _) if self.is_of_one(place) => {
                self.state(harm, Some(1), false, Weight::Partial, place, place + 1);
            }
            ([], _) => {}
            _ => self.state_of(harm, &victims, place),
        }
    }

    /// "Ana Ruiz died", "a Peruvian was hurt" and "killing him" have no known noun, but their grammar is singular.
    fn is_of_one(&self, place: usize) -> bool {
        let (words, word) = (self.words, at(self.words, place));
        let is_verbal = |it: usize| {
            AUXILIARY.has(at(words, it)) || BETWEEN.has(at(words, it)) || at(words, it).ends_with("ly")
        };
        let Some(subject) = (0..place).rev().take(5).find(|&it| !is_verbal(it)) else { return false };
        let has = |list: &List, from: usize| words[from..place].iter().any(|it| list.has(&it.text));
        let (noun, clause) = (at(words, subject), subject.saturating_sub(3));
        let is_singular = !noun.ends_with('s') && !has(&NOT_ONE, clause) && !THING.has(noun);
        // A headline leaves out its "was".
        let is_headline = self.found.is_empty()
            && matches!(word, "killed" | "injured")
            && PREPOSITION.has(at(words, place + 1))
            && is_content(words, subject);
        let is_named = words[subject].is_capital || matches!(noun, "he" | "she");
        let is_said = at(words, subject + 1) == "was" && !NOUN.has(word)
            || is_named && matches!(word, "died" | "succumbed");
        word == "dies" || at(words, place + 1) == "him" || is_singular && (is_said || is_headline)
    }

    fn state_of(&mut self, harm: Harm, victims: &[Group], place: usize) {
        let (first, last) = (victims[0], victims[victims.len() - 1]);
        let mut count = victims.iter().filter_map(|group| group.count).reduce(u64::saturating_add);
        let mut at_least = victims.iter().any(|group| group.at_least || group.count.is_none());
        if before(self.words, first.start, 1) == "between" && victims.len() > 1 {
            (count, at_least) = (first.count, true);
        }
        let is_definite = first.kind == Kind::Bare && first.start > 0
            || first.kind == Kind::Related && first.count < Some(2);
        let is_partial = first.is_part || is_definite && victims.len() == 1 || count == Some(0);
        // "Two died on the spot and three others died in hospital."
        // An equal count with no "and" may only repeat a headline.
        let is_added = |earlier: &&Statement| {
            earlier.harm == harm
                && first.is_further
                && (earlier.count != count || joins(self.words, first.start))
        };
        if let Some(earlier) = self.found.last().filter(is_added) {
            at_least |= earlier.at_least;
            count = [earlier.count, count].into_iter().flatten().reduce(u64::saturating_add);
        }
        let weight = if is_partial { Weight::Partial } else { Weight::Whole };
        self.state(harm, count, at_least, weight, first.start.min(place), last.end.max(place + 1));
    }

    fn state(
        &mut self,
        harm: Harm,
        count: Option<u64>,
        at_least: bool,
        weight: Weight,
        start: usize,
        end: usize,
    ) {
        let span = WordSpan::new(self.words[start].span.start, self.words[end - 1].span.end);
        self.found.push(Statement { harm, count, at_least, weight, span });
        self.taken = end;
    }

    /// The people named right after a word, with those joined to them by "and".
    fn object(&self, place: usize) -> Vec<Group> {
        let words = self.words;
        let is_skipped =
            |word: &str| word == "of" || word == "the" || !word.is_ascii() && AUXILIARY.has(word);
        let start = (place + 1..).find(|&it| !is_skipped(at(words, it))).unwrap_or(place);
        let Some(first) = self.groups.iter().position(|group| (place + 1..=start).contains(&group.start))
        else {
            return Vec::new();
        };
        let is_subject = |group: &Group| {
            let next =
                (group.end..).map(|it| at(words, it)).find(|word| !word.ends_with("ly")).unwrap_or_default();
            AUXILIARY.has(next) && next.is_ascii()
                || harm_of(next).is_some()
                || matches!(next, "sustained" | "suffered")
        };
        let joined = self.groups[first..]
            .windows(2)
            .take_while(|it| self.are_joined(&it[0], &it[1]) && !is_subject(&it[1]));
        self.listed(&self.groups[first..=first + joined.count()])
    }

    /// The people named before a word in its clause.
    fn subject(&self, place: usize) -> Vec<Group> {
        let words = self.words;
        let is_inside = |it: usize| self.groups.iter().any(|group| (group.start..group.end).contains(&it));
        let clause =
            (0..place).rev().find(|&it| BREAK.has(at(words, it)) && !is_inside(it)).map_or(0, |it| it + 1);
        let is_free = |group: &&Group| group.start >= clause.max(self.taken) && group.end <= place;
        let free: Vec<Group> = self.groups.iter().filter(is_free).copied().collect();
        let reach = if at(words, place).is_ascii() { REACH } else { REACH / 2 };
        let is_near = |group: &Group| place - group.end <= reach;
        let is_governed = |group: &Group| {
            let last = before(words, group.start, 1);
            last.is_ascii() && PREPOSITION.has(last) && !joins(words, group.start)
        };
        // In "26 sailors, two of whom were hurt" the verb is said of the part.
        let is_part_of = |it: &&Group| it.is_part && at(words, it.end) == "of" && place - it.end <= 5;
        let is_unbroken = |it: &&Group| !words[it.end..place].iter().any(|word| word.text == ",");
        if let Some(part) = free.last().filter(is_part_of).filter(is_unbroken) {
            return vec![*part];
        }
        // "Five members of a family" and "two people riding with a friend" are their first group.
        let last = (free
            .iter()
            .rposition(|it| is_near(it) && !it.is_part && !is_governed(it) && it.kind != Kind::Bare))
        .filter(|&it| {
            free[it + 1..].iter().all(|next| next.is_part || is_governed(next) || !joins(words, next.start))
        })
        .or_else(|| free.iter().rposition(|it| is_near(it) && !it.is_part && !is_governed(it)))
        .or_else(|| free.iter().rposition(|it| place - it.end <= 4));
        let Some(last) = last else { return Vec::new() };
        let joined = free[..=last].windows(2).rev().take_while(|it| self.are_joined(&it[0], &it[1])).count();
        self.listed(&free[last - joined..=last])
    }

    fn are_joined(&self, first: &Group, second: &Group) -> bool {
        let between = &self.words[first.end..second.start.max(first.end)];
        let Some((link, rest)) = between.split_last() else { return false };
        let is_age = |word: &Word| word.text == "aged" || number_at(std::slice::from_ref(word), 0).is_some();
        let is_aside = |word: &Word| word.is_capital || word.text == "," || is_age(word);
        let is_phrase = |word: &Word| {
            !AUXILIARY.has(&word.text) && !word.text.ends_with("ed") && harm_of(&word.text).is_none()
        };
        let points_back = second.kind == Kind::Related || second.is_further;
        let is_close =
            rest.iter().all(is_aside) || points_back && rest.len() < 8 && rest.iter().all(is_phrase);
        first.is_part == second.is_part
            && is_close
            && (joins(self.words, second.start) || link.text == "," || link.text == "-" && rest.is_empty())
    }

    /// Commas alone may only rename, as in "a man, a farmer,". A headline lists with them.
    fn listed(&self, groups: &[Group]) -> Vec<Group> {
        let is_list = groups[1..].iter().any(|group| joins(self.words, group.start));
        let is_renaming = |group: &Group| {
            group.count == Some(1) && [group, &groups[0]].iter().any(|it| it.kind == Kind::Introduced)
        };
        let rest = groups[1..].iter().filter(|group| is_list || !is_renaming(group));
        groups[..1].iter().chain(rest).copied().collect()
    }
}

/// Whether "and" or "along with" stands before a word.
fn joins(words: &[Word], place: usize) -> bool {
    AND.has(before(words, place, 1)) || [2, 1].map(|steps| before(words, place, steps)) == ["along", "with"]
}

fn is_loss(word: &str) -> bool {
    matches!(word, "lost" | "lose" | "loses" | "losing" | "claimed" | "claims" | "claiming" | "took" | "cost")
}
