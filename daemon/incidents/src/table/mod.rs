//! The table, kept up to date a document at a time.

mod decisions;
mod graph;
mod grouping;
mod postings;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eventlens_corrections::{IncidentAction, IncidentCorrection};
use eventlens_plugin_api::Incident;

pub use self::decisions::described;
use self::decisions::{Decision, Decisions};
pub(crate) use self::graph::Node;
use self::graph::{Graph, NodeId};
use crate::{Aliases, Report, row};

/// A row names no more than this many that may be the same.
const MOST_DOUBTS: usize = 5;

/// Which document, as corrections name it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Origin {
    file: PathBuf,
    record: Option<String>,
}

impl Origin {
    fn new(file: &Path, shown_path: &str, id: &str) -> Self {
        let record = Some(id.strip_prefix(shown_path).unwrap_or(id)).filter(|record| !record.is_empty());
        Self { file: file.into(), record: record.map(String::from) }
    }
}

pub(crate) struct Row {
    /// The earliest first. The row is known by that one.
    members: Vec<NodeId>,
    /// Without its evidence and its doubts, which are added when it is shown.
    pub summary: Incident,
    is_rejected: bool,
}

/// Rows show what has been added and removed once [`Table::settle`] has been called.
#[derive(Default)]
pub struct Table {
    aliases: Arc<Aliases>,
    graph: Graph,
    documents: HashMap<Origin, Vec<NodeId>>,
    by_digest: HashMap<u64, Vec<NodeId>>,
    stored: Vec<(PathBuf, IncidentCorrection)>,
    decisions: Decisions,
    rows: HashMap<NodeId, Row>,
    row_of: HashMap<NodeId, NodeId>,
    /// Reports wait here to be linked, since their folders may yet bring other aliases.
    arrived: Vec<(Origin, Arc<Report>)>,
}

/// The ids of rows.
#[derive(Debug, Default, PartialEq)]
pub struct Changes {
    pub changed: BTreeSet<String>,
    pub removed: BTreeSet<String>,
}

impl Table {
    pub fn new(aliases: Aliases) -> Self {
        Self { aliases: aliases.into(), ..Self::default() }
    }

    /// The same reports and corrections, linked anew.
    pub fn with_aliases(&self, aliases: Aliases) -> Self {
        let linked = self.graph.all().flat_map(|(_, node)| node.copies.clone());
        let arrived = linked.chain(self.arrived.iter().cloned()).collect();
        Self { stored: self.stored.clone(), arrived, ..Self::new(aliases) }
    }

    pub fn aliases(&self) -> &Aliases {
        &self.aliases
    }

    /// `file` is the absolute path of the document that the report is from.
    pub fn add(&mut self, file: &Path, report: Report) {
        self.arrived.push((Origin::new(file, &report.path, &report.source), report.into()));
    }

    fn link_arrivals(&mut self) {
        for (origin, report) in std::mem::take(&mut self.arrived) {
            let digest = report.digest;
            let node = self.graph.add(origin.clone(), report, &self.aliases);
            for nodes in
                [self.documents.entry(origin).or_default(), self.by_digest.entry(digest).or_default()]
            {
                nodes.extend((!nodes.contains(&node)).then_some(node));
            }
        }
    }

    /// Removes the reports of the document with this id in a file.
    pub fn remove(&mut self, file: &str, id: &str) {
        self.link_arrivals();
        let origin = Origin::new(file.as_ref(), file, id);
        for id in self.documents.remove(&origin).unwrap_or_default() {
            let Some(node) = self.graph.remove(id, &origin) else { continue };
            let mut others = self.by_digest.remove(&node.profile.digest).unwrap_or_default();
            others.retain(|&other| other != id);
            self.by_digest.extend((!others.is_empty()).then_some((node.profile.digest, others)));
        }
    }

