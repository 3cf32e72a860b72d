use std::fs;
use std::path::Path;

use eventlens_corrections::{Change, Corrections, FILE_NAME, Subject};
use eventlens_events::text::Offsets;
use eventlens_events::{Argument, CharSpan, Document, Event, Mention, Mistake, Ontology};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

const BOMB: &str = "A bomb [killed] three soldiers in Kabul on Monday.";
const REPORT: &str =
    "The city was calm. A bomb killed three soldiers in Kabul on Monday. Police sealed the road.";

struct Workspace {
    folder: TempDir,
    ontology: Ontology,
}

impl Workspace {
    fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), ontology: Ontology::load("news").unwrap() }
    }

    fn with<T>(&self, name: &str, text: &str, work: impl FnOnce(&mut Corrections, Subject) -> T) -> T {
        let (path, document) = (self.folder.path().join(name), Document::new(text));
        fs::write(&path, text).unwrap();
        let read =
            |path: &Path, _: Option<&str>| fs::read_to_string(path).ok().map(|it| Document::new(it).into());
        let subject = Subject { path: &path, record: None, document: &document, read: &read };
        Corrections::update(self.folder.path(), |all| Ok::<_, Mistake>(work(all, subject))).unwrap()
    }

    fn correct(&self, text: &str, event: &Event, change: Change) -> Result<String, Mistake> {
        self.with("a.txt", text, |all, subject| {
            all.correct(subject, &self.ontology, event, &change).map(|correction| correction.id.clone())
        })
    }

    fn apply(&self, name: &str, text: &str, mut events: Vec<Event>) -> Vec<Event> {
        self.with(name, text, |all, subject| all.apply(subject, &self.ontology, &mut events));
        events
    }

    /// Accepts a death whose trigger is in square brackets.
    fn accept(&self, marked: &str) {
        let (text, trigger) = unmark(marked);
        self.correct(&text, &event("life.die", trigger.unwrap(), vec![]), Change::Accept).unwrap();
    }

    #[track_caller]
    fn check(&self, name: &str, marked: &str) {
        let (text, expected) = unmark(marked);
        assert_eq!(
            self.apply(name, &text, vec![]).pop().map(|event| event.trigger),
            expected,
            "in {marked:?}"
        );
    }

    fn read(&self) -> Result<Corrections, Mistake> {
        Corrections::read(self.folder.path())
    }
}

fn unmark(marked: &str) -> (String, Option<Mention>) {
    let mention = marked.split_once('[').map(|(before, rest)| {
        let (start, text) = (before.chars().count(), rest.split_once(']').unwrap().0);
        Mention { text: text.into(), start, end: start + text.chars().count() }
    });
    (marked.replace(['[', ']'], ""), mention)
}

fn mention(text: &str, words: &str) -> Mention {
    unmark(&text.replacen(words, &format!("[{words}]"), 1)).1.unwrap()
}

fn event(event_type: &str, trigger: Mention, arguments: Vec<Argument>) -> Event {
    Event {
        event_type: event_type.into(),
        score: 0.8,
        trigger,
        modality: None,
        arguments,
        date: None,
        incident: None,
        corrected: false,
    }
}

fn death(text: &str, arguments: &[(&str, &str)]) -> Event {
    let argument = |&(role, words): &(&str, &str)| Argument {
        role: role.into(),
        mention: mention(text, words),
        score: 0.5,
        refers_to: None,
    };
    event("life.die", mention(text, "killed"), arguments.iter().map(argument).collect())
}

fn summary(events: &[Event]) -> String {
    let arguments = |event: &Event| {
        String::from_iter(
            event.arguments.iter().map(|it| format!(" {}={}@{}", it.role, it.mention.text, it.score)),
        )
    };
    Vec::from_iter(events.iter().map(|it| format!("{}:{}{}", it.event_type, it.trigger.text, arguments(it))))
        .join("; ")
}

fn mark(text: &str, role: &str, words: &str) -> Change {
    Change::MarkArgument { role: role.into(), span: mention(text, words).span() }
}

/// The brackets in `after` are where the correction must be. With none, it must be nowhere.
#[track_caller]
fn check_edit(before: &str, after: &str) {
    let workspace = Workspace::new();
    workspace.accept(before);
    workspace.check("a.txt", after);
    assert_eq!(workspace.read().unwrap().all().len(), 1);
}

