//! Makes a failing input smaller, step by step, until no step still fails.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use crate::problem::Limits;

type Input = Vec<Vec<u64>>;

/// The longest case in which every pair of piles is tried.
const PAIRWISE: usize = 24;

/// Shrinks within `limits`. The last input that `fails` accepts is the result. An error from it,
/// such as time running out, ends the search.
pub(super) fn shrink<E>(
    cases: Input,
    limits: &Limits,
    fails: impl FnMut(&Input) -> Result<bool, E>,
) -> Result<(), E> {
    let mut search = Search {
        cases,
        limits,
        fails,
        passed: HashSet::new(),
        hasher: RandomState::new(),
    };
    loop {
        let before = search.cases.clone();
        search.drop_runs(Vec::len, |cases, run| drop(cases.drain(run)))?;
        for case in 0..search.cases.len() {
            search.drop_runs(
                |cases| cases[case].len(),
                |cases, run| drop(cases[case].drain(run)),
            )?;
            search.lower_all(case)?;
            search.lower_each(case)?;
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
    limits: &'a Limits,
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
        let is_valid = |piles: &Vec<u64>| {
            self.limits.piles.contains(&(piles.len() as u64))
                && piles.iter().all(|heap| self.limits.heap.contains(heap))
        };
        let is_worth_trying =
            !smaller.is_empty() && smaller != self.cases && smaller.iter().all(is_valid);
        let hash = self.hasher.hash_one(&smaller);
        if !is_worth_trying || self.passed.contains(&hash) {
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

    /// Removes runs of items, from half of them down to one.
    fn drop_runs(
        &mut self,
        len: impl Fn(&Input) -> usize,
        remove: impl Fn(&mut Input, Range<usize>),
    ) -> Result<(), E> {
        let mut width = len(&self.cases).next_power_of_two() / 2;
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

    /// Lowers all of a case's piles alike, which keeps an XOR of 0 as it is.
    fn lower_all(&mut self, case: usize) -> Result<(), E> {
        let least = *self.limits.heap.start();
        let mut map = |lower: &dyn Fn(u64) -> u64| {
            self.attempt(|cases| {
                cases[case]
                    .iter_mut()
                    .for_each(|heap| *heap = lower(*heap).max(least))
            })
        };
        map(&|_| least)?;
        map(&|heap| heap % 2)?;
        while map(&|heap| heap / 2)? {}
        (0..u64::BITS)
            .rev()
            .try_for_each(|bit| map(&|heap| heap & !(1 << bit)).map(drop))
    }

    fn lower_each(&mut self, case: usize) -> Result<(), E> {
        let least = *self.limits.heap.start();
        for pile in 0..self.cases[case].len() {
            let mut map = |lower: &dyn Fn(u64) -> u64| {
                self.attempt(|cases| cases[case][pile] = lower(cases[case][pile]).max(least))
            };
            map(&|_| least)?;
            map(&|heap| heap.min(least.saturating_add(1)))?;
            while map(&|heap| heap / 2)? {}
            (0..u64::BITS).rev().try_for_each(|bit| {
                map(&|heap| heap.checked_sub(1 << bit).unwrap_or(heap)).map(drop)
            })?;
        }
        Ok(())
    }

    /// Drops two piles, or replaces them with their XOR.
    fn merge_pairs(&mut self, case: usize) -> Result<(), E> {
        let len = self.cases[case].len();
        let pairs = (0..len).flat_map(|second| (0..second).map(move |first| (first, second)));
        for (first, second) in pairs.take_while(|_| len <= PAIRWISE) {
            let drop_both = |cases: &mut Input| {
                cases[case].remove(second);
                cases[case].remove(first);
            };
            let merge = |cases: &mut Input| {
                let removed = cases[case].remove(second);
                cases[case][first] ^= removed;
            };
            if self.attempt(drop_both)? || self.attempt(merge)? {
                break;
            }
        }
        Ok(())
    }
}
