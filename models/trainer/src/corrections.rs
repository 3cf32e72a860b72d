//! `eventlens train --corrections`: a short run on a workspace's corrections, which it then uses.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::path::Path;

use anyhow::{Result, ensure};
use eventlens_corrections::{Corrections, TrainingSet};
use eventlens_events::corpus::{Corpus, LabelledDocument};
use eventlens_events::mistake::{parse_toml, read_text};
use eventlens_events::{Document, Mistake, Ontology, WordSpan, ontology};
use eventlens_network::files::Model;
use eventlens_network::files::cache::write_whole;
use eventlens_network::input::Vocabulary;
use toml_edit::DocumentMut;
use xxhash_rust::xxh3::Xxh3;

use crate::data::{Dataset, stem, trigger_words};
use crate::recipe::{Settings, Source};
use crate::run::{Run, is_finished};

/// Corrections say nothing of most words, so alone they would let the model drift on those. Some of
/// the texts that it was trained on are mixed in to hold it in place.
const BRIEFS: &str = include_str!("../../recipes/data/briefs-train.jsonl");

/// One corrected sentence in this many is held out.
const HELD_OUT: usize = 5;

/// Fewer corrections than this are repeated within an epoch.
const LEAST_IN_EPOCH: usize = 24;

/// Without `output`, the model goes into the workspace and its `eventlens.toml` is pointed at it.
pub fn train_on_corrections(workspace: &Path, start: &Model, output: Option<&Path>) -> Result<()> {
    let TrainingSet { ontology, documents, left_out } = Corrections::read(workspace)?.training_set()?;
    if left_out > 0 {
        eprintln!("Leaving out {left_out} corrections whose types are not in the {} ontology", ontology.name);
    }
    let in_workspace = format!("{}/{:08x}", Model::CORRECTED, identify(start, &ontology, &documents));
    let folder = output.map_or_else(|| workspace.join(&in_workspace), Path::to_owned);
    ensure!(
        output.is_some() || !is_finished(&folder),
        Mistake::new(folder.display(), "this model has learned these corrections already")
            .help("correct more events first, or delete that folder")
    );
    let (held_out, learned) = hold_out(documents);
    eprintln!("Learning from {} corrections, with {} held out", learned.len(), held_out.len());

    let briefs = Corpus::parse("briefs", BRIEFS)?.documents;
    let in_epoch = learned.len().max(LEAST_IN_EPOCH) as f64;
    let own = Source::named(&ontology.name, in_epoch / learned.len().max(1) as f64);
    let known = Source::named("briefs", in_epoch / 6.0 / briefs.len() as f64);
    let plain = plain_words(&briefs, &learned, &ontology);
    let background = Source::named(&ontology.name, in_epoch / 3.0 / plain.len() as f64);
    let dataset = |documents, vocabulary: &Vocabulary| {
        Dataset::new(&own, ontology.clone(), documents, None, vocabulary)
    };
    let load = |vocabulary: &Vocabulary| {
        let known = Dataset::new(&known, Ontology::load(ontology::DEFAULT)?, &briefs, None, vocabulary)?;
        let background = Dataset::new(&background, ontology.clone(), &plain, None, vocabulary)?;
        Ok([vec![dataset(&learned, vocabulary)?, known, background], Vec::new()])
    };
    let settings = settings(start);
    let mut run =
        Run::prepare(start.manifest.base.clone(), Some(start), &[], None, &settings, &folder, load)?;

    let held_out = (!held_out.is_empty()).then(|| dataset(&held_out, &run.vocabulary)).transpose()?;
    let mistakes = |run: &Run, when: &str| -> Result<usize> {
        let Some(held_out) = &held_out else { return Ok(0) };
        let scores = run.score(std::slice::from_ref(held_out))?;
        eprintln!("Held out, {when} training: {scores}; mistakes: {}", scores.mistakes());
        Ok(scores.mistakes())
    };
    // A resumed run no longer has the model that it started from.
    let noted = folder.join("mistakes-before");
    if !run.is_resumed() || !noted.exists() {
        write_whole(&noted, mistakes(&run, "before")?.to_string().as_bytes())?;
    }
    let before: usize = read_text(&noted)?.parse()?;
    run.finish()?;
    std::fs::remove_file(&noted)?;
    let after = mistakes(&run, "after")?;
    if held_out.is_none() {
        eprintln!("There are no held-out scores: they need corrections in at least {HELD_OUT} sentences");
    }

    let settings_file = workspace.join("eventlens.toml");
    match output {
        Some(output) => eprintln!("Use it with `eventlens extract --model {}`", output.display()),
        None if after > before => eprintln!(
            "The new model makes more mistakes, so it is not in use. To use it all the same, put \
             `model = \"{in_workspace}\"` in {}",
            settings_file.display()
        ),
        None => choose_model(&settings_file, &in_workspace)?,
    }
    Ok(())
}

