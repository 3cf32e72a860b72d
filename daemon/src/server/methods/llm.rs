//! Requests that run a language model. Its answers are not kept: they may quote an unsaved buffer.

use std::ops::ControlFlow;
use std::sync::Arc;

use eventlens_events::corpus::{LabelledArgument, LabelledEvent};
use eventlens_events::{ByteSpan, Document, WordSpan};
use eventlens_llm_client::arguments::{Decoding, Inquiry};
use eventlens_llm_client::{CHAT_MODEL, Llm, Options, Outcome, Request, paraphrase};
use eventlens_plugin_api::{
    Code, Error, Extract, GivenTrigger, Mention, Paraphrase, Paraphrased, ParaphrasedSentence, Prompt,
    Prompted, PromptedArgument, PromptedEvent, Result, Span, Token, Unit, WorkedExample,
};
use parking_lot::Mutex;

use super::extraction;
use crate::server::connection::Call;
use crate::server::units::Ruler;
use crate::watch::{Choices, Settings};

/// The most sentences or events in a request. Each takes a language model seconds.
const MOST_ITEMS: usize = 1000;
const MOST_EXAMPLES: usize = 16;
const TEMPERATURE: f32 = 0.7;

/// The language model that was last asked for. Only one is kept, since each takes gigabytes.
#[derive(Default)]
pub struct LastLlm(Mutex<Option<(Option<String>, Arc<Llm>)>>);

impl LastLlm {
    /// Only the daemon's environment can name a server, so no client can have text sent away.
    fn named(&self, name: Option<String>) -> Result<Arc<Llm>> {
        let mut last = self.0.lock();
        if let Some((_, llm)) = last.as_ref().filter(|(last, _)| *last == name) {
            return Ok(llm.clone());
        }
        let usual = Options::from_environment().map_err(unusable)?;
        let options = Options { llm: name.clone().or(usual.llm), ..usual };
        let llm = Arc::new(options.open_uncached(CHAT_MODEL).map_err(unusable)?);
        Ok(last.insert((name, llm)).1.clone())
    }
}

pub fn paraphrase(call: &Call, Paraphrase { text, seed, llm, progress }: Paraphrase) -> Result<Paraphrased> {
    let document = Document::new(text);
    at_most(MOST_ITEMS, document.sentences().len(), "sentences")?;
    let requests = document.sentences().iter().map(|&sentence| {
        let request = paraphrase::sentence(&document.quote(sentence));
        seed.into_iter().fold(request, |request, seed| request.sampled(TEMPERATURE, seed.into()))
    });
    let outcomes = generate(call, llm, &progress, |_| requests.collect())?;
    let ruler = Ruler::new(document.text());
    let sentences =
        document.sentences().iter().zip(outcomes).map(|(&sentence, outcome)| ParaphrasedSentence {
            original: mention(&document, sentence, &ruler, call.unit),
            failure: outcome.as_ref().err().map(ToString::to_string),
            paraphrase: outcome.ok(),
        });
    Ok(Paraphrased { sentences: sentences.collect() })
}

