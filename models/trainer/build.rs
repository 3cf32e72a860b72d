//! Lets the program find the libtorch that it was built with, and keeps that library's GPU half linked.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=LIBTORCH");
    let Ok(libtorch) = env::var("LIBTORCH") else { return };
    let system = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if system != "windows" {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{libtorch}/lib");
    }
    if system == "linux" {
        // Nothing calls the CUDA library by name, so the linker would drop it.
        println!("cargo::rustc-link-arg=-Wl,--no-as-needed,-ltorch");
    }
}
