//! The values that `table` and `period` show: a table of single piles, or a search of pairs. Each
//! goes by the script's rule as far as that reaches, and only then by its formula.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use crate::cli::problem::ProblemOptions;
use crate::cli::progress::{self, Unit};
use crate::cli::{messages, options};
use crate::error::CaseError;
use crate::format::{FieldId, Kind};
use crate::game::table::HIGHEST_LIMIT;
use crate::game::{self, Component, Game, Pattern, Period, Rules, table_limit_or_default};
use crate::script::{Grundy, Hook};
use crate::stream::background_thread;
use crate::verify::{self, Extent};
use crate::{Problem, Solver, deadline};

/// A pile of `N` numbers, with its value.
pub(super) type Cell<const N: usize> = Result<([u64; N], u128)>;

/// A game that has a table of piles or of pairs.
pub(in crate::cli) struct Subject {
    /// The problem, with no formula if it has a rule.
    pub(super) rule: Problem,
    /// The problem with its `value`, for the piles that the rule does not reach. It is `None` if the
    /// two disagree on small piles.
    formula: Option<Problem>,
    /// The one or two numbers that make a pile.
    pub(in crate::cli) numbers: Vec<Number>,
}

/// One of the numbers of a pile.
pub(in crate::cli) struct Number {
    /// The number's name in a guess.
    pub(super) name: String,
    /// The range that `--limit` gives it, if any.
    pub(in crate::cli) limit: Option<RangeInclusive<u64>>,
}

/// The error for a game that would have a table if its parameters were fixed. It holds the options
/// that would fix them.
#[derive(Debug, thiserror::Error)]
#[error("the values of piles depend on a parameter; give it one value, as with{0}")]
pub(super) struct OpenParameters(String);

const NOT_NUMBERS: &str = "only a pile of one or two numbers has a table of values; plain `grundy table` lists this problem's cases";

impl Subject {
    /// Fails, with the reason, if the problem has no such table.
    pub(in crate::cli) fn new(problem: &Problem, options: &ProblemOptions) -> Result<Subject> {
        if problem.is_misere() {
            problem.table_game()?;
        }
        let layout = &problem.layout;
        let (names, fields) = pile_numbers(problem)?;
        let limited = options.limited_fields(layout);
        let mut advice = String::new();
        for field in layout.ids() {
            let (name, field_type) = (layout.name(field), layout.field_type(field));
            let is_fixed = problem.fixed_number(field).is_some();
            if problem.is_parameter(field) && !is_fixed {
                ensure!(
                    layout.kind(field) == Kind::Number && field_type.is_number(),
                    "the values of piles depend on `{name}`, which is not a single number; plain `grundy table` lists the cases"
                );
                let (min, max) = problem.limits.fields[field].numbers().into_inner();
                let example = field_type.integer((field_type.zero() + 2).max(min).min(max));
                advice += &format!(" --limit {name}={example}..{example}");
            } else if limited.contains(&field) && !fields.contains(&field) {
                let is_constant =
                    is_fixed && (problem.is_parameter(field) || !layout.is_length(field));
                ensure!(
                    is_constant,
                    "a table of piles has no `{name}`; leave out its --limit"
                );
            }
        }
        ensure!(advice.is_empty(), OpenParameters(advice));

        let mut rule = with_fixed_parameters(problem)?;
        let mut formula = None;
        if rule.has(Hook::Moves) && rule.has(Hook::Value) {
            let agrees = verify::check_briefly(&Solver::new(rule.clone())).is_ok();
            formula = agrees.then(|| rule.clone());
            rule = rule.without_formulas();
        }
        if names.len() == 1 {
            rule.table_game()?;
        }
        let numbers = names.into_iter().enumerate().map(|(index, name)| {
            let field = fields.get(index).or(fields.first());
            let field = field.filter(|&field| limited.contains(field) && layout.is_natural(*field));
            let limit = field.map(|&field| problem.limits.fields[field].numbers());
            Number { name, limit }
        });
        Ok(Subject {
            rule,
            formula,
            numbers: numbers.collect(),
        })
    }

    /// The game whose piles the table has.
    pub(in crate::cli) fn game(&self) -> Result<Game> {
        let game = self.rule.table_game()?;
        let listed =
            (self.rule.has(Hook::Piles)).then_some("those that the script's piles() lists");
        if let Some(piles) = listed.or(game.abilities().table_piles) {
            messages::warning(format!(
                "these piles are {piles}, not the problem's numbers"
            ));
        }
        Ok(game)
    }

    /// The game that goes on where the table of [`Subject::game`] stops.
    pub(in crate::cli) fn formula_game(&self) -> Option<Game> {
        self.formula.as_ref()?.valuing_game().ok()
    }

