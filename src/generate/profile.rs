//! The kinds of case that can be asked for, and the distributions of numbers that make them.

use std::ops::RangeInclusive;

use super::draw::UNSTATED_LENGTH;
use super::factors;
use crate::error::Error;
use crate::format::{FieldId, MAX_CASE_LEN};
use crate::problem::Problem;
use crate::random::Random;

/// A choice of which cases to draw.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(crate) struct Selection {
    pub(crate) profile: Profile,
    /// Whether the first player is to win every case, or lose every case.
    pub(crate) outcome: Option<bool>,
}

/// The kind of cases that a [`Generator`](super::Generator) draws. The first player wins about half
/// of the cases, unless the profile says that it has no balance.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub enum Profile {
    /// All sizes, and the edges that expose bugs.
    #[default]
    Mixed,
    /// Uniform pile counts and sizes.
    Uniform,
    /// As `Uniform`, with no balance.
    Random,
    /// As `Uniform`, with shortcuts that make the largest inputs quicker to write.
    Bulk,
    /// A few small piles.
    Small,
    /// The most piles, near the largest size.
    Max,
    /// The smallest and the largest counts and sizes.
    Limits,
    /// The fewest piles, with no balance.
    Single,
    /// Equal piles.
    Equal,
    /// Piles of one.
    Ones,
    /// Even piles.
    Even,
    /// Mostly the smallest piles, empty where allowed.
    Sparse,
    /// Powers of two.
    Powers,
    /// A lost position with one bit changed, with no balance.
    OneBit,
    /// Short cases on both sides of a change in outcome or value, at every magnitude.
    Boundaries,
    /// Numbers around 2^31, 2^32 and 2^53. This profile and those after it are only for `stress`
    /// and `suite`, and may change.
    #[doc(hidden)]
    MachineEdges,
    /// Lists whose sum, in 32 bits, is 0 or their length.
    #[doc(hidden)]
    WrappingSums,
    /// Lists near their greatest length, with numbers of every magnitude.
    #[doc(hidden)]
    Magnitudes,
    /// Uniform numbers, in lists near their greatest length.
    #[doc(hidden)]
    Long,
    /// Primes, their squares, products of two, and highly composite numbers.
    #[doc(hidden)]
    Factors,
}

impl Selection {
    /// Whether about as many cases are to be won as lost.
    pub(crate) fn is_balanced(self) -> bool {
        use Profile::*;
        self.outcome.is_none() && !matches!(self.profile, Random | Single | OneBit | WrappingSums)
    }
}

impl From<Profile> for Selection {
    fn from(profile: Profile) -> Selection {
        let outcome = None;
        Selection { profile, outcome }
    }
}

impl Profile {
    /// The distributions that a case is drawn from. One is repeated to make it likelier.
    pub(super) fn distributions(self) -> &'static [Distribution] {
        use Distribution::*;
        match self {
            Profile::Mixed => &[
                Uniform, Uniform, Uniform, Uniform, Scaled, Scaled, Small, Largest, Extremes,
                Single, Equal, Ones, Even, Sparse, Powers, OneBit,
            ],
            Profile::Uniform | Profile::Random | Profile::Bulk => &[Uniform],
            Profile::Small => &[Small],
            Profile::Max => &[Largest],
            Profile::Limits => &[Extremes],
            Profile::Single => &[Single],
            Profile::Equal => &[Equal],
            Profile::Ones => &[Ones],
            Profile::Even => &[Even],
            Profile::Sparse => &[Sparse],
            Profile::Powers => &[Powers],
            Profile::OneBit => &[OneBit],
            Profile::Boundaries => &[Uniform, Scaled, AnySize],
            Profile::MachineEdges => &[MachineEdges],
            Profile::WrappingSums => &[WrappingSum],
            Profile::Magnitudes => &[Magnitudes],
            Profile::Long => &[Long],
            Profile::Factors => &[Factors],
        }
    }
}

/// A cap on the size of one case, on top of the problem's limits.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Scale {
    /// The longest list, unless the limits demand a longer one.
    pub(crate) max_length: u64,
    /// How far a number may be from the value in its range that is nearest to 0.
    pub(crate) max_spread: u64,
    /// A field that is free of both caps.
    pub(crate) uncapped: Option<FieldId>,
}

impl Scale {
    /// The scale that caps nothing.
    pub(crate) const FULL: Scale = Scale::short(u64::MAX);

    /// The scale of the smallest cases.
    pub(crate) const SMALLEST: Scale = Scale::new(1, 0);

    pub(crate) const fn new(max_length: u64, max_spread: u64) -> Scale {
        Scale {
            max_length,
            max_spread,
            uncapped: None,
        }
    }

    /// The scale for numbers of any size, in lists of at most this length.
    pub(crate) const fn short(max_length: u64) -> Scale {
        Scale::new(max_length, u64::MAX)
    }

