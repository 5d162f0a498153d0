//! Who wins a case that always has the same fields, such as `n m`. Where each field stands is
//! worked out once, and not for each case.

use std::ops::Range;

use super::FailedCase;
use super::buffer::AnswerBuffer;
use super::evaluator::Evaluator;
use crate::format::{Kind, Report, Shape};
use crate::frame::Batch;
use crate::game::{Game, Rules, RulesReader, TakeRange};
use crate::problem::{GameRule, Problem, Term};
use crate::script::Hook;

pub(super) struct FixedCase {
    /// The numbers in a case.
    len: usize,
    piles: Range<usize>,
    /// The ends of the range to take from, if each case has its own.
    range: Option<[Operand; 2]>,
}

#[derive(Clone, Copy)]
enum Operand {
    Number(u64),
    At(usize),
}

impl FixedCase {
    /// Gives `None` unless the piles stand together, and the game is fixed or a single range.
    pub(super) fn of(problem: &Problem) -> Option<FixedCase> {
        let (Shape::Fixed { len, .. }, Report::Winner) =
            (problem.layout.shape(), problem.template.report)
        else {
            return None;
        };
        let has_cells = (problem.fixed_game()).is_some_and(|game| game.abilities().has_cells);
        if has_cells || problem.is_scripted() || problem.check_referee().is_err() {
            return None;
        }
        let case = vec![0; len];
        let positions = |field| problem.layout.positions(&case, field);
        let piles: Vec<_> = problem
            .piles
            .iter()
            .flat_map(|&field| positions(field))
            .collect();
        let end = |term| match term {
            Term::Number(number) => Operand::Number(number),
            Term::Field(field) => Operand::At(positions(field).next().expect("it is one number")),
        };
        let range = match &problem.game {
            GameRule::Fixed(_) => None,
            GameRule::FromFields(amounts) => Some(amounts.range_ends()?.map(end)),
        };
        let together = piles[0]..piles[0] + piles.len();
        together.clone().eq(piles).then_some(FixedCase {
            len,
            piles: together,
            range,
        })
    }

    /// Answers the batch's whole cases.
    pub(super) fn write(
        &self,
        evaluator: &mut Evaluator<'_>,
        numbers: &[u64],
        batch: &Batch,
        output: &mut AnswerBuffer<'_>,
    ) -> Result<(), FailedCase> {
        let groups = numbers[batch.whole.span()].chunks(64 * self.len);
        for (first, group) in (batch.first_case..).step_by(64).zip(groups) {
            match self.wins(evaluator.table(), group) {
                Some(wins) => output.push_winners(first, wins, (group.len() / self.len) as u32),
                None => {
                    for (case, numbers) in (first..).zip(group.chunks_exact(self.len)) {
                        evaluator.write(case, numbers, output)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// A bit for each of up to 64 cases that is won. Gives `None` if the general path must answer
    /// or refuse one of them.
    fn wins(&self, reader: &mut RulesReader<'_>, numbers: &[u64]) -> Option<u64> {
        let cases = numbers.chunks_exact(self.len);
        let Some(ends) = self.range else {
            let column = |pile: usize| cases.clone().map(move |case| case[pile]);
            let largest = match reader.rules().covered() {
                Some(u64::MAX) => 0,
                _ => self.piles.clone().flat_map(column).fold(0, u64::max),
            };
            let rules = reader.covering(&[largest]).ok()?;
            return Some(rules.wins_each(numbers, self.len, self.piles.clone()));
        };
        cases.rev().try_fold(0, |wins, case| {
            let [least, most] = ends.map(|end| match end {
                Operand::Number(number) => number,
                Operand::At(position) => case[position],
            });
            let is_won = TakeRange::new(least, most)?.wins(&case[self.piles.clone()]);
            Some(wins << 1 | u64::from(is_won))
        })
    }
}

/// Who wins a case that always has the same fields, where a script decides it.
pub(super) struct ScriptedCase {
    /// The numbers in a case.
    len: usize,
}

impl ScriptedCase {
    /// Gives `None` unless each field is a single number from 0, and `wins` decides each case, or
    /// else Nim on its `piles`.
    pub(super) fn of(problem: &Problem) -> Option<ScriptedCase> {
        let layout = &problem.layout;
        let (Shape::Fixed { len, .. }, Report::Winner) = (layout.shape(), problem.template.report)
        else {
            return None;
        };
        let is_plain = |field| layout.kind(field) == Kind::Number && layout.is_natural(field);
        let is_nim = problem.has(Hook::Piles) && matches!(problem.fixed_game(), Some(Game::Nim));
        let is_decided = (problem.has(Hook::Wins) || is_nim) && !problem.has(Hook::Answer);
        (is_decided && layout.ids().all(is_plain)).then_some(ScriptedCase { len })
    }

    /// Answers the batch's whole cases: many at a call, and one by one wherever that stops.
    pub(super) fn write(
        &self,
        evaluator: &mut Evaluator<'_>,
        numbers: &[u64],
        batch: &Batch,
        output: &mut AnswerBuffer<'_>,
    ) -> Result<(), FailedCase> {
        let mut rest = &numbers[batch.whole.span()];
        let mut case = batch.first_case;
        while !rest.is_empty() {
            let (mut done, wins) = evaluator.wins_each(&rest[..rest.len().min(64 * self.len)]);
            if done > 0 {
                output.push_winners(case, wins, done as u32);
            } else {
                evaluator.write(case, &rest[..self.len], output)?;
                done = 1;
            }
            case += done as u64;
            rest = &rest[done * self.len..];
        }
        Ok(())
    }
}
