//! The user's corrections of the table: finding the reports that a stored one means, and making a new one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use eventlens_corrections::{Corrections, FILE_NAME, IncidentAction, IncidentCorrection, QuotedReport};
use eventlens_events::Mistake;
use eventlens_plugin_api::{self as api, CorrectIncidents, FixedValue};
use jiff::Timestamp;

use super::graph::NodeId;
use super::{Origin, Table};
use crate::report::{sorted, terms};
use crate::{fix, name_of, named};

/// A stored correction with the reports that it now means.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Decision {
    pub stored: IncidentCorrection,
    /// The reports that stay in the row, and those that a split takes out.
    pub sides: [Vec<NodeId>; 2],
}

/// By time, and then by id.
pub(crate) type Decisions = BTreeMap<(Timestamp, String), Decision>;

impl Decision {
    /// Whether the reports of each side belong together.
    pub fn binds(&self) -> bool {
        matches!(self.stored.action, IncidentAction::Merge | IncidentAction::Split)
    }

    /// A fix goes with the earliest of its reports, should they part.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.sides.iter().flatten().copied().take(if self.binds() { usize::MAX } else { 1 })
    }

    pub fn divides(&self, one: &[NodeId], other: &[NodeId]) -> bool {
        let has = |side: usize, nodes: &[NodeId]| self.sides[side].iter().any(|node| nodes.contains(node));
        has(0, one) && has(1, other) || has(1, one) && has(0, other)
    }
}

/// A stored correction as the API gives it.
pub fn described(folder: &Path, stored: &IncidentCorrection) -> api::IncidentCorrection {
    let value = |(field, value): (&String, &String)| {
        Some(FixedValue { field: named(field).ok()?, value: value.clone() })
    };
    let source = |it: &QuotedReport| {
        it.record.clone().filter(|it| !it.starts_with(':')).unwrap_or_else(|| it.document.clone())
    };
    api::IncidentCorrection {
        id: stored.id.clone(),
        action: named(&name_of(stored.action)).unwrap_or_default(),
        values: stored.values.iter().filter_map(value).collect(),
        path: folder.join(FILE_NAME).display().to_string(),
        sources: stored.reports.iter().map(source).collect(),
        sentence: stored.reports.first().map(|it| it.sentence.clone()).unwrap_or_default(),
    }
}

