//! Where the text itself says that another item of news begins.

use eventlens_events::{Document, WordSpan};
use eventlens_facts::lists;
use eventlens_facts::words::{Word, words};

/// A byline or dateline ends within this many words, even where its headline runs into it.
const OPENING: usize = 18;
const LONGEST_HEADLINE: usize = 16;

lists! {
    OWN = "নিজস্ব বিশেষ স্টাফ निज विशेष कार्यालय स्टाफ";
    REPORTER = "সংবাদদাতা সংবাদাতা প্রতিবেদক প্রতিনিধি রিপোর্টার संवाददाता प्रतिनिधि रिपोर्टर";
    ANOTHER = "another separate unrelated दूसरी दूसरे अन्य अलग অন্য আর পৃথক অপর";
    INCIDENT = "incident accident mishap crash attack case news घटना हादसे हादसा दुर्घटना ঘটনায় দুর্ঘটনায়";
    /// These also end in a colon, in the midst of one report.
    NO_DATELINE = "said says say added told wrote asked explained include includes included are were is was follows \
        read also photo image source note update updated कहा बताया लिखा पढ़ें फोटो বলেন বললেন জানান ছবি";
}

/// How sure it is that a new item begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Break {
    /// A byline, a dateline, or "in a separate incident".
    Stated,
    /// A heading or a bullet, which one report may have too.
    LaidOut,
}

/// The first word of each sentence that may begin an item, other than the text's first.
pub(crate) fn breaks(document: &Document) -> Vec<(usize, Break)> {
    let (sentences, mut breaks) = (document.sentences(), Vec::new());
    for (index, &sentence) in sentences.iter().enumerate().skip(1) {
        let opening =
            words(document, WordSpan::new(sentence.start, sentence.end.min(sentence.start + OPENING)));
        let before = sentences[index - 1];
        let is_under_heading = is_heading(document, before);
        if has_byline(&opening) || has_dateline(document, &opening) || says_another(&opening) {
            let start = if is_under_heading { before.start } else { sentence.start };
            breaks.pop_if(|(last, _)| *last == start);
            // What stands above a report's own dateline is its headline.
            if start >= OPENING || says_another(&opening) && start > 0 {
                breaks.push((start, Break::Stated));
            }
        } else if !is_under_heading && (is_heading(document, sentence) || has_bullet(document, sentence)) {
            breaks.push((sentence.start, Break::LaidOut));
        }
    }
    breaks
}

fn has_byline(opening: &[Word]) -> bool {
    opening.windows(2).any(|pair| OWN.has(&pair[0].text) && REPORTER.has(&pair[1].text))
}

fn says_another(opening: &[Word]) -> bool {
    let first = &opening[..opening.len().min(6)];
    let mut after = first.iter().skip_while(|word| !ANOTHER.has(&word.text));
    first[0].text == "separately" || after.by_ref().take(3).any(|word| INCIDENT.has(&word.text))
}

/// "KOCHI:", "NEW YORK (Reuters) -", or in a script without capitals a few words and a colon.
fn has_dateline(document: &Document, opening: &[Word]) -> bool {
    let is_mark = |word: &Word| matches!(&*word.text, ":" | "-" | "--" | "–" | "—");
    let Some(mark) = opening.iter().position(is_mark).filter(|&mark| mark > 0) else { return false };
    let (name, next) = (&opening[..mark], opening.get(mark + 1).map_or("\"", |word| &word.text));
    let is_clock = next.starts_with(char::is_numeric) && name[mark - 1].text.ends_with(char::is_numeric);
    if is_clock || matches!(next, "\"" | "'") || name.iter().any(|word| NO_DATELINE.has(&word.text)) {
        return false;
    }
    if !name[0].text.is_ascii() {
        return opening[mark].text == ":" && name[0].text.starts_with(char::is_alphanumeric);
    }
    let first = document.quote(name[0].span);
    let is_upper = first.len() > 2 && first.chars().all(|c| c.is_ascii_uppercase());
    is_upper
        && mark <= 7
        && name.iter().all(|word| !word.text.starts_with(char::is_alphabetic) || word.is_capital)
}

