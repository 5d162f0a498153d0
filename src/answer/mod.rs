//! Turns cases into the text of their answers.
//!
//! The [`Evaluator`] can answer any problem, a case at a time. Beside it are the fast paths. For
//! cases that are a count and their piles, `nim` and `stones` take a batch at a time, and a plain
//! loop serves the other games. `fixed` takes the cases that always have the same fields.

mod buffer;
mod evaluator;
mod fixed;
mod games;
mod nim;
pub(crate) mod piles;
mod result;
mod stones;

use std::ops::Range;

pub(crate) use self::buffer::AnswerBuffer;
pub(crate) use self::evaluator::{Evaluator, Reply};
use self::fixed::{FixedCase, ScriptedCase};
pub(crate) use self::games::Knowledge;
pub(crate) use self::result::Answer;
pub use self::result::CaseResult;
use crate::error::{CaseError, Error};
use crate::format::{COUNT_LEN, Report};
use crate::frame::{Batch, Part};
use crate::game::{Accumulator, FastPath, SharedRules, Tables};
use crate::kernel::{Kernel, with_lanes};
use crate::problem::Problem;
use crate::scan::{Numbers, Scanned, Width};

/// One thread's means of answering batches. It answers every case that ends in a batch, except one
/// whose piles are summed in an [`Accumulator`].
pub(crate) struct Answerer<'a> {
    problem: &'a Problem,
    tables: &'a Tables,
    kernel: Kernel,
    path: Path<'a>,
    holds_cases: bool,
    evaluator: Evaluator<'a>,
}

/// A case that has no answer.
pub(crate) struct FailedCase {
    /// The case's number, from 1.
    case: u64,
    pub(crate) error: CaseError,
}

/// The way in which a problem's whole cases are answered.
enum Path<'a> {
    Nim(nim::Running),
    Stones(stones::Scratch),
    Counted,
    Fixed(FixedCase),
    Scripted(ScriptedCase<'a>),
    General,
}

