//! A report's telling words, as sets that are quick to compare.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use eventlens_events::{Document, Mention, WordSpan};
use eventlens_facts::words::{List, Word, words};
use eventlens_facts::{Date, month_and_day, weekday_in};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::everyday::{BEFORE_TITLE, NO_TITLE, VENUES};
use super::terms::{RAREST, Term, has, is_rare, name_terms, rarity, sorted, term};

/// A report tells of its own incident first and of the background later.
const FIRST_WORDS: usize = 400;
const LEAD_WORDS: usize = 60;
const MOST_NAMES: usize = 40;
const MOST_WORDS: usize = 128;
const MOST_WEIGHTED: usize = 48;

/// The table of rarities is of English, so other words that are no names are taken to be middling.
const INDIC_RARITY: u8 = RAREST / 2;

/// Each set is sorted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Wording {
    pub words: Vec<Term>,
    /// The words that say most of this report, each with its weight.
    pub weighted: Vec<(Term, u8)>,
    pub rare_names: Vec<Term>,
    /// The names in all the places that it gives for anything.
    pub localities: Vec<Term>,
    /// What its lead calls a storm or a volcano.
    pub titles: Vec<Term>,
    /// The city of its dateline, as in "MUMBAI:", if the text names it again.
    pub city: Option<Term>,
    /// Whether it says that the incident has gone on for days.
    pub goes_on: bool,
    /// The first that the lead names, as a dateline with no year does.
    pub month_and_day: Option<(i8, i8)>,
    /// That day, where a year follows it, as in "Updated: May 25, 2019".
    pub dateline: Option<Date>,
    /// The first time of day, in minutes from midnight.
    pub clock: Option<u16>,
    /// A bit for each of [`VENUES`] that the lead names.
    pub venues: u16,
    /// And one for each day of the week that it names, from Monday.
    pub weekdays: u16,
}

/// The mentions that the model has found in a report.
pub(super) struct Named<'a> {
    pub places: Vec<&'a Mention>,
    pub participants: &'a [Mention],
}

impl Wording {
    pub(super) fn of(document: &Document, part: WordSpan, named: Named) -> Self {
        let start = after_address(document, part);
        let part = WordSpan::new(start, part.end.min(start + FIRST_WORDS));
        let spellings = Vec::from_iter(part.range().map(|word| document.spelling(word)));
        let found = spellings.iter().enumerate().filter_map(|(place, it)| Some((term(it)?, place)));
        let found = Vec::from_iter(found);
        let names = names(&found, &spellings, &named);
        let lead = words(document, WordSpan::new(part.start, part.end.min(part.start + LEAD_WORDS)));
        // The injured of any incident are taken "to a hospital".
        let goal = |place: usize| lead[place.saturating_sub(3)..place].iter().any(|it| it.text == "to");
        let names_venue =
            |list: &List| (0..lead.len()).any(|place| has(list, &lead[place].text) && !goal(place));
        let titles = lead
            .windows(2)
            .filter(|it| BEFORE_TITLE.has(&it[0].text) && !has(&NO_TITLE, &it[1].text))
            .filter_map(|it| term(&it[1].text));
        let text = document.quote(part);
        let in_order = || found.iter().map(|it| it.0);
        let weekdays = spellings.iter().filter_map(|it| weekday_in(it));
        Self {
            words: first(in_order(), MOST_WORDS),
            weighted: weighted(&found, &spellings, &names),
            rare_names: first(in_order().filter(|&it| names.contains(&it) && is_rare(it)), MOST_NAMES),
            localities: first(named.places.iter().flat_map(|it| name_terms(&it.text)), MOST_NAMES),
            titles: sorted(titles.filter(|&it| names.contains(&it) && is_rare(it))),
            city: city(&spellings, &found),
            goes_on: goes_on(&text),
            month_and_day: month_and_day(&lead),
            dateline: dateline(&lead),
            clock: clock(&text),
            weekdays: weekdays.fold(0, |all, day| all | 1 << day.to_monday_zero_offset()),
            venues: (0..).zip(&VENUES).map(|(bit, list)| u16::from(names_venue(list)) << bit).sum(),
        }
    }
}

