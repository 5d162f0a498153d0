//! Proofs that a Grundy sequence repeats for ever.

use bytemuck::cast_slice;
use memchr::memmem::{self, FinderRev};

use super::TakeAndBreak;
use crate::game::Period;

/// The number of last values that are looked for first, as a cheap test.
const TAIL: usize = 256;

/// The period, if `values` is long enough to prove one. Takes linear time.
///
/// Both tests ask that the end of the table has stood there before, from a pile n0 on. With t the
/// largest take, a game without splits needs t such values. One with splits needs n0 + period + t
/// (Guy and Smith), which is the later half of the table. Neither test holds for n0 = 0.
pub(super) fn prove(rules: &TakeAndBreak, values: &[u16]) -> Option<Period> {
    if !rules.has_period_test() {
        return None;
    }
    let take = usize::try_from(rules.largest_take()).ok()?;
    let needed = if rules.splits() {
        (values.len() + take).div_ceil(2)
    } else {
        take.max(1)
    };
    let start = values.len().checked_sub(needed).filter(|&at| at > 1)?;
    // Most tables fail this much cheaper test.
    let tail = TAIL.min(needed);
    let later = &values[needed - tail..values.len() - 1];
    let end = &values[values.len() - tail..];
    memmem::find(cast_slice(later), cast_slice(end))?;
    let earlier = 1 + last_occurrence(&values[1..values.len() - 1], &values[start..])?;
    let period = start - earlier;
    let last_exception = (0..earlier).rfind(|&pile| values[pile] != values[pile + period]);
    Some(Period {
        preperiod: last_exception.map_or(0, |pile| pile as u64 + 1),
        period: period as u64,
    })
}

fn last_occurrence(haystack: &[u16], needle: &[u16]) -> Option<usize> {
    let finder = FinderRev::new(cast_slice::<u16, u8>(needle));
    let mut bytes: &[u8] = cast_slice(haystack);
    loop {
        let at = finder.rfind(bytes)?;
        if at % 2 == 0 {
            return Some(at / 2);
        }
        // That match began inside a value.
        bytes = &bytes[..at + size_of_val(needle) - 1];
    }
}

/// A map from any pile to one of equal value near the start of the table. It needs no division or
/// branch.
#[derive(Clone, Copy)]
pub(super) struct PeriodicIndex {
    pub(super) proved: Period,
    /// The first multiple of the period that is past the preperiod.
    base: u64,
    reciprocal: u64,
}

impl PeriodicIndex {
    pub(super) fn new(proved: Period) -> PeriodicIndex {
        PeriodicIndex {
            proved,
            base: proved.preperiod.next_multiple_of(proved.period),
            reciprocal: u64::MAX / proved.period,
        }
    }

    /// The length that the table must have. The quotient may be one too small, so the table holds
    /// the period twice.
    pub(super) fn table_len(self) -> u64 {
        self.base + 2 * self.proved.period
    }

    #[inline(always)]
    pub(super) fn index(self, pile: u64) -> usize {
        let quotient = ((u128::from(pile) * u128::from(self.reciprocal)) >> 64) as u64;
        pile.min(self.base + (pile - quotient * self.proved.period)) as usize
    }
}
