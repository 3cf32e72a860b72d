//! One stage of a generator's training, with a folder and a checkpoint of its own.

use std::hash::Hash;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use eventlens_events::Mistake;
use eventlens_generator::{Generator, Manifest};
use eventlens_network::files::Weights;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use rand::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::Shape;
use super::examples::{Example, Examples};
use super::recipe::Settings;
use crate::checkpoint::{Checkpoint, Progress};
use crate::torch::t5::{Adapting, T5};
use crate::torch::{Adam, Hardware};

/// What the stages of one run share.
pub struct Trainer<'r> {
    pub settings: &'r Settings,
    pub weights: &'r Path,
    pub shape: Shape,
    pub manifest: Manifest,
}

struct Run<'r> {
    name: &'r str,
    epochs: usize,
    examples: &'r Examples,
    settings: &'r Settings,
    t5: T5,
    adam: Adam,
    checkpoint: Checkpoint,
    progress: Progress,
}

pub fn is_finished(folder: &Path) -> bool {
    Generator::is_in(folder) && !Checkpoint::path(folder).exists()
}

impl Trainer<'_> {
    /// Does what is left of a stage, and gives the generator that it leaves in `folder`.
    pub fn train(
        &self,
        name: &str,
        epochs: usize,
        examples: &Examples,
        start: Option<&Generator>,
        folder: &Path,
    ) -> Result<Generator> {
        let adapter = start.map(|generator| &generator.adapter[..]);
        let mut hasher = Xxh3::new();
        let choices = format!("{:?} {:?}", self.manifest.base, self.settings);
        (choices, adapter, epochs, &examples.train, &examples.dev).hash(&mut hasher);
        let manifest = Manifest { run: format!("{:016x}", hasher.digest()), ..self.manifest.clone() };

        if !is_finished(folder) {
            let Settings { rank, learning_rate, seed, .. } = *self.settings;
            let (hardware, weights) = (Hardware::best(), Weights::open(self.weights, adapter)?);
            let mut t5 =
                T5::new(&weights, self.shape.clone(), &Adapting { rank, learning_rate, seed }, hardware)?;
            let (mut adam, checkpoint) =
                (Adam::new(&t5.parameters), Checkpoint::new(folder, hasher.digest()));
            std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
            let resumed = checkpoint.restore(&mut t5.parameters, &mut adam)?;
            match &resumed {
                Some(at) => eprintln!("Resuming {name} on {hardware} after step {}", at.total_steps),
                None => eprintln!("Training {name} on {hardware}"),
            }
            let (progress, settings) = (resumed.unwrap_or_default(), self.settings);
            Run { name, epochs, examples, settings, t5, adam, checkpoint, progress }
                .finish(&manifest, folder)?;
        }
        let generator = Generator::read(folder)?;
        ensure!(
            generator.manifest.run == manifest.run,
            Mistake::new(folder.display(), "this stage was trained with another recipe or other data")
                .help("choose another `--output`, or delete this one to start again")
        );
        Ok(generator)
    }
}

impl Run<'_> {
    fn finish(mut self, manifest: &Manifest, folder: &Path) -> Result<()> {
        self.save_checkpoint()?;
        while self.progress.epoch < self.epochs {
            let summary = self.train_epoch()?;
            let (epoch, loss) = (self.progress.epoch, self.dev_loss());
            eprintln!("{summary}{}", loss.map(|loss| format!(", dev loss {loss:.3}")).unwrap_or_default());
            if loss.zip(self.progress.best).is_none_or(|(loss, (best, _))| -loss > best) {
                self.progress.best = loss.map(|loss| (-loss, epoch));
                let adapter = self.t5.parameters.serialize(Vec::new())?.into();
                Generator { manifest: manifest.clone(), adapter }.save(folder)?;
            }
            (self.progress.epoch, self.progress.step) = (epoch + 1, 0);
            self.save_checkpoint()?;
        }
        if let Some((_, epoch)) = self.progress.best {
            eprintln!("Kept epoch {} of {}", epoch + 1, self.epochs);
        }
        self.checkpoint.remove()
    }

    /// Returns a summary for the log.
    fn train_epoch(&mut self) -> Result<String> {
        let Settings { warm_up, seed, dropout, checkpoint_seconds, .. } = *self.settings;
        let Progress { epoch, step: first, .. } = self.progress;
        let mut order = Vec::from_iter(&self.examples.train);
        order.shuffle(&mut StdRng::seed_from_u64(seed.rotate_left(32) ^ epoch as u64));
        let steps = batches(order, self.settings.batch_pieces);

        let title = format!("Epoch {}/{} of {}", epoch + 1, self.epochs, self.name);
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
        let bar =
            ProgressBar::new((steps.len() - first) as u64).with_style(style).with_message(title.clone());
        let (started, mut saved, mut losses) = (Instant::now(), Instant::now(), Vec::new());
        for (step, batch) in bar.wrap_iter(steps.iter().enumerate().skip(first)) {
            tch::manual_seed((seed.rotate_left(16) ^ self.progress.total_steps as u64) as i64);
            let loss = self.t5.loss(batch, dropout);
            let value = loss.double_value(&[]);
            ensure!(value.is_finite(), "the loss is not a number\nhelp: lower `learning_rate`");
            losses.push(value);

            (self.progress.step, self.progress.total_steps) = (step + 1, self.progress.total_steps + 1);
            let done = (epoch as f64 + (step as f64 + 0.5) / steps.len() as f64) / self.epochs as f64;
            let pace = (done / warm_up).min((1.0 - done) / (1.0 - warm_up));
            self.adam.step(&mut self.t5.parameters, &loss, self.progress.total_steps, pace);
            if saved.elapsed() >= Duration::from_secs(checkpoint_seconds) {
                self.save_checkpoint()?;
                saved = Instant::now();
            }
        }
        bar.finish_and_clear();
        let loss = losses.iter().sum::<f64>() / losses.len().max(1) as f64;
        Ok(format!("{title}: {} steps in {}, loss {loss:.3}", losses.len(), HumanDuration(started.elapsed())))
    }

    fn dev_loss(&self) -> Option<f64> {
        let _guard = tch::no_grad_guard();
        let (mut sum, mut pieces) = (0.0, 0.0);
        for batch in batches(&self.examples.dev, self.settings.batch_pieces) {
            let count = batch.iter().map(|example| example.answer.len() as f64).sum::<f64>();
            sum += count * self.t5.loss(&batch, 0.0).double_value(&[]);
            pieces += count;
        }
        (pieces > 0.0).then(|| sum / pieces)
    }

    fn save_checkpoint(&self) -> Result<()> {
        self.checkpoint.save(&self.progress, &self.t5.parameters, &self.adam)
    }
}

fn batches<'e>(examples: impl IntoIterator<Item = &'e Example>, pieces: usize) -> Vec<Vec<&'e Example>> {
    let mut batches: Vec<Vec<&Example>> = Vec::new();
    for example in examples {
        match batches.last_mut().filter(|last| last.iter().map(|it| it.size()).sum::<usize>() < pieces) {
            Some(last) => last.push(example),
            None => batches.push(vec![example]),
        }
    }
    batches
}
