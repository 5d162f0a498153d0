//! Chooses how many digits of each number a kernel converts. Results do not depend on the choice:
//! a number with more is read again.

use super::masks::{Mask, Masks};
use crate::kernel::{BLOCKS, MAX_DIGITS};

/// The number of pieces for which a choice is kept, unless it proves far too narrow.
const LIFETIME: u32 = 16;
/// The cost of reading a number again, if converting one of two digits costs 1.
const READ_AGAIN_COST: usize = 64;

/// The number of digits that are converted for each number. Each width costs about twice as much as
/// the one before.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub(super) enum LaneWidth {
    #[default]
    Two,
    Four,
    Eight,
    Sixteen,
    Widest,
}

impl LaneWidth {
    const ALL: [LaneWidth; 5] = [
        Self::Two,
        Self::Four,
        Self::Eight,
        Self::Sixteen,
        Self::Widest,
    ];

    /// Sets `surplus` to the digits of each number that come after as many as this width holds.
    /// Returns whether there are any.
    #[inline(always)]
    fn surplus(self, digits: &Mask, surplus: &mut Mask) -> bool {
        match self {
            LaneWidth::Two => past::<2>(digits, surplus),
            LaneWidth::Four => past::<4>(digits, surplus),
            LaneWidth::Eight => past::<8>(digits, surplus),
            LaneWidth::Sixteen => past::<16>(digits, surplus),
            LaneWidth::Widest => past::<MAX_DIGITS>(digits, surplus),
        }
    }
}

#[inline(always)]
fn past<const COUNT: usize>(digits: &Mask, surplus: &mut Mask) -> bool {
    let mut any = 0;
    for block in 0..BLOCKS {
        let bits = digits.word(block).past::<COUNT>();
        surplus.words_mut()[block] = bits;
        any |= bits;
    }
    any != 0
}

/// The current width, and what it leaves over in the current piece.
#[derive(Default)]
pub(super) struct WidthChoice {
    pub(super) width: LaneWidth,
    /// The digits that do not fit the width, as [`LaneWidth::surplus`] finds them.
    pub(super) surplus: Mask,
    pub(super) has_surplus: bool,
    pieces_left: u32,
}

impl WidthChoice {
    #[inline(always)]
    fn set(&mut self, width: LaneWidth, masks: &Masks) {
        self.width = width;
        self.has_surplus = width.surplus(&masks.digits, &mut self.surplus);
    }

    /// The count of numbers that would have to be read again.
    #[inline(always)]
    fn missed(&self) -> usize {
        let mut missed = 0;
        if self.has_surplus && self.width != LaneWidth::Widest {
            for block in 0..BLOCKS {
                missed += self.surplus.word(block).ends().count_ones() as usize;
            }
        }
        missed
    }

    /// Brings the choice up to date for a piece.
    #[inline(always)]
    pub(super) fn update(&mut self, masks: &Masks) {
        if self.pieces_left > 0 {
            self.pieces_left -= 1;
            self.set(self.width, masks);
            if !self.has_surplus || 4 * self.missed() <= masks.ends.count() {
                return;
            }
        }
        let count = masks.ends.count();
        let mut best = (usize::MAX, LaneWidth::Widest);
        for (doublings, width) in LaneWidth::ALL.into_iter().enumerate() {
            if count << doublings >= best.0 {
                break;
            }
            self.set(width, masks);
            let cost = (count << doublings) + READ_AGAIN_COST * self.missed();
            if cost < best.0 {
                best = (cost, width);
            }
        }
        self.set(best.1, masks);
        self.pieces_left = LIFETIME;
    }
}
