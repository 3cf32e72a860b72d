//! The connection, the daemon and its folders.

use eventlens_events::Ontology as Known;
use eventlens_extractor::Model;
use eventlens_plugin_api::*;

use super::absolute;
use crate::server::connection::Call;
use crate::server::launch::PROGRAM;
use crate::server::{Daemon, MOST_AT_MODEL};
use crate::store::Tally;
use crate::watch::{self, Choices, Settings};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn hello(call: &Call, Hello { protocol, offsets }: Hello) -> Result<Welcome> {
    if let Some(wanted) = protocol.filter(|&wanted| wanted != PROTOCOL) {
        return Err(Code::PROTOCOL.because(format!(
            "the client needs protocol {wanted}, and eventlens {VERSION} speaks protocol {PROTOCOL}"
        )));
    }
    *call.connection.unit.lock() = offsets;
    Ok(Welcome { protocol: PROTOCOL, version: VERSION.into(), built: PROGRAM.built, pid: std::process::id() })
}

pub fn stop(call: &Call, _: Stop) -> Result<Done> {
    call.connection.is_last.set();
    Ok(Done {})
}

pub fn watch(call: &Call, Watch { path }: Watch) -> Result<Folder> {
    let folder = call.daemon.watch(absolute(&path)?)?;
    Ok(folders(&call.daemon, &[folder]).0.remove(0))
}

pub fn unwatch(call: &Call, Unwatch { path }: Unwatch) -> Result<Done> {
    call.daemon.unwatch(absolute(&path)?).map(|()| Done {})
}

pub fn status(Call { daemon, .. }: &Call, _: GetStatus) -> Result<Status> {
    let (folders, Tally { failed, warnings, .. }) = folders(daemon, &daemon.folders.all());
    let (loaded, loading) = daemon.models.names();
    Ok(Status {
        pid: std::process::id(),
        version: VERSION.into(),
        queue: folders.iter().map(|folder| folder.queue).sum(),
        requests: MOST_AT_MODEL - daemon.at_model.available_permits(),
        failed,
        warnings,
        model: Model::DEFAULT.into(),
        passes: daemon.scheduler.passes(),
        problems: daemon.index.problem().into_iter().chain(daemon.cache.problem()).collect(),
        folders,
        loaded,
        loading,
    })
}

/// The index is counted last, so a folder that is ready has its final counts. A fault of the index is
/// among the problems, and must not hide the rest.
fn folders(daemon: &Daemon, watched: &[std::sync::Arc<watch::Folder>]) -> (Vec<Folder>, Tally) {
    let mut folders = Vec::from_iter(watched.iter().map(|folder| folder.status(daemon)));
    let tally = daemon.index.tally().unwrap_or_default();
    for (folder, counts) in
        folders.iter_mut().filter_map(|it| tally.folders.get(&it.path).map(|counts| (it, counts)))
    {
        (folder.files, folder.events, folder.failed) = (counts.files, counts.events, counts.failed);
        folder.distinct_events = counts.events - counts.repeats;
    }
    (folders, tally)
}

pub fn ontologies(call: &Call, ListOntologies { path }: ListOntologies) -> Result<Ontologies> {
    let mut all = Vec::new();
    if let Some(path) = path {
        let settings = match call.connection.buffer(&path, None) {
            Some(buffer) => buffer.settings(&call.daemon)?,
            None => Settings::for_file(&call.daemon, Some(&call.daemon.locate(&path)?), &Choices::default())?,
        };
        all.push(described(&settings.lens.ontology));
    } else {
        let built_in = Known::built_in_names().flat_map(Known::load).map(|ontology| described(&ontology));
        let lenses = call.daemon.folders.all().into_iter().filter_map(|folder| folder.lens());
        for ontology in built_in.chain(lenses.map(|lens| described(&lens.ontology))) {
            all.extend((!all.contains(&ontology)).then_some(ontology));
        }
    }
    Ok(Ontologies { ontologies: all })
}

fn described(ontology: &Known) -> Ontology {
    let types = ontology.types.iter().map(|it| EventType {
        name: it.name.clone(),
        description: it.description.clone(),
        roles: it
            .roles
            .iter()
            .map(|it| Role { name: it.name.clone(), question: it.question.clone() })
            .collect(),
    });
    Ontology {
        name: ontology.name.clone(),
        description: ontology.description.clone(),
        types: types.collect(),
    }
}