    /// The smallest scale that leaves all of a problem's limits within reach.
    pub(crate) fn of_limits(problem: &Problem) -> Result<Scale, Error> {
        let Problem { layout, limits, .. } = problem;
        let ranges = problem.case_ranges()?;
        let mut scale = Scale::SMALLEST;
        for field in layout.ids() {
            let [low, high] = ranges.possible(field);
            if limits.is_free_number(layout, field) {
                scale.max_spread = scale.max_spread.max(high - low);
            } else if limits.is_size(layout, field) {
                let longest = if high <= MAX_CASE_LEN {
                    high
                } else {
                    low + UNSTATED_LENGTH
                };
                scale.max_length = scale.max_length.max(longest);
            }
        }
        Ok(scale)
    }

    /// The scale that keeps to both this one and `other`.
    pub(crate) fn min(mut self, other: Scale) -> Scale {
        self.max_length = self.max_length.min(other.max_length);
        self.max_spread = self.max_spread.min(other.max_spread);
        self
    }

    /// The part of `range` to draw a number from.
    #[inline]
    pub(super) fn number(self, range: &RangeInclusive<u64>) -> RangeInclusive<u64> {
        let (low, high) = (*range.start(), *range.end());
        low..=high.min(low.saturating_add(self.max_spread))
    }

    /// The part of `range` to draw a signed number from, which is the part nearest to `zero`.
    pub(super) fn around(self, zero: u64, range: &RangeInclusive<u64>) -> RangeInclusive<u64> {
        let (low, high) = (*range.start(), *range.end());
        let middle = zero.clamp(low, high);
        middle - self.number(&(0..=middle - low)).end()..=*self.number(&(middle..=high)).end()
    }

    /// The part of `range` to draw the length `field` from.
    #[inline]
    pub(super) fn length(self, field: FieldId, range: &RangeInclusive<u64>) -> RangeInclusive<u64> {
        if self.uncapped == Some(field) {
            return range.clone();
        }
        *range.start()..=self.max_length.min(*range.end()).max(*range.start())
    }
}

/// The way in which one case's lengths and numbers are drawn.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(super) enum Distribution {
    #[default]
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
    /// Each number has a magnitude of its own.
    AnySize,
    MachineEdges,
    WrappingSum,
    /// As `AnySize`, in a list that has over half of its greatest length.
    Magnitudes,
    /// As `Uniform`, in a list that has over half of its greatest length.
    Long,
    Factors,
}

/// The numbers at which `int`, `unsigned`, `double` and `long long` stop being exact.
pub(crate) const MACHINE_EDGES: [u64; 4] = [1 << 31, 1 << 32, 1 << 53, 1 << 63];
/// How far from one of those edges a number is drawn.
pub(crate) const EDGE_WIDTH: u64 = 2;
/// The modulus of a sum in 32 bits.
pub(crate) const WRAP: u64 = 1 << 32;

impl Distribution {
    /// Draws the length of a list or a word.
    #[inline(always)]
    pub(super) fn length(self, random: &mut Random, range: RangeInclusive<u64>) -> u64 {
        let (low, high) = range.clone().into_inner();
        match self {
            Distribution::Single => low,
            Distribution::Largest => high,
            Distribution::Small => random.within(low..=high.min(low + 3)),
            Distribution::Extremes => random.pick(&extremes(low, high)),
            Distribution::WrappingSum => random.within(low.max(high.saturating_sub(3))..=high),
            Distribution::Magnitudes | Distribution::Long => {
                random.within(low.max(high.div_ceil(2))..=high)
            }
            Distribution::Uniform => random.within(range),
            _ if high <= 64 => random.within(range),
            _ => random.of_any_size(range),
        }
    }

    /// Draws the sizes of `piles`, each within `range`.
    #[inline(always)]
    pub(super) fn fill(self, random: &mut Random, range: &RangeInclusive<u64>, piles: &mut [u64]) {
        match self {
            // The commonest case is inlined.
            Distribution::Uniform => random.fill(range.clone(), piles),
            _ => self.fill_any(random, range, piles),
        }
    }

