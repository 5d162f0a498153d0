//! Nim and misère Nim, and the summaries that let a position of any length be answered in constant
//! space.

use super::rules::{Leaves, PileGame};
use super::{Move, Rules};
use crate::bits::ones;

/// Nim: take any number from one pile. A pile's value is its size.
pub(super) struct Nim;

impl PileGame for Nim {
    fn value(&self, pile: u64) -> u128 {
        pile.into()
    }

    fn allows(&self, pile: u64, leaves: Leaves) -> bool {
        matches!(leaves, Leaves::One(left) if left < pile)
    }

    fn reach(&self, pile: u64, target: u128) -> Option<Leaves> {
        (target < pile.into()).then_some(Leaves::One(target as u64))
    }

    fn xor(&self, piles: &[u64]) -> u128 {
        piles.iter().fold(0, |sum, pile| sum ^ pile).into()
    }
}

/// A summary of any number of Nim piles, in constant space, from which the winning moves follow.
///
/// A pile has a winning move exactly when it has the highest bit of the XOR.
pub(crate) struct Digest {
    /// Whether whoever takes the last stone loses.
    misere: bool,
    xor: u64,
    /// How many piles have each bit.
    holders: [u64; 64],
    /// The index and size of the first pile that has each bit.
    first_holder: [(usize, u64); 64],
    /// How many piles exceed 1.
    large: u64,
}

impl Digest {
    pub(crate) fn new(misere: bool) -> Digest {
        Digest {
            misere,
            xor: 0,
            holders: [0; 64],
            first_holder: [(0, 0); 64],
            large: 0,
        }
    }

    pub(crate) fn clear(&mut self) {
        *self = Digest::new(self.misere);
    }

    /// Adds the next piles of the position, which start at the index `first`.
    pub(crate) fn add(&mut self, first: usize, piles: &[u64]) {
        // The piles are counted in groups, so that each count fits a byte.
        const GROUP: usize = u8::MAX as usize;
        for (first, piles) in (first..).step_by(GROUP).zip(piles.chunks(GROUP)) {
            // Byte `b` of `counts[s]` counts the piles that have bit `8 * b + s`, so one addition
            // counts eight bits. For s = 1, and showing only the low two bytes:
            //
            //     pile               0000_0010 0000_0110
            //     pile >> 1          0000_0001 0000_0011
            //     & 0x0101           0000_0001 0000_0001    bits 9 and 1 are each counted once
            let mut counts = [0u64; 8];
            let mut any = 0;
            for &pile in piles {
                for (shift, count) in counts.iter_mut().enumerate() {
                    *count += pile >> shift & 0x0101_0101_0101_0101;
                }
                any |= pile;
                self.xor ^= pile;
                self.large += u64::from(pile > 1);
            }
            for bit in ones(any).map(|bit| bit as usize) {
                if self.holders[bit] == 0 {
                    let at = piles.iter().position(|pile| pile >> bit & 1 == 1);
                    self.first_holder[bit] = at.map_or((0, 0), |at| (first + at, piles[at]));
                }
                self.holders[bit] += u64::from(counts[bit % 8].to_le_bytes()[bit / 8]);
            }
        }
    }

    /// Adds the digest of the piles that come next.
    pub(crate) fn merge(&mut self, later: &Digest) {
        for bit in 0..64 {
            if self.holders[bit] == 0 {
                self.first_holder[bit] = later.first_holder[bit];
            }
            self.holders[bit] += later.holders[bit];
        }
        self.xor ^= later.xor;
        self.large += later.large;
    }

    /// Whether it wins to take a pile of this size down to `leaves`; `None` if that is illegal.
    pub(crate) fn wins_by_taking(&self, size: u64, leaves: u64) -> Option<bool> {
        (leaves < size).then(|| {
            let large = self.large - u64::from(size > 1) + u64::from(leaves > 1);
            self.xor ^ size ^ leaves == u64::from(self.misere && large == 0)
        })
    }