pub fn prompt(call: &Call, request: Prompt) -> Result<Prompted> {
    let Prompt { text, triggers, examples, ontology, model, llm, progress } = request;
    at_most(MOST_EXAMPLES, examples.len(), "examples")?;
    let settings =
        Settings::load(&call.daemon, None, &Choices { ontology: ontology.clone(), model: model.clone() })?;
    let invalid = |error| Code::INVALID_PARAMS.because(error);
    let labelled = examples.into_iter().map(|it| labelled(it, call.unit)).collect::<Result<Vec<_>>>()?;
    let examples =
        labelled.iter().map(|(document, event)| Inquiry::example(document, event, &settings.lens.ontology));
    let examples = examples.collect::<Result<Vec<_>, _>>().map_err(invalid)?;

    let triggers = match triggers {
        Some(triggers) => triggers,
        None => found_triggers(call, Extract { text: text.clone(), ontology, model, ..Extract::default() })?,
    };
    at_most(MOST_ITEMS, triggers.len(), "events")?;
    let document = Document::new(text);
    let ruler = Ruler::new(document.text());
    let events = triggers.into_iter().map(|it| event(it, &ruler, call.unit)).collect::<Result<Vec<_>>>()?;
    let inquiries = events.iter().map(|event| Inquiry::new(&document, event, &settings.lens.ontology));
    let inquiries = inquiries.collect::<Result<Vec<_>, _>>().map_err(invalid)?;

    let requests = |llm: &Llm| {
        let decoding = if llm.can_constrain() { Decoding::Constrained } else { Decoding::Free };
        inquiries.iter().filter(|it| it.has_questions()).map(|it| it.request(&examples, decoding)).collect()
    };
    let mut outcomes = generate(call, llm, &progress, requests)?.into_iter();
    let events = events.iter().zip(&inquiries).map(|(event, inquiry)| {
        let reply = inquiry.has_questions().then(|| outcomes.next()).flatten().unwrap_or(Ok(String::new()));
        let answers =
            reply.map_err(|it| it.to_string()).and_then(|it| inquiry.read(&it).map_err(|it| it.to_string()));
        let arguments = answers.iter().flatten().filter_map(|answer| {
            let Mention { text, start, end } = mention(&document, *answer.places.first()?, &ruler, call.unit);
            Some(PromptedArgument { role: answer.role.into(), text, start, end })
        });
        PromptedEvent {
            event_type: event.event_type.clone(),
            trigger: mention(&document, inquiry.trigger(), &ruler, call.unit),
            arguments: arguments.collect(),
            failure: answers.err(),
        }
    });
    Ok(Prompted { events: events.collect() })
}

fn generate(
    call: &Call,
    name: Option<String>,
    progress: &Option<Token>,
    requests: impl FnOnce(&Llm) -> Vec<Request>,
) -> Result<Vec<Outcome>> {
    call.progress(progress, "loading the language model", 0, None);
    let llm = call.daemon.llm.named(name)?;
    let (requests, mut told) = (requests(&llm), 0);
    let watch = |done| {
        if std::mem::replace(&mut told, done) < done {
            call.progress(progress, "prompting", done, Some(requests.len()));
        }
        if call.interrupt.is_set() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    llm.generate_while(&requests, watch).map_err(unusable)
}

fn found_triggers(call: &Call, request: Extract) -> Result<Vec<GivenTrigger>> {
    let events = extraction::extract(call, request)?.events.into_iter();
    Ok(events
        .map(|it| GivenTrigger { event_type: it.event_type, start: it.trigger.start, end: it.trigger.end })
        .collect())
}

fn labelled(
    WorkedExample { text, trigger, arguments }: WorkedExample,
    unit: Unit,
) -> Result<(Document, LabelledEvent)> {
    let ruler = Ruler::new(&text);
    let arguments = arguments.into_iter().map(|it| {
        Ok(LabelledArgument::new(it.role, ruler.chars(Span { start: it.start, end: it.end }, unit)?))
    });
    let event =
        LabelledEvent { arguments: Some(arguments.collect::<Result<_>>()?), ..event(trigger, &ruler, unit)? };
    Ok((Document::new(text), event))
}

fn event(
    GivenTrigger { event_type, start, end }: GivenTrigger,
    ruler: &Ruler,
    unit: Unit,
) -> Result<LabelledEvent> {
    Ok(LabelledEvent::new(event_type, ruler.chars(Span { start, end }, unit)?, None))
}

fn mention(document: &Document, words: WordSpan, ruler: &Ruler, unit: Unit) -> Mention {
    let bytes = ByteSpan::new(document.words()[words.start].start, document.words()[words.end - 1].end);
    let Span { start, end } = ruler.span(bytes, unit);
    Mention { text: document.text()[bytes.range()].into(), start, end }
}

fn at_most(limit: usize, count: usize, what: &str) -> Result<()> {
    let refusal =
        || Code::TOO_LARGE.because(format!("the request has {count} {what}, and the limit is {limit}"));
    (count <= limit).then_some(()).ok_or_else(refusal)
}

fn unusable(error: eventlens_llm_client::Error) -> Error {
    Code::MODEL.because(error)
}
