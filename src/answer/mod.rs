//! Cases to the judge's text.
//!
//! [`Answer`] serves every problem, a case at a time. `nim` and `stones` are the tuned paths for
//! the two core problems, a batch at a time.

mod cover;
mod nim;
mod output;
mod stones;
mod tally;

pub(crate) use self::cover::cover;
pub(crate) use self::output::Output;
pub(crate) use self::tally::Tally;
use crate::frame::Batch;
use crate::game::{Game, Move, Rules};
use crate::kernel::Kernel;
use crate::problem::{Problem, Report};
use crate::scan::{Numbers, Width};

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
pub(crate) struct Answerer {
    report: Report,
    kernel: Kernel,
    path: Path,
}

enum Path {
    Nim(nim::Scratch),
    Stones(stones::Scratch),
    General,
}

impl Answerer {
    pub(crate) fn new(problem: &Problem, kernel: Kernel) -> Answerer {
        let [win, loss] = &problem.words;
        let path = match (&problem.game, problem.report) {
            (Game::Nim, Report::Winner) => Path::Nim(nim::Scratch::new(win, loss)),
            (Game::Stones, Report::Move) if problem.numbered => {
                Path::Stones(stones::Scratch::new())
            }
            _ => Path::General,
        };
        Answerer {
            report: problem.report,
            kernel,
            path,
        }
    }

    /// The narrowest numbers that [`Answerer::answer`] takes.
    pub(crate) fn least_width(&self) -> Width {
        match self.path {
            Path::Nim(_) | Path::Stones(_) => Width::U8,
            Path::General => Width::U64,
        }
    }

    pub(crate) fn answer(
        &mut self,
        rules: &dyn Rules,
        numbers: &Numbers,
        batch: &Batch,
        output: &mut Output<'_>,
    ) {
        match &mut self.path {
            Path::Nim(scratch) => self.kernel.run(nim::Winners {
                scratch,
                numbers,
                cases: &batch.whole,
                output,
            }),
            Path::Stones(scratch) => self.kernel.run(stones::Moves {
                scratch,
                rules,
                numbers,
                batch,
                output,
            }),
            Path::General => {
                let numbers = numbers.array::<u64>();
                for (case, piles) in (batch.first_case..).zip(batch.whole.piles()) {
                    output.push(case, Answer::of(self.report, rules, &numbers[piles]));
                }
            }
        }
    }
}
