//! One self-contained page. Texts are marked here, and its script builds the table and the charts.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Write};

use eventlens_events::{Event, Frame, Mistake, Modality};
use quick_xml::escape::partial_escape;
use serde::Serialize;

use crate::{Date, Extraction, frames};

pub(super) const OPENING: &str = "<!doctype html>\n<!-- Written by eventlens -->\n";

/// An event as the script reads it. Its fields are those of `Found` in report.js.
#[derive(Serialize)]
struct Found<'a> {
    #[serde(rename = "type")]
    event_type: &'a str,
    score: f32,
    modality: Option<Modality>,
    trigger: String,
    date: Option<Date>,
    incident: Option<usize>,
    page: Option<usize>,
    sentence: String,
    arguments: Vec<(&'a str, String)>,
}

/// An event's index, and 0 for its trigger or else the number of its argument.
type Part = (usize, usize);

/// All of a page up to its body.
pub fn head(title: &str) -> String {
    let head = include_str!("head.html").replace("<!-- title -->", title);
    format!("{OPENING}{}", head.replace("/* report.css */", include_str!("report.css")))
}

pub(super) fn open(out: &mut impl Write) -> io::Result<()> {
    write!(out, "{}{}", head("Events"), include_str!("report.html"))
}

pub(super) fn write(out: &mut impl Write, extraction: &Extraction) -> io::Result<()> {
    let Extraction { source, events, .. } = extraction;
    write!(out, "<article><h3>{}</h3>", partial_escape(super::printable(&source.id)))?;
    source.date.iter().try_for_each(|date| write!(out, "<time>{date}</time>"))?;
    extraction.frames.iter().try_for_each(|frame| write_frame(out, extraction, frame))?;
    write!(out, "<div class=\"text\" lang=\"{}\">", source.language.code())?;
    write_marked(out, extraction)?;
    write!(out, "</div><script type=\"application/json\">[")?;
    // A mention that names no day has that of its incident, so that the timeline has each incident once.
    let days: HashMap<_, _> = events.iter().filter_map(|it| it.incident.zip(it.date.as_ref())).collect();
    for (index, event) in events.iter().enumerate() {
        let date = event.date.as_ref().or_else(|| days.get(&event.incident?).copied());
        let found = found(extraction, event, date.and_then(|date| date.parse().ok()));
        // With no `<`, nothing in a document can end the element.
        let json = serde_json::to_string(&found)?.replace('<', "\\u003c");
        write!(out, "{}{json}", if index > 0 { "," } else { "" })?;
    }
    writeln!(out, "]</script></article>")
}

/// The heading is known only now, so the script moves it to the top. A fault in it must not cost the rest.
pub(super) fn close(out: &mut impl Write, heading: Option<Result<String, Mistake>>) -> io::Result<()> {
    let heading = heading.transpose().map(Option::unwrap_or_default).unwrap_or_else(|mistake| {
        format!("<p id=\"incidents\">There is no incident table: {}</p>", partial_escape(mistake.to_string()))
    });
    write!(
        out,
        "</section>{heading}</main>\n<script type=\"module\">\n{}</script>\n</body></html>\n",
        include_str!("report.js")
    )
}

/// A value shows the words that it rests on, unless it is just those.
fn write_frame(out: &mut impl Write, extraction: &Extraction, frame: &Frame) -> io::Result<()> {
    let (subtype, trigger) =
        (partial_escape(&frame.subtype), partial_escape(extraction.words_of(&frame.trigger)));
    write!(
        out,
        "<section class=\"frame\"><h4>{subtype} <span class=\"quiet\">“{trigger}” {:.2}</span></h4><dl>",
        frame.score
    )?;
    for (role, value) in frames::filled(frame) {
        write!(out, "<dt>{}</dt><dd>{}", role.replace('_', " "), partial_escape(frames::with_facts(value)))?;
        let evidence = Vec::from_iter(value.evidence.iter().map(|it| extraction.words_of(it)));
        if evidence.iter().any(|words| *words != super::printable(&value.value)) {
            write!(out, "<div class=\"quiet\">“{}”</div>", partial_escape(evidence.join("”, “")))?;
        }
        write!(out, "</dd>")?;
    }
    write!(out, "</dl></section>")
}

fn found<'a>(extraction: &Extraction, event: &'a Event, date: Option<Date>) -> Found<'a> {
    let arguments = event.arguments.iter().map(|it| (it.role.as_str(), extraction.argument_of(it)));
    Found {
        event_type: &event.event_type,
        score: event.score,
        modality: event.modality,
        trigger: extraction.words_of(&event.trigger),
        date: date.or(extraction.source.date),
        incident: event.incident,
        page: extraction.source.page_at(event.trigger.start),
        sentence: extraction.sentence_of(event),
        arguments: arguments.collect(),
    }
}

/// Mentions overlap, so the text is cut wherever one starts or ends, and each cut lists its parts.
fn write_marked(out: &mut impl Write, Extraction { document, events, .. }: &Extraction) -> io::Result<()> {
    let mut changes = BTreeMap::<usize, Vec<Part>>::new();
    for (index, event) in events.iter().enumerate() {
        let mentions = [&event.trigger].into_iter().chain(event.arguments.iter().map(|it| &it.mention));
        for (number, mention) in mentions.enumerate() {
            let ends = document.bytes_of_chars(mention.span()).into_iter().flat_map(|it| [it.start, it.end]);
            ends.for_each(|byte| changes.entry(byte).or_default().push((index, number)));
        }
    }
    changes.entry(document.text().len()).or_default();
    let (mut start, mut open) = (0, BTreeSet::<Part>::new());
    for (end, parts) in changes {
        let text = partial_escape(&document.text()[std::mem::replace(&mut start, end)..end]);
        let text = text.replace("&#13;", "\r");
        if open.is_empty() {
            out.write_all(text.as_bytes())?;
        } else {
            let names =
                Vec::from_iter(open.iter().map(|(event, number)| format!("{event}.{number}"))).join(" ");
            let is_trigger = open.iter().any(|&(_, number)| number == 0);
            let kind = if is_trigger {
                r#"class="trigger" role="button" tabindex="0""#
            } else {
                r#"class="argument""#
            };
            write!(out, "<mark {kind} data-parts=\"{names}\">{text}</mark>")?;
        }
        for part in parts {
            if !open.remove(&part) {
                open.insert(part);
            }
        }
    }
    Ok(())
}
