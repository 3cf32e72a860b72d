//! One sentence with what the model found in it, and whether it goes on with a story or starts another.

use std::collections::HashSet;

use eventlens_events::{Document, Toll, WordSpan};
use eventlens_facts::words::{Word, words};
use eventlens_facts::{harm_of, lists, toll_in};

use super::{BY_RULE, Story};
use crate::cues::{Subject, among, are_kin, frame_type};
use crate::items::starts_line;
use crate::{Cue, Mentions, Role, RoleMention};

/// From this score, a mention can show that a sentence is about something new.
const SURE: f32 = 0.15;

lists! {
    /// Before a cue, these show that the reader knows of it.
    KNOWN = "the this that these those its same 's इस उस इन यह ये इसी এই ওই সেই";
    ELSEWHERE = "meanwhile elsewhere उधर वहीं अन्यत्र অন্য এ";
    /// Places of any kind and anywhere, which tell no two incidents apart.
    ANY_PLACE = "the a an of in on at near and to from 's north* south* east* west* central city town village district \
        province state region area road highway के की का में पर पास जिले शहर गांव इलाके प्रांत क्षेत्र জেলা* থানা* এলাকা* গ্রাম* শহর* কাছে";
}

pub(super) struct Sentence<'a> {
    pub span: WordSpan,
    pub words: Vec<Word>,
    pub cues: &'a [Cue],
    pub mentions: Mentions,
}

impl<'a> Sentence<'a> {
    pub fn new(document: &Document, span: WordSpan, cues: &'a [Cue], mentions: &Mentions) -> Self {
        let mentions = mentions.each_ref().map(|all| {
            let from = |word| all.partition_point(|it| it.words.start < word);
            all[from(span.start)..from(span.end)].to_vec()
        });
        Self { span, words: words(document, span), cues: among(cues, span), mentions }
    }

    /// Leaves out what is said from this word on.
    pub fn end_at(&mut self, word: usize) {
        self.words.retain(|it| it.span.start < word);
        self.cues = &self.cues[..self.cues.partition_point(|cue| cue.words.start < word)];
        self.mentions.iter_mut().for_each(|role| role.retain(|mention| mention.words.start < word));
    }

    /// Corrects two slips of the model: an event as its own reason, and no casualties where a toll is stated.
    pub fn mend(&mut self, document: &Document, story: &Story) {
        let is_own =
            |cue: &&Cue| cue.is_confident() && frame_type(&cue.subtype) == story.account.frame_type();
        let own = Vec::from_iter(self.cues.iter().filter(is_own).map(|cue| cue.words.end));
        self.mentions[Role::Reason as usize].retain(|it| it.score >= BY_RULE || !own.contains(&it.words.end));
        let has_casualties = story.toll != Toll::default() || self.sure(Role::Casualties).next().is_some();
        let found = if has_casualties || !self.fits(story) { None } else { self.stated_toll(document) };
        if let Some(words) = found {
            self.mentions[Role::Casualties as usize] = vec![RoleMention { words, score: BY_RULE }];
        }
    }

    /// The fewest words round a word of harm that give all that the words near it do.
    fn stated_toll(&self, document: &Document) -> Option<WordSpan> {
        const REACH: usize = 7;
        let harm = self.words.iter().position(|word| harm_of(&word.text).is_some())?;
        let span = |first: usize, last: usize| {
            WordSpan::new(self.words[first].span.start, self.words[last].span.end)
        };
        let toll = |first, last| toll_in(&document.quote(span(first, last)));
        let (first, last) = (harm.saturating_sub(REACH), (harm + REACH).min(self.words.len() - 1));
        let whole = Some(toll(first, last)).filter(|toll| *toll != Toll::default())?;
        let last = (harm..=last).find(|&last| toll(first, last) == whole)?;
        (first..=harm).rfind(|&first| toll(first, last) == whole).map(|first| span(first, last))
    }

    fn sure(&self, role: Role) -> impl Iterator<Item = WordSpan> {
        self.mentions[role as usize].iter().filter(|it| it.score >= SURE).map(|it| it.words)
    }

    fn words_in(&self, span: WordSpan) -> &[Word] {
        let from = |word| self.words.partition_point(|it| it.span.start < word);
        &self.words[from(span.start)..from(span.end)]
    }

    pub fn places(&self) -> HashSet<String> {
        let is_name = |word: &&Word| (word.is_capital || !word.text.is_ascii()) && !ANY_PLACE.has(&word.text);
        let names = self.sure(Role::Place).flat_map(|place| self.words_in(place)).filter(is_name);
        names.map(|word| word.text.clone()).collect()
    }

    pub fn toll(&self, document: &Document) -> Toll {
        toll_in(&Vec::from_iter(self.sure(Role::Casualties).map(|it| document.quote(it))).join(", "))
    }

    pub fn fits(&self, story: &Story) -> bool {
        Subject::of(self.cues).is_none_or(|subject| are_kin(&subject.subtype, &story.account.subtype))
    }

    /// The incident that this sentence brings in, if it reads as the lead of another than `story`.
    pub fn new_subject(&self, document: &Document, story: &Story) -> Option<Subject> {
        let subject = Subject::likeliest(self.cues)?;
        let places = self.places();
        let is_known = |cue: &Cue| {
            let before = self.words_in(WordSpan::new(cue.words.start.saturating_sub(3), cue.words.start));
            let mut phrase = before.iter().rev().take_while(|word| !matches!(&*word.text, "a" | "an" | ","));
            cue.is_confident() && phrase.any(|word| KNOWN.has(&word.text))
        };
        let is_elsewhere =
            !places.is_empty() && places.is_disjoint(&story.vocabulary) && story.has(Role::Place);
        if !is_elsewhere || self.cues.iter().any(is_known) {
            return None;
        }
        let toll = self.toll(document);
        let differs = |own: Option<u64>, other| own.is_some() && own != other;
        let has_own_toll = differs(toll.dead, story.toll.dead) || differs(toll.injured, story.toll.injured);
        let has_own_time = is_sure(&self.mentions[Role::Time as usize]) && story.has(Role::Time);
        let is_set_apart = starts_line(document, self.span.start) || ELSEWHERE.has(&self.words.first()?.text);
        let is_new = match are_kin(&subject.subtype, &story.account.subtype) || !subject.is_confident() {
            true => has_own_toll && has_own_time,
            false => has_own_toll || has_own_time || is_set_apart,
        };
        is_new.then_some(subject)
    }
}

pub(super) fn is_sure(mentions: &[RoleMention]) -> bool {
    mentions.iter().any(|mention| mention.score >= SURE)
}