    /// A search for the values of pairs.
    pub(super) fn pair_values(&self) -> Grundy {
        if let Some(moves) = (self.rule.fixed_game()).and_then(|game| game.abilities().pair_moves) {
            return Box::new(game::pair_values(moves, self.rule.caps.memo));
        }
        let mut script = self.rule.script_without_case(0);
        let mut formula = self.formula.clone();
        Box::new(move |pair| {
            let pile = [pair[0], pair[1]].map(Component::Number);
            script.renew_steps();
            let value = script.sum(&pile).or_else(|error| {
                script = formula.take().ok_or(error.clone())?.script_without_case(0);
                note_formula(&error);
                script.sum(&pile)
            });
            Ok(value?.into())
        })
    }

    /// A named game's formula for the winner, if it has one. It gives 0 for a lost pair and 1 for any other.
    pub(super) fn pair_winners(&self) -> Result<Option<Grundy>> {
        let Some(game) = self.rule.fixed_game() else {
            return Ok(None);
        };
        let rules = game.rules(options::kernel()?, None);
        Ok(Some(Box::new(move |pair| {
            Ok(rules.wins(&[pair[0] as u64, pair[1] as u64]).into())
        })))
    }
}

/// The names of a pile's numbers, and the fields that hold them. It has no fields if the script makes
/// the piles.
fn pile_numbers(problem: &Problem) -> Result<(Vec<String>, &[FieldId])> {
    let layout = &problem.layout;
    let fields = match &problem.heap {
        _ if problem.has(Hook::Piles) => &[],
        Some(_) => problem.heap_fields().unwrap_or_default(),
        None => &problem.piles[..],
    };
    let has_pairs = (problem.fixed_game()).is_some_and(|it| it.abilities().pair_moves.is_some());
    let name = |field| layout.name(field).to_string();
    let names = match (&problem.heap, fields) {
        (Some(heap), _) => {
            ensure!(
                heap.names.len() <= 2 && heap.has_only_numbers(layout),
                NOT_NUMBERS
            );
            heap.names.iter().map(ToString::to_string).collect()
        }
        (_, &[x, y]) if has_pairs => vec![name(x), name(y)],
        _ if has_pairs => vec!["a".into(), "b".into()],
        (_, &[only]) if layout.kind(only) == Kind::Number => vec![name(only)],
        _ => vec!["n".into()],
    };
    Ok((names, fields))
}

/// A copy of the problem whose parameters are those of its smallest cases.
///
/// Where the script makes the piles, only those cases show what a pile holds. This fails if they reach
/// one that holds more than numbers.
fn with_fixed_parameters(problem: &Problem) -> Result<Problem> {
    let mut fixed = problem.clone();
    let has_parameters = (problem.layout.ids()).any(|field| problem.is_parameter(field));
    let makes_piles = problem.heap.is_some() && problem.heap_fields().is_none();
    if !has_parameters && !makes_piles {
        return Ok(fixed);
    }
    let solver = Solver::new(problem.without_formulas());
    let mut evaluator = solver.evaluator();
    let _deadline = deadline::set_after(Duration::from_secs(1));
    let is_enough = |extent: &Extent| extent.cases >= if makes_piles { 16 } else { 1 };
    let mut last_case = Vec::new();
    verify::sweep(&solver, is_enough, |case| {
        last_case = case.to_vec();
        if makes_piles {
            let reached = evaluator.newly_reached(case)?;
            let mut components = reached.iter().flat_map(|(pile, _)| pile);
            ensure!(
                components.all(|it| matches!(it, Component::Number(_))),
                NOT_NUMBERS
            );
        }
        Ok(0)
    })?;
    if has_parameters {
        ensure!(
            !last_case.is_empty(),
            "no valid case has these parameters; change a --limit"
        );
        fixed.fix_parameters(&last_case)?;
    }
    Ok(fixed)
}

/// Tells the user that the rest of the table comes from `value`, as `moves` has failed with `error`.
fn note_formula(error: &CaseError) {
    let error = error.without_advice();
    messages::line(format!(
        "note: value() gives the rest, as moves() goes no further: {error}"
    ));
}

/// The number of piles to tabulate between two updates of the progress line.
pub(in crate::cli) const STEP: u64 = 1024;

/// The values of single piles, computed as they are asked for, with a progress line.
pub(in crate::cli) struct Values {
    rules: Box<dyn Rules>,
    /// The rules that take over if `rules` fail.
    formula: Option<Box<dyn Rules>>,
    /// The last pile that will be asked for.
    last: u64,
    /// Whether a pile's value can be found without the values of smaller piles.
    is_direct: bool,
    /// A copy of [`Rules::covered`].
    covered: Option<u64>,
    /// Why the table cannot grow past `covered`.
    failure: Option<CaseError>,
    progress: ProgressBar,
}

