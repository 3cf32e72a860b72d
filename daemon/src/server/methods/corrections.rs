//! Making, undoing and listing corrections.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use eventlens_corrections::{self as store, Change, Corrections, Placed};
use eventlens_events::{CharSpan, Document, Event, GivenTrigger, Mistake};
use eventlens_formats::Source;
use eventlens_formats::readers::{Input, is_document, walker};
use eventlens_plugin_api::{
    self as api, Action, Code, Correct, Correction, Done, Error, ListCorrections, Result, SaveBuffer, Span,
    Undo, Unit,
};

use super::extraction::{locate, read_document};
use crate::corrections::{Corrected, Workspaces};
use crate::server::connection::Call;
use crate::server::units::Ruler;
use crate::server::work::failure;
use crate::server::{Priority, Work, real_path};
use crate::watch::{Choices, Settings};

/// A buffer or a document, without its events.
struct Text {
    path: PathBuf,
    source: Source,
    document: Document,
    /// A buffer's.
    version: Option<i32>,
}

/// So that a fault of the file and a wrong request can leave one closure with their own codes.
struct Refusal(Error);

pub fn correct(call: &Call, request: Correct) -> Result<Correction> {
    let (text, settings) = Text::open(call, &request.path, request.id.as_deref())?;
    if request.version.is_some_and(|version| text.version != Some(version)) {
        return Err(Code::CHANGED.because("the text has changed; make the correction again"));
    }
    let (event, change) = (event(call, &text, &settings, &request)?, change(call, &text, &request)?);
    let folder = folder_for(call, &text.path, &settings, request.workspace.as_deref())?;
    let made = Corrections::update(&folder, |corrections| {
        let made = settings.corrections.with_subject(text.corrected(), |subject| {
            corrections.correct(subject, &settings.lens.ontology, &event, &change).map(|made| made.id.clone())
        });
        let id = made.map_err(|mistake| Refusal(Code::INVALID_PARAMS.because(mistake.cause)))?;
        Ok(text
            .list(corrections, &settings.corrections, call.unit)
            .into_iter()
            .find(|listed| listed.id == id))
    });
    announce(call, &text.path);
    made.map_err(|Refusal(error)| error)?
        .ok_or_else(|| Code::INTERNAL.because("the correction is not in its text"))
}

pub fn undo(call: &Call, Undo { path, id, correction }: Undo) -> Result<Correction> {
    let (folder, listed) = listed(call, &path, id.as_deref())?;
    let missing = || Code::NOT_FOUND.because(format!("{path} has no such correction to undo"));
    let is_meant = |listed: &Correction| correction.as_ref().is_none_or(|id| *id == listed.id);
    let (folder, undone) = folder.zip(listed.into_iter().rfind(is_meant)).ok_or_else(missing)?;
    // A correction that has moved must name its new file first, or that file is not indexed again.
    if let Ok((text, settings)) = Text::open(call, &undone.path, undone.document.as_deref())
        && settings.corrections.digest(&text.path).is_none()
    {
        settings.corrections.follow(text.corrected()).map_err(storage)?;
    }
    Corrections::update(&folder, |corrections| Ok(corrections.undo(&undone.id)))
        .map_err(storage)?
        .ok_or_else(missing)?;
    announce(call, Path::new(&undone.path));
    Ok(undone)
}

pub fn list(call: &Call, ListCorrections { path, id }: ListCorrections) -> Result<api::Corrections> {
    Ok(api::Corrections { corrections: listed(call, &path, id.as_deref())?.1 })
}

pub fn save(call: &Call, SaveBuffer { uri }: SaveBuffer) -> Result<Done> {
    let (text, settings) = Text::open(call, &uri, None)?;
    settings.corrections.follow(text.corrected()).map_err(storage)?;
    Ok(Done {})
}

