//! What the full-text index holds for an event: its words, and marks for its type, roles, date and score, so
//! that any mix of filters is one search. Terms are letters and digits only, so no text is ever syntax.

use eventlens_plugin_api::Query;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use xxhash_rust::xxh3::xxh3_64;

use super::IndexedEvent;
use super::days::{self, Days};

/// An event is marked with each of these that its score reaches.
const SCORE_LEVELS: [f32; 8] = [0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 1.0];

/// A text's words, without case or accents.
pub fn words(text: &str) -> Vec<String> {
    let is_dropped =
        |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}');
    let plain: String = text.nfkd().filter(|c| !is_dropped(c)).flat_map(char::to_lowercase).collect();
    let words = plain.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

pub fn of_event(IndexedEvent { event, sentence, .. }: &IndexedEvent) -> String {
    let mut terms = marked("w", sentence);
    terms.extend(type_marks(&event.event_type));
    terms.extend(levels(event.score));
    terms.extend(days::terms_of(event.date.as_deref()));
    for argument in &event.arguments {
        let role = role_mark(&argument.role);
        for mention in argument.mentions() {
            terms.extend(["w", "a", &role].iter().flat_map(|mark| marked(mark, &mention.text)));
        }
        terms.push(role);
    }
    terms.join(" ")
}

/// An FTS5 expression that matches at least the events that a query does. `None` stands for all.
pub fn of_query(query: &Query) -> Option<String> {
    let all =
        |terms: Vec<String>| Vec::from_iter(terms.iter().map(|term| format!("\"{term}\""))).join(" AND ");
    let mut terms = marked("w", &query.words);
    terms.extend(query.min_score.and_then(|least| levels(least).last()));
    for filter in &query.roles {
        let role = filter.role.as_deref().map(role_mark);
        terms.extend(marked(role.as_deref().unwrap_or("a"), &filter.text));
        terms.extend(role);
    }
    let mut conditions = vec![all(terms)];
    let types = Vec::from_iter(query.types.iter().map(|name| all(vec![type_mark(name)])));
    if !types.is_empty() {
        conditions.push(format!("({})", types.join(" OR ")));
    }
    conditions.retain(|condition| !condition.is_empty());
    (!conditions.is_empty()).then(|| conditions.join(" AND "))
}

/// Narrows an expression to exactly the events of some days.
pub fn within(expression: Option<String>, days: Option<&Days>) -> Option<String> {
    let days = days.map(|days| format!("({})", days.terms().join(" OR ")));
    expression.into_iter().chain(days).reduce(|others, days| format!("{others} AND {days}"))
}

fn marked(mark: &str, text: &str) -> Vec<String> {
    words(text).iter().map(|word| format!("{mark}{word}")).collect()
}

/// One for each filter that matches the type, so that the index alone can count a type's events.
fn type_marks(event_type: &str) -> Vec<String> {
    let parts = Vec::from_iter(event_type.split('.'));
    (1..=parts.len()).flat_map(|length| parts.windows(length)).map(|run| type_mark(&run.join("."))).collect()
}

fn type_mark(name: &str) -> String {
    format!("t{:x}", xxh3_64(name.to_lowercase().as_bytes()))
}

fn role_mark(role: &str) -> String {
    format!("r{}0", words(role).concat())
}

fn levels(score: f32) -> impl Iterator<Item = String> {
    (0..SCORE_LEVELS.partition_point(|&level| level <= score)).map(|level| format!("s{level}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_punctuation_do_not_count() {
        assert_eq!(words("São PAULO’s \"cafe\u{301}\"* भूकंप।"), ["sao", "paulo", "s", "cafe", "भूकंप"]);
    }
}
