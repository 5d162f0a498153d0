//! The options that replace a judge's limits on piles and cases.

use anyhow::{Result, ensure};

use crate::Problem;
use crate::cli::units;
use crate::format::{FieldType, RangeEnd, Ranges};

#[derive(clap::Args)]
#[command(next_help_heading = "Limits (the default is the judge's)")]
pub(in crate::cli) struct LimitOptions {
    /// The smallest pile
    #[arg(long, value_name = "N", value_parser = units::parse_number)]
    min_heap: Option<u64>,

    /// The largest pile
    #[arg(long, value_name = "N", value_parser = units::parse_number)]
    max_heap: Option<u64>,

    /// The fewest piles in a case
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>)]
    min_piles: Option<u64>,

    /// The most piles in a case
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>)]
    max_piles: Option<u64>,

    /// The most cases in an input
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>)]
    pub(in crate::cli) max_cases: Option<u64>,
}

impl LimitOptions {
    pub(in crate::cli) fn apply(&self, mut problem: Problem) -> Result<Problem> {
        // No coin stands on cell 0.
        let has_cells = (problem.fixed_game()).is_some_and(|game| game.abilities().has_cells);
        let min_heap = self.min_heap.map(|heap| heap.max(has_cells.into()));
        let Problem {
            layout,
            limits,
            piles,
            ..
        } = &mut problem;
        limits.max_cases = self.max_cases.unwrap_or(limits.max_cases);
        for &field in &*piles {
            if self.min_heap.or(self.max_heap).is_none() {
                break;
            }
            let field_type = layout.field_type(field);
            let name = layout.name(field);
            let is_of_graph = limits.graph.is_some_and(|graph| graph.has_field(field));
            ensure!(
                !is_of_graph
                    && !matches!(field_type, FieldType::Word(_))
                    && layout.word_length(field).is_none(),
                "--min-heap and --max-heap cannot change `{name}`; use --limit"
            );
            let end = |heap: u64| RangeEnd::Number(heap.saturating_add(field_type.zero()));
            let limit = &mut limits.fields[field];
            limit.low = min_heap.map_or(limit.low, end);
            limit.high = self.max_heap.map_or(limit.high, end);
            let (least, most) = limit.numbers().into_inner();
            let [least, most] = [least, most].map(|end| field_type.integer(end));
            ensure!(
                least <= most,
                "no pile fits: --min-heap is {least} and --max-heap is {most}"
            );
        }
        let counts: Vec<_> = piles
            .iter()
            .filter_map(|&field| layout.length_field(field))
            .collect();
        ensure!(
            self.min_piles.or(self.max_piles).is_none() || !counts.is_empty(),
            "--{}-piles has nothing to change: no field of this problem counts its piles",
            if self.min_piles.is_some() {
                "min"
            } else {
                "max"
            }
        );
        for field in counts {
            let limit = &mut limits.fields[field];
            limit.low = self.min_piles.map_or(limit.low, RangeEnd::Number);
            limit.high = self.max_piles.map_or(limit.high, RangeEnd::Number);
            let (least, most) = limit.numbers().into_inner();
            ensure!(
                least <= most || self.min_piles.is_none(),
                "no case fits: --min-piles is {least} and --max-piles is {most}"
            );
            ensure!(
                least <= most,
                "--max-piles must be at least {least}, the fewest that this problem allows"
            );
            // A cap on all piles together must not forbid what the options allow.
            let needed = self
                .max_cases
                .unwrap_or(1)
                .saturating_mul(least)
                .max(self.max_piles.unwrap_or(0));
            limit.total = limit.total.map(|total| total.max(needed));
        }
        Ranges::implied(layout, limits)?;
        Ok(problem)
    }
}
