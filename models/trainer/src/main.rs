use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use eventlens_train::recipe::Recipe;

/// Train a model from a recipe. Run it again to resume after a stop.
#[derive(Parser)]
#[command(version, bin_name = "eventlens train")]
struct Arguments {
    /// A TOML file that names the base model, the corpora and the settings
    recipe: PathBuf,

    /// The folder for the model and its checkpoint [default: runs/ and the recipe's name]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Where to look for corpora that are not beside the recipe
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Arguments { recipe, output, data } = Arguments::parse();
    let output = output.unwrap_or_else(|| PathBuf::from("runs").join(recipe.file_stem().unwrap_or_default()));
    match Recipe::read(&recipe, data).and_then(|recipe| eventlens_train::train(&recipe, &output)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
