//! The kinds of input that can be asked for.

use super::shape::Shape;

/// Which cases to write. Unless it says otherwise, a profile balances wins and losses.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, clap::ValueEnum)]
pub(crate) enum Profile {
    /// Every kind below, in all sizes
    #[default]
    Mixed,
    /// Uniform pile counts and sizes
    Uniform,
    /// As uniform, with no balance: nearly all wins
    Random,
    /// Mixed, but only wins for the first player
    Winning,
    /// Mixed, but only losses
    Losing,
    /// A few small piles
    Small,
    /// The most piles, near the largest size
    #[value(alias = "largest")]
    Max,
    /// The smallest and largest counts and sizes
    Limits,
    /// The fewest piles, with no balance
    Single,
    /// Equal piles
    Equal,
    /// Piles of one
    Ones,
    /// Even piles
    Even,
    /// Mostly the smallest piles, empty where allowed
    Sparse,
    /// Powers of two
    Powers,
    /// A lost position with one bit changed, with no balance
    OneBit,
}

impl Profile {
    /// Whether it aims at as many wins as losses.
    pub(crate) fn is_balanced(self) -> bool {
        use Profile::*;
        !matches!(self, Random | Single | OneBit | Winning | Losing)
    }

    /// How often to draw a position before settling for the other outcome.
    pub(super) fn attempts(self) -> u32 {
        if matches!(self, Profile::Winning | Profile::Losing) {
            10_000
        } else {
            24
        }
    }

    pub(super) fn shapes(self) -> &'static [Shape] {
        use Shape::*;
        match self {
            Profile::Mixed | Profile::Winning | Profile::Losing => &[
                Uniform, Uniform, Uniform, Uniform, Scaled, Scaled, Small, Largest, Extremes,
                Single, Equal, Ones, Even, Sparse, Powers, OneBit,
            ],
            Profile::Uniform | Profile::Random => &[Uniform],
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
        }
    }
}
