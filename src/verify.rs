//! Compares a script's formula with its rule, and the script with itself, smallest case first.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::deadline;
use crate::error::{CaseError, ErrorKind};
use crate::game::component::{show_pile, show_piles};
use crate::game::{Component, table_limit_or_default};
use crate::generate::{InputText, SmallCases};
use crate::random::Random;
use crate::script::{Hook, Instance, Position};
use crate::text::{plural, quote, quote_line};
use crate::{CaseResult, Problem, Report, Solver};

/// The maximum number of cases that are tried in two orders. The first order keeps them all in memory.
const MAX_ORDERED_CASES: u64 = 100_000;

/// One of the comparisons that a script may allow.
#[derive(Clone, Copy, Eq, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Check {
    /// `value` against `moves`, on each pile.
    Values,
    /// `wins` against `moves`, on each case.
    Winners,
    /// The script against itself, with the cases in another order.
    Order,
}

/// The error for a position on which a formula is wrong, with a whole message. Any other error of a [`Check`] means
/// that the script has failed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Disagreement(pub(crate) String);

/// How far a comparison went with no disagreement.
#[derive(Default)]
pub(crate) struct Extent {
    pub(crate) cases: u64,
    last_case: Vec<u64>,
    /// The number of things found in those cases: for `verify`, the piles that were compared. If
    /// `cases` is 0, those piles were 0, 1, 2 and so on.
    pub(crate) found: u64,
    pub(crate) end: End,
}

impl Extent {
    /// The cases that were tried, as in "the 40 smallest cases, up to ...".
    pub(crate) fn describe_cases(&self, problem: &Problem) -> String {
        match (self.cases, &self.end) {
            (0, _) => "no case".into(),
            (cases, End::Complete) => format!("all {}", plural(cases, "valid case")),
            (cases, _) => {
                let last = show_case(problem, &self.last_case);
                format!("the {}, up to {last}", plural(cases, "smallest case"))
            }
        }
    }
}

/// Why a comparison ended.
#[derive(Default)]
pub(crate) enum End {
    /// Every valid case was tried.
    Complete,
    /// Every case was tried, but with just one order of its edges.
    LastListed,
    /// The comparison used up its cases or its time.
    #[default]
    Budget,
    /// A table or a memo reached its limit.
    Limit(CaseError),
}

impl End {
    /// Turns an error into an end of the comparison, unless it is the script's fault.
    fn of(error: anyhow::Error) -> Result<End> {
        let is_limit = |kind| matches!(kind, ErrorKind::TableLimit | ErrorKind::Limit);
        match error.downcast_ref::<CaseError>() {
            Some(CaseError::OutOfTime) => Ok(End::Budget),
            Some(limit) if is_limit(limit.kind()) => Ok(End::Limit(limit.clone())),
            _ => Err(error),
        }
    }
}

impl Check {
    /// The checks that a problem's script has the functions for.
    pub(crate) fn all(problem: &Problem) -> Vec<Check> {
        let mut checks = vec![Check::Values, Check::Winners, Check::Order];
        checks.retain(|check| match check {
            Check::Values => problem.has(Hook::Moves) && problem.has(Hook::Value),
            // piles() states the position, so even a wins() that uses its values must agree.
            Check::Winners if problem.has(Hook::Piles) => problem.has_wins_and_moves(),
            Check::Winners => problem.wins_restates_moves(),
            Check::Order => problem.is_scripted() && problem.plays_game(),
        });
        checks
    }

    /// Tries up to `tries` cases or piles, for no longer than `time`.
    pub(crate) fn run(self, solver: &Solver, tries: u64, time: Duration) -> Result<Extent> {
        let _deadline = deadline::set_after(time);
        match self {
            Check::Values => compare_values(solver, tries),
            Check::Winners => compare_winners(solver, tries),
            Check::Order => compare_orders(solver, tries, time),
        }
    }
}

/// Fails if the script's formula disagrees with its rule on the smallest positions. It takes a few
/// milliseconds, unless the rule is slow on even those.
pub(crate) fn check_briefly(solver: &Solver) -> Result<()> {
    ensure_agreement(solver, false, 256, Duration::from_millis(500))
}