/// The event as the user sees it, or with its new type and the model's arguments for that.
fn event(call: &Call, text: &Text, settings: &Settings, request: &Correct) -> Result<Event> {
    let trigger = match (&request.event, request.trigger) {
        (None, Some(span)) => text.chars(span, call.unit)?,
        (Some(id), None) => {
            let located = locate(call, &request.path, request.id.as_deref(), &None)?;
            let index = located
                .analysis
                .ids
                .iter()
                .position(|known| known == id)
                .filter(|_| located.version == text.version);
            let gone = || Code::NOT_FOUND.because(format!("the document has no event with the id {id:?}"));
            located.analysis.extraction.events[index.ok_or_else(gone)?].trigger.span()
        }
        _ => return Err(Code::INVALID_PARAMS.because("give either `event` or `trigger`")),
    };
    let words = text
        .document
        .words_of_chars(trigger)
        .ok_or_else(|| Code::INVALID_PARAMS.because("the selection holds no word"))?;
    let work =
        Work::new(&call.daemon, &settings.lens, text.source.language, Priority::Request, &call.interrupt)?;
    let mut reading = work.reading(&text.document)?;
    let mut near = reading.events_among(text.document.sentence_of(words.start)).map_err(failure)?;
    settings.corrections.apply(text.corrected(), &settings.lens.ontology, &mut near).map_err(storage)?;
    let shown = near.into_iter().find(|event| event.trigger.span().overlaps(trigger));
    let shown = shown.ok_or_else(|| Code::NOT_FOUND.because("there is no event there"));
    let (span, modality) = match request.action {
        Action::MarkTrigger => (text.document.mention(words).span(), shown.ok().and_then(|it| it.modality)),
        Action::ChangeType => shown.map(|shown| (shown.trigger.span(), shown.modality))?,
        _ => return shown,
    };
    let event_type =
        request.event_type.clone().ok_or_else(|| Code::INVALID_PARAMS.because("this action needs `type`"))?;
    Ok(Event {
        modality,
        ..reading.events_of(&[GivenTrigger { event_type, span }]).map_err(failure)?.remove(0)
    })
}

fn change(call: &Call, text: &Text, request: &Correct) -> Result<Change> {
    let argument = || match (&request.role, request.argument) {
        (Some(role), Some(span)) => Ok((role.clone(), text.chars(span, call.unit)?)),
        _ => Err(Code::INVALID_PARAMS.because("this action needs `role` and `argument`")),
    };
    Ok(match request.action {
        Action::Accept => Change::Accept,
        Action::Reject => Change::Reject,
        Action::ChangeType => Change::ChangeType,
        Action::MarkTrigger => Change::MarkTrigger,
        Action::MarkArgument => argument().map(|(role, span)| Change::MarkArgument { role, span })?,
        Action::RemoveArgument => argument().map(|(role, span)| Change::RemoveArgument { role, span })?,
    })
}

/// The folder that gives a file its settings, or else the editor's, since training writes its model
/// into the settings beside the corrections. A folder that has corrections for it already comes first.
fn folder_for(call: &Call, path: &Path, settings: &Settings, workspace: Option<&str>) -> Result<PathBuf> {
    let given = workspace.map(|it| real_path(Path::new(it))).filter(|it| path.starts_with(it));
    let chosen = Settings::folder_of(&call.daemon, path).or(given);
    let existing = settings.corrections.of_file(path).map_err(storage)?.filter(|existing| {
        let (all, Some(chosen)) = (&existing.corrections, &chosen) else { return true };
        all.folder().starts_with(chosen) || all.all().iter().any(|it| all.path_of(it).starts_with(chosen))
    });
    let existing = existing.map(|existing| existing.corrections.folder().into());
    Ok(existing.or(chosen).unwrap_or_else(|| path.parent().unwrap_or(path).into()))
}

fn announce(call: &Call, path: &Path) {
    call.daemon.folders.scan(Some(path));
    call.daemon.refresh();
}

/// The folder that has the corrections of a buffer, file or folder, and those corrections.
fn listed(call: &Call, name: &str, id: Option<&str>) -> Result<(Option<PathBuf>, Vec<Correction>)> {
    let buffer = call.connection.buffer(name, id);
    let path = match &buffer {
        Some(buffer) => buffer.path().map(PathBuf::from),
        None => Some(call.daemon.locate(name)?),
    };
    let Some(path) = path else { return Ok((None, Vec::new())) };
    let inside = if path.is_dir() { path.join(store::FILE_NAME) } else { path.clone() };
    let workspaces = Settings::for_file(&call.daemon, Some(&inside), &Choices::default())?.corrections;
    let Some(workspace) = workspaces.of_file(&inside).map_err(storage)? else {
        return Ok((None, Vec::new()));
    };
    let all = &workspace.corrections;
    let mut own = Vec::from_iter(all.all().iter().filter(|it| all.path_of(it).starts_with(&path)));
    let mut found = Vec::new();
    if buffer.is_some() || id.is_some() {
        let text = Text::open(call, name, id)?.0;
        own.retain(|it| it.record.as_deref() == crate::corrections::record_of(&text.source));
        found = text.list(all, &workspaces, call.unit);
    } else {
        let files = BTreeSet::from_iter(own.iter().map(|it| all.path_of(it)).chain([path.clone()]));
        // In a watched folder, a file that was renamed has been followed already.
        let is_sought = call.daemon.folders.owner_of(&path).is_none()
            && path.is_dir()
            && !files.iter().all(|it| it.exists());
        let others =
            is_sought.then(|| walker(&path).build()).into_iter().flatten().flatten().map(|it| it.into_path());
        for file in files.iter().cloned().chain(others.filter(|it| is_document(it) && !files.contains(it))) {
            call.interrupt.check()?;
            for input in workspaces.inputs(&file) {
                found.extend(Text::new(file.clone(), input, None).list(all, &workspaces, call.unit));
            }
            if path.is_dir() && own.iter().all(|own| found.iter().any(|it| it.id == own.id)) {
                break;
            }
        }
    }
    own.retain(|own| !found.iter().any(|it| it.id == own.id));
    found.extend(own.into_iter().map(|lost| unplaced(all, lost)));
    found.sort_by_cached_key(|it| {
        all.all().iter().find(|known| known.id == it.id).map(|it| it.last_step().at)
    });
    found.dedup_by(|a, b| a.id == b.id);
    Ok((Some(all.folder().into()), found))
}

