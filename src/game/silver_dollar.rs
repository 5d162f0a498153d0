//! The silver dollar game, with no dollar: slide a coin toward cell 1, never onto or past another.
//! Each pile is a coin's cell, and they may come in any order.
//!
//! Pair the coins from the far end. The gap within each pair is a Nim heap, since a move that
//! widens it can be answered by closing up again.

use std::cell::RefCell;

use super::{Move, Rules};
use crate::error::CaseError;

pub(super) struct SilverDollar;

/// Gives `visit` the cells, rising, after a 0 for the end of the strip. A position is checked and
/// then answered, so the latest one is kept, and is sorted only once.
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

fn sum(cells: &[u64]) -> u64 {
    (1..cells.len())
        .rev()
        .step_by(2)
        .fold(0, |xor, index| xor ^ gap(cells, index))
}

/// The index in `cells` of the coin in `cell`.
fn index_of(cells: &[u64], cell: u64) -> usize {
    cells.partition_point(|&other| other < cell).max(1)
}

/// Each coin has at most one winning move.
fn winning_moves(piles: &[u64], cells: &[u64]) -> impl Iterator<Item = Move> {
    let sum = sum(cells);
    piles.iter().enumerate().filter_map(move |(pile, &cell)| {
        let index = index_of(cells, cell);
        let room = gap(cells, index);
        let distance = match is_far_coin_of_pair(cells, index) {
            true => room.checked_sub(room ^ sum)?,
            false => (gap(cells, index + 1) ^ sum)
                .checked_sub(cells[index + 1] - cell)?
                .checked_add(1)?,
        };
        (1..=room).contains(&distance).then(|| Move::Take {
            pile,
            leaves: cell - distance,
        })
    })
}

impl Rules for SilverDollar {
    fn wins(&self, piles: &[u64]) -> bool {
        self.value(piles) != 0
    }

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
            if is_far_coin_of_pair(cells, index) {
                gap(cells, index).into()
            } else {
                0
            }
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
