//! For each value, a bit set of the recent piles that have it.

use std::cmp::Reverse;

use wide::u64x8;

use crate::kernel::{INDEXED, Lanes};

/// The number of piles that one read of a set describes.
pub(super) const PILES: usize = 512;
/// The farthest that a [`ShiftedSet`] can look back. Its offsets are then 16-bit numbers.
pub(super) const MAX_REACH: usize = 1 << u16::BITS;

/// A bit for each of [`PILES`] piles.
pub(super) type PileSet = [u64; PILES / 64];
const BYTES: usize = size_of::<PileSet>();

/// The number of piles that the sets take in before they drop their oldest.
const SLACK: usize = 32 * PILES;

/// The bit sets of all the values, in one buffer.
pub(super) struct Sets {
    /// The sets, one after another, in `stride` bytes each.
    bytes: Vec<u8>,
    stride: usize,
    /// For each value, how many piles its set has been given.
    counts: Vec<u32>,
    /// The number of latest piles that the sets keep. It is a multiple of [`PILES`].
    reach: usize,
    /// The number of piles that the sets hold now.
    len: usize,
}

impl Sets {
    /// Empty sets for the values below `span`.
    pub(super) fn new(span: usize, reach: usize) -> Sets {
        // An odd number of cache lines keeps the sets out of each other's way.
        let stride = (((reach + SLACK) / PILES + 1) | 1) * BYTES;
        Sets {
            bytes: vec![0; span * stride],
            stride,
            counts: vec![0; span],
            reach,
            len: 0,
        }
    }

    pub(super) fn span(&self) -> usize {
        self.counts.len()
    }

    pub(super) fn reach(&self) -> usize {
        self.reach
    }

    /// The distance back to which the sets can be read from now on.
    pub(super) fn held(&self) -> usize {
        self.len.min(self.reach)
    }

    /// The values that have occurred, with the most frequent first.
    pub(super) fn fullest_first(&self) -> Vec<u16> {
        let count = |&value: &u16| self.counts[usize::from(value)];
        let mut values: Vec<u16> = (0..self.counts.len() as u16).collect();
        values.retain(|value| count(value) != 0);
        values.sort_by_key(|value| Reverse(count(value)));
        values
    }

    /// Adds the values of the next [`PILES`] piles.
    pub(super) fn push(&mut self, block: &[u16]) {
        if self.len == self.reach + SLACK {
            let sets = self.bytes.chunks_exact_mut(self.stride).zip(&self.counts);
            for (set, _) in sets.filter(|&(_, &count)| count != 0) {
                set.copy_within(SLACK / 8.., 0);
                set[self.reach / 8..].fill(0);
            }
            self.len = self.reach;
        }
        for (bit, &value) in (self.len..).zip(block) {
            self.bytes[usize::from(value) * self.stride + bit / 8] |= 1 << (bit % 8);
            self.counts[usize::from(value)] += 1;
        }
        self.len += PILES;
    }
}

/// The end of one set, with a copy for each shift within a byte, so that any read is one load.
pub(super) struct ShiftedSet {
    /// The copies, one after another.
    bytes: Box<[u64x8; INDEXED / BYTES]>,
    /// The number of piles that it holds, which is a multiple of [`PILES`].
    reach: usize,
}

impl ShiftedSet {
    pub(super) fn new(reach: usize) -> ShiftedSet {
        ShiftedSet {
            bytes: bytemuck::zeroed_box(),
            reach,
        }
    }

    pub(super) fn reach(&self) -> usize {
        self.reach
    }

    /// The offset of the piles that start `distance` before the set's end.
    pub(super) fn offset(&self, distance: usize) -> u16 {
        debug_assert!((PILES..=self.reach).contains(&distance));
        let bit = self.reach - distance;
        (bit % 8 * (self.reach / 8) + bit / 8) as u16
    }

    /// Copies the set of `value`.
    #[inline(always)]
    pub(super) fn load(&mut self, sets: &Sets, value: u16) {
        let start = usize::from(value) * sets.stride + (sets.len - self.reach) / 8;
        let set = &sets.bytes[start..][..self.reach / 8 + 8];
        let words = set.as_chunks::<8>().0;
        let later = set[8..].as_chunks::<8>().0;
        for (shift, copy) in
            (0..8).zip(bytemuck::bytes_of_mut(&mut *self.bytes).chunks_exact_mut(self.reach / 8))
        {
            for ((copy, &low), &high) in copy.as_chunks_mut().0.iter_mut().zip(words).zip(later) {
                let (low, high) = (u64::from_le_bytes(low), u64::from_le_bytes(high));
                *copy = (low >> shift | high << 1 << (63 - shift)).to_le_bytes();
            }
        }
    }

    /// ORs the bits at each of `offsets` into `bits`.
    #[inline(always)]
    pub(super) fn probe(&self, lanes: impl Lanes, offsets: &[[u16; 4]], bits: &mut PileSet) {
        let bytes = bytemuck::cast_ref(&*self.bytes);
        *bits = lanes
            .union(bits.map(u64::to_le), bytes, offsets)
            .map(u64::from_le);
    }
}