/// A type that only ever gets right examples would come to match every word. These are the briefs as
/// wrong examples: their words that are unlike any trigger and any wording of the ontology.
fn plain_words(
    briefs: &[LabelledDocument],
    learned: &[LabelledDocument],
    ontology: &Ontology,
) -> Vec<LabelledDocument> {
    let mut stems = trigger_words(briefs.iter().chain(learned));
    for event_type in &ontology.types {
        let wording = Document::new(format!(
            "{} {}",
            ontology::name_in_words(&event_type.name),
            event_type.description
        ));
        stems.extend(
            (0..wording.words().len()).map(|word| stem(&wording, word)).filter(|stem| stem.len() > 3),
        );
    }
    let plain = |brief: &LabelledDocument| {
        let document = Document::new(brief.text.as_str());
        let words = (0..document.words().len()).filter(|&word| !stems.contains(&stem(&document, word)));
        let rejected = words.map(|word| document.mention(WordSpan::new(word, word + 1)).span()).collect();
        LabelledDocument { text: brief.text.clone(), rejected, ..LabelledDocument::default() }
    };
    briefs.iter().map(plain).collect()
}

fn settings(start: &Model) -> Settings {
    Settings {
        frozen_layers: start.manifest.design.shared_layers * 3 / 4,
        learning_rate: Some(4e-4),
        head_learning_rate: 2e-4,
        epochs: 4,
        batch_pieces: 200,
        other_types: 8,
        ..Settings::default()
    }
}

/// The same for the same work, so that a stopped run finds its checkpoint.
fn identify(start: &Model, ontology: &Ontology, documents: &[LabelledDocument]) -> u32 {
    let mut hasher = Xxh3::new();
    (start.fingerprint(), ontology, format!("{documents:?}")).hash(&mut hasher);
    hasher.digest() as u32
}

/// Ids are hashes of sentences, so their order is as good as chance.
fn hold_out(documents: Vec<LabelledDocument>) -> (Vec<LabelledDocument>, Vec<LabelledDocument>) {
    let ids = BTreeSet::from_iter(documents.iter().map(|document| document.id.clone()));
    let held = BTreeSet::from_iter(ids.iter().take(ids.len() / HELD_OUT));
    documents.into_iter().partition(|document| held.contains(&document.id))
}

/// Sets `model` in a folder's settings, and keeps the rest of the file as the user wrote it.
fn choose_model(path: &Path, model: &str) -> Result<()> {
    let text = if path.exists() { read_text(path)? } else { "format = 1\n".into() };
    parse_toml::<toml::Table>(&path.display().to_string(), &text)?;
    let mut settings: DocumentMut = text.parse()?;
    let old = std::mem::replace(&mut settings["model"], toml_edit::value(model));
    write_whole(path, settings.to_string().as_bytes())?;
    let back = old.as_str().map_or("remove that line".into(), |old| format!("make it \"{old}\""));
    eprintln!("{} now has `model = \"{model}\"`. To go back, {back}", path.display());
    Ok(())
}
