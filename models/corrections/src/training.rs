//! Corrections as training data. Their quotes are all the text that it needs.

use eventlens_events::corpus::{LabelledArgument, LabelledDocument, LabelledEvent};
use eventlens_events::{CharSpan, Mistake, Ontology, WordSpan};
use xxhash_rust::xxh3::xxh3_64;

use crate::quote::Quote;
use crate::{Action, Correction, Corrections};

#[derive(Clone, Debug)]
pub struct TrainingSet {
    /// That of the latest correction.
    pub ontology: Ontology,
    /// One for each corrected event, with the sentences around it. Every other word is unlabelled.
    /// Those with the same sentence have the same id, and must be held out together.
    pub documents: Vec<LabelledDocument>,
    /// How many corrections are of types that the ontology does not have.
    pub left_out: usize,
}

impl Corrections {
    pub fn training_set(&self) -> Result<TrainingSet, Mistake> {
        let latest =
            self.all().iter().max_by_key(|correction| correction.last_step().at).ok_or_else(|| {
                Mistake::new(self.path().display(), "there are no corrections to train on")
                    .help("correct some events in an editor, and name the folder that then holds this file")
            })?;
        let ontology = self.ontology(&latest.ontology)?;
        let fitting = Vec::from_iter(self.all().iter().filter(|correction| correction.fits(&ontology)));
        let in_documents = fitting.chunk_by(|a, b| (&a.document, &a.record) == (&b.document, &b.record));
        let standing = in_documents.flat_map(|all| {
            all.iter().filter(|correction| !all.iter().any(|other| overrides(other, correction)))
        });
        let documents = standing.map(|correction| labelled(correction, &ontology)).collect();
        Ok(TrainingSet { left_out: self.all().len() - fitting.len(), documents, ontology })
    }
}

fn overrides(later: &Correction, earlier: &Correction) -> bool {
    let trigger = |quote: &Quote| WordSpan::new(0, quote.pattern().trigger.len()).after(quote.word);
    later.last_step().at > earlier.last_step().at
        && (&later.quote.sentence, later.quote.copy) == (&earlier.quote.sentence, earlier.quote.copy)
        && trigger(&later.quote).overlaps(trigger(&earlier.quote))
}

fn labelled(correction: &Correction, ontology: &Ontology) -> LabelledDocument {
    let (quote, step) = (&correction.quote, correction.last_step());
    let (text, words) = passage(quote);
    let chars = |span: WordSpan| CharSpan::new(words[span.start].start, words[span.end - 1].end);
    let trigger = chars(quote.pattern().trigger);
    let id = format!("{:016x}", xxh3_64(quote.sentence.as_bytes()));
    if step.action == Action::Reject {
        return LabelledDocument { id, text, rejected: vec![trigger], ..LabelledDocument::default() };
    }
    let (mut roles, mut arguments) = (Vec::new(), Vec::new());
    let known = ontology.types.iter().filter(|it| it.name == step.event_type).flat_map(|it| &it.roles);
    for role in known.map(|role| &role.name).filter(|role| step.has_reviewed(role)) {
        let given = step.arguments.iter().filter(|argument| argument.role == *role);
        let spans = given.map(|argument| quote.place_of(&argument.text, argument.word?));
        if let Some(spans) = spans.collect::<Option<Vec<_>>>() {
            arguments.extend(spans.into_iter().map(|words| LabelledArgument::new(role, chars(words))));
            roles.push(role.clone());
        }
    }
    let event = LabelledEvent::new(&step.event_type, trigger, (!roles.is_empty()).then_some(arguments));
    let events = vec![LabelledEvent { labelled_roles: Some(roles), ..event }];
    LabelledDocument { id, text, events, ..LabelledDocument::default() }
}

/// A quote as one text, and where each of its words is.
fn passage(quote: &Quote) -> (String, Vec<CharSpan>) {
    let (mut text, mut words, mut length) = (String::new(), Vec::new(), 0);
    for part in [&quote.before, &quote.sentence, &quote.after] {
        for (index, word) in part.split_whitespace().enumerate() {
            // A headline must not run into the sentence after it.
            let gap = match index {
                _ if text.is_empty() => "",
                0 if text.ends_with(char::is_alphanumeric) => "\n\n",
                _ => " ",
            };
            text.extend([gap, word]);
            let span = CharSpan::new(0, word.chars().count()).after(length + gap.len());
            length = span.end;
            words.push(span);
        }
    }
    (text, words)
}
