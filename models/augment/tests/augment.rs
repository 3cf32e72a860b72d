use eventlens_augment::{Augmented, Passage, Rewording, Slot, record};
use eventlens_coreference::{Chains, resolve};
use eventlens_events::corpus::{Corpus, LabelledDocument};
use eventlens_events::{CharSpan, Document};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::{Value, json};

const WORDS: [&str; 8] = ["Ortiz", "Lima", "rebels", "café", "😀", "भूकंप", "fled", "old"];

/// Sentences, a trigger's token, and arguments as runs of tokens.
#[derive(Clone, Debug)]
struct Case {
    sentences: Vec<Vec<&'static str>>,
    trigger: usize,
    arguments: Vec<(usize, usize)>,
}

fn cases() -> impl Strategy<Value = Case> {
    let sentence = prop::collection::vec(prop::sample::select(&WORDS[..]), 3..8);
    let places = prop::collection::vec((-8..8_isize, 1..3_usize), 0..4);
    (prop::collection::vec(sentence, 1..16), any::<prop::sample::Index>(), places).prop_map(
        |(sentences, trigger, places)| {
            let sentences =
                Vec::from_iter(sentences.into_iter().map(|it| [vec!["The"], it, vec!["."]].concat()));
            let count = sentences.concat().len();
            let trigger = trigger.index(count);
            let start = |offset| trigger.saturating_add_signed(offset).min(count - 1);
            let arguments =
                places.into_iter().map(|(offset, length)| (start(offset), count.min(start(offset) + length)));
            Case { trigger, arguments: arguments.collect(), sentences }
        },
    )
}

impl Case {
    /// The same labels as RAMS, WikiEvents and eventlens JSONL.
    fn corpora(&self) -> [Corpus; 3] {
        let (tokens, trigger) = (self.sentences.concat(), self.trigger);
        let each = |write: &dyn Fn(String, usize, usize) -> Value| {
            Vec::from_iter(
                self.arguments.iter().enumerate().map(|(at, it)| write(format!("role{at}"), it.0, it.1)),
            )
        };
        let start = |token: usize| tokens[..token].iter().map(|it| it.chars().count() + 1).sum::<usize>();
        let rams = json!({
            "doc_key": "a", "sentences": self.sentences, "evt_triggers": [[trigger, trigger, [["t", 1.0]]]],
            "gold_evt_links": each(&|role, start, end| json!([[trigger, trigger], [start, end - 1], format!("evt001arg01{role}")])),
        });
        let oneie = json!({
            "doc_id": "a", "tokens": tokens, "sentences": Vec::from_iter(self.sentences.iter().map(|it| json!([it, ""]))),
            "entity_mentions": each(&|id, start, end| json!({"id": id, "start": start, "end": end, "entity_type": "X"})),
            "event_mentions": [{"event_type": "t", "trigger": {"start": trigger, "end": trigger + 1},
                "arguments": each(&|role, _, _| json!({"entity_id": role, "role": role}))}],
        });
        let own = json!({"id": "a", "text": tokens.join(" "), "events": [{
            "type": "t", "trigger": {"start": start(trigger), "end": start(trigger + 1) - 1},
            "arguments": each(&|role, first, end| json!({"role": role, "start": start(first), "end": start(end) - 1})),
        }]});
        [rams, oneie, own].map(|record| Corpus::parse("corpus", &record.to_string()).unwrap())
    }
}

fn written(corpus: &Corpus, augmented: &Augmented) -> Vec<Value> {
    let write = record(corpus.format, &corpus.documents[0]);
    augmented.passages.iter().map(|passage| write("new", passage)).collect()
}

/// The new records, as a reader of the corpus's format sees them.
fn read_back(corpus: &Corpus, augmented: &Augmented) -> Vec<LabelledDocument> {
    let read = |record: Value| {
        let mut new = Corpus::parse("new", &record.to_string()).unwrap();
        assert_eq!((new.format, new.mistakes), (corpus.format, vec![]));
        new.documents.remove(0)
    };
    written(corpus, augmented).into_iter().map(read).collect()
}

fn words(document: &LabelledDocument, span: CharSpan) -> String {
    document.text.chars().take(span.end).skip(span.start).collect()
}

/// The first event's trigger, and each argument after its role.
fn labels(document: &LabelledDocument) -> Vec<String> {
    let event = &document.events[0];
    let arguments =
        event.arguments.iter().flatten().map(|it| format!("{}={}", it.role, words(document, it.span)));
    [words(document, event.trigger)].into_iter().chain(arguments).collect()
}

