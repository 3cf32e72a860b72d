//! brat standoff: a `.txt` and an `.ann` file for each document.

mod configuration;
mod standoff;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

pub use self::configuration::Configuration;
use super::{Corpus, Format, LabelledDocument};
use crate::Mistake;
use crate::mistake::read_text;

pub const CONFIGURATION: &str = "annotation.conf";

/// The entity type of every argument.
pub const ARGUMENT: &str = "Argument";
/// The entity types of a frame's trigger and of its evidence, which relations join.
pub const FRAME: &str = "Frame";
pub const EVIDENCE: &str = "Evidence";
pub const MODALITY: &str = "Modality";

pub(super) fn is_brat(path: &Path) -> bool {
    path.is_dir() || is_annotations(path)
}

fn is_annotations(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ann"))
}

/// One `.ann` file, or all of those under a folder.
pub(super) fn read(path: &Path) -> Result<Corpus, Mistake> {
    let mut files = Vec::new();
    find_annotations(path, &mut files).map_err(|error| Mistake::new(path.display(), error))?;
    if files.is_empty() {
        let help = "name a corpus file, or a folder of brat's .txt and .ann files";
        return Err(Mistake::new(path.display(), "this folder has no .ann files").help(help));
    }
    files.sort();
    let mut corpus = Corpus { format: Format::Brat, documents: Vec::new(), mistakes: Vec::new() };
    for files in files.chunk_by(|a, b| a.parent() == b.parent()) {
        let names = names_for(&files[0])?;
        for file in files {
            match read_document(file, &names) {
                Ok(document) => corpus.documents.push(document),
                Err(mistake) => corpus.mistakes.push(mistake),
            }
        }
    }
    Ok(corpus)
}

fn find_annotations(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.extend(is_annotations(path).then(|| path.into()));
        return Ok(());
    }
    for entry in path.read_dir()? {
        let path = entry?.path();
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if !(is_hidden || (path.is_symlink() && path.is_dir())) {
            find_annotations(&path, files)?;
        }
    }
    Ok(())
}

/// As in brat, the nearest configuration above a file applies.
fn names_for(file: &Path) -> Result<HashMap<String, String>, Mistake> {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let nearest = file.ancestors().map(|folder| folder.join(CONFIGURATION)).find(|path| path.is_file());
    Ok(configuration::names(&nearest.map(|path| read_text(&path)).transpose()?.unwrap_or_default()))
}

fn read_document(file: &Path, names: &HashMap<String, String>) -> Result<LabelledDocument, Mistake> {
    let annotations = read_text(file)?;
    let text_file = file.with_extension("txt");
    let text = read_text(&text_file)?;
    let parse = |text: String| {
        let events = standoff::events(&annotations, &text, names)?;
        let id = text_file.display().to_string();
        Ok(LabelledDocument { id, text, events, has_every_trigger: true, ..LabelledDocument::default() })
    };
    // Git changes line ends after the labelling, and brat counts a byte order mark as a character.
    let unix = || text.replace("\r\n", "\n");
    parse(text.clone()).or_else(|(line, cause): (usize, String)| {
        let mut others = [unix(), unix().replace('\n', "\r\n"), format!("\u{feff}{text}")].into_iter();
        others
            .find_map(|text| parse(text).ok())
            .ok_or_else(|| Mistake::new(file.display(), cause).on_line(line))
    })
}
