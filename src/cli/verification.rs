//! Keeps a command from trusting a wrong script, and puts what `verify` has found in words.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::game::component::{show_heap, show_heaps};
use crate::problem::Problem;
use crate::script::ListedMove;
use crate::solver::Solver;
use crate::text::plural;
use crate::verify::{Budget, Check, End, Extent, Finding};

use super::{excerpt, messages};

/// The comparison before every command. It takes a few milliseconds, and the time only ends a rule
/// that is too slow for even the smallest cases.
const BRIEF: Budget = Budget {
    tries: 256,
    time: Duration::from_millis(500),
};
/// The comparison before a judge's tests are written.
const THOROUGH: Budget = Budget {
    tries: 20_000,
    time: Duration::from_secs(2),
};

/// Fails if the script's formula disagrees with its rule on the smallest positions.
pub(super) fn check_briefly(solver: &Solver) -> Result<()> {
    let mut checks = Check::all(solver.problem());
    checks.retain(|&check| check != Check::Order);
    ensure_agreement(solver, checks, BRIEF)
}

/// As [`check_briefly`] on far more positions. It also fails if a result depends on earlier cases.
pub(super) fn check_thoroughly(solver: &Solver) -> Result<()> {
    ensure_agreement(solver, Check::all(solver.problem()), THOROUGH)
}

fn ensure_agreement(solver: &Solver, checks: Vec<Check>, budget: Budget) -> Result<()> {
    for check in checks {
        // An error is no disagreement. The command reports it if it meets it too.
        match check.run(solver, budget) {
            Ok(Finding::Agreement(_) | Finding::Failure { .. }) | Err(_) => {}
            Ok(finding) => {
                let found = describe(solver.problem(), check, &finding);
                bail!("{found} Mend the script, and try it with `grundy verify`.")
            }
        }
    }
    Ok(())
}

pub(super) fn describe(problem: &Problem, check: Check, finding: &Finding) -> String {
    let leaves = |listed: &ListedMove| show_heaps(&listed.leaves, problem.heap_len());
    match finding {
        Finding::Agreement(extent) => agreement(problem, check, extent),
        Finding::Value {
            heap,
            case,
            formula,
            rule,
            winning_move,
        } => {
            let case = case
                .as_ref()
                .map(|case| format!(", reached in the case {}", excerpt::case(problem, case)));
            let winning_move = winning_move
                .as_ref()
                .map(|listed| format!(" A winning move leaves {}.", leaves(listed)));
            format!(
                "value() and moves() disagree on heap {}{}: value() gives {formula}, and moves() gives {rule}.{}",
                show_heap(heap),
                case.unwrap_or_default(),
                winning_move.unwrap_or_default()
            )
        }
        Finding::Winner { case, winning_move } => {
            let results = match winning_move {
                Some(listed) => format!(
                    "false, but the first player wins. A winning move leaves {} of heap {}",
                    leaves(listed),
                    listed.heap
                ),
                None => "true, but the first player loses".into(),
            };
            format!(
                "wins() and moves() disagree on the case {}: wins() gives {results}.",
                excerpt::case(problem, case)
            )
        }
        Finding::Failure { case, error } if case.is_empty() => error.to_string(),
        Finding::Failure { case, error } => {
            format!("in the case {}: {error}", excerpt::case(problem, case))
        }
        Finding::Order {
            case,
            results: [first, second],
        } => format!(
            "The script's results depend on earlier cases: the case {} gave {first}, and after other cases {second}.",
            excerpt::case(problem, case)
        ),
    }
}

fn agreement(problem: &Problem, check: Check, extent: &Extent) -> String {
    let cases = match extent.end {
        End::Complete => format!("all {}", plural(extent.cases, "valid case")),
        _ => format!(
            "the {}, up to {}",
            plural(extent.cases, "smallest case"),
            excerpt::case(problem, &extent.last_case)
        ),
    };
    let text = match (check, extent.cases, extent.heaps) {
        (Check::Values, 0, 0) => "value() and moves() were compared on no heap".into(),
        (Check::Winners, 0, _) => "wins() and moves() were compared on no case".into(),
        (Check::Order, 0, _) => "The order of the cases was not tried".into(),
        (Check::Values, 0, heaps) => format!(
            "value() and moves() agree on every heap from 0 to {}",
            heaps - 1
        ),
        (Check::Values, _, heaps) => match extent.end {
            End::Complete => format!(
                "value() and moves() agree on all {} that can be reached",
                plural(heaps, "heap")
            ),
            _ => format!(
                "value() and moves() agree on {}, reached from {cases}",
                plural(heaps, "heap")
            ),
        },
        (Check::Winners, ..) => format!("wins() and moves() agree on {cases}"),
        (Check::Order, cases, _) => {
            format!("The order of {} changes no result", plural(cases, "case"))
        }
    };
    match &extent.end {
        End::Limit(error) => format!(
            "{text}. Then: {}.",
            messages::describe(&error.clone().into())
        ),
        End::Budget if check != Check::Order => format!("{text}. Then time ran out."),
        _ => text + ".",
    }
}
