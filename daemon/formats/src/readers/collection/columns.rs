//! Which columns or fields hold a record's text, name and date.

use crate::readers::ReadOptions;
use crate::writers::printable;

#[derive(Clone, Copy)]
pub enum Field {
    Text,
    Id,
    Date,
}

/// Places in a header.
#[derive(Clone, Copy)]
pub struct Columns {
    pub text: usize,
    pub id: Option<usize>,
    pub date: Option<usize>,
}

impl Field {
    /// The likeliest first, as [`plain`] spells them.
    fn usual_names(self) -> &'static str {
        match self {
            Self::Text => {
                "text fulltext articletext bodytext maintext body articlebody content contents article story \
                 document narrative report message description summary abstract notes sentence"
            }
            Self::Id => "id docid documentid articleid recordid reportid uid uuid guid url link filename",
            Self::Date => {
                "date published datepublished publishedat publisheddate publishdate publicationdate pubdate \
                 articledate reportdate eventdate datetime timestamp created createdat"
            }
        }
    }

    fn option(self, options: &ReadOptions) -> (&'static str, Option<&str>) {
        match self {
            Self::Text => ("--text-column", options.text_column.as_deref()),
            Self::Id => ("--id-column", options.id_column.as_deref()),
            Self::Date => ("--date-column", options.date_column.as_deref()),
        }
    }

    /// Which of these names is the usual one for this field.
    pub fn among<'a>(self, names: impl Iterator<Item = &'a str>) -> Option<usize> {
        let names: Vec<_> = names.map(plain).collect();
        self.usual_names().split(' ').find_map(|usual| names.iter().position(|name| name == usual))
    }

    /// The name that the user gave, or else the usual one.
    pub fn find(self, names: &[String], options: &ReadOptions) -> Option<usize> {
        let Some(wanted) = self.option(options).1 else {
            return self.among(names.iter().map(String::as_str));
        };
        let alike = || names.iter().position(|name| plain(name) == plain(wanted));
        names.iter().position(|name| name == wanted).or_else(alike)
    }

    fn missing(self, names: &[String], options: &ReadOptions) -> String {
        let short = |name: &String| format!("{:?}", printable(&name.chars().take(40).collect::<String>()));
        let known = names.iter().take(20).map(short).collect::<Vec<_>>().join(", ");
        match self.option(options) {
            (option, Some(wanted)) => format!("`{option}` names {wanted:?}, which is not among {known}"),
            (option, None) => format!("there is no \"text\" among {known}; name the text with `{option}`"),
        }
    }
}

impl Columns {
    /// Only the text is needed: a record of JSONL may leave out its other fields.
    pub fn find(names: &[String], options: &ReadOptions) -> Result<Self, String> {
        let text = Field::Text.find(names, options).ok_or_else(|| Field::Text.missing(names, options))?;
        Ok(Self { text, id: Field::Id.find(names, options), date: Field::Date.find(names, options) })
    }

    /// What to say if the user named a column that is not here.
    pub fn check_named(self, names: &[String], options: &ReadOptions) -> Result<(), String> {
        let mut fields = [(Field::Id, self.id), (Field::Date, self.date)].into_iter();
        match fields.find(|(field, place)| place.is_none() && field.option(options).1.is_some()) {
            Some((field, _)) => Err(field.missing(names, options)),
            None => Ok(()),
        }
    }
}

/// "Article Text" and "article_text" are one name.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
