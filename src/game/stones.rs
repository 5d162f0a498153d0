//! A Funny Stone Game: take a stone from pile `i`, and add one to each of `j` and `k`, for
//! `i < j <= k`.
//!
//! Each stone is a game of its own, whose value depends on its distance from the last pile.

use std::sync::LazyLock;

use super::{Move, Rules};

/// The maximum number of piles in a position.
pub(crate) const MAX_PILES: usize = 1000;
/// The maximum number of piles for which [`tabled_slots`] works. It is the judge's limit.
pub(crate) const TABLED_PILES: usize = 23;

/// The base of a packed move, which is a number whose three digits are the move's indices.
pub(crate) const BASE: usize = 32;
/// The packed move of a lost position.
pub(crate) const NO_MOVE: usize = BASE.pow(3) - 1;

/// A bound that is above the value of any position of up to [`MAX_PILES`] piles.
const VALUE_SPAN: usize = 2048;
/// A bound that is above the value of any position of up to [`TABLED_PILES`] piles.
const TABLED_SPAN: usize = 64;

/// The value of a stone at each distance: the mex of `g(a) ^ g(b)` over `a, b` below it.
const fn values<const PILES: usize>() -> [u16; PILES] {
    let mut values = [0; PILES];
    // A farther stone has every option of a nearer one, so the set only grows.
    let mut reachable = [false; VALUE_SPAN];
    let mut distance = 0;
    let mut mex = 0;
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

/// The value of one stone at each distance from the last pile.
struct StoneValues {
    by_distance: [u16; MAX_PILES],
    /// The distance that has each value. No two distances share one.
    distance_of: [Option<u16>; VALUE_SPAN],
}

static VALUES: LazyLock<StoneValues> = LazyLock::new(|| {
    let by_distance = values();
    let mut distance_of = [None; VALUE_SPAN];
    for (distance, value) in (0..).zip(by_distance) {
        distance_of[usize::from(value)] = Some(distance);
    }
    StoneValues {
        by_distance,
        distance_of,
    }
});

/// The value of one stone, for a distance below [`MAX_PILES`].
pub(super) fn value_at(distance: usize) -> u16 {
    VALUES.by_distance[distance]
}

/// Lookup tables for every position of the judge's size.
///
/// A pile is named by its *slot*: the index that it would have if the position were
/// padded in front to [`TABLED_PILES`] piles.
struct Solved {
    /// The XOR of the values of any set of slots, for the low half and for the high half of them.
    sums: [[u8; 1 << HALF]; 2],
    /// The set of slots from which a move wins, for each value of a position.
    sources: [u32; TABLED_SPAN],
    /// The smallest winning move, packed, by its source slot and the position's value. A lost
    /// position has no source, and uses row 32.
    moves: [[u16; TABLED_SPAN]; 33],
    /// The number of winning moves, by the position's value and their source slot.
    counts: [[u8; TABLED_PILES]; TABLED_SPAN],
}

/// The number of slots in each half of [`Solved::sums`].
const HALF: usize = TABLED_PILES.div_ceil(2);

static SOLVED: Solved = {
    const LAST: usize = TABLED_PILES - 1;
    let values = values::<TABLED_PILES>();
    let mut solved = Solved {
        sums: [[0; 1 << HALF]; 2],
        sources: [0; TABLED_SPAN],
        moves: [[u16::MAX; TABLED_SPAN]; 33],
        counts: [[0; TABLED_PILES]; TABLED_SPAN],
    };
    let mut i = 0;
    while i < TABLED_PILES {
        let mut half = 0;
        while half < 1 << HALF {
            solved.sums[i / HALF][half] ^= (half >> (i % HALF)) as u8 % 2 * values[LAST - i] as u8;
            half += 1;
        }
        // Counting down lets the smallest pair be written last.
        let mut pair = TABLED_PILES * TABLED_PILES;
        while pair > 0 {
            pair -= 1;
            let j = pair / TABLED_PILES;
            let k = pair % TABLED_PILES;
            if i < j && j <= k {
                let sum = (values[LAST - i] ^ values[LAST - j] ^ values[LAST - k]) as usize;
                solved.sources[sum] |= 1 << i;
                solved.counts[sum][i] += 1;
                solved.moves[i][sum] = ((i * BASE + j) * BASE + k) as u16;
            }
        }
        i += 1;
    }
    solved
};

/// The smallest winning move in a position of at most [`TABLED_PILES`] piles, as packed slots.
///
/// `odd` and `nonempty` have a bit for each pile. Shifting them by the padding turns indices into
/// slots, so that the last pile is always slot 22. Bits past the last pile are ignored.
///
/// ```text
/// piles      1 0 1 100       bit 0 is on the left
/// odd        1 0 1 0         shifted by 19: slots 19 and 21
/// nonempty   1 0 1 1         shifted by 19: slots 19, 21 and 22
/// ```
#[inline(always)]
pub(crate) fn tabled_slots(piles: u16, odd: u32, nonempty: u32) -> u16 {
    let padding = (TABLED_PILES as u32).wrapping_sub(piles.into());
    let odd = odd.wrapping_shl(padding) as usize;
    let [low, high] = [odd, odd >> HALF].map(|half| half % (1 << HALF));
    let sum = usize::from(SOLVED.sums[0][low] ^ SOLVED.sums[1][high]) % TABLED_SPAN;
    let sources = SOLVED.sources[sum] & nonempty.wrapping_shl(padding);
    SOLVED.moves[sources.trailing_zeros() as usize][sum]
}

/// Turns [`tabled_slots`] into a packed move, or [`NO_MOVE`].
#[inline(always)]
pub(crate) fn packed_move(piles: u16, slots: u16) -> u16 {
    let padding = (TABLED_PILES as u16).wrapping_sub(piles);
    let ones = (BASE * BASE + BASE + 1) as u16;
    slots
        .wrapping_sub(padding.wrapping_mul(ones))
        .min(NO_MOVE as u16)
}

/// The rules of the stones game.
pub(super) struct Stones;

impl Rules for Stones {
    fn pile_value(&self, piles: &[u64], pile: usize) -> u128 {
        u128::from(piles[pile] % 2) * self.table_value((piles.len() - 1 - pile) as u64)
    }

    fn table_value(&self, distance: u64) -> u128 {
        value_at(distance as usize).into()
    }

    fn value(&self, piles: &[u64]) -> u128 {
        // A product with `pile % 2` would be compiled to a branch, which no CPU can predict.
        let if_odd = |pile: u64, value: u16| (u32::from(value) << 16 >> (pile % 2 * 16)) as u16;
        let stones = piles.iter().rev().zip(&VALUES.by_distance);
        u128::from(stones.fold(0, |xor, (&pile, &value)| xor ^ if_odd(pile, value)))
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        if piles.len() > TABLED_PILES {
            return self.winning_moves(piles).next();
        }
        let (mut odd, mut nonempty) = (0, 0);
        for &pile in piles.iter().rev() {
            odd = 2 * odd + pile as u32 % 2;
            nonempty = 2 * nonempty + u32::from(pile > 0);
        }
        let len = piles.len() as u16;
        let packed = usize::from(packed_move(len, tabled_slots(len, odd, nonempty)));
        (packed != NO_MOVE).then_some(Move::Stones {
            from: packed / BASE / BASE,
            to: [packed / BASE % BASE, packed % BASE],
        })
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        let Some(padding) = TABLED_PILES.checked_sub(piles.len()) else {
            return self.winning_moves(piles).count() as u64;
        };
        let counts = &SOLVED.counts[self.value(piles) as usize][padding..];
        let moves = |(&pile, &count): (&u64, &u8)| u64::from(pile > 0) * u64::from(count);
        piles.iter().zip(counts).map(moves).sum()
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let Move::Stones { from, to: [j, k] } = attempt else {
            return None;
        };
        let is_legal = from < j && j <= k && k < piles.len() && piles[from] > 0;
        let value = |pile: usize| value_at(piles.len() - 1 - pile);
        is_legal.then(|| self.value(piles) == (value(from) ^ value(j) ^ value(k)).into())
    }
}

impl Stones {
    /// Every winning move, smallest first. It takes O(n²) for n piles, since `i` and `j` leave one choice of `k`.
    fn winning_moves(&self, piles: &[u64]) -> impl Iterator<Item = Move> {
        let (by_distance, distance_of) = (&VALUES.by_distance, &VALUES.distance_of);
        let sum = self.value(piles) as u16;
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