impl Values {
    pub(in crate::cli) fn new(
        game: &Game,
        formula: Option<Game>,
        piles: RangeInclusive<u64>,
    ) -> Result<Values> {
        let (first, last) = piles.into_inner();
        let kernel = options::kernel()?;
        let rules = |limit| game.rules_with(kernel, limit, Some(background_thread()));
        // A script's value() can start at `first`, with no table before it. Any other game fails
        // this try at once.
        let may_skip =
            first > table_limit_or_default(None) && game.abilities().no_period_proof.is_some();
        let mut direct = None;
        if may_skip || last > HIGHEST_LIMIT {
            let mut rules = rules(None);
            match (rules.cover(last), &formula) {
                (Ok(_), _) => direct = Some(rules),
                (Err(_), Some(formula)) => return Values::new(formula, None, first..=last),
                (Err(_), None) => {}
            }
        }
        ensure!(
            direct.is_some() || last <= HIGHEST_LIMIT,
            "--upto may be at most {HIGHEST_LIMIT} for a game with no proved period"
        );
        let is_direct = direct.is_some();
        let rules = direct.unwrap_or_else(|| rules(Some(last)));
        Ok(Values {
            is_direct,
            covered: rules.covered(),
            rules,
            formula: formula.map(|formula| formula.rules(kernel, Some(last))),
            last,
            failure: None,
            progress: progress::start(Unit::Of("piles"), Some(last)),
        })
    }

    /// Each of `piles`, with its value.
    pub(super) fn into_cells(
        mut self,
        piles: RangeInclusive<u64>,
        is_terminal_busy: bool,
    ) -> impl Iterator<Item = Cell<1>> {
        if is_terminal_busy {
            self.progress = ProgressBar::hidden();
        }
        piles.map(move |pile| Ok(([pile], self.get(pile)?)))
    }

    #[inline]
    pub(in crate::cli) fn get(&mut self, pile: u64) -> Result<u128> {
        if Some(pile) > self.covered {
            self.cover(pile)?;
        }
        if pile.is_multiple_of(STEP) {
            self.progress.set_position(pile);
        }
        Ok(self.rules.table_value(pile))
    }

    /// Grows the table to `pile`, and a little further. A failure past `pile` is kept until that later
    /// pile is asked for.
    fn cover(&mut self, pile: u64) -> Result<()> {
        if self.is_direct {
            return Ok(self.rules.cover(pile)?);
        }
        while Some(pile) > self.covered {
            if let Some(failure) = self.failure.clone() {
                self.switch_to_formula(failure)?;
            }
            let goal = self.last.min(self.covered.unwrap_or(0) + STEP);
            self.failure = self.rules.cover(goal).err();
            self.covered = self.rules.covered();
            self.progress.set_position(goal);
        }
        Ok(())
    }

    /// Replaces the rule with the formula, if it agrees on every pile that the rule has reached.
    fn switch_to_formula(&mut self, failure: CaseError) -> Result<()> {
        let mut formula = self.formula.take().ok_or(failure.clone())?;
        for pile in self.covered.into_iter().flat_map(|covered| 0..=covered) {
            formula.cover(pile)?;
            ensure!(
                formula.table_value(pile) == self.rules.table_value(pile),
                "value() and moves() disagree on pile {pile}, and moves() goes no further: {failure}"
            );
        }
        note_formula(&failure);
        self.rules = formula;
        Ok(())
    }

    /// The period that the values so far prove.
    pub(in crate::cli) fn proved_period(&self) -> Option<Period> {
        self.rules.proved_period()
    }

    /// The last pile that may be lost. It is the end of the range, unless the period has no loss.
    pub(super) fn last_possible_loss(&mut self) -> Result<u64> {
        let Some(Period { preperiod, period }) = self.proved_period() else {
            return Ok(self.last);
        };
        for pile in preperiod..self.last.min(preperiod + period) {
            if self.get(pile)? == 0 {
                return Ok(self.last);
            }
        }
        Ok(self.last.min(preperiod + period))
    }

    /// The pattern of the values that are known up to `last`, with the last pile that it covers.
    pub(in crate::cli) fn pattern(&self, last: u64) -> Option<(Pattern, u64)> {
        let last = last.min(self.covered?);
        Pattern::find(last, |pile| self.rules.table_value(pile)).zip(Some(last))
    }
}

/// The `grundy` function of a guess. It has a table of its own, which by default reaches at least to `last`.
pub(super) fn for_guess(game: &Game, last: u64, stated_limit: Option<u64>) -> Result<Grundy> {
    let table_limit = stated_limit.or((last > table_limit_or_default(None)).then_some(last));
    let mut rules = game.rules(options::kernel()?, table_limit);
    let abilities = game.abilities();
    Ok(Box::new(move |pile| {
        let pile = pile[0] as u64;
        abilities.check_table_entry(pile)?;
        if Some(pile) > rules.covered() {
            rules.cover(pile)?;
        }
        Ok(rules.table_value(pile))
    }))
}
