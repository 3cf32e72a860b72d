//! Trains generators: that of Kar, Sarkar and Goyal (2022), first on reading comprehension and then on
//! frames, and one that writes questions.

mod examples;
mod recipe;
mod stage;

use std::path::Path;

use anyhow::{Result, ensure};
use eventlens_events::Mistake;
use eventlens_generator::{Generator, Manifest, Vocabulary, Writes};
pub use eventlens_gguf::t5::Shape;
use eventlens_network::files::Base;

pub use self::examples::Example;
use self::examples::{Examples, Task};
pub use self::recipe::Recipe;
use self::stage::{Trainer, is_finished};

/// Trains a generator into `output`, going on from a checkpoint there if there is one.
pub fn train(recipe: &Recipe, output: &Path) -> Result<()> {
    ensure!(
        !is_finished(output),
        Mistake::new(output.display(), "a finished generator is here already")
            .help("choose another `--output`")
    );
    let writes = if recipe.questions.is_some() { Writes::Questions } else { Writes::Answers };
    let (base, mut start) = match &recipe.generator.base {
        Some(base) => (Base::pin(&recipe.folder, base, base)?, None),
        None => {
            let name = recipe.generator.start_from.as_deref().unwrap_or(writes.shipped());
            let generator = Generator::open_from(&recipe.folder, name, writes)?;
            (generator.manifest.base.clone(), Some(generator))
        }
    };
    let prompts = recipe.prompts.or(start.as_ref().map(|it| it.manifest.prompts)).unwrap_or_default();
    let files = base.fetch()?;
    let (shape, vocabulary) = (Shape::read(&files.config)?, Vocabulary::read(&files.tokenizer)?);

    // Every corpus is read before any training, so that a mistake costs no time.
    let mut stages = Vec::new();
    for (stage, task) in [
        (&recipe.comprehension, Task::Comprehension),
        (&recipe.frames, Task::Frames(prompts)),
        (&recipe.questions, Task::Questions(prompts)),
    ] {
        let Some(stage) = stage else { continue };
        stages.push((
            task.name(),
            stage.epochs,
            Examples::load(stage, task, &vocabulary, recipe.settings.seed)?,
        ));
    }

    let manifest = Manifest { format: Generator::FORMAT, run: String::new(), writes, prompts, base };
    let trainer = Trainer { settings: &recipe.settings, weights: &files.weights, shape, manifest };
    for (index, (name, epochs, examples)) in stages.iter().enumerate() {
        let folder = if index + 1 < stages.len() { output.join(name) } else { output.into() };
        start = Some(trainer.train(name, *epochs, examples, start.as_ref(), &folder)?);
    }
    let command = match writes {
        Writes::Answers => "extract --aggregator generate",
        Writes::Questions => "questions --method generated",
    };
    eprintln!("Use it with `eventlens {command} --generator {}`", output.display());
    Ok(())
}
