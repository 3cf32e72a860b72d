use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

/// Few enough choices that most stories are linked, in chains and in conflict.
fn story() -> impl Strategy<Value = (&'static str, String)> {
    let any = |choices: &'static [&'static str]| prop::sample::select(choices);
    let parts = (
        any(&["", "2018-01-23", "2018-01-24", "2018-01-30"]),
        any(&["fire", "fire", "floods"]),
        any(&["", "[casualties:killed 12]", "[casualties:killed 14]"]),
        any(&["Mumbai", "Parel in Mumbai", "Pune"]),
        any(&["", "on [time:Monday]", "on [time:Tuesday]"]),
        any(&["", "Rao said", "Rao and Kamala said"]),
    );
    parts.prop_map(|(date, kind, toll, place, time, rest)| {
        (date, format!("The [{kind}:disaster] {toll} in [place:{place}] {time} {rest}."))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn the_table_does_not_depend_on_how_its_reports_arrived(
        (stories, order) in prop::collection::vec((story(), any::<bool>()), 2..60)
            .prop_flat_map(|all| (Just(all.clone()), Just(Vec::from_iter(0..all.len())).prop_shuffle()))
    ) {
        let names = Vec::from_iter((0..stories.len()).map(|it| it.to_string()));
        let story = |it: usize| (&*names[it], stories[it].0.0, &*stories[it].0.1);
        let is_kept = |it: &usize| stories[*it].1 || it.is_multiple_of(2);
        let at_once = table(&Vec::from_iter((0..stories.len()).filter(is_kept).map(story)));

        // A subscriber who applies each change must end with the same table too.
        let (mut one_by_one, mut followed) = (Table::default(), std::collections::BTreeMap::new());
        let steps = order.iter().map(|it| (*it, true)).chain(order.iter().filter(|it| !is_kept(it)).map(|it| (*it, false)));
        for (it, is_added) in steps {
            if is_added { add(&mut one_by_one, story(it)) } else { one_by_one.remove(&names[it], &names[it]) }
            let changes = one_by_one.settle();
            followed.retain(|id, _| !changes.removed.contains(id));
            followed.extend(changes.changed.into_iter().map(|id| (id.clone(), one_by_one.incident(&id).unwrap())));
        }
        let mut expected = rows(&at_once);
        prop_assert_eq!(&rows(&one_by_one), &expected);
        expected.sort_by(|a, b| a.id.cmp(&b.id));
        prop_assert_eq!(Vec::from_iter(followed.into_values()), expected);
    }
}
