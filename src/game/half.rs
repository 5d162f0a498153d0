//! Take at least one, and at most half of a pile.

use super::heap::{HeapGame, Leaves};

pub(super) struct Half;

impl HeapGame for Half {
    /// G(2m) = m and G(2m+1) = G(m).
    fn value(&self, heap: u64) -> u128 {
        u128::from(heap) >> (heap.trailing_ones() + 1)
    }

    fn allows(&self, heap: u64, leaves: Leaves) -> bool {
        matches!(leaves, Leaves::One(left) if (heap.div_ceil(2)..heap).contains(&left))
    }

    fn reach(&self, heap: u64, target: u128) -> Option<Leaves> {
        // Each heap of this value is over twice the one before, so at most one is in reach.
        let mut left = 2 * target;
        while left < heap.div_ceil(2).into() {
            left = 2 * left + 1;
        }
        (left < heap.into()).then_some(Leaves::One(left as u64))
    }
}
