//! The kinds of position that expose bugs.

use std::ops::RangeInclusive;

use crate::random::Random;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Pattern {
    Uniform,
    /// Uniform up to a ceiling of any size.
    Scaled,
    Small,
    /// The most piles, all near the largest size.
    Largest,
    /// Only the two smallest and the two largest sizes.
    Extremes,
    Single,
    Equal,
    Ones,
    Even,
    /// Mostly the smallest size, which may be an empty pile.
    Sparse,
    Powers,
    /// A lost position with one bit changed.
    OneBit,
}

impl Pattern {
    /// Draws the number of piles.
    pub(super) fn piles(self, random: &mut Random, range: RangeInclusive<u64>) -> u64 {
        let (least, most) = range.clone().into_inner();
        match self {
            Pattern::Single => least,
            Pattern::Largest => most,
            Pattern::Small => random.within(least..=most.min(least + 3)),
            Pattern::Extremes => random.pick(&[
                least,
                most.min(least + 1),
                least.max(most.saturating_sub(1)),
                most,
            ]),
            Pattern::Uniform => random.within(range),
            _ if most <= 64 => random.within(range),
            _ => random.of_any_size(range),
        }
    }

    /// Draws the sizes of `piles`, each within `range`.
    pub(super) fn fill(self, shared: &mut Random, range: &RangeInclusive<u64>, piles: &mut [u64]) {
        let (least, most) = (*range.start(), *range.end());
        // A copy stays in a register.
        let mut random = shared.clone();
        let fit = |heap: u64| heap.max(least).min(most);
        match self {
            Pattern::Uniform | Pattern::OneBit | Pattern::Single => {
                random.fill(least..=most, piles)
            }
            Pattern::Scaled => {
                let ceiling = random.of_any_size(least..=most);
                random.fill(least..=ceiling, piles);
            }
            Pattern::Small => random.fill(least..=fit(least.saturating_add(7)), piles),
            Pattern::Largest => random.fill(most - (most - least) / 8..=most, piles),
            Pattern::Extremes => {
                let sizes = [
                    least,
                    fit(least.saturating_add(1)),
                    fit(most.saturating_sub(1)),
                    most,
                ];
                piles.fill_with(|| random.pick(&sizes));
            }
            Pattern::Equal => piles.fill(random.of_any_size(least..=most)),
            Pattern::Ones => piles.fill(fit(1)),
            Pattern::Even => piles
                .fill_with(|| fit(2 * random.within(least.div_ceil(2).min(most / 2)..=most / 2))),
            Pattern::Sparse => piles.fill_with(|| {
                let heap = random.within(least..=most);
                random.pick(&[least, least, least, heap])
            }),
            Pattern::Powers => {
                let highest = u64::from(most.max(1).ilog2());
                let lowest = u64::from(least.checked_next_power_of_two().map_or(63, u64::ilog2))
                    .min(highest);
                piles.fill_with(|| fit(1 << random.within(lowest..=highest)));
            }
        }
        *shared = random;
    }

    /// Whether there are few positions of this pattern, so that a long run would repeat itself.
    pub(super) fn is_narrow(self) -> bool {
        matches!(
            self,
            Pattern::Small
                | Pattern::Extremes
                | Pattern::Single
                | Pattern::Equal
                | Pattern::Ones
                | Pattern::Sparse
        )
    }

    /// Whether the pattern survives a move, which is the quick way to make a lost position.
    pub(super) fn allows_a_move(self) -> bool {
        matches!(
            self,
            Pattern::Uniform
                | Pattern::Scaled
                | Pattern::Small
                | Pattern::Largest
                | Pattern::Sparse
                | Pattern::OneBit
                | Pattern::Single
        )
    }
}
