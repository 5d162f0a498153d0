//! The hot loop of framing: steps from count to count while the cases need no second look.

use crate::bits::{Bits, WINDOW, low_bits};
use crate::kernel::{Lanes, Task};
use crate::scan::Numbers;

/// Records cases from `at` until one is too long, is oddly laid out, or goes past `end`. Gives
/// their number.
pub(super) struct CleanCases<'a> {
    pub(super) numbers: &'a Numbers,
    pub(super) line_starts: &'a Bits,
    pub(super) at: usize,
    pub(super) end: usize,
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
    fn run(self, _: impl Lanes) -> usize {
        let CleanCases {
            numbers,
            line_starts,
            bounds,
            least_piles,
            ..
        } = self;
        // Seeing that these fit 16 bits, the compiler drops every bounds check.
        let (mut at, end) = (usize::from(self.at as u16), usize::from(self.end as u16));
        // Of a case's numbers, the count must start a line, the first pile may, and no other.
        let watched = u64::from(self.watch_starts) | if self.watch_spans { !0b11 } else { 0 };
        for (case, bound) in bounds.iter_mut().enumerate() {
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
