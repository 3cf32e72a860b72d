//! Offsets in the unit that a client counts in, and events and frames as clients get them.

use eventlens_events::{ByteSpan, CharSpan, Event, Frame, FrameValue, Harm, Mention, Modality, Toll};
use eventlens_formats::Source;
use eventlens_plugin_api::{self as api, Code, Result, Span, Unit};

use crate::store::{IndexedEvent, IndexedFrame};

/// In the order of `unit as usize`.
pub const UNITS: [Unit; 3] = [Unit::Utf8, Unit::Utf16, Unit::CodePoints];

const BLOCK: usize = 128;

/// Converts the offsets of one text, each in time that does not grow with it.
pub struct Ruler<'a> {
    text: &'a str,
    /// The offset of each block of bytes, in each unit.
    marks: Vec<[usize; 3]>,
}

impl<'a> Ruler<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut marks = vec![[0; 3]];
        for (index, block) in text.as_bytes().as_chunks::<BLOCK>().0.iter().enumerate() {
            let lengths = if block.is_ascii() { [BLOCK; 3] } else { UNITS.map(|unit| length(block, unit)) };
            marks.push(std::array::from_fn(|unit| marks[index][unit] + lengths[unit]));
        }
        Self { text, marks }
    }

    pub fn of_byte(&self, byte: usize, unit: Unit) -> usize {
        self.marks[byte / BLOCK][unit as usize]
            + length(&self.text.as_bytes()[byte - byte % BLOCK..byte], unit)
    }

    pub fn of_char(&self, char: usize, unit: Unit) -> usize {
        self.of_byte(self.byte_from(char, Unit::CodePoints), unit)
    }

    pub fn span(&self, bytes: ByteSpan, unit: Unit) -> Span {
        Span { start: self.of_byte(bytes.start, unit), end: self.of_byte(bytes.end, unit) }
    }

    /// The nearest span that lies within the text and between characters.
    pub fn bytes_near(&self, Span { start, end }: Span, unit: Unit) -> ByteSpan {
        ByteSpan::new(self.byte_from(start, unit), self.byte_from(end.max(start), unit))
    }

    pub fn bytes(&self, span: Span, unit: Unit) -> Result<ByteSpan> {
        let (bytes, length) = (self.bytes_near(span, unit), self.of_byte(self.text.len(), unit));
        let cause = match span {
            _ if self.span(bytes, unit) == span => return Ok(bytes),
            Span { start, end } if start > end => "runs backwards".into(),
            Span { end, .. } if end > length => format!("ends past the text, whose length is {length}"),
            _ => "splits a character".into(),
        };
        Err(Code::INVALID_PARAMS.because(format!(
            "the span {}..{} {cause}\nhelp: this connection counts {}, and `eventlens/hello` chooses another unit",
            span.start,
            span.end,
            serde_json::json!(unit)
        )))
    }

    pub fn chars(&self, span: Span, unit: Unit) -> Result<CharSpan> {
        let Span { start, end } = self.span(self.bytes(span, unit)?, Unit::CodePoints);
        Ok(CharSpan::new(start, end))
    }

    /// The first character that starts at or after an offset.
    fn byte_from(&self, offset: usize, unit: Unit) -> usize {
        let block = self.marks.partition_point(|mark| mark[unit as usize] <= offset) - 1;
        let (mut byte, mut reached) = (block * BLOCK, self.marks[block][unit as usize]);
        while byte < self.text.len() && (reached < offset || !self.text.is_char_boundary(byte)) {
            reached += length(&self.text.as_bytes()[byte..=byte], unit);
            byte += 1;
        }
        byte
    }

    pub fn events<'e>(
        &self,
        events: impl Iterator<Item = (&'e String, &'e Event)>,
        unit: Unit,
    ) -> Vec<api::Event> {
        events.map(|(id, event)| event_at(id, event, unit, |char| self.of_char(char, unit))).collect()
    }

    pub fn frames(&self, frames: &[Frame], unit: Unit) -> Vec<api::Frame> {
        frames.iter().map(|frame| frame_at(frame, unit, |_, char| self.of_char(char, unit))).collect()
    }

    pub fn document(
        &self,
        source: &Source,
        events: Vec<api::Event>,
        frames: Vec<api::Frame>,
        with_text: bool,
    ) -> api::Document {
        api::Document {
            id: source.id.clone(),
            language: source.language.code().into(),
            date: source.date.map(|date| date.to_string()),
            version: None,
            text: with_text.then(|| self.text.into()),
            events,
            frame: frames.first().cloned().map(Box::new),
            frames,
        }
    }
}

