use eventlens_events::{Argument, Event, Modality};
use eventlens_plugin_api::{Harm, IncidentField};

use crate::*;

#[track_caller]
fn check(stories: &[Story], expected: &str) {
    assert_eq!(groups(&rows(&table(stories))), expected);
}

#[test]
fn a_toll_is_the_latest_with_its_range_and_never_a_sum() {
    let [row] = &rows(&table(&[FIRST, UPDATE]))[..] else { panic!("not one row") };
    assert_eq!((row.date.as_deref(), row.place.as_deref()), (Some("2018-01-22"), Some("Mumbai")));
    assert_eq!((row.dead, row.dead_range, row.injured), (Some(14), Some([12, 14]), None));
    assert_eq!((&row.at_least[..], row.independent_sources), (&[Harm::Dead][..], 2));
    assert_eq!(row.actors, ["firemen"]);
    let cited = row.evidence.iter().find(|it| it.field == IncidentField::Dead).unwrap();
    assert!(cited.source == "update" && cited.sentence.ends_with("at least 14, said firemen."));

    let revised = (
        "revised",
        "2018-01-26",
        "[time:Monday]'s [fire:fire] in [place:Mumbai] [casualties:killed 11 people].",
    );
    let row = &rows(&table(&[FIRST, UPDATE, revised]))[0];
    assert_eq!((row.dead, row.dead_range), (Some(11), Some([11, 14])));
}

#[test]
fn fires_of_different_days_stay_apart_and_name_each_other() {
    let rows = rows(&table(&[FIRST, NEXT_DAY]));
    assert_eq!(groups(&rows), "first next");
    assert_eq!(rows[0].may_be_same, [rows[1].id.clone()]);
    check(&[FIRST, ("later", "2018-01-30", FIRST.2)], "first later");
    check(&[("monday", "", FIRST.2), ("tuesday", "", NEXT_DAY.2)], "monday tuesday");
    let [third, fifth] = ["March 3", "5 March"].map(|day| FIRST.2.replace("Monday", day));
    check(&[("third", "", &third), ("fifth", "", &fifth)], "fifth third");
}

#[test]
fn an_undated_report_does_not_join_two_days() {
    let story =
        |day| format!("The [fire:fire] at Kamala Mills in [place:Parel] [casualties:killed 12 people]{day}.");
    let [monday, tuesday, vague] = [" on [time:Monday]", " on [time:Tuesday]", ""].map(story);
    let stories =
        [("monday", "2018-01-23", &*monday), ("vague", "", &vague), ("tuesday", "2018-01-24", &tuesday)];
    assert_eq!([&stories[..2], &stories[1..], &stories].map(|it| rows(&table(it)).len()), [1, 1, 2]);
}

#[test]
fn another_place_type_or_building_is_another_incident() {
    let other = |text| ("other", "2018-01-23", text);
    check(
        &[FIRST, other("A [fire:fire] [casualties:killed 12 people] in [place:Pune] on [time:Monday].")],
        "first other",
    );
    check(
        &[
            FIRST,
            other("A [transport_hazards:crash] [casualties:killed two] in [place:Mumbai] on [time:Monday]."),
        ],
        "first other",
    );
    let hotel = (
        "hotel",
        "2018-01-23",
        "A [fire:fire] at a hotel in [place:Mumbai] [casualties:killed three] on [time:Monday].",
    );
    check(
        &[
            hotel,
            other("A [fire:fire] at a factory in [place:Mumbai] [casualties:killed five] on [time:Monday]."),
        ],
        "hotel other",
    );
}

#[test]
fn undated_reports_are_joined_by_their_names_and_toll() {
    let one = "A stove may have started the [fire:fire] that [casualties:killed 12 people] in [place:Callao] on [time:Thursday], Mayor Quispe said.";
    let two = "[casualties:Twelve died] when a [fire:blaze] gutted flats in [place:Callao] on [time:Thursday]. Quispe went there.";
    let three = "A [fire:fire] [casualties:hurt a cook] in [place:Callao].";
    check(&[("one", "", one), ("two", "", two), ("three", "", three)], "one+two three");
}

#[test]
fn a_follow_up_joins_the_incident_whose_day_it_recalls_and_keeps_the_whole_toll() {
    let first = "A [fire:fire] at the Takshila arcade in [place:Sarthana] [casualties:killed 22 students] on [time:Friday].";
    let second = "On [time:Saturday] [place:Sarthana] buried [casualties:two sisters who died] in the Takshila arcade [fire:fire]";
    let (first, recalling) = (("first", "2019-05-24", first), format!("{second} of Friday."));
    let rows = rows(&table(&[first, ("second", "2019-05-26", &recalling)]));
    assert_eq!((groups(&rows).as_str(), rows[0].date.as_deref()), ("first+second", Some("2019-05-24")));
    assert_eq!((rows[0].dead, rows[0].dead_range), (Some(22), Some([2, 22])));
    check(&[first, ("second", "2019-05-26", second)], "first second");
}

