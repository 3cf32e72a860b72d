//! Finds a quote in a document that may have changed. Where there is doubt it finds nothing.

use std::collections::HashMap;

use eventlens_events::{Document, WordSpan};

use crate::quote::Quote;
use crate::words::{Word, align, align_backwards, letters, paired_letters, quoted};

/// No more of a sentence than this many words on each side of a place is quoted or compared.
const REACH: usize = 40;
/// How many words may come between a trigger and its argument without parting them.
const SLACK: usize = 60;
/// How many words may be put into an argument.
const GROWTH: usize = 3;

/// A document, ready to be searched.
pub(crate) struct Text<'a> {
    pub document: &'a Document,
    words: Vec<Word>,
    places: HashMap<Word, Vec<usize>>,
}

/// A quote's trigger in a document, and where its other words are.
pub(crate) struct Anchor {
    pub trigger: WordSpan,
    pairs: Vec<Option<usize>>,
}

impl<'a> Text<'a> {
    pub fn new(document: &'a Document) -> Self {
        let (words, mut places) = (Word::all_of(document), HashMap::<_, Vec<_>>::new());
        words.iter().enumerate().for_each(|(place, word)| places.entry(*word).or_default().push(place));
        Self { document, words, places }
    }

    /// Quotes a trigger's sentence and its neighbours, as far out as `arguments` need.
    pub fn quote(&self, trigger: WordSpan, arguments: impl Iterator<Item = WordSpan>) -> Quote {
        let sentence = self.sentence_around(trigger);
        let neighbour = |word: usize| self.sentence_around(WordSpan::new(word, word + 1));
        let start = sentence.start.checked_sub(1).map_or(0, |word| neighbour(word).start);
        let end = if sentence.end < self.words.len() { neighbour(sentence.end).end } else { sentence.end };
        let (start, end) = arguments.fold((start, end), |(start, end), words| {
            (start.min(neighbour(words.start).start), end.max(neighbour(words.end - 1).end))
        });
        let mut quote = Quote {
            before: quoted(self.document, WordSpan::new(start, sentence.start)),
            sentence: quoted(self.document, sentence),
            after: quoted(self.document, WordSpan::new(sentence.end, end)),
            trigger: quoted(self.document, trigger),
            word: trigger.start - sentence.start,
            ..Quote::default()
        };
        let copies = self.copies(&quote);
        let nth = copies.iter().position(|&copy| copy == trigger).filter(|_| copies.len() > 1);
        quote.copy = nth.map(|nth| (nth + 1, copies.len()));
        let others = self.candidates(&quote).filter(|&other| other != trigger);
        quote.rival = others.filter_map(|other| self.likeness(&quote, other)).max();
        quote
    }

    /// The quote in its own document.
    pub fn find(&self, quote: &Quote) -> Option<Anchor> {
        let copies = self.copies(quote);
        let neighbours = |&copy: &WordSpan| self.unchanged_neighbours(quote, copy);
        let trigger = match quote.copy {
            Some((nth, of)) => {
                let nth = copies.get(nth.wrapping_sub(1)).filter(|_| copies.len() == of);
                let in_place = Vec::from_iter(copies.iter().filter(|copy| neighbours(copy) == 2));
                match in_place[..] {
                    // With one copy gone, the one left in the same surroundings may be its twin.
                    [only] if nth.is_some() || quote.rival < Some(SAME_SURROUNDINGS) => *only,
                    _ => *nth?,
                }
            }
            None if copies.is_empty() => self.most_alike(quote)?,
            None => copies.into_iter().rev().max_by_key(neighbours)?,
        };
        Some(self.anchor(quote, trigger))
    }

    /// The quote in another document, which needs the very sentence and most of its neighbours.
    pub fn find_moved(&self, quote: &Quote) -> Option<Anchor> {
        if !self.has_sentence_of(quote) {
            return None;
        }
        let (anchor, pattern) = (self.find(quote)?, quote.pattern());
        let sentence = letters(&pattern.words[pattern.sentence.range()]);
        let kept = paired_letters(&pattern.words, &anchor.pairs).saturating_sub(sentence);
        is_most(kept, letters(&pattern.words) - sentence).then_some(anchor)
    }

    /// Whether the quote could be found here, if it were not for the rest of a longer text.
    pub fn resembles(&self, quote: &Quote) -> bool {
        self.candidates(quote).any(|trigger| self.likeness(quote, trigger).is_some())
    }

    pub fn has_sentence_of(&self, quote: &Quote) -> bool {
        self.candidates(quote).any(|trigger| self.is_copy(quote, trigger))
    }

    /// Where some words of an anchored quote are now.
    pub fn follow(&self, quote: &Quote, anchor: &Anchor, old: WordSpan) -> Option<WordSpan> {
        let pairs = anchor.pairs[old.range()].iter().copied().collect::<Option<Vec<_>>>()?;
        let new = WordSpan::new(*pairs.first()?, pairs.last()? + 1);
        // The same name may be anywhere, so something else must tie it to its old place.
        let pair = |word: Option<usize>| anchor.pairs.get(word?).copied().flatten();
        let keeps_a_neighbour = pair(old.start.checked_sub(1)).is_some_and(|word| word + 1 == new.start)
            || pair(Some(old.end)) == Some(new.end);
        let is_tied =
            match (quote.pattern().sentence.covers(old), self.sentence_around(anchor.trigger).covers(new)) {
                (true, is_still_in_sentence) => is_still_in_sentence,
                (false, _) => keeps_a_neighbour,
            };
        (is_tied && new.len() <= old.len() + GROWTH).then_some(new)
    }

