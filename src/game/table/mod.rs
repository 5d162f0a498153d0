//! The Grundy values of a game without a formula, in a table that grows until a period is proved.
//!
//! ```text
//! until the table reaches the pile, has a period, or is at its limit:
//!     add values, by `splits` if a move can split a pile, or else by `unsplit`
//!     each time it has grown by a quarter, try to prove a period (`period`)
//! ```
//!
//! With a period, any pile maps to one in the table, and `first_parts` finds its winning split.

mod first_parts;
mod period;
mod rules;
mod sets;
mod sieve;
mod sparse;
mod split_mex;
mod splits;
#[cfg(test)]
mod tests;
mod unsplit;

use std::collections::TryReserveError;
use std::sync::OnceLock;

use self::first_parts::FirstParts;
use self::period::PeriodicIndex;
pub(crate) use self::rules::TakeAndBreak;
pub(crate) use self::sparse::RareMask;
use self::splits::Splits;
pub(crate) use self::splits::{Background, SieveJob};
use self::unsplit::Unsplit;
use super::Period;
use super::rules::{Leaves, PileGame};
use crate::error::CaseError;
use crate::kernel::{Kernel, with_lanes};

/// The work after which the search for a period gives up on a pile past the default limit. It is
/// about a second's. The unit of work is the *mark*, which is noting the value of one move.
const QUICK_SEARCH: u64 = 1 << 31;

/// How the next values are computed.
enum Method {
    Unsplit(Box<Unsplit>),
    Splits(Box<Splits>),
    /// No more values are computed, since a period is proved or the next value needs more than 16
    /// bits.
    Stopped,
}

/// One game's Grundy values, from pile 0 up.
pub(crate) struct Table {
    rules: TakeAndBreak,
    kernel: Kernel,
    /// The largest pile to tabulate.
    limit: u64,
    /// The work after which the search for a period gives up.
    max_work: u64,
    values: Vec<u16>,
    method: Method,
    /// The length at which to try to prove a period, and to choose a new mask. It does not depend
    /// on which piles were asked for.
    next_checkpoint: usize,
    periodic: Option<PeriodicIndex>,
    /// The index of a periodic game's splits. It is built when a move is first asked for.
    first_parts: OnceLock<FirstParts>,
    /// The last pile at the first checkpoint that was past `max_work` with no proof.
    gave_up_at: Option<u64>,
}

impl Table {
    /// Creates an empty table. If the user has set a `limit`, the search for a period does not give
    /// up before it.
    pub(crate) fn new(
        rules: TakeAndBreak,
        kernel: Kernel,
        limit: Option<u64>,
        background: Option<Box<dyn Background>>,
    ) -> Table {
        let is_quick = limit.is_none() && rules.has_period_test();
        Table {
            method: if rules.splits() {
                Method::Splits(Box::new(Splits::new(background)))
            } else {
                Method::Unsplit(Box::new(Unsplit::new(&rules)))
            },
            limit: limit.unwrap_or(rules.default_limit()).min(HIGHEST_LIMIT),
            max_work: if is_quick { QUICK_SEARCH } else { u64::MAX },
            rules,
            kernel,
            values: vec![0],
            next_checkpoint: 64,
            periodic: None,
            first_parts: OnceLock::new(),
            gave_up_at: None,
        }
    }