    /// Makes anew the rows that a change may bear on, and no others.
    pub fn settle(&mut self) -> Changes {
        self.link_arrivals();
        let earlier = std::mem::take(&mut self.decisions);
        let decisions = self.decide();
        for (these, those) in [(&earlier, &decisions), (&decisions, &earlier)] {
            let changed = these.iter().filter(|(key, decision)| those.get(key) != Some(decision));
            self.graph.touched.extend(changed.flat_map(|(_, decision)| decision.nodes()));
        }
        let mut decided = HashMap::<NodeId, Vec<&Decision>>::new();
        decisions
            .values()
            .for_each(|it| it.nodes().for_each(|node| decided.entry(node).or_default().push(it)));
        let bearing_on = |nodes: &[NodeId]| {
            let mut all =
                Vec::from_iter(nodes.iter().filter_map(|node| decided.get(node)).flatten().copied());
            all.sort_by_key(|&it| std::cmp::Reverse((it.stored.at, &it.stored.id)));
            all.dedup_by_key(|it| &it.stored.id);
            all
        };
        let (touched, mut seen, mut groups) =
            (std::mem::take(&mut self.graph.touched), HashSet::new(), Vec::new());
        for &start in touched.iter().filter(|&&node| self.graph.get(node).is_some()) {
            let component = self.component(start, &decided, &mut seen);
            groups.extend(grouping::groups(&self.graph, component.clone(), &bearing_on(&component)));
        }
        let old_rows =
            seen.iter().chain(&touched).filter_map(|node| self.rows.remove(&self.row_of.remove(node)?));
        let mut old: HashMap<_, _> = old_rows
            .filter(|row| !row.is_rejected)
            .map(|row| (row.summary.id.clone(), row.summary))
            .collect();
        let mut changed = Vec::new();
        for members in groups {
            let stored = Vec::from_iter(bearing_on(&members).into_iter().rev().map(|it| &it.stored));
            let summary = row::summary(&self.nodes(&members), &stored, &self.aliases);
            let is_rejected = stored.iter().any(|it| it.action == IncidentAction::Reject);
            let is_touched = members.iter().any(|node| touched.contains(node));
            let is_as_before = !is_rejected && old.remove(&summary.id).as_ref() == Some(&summary);
            changed.extend((is_touched || !is_as_before).then_some(members[0]));
            self.row_of.extend(members.iter().map(|&node| (node, members[0])));
            self.rows.insert(members[0], Row { members, summary, is_rejected });
        }
        self.decisions = decisions;
        // A row also changes when one that may be the same does.
        let rows = changed
            .iter()
            .map(|row| &self.rows[row])
            .flat_map(|row| self.doubts(row).into_iter().chain([row]));
        Changes {
            changed: rows.filter(|row| !row.is_rejected).map(|row| row.summary.id.clone()).collect(),
            removed: old.into_keys().collect(),
        }
    }

    /// All that sure links and the user's word connect to a node, unless it has been seen.
    fn component(
        &self,
        start: NodeId,
        decided: &HashMap<NodeId, Vec<&Decision>>,
        seen: &mut HashSet<NodeId>,
    ) -> Vec<NodeId> {
        let mut found = Vec::from_iter(seen.insert(start).then_some(start));
        let mut done = 0;
        while let Some(&node) = found.get(done) {
            let linked = self.graph[node].links.iter().filter(|link| link.1.is_sure).map(|link| link.0);
            let bound = decided.get(&node).into_iter().flatten().flat_map(|decision| decision.nodes());
            found.extend(linked.chain(bound).filter(|&it| seen.insert(it)));
            done += 1;
        }
        found
    }

    fn nodes(&self, members: &[NodeId]) -> Vec<&Node> {
        members.iter().map(|&node| &self.graph[node]).collect()
    }

    /// The rows that are linked to this one and yet apart, unless the user parted them. The likeliest is first.
    fn doubts(&self, row: &Row) -> Vec<&Row> {
        let links = row.members.iter().flat_map(|&node| &self.graph[node].links);
        let mut others =
            Vec::from_iter(links.map(|(node, link)| (link.score, &self.rows[&self.row_of[node]])));
        others.retain(|(_, other)| other.members[0] != row.members[0] && !other.is_rejected);
        others.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.summary.id.cmp(&b.1.summary.id)));
        let is_parted = |other: &Row| {
            let mut shared =
                self.decisions.values().filter(|it| row.summary.corrections.contains(&it.stored.id));
            !row.summary.corrections.is_empty() && shared.any(|it| it.divides(&row.members, &other.members))
        };
        let mut seen = HashSet::new();
        let others = others
            .into_iter()
            .map(|it| it.1)
            .filter(|other| seen.insert(other.members[0]) && !is_parted(other));
        others.collect()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.values().filter(|row| !row.is_rejected)
    }

    pub(crate) fn shown(&self, row: &Row) -> Incident {
        Incident {
            may_be_same: self
                .doubts(row)
                .iter()
                .take(MOST_DOUBTS)
                .map(|other| other.summary.id.clone())
                .collect(),
            evidence: row::evidence(&self.nodes(&row.members)),
            ..row.summary.clone()
        }
    }

    /// The row that has the report with this id.
    pub fn incident(&self, id: &str) -> Option<Incident> {
        let row = self.rows.get(self.row_of.get(&self.graph.named(id)?)?)?;
        (!row.is_rejected).then(|| self.shown(row))
    }
}
