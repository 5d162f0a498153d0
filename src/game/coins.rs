//! The games in which coins move toward one end. Each reduces to Nim, but not on its own piles.

use std::cell::RefCell;

use super::{Change, Move, Rules};
use crate::error::CaseError;

/// Staircase Nim: move any number from a pile to the one before it.
///
/// It is Nim on the piles of odd index: a move from an even one can be answered by moving the
/// same stones on.
pub(super) struct Staircase;

impl Rules for Staircase {
    fn partial_value(&self, first: u64, piles: &[u64]) -> u128 {
        let first_odd = usize::from(first.is_multiple_of(2));
        let odd_piles = piles.iter().skip(first_odd).step_by(2);
        u128::from(odd_piles.fold(0, |xor, pile| xor ^ pile))
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        self.winning_moves(piles).next()
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        self.winning_moves(piles).count() as u64
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let Move::Take { pile, leaves } = attempt else {
            return None;
        };
        let is_legal = pile > 0 && leaves < *piles.get(pile)?;
        is_legal.then(|| self.winning_moves(piles).any(|winning| winning == attempt))
    }

    fn changes(&self, piles: &[u64], legal: Move) -> [Option<Change>; 3] {
        let [source, ..] = legal.changes(piles);
        let below = |(pile, left): Change| {
            let taken = u128::from(piles[pile]) - left;
            (pile - 1, u128::from(piles[pile - 1]) + taken)
        };
        [source, source.map(below), None]
    }
}

impl Staircase {
    /// Every winning move. One from an odd pile shrinks a Nim pile, and one from an even pile grows one.
    fn winning_moves(&self, piles: &[u64]) -> impl Iterator<Item = Move> {
        let sum = self.value(piles) as u64;
        (1..piles.len()).filter_map(move |pile| {
            let below = piles[pile - 1];
            let size = piles[pile];
            let leaves = match pile % 2 {
                1 => size ^ sum,
                _ => size.checked_sub((below ^ sum).checked_sub(below)?)?,
            };
            (leaves < size).then_some(Move::Take { pile, leaves })
        })
    }
}

/// Nimble: move one coin to any lower square. Pile `i` counts the coins on square `i`.
///
/// A coin is a Nim pile of its square's number, and two coins on one square cancel.
pub(super) struct Nimble;

impl Nimble {
    /// Each winning move, with the number of coins on the square that it starts from.
    fn winning_moves(&self, piles: &[u64]) -> impl Iterator<Item = (Move, u64)> {
        let sum = self.value(piles) as usize;
        piles.iter().enumerate().filter_map(move |(from, &coins)| {
            let to = from ^ sum;
            (coins > 0 && to < from).then_some((Move::Coin { from, to }, coins))
        })
    }
}

impl Rules for Nimble {
    #[inline]
    fn partial_value(&self, first: u64, piles: &[u64]) -> u128 {
        let if_odd = |(coins, square): (&u64, u64)| (coins % 2).wrapping_neg() & square;
        let squares = piles.iter().zip(first..).map(if_odd);
        squares.fold(0, |xor, square| xor ^ square).into()
    }

    fn table_value(&self, square: u64) -> u128 {
        square.into()
    }

    /// Picks a square with an odd number of coins. A won position always has a winning move from
    /// such a square.
    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        self.winning_moves(piles)
            .find_map(|(winning, coins)| (coins % 2 == 1).then_some(winning))
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        self.winning_moves(piles).count() as u64
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let Move::Coin { from, to } = attempt else {
            return None;
        };
        (to < from && *piles.get(from)? > 0).then(|| self.value(piles) == (from ^ to) as u128)
    }
}

/// The silver dollar game, with no dollar: slide a coin toward cell 1, never onto or past another.
/// Each pile is a coin's cell, and they may come in any order.
///
/// Pair the coins from the far end. The gap within each pair is a Nim pile, since a move that
/// widens it can be answered by closing up again.
pub(super) struct SilverDollar;

