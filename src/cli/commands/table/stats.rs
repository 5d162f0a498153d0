//! `--stats`

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use super::sources::Values;
use crate::game::{Heaps, Period, Statistics};

/// More heaps than this would take minutes to look at.
const MAX_HEAPS: u64 = 1 << 35;

/// The names are those of the JSON fields.
#[derive(serde::Serialize)]
pub(super) struct Stats<'a> {
    game: &'a str,
    from: u64,
    upto: u64,
    max_value: u128,
    max_at: u64,
    zeros: u128,
    last_zero: Option<u64>,
    mask: Option<u16>,
    rare: Option<u128>,
    last_rare: Option<u64>,
}

impl Stats<'_> {
    pub(super) fn gather(
        mut values: Values,
        heaps: RangeInclusive<u64>,
        game: &str,
    ) -> Result<Stats<'_>> {
        let (first, last) = (*heaps.start(), *heaps.end());
        // Each heap of one period stands for all the later ones with its remainder.
        let Period { preperiod, period } = values.proved_period().unwrap_or(Period {
            preperiod: u64::MAX,
            period: 1,
        });
        let last_seen = last.min(first.max(preperiod).saturating_add(period - 1));
        ensure!(
            last_seen - first < MAX_HEAPS,
            "--stats looks at no more than {MAX_HEAPS} heaps, and this game has no period that is so short"
        );
        let mut statistics = Statistics::default();
        for heap in first..=last_seen {
            let repeats = if heap < preperiod {
                0
            } else {
                (last - heap) / period
            };
            let alike = Heaps {
                count: u128::from(repeats) + 1,
                last: Some(heap + repeats * period),
            };
            statistics.add(heap, values.get(heap)?, alike);
        }
        let (max_value, max_at) = statistics.max().unwrap_or_default();
        let zeros = statistics.zeros();
        let (mask, rare) = statistics.sparse_space().unzip();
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
