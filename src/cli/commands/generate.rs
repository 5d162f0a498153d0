//! `grundy gen`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use crate::cli::messages::{self, Status};
use crate::cli::options::{SelectionOptions, fresh_seed};
use crate::cli::output::Output;
use crate::cli::problem::{LimitOptions, ProblemOptions};
use crate::cli::progress::{self, Unit};
use crate::cli::units;
use crate::{Generated, Generator, Solver};

/// The smallest share of wins, and of losses, in tenths, that gets no warning.
const MIN_TENTHS: u64 = 3;
/// The size past which an output gets a note, if neither `--cases` nor `--size` asked for so much.
const SURPRISING_SIZE: u64 = 16 << 20;

/// Write a random valid input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy gen nim --cases 5 --seed 1 --max-heap 20")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// Write this many cases [default: 100, within the judge's limits]
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>)]
    cases: Option<u64>,

    /// Write about this much, such as 2G, in as many cases as it takes
    #[arg(long, value_parser = units::parse_size, conflicts_with = "cases")]
    size: Option<u64>,

    /// The seed that fixes the output [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    selection: SelectionOptions,

    /// Threads to use; the output does not depend on them [default: one for each core, up to 8]
    #[arg(short, long, hide_short_help = true, value_name = "N", value_parser = units::parse_count::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,

    /// Write the input to FILE, compressed if it ends in .gz or .zst
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let problem = self.limits.apply(self.problem.problem()?)?;
        let selection = self.selection.selection()?;
        ensure!(
            self.cases.unwrap_or(1) <= self.limits.max_cases.unwrap_or(u64::MAX),
            "--cases is more than --max-cases allows"
        );
        let solver = self.problem.table.solver(problem)?;
        let solver = self.jobs.into_iter().fold(solver, Solver::threads);

        self.problem.protect_inputs(&[], self.output.as_deref())?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        if self.seed.is_none() {
            messages::line(format!("seed: {seed}"));
        }
        let generator = Generator {
            solver: &solver,
            seed,
            selection,
            // `--size` may pass the judge's limit on cases, but not `--max-cases`.
            cases: self.cases.or(self.size.and(self.limits.max_cases)),
            size: self.size,
        };

        let mut output = Output::create(self.output.as_deref())?;
        let mut writer = Watched {
            progress: progress::unless(output.is_terminal(), Unit::Bytes, self.size),
            output: &mut output,
            may_surprise: self.cases.or(self.size).is_none(),
        };
        let written = generator.write(&mut writer);
        drop(writer);
        let written = written.map_err(|error| error.writing_to(&output.name))?;
        output.commit()?;
        written.broken_limit.iter().for_each(messages::warning);
        if selection.is_balanced() {
            warn_of_balance(&written);
        }
        Ok(Status::SUCCESS)
    }
}

/// An output that shows its progress.
struct Watched<'a> {
    output: &'a mut Output,
    progress: ProgressBar,
    /// Whether a note is still due once it passes [`SURPRISING_SIZE`].
    may_surprise: bool,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.output.write(bytes)?;
        self.progress.inc(written as u64);
        if self.may_surprise && self.progress.position() > SURPRISING_SIZE {
            self.may_surprise = false;
            messages::line(
                "note: this input is past 16 MiB; --cases or a lower --limit gives less",
            );
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// Warns if there are few wins, or few losses.
fn warn_of_balance(written: &Generated) {
    let (cases, known) = (written.cases, written.wins + written.losses);
    let (rare, name) = (written.wins, "wins").min((written.losses, "losses"));
    if rare < known / 10 * MIN_TENTHS {
        messages::warning(format!(
            "{rare} of {cases} cases are {name} for the first player; wider limits, another profile or a script's adjust() may give more"
        ));
    }
}
