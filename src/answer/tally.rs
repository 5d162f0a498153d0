//! Some of a case's piles, kept in as little memory as its answer allows.

use super::Answer;
use super::nim::Xor;
use crate::frame::Part;
use crate::game::{Digest, Game, Move, Rules};
use crate::kernel::Kernel;
use crate::problem::{Problem, Report};
use crate::scan::Numbers;

/// Threads tally the parts of one case side by side, and the tallies are then merged in order.
pub(crate) struct Tally {
    report: Report,
    /// The index of the next pile.
    piles: u64,
    kept: Kept,
}

enum Kept {
    /// Nim's sum, which can take numbers as narrow as they come.
    Xor(u64),
    Sum(u128),
    Digest(Box<Digest>),
    /// With room for [`Problem::max_piles`].
    Piles(Vec<u64>),
}

impl Tally {
    pub(crate) fn new(problem: &Problem) -> Tally {
        let kept = match (&problem.game, problem.report.needs_moves()) {
            (Game::Nim, true) => Kept::Digest(Box::new(Digest::new(false))),
            (Game::Nim, false) => Kept::Xor(0),
            (Game::MisereNim, _) => Kept::Digest(Box::new(Digest::new(true))),
            (Game::Stones, _) | (_, true) => {
                Kept::Piles(Vec::with_capacity(problem.max_piles() as usize))
            }
            (_, false) => Kept::Sum(0),
        };
        Tally {
            report: problem.report,
            piles: 0,
            kept,
        }
    }

    /// Forgets all, and goes on at the pile with this index.
    pub(crate) fn restart(&mut self, pile: u64) {
        self.piles = pile;
        match &mut self.kept {
            Kept::Xor(xor) => *xor = 0,
            Kept::Sum(sum) => *sum = 0,
            Kept::Digest(digest) => digest.clear(),
            Kept::Piles(piles) => piles.clear(),
        }
    }

    pub(crate) fn add(&mut self, rules: &dyn Rules, more: &[u64]) {
        match &mut self.kept {
            Kept::Xor(xor) => *xor ^= rules.sum(more) as u64,
            Kept::Sum(sum) => *sum = rules.fold(*sum, self.piles, more),
            Kept::Digest(digest) => digest.add(self.piles as usize, more),
            Kept::Piles(piles) => piles.extend_from_slice(more),
        }
        self.piles += more.len() as u64;
    }

    /// Becomes the tally of `part` alone.
    pub(crate) fn set(
        &mut self,
        kernel: Kernel,
        rules: &dyn Rules,
        numbers: &Numbers,
        part: &Part,
    ) {
        self.restart(part.earlier);
        if let Kept::Xor(xor) = &mut self.kept {
            *xor = kernel.run(Xor(numbers, part.piles.clone()));
            self.piles += part.piles.len() as u64;
        } else {
            numbers.for_each_slice(part.piles.clone(), |piles| self.add(rules, piles));
        }
    }

    /// Adds the piles that come next, from a tally for the same problem.
    pub(crate) fn merge(&mut self, later: &Tally) {
        match (&mut self.kept, &later.kept) {
            (Kept::Xor(xor), Kept::Xor(later)) => *xor ^= later,
            (Kept::Sum(sum), Kept::Sum(later)) => *sum ^= later,
            (Kept::Digest(digest), Kept::Digest(later)) => digest.merge(later),
            (Kept::Piles(piles), Kept::Piles(later)) => piles.extend_from_slice(later),
            _ => unreachable!("the problem decides what is kept"),
        }
        self.piles = later.piles;
    }

    pub(crate) fn piles(&self) -> u64 {
        self.piles
    }

    pub(crate) fn answer(&self, rules: &dyn Rules) -> Answer {
        match &self.kept {
            Kept::Xor(xor) => Answer::of_sum(self.report, rules, (*xor).into()),
            Kept::Sum(sum) => Answer::of_sum(self.report, rules, *sum),
            Kept::Digest(digest) if self.report == Report::Winner => Answer::Winner(digest.wins()),
            Kept::Digest(digest) => {
                Answer::of_moves(self.report, || digest.first_move(), || digest.count_moves())
            }
            Kept::Piles(piles) => Answer::of(self.report, rules, piles),
        }
    }

    /// As [`Rules::wins_by`], for a report of moves. `heap` is the size of the move's pile.
    pub(crate) fn wins_by(&self, rules: &dyn Rules, attempt: Move, heap: u64) -> Option<bool> {
        match (&self.kept, attempt) {
            (Kept::Piles(piles), _) => rules.wins_by(piles, attempt),
            (Kept::Digest(digest), Move::Take { leaves, .. }) => digest.wins_by(heap, leaves),
            _ => None,
        }
    }
}