/// Like [`check_briefly`], but on far more positions. It also fails if a result depends on earlier cases.
pub(crate) fn check_thoroughly(solver: &Solver) -> Result<()> {
    ensure_agreement(solver, true, 20_000, Duration::from_secs(2))
}

fn ensure_agreement(solver: &Solver, reorders: bool, tries: u64, time: Duration) -> Result<()> {
    let is_binding = |check: &Check| match check {
        Check::Values => true,
        Check::Winners => solver.problem().wins_restates_moves(),
        Check::Order => reorders,
    };
    for check in Check::all(solver.problem()).into_iter().filter(is_binding) {
        // Any other error is ignored here. The command reports it if it runs into it too.
        if let Err(error) = check.run(solver, tries, time)
            && let Some(Disagreement(found)) = error.downcast_ref()
        {
            bail!("{found} Mend the script, and try it with `grundy verify`.");
        }
    }
    Ok(())
}

/// The start of a case in the judge's layout, in quotes on one line.
pub(crate) fn show_case(problem: &Problem, case: &[u64]) -> String {
    let mut text = InputText::new(problem);
    text.case(case);
    quote_line(text.bytes().trim_ascii_end())
}

/// Calls `visit` on each valid case, smallest first, until `is_enough` or the deadline stops
/// it. What `visit` returns is added to [`Extent::found`].
pub(crate) fn sweep(
    solver: &Solver,
    is_enough: impl Fn(&Extent) -> bool,
    mut visit: impl FnMut(&[u64]) -> Result<u64>,
) -> Result<Extent> {
    let problem = solver.problem();
    let mut cases = SmallCases::new(problem)?;
    let mut evaluator = solver.evaluator();
    let mut extent = Extent::default();
    let mut compare_all = || {
        while !cases.is_finished() {
            if is_enough(&extent) || deadline::has_passed() {
                return Ok(End::Budget);
            } else if let Some(case) = cases.step(&mut evaluator)? {
                let place = || format!("in the case {}", show_case(problem, case));
                extent.found += visit(case).with_context(place)?;
                extent.cases += 1;
                case.clone_into(&mut extent.last_case);
            }
        }
        Ok(if cases.is_complete() {
            End::Complete
        } else {
            End::LastListed
        })
    };
    extent.end = compare_all().or_else(End::of)?;
    Ok(extent)
}

/// Compares `value` with `moves` on each pile that the smallest cases reach.
fn compare_values(solver: &Solver, tries: u64) -> Result<Extent> {
    let problem = solver.problem();
    if problem.heap.is_none() {
        match compare_plain_piles(solver, tries) {
            // That fails if the script reads a field, as there is no case. A real mistake comes up
            // again below, and is then reported with its case.
            Err(error) if !error.is::<Disagreement>() => {}
            result => return result,
        }
    }
    let mut searching = problem.without_formulas().searching();
    // One long list reaches no pile that many short ones do not.
    searching.keep_fewest_piles();
    let rule_solver = solver.with_problem(searching);
    let mut formula = solver.evaluator();
    let mut rule = rule_solver.evaluator();
    let is_enough = |extent: &Extent| extent.cases >= tries;
    sweep(&rule_solver, is_enough, |case| {
        let reached = rule.newly_reached(case)?;
        for (pile, value) in &reached {
            let claim = formula.with_script(case, |script, _| script.sum(pile))?;
            if claim != *value {
                let origin = format!(", reached in the case {}", show_case(problem, case));
                ensure_value(rule.instance(), pile, claim, &origin)?;
            }
        }
        Ok(reached.len() as u64)
    })
}

/// Compares the values of the piles 0, 1, 2 and so on, with no case.
fn compare_plain_piles(solver: &Solver, tries: u64) -> Result<Extent> {
    let problem = solver.problem();
    let table_limit = table_limit_or_default(solver.stated_table_limit());
    let mut formula = problem.script_without_case(table_limit);
    let mut rule = problem.without_formulas().script_without_case(table_limit);
    let max = |&field: &usize| *problem.limits.fields[field].numbers().end();
    let last = match problem.whole_case_hook() {
        Some(_) => u64::MAX,
        None => problem.piles.iter().map(max).fold(0, u64::max),
    };
    let mut extent = Extent::default();
    let mut compare_all = || {
        while extent.found <= last {
            if extent.found == tries || deadline::has_passed() {
                return Ok(End::Budget);
            }
            let pile = [Component::Number(extent.found as i64)];
            formula.renew_steps();
            rule.renew_steps();
            ensure_value(&mut rule, &pile, formula.sum(&pile)?, "")?;
            extent.found += 1;
        }
        Ok(End::Complete)
    };
    extent.end = compare_all().or_else(End::of)?;
    Ok(extent)
}

