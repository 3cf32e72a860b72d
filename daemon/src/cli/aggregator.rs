//! The options that choose how a frame's mentions become its values. `extract` and `eval` share them.

use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use eventlens_extractor::{Aggregator, Grounded};
use eventlens_generator::{Generated, Generator, Writes};

#[derive(Args, Default)]
pub struct AggregatorChoice {
    /// How a frame's mentions become one value a role
    #[arg(long, value_enum, default_value_t)]
    aggregator: Method,

    /// For `--aggregator generate`: a folder that `eventlens train` wrote [default: flan-t5-small]
    #[arg(long, value_name = "NAME|DIR")]
    generator: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Method {
    /// In the document's own words
    #[default]
    Grounded,
    /// Written by a T5 model, which needs eventlens-llm
    Generate,
}

pub struct Aggregation(Option<Arc<Generated>>);

impl AggregatorChoice {
    pub fn open(&self) -> Result<Aggregation> {
        if self.aggregator == Method::Grounded {
            ensure!(self.generator.is_none(), "`--generator` needs `--aggregator generate`");
            return Ok(Aggregation(None));
        }
        let name = self.generator.as_deref().unwrap_or(Writes::Answers.shipped());
        Ok(Aggregation(Some(Arc::new(Generated::open(&Generator::open(name, Writes::Answers)?)?))))
    }
}

impl Aggregation {
    pub fn aggregator(&self) -> Arc<dyn Aggregator> {
        self.0.clone().map_or(Arc::new(Grounded), |generated| generated)
    }

    /// Says how many generated values were not shown.
    pub fn finish(self) {
        if let Some(refused @ 1..) = self.0.map(|generated| generated.refused()) {
            eprintln!(
                "note: generated values that were unsupported or unfinished, and gave way to the document's words: {refused}"
            );
        }
    }
}
