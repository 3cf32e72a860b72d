//! The model's part in frames: `disaster` triggers on the states that events are found on, and one more
//! pass over a passage for the mentions of all six roles.

use eventlens_events::{Frame, WordSpan};
use eventlens_frames::{
    Account, Aggregator, Cue, Date, Mentions, Role, RoleMention, frame_type, leading_subtype,
};
use eventlens_network::decode::{self, Trigger};
use eventlens_network::files::Array;
use eventlens_network::scoring::{Thresholds, log_odds};

use crate::reading::{AT_ONCE, Answers};
use crate::{Error, Reading, Result, Schema, key_of};

const THRESHOLDS: Thresholds = Thresholds {
    trigger: Cue::LEAST_SCORE,
    argument: RoleMention::LEAST_SCORE,
    further_argument: RoleMention::LEAST_SCORE,
};

/// Past this many words of a report, only the sentences round confident cues are asked about.
pub(crate) const OPENING: usize = 100;

/// What frames need of a passage, which is far smaller than its states.
pub(crate) struct Notes {
    cues: Vec<Cue>,
    /// Only in a long text, where the states are gone before it is known what the text is about.
    answers: Answers,
}

/// Words within one passage, and the index of the type that they are asked about.
type Asked = (WordSpan, usize);

impl Reading<'_> {
    /// The document's frames, the main one first. They are the same under any ontology. Call this after
    /// finding the events, and no passage is read again. `written` is the document's date.
    pub fn frames(&mut self, written: Option<Date>, aggregator: &dyn Aggregator) -> Result<Vec<Frame>> {
        let accounts = self.accounts()?;
        let frames = accounts.iter().map(|account| account.frame(self.document(), written, aggregator));
        frames.collect::<Result<_, _>>().map_err(Error::Aggregator)
    }

    fn accounts(&mut self) -> Result<Vec<Account>> {
        let (document, cues) = (self.document(), self.cues()?);
        let mut accounts =
            eventlens_frames::accounts(document, &cues, |subtype, words| self.mentions(subtype, words))?;
        if !self.is_long() {
            for account in &mut accounts {
                let participants = self.participants(account, &cues)?;
                account.add(Role::Participant, participants);
            }
        }
        Ok(accounts)
    }

    /// EDNIL seldom labels participants, so the model finds them better as an ordinary event's arguments.
    fn participants(&mut self, account: &Account, cues: &[Cue]) -> Result<Vec<RoleMention>> {
        let (event_type, role) = match account.frame_type() {
            "transport_hazards" => ("accident.crash", "vehicle"),
            "terrorist_attack" | "crime" | "riots" => ("conflict.attack", "attacker"),
            _ => return Ok(Vec::new()),
        };
        let (news, trigger) = (self.extractor.news()?, account.fullest_trigger(self.document(), cues));
        let (event_type, words) = (news.ontology().type_index(event_type)?, self.window_words(trigger));
        let key =
            |this: &Self, ()| key_of((this.window_key(trigger, news.type_keys[event_type]), "participants"));
        let find = |this: &Self, ()| this.ask(words, Some(trigger), (news, event_type), THRESHOLDS);
        let answers =
            self.recall_or_find(&[()], key, |this, ()| this.text().passages_over(words), find)?.concat();
        let own =
            answers.into_iter().filter(|&(it, _)| news.ontology().types[event_type].roles[it].name == role);
        Ok(own.map(|(_, it)| RoleMention { words: it.words.after(words.start), score: it.score }).collect())
    }

    /// All that may name a disaster or an attack, in the order of the text.
    fn cues(&mut self) -> Result<Vec<Cue>> {
        self.note(self.states.keys().copied().collect())?;
        for chunk in Vec::from_iter(0..self.text().passages().len()).chunks(AT_ONCE) {
            self.forget_all_but_near(self.text().passages()[chunk[0]].start)?;
            self.note(chunk.into())?;
        }
        Ok(self.notes.values().flat_map(|notes| &notes.cues).cloned().collect())
    }

    /// The mentions of each role among some words, once [`Self::cues`] has run.
    fn mentions(&mut self, subtype: &str, words: WordSpan) -> Result<Mentions> {
        let passages = self.text().passages_over(words);
        let answers = if self.is_long() {
            self.notes.range(passages).flat_map(|(_, notes)| notes.answers.clone()).collect()
        } else {
            let subtype = self.extractor.disasters()?.ontology().type_index(subtype)?;
            let parts = passages.filter_map(|passage| Some((self.worth_asking(passage, words)?, subtype)));
            self.ask_all(&Vec::from_iter(parts))?.concat()
        };
        let mut mentions = Mentions::default();
        for (role, answer) in answers.into_iter().filter(|(_, answer)| words.covers(answer.words)) {
            mentions[role].push(RoleMention { words: answer.words, score: answer.score });
        }
        Ok(mentions)
    }

    /// A passage's sentences from the first to the last that is in a report's opening or has a cue of it.
    fn worth_asking(&self, passage: usize, report: WordSpan) -> Option<WordSpan> {
        let all = self.text().passages()[passage];
        let own = all.start.max(report.start)..all.end.min(report.end);
        let cues = self.notes.get(&passage)?.cues.iter().filter(|cue| cue.is_confident());
        let wanted = (own.start..report.start + OPENING).chain(cues.map(|cue| cue.words.start));
        let wanted = wanted.filter(|word| own.contains(word));
        let [first, last] = [wanted.clone().min()?, wanted.max()?].map(|it| self.document().sentence_of(it));
        Some(WordSpan::new(first.start.max(own.start), last.end.min(own.end)))
    }

    /// Takes from some passages all that frames may need of them.
    pub(crate) fn note(&mut self, mut passages: Vec<usize>) -> Result<()> {
        passages.retain(|passage| !self.notes.contains_key(passage));
        if passages.is_empty() {
            return Ok(());
        }
        let schema = self.extractor.disasters()?;
        let key = |this: &Self, passage: usize| key_of((this.keys[passage], schema.descriptions_key, "cues"));
        let find = |this: &Self, passage| this.coarse_triggers(passage, schema);
        let found = self.recall_or_find(&passages, key, |_, passage| passage..passage + 1, find)?;
        let (mut asked, mut asked_passages) = (Vec::new(), Vec::new());
        for (passage, triggers) in passages.into_iter().zip(found) {
            let words = self.text().passages()[passage];
            let cues = Vec::from_iter(triggers.into_iter().map(|it| Cue {
                words: it.words.after(words.start),
                subtype: schema.ontology().types[it.event_type].name.clone(),
                score: it.score,
                modality: it.modality,
            }));
            if let Some(subtype) = leading_subtype(&cues).filter(|_| self.is_long()) {
                asked.push((words, schema.ontology().type_index(&subtype)?));
                asked_passages.push(passage);
            }
            self.notes.insert(passage, Notes { cues, answers: Vec::new() });
        }
        for (passage, answers) in asked_passages.into_iter().zip(self.ask_all(&asked)?) {
            self.notes.entry(passage).and_modify(|notes| notes.answers = answers);
        }
        Ok(())
    }

    /// A word that is surely some storm is a cue even if no one kind of storm is likely. So each word's odds
    /// for a coarse type are all given to the likeliest of its subtypes.
    fn coarse_triggers(&self, index: usize, schema: &Schema) -> Result<Vec<Trigger>> {
        let (passage, mut scores) = (self.text().passage(index), self.trigger_scores(index, schema)?);
        let families = Vec::from_iter(schema.ontology().types.iter().map(|it| frame_type(&it.name)));
        // Models differ in how sure they are, so one's own threshold, if it has one, marks a confident cue.
        let own = self.extractor.manifest.ontologies.get(&schema.ontology().name);
        let shift = own.map_or(0.0, |it| log_odds(Cue::CONFIDENT) - log_odds(it.thresholds.trigger as f32));
        let pooled = scores.types.rows().flat_map(|odds| pool(odds, &families));
        scores.types = Array { values: pooled.map(|odds| odds + shift as f32).collect(), ..scores.types };
        Ok(decode::triggers(&scores, &passage, |_| THRESHOLDS))
    }

    /// The answers are placed in the document.
    fn ask_all(&mut self, asked: &[Asked]) -> Result<Vec<Answers>> {
        let schema = self.extractor.disasters()?;
        let key = |this: &Self, (words, subtype): Asked| {
            let passage = this.text().passages_over(words).start;
            let offset = words.start - this.text().passages()[passage].start;
            key_of((this.keys[passage], offset, words.len(), schema.type_keys[subtype], "mentions"))
        };
        let needs = |this: &Self, (words, _): Asked| this.text().passages_over(words);
        let find =
            |this: &Self, (words, subtype): Asked| this.ask(words, None, (schema, subtype), THRESHOLDS);
        let mut found = self.recall_or_find(asked, key, needs, find)?;
        for ((words, _), answers) in asked.iter().zip(&mut found) {
            for (_, decode::Answer { words: own, .. }) in answers {
                *own = own.after(words.start);
            }
        }
        Ok(found)
    }
}

/// Log odds in which the best of each family has the sum of the family's odds, and the rest have none.
fn pool(odds: &[f32], families: &[&str]) -> Vec<f32> {
    let mut pooled = odds.to_vec();
    for own in 0..odds.len() {
        let is_better = |other: &usize| (odds[*other], *other) > (odds[own], own);
        let kin = (0..odds.len()).filter(|&other| families[other] == families[own]);
        pooled[own] += match kin.clone().any(|other| is_better(&other)) {
            true => f32::NEG_INFINITY,
            false => kin.map(|other| (odds[other] - odds[own]).exp()).sum::<f32>().ln(),
        };
    }
    pooled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_pools_its_odds_in_its_best_type() {
        let odds = pool(&[2f32.ln(), 4f32.ln(), 3f32.ln()], &["storm", "fire", "storm"]);
        assert_eq!(Vec::from_iter(odds.iter().map(|it| it.exp().round())), [0.0, 4.0, 5.0]);
    }
}
