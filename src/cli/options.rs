//! The options that several subcommands share.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;

use super::units;
use crate::game::table::HIGHEST_LIMIT;
use crate::problem::Limits;
use crate::{Framing, Kernel, Problem, Report, Solver};

pub(super) const KERNEL_VARIABLE: &str = "GRUNDY_KERNEL";

#[derive(clap::Args)]
pub(super) struct ProblemOptions {
    /// A problem or a game, such as nim, stones, cses1730, kayles or sub:1,3,4 (see `grundy list`)
    #[arg(value_name = "PROBLEM")]
    pub(super) name: String,

    /// How the input says where its cases end
    #[arg(long, help_heading = "Format")]
    framing: Option<FramingName>,

    /// The words for a win and for a loss of the first player
    #[arg(
        long,
        value_name = "WIN,LOSE",
        allow_hyphen_values = true,
        help_heading = "Format"
    )]
    words: Option<String>,

    /// What to write for each case
    #[arg(long, help_heading = "Format")]
    report: Option<ReportName>,

    #[command(flatten)]
    table: TableOptions,
}

#[derive(clap::Args)]
pub(super) struct TableOptions {
    /// The largest heap to tabulate in a game with no proved period [default: 1048576, or
    /// 16777216 with no splits and at most 64 moves]
    #[arg(long, value_name = "HEAP", value_parser = value_parser!(u64).range(..=HIGHEST_LIMIT))]
    table_limit: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FramingName {
    /// Cases run to the end of the input
    Eof,
    /// A pile count of 0 ends the input
    Zero,
    /// The first number is the number of cases
    Count,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ReportName {
    /// A word for who wins
    Winner,
    /// The Grundy value
    Value,
    /// The first winning move
    Move,
    /// The number of winning moves
    Count,
}

impl ProblemOptions {
    pub(super) fn problem(&self) -> Result<Problem> {
        let mut problem: Problem = self.name.parse()?;
        if let Some(framing) = self.framing {
            problem = problem.with_framing(match framing {
                FramingName::Eof => Framing::Eof,
                FramingName::Zero => Framing::Zero,
                FramingName::Count => Framing::Count,
            });
        }
        if let Some(report) = self.report {
            problem = problem.with_report(match report {
                ReportName::Winner => Report::Winner,
                ReportName::Value => Report::Value,
                ReportName::Move => Report::Move,
                ReportName::Count => Report::Count,
            })?;
        }
        if let Some(words) = &self.words {
            let [win, lose] = words.split(',').collect::<Vec<_>>()[..] else {
                bail!("--words takes two words with a comma between them, as in Alice,Bob");
            };
            problem = problem
                .with_words(win.trim(), lose.trim())
                .context("--words")?;
        }
        Ok(problem)
    }

    pub(super) fn solver(&self) -> Result<Solver> {
        self.solver_for(self.problem()?)
    }

    pub(super) fn solver_for(&self, problem: Problem) -> Result<Solver> {
        self.table.solver(problem)
    }

    /// The arguments that parse back to these options.
    pub(super) fn arguments(&self) -> Vec<String> {
        fn name(value: impl clap::ValueEnum) -> Option<String> {
            Some(value.to_possible_value()?.get_name().to_owned())
        }
        let options = [
            option("framing", self.framing.and_then(name)),
            option("words", self.words.as_ref()),
            option("report", self.report.and_then(name)),
            option("table-limit", self.table.table_limit),
        ];
        [self.name.clone()]
            .into_iter()
            .chain(options.into_iter().flatten())
            .collect()
    }
}

impl TableOptions {
    pub(super) fn solver(&self, problem: Problem) -> Result<Solver> {
        let solver = Solver::new(problem).kernel(kernel()?);
        Ok(match self.table_limit {
            Some(limit) => solver.table_limit(limit),
            None => solver,
        })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits (the default is the judge's)")]
pub(super) struct LimitOptions {
    /// The smallest pile
    #[arg(long, value_name = "N")]
    min_heap: Option<u64>,

    /// The largest pile
    #[arg(long, value_name = "N")]
    max_heap: Option<u64>,

    /// The most piles in a case
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>)]
    max_piles: Option<u64>,

    /// The most cases in an input
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>)]
    pub(super) max_cases: Option<u64>,
}

impl LimitOptions {
    pub(super) fn apply(&self, mut problem: Problem) -> Result<Problem> {
        let Limits {
            heap,
            piles,
            max_cases,
            max_total_piles,
            ..
        } = &mut problem.limits;
        *heap = self.min_heap.unwrap_or(*heap.start())..=self.max_heap.unwrap_or(*heap.end());
        *piles = *piles.start()..=self.max_piles.unwrap_or(*piles.end());
        *max_cases = self.max_cases.unwrap_or(*max_cases);
        let (least, most) = heap.clone().into_inner();
        ensure!(
            least <= most,
            "no pile fits: --min-heap is {least} and --max-heap is {most}"
        );
        ensure!(
            !piles.is_empty(),
            "--max-piles must be at least {}, the fewest that this problem allows",
            piles.start()
        );
        // A cap on all piles together must not forbid what the options allow.
        let needed = self
            .max_cases
            .unwrap_or(1)
            .saturating_mul(*piles.start())
            .max(*piles.end());
        *max_total_piles = needed.max(*max_total_piles);
        Ok(problem)
    }

    /// The arguments that parse back to these options.
    pub(super) fn arguments(&self) -> impl Iterator<Item = String> {
        let options = [
            ("min-heap", self.min_heap),
            ("max-heap", self.max_heap),
            ("max-piles", self.max_piles),
            ("max-cases", self.max_cases),
        ];
        options
            .into_iter()
            .filter_map(|(name, value)| option(name, value))
    }
}

/// What testlib's callers pass to every checker and validator.
#[derive(clap::Args)]
pub(super) struct TestlibOptions {
    /// Ignored, for testlib's callers
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    testset: Option<OsString>,

    /// Ignored, for testlib's callers
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    group: Option<OsString>,
}

pub(super) fn option(name: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
    value.map(|value| format!("--{name}={value}"))
}

pub(super) fn kernel() -> Result<Kernel> {
    match std::env::var_os(KERNEL_VARIABLE).filter(|name| !name.is_empty()) {
        Some(name) => name.to_string_lossy().parse().context(KERNEL_VARIABLE),
        None => Ok(Kernel::default()),
    }
}

/// Short enough to type, and below 2^31 as other tools' seeds are.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 33
}
