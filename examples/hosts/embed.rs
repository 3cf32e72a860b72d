//! Prints the events in a text, with the model in this process and no daemon.
//!
//! cargo run --release -p eventlens-extractor --example embed -- "A bomb killed three soldiers in Kabul."

use eventlens_events::{Document, Ontology};
use eventlens_extractor::{Extractor, Model, Precision};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::env::args().nth(1).ok_or("give a text as the argument")?;
    // These two take a moment. Keep them for all documents.
    let extractor = Extractor::open(&Model::open(Model::DEFAULT)?, Precision::Int8)?;
    let news = extractor.prepare(Ontology::load("news")?)?;
    for event in extractor.extract(&Document::new(text), &news)? {
        println!("{}: {}", event.event_type, event.trigger.text);
        for argument in event.arguments {
            println!("  {}: {}", argument.role, argument.mention.text);
        }
    }
    Ok(())
}