impl Table {
    /// Takes these in the place of all earlier ones.
    pub fn set_corrections<'a>(
        &mut self,
        all: impl IntoIterator<Item = &'a Corrections>,
    ) -> Result<(), Mistake> {
        let mut stored = Vec::new();
        for corrections in all {
            for correction in corrections.incidents() {
                let cause = |cause| format!("correction {}: {cause}", correction.id);
                let mistake = |it| Mistake::new(corrections.folder().join(FILE_NAME).display(), cause(it));
                correction
                    .values
                    .iter()
                    .try_for_each(|(field, value)| fix::checked(named(field)?, value).map(drop))
                    .map_err(mistake)?;
                stored.push((corrections.folder().to_owned(), correction.clone()));
            }
        }
        self.stored = stored;
        Ok(())
    }

    /// The oldest first.
    pub fn corrections(&self) -> Vec<api::IncidentCorrection> {
        let mut stored = Vec::from_iter(&self.stored);
        stored.sort_by_key(|(_, it)| (it.at, &it.id));
        stored.into_iter().map(|(folder, it)| described(folder, it)).collect()
    }

    pub(super) fn decide(&self) -> Decisions {
        let decision = |(folder, stored): &(PathBuf, IncidentCorrection)| {
            let side = |apart| {
                stored
                    .reports
                    .iter()
                    .filter(move |it| it.apart == apart)
                    .filter_map(|it| self.find(folder, it))
                    .collect()
            };
            (
                (stored.at, stored.id.clone()),
                Decision { stored: stored.clone(), sides: [false, true].map(side) },
            )
        };
        self.stored.iter().map(decision).collect()
    }

    /// A document that has moved is known by its text. One that was edited must still tell of the quoted sentence.
    fn find(&self, folder: &Path, quoted: &QuotedReport) -> Option<NodeId> {
        let sentence = sorted(terms(&quoted.sentence).into_iter().flat_map(|it| self.aliases.terms_for(it)));
        let fit = |node: NodeId| self.graph[node].profile.mentions(&sentence);
        let unedited =
            u64::from_str_radix(&quoted.digest, 16).ok().and_then(|digest| self.by_digest.get(&digest));
        let origin = Origin { file: folder.join(&quoted.document), record: quoted.record.clone() };
        let nodes = unedited.or(self.documents.get(&origin))?.iter().copied();
        // The only report left in a digest may be of another of its incidents.
        let is_sole = unedited.is_some_and(|it| it.len() == 1) && !quoted.among_others;
        let is_quoted = |node: NodeId| self.graph[node].report().trigger.sentence == quoted.sentence;
        let nodes = nodes.filter(|&node| is_sole || is_quoted(node) || 2 * fit(node) > sentence.len());
        nodes.max_by_key(|&node| (is_quoted(node), fit(node), self.graph[node].order()))
    }

    /// Checks a correction and stores it, in the folder that `folder_for` gives for its first document.
    pub fn correct(
        &self,
        request: &CorrectIncidents,
        folder_for: impl FnOnce(&Path) -> Result<PathBuf, Mistake>,
    ) -> Result<api::IncidentCorrection, Mistake> {
        let refused = |cause| Mistake::new(format!("cannot {}", name_of(request.action)), cause);
        let action = named(&name_of(request.action)).map_err(refused)?;
        let checked = |it: &FixedValue| Ok((name_of(it.field), fix::checked(it.field, &it.value)?));
        let values: BTreeMap<_, _> =
            request.values.iter().map(checked).collect::<Result<_, String>>().map_err(refused)?;
        if values.is_empty() == (action == IncidentAction::Fix) {
            return Err(refused("a fix needs values, such as dead=12, and nothing else takes any".into()));
        }
        let reports = self.targets(action, &request.targets).map_err(refused)?;
        let folder = folder_for(&self.graph[reports[0].0].first().0.file)?;
        let quoted = |&(node, apart): &(NodeId, bool)| {
            let (origin, report) = self.graph[node].first();
            QuotedReport {
                document: QuotedReport::name_in(&folder, &origin.file),
                record: origin.record.clone(),
                digest: format!("{:016x}", report.digest),
                sentence: report.trigger.sentence.clone(),
                among_others: self.by_digest[&report.digest].len() > 1,
                apart,
            }
        };
        let latest = self.stored.iter().map(|(_, it)| it.at).max();
        let stored = IncidentCorrection::new(action, values, reports.iter().map(quoted).collect(), latest);
        Corrections::update(&folder, |corrections| {
            corrections.add_incident(stored.clone());
            Ok(described(&folder, &stored))
        })
    }

    /// Takes a correction out of its file.
    pub fn undo(&self, id: &str) -> Result<Option<api::IncidentCorrection>, Mistake> {
        let Some((folder, _)) = self.stored.iter().find(|(_, it)| it.id == id) else { return Ok(None) };
        Corrections::update(folder, |corrections| {
            Ok(corrections.undo_incident(id).map(|it| described(folder, &it)))
        })
    }

    /// The reports of the named rows, each with whether a split takes it out.
    fn targets(&self, action: IncidentAction, names: &[String]) -> Result<Vec<(NodeId, bool)>, String> {
        let named: Vec<NodeId> = names.iter().map(|name| self.target(name)).collect::<Result<_, _>>()?;
        let mut rows = Vec::from_iter(named.iter().map(|node| self.row_of[node]));
        rows.sort_by_key(|row| self.graph[*row].order());
        rows.dedup();
        let members = rows.iter().flat_map(|row| &self.rows[row].members);
        let reports = Vec::from_iter(
            members.map(|node| (*node, action == IncidentAction::Split && named.contains(node))),
        );
        match (action, rows.len()) {
            (IncidentAction::Merge, ..2) => Err("name two or more rows that are not yet one".into()),
            (IncidentAction::Merge, _) => Ok(reports),
            (_, 0 | 2..) => Err("name one row, or reports of one row".into()),
            _ if reports.iter().all(|it| it.1) => {
                Err("that would leave the row no report; exact copies stay together".into())
            }
            _ => Ok(reports),
        }
    }

    fn target(&self, name: &str) -> Result<NodeId, String> {
        if let Some(node) = self.graph.named(name) {
            return Ok(node);
        }
        let is_named = |(origin, report): (&Origin, &std::sync::Arc<crate::Report>)| {
            report.source == name || origin.file == Path::new(name)
        };
        let nodes = Vec::from_iter(self.graph.all().filter(|(_, node)| node.copies.iter().any(is_named)));
        match nodes[..] {
            [] => Err(format!("{name:?} is no row of the table and no document with an incident")),
            [(node, _)] => Ok(node),
            _ => {
                let choices = nodes
                    .iter()
                    .take(5)
                    .map(|(_, it)| format!("{} ({})", it.report().id, it.report().trigger.text));
                Err(format!(
                    "{name:?} has {} reports; name one by its id: {}",
                    nodes.len(),
                    Vec::from_iter(choices).join(", ")
                ))
            }
        }
    }
}
