//! The edits with which a failing case is shrunk: they take out rows, items, letters or nodes, and
//! keep the lengths in step.

use std::collections::HashSet;
use std::ops::Range;

use super::graph::UnionFind;
use super::{Column, FieldId, Graph, Kind, Layout, Length, Limits, MAX_CASE_LEN, Splitter};

/// One of the things that a length counts: a row, an item of a list, or a letter of a word.
pub(crate) struct Counted {
    /// The length that counts it. A letter has none, unless a field gives its word's length.
    length: Option<Length>,
    /// The thing's index among the things that this length counts.
    pub(crate) index: usize,
    /// The row of the repeated line that it is on.
    row: usize,
    /// For a letter, the index of its word's number in the case.
    pub(crate) word: Option<usize>,
}

impl Layout {
    /// The case with `numbers` in place of its own, and without each thing that `is_removed`. Gives
    /// `None` unless the new numbers state the lengths that are left.
    pub(crate) fn without(
        &self,
        case: &[u64],
        numbers: &[u64],
        is_removed: impl Fn(Counted) -> bool,
    ) -> Option<Vec<u64>> {
        let mut kept = vec![Column::default(); self.fields.len()];
        let mut at = 0;
        for (run, old_numbers, mut letters) in self.contents(case) {
            let (field, kept) = (&self.fields[run.field], &mut kept[run.field]);
            let row = run.row as usize;
            let keeps = |length: Option<Length>, index, word: Option<usize>| {
                (length.is_none() && word.is_none())
                    || !is_removed(Counted {
                        length,
                        index,
                        row,
                        word,
                    })
            };
            let keeps_row = keeps(self.repeats(run.field).cloned(), row, None);
            let word_length = self.word_length(run.field).map(Length::Linear);
            for (index, &len) in old_numbers.iter().enumerate() {
                let mut number = numbers[at];
                let is_kept = keeps_row && keeps(field.length.clone(), index, None);
                if field.field_type.alphabet().is_some() {
                    let word = letters.split_off(..len as usize)?;
                    let stays =
                        |&index: &usize| is_kept && keeps(word_length.clone(), index, Some(at));
                    let before = kept.letters.len();
                    (kept.letters).extend((0..word.len()).filter(stays).map(|index| word[index]));
                    number = (kept.letters.len() - before) as u64;
                }
                kept.numbers.extend(is_kept.then_some(number));
                at += 1;
            }
        }
        self.join(&kept).ok()
    }

    /// The case in which the length `field` on this row is smaller by `removed.len()`.
    ///
    /// Each list that the field measures loses items in proportion, from about where `removed` is.
    /// If `n` is 3 and `removed` is `1..2`, then `a[n]` loses its item 1, and `b[2*n]` its items 2
    /// and 3.
    pub(crate) fn shortened(
        &self,
        case: &[u64],
        field: FieldId,
        row: usize,
        removed: Range<usize>,
    ) -> Option<Vec<u64>> {
        let mut numbers = self.numbers_of(case).to_vec();
        let at = self.positions(case, field).nth(row)?;
        numbers[at] -= removed.len() as u64;
        let mut splitter = Splitter::new(self);
        let fields = splitter.split(case);
        self.without(case, &numbers, |counted| {
            let is_in_row = self.kind(field) == Kind::Number || counted.row == row;
            let Some(length) = counted.length.filter(|it| is_in_row && it.uses(field)) else {
                return false;
            };
            let old = fields.evaluate(&length, counted.row, None);
            let new = fields.evaluate(&length, counted.row, Some((field, numbers[at])));
            let lost = old.saturating_sub(new);
            let end = old.min(lost.saturating_mul(removed.end) / removed.len());
            (end - lost..end).contains(&counted.index)
        })
    }

    /// The case with `letter` in place of some letters of a field. `replaced` counts through all
    /// the field's words.
    pub(crate) fn with_letter(
        &self,
        case: &[u64],
        field: FieldId,
        replaced: Range<usize>,
        letter: u8,
    ) -> Vec<u64> {
        let mut columns = self.columns(case);
        columns[field].letters[replaced].fill(letter);
        self.join(&columns).expect("no length has changed")
    }
}

impl Graph {
    /// The number of nodes in a case, or 0 if none can be taken out, as no field counts them.
    pub(crate) fn removable_nodes(&self, layout: &Layout, case: &[u64]) -> usize {
        let position = |field| layout.positions(case, field).next();
        let at = self.nodes.field.and_then(position);
        match at.map(|at| self.nodes.evaluate(|_| case[at])) {
            Some(nodes @ ..=MAX_CASE_LEN) => nodes as usize,
            _ => 0,
        }
    }

    /// The case without the nodes `removed`, which count from 0. With `merges`, each is merged into a
    /// neighbour, which gets its edges; otherwise its edges go too. The result may be invalid.
    pub(crate) fn without_nodes(
        &self,
        layout: &Layout,
        limits: &Limits,
        case: &[u64],
        removed: Range<usize>,
        merges: bool,
    ) -> Option<Vec<u64>> {
        let columns = layout.columns(case);
        let to = self.to.map_or(&[][..], |to| &columns[to].numbers);
        let edges = self.pairs(&columns[self.from].numbers, to);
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
            [Some(from), Some(to)] => {
                from != to && (self.may_repeat || seen.insert(self.shape.key([from, to])))
            }
            _ => false,
        };
        let kept_edges: Vec<_> = edges.map(is_kept).collect();

        let node_field = self.nodes.field?;
        let range = |field: usize| [limits.fields[field].low, limits.fields[field].high];
        let mut numbers = layout.numbers_of(case).to_vec();
        for (run, positions) in layout.runs(case) {
            // Any field that has the range of the nodes is taken to name a node.
            let names_nodes = range(run.field) == range(self.from) && !layout.is_size(run.field);
            for number in &mut numbers[positions] {
                if run.field == node_field {
                    *number = number.checked_sub(removed.len() as u64)?;
                } else if Some(run.field) == self.edges.field {
                    let lost = kept_edges.iter().filter(|&&is_kept| !is_kept).count();
                    *number = number.checked_sub(lost as u64)?;
                } else if names_nodes
                    && let Some(index) = new_indices.get((*number - self.first_node) as usize)
                {
                    *number = self.first_node + index.unwrap_or(0) as u64;
                }
            }
        }
        layout.without(case, &numbers, |counted| {
            match counted.length.and_then(|it| it.linear()) {
                Some(length) if length == self.edges => !kept_edges[counted.index],
                Some(length) if length.field == Some(node_field) => {
                    removed.contains(&counted.index)
                }
                _ => false,
            }
        })
    }
}
