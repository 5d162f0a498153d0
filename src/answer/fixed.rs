//! Who wins a case that always has the same fields, such as `n m`: their places are found once.

use std::ops::Range;

use crate::format::{Report, Shape};
use crate::game::{Rules, RulesReader, TakeRange};
use crate::problem::{GameRule, Problem, Term};

pub(super) struct Places {
    piles: Range<usize>,
    /// The ends of the range to take from, if each case has its own.
    range: Option<[End; 2]>,
}

#[derive(Clone, Copy)]
enum End {
    Number(u64),
    At(usize),
}

impl Places {
    /// Gives `None` unless the piles stand together, and the game is fixed or a single range.
    pub(super) fn of(problem: &Problem) -> Option<Places> {
        let (Shape::Fixed { len, .. }, Report::Winner) =
            (problem.layout.shape(), problem.template.report)
        else {
            return None;
        };
        if problem.is_scripted() {
            return None;
        }
        let case = vec![0; len];
        let places = |field| problem.layout.positions(&case, field);
        let piles: Vec<_> = problem
            .piles
            .iter()
            .flat_map(|&field| places(field))
            .collect();
        let end = |term| match term {
            Term::Number(number) => End::Number(number),
            Term::Field(field) => End::At(places(field).next().expect("it is one number")),
        };
        let range = match &problem.game {
            GameRule::Fixed(_) => None,
            GameRule::FromFields(amounts) => Some(amounts.range_ends()?.map(end)),
        };
        let together = piles[0]..piles[0] + piles.len();
        together.clone().eq(piles).then_some(Places {
            piles: together,
            range,
        })
    }

    /// Gives `None` for a case that the general path must answer or refuse.
    #[inline(always)]
    pub(super) fn wins(&self, reader: &mut RulesReader<'_>, case: &[u64]) -> Option<bool> {
        let piles = &case[self.piles.clone()];
        let Some([least, most]) = self.range else {
            return Some(reader.covering(piles).ok()?.wins(piles));
        };
        let value = |end| match end {
            End::Number(number) => number,
            End::At(place) => case[place],
        };
        Some(TakeRange::new(value(least), value(most))?.wins(piles))
    }
}
