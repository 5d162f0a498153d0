//! Who wins a case that always has the same fields, where a script decides it.

use super::buffer::AnswerBuffer;
use super::evaluator::Evaluator;
use super::known_winners::KnownWinners;
use crate::bits::ones;
use crate::error::CaseError;
use crate::format::{Report, Shape};
use crate::frame::Batch;
use crate::game::RulesReader;
use crate::problem::Problem;
use crate::script::Hook;

/// A shorter input would not repay the memory of the known winners.
const MANY_CASES: u64 = 4096;

pub(super) struct ScriptedCase<'a> {
    /// The numbers in a case.
    len: usize,
    known: Option<&'a KnownWinners>,
}

impl<'a> ScriptedCase<'a> {
    pub(super) fn of(problem: &Problem, known: &'a KnownWinners) -> Option<ScriptedCase<'a>> {
        let (Shape::Fixed { len, .. }, Report::Winner) =
            (problem.layout.shape(), problem.template.report)
        else {
            return None;
        };
        let known = problem.is_pure().then_some(known);
        (problem.is_scripted() && !problem.has(Hook::Answer)).then_some(ScriptedCase { len, known })
    }

    /// Answers the batch's whole cases. An error comes with its case's number.
    pub(super) fn write(
        &self,
        evaluator: &mut Evaluator<'_>,
        reader: &mut RulesReader<'_>,
        numbers: &[u64],
        batch: &Batch,
        output: &mut AnswerBuffer<'_>,
    ) -> Result<(), (u64, CaseError)> {
        let groups = numbers[batch.whole.span()].chunks(64 * self.len);
        for (first, group) in (batch.first_case..).step_by(64).zip(groups) {
            let cases = (group.len() / self.len) as u32;
            let table = self
                .known
                .filter(|_| first > MANY_CASES)
                .map(KnownWinners::table);
            let [known, mut wins] = table.map_or([0, 0], |table| table.get_each(group, self.len));
            let asked = !known & u64::MAX >> (64 - cases);
            let mut unknown = asked;
            let mut result = Ok(());
            if asked != 0 {
                result = evaluator.wins_each(reader, group, self.len, &mut unknown, &mut wins);
                for at in ones(asked ^ unknown) {
                    let case = &group[at as usize * self.len..][..self.len];
                    table.inspect(|table| table.insert(case, wins >> at & 1 == 1));
                }
            }
            let answered = unknown.trailing_zeros().min(cases);
            output.push_winners(first, wins, answered);
            result.map_err(|error| (first + u64::from(answered), error))?;
        }
        Ok(())
    }
}
