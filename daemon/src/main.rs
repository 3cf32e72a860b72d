use std::process::ExitCode;

fn main() -> ExitCode {
    eventlens_formats::readers::serve_if_child();
    // SAFETY: no other thread has started yet.
    #[expect(unsafe_code)]
    unsafe {
        eventlens_extractor::silence_telemetry();
    }
    eventlens::cli::run()
}
