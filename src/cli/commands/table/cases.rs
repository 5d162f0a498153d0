//! The view of a game that has no table: its valid cases, smallest first.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::{Args, mismatch, sources};
use crate::cli::messages::{self, Status};
use crate::cli::output::{Output, print};
use crate::cli::problem::LimitOptions;
use crate::deadline;
use crate::error::CaseError;
use crate::format::{FieldId, Fields, Item, Kind, Splitter};
use crate::script::{Claim, Hook};
use crate::text::Escaped;
use crate::verify::{Disagreement, End, Extent, show_case, sweep};
use crate::{CaseResult, Problem, Report, Solver};

/// The number of lines to print, and of cases to check a guess on, unless `--cases` is given.
const SCREENFUL: u64 = 20;
const GUESSED_CASES: u64 = 10_000;
/// The time after which to stop, unless `--cases` is given. Losses may be very far apart.
const PATIENCE: Duration = Duration::from_secs(5);

impl Args {
    pub(super) fn show_cases(&self, problem: Problem) -> Result<Status> {
        problem.check_referee()?;
        let solver = self.game.table.solver(self.prepare(problem)?)?;
        let problem = solver.problem();
        ensure!(
            problem.has_winner() || !self.losing && self.guess.is_none(),
            "this problem's script has only answer(), which does not say who wins; add wins()"
        );
        // With no list, --upto already says where to stop.
        let is_number = |field| problem.layout.kind(field) == Kind::Number;
        let has_end = self.upto.is_some() && problem.layout.ids().all(is_number);
        let count = self.cases.or(has_end.then_some(u64::MAX));
        let _deadline = count.is_none().then(|| deadline::set_after(PATIENCE));
        if self.guess.is_some() {
            self.check_guess_on_cases(&solver, count.unwrap_or(GUESSED_CASES))
        } else {
            self.list_cases(&solver, count.unwrap_or(SCREENFUL))
        }
    }

    /// The problem with only the cases that the options ask for. It reports a value if it has one.
    fn prepare(&self, problem: Problem) -> Result<Problem> {
        let mut limits = LimitOptions::default();
        (limits.min_heap, limits.max_heap) = (self.from, self.upto);
        let mut problem = limits.apply(problem)?;
        if problem.has(Hook::Moves) && problem.has_known_piles() {
            problem = problem.without_formulas();
        }
        if problem.heap.is_some() && !problem.is_misere() {
            // The values of single piles say all that there is to say about their sums.
            problem.keep_fewest_piles();
        }
        if self.sorted {
            let (layout, limits) = (&problem.layout, &mut problem.limits);
            let is_sortable = |&field: &FieldId| {
                let is_only_column = layout.kind(field) == Kind::Column && problem.piles == [field];
                limits.is_free_number(layout, field)
                    && (layout.kind(field).is_list() || is_only_column)
            };
            let lists: Vec<_> = layout.ids().filter(is_sortable).collect();
            ensure!(!lists.is_empty(), "this problem has no list to sort");
            (lists.iter()).for_each(|&field| limits.fields[field].is_sorted = true);
        }
        problem.template.report = Report::Winner;
        if problem.has(Hook::Wins) {
            return Ok(problem);
        }
        let with_values = problem.clone().with_report(Report::Value);
        Ok(with_values.unwrap_or(problem))
    }

