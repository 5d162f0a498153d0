//! The games in which a formula gives each pile its Grundy value.

use std::ops::RangeInclusive;

use super::Period;
use super::rules::{Leaves, PileGame};

/// The game in which a move takes at least one stone, and at most half of a pile.
pub(super) struct Half;

impl PileGame for Half {
    /// G(2m) = m and G(2m+1) = G(m).
    fn value(&self, pile: u64) -> u128 {
        u128::from(pile) >> (pile.trailing_ones() + 1)
    }

    fn allows(&self, pile: u64, leaves: Leaves) -> bool {
        matches!(leaves, Leaves::One(left) if (pile.div_ceil(2)..pile).contains(&left))
    }

    fn reach(&self, pile: u64, target: u128) -> Option<Leaves> {
        // Each pile with this value is more than twice the one before, so a move reaches at most one.
        let mut left = 2 * target;
        while left < pile.div_ceil(2).into() {
            left = 2 * left + 1;
        }
        (left < pile.into()).then_some(Leaves::One(left as u64))
    }
}

/// Lasker's Nim: take any number from a pile, or split it in two.
pub(super) struct Lasker;

/// Swaps 4k+3 and 4k+4. This maps a pile to its value, and also a value back to its pile.
fn swap(number: u128) -> u128 {
    number + u128::from(number % 4 == 3) - u128::from(number.is_multiple_of(4) && number > 0)
}

impl PileGame for Lasker {
    fn value(&self, pile: u64) -> u128 {
        swap(pile.into())
    }

    fn allows(&self, pile: u64, leaves: Leaves) -> bool {
        match leaves {
            Leaves::One(left) => left < pile,
            Leaves::Two([smaller, larger]) => smaller.checked_add(larger) == Some(pile),
        }
    }

    fn reach(&self, pile: u64, target: u128) -> Option<Leaves> {
        let pile = u128::from(pile);
        if swap(target) < pile {
            return Some(Leaves::One(swap(target) as u64));
        }
        // The target is about as large as the pile, and the parts' values add up to at most
        // `pile + 2`, so those values can share no bit but the lowest. So above its low two
        // bits, the smaller part has either no bit, or just the lowest bit that the target has there.
        let high = target & !3;
        let lowest = high & high.wrapping_neg();
        let parts = (0..4).flat_map(|low| [swap(low), swap(lowest | low)]);
        let splits = parts
            .filter(|&part| 0 < part && part < pile && swap(part) ^ swap(pile - part) == target);
        let smaller = splits.map(|part| part.min(pile - part)).min()?;
        Some(Leaves::Two([smaller as u64, (pile - smaller) as u64]))
    }
}

/// The game in which a move takes from `min` to `max` stones from a pile.
///
/// The values repeat every `min + max` piles. Within a period, they rise by 1 every `min` piles.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct TakeRange {
    pub(super) min: u64,
    pub(super) max: u64,
}

impl TakeRange {
    /// Returns `None` unless `1 <= min <= max`.
    #[inline]
    pub(crate) fn new(min: u64, max: u64) -> Option<TakeRange> {
        (1 <= min && min <= max).then_some(TakeRange { min, max })
    }

    /// The shortest period of the values, which starts at pile 0. It is `None` if it overflows.
    #[inline]
    pub(crate) fn period(self) -> Option<u64> {
        self.min.checked_add(self.max)
    }

    /// The piles of value `target` that one move can leave. They lie in at most two periods, and
    /// form one range in each.
    fn reachable(self, pile: u64, target: u128) -> impl Iterator<Item = RangeInclusive<u128>> {
        let min = u128::from(self.min);
        let period = u128::from(self.min) + u128::from(self.max);
        let low = u128::from(pile.saturating_sub(self.max));
        let high = pile.checked_sub(self.min);
        let bases = [0, period].map(|later| low / period * period + later);
        bases.into_iter().filter_map(move |base| {
            let start = target.checked_mul(min).filter(|&start| start < period)?;
            let end = (start + min).min(period) - 1;
            Some(low.max(base + start)..=u128::from(high?).min(base + end))
                .filter(|piles| !piles.is_empty())
        })
    }
}

impl PileGame for TakeRange {
    #[inline]
    fn value(&self, pile: u64) -> u128 {
        let rest = self.period().map_or(pile, |period| pile % period);
        // Most ranges start at 1, and skip the division. With `== 1`, LLVM would merge the branches
        // and always divide.
        if self.min <= 1 {
            return rest.into();
        }
        (rest / self.min).into()
    }

    fn allows(&self, pile: u64, leaves: Leaves) -> bool {
        matches!(leaves, Leaves::One(left) if left < pile && (self.min..=self.max).contains(&(pile - left)))
    }

    #[inline]
    fn reach(&self, pile: u64, target: u128) -> Option<Leaves> {
        // If the range starts at 1, a move reaches each other value once. That avoids a division of
        // 128 bits.
        if let (1, Some(period)) = (self.min, self.period()) {
            let value = pile % period;
            let target = u64::try_from(target).ok()?;
            let taken = match value.checked_sub(target) {
                Some(taken) => taken,
                None => period.checked_sub(target).filter(|&rest| rest > 0)? + value,
            };
            return (1..=pile)
                .contains(&taken)
                .then(|| Leaves::One(pile - taken));
        }
        let piles = self.reachable(pile, target).next()?;
        Some(Leaves::One(*piles.start() as u64))
    }

    fn proved_period(&self) -> Option<Period> {
        let (preperiod, period) = (0, self.period()?);
        Some(Period { preperiod, period })
    }

    fn ways_to_reach(&self, pile: u64, target: u128) -> u64 {
        self.reachable(pile, target)
            .map(|piles| (piles.end() - piles.start() + 1) as u64)
            .sum()
    }
}
