//! The kinds of position that expose bugs.

use std::ops::RangeInclusive;

use crate::random::Random;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Shape {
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

impl Shape {
    /// Draws the number of piles.
    pub(super) fn piles(self, random: &mut Random, range: RangeInclusive<u64>) -> u64 {
        let (least, most) = range.clone().into_inner();
        match self {
            Shape::Single => least,
            Shape::Largest => most,
            Shape::Small => random.within(least..=most.min(least + 3)),
            Shape::Extremes => random.pick(&[
                least,
                most.min(least + 1),
                least.max(most.saturating_sub(1)),
                most,
            ]),
            Shape::Uniform => random.within(range),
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
            Shape::Uniform | Shape::OneBit | Shape::Single => random.fill(least..=most, piles),
            Shape::Scaled => {
                let ceiling = random.of_any_size(least..=most);
                random.fill(least..=ceiling, piles);
            }
            Shape::Small => random.fill(least..=fit(least.saturating_add(7)), piles),
            Shape::Largest => random.fill(most - (most - least) / 8..=most, piles),
            Shape::Extremes => {
                let sizes = [
                    least,
                    fit(least.saturating_add(1)),
                    fit(most.saturating_sub(1)),
                    most,
                ];
                piles.fill_with(|| random.pick(&sizes));
            }
            Shape::Equal => piles.fill(random.of_any_size(least..=most)),
            Shape::Ones => piles.fill(fit(1)),
            Shape::Even => piles
                .fill_with(|| fit(2 * random.within(least.div_ceil(2).min(most / 2)..=most / 2))),
            Shape::Sparse => piles.fill_with(|| {
                let heap = random.within(least..=most);
                random.pick(&[least, least, least, heap])
            }),
            Shape::Powers => {
                let highest = u64::from(most.max(1).ilog2());
                let lowest = u64::from(least.checked_next_power_of_two().map_or(63, u64::ilog2))
                    .min(highest);
                piles.fill_with(|| fit(1 << random.within(lowest..=highest)));
            }
        }
        *shared = random;
    }

    /// Whether there are few positions of this shape, so that a long run would repeat itself.
    pub(super) fn is_narrow(self) -> bool {
        matches!(
            self,
            Shape::Small
                | Shape::Extremes
                | Shape::Single
                | Shape::Equal
                | Shape::Ones
                | Shape::Sparse
        )
    }

    /// Whether the shape survives a move, which is the quick way to make a lost position.
    pub(super) fn allows_a_move(self) -> bool {
        matches!(
            self,
            Shape::Uniform
                | Shape::Scaled
                | Shape::Small
                | Shape::Largest
                | Shape::Sparse
                | Shape::OneBit
                | Shape::Single
        )
    }
}
