//! What a corpus's labels mean in an ontology, and what the corpus says nothing about.

use std::collections::{BTreeMap, BTreeSet};

use eventlens_events::Ontology;
use eventlens_events::corpus::LabelledDocument;
use eventlens_events::ontology::UnknownType;

pub(super) struct Mapping {
    labels: BTreeMap<String, Meaning>,
    /// The types that the corpus labels. Its other words are negatives for these alone.
    pub known_types: Vec<usize>,
}

/// What one of the corpus's event labels stands for.
#[derive(Default)]
pub(super) struct Meaning {
    /// It is one of these types, or none of the known ones if this is empty.
    pub types: Vec<usize>,
    /// If the type is certain, the corpus's roles for each of its roles. A role with none is unlabelled.
    pub roles: Vec<Vec<String>>,
}

impl Mapping {
    pub fn new(
        corpus: &str,
        documents: &[LabelledDocument],
        ontology: &Ontology,
    ) -> Result<Self, UnknownType> {
        let mut roles_by_label = BTreeMap::<&str, BTreeSet<&str>>::new();
        for event in documents.iter().flat_map(|document| &document.events) {
            let roles = event.arguments.iter().flatten().map(|argument| argument.role.as_str());
            roles_by_label.entry(&event.event_type).or_default().extend(roles);
        }
        let all = || 0..ontology.types.len();
        let borrowing: BTreeSet<_> =
            all().filter(|&index| ontology.types[index].from.names_corpus(corpus)).collect();
        let is_own = corpus == ontology.name;
        let mut known_types: BTreeSet<_> =
            all().filter(|index| is_own || borrowing.contains(index)).collect();
        let mut labels = BTreeMap::new();
        for (label, seen_roles) in roles_by_label {
            let by_name = ontology.type_index(label);
            let is_named = by_name.is_ok();
            let types: Vec<_> = match by_name {
                Ok(index) => vec![index],
                Err(unknown) if borrowing.is_empty() => return Err(unknown),
                Err(_) => all().filter(|&index| ontology.types[index].from.matches(corpus, label)).collect(),
            };
            let roles = if let [only] = types[..] { &ontology.types[only].roles[..] } else { &[] };
            let roles = roles.iter().map(|role| {
                let borrowed = seen_roles.iter().copied().filter(|seen| role.from.matches(corpus, seen));
                let own = (is_named && (is_own || seen_roles.contains(&*role.name))).then_some(&*role.name);
                borrowed.chain(own).map(str::to_owned).collect()
            });
            known_types.extend(&types);
            labels.insert(label.to_owned(), Meaning { roles: roles.collect(), types });
        }
        Ok(Self { labels, known_types: known_types.into_iter().collect() })
    }

    /// The label must be one of the documents'.
    pub fn meaning(&self, label: &str) -> &Meaning {
        &self.labels[label]
    }
}

#[cfg(test)]
mod tests {
    use eventlens_events::CharSpan;
    use eventlens_events::corpus::{LabelledArgument, LabelledEvent};

    use super::*;

    const ONTOLOGY: &str = r#"
        roles.time = { question = "When?", from = ["other:When"] }
        [types.die]
        description = "Someone dies."
        from = ["old:Life.Die.*", "old:Harm"]
        roles.victim = { question = "Who?", from = ["old:Victim"] }
        [types.injure]
        description = "Someone is hurt."
        from = ["old:Harm"]
        [types.flood]
        description = "Water covers land."
    "#;

    fn mapping(corpus: &str, labels: &[&str]) -> Result<Mapping, UnknownType> {
        let span = CharSpan::new(0, 1);
        let event = |&label: &&str| {
            LabelledEvent::new(label, span, Some(vec![LabelledArgument::new("Victim", span)]))
        };
        let document = LabelledDocument { events: labels.iter().map(event).collect(), ..Default::default() };
        Mapping::new(corpus, &[document], &Ontology::parse("test", ONTOLOGY).unwrap())
    }

    #[test]
    fn a_corpus_teaches_only_what_it_labels() {
        let mapping = mapping("old", &["Life.Die.Violent", "Harm", "Speak"]).unwrap();
        assert_eq!(mapping.known_types, [0, 1]);
        assert_eq!(mapping.meaning("Life.Die.Violent").roles, [vec!["Victim".to_owned()], vec![]]);
        assert_eq!(mapping.meaning("Harm").types, [0, 1]);
        assert!(mapping.meaning("Harm").roles.is_empty() && mapping.meaning("Speak").types.is_empty());
    }

    #[test]
    fn a_corpus_that_no_type_names_must_use_the_ontologys_names() {
        assert_eq!(mapping("mine", &["flood"]).unwrap().known_types, [2]);
        assert!(
            mapping("mine", &["flod"]).is_err_and(|error| error.to_string().contains("nearest is \"flood\""))
        );
    }
}
