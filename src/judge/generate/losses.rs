//! Edits that make a case a lost one, as a rule.

use crate::answer::Evaluator;
use crate::error::CaseError;
use crate::game::{Aim, RulesReader};
use crate::problem::Problem;
use crate::script::Hook;

/// The case after its first winning move, unless it has none or that is a split.
pub(crate) fn after_winning_move(
    problem: &Problem,
    evaluator: &mut Evaluator<'_>,
    reader: &mut RulesReader<'_>,
    case: &[u64],
) -> Result<Option<Vec<u64>>, CaseError> {
    if !has_plain_piles(problem) || problem.move_form().is_none() {
        return Ok(None);
    }
    let changes =
        evaluator.with_position(reader, case, |rules, piles| rules.changes_to_a_loss(piles))?;
    Ok(changes.map(|changes| {
        let (positions, mut after) = (pile_positions(problem, case), case.to_vec());
        for (pile, heap) in changes.into_iter().flatten() {
            after[positions[pile]] = heap as u64;
        }
        after
    }))
}

/// The case with its piles made equal in pairs.
pub(super) fn paired_up(problem: &Problem, case: &[u64]) -> Vec<u64> {
    let mut paired = case.to_vec();
    for pair in pile_positions(problem, case).chunks_exact(2) {
        paired[pair[1]] = case[pair[0]];
    }
    paired
}

/// Whether the profiles that stored seeds depend on make these edits.
pub(super) fn is_aimed(problem: &Problem) -> bool {
    has_plain_piles(problem)
        && match problem
            .fixed_game()
            .map_or(Aim::Always, |game| game.abilities().aim)
        {
            Aim::Always => true,
            Aim::UnlessAdjusted => !problem.has(Hook::Adjust),
            Aim::Never => false,
        }
}

/// Whether the piles decide a case, and are numbers of it that can be changed at will.
pub(super) fn has_plain_piles(problem: &Problem) -> bool {
    let is_length = |&field| problem.layout.is_length(field);
    problem.whole_case_hook().is_none() && !problem.piles.iter().any(is_length)
}

fn pile_positions(problem: &Problem, case: &[u64]) -> Vec<usize> {
    let positions = |&field| problem.layout.positions(case, field);
    problem.piles.iter().flat_map(positions).collect()
}
