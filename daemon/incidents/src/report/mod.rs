//! What one document says of one incident, with all that the table needs of the document.

mod events;
mod everyday;
mod terms;
mod wording;

use eventlens_events::{Event, Frame, FrameValue, Harm, Mention, Toll, WordSpan};
use eventlens_facts::words::words;
use eventlens_facts::{Date, day_of, month_and_day, toll_of, weekday_in};
use eventlens_formats::{Extraction, Places};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub(crate) use self::events::frame_name;
pub(crate) use self::terms::{Term, folded, is_rare, name_terms, shared, sorted, terms};
use self::wording::{Named, Wording};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The same for the same account in the same text, wherever that is kept.
    pub(crate) id: String,
    /// Of the document's text and date.
    pub(crate) digest: u64,
    /// The document's id, and its file as it is to be shown.
    pub(crate) source: String,
    pub(crate) path: String,
    pub(crate) written: Option<Date>,
    pub(crate) subtype: String,
    pub(crate) trigger: Quote,
    pub(crate) date: Option<Date>,
    /// From 0 for Monday. An undated report may still name one.
    pub(crate) weekday: Option<i8>,
    /// Of its time, where that has no year.
    pub(crate) month_and_day: Option<(i8, i8)>,
    pub(crate) time: Option<Quote>,
    pub(crate) place: Option<Quote>,
    pub(crate) toll: Toll,
    /// In the order of [`Harm::ALL`].
    pub(crate) casualties: [Option<Quote>; 3],
    pub(crate) actors: Vec<Quote>,
    pub(crate) wording: Wording,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quote {
    pub text: String,
    pub sentence: String,
    pub line: usize,
    pub page: Option<usize>,
}

impl Report {
    /// One for each frame, and one for each event that is an incident and that no frame tells of.
    pub fn all_of<'a>(extraction: &'a Extraction) -> Vec<Self> {
        let Extraction { source, document, frames, .. } = extraction;
        let others = events::as_frames(extraction);
        if frames.is_empty() && others.is_empty() {
            return Vec::new();
        }
        let seed = source.date.map_or(0, |date| xxh3_64(date.to_string().as_bytes()));
        let digest = xxh3_64_with_seed(document.text().as_bytes(), seed);
        let placed = |event: &'a Event| Some((document.words_of_chars(event.trigger.span())?.start, event));
        let mut events: Vec<(usize, &Event)> = extraction.events.iter().filter_map(placed).collect();
        events.sort_by_key(|it| it.0);
        let reader = Reader { extraction, places: extraction.places(), digest, events };
        let sentence = |frame: &Frame| {
            let words = document.words_of_chars(frame.trigger.span());
            words.map(|words| document.sentence_of(words.start)).unwrap_or_default()
        };
        // In a digest, each incident has the text from its own first sentence to the next one's.
        let mut starts: Vec<_> = frames.iter().map(|frame| sentence(frame).start).collect();
        starts.sort_unstable();
        let part = |frame: &Frame| {
            let start = sentence(frame).start;
            let next = starts.get(starts.partition_point(|&it| it <= start));
            WordSpan::new(
                if start == starts[0] { 0 } else { start },
                next.copied().unwrap_or(document.words().len()),
            )
        };
        let framed = frames.iter().filter(|frame| !events::is_unreal(frame, extraction));
        let framed = framed.map(|frame| reader.report(frame, part(frame)));
        let lead = events::lead(extraction).map(|event| &event.trigger);
        let told = |frame: &Frame| match lead == Some(&frame.trigger) {
            true => WordSpan::new(0, document.words().len()),
            false => sentence(frame),
        };
        framed.chain(others.iter().map(|frame| reader.report(frame, told(frame)))).collect()
    }

    /// The coarse type, such as `storm`.
    pub(crate) fn kind(&self) -> &str {
        kind_of(&self.subtype)
    }
}

pub(crate) fn kind_of(subtype: &str) -> &str {
    subtype.split('.').next().unwrap_or_default()
}

