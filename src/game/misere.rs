//! Misère Nim: whoever takes the last match loses. It is Nim until no pile exceeds 1.

use super::{Digest, Move, Rules};

pub(super) struct MisereNim;

/// The game has no Grundy sum. Its `sum` is Nim's, with this bit set if a pile exceeds 1.
const HAS_LARGE_PILE: u128 = 1 << 64;

impl Rules for MisereNim {
    fn fold(&self, sum: u128, _first: u64, piles: &[u64]) -> u128 {
        let (xor, any) = piles
            .iter()
            .fold((0, 0), |(xor, any), heap| (xor ^ heap, any | heap));
        sum ^ u128::from(xor) | if any > 1 { HAS_LARGE_PILE } else { 0 }
    }

    fn is_win(&self, sum: u128) -> bool {
        sum != 1 && sum != HAS_LARGE_PILE
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        digest(piles).first_move()
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        digest(piles).count_moves()
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let Move::Take { pile, leaves } = attempt else {
            return None;
        };
        digest(piles).wins_by(*piles.get(pile)?, leaves)
    }
}

fn digest(piles: &[u64]) -> Digest {
    let mut digest = Digest::new(true);
    digest.add(0, piles);
    digest
}
