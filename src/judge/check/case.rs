//! One case as the checker sees it: enough to judge any answer, and to describe the position.

use std::fmt::Write;

use super::{Blame, Fault};
use crate::answer::{Answer, Output, Tally};
use crate::game::{Game, Move};
use crate::problem::Problem;
use crate::stream::Part;
use crate::text::Escaped;

/// The piles that a message shows.
const SHOWN: usize = 24;

/// What is kept of a case that comes in several parts. A case in one part is used in place.
pub(super) struct Case<'a> {
    problem: &'a Problem,
    tally: Tally,
    shown: Vec<u64>,
}

impl<'a> Case<'a> {
    pub(super) fn new(problem: &'a Problem) -> Case<'a> {
        Case {
            problem,
            tally: Tally::new(problem),
            shown: Vec::new(),
        }
    }

    /// The size of pile `index`, if it is in `part`. Call this before [`Case::add`].
    pub(super) fn pile_in(&self, part: &Part<'_>, index: usize) -> Option<u64> {
        let before = if part.is_first {
            0
        } else {
            self.tally.piles() as usize
        };
        part.piles.get(index.checked_sub(before)?).copied()
    }

    pub(super) fn add(&mut self, part: &Part<'_>) {
        if is_whole(part) {
            return;
        }
        if part.is_first {
            self.tally.restart(0);
            self.shown.clear();
        }
        self.tally.add(part.rules, part.piles);
        self.shown
            .extend(part.piles.iter().take(SHOWN - self.shown.len()));
    }

    pub(super) fn answer(&self, last: &Part<'_>) -> Answer {
        if is_whole(last) {
            Answer::of(self.problem.report, last.rules, last.piles)
        } else {
            self.tally.answer(last.rules)
        }
    }

    /// What is wrong with `claim`. `heap` is the size of its move's pile, if that pile exists.
    pub(super) fn judge(
        &self,
        last: &Part<'_>,
        number: u64,
        right: Answer,
        claim: Answer,
        heap: Option<u64>,
    ) -> Option<Fault> {
        if claim == right {
            return None;
        }
        let wins_by = |attempt| match is_whole(last) {
            true => last.rules.wins_by(last.piles, attempt),
            false => self.tally.wins_by(last.rules, attempt, heap?),
        };
        let how = match claim.first_move() {
            attempt if attempt == right.first_move() => "",
            None => ", but there is a winning move",
            Some(attempt) => match wins_by(attempt) {
                None => ", an illegal move",
                Some(false) => ", a losing move",
                Some(true) if self.problem.game == Game::Stones => {
                    ", a winning move but not the smallest"
                }
                Some(true) if claim.count() == right.count() => return None,
                Some(true) => "",
            },
        };
        Some(Fault {
            blame: Blame::WrongAnswer,
            expected: None,
            found: format!("{}{how}", self.show(number, claim)),
        })
    }

    /// An answer as it should be printed, in quotes.
    pub(super) fn show(&self, number: u64, answer: Answer) -> String {
        let mut output = Output::new(self.problem, 0);
        output.push(number, answer);
        format!("\"{}\"", Escaped(output.text().trim_ascii_end()))
    }

    pub(super) fn position(&self, last: &Part<'_>) -> String {
        let (piles, count) = if is_whole(last) {
            (last.piles, last.piles.len() as u64)
        } else {
            (&*self.shown, self.tally.piles())
        };
        let mut text = piles
            .iter()
            .take(SHOWN)
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(" ");
        if count > SHOWN as u64 {
            let _ = write!(text, " ... {count} in all");
        }
        format!("[{text}]")
    }
}

fn is_whole(part: &Part<'_>) -> bool {
    part.is_first && part.is_last
}

impl Answer {
    pub(super) fn first_move(self) -> Option<Move> {
        match self {
            Answer::Move(first) | Answer::MoveAndCount(first, _) => first,
            _ => None,
        }
    }

    fn count(self) -> Option<u64> {
        match self {
            Answer::Count(count) | Answer::MoveAndCount(_, count) => Some(count),
            _ => None,
        }
    }
}
