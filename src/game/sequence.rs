//! Subtraction games with infinitely many amounts, such as the primes.

use std::iter::successors;

use super::rules::{Leaves, PileGame};
use super::table::{Table, TakeAndBreak, check_table_limit};
use super::table_limit_or_default;
use crate::error::CaseError;
use crate::kernel::Kernel;

/// The factor by which each table reaches further than the one before, at least.
const GROWTH: u64 = 16;

/// The amounts that a move may take.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Sequence {
    Primes,
    Squares,
    Fibonacci,
    PowersOfTwo,
}

impl Sequence {
    /// The amounts up to `max`, in increasing order.
    pub(super) fn up_to(self, max: u64) -> Vec<u64> {
        let fibonacci = successors(Some((1, 2)), |&(this, next)| Some((next, this + next)));
        let amounts: &mut dyn Iterator<Item = u64> = match self {
            Sequence::Primes => return primes(max as usize),
            Sequence::Squares => &mut (1..).map(|root| root * root),
            Sequence::Fibonacci => &mut fibonacci.map(|(this, _)| this),
            Sequence::PowersOfTwo => &mut (0..).map(|power| 1 << power),
        };
        amounts.take_while(|&amount| amount <= max).collect()
    }
}

/// The primes up to `max`, by the sieve of Eratosthenes.
fn primes(max: usize) -> Vec<u64> {
    let mut is_composite = vec![false; max + 1];
    for factor in 2..=max.isqrt() {
        if !is_composite[factor] {
            let multiples = is_composite[factor * factor..].iter_mut().step_by(factor);
            multiples.for_each(|multiple| *multiple = true);
        }
    }
    (2..=max as u64)
        .filter(|&number| !is_composite[number as usize])
        .collect()
}

/// The table of a [`Sequence`]'s game.
///
/// A pile's value depends only on the amounts up to its size, so this tabulates the finite game of the
/// amounts up to `bound`. A period of that game proves nothing past `bound`.
pub(super) struct SequenceTable {
    sequence: Sequence,
    kernel: Kernel,
    /// The largest pile to tabulate.
    limit: u64,
    /// The number up to which `table` has all the amounts.
    bound: u64,
    table: Table,
}

impl SequenceTable {
    pub(super) fn new(sequence: Sequence, kernel: Kernel, limit: Option<u64>) -> SequenceTable {
        let table = Table::new(TakeAndBreak::subtraction(Vec::new()), kernel, Some(0), None);
        SequenceTable {
            sequence,
            kernel,
            limit: table_limit_or_default(limit),
            bound: 0,
            table,
        }
    }
}

impl PileGame for SequenceTable {
    fn value(&self, pile: u64) -> u128 {
        self.table.value(pile)
    }

    fn xor(&self, piles: &[u64]) -> u128 {
        self.table.xor(piles)
    }

    fn allows(&self, pile: u64, leaves: Leaves) -> bool {
        self.table.allows(pile, leaves)
    }

    fn reach(&self, pile: u64, target: u128) -> Option<Leaves> {
        self.table.reach(pile, target)
    }

    fn ways_to_reach(&self, pile: u64, target: u128) -> u64 {
        self.table.ways_to_reach(pile, target)
    }

    fn covered(&self) -> u64 {
        self.table.covered().min(self.bound)
    }

    fn cover(&mut self, pile: u64) -> Result<(), CaseError> {
        check_table_limit(pile, self.limit)?;
        if pile > self.bound {
            // The table starts over, so the amounts are listed far ahead of need.
            self.bound = (pile.next_power_of_two() * GROWTH).min(self.limit);
            if self.bound * GROWTH > self.limit {
                self.bound = self.limit;
            }
            let rules = TakeAndBreak::subtraction(self.sequence.up_to(self.bound));
            self.table = Table::new(rules, self.kernel, Some(self.bound), None);
        }
        self.table.cover(pile)
    }
}
