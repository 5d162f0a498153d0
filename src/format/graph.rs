//! Fields that are the edges of a graph: the sizes that its shape allows, and the first edge that
//! breaks that shape.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::{FieldId, Fields, Layout, Length, RangeEnd};
use crate::error::Error;
use crate::text::plural;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Graph {
    pub(crate) shape: GraphShape,
    /// The field of each edge's first end, or of each node's parent.
    pub(crate) from: FieldId,
    /// With none, the edges go to the second node, the third and so on.
    pub(crate) to: Option<FieldId>,
    pub(crate) first_node: u64,
    /// A number, or a field that comes before the edges.
    pub(crate) last_node: LastNode,
    pub(crate) edges: Length,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum LastNode {
    Stated(RangeEnd),
    /// For a list of parents: there is one node more than there are edges.
    AfterEdges,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum GraphShape {
    Simple,
    Connected,
    Tree,
    Dag,
}

impl GraphShape {
    pub(crate) const ALL: [GraphShape; 4] = [Self::Simple, Self::Connected, Self::Tree, Self::Dag];

    pub(crate) fn name(self) -> &'static str {
        ["simple", "connected", "tree", "dag"][self as usize]
    }

    pub(crate) fn noun(self) -> &'static str {
        ["simple graph", "connected graph", "tree", "DAG"][self as usize]
    }

    pub(crate) fn is_connected(self) -> bool {
        matches!(self, GraphShape::Connected | GraphShape::Tree)
    }

    /// The same for an edge and for any that repeats it.
    pub(super) fn key(self, [from, to]: [usize; 2]) -> [usize; 2] {
        match self {
            GraphShape::Dag => [from, to],
            _ => [from.min(to), from.max(to)],
        }
    }

    /// How many edges so many nodes can have.
    pub(crate) fn edges(self, nodes: u64) -> RangeInclusive<u64> {
        let spanning = nodes.saturating_sub(1);
        let pairs = u128::from(nodes) * u128::from(spanning) / 2;
        let pairs = pairs.try_into().unwrap_or(u64::MAX);
        match self {
            GraphShape::Simple | GraphShape::Dag => 0..=pairs,
            GraphShape::Connected => spanning..=pairs,
            GraphShape::Tree => spanning..=spanning,
        }
    }
}

impl Graph {
    pub(crate) fn has_field(&self, field: FieldId) -> bool {
        field == self.from || Some(field) == self.to
    }

    /// The field that says how many nodes there are.
    pub(crate) fn node_field(&self) -> Option<FieldId> {
        match self.last_node {
            LastNode::Stated(RangeEnd::Field(field, _)) => Some(field),
            LastNode::Stated(_) => None,
            LastNode::AfterEdges => self.edges.field,
        }
    }

    /// How many nodes there are, given the value of [`Graph::node_field`].
    pub(crate) fn nodes(&self, value_of: impl FnOnce(FieldId) -> u64) -> u64 {
        let last = match self.last_node {
            LastNode::AfterEdges => return self.edges.evaluate(value_of).saturating_add(1),
            LastNode::Stated(RangeEnd::Field(field, offset)) => {
                i128::from(value_of(field)) + offset
            }
            LastNode::Stated(end) => end.number().unwrap_or(u64::MAX).into(),
        };
        (last + 1 - i128::from(self.first_node)).clamp(0, u64::MAX.into()) as u64
    }

    /// The edges, with nodes counted from 0. `to` is empty for parents.
    pub(super) fn pairs(&self, from: &[u64], to: &[u64]) -> Vec<[u64; 2]> {
        let first = self.first_node;
        let to = to.iter().map(|to| to - first).chain(1..);
        (from.iter().zip(to).map(|(from, to)| [from - first, to])).collect()
    }
}

/// The least and the most that a graph may still have.
#[derive(Clone, Copy)]
pub(crate) struct GraphSize {
    pub(crate) nodes: [u64; 2],
    pub(crate) edges: [u64; 2],
}

impl Graph {
    pub(crate) fn is_sized_by(&self, field: FieldId) -> bool {
        [self.node_field(), self.edges.field].contains(&Some(field))
    }

    /// `possible` gives a field's least and most.
    pub(crate) fn size(&self, possible: impl Fn(FieldId) -> [u64; 2]) -> GraphSize {
        GraphSize {
            nodes: [0, 1].map(|end| self.nodes(|field| possible(field)[end])),
            edges: [0, 1].map(|end| self.edges.evaluate(|field| possible(field)[end])),
        }
    }

    pub(crate) fn has_enough_nodes(&self, size: GraphSize) -> bool {
        size.edges[0] <= *self.shape.edges(size.nodes[1]).end()
    }

    pub(crate) fn has_enough_edges(&self, size: GraphSize) -> bool {
        size.edges[1] >= *self.shape.edges(size.nodes[0]).start()
    }

