//! DOCX: the body as it reads with all changes accepted, and then its notes.

use std::borrow::Cow;
use std::io::{BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::child::Extracted;
use super::limits::{self, UNPACKED_BYTES};
use crate::dates;

type Package<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Styles of paragraphs that are not prose, by how their names start.
const HIDDEN_STYLES: [&str; 3] = ["TOC", "SourceCode", "HTMLPreformatted"];

pub fn read(bytes: &[u8]) -> Result<Extracted, String> {
    let mut package = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    // Word on the web saves `document2.xml`.
    let is_body = |name: &Cow<str>| name.replace(|c: char| c.is_ascii_digit(), "") == "word/document.xml";
    let body = package.file_names().flatten().find(is_body);
    let body = body.map(String::from).ok_or(
        "this is a binary file, but no Word document; save a spreadsheet as CSV, and unpack an archive",
    )?;
    let mut reader = Reader::default();
    for name in [&body, "word/footnotes.xml", "word/endnotes.xml"] {
        each_event(&mut package, name, |event| reader.take(event))?;
    }
    if reader.text.is_empty() && package.file_names().flatten().any(|name| name.starts_with("word/media/")) {
        return Err(
            "this document has pictures and no text, as a scanned one has; run OCR on it first".into()
        );
    }
    let (mut is_created, mut created) = (false, None);
    each_event(&mut package, "docProps/core.xml", |event| {
        match event {
            Event::Text(date) if is_created => created = dates::parse(date, None).ok(),
            _ => {
                is_created = matches!(event, Event::Start(tag) if tag.local_name().into_inner() == "created")
            }
        }
        Ok(())
    })?;
    Ok(Extracted { text: reader.text, created, ..Extracted::default() })
}

/// A part that the package lacks has no events.
fn each_event(
    package: &mut Package,
    name: &str,
    mut take: impl FnMut(&Event) -> Result<(), String>,
) -> Result<(), String> {
    let Some(index) = package.index_for_name(name) else { return Ok(()) };
    let part = package.by_index(index).map_err(damaged)?;
    let size = part.size();
    if size > UNPACKED_BYTES as u64 {
        return Err(limits::too_large("its content, unpacked,", UNPACKED_BYTES));
    }
    // The checksum is tested by the read that finds the end.
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(part.take(size + 1)));
    xml.config_mut().expand_empty_elements = true;
    let (mut buffer, mut depth) = (Vec::new(), 0_usize);
    loop {
        buffer.clear();
        let event = xml.read_event_into(&mut buffer).map_err(damaged)?;
        match event {
            Event::Eof if depth > 0 => return Err(damaged("it ends early")),
            Event::Eof => return Ok(()),
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        limits::check_depth(depth)?;
        take(&event)?;
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("this is not a DOCX file, or it is damaged: {cause}")
}

#[derive(Default)]
struct Reader {
    text: String,
    /// A text box is a paragraph within a paragraph.
    paragraphs: Vec<Paragraph>,
    /// How deep the reader is in an element that is left out.
    hidden_depth: usize,
    is_in_text: bool,
    is_run_hidden: bool,
}

#[derive(Default)]
struct Paragraph {
    text: String,
    is_hidden: bool,
}

impl Reader {
    fn take(&mut self, event: &Event) -> Result<(), String> {
        match event {
            Event::Start(_) if self.hidden_depth > 0 => self.hidden_depth += 1,
            Event::End(_) if self.hidden_depth > 0 => self.hidden_depth -= 1,
            _ if self.hidden_depth > 0 => {}
            Event::Start(tag) => self.open(tag),
            Event::End(tag) if tag.local_name().into_inner() == "p" => self.end_paragraph(),
            Event::End(_) => self.is_in_text = false,
            Event::Text(text) if self.is_in_text => self.add(text),
            Event::CData(text) if self.is_in_text => self.add(text),
            Event::GeneralRef(name) if self.is_in_text => {
                self.add(&quick_xml::escape::unescape(&format!("&{};", &**name)).map_err(damaged)?);
            }
            _ => {}
        }
        limits::check_text(self.text.len() + self.paragraphs.last().map_or(0, |it| it.text.len()))
    }

    fn open(&mut self, tag: &BytesStart) {
        let value = || {
            let mut attributes = tag.attributes().flatten();
            attributes
                .find(|it| it.key.local_name().into_inner() == "val")
                .map(|it| it.value)
                .unwrap_or_default()
        };
        match tag.local_name().into_inner() {
            // A fallback repeats a text box for old programs, and `tabs` holds only tab stops.
            "del" | "moveFrom" | "Fallback" | "tabs" | "rPrChange" | "pPrChange" | "rt" => {
                self.hidden_depth = 1
            }
            "p" => self.paragraphs.push(Paragraph::default()),
            "r" => self.is_run_hidden = false,
            "vanish" => self.is_run_hidden = !matches!(&*value(), "0" | "false" | "off"),
            "pStyle" if HIDDEN_STYLES.iter().any(|style| value().starts_with(style)) => {
                self.paragraphs.last_mut().into_iter().for_each(|paragraph| paragraph.is_hidden = true);
            }
            "t" => self.is_in_text = true,
            "tab" => self.add("\t"),
            "br" | "cr" => self.add("\n"),
            "noBreakHyphen" => self.add("-"),
            _ => {}
        }
    }

    fn add(&mut self, text: &str) {
        if let Some(paragraph) = self.paragraphs.last_mut().filter(|it| !it.is_hidden && !self.is_run_hidden)
        {
            paragraph.text.push_str(text);
        }
    }

    fn end_paragraph(&mut self) {
        if let Some(paragraph) = self.paragraphs.pop().filter(|it| !it.text.trim().is_empty()) {
            self.text.push_str(if self.text.is_empty() { "" } else { "\n\n" });
            self.text.push_str(paragraph.text.trim());
        }
    }
}
