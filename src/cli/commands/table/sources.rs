//! Where the views get their values: a table of single heaps, a search of pairs, or the heaps that
//! small cases reach. Each goes by the script's rule as far as that reaches.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;

use crate::cli::progress::{self, Unit};
use crate::cli::{messages, options};
use crate::error::CaseError;
use crate::game::table::HIGHEST_LIMIT;
use crate::game::{
    Component, Game, PairValues, Pattern, Period, PeriodTest, Rules, table_limit_or_default,
};
use crate::generate::SmallCases;
use crate::script::{Grundy, Hook};
use crate::stream::background_thread;
use crate::{Problem, Solver, verify};

/// The default of `--upto` for each number of a heap that has several.
pub(super) const LAST_NUMBER: u64 = 20;

/// A heap of `N` numbers, with its value.
pub(super) type Cell<const N: usize> = Result<([u64; N], u128)>;

/// A problem as `table` and `period` see it.
pub(in crate::cli) struct Subject {
    /// The problem, with no formula if it has a rule.
    pub(super) rule: Problem,
    /// The problem with its `value`, for the heaps that the rule does not reach. There is none if
    /// the two disagree on small heaps.
    formula: Option<Problem>,
}

impl Subject {
    pub(in crate::cli) fn new(problem: Problem) -> Subject {
        let (mut rule, mut formula) = (problem, None);
        if rule.has(Hook::Moves) && rule.has(Hook::Value) {
            let agrees = verify::check_briefly(&Solver::new(rule.clone())).is_ok();
            formula = agrees.then(|| rule.clone());
            rule = rule.without_formulas();
        }
        Subject { rule, formula }
    }

    /// The game of single heaps, if they have values of their own.
    pub(in crate::cli) fn game(&self) -> Result<Game> {
        let game = self.rule.heap_game()?;
        if let Some(reason) = game.abilities().no_table {
            bail!(reason);
        }
        let listed =
            (self.rule.has(Hook::Piles)).then_some("those that the script's piles() lists");
        if let Some(heaps) = listed.or(game.abilities().table_heaps) {
            messages::warning(format!(
                "these heaps are {heaps}, not the problem's numbers"
            ));
        }
        Ok(game)
    }

    /// The game that goes on where the table of [`Subject::game`] stops.
    pub(in crate::cli) fn formula_game(&self) -> Option<Game> {
        self.formula.as_ref()?.heap_game().ok()
    }

    /// The names of a heap's numbers, if it has two.
    pub(super) fn pair_names(&self) -> Option<Vec<String>> {
        let problem = &self.rule;
        let names: Vec<_> = match (&problem.heap, &problem.piles[..]) {
            (Some(heap), _) => heap.names.iter().map(ToString::to_string).collect(),
            _ if problem.fixed_game()?.abilities().pair_moves.is_none() => return None,
            (None, &[x, y]) => [x, y]
                .map(|field| problem.layout.name(field).to_string())
                .into(),
            (None, _) => vec!["a".into(), "b".into()],
        };
        (names.len() == 2).then_some(names)
    }

    /// A search for the values of pairs, which remembers up to `memo` of them.
    pub(super) fn pair_values(&self, memo: u64) -> Result<Grundy> {
        if let Some(moves) = (self.rule.fixed_game()).and_then(|game| game.abilities().pair_moves) {
            let mut values = PairValues::new(moves, memo);
            return Ok(Box::new(move |pair| {
                Ok(values.get([pair[0], pair[1]])?.into())
            }));
        }
        let mut script = self.rule.script_without_case(0);
        let mut formula = self.formula.clone();
        Ok(Box::new(move |pair| {
            let heap = [pair[0], pair[1]].map(Component::Number);
            script.renew_steps();
            let value = script.sum(&heap).or_else(|error| {
                script = formula.take().ok_or(error.clone())?.script_without_case(0);
                note_formula(&error);
                script.sum(&heap)
            });
            Ok(value?.into())
        }))
    }

    /// A named game's closed form, which gives 0 for a lost pair and 1 for any other.
    pub(super) fn pair_winners(&self) -> Result<Option<Grundy>> {
        let Some(game) = self.rule.fixed_game() else {
            return Ok(None);
        };
        let rules = game.rules(options::kernel()?, None);
        Ok(Some(Box::new(move |pair| {
            Ok(rules.wins(&[pair[0] as u64, pair[1] as u64]).into())
        })))
    }

    /// Whether a heap is one or two numbers. Where it is not made of fields, only the script knows,
    /// so this looks at what a few cases reach.
    pub(super) fn has_table(&self) -> bool {
        let Some(heap) = &self.rule.heap else {
            return true;
        };
        let is_number = |component: &Component| matches!(component, Component::Number(_));
        let seen = || self.reached(16, LAST_NUMBER).unwrap_or_default();
        heap.names.len() <= 2
            && heap.has_only_numbers(&self.rule.layout)
            && (heap.fields.is_some()
                || !self.rule.has(Hook::Moves)
                || seen().iter().flatten().all(is_number))
    }

    /// The heaps that the smallest cases reach, in order. It leaves out the
    /// cases that have a number past `largest`.
    pub(super) fn reached(&self, cases: usize, largest: u64) -> Result<BTreeSet<Vec<Component>>> {
        let mut rule = self.rule.without_formulas();
        rule.keep_fewest_heaps();
        let solver = Solver::new(rule);
        let mut small_cases = SmallCases::new(solver.problem())?;
        let mut evaluator = solver.evaluator();
        let mut heaps = BTreeSet::new();
        for _ in 0..cases {
            if let Some(case) = small_cases.step(&mut evaluator)?
                && self.rule.layout.sizes(case).all(|size| size <= largest)
            {
                let reached = evaluator.newly_reached(case)?;
                heaps.extend(reached.into_iter().map(|(heap, _)| heap));
            }
        }
        Ok(heaps)
    }
}

