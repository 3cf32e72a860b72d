//! The distinct reports and the links between them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::Origin;
use super::postings::{Pair, Postings};
use crate::link::{Link, Profile};
use crate::{Aliases, Report};

pub(crate) type NodeId = usize;

/// One report, in all the documents that have its very text.
pub(crate) struct Node {
    pub id: NodeId,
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

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<Option<Box<Node>>>,
    by_id: HashMap<String, NodeId>,
    postings: Postings,
    /// The nodes that have come, gone or had a link changed, until the table takes them.
    pub touched: BTreeSet<NodeId>,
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
        let node = self.named(&report.id).unwrap_or_else(|| self.link_new(&report, aliases));
        self.node_mut(node).copies.insert(origin, report);
        self.touched.insert(node);
        node
    }

    fn link_new(&mut self, report: &Report, aliases: &Aliases) -> NodeId {
        let (new, profile) = (self.nodes.len(), Profile::of(report, aliases));
        let (candidates, parted) = self.postings.insert(new, &profile);
        self.by_id.insert(report.id.clone(), new);
        self.nodes.push(Some(Box::new(Node {
            id: new,
            profile,
            copies: BTreeMap::new(),
            links: Vec::new(),
        })));
        for other in candidates {
            self.link((new, other));
        }
        for pair in parted {
            if self.are_linked(pair) && !self.are_worth_comparing(pair) {
                self.unlink(pair);
            }
        }
        new
    }

    /// Gives the node if that was its last document.
    pub fn remove(&mut self, id: NodeId, origin: &Origin) -> Option<Box<Node>> {
        self.touched.insert(id);
        let copies = &mut self.node_mut(id).copies;
        if copies.len() > 1 {
            copies.remove(origin);
            return None;
        }
        self[id].links.clone().into_iter().for_each(|(other, _)| self.unlink((id, other)));
        let node = self.nodes[id].take()?;
        self.by_id.remove(&node.report().id);
        for pair in self.postings.remove(&node.profile) {
            if !self.are_linked(pair) && self.are_worth_comparing(pair) && self.link(pair) {
                self.touched.extend([pair.0, pair.1]);
            }
        }
        Some(node)
    }

    fn are_linked(&self, (one, other): Pair) -> bool {
        self[one].links.iter().any(|link| link.0 == other)
    }

    fn are_worth_comparing(&self, (one, other): Pair) -> bool {
        self.postings.are_worth_comparing(&self[one].profile, &self[other].profile)
    }

    /// Whether the two have enough in common.
    fn link(&mut self, (one, other): Pair) -> bool {
        let Some(link) = self[one].profile.link(&self[other].profile) else { return false };
        self.node_mut(one).links.push((other, link));
        self.node_mut(other).links.push((one, link));
        true
    }

    fn unlink(&mut self, (one, other): Pair) {
        self.node_mut(one).links.retain(|link| link.0 != other);
        self.node_mut(other).links.retain(|link| link.0 != one);
        self.touched.extend([one, other]);
    }
}
