use crate::program::Folder;

fn report() -> Folder {
    Folder::with(&[("a.txt", "A bomb killed three soldiers in Kabul on Monday.")])
}

#[test]
#[ignore = "needs eventlens-llm"]
fn a_frame_is_generated_with_llm() {
    let outcome = report().run("extract a.txt --aggregator generate --format jsonl --date 2018-01-24").ok();
    let roles = &outcome.lines()[0]["frame"]["roles"];
    assert!(roles["place"]["value"].as_str().is_some_and(|value| value.contains("Kabul")), "{roles}");
    assert_eq!((&roles["time"]["date"], &roles["casualties"]["dead"]), (&"2018-01-22".into(), &3.into()));
}

#[test]
fn a_wrong_generator_is_refused() {
    let folder = report();
    folder.run("extract a.txt --generator mine").fails_with("needs `--aggregator generate`");
    folder.run("extract a.txt --aggregator generate --generator mine").fails_with("mine: no such generator");
    folder
        .run("extract a.txt --aggregator generate --generator flan-t5-small-questions")
        .fails_with("not frames");
}
