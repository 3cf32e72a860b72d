//! Requests that may run the model.

use std::path::Path;
use std::sync::Arc;

use eventlens_events::ontology::{EventType, Role};
use eventlens_events::{self as events, Mistake, Ontology};
use eventlens_formats::readers::{Input, Markup, read_buffer, read_file};
use eventlens_plugin_api::{
    Answer, Answers, Ask, Code, Document, Extract, GetDocument, GivenTrigger, Result, Span, Token, Unit,
};

use crate::server::connection::Call;
use crate::server::units::Ruler;
use crate::server::work::{Analysis, failure};
use crate::server::{Priority, Work};
use crate::watch::{Choices, Settings, digest, stamp};

/// The id of a text that came in a request.
const TEXT_ID: &str = "text";

/// A document with its events, from wherever they were newest.
pub struct Located {
    pub analysis: Arc<Analysis>,
    pub settings: Settings,
    /// A buffer's.
    pub version: Option<i32>,
}

pub fn extract(
    call: &Call,
    Extract { text, triggers, ontology, model, progress }: Extract,
) -> Result<Document> {
    let settings = Settings::load(&call.daemon, None, &Choices { ontology, model })?;
    let ruler = Ruler::new(&text);
    let triggers = triggers.map(|all| all.into_iter().map(|it| given(it, &ruler, call.unit)).collect());
    let input = Input { triggers: triggers.transpose()?, ..read_text(text, &settings)? };
    Ok(for_client(call, &run(call, input, &settings, None, &progress)?, false))
}

pub fn document(call: &Call, GetDocument { path, id, with_text, progress }: GetDocument) -> Result<Document> {
    let Located { analysis, version, .. } = locate(call, &path, id.as_deref(), &progress)?;
    Ok(Document { version, ..for_client(call, &analysis, with_text) })
}

pub fn ask(
    call: &Call,
    Ask { question, text, path, id, event, trigger, ontology, model }: Ask,
) -> Result<Answers> {
    let invalid = |cause| Err(Code::INVALID_PARAMS.because(cause));
    if question.trim().is_empty() {
        return invalid("the question is empty");
    }
    let is_chosen = ontology.is_some() || model.is_some();
    let (analysis, settings) = match (text, path) {
        (None, Some(_)) if is_chosen => {
            return invalid("with `path`, its folder chooses `ontology` and `model`");
        }
        (None, Some(path)) => {
            locate(call, &path, id.as_deref(), &None).map(|it| (it.analysis, it.settings))?
        }
        (Some(text), None) => {
            let settings = Settings::load(&call.daemon, None, &Choices { ontology, model })?;
            // Events are looked for only if one of them is meant.
            let input = Input { triggers: event.is_none().then(Vec::new), ..read_text(text, &settings)? };
            (run(call, input, &settings, None, &None)?.into(), settings)
        }
        _ => return invalid("give either `text` or `path`"),
    };
    let Analysis { extraction, ids } = &*analysis;
    let ruler = Ruler::new(extraction.document.text());
    let trigger = match (event, trigger) {
        (None, Some(trigger)) => given(trigger, &ruler, call.unit)?,
        (Some(wanted), None) => {
            let gone =
                || Code::NOT_FOUND.because(format!("the document has no event with the id {wanted:?}"));
            let event = &extraction.events[ids.iter().position(|id| *id == wanted).ok_or_else(gone)?];
            events::GivenTrigger { event_type: event.event_type.clone(), span: event.trigger.span() }
        }
        _ => return invalid("give either `event` or `trigger`"),
    };
    let lens = settings.lens.asking(with_question(&settings.lens.ontology, &trigger.event_type, question)?);
    let work =
        Work::new(&call.daemon, &lens, extraction.source.language, Priority::Request, &call.interrupt)?;
    let answered = work.reading(&extraction.document)?.events_of(&[trigger]).map_err(failure)?;
    let answers = ruler.events([&String::new()].into_iter().zip(&answered), call.unit).remove(0).arguments;
    let answers =
        answers.into_iter().map(|it| Answer { text: it.text, start: it.start, end: it.end, score: it.score });
    Ok(Answers { answers: answers.collect() })
}

