//! An endless sequence of cases of any layout for a seed.
//!
//! Any change to what is drawn, or in what order, changes the bytes that users' seeds give.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::distribution::Distribution;
use super::error::GenerateError;
use super::losses::{after_winning_move, is_aimed, is_aimed_by_rules, paired_up};
use super::outcomes::Outcomes;
use super::plain::PlainFields;
use super::profile::{FEW_ATTEMPTS, Profile, Selection};
use super::scale::{Scale, UNSTATED_LENGTH};
use super::tied_rows::TiedRows;
use crate::answer::Evaluator;
use crate::format::{FieldId, LimitChecker, MAX_CASE_LEN, RangeEnd, Ranges, Walker};
use crate::game::RulesReader;
use crate::problem::Problem;
use crate::random::Random;
use crate::script::Hook;
use crate::stream::Solver;

/// How far above its least a number goes where a judge states no limit.
const UNSTATED_SPREAD: u64 = 1_000_000_000;
/// How often to draw before giving up on any valid case. The later half mixes all kinds.
const VALID_ATTEMPTS: u32 = 2000;
/// Once this many `bulk` cases in a row have missed their outcome, only one in so many is aimed.
const MOST_MISSES: u64 = 64;
const UNADJUSTED_ATTEMPTS: u32 = 2;
/// Long cases get fewer attempts at an outcome: only as many as hold this many numbers.
const MOST_NUMBERS_TRIED: usize = 1 << 20;

pub(super) struct FieldCases<'a> {
    problem: &'a Problem,
    evaluator: Evaluator<'a>,
    ranges: Ranges<'a>,
    checker: LimitChecker<'a>,
    random: Random,
    pub(super) selection: Selection,
    plain: Option<PlainFields<'a>>,
    /// The first attempts at a case, in which the game aims at a loss and `adjust` is not called.
    unadjusted_attempts: u32,
    /// Room for the case being tried.
    candidate: Vec<u64>,
    /// The rest of each column that is drawn whole, last number first.
    columns: Vec<Vec<u64>>,
    /// The numbers of a distinct list so far.
    used: FxHashSet<u64>,
    /// The lines that are drawn a row at a time.
    tied_rows: Vec<TiedRows<'a>>,
    /// How many valid cases to draw before settling for the other outcome.
    pub(super) attempts: u32,
    pub(super) outcomes: Outcomes,
    /// The cases since the last that had the outcome wanted.
    misses: u64,
}

