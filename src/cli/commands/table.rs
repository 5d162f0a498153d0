//! `grundy table`

use std::io::{self, BufWriter, Write};

use anyhow::{Result, bail, ensure};

use super::Status;
use crate::Problem;
use crate::cli::options;
use crate::cli::output::Output;
use crate::cli::progress::{Progress, Unit};
use crate::game::table::HIGHEST_LIMIT;
use crate::game::{Game, stones};

/// The heaps to tabulate between two looks at the progress line.
pub(super) const STEP: u64 = 1024;

/// Print the Grundy value of each heap
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy table kayles --upto 12")]
pub(in crate::cli) struct Args {
    /// A game, such as kayles, 0.77 or sub:1,3,4 (see `grundy list`)
    game: String,

    /// The last heap; for stones, the last distance from the last pile
    #[arg(long, value_name = "N")]
    upto: u64,
}

/// The game of this name, if its heaps have values of their own.
pub(super) fn game_with_table(name: &str) -> Result<Game> {
    match name.parse::<Problem>()?.game {
        Game::MisereNim => {
            bail!("misere-nim has no table of its own: its positions have no Grundy value")
        }
        Game::Staircase => {
            bail!("staircase has no table of its own: it is nim on every second pile")
        }
        game => Ok(game),
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let game = game_with_table(&self.game)?;
        let is_stones = game == Game::Stones;
        ensure!(
            !is_stones || self.upto < stones::MAX_PILES as u64,
            "stones has at most {} piles, so --upto must be less",
            stones::MAX_PILES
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
            let value = if is_stones {
                stones::value_at(heap as usize).into()
            } else {
                rules.sum(&[heap])
            };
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
