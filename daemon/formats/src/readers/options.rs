//! What users can tell the readers.

use serde::{Deserialize, Serialize};

use crate::{Date, Language, dates};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[command(next_help_heading = "Reading")]
pub struct ReadOptions {
    /// The column or field of a collection that holds the text [default: text, body, content...]
    #[arg(long, value_name = "NAME")]
    pub text_column: Option<String>,

    /// The one that names each document [default: id, url...]
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,

    /// The one that dates each document [default: date, published...]
    #[arg(long, value_name = "NAME")]
    pub date_column: Option<String>,

    /// Give every document this date, such as 2024-03-15
    #[arg(long, value_parser = |value: &str| dates::parse(value, None))]
    pub date: Option<Date>,

    /// How documents mean a date such as 03/04/2024
    #[arg(long, value_enum, value_name = "ORDER")]
    pub date_order: Option<dates::Order>,

    /// Take every document to be in this language [default: tell from its text]
    #[arg(long, value_enum)]
    pub language: Option<Language>,
}

impl ReadOptions {
    /// These options, with the others' where these say nothing.
    pub fn or(self, others: Self) -> Self {
        Self {
            text_column: self.text_column.or(others.text_column),
            id_column: self.id_column.or(others.id_column),
            date_column: self.date_column.or(others.date_column),
            date: self.date.or(others.date),
            date_order: self.date_order.or(others.date_order),
            language: self.language.or(others.language),
        }
    }
}