#[test]
fn a_correction_follows_edits() {
    check_edit(
        BOMB,
        "😀 Breaking\r\n\r\nA bomb [killed] three soldiers\r\nin Kabul on Monday. More follows.",
    );
    check_edit(
        BOMB,
        "A roadside bomb [killed] four soldiers in Kabul on Monday, the ministry said in a note.",
    );
    check_edit(BOMB, "A bomb [KILLED] three soldiers. It was in Kabul on Monday.");
    check_edit(
        "Two were [killed] and five more were killed later.",
        "Now two were [killed] and five more were killed later.",
    );
    check_edit("भूकंप में दो लोग [मारे] गए।", "कल भूकंप में दो लोग [मारे] गए।");
    check_edit("[Killed]", "[Killed]\n\nTwo men were killed.");
}

#[test]
fn a_correction_never_moves_to_other_words() {
    check_edit(BOMB, "A bomb wounded three soldiers in Kabul on Monday.");
    check_edit(BOMB, "A flood killed five farmers in Herat on Friday.");
    let sibling = "A bomb killed three soldiers in Kabul on Tuesday.";
    check_edit(&format!("{BOMB} {sibling}"), sibling);
    check_edit(&format!("{BOMB} {sibling}"), &format!("{sibling} {BOMB}"));
    check_edit("Two were [killed] and two were killed.", "Two were hurt and two were killed.");
}

#[test]
fn copies_of_a_sentence_are_told_apart() {
    let (this, copy) = ("Two were [killed].", "Two were killed.");
    check_edit(&format!("{copy} {this} {copy}"), &format!("News\n\n{copy} {this} {copy}"));
    check_edit(
        &format!("In Kabul. {this} In Herat. {copy}"),
        &format!("In Herat. {copy} In Kabul. {this} In Herat."),
    );
    check_edit(&format!("In Kabul. {this} In Herat. {copy}"), &format!("In Kabul. {this} In Herat."));
    check_edit(&format!("In Kabul. {this} In Herat. {copy}"), &format!("In Kabul. In Herat. {copy}"));
    check_edit(&format!("Fire. {this} End. Fire. {copy} End."), &format!("Fire. End. Fire. {copy} End."));
    check_edit(&format!("In Kabul. {this} End."), &format!("{copy} In Kabul. {this} End."));
}

#[test]
fn a_correction_follows_a_rename_but_not_a_copy() {
    let (workspace, marked) = (Workspace::new(), REPORT.replace("killed", "[killed]"));
    workspace.accept(&marked);
    workspace.check("copy.txt", REPORT);
    workspace.check("a.txt", "The old name now holds another report.");
    workspace.check("b.txt", &marked);
    workspace
        .check("c.txt", "Wire copy says so too. A bomb killed three soldiers in Kabul on Monday. It rained.");
    workspace.with("b.txt", REPORT, |all, subject| all.follow(subject));
    assert_eq!(workspace.read().unwrap().all()[0].document, "b.txt");
}

#[test]
fn small_edits_do_not_add_up_once_followed() {
    let (workspace, mut marked) = (Workspace::new(), BOMB.to_owned());
    workspace.accept(&marked);
    for (old, new) in [
        ("bomb", "flood"),
        ("three", "five"),
        ("soldiers", "farmers"),
        ("Kabul", "Herat"),
        ("Monday", "Friday"),
    ] {
        marked = marked.replace(old, new);
        workspace.with("a.txt", &unmark(&marked).0, |all, subject| all.follow(subject));
    }
    workspace.check("a.txt", &marked);
}

