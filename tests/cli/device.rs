//! `EVENTLENS_DEVICE`, with the ONNX Runtime that eventlens fetches.

use crate::program::{Folder, Outcome};

#[test]
fn a_device_that_cannot_be_used_is_refused() {
    let folder = Folder::with(&[("a.txt", "A bomb killed three soldiers in Kabul on Monday.")]);
    let on = |device| {
        let mut command = folder.command("extract a.txt");
        Outcome::of(command.env("EVENTLENS_DEVICE", device).env_remove("ORT_DYLIB_PATH"), "")
    };
    assert!(on("CPU").ok().stdout.contains("life.die"));
    on("gpu").fails_with("cpu, cuda or coreml");
    on("cuda").fails_with("built without it").fails_with("onnxruntime-gpu");
    if !cfg!(target_os = "macos") {
        on("coreml").fails_with("asks for Core ML");
    }
}