#[test]
fn one_night_has_two_days_and_a_dateline_has_a_year() {
    let story = |time| {
        format!("A [fire:fire] at Kamala Mills in [place:Parel] [casualties:killed 12 people] [time:{time}].")
    };
    let [late, early, noon] = ["late on Monday", "early on Tuesday", "at noon on Tuesday"].map(story);
    check(&[("a", "", &late), ("b", "", &early)], "a+b");
    check(&[("a", "", &late), ("b", "", &noon)], "a b");
    check(&[("a", "", &story("in the night of Monday and Tuesday")), ("b", "", &story("on Tuesday"))], "a+b");
    let [one, two] = [2018, 2019].map(|year| format!("Updated: Jan 23, {year} {late}"));
    check(&[("a", "", &one), ("b", "", &two), ("c", "2018-01-23", &late)], "a+c b");
}

#[test]
fn storms_are_known_by_their_names() {
    let story = |name| format!("[storm:Cyclone] {name} flattened [place:Sofala] and cut its power.");
    let update = "The damage from [storm:Cyclone] Idai in [place:Sofala] will take years to mend.";
    check(&[("a", "", &story("Idai")), ("b", "", update), ("c", "", &story("Kenneth"))], "a+b c");
}

#[test]
fn a_storm_is_followed_from_country_to_country() {
    let first = "[storm:Cyclone] Idai sank boats at [place:Beira] in Mozambique.";
    let later = "Bridges are down across [place:Chimanimani] after [storm:Cyclone] Idai, Zimbabwe says.";
    check(&[("a", "", first), ("b", "", later)], "a+b");
}

#[test]
fn a_citys_rains_are_one_incident_but_not_all_that_its_bureau_reports() {
    let rails = "CHENNAI: Tracks were [floods:flooded] at [place:Tambaram], halting trains out of Chennai.";
    let wards = "CHENNAI: A [storm:downpour] cut power to wards in [place:Velachery], in south Chennai.";
    let afar = "CHENNAI: The Periyar [floods:flooded] paddy fields round [place:Aluva].";
    let stories = [("a", "2018-11-05", rails), ("b", "2018-11-06", wards), ("c", "2018-11-05", afar)];
    check(&stories, "a+b c");
    check(&[stories[0], ("b", "2018-11-13", wards)], "a b");
    let again =
        "CHENNAI: Roads to Chennai are [floods:under water] at [place:Tambaram], Pallikaranai and Adyar.";
    check(&[stories[0], ("b", "2018-11-13", again)], "a b");
    let slide = |toll| format!("CHENNAI: A [land_slide:landslip] at [place:Pallavaram] in Chennai {toll}.");
    check(&[stories[0], ("b", "2018-11-05", &slide("shut a road"))], "a+b");
    check(&[stories[0], ("b", "2018-11-05", &slide("[casualties:killed three]"))], "a b");
}

#[test]
fn reports_of_one_day_are_joined_or_parted_by_their_small_places() {
    let first = "A bus [transport_hazards:overturned] near [place:Qatraneh] on [time:Monday], [casualties:killing six].";
    let update = "Prosecutors held a driver over the [transport_hazards:crash] of [time:Monday] at [place:Qatraneh], in which \
        [casualties:seven died].";
    check(&[("a", "2023-08-28", first), ("b", "2023-08-30", update)], "a+b");
    let flood =
        |place| format!("A flash [floods:flood] hit [place:{place}, Afghanistan] on [time:Thursday].");
    check(&[("a", "2023-07-14", &flood("Dawlatyar")), ("b", "2023-07-14", &flood("Watapur"))], "a b");
}

#[test]
fn an_undated_brief_joins_the_report_that_names_its_small_place() {
    let brief = "A [fire:fire] at a warehouse in [place:Konabari] [casualties:killed two] on [time:Monday].";
    let report =
        "[casualties:Three guards died] in [time:Monday]'s [fire:blaze] at a [place:Konabari] warehouse.";
    check(&[("a", "", brief), ("b", "2026-07-28", report)], "a+b");
    check(&[("a", "", &brief.replace("Konabari", "Ashulia")), ("b", "2026-07-28", report)], "a b");
}