    /// The bit that a pile must have to have a winning move, or `None` if no move wins.
    fn deciding_bit(&self) -> Option<usize> {
        let unbalanced = self.xor ^ u64::from(self.misere && self.large == 0);
        let bit = unbalanced.checked_ilog2()? as usize;
        (self.holders[bit] > 0).then_some(bit)
    }
}

/// These rules know only the piles that were added, so they ignore their `piles`. They give no Grundy
/// value, and cannot judge a move by its pile's index.
impl Rules for Digest {
    fn wins(&self, _piles: &[u64]) -> bool {
        self.xor != u64::from(self.misere && self.large == 0)
    }

    fn first_move(&self, _piles: &[u64]) -> Option<Move> {
        let (pile, size) = self.first_holder[self.deciding_bit()?];
        // In misère play, a move that leaves only ones must leave an odd number of them, not an even one.
        let leaves = size ^ self.xor ^ u64::from(self.misere && self.large <= 1);
        Some(Move::Take { pile, leaves })
    }

    fn count_moves(&self, _piles: &[u64]) -> u64 {
        self.deciding_bit().map_or(0, |bit| self.holders[bit])
    }
}

/// Misère Nim: whoever takes the last match loses. It is Nim until no pile exceeds 1.
pub(super) struct MisereNim;

impl Rules for MisereNim {
    fn wins(&self, piles: &[u64]) -> bool {
        let add = |(xor, any), pile| (xor ^ pile, any | pile);
        let (xor, any): (u64, u64) = piles.iter().fold((0, 0), add);
        xor != u64::from(any <= 1)
    }

    /// The pile's value in Nim, which decides the game while any pile exceeds 1.
    fn pile_value(&self, piles: &[u64], pile: usize) -> u128 {
        piles[pile].into()
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        digest(piles).first_move(piles)
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        digest(piles).count_moves(piles)
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let Move::Take { pile, leaves } = attempt else {
            return None;
        };
        digest(piles).wins_by_taking(*piles.get(pile)?, leaves)
    }
}

fn digest(piles: &[u64]) -> Digest {
    let mut digest = Digest::new(true);
    digest.add(0, piles);
    digest
}

/// A summary of some of a position's piles, in constant space.
///
/// Each thread fills one for its part of a long position, and the parts are then merged in order.
#[expect(clippy::large_enum_variant, reason = "a box would allocate")]
pub(crate) enum Accumulator {
    /// The XOR of the piles themselves, which is their value in Nim.
    Xor(u64),
    /// The XOR of the parts' [`Rules::partial_value`]s.
    Sum(u128),
    /// What Nim needs for its moves, and misère Nim for its winner too.
    Digest(Digest),
}

impl Accumulator {
    pub(crate) fn clear(&mut self) {
        match self {
            Accumulator::Xor(xor) => *xor = 0,
            Accumulator::Sum(sum) => *sum = 0,
            Accumulator::Digest(digest) => digest.clear(),
        }
    }

    /// Adds the next piles of the position, which start at the index `first`.
    pub(crate) fn add(&mut self, rules: &dyn Rules, first: u64, piles: &[u64]) {
        match self {
            Accumulator::Xor(xor) => *xor = piles.iter().fold(*xor, |xor, pile| xor ^ pile),
            Accumulator::Sum(sum) => *sum ^= rules.partial_value(first, piles),
            Accumulator::Digest(digest) => digest.add(first as usize, piles),
        }
    }

    /// Adds the piles that come next, from an accumulator of the same kind.
    pub(crate) fn merge(&mut self, later: &Accumulator) {
        match (self, later) {
            (Accumulator::Xor(xor), Accumulator::Xor(later)) => *xor ^= later,
            (Accumulator::Sum(sum), Accumulator::Sum(later)) => *sum ^= later,
            (Accumulator::Digest(digest), Accumulator::Digest(later)) => digest.merge(later),
            _ => unreachable!("one problem makes one kind"),
        }
    }
}
