//! The two traits that games implement: [`Rules`] for whole positions, and [`PileGame`] for games in
//! which each pile is played by itself.

use std::ops::Range;

use super::{Change, Move, Period};
use crate::error::CaseError;

/// The rules of a game, as questions about a position.
///
/// A game implements either its Grundy values or just [`Rules::wins`]. Its
/// [`Abilities`](super::Abilities) say which of the other methods may be used. No pile that is
/// passed in may be larger than [`Rules::covered`].
pub(crate) trait Rules: Send + Sync {
    /// Whether the player to move wins.
    fn wins(&self, piles: &[u64]) -> bool {
        self.value(piles) != 0
    }

    /// Fails if `piles` is not a position of this game. That can happen only where the piles are
    /// [cells](super::Abilities::has_cells), so a hot loop may skip the call for other games.
    fn check(&self, _piles: &[u64]) -> Result<(), CaseError> {
        Ok(())
    }

    /// The winners of up to 64 cases, as a mask in which bit `i` is set if case `i` is won.
    ///
    /// Each case is `len` of `numbers`, and has its piles at `piles`. With one loop over all the
    /// cases, the CPU can overlap their lookups in a large table.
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

    /// The share of a position's value that comes from some of its piles, which start at the index
    /// `first`. The value is the XOR of all the shares.
    fn partial_value(&self, _first: u64, _piles: &[u64]) -> u128 {
        0
    }

    /// The share of a position's value that comes from the pile with the index `pile`.
    fn pile_value(&self, piles: &[u64], pile: usize) -> u128 {
        self.partial_value(pile as u64, &piles[pile..=pile])
    }

    /// The entry with this index in the game's table.
    fn table_value(&self, pile: u64) -> u128 {
        self.value(&[pile])
    }

    /// The first winning move, if there is one. Moves are ordered by their pile's index; then a
    /// move that does not split comes before one that does; then smaller numbers come first.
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

    /// The piles that a legal move changes. For a split, it lists only the smaller part.
    fn changes(&self, piles: &[u64], legal: Move) -> [Option<Change>; 3] {
        legal.changes(piles)
    }

    /// Changes that turn a won position into a lost one with the same number of piles.
    #[inline]
    fn changes_to_a_loss(&self, piles: &[u64]) -> Option<[Option<Change>; 3]> {
        match self.first_move(piles)? {
            Move::Split { .. } => None,
            first => Some(self.changes(piles, first)),
        }
    }

    /// The reason why a position is won or lost, for `explain`. It is `None` if an XOR shows that.
    fn reason(&self, _piles: &[u64]) -> Option<String> {
        None
    }

    /// The largest pile up to which every value is known, or `None` if no value is known yet.
    fn covered(&self) -> Option<u64> {
        Some(u64::MAX)
    }

    /// Grows the table until it has the value of this pile.
    fn cover(&mut self, _pile: u64) -> Result<(), CaseError> {
        Ok(())
    }

    /// The period of the values, if the table has proved one.
    fn proved_period(&self) -> Option<Period> {
        None
    }
}

/// The one or two piles that a move leaves of a pile.
#[derive(Clone, Copy)]
pub(crate) enum Leaves {
    One(u64),
    /// The two parts of a split. Neither is 0, and the smaller comes first.
    Two([u64; 2]),
}

impl Leaves {
    /// The move that leaves this of the pile with the index `pile`.
    #[inline]
    pub(super) fn to_move(self, pile: usize) -> Move {
        match self {
            Leaves::One(leaves) => Move::Take { pile, leaves },
            Leaves::Two(leaves) => Move::Split { pile, leaves },
        }
    }
}

/// A game in which each pile is played by itself, so that a position's value is the XOR of its piles'
/// values. The methods are about one pile, and [`Rules`] is implemented from them.
pub(crate) trait PileGame: Send + Sync {
    /// The Grundy value of a pile.
    fn value(&self, pile: u64) -> u128;

    /// Whether a legal move turns the pile into `leaves`.
    fn allows(&self, pile: u64, leaves: Leaves) -> bool;

    /// The first move from `pile` that leaves the value `target`.
    fn reach(&self, pile: u64, target: u128) -> Option<Leaves>;

    /// How many moves from `pile` leave the value `target`.
    fn ways_to_reach(&self, pile: u64, target: u128) -> u64 {
        self.reach(pile, target).is_some().into()
    }

    /// The XOR of the piles' values.
    fn xor(&self, piles: &[u64]) -> u128 {
        (piles.iter()).fold(0, |sum, &pile| sum ^ PileGame::value(self, pile))
    }

    /// The largest pile up to which every value is known.
    fn covered(&self) -> u64 {
        u64::MAX
    }

    /// Grows the table until it has the value of this pile.
    fn cover(&mut self, _pile: u64) -> Result<(), CaseError> {
        Ok(())
    }

    fn proved_period(&self) -> Option<Period> {
        None
    }
}

impl<G: PileGame> Rules for G {
    #[inline]
    fn wins(&self, piles: &[u64]) -> bool {
        self.xor(piles) != 0
    }

    fn partial_value(&self, _first: u64, piles: &[u64]) -> u128 {
        self.xor(piles)
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        let sum = self.xor(piles);
        if sum == 0 {
            return None;
        }
        piles.iter().enumerate().find_map(|(pile, &size)| {
            let leaves = self.reach(size, PileGame::value(self, size) ^ sum)?;
            Some(leaves.to_move(pile))
        })
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        let sum = self.xor(piles);
        let ways = |&pile: &u64| self.ways_to_reach(pile, PileGame::value(self, pile) ^ sum);
        piles.iter().map(ways).sum()
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let size = *piles.get(attempt.pile())?;
        let (leaves, parts) = match attempt {
            Move::Take { leaves, .. } => (Leaves::One(leaves), [0, leaves]),
            Move::Split { leaves, .. } if !leaves.contains(&0) => (Leaves::Two(leaves), leaves),
            _ => return None,
        };
        self.allows(size, leaves)
            .then(|| self.xor(piles) ^ PileGame::value(self, size) == self.xor(&parts))
    }

    fn covered(&self) -> Option<u64> {
        Some(PileGame::covered(self))
    }

    fn cover(&mut self, pile: u64) -> Result<(), CaseError> {
        PileGame::cover(self, pile)
    }

    fn proved_period(&self) -> Option<Period> {
        PileGame::proved_period(self)
    }
}
