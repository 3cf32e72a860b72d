//! The people that a sentence counts: "at least 12 passengers", "her daughter", "several others".

use super::lexicon::*;
use super::statements::harm_of;
use crate::dates;
use crate::number::{has_counter, number_at};
use crate::words::{List, Word, at, before};

/// No more words than this stand between a number and its noun.
const LONGEST_PHRASE: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub start: usize,
    pub end: usize,
    /// `None` for "several".
    pub count: Option<u64>,
    pub at_least: bool,
    pub kind: Kind,
    /// "Three others" are not those already named.
    pub is_further: bool,
    /// "Including two women" and "two of them" are.
    pub is_part: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Numbered,
    /// After "a" or "several".
    Introduced,
    /// After "his" or "her".
    Related,
    Bare,
}

pub fn groups(words: &[Word]) -> Vec<Group> {
    let mut groups = Vec::new();
    let (mut place, mut is_included) = (0, false);
    while place < words.len() {
        let word = at(words, place);
        let closes = AUXILIARY.has(word) || BREAK.has(word) || harm_of(word).is_some();
        is_included = INCLUDING.has(word)
            || word == "among" && at(words, place + 1) == "them"
            || is_included && !closes && (word, at(words, place + 1)) != (",", "and");
        match group_at(words, place) {
            Ok(mut group) => {
                group.is_part |= is_included && !group.is_further;
                place = group.end;
                groups.push(group);
            }
            Err(next) => place = next,
        }
    }
    groups
}

fn has_noun(list: &List, word: &str) -> bool {
    list.has(word) || word.strip_suffix('s').is_some_and(|word| list.has(word))
}

fn is_plural(word: &str) -> bool {
    word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us")
}

pub fn is_content(words: &[Word], place: usize) -> bool {
    let word = at(words, place);
    let lists =
        [&AND, &AUXILIARY, &PREPOSITION, &BREAK, &OTHER_FUNCTION, &ONE, &OWNER, &INCLUDING, &UNCERTAIN];
    word.starts_with(char::is_alphanumeric)
        && harm_of(word).is_none()
        && !lists.iter().any(|list| list.has(word))
        && number_at(words, place).is_none()
}

enum Noun {
    People {
        count: Option<u64>,
        end: usize,
    },
    Things,
    /// The words up to `end` are in no list.
    Unknown {
        end: usize,
    },
}

fn noun_from(words: &[Word], start: usize) -> Noun {
    let mut found = Noun::Unknown { end: start };
    for place in (start..start + LONGEST_PHRASE).take_while(|&place| is_content(words, place)) {
        let (word, end) = (at(words, place), place + 1);
        let is_person = matches!(found, Noun::People { .. });
        if at(words, end) == "'s" {
            break;
        } else if place == start && has_noun(&UNIT, word) {
            return Noun::Things;
        } else if has_noun(&THING, word) {
            if !is_person && (is_plural(word) || !word.is_ascii()) {
                return Noun::Things;
            }
            found = if is_person { found } else { Noun::Things };
        } else if PERSON.has(word) || PAIR.has(word) {
            found = Noun::People { count: Some(1 + u64::from(PAIR.has(word))), end };
        } else if PEOPLE.has(word) || has_noun(&PERSON, word) {
            // "crew member" is one person, and "अन्य लोग" one group.
            if !has_noun(&PERSON, at(words, end)) && !PEOPLE.has(at(words, end)) {
                return Noun::People { count: None, end };
            }
        } else if let Noun::Unknown { .. } = found {
            found = Noun::Unknown { end };
            if is_plural(word) && !words[place].is_capital {
                break;
            }
        } else if is_person && !words[place].is_capital && !before(words, place, 1).ends_with("-old") {
            break;
        }
    }
    found
}

