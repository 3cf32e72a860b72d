//! Finds ONNX Runtime's shared library, or fetches it once, and loads it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use eventlens_network::Error as FileError;
use eventlens_network::files::cache;
use ort::environment::Environment;

use crate::{Error, Result};

/// pip checks the wheel against these hashes.
const REQUIREMENTS: &str = include_str!("requirements.txt");
const VERSION: &str = "1.24.4";

const NO_TELEMETRY: &str = "ORT_DISABLE_TELEMETRY";

/// Later builds of ONNX Runtime than the pinned one report their use to Microsoft, and only this
/// variable stops all of it. Call this first in `main`, in case the user supplies such a build.
///
/// # Safety
/// No other thread may be running, as it changes the environment.
#[expect(unsafe_code)]
pub unsafe fn silence_telemetry() {
    // SAFETY: passed on to the caller.
    unsafe { std::env::set_var(NO_TELEMETRY, "1") };
}

/// Loads ONNX Runtime, after fetching it if need be, and tells where it is.
pub fn load_runtime() -> Result<PathBuf> {
    environment()?;
    locate()
}

/// The one environment that a process may have.
pub fn environment() -> Result<Environment> {
    static ENVIRONMENT: Mutex<Option<Environment>> = Mutex::new(None);
    let mut environment = ENVIRONMENT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    if let Some(environment) = &*environment {
        return Ok(environment.clone());
    }
    let path = locate()?;
    let builder =
        ort::init_from(&path).map_err(|error| Error::BadRuntime { path, cause: error.to_string() })?;
    Ok(environment.insert(builder.with_telemetry(false).build()?).clone())
}

fn locate() -> Result<PathBuf> {
    let file_name = format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}");
    let beside = std::env::current_exe().map(|program| program.with_file_name(&file_name));
    if let Some(path) = cache::variable("ORT_DYLIB_PATH").or(beside.ok().filter(|path| path.exists())) {
        return Ok(path);
    }
    let cached = cache::folder().join(format!("onnxruntime-{VERSION}")).join(file_name);
    cache::make_once(&cached, |draft| {
        fetch(draft).map_err(|cause| Error::NoRuntime { cause, version: VERSION })
    })?;
    Ok(cached)
}

/// Takes the library out of Microsoft's wheel. pip knows the user's index, proxy and platform.
fn fetch(destination: &Path) -> Result<(), String> {
    let folder = destination.with_file_name("wheel");
    let requirements = destination.with_file_name("requirements.txt");
    cache::write_whole(&requirements, REQUIREMENTS.as_bytes()).map_err(|error| error.to_string())?;
    eprintln!("Downloading ONNX Runtime {VERSION} with pip");
    let python = if cfg!(windows) { "python" } else { "python3" };
    let pip = Command::new(python)
        // Keeps the current folder, which holds the user's documents, off Python's import path.
        .env("PYTHONSAFEPATH", "1")
        .args(["-m", "pip", "download", "--disable-pip-version-check", "--no-input", "--retries=2"])
        .args([
            "--no-deps",
            "--only-binary=:all:",
            "--python-version=3.12",
            "--require-hashes",
            "--requirement",
        ])
        .arg(&requirements)
        .arg("--dest")
        .arg(&folder)
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .status();
    match pip {
        Ok(status) if status.success() => unpack(&folder, destination).map_err(|error| error.to_string()),
        Ok(_) => Err("pip's own message is above".into()),
        Err(error) => Err(FileError::at(Path::new(python))(error).to_string()),
    }
}

fn unpack(folder: &Path, destination: &Path) -> std::io::Result<()> {
    let missing = || std::io::Error::other("the wheel holds no library");
    let wheel = folder.read_dir()?.next().ok_or_else(missing)??.path();
    let mut wheel = zip::ZipArchive::new(File::open(wheel)?)?;
    let prefix = format!("onnxruntime/capi/{DLL_PREFIX}onnxruntime.");
    let name =
        wheel.file_names().flatten().find(|name| name.starts_with(&prefix)).ok_or_else(missing)?.into_owned();
    let mut library = File::create(destination)?;
    std::io::copy(&mut wheel.by_name(&name)?, &mut library)?;
    library.sync_all()
}
