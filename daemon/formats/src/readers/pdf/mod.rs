//! PDF: the text layer, put back into paragraphs.

mod hyphens;
mod lines;
mod margins;
mod paragraphs;

use std::io;

use eventlens_events::text::decode;
use flate2::read::ZlibDecoder;
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::object::{Array, Name, Stream};
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf, page};

use self::lines::Page;
use super::child::Extracted;
use super::limits;
use crate::Date;

pub fn read(bytes: Vec<u8>) -> Result<Extracted, String> {
    let mut is_whole = bytes.windows(5).rev().take(4096).any(|end| end == b"%%EOF");
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => "this PDF is encrypted; save a copy with no password",
        LoadPdfError::Invalid => "this is not a PDF, or it is damaged",
    })?;
    let cache = InterpreterCache::new();
    let (mut pages, mut text_bytes) = (Vec::new(), 0);
    for page in pdf.pages().iter() {
        is_whole &= is_intact(page);
        let page = Page::read(page, &cache);
        text_bytes += page.text_bytes();
        limits::check_text(text_bytes)?;
        pages.push(page);
    }
    let warning = check_text_layer(&mut pages)?;
    let damage = (!is_whole).then(|| "this PDF is damaged, so some of its text may be missing".into());
    margins::remove_running_heads(&mut pages);
    let producer = decode(pdf.metadata().producer.as_deref().unwrap_or_default());
    let (text, pages) = paragraphs::join(&pages, &producer);
    let created = pdf.metadata().creation_date;
    let created = created.and_then(|it| Date::new(it.year as i16, it.month as i8, it.day as i8).ok());
    Ok(Extracted { text, pages, created, warning: warning.or(damage), published: None })
}

/// The library reads as much of a damaged page as it can, and says nothing of the rest.
fn is_intact(page: &page::Page) -> bool {
    let parts = page.raw().get::<Array>("Contents").map(|parts| Vec::from_iter(parts.iter::<Stream>()));
    let mut parts = parts.into_iter().flatten().chain(page.raw().get::<Stream>("Contents"));
    parts.all(|part| {
        let is_deflated =
            part.dict().get::<Name>("Filter").is_some_and(|name| name.as_str() == "FlateDecode");
        !is_deflated || io::copy(&mut ZlibDecoder::new(&*part.raw_data()), &mut io::sink()).is_ok()
    })
}

/// Refuses a PDF with no page that can be read. The warning names those that cannot.
fn check_text_layer(pages: &mut [Page]) -> Result<Option<String>, String> {
    let is_unread = |page: &Page| page.is_scanned() || page.is_garbled();
    if pages.iter().all(|page| is_unread(page) || page.lines.is_empty()) {
        return Err(if pages.iter().any(Page::is_garbled) {
            "the fonts of this PDF do not say which letters they show; run OCR on it first".into()
        } else if pages.iter().any(Page::is_scanned) {
            "this PDF is scanned and has no text layer; run OCR on it first, as with `ocrmypdf`".into()
        } else {
            "this PDF has no text layer: it is blank, damaged, scanned or drawn as outlines".into()
        });
    }
    let unread: Vec<_> =
        (1..).zip(&*pages).filter(|(_, page)| is_unread(page)).map(|it| it.0.to_string()).collect();
    pages.iter_mut().filter(|page| page.is_garbled()).for_each(|page| page.lines.clear());
    Ok((!unread.is_empty()).then(|| {
        format!("these pages are scanned or have no text layer, and need OCR: {}", unread.join(", "))
    }))
}
