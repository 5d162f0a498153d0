//! The sparse-space method: sorting Grundy values into *common* and *rare* ones.
//!
//! A value is common if it has an odd number of the bits of a mask. The XOR of two common values
//! is then rare, so every common option comes from a split with a rare heap. That holds for any
//! mask; a good one leaves few rare heaps, and so only makes the table faster.

/// The mask is worth using when no more than one heap in this many is rare.
const WORTHWHILE: usize = 16;

#[derive(Default)]
pub(super) struct SparseSpace {
    /// With 0, no value is common and no heap is listed.
    mask: u16,
    /// The size and value of every rare heap but 0, in rising order of size.
    pub(super) rare: Vec<(u32, u16)>,
}

impl SparseSpace {
    /// Picks the mask that leaves the fewest rare heaps. `span` is a power of two above `values`.
    pub(super) fn fit(values: &[u16], span: usize) -> SparseSpace {
        // A Walsh-Hadamard transform of the histogram gives, for each mask, rare less common.
        let mut excess = vec![0i64; span];
        values
            .iter()
            .for_each(|&value| excess[usize::from(value)] += 1);
        for bit in 0..span.ilog2() {
            for group in excess.chunks_exact_mut(2 << bit) {
                let (without, with) = group.split_at_mut(1 << bit);
                for (without, with) in without.iter_mut().zip(with) {
                    (*without, *with) = (*without + *with, *without - *with);
                }
            }
        }
        let mask = (0..span).min_by_key(|&mask| excess[mask]).unwrap_or(0);
        let rare_heaps = (values.len() as i64 + excess[mask]) as usize / 2;
        let mut space = SparseSpace::default();
        if rare_heaps * WORTHWHILE <= values.len() {
            space.mask = mask as u16;
            values
                .iter()
                .enumerate()
                .skip(1)
                .for_each(|(heap, &value)| space.record(heap, value));
        }
        space
    }

    #[inline(always)]
    pub(super) fn is_common(&self, value: u16) -> bool {
        (value & self.mask).count_ones() % 2 == 1
    }

    #[inline(always)]
    pub(super) fn record(&mut self, heap: usize, value: u16) {
        if self.mask != 0 && !self.is_common(value) {
            self.rare.push((heap as u32, value));
        }
    }
}