/// A character counts at its first byte, so any run of bytes can be measured.
fn length(bytes: &[u8], unit: Unit) -> usize {
    let count = |counts: fn(u8) -> bool| bytes.iter().filter(|&&byte| counts(byte)).count();
    match unit {
        Unit::Utf8 => bytes.len(),
        Unit::CodePoints => count(|byte| byte & 0xc0 != 0x80),
        Unit::Utf16 => length(bytes, Unit::CodePoints) + count(|byte| byte >= 0xf0),
    }
}

pub fn stored_event(it: &IndexedEvent, unit: Unit) -> api::Event {
    let start = |char| it.starts.iter().find(|start| start[Unit::CodePoints as usize] == char);
    event_at(&it.id, &it.event, unit, |char| start(char).map_or(char, |start| start[unit as usize]))
}

/// `start` converts a mention's first code point.
fn event_at(id: &str, event: &Event, unit: Unit, start: impl Fn(usize) -> usize) -> api::Event {
    let mention = |mention: &Mention| mention_at(mention, start(mention.start), unit);
    let arguments = event.arguments.iter().map(|argument| {
        let api::Mention { text, start, end } = mention(&argument.mention);
        let refers_to = argument.refers_to.as_ref().map(mention);
        api::Argument { role: argument.role.clone(), text, start, end, score: argument.score, refers_to }
    });
    api::Event {
        id: id.into(),
        event_type: event.event_type.clone(),
        score: event.score,
        trigger: mention(&event.trigger),
        modality: event.modality.map(|modality| match modality {
            Modality::Actual => api::Modality::Actual,
            Modality::Generic => api::Modality::Generic,
            Modality::Other => api::Modality::Other,
        }),
        arguments: arguments.collect(),
        date: event.date.clone(),
        incident: event.incident,
        corrected: event.corrected,
    }
}

pub fn stored_frame(it: &IndexedFrame, unit: Unit) -> api::Frame {
    frame_at(&it.frame, unit, |mention, _| it.starts[mention][unit as usize])
}

/// `start` is given a mention's place in [`eventlens_formats::frames::mentions`], and its first code point.
fn frame_at(frame: &Frame, unit: Unit, start: impl Fn(usize, usize) -> usize) -> api::Frame {
    let mut count = 0;
    let mut mention = |mention: &Mention| {
        count += 1;
        mention_at(mention, start(count - 1, mention.start), unit)
    };
    let trigger = mention(&frame.trigger);
    let harm = |harm: &Harm| match harm {
        Harm::Dead => api::Harm::Dead,
        Harm::Injured => api::Harm::Injured,
        Harm::Missing => api::Harm::Missing,
    };
    let mut values = frame.roles.iter().map(|(_, value)| {
        let FrameValue { value, evidence, date, toll: Toll { dead, injured, missing, at_least }, .. } =
            value?.clone();
        let (evidence, at_least) =
            (evidence.iter().map(&mut mention).collect(), at_least.iter().map(harm).collect());
        Some(api::FrameValue { value, evidence, date, dead, injured, missing, at_least })
    });
    let [time, place, casualties, after_effects, reason, participant] =
        std::array::from_fn(|_| values.next()?);
    let roles = api::FrameRoles { time, place, casualties, after_effects, reason, participant };
    let (frame_type, subtype) = (frame.frame_type.clone(), frame.subtype.clone());
    api::Frame { frame_type, subtype, score: frame.score, trigger, roles }
}

fn mention_at(mention: &Mention, start: usize, unit: Unit) -> api::Mention {
    api::Mention { text: mention.text.clone(), start, end: start + length(mention.text.as_bytes(), unit) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_offset_converts_both_ways() {
        let text = "aé😀भू\r\n".repeat(100) + &"b".repeat(164);
        let ruler = Ruler::new(&text);
        for byte in (0..=text.len()).filter(|&byte| text.is_char_boundary(byte)) {
            let offsets = [byte, text[..byte].encode_utf16().count(), text[..byte].chars().count()];
            for (unit, end) in UNITS.into_iter().zip(offsets) {
                assert_eq!(ruler.bytes(Span { start: 0, end }, unit), Ok(ByteSpan::new(0, byte)));
            }
        }
    }

    #[test]
    fn a_span_that_does_not_fit_is_refused_with_its_cause() {
        let cause =
            |start, end| Ruler::new("😀a").bytes(Span { start, end }, Unit::Utf16).unwrap_err().message;
        assert!(cause(1, 2).contains("splits a character"));
        assert!(cause(2, 4).contains("whose length is 3"));
        assert!(cause(3, 2).contains("backwards"));
    }
}
