//! A move, in any game.

use std::fmt;

/// A pile that a move changes, and its new size, which may outgrow 64 bits.
pub(crate) type Change = (usize, u128);

/// A move. Piles are numbered from 0.
///
/// It displays as its numbers, in the order below, with a space between them.
///
/// ```
/// use grundy::{Move, Solver};
///
/// let best = Solver::new("nim".parse()?).winning_move(&[3, 6, 9])?;
/// assert_eq!(best, Some(Move::Take { pile: 2, leaves: 5 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Move {
    /// Makes a pile smaller. In staircase Nim, what it takes goes to the pile before.
    Take {
        /// The pile's index.
        pile: usize,
        /// The pile's new size, which may be 0.
        leaves: u64,
    },
    /// Replaces a pile with two piles, neither empty.
    Split {
        /// The pile's index.
        pile: usize,
        /// The two sizes, smaller first.
        leaves: [u64; 2],
    },
    /// In the stones game, takes a stone from a pile and adds one to each of two later piles.
    Stones {
        /// The index of the pile that loses a stone.
        from: usize,
        /// The indices of the piles that gain one, in order. They may be equal.
        to: [usize; 2],
    },
    /// In Wythoff's game, takes from either pile or from both. The pair is played as a whole, so
    /// the move always displays with the index 0 first.
    Pair {
        /// The new size of each pile.
        leaves: [u64; 2],
    },
    /// In Nimble, moves one coin to a lower square.
    Coin {
        /// The index of the square that loses a coin.
        from: usize,
        /// The index of the square that gains it.
        to: usize,
    },
}

impl Move {
    /// The two or three numbers with which an answer states the move. The first is its pile's index.
    #[inline]
    pub(crate) fn numbers(self) -> (usize, u64, Option<u64>) {
        match self {
            Move::Take { pile, leaves } => (pile, leaves, None),
            Move::Split { pile, leaves } => (pile, leaves[0], Some(leaves[1])),
            Move::Stones { from, to } => (from, to[0] as u64, Some(to[1] as u64)),
            Move::Pair { leaves } => (0, leaves[0], Some(leaves[1])),
            Move::Coin { from, to } => (from, to as u64, None),
        }
    }

    /// The index of the pile that the move is made in.
    pub(crate) fn pile(self) -> usize {
        self.numbers().0
    }

    /// The piles that the move changes. For a split, it lists only the smaller part.
    #[inline]
    pub(super) fn changes(self, piles: &[u64]) -> [Option<Change>; 3] {
        let set = |pile: usize, size: u64| Some((pile, size.into()));
        let add =
            |pile: usize, stones: i128| Some((pile, (i128::from(piles[pile]) + stones) as u128));
        match self {
            Move::Take { pile, leaves } => [set(pile, leaves), None, None],
            Move::Split { pile, leaves } => [set(pile, leaves[0]), None, None],
            Move::Pair { leaves } => [set(0, leaves[0]), set(1, leaves[1]), None],
            Move::Coin { from, to } => [add(from, -1), add(to, 1), None],
            Move::Stones { from, to: [j, k] } if j == k => [add(from, -1), add(j, 2), None],
            Move::Stones { from, to: [j, k] } => [add(from, -1), add(j, 1), add(k, 1)],
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.numbers() {
            (pile, second, None) => write!(f, "{pile} {second}"),
            (pile, second, Some(third)) => write!(f, "{pile} {second} {third}"),
        }
    }
}
