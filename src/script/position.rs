//! A position of a script that has `moves`, and its winning moves.

use super::Instance;
use crate::error::CaseError;
use crate::game::Component;
use crate::game::component::write_components;

pub(crate) struct Position<'a> {
    script: &'a mut Instance,
    heaps: Vec<Component>,
    pub(crate) value: u64,
}

/// A move that a script's `moves` lists, in a [`CaseResult`](crate::CaseResult).
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct ListedMove {
    /// The index of its heap, from 0.
    pub heap: usize,
    /// What `leave` was given: the values of one heap after another.
    pub leaves: Vec<Component>,
    pub(crate) wins: bool,
}

impl<'a> Position<'a> {
    pub(crate) fn new(
        script: &'a mut Instance,
        heaps: Vec<Component>,
    ) -> Result<Position<'a>, CaseError> {
        let value = script.sum(&heaps)?;
        Ok(Position {
            script,
            heaps,
            value,
        })
    }

    /// The moves of the heap with this index, if there is one, in the order of the calls of
    /// `leave`.
    pub(crate) fn moves(&mut self, index: usize) -> Result<Vec<ListedMove>, CaseError> {
        let Some(heap) = self.heaps.chunks(self.script.heap_len()).nth(index) else {
            return Ok(Vec::new());
        };
        let others = self.value ^ self.script.sum(heap)?;
        let moves = self.script.moves(heap)?.into_iter().map(|leaves| {
            let wins = self.script.sum(&leaves)? == others;
            Ok(ListedMove {
                heap: index,
                leaves,
                wins,
            })
        });
        moves.collect()
    }

    pub(crate) fn winning_moves(&mut self) -> impl Iterator<Item = Result<ListedMove, CaseError>> {
        let heaps = if self.value == 0 {
            0
        } else {
            self.heaps.len() / self.script.heap_len()
        };
        (0..heaps).flat_map(|index| match self.moves(index) {
            Ok(moves) => moves
                .into_iter()
                .filter(|listed| listed.wins)
                .map(Ok)
                .collect(),
            Err(error) => vec![Err(error)],
        })
    }

    pub(crate) fn first_move(&mut self) -> Result<Option<ListedMove>, CaseError> {
        self.winning_moves().next().transpose()
    }

    pub(crate) fn count_moves(&mut self) -> Result<u64, CaseError> {
        self.winning_moves().map(|found| found.map(|_| 1)).sum()
    }
}

impl ListedMove {
    /// As the report `move` has it.
    pub(crate) fn text(&self) -> Vec<u8> {
        let mut text = self.heap.to_string().into_bytes();
        write_components(&self.leaves, &mut text);
        text
    }
}
