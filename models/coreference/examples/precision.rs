//! Measures the resolver against labelled chains: `precision CORPUS CHAINS`.
//!
//! A link is a pair of mentions in one chain. It can be judged if both end where a labelled entity does.
//! A pronoun's name is judged in the same way.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Context, Result};
use eventlens_coreference::{ChainFile, Referents, resolve};
use eventlens_events::corpus::Corpus;
use eventlens_events::score::Tally;
use eventlens_events::{CharSpan, Document, WordSpan};

fn main() -> Result<()> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let (corpus, chains) = paths.next().zip(paths.next()).context("name a corpus and its chains")?;
    let documents = Corpus::read(&corpus)?.documents;
    let (mut all, mut pronouns, mut unjudged) = (Tally::default(), Tally::default(), 0);
    let mut named = BTreeMap::<String, Tally>::new();
    for (labelled, gold) in documents.iter().zip(ChainFile::read(&chains, &documents)?.0) {
        let document = Document::new(labelled.text.as_str());
        let entities =
            HashMap::<_, _>::from_iter(labelled.entities.iter().map(|it| (it.span.end, gold.first(it.span))));
        let referents = Referents::of(&document);
        for word in 0..document.words().len() {
            let entity = |words| entities.get(&document.mention(words).end);
            let pair = referents.name(word).and_then(entity).zip(entity(WordSpan::new(word, word + 1)));
            if let Some((name, pronoun)) = pair {
                let link = Tally { correct: usize::from(name == pronoun), predicted: 1, gold: 0 };
                *named.entry(document.spelling(word).to_lowercase()).or_default() += link;
            }
        }
        let is_pronoun = |span| eventlens_coreference::meaningfulness(&document, span).1 == 0;
        all.gold += gold.iter().flat_map(links).count();
        for (one, other) in resolve(&document).iter().flat_map(links) {
            let Some((first, second)) = entities.get(&one.end).zip(entities.get(&other.end)) else {
                unjudged += 1;
                continue;
            };
            let link = Tally { correct: usize::from(first == second), predicted: 1, gold: 0 };
            all += link;
            if is_pronoun(one) || is_pronoun(other) {
                pronouns += link;
            }
        }
    }
    println!(
        "precision {:.1}% of {} links, recall {:.1}% of {}",
        all.precision(),
        all.predicted,
        all.recall(),
        all.gold
    );
    println!("precision {:.1}% of the {} that have a pronoun", pronouns.precision(), pronouns.predicted);
    println!("{unjudged} more links cannot be judged");
    for (pronoun, Tally { correct, predicted, .. }) in named {
        println!("{pronoun:?} has the right name in {correct} of {predicted}");
    }
    Ok(())
}

fn links(chain: &[CharSpan]) -> impl Iterator<Item = (CharSpan, CharSpan)> {
    chain.iter().enumerate().flat_map(|(at, &later)| chain[..at].iter().map(move |&earlier| (earlier, later)))
}
