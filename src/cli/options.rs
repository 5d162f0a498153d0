//! The options that several subcommands share, except those that describe the problem.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::PossibleValue;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, ValueEnum};

use super::input::Input;
use super::problem::ProblemOptions;
use super::{messages, units};
use crate::generate::{Profile, Selection};
use crate::{Checker, Kernel, Problem, Solver, Warning};

pub(super) const KERNEL_VARIABLE: &str = "GRUNDY_KERNEL";

/// A judge's convention for the arguments and the exit codes of a checker or a validator.
#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
pub(super) enum Protocol {
    /// testlib, Polygon and oj
    Testlib,
    /// Kattis, DOMjudge and BAPCtools
    Kattis,
}

/// The options that testlib's callers pass, and that mean nothing here.
#[derive(clap::Args)]
pub(super) struct TestlibOptions {
    /// Ignored, for testlib's callers
    #[arg(long, value_name = "VALUE", visible_aliases = ["group", "testCase", "testCaseFileName", "testMarkupFileName"], hide_short_help = true)]
    testset: Vec<OsString>,
}

/// The options that say how to read an input.
#[derive(clap::Args)]
pub(super) struct ReadingOptions {
    /// Threads to use [default: one for each core, up to 8]
    #[arg(short, long, value_name = "N", value_parser = units::parse_count::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,

    /// Print no warnings
    #[arg(short, long)]
    pub(super) quiet: bool,

    /// Make warnings errors
    #[arg(long, hide_short_help = true)]
    strict: bool,

    /// Read as scanf would: only warn if the input looks mistyped or cut
    #[arg(long, conflicts_with = "strict")]
    loose: bool,
}

impl ReadingOptions {
    /// A solver for the problem, which reads as these options say.
    pub(super) fn solver(&self, options: &ProblemOptions) -> Result<Solver> {
        let problem = options.quiet_problem()?;
        if !self.quiet {
            options.warn(&problem);
        }
        let solver = options.table.solver(problem)?;
        let solver = solver.strict(self.strict).loose(self.loose);
        Ok(self.jobs.into_iter().fold(solver, Solver::threads))
    }

    /// Prints a warning about the input at `path`, unless the run is quiet.
    pub(super) fn warn(&self, path: &Path, warning: Warning) {
        if !self.quiet {
            messages::warning(format!("{}:{warning}", Input::name_of(path)));
        }
    }
}

/// The options that say when an output is right.
#[derive(Clone, Default, clap::Args)]
pub(super) struct JudgingOptions {
    /// Accept words in any letter case
    #[arg(long)]
    pub(super) ignore_case: bool,

    /// Make a wrong layout, such as a spare blank line, a failure
    #[arg(long)]
    pub(super) strict: bool,

    #[command(flatten)]
    pub(super) reference: ReferenceOptions,
}

/// The options that name a program whose answers are right.
#[derive(Clone, Default, PartialEq, clap::Args)]
pub(super) struct ReferenceOptions {
    /// Take the right answers from this program
    ///
    /// Outputs are compared word by word. The command is split as a shell would, but no shell runs it.
    #[arg(id = "reference", long, value_name = "COMMAND")]
    pub(super) command: Option<String>,

    /// Trust --reference: do not play the problem's rule to check it, or to aim at outcomes
    #[arg(long, requires = "reference", hide_short_help = true)]
    no_outcomes: bool,
}

impl ReferenceOptions {
    /// The problem, without its game if the reference is to be trusted.
    pub(super) fn apply(&self, problem: Problem) -> Problem {
        if self.no_outcomes {
            return problem.without_game();
        }
        problem
    }
}

impl JudgingOptions {
    pub(super) fn checker<'a>(&self, solver: &'a Solver) -> Result<Checker<'a>> {
        let checker = Checker::new(solver).strict(self.strict);
        let checker = checker.ignore_case(self.ignore_case);
        checker.map_err(|error| anyhow!("with --ignore-case, {error}"))
    }
}

/// The options that choose which cases to draw.
#[derive(clap::Args)]
pub(super) struct SelectionOptions {
    /// The kind of cases
    ///
    /// Wins and losses are balanced unless the profile says otherwise.
    #[arg(long, value_name = "NAME", value_enum, default_value = "mixed")]
    profile: NamedProfile,

    /// Only cases that the first player wins, or only ones that they lose
    #[arg(long)]
    outcome: Option<Outcome>,
}

/// A value of `--outcome`.
#[derive(Clone, Copy, Eq, PartialEq, ValueEnum)]
enum Outcome {
    Win,
    Lose,
}

/// A value of `--profile`: its name, the profile and the outcome that it stands for, and its help.
#[derive(Clone, Copy)]
struct NamedProfile(&'static str, Profile, Option<Outcome>, &'static str);

impl ValueEnum for NamedProfile {
    #[rustfmt::skip]
    fn value_variants<'a>() -> &'a [NamedProfile] {
        use Profile::*;
        &[
            Self("mixed", Mixed, None, "Every kind below but the last, in all sizes"),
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
    pub(super) fn selection(&self) -> Result<Selection> {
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

/// A change to a command's options, which leaves those with these ids out of `-h`.
pub(super) fn only_in_long_help(ids: &[&str]) -> impl Fn(Arg) -> Arg {
    |arg| {
        let is_hidden = arg.is_hide_short_help_set() || ids.contains(&arg.get_id().as_str());
        arg.hide_short_help(is_hidden)
    }
}

/// The arguments of a command line that belong to the options `T`, as they were typed.
pub(super) fn typed_arguments<T: clap::Args>(matches: &ArgMatches) -> Vec<OsString> {
    let mut arguments = Vec::new();
    for arg in T::augment_args(clap::Command::new("")).get_arguments() {
        let id = arg.get_id().as_str();
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for value in matches.get_raw(id).unwrap_or_default() {
            arguments.push(match arg.get_long() {
                None => value.to_owned(),
                Some(long) if arg.get_action().takes_values() => {
                    [format!("--{long}=").as_ref(), value].into_iter().collect()
                }
                Some(long) => format!("--{long}").into(),
            });
        }
    }
    arguments
}

/// The kernel that the environment asks for, or else the fastest.
pub(super) fn kernel() -> Result<Kernel> {
    match std::env::var_os(KERNEL_VARIABLE).filter(|name| !name.is_empty()) {
        Some(name) => name.to_string_lossy().parse().context(KERNEL_VARIABLE),
        None => Ok(Kernel::default()),
    }
}

/// A new random seed. It is below 2^31, so it is easy to type and other tools accept it.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 33
}
