//! `--stats`

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::Result;

use super::values::Values;
use crate::game::Statistics;

/// The names are those of the JSON fields.
#[derive(serde::Serialize)]
pub(super) struct Stats<'a> {
    game: &'a str,
    from: u64,
    upto: u64,
    max_value: u128,
    max_at: u64,
    zeros: u64,
    last_zero: Option<u64>,
    mask: Option<u16>,
    rare: Option<u64>,
    last_rare: Option<u64>,
}

impl Stats<'_> {
    pub(super) fn gather(
        mut values: Values,
        heaps: RangeInclusive<u64>,
        game: &str,
    ) -> Result<Stats<'_>> {
        let mut statistics = Statistics::default();
        for heap in heaps.clone() {
            statistics.add(heap, values.get(heap)?);
        }
        let (max_value, max_at) = statistics.max().unwrap_or_default();
        let (zeros, (mask, rare)) = (statistics.zeros(), statistics.sparse_space().unzip());
        Ok(Stats {
            game,
            from: *heaps.start(),
            upto: *heaps.end(),
            max_value,
            max_at,
            zeros: zeros.count,
            last_zero: zeros.last,
            mask,
            rare: rare.map(|rare| rare.count),
            last_rare: rare.and_then(|rare| rare.last),
        })
    }
}

impl fmt::Display for Stats<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let last = |heap: Option<u64>| {
            heap.map_or(String::new(), |heap| format!(", the last at heap {heap}"))
        };
        writeln!(f, "heaps          {} to {}", self.from, self.upto)?;
        writeln!(
            f,
            "largest value  {}, first at heap {}",
            self.max_value, self.max_at
        )?;
        writeln!(f, "zeros          {}{}", self.zeros, last(self.last_zero))?;
        match self.mask.zip(self.rare) {
            Some((mask, rare)) => {
                writeln!(f, "mask           {mask}, or {mask:b} in binary")?;
                writeln!(f, "rare heaps     {rare}{}", last(self.last_rare))
            }
            None => writeln!(
                f,
                "mask           none, as the values need more than 16 bits"
            ),
        }
    }
}
