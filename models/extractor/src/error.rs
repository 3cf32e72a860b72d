use std::path::PathBuf;

use eventlens_events::CharSpan;
use eventlens_events::ontology::UnknownType;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Model(#[from] eventlens_network::Error),

    #[error(transparent)]
    UnknownType(#[from] UnknownType),

    #[error("the trigger at {}..{} holds no word of the text", .0.start, .0.end)]
    NoSuchTrigger(CharSpan),

    #[error(
        "ONNX Runtime is not in the cache and could not be fetched with pip: {cause}\n\
         help: connect to the network once, with Python 3.11 or later and pip installed; or set \
         ORT_DYLIB_PATH to the library of ONNX Runtime {version} or later"
    )]
    NoRuntime { cause: String, version: &'static str },

    #[error(
        "ONNX Runtime could not be loaded from {}: {cause}\n\
         help: set ORT_DYLIB_PATH to a library for this system; or delete the file, if it is in the cache", path.display()
    )]
    BadRuntime { path: PathBuf, cause: String },

    #[error("EVENTLENS_DEVICE is {0:?}, which is no device\nhelp: set it to cpu, cuda or coreml")]
    UnknownDevice(String),

    #[error(
        "EVENTLENS_DEVICE asks for {device}, which cannot be used: {cause}\nhelp: {help}; or unset the variable"
    )]
    NoDevice { device: crate::Device, cause: String, help: &'static str },

    #[error("the exported model cannot be opened: {cause}\nhelp: delete {}, and it will be made again", folder.display())]
    BadExport { folder: PathBuf, cause: String },

    #[error(transparent)]
    Aggregator(eventlens_frames::AggregatorError),

    #[error("the work was cancelled")]
    Cancelled,

    #[error("ONNX Runtime failed: {0}")]
    Runtime(String),
}

impl<R> From<ort::Error<R>> for Error {
    fn from(error: ort::Error<R>) -> Self {
        Self::Runtime(error.to_string())
    }
}