struct Reader<'a> {
    extraction: &'a Extraction,
    places: Places<'a>,
    digest: u64,
    /// By the first word of their triggers.
    events: Vec<(usize, &'a Event)>,
}

impl Reader<'_> {
    fn report(&self, frame: &Frame, part: WordSpan) -> Report {
        let Extraction { source, document, .. } = self.extraction;
        let (roles, written) = (&frame.roles, source.date);
        let date: Option<Date> = roles.time.as_ref().and_then(|time| time.date.as_ref()?.parse().ok());
        let names_the_day = |time: &Mention| match date {
            Some(_) => day_of(time, document, written) == date,
            None => weekday_in(&time.text).is_some(),
        };
        let time = roles.time.as_ref().and_then(|time| self.best(time, names_the_day));
        let weekday = date.map(|date| date.weekday()).or_else(|| weekday_in(&time.as_ref()?.text));
        let weekday = weekday.map(|day| day.to_monday_zero_offset());
        let mut times =
            roles.time.iter().flat_map(|it| &it.evidence).filter_map(|it| document.words_of_chars(it.span()));
        let month_and_day = times.find_map(|span| month_and_day(&words(document, span)));
        let toll = roles.casualties.as_ref().map(|it| it.toll.clone()).unwrap_or_default();
        let casualties = Harm::ALL.map(|harm| {
            let states =
                |it: &Mention| toll_of(std::slice::from_ref(it), document).get(harm) == toll.get(harm);
            self.best(toll.get(harm).and(roles.casualties.as_ref())?, states)
        });
        let place = roles.place.as_ref().and_then(|place| {
            let quote = self.best(place, |it| place.value.contains(&it.text))?;
            Some(Quote { text: eventlens_formats::writers::printable(&place.value), ..quote })
        });
        let actors = roles
            .participant
            .iter()
            .flat_map(|all| all.evidence.iter().filter(|it| all.value.contains(&it.text)));
        let [places, participants] =
            [&roles.place, &roles.participant].map(|role| role.as_ref().map_or(&[][..], |it| &it.evidence));
        let places = places.iter().chain(self.places_of_events(part)).collect();
        let wording = Wording::of(document, part, Named { places, participants });
        let contents =
            (self.digest, &frame.subtype, frame.trigger.start, date, weekday, month_and_day, &toll, &wording);
        let contents = serde_json::json!((contents, place.as_ref().map(|it| &it.text))).to_string();
        Report {
            id: format!("r{:012x}", xxh3_64(contents.as_bytes()) >> 16),
            digest: self.digest,
            source: source.id.clone(),
            path: source.path.clone(),
            subtype: frame.subtype.clone(),
            trigger: self.quote(&frame.trigger),
            weekday,
            month_and_day,
            actors: actors.map(|actor| self.quote(actor)).collect(),
            written,
            date,
            time,
            place,
            toll,
            casualties,
            wording,
        }
    }

    fn places_of_events(&self, part: WordSpan) -> impl Iterator<Item = &Mention> {
        let events = self.events.iter().skip(self.events.partition_point(|it| it.0 < part.start));
        let arguments = events.take_while(move |it| it.0 < part.end).flat_map(|it| &it.1.arguments);
        arguments.filter(|it| ["place", "origin", "destination"].contains(&&*it.role)).map(|it| &it.mention)
    }

    /// The first mention that bears a value out, or else the first.
    fn best(&self, value: &FrameValue, bears_out: impl Fn(&Mention) -> bool) -> Option<Quote> {
        value.evidence.iter().find(|it| bears_out(it)).or(value.evidence.first()).map(|it| self.quote(it))
    }

    fn quote(&self, mention: &Mention) -> Quote {
        let place = self.places.at(mention.start);
        let (text, sentence) = (self.extraction.words_of(mention), self.extraction.sentence_at(mention));
        Quote { text, sentence, line: place.line, page: place.page }
    }
}
