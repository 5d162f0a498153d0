//! How to play a game.

use std::ops::Range;

use super::{Change, Move, Period};
use crate::error::CaseError;

/// A game's rules. A game gives its values, or else only [who wins](Rules::wins), and its
/// [`Abilities`](super::Abilities) say which of the other methods mean anything.
///
/// Every pile passed in must be [covered](Rules::covered).
pub(crate) trait Rules: Send + Sync {
    /// Whether the player to move wins.
    fn wins(&self, piles: &[u64]) -> bool {
        self.value(piles) != 0
    }

    /// Fails if the game has no such position. Only a game whose piles are
    /// [cells](super::Abilities::has_cells) ever fails, so a hot loop need not ask the others.
    fn check(&self, _piles: &[u64]) -> Result<(), CaseError> {
        Ok(())
    }

    /// A bit for each of up to 64 positions that is won. Each is the `piles` of `len` numbers. One
    /// loop over them all lets its lookups in a large table overlap.
    fn wins_each(&self, numbers: &[u64], len: usize, piles: Range<usize>) -> u64 {
        let positions = numbers.chunks_exact(len).map(|case| &case[piles.clone()]);
        positions
            .rev()
            .fold(0, |wins, piles| wins << 1 | u64::from(self.wins(piles)))
    }

    /// The position's Grundy value.
    fn value(&self, piles: &[u64]) -> u128 {
        self.partial_value(0, piles)
    }

    /// What `piles`, the first of which has index `first`, add to the value by XOR.
    fn partial_value(&self, _first: u64, _piles: &[u64]) -> u128 {
        0
    }

    /// What one pile of a position adds to its value.
    fn pile_value(&self, piles: &[u64], pile: usize) -> u128 {
        self.partial_value(pile as u64, &piles[pile..=pile])
    }

    /// The entry with this index in the game's table.
    fn table_value(&self, heap: u64) -> u128 {
        self.value(&[heap])
    }

    /// The winning move from the lowest pile: one that does not split before one that does, and
    /// then the one with the smallest numbers.
    fn first_move(&self, _piles: &[u64]) -> Option<Move> {
        None
    }

    /// The number of winning moves.
    fn count_moves(&self, _piles: &[u64]) -> u64 {
        0
    }

    /// Whether `attempt` wins, or `None` if it is illegal.
    fn wins_by(&self, _piles: &[u64], _attempt: Move) -> Option<bool> {
        None
    }

    /// The piles that a legal move changes. Of a split, only the smaller part is listed.
    fn changes(&self, piles: &[u64], legal: Move) -> [Option<Change>; 3] {
        legal.changes(piles)
    }

    /// Changes that make a won position a lost one with as many piles, if there are any.
    #[inline]
    fn changes_to_a_loss(&self, piles: &[u64]) -> Option<[Option<Change>; 3]> {
        match self.first_move(piles)? {
            Move::Split { .. } => None,
            first => Some(self.changes(piles, first)),
        }
    }

    /// Why a position is won or lost, in a game where no XOR shows it.
    fn reason(&self, _piles: &[u64]) -> Option<String> {
        None
    }

    /// Every heap up to this one has a known value. With `None`, not even heap 0 has.
    fn covered(&self) -> Option<u64> {
        Some(u64::MAX)
    }

    /// Makes the value of `heap` known.
    fn cover(&mut self, _heap: u64) -> Result<(), CaseError> {
        Ok(())
    }

    /// The period that the table has proved so far.
    fn proved_period(&self) -> Option<Period> {
        None
    }
}

/// What a move leaves of a heap.
#[derive(Clone, Copy)]
pub(crate) enum Leaves {
    One(u64),
    /// Neither is 0, and the smaller comes first.
    Two([u64; 2]),
}

/// A game in which each pile is a game of its own: a position's value is the XOR of its piles'.
///
/// The rules of one heap, from which [`Rules`] follow.
pub(crate) trait HeapGame: Send + Sync {
    fn value(&self, heap: u64) -> u128;

    fn allows(&self, heap: u64, leaves: Leaves) -> bool;

    /// The first move from `heap` that leaves the value `target`.
    fn reach(&self, heap: u64, target: u128) -> Option<Leaves>;

    /// How many moves from `heap` leave the value `target`.
    fn ways_to_reach(&self, heap: u64, target: u128) -> u64 {
        self.reach(heap, target).is_some().into()
    }

    fn xor(&self, heaps: &[u64]) -> u128 {
        (heaps.iter()).fold(0, |sum, &heap| sum ^ HeapGame::value(self, heap))
    }

    /// Every heap up to this one has a known value.
    fn covered(&self) -> u64 {
        u64::MAX
    }

    /// Makes the value of `heap` known.
    fn cover(&mut self, _heap: u64) -> Result<(), CaseError> {
        Ok(())
    }

    fn proved_period(&self) -> Option<Period> {
        None
    }
}

impl<G: HeapGame> Rules for G {
    #[inline]
    fn wins(&self, piles: &[u64]) -> bool {
        self.xor(piles) != 0
    }

    fn partial_value(&self, _first: u64, piles: &[u64]) -> u128 {
        self.xor(piles)
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        let sum = Some(self.xor(piles)).filter(|&sum| sum != 0)?;
        piles.iter().enumerate().find_map(|(pile, &heap)| {
            Some(match self.reach(heap, HeapGame::value(self, heap) ^ sum)? {
                Leaves::One(leaves) => Move::Take { pile, leaves },
                Leaves::Two(leaves) => Move::Split { pile, leaves },
            })
        })
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        let sum = self.xor(piles);
        let ways = |&heap: &u64| self.ways_to_reach(heap, HeapGame::value(self, heap) ^ sum);
        piles.iter().map(ways).sum()
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let heap = *piles.get(attempt.pile())?;
        let (leaves, parts) = match attempt {
            Move::Take { leaves, .. } => (Leaves::One(leaves), [0, leaves]),
            Move::Split { leaves, .. } if !leaves.contains(&0) => (Leaves::Two(leaves), leaves),
            _ => return None,
        };
        self.allows(heap, leaves)
            .then(|| self.xor(piles) ^ HeapGame::value(self, heap) == self.xor(&parts))
    }

    fn covered(&self) -> Option<u64> {
        Some(HeapGame::covered(self))
    }

    fn cover(&mut self, heap: u64) -> Result<(), CaseError> {
        HeapGame::cover(self, heap)
    }

    fn proved_period(&self) -> Option<Period> {
        HeapGame::proved_period(self)
    }
}
