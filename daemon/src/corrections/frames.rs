//! Keeps a document's frames from saying what its user has corrected.

use std::sync::LazyLock;

use eventlens_corrections::{Action, Placed};
use eventlens_events::{Document, Event, Frame, FrameValue, Mention, Ontology};

static DISASTERS: LazyLock<Ontology> = LazyLock::new(|| Ontology::load("disaster").expect("it is built in"));

/// The corpus that is labelled in the `news` ontology. Which of its labels train a `disaster` type tells
/// which types of the two ontologies mean the same.
const NEWS_CORPUS: &str = "briefs";

/// A document's corrections, and its events as they leave them.
pub struct Verdicts<'a> {
    pub placed: Vec<Placed<'a>>,
    pub events: &'a [Event],
    pub document: &'a Document,
}

impl Verdicts<'_> {
    /// Mends a frame. Tells whether it still stands.
    pub fn uphold(&self, frame: &mut Frame) -> bool {
        if let Some(rejected) = self.against(&frame.trigger) {
            // One who rejects a mention and accepts another has not denied the incident.
            let is_same =
                |it: &&Event| it.corrected && it.event_type == rejected.correction.last_step().event_type;
            let Some(accepted) = self
                .events
                .iter()
                .filter(is_same)
                .min_by_key(|it| it.trigger.start.abs_diff(frame.trigger.start))
            else {
                return false;
            };
            frame.trigger = accepted.trigger.clone();
        }
        let own = self.placed.iter().rfind(|it| overlap(&it.trigger, &frame.trigger));
        if let Some((own, event)) = own.map(|it| it.correction).zip(self.event_at(&frame.trigger)) {
            if own.has_chosen_type() && !retype(frame, &event.event_type) {
                return false;
            }
            for (role, value) in [("time", &mut frame.roles.time), ("place", &mut frame.roles.place)] {
                if own.last_step().has_reviewed(role) {
                    self.settle(value, event, role);
                }
            }
        }
        let roles = &mut frame.roles;
        for value in [&mut roles.casualties, &mut roles.after_effects, &mut roles.reason] {
            self.drop_evidence(value, |mention| self.rejected().any(|it| overlap(&it.trigger, mention)));
        }
        true
    }

    fn rejected(&self) -> impl Iterator<Item = &Placed<'_>> {
        let stands = |it: &&Placed| self.event_at(&it.trigger).is_none();
        self.placed.iter().filter(|it| it.correction.last_step().action == Action::Reject).filter(stands)
    }

    /// The rejection of a frame's trigger. Where that is not shown as an event, and so cannot be rejected
    /// itself, one of the same kind of event in its sentence counts.
    fn against(&self, trigger: &Mention) -> Option<&Placed<'_>> {
        let is_near = |it: &Placed| {
            self.share_sentence(&it.trigger, trigger)
                && !subtypes_of(&it.correction.last_step().event_type).is_empty()
        };
        self.rejected()
            .find(|it| overlap(&it.trigger, trigger) || (self.event_at(trigger).is_none() && is_near(it)))
    }

    fn event_at(&self, trigger: &Mention) -> Option<&Event> {
        self.events.iter().find(|event| overlap(&event.trigger, trigger))
    }

    /// Makes a value agree with the arguments that the user has settled on.
    fn settle(&self, value: &mut Option<FrameValue>, event: &Event, role: &str) {
        let given =
            Vec::from_iter(event.arguments.iter().filter(|it| it.role == role).map(|it| it.mention.clone()));
        let is_given = |mention: &Mention| given.iter().any(|it| overlap(it, mention));
        self.drop_evidence(value, |it| self.share_sentence(it, &event.trigger) && !is_given(it));
        let is_told =
            |given: &Mention| value.as_ref().is_some_and(|it| it.value.contains(&self.quote(given)));
        if !given.iter().all(is_told) {
            let words = Vec::from_iter(given.iter().map(|it| self.quote(it))).join(", ");
            *value = Some(FrameValue { value: words, evidence: given, ..FrameValue::default() });
        }
    }

    /// A value that loses evidence becomes the longest mention that is left.
    fn drop_evidence(&self, value: &mut Option<FrameValue>, is_wrong: impl Fn(&Mention) -> bool) {
        if let Some(FrameValue { mut evidence, .. }) = value.take_if(|it| it.evidence.iter().any(&is_wrong)) {
            evidence.retain(|it| !is_wrong(it));
            let longest = evidence.iter().max_by_key(|it| it.span().len()).map(|it| self.quote(it));
            *value = longest.map(|value| FrameValue { value, evidence, ..FrameValue::default() });
        }
    }

    fn share_sentence(&self, a: &Mention, b: &Mention) -> bool {
        let sentence =
            |it: &Mention| Some(self.document.sentence_of(self.document.words_of_chars(it.span())?.start));
        sentence(a) == sentence(b)
    }

    fn quote(&self, mention: &Mention) -> String {
        self.document
            .words_of_chars(mention.span())
            .map_or(mention.text.clone(), |it| self.document.quote(it))
    }
}

