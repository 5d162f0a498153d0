//! Takes nodes out of a case's graph, and gives the rest new labels.

use std::collections::HashSet;
use std::ops::Range;

use super::check::UnionFind;
use super::{Graph, GraphShape};
use crate::format::{Layout, Limits, MAX_CASE_LEN};

impl Graph {
    /// How many nodes a case has that can be taken out.
    pub(crate) fn removable_nodes(&self, layout: &Layout, case: &[u64]) -> usize {
        let value = self
            .node_field()
            .and_then(|field| layout.positions(case, field).next());
        let nodes = value.map_or(0, |at| self.nodes(|_| case[at]));
        if nodes > MAX_CASE_LEN {
            0
        } else {
            nodes as usize
        }
    }

    /// The case without the nodes `removed`, counted from 0. If it `merges`, each leaves its edges to a
    /// neighbour. The result may be invalid.
    pub(crate) fn without_nodes(
        &self,
        layout: &Layout,
        limits: &Limits,
        case: &[u64],
        removed: Range<usize>,
        merges: bool,
    ) -> Option<Vec<u64>> {
        let column = |field| {
            layout
                .positions(case, field)
                .map(|at| case[at])
                .collect::<Vec<_>>()
        };
        let edges = self.pairs(&column(self.from), &self.to.map(column).unwrap_or_default());
        let edges = edges.iter().map(|edge| edge.map(|node| node as usize));
        let nodes = self.removable_nodes(layout, case);

        let mut sets = UnionFind::new(nodes);
        for edge in edges.clone().filter(|_| merges) {
            match edge.map(|node| sets.root(node)) {
                [from, to] if removed.contains(&to) => sets.join(to, from),
                [from, to] if removed.contains(&from) => sets.join(from, to),
                _ => false,
            };
        }
        let new_index = |node| match sets.root(node) {
            root if removed.contains(&root) => None,
            root if root < removed.start => Some(root),
            root => Some(root - removed.len()),
        };
        let new_indices: Vec<_> = (0..nodes).map(new_index).collect();

        let mut seen = HashSet::new();
        let is_kept = |edge: [usize; 2]| match edge.map(|node| new_indices[node]) {
            [Some(from), Some(to)] if from > to && self.shape != GraphShape::Dag => {
                seen.insert([to, from])
            }
            [Some(from), Some(to)] => from != to && seen.insert([from, to]),
            _ => false,
        };
        let kept_edges: Vec<_> = edges.map(is_kept).collect();

        let node_field = self.node_field()?;
        let range = |field: usize| [limits.fields[field].low, limits.fields[field].high];
        let mut numbers = layout.numbers_of(case).to_vec();
        for (run, positions) in layout.runs(case) {
            // Any field with the range of the nodes names one.
            let names_nodes = range(run.field) == range(self.from) && !layout.is_size(run.field);
            for number in &mut numbers[positions] {
                if run.field == node_field {
                    *number = number.checked_sub(removed.len() as u64)?;
                } else if Some(run.field) == self.edges.field {
                    *number = number.checked_sub((kept_edges.len() - seen.len()) as u64)?;
                } else if names_nodes
                    && let Some(index) = new_indices.get((*number - self.first_node) as usize)
                {
                    *number = self.first_node + index.unwrap_or(0) as u64;
                }
            }
        }
        layout.without(case, &numbers, |counted| match counted.length {
            Some(length) if length == self.edges => !kept_edges[counted.index],
            Some(length) if length.field == Some(node_field) => removed.contains(&counted.index),
            _ => false,
        })
    }
}
