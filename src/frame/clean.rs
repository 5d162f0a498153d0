//! The hot loops of framing: they take cases for as long as none needs a second look.

use crate::bits::{Bits, WINDOW, low_bits};
use crate::kernel::{Lanes, Task};
use crate::scan::Numbers;

/// Guessing from lines pays while a window of numbers holds at least this many.
const SHORT_LINES: u32 = 8;

/// Records cases from `at` until one is too long, is oddly laid out, or goes past `end`. Gives
/// their number.
pub(super) struct CleanCases<'a> {
    pub(super) numbers: &'a Numbers,
    pub(super) line_starts: &'a Bits,
    // As these fit 16 bits, the loops need no bounds checks.
    pub(super) at: u16,
    pub(super) end: u16,
    /// Where each case ends. Its length caps the number of cases.
    pub(super) bounds: &'a mut [u16],
    /// 1 if a count of 0 is the terminator, or else 0.
    pub(super) least_piles: u64,
    pub(super) watch_starts: bool,
    pub(super) watch_spans: bool,
}

impl Task for CleanCases<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(mut self, _: impl Lanes) -> usize {
        let cases = self.by_lines();
        self.by_counts(cases)
    }
}

impl CleanCases<'_> {
    /// Guesses that each line is a case, and only checks the counts. That is quicker for short
    /// cases, as no step waits for a count to load.
    #[inline(always)]
    fn by_lines(&mut self) -> usize {
        let mut cases = 0;
        loop {
            let (first, starts) = (
                usize::from(self.at),
                self.line_starts.window(self.at.into()) & low_bits(WINDOW),
            );
            let Some(bounds) = self.bounds[cases..].first_chunk_mut::<64>() else {
                return cases;
            };
            if starts & 1 == 0
                || starts.count_ones() < SHORT_LINES
                || first + WINDOW > self.end.into()
            {
                return cases;
            }
            let numbers = &self.numbers[first..];
            let (mut later, mut start, mut found, mut mistakes) = (starts - 1, 0, 0, 0);
            while later != 0 {
                let end = later.trailing_zeros() as usize;
                mistakes |= numbers[start] ^ (end - start - 1) as u64;
                bounds[found % 64] = (first + end) as u16;
                (later, start, found) = (later & (later - 1), end, found + 1);
            }
            // A number alone on its line may be the terminator.
            if mistakes != 0 || self.least_piles > 0 && starts & starts >> 1 != 0 {
                return cases;
            }
            (self.at, cases) = ((first + start) as u16, cases + found);
        }
    }

    /// Steps from count to count, after the first `done` cases.
    #[inline(always)]
    fn by_counts(self, done: usize) -> usize {
        let CleanCases {
            numbers,
            line_starts,
            bounds,
            least_piles,
            ..
        } = self;
        let (mut at, end) = (usize::from(self.at), usize::from(self.end));
        // Of a case's numbers, the count must start a line, the first pile may, and no other.
        let watched = u64::from(self.watch_starts) | if self.watch_spans { !0b11 } else { 0 };
        for (case, bound) in (done..).zip(&mut bounds[done..]) {
            let piles = numbers[at];
            if piles < least_piles || piles >= WINDOW as u64 {
                return case;
            }
            let len = piles as usize + 1;
            let surprises = (line_starts.window(at) ^ 1) & watched & low_bits(len);
            at += len;
            if surprises != 0 || at > end {
                return case;
            }
            *bound = at as u16;
        }
        bounds.len()
    }
}
