//! Finds the first edge that breaks a graph's shape, in near-linear time.

use std::collections::HashSet;

use super::{Graph, GraphShape};
use crate::format::Fields;

#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct GraphFault {
    /// The index of the edge to blame, if one is.
    pub(crate) edge: Option<usize>,
    pub(crate) expected: String,
    pub(crate) found: String,
}

impl Graph {
    /// Checks the shape of a case that may be past its limits, and may repeat an edge.
    pub(crate) fn check_case(&self, fields: Fields<'_>) -> Result<(), GraphFault> {
        let from = fields.get(self.from);
        let to = self.to.map_or(&[][..], |to| fields.get(to));
        let mut nodes = self.nodes(|field| fields.get(field)[0]);
        for &end in from.iter().chain(to) {
            match end.checked_sub(self.first_node) {
                Some(node) if node < nodes => {}
                // With no field to count them, the nodes have only a limit, which a case may pass.
                Some(node) if self.node_field().is_none() => nodes = node.saturating_add(1),
                _ => {
                    return Err(GraphFault {
                        edge: None,
                        expected: format!("one of the {nodes} nodes from {}", self.first_node),
                        found: end.to_string(),
                    });
                }
            }
        }
        self.check(nodes, from, to, true)
    }

    /// Finds the first fault in a graph whose ends are all nodes. `to` is empty for parents.
    pub(crate) fn check(
        &self,
        nodes: u64,
        from: &[u64],
        to: &[u64],
        allows_repeats: bool,
    ) -> Result<(), GraphFault> {
        let edges = self.pairs(from, to);
        let label = |node: u64| node + self.first_node;
        let fault = |edge, found| {
            Err(GraphFault {
                edge,
                expected: format!("a {}", self.shape.noun()),
                found,
            })
        };
        let blame = |edge: usize, what: &str| {
            let [from, to] = edges[edge].map(label);
            fault(Some(edge), format!("the edge {from} {to}, which {what}"))
        };
        if self.to.is_none() {
            return match edges.iter().position(|[parent, node]| parent >= node) {
                None => Ok(()),
                Some(edge) => Err(GraphFault {
                    edge: Some(edge),
                    expected: format!(
                        "an earlier node as the parent of node {}",
                        label(edges[edge][1])
                    ),
                    found: from[edge].to_string(),
                }),
            };
        }

        let indices = Indices::new(nodes, &edges);
        let dense: Vec<_> = edges
            .iter()
            .map(|edge| edge.map(|node| indices.of(node).expect("it is on an edge")))
            .collect();
        let mut sets = UnionFind::new(indices.len);
        let first_cycle = match self.shape {
            GraphShape::Dag => first_directed_cycle(indices.len, &dense),
            GraphShape::Tree => dense.iter().position(|&[from, to]| !sets.join(from, to)),
            GraphShape::Simple | GraphShape::Connected => {
                dense.iter().for_each(|&[from, to]| _ = sets.join(from, to));
                None
            }
        };
        // In a tree, a loop or a repeat is a cycle too.
        if first_cycle.is_some() || self.shape != GraphShape::Tree {
            let mut seen = HashSet::new();
            for (edge, &[from, to]) in dense.iter().enumerate() {
                let is_turned = self.shape != GraphShape::Dag && from > to;
                if from == to {
                    return blame(edge, "is a loop");
                } else if !allows_repeats
                    && !seen.insert(if is_turned { [to, from] } else { [from, to] })
                {
                    return blame(edge, "repeats an earlier one");
                } else if first_cycle == Some(edge) {
                    return blame(edge, "closes a cycle");
                }
            }
        }
        if self.shape.is_connected() {
            let first = indices.of(0).map(|first| sets.root(first));
            let is_reached =
                |node| first.is_some() && indices.of(node).map(|node| sets.root(node)) == first;
            if let Some(reached) = (1..nodes)
                .map(is_reached)
                .position(|is_reached| !is_reached)
            {
                let node = label(reached as u64 + 1);
                return fault(
                    None,
                    format!("that node {node} is not reached from node {}", label(0)),
                );
            }
        }
        Ok(())
    }
}

/// Small numbers for the nodes, of which there may be far more than the edges touch.
struct Indices {
    len: usize,
    touched: Option<Vec<u64>>,
}

impl Indices {
    fn new(nodes: u64, edges: &[[u64; 2]]) -> Indices {
        let touched = (nodes > 4 * edges.len() as u64).then(|| {
            let mut touched = edges.as_flattened().to_vec();
            touched.sort_unstable();
            touched.dedup();
            touched
        });
        Indices {
            len: touched.as_ref().map_or(nodes as usize, Vec::len),
            touched,
        }
    }

    fn of(&self, node: u64) -> Option<usize> {
        match &self.touched {
            Some(touched) => touched.binary_search(&node).ok(),
            None => Some(node as usize),
        }
    }
}

/// The first edge that closes a cycle, by binary search over the prefixes of the list.
fn first_directed_cycle(nodes: usize, edges: &[[usize; 2]]) -> Option<usize> {
    (!is_acyclic(nodes, edges)).then(|| {
        let lasts: Vec<_> = (0..edges.len()).collect();
        lasts.partition_point(|&last| is_acyclic(nodes, &edges[..=last]))
    })
}

/// Kahn's algorithm: takes away the edges of each node that none leads to.
fn is_acyclic(nodes: usize, edges: &[[usize; 2]]) -> bool {
    // Each node's edges are a linked list.
    let mut first = vec![None; nodes];
    let mut next = Vec::with_capacity(edges.len());
    let mut incoming = vec![0u32; nodes];
    for (edge, &[from, to]) in edges.iter().enumerate() {
        next.push(first[from].replace(edge as u32));
        incoming[to] += 1;
    }
    let mut free: Vec<_> = (0..nodes).filter(|&node| incoming[node] == 0).collect();
    let mut left = edges.len();
    while let Some(node) = free.pop() {
        for edge in std::iter::successors(first[node], |&edge| next[edge as usize]) {
            let [_, to] = edges[edge as usize];
            incoming[to] -= 1;
            left -= 1;
            free.extend((incoming[to] == 0).then_some(to));
        }
    }
    left == 0
}

/// Sets of nodes that can be joined.
pub(super) struct UnionFind(Vec<usize>);

impl UnionFind {
    pub(super) fn new(len: usize) -> UnionFind {
        UnionFind((0..len).collect())
    }

    /// The node that stands for the set. Halving the path keeps this logarithmic on average.
    pub(super) fn root(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    /// Makes the root of `other` stand for `node` too. Returns whether they were apart.
    pub(super) fn join(&mut self, node: usize, other: usize) -> bool {
        let root = self.root(node);
        let other = self.root(other);
        self.0[root] = other;
        root != other
    }
}
