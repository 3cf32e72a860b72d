//! Keeps the published files in step with the types. `EVENTLENS_UPDATE=1` writes them again.

mod typescript;

use std::path::{Path, PathBuf};

use eventlens_plugin_api::openrpc;

fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

#[track_caller]
fn check_published(name: &str, expected: &str) {
    if std::env::var_os("EVENTLENS_UPDATE").is_some() {
        std::fs::write(path_of(name), expected).unwrap();
    }
    let published = std::fs::read_to_string(path_of(name)).unwrap().replace("\r\n", "\n");
    assert!(
        published == expected,
        "{name} is stale: run `EVENTLENS_UPDATE=1 cargo test -p eventlens-plugin-api`"
    );
}

#[test]
fn the_openrpc_document_is_current() {
    check_published("openrpc.json", &format!("{:#}\n", openrpc()));
}

#[test]
fn the_typescript_types_are_current() {
    check_published("typescript/eventlens.d.ts", &typescript::declarations(&openrpc()));
}

#[test]
fn the_manual_names_every_method_and_error() {
    let (manual, document) = (std::fs::read_to_string(path_of("../docs/api.md")).unwrap(), openrpc());
    let methods =
        document["methods"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().into());
    let errors =
        document["components"]["errors"].as_object().unwrap().values().map(|it| it["code"].to_string());
    let missing = Vec::from_iter(methods.chain(errors).filter(|name| !manual.contains(&format!("`{name}`"))));
    assert!(missing.is_empty(), "docs/api.md leaves out {missing:?}");
}
