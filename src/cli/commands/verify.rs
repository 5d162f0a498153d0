//! `grundy verify`

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::Status;
use crate::Problem;
use crate::cli::options::{LimitOptions, ProblemOptions};
use crate::cli::output::print;
use crate::cli::{units, verification};
use crate::script::Hook;
use crate::verify::{Check, Finding, verify};

/// Compare a script's formula with its rule, smallest first; exit 1 if they disagree
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy verify poj2311 --limit w=2..30 --limit h=2..30")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// Stop after this long, such as 30s or 5m
    #[arg(long, value_name = "D", value_parser = units::parse_duration, default_value = "5s")]
    duration: Duration,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let solver = self
            .problem
            .solver_for(self.limits.apply(self.problem.unverified_problem()?)?)?;
        let problem = solver.problem();
        let findings = verify(&solver, self.duration)?;
        let mut has_compared = false;
        for (check, finding) in &findings {
            let text = verification::describe(problem, *check, finding);
            ensure!(!matches!(finding, Finding::Failure { .. }), text);
            print(text + "\n")?;
            let Finding::Agreement(extent) = finding else {
                return Ok(Status::NEGATIVE);
            };
            has_compared |= *check != Check::Order && extent.cases + extent.heaps > 0;
        }
        match findings.first() {
            _ if has_compared => Ok(Status::SUCCESS),
            Some((Check::Values | Check::Winners, _)) => {
                bail!(
                    "even the smallest case is too large for moves(); lower the limits, as with --limit"
                )
            }
            _ => bail!("there is nothing to compare: {}", what_to_add(problem)),
        }
    }
}

fn what_to_add(problem: &Problem) -> &'static str {
    match [Hook::Moves, Hook::Value, Hook::Wins].map(|hook| problem.has(hook)) {
        [true, _, true] => {
            "wins() must not call grundy(), and the key `piles` or `heap` must name the fields that moves() plays on"
        }
        [true, ..] if problem.heap_fields().is_some() => "add a formula, as value() or wins()",
        [true, ..] => "add a formula, as value()",
        [_, true, _] => "add the game's rule, as moves()",
        [.., true] => "add the game's rule, as moves(), and name its fields with the key `heap`",
        _ => {
            "give the problem a script with the game's rule, as moves(), and a formula, as value() or wins()"
        }
    }
}
