//! Writes valid inputs of any size, in constant memory. A seed gives the same bytes for ever.

mod cases;
mod shape;
mod text;

use std::io::{self, Write};

pub(crate) use self::cases::{Bounds, Cases};
use self::shape::Shape;
pub(crate) use self::text::InputText;
use crate::error::LimitError;
use crate::game::Rules;
use crate::problem::{Framing, Limits, Problem};
use crate::stream::Solver;

/// The piles to go up to where a judge states no limit.
const UNSTATED_PILES: u64 = 100;
const FLUSH_AT: usize = 1 << 16;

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
    /// How often to draw a position before settling for the other outcome.
    fn attempts(self) -> u32 {
        if matches!(self, Profile::Winning | Profile::Losing) {
            10_000
        } else {
            24
        }
    }

    fn shapes(self) -> &'static [Shape] {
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    Cases(u64),
    /// Stop after the case that reaches this size, or at the problem's most cases.
    Bytes(u64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub(crate) seed: u64,
    pub(crate) profile: Profile,
    pub(crate) amount: Amount,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum GenerateError {
    #[error("these limits cannot be met")]
    Limit(#[from] LimitError),
    #[error("no position with this profile's outcome was found within the limits")]
    Outcome,
    #[error("cannot write the input")]
    Write(#[from] io::Error),
}

impl Bounds {
    /// The widest bounds that `limits` allow, with `solver`'s table grown to cover them.
    pub(crate) fn prepare(solver: &Solver) -> Result<Bounds, LimitError> {
        let Limits { piles, heap, .. } = solver.problem().limits.clone();
        let (least, most) = piles.into_inner();
        let most = if most == u64::MAX {
            UNSTATED_PILES
        } else {
            most
        };
        let limit = solver.problem().max_piles();
        if most > limit {
            return Err(LimitError::Piles { limit });
        }
        solver.rules().cover(*heap.end())?;
        Ok(Bounds {
            piles: least..=most,
            heap,
        })
    }

    /// With no more than `most` piles, as far as the least allows.
    pub(crate) fn capped(&self, most: u64) -> Bounds {
        let least = *self.piles.start();
        Bounds {
            piles: least..=most.clamp(least, *self.piles.end()),
            heap: self.heap.clone(),
        }
    }
}

pub(crate) fn generate(
    solver: &Solver,
    recipe: Recipe,
    writer: &mut dyn Write,
) -> Result<(), GenerateError> {
    let (problem, bounds) = (solver.problem(), Bounds::prepare(solver)?);
    let rules = &**solver.rules().read();
    let announced = match recipe.amount {
        Amount::Cases(cases) => cases,
        // The number of cases comes first, and only a dry run can tell it.
        Amount::Bytes(_) if problem.framing == Framing::Count => {
            write_cases(problem, rules, &bounds, recipe, &mut io::sink())?
        }
        Amount::Bytes(_) => 0,
    };
    let mut text = InputText::new(problem);
    text.begin_input(announced);
    writer.write_all(text.bytes())?;
    write_cases(problem, rules, &bounds, recipe, writer)?;
    Ok(())
}

/// Writes all but the header, and returns the number of cases.
fn write_cases(
    problem: &Problem,
    rules: &dyn Rules,
    bounds: &Bounds,
    recipe: Recipe,
    writer: &mut dyn Write,
) -> Result<u64, GenerateError> {
    let limits = &problem.limits;
    let mut cases = Cases::new(recipe.seed, recipe.profile);
    let mut text = InputText::new(problem);
    let (mut done, mut total_piles, mut flushed) = (0, 0u64, 0);
    loop {
        let written = flushed + text.bytes().len() as u64;
        let most_piles = match recipe.amount {
            Amount::Cases(wanted) if done == wanted => break,
            Amount::Cases(_) if limits.max_total_piles == u64::MAX => u64::MAX,
            Amount::Cases(wanted) => {
                // Twice a fair share, but leave each later case the two piles that a loss needs.
                let (left, cases_left) = (
                    limits.max_total_piles.saturating_sub(total_piles),
                    wanted - done,
                );
                let reserved = (cases_left - 1).saturating_mul(*limits.piles.start());
                let for_losses = (cases_left - 1).saturating_mul(2);
                (left / cases_left)
                    .saturating_mul(2)
                    .min(left.saturating_sub(for_losses).max(2))
                    .min(left.saturating_sub(reserved))
            }
            Amount::Bytes(size) if done > 0 && written >= size || done == limits.max_cases => break,
            // Keeps a long last case from overshooting by much.
            Amount::Bytes(size) => (size.saturating_sub(written) / 16).max(UNSTATED_PILES),
        };
        let bounds = bounds.capped(most_piles);
        let piles = cases.begin(rules, &bounds);
        if cases.broke_its_promise() {
            return Err(GenerateError::Outcome);
        }
        text.begin_case(piles);
        cases.finish(
            rules,
            &bounds,
            #[inline(always)]
            |piles| {
                if text.bytes().len() >= FLUSH_AT {
                    writer.write_all(text.bytes())?;
                    flushed += text.bytes().len() as u64;
                    text.clear();
                }
                text.piles(piles);
                io::Result::Ok(())
            },
        )?;
        text.end_line();
        (done, total_piles) = (done + 1, total_piles.saturating_add(piles));
    }
    text.end_input();
    writer.write_all(text.bytes())?;
    Ok(done)
}