fn is_inner(passage: &Passage, argument: usize) -> bool {
    let own = passage.sentences().nth(passage.sentence_of(passage.events[0].trigger.start)).unwrap();
    own.covers(passage.label(Slot { event: 0, argument }).span)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_swap_moves_each_free_argument_out_of_the_triggers_sentence(case in cases(), seed: u64) {
        for corpus in case.corpora() {
            let (original, random) = (&corpus.documents[0], &mut StdRng::seed_from_u64(seed));
            let (passage, arguments) = (Passage::new(original), &case.arguments);
            let touching = |at: usize| arguments.iter().filter(|it| it.0 < arguments[at].1 && arguments[at].0 < it.1).count();
            let is_free = |&at: &usize| touching(at) == 1 && !(arguments[at].0..arguments[at].1).contains(&case.trigger);
            let movable = Vec::from_iter((0..arguments.len()).filter(is_free).filter(|&at| is_inner(&passage, at)));
            for augmented in [passage.swap_plain(random), passage.swap_verbose(random)] {
                prop_assert_eq!(augmented.passages.len(), movable.len());
                for (new, &argument) in read_back(&corpus, &augmented).iter().zip(&movable) {
                    prop_assert_eq!(labels(new), labels(original));
                    prop_assert!(!is_inner(&Passage::new(new), argument), "{}", new.text);
                }
            }
        }
    }

    #[test]
    fn coreference_moves_one_label_to_a_mention_in_another_sentence(case in cases(), seed: u64) {
        for corpus in case.corpora() {
            let (original, random) = (&corpus.documents[0], &mut StdRng::seed_from_u64(seed));
            let (passage, document) = (Passage::new(original), Document::new(original.text.as_str()));
            let spans = Vec::from_iter(document.words().iter().map(|&word| document.chars_of_bytes(word)));
            let mentions = |word| spans.iter().copied().filter(|&it| words(original, it) == word).collect();
            let chains = Chains::new(WORDS.map(mentions));
            for augmented in [passage.coref_random(&document, &chains, random), passage.coref_meaningful(&document, &chains)] {
                for new in read_back(&corpus, &augmented) {
                    let moved = Vec::from_iter((0..case.arguments.len()).filter(|&at| is_inner(&passage, at) && !is_inner(&Passage::new(&new), at)));
                    prop_assert_eq!(moved.len(), 1);
                    let (mut before, mut after) = (labels(original), labels(&new));
                    let heads = [before.remove(moved[0] + 1), after.remove(moved[0] + 1)].map(|it| it.rsplit([' ', '=']).next().map(str::to_owned));
                    prop_assert_eq!((before, &heads[0]), (after, &heads[1]));
                }
            }
        }
    }

    #[test]
    fn labels_are_found_again_in_reworded_text(case in cases()) {
        for corpus in case.corpora() {
            let passage = Passage::new(&corpus.documents[0]);
            let mut sentences = Vec::from_iter(passage.sentences().map(|it| passage.quote(it)));
            sentences[0].insert_str(0, "Then , ");
            for rewording in [Rewording::Whole(sentences.join(" ")), Rewording::Sentences(sentences.clone())] {
                let new = read_back(&corpus, &passage.reworded(&rewording, None));
                prop_assert_eq!(Vec::from_iter(new.iter().map(labels)), [labels(&corpus.documents[0])]);
            }
        }
    }
}

fn story() -> Corpus {
    let text = "Gen. Ana Ortiz took office. She was popular. Then Ortiz sank a deal with Iran’s envoy.";
    let arguments = [
        json!({"role": "violator", "start": 50, "end": 55}),
        json!({"role": "otherParty", "start": 73, "end": 85}),
    ];
    let event = json!({"type": "violate", "incident": 3, "trigger": {"start": 63, "end": 67}, "arguments": arguments});
    Corpus::parse("story", &json!({"text": text, "date": "2020-01-02", "events": [event]}).to_string())
        .unwrap()
}

#[test]
fn the_verbose_swap_names_the_role_and_keeps_other_fields() {
    let corpus = story();
    let new =
        written(&corpus, &Passage::new(&corpus.documents[0]).swap_verbose(&mut StdRng::seed_from_u64(1)));
    let text = new[1]["text"].as_str().unwrap();
    assert!(
        text.contains("The other party of the event deal is Iran’s envoy.")
            && text.contains("with Iran’s envoy.")
    );
    assert_eq!((&new[1]["date"], &new[1]["events"][0]["incident"]), (&json!("2020-01-02"), &json!(3)));
}

#[test]
fn the_most_meaningful_mention_is_the_full_name() {
    let corpus = story();
    let document = Document::new(corpus.documents[0].text.as_str());
    let augmented = Passage::new(&corpus.documents[0]).coref_meaningful(&document, &resolve(&document));
    assert_eq!(
        labels(&read_back(&corpus, &augmented)[0]),
        ["deal", "violator=Ana Ortiz", "otherParty=Iran’s envoy"]
    );
    assert_eq!(augmented.mapped.arguments.to_string(), "1 of 2 (50.0%)");
}

#[test]
fn a_rewrite_that_loses_an_argument_is_counted_and_not_written() {
    let passage = Passage::new(&story().documents[0]);
    assert!(passage.rewrite_prompt(0).ends_with(
        "in 3 sentences. Include the event triggering word deal and event arguments Ortiz, Iran’s envoy in the generated article."
    ));
    let reword = |text: &str| passage.reworded(&Rewording::Whole(text.into()), Some(0));
    assert_eq!(reword("The DEAL with Iran 's envoy is off. Ortiz sank it.").passages.len(), 1);
    for text in ["Ortiz sank a deal with Tehran.", "Ortiz sank an ordeal with Iran's envoy.", ""] {
        let Augmented { passages, mapped } = reword(text);
        assert_eq!((passages.len(), mapped.events.mapped, mapped.events.tried), (0, 0, 1));
    }
}
