//! One statement of casualties: the fullest wording of the toll, and of any part of it that this leaves out.

use eventlens_events::{Document, FrameValue, Harm, Toll};
use eventlens_facts::{harm_of, lists, toll_in, toll_of};

use super::{Candidate, heaviest, resting_on};

const LEAST_WEIGHT: f32 = 0.1;

/// A mention counts if it weighs this share of the heaviest.
const LEAST_SHARE: f32 = 0.25;

lists! {
    DAMAGE = "damag* destr* collaps* gutted burnt uprooted inundat* submerged flooded evacuat* displaced homeless affected \
        stranded disrupt* cancel* delayed closed shut derailed homes houses buildings crops roads flights power electricity \
        तबाह* नुकसान क्षति* प्रभावित बेघर राख रद्द मकान* फसल* ক্ষতি* ক্ষয়ক্ষতি* গৃহহীন বাড়ি* ভস্মীভূত ফসল*";
}

/// EDNIL counts damage among casualties, and so does the model.
pub(super) fn is_damage(mention: &Candidate) -> bool {
    let has = |is: &dyn Fn(&str) -> bool| mention.terms.iter().any(|term| is(term));
    has(&|term| DAMAGE.has(term)) && !has(&|term| harm_of(term).is_some())
}

/// All the likely mentions are evidence, since the toll is read from them.
pub(super) fn fuse(document: &Document, all: &[Candidate]) -> Option<FrameValue> {
    let least = LEAST_WEIGHT.max(LEAST_SHARE * heaviest(all.iter())?.weight);
    let likely = all.iter().filter(|it| it.weight >= least);
    let toll = toll_of(&Vec::from_iter(likely.clone().map(|it| document.mention(it.words))), document);
    let mut tellings =
        Vec::from_iter(likely.clone().filter_map(|it| Some((it, told_by(document, it, &toll)?))));
    let mut chosen = Vec::new();
    let merit = |(one, harms): &(&Candidate, Vec<Harm>)| {
        let worth = harms.iter().map(|&harm| if toll.get(harm).is_some() { 1.0 } else { 0.25 }).sum::<f32>();
        worth * one.weight * one.terms.len() as f32
    };
    while let Some((best, told)) = tellings.iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).cloned() {
        chosen.push(best);
        tellings.iter_mut().for_each(|(_, harms)| harms.retain(|harm| !told.contains(harm)));
        tellings.retain(|(_, harms)| !harms.is_empty());
    }
    if chosen.is_empty() {
        chosen.extend(heaviest(likely.clone()));
    }
    chosen.sort_by_key(|it| it.words);
    resting_on(document, &chosen, likely)
}

/// The parts of the toll that a mention gives. One with another figure is an earlier count, or a part of the whole.
fn told_by(document: &Document, mention: &Candidate, toll: &Toll) -> Option<Vec<Harm>> {
    let own = toll_in(&document.quote(mention.words));
    let names = |harm| mention.terms.iter().any(|term| harm_of(term) == Some(harm));
    let agrees = Harm::ALL.iter().all(|&harm| own.get(harm).is_none() || own.get(harm) == toll.get(harm));
    let tells = |&harm: &Harm| own.get(harm).is_some() || toll.get(harm).is_none() && names(harm);
    Some(Vec::from_iter(Harm::ALL.into_iter().filter(tells))).filter(|harms| agrees && !harms.is_empty())
}
