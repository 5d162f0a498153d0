//! The hot loop of framing: steps from count to count while the cases need no second look.

use crate::bits::{Bits, WINDOW, low_bits};
use crate::kernel::{Lanes, Task};

/// Records cases from `at` until one is cut off, too long or oddly laid out. Gives their number.
pub(super) struct CleanCases<'a> {
    pub(super) numbers: &'a [u64],
    pub(super) line_starts: &'a Bits,
    pub(super) at: usize,
    /// Where each case ends. Its length caps the number of cases.
    pub(super) ends: &'a mut [u32],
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
            mut at,
            ends,
            least_piles,
            ..
        } = self;
        // Of a case's numbers, the count must start a line, the first pile may, and no other.
        let watched = u64::from(self.watch_starts) | if self.watch_spans { !0b11 } else { 0 };
        for (case, end) in ends.iter_mut().enumerate() {
            let Some(&piles) = numbers.get(at) else {
                return case;
            };
            if piles < least_piles || piles >= WINDOW as u64 {
                return case;
            }
            let len = piles as usize + 1;
            let surprises = (line_starts.window(at) ^ 1) & watched & low_bits(len);
            at += len;
            if surprises != 0 || at > numbers.len() {
                return case;
            }
            *end = at as u32;
        }
        ends.len()
    }
}