    /// Tabulates up to `pile` or the next checkpoint, whichever comes first.
    fn extend(&mut self, pile: u64) -> Result<(), CaseError> {
        let len = (pile as usize + 1).min(self.next_checkpoint);
        let last = len as u64 - 1;
        let no_memory = |_| CaseError::TableMemory { pile: last };
        let (rules, values) = (&self.rules, &mut self.values);
        values.try_reserve(len - values.len()).map_err(no_memory)?;
        match &mut self.method {
            Method::Unsplit(unsplit) => {
                with_lanes!(self.kernel, lanes => unsplit.extend(lanes, rules, values, len))
            }
            Method::Splits(splits) => splits.extend(self.kernel, rules, values, len),
            Method::Stopped => {}
        }
        if self.values.len() < len {
            self.method = Method::Stopped;
            let pile = self.values.len() as u64;
            return Err(CaseError::TableValue { pile });
        }
        if len == self.next_checkpoint || len as u64 > self.limit {
            self.checkpoint().map_err(no_memory)?;
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<(), TryReserveError> {
        self.next_checkpoint += self.next_checkpoint / 4;
        if let Some(proved) = period::prove(&self.rules, &self.values) {
            return self.use_period(proved);
        }
        let work = match &mut self.method {
            Method::Unsplit(unsplit) => unsplit.work(),
            Method::Splits(splits) => {
                splits.refit();
                splits.work()
            }
            Method::Stopped => 0,
        };
        let pile = self.values.len() as u64 - 1;
        if work > self.max_work && pile < self.limit {
            self.gave_up_at.get_or_insert(pile);
        }
        Ok(())
    }

    fn use_period(&mut self, proved: Period) -> Result<(), TryReserveError> {
        let periodic = PeriodicIndex::new(proved);
        let len = periodic.table_len() as usize;
        self.values
            .try_reserve(len.saturating_sub(self.values.len()))?;
        for pile in self.values.len()..len {
            self.values.push(self.values[pile - proved.period as usize]);
        }
        self.method = Method::Stopped;
        self.periodic = Some(periodic);
        Ok(())
    }

    /// The first split of `total` that has the value `target`.
    #[inline]
    fn split(&self, total: u64, target: u128) -> Option<[u64; 2]> {
        let target = u16::try_from(target).ok()?;
        let largest = self.rules.largest_part(total);
        let part = match self.periodic {
            Some(periodic) if total >= self.values.len() as u64 => {
                let index = || FirstParts::new(&self.values, periodic.proved);
                self.first_parts.get_or_init(index).find(total, target)
            }
            _ => first_parts::search(&self.values[..total as usize], target),
        };
        part.filter(|&part| part <= largest)
            .map(|part| [part, total - part])
    }
}

impl PileGame for Table {
    fn value(&self, pile: u64) -> u128 {
        self.xor(&[pile])
    }

    #[inline]
    fn xor(&self, piles: &[u64]) -> u128 {
        let (values, piles) = (&self.values, piles.iter());
        let xor = match self.periodic {
            Some(periodic) => piles.fold(0, |xor, &pile| xor ^ values[periodic.index(pile)]),
            None => piles.fold(0, |xor, &pile| xor ^ values[pile as usize]),
        };
        xor.into()
    }

    fn allows(&self, pile: u64, leaves: Leaves) -> bool {
        self.rules.allows(pile, leaves)
    }

    fn reach(&self, pile: u64, target: u128) -> Option<Leaves> {
        if target == 0 && self.rules.clears(pile) {
            return Some(Leaves::One(0));
        }
        let whole = (self.rules.nonempty_remainders(pile)).find(|&left| self.value(left) == target);
        let split = |total| self.split(total, target);
        let first_split = || self.rules.totals(pile).filter_map(split).min();
        (whole.map(Leaves::One)).or_else(|| first_split().map(Leaves::Two))
    }

    fn ways_to_reach(&self, pile: u64, target: u128) -> u64 {
        let lefts = self.rules.remainders(pile);
        lefts.filter(|&left| self.value(left) == target).count() as u64
    }

    fn covered(&self) -> u64 {
        match (self.periodic, self.gave_up_at) {
            (None, _) => self.values.len() as u64 - 1,
            (Some(_), None) => u64::MAX,
            // The search had given up, and only a later request within the limit led to this proof.
            // Using it past the limit would make answers depend on the order of the requests.
            (Some(_), Some(_)) => self.limit,
        }
    }

    fn cover(&mut self, pile: u64) -> Result<(), CaseError> {
        let limit = self.limit;
        while self.covered() < pile.min(limit)
            && (pile <= limit || self.rules.has_period_test() && self.gave_up_at.is_none())
        {
            self.extend(pile.min(limit))?;
        }
        match self.gave_up_at {
            _ if pile <= self.covered() => Ok(()),
            Some(searched) => Err(CaseError::QuickSearch {
                pile,
                limit,
                searched,
            }),
            None if self.rules.has_period_test() => Err(CaseError::PastTable { pile, limit }),
            None => check_table_limit(pile, limit),
        }
    }

    fn proved_period(&self) -> Option<Period> {
        self.periodic.map(|periodic| periodic.proved)
    }
}

/// The highest limit that a user may set. A longer table would take over 2 GiB.
pub(crate) const HIGHEST_LIMIT: u64 = 1 << 30;

/// The table limit for a game whose table is slow to build, and has no period to prove.
pub(crate) fn table_limit_or_default(limit: Option<u64>) -> u64 {
    limit.unwrap_or(1 << 20).min(HIGHEST_LIMIT)
}

/// Fails if a pile is past the table limit, in a game that has no period to prove.
pub(crate) fn check_table_limit(pile: u64, limit: u64) -> Result<(), CaseError> {
    if pile > HIGHEST_LIMIT {
        return Err(CaseError::PastAnyTable(pile));
    } else if pile > limit {
        return Err(CaseError::PastTable { pile, limit });
    }
    Ok(())
}
