//! How many died, were injured or are missing.

mod groups;
mod lexicon;
mod statements;

use eventlens_events::{Document, Harm, Mention, Toll, WordSpan};

pub use self::statements::harm_of;
use self::statements::{Statement, Weight, statements};
use crate::number::number_at;
use crate::words::{Word, plain, sentences_round, words};

/// The toll that some words state, such as "At least 37 killed, two hurt".
pub fn toll_in(text: &str) -> Toll {
    let document = Document::new(text);
    let sentences = document.sentences().iter().map(|&sentence| document.mention(sentence));
    toll_of(&Vec::from_iter(sentences), &document)
}

/// Whether a word gives an amount: "37", "two", "hundred", "dozens" or "चार".
pub fn is_number(word: &str) -> bool {
    let word = Word { text: plain(word), is_capital: false, span: WordSpan::default() };
    lexicon::VAGUE.has(&word.text) || number_at(&[word], 0).is_some()
}

/// The toll of one incident from all its mentions. Each is read in its sentence, since "37 civilians" does not
/// say what became of them.
pub fn toll_of(mentions: &[Mention], document: &Document) -> Toll {
    let mut spans: Vec<_> =
        mentions.iter().filter_map(|mention| document.words_of_chars(mention.span())).collect();
    spans.sort();
    let mut sentences: Vec<_> = spans.iter().map(|&span| sentences_round(document, span)).collect();
    sentences.dedup();
    let mut claims = Vec::new();
    for (rank, &sentence) in sentences.iter().enumerate() {
        let words = words(document, sentence);
        let is_elsewhen = rank > 0 && is_elsewhen(&words);
        let is_mentioned = |span: WordSpan| spans.iter().any(|it| it.overlaps(span));
        let stated = statements(words).into_iter().filter(|it| !is_elsewhen || it.weight == Weight::Total);
        claims.extend(stated.map(|statement| Claim {
            statement,
            rank,
            is_mentioned: is_mentioned(statement.span),
        }));
    }
    let mut toll = Toll::default();
    for harm in Harm::ALL {
        if let Some(fused) = fuse(claims.iter().filter(|claim| claim.statement.harm == harm)) {
            toll.set(harm, fused.count, fused.at_least);
        }
    }
    toll
}

#[derive(Clone, Copy)]
struct Claim {
    statement: Statement,
    /// Which of the sentences with a mention it is in.
    rank: usize,
    is_mentioned: bool,
}

fn is_elsewhen(words: &[Word]) -> bool {
    words.windows(2).any(|pair| {
        let (first, second) = (&*pair[0].text, &*pair[1].text);
        let is_year = second.parse().is_ok_and(|year: u16| (1800..2100).contains(&year));
        let is_month = pair[1].is_capital && crate::dates::month_named(second).is_some();
        lexicon::ELSEWHEN.has(first)
            || matches!(
                (first, second),
                ("last", "year" | "month" | "week") | ("earlier", "this") | ("each", "year")
            )
            || (matches!(first, "in" | "since" | "last") || first == "on" && pair[0].is_capital) && is_month
            || is_year && (matches!(first, "in" | "since" | "the" | "a" | ",") || pair[0].is_capital)
    })
}

/// A report leads with its latest toll, and later gives parts of it, earlier counts and other events' tolls.
/// So the first figure stands unless a fuller one of the same order follows. Nothing is added up.
fn fuse<'a>(claims: impl Iterator<Item = &'a Claim> + Clone) -> Option<Statement> {
    let has_mentioned = claims.clone().any(|claim| claim.is_mentioned && claim.statement.count.is_some());
    let claims = claims.filter(|claim| claim.is_mentioned || !has_mentioned);
    let best = claims.copied().reduce(|best, next| {
        let (old, new) = (best.statement, next.statement);
        let is_fuller = match (old.count, new.count) {
            (_, None) => old.weight == Weight::Partial && old.count != Some(0) && new.weight > old.weight,
            // "Dozens were injured" is not made exact by "the driver was injured".
            (None, Some(count)) => new.weight > Weight::Partial && count > 2,
            (Some(before), Some(count)) if before == count => new.at_least || new.weight > old.weight,
            (Some(before), Some(count)) => {
                let is_lead = next.rank <= 1 && old.weight < Weight::Total && count <= 3 * before + 2;
                count > before
                    && (is_lead
                        || old.weight == Weight::Partial
                        || new.weight == Weight::Total
                        || old.at_least && count <= before.saturating_mul(2))
            }
        };
        if is_fuller { next } else { best }
    });
    best.map(|claim| claim.statement)
}
