//! A document's date. Only a full date counts: a missing year is never made up, and 03/04/2024 is not
//! read until the user says which number is the day.

use std::sync::LazyLock;

use jiff::civil::{Date, Weekday};
use regex::{Captures, Regex};

use crate::words::{List, ascii_digit, plain};

/// A dateline is in one of the first lines that are not empty, and starts near the line's start.
const DATELINE_LINES: usize = 5;
const DATELINE_BYTES: usize = 160;

/// Each in English, and then as Hindi and Bengali spell it.
static MONTHS: [(&str, List); 12] = [
    ("january", List::new("जनवरी জানুয়ারি* জানুয়ারী*")),
    ("february", List::new("फरवरी ফেব্রুয়ারি* ফেব্রুয়ারী*")),
    ("march", List::new("मार्च মার্চ*")),
    ("april", List::new("अप्रैल এপ্রিল*")),
    ("may", List::new("मई মে")),
    ("june", List::new("जून জুন জুনে*")),
    ("july", List::new("जुलाई জুলাই*")),
    ("august", List::new("अगस्त অগস্ট* আগস্ট* অগাস্ট*")),
    ("september", List::new("सितंबर सितम्बर সেপ্টেম্বর*")),
    ("october", List::new("अक्टूबर अक्तूबर অক্টোবর*")),
    ("november", List::new("नवंबर नवम्बर নভেম্বর*")),
    ("december", List::new("दिसंबर दिसम्बर ডিসেম্বর*")),
];

static WEEKDAYS: [List; 7] = [
    List::new("monday सोमवार সোমবার*"),
    List::new("tuesday मंगलवार মঙ্গলবার*"),
    List::new("wednesday बुधवार বুধবার*"),
    List::new("thursday गुरुवार गुरूवार बृहस्पतिवार वीरवार বৃহস্পতিবার*"),
    List::new("friday शुक्रवार শুক্রবার*"),
    List::new("saturday शनिवार শনিবার*"),
    List::new("sunday रविवार इतवार রবিবার* রোববার*"),
];

/// Words that may stand just before the date of a dateline, besides the days of the week.
const LABELS: &[&str] = &["published", "updated", "posted", "filed", "date", "dated", "released", "release"];

/// Lower-case words that a byline may have.
const BYLINE_WORDS: &[&str] =
    &["by", "and", "in", "on", "at", "last", "first", "for", "immediate", "am", "pm"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// The day first
    Dmy,
    /// The month first
    Mdy,
}

/// Every form has a year of four digits. Captures are named for the form and then the part.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?<iso_y>[12][0-9]{3}) [-/._] (?<iso_m>[0-9]{1,2}|[a-z]{3,9}) [-/._] (?<iso_d>[0-9]{1,2})",
        r"(?<run_y>(?:19|20)[0-9]{2}) (?<run_m>[01][0-9]) (?<run_d>[0-3][0-9])",
        r"(?<uk_d>[0-9]{1,2}) (?:st|nd|rd|th)? (?:\ of)? [-\ /._]* (?<uk_m>[a-z]{3,9}) [-\ /.,_]* (?<uk_y>[12][0-9]{3})",
        r"(?<us_m>[a-z]{3,9}) [-\ ._]+ (?<us_d>[0-9]{1,2}) (?:st|nd|rd|th)? [-\ ,_]+ (?<us_y>[12][0-9]{3})",
        r"(?<any_d>[0-9]{1,2}) (?<mark>[-/._]) (?<any_m>[0-9]{1,2}) [-/._] (?<any_y>[12][0-9]{3})",
    ];
    Regex::new(&format!("(?xi-u) {}", forms.join(" | "))).expect("the pattern is valid")
});

/// A value that is meant to be a date, with or without a time. The error says what is wrong with it.
pub fn parse(value: &str, order: Option<Order>) -> Result<Date, String> {
    match find_all(&in_english(value), order).next().map(|it| it.1).or_else(|| stamp(value.trim()).map(Ok)) {
        Some(found) => found,
        None => Err(format!(
            "{:?} is not a date with a day, a month and a year, such as 2024-03-15",
            value.trim()
        )),
    }
}

/// A time that a program wrote as one number: Unix seconds or milliseconds, in UTC, or 20240315093000.
fn stamp(value: &str) -> Option<Date> {
    let number: i64 = value.parse().ok()?;
    let seconds = match value.len() {
        14 => return parse(&value[..8], None).ok(),
        10 if value.starts_with('1') => number,
        13 if value.starts_with('1') => number / 1000,
        _ => return None,
    };
    Some(jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::from_second(seconds).ok()?).date())
}

