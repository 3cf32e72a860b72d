//! Words that are about an earlier event: "In 2011 a quake killed 200."

use eventlens_events::WordSpan;
use eventlens_facts::lists;
use eventlens_facts::words::Word;

lists! {
    LAST = "last earlier previous past पिछले बीते गत গত";
    PERIOD = "year years month months week weeks decade summer winter spring autumn साल वर्ष महीने माह हफ्ते सप्ताह বছর* মাস* সপ্তাহ*";
    MONTH = "january february march april may june july august september october november december \
        जनवरी फरवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर नवंबर दिसंबर";
    BEFORE_YEAR = "in since of a the from between and during साल वर्ष सन";
    AFTER_YEAR = "में के সালে সালের";
    SPAN = "days weeks months years year month week decade decades";
    BACK = "ago earlier before after";
    LOOKS_BACK = "previously annually similar गौरतलब উল্লেখ্য";
    THIS = "इससे এর";
    EARLIER = "पहले আগে আগেও";
    /// A clause that starts with one of these can be about another event than its sentence.
    CONNECTIVE = "where which since whose ;";
}

/// Words that put a clause in another time.
pub(crate) struct Flashback {
    /// What they say, to be compared with what the lead says.
    pub time: String,
    /// The clause that they govern.
    pub words: WordSpan,
}

pub(crate) fn flashbacks(sentence: &[Word]) -> impl Iterator<Item = Flashback> {
    (0..sentence.len()).filter_map(|at| {
        let time = other_time(sentence, at)?;
        // "two days after a blast killed ten" starts its own clause.
        let is_own_clause = time == "after" || time == "since";
        let clause = sentence[..at].iter().rposition(|word| CONNECTIVE.has(&word.text));
        let start = if is_own_clause { at - 1 } else { clause.unwrap_or(0) };
        let words = WordSpan::new(sentence[start].span.start, sentence[sentence.len() - 1].span.end);
        Some(Flashback { time, words })
    })
}

fn other_time(sentence: &[Word], at: usize) -> Option<String> {
    let text = |at: usize| sentence.get(at).map_or("", |word| &word.text);
    let (second_last, last, word, next) =
        (text(at.wrapping_sub(2)), text(at.wrapping_sub(1)), text(at), text(at + 1));
    let is_year = word.parse().is_ok_and(|year: u32| (1800..2100).contains(&year))
        && (BEFORE_YEAR.has(last) || AFTER_YEAR.has(next) || MONTH.has(last));
    let is_month = MONTH.has(word)
        && (matches!(last, "in" | "last" | "a") || next == "में" && !last.starts_with(char::is_numeric));
    let is_period = PERIOD.has(word) && (LAST.has(last) || last == "this" && second_last == "earlier");
    let is_ago = BACK.has(word) && SPAN.has(last) || (last, word) == ("day", "after");
    let is_recalled = LOOKS_BACK.has(word) || EARLIER.has(word) && THIS.has(last);
    (is_year || is_month || is_period || is_ago || is_recalled).then(|| word.into())
}

#[cfg(test)]
mod tests {
    use eventlens_events::Document;
    use eventlens_facts::words::words;

    use super::*;

    /// `|` marks where the words about an earlier event start.
    fn check(marked: &str) {
        let document = Document::new(marked.replace('|', ""));
        let mut found = document.text().to_owned();
        let first = flashbacks(&words(&document, document.sentences()[0])).map(|it| it.words.start).min();
        first.into_iter().for_each(|word| found.insert(document.words()[word].start, '|'));
        assert_eq!(found, marked);
    }

    #[test]
    fn another_time_governs_its_clause() {
        check("|A quake killed 200 there last year.");
        check("The quake shook Bam, |where thousands died in 2003.");
        check("Two died on Monday, |days after a crash killed ten.");
        check("Two died on Monday, a |day after a crash killed ten.");
        check("|इससे पहले २०१० में बाढ़ आई थी।");
        check("|গত বছর বন্যায় দশ জন মারা যান।");
    }

    #[test]
    fn counts_and_recent_days_are_no_other_time() {
        check("About 2000 people fled last night after the flood.");
        check("It struck on 3 March and may return.");
    }
}
