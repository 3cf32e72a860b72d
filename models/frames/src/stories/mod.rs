//! Shares an item's sentences among the incidents that it tells of, so that no role is fused across them.

mod sentence;

use std::collections::HashSet;

use eventlens_events::{Document, Toll, WordSpan};
use eventlens_facts::words::words;

use self::sentence::{Sentence, is_sure};
use crate::account::{Role, keep_likeliest};
use crate::background::flashbacks;
use crate::causes::causes;
use crate::cues::{Subject, among, frame_type, is_brought_by};
use crate::items::{masthead, starts_line};
use crate::{Account, Cue, Mentions, RoleMention};

/// The score of a mention that a rule finds, and not the model.
const BY_RULE: f32 = 0.5;

/// A lead says when within this many words.
const LEAD: usize = 60;

struct Story {
    account: Account,
    /// Every word of its sentences so far.
    vocabulary: HashSet<String>,
    /// The words that tell its places from others.
    places: HashSet<String>,
    toll: Toll,
    cues: Vec<Cue>,
    stated_causes: Vec<WordSpan>,
}

/// The accounts of an item, its own first. `mentions` are all that the model finds in it.
pub(crate) fn tell(
    document: &Document,
    item: WordSpan,
    subject: Subject,
    cues: &[Cue],
    mentions: &Mentions,
) -> Vec<Account> {
    let lead = words(document, WordSpan::new(item.start, item.end.min(subject.trigger.end + LEAD)));
    let lead_end = document.sentence_of(subject.trigger.start).end;
    let mut stories = vec![Story::new(subject, item.start)];
    let (mut current, mut own_times, mut was_earlier) = (0, HashSet::new(), false);
    let masthead = masthead(document);
    let all = document.sentences();
    let spans =
        &all[all.partition_point(|it| it.start < item.start)..all.partition_point(|it| it.start < item.end)];
    for &span in spans {
        let mut sentence = Sentence::new(document, span, cues, mentions);
        sentence.mentions[Role::Time as usize].retain(|time| time.words.start >= masthead);
        // Until a report has said when it happened, any time may be its own.
        let is_lead =
            span.start < lead_end || span.end <= lead[lead.len() - 1].span.end && !stories[0].has(Role::Time);
        let mut earlier = usize::MAX;
        for flashback in flashbacks(&sentence.words) {
            if is_lead && flashback.words.start == span.start {
                own_times.insert(flashback.time);
            } else if !own_times.contains(&flashback.time) {
                earlier = earlier.min(flashback.words.start);
            }
        }
        // "Last year a quake struck Kerman. It killed 200."
        let goes_on = was_earlier
            && !starts_line(document, span.start)
            && sentence.places().is_disjoint(&stories[current].places);
        let is_elsewhere = || !sentence.places().is_subset(&stories[current].places);
        was_earlier = earlier == span.start && Subject::of(sentence.cues).is_some() && is_elsewhere();
        if goes_on {
            earlier = span.start;
        }
        sentence.end_at(earlier.max(stories[0].account.trigger.end));
        sentence.mend(document, &stories[current]);
        let (places, toll) = (sentence.places(), sentence.toll(document));
        let is_about = |story: &Story| !story.places.is_disjoint(&places);
        if !is_about(&stories[current]) && is_about(&stories[0]) && sentence.fits(&stories[0]) {
            current = 0;
        } else if let Some(subject) =
            sentence.new_subject(document, &stories[current]).filter(|_| span.start >= lead_end)
        {
            current = stories.len();
            stories.push(Story::new(subject, span.start));
        }
        stories[current].add(sentence, places, toll);
    }
    stories.into_iter().map(Story::finish).collect()
}

impl Story {
    fn new(Subject { subtype, score, trigger }: Subject, start: usize) -> Self {
        let words = WordSpan::new(start, start);
        let account = Account { subtype, score, trigger, words, mentions: Mentions::default() };
        Self {
            account,
            vocabulary: HashSet::new(),
            places: HashSet::new(),
            toll: Toll::default(),
            cues: Vec::new(),
            stated_causes: Vec::new(),
        }
    }

    /// Its type is settled once its own sentences are known.
    fn finish(self) -> Account {
        let mut account = self.account;
        if let Some(Subject { subtype, score, trigger }) = Subject::of(&self.cues) {
            account = Account { subtype, score, trigger, ..account };
        }
        let brought = self
            .cues
            .iter()
            .filter(|cue| cue.is_confident() && is_brought_by(&cue.subtype, &account.subtype));
        let effects = Vec::from_iter(brought.map(|cue| RoleMention { words: cue.words, score: BY_RULE }));
        account.add(Role::AfterEffects, effects);
        account.add(
            Role::Reason,
            self.stated_causes.into_iter().map(|words| RoleMention { words, score: BY_RULE }),
        );
        account
    }

    fn has(&self, role: Role) -> bool {
        is_sure(&self.account.mentions[role as usize])
    }

    fn add(&mut self, sentence: Sentence, places: HashSet<String>, toll: Toll) {
        self.account.words.end = sentence.span.end;
        if sentence.cues.iter().any(Cue::is_confident) {
            // "Damage caused by the flood" gives no reason for the flood.
            let is_own =
                |cue: &Cue| cue.is_confident() && frame_type(&cue.subtype) == self.account.frame_type();
            let stated =
                causes(&sentence.words).filter(|&cause| !among(sentence.cues, cause).iter().any(is_own));
            self.stated_causes.extend(stated);
        }
        self.vocabulary.extend(sentence.words.into_iter().map(|word| word.text));
        self.places.extend(places);
        self.cues.extend_from_slice(sentence.cues);
        self.toll.dead = self.toll.dead.max(toll.dead);
        self.toll.injured = self.toll.injured.max(toll.injured);
        for (own, new) in self.account.mentions.iter_mut().zip(sentence.mentions) {
            own.extend(new);
            keep_likeliest(own);
        }
    }
}
