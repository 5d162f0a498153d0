//! Finds the values of a game with splits. Each is the least value that no move leads to.
//!
//! The plain way marks the value of every split. This marks only the splits with a rare pile,
//! which settles the common values (see `sparse`), and those with a small pile, which settles most
//! others. Once the table is long, the `sieve` finds most of both more cheaply. The few values that
//! are left are then searched for, many splits at a time.

use std::ops::Range;

use bytemuck::cast;

use super::TakeAndBreak;
use super::sieve::Sifted;
use super::sparse::SparseSpace;

/// The number of piles whose splits are marked together, since they read neighbouring values.
const ROWS: usize = 16;
/// The number of splits that are compared between two chances to stop looking.
const STRIDE: usize = 256;
/// The maximum number of values that one search looks for.
const CANDIDATES: usize = 4;
/// How many splits can be searched in the time that it takes to mark one.
const SEARCH_SPEED: usize = 16;
/// The cost of starting on a pile or a search, in marks.
const OVERHEAD: usize = 48;

/// A flag for each value. The padding keeps the rows out of each other's cache sets.
type Row = [u8; (1 << u16::BITS) + 1088];

/// The marks and the buffers with which the value of the next pile is found.
pub(super) struct SplitMex {
    /// The values that the moves of each pile lead to. Pile `n` has row `n % ROWS`.
    seen: Box<[Row; ROWS]>,
    /// A power of two above every value so far, and so above every XOR of two.
    pub(super) span: usize,
    reversed: Reversed,
    pub(super) space: SparseSpace,
    /// The bound on small piles: every split whose smaller pile is below it is marked.
    marked_below: usize,
    /// The cost of the successful searches for these rows, in marks.
    search_cost: usize,
    /// The cost so far in marks, which is the same on every machine.
    pub(super) work: u64,
}

impl SplitMex {
    pub(super) fn new() -> SplitMex {
        SplitMex {
            seen: bytemuck::zeroed_box(),
            span: 1,
            reversed: Reversed::default(),
            space: SparseSpace::default(),
            marked_below: ROWS,
            search_cost: 0,
            work: 0,
        }
    }

    /// Chooses the common values anew.
    pub(super) fn refit(&mut self, values: &[u16]) {
        self.space.refit(values, self.span);
    }

