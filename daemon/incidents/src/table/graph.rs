//! The distinct reports and the links between them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Origin;
use crate::link::{Link, Profile};
use crate::report::Term;
use crate::{Aliases, Report};

pub(crate) type NodeId = usize;

/// One report, in all the documents that have its very text.
pub(crate) struct Node {
    pub profile: Profile,
    /// Never empty.
    pub copies: BTreeMap<Origin, Arc<Report>>,
    pub links: Vec<(NodeId, Link)>,
}

impl Node {
    pub fn first(&self) -> (&Origin, &Arc<Report>) {
        self.copies.first_key_value().expect("a node has a report")
    }

    pub fn report(&self) -> &Report {
        self.first().1
    }

    /// The order of rows' sources, which no arrival changes.
    pub fn order(&self) -> impl Ord + use<'_> {
        let report = self.report();
        (report.written.is_none(), report.written, &report.id)
    }
}

/// All that a search for candidates needs of a node, so that it touches no other.
#[derive(Clone, Copy)]
struct Posting {
    node: u32,
    day: Option<i32>,
    keys: u16,
}

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<Option<Box<Node>>>,
    by_id: HashMap<String, NodeId>,
    postings: HashMap<Term, Vec<Posting>>,
    /// How many keys each node shares with the one being added. All are 0 between searches.
    counts: Vec<u16>,
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        self.get(node).expect("nothing names a node that is gone")
    }
}

impl Graph {
    pub fn get(&self, node: NodeId) -> Option<&Node> {
        self.nodes[node].as_deref()
    }

    fn node_mut(&mut self, node: NodeId) -> &mut Node {
        self.nodes[node].as_mut().expect("nothing names a node that is gone")
    }

    pub fn named(&self, id: &str) -> Option<NodeId> {
        self.by_id.get(id).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes.iter().enumerate().filter_map(|(id, node)| Some((id, node.as_deref()?)))
    }

    pub fn add(&mut self, origin: Origin, report: Arc<Report>, aliases: &Aliases) -> NodeId {
        if let Some(known) = self.named(&report.id) {
            self.node_mut(known).copies.insert(origin, report);
            return known;
        }
        let (new, profile) = (self.nodes.len(), Profile::of(&report, aliases));
        let candidates = self.candidates(&profile).into_iter();
        let links: Vec<_> =
            candidates.filter_map(|it| Some((it, profile.link(&self[it].profile)?))).collect();
        links.iter().for_each(|&(other, link)| self.node_mut(other).links.push((new, link)));
        let posting = Posting {
            node: new as u32,
            day: profile.time.period().map(|it| it.0),
            keys: profile.keys.len() as u16,
        };
        profile.keys.iter().for_each(|&key| self.postings.entry(key).or_default().push(posting));
        self.by_id.insert(report.id.clone(), new);
        self.nodes.push(Some(Box::new(Node { profile, copies: [(origin, report)].into(), links })));
        self.counts.push(0);
        new
    }

    /// Those near it in time that share a name with it, and undated ones that share several.
    fn candidates(&mut self, profile: &Profile) -> Vec<NodeId> {
        let (period, mut met) = (profile.time.period(), Vec::new());
        for posting in profile.keys.iter().filter_map(|key| self.postings.get(key)).flatten() {
            if period.zip(posting.day).is_none_or(|((day, reach), other)| (day - other).abs() <= reach) {
                let count = &mut self.counts[posting.node as usize];
                met.extend((*count == 0).then_some(*posting));
                *count += 1;
            }
        }
        met.retain(|posting| {
            let shared = std::mem::take(&mut self.counts[posting.node as usize]).into();
            Profile::is_plausible(
                shared,
                profile.keys.len().min(posting.keys.into()),
                period.and(posting.day).is_some(),
            )
        });
        met.into_iter().map(|posting| posting.node as usize).collect()
    }

    /// Gives the node if that was its last document.
    pub fn remove(&mut self, id: NodeId, origin: &Origin) -> Option<Box<Node>> {
        let copies = &mut self.node_mut(id).copies;
        if copies.len() > 1 {
            copies.remove(origin);
            return None;
        }
        let node = self.nodes[id].take()?;
        self.by_id.remove(&node.report().id);
        node.links.iter().for_each(|&(other, _)| self.node_mut(other).links.retain(|link| link.0 != id));
        for key in &node.profile.keys {
            self.postings.entry(*key).or_default().retain(|posting| posting.node as usize != id);
        }
        Some(node)
    }
}
