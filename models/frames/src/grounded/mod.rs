//! The default aggregator, whose values are made of the document's own words.

mod casualties;
mod time;

use eventlens_events::{Document, FrameRoles, FrameValue, WordSpan};
use eventlens_facts::lists;

use crate::likeness::{overlap, repeats, terms};
use crate::{Account, Aggregator, AggregatorError, RoleMention, distinct};

/// A mention this many words after the trigger weighs half as much.
const HALVING: f32 = 600.0;

/// A fuller wording is preferred if it weighs this share of the heaviest mention.
const LIKELY: f32 = 0.15;

// The model's scores are low for the roles that EDNIL labels least, though they rank well.
const PLACE: Rule = Rule { first: 0.05, further: 0.4, most: 2 };
const AFTER_EFFECTS: Rule = Rule { first: 0.35, further: 0.35, most: 3 };
const REASON: Rule = Rule { first: 0.2, further: 0.6, most: 2 };
const PARTICIPANT: Rule = Rule { first: 0.1, further: 0.25, most: 3 };

lists! {
    ANYONE = "the a i he she it we they them you people person persons victims others another";
}

pub struct Grounded;

/// A mention, weighed by its score and by how near it is to the lead.
#[derive(Clone)]
struct Candidate {
    words: WordSpan,
    terms: Vec<String>,
    weight: f32,
}

/// How much of a role is shown.
struct Rule {
    /// The least support of its best mention, and of any other.
    first: f32,
    further: f32,
    most: usize,
}

impl Aggregator for Grounded {
    fn aggregate(&self, document: &Document, account: &Account) -> Result<FrameRoles, AggregatorError> {
        let weigh = |mention: &RoleMention| Candidate {
            words: mention.words,
            terms: terms(document, mention.words),
            weight: mention.score
                / (1.0 + mention.words.start.saturating_sub(account.trigger.start) as f32 / HALVING),
        };
        let [time, place, harms, mut after_effects, reason, mut participant] = account
            .mentions
            .each_ref()
            .map(|all| Vec::from_iter(all.iter().map(weigh).filter(|it| !it.terms.is_empty())));
        let (damage, casualties): (Vec<_>, Vec<_>) = harms.into_iter().partition(casualties::is_damage);
        after_effects.extend(damage);
        participant.retain(|it| !it.terms.iter().all(|term| ANYONE.has(term)));
        let best = |all: &[Candidate], rule| value(document, &choose(document, all, rule), all);
        Ok(FrameRoles {
            time: time::fuse(document, &time),
            place: best(&place, PLACE),
            casualties: casualties::fuse(document, &casualties),
            after_effects: best(&after_effects, AFTER_EFFECTS),
            reason: best(&reason, REASON),
            participant: best(&participant, PARTICIPANT),
        })
    }
}

impl Candidate {
    fn says_as_much_as(&self, other: &Self) -> bool {
        repeats(&self.terms, &other.terms) || overlap(&self.terms, &other.terms) > 0.4
    }
}

/// The fullest wordings of what the mentions most agree on.
fn choose<'c>(document: &Document, all: &'c [Candidate], rule: Rule) -> Vec<&'c Candidate> {
    let most = heaviest(all.iter()).map_or(0.0, |it| it.weight);
    let likely = all.iter().filter(|it| it.weight >= LIKELY * most);
    let fullest = distinct(
        document,
        &Vec::from_iter(likely.map(|it| RoleMention { words: it.words, score: it.weight })),
    );
    let mut ranked = Vec::from_iter(
        all.iter().filter(|it| fullest.iter().any(|kept| kept.words == it.words)).map(|one| {
            let agreeing = all.iter().filter(|other| one.says_as_much_as(other));
            (one, 1.0 - agreeing.map(|other| 1.0 - other.weight).product::<f32>())
        }),
    );
    let merit = |(one, support): &(&Candidate, f32)| support * (one.terms.len() as f32).powf(0.3);
    ranked.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let mut chosen: Vec<&Candidate> = Vec::new();
    for (one, support) in ranked {
        let least = if chosen.is_empty() { rule.first } else { rule.further };
        if support >= least && chosen.len() < rule.most && !chosen.iter().any(|it| it.says_as_much_as(one)) {
            chosen.push(one);
        }
    }
    chosen
}

/// The chosen words, resting on each likely mention that they repeat.
fn value(document: &Document, chosen: &[&Candidate], all: &[Candidate]) -> Option<FrameValue> {
    let is_repeated =
        |one: &&Candidate| one.weight >= LIKELY && chosen.iter().any(|it| it.says_as_much_as(one));
    resting_on(document, chosen, all.iter().filter(is_repeated))
}

fn resting_on<'c>(
    document: &Document,
    chosen: &[&'c Candidate],
    others: impl Iterator<Item = &'c Candidate>,
) -> Option<FrameValue> {
    let mut evidence = Vec::from_iter(others.chain(chosen.iter().copied()).map(|it| it.words));
    evidence.sort();
    evidence.dedup();
    (!chosen.is_empty()).then(|| FrameValue {
        value: Vec::from_iter(chosen.iter().map(|it| document.quote(it.words))).join(", "),
        evidence: evidence.into_iter().map(|words| document.mention(words)).collect(),
        ..FrameValue::default()
    })
}

fn heaviest<'c>(all: impl Iterator<Item = &'c Candidate>) -> Option<&'c Candidate> {
    all.reduce(|best, next| if next.weight > best.weight { next } else { best })
}
