//! A training run, from recipe to model folder.

use std::hash::Hash;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use eventlens_analysis::origin;
use eventlens_events::Mistake;
use eventlens_network::files::cache::write_whole;
use eventlens_network::files::{Base, Design, Manifest, Model, Shape, Weights};
use eventlens_network::input::Vocabulary;
use eventlens_network::scoring::Thresholds;
use indexmap::IndexSet;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use rand::prelude::*;
use serde_json::{Value, json};
use xxhash_rust::xxh3::Xxh3;

use crate::checkpoint::{Checkpoint, Progress};
use crate::data::{Batch, Dataset, plan};
use crate::dev::DevScores;
use crate::recipe::{Method, Recipe, Settings};
use crate::teachers::Teachers;
use crate::torch::{Adam, Hardware, Network, Parameters, imitation_loss, loss};

const BAR_LENGTH: f64 = 100_000.0;

pub struct Run<'r> {
    settings: &'r Settings,
    output: &'r Path,
    manifest: Manifest,
    pub vocabulary: Vocabulary,
    train: Vec<Dataset<'r>>,
    dev: Vec<Dataset<'r>>,
    network: Network,
    teachers: Teachers,
    adam: Adam,
    checkpoint: Checkpoint,
    progress: Progress,
    bar: ProgressBar,
}

/// Trains a model into `output`, going on from a checkpoint there if there is one.
pub fn train(recipe: &Recipe, output: &Path) -> Result<()> {
    recipe.train.iter().chain(&recipe.dev).try_for_each(|source| recipe.locate(source).map(drop))?;
    let load = |vocabulary: &Vocabulary| {
        let train = Dataset::load_all(recipe, &recipe.train, vocabulary)?;
        Ok([train, Dataset::load_all(recipe, &recipe.dev, vocabulary)?])
    };
    let (base, start) = starting_point(recipe)?;
    let teachers = recipe.teachers.iter().map(|name| Model::open_from(recipe.folder_of(name), name));
    let teachers = teachers.collect::<Result<Vec<_>, _>>()?;
    let mut run =
        Run::prepare(base, start.as_ref(), &teachers, recipe.design, &recipe.settings, output, load)?;
    if start.is_some() && !run.is_resumed() && !run.dev.is_empty() {
        eprintln!("Before training: dev {}", run.score(&run.dev)?);
    }
    write_whole(&output.join(origin::TRAINING), format!("{:#}\n", training_record(recipe)?).as_bytes())?;
    run.finish()?;
    eprintln!("Use it with `eventlens extract --model {}`", output.display());
    Ok(())
}

/// What a model is made from, which `eval` gives with its results.
pub fn training_record(recipe: &Recipe) -> Result<Value> {
    let data = recipe.train.iter().chain(&recipe.dev).map(|source| recipe.locate(source));
    let data = data.collect::<Result<IndexSet<_>>>()?;
    let data = data.iter().map(|path| origin::of_path(path)).collect::<Result<Vec<_>, _>>()?;
    let path = recipe.path().display().to_string();
    Ok(json!({"recipe": path, "seed": recipe.settings.seed, "data": data, "keys": recipe}))
}

/// A run saves its model after an epoch, and removes its checkpoint only at the end.
pub fn is_finished(output: &Path) -> bool {
    Model::is_in(output) && !Checkpoint::path(output).exists()
}

