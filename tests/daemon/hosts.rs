//! The hosts in examples/hosts. `cargo xtask test` installs and builds what they need.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::site::{PROGRAM, Site, report, succeeded};

fn in_workspace(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    assert!(path.exists(), "{} is missing: run `cargo xtask test`", path.display());
    path
}

#[test]
fn the_python_host_and_the_embedded_extractor_print_the_same_events() {
    let (site, text) = (Site::with(&[]), format!("Café 😀. {}", report("Kabul")));
    let mut python = site.command("python3", "");
    python.env("PYTHONPATH", in_workspace(".tools/python-1")).arg(in_workspace("examples/hosts/host.py"));
    let printed = succeeded(python.arg(&text).output().unwrap());
    assert!(printed.contains("life.die: killed\n"), "{printed}");
    let embed = in_workspace(Path::new(PROGRAM).with_file_name("examples/embed").to_str().unwrap());
    assert_eq!(succeeded(site.command(embed, "").arg(&text).output().unwrap()), printed);
}

#[test]
fn the_typescript_host_follows_a_folder() {
    let site = Site::with(&[("a.txt", &format!("😀😀 {}", report("Kabul")))]);
    let mut node = site.command("node", "");
    let mut node =
        node.arg(in_workspace("target/hosts/host.js")).arg("reports").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(node.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.ends_with("a.txt: killed")));
    std::fs::remove_file(site.path("a.txt")).unwrap();
    assert!(lines.any(|line| line.ends_with("a.txt: removed")));
    site.run("stop");
    assert!(node.wait().unwrap().success());
}