#[test]
fn each_change_overrides_the_model_and_can_be_undone() {
    let workspace = Workspace::new();
    let models = death(REPORT, &[("victim", "soldiers"), ("place", "city"), ("time", "Monday")]);
    let shown = || workspace.apply("a.txt", REPORT, vec![models.clone()]);
    let remove = Change::RemoveArgument { role: "place".into(), span: mention(REPORT, "city").span() };
    let injury = Event {
        event_type: "life.injure".into(),
        ..death(REPORT, &[("victim", "bomb"), ("time", "Monday")])
    };
    let changes = [
        (
            None,
            mark(REPORT, "victim", "hree sold"),
            "life.die:killed victim=three soldiers@1 place=city@0.5 time=Monday@0.5",
        ),
        (None, remove, "life.die:killed victim=three soldiers@1 time=Monday@0.5"),
        (Some(injury), Change::ChangeType, "life.injure:killed victim=three soldiers@1 time=Monday@0.5"),
        (None, Change::Accept, "life.injure:killed victim=three soldiers@1 time=Monday@1"),
        (None, Change::Reject, ""),
    ];
    let (mut history, mut id) = (Vec::new(), String::new());
    for (event, change, expected) in changes {
        history.push(shown());
        id = workspace.correct(REPORT, &event.unwrap_or_else(|| shown().remove(0)), change).unwrap();
        assert_eq!(summary(&shown()), expected);
    }
    for expected in history.into_iter().rev() {
        workspace.with("a.txt", REPORT, |all, _| all.undo(&id).unwrap());
        assert_eq!(shown(), expected);
    }
    assert!(workspace.read().unwrap().all().is_empty());
}

#[test]
fn a_correction_outlasts_the_model() {
    let workspace = Workspace::new();
    let first = death(REPORT, &[("victim", "soldiers"), ("time", "Monday")]);
    workspace.correct(REPORT, &first, mark(REPORT, "place", "Kabul")).unwrap();
    let after = |models| summary(&workspace.apply("a.txt", REPORT, models));
    assert_eq!(after(vec![]), "life.die:killed victim=soldiers@0.5 place=Kabul@1 time=Monday@0.5");
    let second = death(REPORT, &[("victim", "three soldiers"), ("place", "road")]);
    assert_eq!(after(vec![second]), "life.die:killed victim=three soldiers@0.5 place=Kabul@1");
}

#[test]
fn an_argument_whose_text_is_gone_is_listed_and_not_moved() {
    let (workspace, text) = (Workspace::new(), "Early on Monday a bomb killed three soldiers in Kabul");
    workspace.correct(text, &death(text, &[]), mark(text, "place", "Kabul")).unwrap();
    let edited = "Early on Monday a bomb killed three soldiers. Flights in Kabul go on.";
    assert_eq!(summary(&workspace.apply("a.txt", edited, vec![])), "life.die:killed");
    workspace.with("a.txt", edited, |all, subject| {
        all.follow(subject);
        assert_eq!(all.place(subject)[0].lost_arguments, ["Kabul"]);
    });
    assert_eq!(summary(&workspace.apply("a.txt", text, vec![])), "life.die:killed place=Kabul@1");
}

#[test]
fn wrong_changes_are_refused() {
    let (workspace, event) = (Workspace::new(), death(REPORT, &[]));
    let cause = |change| workspace.correct(REPORT, &event, change).unwrap_err().to_string();
    assert!(cause(mark(REPORT, "victm", "soldiers")).contains("the nearest is \"victim\""));
    assert!(cause(mark(REPORT, "victim", " ")).contains("holds no word"));
    assert!(
        cause(Change::RemoveArgument { role: "time".into(), span: CharSpan::new(0, 3) })
            .contains("no time there")
    );
    assert!(!workspace.folder.path().join(FILE_NAME).exists());
}

#[test]
fn training_data_labels_only_what_was_reviewed() {
    let mut workspace = Workspace::new();
    let toml = "name = 'mine'\nextends = 'news'\n[types.seal]\ndescription = 'A road is closed.'";
    workspace
        .correct(REPORT, &death(REPORT, &[("time", "Monday")]), mark(REPORT, "place", "The city"))
        .unwrap();
    workspace.ontology = Ontology::parse("mine.toml", toml).unwrap();
    workspace.correct(REPORT, &event("seal", mention(REPORT, "calm"), vec![]), Change::Accept).unwrap();
    workspace.correct(REPORT, &event("seal", mention(REPORT, "was calm"), vec![]), Change::Reject).unwrap();
    fs::remove_file(workspace.folder.path().join("a.txt")).unwrap();

    let mut set = workspace.read().unwrap().training_set().unwrap();
    assert_eq!((&set.ontology, set.left_out), (&workspace.ontology, 0));
    set.documents.sort_by_key(|document| document.events.len());
    let [rejected, accepted] = &set.documents[..] else { panic!("{:?}", set.documents) };
    assert_eq!(&rejected.text[rejected.rejected[0].range()], "was calm");
    let (event, text) = (&accepted.events[0], &accepted.text);
    assert_eq!((&text[event.trigger.range()], accepted.has_every_trigger), ("killed", false));
    assert_eq!(event.labelled_roles, Some(vec!["place".into()]));
    assert_eq!(
        Vec::from_iter(event.arguments.iter().flatten().map(|it| &text[it.span.range()])),
        ["The city"]
    );
}

