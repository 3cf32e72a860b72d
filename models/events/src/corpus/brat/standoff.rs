//! The events of one `.ann` file. Relations, notes and other attributes are passed over.

use std::collections::{HashMap, HashSet};

use super::MODALITY;
use crate::corpus::{LabelledArgument, LabelledEvent};
use crate::text::Offsets;
use crate::{CharSpan, Modality};

struct Annotation<'a> {
    line: usize,
    id: &'a str,
    body: &'a str,
}

/// The error is a line's number and what is wrong there.
pub(super) fn events(
    file: &str,
    text: &str,
    names: &HashMap<String, String>,
) -> Result<Vec<LabelledEvent>, (usize, String)> {
    let annotations = annotations(file)?;
    let of_kind = |kind| annotations.iter().filter(move |it: &&Annotation| it.id.starts_with(kind));
    let offsets = Offsets::new(text);
    let mut spans = HashMap::new();
    for Annotation { line, id, body } in of_kind('T') {
        spans.insert(*id, span(body, text, &offsets).map_err(|cause| (*line, cause))?);
    }
    // An event that is an argument stands for its trigger.
    for event in of_kind('E') {
        let trigger = event.pairs().next().and_then(|(_, trigger)| spans.get(trigger).copied());
        spans.insert(event.id, trigger.ok_or((event.line, format!("{} has no trigger", event.id)))?);
    }
    let modalities: HashMap<_, _> = of_kind('A').filter_map(modality).collect();
    let real = |name: &str| names.get(name).map_or(name, String::as_str).to_owned();
    let mut events = Vec::new();
    for event in of_kind('E') {
        let pairs: Vec<_> = event.pairs().collect();
        let roles: HashSet<_> = pairs[1..].iter().map(|&(role, _)| role).collect();
        let arguments = pairs[1..].iter().map(|&(role, target)| {
            let span = spans.get(target).ok_or((event.line, format!("{target} is not in this file")))?;
            // "victim2" is a second victim, but in files from elsewhere "Arg2" may be a role of its own.
            let bare = role.trim_end_matches(|c: char| c.is_ascii_digit());
            let is_repeat = roles.contains(bare) || (!names.is_empty() && !bare.is_empty());
            Ok(LabelledArgument::new(real(if is_repeat { bare } else { role }), *span))
        });
        let labelled =
            LabelledEvent::new(real(pairs[0].0), spans[event.id], Some(arguments.collect::<Result<_, _>>()?));
        events.push(LabelledEvent { modality: modalities.get(event.id).copied(), ..labelled });
    }
    events.sort_by_key(|event| event.trigger);
    Ok(events)
}

fn annotations<'a>(file: &'a str) -> Result<Vec<Annotation<'a>>, (usize, String)> {
    let lines = (1..)
        .zip(file.lines())
        .flat_map(|(number, line)| line.split('\r').map(move |it| (number, it.trim())));
    let annotation = |(line, text): (usize, &'a str)| match text.split_once(char::is_whitespace) {
        Some((id, body)) if is_id(id) => Ok(Annotation { line, id, body: body.trim_start() }),
        _ => Err((
            line,
            "this is not a line of brat standoff, such as `T1<tab>life_die 7 13<tab>killed`".into(),
        )),
    };
    lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#')).map(annotation).collect()
}

fn is_id(id: &str) -> bool {
    id == "*" || (id.starts_with(['T', 'E', 'A', 'M', 'R', 'N']) && id.contains(|c: char| c.is_ascii_digit()))
}

impl<'a> Annotation<'a> {
    /// The type and trigger of an event, and then each role and argument.
    fn pairs(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.body.split_whitespace().map(|pair| pair.rsplit_once(':').unwrap_or(("", pair)))
    }
}

/// From the start of the first fragment to the end of the last.
fn span(body: &str, text: &str, offsets: &Offsets) -> Result<CharSpan, String> {
    let (place, stated) = body.split_once('\t').map_or((body, None), |(place, stated)| (place, Some(stated)));
    let fragment = |fragment: &str| {
        let (start, end) = fragment.trim().split_once(' ')?;
        let span = CharSpan::new(start.parse().ok()?, end.trim().parse().ok()?);
        Some((span, text.get(offsets.byte_at(text, span.start)?..offsets.byte_at(text, span.end)?)?))
    };
    let fragments = place.split_once(' ').map_or("", |(_, fragments)| fragments);
    let found: Option<Vec<_>> = fragments.split(';').map(fragment).collect();
    let found =
        found.ok_or_else(|| format!("{fragments:?} is not a start and an end within the .txt file"))?;
    let words = Vec::from_iter(found.iter().flat_map(|(_, text)| text.split_whitespace())).join(" ");
    match stated.map(|it| Vec::from_iter(it.split_whitespace()).join(" ")) {
        _ if words.is_empty() => Err(format!("span {fragments} holds no word")),
        Some(stated) if stated != words => Err(format!(
            "span {fragments} holds {words:?}, not {stated:?}; the .txt file may have been edited"
        )),
        _ => Ok(found
            .iter()
            .fold(found[0].0, |all, (it, _)| CharSpan::new(all.start.min(it.start), all.end.max(it.end)))),
    }
}

fn modality<'a>(attribute: &Annotation<'a>) -> Option<(&'a str, Modality)> {
    let [name, event, value] = Vec::from_iter(attribute.body.split_whitespace())[..] else { return None };
    let modality = Modality::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(value));
    Some((event, modality.filter(|_| name.eq_ignore_ascii_case(MODALITY))?))
}
