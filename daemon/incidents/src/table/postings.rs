//! Which reports are worth comparing: those that stand near each other among the reports that share a key.
//!
//! Each key's reports are kept in an order that their contents decide. So a report has a bounded number of
//! neighbours however common its names are, and has the same ones however the reports arrived.

use std::collections::HashMap;

use super::graph::NodeId;
use crate::link::{Profile, Rank};
use crate::report::Term;

/// How many reports on each side of one are its neighbours.
const REACH: usize = 12;

/// Reports that are not known to be near in time must be neighbours under this many keys.
const KEYS_WITHOUT_TIME: usize = 2;

#[derive(Clone, Copy)]
struct Posting {
    rank: Rank,
    node: u32,
}

pub(super) type Pair = (NodeId, NodeId);

#[derive(Default)]
pub(super) struct Postings(HashMap<Term, Vec<Posting>>);

impl Postings {
    /// Gives the nodes that are worth comparing with the new one, and the pairs that it has pushed apart.
    pub fn insert(&mut self, node: NodeId, profile: &Profile) -> (Vec<NodeId>, Vec<Pair>) {
        let (rank, mut met, mut parted) = (profile.rank, Vec::new(), Vec::new());
        for &key in &profile.keys {
            let list = self.0.entry(key).or_default();
            let place = place_of(list, rank);
            let near = &list[place.saturating_sub(REACH)..list.len().min(place + REACH)];
            met.extend(near.iter().filter_map(|it| Some((it.node, keys_needed(rank, it.rank)?))));
            parted.extend(across(list, place));
            list.insert(place, Posting { rank, node: node as u32 });
        }
        met.sort_unstable();
        let worthy = met.chunk_by(|a, b| a == b).filter(|meetings| meetings.len() >= meetings[0].1);
        (worthy.map(|meetings| meetings[0].0 as NodeId).collect(), parted)
    }

    /// Gives the pairs that have become neighbours.
    pub fn remove(&mut self, profile: &Profile) -> Vec<Pair> {
        let mut joined = Vec::new();
        for key in &profile.keys {
            let mut list = self.0.remove(key).unwrap_or_default();
            let place = place_of(&list, profile.rank);
            list.remove(place);
            joined.extend(across(&list, place));
            self.0.extend((!list.is_empty()).then_some((*key, list)));
        }
        joined
    }

    pub fn are_worth_comparing(&self, one: &Profile, other: &Profile) -> bool {
        let shared = one.keys.iter().filter(|key| other.keys.binary_search(key).is_ok());
        let near = shared
            .map(|key| &self.0[key])
            .filter(|list| place_of(list, one.rank).abs_diff(place_of(list, other.rank)) <= REACH);
        keys_needed(one.rank, other.rank).is_some_and(|needed| near.count() >= needed)
    }
}

fn place_of(list: &[Posting], rank: Rank) -> usize {
    list.partition_point(|it| it.rank < rank)
}

/// The pairs that are only just neighbours, and have a gap of the list between them.
fn across(list: &[Posting], gap: usize) -> impl Iterator<Item = Pair> {
    (gap.saturating_sub(REACH)..gap)
        .filter_map(|first| Some((list[first].node as NodeId, list.get(first + REACH)?.node as NodeId)))
}

/// `None` if the two are too far apart in time.
fn keys_needed(one: Rank, other: Rank) -> Option<usize> {
    one.is_near_in_time(other).map_or(Some(KEYS_WITHOUT_TIME), |is_near| is_near.then_some(1))
}
