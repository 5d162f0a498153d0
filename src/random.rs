//! Random numbers that are the same on every platform, for ever: stored seeds depend on it.
//!
//! This is Steele, Lea and Flood's SplitMix64. It is written out here because no crate promises
//! to keep its way of drawing from a range.

use std::ops::RangeInclusive;

#[derive(Clone)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Random {
        Random(seed)
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    #[inline(always)]
    pub(crate) fn within(&mut self, range: RangeInclusive<u64>) -> u64 {
        let (least, most) = range.into_inner();
        let draw = u128::from(self.next());
        least + ((draw * u128::from(most - least) + draw) >> 64) as u64
    }

    /// As [`Random::within`], but each bit length is equally likely.
    pub(crate) fn of_any_size(&mut self, range: RangeInclusive<u64>) -> u64 {
        let (least, most) = range.into_inner();
        let shift = self.within(0..=u64::from((most - least).max(1).ilog2()));
        self.within(least..=least + ((most - least) >> shift))
    }

    #[inline(always)]
    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.within(0..=choices.len() as u64 - 1) as usize]
    }
}
