//! The user's other names for places and actors, and which place lies in which.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use eventlens_events::{Document, Mistake};
use eventlens_formats::readers::read_table;

use crate::report::{Term, folded, terms};

const NAME: &[&str] = &["canonical", "canonical name", "name", "place"];
const ALIAS: &[&str] = &["alias", "aliases", "also", "aka", "name", "place"];
const PARENT: &[&str] = &["parent", "parent place", "within", "in", "country"];

/// A name as its folded words.
type Key = Vec<String>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aliases {
    /// The name to show for each name and alias.
    names: HashMap<Key, String>,
    parents: HashMap<Key, String>,
    /// The terms of the name that each alias of one word stands for.
    terms: HashMap<Term, Vec<Term>>,
    longest: usize,
}

fn key_of(text: &str) -> Key {
    words_of(text).into_iter().map(|word| word.0).collect()
}

/// Each word, folded, with its bytes.
fn words_of(text: &str) -> Vec<(String, Range<usize>)> {
    let document = Document::new(text);
    let word = |it: usize| (folded(&document.spelling(it)).replace('.', ""), document.words()[it].range());
    (0..document.words().len()).map(word).filter(|word| word.0.starts_with(char::is_alphanumeric)).collect()
}

impl Aliases {
    /// Adds a table with the columns `name`, `alias` and `parent`. Either of the last two may be left out.
    pub fn read(&mut self, path: &Path) -> Result<(), Mistake> {
        let mistake = |cause: String| Mistake::new(path.display(), cause);
        let table = read_table(path, &[NAME, ALIAS, PARENT].concat())?;
        let column = |names: &[&str], taken| {
            names
                .iter()
                .filter_map(|name| table.header.iter().position(|it| it == name))
                .find(|&it| Some(it) != taken)
        };
        let name = column(NAME, None);
        let (alias, parent) = (column(ALIAS, name), column(PARENT, name));
        if name.is_none() || alias.or(parent).is_none() {
            let mistake = mistake("this table has no header that names its columns".into());
            return Err(mistake
                .help("start it with `name,alias,parent`, and then rows such as `Mumbai,Bombay,India`"));
        }
        for (line, cells) in &table.rows {
            let cell = |column: Option<usize>| column.and_then(|it| cells.get(it)).map_or("", String::as_str);
            self.add(cell(name), cell(alias), cell(parent)).map_err(|cause| mistake(cause).on_line(*line))?;
        }
        Ok(())
    }

    /// `aliases` are divided by `|` or `;`.
    pub fn add(&mut self, name: &str, aliases: &str, parent: &str) -> Result<(), String> {
        let mut aliases = aliases.split(['|', ';']).map(str::trim).filter(|it| !key_of(it).is_empty());
        // "alias,name,parent" has no name for a place that needs no other.
        let name = Some(name).filter(|it| !key_of(it).is_empty()).or_else(|| aliases.next());
        let name = self.declare(name.ok_or("this row has no name")?);
        aliases.try_for_each(|alias| self.add_alias(alias, &name))?;
        if key_of(parent).is_empty() {
            return Ok(());
        }
        let parent = self.declare(parent);
        self.add_parent(&name, parent)
    }

    fn declare(&mut self, name: &str) -> String {
        let key = key_of(name);
        self.longest = self.longest.max(key.len());
        self.names.entry(key).or_insert_with(|| name.trim().to_owned()).clone()
    }

    fn add_alias(&mut self, alias: &str, name: &str) -> Result<(), String> {
        let (earlier, key) = (self.declare(alias), key_of(alias));
        if earlier == name {
            return Ok(());
        } else if key_of(&earlier) != key {
            return Err(format!(
                "{alias:?} is already an alias of {earlier:?}, so it cannot be one of {name:?}"
            ));
        } else if self.lineage(name).contains(&earlier) {
            return Err(format!("{name:?} lies in {alias:?}, so it cannot also be called that"));
        }
        self.names.insert(key.clone(), name.into());
        if let ([term], 1) = (&terms(alias)[..], key.len()) {
            self.terms.insert(*term, terms(name));
        }
        self.parents.remove(&key).map_or(Ok(()), |parent| self.add_parent(name, parent))
    }

