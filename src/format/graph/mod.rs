//! Fields that are the edges of a graph. `check` finds the fault in one, and `contraction` makes one
//! smaller.

mod check;
mod contraction;

use std::ops::RangeInclusive;

pub(crate) use self::check::GraphFault;
use super::{FieldId, Layout, Length, RangeEnd};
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

    /// How many edges so many nodes can have.
    pub(crate) fn edges(self, nodes: u64) -> RangeInclusive<u64> {
        let spanning = nodes.saturating_sub(1);
        let pairs = (u128::from(nodes) * u128::from(spanning) / 2)
            .try_into()
            .unwrap_or(u64::MAX);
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
    fn pairs(&self, from: &[u64], to: &[u64]) -> Vec<[u64; 2]> {
        let to = |edge: usize| {
            to.get(edge)
                .map_or(edge as u64 + 1, |to| to - self.first_node)
        };
        (0..from.len())
            .map(|edge| [from[edge] - self.first_node, to(edge)])
            .collect()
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
            fits(self.size(|other| {
                if other == field {
                    [value; 2]
                } else {
                    possible(other)
                }
            }))
        };
        let last_fitting = |mut fitting: u64, mut unfit: u64| {
            while fitting.abs_diff(unfit) > 1 {
                let middle = fitting.midpoint(unfit);
                *(if fits(middle) {
                    &mut fitting
                } else {
                    &mut unfit
                }) = middle;
            }
            fitting
        };
        let (least, most) = range.into_inner();
        match [least, most].map(fits) {
            _ if least > most => least..=most,
            [true, true] => least..=most,
            [true, false] => least..=last_fitting(least, most),
            [false, true] => last_fitting(most, least)..=most,
            [false, false] => RangeInclusive::new(1, 0),
        }
    }

    /// Says which limit rules out every graph.
    pub(crate) fn unmet(&self, layout: &Layout, size: GraphSize) -> Error {
        let noun = self.shape.noun();
        let edges = layout.show_length(self.edges);
        let reason = if !self.has_enough_nodes(size) {
            let nodes = size.nodes[1];
            let most = *self.shape.edges(size.nodes[1]).end();
            format!(
                "too many edges: a {noun} of {} has at most {most}, but `{edges}` is at least {}",
                plural(nodes, "node"),
                size.edges[0]
            )
        } else if !self.has_enough_edges(size) {
            let nodes = size.nodes[0];
            let least = *self.shape.edges(size.nodes[0]).start();
            format!(
                "too few edges: a {noun} of {} has at least {least}, but `{edges}` is at most {}",
                plural(nodes, "node"),
                size.edges[1]
            )
        } else {
            format!(
                "no {noun} has `{edges}` edges, with the nodes in the range of `{}`",
                layout.name(self.from)
            )
        };
        Error::usage(reason).about(layout.name(self.edges.field.unwrap_or(self.from)))
    }
}