/// How many words a Hindi or Bengali page's own date takes up, where its headline runs on from it.
pub(crate) fn masthead(document: &Document) -> usize {
    const LONGEST: usize = 8;
    let opening = words(document, WordSpan::new(0, document.words().len().min(LONGEST)));
    let is_dated =
        matches!(&opening[..], [day, month, ..] if day.text.parse::<u8>().is_ok() && !month.text.is_ascii());
    let year =
        opening.iter().rfind(|word| is_dated && word.text.len() == 4 && word.text.parse::<u16>().is_ok());
    year.map_or(0, |year| year.span.end)
}

pub(crate) fn starts_line(document: &Document, word: usize) -> bool {
    let gap = || document.text().get(document.words()[word - 1].end..document.words()[word].start);
    word == 0 || gap().is_some_and(|gap| gap.contains(['\n', '\r']))
}

fn is_heading(document: &Document, sentence: WordSpan) -> bool {
    sentence.len() <= LONGEST_HEADLINE
        && sentence.end < document.words().len()
        && !document.is_closing_mark(sentence.end - 1)
        && starts_line(document, sentence.start)
        && !has_bullet(document, sentence)
}

/// Markup is no part of a document's words, so the mark is looked for in the text of the line.
fn has_bullet(document: &Document, sentence: WordSpan) -> bool {
    let first = document.words()[sentence.start];
    let from = sentence.start.checked_sub(1).map_or(0, |last| document.words()[last].end.min(first.start));
    let line = document.text()[from..first.end].rsplit(['\n', '\r']).next().unwrap_or_default();
    starts_line(document, sentence.start) && line.trim_start().starts_with(['-', '*', '•', '–', '▪'])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `‖` marks a stated break, and `|` one that is laid out.
    fn check(marked: &str) {
        let document = Document::new(marked.replace(['‖', '|'], ""));
        let mut found = document.text().to_owned();
        for (word, kind) in breaks(&document).into_iter().rev() {
            found.insert(document.words()[word].start, if kind == Break::Stated { '‖' } else { '|' });
        }
        assert_eq!(found, marked);
    }

    #[test]
    fn a_dateline_begins_an_item_with_its_headline() {
        check(
            "Bus overturns\n\nPUNE: A bus overturned on the ring road on Monday, and two of its passengers died.\n\n\
             ‖Mill burns\n\nNEW DELHI (PTI) - A mill burned down. Police said: nobody was hurt.",
        );
    }

    #[test]
    fn a_byline_begins_an_item_in_running_text() {
        check(
            "সোমবার রাতে শহরের কাছে একটি বাস উল্টে গেলে দুই যাত্রী মারা যান এবং আরও পাঁচ জন যাত্রী জখম হন। \
             ‖গুদামে আগুন নিজস্ব সংবাদদাতা, মালদহ: একটি গুদাম পুড়ে গিয়েছে। রাত ১০:৩০ নাগাদ আগুন নেভে।",
        );
    }

    #[test]
    fn words_can_say_that_an_incident_is_another() {
        check("A bus overturned. Another man died later. ‖In a separate incident, a mill burned.");
        check("बस पलट गई। ‖एक अन्य हादसे में ट्रक पलटा।");
    }

    #[test]
    fn a_masthead_ends_with_its_year() {
        assert_eq!(masthead(&Document::new("২ মাঘ ১৪১০ শুক্রবার ১৬ জানুয়ারি ২০০৪ গুদামে আগুন")), 7);
        assert_eq!(masthead(&Document::new("3 die in 2004 flood")), 0);
    }

    #[test]
    fn headings_and_bullets_may_begin_items() {
        check("Today\n\n- A bus overturned.\n|- A mill burned.\n\n|Sport\n\nThe home side won.");
    }
}
