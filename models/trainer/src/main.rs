use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use eventlens_network::files::Model;
use eventlens_train::recipe::Recipe;
use eventlens_train::{study, t5};

/// Train a model from a recipe, or from the corrections made in an editor. Run it again to resume
/// after a stop.
#[derive(Parser)]
#[command(version, bin_name = "eventlens train")]
struct Arguments {
    /// A TOML file that names the base model, the corpora and the settings
    #[arg(required_unless_present_any = ["corrections", "average"])]
    recipe: Option<PathBuf>,

    /// The folder for the model and its checkpoint [default: runs/ and the recipe's name]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Where to look for corpora that are not beside the recipe
    #[arg(long, value_name = "DIR", conflicts_with = "corrections")]
    data: Option<PathBuf>,

    /// Fine-tune on this folder's corrections. Without `--output`, the folder then uses the new model
    #[arg(long, value_name = "DIR", conflicts_with = "recipe")]
    corrections: Option<PathBuf>,

    /// The model to fine-tune on corrections
    #[arg(long, value_name = "NAME|DIR", conflicts_with = "recipe", default_value = Model::DEFAULT)]
    model: String,

    /// Train nothing, and write the mean of these models, which went on from the same one
    #[arg(long, value_name = "NAME|DIR", num_args = 2.., requires = "output")]
    #[arg(conflicts_with_all = ["recipe", "corrections", "data", "model"])]
    average: Vec<String>,

    #[command(flatten)]
    study: study::Options,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { recipe, output, data, corrections, model, average, study }: Arguments) -> Result<()> {
    let models = average.iter().map(|name| Model::open(name)).collect::<Result<Vec<_>, _>>()?;
    if let Some(((first, others), output)) = models.split_first().zip(output.as_ref()) {
        return eventlens_train::average(first, others, output);
    }
    if let Some(workspace) = corrections {
        return eventlens_train::train_on_corrections(&workspace, &Model::open(&model)?, output.as_deref());
    }
    let recipe = recipe.unwrap_or_default();
    let output = output.unwrap_or_else(|| PathBuf::from("runs").join(recipe.file_stem().unwrap_or_default()));
    if t5::Recipe::is_at(&recipe)? {
        return t5::train(&t5::Recipe::located(&recipe, data.as_deref())?, &output);
    }
    let recipe = Recipe::read(&recipe, data)?;
    if study.is_wanted(&recipe) {
        study::run(&recipe, &study, &output)
    } else {
        eventlens_train::train(&recipe, &output)
    }
}
