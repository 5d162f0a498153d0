//! Compares a script's formula with its rule, and the script with itself, smallest case first.

use std::time::{Duration, Instant};

use crate::answer::{CaseResult, Evaluator};
use crate::error::{CaseError, Error, ErrorKind};
use crate::format::Report;
use crate::game::{Component, table_limit_or_default};
use crate::generate::SmallCases;
use crate::problem::Problem;
use crate::random::Random;
use crate::script::{Hook, Instance, ListedMove, Position};
use crate::solver::Solver;
use crate::text::quote;

/// The most cases that are tried in two orders. The first order keeps them all in memory.
const MAX_ORDERED_CASES: u64 = 100_000;

/// One of the comparisons that a script may allow.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Check {
    /// `value` against `moves`, on each heap.
    Values,
    /// `wins` against `moves`, on each case.
    Winners,
    /// The script against itself, with the cases in another order.
    Order,
}

/// How much a comparison may do. It ends at whichever is reached first.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// The cases, or the heaps, to try.
    pub(crate) tries: u64,
    pub(crate) time: Duration,
}

/// The result of a [`Check`].
pub(crate) enum Finding {
    Agreement(Extent),
    /// `value` is wrong on this heap.
    Value {
        heap: Vec<Component>,
        /// A case that reaches the heap, unless heaps were tried on their own.
        case: Option<Vec<u64>>,
        formula: u64,
        rule: u64,
        winning_move: Option<ListedMove>,
    },
    /// `wins` is wrong on this case: it said true if there is no winning move, and else false.
    Winner {
        case: Vec<u64>,
        winning_move: Option<ListedMove>,
    },
    /// This case has had two different results.
    Order {
        case: Vec<u64>,
        results: [String; 2],
    },
    /// The script has failed, on this case unless it is empty.
    Failure {
        case: Vec<u64>,
        error: CaseError,
    },
}

/// How far a comparison went.
#[derive(Default)]
pub(crate) struct Extent {
    pub(crate) cases: u64,
    pub(crate) last_case: Vec<u64>,
    /// The number of heaps compared. If `cases` is 0, they were 0, 1, 2 and so on.
    pub(crate) heaps: u64,
    pub(crate) end: End,
}

/// Why a comparison ended.
#[derive(Default)]
pub(crate) enum End {
    Complete,
    /// Every case was tried, but with just one order of its edges.
    LastListed,
    #[default]
    Budget,
    /// A table or a memo reached its limit.
    Limit(CaseError),
}

impl End {
    /// An error that is not the script's fault only ends the comparison.
    fn of(error: CaseError) -> Result<End, CaseError> {
        match error.kind() {
            _ if error == CaseError::OutOfTime => Ok(End::Budget),
            ErrorKind::TableLimit | ErrorKind::Limit => Ok(End::Limit(error)),
            _ => Err(error),
        }
    }
}

impl Check {
    /// The checks that a problem's script has the functions for.
    pub(crate) fn all(problem: &Problem) -> Vec<Check> {
        let checks = [
            (
                Check::Values,
                problem.has(Hook::Moves) && problem.has(Hook::Value),
            ),
            (Check::Winners, problem.wins_restates_moves()),
            (
                Check::Order,
                problem.is_scripted() && problem.check_referee().is_ok(),
            ),
        ];
        let checks = checks.into_iter().filter(|&(_, applies)| applies);
        checks.map(|(check, _)| check).collect()
    }

    pub(crate) fn run(self, solver: &Solver, budget: Budget) -> Result<Finding, Error> {
        match self {
            Check::Values => compare_values(solver, budget),
            Check::Winners => compare_winners(solver, budget),
            Check::Order => compare_orders(solver, budget),
        }
    }
}

/// Runs each of [`Check::all`] within `duration`, up to the first that finds a fault.
pub(crate) fn verify(solver: &Solver, duration: Duration) -> Result<Vec<(Check, Finding)>, Error> {
    let checks = Check::all(solver.problem());
    // The order of the cases needs far less time than a rule does.
    let weight = |check: &Check| if *check == Check::Order { 1 } else { 7 };
    let started = Instant::now();
    let mut findings = Vec::new();
    for (index, check) in checks.iter().enumerate() {
        let left = duration.saturating_sub(started.elapsed());
        let time = left / checks[index..].iter().map(weight).sum() * weight(check);
        let tries = u64::MAX;
        let finding = check.run(solver, Budget { tries, time })?;
        let agrees = matches!(finding, Finding::Agreement(_));
        findings.push((*check, finding));
        if !agrees {
            break;
        }
    }
    Ok(findings)
}

/// Gives `compare` each valid case, until it finds something, has had `tries`, or the problem's
/// deadline has passed.
fn sweep(
    solver: &Solver,
    tries: u64,
    mut compare: impl FnMut(&[u64], &mut Extent) -> Result<Option<Finding>, CaseError>,
) -> Result<Finding, Error> {
    let mut cases = SmallCases::new(solver.problem())?;
    let mut evaluator = solver.evaluator();
    let mut extent = Extent::default();
    let mut case = Vec::new();
    while extent.cases < tries && !solver.problem().deadline.has_passed() {
        if cases.is_finished() {
            extent.end = if cases.is_complete() {
                End::Complete
            } else {
                End::LastListed
            };
            break;
        }
        case.clear();
        let compared = match cases.step(&mut evaluator) {
            Ok(None) => continue,
            Ok(Some(next)) => {
                case.extend(next);
                compare(&case, &mut extent)
            }
            Err(error) => Err(error),
        };
        match compared {
            Ok(Some(finding)) => return Ok(finding),
            Ok(None) => std::mem::swap(&mut extent.last_case, &mut case),
            Err(error) => {
                return Ok(match End::of(error) {
                    Ok(end) => Finding::Agreement(Extent { end, ..extent }),
                    Err(error) => Finding::Failure { case, error },
                });
            }
        }
        extent.cases += 1;
    }
    Ok(Finding::Agreement(extent))
}