impl<'r> Run<'r> {
    /// `load` gives the datasets to train on, and those to choose an epoch and thresholds by.
    pub fn prepare(
        base: Base,
        start: Option<&Model>,
        teachers: &[Model],
        design: Option<Design>,
        settings: &'r Settings,
        output: &'r Path,
        load: impl FnOnce(&Vocabulary) -> Result<[Vec<Dataset<'r>>; 2]>,
    ) -> Result<Self> {
        ensure!(
            !is_finished(output),
            Mistake::new(output.display(), "a finished model is here already")
                .help("choose another `--output`")
        );
        let files = base.fetch()?;
        let (shape, vocabulary) = (Shape::read(&files.config)?, Vocabulary::read(&files.tokenizer)?);
        let inherited = start.map(|model| &model.manifest);
        let mut design =
            design.or(inherited.map(|it| it.design)).unwrap_or_else(|| Design::for_layers(shape.layers));
        // The trigger head is fitted to the layers below it, so they stay.
        design.trigger_layers = design.trigger_layers.max(inherited.map_or(0, |it| it.design.trigger_layers));
        ensure!(
            design.shared_layers < shape.layers,
            "`shared_layers` must be below the base's {} layers",
            shape.layers
        );
        ensure!(
            design.copied_layers().end <= shape.layers,
            "{} `shared_layers` and {} `trigger_layers` are more than the base's {} layers",
            design.shared_layers,
            design.trigger_layers,
            shape.layers
        );
        ensure!(
            settings.frozen_layers <= design.shared_layers,
            "`frozen_layers` must be at most the {} shared layers",
            design.shared_layers
        );
        let thresholds = inherited.map_or_else(Thresholds::default, |it| it.thresholds);
        let ontologies = inherited.map(|it| it.ontologies.clone()).unwrap_or_default();
        let manifest = Manifest { format: Model::FORMAT, design, thresholds, ontologies, base };

        let teachers = Teachers::open(teachers, &manifest)?;
        let [mut train, dev] = load(&vocabulary)?;
        for dataset in train.iter_mut().filter(|dataset| dataset.source.taught) {
            teachers.label(dataset, &vocabulary, 2 * settings.batch_pieces)?;
        }
        let hardware = match settings.method {
            Method::Lora => Hardware::best().for_adapter(),
            Method::Full => Hardware::best(),
        };
        let weights = Weights::open(&files.weights, start.map(|model| &model.weights[..]))?;
        let mut parameters = Parameters::new(&weights, &shape, design, settings, hardware)?;
        let mut adam = Adam::new(&parameters);

        std::fs::create_dir_all(output).with_context(|| output.display().to_string())?;
        let checkpoint = Checkpoint::new(output, identify(&manifest, settings, &train));
        let resumed = checkpoint.restore(&mut parameters, &mut adam)?;
        match &resumed {
            Some(at) => eprintln!("Resuming on {hardware} at step {} of epoch {}", at.step, at.epoch + 1),
            None => eprintln!("Training on {hardware}"),
        }
        let progress = resumed.unwrap_or_default();
        checkpoint.save(&progress, &parameters, &adam)?;
        let network = Network::new(parameters, shape, design, hardware);
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
        let bar = ProgressBar::new(BAR_LENGTH as u64).with_style(style);
        Ok(Self {
            settings,
            output,
            manifest,
            vocabulary,
            train,
            dev,
            network,
            teachers,
            adam,
            checkpoint,
            progress,
            bar,
        })
    }

    pub fn is_resumed(&self) -> bool {
        self.progress.total_steps > 0
    }

    /// The model as it is now, at the thresholds that it has now.
    pub fn score(&self, datasets: &[Dataset]) -> Result<DevScores> {
        self.measure(datasets, false)
    }

    fn measure(&self, datasets: &[Dataset], choose: bool) -> Result<DevScores> {
        let (budget, manifest) = (self.settings.batch_pieces, self.manifest.clone());
        DevScores::measure(&self.network, datasets, &self.vocabulary, budget, manifest, choose)
    }

    /// Trains for the epochs that are left.
    pub fn finish(&mut self) -> Result<()> {
        while self.progress.epoch < self.settings.epochs && !self.is_stale() {
            let summary = self.train_epoch()?;
            self.finish_epoch(&summary)?;
        }
        self.bar.finish_and_clear();
        if let Some((score, epoch)) = self.progress.best {
            eprintln!("Kept epoch {} of {}, with dev F1 {score:.1}", epoch + 1, self.progress.epoch);
        }
        self.checkpoint.remove()
    }

    fn is_stale(&self) -> bool {
        self.progress
            .best
            .is_some_and(|(_, best)| self.progress.epoch > best.saturating_add(self.settings.patience))
    }

    /// Returns a summary for the log.
    fn train_epoch(&mut self) -> Result<String> {
        let Settings { epochs, warm_up, seed, other_types, dropout, checkpoint_seconds, .. } = *self.settings;
        let Progress { epoch, step: first, .. } = self.progress;
        let steps = plan(&mut self.train, epoch, self.network.design, self.settings);
        ensure!(!steps.is_empty(), "`after` and `until` leave no corpus for epoch {}", epoch + 1);
        let (started, mut saved) = (Instant::now(), Instant::now());
        let (mut total_loss, mut tokens) = (0.0, 0);
        self.bar.set_message(format!("Epoch {}/{epochs}", epoch + 1));
        for (step, (dataset, stretches)) in steps.iter().enumerate().skip(first) {
            let done = (epoch as f64 + (step as f64 + 0.5) / steps.len() as f64) / epochs as f64;
            self.bar.set_position((done * BAR_LENGTH) as u64);
            if step == first && first > 0 {
                self.bar.reset_eta();
            }

            let mut random = StdRng::seed_from_u64(seed.rotate_left(32) ^ self.progress.total_steps as u64);
            tch::manual_seed(random.random());
            let variation = Some((&mut random, other_types));
            let asking = self.network.design.asking;
            let batch = Batch::new(&self.train[*dataset], stretches, asking, &self.vocabulary, variation)?;
            let wanted = self.train[*dataset].source.taught.then(|| self.teachers.run(&batch));
            let (scores, hardware) = (self.network.run(&batch, dropout), self.network.hardware);
            let loss = match &wanted {
                Some(wanted) => imitation_loss(&scores, wanted, &batch, hardware),
                None => loss(&scores, &batch, hardware),
            };
            let value = loss.double_value(&[]);
            ensure!(value.is_finite(), "the loss is not a number\nhelp: lower `learning_rate`");
            total_loss += value;
            tokens += batch.sequences.iter().map(Vec::len).sum::<usize>();

            self.progress.step = step + 1;
            self.progress.total_steps += 1;
            let pace = (done / warm_up).min((1.0 - done) / (1.0 - warm_up));
            self.adam.step(&mut self.network.parameters, &loss, self.progress.total_steps, pace);
            if saved.elapsed() >= Duration::from_secs(checkpoint_seconds) {
                self.save_checkpoint()?;
                saved = Instant::now();
            }
        }
        let taken = steps.len().saturating_sub(first);
        let (time, loss) = (HumanDuration(started.elapsed()), total_loss / taken.max(1) as f64);
        let rate = tokens as f64 / time.0.as_secs_f64();
        Ok(format!(
            "Epoch {}: {taken} steps in {time} at {rate:.0} tokens a second, loss {loss:.3}",
            epoch + 1
        ))
    }

    /// Saves the model if it is the best on dev so far, or if there is no dev data.
    fn finish_epoch(&mut self, summary: &str) -> Result<()> {
        if self.dev.is_empty() {
            self.bar.suspend(|| eprintln!("{summary}"));
            self.save_model()?;
        } else {
            let scores = self.measure(&self.dev, true)?;
            self.bar.suspend(|| eprintln!("{summary}, dev {scores}"));
            if self.progress.best.is_none_or(|(best, _)| scores.mean() > best) {
                self.progress.best = Some((scores.mean(), self.progress.epoch));
                self.manifest = scores.manifest;
                self.save_model()?;
            }
        }
        self.progress = Progress { epoch: self.progress.epoch + 1, step: 0, ..self.progress };
        self.save_checkpoint()
    }

    fn save_model(&mut self) -> Result<()> {
        const SAMPLE_PIECES: usize = 2500;
        let (design, mut random) = (self.network.design, StdRng::seed_from_u64(self.settings.seed));
        let (mut sample, mut pieces) = (Vec::new(), 0);
        for (dataset, stretches) in plan(&mut self.train, self.progress.epoch, design, self.settings) {
            let variation = Some((&mut random, 1));
            let batch = Batch::new(
                &self.train[dataset],
                &stretches[..1],
                design.asking,
                &self.vocabulary,
                variation,
            )?;
            pieces += batch.sequences.iter().map(Vec::len).sum::<usize>();
            sample.push(batch);
            if pieces >= SAMPLE_PIECES {
                break;
            }
        }
        let weights = self.network.parameters.serialize(self.network.peaks(&sample))?.into();
        Ok(Model { name: String::new(), manifest: self.manifest.clone(), weights }.save(self.output)?)
    }

    fn save_checkpoint(&self) -> Result<()> {
        self.checkpoint.save(&self.progress, &self.network.parameters, &self.adam)
    }
}

/// The base, and the trained model to go on from unless the recipe names a base.
fn starting_point(recipe: &Recipe) -> Result<(Base, Option<Model>)> {
    if let Some(base) = &recipe.base {
        return Ok((
            Base::pin(
                recipe.folder_of(&base.model),
                &base.model,
                base.tokenizer.as_ref().unwrap_or(&base.model),
            )?,
            None,
        ));
    }
    let name = recipe.start_from.as_deref().unwrap_or(Model::DEFAULT);
    let model = Model::open_from(recipe.folder_of(name), name)?;
    Ok((model.manifest.base.clone(), Some(model)))
}

fn identify(manifest: &Manifest, settings: &Settings, train: &[Dataset]) -> u64 {
    let mut hasher = Xxh3::new();
    format!("{manifest:?} {settings:?}").hash(&mut hasher);
    for dataset in train {
        format!("{:?}", dataset.source).hash(&mut hasher);
        dataset.ontology.hash(&mut hasher);
        dataset.samples.iter().for_each(|it| (it.text.piece_count(), it.events.len()).hash(&mut hasher));
    }
    hasher.digest()
}
