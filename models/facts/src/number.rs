//! Whole numbers, in digits or in words.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::words::{Word, at, plain};

const NAMES: &str = "1 one एक এক 2 two both दो दोनों দুই দু দু' 3 three तीन तीनों তিন 4 four चार चारों চার 5 five पांच পাঁচ \
    6 six छह छः छ छे ছয় ছ ছ' 7 seven सात সাত 8 eight आठ আট 9 nine नौ ন' 10 ten दस দশ 11 eleven ग्यारह এগারো এগার \
    12 twelve बारह বারো 13 thirteen तेरह তেরো 14 fourteen चौदह চোদ্দ চৌদ্দ 15 fifteen पंद्रह पन्द्रह পনেরো পনের \
    16 sixteen सोलह ষোলো ষোল 17 seventeen सत्रह সতেরো 18 eighteen अठारह আঠারো 19 nineteen उन्नीस উনিশ \
    20 twenty बीस কুড়ি বিশ 21 इक्कीस একুশ 22 बाईस বাইশ 23 तेईस তেইশ 24 चौबीस চব্বিশ 25 पच्चीस পঁচিশ \
    30 thirty तीस ত্রিশ তিরিশ 35 पैंतीस পঁয়ত্রিশ 40 forty चालीस চল্লিশ 50 fifty पचास পঞ্চাশ 60 sixty साठ ষাট \
    70 seventy सत्तर সত্তর 80 eighty अस्सी আশি 90 ninety नब्बे নব্বই 100 একশো একশ 200 দুশো দু'শো";

const SCALES: &str = "12 dozen दर्जन ডজন 100 hundred सौ শো শত 1000 thousand हजार হাজার 100000 lakh lakhs लाख লক্ষ লাখ \
    1000000 million 10000000 crore करोड़ কোটি";

const FRACTIONS: [(&str, f64); 7] =
    [("half", 0.5), ("आधा", 0.5), ("आधे", 0.5), ("डेढ", 1.5), ("ढाई", 2.5), ("দেড", 1.5), ("আডাই", 2.5)];

/// Bengali joins its word for people to the number.
const COUNTERS: [&str; 4] = ["জনের", "জনকে", "জনই", "জন"];

fn table(source: &str) -> HashMap<String, f64> {
    let mut value = 0.0;
    let entry = |word: &str| match word.parse() {
        Ok(number) => {
            value = number;
            None
        }
        Err(_) => Some((plain(word), value)),
    };
    source.split_whitespace().filter_map(entry).collect()
}

fn without_counter(word: &str) -> &str {
    COUNTERS.iter().find_map(|counter| word.strip_suffix(counter)).unwrap_or(word)
}

pub(crate) fn has_counter(word: &str) -> bool {
    without_counter(word) != word
}

fn simple(word: &str) -> Option<f64> {
    static NAMED: LazyLock<HashMap<String, f64>> = LazyLock::new(|| table(NAMES));
    let word = without_counter(word);
    if word.starts_with(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| matches!(c, '0'..='9' | ',' | '.'))
    {
        return word.replace(',', "").parse().ok();
    }
    match word.split_once('-') {
        Some((tens, ones)) => Some(NAMED.get(tens).filter(|&&it| it >= 20.0)? + NAMED.get(ones)?),
        None => NAMED.get(word).copied().or(FRACTIONS.iter().find(|it| it.0 == word).map(|it| it.1)),
    }
}

fn scale(word: &str) -> Option<f64> {
    static NAMED: LazyLock<HashMap<String, f64>> = LazyLock::new(|| table(SCALES));
    NAMED.get(without_counter(word)).copied()
}

/// The number that starts at a word, and the place after it.
pub fn number_at(words: &[Word], start: usize) -> Option<(u64, usize)> {
    let is_scaled = |place| scale(at(words, place)).is_some();
    let mut end = start + 1;
    let mut part = match at(words, start) {
        "a" if is_scaled(end) => 1.0,
        "half" if at(words, end) == "a" && is_scaled(end + 1) => {
            end += 1;
            0.5
        }
        word => simple(word).or(scale(word))?,
    };
    let mut thousands = 0.0;
    loop {
        // "two hundred and six" and "twenty one", but not "20 and six".
        let is_round = is_scaled(end - 1);
        let next = end + usize::from(is_round && at(words, end) == "and");
        let is_spelled = |place| at(words, place).starts_with(char::is_alphabetic);
        let room = if is_round {
            100.0
        } else if part >= 20.0 && part % 10.0 == 0.0 {
            10.0
        } else {
            0.0
        };
        if let Some(scale) = scale(at(words, end)) {
            part *= scale;
            if scale >= 1000.0 {
                thousands += std::mem::take(&mut part);
            }
            end += 1;
        } else if let Some(rest) =
            simple(at(words, next)).filter(|&it| it < room && is_spelled(next) && is_spelled(start))
        {
            (part, end) = (part + rest, next + 1);
        } else {
            let total = thousands + part;
            return ((total - total.round()).abs() < 1e-6 && total < 1e12)
                .then_some((total.round() as u64, end));
        }
    }
}
