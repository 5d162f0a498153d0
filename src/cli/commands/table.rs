//! `grundy table`

use std::io::{self, BufWriter, Write};

use anyhow::{Result, bail, ensure};

use super::Status;
use crate::cli::options::{self, ScriptOptions};
use crate::cli::output::Output;
use crate::cli::progress::{Progress, Unit};
use crate::cli::units;
use crate::game::Game;
use crate::game::table::HIGHEST_LIMIT;

/// The heaps to tabulate between two looks at the progress line.
pub(super) const STEP: u64 = 1024;

/// Print the Grundy value of each heap
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy table kayles --upto 12")]
pub(in crate::cli) struct Args {
    /// A game, such as kayles, 0.77 or sub:1,3,4 (see `grundy list`)
    game: String,

    /// The last heap; for stones, the last distance from the last pile
    #[arg(long, value_name = "N", value_parser = units::parse_number)]
    upto: u64,

    #[command(flatten)]
    script: ScriptOptions,
}

/// The game of this name, if its heaps have values of their own.
pub(super) fn game_with_table(name: &str, script: &ScriptOptions) -> Result<Game> {
    let game = script.problem(name)?.heap_game()?;
    match game.abilities().no_table {
        Some(reason) => bail!(reason),
        None => Ok(game),
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let game = game_with_table(&self.game, &self.script)?;
        let abilities = game.abilities();
        ensure!(
            self.upto <= abilities.last_table_entry,
            "this game has at most {} piles, so --upto must be less",
            abilities.max_piles
        );
        let mut rules = game.rules(
            options::kernel()?,
            Some(self.upto).filter(|&upto| upto <= HIGHEST_LIMIT),
        );
        ensure!(
            self.upto <= HIGHEST_LIMIT || rules.cover(self.upto).is_ok(),
            "--upto may be at most {HIGHEST_LIMIT} for a game with no proved period"
        );

        let output = Output::stdout()?;
        let progress = Progress::unless(output.is_terminal(), Unit::Of("heaps"), Some(self.upto));
        let mut writer = BufWriter::with_capacity(1 << 16, output);
        for heap in 0..=self.upto {
            if heap % STEP == 0 {
                progress.set(heap);
                rules.cover(self.upto.min(heap + (STEP - 1)))?;
            }
            let value = rules.table_value(heap);
            write_row(&mut writer, heap, value).map_err(|error| writer.get_ref().failure(error))?;
        }
        writer
            .flush()
            .map(|()| Status::SUCCESS)
            .map_err(|error| writer.get_ref().failure(error))
    }
}

fn write_row(writer: &mut impl Write, heap: u64, value: u128) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    writer.write_all(digits.format(heap).as_bytes())?;
    writer.write_all(b"\t")?;
    writer.write_all(digits.format(value).as_bytes())?;
    writer.write_all(b"\n")
}
