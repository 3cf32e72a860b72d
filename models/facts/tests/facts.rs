use eventlens_events::{Argument, ByteSpan, Document, Event, Harm, Mention, Modality, Toll};
use eventlens_facts::{Date, date_events, day_of, toll_in, toll_of};

const WEDNESDAY: Date = jiff::civil::date(2018, 1, 24);

/// A text, and the mentions that it has in square brackets.
fn marked(text: &str) -> (Document, Vec<Mention>) {
    let document = Document::new(text.replace(['[', ']'], ""));
    let marks: Vec<_> =
        text.match_indices(['[', ']']).enumerate().map(|(before, it)| it.0 - before).collect();
    let mentions = marks.chunks(2).map(|it| document.mention_of_bytes(ByteSpan::new(it[0], it[1]))).collect();
    (document, mentions)
}

/// Each line is a text, " => " and what it gives.
#[track_caller]
fn check(cases: &str, read: impl Fn(&str) -> String) {
    let cases = cases.lines().filter_map(|line| line.trim().split_once(" => "));
    let wrong: Vec<_> =
        cases.filter(|it| read(it.0) != it.1).map(|it| format!("{} => {}", it.0, read(it.0))).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn day(text: &str, written: Option<Date>) -> String {
    let (document, times) = marked(text);
    day_of(&times[0], &document, written).map_or("none".into(), |date| date.to_string())
}

/// Dead, injured and missing, with + for "at least".
fn shown(toll: &Toll) -> String {
    let plus = |harm| if toll.at_least.contains(&harm) { "+" } else { "" };
    Harm::ALL
        .map(|harm| toll.get(harm).map_or("?".into(), |count| format!("{count}{}", plus(harm))))
        .join(" ")
}

#[test]
fn times_are_resolved_against_the_documents_date() {
    let cases = "It fell [on Tuesday]. => 2018-01-23
        It fell [early on Wednesday morning]. => 2018-01-24
        It fell [Thursday night]. => 2018-01-18
        It fell last [Wednesday]. => 2018-01-17
        It fell on [Monday] last week. => 2018-01-15
        [Sunday's] quake was the worst. => 2018-01-21
        It fell [last night]. => 2018-01-23
        It fell [this morning]. => 2018-01-24
        It fell [the day before yesterday]. => 2018-01-22
        It fell [three days ago]. => 2018-01-21
        It fell on [December 30]. => 2017-12-30
        It fell on [the 3rd of January]. => 2018-01-03
        It fell on [Jan. 3] last year. => 2017-01-03
        It fell on [March 5], 2011. => 2011-03-05
        The court will rule [on Tuesday]. => 2018-01-30
        [On Friday], the court will rule. => 2018-01-26
        The vote is scheduled for [February 2]. => 2018-02-02
        He will resign, he said [on Tuesday]. => 2018-01-23
        Police, who will not give names, arrested two men [on Monday]. => 2018-01-22
        Ruiz, who will appear in court [on Tuesday], is 40. => 2018-01-30
        Crowds angry at the plans attacked a bank [on Monday]. => 2018-01-22
        She plans to resign [on Monday]. => 2018-01-29
        The delay was due to a fire [on Tuesday]. => 2018-01-23
        हादसा [मंगलवार को] हुआ। => 2018-01-23
        [कल] भूकंप आया था। => 2018-01-23
        [कल] मतदान होगा। => 2018-01-25
        [बीती रात] आग लगी। => 2018-01-23
        [१५ जनवरी] को आग लगी। => 2018-01-15
        [মঙ্গলবার রাতে] আগুন লাগে। => 2018-01-23
        [গত কালের] ভূমিকম্প। => 2018-01-23
        [কাল] ভোট হবে। => 2018-01-25
        [২১শে জানুয়ারি] আগুন লাগে। => 2018-01-21";
    check(cases, |text| day(text, Some(WEDNESDAY)));
}

#[test]
fn no_precision_is_invented() {
    let cases = "It fell [last week]. => none
        It fell [in March]. => none
        It fell [in 2004]. => none
        It fell [around 4:30 pm]. => none
        It fell on Easter [Sunday]. => none
        It fell on [a Sunday in April 1995]. => none
        It fell on [February 30]. => none
        It fell on [January 26]. => none
        It fell on [03/04/2017]. => none";
    check(cases, |text| day(text, Some(WEDNESDAY)));
    let cases = "It fell [on Tuesday]. => none
        It fell on [March 5]. => none
        It fell on [5 March 2011]. => 2011-03-05
        [১৪ নভেম্বর ২০০০] আগুন লাগে। => 2000-11-14";
    check(cases, |text| day(text, None));
}

#[test]
fn a_planned_event_lies_ahead() {
    let (document, mentions) = marked("Pilots to [strike] [on Tuesday]");
    let event = |modality| Event {
        event_type: "protest.strike".into(),
        score: 1.0,
        trigger: mentions[0].clone(),
        modality: Some(modality),
        arguments: vec![Argument::new("time".into(), mentions[1].clone(), 1.0)],
        date: None,
        incident: None,
        corrected: false,
    };
    let mut events = [event(Modality::Other), event(Modality::Actual)];
    date_events(&mut events, &document, Some(WEDNESDAY));
    assert_eq!(events.map(|event| event.date.unwrap()), ["2018-01-30", "2018-01-23"]);
}

#[test]
fn tolls_are_read() {
    let cases = "A bomb killed three soldiers in Kabul on Monday. => 3 ? ?
        At least 37 civilians were killed and more than 1,200 injured. => 37+ 1200+ ?
        4 dead 18 hurt in mill blast => 4 18 ?
        Twenty-one people, including nine policemen, died. => 21 ? ?
        It killed 12 people including four children and injured two. => 12 2 ?
        A 25-year-old woman and her five-year-old daughter lost their lives. => 2 ? ?
        Two men aged 19 and 24 were shot dead. => 2 ? ?
        Three sisters, aged four, nine and 12, died and two were hurt. => 3 2 ?
        Six pupils aged between 11 and 15 were injured. => ? 6 ?
        A boy aged nine and two women were killed. => 3 ? ?
        Woman, son die in flat fire => 2 ? ?
        A couple was killed and their driver sustained injuries. => 2 1 ?
        Five members of two families drowned. => 5 ? ?
        Three children were among seven people killed. => 7 ? ?
        The slide hit a camp, killing five people and leaving 15 others missing. => 5 ? 15
        Two gunmen killed 11 men, two women and a child. => 14 ? ?
        The death toll rose from 19 to 41 on Friday. => 41 ? ?
        The death toll could rise to 100. => ? ? ?
        Six people died and as many were injured. => 6 6 ?
        Two died on the spot and three others died in hospital. => 5 ? ?
        Two hundred and six people died and half a dozen are missing. => 206 ? 6
        The floods claimed 14 lives. => 14 ? ?
        Ten houses were burnt and a man, 45, died at 3 am. => 1 ? ?
        Fourteen people were killed and several others injured. => 14 ? ?
        Seven hikers are missing and feared dead. => ? ? 7
        No one was injured. => ? 0 ?
        There were no casualties. => 0 0 ?
        There was no immediate word of casualties or injuries. => ? ? ?
        Floods have killed nearly 40 in Java. => 40 ? ?
        Two people - both in their twenties - were killed and another critically injured. => 2 1 ?
        Ruiz died at 20:15, doctors said. => 1 ? ?
        A suicide bomber struck a market. => ? ? ?
        A Peruvian was shot dead. => 1 ? ?
        It is not known if anyone was injured. => ? ? ?
        Gunmen killed a man, employee of a mine. => 1 ? ?
        A woman, along with her two sons, drowned. => 3 ? ?
        It carried 26 sailors, two of whom suffered injuries. => ? 2 ?
        Between 20 and 30 people were killed. => 20+ ? ?
        No more than 10 people were killed. => 10 ? ?
        Two people died on the spot and two others died in hospital. => 4 ? ?
        The quake killed at least 1900 and injured 300. => 1900+ 300 ?
        No one was killed or injured. => 0 0 ?
        दो सौ पचास लोगों की मौत हो गई। => 250 ? ?
        Forty cattle died. => ? ? ?
        दो बसों की टक्कर में कम से कम १२ लोगों की मौत हो गई और 30 से अधिक घायल हो गए। => 12+ 30+ ?
        दो चालकों समेत तीन लोगों की मौत हो गई। => 3 ? ?
        मृतकों की संख्या बढ़कर 54 हो गई। => 54 ? ?
        कोई हताहत नहीं हुआ। => 0 0 ?
        বাসের ধাক্কায় মৃত ৩, আহত ১২ => 3 12 ?
        দু’জনের মৃত্যু হয়েছে। আহত হয়েছেন অন্তত চল্লিশ জন। => 2 40+ ?
        মৃতের সংখ্যা বেড়ে দাঁড়িয়েছে ২৩৭। => 237 ? ?";
    check(cases, |text| shown(&toll_in(text)));
}

#[test]
fn mentions_are_fused_and_never_added() {
    let cases = "Blasts [kill 37]. [At least 37 civilians] died in them. => 37+ ? ?
        [Five died]. [Two died] on the spot. [The driver died] later. => 5 ? ?
        [Ten died] at first. Crews dug. The [death toll rose to 31]. => 31 ? ?
        It [killed 12 people]. A fire in 1990 [killed 87 people]. => 12 ? ?
        [A woman was killed]. On March 4, [two were injured] there. => 1 ? ?
        [Dozens were injured]. [The driver was injured] too. => ? ? ?
        It [killed two people] and injured nine. Elsewhere 40 died. => 2 9 ?";
    check(cases, |text| {
        let (document, mentions) = marked(text);
        shown(&toll_of(&mentions, &document))
    });
}
