//! The sparse-space method: sorting Grundy values into *common* and *rare* ones.
//!
//! A value is common if it has an odd number of the bits of a mask. The XOR of two common values
//! is then rare, so every common option comes from a split with a rare pile. That holds for any
//! mask; a good one leaves few rare piles, and so only makes the table faster.

use std::ops::Range;

/// The rarity that makes a mask worth using: at most one pile in this many may be rare.
const WORTHWHILE: u128 = 16;

/// The bits that decide whether a value is common.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub(crate) struct RareMask(pub(crate) u16);

impl RareMask {
    /// Finds the least mask that leaves the fewest rare piles, and their number. `counts` has the
    /// number of piles with each value, and its length is a power of two.
    pub(crate) fn best(counts: &[impl Copy + Into<u128>]) -> (RareMask, u128) {
        // A Walsh-Hadamard transform of the histogram gives, for each mask, rare less common.
        let mut excess: Vec<i128> = counts.iter().map(|&count| count.into() as i128).collect();
        for bit in 0..counts.len().ilog2() {
            for group in excess.chunks_exact_mut(2 << bit) {
                let (without, with) = group.split_at_mut(1 << bit);
                for (without, with) in without.iter_mut().zip(with) {
                    (*without, *with) = (*without + *with, *without - *with);
                }
            }
        }
        let masks = 0..counts.len();
        let mask = masks.min_by_key(|&mask| excess[mask]).unwrap_or(0);
        let rare = excess[0].midpoint(excess[mask]) as u128;
        (RareMask(mask as u16), rare)
    }

    #[inline(always)]
    pub(crate) fn is_common(self, value: u16) -> bool {
        (value & self.0).count_ones() % 2 == 1
    }
}

/// The current mask, and the piles that it makes rare.
#[derive(Default)]
pub(super) struct SparseSpace {
    /// The mask. If it is 0, no value is common and no pile is listed.
    pub(super) mask: RareMask,
    /// The size and value of every rare pile but 0, in rising order of size.
    pub(super) rare: Vec<(u32, u16)>,
    /// For each value, how many of the first `counted` piles have it.
    counts: Vec<u64>,
    counted: usize,
}

impl SparseSpace {
    /// Picks the mask that leaves the fewest rare piles. `span` is a power of two above `values`.
    pub(super) fn refit(&mut self, values: &[u16], span: usize) {
        self.counts.resize(span, 0);
        for &value in &values[self.counted..] {
            self.counts[usize::from(value)] += 1;
        }
        self.counted = values.len();
        let (best, rare_piles) = RareMask::best(&self.counts);
        let is_worthwhile = rare_piles * WORTHWHILE <= values.len() as u128;
        let mask = if is_worthwhile { best } else { RareMask(0) };
        if mask != self.mask {
            self.mask = mask;
            self.rare.clear();
            for (pile, &value) in values.iter().enumerate().skip(1) {
                self.record(pile, value);
            }
        }
    }

    pub(super) fn rare_among(&self, piles: Range<usize>) -> &[(u32, u16)] {
        let rare = &self.rare;
        let below = |end| rare.partition_point(|&(pile, _)| (pile as usize) < end);
        &rare[below(piles.start.min(piles.end))..below(piles.end)]
    }

    #[inline(always)]
    pub(super) fn record(&mut self, pile: usize, value: u16) {
        if self.mask.0 != 0 && !self.mask.is_common(value) {
            self.rare.push((pile as u32, value));
        }
    }
}
