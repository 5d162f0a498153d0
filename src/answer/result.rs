//! The result for one case.

use crate::format::Report;
use crate::game::{Accumulator, Move, Rules};
use crate::script::ListedMove;

/// The result of one case, as the problem's [`Report`] asks for it.
///
/// See [`Solver::results`](crate::Solver::results) for an example.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum CaseResult {
    /// Whether the first player wins.
    Winner(bool),
    /// The Grundy value.
    Value(u128),
    /// The first winning move, if there is one.
    Move(Option<Move>),
    /// The number of winning moves.
    Count(u64),
    /// The first winning move, and the number of them.
    MoveAndCount(Option<Move>, u64),
    /// The first winning move where a script lists the moves. It replaces `Move` and
    /// `MoveAndCount`.
    ListedMove {
        /// The first winning move, if there is one.
        first: Option<ListedMove>,
        /// The number of winning moves, if the report has it.
        count: Option<u64>,
    },
    /// What a script's `answer` has returned.
    Text(Vec<u8>),
}

impl From<Answer> for CaseResult {
    fn from(answer: Answer) -> CaseResult {
        match answer {
            Answer::Winner(wins) => CaseResult::Winner(wins),
            Answer::Value(value) => CaseResult::Value(value),
            Answer::Move(first) => CaseResult::Move(first),
            Answer::Count(count) => CaseResult::Count(count),
            Answer::MoveAndCount(first, count) => CaseResult::MoveAndCount(first, count),
        }
    }
}

/// A result that owns no memory, which is what the hot loops pass around.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Answer {
    Winner(bool),
    Value(u128),
    Move(Option<Move>),
    Count(u64),
    MoveAndCount(Option<Move>, u64),
}

impl Answer {
    #[inline(always)]
    pub(crate) fn of(report: Report, rules: &(impl Rules + ?Sized), piles: &[u64]) -> Answer {
        match report {
            Report::Winner => Answer::Winner(rules.wins(piles)),
            Report::Value => Answer::Value(rules.value(piles)),
            Report::Move => Answer::Move(rules.first_move(piles)),
            Report::Count => Answer::Count(rules.count_moves(piles)),
            Report::MoveAndCount => {
                Answer::MoveAndCount(rules.first_move(piles), rules.count_moves(piles))
            }
        }
    }

    /// The answer for piles that were summed in the accumulator for this report.
    pub(crate) fn of_accumulated(report: Report, piles: &Accumulator) -> Answer {
        match piles {
            Accumulator::Xor(xor) => Answer::of_value(report, (*xor).into()),
            Accumulator::Sum(sum) => Answer::of_value(report, *sum),
            Accumulator::Digest(digest) => Answer::of(report, digest, &[]),
        }
    }

    /// The answer from a Grundy value, for a report that needs no moves.
    pub(super) fn of_value(report: Report, value: u128) -> Answer {
        match report {
            Report::Value => Answer::Value(value),
            _ => Answer::Winner(value != 0),
        }
    }

    /// Whether the first player wins, if the answer shows that. The lack of a winning move does
    /// not: in misère play, the player who cannot move wins.
    pub(super) fn winner(self) -> Option<bool> {
        match self {
            Answer::Winner(wins) => Some(wins),
            Answer::Value(value) => Some(value != 0),
            _ => (self.first_move().is_some() || self.count() > Some(0)).then_some(true),
        }
    }

    pub(crate) fn first_move(self) -> Option<Move> {
        match self {
            Answer::Move(first) | Answer::MoveAndCount(first, _) => first,
            _ => None,
        }
    }

    pub(crate) fn count(self) -> Option<u64> {
        match self {
            Answer::Count(count) | Answer::MoveAndCount(_, count) => Some(count),
            _ => None,
        }
    }
}
