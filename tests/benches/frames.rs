//! What frames add to the time of finding events, on a folder of plain-text articles.
//!
//! `cargo xtask bench frames [FOLDER [MODEL]]`

use std::error::Error;
use std::time::{Duration, Instant};

use eventlens_events::mistake::read_text;
use eventlens_events::{Document, Ontology, WordSpan, ontology};
use eventlens_extractor::{Extractor, Grounded, Model, Precision, Reading};

/// It needs every graph and both of the ontologies that frames use.
const WARM_UP: &str = "A bomb killed three soldiers in Kabul on Monday.";

fn main() -> Result<(), Box<dyn Error>> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let folder = arguments.next().unwrap_or("examples/articles".into());
    let extractor =
        Extractor::open(&Model::open(&arguments.next().unwrap_or(Model::DEFAULT.into()))?, Precision::Int8)?;
    let schema = extractor.prepare(Ontology::load(ontology::DEFAULT)?)?;
    let time = |text: &str| -> eventlens_extractor::Result<_> {
        let started = Instant::now();
        let document = Document::new(text);
        let mut reading = Reading::new(&extractor, &document, &schema)?;
        reading.events_among(WordSpan::new(0, document.words().len()))?;
        let events = started.elapsed();
        let has_frame = !reading.frames(None, &Grounded)?.is_empty();
        Ok((has_frame, events, started.elapsed() - events))
    };
    time(WARM_UP)?;
    let mut runs = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "txt") {
            runs.push(time(&read_text(&path)?)?);
        }
    }
    for (name, needs_frame) in [("articles", false), ("with a frame", true)] {
        let runs = Vec::from_iter(runs.iter().filter(|(has_frame, ..)| *has_frame || !needs_frame));
        let (events, frames): (Duration, Duration) =
            (runs.iter().map(|it| it.1).sum(), runs.iter().map(|it| it.2).sum());
        let share = 100.0 * frames.as_secs_f64() / events.as_secs_f64().max(f64::EPSILON);
        println!("{} {name}: events {events:.1?}, frames {frames:.1?}, which adds {share:.1}%", runs.len());
    }
    Ok(())
}
