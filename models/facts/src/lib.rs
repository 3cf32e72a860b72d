//! Days and tolls from the words that state them, in English, Hindi and Bengali. No model runs here: the
//! model says which words matter, and these rules say what they come to.

pub mod dates;
mod day;
mod number;
mod tense;
mod toll;
pub mod words;

use eventlens_events::{Document, Event, Frame};
pub use jiff::civil::Date;

pub use self::day::{day_of, month_and_day, weekday_in};
pub use self::number::number_at;
pub use self::toll::{harm_of, is_number, toll_in, toll_of};

/// Sets a frame's date and toll from their evidence. `written` is the document's date.
pub fn complete_frame(frame: &mut Frame, document: &Document, written: Option<Date>) {
    if let Some(time) = &mut frame.roles.time {
        // The date must be that of the words shown beside it, so they are asked first.
        let (shown, others): (Vec<_>, Vec<_>) =
            time.evidence.iter().partition(|it| time.value.contains(&it.text));
        let date = shown.into_iter().chain(others).find_map(|it| day_of(it, document, written));
        time.date = date.map(|date| date.to_string());
    }
    if let Some(casualties) = &mut frame.roles.casualties {
        casualties.toll = toll_of(&casualties.evidence, document);
    }
}

/// Sets each event's date from its `time` argument.
pub fn date_events(events: &mut [Event], document: &Document, written: Option<Date>) {
    for event in events {
        let mut times = event.arguments.iter().filter(|argument| argument.role.eq_ignore_ascii_case("time"));
        let date = times.find_map(|time| day::day_of_event(&time.mention, Some(event), document, written));
        event.date = date.map(|date| date.to_string());
    }
}
