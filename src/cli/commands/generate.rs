//! `grundy gen`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Status;
use crate::cli::options::{LimitOptions, ProblemOptions, SelectionOptions, fresh_seed};
use crate::cli::output::Output;
use crate::cli::progress::{Progress, Unit};
use crate::cli::{messages, units};
use crate::generate::{Generated, Generator, Selection};
use crate::solver::Solver;

/// It warns if an outcome has fewer than this many cases in ten, given at least [`FEW_CASES`].
const LEAST_TENTHS: u64 = 3;
const FEW_CASES: u64 = 10;
/// With neither `--cases` nor `--size`, an output past this size gets a note.
const SURPRISING_SIZE: u64 = 16 << 20;

/// Write a random valid input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy gen nim --cases 5 --seed 1 --max-heap 20")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// Write this many cases [default: 100, or the judge's limit if that is less]
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>)]
    cases: Option<u64>,

    /// Write about this much, such as 2G, in as many cases as it takes
    #[arg(long, value_parser = units::parse_size, conflicts_with = "cases")]
    size: Option<u64>,

    /// The same seed and options give the same bytes [default: a new one, printed on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    selection: SelectionOptions,

    /// Threads, which change no byte [default: one for each core, up to 8]
    #[arg(short, long, value_name = "N", value_parser = units::parse_count::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,

    /// Write to FILE, replacing it only on success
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
        let mut solver = self.problem.solver_for(problem)?;
        if let Some(jobs) = self.jobs {
            solver = solver.threads(jobs);
        }

        self.problem.protect_inputs(&[], self.output.as_deref())?;
        let seed = self.seed.unwrap_or_else(|| {
            let seed = fresh_seed();
            messages::line(format_args!("seed: {seed}"));
            seed
        });
        let mut output = Output::create(self.output.as_deref())?;
        output.warn_if_named_as_archive();
        let progress = Progress::unless(output.is_terminal(), Unit::Bytes, self.size);
        let generator = self.generator(&solver, seed, selection);
        let mut writer = SizeNotice {
            writer: progress.meter(&mut output),
            bytes_left: self
                .cases
                .or(self.size)
                .is_none()
                .then_some(SURPRISING_SIZE),
        };
        let written = generator
            .write(&mut writer)
            .map_err(|error| error.writing_to(&output.name))?;
        output.commit()?;
        drop(progress);
        if let Some(limit) = &written.broken_limit {
            messages::warning(limit);
        }
        warn_of_balance(selection, &written);
        Ok(Status::SUCCESS)
    }

    fn generator<'a>(&self, solver: &'a Solver, seed: u64, selection: Selection) -> Generator<'a> {
        let mut generator = Generator::new(solver, seed).profile(selection.profile);
        if let Some(wins) = selection.outcome {
            generator = generator.first_player_wins(wins);
        }
        if let Some(size) = self.size {
            generator = generator.size(size);
        }
        // A size outranks the judge's limit on cases, but not the user's.
        if let Some(cases) = self.cases.or(self.size.and(self.limits.max_cases)) {
            generator = generator.cases(cases);
        }
        generator
    }
}

/// Says so, once, when an output grows large.
struct SizeNotice<W> {
    writer: W,
    bytes_left: Option<u64>,
}

impl<W: Write> Write for SizeNotice<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(bytes)?;
        if let Some(left) = self.bytes_left {
            self.bytes_left = left.checked_sub(written as u64);
            if self.bytes_left.is_none() {
                messages::line(format_args!(
                    "note: this input is past {} MiB, as the judge's cases are large; --cases or --max-piles gives less",
                    SURPRISING_SIZE >> 20
                ));
            }
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn warn_of_balance(selection: Selection, written: &Generated) {
    let Generated {
        cases,
        wins,
        losses,
        ..
    } = *written;
    let (rare, name) = (wins, "wins").min((losses, "losses"));
    if selection.is_balanced()
        && wins + losses >= FEW_CASES
        && rare < (wins + losses) / 10 * LEAST_TENTHS
    {
        messages::warning(format_args!(
            "only {rare} of {cases} cases are {name} for the first player; wider limits, another profile or a script's adjust() may give more"
        ));
    }
}
