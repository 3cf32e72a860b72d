//! Runs the exported graphs. One call is one sequence: int8 takes its scale from all of its input,
//! so in a batch one document would change another's scores.

mod device;
mod library;

use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};

use eventlens_network::files::{Array, Shape};
use eventlens_network::input::{Passage, Piece, Window};
use eventlens_network::layers::{SpanScores, TriggerScores};
use ort::environment::Environment;
use ort::session::builder::GraphOptimizationLevel;
use ort::session::{Session, SessionInputValue};
use ort::value::{Tensor, TensorRef};

pub use self::device::Device;
pub use self::library::{load_runtime, silence_telemetry};
use crate::export::{CONFIG, GRAPHS};
use crate::{Error, Result};

/// A lane holds its own copy of the weights. Past this many, more cores make each lane faster instead.
pub const MOST_LANES: usize = 4;

#[derive(Clone, Copy)]
enum Graph {
    Read,
    Words,
    Triggers,
    Answer,
}

/// A session serves one call at a time. Each is opened on first use.
type Lane = [Option<Session>; GRAPHS.len()];

pub struct Runtime {
    environment: Environment,
    device: Device,
    folder: PathBuf,
    shape: Shape,
    idle_lanes: Mutex<Vec<Lane>>,
    lane_freed: Condvar,
    threads_in_lane: usize,
}

impl Runtime {
    pub(crate) fn open(folder: PathBuf, device: Device) -> Result<Self> {
        let cores = rayon::current_num_threads();
        let threads_in_lane = cores.div_ceil(MOST_LANES);
        Ok(Self {
            environment: library::environment()?,
            device,
            shape: Shape::read(&folder.join(CONFIG))?,
            folder,
            idle_lanes: Mutex::new((0..cores.div_ceil(threads_in_lane)).map(|_| Lane::default()).collect()),
            lane_freed: Condvar::new(),
            threads_in_lane,
        })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn width(&self) -> usize {
        self.shape.width
    }

    /// The shared layers' state for each piece.
    pub fn read(&self, pieces: &[Piece]) -> Result<Array> {
        let positions = (self.shape.first_position()..).take(pieces.len());
        let inputs = [
            integers(pieces.iter().map(|&piece| piece as usize))?,
            integers(positions)?,
            integers(pieces.iter().map(|_| 0))?,
        ];
        let [states] = self.run(Graph::Read, inputs)?;
        Ok(states)
    }

    /// The trigger layers' state for each word.
    pub fn read_words(&self, passage: &Passage, states: &Array) -> Result<Array> {
        let inputs = [self.states(&states.values)?, integers(passage.word_rows.iter().copied())?];
        let [words] = self.run(Graph::Words, inputs)?;
        Ok(words)
    }

    pub fn find_triggers(&self, words: &Array, descriptions: &Array) -> Result<TriggerScores<Array>> {
        let inputs = [self.states(&words.values)?, self.states(&descriptions.values)?];
        let [types, continues, modalities] = self.run(Graph::Triggers, inputs)?;
        Ok(TriggerScores { types, continues, modalities })
    }

    /// `states` has the state of each of the window's rows, one after another.
    pub fn answer(&self, window: &Window, states: &[f32]) -> Result<SpanScores<Array>> {
        let inputs = [
            self.states(states)?,
            integers(window.distances.iter().copied())?,
            integers(window.sentences.iter().copied())?,
            integers(window.styles.iter().copied())?,
            integers(window.first_rows.iter().copied())?,
            integers(window.last_rows.iter().copied())?,
            matrix(&window.role_weights, window.rows.len())?,
        ];
        let [starts, ends, pairs, lengths] = self.run(Graph::Answer, inputs)?;
        Ok(SpanScores { starts, ends, pairs, lengths })
    }

    fn states<'v>(&self, values: &'v [f32]) -> Result<SessionInputValue<'v>> {
        matrix(values, self.shape.width)
    }

    fn run<const I: usize, const O: usize>(
        &self,
        graph: Graph,
        inputs: [SessionInputValue; I],
    ) -> Result<[Array; O]> {
        let idle = || self.idle_lanes.lock().unwrap_or_else(PoisonError::into_inner);
        let freed = self.lane_freed.wait_while(idle(), |lanes| lanes.is_empty());
        let mut lane = freed.unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
        let outputs = self.run_in(&mut lane, graph, inputs);
        idle().push(lane);
        self.lane_freed.notify_one();
        outputs
    }

    fn run_in<const I: usize, const O: usize>(
        &self,
        lane: &mut Lane,
        graph: Graph,
        inputs: [SessionInputValue; I],
    ) -> Result<[Array; O]> {
        let session = match &mut lane[graph as usize] {
            Some(session) => session,
            empty => empty.insert(self.open_session(graph)?),
        };
        let outputs = session.run(inputs)?;
        let mut arrays = [(); O].map(|()| Array::default());
        for (index, array) in arrays.iter_mut().enumerate() {
            let (shape, values) = outputs[index].try_extract_tensor::<f32>()?;
            *array = Array {
                shape: shape.iter().skip(1).map(|&size| size as usize).collect(),
                values: values.into(),
            };
        }
        Ok(arrays)
    }

    fn open_session(&self, graph: Graph) -> Result<Session> {
        // The exporter has fused what gains from it, and the runtime's own fusions are slower.
        let mut builder = Session::builder(&self.environment)?
            .with_optimization_level(GraphOptimizationLevel::Disable)?
            .with_intra_threads(self.threads_in_lane)?
            .with_config_entry("session.force_spinning_stop", "1")?
            .with_memory_pattern(false)?;
        self.device.register(&mut builder)?;
        let session = builder.commit_from_file(self.folder.join(GRAPHS[graph as usize]));
        session.map_err(|error| Error::BadExport { folder: self.folder.clone(), cause: error.to_string() })
    }
}

fn integers(values: impl Iterator<Item = usize>) -> Result<SessionInputValue<'static>> {
    let values: Vec<_> = values.map(|value| value as i64).collect();
    Ok(Tensor::from_array(([values.len()], values))?.into())
}

fn matrix(values: &[f32], columns: usize) -> Result<SessionInputValue<'_>> {
    Ok(TensorRef::from_array_view(([1, values.len() / columns, columns], values))?.into())
}