/// The last full date in a path, as in `2024/03/15/quake.txt` or `quake-20240315.txt`.
pub fn in_path(path: &str, order: Option<Order>) -> Option<Date> {
    find_all(&path.replace('\\', "/"), order).filter_map(|(_, date)| date.ok()).last()
}

/// The date of "LIMA, March 15, 2024 (Reuters) -" or "Published 15 March 2024", but not one that a
/// headline or a sentence mentions.
pub fn in_dateline(prose: &str, order: Option<Order>) -> Option<Result<Date, String>> {
    let lines = prose.split(['\n', '\r']).map(str::trim_start).filter(|line| !line.is_empty());
    lines.take(DATELINE_LINES).find_map(|line| {
        let line = in_english(&line[..line.floor_char_boundary(DATELINE_BYTES)]);
        let (place, date) = find_all(&line, order).next()?;
        stands_apart(&line[..place.start], &line[place.end..]).then_some(date)
    })
}

fn stands_apart(before: &str, after: &str) -> bool {
    // A Bengali paper heads its pages with the date in both calendars, the weekday between them.
    if let [day, _, year, name] = before.split_whitespace().collect::<Vec<_>>()[..]
        && day.parse::<u8>().is_ok()
        && year.parse::<u16>().is_ok()
    {
        return weekday(&plain(name)).is_some();
    }
    let is_label = |word: &&str| LABELS.contains(&&*plain(word)) || weekday(&plain(word)).is_some();
    let words: Vec<_> =
        before.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|it| !it.is_empty()).collect();
    let is_sentence = words
        .iter()
        .any(|word| word.starts_with(char::is_lowercase) && !is_label(word) && !BYLINE_WORDS.contains(word));
    let is_announced = !before.trim_end().ends_with(char::is_alphanumeric)
        || words.iter().rfind(|word| !word.eq_ignore_ascii_case("on")).is_some_and(is_label);
    let after = after.trim_start_matches([' ', ',']);
    let time = after.strip_prefix("at ").or(after.strip_prefix('T')).unwrap_or(after);
    let is_closed = after.is_empty()
        || after.starts_with(['(', ')', '|', '·', '•', '—', '–', '-', '/'])
        || after.to_lowercase().starts_with("by ")
        || (after.starts_with(':') && !words.is_empty())
        || time.split_once(':').is_some_and(|(hour, _)| hour.parse::<u8>().is_ok());
    !is_sentence && is_announced && is_closed
}

/// With single spaces, ASCII digits and the months' English names.
fn in_english(text: &str) -> String {
    let english = |word: &str| {
        let name = word.trim_end_matches([',', '.', '।']);
        match month_named(&plain(name)).filter(|_| !name.is_ascii()) {
            Some(month) => format!("{}{}", MONTHS[month as usize - 1].0, &word[name.len()..]),
            None => word.chars().map(ascii_digit).collect(),
        }
    };
    text.split_whitespace().map(english).collect::<Vec<_>>().join(" ")
}

type Found = (std::ops::Range<usize>, Result<Date, String>);

fn find_all(text: &str, order: Option<Order>) -> impl Iterator<Item = Found> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let parts = WRITTEN.captures_at(text, from)?;
            let place = parts.get_match().range();
            let is_digit = |c: char| c.is_ascii_digit();
            let is_whole =
                !text[..place.start].ends_with(is_digit) && !text[place.end..].starts_with(is_digit);
            // A near miss may overlap a date, as "report 15 2024" does in "report 15 2024-03-15".
            from = place.start + 1;
            if let Some(date) = date_of(&parts, order).filter(|_| is_whole) {
                from = place.end;
                return Some((place, date));
            }
        }
    })
}