    /// The part of `range` in which `field` leaves a size that `fits`. That must hold at one end and
    /// change just once, or the part is empty.
    pub(crate) fn narrow(
        &self,
        field: FieldId,
        range: RangeInclusive<u64>,
        possible: impl Fn(FieldId) -> [u64; 2],
        fits: impl Fn(GraphSize) -> bool,
    ) -> RangeInclusive<u64> {
        let fits = |value| {
            let with_value = |other| {
                if other == field {
                    [value; 2]
                } else {
                    possible(other)
                }
            };
            fits(self.size(with_value))
        };
        let (least, most) = range.into_inner();
        match [least, most].map(fits) {
            _ if least > most => least..=most,
            [true, true] => least..=most,
            [true, false] => least..=last_fitting(least, most, fits),
            [false, true] => last_fitting(most, least, fits)..=most,
            [false, false] => RangeInclusive::new(1, 0),
        }
    }

    /// Says which limit rules out every graph.
    pub(crate) fn unmet(&self, layout: &Layout, size: GraphSize) -> Error {
        let noun = self.shape.noun();
        let edges = layout.show_length(self.edges);
        let [fewest, most] = size.nodes.map(|nodes| plural(nodes, "node"));
        let needed = *self.shape.edges(size.nodes[0]).start();
        let allowed = *self.shape.edges(size.nodes[1]).end();
        let reason = match size.edges {
            [low, _] if low > allowed => format!(
                "too many edges: a {noun} of {most} has at most {allowed}, but `{edges}` is at least {low}"
            ),
            [_, high] if high < needed => format!(
                "too few edges: a {noun} of {fewest} has at least {needed}, but `{edges}` is at most {high}"
            ),
            _ => format!(
                "no {noun} has `{edges}` edges, with the nodes in the range of `{}`",
                layout.name(self.from)
            ),
        };
        Error::usage(reason).about(layout.name(self.edges.field.unwrap_or(self.from)))
    }
}

/// Bisects between a number that `fits` and one that does not, in either order. Gives the fitting
/// number that is next to an unfit one.
pub(crate) fn last_fitting(mut fitting: u64, mut unfit: u64, fits: impl Fn(u64) -> bool) -> u64 {
    while fitting.abs_diff(unfit) > 1 {
        match fitting.midpoint(unfit) {
            middle if fits(middle) => fitting = middle,
            middle => unfit = middle,
        }
    }
    fitting
}

/// The way in which a graph lacks its shape, as the two halves of a message.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct GraphFault {
    /// The index of the edge to blame, if one is.
    pub(crate) edge: Option<usize>,
    pub(crate) expected: String,
    pub(crate) found: String,
}

fn fault(edge: Option<usize>, expected: String, found: String) -> Result<(), GraphFault> {
    Err(GraphFault {
        edge,
        expected,
        found,
    })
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
                    let expected = format!("one of the {nodes} nodes from {}", self.first_node);
                    return fault(None, expected, end.to_string());
                }
            }
        }
        self.check(nodes, &self.pairs(from, to), true)
    }

    /// Finds the first fault in a graph whose ends are all nodes, in near-linear time.
    pub(super) fn check(
        &self,
        nodes: u64,
        edges: &[[u64; 2]],
        may_repeat: bool,
    ) -> Result<(), GraphFault> {
        let label = |node: u64| node + self.first_node;
        let shape = || format!("a {}", self.shape.noun());
        if self.to.is_none() {
            let Some(edge) = edges.iter().position(|[parent, node]| parent >= node) else {
                return Ok(());
            };
            let [parent, node] = edges[edge].map(label);
            let expected = format!("an earlier node as the parent of node {node}");
            return fault(Some(edge), expected, parent.to_string());
        }

        let indices = Indices::new(nodes, edges);
        let index = |node| indices.of(node).expect("it is on an edge");
        let dense: Vec<_> = edges.iter().map(|edge| edge.map(index)).collect();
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
                let what = if from == to {
                    "is a loop"
                } else if !may_repeat && !seen.insert(self.shape.key([from, to])) {
                    "repeats an earlier one"
                } else if first_cycle == Some(edge) {
                    "closes a cycle"
                } else {
                    continue;
                };
                let [from, to] = edges[edge].map(label);
                let found = format!("the edge {from} {to}, which {what}");
                return fault(Some(edge), shape(), found);
            }
        }
        let mut root = |node| indices.of(node).map(|node| sets.root(node));
        if self.shape.is_connected() && nodes > 1 {
            let first = root(0);
            if let Some(node) = (1..nodes).find(|&node| first.is_none() || root(node) != first) {
                let [node, first] = [node, 0].map(label);
                let found = format!("that node {node} is not reached from node {first}");
                return fault(None, shape(), found);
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