#[test]
fn a_siege_is_one_incident_on_its_third_day() {
    let story = |day, more| {
        format!(
            "[terrorist_attack:Shelling] of [place:Qarqur] and Zayzun by the Nusayri brigade \
             [casualties:killed 40 people] on [time:{day}]{more}."
        )
    };
    let first = story("Monday", "");
    check(&[("a", "", &first), ("b", "", &story("Wednesday", ", its third straight day"))], "a+b");
    check(&[("a", "", &first), ("b", "", &story("Wednesday", ""))], "a b");
}

#[test]
fn a_report_finds_its_incident_among_many_from_the_same_city() {
    let days =
        Vec::from_iter((1..=12).flat_map(|month| [1, 12].map(|day| format!("2017-{month:02}-{day:02}"))));
    let mut stories = Vec::from_iter(days.iter().map(|day| (&**day, &**day, FIRST.2)));
    stories.extend([FIRST, UPDATE]);
    let rows = rows(&table(&stories));
    assert_eq!((rows.len(), groups(&rows[..1]).as_str()), (days.len() + 1, "first+update"));
}

#[test]
fn floods_last_for_days() {
    let monday = (
        "monday",
        "2018-01-23",
        "[floods:Floods] [casualties:killed four] in [place:Sylhet] on [time:Monday] as the Surma rose.",
    );
    let friday = (
        "friday",
        "2018-01-27",
        "The Surma [floods:flooded] more of [place:Sylhet] on [time:Friday], with [casualties:nine dead].",
    );
    check(&[monday, friday, ("autumn", "2018-10-27", friday.2)], "autumn friday+monday");
}

#[test]
fn bengali_reports_are_linked() {
    let one =
        ("one", "2018-01-23", "[time:সোমবার] [place:শিলিগুড়িতে] [fire:আগুনে] [casualties:তিন জনের মৃত্যু] হয়েছে।");
    let two =
        ("two", "2018-01-24", "[place:শিলিগুড়ির] [time:সোমবারের] [fire:আগুনে] [casualties:মৃতের সংখ্যা বেড়ে ৫]।");
    let rows = rows(&table(&[one, two]));
    assert_eq!((groups(&rows).as_str(), rows[0].dead), ("one+two", Some(5)));
}

#[test]
fn copies_of_one_story_are_one_source() {
    let wire = "A [fire:fire] [casualties:killed 12 people] in [place:Mumbai] on [time:Monday], sweeping a rooftop terrace crowded \
        with diners celebrating a birthday, where bamboo awnings, plastic sheeting and locked exits trapped guests in a washroom.";
    let reprint = format!("Diners perish. {wire} (Agencies)");
    let rows = rows(&table(&[
        ("a", "2018-01-23", wire),
        ("b", "2018-01-23", wire),
        ("c", "2018-01-24", &reprint),
        UPDATE,
    ]));
    assert_eq!((groups(&rows).as_str(), rows[0].independent_sources), ("a+b+c+update", 2));
}

#[test]
fn a_digest_gives_a_row_for_each_incident() {
    let digest = format!("{}\n\n{}", FIRST.2, QUAKE.2);
    check(&[("digest", "2018-01-23", &digest), UPDATE], "digest digest+update");
}

#[test]
fn events_are_incidents_unless_denied_planned_or_feared() {
    let count = |has_frame: bool, modality| {
        let mut extraction =
            marked::extraction("a", "", "Rebels [terrorist_attack:attack] [place:Gao] [time:at dawn].");
        let frame = &extraction.frames[0];
        let argument = |(role, value): (&str, Option<&eventlens_events::FrameValue>)| {
            Some(Argument::new(role.into(), value?.evidence[0].clone(), 0.9))
        };
        extraction.events.push(Event {
            event_type: "conflict.attack".into(),
            score: 0.9,
            trigger: frame.trigger.clone(),
            modality: Some(modality),
            arguments: frame.roles.iter().filter_map(argument).collect(),
            date: None,
            incident: None,
            corrected: false,
        });
        extraction.frames.truncate(has_frame.into());
        Report::all_of(&extraction).len()
    };
    assert_eq!([count(true, Modality::Actual), count(false, Modality::Actual)], [1, 1]);
    assert_eq!(
        [count(true, Modality::Other), count(false, Modality::Other), count(false, Modality::Generic)],
        [0, 0, 0]
    );
}

#[test]
fn a_change_names_only_its_own_rows() {
    let mut table = table(&[FIRST, QUAKE]);
    let fire = rows(&table).remove(1).id;
    add(&mut table, UPDATE);
    let changes = table.settle();
    assert_eq!((Vec::from_iter(changes.changed), changes.removed.len()), (vec![fire.clone()], 0));
    ["first", "update"].iter().for_each(|name| table.remove(name, name));
    assert_eq!(Vec::from_iter(table.settle().removed), [fire]);
    assert_eq!(table.settle(), Default::default());
}
