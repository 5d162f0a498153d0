//! Computes a table's values: each is the least that no move leads to.
//!
//! The plain way marks the value of every split. This marks only the splits with a rare heap,
//! which settles the common values (see `sparse`), and those with a small heap, which settles most
//! others. Each value still in doubt is then looked for alone, many splits at a time.

use bytemuck::cast;

use super::TakeAndBreak;
use super::mirror::Mirror;
use super::sparse::SparseSpace;
use crate::kernel::{Lanes, Task};

/// The heaps whose splits are marked together, since they read neighbouring values.
const ROWS: usize = 16;
/// The splits compared between two chances to stop looking.
const STRIDE: usize = 256;
/// How many splits can be searched in the time that it takes to mark one.
const SEARCH_SPEED: usize = 16;
/// The cost of starting on a heap or a search, in marks.
const OVERHEAD: usize = 48;

/// A flag for each value. The padding keeps the rows out of each other's cache sets.
type Row = [u8; (1 << u16::BITS) + 1088];

pub(super) struct Mex {
    /// Heap `n` has row `n % ROWS`.
    seen: Box<[Row; ROWS]>,
    /// A power of two above every value so far, and so above every XOR of two.
    span: usize,
    mirror: Mirror,
    space: SparseSpace,
    wants_new_space: bool,
    /// Every split whose smaller heap is below this is marked.
    marked: usize,
    /// What the successful searches of these rows have cost, in marks.
    search_cost: usize,
    /// The cost so far in marks: a clock that every machine agrees on.
    pub(super) work: u64,
}

impl Mex {
    pub(super) fn new() -> Mex {
        Mex {
            seen: bytemuck::zeroed_box(),
            span: 1,
            mirror: Mirror::default(),
            space: SparseSpace::default(),
            wants_new_space: false,
            marked: ROWS,
            search_cost: 0,
            work: 0,
        }
    }

    #[cfg(test)]
    pub(super) fn is_sparse(&self) -> bool {
        !self.space.rare.is_empty()
    }

    /// Chooses the common values anew, once the current rows are done.
    pub(super) fn refit(&mut self) {
        self.wants_new_space = true;
    }

    /// The value of the heap that follows `values`, unless it needs more than 16 bits.
    #[inline(always)]
    fn next(&mut self, rules: &TakeAndBreak, values: &[u16]) -> Option<u16> {
        let (heap, row) = (values.len() as u64, values.len() % ROWS);
        if row == 0 {
            self.start_rows(rules, values);
        }
        let seen = &mut self.seen[row];
        // The rows may have counted two equal heaps, so 0 is searched for from the start.
        seen[0] &= u8::from(!rules.unequal);
        for left in rules.remainders(heap) {
            seen[usize::from(values[left as usize])] = 1;
        }
        for total in rules.totals(heap) {
            self.mirror
                .split_values(rules, values, total, 1..ROWS)
                .for_each(|value| seen[usize::from(value)] = 1);
        }
        self.work += (OVERHEAD + rules.leaving_one.len()) as u64;

        let mut mex = 0;
        loop {
            mex += memchr::memchr(0, &self.seen[row][mex..=self.span]).unwrap_or(0);
            let from = if mex == 0 { ROWS } else { self.marked };
            if mex == self.span
                || self.space.is_common(mex as u16)
                || !self.search(rules, values, from, mex as u16)
            {
                break;
            }
            mex += 1;
        }

        let value = u16::try_from(mex).ok()?;
        self.span = self.span.max((mex + 1).next_power_of_two());
        self.space.record(values.len(), value);
        if rules.splits() {
            self.mirror.push(value);
        }
        Some(value)
    }

    /// Marks splits for the next [`ROWS`] heaps, but none with a heap below [`ROWS`]: the other
    /// heap of those may have no value yet.
    #[inline(always)]
    fn start_rows(&mut self, rules: &TakeAndBreak, values: &[u16]) {
        if std::mem::take(&mut self.wants_new_space) {
            self.space = SparseSpace::fit(values, self.span);
        }
        // More marks mean fewer searches. The best balance is near equal time for both.
        let (marking_cost, step) = (
            self.marked * ROWS * rules.leaving_two.len(),
            self.marked.div_ceil(32),
        );
        let marked = if std::mem::take(&mut self.search_cost) > marking_cost {
            self.marked + step
        } else {
            self.marked - step
        };
        self.marked = marked.clamp(ROWS, values.len());

        let seen = &mut *self.seen;
        seen.iter_mut().for_each(|row| row[..self.span].fill(0));
        let rare = &self.space.rare[self
            .space
            .rare
            .partition_point(|&(heap, _)| (heap as usize) < self.marked)..];
        for total in rules
            .totals(values.len() as u64)
            .map(|total| total as usize)
        {
            let small = (ROWS..self.marked).map(|heap| (heap, values[heap]));
            mark_rows(seen, values, total, small);
            mark_rows(
                seen,
                values,
                total,
                rare.iter().map(|&(heap, value)| (heap as usize, value)),
            );
            self.work += ((self.marked + rare.len()) * ROWS) as u64;
        }
    }

    /// Whether some split whose smaller heap is at least `from` has the value `wanted`.
    #[inline(always)]
    fn search(&mut self, rules: &TakeAndBreak, values: &[u16], from: usize, wanted: u16) -> bool {
        let heap = values.len() as u64;
        let end = rules
            .totals(heap)
            .last()
            .map_or(0, |total| rules.largest_part(total) as usize + 1);
        let (mut parts, mut cost) = (from..from + STRIDE, OVERHEAD);
        while parts.start < end {
            for total in rules.totals(heap) {
                cost += parts.len() / SEARCH_SPEED;
                // With no early exit, this becomes vector code.
                let misses = self
                    .mirror
                    .split_values(rules, values, total, parts.clone())
                    .map(|value| value ^ wanted);
                if misses.fold(u16::MAX, u16::min) == 0 {
                    self.search_cost += cost;
                    self.work += cost as u64;
                    return true;
                }
            }
            // Longer strides cost less for each split, and overshoot by the same share.
            parts = parts.end..parts.end + ((parts.end - from) / 2).next_multiple_of(STRIDE);
        }
        self.work += cost as u64;
        false
    }
}

/// For each of `parts`, a heap and its value in rising order, marks its split of `total` in the
/// first row, of `total + 1` in the second, and so on.
#[inline(always)]
fn mark_rows(
    seen: &mut [Row; ROWS],
    values: &[u16],
    total: usize,
    parts: impl Iterator<Item = (usize, u16)>,
) {
    for (part, value) in parts.take_while(|&(part, _)| part < total) {
        let others = values[total - part..][..ROWS].as_chunks::<4>().0;
        for (rows, &others) in seen.as_chunks_mut::<4>().0.iter_mut().zip(others) {
            // Four values to a word saves loads.
            let options: [u16; 4] =
                cast(cast::<_, u64>(others) ^ (u64::from(value) * 0x0001_0001_0001_0001));
            for (row, option) in rows.iter_mut().zip(options) {
                row[usize::from(option)] = 1;
            }
        }
    }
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
