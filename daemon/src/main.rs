use std::process::ExitCode;

fn main() -> ExitCode {
    // SAFETY: no other thread has started yet.
    #[expect(unsafe_code)]
    unsafe {
        eventlens_extractor::silence_telemetry();
    }
    eventlens::cli::run()
}
