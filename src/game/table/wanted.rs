//! When the sieve stops looking for a value that is not common.

use super::sets::{HEAPS, HeapSet};

/// The probes that one search is worth.
const SEARCH_COST: usize = 160;
/// Probing goes on for no more than this many searches' worth after its last finds.
const MAX_LOSS: usize = 8;

pub(super) struct Wanted {
    pub(super) value: u16,
    /// What a find saves, in probes times [`HEAPS`].
    worth: usize,
    /// How many heaps have no such split yet.
    missing: usize,
    /// What the probes have cost beyond what their finds saved, in the unit of `worth`.
    loss: usize,
}

impl Wanted {
    /// `needed_by` of the [`HEAPS`] heaps are likely to have this value or a larger one.
    pub(super) fn new(value: u16, needed_by: usize) -> Wanted {
        Wanted {
            value,
            worth: SEARCH_COST * needed_by,
            missing: HEAPS,
            loss: 0,
        }
    }

    /// Takes note of some more probes. Returns whether further ones are likely to cost less than
    /// the searches that they save.
    #[inline(always)]
    pub(super) fn goes_on(&mut self, probes: usize, found: &HeapSet) -> bool {
        let missing = found.iter().map(|word| word.count_zeros() as usize).sum();
        let saved = (std::mem::replace(&mut self.missing, missing) - missing) * self.worth;
        self.loss = (self.loss + probes * HEAPS).saturating_sub(saved);
        self.loss < missing.min(MAX_LOSS) * self.worth
    }
}
