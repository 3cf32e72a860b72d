//! The day that some time words name. Words that name a longer or vaguer time give none.

use eventlens_events::{Document, Event, Mention, Modality, WordSpan};
use jiff::Span;
use jiff::civil::{Date, Weekday};

use crate::number::number_at;
use crate::tense::{Tense, tense};
use crate::words::{Word, at, before, sentences_round, words};
use crate::{dates, lists};

/// A day without a year that comes out further off than this was more likely meant the other way.
const FURTHEST_DAYS: i32 = 335;

lists! {
    LAST = "last past पिछले पिछली बीते बीती गत গত";
    NEXT = "next coming अगले आगामी আগামী";
    /// Before a weekday, these make it some other day than this week's.
    NOT_THIS_WEEK = "every each easter good palm ash black bloody super first second third fourth that previous following \
        हर প্রতি";
    WEEK = "week हफ्ते सप्ताह সপ্তাহ*";
    YEAR = "year साल वर्ष বছর*";
    LONGER = "month months years weeks महीने माह মাস*";
    DAYS = "day days दिन দিন";
    AGO = "ago पहले আগে";
    NIGHT = "night evening रात शाम রাত* সন্ধ্যা*";
    PART_OF_DAY = "morning afternoon evening";
    TODAY = "today tonight आज আজ আজই আজকে*";
    YESTERDAY = "yesterday গতকাল*";
    TOMORROW = "tomorrow আগামীকাল*";
    ONE_DAY_OFF = "कल কাল কালই কালকে* কালের";
    TWO_DAYS_OFF = "परसों পরশু*";
}

/// The day of a time that a document mentions. Without the document's date, only a full date gives one.
pub fn day_of(time: &Mention, document: &Document, written: Option<Date>) -> Option<Date> {
    day_of_event(time, None, document, written)
}

/// The day of the week that some words name. It tells two undated reports apart.
pub fn weekday_in(text: &str) -> Option<Weekday> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() || c == '’');
    words.map(crate::words::plain).find_map(|word| dates::weekday(&word))
}

pub(crate) fn day_of_event(
    time: &Mention,
    event: Option<&Event>,
    document: &Document,
    written: Option<Date>,
) -> Option<Date> {
    let span = document.words_of_chars(time.span())?;
    let sentence = words(document, sentences_round(document, span));
    let place_of = |word| sentence.partition_point(|it| it.span.end <= word);
    let (start, end) = widened(&sentence, place_of(span.start), place_of(span.end - 1) + 1);
    let quote = document.quote(WordSpan::new(sentence[start].span.start, sentence[end - 1].span.end));
    if let Ok(date) = dates::parse(&quote, None) {
        return Some(date);
    }
    let trigger = event.and_then(|event| document.words_of_chars(event.trigger.span()));
    let is_denied = trigger.is_some_and(|it| {
        (1..=3).any(|steps| matches!(before(&sentence, place_of(it.start), steps), "no" | "not" | "nobody"))
    });
    let trigger = trigger.map(|it| place_of(it.end)).filter(|&place| place < sentence.len());
    let is_planned = !is_denied && event.is_some_and(|event| event.modality == Some(Modality::Other));
    let otherwise = if is_planned { Tense::Future } else { Tense::Past };
    let tense = tense(&sentence, start, end.max(trigger.unwrap_or(0))).unwrap_or(otherwise);
    Time { words: &sentence[start..end], tense }.day(written)
}

/// A model's "Tuesday" or "March 5" may leave out the "last" or the year that decides it.
fn widened(sentence: &[Word], mut start: usize, mut end: usize) -> (usize, usize) {
    let is_shift = |word| LAST.has(word) || NEXT.has(word);
    let last = before(sentence, start, 1);
    start -= usize::from(is_shift(last) || NOT_THIS_WEEK.has(last));
    let next = end + usize::from(matches!(at(sentence, end), "," | "of"));
    if year(at(sentence, next)).is_some() && sentence[start..end].iter().any(|it| month(it).is_some()) {
        end = next + 1;
    } else if is_shift(at(sentence, next))
        && [&WEEK, &YEAR, &LONGER].iter().any(|it| it.has(at(sentence, next + 1)))
    {
        end = next + 2;
    }
    (start, end)
}

fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| (1000..2200).contains(year))
}

fn month(word: &Word) -> Option<i8> {
    let is_verb = !word.is_capital && matches!(&*word.text, "may" | "march" | "mar");
    dates::month_named(word.text.trim_end_matches('.')).filter(|_| !is_verb)
}

