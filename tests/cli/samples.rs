//! Builds PDF and DOCX files for tests and benchmarks.

use std::io::{Cursor, Write};

/// A PDF with these content streams for pages. `/F` is Helvetica, and `/Scan` an image.
pub fn pdf(pages: &[String]) -> Vec<u8> {
    let kids = String::from_iter((0..pages.len()).map(|page| format!("{} 0 R ", 6 + 2 * page)));
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 612 792] >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>".into(),
        "<< /Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8 /Length 4 >>\n\
         stream\nscan\nendstream"
            .into(),
        "<< /CreationDate (D:20200102030405Z) >>".into(),
    ];
    for content in pages {
        let resources = "<< /Font << /F 3 0 R >> /XObject << /Scan 4 0 R >> >>";
        let stream = objects.len() + 2;
        objects
            .push(format!("<< /Type /Page /Parent 2 0 R /Resources {resources} /Contents {stream} 0 R >>"));
        objects.push(format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()));
    }
    let size = objects.len() + 1;
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), format!("xref\n0 {size}\n0000000000 65535 f \n"));
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let trailer =
        format!("trailer\n<< /Size {size} /Root 1 0 R /Info 5 0 R >>\nstartxref\n{}\n%%EOF\n", file.len());
    (file + &table + &trailer).into_bytes()
}

/// Content that draws some lines of ASCII, the first of them `height` points above the page's foot.
pub fn lines_at(height: usize, text: &str) -> String {
    let lines = text.lines().map(|line| format!("({}) Tj T* ", line.replace('(', "\\(").replace(')', "\\)")));
    format!("BT /F 11 Tf 14 TL 72 {height} Td {}ET\n", String::from_iter(lines))
}

/// A DOCX file with this XML for its body.
pub fn docx(body: &str) -> Vec<u8> {
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let document = format!(r#"<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>"#);
    let properties = "<cp:coreProperties><dcterms:modified>2025-06-07T00:00:00Z</dcterms:modified>\
        <dcterms:created>2020-01-02T03:04:05Z</dcterms:created></cp:coreProperties>";
    let mut package = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [("word/document.xml", document.as_str()), ("docProps/core.xml", properties)] {
        package.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        package.write_all(xml.as_bytes()).unwrap();
    }
    package.finish().unwrap().into_inner()
}

/// The XML of a paragraph for each line.
pub fn paragraphs(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.is_empty());
    lines.map(|line| format!("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", line.replace('&', "&amp;"))).collect()
}

/// Breaks lines between words, as a mail program does.
pub fn wrapped(text: &str, width: usize) -> String {
    let (mut wrapped, mut column) = (String::new(), 0);
    for word in text.split_inclusive([' ', '\n']) {
        if column + word.trim_end().chars().count() > width {
            wrapped.pop();
            wrapped.push('\n');
            column = 0;
        }
        wrapped.push_str(word);
        column = if word.ends_with('\n') { 0 } else { column + word.chars().count() };
    }
    wrapped
}
