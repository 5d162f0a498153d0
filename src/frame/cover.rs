//! Grows the Grundy table as piles need it, in input order, so that the hot loops never have to.

use std::ops::Range;

use super::{Framer, Pass};
use crate::error::{Cause, InputError};

impl Framer<'_> {
    /// Grows the Grundy table for each of `piles` that is past it.
    pub(super) fn cover(
        &self,
        pass: &mut Pass<'_>,
        mut piles: Range<usize>,
    ) -> Result<(), InputError> {
        loop {
            let index = self.covered_until(pass, piles.start);
            if index >= piles.end {
                return Ok(());
            }
            let covered = self.rules.cover(pass.numbers[index]);
            covered
                .map_err(|limit| self.error(pass.scanned.place_of(index), Cause::Limit(limit)))?;
            piles.start = index + 1;
        }
    }

    /// The index of the first number from `from` that may be past the Grundy table.
    pub(super) fn covered_until(&self, pass: &mut Pass<'_>, from: usize) -> usize {
        if pass.covered_until <= from {
            let beyond = match self.rules.read().covered() {
                u64::MAX => None,
                covered => pass.numbers[from..]
                    .iter()
                    .position(|&number| number > covered),
            };
            pass.covered_until = beyond.map_or(pass.numbers.len(), |offset| from + offset);
        }
        pass.covered_until
    }
}