fn day_of_month(word: &str) -> Option<i8> {
    let endings = ["st", "nd", "rd", "th", "ই", "শে", "লা", "রা", "ঠা"];
    let digits = endings.iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    digits.parse().ok().filter(|day| (1..=31).contains(day))
}

/// The first month and day that some words name, with or without a year.
pub fn month_and_day(words: &[Word]) -> Option<(i8, i8)> {
    words.iter().enumerate().find_map(|(place, word)| {
        let month = month(word)?;
        let steps = if before(words, place, 1) == "of" { 2 } else { 1 };
        let next = place + if matches!(at(words, place + 1), "the" | ".") { 2 } else { 1 };
        Some((month, day_of_month(before(words, place, steps)).or(day_of_month(at(words, next)))?))
    })
}

struct Time<'a> {
    words: &'a [Word],
    tense: Tense,
}

impl Time<'_> {
    fn day(&self, written: Option<Date>) -> Option<Date> {
        let year = self.words.iter().find_map(|word| year(&word.text));
        if let Some((month, day)) = month_and_day(self.words) {
            return match year {
                Some(year) => Date::new(year, month, day).ok(),
                None => self.in_nearest_year(month, day, written?),
            };
        }
        let is_longer = |word: &Word| month(word).is_some() || YEAR.has(&word.text) || LONGER.has(&word.text);
        if year.is_some() || self.words.iter().any(is_longer) {
            return None;
        }
        let written = written?;
        let days = self.days_to_weekday(written).or_else(|| self.days_off())?;
        written.checked_add(Span::new().try_days(days).ok()?).ok()
    }

    fn in_nearest_year(&self, month: i8, day: i8, written: Date) -> Option<Date> {
        let in_year = |years: i16| Date::new(written.year() + years, month, day).ok();
        if let Some(place) = self.words.iter().position(|word| YEAR.has(&word.text)) {
            return in_year(self.shift_before(place).into());
        }
        let date = match self.tense {
            Tense::Past => in_year(0).filter(|&date| date <= written).or(in_year(-1)),
            Tense::Future => in_year(0).filter(|&date| date >= written).or(in_year(1)),
        };
        date.filter(|&date| (date - written).get_days().abs() <= FURTHEST_DAYS)
    }

    /// -1 after "last" and 1 after "next".
    fn shift_before(&self, place: usize) -> i8 {
        let word = before(self.words, place, 1);
        i8::from(NEXT.has(word)) - i8::from(LAST.has(word))
    }

    fn days_to_weekday(&self, written: Date) -> Option<i64> {
        let mut named = self.words.iter().enumerate();
        let (place, weekday) =
            named.find_map(|(place, word)| Some((place, dates::weekday(word.text.split('-').next()?)?)))?;
        if NOT_THIS_WEEK.has(before(self.words, place, 1)) {
            return None;
        }
        let (behind, ahead) = (written.weekday().since(weekday), written.weekday().until(weekday));
        let week = self.words.iter().position(|word| WEEK.has(&word.text));
        let days = match (week, self.shift_before(place), self.tense) {
            (Some(week), ..) => {
                7 * self.shift_before(week) + weekday.to_monday_zero_offset()
                    - written.weekday().to_monday_zero_offset()
            }
            (None, -1, _) => ahead - 7,
            (None, 1, _) => 7 - behind,
            (None, _, Tense::Past) => -behind,
            (None, _, Tense::Future) => ahead,
        };
        Some(days.into())
    }

    fn days_off(&self) -> Option<i64> {
        let words = self.words;
        (0..words.len()).find_map(|place| {
            let (last, word) = (before(words, place, 1), at(words, place));
            let direction = match self.shift_before(place) {
                0 if self.tense == Tense::Past => -1,
                0 => 1,
                shift => i64::from(shift),
            };
            let is_second = before(words, place, 2) == "day";
            match word {
                _ if TODAY.has(word) || last == "this" && PART_OF_DAY.has(word) => Some(0),
                _ if YESTERDAY.has(word) => Some(-1 - i64::from(is_second && last == "before")),
                _ if TOMORROW.has(word) => Some(1 + i64::from(is_second && last == "after")),
                _ if NIGHT.has(word) && LAST.has(last) => Some(-1),
                _ if ONE_DAY_OFF.has(word) => Some(direction),
                _ if TWO_DAYS_OFF.has(word) => Some(2 * direction),
                _ => {
                    let (count, end) = if word == "a" { (1, place + 1) } else { number_at(words, place)? };
                    (DAYS.has(at(words, end)) && AGO.has(at(words, end + 1))).then_some(-(count as i64))
                }
            }
        })
    }
}