/// Calls `visit` with a 0 for the end of the strip, followed by the coins' cells in increasing order.
///
/// Each position is first checked and then answered. The latest one is cached so that it is sorted
/// only once.
fn with_sorted<T>(piles: &[u64], visit: impl FnOnce(&[u64]) -> T) -> T {
    thread_local!(static LATEST: RefCell<[Vec<u64>; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) });
    LATEST.with_borrow_mut(|[unsorted, cells]| {
        if cells.is_empty() || unsorted != piles {
            piles.clone_into(unsorted);
            cells.clear();
            cells.push(0);
            cells.extend_from_slice(piles);
            cells[1..].sort_unstable();
        }
        visit(cells)
    })
}

/// The number of free cells before the coin at `index`.
fn gap(cells: &[u64], index: usize) -> u64 {
    (cells[index] - cells[index - 1]).saturating_sub(1)
}

fn is_far_coin_of_pair(cells: &[u64], index: usize) -> bool {
    (cells.len() - index) % 2 == 1
}

/// The position's Grundy value: the XOR of the gaps within the pairs.
fn sum(cells: &[u64]) -> u64 {
    let far_coins = (1..cells.len()).rev().step_by(2);
    far_coins.fold(0, |xor, index| xor ^ gap(cells, index))
}

/// The index in `cells` of the coin in `cell`.
fn index_of(cells: &[u64], cell: u64) -> usize {
    cells.partition_point(|&other| other < cell).max(1)
}

/// Every winning move, in the order of `piles`. Each coin has at most one.
fn winning_moves(piles: &[u64], cells: &[u64]) -> impl Iterator<Item = Move> {
    let sum = sum(cells);
    piles.iter().enumerate().filter_map(move |(pile, &cell)| {
        let index = index_of(cells, cell);
        let room = gap(cells, index);
        let distance = if is_far_coin_of_pair(cells, index) {
            room.checked_sub(room ^ sum)?
        } else {
            let wanted_gap = gap(cells, index + 1) ^ sum;
            wanted_gap.checked_sub(cells[index + 1] - cell)? + 1
        };
        (1..=room).contains(&distance).then(|| Move::Take {
            pile,
            leaves: cell - distance,
        })
    })
}

impl Rules for SilverDollar {
    fn check(&self, piles: &[u64]) -> Result<(), CaseError> {
        let shared = with_sorted(piles, |cells| {
            let pair = cells.windows(2).find(|pair| pair[0] == pair[1]);
            pair.map(|pair| pair[0])
        });
        let found = match shared {
            None => return Ok(()),
            Some(0) => "a coin on cell 0".into(),
            Some(cell) => format!("two coins on cell {cell}"),
        };
        let expected = "coins on different cells, from cell 1 on".into();
        Err(CaseError::NoPosition { expected, found })
    }

    fn value(&self, piles: &[u64]) -> u128 {
        with_sorted(piles, sum).into()
    }

    fn pile_value(&self, piles: &[u64], pile: usize) -> u128 {
        with_sorted(piles, |cells| {
            let index = index_of(cells, piles[pile]);
            u128::from(is_far_coin_of_pair(cells, index)) * u128::from(gap(cells, index))
        })
    }

    fn table_value(&self, gap: u64) -> u128 {
        gap.into()
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        with_sorted(piles, |cells| winning_moves(piles, cells).next())
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        with_sorted(piles, |cells| winning_moves(piles, cells).count() as u64)
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let Move::Take { pile, leaves } = attempt else {
            return None;
        };
        let cell = *piles.get(pile)?;
        with_sorted(piles, |cells| {
            let is_legal =
                (1..=gap(cells, index_of(cells, cell))).contains(&cell.checked_sub(leaves)?);
            is_legal.then(|| winning_moves(piles, cells).any(|winning| winning == attempt))
        })
    }
}