    /// The value of the pile that follows `values`, unless it needs more than 16 bits.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        rules: &TakeAndBreak,
        sifted: &Sifted,
        values: &[u16],
    ) -> Option<u16> {
        let pile = values.len() as u64;
        let row = values.len() % ROWS;
        if row == 0 {
            self.start_rows(rules, sifted, values);
        }
        let seen = &mut self.seen[row];
        // The splits marked so far may include two equal piles, which give 0. If that move is
        // illegal, unmark 0 and search for it.
        seen[0] &= u8::from(!rules.unequal);
        for left in rules.remainders(pile) {
            seen[usize::from(values[left as usize])] = 1;
        }
        for total in rules.totals(pile) {
            self.reversed
                .split_values(rules, values, total, 1..ROWS)
                .for_each(|value| seen[usize::from(value)] = 1);
        }
        self.work += (OVERHEAD + rules.leaving_one.len()) as u64;

        // A value that the sieve missed takes a long search, whose cost is mostly reading the
        // splits. So look for several at once.
        let at_once = if sifted.values() == 0 { 1 } else { CANDIDATES };
        let mut mex = self.next_unseen(row, 0);
        while mex < self.span {
            if !self.space.mask.is_common(mex as u16) {
                if let Some(missing) = self.search(rules, values, mex, at_once) {
                    mex = missing;
                    break;
                }
            } else if self.search_rare(rules, sifted, values, mex as u16) {
                self.seen[row][mex] = 1;
            } else {
                break;
            }
            mex = self.next_unseen(row, mex);
        }

        let value = u16::try_from(mex).ok()?;
        self.span = self.span.max((mex + 1).next_power_of_two());
        self.space.record(values.len(), value);
        self.reversed.push(value);
        Some(value)
    }

    /// Marks splits for the next [`ROWS`] piles, but none with a pile below [`ROWS`]: the other
    /// pile of those may have no value yet.
    #[inline(always)]
    fn start_rows(&mut self, rules: &TakeAndBreak, sifted: &Sifted, values: &[u16]) {
        // More marks mean fewer searches. The best balance is near equal time for both.
        let marking_cost = self.marked_below * ROWS * rules.leaving_two.len();
        let step = self.marked_below.div_ceil(32);
        let marked = if std::mem::take(&mut self.search_cost) > marking_cost {
            self.marked_below + step
        } else {
            self.marked_below - step
        };
        let (parts, len) = (&sifted.parts, values.len());
        let max = if parts.end == 0 { len } else { parts.start };
        self.marked_below = marked.clamp(ROWS, max);

        let seen = &mut *self.seen;
        for (pile, row) in (len..).zip(seen.iter_mut()) {
            sifted.report(pile, row);
            row[sifted.values()..self.span].fill(0);
        }
        let unmarked = [
            self.marked_below..parts.start,
            self.marked_below.max(parts.end)..len,
        ];
        let rare = unmarked.map(|parts| self.space.rare_among(parts));
        for total in rules.totals(len as u64).map(|total| total as usize) {
            let small = (ROWS..self.marked_below).map(|pile| (pile, values[pile]));
            mark_rows(seen, values, total, small);
            self.work += (self.marked_below * ROWS) as u64;
            for rare in rare {
                let parts = rare.iter().map(|&(pile, value)| (pile as usize, value));
                mark_rows(seen, values, total, parts);
                self.work += (rare.len() * ROWS) as u64;
            }
        }
    }

    /// Whether a split with one of the sieve's rare parts has the common value `wanted`. The sieve
    /// has already settled that for the values that it sifted.
    #[inline(always)]
    fn search_rare(
        &mut self,
        rules: &TakeAndBreak,
        sifted: &Sifted,
        values: &[u16],
        wanted: u16,
    ) -> bool {
        if usize::from(wanted) < sifted.values() {
            return false;
        }
        let rare = self.space.rare_among(sifted.parts.clone());
        rules.totals(values.len() as u64).any(|total| {
            self.work += rare.len() as u64;
            rare.iter()
                .any(|&(part, value)| values[total as usize - part as usize] == value ^ wanted)
        })
    }

    #[inline(always)]
    fn next_unseen(&self, row: usize, from: usize) -> usize {
        from + memchr::memchr(0, &self.seen[row][from..=self.span]).unwrap_or(0)
    }

    /// Looks through the splits for up to `at_once` unseen values, from `min` on. Returns the
    /// least that none has, or marks them all.
    #[inline(always)]
    fn search(
        &mut self,
        rules: &TakeAndBreak,
        values: &[u16],
        min: usize,
        at_once: usize,
    ) -> Option<usize> {
        let pile = values.len() as u64;
        let row = values.len() % ROWS;
        let mut candidates = [min as u16; CANDIDATES];
        let mut count = 1;
        while count < at_once {
            let next = self.next_unseen(row, usize::from(candidates[count - 1]) + 1);
            if next == self.span || self.space.mask.is_common(next as u16) {
                break;
            }
            candidates[count] = next as u16;
            count += 1;
        }

        let from = if min == 0 { ROWS } else { self.marked_below };
        let largest_total = rules.totals(pile).last();
        let end = largest_total.map_or(0, |total| rules.largest_part(total) as usize + 1);
        let mut parts = from..from + STRIDE;
        let mut cost = OVERHEAD;
        while parts.start < end {
            for total in rules.totals(pile) {
                cost += parts.len() / SEARCH_SPEED;
                let splits = self
                    .reversed
                    .split_values(rules, values, total, parts.clone());
                let found = match count {
                    1 => occur::<1>(candidates, splits),
                    2 => occur::<2>(candidates, splits),
                    3 => occur::<3>(candidates, splits),
                    _ => occur::<CANDIDATES>(candidates, splits),
                };
                for at in (0..count).rev().filter(|&at| found[at]) {
                    self.seen[row][usize::from(candidates[at])] = 1;
                    count -= 1;
                    candidates[at] = candidates[count];
                }
                if count == 0 {
                    self.search_cost += cost;
                    self.work += cost as u64;
                    return None;
                }
            }
            // Longer strides cost less for each split, and overshoot by the same share.
            parts = parts.end..parts.end + ((parts.end - from) / 2).next_multiple_of(STRIDE);
        }
        self.work += cost as u64;
        candidates[..count].iter().min().map(|&value| value.into())
    }
}

/// Finds which of the first `N` candidates occur among `splits`. It has no early exit, so it
/// becomes vector code.
#[inline(always)]
fn occur<const N: usize>(
    candidates: [u16; CANDIDATES],
    splits: impl Iterator<Item = u16>,
) -> [bool; CANDIDATES] {
    let mut nearest = [u16::MAX; CANDIDATES];
    for split in splits {
        for at in 0..N {
            nearest[at] = nearest[at].min(split ^ candidates[at]);
        }
    }
    nearest.map(|difference| difference == 0)
}

/// Marks the splits with each of `parts`, which are piles and their values in rising order. The
/// split of `total` goes in the first row, that of `total + 1` in the second, and so on.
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

/// The table backwards, so that both piles of a run of splits are read in the same direction.
///
/// It has the values from pile 1 on, and pile `n` is `n` places from the end.
#[derive(Default)]
pub(super) struct Reversed {
    values: Vec<u16>,
    len: usize,
}

impl Reversed {
    #[inline]
    pub(super) fn push(&mut self, value: u16) {
        if self.len == self.values.len() {
            self.values
                .splice(..0, std::iter::repeat_n(0, self.len + 1));
        }
        self.len += 1;
        let at = self.values.len() - self.len;
        self.values[at] = value;
    }

    /// The values of the splits of `total` whose smaller pile is in `parts`.
    #[inline(always)]
    pub(super) fn split_values(
        &self,
        rules: &TakeAndBreak,
        values: &[u16],
        total: u64,
        parts: Range<usize>,
    ) -> impl Iterator<Item = u16> {
        let end = parts.end.min(rules.largest_part(total) as usize + 1);
        let start = parts.start.min(end);
        let larger = &self.values[self.values.len() + start - total as usize..];
        std::iter::zip(&values[start..end], larger).map(|(smaller, larger)| smaller ^ larger)
    }
}
