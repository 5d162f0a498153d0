//! Cases to the judge's text.
//!
//! [`Answer`] serves every problem, a case at a time. `nim` and `stones` are the tuned paths for
//! the two core problems, a batch at a time.

mod nim;
mod output;
mod stones;
mod tally;

pub(crate) use self::output::Output;
pub(crate) use self::tally::Tally;
use crate::frame::Batch;
use crate::game::{Game, Move, Rules};
use crate::kernel::Kernel;
use crate::problem::{Problem, Report};

/// The result for one case, with a variant for each [`Report`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Answer {
    Winner(bool),
    Value(u128),
    Move(Option<Move>),
    Count(u64),
    MoveAndCount(Option<Move>, u64),
}

impl Answer {
    #[inline]
    pub(crate) fn of(report: Report, rules: &dyn Rules, piles: &[u64]) -> Answer {
        if report.needs_moves() {
            Answer::of_moves(
                report,
                || rules.first_move(piles),
                || rules.count_moves(piles),
            )
        } else {
            Answer::of_sum(report, rules, rules.sum(piles))
        }
    }

    #[inline]
    fn of_sum(report: Report, rules: &dyn Rules, sum: u128) -> Answer {
        match report {
            Report::Value => Answer::Value(sum),
            _ => Answer::Winner(rules.is_win(sum)),
        }
    }

    fn of_moves(
        report: Report,
        first: impl FnOnce() -> Option<Move>,
        count: impl FnOnce() -> u64,
    ) -> Answer {
        match report {
            Report::Move => Answer::Move(first()),
            Report::Count => Answer::Count(count()),
            _ => Answer::MoveAndCount(first(), count()),
        }
    }
}

/// Answers the whole cases of batches.
pub(crate) struct Answerer<'a> {
    problem: &'a Problem,
    kernel: Kernel,
    stones: Option<stones::Scratch>,
}

impl<'a> Answerer<'a> {
    pub(crate) fn new(problem: &'a Problem, kernel: Kernel, most_numbers: usize) -> Answerer<'a> {
        let is_tuned =
            problem.game == Game::Stones && problem.report == Report::Move && problem.numbered;
        Answerer {
            problem,
            kernel,
            stones: is_tuned.then(|| stones::Scratch::new(most_numbers)),
        }
    }

    /// May overwrite the numbers of the whole cases, and the slack after them.
    pub(crate) fn answer(
        &mut self,
        rules: &dyn Rules,
        numbers: &mut [u64],
        batch: &Batch,
        output: &mut Output<'_>,
    ) {
        let report = self.problem.report;
        if let Some(scratch) = &mut self.stones {
            self.kernel.run(stones::Moves {
                scratch,
                rules,
                numbers,
                batch,
                output,
            });
        } else if self.problem.game == Game::Nim && report == Report::Winner {
            self.kernel.run(nim::Winners {
                numbers,
                bounds: batch.bounds(),
                output,
            });
        } else {
            for (case, piles) in (batch.first_case..).zip(batch.whole_cases()) {
                output.push(case, Answer::of(report, rules, &numbers[piles]));
            }
        }
    }
}