fn note_formula(error: &CaseError) {
    messages::line(format!(
        "note: value() gives the rest, as moves() goes no further: {error}"
    ));
}

/// Every pair of `numbers`, row by row, with what `grundy` gives for it.
pub(super) fn pair_cells(
    mut grundy: Grundy,
    numbers: &RangeInclusive<u64>,
    is_terminal_busy: bool,
) -> impl Iterator<Item = Cell<2>> {
    let len = numbers.end() - numbers.start() + 1;
    let progress = progress::unless(is_terminal_busy, Unit::Of("pairs"), len.checked_mul(len));
    let pairs = (numbers.clone()).flat_map(|x| numbers.clone().map(move |y| [x, y]));
    pairs.map(move |pair @ [x, y]| {
        let value = grundy(&pair.map(u64::cast_signed));
        if y == *numbers.end() {
            progress.inc(len);
        }
        Ok((pair, value.with_context(|| format!("at heap ({x}, {y})"))?))
    })
}

/// The heaps to tabulate between two looks at the progress line.
pub(in crate::cli) const STEP: u64 = 1024;

/// The values of single heaps, computed as they are asked for, with a progress line.
pub(in crate::cli) struct Values {
    rules: Box<dyn Rules>,
    /// The rules that take over if `rules` fail.
    formula: Option<Box<dyn Rules>>,
    last: u64,
    /// A period that needs no table.
    known_period: Option<Period>,
    /// Whether a heap gets its value without those before it.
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
        heaps: RangeInclusive<u64>,
    ) -> Result<Values> {
        let (first, last) = heaps.into_inner();
        let kernel = options::kernel()?;
        let rules = |limit| game.rules_with(kernel, limit, Some(background_thread()));
        // A script's closed form needs no table before `first`. Other games refuse at once.
        let may_skip = first > table_limit_or_default(None)
            && matches!(game.abilities().period_test, PeriodTest::None(_));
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
            known_period: match game.abilities().period_test {
                PeriodTest::Known(period) => Some(period),
                _ => None,
            },
            failure: None,
            progress: progress::start(Unit::Of("heaps"), Some(last)),
        })
    }

    /// Each of `heaps`, with its value.
    pub(super) fn into_cells(
        mut self,
        heaps: RangeInclusive<u64>,
        is_terminal_busy: bool,
    ) -> impl Iterator<Item = Cell<1>> {
        if is_terminal_busy {
            self.progress = ProgressBar::hidden();
        }
        heaps.map(move |heap| Ok(([heap], self.get(heap)?)))
    }

    #[inline]
    pub(in crate::cli) fn get(&mut self, heap: u64) -> Result<u128> {
        if Some(heap) > self.covered {
            self.cover(heap)?;
        }
        if heap.is_multiple_of(STEP) {
            self.progress.set_position(heap);
        }
        Ok(self.rules.table_value(heap))
    }

    /// A failure at a later heap is kept until that heap is asked for.
    fn cover(&mut self, heap: u64) -> Result<()> {
        if self.is_direct {
            return Ok(self.rules.cover(heap)?);
        }
        while Some(heap) > self.covered {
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

    /// Goes on with the formula, if it agrees on every heap that the rule has reached.
    fn switch_to_formula(&mut self, failure: CaseError) -> Result<()> {
        let mut formula = self.formula.take().ok_or(failure.clone())?;
        for heap in self.covered.into_iter().flat_map(|covered| 0..=covered) {
            formula.cover(heap)?;
            ensure!(
                formula.table_value(heap) == self.rules.table_value(heap),
                "value() and moves() disagree on heap {heap}, and moves() goes no further: {failure}"
            );
        }
        note_formula(&failure);
        self.rules = formula;
        Ok(())
    }

    /// The period that the values so far prove.
    pub(in crate::cli) fn proved_period(&self) -> Option<Period> {
        self.known_period.or_else(|| self.rules.proved_period())
    }

    /// The last heap, unless a period shows that no heap after an earlier one is lost.
    pub(super) fn last_possible_loss(&mut self) -> Result<u64> {
        let Some(Period { preperiod, period }) = self.proved_period() else {
            return Ok(self.last);
        };
        for heap in preperiod..self.last.min(preperiod + period) {
            if self.get(heap)? == 0 {
                return Ok(self.last);
            }
        }
        Ok(self.last.min(preperiod + period))
    }

    /// The last heap up to which every value has been computed.
    pub(in crate::cli) fn last_known(&self) -> Option<u64> {
        self.covered.map(|covered| covered.min(self.last))
    }

    /// The pattern of the values up to `last`, if they have been computed.
    pub(in crate::cli) fn pattern(&self, last: u64) -> Option<Pattern> {
        let find = || Pattern::find(last, |heap| self.rules.table_value(heap));
        (self.covered >= Some(last)).then(find)?
    }
}

/// A table of its own for a guess, which may ask about any heap, at least up to `last`.
pub(super) fn for_guess(game: &Game, last: u64) -> Result<Grundy> {
    let table_limit =
        Some(last.min(HIGHEST_LIMIT)).filter(|&last| last > table_limit_or_default(None));
    let mut rules = game.rules_with(options::kernel()?, table_limit, None);
    let (last_entry, limit) = (
        game.abilities().last_table_entry,
        game.abilities().max_piles,
    );
    Ok(Box::new(move |heap| {
        let heap = heap[0] as u64;
        if heap > last_entry {
            return Err(CaseError::Piles { limit });
        }
        if Some(heap) > rules.covered() {
            rules.cover(heap)?;
        }
        Ok(rules.table_value(heap))
    }))
}