/// An ontology of one type, whose only role asks the question. Training gives free questions this role name.
fn with_question(ontology: &Ontology, event_type: &str, question: String) -> Result<Ontology> {
    let event_type = ontology.type_index(event_type).map_err(|error| Code::INVALID_PARAMS.because(error))?;
    let roles = vec![Role { name: "answer".into(), question, from: Default::default() }];
    Ok(Ontology {
        types: vec![EventType { roles, ..ontology.types[event_type].clone() }],
        ..ontology.clone()
    })
}

/// From an open buffer, else from the index if that is up to date, else from the file.
pub fn locate(call: &Call, path: &str, id: Option<&str>, progress: &Option<Token>) -> Result<Located> {
    let daemon = &*call.daemon;
    if let Some(buffer) = call.connection.buffer(path, id) {
        let settings = buffer.settings(daemon)?;
        let (version, analysis) = buffer.analysis(&settings, &call.interrupt)?;
        return Ok(Located { analysis, settings, version: Some(version) });
    }
    let path = daemon.locate(path)?;
    let (settings, name) =
        (Settings::for_file(daemon, Some(&path), &Choices::default())?, path.display().to_string());
    let (state, _) = daemon.index.file(&name).unwrap_or_default();
    let file = path.metadata();
    // A file that cannot be reached may be on a drive that is offline.
    let is_current = file.as_ref().ok().is_none_or(|file| {
        state.recipe == Some(settings.recipe(&path))
            && (state.stamp == Some(stamp(file)) || digest(&path).ok() == state.content)
    });
    let analysis = match is_current.then(|| daemon.index.document(&name, id).ok().flatten()).flatten() {
        Some(indexed) => indexed.into(),
        None => run(call, read_document(&path, id, &settings)?, &settings, Some(&path), progress)?,
    };
    Ok(Located { analysis: analysis.into(), settings, version: None })
}

pub fn read_document(path: &Path, id: Option<&str>, settings: &Settings) -> Result<Input> {
    let missing =
        |cause: &dyn std::fmt::Display| Code::NOT_FOUND.because(Mistake::new(path.display(), cause));
    if !path.metadata().map_err(|error| missing(&error))?.is_file() {
        return Err(missing(&"this is not a file"));
    }
    let is_wanted = |input: &Input| id == Some(&input.source.id);
    let input =
        read_file(path, &settings.reading).find(|it| id.is_none() || it.as_ref().is_ok_and(is_wanted));
    let input = input.ok_or_else(|| missing(&"the file holds no such document"))?;
    input.map_err(|mistake| Code::UNREADABLE.because(mistake))
}

fn read_text(text: String, settings: &Settings) -> Result<Input> {
    read_buffer(TEXT_ID, text, Markup::Plain, &settings.reading)
        .map_err(|mistake| Code::UNREADABLE.because(mistake.cause))
}

fn run(
    call: &Call,
    input: Input,
    settings: &Settings,
    path: Option<&Path>,
    progress: &Option<Token>,
) -> Result<Analysis> {
    let language = input.source.language;
    if !call.daemon.models.routed(&settings.lens, language)?.is_loaded() {
        call.progress(progress, "loading the model", 0, None);
    }
    let work = Work::new(&call.daemon, &settings.lens, language, Priority::Request, &call.interrupt)?;
    work.extract(input, settings, path, |done, words| {
        call.progress(progress, "reading words", done, Some(words))
    })
}

fn given(
    GivenTrigger { event_type, start, end }: GivenTrigger,
    ruler: &Ruler,
    unit: Unit,
) -> Result<events::GivenTrigger> {
    Ok(events::GivenTrigger { event_type, span: ruler.chars(Span { start, end }, unit)? })
}

fn for_client(call: &Call, Analysis { extraction, ids }: &Analysis, with_text: bool) -> Document {
    let ruler = Ruler::new(extraction.document.text());
    let events = ruler.events(ids.iter().zip(&extraction.events), call.unit);
    ruler.document(&extraction.source, events, ruler.frames(&extraction.frames, call.unit), with_text)
}