fn compare_values(solver: &Solver, budget: Budget) -> Result<Finding, Error> {
    let _deadline = solver.problem().deadline.set_after(budget.time);
    // Plain heaps fail if the script reads a field of the case. Any error falls back to heaps from
    // real cases, where a true one recurs and is reported with its case.
    if solver.problem().heap.is_none()
        && let Ok(finding) = compare_plain_heaps(solver, budget.tries)
    {
        return Ok(finding);
    }
    let mut problem = solver.problem().without_formulas().searching();
    // One long list reaches no heap that many short ones do not.
    problem.keep_fewest_heaps();
    let rule_solver = solver.with_problem(problem);
    let mut formula = solver.evaluator();
    let mut rule = rule_solver.evaluator();
    sweep(&rule_solver, budget.tries, |case, extent| {
        for (heap, value) in rule.newly_reached(case)? {
            let claim = formula.with_script(case, |script, _| script.sum(&heap))?;
            if claim != value {
                return disagreement(rule.instance(), &heap, claim, Some(case));
            }
            extent.heaps += 1;
        }
        Ok(None)
    })
}

/// Compares the values of the heaps 0, 1, 2 and so on, with no case.
fn compare_plain_heaps(solver: &Solver, tries: u64) -> Result<Finding, CaseError> {
    let problem = solver.problem();
    let table_limit = table_limit_or_default(solver.stated_table_limit());
    let mut formula = problem.script_without_case(table_limit);
    let mut rule = problem.without_formulas().script_without_case(table_limit);
    let most = |&field: &usize| *problem.limits.fields[field].numbers().end();
    let last = match problem.whole_case_hook() {
        Some(_) => u64::MAX,
        None => problem.piles.iter().map(most).fold(0, u64::max),
    };
    let mut extent = Extent::default();
    while extent.heaps <= last {
        if extent.heaps == tries || problem.deadline.has_passed() {
            return Ok(Finding::Agreement(extent));
        }
        let heap = [Component::Number(extent.heaps as i64)];
        formula.renew_steps();
        rule.renew_steps();
        match (formula.sum(&heap)).and_then(|claim| disagreement(&mut rule, &heap, claim, None)) {
            Ok(None) => extent.heaps += 1,
            Ok(Some(finding)) => return Ok(finding),
            Err(error) => {
                let end = End::of(error)?;
                return Ok(Finding::Agreement(Extent { end, ..extent }));
            }
        }
    }
    extent.end = End::Complete;
    Ok(Finding::Agreement(extent))
}

/// The finding, if `rule` gives `heap` another value than `formula`.
fn disagreement(
    rule: &mut Instance,
    heap: &[Component],
    formula: u64,
    case: Option<&[u64]>,
) -> Result<Option<Finding>, CaseError> {
    let mut position = Position::new(rule, heap.to_vec())?;
    if position.value == formula {
        return Ok(None);
    }
    Ok(Some(Finding::Value {
        heap: heap.to_vec(),
        case: case.map(<[u64]>::to_vec),
        formula,
        rule: position.value,
        winning_move: position.first_move()?,
    }))
}

fn compare_winners(solver: &Solver, budget: Budget) -> Result<Finding, Error> {
    let _deadline = solver.problem().deadline.set_after(budget.time);
    let rule_solver = solver.with_problem(solver.problem().without_formulas());
    let mut formula = solver.evaluator();
    let mut rule = rule_solver.evaluator();
    sweep(solver, budget.tries, |case, _| {
        let claim = formula.with_script(case, |script, fields| script.ask(Hook::Wins, fields))?;
        rule.with_moves(case, |position| {
            if claim == (position.value != 0) {
                return Ok(None);
            }
            Ok(Some(Finding::Winner {
                case: case.to_vec(),
                winning_move: position.first_move()?,
            }))
        })
    })
}

/// Answers the smallest cases in order, and then shuffled, each time with a fresh script.
fn compare_orders(solver: &Solver, budget: Budget) -> Result<Finding, Error> {
    let mut problem = solver.problem().clone();
    // Remembered results would hide a difference.
    if let Some(script) = &mut problem.script {
        script.source.is_pure = false;
    }
    problem.template.report = match problem.whole_case_hook() {
        Some(_) => Report::Winner,
        None => Report::Value,
    };
    let [first, second] = [(); 2].map(|()| solver.with_problem(problem.clone()));
    let answer = |evaluator: &mut Evaluator<'_>, case: &[u64]| evaluator.result(case);

    let mut evaluator = first.evaluator();
    let mut results = Vec::new();
    let deadline = problem.deadline.set_after(budget.time / 2);
    let agreement = sweep(&first, budget.tries.min(MAX_ORDERED_CASES), |case, _| {
        results.push((case.to_vec(), answer(&mut evaluator, case)?));
        Ok(None)
    })?;
    drop(deadline);

    Random::new(0).shuffle(&mut results);
    let mut evaluator = second.evaluator();
    for (case, before) in results {
        let results = [Ok(before), answer(&mut evaluator, &case)];
        if results[0] != results[1] {
            let results = results.map(describe_result);
            return Ok(Finding::Order { case, results });
        }
    }
    Ok(agreement)
}

fn describe_result(result: Result<CaseResult, CaseError>) -> String {
    match result {
        Ok(CaseResult::Text(text)) => quote(&text),
        Ok(CaseResult::Value(value)) => format!("the value {value}"),
        Ok(CaseResult::Winner(true)) => "a win".into(),
        Ok(_) => "a loss".into(),
        Err(error) => format!("the error \"{error}\""),
    }
}