impl<'a> FieldCases<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        seed: u64,
        selection: Selection,
    ) -> Result<FieldCases<'a>, GenerateError> {
        let problem = solver.problem();
        if !problem.has_winner() && selection.outcome.is_some() {
            return Err(GenerateError::NoWinner);
        }
        let ranges = problem.case_ranges()?;
        let is_bulk = selection.profile == Profile::Bulk;
        Ok(FieldCases {
            plain: PlainFields::new(problem, &ranges),
            unadjusted_attempts: if is_bulk && is_aimed_by_rules(problem) {
                UNADJUSTED_ATTEMPTS
            } else {
                0
            },
            candidate: Vec::new(),
            columns: vec![Vec::new(); problem.layout.ids().len()],
            used: FxHashSet::default(),
            problem,
            evaluator: solver.evaluator(),
            ranges,
            checker: LimitChecker::new(&problem.layout, &problem.limits),
            random: Random::new(seed),
            selection,
            tied_rows: TiedRows::all(problem).filter(|_| is_bulk).collect(),
            attempts: selection.attempts(),
            outcomes: Outcomes::default(),
            misses: 0,
        })
    }

    /// Lets lines of tied columns be long. Stored seeds do without, for as long as they find a case.
    /// Returns whether that changes anything.
    pub(super) fn draw_tied_rows(&mut self) -> bool {
        let before = self.tied_rows.len();
        self.tied_rows = TiedRows::all(self.problem).collect();
        self.tied_rows.len() > before
    }

    /// The least that a case adds to a field's total.
    pub(super) fn least_sum(&self, field: FieldId) -> u64 {
        self.ranges.least_sum(field)
    }

    pub(super) fn restart(&mut self, random: Random) {
        self.random = random;
        self.outcomes = Outcomes::default();
        self.misses = 0;
    }

    pub(super) fn reader(&self) -> RulesReader<'a> {
        self.evaluator.reader()
    }

    /// Replaces `case`, and returns whether it is won. `allowances` may cap each field's sum in it.
    #[inline]
    pub(super) fn next(
        &mut self,
        reader: &mut RulesReader<'_>,
        scale: Scale,
        allowances: &[Option<u64>],
        case: &mut Vec<u64>,
    ) -> Result<Option<bool>, GenerateError> {
        let has_given_up = self.misses > MOST_MISSES
            && !self.misses.is_multiple_of(MOST_MISSES)
            && self.selection == Profile::Bulk.into();
        let wanted = self
            .outcomes
            .wanted(self.selection, &mut self.random)
            .filter(|_| !has_given_up);
        let wins = match (&self.plain, wanted) {
            (Some(plain), Some(wins))
                if self.unadjusted_attempts > 0
                    && scale.keeps_numbers()
                    && plain.draw_aimed(
                        &mut self.evaluator,
                        reader,
                        &mut self.random,
                        wins,
                        case,
                    )? =>
            {
                wanted
            }
            _ => self.search(reader, scale, allowances, wanted, case)?,
        };
        wins.into_iter().for_each(|wins| self.outcomes.add(wins));
        self.misses = if wins == wanted { 0 } else { self.misses + 1 };
        Ok(wins)
    }

    fn search(
        &mut self,
        reader: &mut RulesReader<'_>,
        scale: Scale,
        allowances: &[Option<u64>],
        wanted: Option<bool>,
        case: &mut Vec<u64>,
    ) -> Result<Option<bool>, GenerateError> {
        let mut numbers_tried = 0;
        let (mut valid_cases, mut best, mut obstacle) = (0, None, None);
        for attempt in 0..VALID_ATTEMPTS.max(self.attempts) {
            let is_late = best.is_none() && attempt >= VALID_ATTEMPTS / 2;
            let (profile, scale) = if is_late {
                (Profile::Mixed, Scale::FULL)
            } else {
                (self.selection.profile, scale)
            };
            let distribution = self.random.pick(profile.distributions());
            let mut candidate = std::mem::take(&mut self.candidate);
            let drawn = match self.draw(distribution, scale, allowances, &mut candidate) {
                Ok(()) => self.aim(reader, &mut candidate, allowances, wanted, attempt)?,
                Err(field) => Err(Some(field)),
            };
            self.candidate = candidate;
            if let Err(reason) = drawn {
                obstacle = Some(reason);
                continue;
            }
            std::mem::swap(case, &mut self.candidate);
            let wins = self.evaluator.wins(reader, case)?;
            numbers_tried += case.len();
            (valid_cases, best) = (valid_cases + 1, Some(wins));
            if wanted.zip(wins).is_none_or(|(wanted, wins)| wanted == wins)
                || valid_cases == self.attempts
                || valid_cases >= FEW_ATTEMPTS && numbers_tried > MOST_NUMBERS_TRIED
            {
                break;
            }
        }
        let Some(wins) = best else {
            if self.draw_tied_rows() {
                let wanted = self.outcomes.wanted(self.selection, &mut self.random);
                return self.search(reader, scale, allowances, wanted, case);
            }
            return Err(GenerateError::NoCase(match obstacle.flatten() {
                Some(field) => format!(
                    "`{}` never kept to its limits",
                    self.problem.layout.name(field)
                ),
                None => "each that was drawn was refused by valid(), or was the terminator".into(),
            }));
        };
        Ok(wins)
    }

    /// Edits a case toward the outcome wanted. An invalid one comes with the field at fault, if any.
    fn aim(
        &mut self,
        reader: &mut RulesReader<'_>,
        case: &mut Vec<u64>,
        allowances: &[Option<u64>],
        wanted: Option<bool>,
        attempt: u32,
    ) -> Result<Result<(), Option<FieldId>>, GenerateError> {
        if self.problem.has(Hook::Adjust) && attempt >= self.unadjusted_attempts {
            let win = wanted.unwrap_or_else(|| self.random.pick(&[false, true]));
            *case = self
                .evaluator
                .adjusted(reader, case, win, &mut self.random)?;
        }
        if let Err(field) = self.check(reader, case, allowances)? {
            return Ok(Err(field));
        }
        if wanted == Some(false)
            && let Some(aimed) = self.aimed_at_a_loss(reader, case, attempt)?
            && self.check(reader, &aimed, allowances)?.is_ok()
        {
            *case = aimed;
        }
        Ok(Ok(()))
    }

    /// An invalid case comes with the field at fault, if there is one.
    fn check(
        &mut self,
        reader: &mut RulesReader<'_>,
        case: &[u64],
        allowances: &[Option<u64>],
    ) -> Result<Result<(), Option<FieldId>>, GenerateError> {
        let past_limit = match &self.plain {
            Some(plain) => plain.past_limit(case),
            None => {
                self.checker.totals.fill(0);
                self.checker.accept_case(case).err().or_else(|| {
                    let mut sums = self.checker.totals.iter().zip(allowances);
                    sums.position(|(&sum, most)| most.is_some_and(|most| sum > most.into()))
                })
            }
        };
        let is_valid = past_limit.is_none()
            && !self.problem.is_terminator(case)
            && self.evaluator.is_valid(reader, case)?;
        Ok(if is_valid { Ok(()) } else { Err(past_limit) })
    }

    /// Fails with a field that has nothing left to choose from.
    fn draw(
        &mut self,
        distribution: Distribution,
        scale: Scale,
        allowances: &[Option<u64>],
        case: &mut Vec<u64>,
    ) -> Result<(), FieldId> {
        if let Some(plain) = &self.plain {
            plain.draw(distribution, scale, &mut self.random, case);
            return Ok(());
        }
        let (layout, limits) = (&self.problem.layout, &self.problem.limits.fields);
        let (mut walker, mut size) = (self.ranges.shortest_case(), 0u64);
        case.clear();
        self.columns.iter_mut().for_each(Vec::clear);
        self.ranges.begin_case();
        while let Some(run) = walker.next() {
            let (field, start) = (run.field, case.len());
            size = size.saturating_add(run.len.max(1));
            self.ranges.begin_run(run);
            let range = self.narrowed(
                field,
                self.ranges.of(field),
                walker,
                scale,
                allowances[field],
            );
            let tied = self
                .tied_rows
                .iter()
                .find(|rows| rows.fields.contains(&field));
            if size > MAX_CASE_LEN || range.is_empty() && run.len > 0 && tied.is_none() {
                return Err(field);
            }
            if let Some(rows) = tied {
                if run.row == 0 && run.starts_line {
                    let mut random = self.random.clone();
                    let narrow = |field, range| {
                        self.narrowed(field, range, walker, scale, allowances[field])
                    };
                    let drawn = rows.draw(
                        walker.len_in_all(field),
                        distribution,
                        &mut random,
                        self.ranges.clone(),
                        narrow,
                    );
                    self.random = random;
                    for (column, numbers) in self.columns[field..].iter_mut().zip(drawn?) {
                        column.extend(numbers.into_iter().rev());
                    }
                }
                case.extend(self.columns[field].pop());
            } else if run.is_list {
                self.list(distribution, field, range, run.len, case)
                    .ok_or(field)?;
            } else if limits[field].is_distinct || limits[field].is_sorted {
                if run.row == 0 {
                    let (len, mut column) = (walker.len_in_all(field), Vec::new());
                    self.list(distribution, field, range, len, &mut column)
                        .ok_or(field)?;
                    column.reverse();
                    self.columns[field] = column;
                }
                case.extend(self.columns[field].pop());
            } else if layout.is_length(field) {
                case.push(distribution.piles(&mut self.random, range));
            } else {
                case.push(distribution.number(&mut self.random, &range, case.last()));
            }
            if !run.is_list {
                walker.set(field, case[start]);
            }
            case[start..]
                .iter()
                .for_each(|&number| self.ranges.record(field, number));
        }
        Ok(())
    }

    /// The part of `range` to draw from. It may be empty.
    fn narrowed(
        &self,
        field: FieldId,
        range: RangeInclusive<u64>,
        walker: Walker<'_>,
        scale: Scale,
        allowance: Option<u64>,
    ) -> RangeInclusive<u64> {
        let limit = &self.problem.limits.fields[field];
        let (least, mut most) = range.into_inner();
        let is_length = self.problem.layout.is_length(field);
        if limit.high == RangeEnd::Open {
            most = most.min(least.saturating_add(if is_length {
                UNSTATED_LENGTH
            } else {
                UNSTATED_SPREAD
            }));
        }
        if let Some(sum) = allowance {
            // Distinct numbers lie on both sides of their mean.
            let spread = if limit.is_distinct {
                walker.list_len(field) / 2
            } else {
                0
            };
            most = most.min((sum / walker.len_in_all(field).max(1)).saturating_add(spread));
        }
        match is_length {
            _ if least > most || limit.is_distinct => least..=most,
            true => scale.length(
                field,
                &(least..=longest_that_fits(field, walker, least..=most)),
            ),
            false => scale.number(&(least..=most)),
        }
    }

    /// Adds `len` numbers to `case`, if the range has enough.
    fn list(
        &mut self,
        distribution: Distribution,
        field: FieldId,
        range: RangeInclusive<u64>,
        len: u64,
        case: &mut Vec<u64>,
    ) -> Option<()> {
        let limit = &self.problem.limits.fields[field];
        if len == 0
            || len > MAX_CASE_LEN
            || limit.is_distinct && len - 1 > range.end() - range.start()
        {
            return (len == 0).then_some(());
        }
        let start = case.len();
        case.resize(start + len as usize, 0);
        let numbers = &mut case[start..];
        distribution.fill(&mut self.random, &range, numbers);
        if limit.is_distinct {
            // Floyd's sampling needs one draw for each number, however few are left to choose from.
            let (used, mut spare) = (&mut self.used, (range.end() - (len - 1))..=*range.end());
            used.clear();
            for number in &mut *numbers {
                let newest = spare.next()?;
                if *number <= newest && used.insert(*number) {
                    continue;
                }
                *number = self.random.within(*range.start()..=newest);
                if !used.insert(*number) {
                    *number = newest;
                    used.insert(newest);
                }
            }
        }
        if limit.is_sorted {
            numbers.sort_unstable();
        }
        Some(())
    }

    /// Plays a winning move, or makes the piles equal in pairs.
    fn aimed_at_a_loss(
        &mut self,
        reader: &mut RulesReader<'_>,
        case: &[u64],
        attempt: u32,
    ) -> Result<Option<Vec<u64>>, GenerateError> {
        let problem = self.problem;
        let is_aimed = is_aimed(problem) || attempt < self.unadjusted_attempts;
        if !is_aimed || self.evaluator.wins(reader, case)? != Some(true) {
            return Ok(None);
        }
        Ok(match problem.move_form().is_none() || attempt % 3 == 2 {
            true => Some(paired_up(problem, case)),
            false => after_winning_move(problem, &mut self.evaluator, reader, case)?,
        })
    }
}

/// The most in `range` that a length can be, for a case that can be held; or else the least.
fn longest_that_fits(field: FieldId, mut walker: Walker<'_>, range: RangeInclusive<u64>) -> u64 {
    let (mut fitting, mut most) = range.into_inner();
    let mut tried = most;
    while fitting < most {
        walker.set(field, tried);
        match walker.case_len() <= MAX_CASE_LEN {
            true => fitting = tried,
            false => most = tried - 1,
        }
        tried = most - (most - fitting) / 2;
    }
    fitting
}
