//! What gets a frame, and what it costs: no passage is read again, and nothing that the host has is made again.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use eventlens_events::{Document, Frame, Ontology, WordSpan};
use eventlens_extractor::{Extractor, Grounded, Host, Key, Model, Precision, Reading, Result, States};

const LEAD: &str = "An earthquake killed three people in Kabul on Monday. ";

static EXTRACTOR: LazyLock<Extractor> =
    LazyLock::new(|| Extractor::open(&Model::open(Model::DEFAULT).unwrap(), Precision::Int8).unwrap());

#[derive(Default)]
struct Counting {
    results: Mutex<HashMap<Key, String>>,
    reads: Mutex<usize>,
    passes: Mutex<usize>,
}

impl Host for Counting {
    fn run(&self, count: usize, pass: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
        *self.passes.lock().unwrap() += count;
        (0..count).try_for_each(pass)
    }

    fn recall(&self, key: Key) -> Option<String> {
        self.results.lock().unwrap().get(&key).cloned()
    }

    fn remember(&self, key: Key, result: &str) {
        self.results.lock().unwrap().insert(key, result.into());
    }

    fn remember_states(&self, _: Key, _: &States) {
        *self.reads.lock().unwrap() += 1;
    }
}

/// The frames, and the number of passages.
fn read(text: &str, ontology: &str, host: &Counting) -> (Vec<Frame>, usize) {
    let (document, schema) =
        (Document::new(text), EXTRACTOR.prepare(Ontology::load(ontology).unwrap()).unwrap());
    let mut reading = Reading::new(&EXTRACTOR, &document, &schema).unwrap().hosted_by(host);
    reading.events_among(WordSpan::new(0, document.words().len())).unwrap();
    (reading.frames(None, &Grounded).unwrap(), reading.text().passages().len())
}

#[test]
fn a_short_or_long_text_is_read_once_and_then_comes_from_the_cache() {
    for lines in [0, 420] {
        let rest = (0..lines).map(|line| format!("Page {line} of the book is pale and very thin. "));
        let (text, host) = (format!("{LEAD}{}", String::from_iter(rest)), Counting::default());
        let (frames, passages) = read(&text, "news", &host);
        assert_eq!(frames[0].frame_type, "earthquake");
        assert_eq!((*host.reads.lock().unwrap(), passages > 24), (passages, lines > 0));
        let passes = *host.passes.lock().unwrap();
        assert_eq!(read(&text, "news", &host).0, frames);
        assert_eq!(*host.passes.lock().unwrap(), passes);
    }
}

#[test]
fn frames_are_the_same_under_any_ontology() {
    let [news, other] = ["news", "wikievents"].map(|name| read(LEAD, name, &Counting::default()).0);
    assert_eq!((news.len(), &news), (1, &other));
}

#[test]
fn a_question_is_answered_from_the_text() {
    let found = EXTRACTOR.comprehend(&Document::new(LEAD), &["Where was the earthquake?"]).unwrap();
    assert!(found[0].as_ref().unwrap().text.contains("Kabul"));
    assert_eq!(EXTRACTOR.comprehend(&Document::new(""), &["Where?"]).unwrap(), [None]);
}

#[test]
fn a_models_own_threshold_for_disasters_decides_what_has_a_frame() {
    let count = |threshold| {
        let mut model = Model::open(Model::DEFAULT).unwrap();
        model.manifest.ontologies.get_mut("disaster").unwrap().thresholds.trigger = threshold;
        let extractor = Extractor::open(&model, Precision::Int8).unwrap();
        let schema = extractor.prepare(Ontology::load("news").unwrap()).unwrap();
        Reading::new(&extractor, &Document::new(LEAD), &schema)
            .unwrap()
            .frames(None, &Grounded)
            .unwrap()
            .len()
    };
    assert_eq!([count(0.5), count(1.0)], [1, 0]);
}
