//! Coreference chains, from a file or from a resolver of names and pronouns that needs no model. The same resolver
//! names the pronouns among events' arguments, and further rules link the mentions of one incident.
//!
//! ```
//! use eventlens_events::{CharSpan, Document};
//!
//! let document = Document::new("Gen. Ana Ortiz left. She took the fleet.");
//! let chains = eventlens_coreference::resolve(&document);
//! assert_eq!(chains.of(&document, CharSpan::new(21, 24))[0], CharSpan::new(5, 14));
//! ```

mod account;
mod file;
mod incidents;
mod names;
mod pronouns;
mod referents;
mod words;

use std::collections::BTreeMap;

use eventlens_events::{CharSpan, Document, WordSpan};

pub use self::file::ChainFile;
pub use self::incidents::link_mentions;
pub use self::referents::{Referents, name_pronouns};

/// The mentions of one document, grouped by what they refer to.
#[derive(Clone, Debug, Default)]
pub struct Chains {
    chains: Vec<Vec<CharSpan>>,
    /// Each mention's chain, by its end and then its start.
    by_end: BTreeMap<(usize, usize), usize>,
}

/// Links English names to one another, and "he" and "she" to names. A doubtful link is not made.
pub fn resolve(document: &Document) -> Chains {
    let mut entities = names::entities(document);
    pronouns::link(document, &mut entities);
    let spans =
        |entity: names::Entity| entity.mentions.into_iter().map(|it| document.mention(it).span()).collect();
    Chains::new(entities.into_iter().map(spans))
}

impl Chains {
    pub fn new(chains: impl IntoIterator<Item = Vec<CharSpan>>) -> Self {
        let mut all = Self::default();
        for mut chain in chains.into_iter().filter(|chain| chain.len() > 1) {
            chain.sort();
            chain.dedup();
            all.by_end.extend(chain.iter().map(|it| ((it.end, it.start), all.chains.len())));
            all.chains.push(chain);
        }
        all
    }

    /// Each chain's mentions, in the order of the text.
    pub fn iter(&self) -> impl Iterator<Item = &[CharSpan]> {
        self.chains.iter().map(Vec::as_slice)
    }

    /// The first mention in the chain of exactly this span, or else the span itself.
    pub fn first(&self, span: CharSpan) -> CharSpan {
        self.by_end.get(&(span.end, span.start)).map_or(span, |&chain| self.chains[chain][0])
    }

    /// The mentions of what a span names, or none. The span may have more or fewer modifiers than the
    /// chain's own mention: "the United States" or "Clinton", but not "the army of the United States".
    pub fn of(&self, document: &Document, span: CharSpan) -> &[CharSpan] {
        let has_same_head = |start: usize| {
            let extra = CharSpan::new(start.min(span.start), start.max(span.start));
            let mut extra = document.words_of_chars(extra).into_iter().flat_map(WordSpan::range);
            extra.all(|word| !words::is_link(&document.spelling(word)))
        };
        let ending = self.by_end.range((span.end, 0)..(span.end + 1, 0));
        let alike = ending.filter(|&(&(_, start), _)| has_same_head(start));
        let nearest = alike.min_by_key(|&(&(_, start), _)| start.abs_diff(span.start));
        nearest.map_or(&[], |(_, &chain)| &self.chains[chain])
    }
}

/// How much a mention says: its number of words, and then how many of them are parts of names.
pub fn meaningfulness(document: &Document, mention: CharSpan) -> (usize, usize) {
    let words = document.words_of_chars(mention).unwrap_or_default();
    (words.len(), words.range().filter(|&word| words::is_capitalised(&document.spelling(word))).count())
}
