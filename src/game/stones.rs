//! A Funny Stone Game: take a stone from pile `i`, and add one to each of `j` and `k`, for
//! `i < j <= k`.
//!
//! Each stone is a game of its own, whose value depends on its distance from the last pile.

use std::sync::LazyLock;

use super::{Move, Rules};

pub(crate) const MAX_PILES: usize = 1000;
/// The most piles for which [`tabled_move`] works: the judge's limit.
pub(crate) const TABLED_PILES: usize = 23;

/// Two indices below [`TABLED_PILES`] are packed as the digits of a number in this base.
pub(crate) const PAIR_BASE: usize = 32;

/// Exceeds the XOR of any values within [`MAX_PILES`].
const VALUE_SPAN: usize = 2048;
/// Exceeds the XOR of any values within [`TABLED_PILES`].
const TABLED_SPAN: usize = 64;

/// The value of a stone at each distance: the mex of `g(a) ^ g(b)` over `a, b` below it.
const fn values<const PILES: usize>() -> [u16; PILES] {
    let mut values = [0; PILES];
    // A farther stone has every option of a nearer one, so the set only grows.
    let mut reachable = [false; VALUE_SPAN];
    let (mut distance, mut mex) = (0, 0);
    while distance < PILES {
        while reachable[mex] {
            mex += 1;
        }
        values[distance] = mex as u16;
        let mut other = 0;
        while other <= distance {
            reachable[mex ^ values[other] as usize] = true;
            other += 1;
        }
        distance += 1;
    }
    values
}

struct Values {
    by_distance: [u16; MAX_PILES],
    /// The inverse: no two distances share a value.
    distance_of: [Option<u16>; VALUE_SPAN],
}

static VALUES: LazyLock<Values> = LazyLock::new(|| {
    let by_distance = values();
    let mut distance_of = [None; VALUE_SPAN];
    for (distance, value) in (0..).zip(by_distance) {
        distance_of[usize::from(value)] = Some(distance);
    }
    Values {
        by_distance,
        distance_of,
    }
});

/// The value of one stone, for a distance below [`MAX_PILES`].
pub(crate) fn value_at(distance: usize) -> u16 {
    VALUES.by_distance[distance]
}

/// The judge-sized game, solved. A pile is named by its *slot*, its index if the position were
/// padded in front to [`TABLED_PILES`] piles.
struct Solved {
    /// For each byte of the set of odd slots, its share of the sum.
    sums: [[u8; 256]; 3],
    /// For each sum, the slots with a winning move.
    sources: [u32; TABLED_SPAN],
    /// For each sum and source, the smallest winning pair of slots, as `j * PAIR_BASE + k`.
    targets: [[u16; 32]; TABLED_SPAN],
}

static SOLVED: Solved = {
    const LAST: usize = TABLED_PILES - 1;
    let values = values::<TABLED_PILES>();
    let mut solved = Solved {
        sums: [[0; 256]; 3],
        sources: [0; TABLED_SPAN],
        targets: [[0; 32]; TABLED_SPAN],
    };
    let mut i = 0;
    while i < TABLED_PILES {
        let mut byte = 0;
        while byte < 256 {
            solved.sums[i / 8][byte] ^= (byte >> (i % 8)) as u8 % 2 * values[LAST - i] as u8;
            byte += 1;
        }
        // Counting down lets the smallest pair be written last.
        let mut pair = TABLED_PILES * TABLED_PILES;
        while pair > 0 {
            pair -= 1;
            let (j, k) = (pair / TABLED_PILES, pair % TABLED_PILES);
            if i < j && j <= k {
                let sum = (values[LAST - i] ^ values[LAST - j] ^ values[LAST - k]) as usize;
                solved.sources[sum] |= 1 << i;
                solved.targets[sum][i] = (j * PAIR_BASE + k) as u16;
            }
        }
        i += 1;
    }
    solved
};

/// The smallest winning `(i, j * PAIR_BASE + k)` of a position of at most [`TABLED_PILES`] piles,
/// from the sets of its odd and its non-empty piles. Bits past the last pile are ignored.
#[inline(always)]
pub(crate) fn tabled_move(piles: usize, odd: u64, nonempty: u64) -> Option<(usize, usize)> {
    let padding = TABLED_PILES - piles;
    let [first, second, third, ..] = (odd << padding).to_le_bytes().map(usize::from);
    let sum = SOLVED.sums[0][first] ^ SOLVED.sums[1][second] ^ SOLVED.sums[2][third];
    let sum = usize::from(sum) % TABLED_SPAN;
    let sources = SOLVED.sources[sum] & (nonempty << padding) as u32;
    (sources != 0).then(|| {
        let i = sources.trailing_zeros() as usize;
        (
            i - padding,
            usize::from(SOLVED.targets[sum][i]) - padding * (PAIR_BASE + 1),
        )
    })
}

pub(super) struct Stones;

impl Rules for Stones {
    fn fold(&self, sum: u128, _first: u64, piles: &[u64]) -> u128 {
        let stones = piles.iter().rev().zip(&VALUES.by_distance);
        sum ^ u128::from(stones.fold(0, |xor, (heap, value)| xor ^ (*heap as u16 % 2 * value)))
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        if piles.len() > TABLED_PILES {
            return self.winning_moves(piles).next();
        }
        let (odd, nonempty) = piles.iter().rev().fold((0, 0), |(odd, nonempty), &heap| {
            (2 * odd + heap % 2, 2 * nonempty + u64::from(heap > 0))
        });
        let (from, pair) = tabled_move(piles.len(), odd, nonempty)?;
        Some(Move::Stones {
            from,
            to: [pair / PAIR_BASE, pair % PAIR_BASE],
        })
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        self.winning_moves(piles).count() as u64
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let Move::Stones { from, to: [j, k] } = attempt else {
            return None;
        };
        let is_legal = from < j && j <= k && k < piles.len() && piles[from] > 0;
        let value = |pile: usize| value_at(piles.len() - 1 - pile);
        is_legal.then(|| self.sum(piles) == (value(from) ^ value(j) ^ value(k)).into())
    }
}

impl Stones {
    /// In order. Takes O(n²) for n piles, since `i` and `j` leave one choice of `k`.
    fn winning_moves(&self, piles: &[u64]) -> impl Iterator<Item = Move> {
        let Values {
            by_distance,
            distance_of,
        } = &*VALUES;
        let sum = self.sum(piles) as u16;
        let flip = |index: usize| piles.len() - 1 - index;
        let sources = (0..piles.len()).filter(move |&from| sum != 0 && piles[from] > 0);
        sources.flat_map(move |from| {
            let wanted = sum ^ by_distance[flip(from)];
            (from + 1..piles.len()).filter_map(move |j| {
                let distance =
                    usize::from(distance_of[usize::from(wanted ^ by_distance[flip(j)])]?);
                (distance <= flip(j)).then(|| Move::Stones {
                    from,
                    to: [j, flip(distance)],
                })
            })
        })
    }
}
