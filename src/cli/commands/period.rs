//! `grundy period`

use anyhow::Result;

use super::Status;
use super::table::{STEP, game_with_table};
use crate::cli::options::{self, ScriptOptions};
use crate::cli::output::print;
use crate::cli::progress::{Progress, Unit};
use crate::game::PeriodTest;
use crate::game::table::{Period, Table};

/// Prove that a game's Grundy values repeat; exit 1 if no proof is found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy period kayles")]
pub(in crate::cli) struct Args {
    /// A game, such as kayles, 0.77 or sub:1,3,4 (see `grundy list`)
    game: String,

    /// The last heap to look at [default: 1048576, or 16777216 with no splits and at most 64 moves]
    #[arg(long, value_name = "N", value_parser = options::parse_table_limit)]
    upto: Option<u64>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    script: ScriptOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let (mut looked, mut proved) = (0, None);
        let obstacle = match game_with_table(&self.game, &self.script)?
            .abilities()
            .period_test
        {
            PeriodTest::Known(period) => {
                proved = Some(period);
                None
            }
            PeriodTest::Search(rules) => {
                (looked, proved) = seek(Table::new(rules.clone(), options::kernel()?, self.upto))?;
                None
            }
            PeriodTest::None(reason) => Some(reason),
        };
        let text = if self.json {
            let (preperiod, period) = proved
                .map(|proved: Period| (proved.preperiod, proved.period))
                .unzip();
            serde_json::json!({ "game": self.game, "proved": proved.is_some(), "preperiod": preperiod, "period": period, "upto": looked }).to_string()
        } else {
            match (proved, obstacle, self.upto) {
                (Some(Period { preperiod, period }), ..) => {
                    format!("preperiod {preperiod}, period {period}")
                }
                (None, None, _) => {
                    format!("no period proved up to heap {looked}; raise --upto to look further")
                }
                (None, Some(obstacle), Some(upto)) => {
                    format!("no period proved up to heap {upto} or beyond: {obstacle}")
                }
                (None, Some(obstacle), None) => {
                    format!("no period proved up to any heap: {obstacle}")
                }
            }
        };
        print(text + "\n")?;
        Ok(if proved.is_some() {
            Status::SUCCESS
        } else {
            Status::NEGATIVE
        })
    }
}

/// Returns how far it looked, and what it proved.
fn seek(mut table: Table) -> Result<(u64, Option<Period>)> {
    let progress = Progress::start(Unit::Of("heaps"), Some(table.limit()));
    let mut heap = 0;
    loop {
        heap = table.limit().min(heap + STEP);
        let proved = table.seek_period(heap)?;
        if proved.is_some() || heap == table.limit() {
            return Ok((heap, proved));
        }
        progress.set(heap);
    }
}