fn unplaced(all: &Corrections, correction: &store::Correction) -> Correction {
    let (path, step) = (all.path_of(correction).display().to_string(), correction.last_step());
    let id =
        |record: &String| if record.starts_with(':') { format!("{path}{record}") } else { record.clone() };
    Correction {
        id: correction.id.clone(),
        document: correction.record.as_ref().map(id),
        path,
        ontology: correction.ontology.clone(),
        action: match step.action {
            store::Action::Accept => Action::Accept,
            store::Action::Reject => Action::Reject,
            store::Action::ChangeType => Action::ChangeType,
            store::Action::MarkTrigger => Action::MarkTrigger,
            store::Action::MarkArgument => Action::MarkArgument,
            store::Action::RemoveArgument => Action::RemoveArgument,
        },
        event_type: step.event_type.clone(),
        words: correction.trigger().into(),
        sentence: correction.sentence().into(),
        trigger: None,
        line: None,
        column: None,
        lost_arguments: Vec::new(),
    }
}

impl Text {
    fn new(path: PathBuf, Input { source, text, .. }: Input, version: Option<i32>) -> Self {
        Self { path, document: source.document(text), source, version }
    }

    fn open(call: &Call, name: &str, id: Option<&str>) -> Result<(Self, Settings)> {
        if let Some(buffer) = call.connection.buffer(name, id) {
            let nowhere =
                || Code::INVALID_PARAMS.because("corrections are kept in a folder; save the text first");
            let (path, settings) = (buffer.path().ok_or_else(nowhere)?, buffer.settings(&call.daemon)?);
            let (version, input) = buffer.input(&settings)?;
            return Ok((Self::new(path.into(), input, Some(version)), settings));
        }
        let path = call.daemon.locate(name)?;
        let settings = Settings::for_file(&call.daemon, Some(&path), &Choices::default())?;
        let input = read_document(&path, id, &settings)?;
        Ok((Self::new(path, input, None), settings))
    }

    fn corrected(&self) -> Corrected<'_> {
        Corrected { path: &self.path, source: &self.source, document: &self.document }
    }

    fn chars(&self, span: Span, unit: Unit) -> Result<CharSpan> {
        Ruler::new(self.document.text()).chars(span, unit)
    }

    /// The corrections that are found in this text.
    fn list(&self, all: &Corrections, workspaces: &Workspaces, unit: Unit) -> Vec<Correction> {
        let (ruler, places) = (Ruler::new(self.document.text()), self.source.places(self.document.text()));
        let listed = |Placed { correction, trigger, lost_arguments }| {
            let (place, at) = (places.at(trigger.start), |char| ruler.of_char(char, unit));
            Correction {
                path: self.path.display().to_string(),
                document: (self.source.id != self.source.path).then(|| self.source.id.clone()),
                line: Some(place.line),
                column: Some(1 + at(trigger.start) - at(trigger.start + 1 - place.column)),
                trigger: Some(api::Mention {
                    start: at(trigger.start),
                    end: at(trigger.end),
                    text: trigger.text,
                }),
                lost_arguments: lost_arguments.into_iter().map(str::to_owned).collect(),
                ..unplaced(all, correction)
            }
        };
        workspaces
            .with_subject(self.corrected(), |subject| all.place(subject))
            .into_iter()
            .map(listed)
            .collect()
    }
}

fn storage(mistake: Mistake) -> Error {
    Code::STORAGE.because(mistake)
}

impl From<Mistake> for Refusal {
    fn from(mistake: Mistake) -> Self {
        Self(storage(mistake))
    }
}
