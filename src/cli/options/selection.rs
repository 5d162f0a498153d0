//! The options that choose which cases to draw.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::generate::{Profile, Selection};

#[derive(clap::Args)]
pub(in crate::cli) struct SelectionOptions {
    /// Which kind of cases; wins and losses are balanced unless it says otherwise
    #[arg(long, value_name = "NAME", value_enum, default_value = DEFAULT)]
    profile: NamedProfile,

    /// Only cases that the first player wins, or only ones that they lose
    #[arg(long)]
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Eq, PartialEq, ValueEnum)]
enum Outcome {
    Win,
    Lose,
}

/// A name, what it stands for, and its help.
#[derive(Clone, Copy)]
struct NamedProfile(&'static str, Profile, Option<Outcome>, &'static str);

const DEFAULT: &str = "mixed";

impl ValueEnum for NamedProfile {
    #[rustfmt::skip]
    fn value_variants<'a>() -> &'a [NamedProfile] {
        use Profile::*;
        &[
            Self(DEFAULT, Mixed, None, "Every kind below but the last, in all sizes"),
            Self("uniform", Uniform, None, "Uniform pile counts and sizes"),
            Self("random", Random, None, "As uniform, with no balance: mostly wins, unless a script's adjust() makes losses"),
            Self("bulk", Bulk, None, "As uniform, with shortcuts for the largest inputs"),
            Self("winning", Mixed, Some(Outcome::Win), "Mixed, with --outcome win"),
            Self("losing", Mixed, Some(Outcome::Lose), "Mixed, with --outcome lose"),
            Self("small", Small, None, "A few small piles"),
            Self("max", Max, None, "The most piles, near the largest size"),
            Self("limits", Limits, None, "The smallest and largest counts and sizes"),
            Self("single", Single, None, "The fewest piles, with no balance"),
            Self("equal", Equal, None, "Equal piles"),
            Self("ones", Ones, None, "Piles of one"),
            Self("even", Even, None, "Even piles"),
            Self("sparse", Sparse, None, "Mostly the smallest piles, empty where allowed"),
            Self("powers", Powers, None, "Powers of two"),
            Self("one-bit", OneBit, None, "A lost position with one bit changed, with no balance"),
            Self("boundaries", Boundaries, None, "Short cases on both sides of a change in outcome or value, at every magnitude"),
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let NamedProfile(name, profile, _, help) = *self;
        let alias = (profile == Profile::Max).then_some("largest");
        Some(PossibleValue::new(name).aliases(alias).help(help))
    }
}

impl SelectionOptions {
    pub(in crate::cli) fn selection(&self) -> Result<Selection> {
        let NamedProfile(name, profile, implied, _) = self.profile;
        let outcome = self.outcome.or(implied);
        ensure!(
            implied.is_none() || implied == outcome,
            "--profile {name} contradicts --outcome"
        );
        let outcome = outcome.map(|outcome| outcome == Outcome::Win);
        Ok(Selection { profile, outcome })
    }
}