/// Hindi and Bengali have no capitals, so their names are the words of the model's mentions.
fn names(found: &[(Term, usize)], spellings: &[Cow<str>], named: &Named) -> HashSet<Term> {
    let (capitals, lower): (Vec<_>, Vec<_>) =
        found.iter().partition(|it| spellings[it.1].starts_with(char::is_uppercase));
    let lower: HashSet<Term> = lower.iter().map(|it: &(Term, usize)| it.0).collect();
    // A word that is also found in lower case has its capital from a headline or a sentence's start.
    let capitals = capitals.iter().map(|it| it.0).filter(|it| !lower.contains(it));
    let mentions = named.places.iter().copied().chain(named.participants);
    let indic = mentions.flat_map(|it| it.text.split_whitespace()).filter(|it| is_indic(it));
    capitals.chain(indic.flat_map(name_terms)).collect()
}

fn is_indic(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase())
}

/// A word weighs more the rarer it is, the sooner and the more often it comes, and if it is a name.
fn weighted(found: &[(Term, usize)], spellings: &[Cow<str>], names: &HashSet<Term>) -> Vec<(Term, u8)> {
    let mut counts = HashMap::<Term, (usize, f32)>::new();
    found.iter().for_each(|&(term, place)| counts.entry(term).or_insert((place, 0.0)).1 += 1.0);
    let weight = |(term, (place, count)): (Term, (usize, f32))| {
        let is_name = names.contains(&term);
        let rarity = if is_indic(&spellings[place]) && !is_name { INDIC_RARITY } else { rarity(term) };
        let salience = (1.0 + 0.7 * count.ln()) * (1.0 + 3.0 * (place as f32 / -45.0).exp());
        (term, (f32::from(rarity) * salience * if is_name { 1.5 } else { 1.0 }).round() as u8)
    };
    let mut weighted = Vec::from_iter(counts.into_iter().map(weight));
    weighted.sort_unstable_by_key(|&(term, weight)| (Reverse(weight), term));
    weighted.truncate(MOST_WEIGHTED);
    weighted.sort_unstable();
    weighted
}

fn dateline(lead: &[Word]) -> Option<Date> {
    let (month, day) = month_and_day(lead)?;
    let end = (1..=lead.len()).find(|&end| month_and_day(&lead[..end]).is_some())?;
    let year = lead[end..]
        .iter()
        .find(|it| it.text != ",")?
        .text
        .parse()
        .ok()
        .filter(|it| (1900..2200).contains(it))?;
    Date::new(year, month, day).ok()
}

/// A dateline alone may only say where the bureau is.
fn city(spellings: &[Cow<str>], found: &[(Term, usize)]) -> Option<Term> {
    let is_dateline = |&&(_, place): &&(Term, usize)| {
        spellings[place].chars().all(char::is_uppercase)
            && spellings.get(place + 1).is_some_and(|next| [":", "(", "-", "–", "—"].contains(&&**next))
    };
    let &(city, _) = found.iter().take_while(|it| it.1 < LEAD_WORDS).find(is_dateline)?;
    (found.iter().filter(|it| it.0 == city).count() > 1).then_some(city)
}

fn goes_on(text: &str) -> bool {
    static DURATION: LazyLock<Regex> = LazyLock::new(|| {
        let day = "(second|third|fourth|fifth) ((straight|consecutive|successive) )?day";
        let length = "((two|three|four|five|[2-5])-day|[2-9][0-9]-hour)(-long)?";
        let strife =
            "assault|battle|blaze|bombardment|encounter|fire|gunfight|offensive|operation|siege|stand-?off";
        Regex::new(&format!(r"(?i-u)\b({day}|{length} ({strife}))\b")).expect("the pattern is valid")
    });
    DURATION.is_match(text)
}

fn clock(text: &str) -> Option<u16> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\b(1[0-2]|0?[1-9])(?:[.:]([0-5][0-9]))? ?([ap])\.?m\b")
            .expect("the pattern is valid")
    });
    let parts = TIME.captures(text)?;
    let number = |part| parts.get(part).and_then(|it| it.as_str().parse::<u16>().ok()).unwrap_or(0);
    Some((number(1) % 12 + if parts[3].eq_ignore_ascii_case("p") { 12 } else { 0 }) * 60 + number(2))
}

/// A saved page may start with its address, which spells its names in lower case.
fn after_address(document: &Document, part: WordSpan) -> usize {
    let words = &document.words()[part.range()];
    let address = part.range().take(4).position(|word| document.spelling(word).starts_with("http"));
    let end =
        address.and_then(|first| (first + 1..words.len()).find(|&it| words[it - 1].end < words[it].start));
    part.start + end.unwrap_or(0)
}

fn first(terms: impl Iterator<Item = Term>, most: usize) -> Vec<Term> {
    let mut seen = HashSet::new();
    sorted(terms.filter(|&term| seen.insert(term)).take(most))
}
