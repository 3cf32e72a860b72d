//! Paraphrases that were made elsewhere, one a line.

use std::collections::HashMap;
use std::path::Path;

use eventlens_events::Mistake;
use eventlens_events::corpus::LabelledDocument;
use eventlens_events::mistake::read_text;
use eventlens_events::record::json_cause;
use serde::Deserialize;
use serde_json::Value;

use crate::Rewording;

const HELP: &str = r#"a line is {"id": ID, "text": "..."} or {"id": ID, "sentences": ["...", ...]}, with the id of a document"#;

#[derive(Deserialize)]
struct Line {
    #[serde(alias = "doc_key", alias = "doc_id")]
    id: Value,
    text: Option<String>,
    sentences: Option<Vec<String>>,
}

impl Rewording {
    /// Those of each document.
    pub fn read_all(path: &Path, documents: &[LabelledDocument]) -> Result<Vec<Vec<Self>>, Mistake> {
        let places =
            HashMap::<_, _>::from_iter(documents.iter().enumerate().map(|(at, it)| (it.id.as_str(), at)));
        let mut all = Vec::from_iter(documents.iter().map(|_| Vec::new()));
        for (number, line) in (1..).zip(read_text(path)?.lines()).filter(|(_, line)| !line.trim().is_empty())
        {
            let mistake = |cause: String| Mistake::new(path.display(), cause).on_line(number).help(HELP);
            let Line { id, text, sentences } =
                serde_json::from_str(line).map_err(|it| mistake(json_cause(&it)))?;
            let place = places.get(id.as_str().unwrap_or(&id.to_string()));
            let place = place.ok_or_else(|| mistake(format!("the corpus has no document {id}")))?;
            let rewording = sentences.map(Self::Sentences).or(text.map(Self::Whole));
            all[*place]
                .push(rewording.ok_or_else(|| mistake("it has neither `text` nor `sentences`".into()))?);
        }
        if all.iter().all(Vec::is_empty) {
            return Err(Mistake::new(path.display(), "it holds no paraphrases").help(HELP));
        }
        Ok(all)
    }
}
