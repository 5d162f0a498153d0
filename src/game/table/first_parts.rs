//! Finds the first split of a given value: the one whose smaller pile, its *part*, is least.
//!
//! While the larger pile is in the periodic part, a split's value depends only on the part's value
//! and its remainder by the period. So only the first pile with each such pair can be the answer,
//! and a long preperiod has few of those.

use std::collections::HashSet;

use super::Period;

/// The number of splits that are compared between two chances to stop looking.
const STRIDE: usize = 64;
/// The maximum steps, and entries, for which every answer is listed in advance.
const MAX_LISTING_STEPS: usize = 1 << 24;
const MAX_LISTED: usize = 1 << 22;

/// The smallest part that gives `target`, for a total of `values.len()`.
pub(super) fn search(values: &[u16], target: u16) -> Option<u64> {
    let smaller = values[1..=values.len() / 2].chunks(STRIDE);
    let strides = smaller.zip(values.rchunks(STRIDE));
    for (first, (smaller, larger)) in (1..).step_by(STRIDE).zip(strides) {
        let pairs = smaller.iter().zip(larger.iter().rev());
        let mut hits = pairs.map(|(a, b)| a ^ b == target);
        // With no early exit, this becomes vector code.
        if hits.clone().fold(false, |any, hit| any | hit) {
            return hits.position(|hit| hit).map(|at| first + at as u64);
        }
    }
    None
}

/// The first pile that has some value and some remainder by the period.
struct FirstPart {
    pile: u32,
    remainder: u32,
}

/// An index of the parts that can be the first for some value, in a game with a proved period.
pub(super) struct FirstParts {
    period: u64,
    /// The periodic values by remainder, twice over.
    cycle: Vec<u16>,
    /// For each value, whether it is in `cycle`. The length is a power of two above every value.
    is_in_cycle: Vec<bool>,
    /// Each value with its parts, sorted by their first part.
    groups: Vec<(u16, Vec<FirstPart>)>,
    /// The answer for each remainder of a total and each target, or 0 for none. It is empty for a
    /// long period.
    pub(super) listed: Vec<u32>,
}

impl FirstParts {
    /// Builds the index. `values` must reach two periods past the first multiple of the period in
    /// the periodic part.
    pub(super) fn new(values: &[u16], proved: Period) -> FirstParts {
        let preperiod = proved.preperiod as usize;
        let period = proved.period as usize;
        let largest = values.iter().copied().max().unwrap_or(0);
        let span = (usize::from(largest) + 1).next_power_of_two();
        let mut groups: Vec<_> = (0..span).map(|value| (value as u16, Vec::new())).collect();
        let mut pairs = HashSet::new();
        for pile in 1..=preperiod + period {
            let value = values[pile];
            let remainder = (pile % period) as u32;
            // A pair of the first period may be listed twice, which does no harm.
            if pile <= period || value != values[pile - period] && pairs.insert((remainder, value))
            {
                let (pile, parts) = (pile as u32, &mut groups[usize::from(value)].1);
                parts.push(FirstPart { pile, remainder });
            }
        }
        groups.retain(|(_, parts)| !parts.is_empty());
        groups.sort_by_key(|(_, parts)| parts[0].pile);

        let cycle = values[preperiod.next_multiple_of(period)..][..2 * period].to_vec();
        let mut is_in_cycle = vec![false; span];
        cycle
            .iter()
            .for_each(|&value| is_in_cycle[usize::from(value)] = true);
        let mut first_parts = FirstParts {
            period: proved.period,
            cycle,
            is_in_cycle,
            groups,
            listed: Vec::new(),
        };
        if period <= (MAX_LISTING_STEPS / (period + pairs.len())).min(MAX_LISTED / span) {
            let answers = (0..period).flat_map(|total| first_parts.list(total));
            first_parts.listed = answers.collect();
        }
        first_parts
    }

    /// The smallest part that gives `target`, if the rest of `total` is taken to be periodic.
    #[inline]
    pub(super) fn find(&self, total: u64, target: u16) -> Option<u64> {
        let total = (total % self.period) as usize;
        let span = self.is_in_cycle.len();
        if usize::from(target) >= span {
            return None;
        }
        let part = match self.listed.get(total * span + usize::from(target)) {
            Some(&part) => Some(part).filter(|&part| part != 0),
            // Try small bounds first. The first group may have no such split, and would be scanned
            // to its end though a later group has a small part.
            None => [1 << 6, 1 << 10, 1 << 14, u32::MAX]
                .into_iter()
                .find_map(|bound| self.find_below(bound, total, target)),
        };
        part.map(u64::from)
    }

    /// The smallest part below `bound` that gives `target`. Here and below, `total` is a remainder by
    /// the period.
    fn find_below(&self, bound: u32, total: usize, target: u16) -> Option<u32> {
        let mut least = bound;
        for (value, parts) in &self.groups {
            if parts[0].pile >= least {
                break;
            }
            if self.is_in_cycle[usize::from(value ^ target)] {
                let mut parts = parts.iter().take_while(|part| part.pile < least);
                let found = parts.find(|part| self.other(total, part) == value ^ target);
                least = found.map_or(least, |part| part.pile);
            }
        }
        (least < bound).then_some(least)
    }

    /// The smallest part for each target, or 0 where there is none.
    fn list(&self, total: usize) -> Vec<u32> {
        let mut firsts = vec![0; self.is_in_cycle.len()];
        for (value, parts) in &self.groups {
            for part in parts {
                let first = &mut firsts[usize::from(value ^ self.other(total, part))];
                if *first == 0 || part.pile < *first {
                    *first = part.pile;
                }
            }
        }
        firsts
    }

    /// The value of the other pile of a split.
    fn other(&self, total: usize, part: &FirstPart) -> u16 {
        self.cycle[self.period as usize + total - part.remainder as usize]
    }
}
