use eventlens_coreference::{link_mentions, name_pronouns};
use eventlens_events::{Argument, Document, Event, Mention, Modality};

/// "A [attack:bomb] hit [place:Gao]." Each line has one event, whose type ends in "!" if it did not happen.
fn events(marked: &str) -> Vec<Event> {
    let (mut text, mut events) = (String::new(), Vec::new());
    for line in marked.lines() {
        let mut marks = Vec::new();
        for (index, part) in line.split(['[', ']']).enumerate() {
            let (name, words) = part.split_once(':').filter(|_| index % 2 == 1).unwrap_or(("", part));
            let mention = Mention { text: words.into(), start: text.len(), end: text.len() + words.len() };
            marks.extend((!name.is_empty()).then(|| Argument::new(name.into(), mention, 1.0)));
            text += words;
        }
        text += " ";
        let is_trigger = |it: &Argument| ["attack", "die"].contains(&it.role.trim_end_matches('!'));
        let trigger = marks.remove(marks.iter().position(is_trigger).unwrap());
        events.push(Event {
            event_type: trigger.role.trim_end_matches('!').into(),
            modality: Some(if trigger.role.ends_with('!') { Modality::Other } else { Modality::Actual }),
            trigger: trigger.mention,
            score: 1.0,
            arguments: marks,
            date: None,
            incident: None,
            corrected: false,
        });
    }
    let document = Document::new(text);
    name_pronouns(&mut events, &document);
    link_mentions(&mut events, &document);
    events
}

#[track_caller]
fn check_name(marked: &str, expected: Option<&str>) {
    let name = events(marked).remove(0).arguments.remove(0).refers_to;
    assert_eq!(name.as_ref().map(|it| &*it.text), expected);
}

#[track_caller]
fn check_incidents(lines: &[&str], expected: &[usize]) {
    assert_eq!(Vec::from_iter(events(&lines.join("\n")).iter().flat_map(|it| it.incident)), expected);
}

#[test]
fn a_pronoun_carries_the_fullest_name_that_it_stands_for() {
    check_name("Gen. Ana Ortiz fell ill. Doctors treated Ortiz. [victim:She] [die:died].", Some("Ana Ortiz"));
    check_name("We met Dr. Luis Diaz, 54, [victim:who] [die:died] later.", Some("Luis Diaz"));
    check_name("On Monday, Hamas said [attacker:it] had [attack:fired].", Some("Hamas"));
    check_name("\"[attacker:I] [attack:fired],\" said Sgt. Ana Ortiz.", Some("Ana Ortiz"));
}

#[test]
fn a_doubtful_pronoun_or_a_noun_carries_none() {
    check_name("Dr. Diaz met Dr. Okafor. [victim:She] [die:died].", None);
    check_name("We met a son of Dr. Diaz [victim:who] [die:died] later.", None);
    check_name("On Monday, Hamas said [attacker:they] had [attack:fired].", Some("Hamas"));
    check_name("On Monday, Israel said [attacker:they] had [attack:fired].", None);
    check_name("\"[attacker:I] [attack:fired],\" said Sgt. Ana Ortiz's driver.", None);
    check_name("Dr. Diaz left. [victim:The man] [die:died].", None);
}

const FIRST: &str = "A [attack:bomb] hit [target:a market] in [place:Gao] on [time:Monday].";

#[test]
fn mentions_are_linked_by_their_arguments_or_a_definite_reference() {
    let again = "Rebels [attack:attacked] [target:the market] in [place:Gao].";
    check_incidents(
        &[FIRST, "[victim:Two] [die:died].", "Nobody claimed the [attack:blast].", again],
        &[0, 1, 0, 0],
    );
    check_incidents(
        &["[victim:Mr. Diaz] [die:died].", "In the rain, [victim:he] was found [die:dead]."],
        &[0, 0],
    );
}

#[test]
fn mentions_stay_apart_where_the_text_tells_them_apart() {
    for other in [
        "The [attack:bombing] of [target:a market] in [place:Gao] on [time:Friday] was worse.",
        "The [attack:bombing] of [target:a market] in [place:Gao] in [time:2012] was worse.",
        "A [attack:bomb] hit [target:a market] in [place:Timbuktu].",
        "A second [attack:bomb] hit [target:the market] in [place:Gao].",
        "It came two days after rebels [attack:attacked] [target:a market] in [place:Gao].",
        "Rebels may [attack!:attack] [target:the market] in [place:Gao].",
    ] {
        check_incidents(&[FIRST, other], &[0, 1]);
    }
    check_incidents(&["[victim:Three soldiers] [die:died].", "[victim:12 soldiers] [die:died]."], &[0, 1]);
}