    /// Does the work of [`Distribution::fill`] for any distribution, out of line.
    fn fill_any(self, shared: &mut Random, range: &RangeInclusive<u64>, piles: &mut [u64]) {
        let (low, high) = (*range.start(), *range.end());
        // The compiler can keep a local copy of the generator in a register.
        let mut random = shared.clone();
        let fit = |pile: u64| pile.max(low).min(high);
        match self {
            Distribution::Uniform
            | Distribution::Long
            | Distribution::OneBit
            | Distribution::Single => random.fill(low..=high, piles),
            Distribution::Scaled => {
                let ceiling = random.of_any_size(low..=high);
                random.fill(low..=ceiling, piles);
            }
            Distribution::Small => random.fill(low..=fit(low.saturating_add(7)), piles),
            Distribution::Largest => random.fill(high - (high - low) / 8..=high, piles),
            Distribution::Extremes => {
                let sizes = extremes(low, high);
                piles.fill_with(|| random.pick(&sizes));
            }
            Distribution::Equal => piles.fill(random.of_any_size(low..=high)),
            Distribution::Ones => piles.fill(fit(1)),
            Distribution::Even => {
                piles.fill_with(|| fit(2 * random.within(low.div_ceil(2).min(high / 2)..=high / 2)))
            }
            Distribution::Sparse => piles.fill_with(|| {
                let pile = random.within(low..=high);
                random.pick(&[low, low, low, pile])
            }),
            Distribution::Powers => {
                let highest = u64::from(high.max(1).ilog2());
                let lowest =
                    u64::from(low.checked_next_power_of_two().map_or(63, u64::ilog2)).min(highest);
                piles.fill_with(|| fit(1 << random.within(lowest..=highest)));
            }
            Distribution::Factors => factors::fill(&mut random, low..=high, piles),
            Distribution::AnySize | Distribution::Magnitudes => {
                piles.fill_with(|| random.of_any_size(low..=high))
            }
            Distribution::MachineEdges => piles.fill_with(|| fit(near_an_edge(&mut random, high))),
            Distribution::WrappingSum => fill_wrapping(&mut random, low..=high, piles),
        }
        *shared = random;
    }

    /// Draws numbers on both sides of `zero`. Each side is drawn by its distance from there, so
    /// small numbers are near 0, and the extremes are both ends, -1 and 0.
    pub(super) fn fill_signed(
        self,
        random: &mut Random,
        range: &RangeInclusive<u64>,
        zero: u64,
        numbers: &mut [u64],
    ) {
        let (low, high) = (*range.start(), *range.end());
        if low >= zero || self == Distribution::Uniform {
            return self.fill(random, range, numbers);
        }
        let mut below = numbers.to_vec();
        let distances = zero.saturating_sub(high).max(1)..=zero - low;
        self.fill(random, &distances, &mut below);
        if high >= zero {
            self.fill(random, &(0..=high - zero), numbers);
        }
        // Half of the lists are of one sign, since sums grow large only then.
        let signs: &[bool] = match self {
            _ if high < zero => &[true],
            Distribution::Equal => random.pick(&[&[false], &[true]]),
            _ => random.pick(&[&[false][..], &[true], &[false, true], &[false, true]]),
        };
        for (number, below) in numbers.iter_mut().zip(below) {
            *number = if random.pick(signs) {
                zero - below
            } else {
                zero + *number
            };
        }
    }

    /// Draws a number that is in no list.
    #[inline(always)]
    pub(super) fn number(
        self,
        random: &mut Random,
        range: &RangeInclusive<u64>,
        previous: Option<&u64>,
    ) -> u64 {
        match (self, previous) {
            (Distribution::Uniform, _) => random.within(range.clone()),
            (Distribution::Equal, Some(&previous)) if range.contains(&previous) => previous,
            _ => {
                let mut number = [0];
                self.fill_any(random, range, &mut number);
                number[0]
            }
        }
    }

    /// Whether it gives so few different positions that a long run would repeat itself.
    pub(super) fn has_few_positions(self) -> bool {
        use Distribution::*;
        matches!(self, Small | Extremes | Single | Equal | Ones | Sparse)
    }

    /// Whether a list is still of this kind after a move has changed one of its piles.
    pub(super) fn survives_a_move(self) -> bool {
        use Distribution::*;
        !matches!(self, Extremes | Equal | Ones | Even | Powers | MachineEdges)
    }
}

/// The two smallest and the two largest numbers of a range.
fn extremes(low: u64, high: u64) -> [u64; 4] {
    let step = u64::from(low < high);
    [low, low + step, high - step, high]
}

/// A number near one of [`MACHINE_EDGES`], or near 0, which is what truncation turns an edge into.
fn near_an_edge(random: &mut Random, high: u64) -> u64 {
    let edges = MACHINE_EDGES.partition_point(|edge| edge - EDGE_WIDTH <= high);
    let offset = random.within(0..=2 * EDGE_WIDTH);
    if edges == 0 || random.within(0..=3) == 0 {
        return offset;
    }
    random.pick(&MACHINE_EDGES[..edges]) - EDGE_WIDTH + offset
}

/// Draws numbers whose sum, modulo [`WRAP`], is 0 or the list's length, if the range allows that.
fn fill_wrapping(random: &mut Random, range: RangeInclusive<u64>, numbers: &mut [u64]) {
    let [low, high] = [*range.start(), *range.end()].map(u128::from);
    let len = numbers.len() as u128;
    let mut left = (len * low).max(1).next_multiple_of(WRAP.into()) + random.pick(&[0, len]);
    for (number, later) in numbers.iter_mut().zip((0..len).rev()) {
        let from = left.saturating_sub(later * high).clamp(low, high);
        let to = left.saturating_sub(later * low).clamp(from, high);
        *number = random.within(from as u64..=to as u64);
        left = left.saturating_sub((*number).into());
    }
    random.shuffle(numbers);
}
