//! The two things that have no safe binding.
#![expect(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};

use llama_cpp_sys_2::{GGML_LOG_LEVEL_ERROR, ggml_log_level, llama_log_set};

pub fn log_errors_only() {
    unsafe extern "C" fn log(level: ggml_log_level, text: *const c_char, _: *mut c_void) {
        if level == GGML_LOG_LEVEL_ERROR {
            // SAFETY: llama.cpp passes a C string that lasts for the call.
            eprint!("{}", unsafe { CStr::from_ptr(text) }.to_string_lossy());
        }
    }
    // SAFETY: the callback keeps no state.
    unsafe { llama_log_set(Some(log), std::ptr::null_mut()) }
}

/// Runs no destructors, which would free what other threads are using.
pub fn exit_at_once() -> ! {
    unsafe extern "C" {
        safe fn _exit(status: c_int) -> !;
    }
    _exit(0)
}
