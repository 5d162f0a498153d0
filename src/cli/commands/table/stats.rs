//! `--stats`

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use super::sources::Values;
use crate::cli::excerpt;
use crate::game::{Heaps, Statistics};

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
        let (first, last) = heaps.into_inner();
        // Each heap of one period stands for all the later ones with its remainder.
        let proved = values.proved_period();
        let (preperiod, period) = proved.map_or((u64::MAX, 1), |it| (it.preperiod, it.period));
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
            from: first,
            upto: last,
            max_value,
            max_at,
            zeros: zeros.count,
            last_zero: zeros.last,
            mask,
            rare: rare.map(|rare| rare.count),
            last_rare: rare.and_then(|rare| rare.last),
        })
    }

    pub(super) fn text(&self) -> String {
        let last = |heap: Option<u64>| {
            heap.map_or(String::new(), |heap| format!(", the last at heap {heap}"))
        };
        let (value, heap) = (self.max_value, self.max_at);
        let mut rows = format!("heaps\t{} to {}\n", self.from, self.upto);
        rows += &format!("largest value\t{value}, first at heap {heap}\n");
        rows += &format!("zeros\t{}{}\n", self.zeros, last(self.last_zero));
        if let Some((mask, rare)) = self.mask.zip(self.rare) {
            rows += &format!("mask\t{mask}, or {mask:b} in binary\n");
            rows += &format!("rare heaps\t{rare}{}\n", last(self.last_rare));
        } else {
            rows += "mask\tnone, as the values need more than 16 bits\n";
        }
        excerpt::align(&rows, tabwriter::Alignment::Left)
    }
}