impl<'a> Path<'a> {
    fn fastest_for(problem: &Problem, knowledge: &'a Knowledge) -> Path<'a> {
        if let Some(scripted) = ScriptedCase::of(problem, knowledge) {
            return Path::Scripted(scripted);
        }
        let Some(game) = problem.counted_game() else {
            return FixedCase::of(problem).map_or(Path::General, Path::Fixed);
        };
        match (game.abilities().fast_path, problem.template.report) {
            (Some(FastPath::Nim), Report::Winner) => Path::Nim(nim::Running::zeroed()),
            (Some(FastPath::Stones), Report::Move) => Path::Stones(stones::Scratch::new()),
            _ => Path::Counted,
        }
    }
}

impl<'a> Answerer<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        knowledge: &'a Knowledge,
        kernel: Kernel,
    ) -> Answerer<'a> {
        Answerer {
            problem,
            tables: &knowledge.tables,
            kernel,
            path: Path::fastest_for(problem, knowledge),
            holds_cases: problem.accumulator().is_none(),
            evaluator: Evaluator::new(problem, knowledge),
        }
    }

    /// Prepares for a new input.
    pub(crate) fn restart(&mut self) {
        self.evaluator.restart();
    }

    /// The narrowest numbers that [`Answerer::answer`] takes.
    pub(crate) fn min_width(&self) -> Width {
        match self.path {
            Path::Nim(_) | Path::Stones(_) => Width::U8,
            _ => Width::U64,
        }
    }

    /// Writes the batch's answers. If a case has none, the batch ends there with an error.
    pub(crate) fn answer(
        &mut self,
        scanned: Scanned<'_>,
        batch: &mut Batch,
        output: &mut AnswerBuffer<'_>,
    ) {
        if matches!(self.path, Path::Nim(_) | Path::Stones(_) | Path::Counted) {
            cover(&self.tables.game, scanned, batch);
        }
        self.evaluator.keep_lock(true);
        let written = self.write(&scanned.tokens.numbers, batch, output);
        self.evaluator.keep_lock(false);
        if let Err(FailedCase { case, error }) = written {
            let start = case
                .checked_sub(batch.first_case)
                .map(|index| batch.whole.as_slice()[index as usize]);
            let place = start.map_or(batch.began, |start| scanned.place_of(start.into()));
            batch.fail(case, true, Error::in_case(place, case, error));
        }
    }

    fn write(
        &mut self,
        numbers: &Numbers,
        batch: &Batch,
        output: &mut AnswerBuffer<'_>,
    ) -> Result<(), FailedCase> {
        let evaluator = &mut self.evaluator;
        let report = self.problem.template.report;
        if let (Some(part @ Part { is_last: true, .. }), true) = (&batch.resumed, self.holds_cases)
        {
            evaluator.write(part.case, &batch.held, output)?;
        }
        let cases = (batch.first_case..).zip(batch.whole.ranges());
        match &mut self.path {
            Path::Nim(running) => with_lanes!(self.kernel, lanes => {
                nim::write_winners(lanes, running, numbers, batch, output)
            }),
            Path::Stones(scratch) => with_lanes!(self.kernel, lanes => {
                let rules = evaluator.table().rules();
                stones::write_moves(lanes, scratch, rules, numbers, batch, output)
            }),
            Path::Counted => {
                let rules = evaluator.table().rules();
                let numbers = numbers.array();
                let game = self.problem.fixed_game();
                let has_cells = game.is_some_and(|game| game.abilities().has_cells);
                for (case, range) in cases {
                    let piles = &numbers[range][COUNT_LEN..];
                    if has_cells {
                        (rules.check(piles)).map_err(|error| FailedCase { case, error })?;
                    }
                    output.push(case, Answer::of(report, rules, piles));
                }
                let is_won = |case: &Range<usize>| rules.wins(&numbers[case.clone()][COUNT_LEN..]);
                output.count_wins(|| Some(batch.whole.ranges().filter(is_won).count() as u64));
            }
            Path::Fixed(fixed) => fixed.write(evaluator, &numbers.array()[..], batch, output)?,
            Path::Scripted(scripted) => {
                scripted.write(evaluator, &numbers.array()[..], batch, output)?
            }
            Path::General => {
                for (case, range) in cases {
                    evaluator.write(case, &numbers.array()[range], output)?;
                }
            }
        }
        Ok(())
    }

    /// Replaces `piles` with the piles of `part`. Call [`Answerer::answer`] first, as that grows
    /// the table for them.
    pub(crate) fn accumulate(&self, numbers: &Numbers, part: &Part, piles: &mut Accumulator) {
        let (range, mut first) = part.piles();
        if let Accumulator::Xor(xor) = piles {
            *xor = with_lanes!(self.kernel, _ => nim::xor_of(numbers, range));
            return;
        }
        let rules = &**self.tables.game.read();
        piles.clear();
        numbers.for_each_slice(range, |more| {
            piles.add(rules, first, more);
            first += more.len() as u64;
        });
    }
}

/// Grows the Grundy table for the piles of counted cases, so that the hot loops never have to.
///
/// Ends the batch at the first pile that the table cannot cover.
pub(super) fn cover(rules: &SharedRules, scanned: Scanned<'_>, batch: &mut Batch) {
    let mut covered = rules.read().covered();
    if covered == Some(u64::MAX) {
        return;
    }
    let numbers = &scanned.tokens.numbers;
    let mut largest = 0;
    numbers.for_each_slice(0..scanned.tokens.len(), |numbers| {
        largest = numbers.iter().copied().fold(largest, u64::max);
    });
    if Some(largest) <= covered {
        return;
    }
    let mut piles =
        (batch.parts()).flat_map(|part| part.piles().0.map(move |index| (part.case, index)));
    let failure = piles.find_map(|(case, index)| {
        let pile = numbers.get(index);
        if Some(pile) <= covered {
            return None;
        }
        let result = rules.cover(pile);
        covered = rules.read().covered();
        let place = || scanned.place_of(index);
        (result.err()).map(|error| (case, Error::in_case(place(), case, error)))
    });
    drop(piles);
    if let Some((case, error)) = failure {
        batch.fail(case, false, error);
    }
}
