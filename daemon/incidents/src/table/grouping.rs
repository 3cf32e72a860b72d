//! Cuts a set of linked reports into incidents. The user's word goes first, and then the strongest links.

use std::collections::{HashMap, HashSet};

use eventlens_corrections::IncidentAction;

use super::decisions::Decision;
use super::graph::{Graph, NodeId};
use crate::link::Timing;

/// `decisions` come the latest first, so that a later one overrules an earlier.
pub(crate) fn groups(graph: &Graph, mut nodes: Vec<NodeId>, decisions: &[&Decision]) -> Vec<Vec<NodeId>> {
    nodes.sort_by_key(|&node| graph[node].order());
    let rank: HashMap<NodeId, usize> = nodes.iter().enumerate().map(|(rank, &node)| (node, rank)).collect();
    let mut groups =
        Groups { of: rank.clone(), members: nodes.iter().map(|&it| vec![it]).collect(), splits: vec![] };
    for &decision in decisions.iter().filter(|it| it.binds()) {
        groups.splits.extend((decision.stored.action == IncidentAction::Split).then_some(decision));
        for side in decision.sides.iter().filter(|side| side.first().is_some_and(|it| rank.contains_key(it)))
        {
            side.iter().for_each(|&node| _ = groups.join(side[0], node, |_, _| true));
        }
    }
    let mut links = Vec::new();
    for &node in &nodes {
        let sure = graph[node].links.iter().filter(|(other, link)| link.is_sure && rank[&node] < rank[other]);
        links.extend(sure.map(|(other, link)| (link.score, rank[&node], rank[other])));
    }
    links.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    let mut refused = HashSet::new();
    for (_, one, other) in links {
        let pair = (groups.of[&nodes[one]], groups.of[&nodes[other]]);
        if !refused.contains(&pair) && !groups.join(nodes[one], nodes[other], |a, b| agree(graph, a, b)) {
            refused.insert(pair);
        }
    }
    groups.members.retain(|members| !members.is_empty());
    groups.members.iter_mut().for_each(|members| members.sort_by_key(|node| rank[node]));
    groups.members
}

/// A vague report must not join two that are not of one day, nor two that one digest tells apart.
fn agree(graph: &Graph, one: &[NodeId], other: &[NodeId]) -> bool {
    let mut pairs =
        one.iter().flat_map(|&a| other.iter().map(move |&b| (&graph[a].profile, &graph[b].profile)));
    let best = pairs.clone().map(|(a, b)| a.time.against(&b.time)).max();
    best.is_some_and(|(_, timing)| timing > Timing::Doubtful) && pairs.all(|(a, b)| !a.is_told_from(b))
}

struct Groups<'a> {
    of: HashMap<NodeId, usize>,
    members: Vec<Vec<NodeId>>,
    splits: Vec<&'a Decision>,
}

impl Groups<'_> {
    /// Whether the two are now together.
    fn join(&mut self, one: NodeId, other: NodeId, may_join: impl Fn(&[NodeId], &[NodeId]) -> bool) -> bool {
        let (mut kept, mut moved) = (self.of[&one], self.of[&other]);
        if kept == moved {
            return true;
        }
        let is_split = self.splits.iter().any(|it| it.divides(&self.members[kept], &self.members[moved]));
        if is_split || !may_join(&self.members[kept], &self.members[moved]) {
            return false;
        }
        if self.members[kept].len() < self.members[moved].len() {
            (kept, moved) = (moved, kept);
        }
        let members = std::mem::take(&mut self.members[moved]);
        self.of.extend(members.iter().map(|&node| (node, kept)));
        self.members[kept].extend(members);
        true
    }
}
