//! The default aggregator, whose values are made of the document's own words.

use eventlens_events::{Document, FrameRoles, FrameValue};

use crate::{Account, Aggregator, AggregatorError, distinct};

pub struct Grounded;

impl Aggregator for Grounded {
    fn aggregate(&self, document: &Document, account: &Account) -> Result<FrameRoles, AggregatorError> {
        let values = account.mentions.each_ref().map(|mentions| {
            let chosen = distinct(document, mentions).into_iter().take(2);
            (!mentions.is_empty()).then(|| FrameValue {
                value: Vec::from_iter(chosen.map(|it| document.quote(it.words))).join(", "),
                evidence: mentions.iter().map(|it| document.mention(it.words)).collect(),
                ..FrameValue::default()
            })
        });
        Ok(values.into())
    }
}
