//! Where a run of whole cases lies among a chunk's numbers.

use std::ops::Range;

use crate::kernel::INDEXED;
use crate::scan::Aligned;

/// Case `i` has the numbers from bound `i` up to bound `i + 1`.
pub(crate) struct Bounds {
    /// With room to store whole vectors past the last.
    pub(super) items: Aligned<u16, INDEXED>,
    pub(super) cases: usize,
}

impl Bounds {
    pub(crate) fn new() -> Bounds {
        Bounds {
            items: Aligned::staggered(),
            cases: 0,
        }
    }

    /// Forgets the cases. The next one starts at `start`.
    pub(super) fn restart(&mut self, start: usize) {
        self.items[0] = start as u16;
        self.cases = 0;
    }

    pub(super) fn push(&mut self, end: usize) {
        self.cases += 1;
        self.items[self.cases] = end as u16;
    }

    pub(super) fn extend(&mut self, ends: &[u16]) {
        self.items[self.cases + 1..][..ends.len()].copy_from_slice(ends);
        self.cases += ends.len();
    }

    /// Fills the last of the [groups](Bounds::group) with cases that have no numbers.
    pub(super) fn pad(&mut self) {
        let end = self.items[self.cases];
        self.items[self.cases..][..=64].fill(end);
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.cases
    }

    /// The numbers of all the cases.
    #[inline(always)]
    pub(crate) fn span(&self) -> Range<usize> {
        self.items[0].into()..self.items[self.cases].into()
    }

    /// Never empty: one more than there are cases.
    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[u16] {
        &self.items[..=self.cases]
    }

    /// The starts and the ends of 64 cases from `first`.
    #[inline(always)]
    pub(crate) fn group(&self, first: usize) -> [&[u16; 64]; 2] {
        let from = |bound: usize| self.items[bound..].first_chunk().expect("there is room");
        [from(first), from(first + 1)]
    }

    /// The numbers of each case.
    #[inline(always)]
    pub(crate) fn ranges(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.as_slice()
            .windows(2)
            .map(|pair| pair[0].into()..pair[1].into())
    }
}