/// The group that starts at a word, or else the place to look next.
fn group_at(words: &[Word], start: usize) -> Result<Group, usize> {
    let word = at(words, start);
    let group = |count, end, kind| Group {
        start,
        end,
        count,
        at_least: false,
        kind,
        is_further: words[start..end].iter().any(|word| FURTHER.has(&word.text)),
        is_part: false,
    };
    if let Some((count, after)) = number_at(words, start) {
        let is_over = AND_OVER.has(at(words, after + 1));
        let end =
            end_of_numbered(words, start, count, if is_over { after + 2 } else { after }).ok_or(after)?;
        let is_aside = word == "both" && matches!(before(words, start, 1), "," | "-" | "—");
        let is_part = is_aside
            || at(words, end) == "of" && matches!(at(words, end + 1), "them" | "whom" | "those" | "these");
        let count = if matches!(before(words, start, 1), "no" | "any") { 0 } else { count };
        let at_least = is_over || is_lower_bound(words, start);
        let group = Group { at_least, is_part, ..group(Some(count), end, Kind::Numbered) };
        return Ok(Group { start: start_of_number(words, start), ..group });
    }
    let kind = match word {
        _ if ONE.has(word) || VAGUE.has(word) || NOBODY.has(word) => Kind::Introduced,
        _ if OWNER.has(word) => Kind::Related,
        _ => Kind::Bare,
    };
    let next = start + usize::from(kind != Kind::Bare);
    if let Some(numbered) = number_at(words, next).and_then(|_| group_at(words, next).ok()) {
        return Ok(Group {
            start,
            kind: if kind == Kind::Related { kind } else { numbered.kind },
            ..numbered
        });
    }
    match noun_from(words, next + usize::from(VAGUE.has(word) && at(words, next) == "of")) {
        Noun::People { end, .. } | Noun::Unknown { end } if NOBODY.has(word) => Ok(group(Some(0), end, kind)),
        Noun::People { end, .. } | Noun::Unknown { end } if VAGUE.has(word) => Ok(group(None, end, kind)),
        Noun::People { end, .. } if ONE.has(word) && at(words, end - 1) == "personnel" => {
            Ok(group(Some(1), end, kind))
        }
        Noun::People { count, end } if kind != Kind::Bare || noun_is_near(words, start) => {
            Ok(group(count, end, kind))
        }
        Noun::Unknown { end } if word == "another" && end == next => Ok(group(Some(1), end, kind)),
        _ => Err(start + 1),
    }
}

/// A group with no article starts at its noun, or at the one word before that.
fn noun_is_near(words: &[Word], start: usize) -> bool {
    [start, start + 1]
        .iter()
        .any(|&place| [&PERSON, &PEOPLE, &PAIR].iter().any(|it| has_noun(it, at(words, place))))
}

/// `None` if the number counts something other than people.
fn end_of_numbered(words: &[Word], start: usize, count: u64, after: usize) -> Option<usize> {
    let (last, next) = (before(words, start, 1), at(words, after));
    let is_month = |word: &str| dates::month_named(word.trim_end_matches('.')).is_some();
    let is_counted = harm_of(last).is_some() || is_lower_bound(words, start);
    let is_year = (1800..2100).contains(&count) && !at(words, start).contains(',') && !is_counted;
    let is_age = last == "," && matches!(next, "," | ";" | "." | "");
    let is_clock = |place: usize| {
        at(words, place) == ":"
            && place > 0
            && [place - 1, place + 1].iter().all(|&it| at(words, it).parse::<u8>().is_ok())
    };
    if LABEL.has(last)
        || is_clock(after)
        || is_clock(start.saturating_sub(1))
        || is_age
        || is_month(next)
        || has_noun(&UNIT, next)
        || next.starts_with("year-")
    {
        return None;
    }
    match noun_from(words, after) {
        Noun::People { end, .. } => Some(end),
        _ if has_counter(at(words, after - 1)) => Some(after),
        Noun::Things => None,
        Noun::Unknown { .. } if is_year || is_month(last) || is_among_ages(words, start) => None,
        Noun::Unknown { end } if end == after => Some(end),
        Noun::Unknown { end } => {
            let is_harmed = harm_of(at(words, end)).is_some() || AUXILIARY.has(at(words, end));
            (is_harmed || at(words, after).is_ascii())
                .then_some(if is_harmed || is_plural(at(words, end - 1)) { end } else { after })
        }
    }
}

/// As in "aged 19, 22 and 24" or "aged between five and 12".
fn is_among_ages(words: &[Word], number: usize) -> bool {
    const LONGEST_LIST: usize = 24;
    let is_listed = |&place: &usize| {
        matches!(at(words, place), "," | "and" | "to" | "between" | "from")
            || number_at(words, place).is_some()
    };
    let opening = (0..number).rev().take(LONGEST_LIST).find(|place| !is_listed(place));
    opening.is_some_and(|place| matches!(at(words, place), "aged" | "ages"))
}

pub fn is_lower_bound(words: &[Word], number: usize) -> bool {
    let last = [3, 2, 1].map(|steps| before(words, number, steps));
    OVER.has(last[2])
        && !matches!(last[1], "less" | "fewer" | "ran" | "runs" | "run")
        && !matches!(last, ["no" | "not", "more", _])
        || last == ["कम", "से", "कम"]
}

/// Where "at least" or "about" starts.
pub fn start_of_number(words: &[Word], number: usize) -> usize {
    let start =
        (0..number).rev().take(3).take_while(|&place| ROUGHLY.has(at(words, place))).last().unwrap_or(number);
    let is_preposition =
        matches!(at(words, start), "at" | "as") && !matches!(at(words, start + 1), "least" | "many");
    if before(words, number, 2) == "से" && is_lower_bound(words, number) {
        number - 3
    } else {
        start + usize::from(is_preposition)
    }
}