    /// Prints up to `lines` cases with their results, or with `--losing` that many lost cases.
    fn list_cases(&self, solver: &Solver, lines: u64) -> Result<Status> {
        let problem = solver.problem();
        let mut output = Output::create(None)?;
        let (mut evaluator, mut splitter) = (solver.evaluator(), Splitter::new(&problem.layout));
        let is_enough = |extent: &Extent| extent.found >= lines;
        let extent = sweep(solver, is_enough, |case| {
            let result = if !self.losing {
                match evaluator.result(case)? {
                    CaseResult::Value(value) => format!("\t{value}"),
                    CaseResult::Text(text) => format!("\t{}", Escaped(&text)),
                    CaseResult::Winner(true) => "\twin".into(),
                    _ => "\tloss".into(),
                }
            } else if evaluator.wins(case)? == Some(false) {
                String::new()
            } else {
                return Ok(0);
            };
            let line = show_fields(splitter.split(case)) + &result + "\n";
            (output.write_all(line.as_bytes())).map_err(|error| output.failure(error))?;
            Ok(1)
        })?;
        if has_more(problem, &extent)? {
            let (cases, more) = (extent.describe_cases(problem), extent.found.max(10) * 5);
            messages::line(format!(
                "note: this covers {cases}; for more, use --cases {more}"
            ));
        }
        Ok(Status::SUCCESS)
    }

    fn check_guess_on_cases(&self, solver: &Solver, count: u64) -> Result<Status> {
        let problem = solver.problem();
        let grundy = match problem.table_game() {
            Ok(game) => sources::for_guess(&game, 0, self.game.table.table_limit)?,
            Err(_) => Box::new(|_: &_| Err(CaseError::NoPileValues)),
        };
        let mut formula = self.formula(problem, &[], grundy)?;
        let (mut evaluator, mut splitter) = (solver.evaluator(), Splitter::new(&problem.layout));
        let is_enough = |extent: &Extent| extent.cases >= count;
        let result = sweep(solver, is_enough, |case| {
            let claim = formula.claim_of_case(splitter.split(case))?;
            let value = match (claim, evaluator.result(case)?) {
                (_, CaseResult::Value(value)) => value,
                (Claim::Wins(_), _) => (evaluator.wins(case)? == Some(true)).into(),
                _ => bail!("this game has no Grundy values, so the guess must give true or false"),
            };
            if claim.fits(value) {
                return Ok(0);
            }
            let (case, mismatch) = (show_case(problem, case), mismatch(claim, value));
            bail!(Disagreement(format!(
                "the guess fails on the case {case}: {mismatch}"
            )))
        });
        let (text, status) = match result {
            Ok(extent) => {
                has_more(problem, &extent)?;
                let cases = extent.describe_cases(problem);
                (format!("the guess holds for {cases}"), Status::SUCCESS)
            }
            Err(error) => (error.downcast::<Disagreement>()?.0, Status::NEGATIVE),
        };
        print(text + "\n").map(|()| status)
    }
}

/// Whether a sweep stopped before the last valid case. It fails if the game's search ran into a cap,
/// or if no case was solved at all.
fn has_more(problem: &Problem, extent: &Extent) -> Result<bool> {
    let cases = extent.describe_cases(problem);
    match &extent.end {
        End::Limit(error) if extent.cases == 0 => Err(error.clone().into()),
        End::Limit(error) => {
            Err(anyhow::Error::new(error.clone()).context(format!("after {cases}")))
        }
        End::Budget if extent.cases == 0 => {
            bail!("no valid case was solved in time; lower a --limit")
        }
        _ if extent.cases == 0 => bail!("no case within the limits is valid; widen a --limit"),
        end => Ok(matches!(end, End::Budget)),
    }
}

/// A case on one line, with a tab between its fields. It leaves out the lengths of lists.
fn show_fields(fields: Fields<'_>) -> String {
    let layout = fields.layout;
    let show = |field| {
        let mut items = fields.items(field).map(|item| match item {
            Item::Integer(number) => number.to_string(),
            Item::Text(text) => Escaped(text).to_string(),
        });
        let mut row = |len| Vec::from_iter(items.by_ref().take(len)).join(" ");
        match layout.kind(field) {
            Kind::Rows => Vec::from_iter(fields.rows(field).map(|it| row(it.len()))).join(", "),
            _ => row(usize::MAX),
        }
    };
    let shown = layout.ids().filter(|&field| !layout.is_length(field));
    Vec::from_iter(shown.map(show)).join("\t")
}