/// Fails unless `rule` gives `pile` the value `claim`. `origin` says where the pile comes from.
fn ensure_value(rule: &mut Instance, pile: &[Component], claim: u64, origin: &str) -> Result<()> {
    let mut position = Position::new(rule, pile.to_vec())?;
    let value = position.value;
    if value == claim {
        return Ok(());
    }
    let mut text = format!(
        "value() and moves() disagree on pile {}{origin}: value() gives {claim}, and moves() gives {value}.",
        show_pile(pile)
    );
    if let Some(winning) = position.first_move()? {
        let leaves = show_piles(&winning.leaves, pile.len());
        text += &format!(" A winning move leaves {leaves}.");
    }
    bail!(Disagreement(text))
}

/// Compares `wins` with `moves` on the smallest cases.
fn compare_winners(solver: &Solver, tries: u64) -> Result<Extent> {
    let problem = solver.problem();
    let rule_solver = solver.with_problem(problem.without_formulas());
    let mut formula = solver.evaluator();
    let mut rule = rule_solver.evaluator();
    let is_enough = |extent: &Extent| extent.cases >= tries;
    sweep(solver, is_enough, |case| {
        let claim = formula.with_script(case, |script, fields| script.ask(Hook::Wins, fields))?;
        if claim == rule.with_moves(case, |position| Ok(position.value != 0))? {
            return Ok(0);
        }
        let truth = match rule.with_moves(case, |position| position.first_move())? {
            Some(winning) => {
                let leaves = show_piles(&winning.leaves, problem.pile_len());
                format!(
                    "wins. A winning move leaves {leaves} of pile {}",
                    winning.heap
                )
            }
            None if !claim => "has no move, and so wins".into(),
            None => "loses".into(),
        };
        bail!(Disagreement(format!(
            "wins() and moves() disagree on the case {}: wins() gives {claim}, but the first player {truth}.",
            show_case(problem, case)
        )))
    })
}

/// Answers the smallest cases in order for half of `time`, and then the same ones shuffled. Each
/// order has a fresh script.
fn compare_orders(solver: &Solver, tries: u64, time: Duration) -> Result<Extent> {
    let mut problem = solver.problem().clone();
    // Remembered results would hide a difference.
    if let Some(script) = &mut problem.script {
        script.source.is_pure = false;
    }
    problem.template.report = match problem.whole_case_hook() {
        None if !problem.is_misere() => Report::Value,
        _ => Report::Winner,
    };
    let [first, second] = [(); 2].map(|()| solver.with_problem(problem.clone()));

    let mut evaluator = first.evaluator();
    let mut results = Vec::new();
    let halfway = deadline::set_after(time / 2);
    let is_enough = |extent: &Extent| extent.cases >= tries.min(MAX_ORDERED_CASES);
    let mut extent = sweep(&first, is_enough, |case| {
        results.push((case.to_vec(), evaluator.result(case)?));
        Ok(0)
    });
    drop(halfway);
    // A case that ran out of time now would look like a difference.
    let _no_deadline = deadline::set(None);

    Random::new(0).shuffle(&mut results);
    let mut evaluator = second.evaluator();
    for (compared, (case, before)) in (0..).zip(results) {
        let results = [Ok(before), evaluator.result(&case)];
        // In order, each case has added a little to a table. Out of order, one may need it all.
        if let (Err(error), Ok(extent)) = (&results[1], &mut extent)
            && error.kind().is_cap(&error.to_string())
        {
            (extent.cases, extent.end) = (compared, End::Limit(error.clone()));
            break;
        }
        if results[0] != results[1] {
            let [before, after] = results.map(describe_result);
            bail!(Disagreement(format!(
                "The script's results depend on earlier cases: the case {} gave {before}, and after other cases {after}.",
                show_case(&problem, &case)
            )));
        }
    }
    extent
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