/// Gives a frame the type that its trigger's event has. Tells whether there can be such a frame.
fn retype(frame: &mut Frame, event_type: &str) -> bool {
    let coarse = |subtype: &'static str| subtype.split('.').next().unwrap_or(subtype);
    match subtypes_of(event_type)[..] {
        [] => false,
        ref all if all.contains(&&*frame.subtype) => true,
        ref all @ [first, ..] => {
            frame.frame_type = coarse(first).into();
            frame.subtype = if all.len() == 1 { first } else { coarse(first) }.into();
            true
        }
    }
}

/// The `disaster` types that an event of this type may be.
fn subtypes_of(event_type: &str) -> Vec<&'static str> {
    let label = format!("{NEWS_CORPUS}:{event_type}");
    let fitting = DISASTERS.types.iter().filter(|it| it.name == event_type || it.from.0.contains(&label));
    fitting.map(|it| it.name.as_str()).collect()
}

fn overlap(a: &Mention, b: &Mention) -> bool {
    a.span().overlaps(b.span())
}

#[cfg(test)]
mod tests {
    use eventlens_corrections::{Change, Corrections};
    use eventlens_formats::frames::summary;
    use eventlens_formats::readers::ReadOptions;
    use eventlens_formats::{Extraction, Source};
    use serde_json::json;

    use super::*;
    use crate::corrections::{Corrected, Workspaces};

    const TEXT: &str = "A storm hit Lima and Cusco and killed two people. The gale left five injured.";

    fn mention(words: &str) -> Mention {
        let start = TEXT.find(words).unwrap();
        Mention { text: words.into(), start, end: start + words.len() }
    }

    fn event(event_type: &str, trigger: &str) -> Event {
        let mut place = json!(mention("Lima"));
        (place["role"], place["score"]) = ("place".into(), 0.9.into());
        let event =
            json!({"type": event_type, "score": 0.9, "trigger": mention(trigger), "arguments": [place]});
        serde_json::from_value(event).unwrap()
    }

    /// The storm's frame, after changes to some events.
    fn after(changes: &[(&str, &str, Change)]) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let (path, news) = (folder.path().join("a.txt"), Ontology::load("news").unwrap());
        let roles = json!({
            "place": {"value": "Lima", "evidence": [mention("Lima")]},
            "casualties": {"value": "", "evidence": [mention("killed two people"), mention("five injured")]},
        });
        let frame = json!({"type": "storm", "subtype": "storm.cyclone", "score": 0.9, "trigger": mention("storm"), "roles": roles});
        let events = vec![
            event("disaster.storm", "storm"),
            event("life.die", "killed"),
            event("disaster.storm", "gale"),
        ];
        let frames = vec![serde_json::from_value(frame).unwrap()];
        let found = Extraction::new(Source::named(path.display().to_string()), TEXT.into(), events, frames);
        let it = Corrected { path: &path, source: &found.source, document: &found.document };
        let workspaces = || Workspaces::new(ReadOptions::default());
        for (event_type, trigger, change) in changes {
            let event = event(event_type, trigger);
            Corrections::update(folder.path(), |all| {
                workspaces().with_subject(it, |subject| all.correct(subject, &news, &event, change).map(drop))
            })
            .unwrap();
        }
        let frames = workspaces().corrected(found, &news).unwrap().frames;
        frames.first().map(|frame| format!("{}: {}", frame.trigger.text, summary(frame)))
    }

    #[track_caller]
    fn check(changes: &[(&str, &str, Change)], expected: &str) {
        assert_eq!(after(changes).as_deref().unwrap_or("none"), expected);
    }

    #[test]
    fn a_rejected_disaster_has_no_frame_unless_another_mention_is_accepted() {
        let (reject, accept) =
            (("disaster.storm", "storm", Change::Reject), ("disaster.storm", "gale", Change::Accept));
        check(std::slice::from_ref(&reject), "none");
        check(&[reject, accept], "gale: storm.cyclone · Lima · 2 dead, 5 injured");
    }

    #[test]
    fn a_frame_takes_the_type_that_the_user_chose() {
        check(
            &[("disaster.earthquake", "storm", Change::ChangeType)],
            "storm: earthquake · Lima · 2 dead, 5 injured",
        );
        check(&[("disaster.flood", "storm", Change::ChangeType)], "storm: floods · Lima · 2 dead, 5 injured");
        check(&[("contact.meet", "storm", Change::ChangeType)], "none");
    }

    #[test]
    fn values_lose_what_the_user_took_away() {
        check(&[("life.die", "killed", Change::Reject)], "storm: storm.cyclone · Lima · 5 injured");
        let remove = Change::RemoveArgument { role: "place".into(), span: mention("Lima").span() };
        check(&[("disaster.storm", "storm", remove)], "storm: storm.cyclone · 2 dead, 5 injured");
        let mark = Change::MarkArgument { role: "place".into(), span: mention("Lima and Cusco").span() };
        check(
            &[("disaster.storm", "storm", mark)],
            "storm: storm.cyclone · Lima and Cusco · 2 dead, 5 injured",
        );
    }
}