    fn add_parent(&mut self, name: &str, parent: String) -> Result<(), String> {
        let parent = self.shown(&parent).to_owned();
        match self.lineage(name).get(1) {
            Some(earlier) if *earlier != parent => {
                Err(format!("{name:?} is already in {earlier:?}, so it cannot be in {parent:?}"))
            }
            // A city state is its own country.
            _ if parent == name => Ok(()),
            _ if self.lineage(&parent).iter().any(|it| it == name) => {
                Err(format!("{name:?} and {parent:?} would each lie in the other"))
            }
            _ => {
                self.parents.insert(key_of(name), parent);
                Ok(())
            }
        }
    }

    /// A name may have become an alias after others were made its aliases.
    fn shown<'a>(&'a self, name: &'a str) -> &'a str {
        let next =
            |name: &&'a str| self.names.get(&key_of(name)).map(String::as_str).filter(|next| next != name);
        std::iter::successors(Some(name), next).last().unwrap_or(name)
    }

    /// A name, and then each place round it.
    pub(crate) fn lineage(&self, name: &str) -> Vec<String> {
        let mut lineage = vec![self.shown(name).to_owned()];
        while let Some(parent) =
            lineage.last().and_then(|it| self.parents.get(&key_of(it))).map(|it| self.shown(it))
        {
            if lineage.iter().any(|it| it == parent) {
                break;
            }
            lineage.push(parent.to_owned());
        }
        lineage
    }

    /// The known names in a text, each as long as it can be.
    fn found(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let (keys, places): (Key, Vec<_>) =
            if self.names.is_empty() { Default::default() } else { words_of(text).into_iter().unzip() };
        let (mut found, mut start) = (Vec::new(), 0);
        while start < keys.len() {
            let ends = (start + 1..=keys.len().min(start + self.longest)).rev();
            let name = ends.into_iter().find_map(|end| Some((end, self.names.get(&keys[start..end])?)));
            // "US" is a country, and "us" is not.
            let name = name.filter(|_| {
                keys[start].len() > 2 || !text[places[start].clone()].starts_with(char::is_lowercase)
            });
            found
                .extend(name.map(|(end, name)| (places[start].start..places[end - 1].end, self.shown(name))));
            start = name.map_or(start + 1, |it| it.0);
        }
        found
    }

    /// A text with each alias replaced.
    pub(crate) fn replace(&self, text: &str) -> String {
        let mut text_with_names = text.to_owned();
        self.found(text)
            .into_iter()
            .rev()
            .for_each(|(bytes, name)| text_with_names.replace_range(bytes, name));
        text_with_names
    }

    /// The lineage of the narrowest known place in a text.
    pub(crate) fn within(&self, text: &str) -> Vec<String> {
        self.found(text)
            .into_iter()
            .rev()
            .map(|(_, name)| self.lineage(name))
            .max_by_key(Vec::len)
            .unwrap_or_default()
    }

    pub fn knows(&self, text: &str) -> bool {
        !self.found(text).is_empty()
    }

    /// Whether a text has some words, or names a place that lies in them.
    pub fn matches(&self, text: &str, wanted: &str) -> bool {
        let mut words = key_of(&self.replace(text));
        words.extend(
            self.found(text).into_iter().flat_map(|(_, name)| self.lineage(name)).flat_map(|it| key_of(&it)),
        );
        key_of(&self.replace(wanted)).iter().all(|word| words.contains(word))
    }

    pub(crate) fn terms_for(&self, term: Term) -> Vec<Term> {
        self.terms.get(&term).cloned().unwrap_or_else(|| vec![term])
    }
}
