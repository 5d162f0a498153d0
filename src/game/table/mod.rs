//! Games with no closed form: a table of Grundy values that grows until it has a proved period.

mod mex;
mod mirror;
mod period;
mod rules;
mod sparse;
#[cfg(test)]
mod tests;

use self::mex::{Extend, Mex};
pub(crate) use self::period::Period;
use self::period::Wrap;
pub(crate) use self::rules::TakeAndBreak;
use super::heap::{HeapGame, Leaves};
use crate::error::{CaseError, LimitError};
use crate::kernel::Kernel;

/// No limit can be set higher: the table would take over 2 GiB.
pub(crate) const HIGHEST_LIMIT: u64 = 1 << 30;
/// The work, about half a second's, spent seeking a period for a heap past the default limit.
const QUICK_SEARCH: u64 = 1 << 30;

pub(crate) struct Table {
    rules: TakeAndBreak,
    kernel: Kernel,
    /// The limit that the user chose, if any.
    limit: Option<u64>,
    values: Vec<u16>,
    mex: Mex,
    /// The length at which to try a proof and a new mask. It does not depend on what was asked.
    next_review: usize,
    wrap: Option<Wrap>,
}

impl Table {
    pub(crate) fn new(rules: TakeAndBreak, kernel: Kernel, limit: Option<u64>) -> Table {
        Table {
            rules,
            kernel,
            limit,
            values: vec![0],
            mex: Mex::new(),
            next_review: 64,
            wrap: None,
        }
    }

    /// The largest heap to tabulate.
    pub(crate) fn limit(&self) -> u64 {
        let is_cheap = !self.rules.splits() && self.rules.leaving_one.len() <= 64;
        self.limit
            .unwrap_or(if is_cheap { 1 << 24 } else { 1 << 20 })
            .min(HIGHEST_LIMIT)
    }

    /// Tabulates up to `heap`, or until there is a proof.
    pub(crate) fn seek_period(&mut self, heap: u64) -> Result<Option<Period>, LimitError> {
        self.grow(heap, u64::MAX)?;
        Ok(self.wrap.map(|wrap| wrap.proved))
    }

    /// Stops early on a proof, or once `max_work` has been done in all.
    fn grow(&mut self, heap: u64, max_work: u64) -> Result<(), LimitError> {
        let limit = self.limit() as usize;
        let goal = heap.min(limit as u64) as usize + 1;
        while self.wrap.is_none() && self.values.len() < goal && self.mex.work < max_work {
            let len = goal.min(self.next_review);
            let too_large = LimitError::Table {
                heap: len as u64 - 1,
            };
            self.values
                .try_reserve(len - self.values.len())
                .map_err(|_| too_large)?;
            let Table {
                mex, rules, values, ..
            } = self;
            self.kernel
                .run(Extend {
                    mex,
                    rules,
                    values,
                    len,
                    max_work,
                })
                .ok_or(too_large)?;
            if self.values.len() == self.next_review || self.values.len() > limit {
                self.review().ok_or(too_large)?;
            }
        }
        Ok(())
    }

    /// Fails if memory runs out.
    fn review(&mut self) -> Option<()> {
        self.next_review += self.next_review / 4;
        if let Some(proved) = period::prove(&self.rules, &self.values) {
            let wrap = Wrap::new(proved);
            let len = wrap.table_len() as usize;
            self.values
                .try_reserve(len.saturating_sub(self.values.len()))
                .ok()?;
            for heap in self.values.len()..len {
                self.values.push(self.values[heap - proved.period as usize]);
            }
            self.wrap = Some(wrap);
        } else if self.rules.splits() {
            self.mex.refit();
        }
        Some(())
    }

    /// The first split of `total` that has the value `target`.
    fn split(&self, total: u64, target: u128) -> Option<[u64; 2]> {
        // Past one period, the pairs of values repeat.
        let distinct = self
            .wrap
            .map_or(u64::MAX, |wrap| wrap.proved.preperiod + wrap.proved.period);
        let parts = 1..=self.rules.largest_part(total).min(distinct);
        parts
            .map(|part| [part, total - part])
            .find(|parts| self.xor(parts) == target)
    }
}

impl HeapGame for Table {
    fn value(&self, heap: u64) -> u128 {
        self.xor(&[heap])
    }

    #[inline]
    fn xor(&self, heaps: &[u64]) -> u128 {
        let xor = match self.wrap {
            Some(wrap) => heaps
                .iter()
                .fold(0, |xor, &heap| xor ^ self.values[wrap.index(heap)]),
            None => heaps
                .iter()
                .fold(0, |xor, &heap| xor ^ self.values[heap as usize]),
        };
        xor.into()
    }

    fn allows(&self, heap: u64, leaves: Leaves) -> bool {
        self.rules.allows(heap, leaves)
    }

    fn reach(&self, heap: u64, target: u128) -> Option<Leaves> {
        let whole = self
            .rules
            .remainders(heap)
            .find(|&left| self.value(left) == target);
        let split = || {
            self.rules
                .totals(heap)
                .filter_map(|total| self.split(total, target))
                .min()
        };
        whole.map(Leaves::One).or_else(|| split().map(Leaves::Two))
    }

    fn ways_to_reach(&self, heap: u64, target: u128) -> u64 {
        self.rules
            .remainders(heap)
            .filter(|&left| self.value(left) == target)
            .count() as u64
    }

    fn largest_known(&self) -> u64 {
        if self.wrap.is_some() {
            u64::MAX
        } else {
            self.values.len() as u64 - 1
        }
    }

    fn learn(&mut self, heap: u64) -> Result<(), CaseError> {
        let limit = self.limit();
        if heap <= limit {
            self.grow(heap, u64::MAX)?;
        } else if self.rules.has_period_test() {
            self.grow(
                limit,
                if self.limit.is_some() {
                    u64::MAX
                } else {
                    QUICK_SEARCH
                },
            )?;
        }
        if heap <= self.largest_known() {
            Ok(())
        } else {
            Err(LimitError::Heap { heap, limit }.into())
        }
    }
}
