//! Computes a table's values: each is the least that no move leads to.
//!
//! The plain way marks the value of every split. This marks only the splits with a rare heap,
//! which settles the common values (see `sparse`). Each smaller value that is still unmarked is
//! then looked for alone, which vector instructions do many splits at a time.

use std::ops::Range;

use super::TakeAndBreak;
use super::sparse::SparseSpace;
use crate::kernel::{Lanes, Task};

/// The splits compared between two chances to stop looking.
const STRIDE: usize = 128;
/// How many splits can be searched in the time that it takes to mark one.
const SEARCH_SPEED: usize = 16;
/// The splits marked after even the shortest search.
const LEAST_MARKED: usize = 32;

type Seen = [u8; 1 << u16::BITS];

pub(super) struct Mex {
    seen: Box<Seen>,
    /// A power of two above every value so far, and so above every XOR of two.
    span: usize,
    space: SparseSpace,
    /// The splits looked at so far, in units of one marking: a clock that every machine agrees on.
    pub(super) work: u64,
}

impl Mex {
    pub(super) fn new() -> Mex {
        let seen = vec![0; size_of::<Seen>()]
            .try_into()
            .expect("the length is that of `Seen`");
        Mex {
            seen,
            span: 1,
            space: SparseSpace::default(),
            work: 0,
        }
    }

    #[cfg(test)]
    pub(super) fn is_sparse(&self) -> bool {
        !self.space.rare.is_empty()
    }

    pub(super) fn refit(&mut self, values: &[u16]) {
        self.space = SparseSpace::fit(values, self.span);
    }

    /// The value of the heap that follows `values`, unless it needs more than 16 bits.
    #[inline(always)]
    fn next(&mut self, rules: &TakeAndBreak, values: &[u16]) -> Option<u16> {
        let heap = values.len() as u64;
        self.seen[..self.span].fill(0);
        for left in rules.remainders(heap) {
            self.seen[usize::from(values[left as usize])] = 1;
        }
        for total in rules.totals(heap) {
            self.mark_rare_splits(rules, &values[1..total as usize]);
        }
        self.work += (LEAST_MARKED + rules.leaving_one.len()) as u64;

        // Every split whose smaller heap is below this has been marked.
        let mut marked = 1;
        let mut mex = 0;
        loop {
            mex = self.first_unseen(mex);
            if mex == self.span || self.space.is_common(mex as u16) {
                break;
            }
            let Some(searched) = self.search(rules, values, marked, mex as u16) else {
                break;
            };
            // Marking settles many values at once. Spend as long on it as the search took.
            let parts = marked..marked + LEAST_MARKED + searched / SEARCH_SPEED;
            marked = parts.end;
            self.mark_splits(rules, values, parts);
            mex += 1;
        }

        let value = u16::try_from(mex).ok()?;
        self.span = self.span.max((mex + 1).next_power_of_two());
        self.space.record(values.len(), value);
        Some(value)
    }

    #[inline(always)]
    fn first_unseen(&self, from: usize) -> usize {
        memchr::memchr(0, &self.seen[from..self.span]).map_or(self.span, |offset| from + offset)
    }

    /// `values` runs from heap 1 to just before the total of the two heaps.
    #[inline(always)]
    fn mark_rare_splits(&mut self, rules: &TakeAndBreak, values: &[u16]) {
        let seen = &mut *self.seen;
        // Two equal heaps have the value 0, which is rare, so a search can still find it.
        let zero_before = seen[0];
        for &(part, value) in &self.space.rare {
            let Some(other) = values.get(values.len().wrapping_sub(part as usize)) else {
                break;
            };
            seen[usize::from(value ^ other)] = 1;
        }
        if rules.unequal {
            seen[0] = zero_before;
        }
        self.work += self.space.rare.len() as u64;
    }

    #[inline(always)]
    fn mark_splits(&mut self, rules: &TakeAndBreak, values: &[u16], parts: Range<usize>) {
        let seen = &mut *self.seen;
        for total in rules.totals(values.len() as u64) {
            for value in split_values(rules, values, total, parts.clone()) {
                seen[usize::from(value)] = 1;
            }
            self.work += parts.len() as u64;
        }
    }

    /// Looks for a split of value `wanted` among smaller heaps from `from`. Returns how far it went.
    #[inline(always)]
    fn search(
        &mut self,
        rules: &TakeAndBreak,
        values: &[u16],
        from: usize,
        wanted: u16,
    ) -> Option<usize> {
        let heap = values.len() as u64;
        let end = rules.largest_part(rules.totals(heap).last()?) as usize + 1;
        let mut parts = from..from + STRIDE;
        while parts.start < end {
            for total in rules.totals(heap) {
                self.work += (parts.len() / SEARCH_SPEED) as u64;
                // With no early exit, this becomes vector code.
                let misses =
                    split_values(rules, values, total, parts.clone()).map(|value| value ^ wanted);
                if misses.fold(u16::MAX, u16::min) == 0 {
                    return Some(parts.end - from);
                }
            }
            // Longer strides cost less for each split, and overshoot by the same share.
            parts = parts.end..parts.end + ((parts.end - from) / 2).next_multiple_of(STRIDE);
        }
        None
    }
}

/// The values of the splits of `total` whose smaller heap is in `parts`.
#[inline(always)]
fn split_values(
    rules: &TakeAndBreak,
    values: &[u16],
    total: u64,
    parts: Range<usize>,
) -> impl Iterator<Item = u16> {
    let end = parts.end.min(rules.largest_part(total) as usize + 1);
    let (start, total) = (parts.start.min(end), total as usize);
    let (smaller, larger) = (
        &values[start..end],
        &values[total + 1 - end..total + 1 - start],
    );
    smaller
        .iter()
        .zip(larger.iter().rev())
        .map(|(smaller, larger)| smaller ^ larger)
}

/// Grows `values` to `len`, or until `max_work` is done. Fails on a value of more than 16 bits.
pub(super) struct Extend<'a> {
    pub(super) mex: &'a mut Mex,
    pub(super) rules: &'a TakeAndBreak,
    pub(super) values: &'a mut Vec<u16>,
    pub(super) len: usize,
    pub(super) max_work: u64,
}

impl Task for Extend<'_> {
    type Output = Option<()>;

    #[inline(always)]
    fn run(self, _: impl Lanes) -> Option<()> {
        while self.values.len() < self.len && self.mex.work < self.max_work {
            let value = self.mex.next(self.rules, self.values)?;
            self.values.push(value);
        }
        Some(())
    }
}
