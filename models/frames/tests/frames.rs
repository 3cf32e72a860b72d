//! Frames from made-up model output. `{type:words}` is a cue, and `[role:words]` a mention. A cue's type may end
//! in `?` for an event that has not happened, or in `~` for a weak cue.

use std::convert::Infallible;

use eventlens_events::{CharSpan, Document, Frame, FrameRoles, Harm, Modality, WordSpan};
use eventlens_frames::{Cue, Date, Grounded, Mentions, RoleMention, accounts};

fn frames(marked: &str) -> Vec<Frame> {
    let (mut text, mut open, mut marks) = (Vec::new(), Vec::new(), Vec::new());
    let mut chars = marked.chars();
    while let Some(c) = chars.next() {
        match c {
            '{' | '[' => open.push((String::from_iter(chars.by_ref().take_while(|&c| c != ':')), text.len())),
            '}' | ']' => {
                marks.extend(open.pop().map(|(name, start)| (name, CharSpan::new(start, text.len()))))
            }
            _ => text.push(c),
        }
    }
    let document = Document::new(String::from_iter(text));
    let (mut cues, mut mentions) = (Vec::new(), Mentions::default());
    for (name, span) in marks {
        let (words, score) =
            (document.words_of_chars(span).unwrap(), if name.ends_with('~') { 0.2 } else { 0.9 });
        let modality = if name.ends_with('?') { Modality::Other } else { Modality::Actual };
        match FrameRoles::NAMES.iter().position(|role| *role == name) {
            Some(role) => mentions[role].push(RoleMention { words, score }),
            None => {
                cues.push(Cue { words, subtype: name.trim_end_matches(['?', '~']).into(), score, modality })
            }
        }
    }
    let ask = |_: &str, words: WordSpan| {
        Ok::<_, Infallible>(
            mentions.clone().map(|all| all.into_iter().filter(|it| words.covers(it.words)).collect()),
        )
    };
    let written = Some(Date::constant(2018, 1, 24));
    let accounts = accounts(&document, &cues, ask).unwrap();
    accounts.iter().map(|account| account.frame(&document, written, &Grounded).unwrap()).collect()
}

/// Each frame as its type and its values.
#[track_caller]
fn check(marked: &str, expected: &[&str]) {
    let line = |frame: &Frame| {
        let values = frame.roles.iter().filter_map(|(_, value)| Some(value?.value.as_str()));
        format!("{}: {}", frame.frame_type, Vec::from_iter(values).join(" | "))
    };
    assert_eq!(Vec::from_iter(frames(marked).iter().map(line)), expected);
}

const FILLER: &str = "The company gave its results for the quarter, and its shares rose in early trading. ";

#[test]
fn two_wordings_of_a_toll_become_one_value_with_both_as_evidence() {
    let frames = frames(
        "{terrorist_attack.military_strike:Air strikes} [casualties:kill 37]\n\n[casualties:At least 37 civilians were killed] \
         in [place:Idlib] on [time:Tuesday] in {terrorist_attack.military_strike:air strikes}.",
    );
    let [Frame { subtype, trigger, roles, .. }] = &frames[..] else { panic!("{frames:?}") };
    assert_eq!((subtype.as_str(), trigger.start), ("terrorist_attack.military_strike", 0));
    let casualties = roles.casualties.as_ref().unwrap();
    assert_eq!(
        (casualties.value.as_str(), casualties.evidence.len()),
        ("At least 37 civilians were killed", 2)
    );
    assert_eq!((casualties.toll.dead, casualties.toll.injured), (Some(37), None));
    assert_eq!(casualties.toll.at_least, [Harm::Dead]);
    assert_eq!(roles.time.as_ref().unwrap().date.as_deref(), Some("2018-01-23"));
    assert_eq!(roles.reason, None);
}

#[test]
fn the_value_is_the_latest_toll_with_what_it_leaves_out() {
    check(
        "A {floods.flood:flood} [casualties:killed 41 people] in [place:Java]. Officials had said that \
         [casualties:19 villagers from the valley were killed]. [casualties:Six people are missing].",
        &["floods: Java | killed 41 people, Six people are missing"],
    );
}

#[test]
fn a_stated_toll_that_the_model_missed_is_found() {
    check(
        "A {fire.blaze:fire} burned [place:a mill]. Police said that two people have been killed so far.",
        &["fire: a mill | two people have been killed"],
    );
}

#[test]
fn a_day_gains_its_hour_and_a_place_its_fullest_wording() {
    check(
        "{fire.blaze:Fire} in [place:Pune]\n\nA {fire.blaze:fire} broke out at [place:a mill in Pune] on [time:Monday]. \
         It began at [time:3 am], and a minister came on [time:Wednesday].",
        &["fire: Monday, 3 am | a mill in Pune"],
    );
}

#[test]
fn an_earlier_event_gives_neither_values_nor_a_frame() {
    check(
        "An {earthquake:earthquake} shook [place:Bam] on [time:Monday]. [time:Last year] a {earthquake:quake} in \
         [place:Kerman] [casualties:killed 200 people]. [casualties:Ninety were injured].",
        &["earthquake: Monday | Bam"],
    );
}

#[test]
fn a_report_of_last_year_keeps_its_own_time() {
    check(
        "An {earthquake:earthquake} shook [place:Bam] [time:last year]. [casualties:Nine people died] last year.",
        &["earthquake: last year | Bam | Nine people died"],
    );
}

#[test]
fn an_event_that_is_feared_or_mentioned_in_passing_gives_no_frame() {
    check("A {floods.flood?:flood} may hit [place:Assam] on [time:Friday].", &[]);
    check(&format!("{}A {{fire.blaze:fire}} in [place:Pune] had cut output.", FILLER.repeat(6)), &[]);
    check("", &[]);
}

#[test]
fn each_incident_of_a_digest_has_its_own_frame() {
    let items = [
        "A {terrorist_attack.bombing:bomb} [casualties:killed three soldiers] in [place:Kabul] on [time:Monday].",
        "A bus {transport_hazards.single_vehicle~:overturned} in [place:Nepal] on [time:Sunday], [casualties:killing 12].",
        "[casualties:Two people died] when cars {transport_hazards.vehicular_collision:collided} in [place:Leeds] on [time:Friday].",
    ];
    let expected = [
        "terrorist_attack: Monday | Kabul | killed three soldiers",
        "transport_hazards: Sunday | Nepal | killing 12",
        "transport_hazards: Friday | Leeds | Two people died",
    ];
    for joint in [" ", "\n\n", "\n- "] {
        check(&items.join(joint), &expected);
    }
}

#[test]
fn other_news_in_a_digest_gives_no_values() {
    check(
        &format!(
            "DELHI: {FILLER}{FILLER}\n\nPUNE: A {{fire.blaze:fire}} burned [place:a mill].\n\nGOA: A fair opened in [place:Panaji] on [time:Monday]."
        ),
        &["fire: a mill"],
    );
}

#[test]
fn what_a_storm_brings_is_no_second_incident() {
    check(
        "A {storm.cyclone:cyclone} hit [place:Odisha] on [time:Monday], [casualties:killing 20 people].\n\n\
         {land_slide.earth:Landslides} in [place:Gajapati] [casualties:killed four] of them. [casualties:900 homes were destroyed].",
        &["storm: Monday | Odisha, Gajapati | killing 20 people | 900 homes were destroyed, Landslides"],
    );
}