    fn sentence_around(&self, words: WordSpan) -> WordSpan {
        let (first, last) =
            (self.document.sentence_of(words.start), self.document.sentence_of(words.end - 1));
        WordSpan::new(first.start.max(words.start.saturating_sub(REACH)), last.end.min(words.end + REACH))
    }

    /// Every place that has the trigger's words.
    fn candidates(&self, quote: &Quote) -> impl Iterator<Item = WordSpan> {
        let trigger = &quote.pattern().words[quote.pattern().trigger.range()];
        let starts = self.places.get(&trigger[0]).into_iter().flatten();
        starts
            .filter(move |&&start| self.words[start..].starts_with(trigger))
            .map(|&start| WordSpan::new(0, trigger.len()).after(start))
    }

    /// The candidates whose sentence is the quoted one.
    fn copies(&self, quote: &Quote) -> Vec<WordSpan> {
        self.candidates(quote).filter(|&trigger| self.is_copy(quote, trigger)).collect()
    }

    fn is_copy(&self, quote: &Quote, trigger: WordSpan) -> bool {
        let (pattern, sentence) = (quote.pattern(), self.sentence_around(trigger));
        trigger.start - sentence.start == quote.word
            && self.words[sentence.range()] == pattern.words[pattern.sentence.range()]
    }

    /// 0, 1 or 2.
    fn unchanged_neighbours(&self, quote: &Quote, trigger: WordSpan) -> usize {
        let (pattern, sentence) = (quote.pattern(), self.sentence_around(trigger));
        let (old, new) = (&pattern.words[..pattern.sentence.start], &self.words[..sentence.start]);
        let before = new.ends_with(old) && new.is_empty() == old.is_empty();
        let (old, new) = (&pattern.words[pattern.sentence.end..], &self.words[sentence.end..]);
        usize::from(before) + usize::from(new.starts_with(old) && new.is_empty() == old.is_empty())
    }

    fn most_alike(&self, quote: &Quote) -> Option<WordSpan> {
        let alike =
            self.candidates(quote).filter_map(|trigger| Some((self.likeness(quote, trigger)?, trigger)));
        let mut alike = Vec::from_iter(alike);
        alike.sort();
        let (likeness, trigger) = alike.pop()?;
        let runner_up = alike.pop().map(|(likeness, _)| likeness);
        (Some(likeness) > runner_up.max(quote.rival)).then_some(trigger)
    }

    /// The percentage of their letters that two sentences share around the trigger, plus one for each
    /// unchanged neighbour of a copy. `None` where one cannot be taken for an edit of the other.
    fn likeness(&self, quote: &Quote, trigger: WordSpan) -> Option<usize> {
        if self.is_copy(quote, trigger) {
            return Some(100 + self.unchanged_neighbours(quote, trigger));
        }
        let (pattern, sentence) = (quote.pattern(), self.sentence_around(trigger));
        let (old, new) =
            (sides(&pattern.words, pattern.sentence, pattern.trigger), sides(&self.words, sentence, trigger));
        let shared: usize = old.iter().zip(new).map(|(old, new)| paired_letters(old, &align(old, new))).sum();
        let [old, new] = [old, new].map(|[left, right]| letters(left) + letters(right));
        let is_cut_short = shared >= 15 && 5 * shared >= 4 * new;
        (shared > 0 && is_most(shared, old) || old + new == 0 || is_cut_short)
            .then(|| (200 * shared).checked_div(old + new).unwrap_or(100))
    }

    fn anchor(&self, quote: &Quote, trigger: WordSpan) -> Anchor {
        let pattern = quote.pattern();
        let [before, after] = sides(&pattern.words, WordSpan::new(0, pattern.words.len()), pattern.trigger);
        let start = trigger.start.saturating_sub(before.len() + SLACK);
        let near = WordSpan::new(start, self.words.len().min(trigger.end + after.len() + SLACK));
        let [left, right] = sides(&self.words, near, trigger);
        let from = |offset: usize| move |pair: Option<usize>| Some(pair? + offset);
        let pairs = align_backwards(before, left).into_iter().map(from(start));
        let pairs = pairs
            .chain(trigger.range().map(Some))
            .chain(align(after, right).into_iter().map(from(trigger.end)));
        Anchor { trigger, pairs: pairs.collect() }
    }
}

/// The likeness of a copy with both neighbours unchanged.
const SAME_SURROUNDINGS: usize = 102;

fn sides(words: &[Word], whole: WordSpan, trigger: WordSpan) -> [&[Word]; 2] {
    [&words[whole.start..trigger.start], &words[trigger.end..whole.end]]
}

fn is_most(part: usize, whole: usize) -> bool {
    5 * part >= 3 * whole
}
