//! A case with some of its rows, items, letters or nodes taken out or replaced.

use std::collections::HashSet;
use std::ops::Range;

use super::graph::UnionFind;
use super::{Column, FieldId, Graph, Kind, Layout, Length, Limits, MAX_CASE_LEN, Run};

/// One of the things that a length counts.
#[derive(Clone, Copy)]
pub(crate) struct Counted {
    /// A letter has none, unless a field gives its word's length.
    pub(crate) length: Option<Length>,
    pub(crate) index: usize,
    /// The row of the repeated line that it is in.
    pub(crate) row: u64,
    /// For a letter, where its word's number is in the case.
    pub(crate) word: Option<usize>,
}

impl Layout {
    /// The case without what `is_removed`, and with `numbers` in place of its own. Gives `None` unless
    /// those state the lengths that are left.
    pub(crate) fn without(
        &self,
        case: &[u64],
        numbers: &[u64],
        is_removed: impl Fn(Counted) -> bool,
    ) -> Option<Vec<u64>> {
        let mut kept = vec![Column::default(); self.fields.len()];
        let mut letters = self.letters_of(case);
        for (Run { field: id, row, .. }, range) in self.runs(case) {
            let (field, kept) = (&self.fields[id], &mut kept[id]);
            let removes = |length: Option<Length>, index, word: Option<usize>| {
                let counted = Counted {
                    length,
                    index,
                    row,
                    word,
                };
                (length.is_some() || word.is_some()) && is_removed(counted)
            };
            let is_row_removed = removes(self.repeats(id), row as usize, None);
            for (index, at) in range.enumerate() {
                let mut number = numbers[at];
                let is_kept = !is_row_removed && !removes(field.length, index, None);
                if field.field_type.alphabet().is_some() {
                    let word = letters.split_off(..case[at] as usize)?;
                    let stays =
                        |&index: &usize| is_kept && !removes(self.word_length(id), index, Some(at));
                    let before = kept.letters.len();
                    (kept.letters).extend((0..word.len()).filter(stays).map(|index| word[index]));
                    number = (kept.letters.len() - before) as u64;
                }
                kept.numbers.extend(is_kept.then_some(number));
            }
        }
        self.join(&kept).ok()
    }

    /// The case in which the length `field`, in this row, is smaller by `removed`, and so is all that
    /// it measures.
    pub(crate) fn shortened(
        &self,
        case: &[u64],
        field: FieldId,
        row: usize,
        removed: Range<usize>,
    ) -> Option<Vec<u64>> {
        let mut numbers = self.numbers_of(case).to_vec();
        let value = &mut numbers[self.positions(case, field).nth(row)?];
        let old = *value;
        *value -= removed.len() as u64;
        self.without(case, &numbers, |counted| {
            let Some(length) = counted.length.filter(|length| length.field == Some(field)) else {
                return false;
            };
            // A list that is shorter than the field says may end before `removed` does.
            let factor = length.factor as usize;
            let end = (factor * removed.end).min(length.evaluate(|_| old) as usize);
            let is_in_row = self.kind(field) == Kind::Number || counted.row == row as u64;
            is_in_row && (end.saturating_sub(factor * removed.len())..end).contains(&counted.index)
        })
    }

    /// The case with `letter` in place of these letters of a field, counted through all its words.
    pub(crate) fn with_letter(
        &self,
        case: &[u64],
        field: FieldId,
        replaced: Range<usize>,
        letter: u8,
    ) -> Vec<u64> {
        let mut changed = case.to_vec();
        let mut rest = bytemuck::cast_slice_mut(&mut changed[self.numbers_of(case).len()..]);
        let own = self.contents(case).filter_map(|(run, _, letters)| {
            let letters: &mut [u8] = rest.split_off_mut(..letters.len())?;
            (run.field == field).then_some(letters)
        });
        for old in own.flatten().take(replaced.end).skip(replaced.start) {
            *old = letter;
        }
        changed
    }
}

impl Graph {
    /// How many nodes a case has that can be taken out.
    pub(crate) fn removable_nodes(&self, layout: &Layout, case: &[u64]) -> usize {
        let at = (self.node_field()).and_then(|field| layout.positions(case, field).next());
        match at.map(|at| self.nodes(|_| case[at])) {
            Some(nodes @ ..=MAX_CASE_LEN) => nodes as usize,
            _ => 0,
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
        let column =
            |field| -> Vec<_> { layout.positions(case, field).map(|at| case[at]).collect() };
        let edges = self.pairs(&column(self.from), &self.to.map(column).unwrap_or_default());
        let edges = edges.iter().map(|edge| edge.map(|node| node as usize));
        let nodes = self.removable_nodes(layout, case);

        let mut sets = UnionFind::new(nodes);
        for edge in edges.clone() {
            match edge.map(|node| sets.root(node)) {
                _ if !merges => break,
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
            [Some(from), Some(to)] => from != to && seen.insert(self.shape.key([from, to])),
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
