//! `grundy verify`

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::Problem;
use crate::cli::messages::{self, Status};
use crate::cli::output::print;
use crate::cli::problem::{LimitOptions, ProblemOptions};
use crate::cli::units;
use crate::script::Hook;
use crate::text::plural;
use crate::verify::{Check, Disagreement, End, Extent, show_case};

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
        let problem = self.limits.apply(self.problem.unverified_problem()?)?;
        self.problem.warn(&problem);
        let solver = self.problem.table.solver(problem)?;
        let problem = solver.problem();
        let checks = Check::all(problem);
        // The order of the cases needs far less time than a rule does.
        let weight = |check: &Check| if *check == Check::Order { 1 } else { 7 };
        let started = Instant::now();
        let mut has_compared = false;
        for (index, &check) in checks.iter().enumerate() {
            let left = self.duration.saturating_sub(started.elapsed());
            let time = left / checks[index..].iter().map(weight).sum() * weight(&check);
            let extent = match check.run(&solver, u64::MAX, time) {
                Ok(extent) => extent,
                Err(error) => {
                    let disagreement: Disagreement = error.downcast()?;
                    return print(format!("{disagreement}\n")).map(|()| Status::NEGATIVE);
                }
            };
            has_compared |= check != Check::Order && extent.cases + extent.heaps > 0;
            print(describe(problem, check, extent) + ".\n")?;
        }
        match checks.first() {
            _ if has_compared => Ok(Status::SUCCESS),
            Some(Check::Order) | None => {
                bail!("there is nothing to compare: {}", what_to_add(problem))
            }
            _ => bail!("even the smallest case is too large for moves(); lower a --limit"),
        }
    }
}

/// Says how far a check has found agreement.
fn describe(problem: &Problem, check: Check, extent: Extent) -> String {
    let is_complete = matches!(extent.end, End::Complete);
    let cases = match extent.cases {
        0 => "no case".into(),
        cases if is_complete => format!("all {}", plural(cases, "valid case")),
        cases => {
            let last = show_case(problem, &extent.last_case);
            format!("the {}, up to {last}", plural(cases, "smallest case"))
        }
    };
    let heaps = match extent.heaps {
        0 => "no heap".into(),
        heaps if extent.cases == 0 => format!("every heap from 0 to {}", heaps - 1),
        heaps if is_complete => format!("all {} that can be reached", plural(heaps, "heap")),
        heaps => format!("{}, reached from {cases}", plural(heaps, "heap")),
    };
    let text = match check {
        Check::Values => format!("value() and moves() agree on {heaps}"),
        Check::Winners => format!("wins() and moves() agree on {cases}"),
        Check::Order => format!(
            "The order of {} changes no result",
            plural(extent.cases, "case")
        ),
    };
    match extent.end {
        End::Limit(error) => format!("{text}. Then: {}", messages::describe(&error.into())),
        End::Budget if check != Check::Order => text + ". Then time ran out",
        _ => text,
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