/// `None` where the match only looks like a date.
fn date_of(parts: &Captures, order: Option<Order>) -> Option<Result<Date, String>> {
    let form =
        ["iso", "run", "uk", "us", "any"].into_iter().find(|it| parts.name(&format!("{it}_y")).is_some())?;
    let part = |name| &parts[&*format!("{form}_{name}")];
    let (year, mut month, mut day) =
        (part("y").parse().ok()?, month(part("m"))?, part("d").parse::<i8>().ok()?);
    if form == "any" {
        match order {
            _ if day > 12 || day == month => {}
            _ if month > 12 => (month, day) = (day, month),
            Some(Order::Mdy) => (month, day) = (day, month),
            // Nobody who writes dates with full stops puts the month first.
            _ if order == Some(Order::Dmy) || &parts["mark"] == "." => {}
            _ => {
                let cause = format!("{:?} may have the day or the month first", &parts[0]);
                return Some(Err(format!("{cause}; say which with `--date-order dmy` or `mdy`")));
            }
        }
    }
    Date::new(year, month, day).ok().map(Ok)
}

fn month(name: &str) -> Option<i8> {
    let name = name.to_lowercase();
    name.parse().ok().or_else(|| month_named(&name))
}

/// `word` is [`plain`].
pub fn month_named(word: &str) -> Option<i8> {
    let is_named = |(english, others): &(&str, List)| match word.is_ascii() {
        true => word.len() >= 3 && english.starts_with(word),
        false => others.has(word),
    };
    MONTHS.iter().position(is_named).map(|index| index as i8 + 1)
}

pub(crate) fn weekday(word: &str) -> Option<Weekday> {
    Weekday::from_monday_zero_offset(WEEKDAYS.iter().position(|names| names.has(word))? as i8).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const IDES: Date = jiff::civil::date(2024, 3, 15);

    #[test]
    fn a_date_is_read_however_it_is_spelled() {
        let spellings = "2024-03-15|2024-03-15T23:30:00-05:00|2024/3/15 9:05|20240315|15 March 2024|15-Mar-2024|\
            Fri, 15 Mar 2024 10:00:00 GMT|March\u{a0}15th, 2024|Mar. 15, 2024|15.03.2024|3/15/2024|15th of March, 2024|\
            1710460800|1710460800000|20240315093000";
        spellings.split('|').for_each(|value| assert_eq!(parse(value, None), Ok(IDES), "{value}"));
    }

    #[test]
    fn nothing_is_guessed() {
        for value in ["March 15", "March 2024", "15/03/24", "2024-02-30", "45366", "2024031509", "today"] {
            assert!(parse(value, None).unwrap_err().contains("is not a date"), "{value}");
        }
        assert!(parse("03/04/2024", None).unwrap_err().contains("--date-order"));
        assert_eq!(parse("03/04/2024", Some(Order::Dmy)).unwrap().to_string(), "2024-04-03");
        assert_eq!(parse("03/04/2024", Some(Order::Mdy)).unwrap().to_string(), "2024-03-04");
    }

    #[test]
    fn a_path_gives_only_a_full_date() {
        for path in
            ["2024/03/15/a.txt", r"2023-01-01\2024\mar\15\a.txt", "a_20240315.txt", "a 15 2024-03-15.md"]
        {
            assert_eq!(in_path(path, None), Some(IDES), "{path}");
        }
        for path in ["2024/03/a.txt", "march-15.txt", "id-120240315.txt", "03-04-2024.txt", "2024/03/153.txt"]
        {
            assert_eq!(in_path(path, None), None, "{path}");
        }
    }

    #[test]
    fn a_dateline_is_told_from_a_date_in_the_story() {
        let datelines = [
            "Quake hits\n\nLIMA, March 15, 2024 (Reuters) - A quake struck.",
            "Quake hits\r\nBy Ana Ruiz | Friday 15 March 2024 10:02 GMT",
            "Published on March 15, 2024 at 9:00 am",
            "NEW DELHI, 15 March 2024: A quake struck.",
            "2024-03-15\nQuake hits",
            "नई दिल्ली, १५ मार्च २०२४ (भाषा) भूकंप आया।",
            "১ চৈত্র ১৪৩০ শুক্রবার ১৫ মার্চ ২০২৪ ভূমিকম্পে মৃত ২",
        ];
        datelines.iter().for_each(|text| assert_eq!(in_dateline(text, None), Some(Ok(IDES)), "{text}"));
        let stories = [
            "LIMA, March 15 (Reuters) - A quake struck.",
            "Remembering September 11, 2001",
            "September 11, 2001: The Day It Fell",
            "On March 15, 2024, two people died.",
            "It began on Friday, March 15, 2024 - a holiday.",
            "The war began on\nFebruary 24, 2022.",
        ];
        stories.iter().for_each(|text| assert_eq!(in_dateline(text, None), None, "{text}"));
    }
}
