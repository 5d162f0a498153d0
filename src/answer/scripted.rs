//! Who wins a case that always has the same fields, where a script decides it.

use super::FailedCase;
use super::buffer::AnswerBuffer;
use super::evaluator::Evaluator;
use crate::format::{Kind, Report, Shape};
use crate::frame::Batch;
use crate::game::RulesReader;
use crate::problem::Problem;
use crate::script::Hook;

pub(super) struct ScriptedCase {
    /// The numbers in a case.
    len: usize,
}

impl ScriptedCase {
    /// Gives `None` unless `wins` decides each case, and each field is a single number from 0.
    pub(super) fn of(problem: &Problem) -> Option<ScriptedCase> {
        let layout = &problem.layout;
        let (Shape::Fixed { len, .. }, Report::Winner) = (layout.shape(), problem.template.report)
        else {
            return None;
        };
        let is_plain = |field| layout.kind(field) == Kind::Number && layout.is_natural(field);
        let is_decided = problem.has(Hook::Wins) && !problem.has(Hook::Answer);
        (is_decided && layout.ids().all(is_plain)).then_some(ScriptedCase { len })
    }

    /// Answers the batch's whole cases: many at a call, and one by one wherever that stops.
    pub(super) fn write(
        &self,
        evaluator: &mut Evaluator<'_>,
        reader: &mut RulesReader<'_>,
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
                evaluator.write(reader, case, &rest[..self.len], output)?;
                done = 1;
            }
            case += done as u64;
            rest = &rest[done * self.len..];
        }
        Ok(())
    }
}
