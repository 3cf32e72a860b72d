//! Builds gradient.cpp, lets the program find its libtorch, and keeps that library's GPU half linked.

use std::env;

const GRADIENT: &str = "src/torch/gradient.cpp";

fn main() {
    println!("cargo::rerun-if-env-changed=LIBTORCH");
    println!("cargo::rerun-if-env-changed=EVENTLENS_DIST");
    println!("cargo::rerun-if-changed={GRADIENT}");
    let Ok(libtorch) = env::var("LIBTORCH") else {
        return println!(
            "cargo::error=set LIBTORCH to libtorch's folder, or build with `cargo xtask trainer`"
        );
    };
    let mut build = cc::Build::new();
    build.cpp(true).std("c++20").warnings(false).include(format!("{libtorch}/include"));
    build.file(GRADIENT).compile("gradient");
    let system = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    // An archive must not name this machine's folders, so there `eventlens train` finds libtorch.
    if system != "windows" && env::var_os("EVENTLENS_DIST").is_none() {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{libtorch}/lib");
    }
    if system == "linux" {
        // Nothing calls the CUDA library by name, so the linker would drop it.
        println!("cargo::rustc-link-arg=-Wl,--no-as-needed,-ltorch");
    }
}
