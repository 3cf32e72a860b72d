use eventlens_events::Modality;
use eventlens_events::corpus::Corpus;

const TEXT: &str = "😀 Floods\nkilled two men and a\nchild.";
const ANNOTATIONS: &str = "E1\tDeath:T1 Victim:T2 Victim2:T3 Arg1:E2\nT1\tDeath 9 15\tkilled\n\
    T2\tPerson 16 23\ttwo men\nT3\tPerson 28 29;30 35\ta child\nT4\tFlood 2 8\tFloods\nE2\tFlood:T4\n\
    A1\tModality E1 other\nA2\tNegated E1\nR1\tKin Arg1:T2 Arg2:T3\n*\tSame T2 T3\n#1\tAnnotatorNotes T1\tsure\n";
const EVENTS: [&str; 2] = ["Flood=Floods", "Death=killed Victim=two men Victim=a child Arg1=Floods"];

fn read(files: &[(&str, &str)]) -> Corpus {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    Corpus::read(folder.path()).unwrap()
}

fn events(corpus: &Corpus) -> Vec<String> {
    let document = &corpus.documents[0];
    let words = |span: eventlens_events::CharSpan| {
        let text: String = document.text.chars().take(span.end).skip(span.start).collect();
        Vec::from_iter(text.split_whitespace()).join(" ")
    };
    let events = document.events.iter().map(|event| {
        let arguments = event.arguments.iter().flatten().map(|it| format!(" {}={}", it.role, words(it.span)));
        format!("{}={}{}", event.event_type, words(event.trigger), String::from_iter(arguments))
    });
    events.collect()
}

#[test]
fn standoff_from_other_tools_is_read() {
    let corpus = read(&[("a.txt", TEXT), ("a.ann", ANNOTATIONS), ("unlabelled.txt", TEXT)]);
    assert_eq!(events(&corpus), EVENTS);
    assert_eq!((corpus.documents.len(), corpus.documents[0].events[1].modality), (1, Some(Modality::Other)));
}

#[test]
fn line_ends_that_changed_after_labelling_do_no_harm() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(events(&read(&[("a.txt", &windows(TEXT)), ("a.ann", &windows(ANNOTATIONS))])), EVENTS);
}

#[test]
fn a_faulty_document_is_named_by_line_and_costs_no_other() {
    let faults = [
        ("T1\tDeath 8 14\tkilled", "b.ann:1: span 8 14 holds \"kille\", not \"killed\""),
        ("T1\tDeath 9 99\tkilled", "b.ann:1: \"9 99\" is not a start and an end"),
        ("T1\tDeath 9 15\tkilled\nE1\tDeath:T1 Victim:T7", "b.ann:2: T7 is not in this file"),
        ("E1\tDeath:T1", "b.ann:1: E1 has no trigger"),
        ("Two men died", "b.ann:1: this is not a line of brat standoff"),
    ];
    for (annotations, message) in faults {
        let corpus =
            read(&[("a.txt", TEXT), ("a.ann", ANNOTATIONS), ("b.txt", TEXT), ("b.ann", annotations)]);
        assert_eq!((corpus.documents.len(), corpus.mistakes.len()), (1, 1));
        assert!(corpus.mistakes[0].to_string().contains(message), "{}", corpus.mistakes[0]);
    }
}
