//! Makes a failing input smaller, step by step, until no step still fails.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use crate::answer::Evaluator;
use crate::format::{FieldId, Framing, Kind, Layout, LimitChecker};
use crate::problem::Problem;
use crate::stream::Solver;

/// Each case's numbers.
type Input = Vec<Vec<u64>>;

/// The longest list in which every pair of numbers is tried.
const PAIRWISE: usize = 24;

/// Keeps the input valid. The last one that `fails` accepts is the result. An error from it, such
/// as time running out, ends the search.
pub(super) fn shrink<E>(
    cases: Input,
    solver: &Solver,
    fails: impl FnMut(&Input) -> Result<bool, E>,
) -> Result<(), E> {
    let mut search = Search {
        cases,
        problem: solver.problem(),
        evaluator: solver.evaluator(),
        fails,
        passed: HashSet::new(),
        hasher: RandomState::new(),
    };
    loop {
        let before = search.cases.clone();
        search.drop_runs(Vec::len, |cases, run| drop(cases.drain(run)))?;
        for case in 0..search.cases.len() {
            search.shorten(case)?;
            search.lower(case)?;
        }
        if search.cases == before {
            (0..search.cases.len()).try_for_each(|case| search.merge_pairs(case))?;
        }
        if search.cases == before {
            return Ok(());
        }
    }
}

struct Search<'a, F> {
    cases: Input,
    problem: &'a Problem,
    evaluator: Evaluator<'a>,
    fails: F,
    /// Hashes of the inputs that did not fail, since each try costs a process.
    passed: HashSet<u64>,
    hasher: RandomState,
}

impl<E, F: FnMut(&Input) -> Result<bool, E>> Search<'_, F> {
    /// Keeps a change that leaves the input valid and failing. Every change must be a reduction.
    fn attempt(&mut self, change: impl FnOnce(&mut Input)) -> Result<bool, E> {
        let mut smaller = self.cases.clone();
        change(&mut smaller);
        let hash = self.hasher.hash_one(&smaller);
        if smaller == self.cases || self.passed.contains(&hash) || !self.is_valid(&smaller) {
            return Ok(false);
        }
        let fails = (self.fails)(&smaller)?;
        if fails {
            self.cases = smaller;
        } else {
            self.passed.insert(hash);
        }
        Ok(fails)
    }

    fn is_valid(&mut self, cases: &Input) -> bool {
        let Problem {
            layout,
            limits,
            framing,
            ..
        } = self.problem;
        let (mut checker, reader) = (
            LimitChecker::new(layout, limits),
            &mut self.evaluator.reader(),
        );
        !cases.is_empty()
            && cases.iter().all(|case| {
                checker.accept_case(case).is_ok()
                    && !(*framing == Framing::Zero && layout.is_terminator(case))
                    && self.evaluator.is_valid(reader, case) == Ok(true)
            })
    }

    /// Removes runs of items, from half of them down to one.
    fn drop_runs(
        &mut self,
        len: impl Fn(&Input) -> usize,
        remove: impl Fn(&mut Input, Range<usize>),
    ) -> Result<(), E> {
        let mut width = (len(&self.cases).next_power_of_two() / 2).max(1);
        while width > 0 {
            let mut start = 0;
            while start < len(&self.cases) {
                let end = len(&self.cases).min(start + width);
                if !self.attempt(|cases| remove(cases, start..end))? {
                    start = end;
                }
            }
            width /= 2;
        }
        Ok(())
    }

    /// Lowers each length, with whatever it measures.
    fn shorten(&mut self, case: usize) -> Result<(), E> {
        let layout = &self.problem.layout;
        for field in layout.ids().filter(|&field| layout.is_length(field)) {
            let mut row = 0;
            while let Some(&at) = positions(layout, &self.cases[case], field).get(row) {
                self.drop_runs(
                    |cases| cases[case][at] as usize,
                    |cases, run| cases[case] = layout.shortened(&cases[case], at, run),
                )?;
                row += 1;
            }
        }
        Ok(())
    }

    fn lower(&mut self, case: usize) -> Result<(), E> {
        let (layout, limits) = (&self.problem.layout, &self.problem.limits.fields);
        let with_least = |field: FieldId| {
            let least = *limits[field].numbers().start();
            positions(layout, &self.cases[case], field)
                .into_iter()
                .map(move |at| (at, least))
        };
        let fields: Vec<Vec<_>> = (layout.ids().filter(|&field| !layout.is_length(field)))
            .map(|field| with_least(field).collect())
            .collect();
        if fields.len() > 1 {
            self.lower_together(case, &fields.concat())?;
        }
        for numbers in fields.iter().filter(|numbers| numbers.len() > 1) {
            self.lower_together(case, numbers)?;
        }
        fields
            .concat()
            .into_iter()
            .try_for_each(|(at, least)| self.lower_one(case, at, least))
    }

    /// Lowers numbers alike, which keeps an XOR of 0 as it is. Each has its position and its least.
    fn lower_together(&mut self, case: usize, numbers: &[(usize, u64)]) -> Result<(), E> {
        let mut map = |lower: &dyn Fn(u64) -> u64| {
            self.attempt(|cases| {
                for &(at, least) in numbers {
                    cases[case][at] = lower(cases[case][at]).max(least);
                }
            })
        };
        map(&|_| 0)?;
        map(&|number| number % 2)?;
        while map(&|number| number / 2)? {}
        (0..u64::BITS)
            .rev()
            .try_for_each(|bit| map(&|number| number & !(1 << bit)).map(drop))
    }

    fn lower_one(&mut self, case: usize, at: usize, least: u64) -> Result<(), E> {
        let mut map = |lower: &dyn Fn(u64) -> u64| {
            self.attempt(|cases| cases[case][at] = lower(cases[case][at]).max(least))
        };
        map(&|_| least)?;
        map(&|number| number.min(least.saturating_add(1)))?;
        while map(&|number| number / 2)? {}
        (0..u64::BITS).rev().try_for_each(|bit| {
            map(&|number| number.checked_sub(1 << bit).unwrap_or(number)).map(drop)
        })
    }

    /// Drops two piles of a list or a column, or replaces them with their XOR.
    fn merge_pairs(&mut self, case: usize) -> Result<(), E> {
        let (layout, field) = (&self.problem.layout, self.problem.piles[0]);
        let length = layout
            .length_field(field)
            .filter(|_| layout.kind(field) != Kind::Rows && !layout.is_length(field));
        let Some(length) = length.map(|length| positions(layout, &self.cases[case], length)[0])
        else {
            return Ok(());
        };
        let piles = positions(layout, &self.cases[case], field);
        if piles.len() > PAIRWISE || piles.len() as u64 != self.cases[case][length] {
            return Ok(());
        }
        let remove = |case: &mut Vec<u64>, pile: usize| {
            *case = layout.shortened(case, length, pile..pile + 1)
        };
        for (first, second) in
            (0..piles.len()).flat_map(|second| (0..second).map(move |first| (first, second)))
        {
            let drop_both = |cases: &mut Input| {
                [second, first]
                    .into_iter()
                    .for_each(|pile| remove(&mut cases[case], pile))
            };
            let merge = |cases: &mut Input| {
                cases[case][piles[first]] ^= cases[case][piles[second]];
                remove(&mut cases[case], second);
            };
            if self.attempt(drop_both)? || self.attempt(merge)? {
                break;
            }
        }
        Ok(())
    }
}

/// Where a field's numbers stand in a case.
fn positions(layout: &Layout, case: &[u64], field: FieldId) -> Vec<usize> {
    layout.positions(case, field).collect()
}