const FORMAT_1: &str = r#"format = 1

[[corrections]]
id = "0123456789ab"
document = "a.txt"
ontology = "news"
quote.before = "The city was calm ."
quote.sentence = "A bomb killed three soldiers in Kabul on Monday ."
quote.after = "Police sealed the road ."
quote.trigger = "killed"
quote.word = 2

[[corrections.steps]]
action = "mark-argument"
at = "2026-03-02T09:30:00Z"
type = "life.die"
modality = "actual"
reviewed = ["place"]
arguments = [
    { role = "victim", text = "three soldiers", word = 1, score = 0.93 },
    { role = "place", text = "Kabul", word = 4 },
]
"#;

#[test]
fn format_1_is_read_and_written() {
    let workspace = Workspace::new();
    let file = workspace.folder.path().join(FILE_NAME);
    fs::write(&file, format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"))).unwrap();
    let events = workspace.apply("a.txt", REPORT, vec![]);
    assert_eq!(summary(&events), "life.die:killed victim=three soldiers@0.93 place=Kabul@1");
    let id = workspace.correct(REPORT, &events[0], Change::Reject).unwrap();
    workspace.with("a.txt", REPORT, |all, _| all.undo(&id));
    assert_eq!(fs::read_to_string(file).unwrap().split_once('\n').unwrap().1, FORMAT_1);
}

#[test]
fn a_broken_file_is_named_and_left_alone() {
    let check = |text: String, expected: &str| {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(FILE_NAME), &text).unwrap();
        let error =
            Corrections::update(folder.path(), |all| Ok::<_, Mistake>(all.undo("0123456789ab"))).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
        assert_eq!(fs::read_to_string(folder.path().join(FILE_NAME)).unwrap(), text);
    };
    check(FORMAT_1.replace("format = 1", "format = 2"), "upgrade eventlens");
    check(FORMAT_1.replace("\nid =", "\n<<<<<<< HEAD\nid ="), ":4: a merge has left a conflict");
    check(FORMAT_1.replace("word = 2", "word = 99"), ":3: correction 0123456789ab has a `sentence` without");
    check(FORMAT_1.replace("reviewed", "reveiwed"), "unknown field `reveiwed`");
}

#[test]
fn corrections_made_at_once_are_all_kept() {
    let (workspace, words) = (Workspace::new(), ["city", "calm", "bomb", "killed", "Police", "sealed"]);
    std::thread::scope(|scope| {
        for event in words.map(|word| event("life.die", mention(REPORT, word), vec![])) {
            let workspace = &workspace;
            scope.spawn(move || workspace.correct(REPORT, &event, Change::Reject).unwrap());
        }
    });
    assert_eq!(workspace.read().unwrap().all().len(), words.len());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn any_word_of_any_text_is_found_again(
        text in "(Two |were |killed |भूकंप |।|\\. |\r\n|\n\n|😀|´|\"|'s |\\\\|½ ){1,150}",
        pick: prop::sample::Index,
    ) {
        let document = Document::new(text.as_str());
        prop_assume!(!document.words().is_empty());
        let bytes = *pick.get(document.words());
        let (workspace, trigger) = (Workspace::new(), document.mention_of_bytes(bytes));
        let change = Change::MarkArgument { role: "place".into(), span: document.mention_of_bytes(document.words()[0]).span() };
        workspace.correct(&text, &event("life.die", trigger.clone(), vec![]), change).unwrap();
        let events = workspace.apply("a.txt", &text, vec![]);
        prop_assert_eq!(&events[0].trigger, &trigger);
        prop_assert_eq!(events[0].arguments[0].mention.start, Offsets::new(&text).char_at(&text, document.words()[0].start));
    }
}
