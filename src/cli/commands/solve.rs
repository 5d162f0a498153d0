//! `grundy solve`

use std::collections::HashMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::Status;
use crate::cli::compression::Decompressed;
use crate::cli::input::{self, Input};
use crate::cli::options::ProblemOptions;
use crate::cli::output::{Output, protect_inputs};
use crate::cli::progress::{Progress, Unit};
use crate::cli::{messages, units};
use crate::text::plural;
use crate::{Error, Solver, Summary};

/// Answer every case of an input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '2 45 45\\n3 3 6 9\\n' | grundy solve nim")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// Inputs, plain, gzip or zstd; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Write the answers to FILE, replacing it only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write DIR/NAME.ans for each input, and go on past a bad one
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,

    /// Threads for a large input [default: one for each core, up to 8]
    #[arg(short, long, value_name = "N", value_parser = units::parse_count::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,

    /// Print no warnings
    #[arg(short, long)]
    quiet: bool,

    /// Make warnings errors
    #[arg(long)]
    strict: bool,

    /// Print cases, bytes, time and throughput on standard error at the end
    #[arg(long)]
    stats: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let mut solver = self.problem.solver()?.strict(self.strict);
        if let Some(jobs) = self.jobs {
            solver = solver.threads(jobs);
        }
        let started = Instant::now();
        let mut run = Run {
            solver,
            is_quiet: self.quiet,
            total: Summary::default(),
        };
        let inputs = input::or_stdin(&self.files);
        let status = match &self.out_dir {
            Some(folder) => run.solve_apart(&inputs, folder)?,
            None => run.solve_together(&inputs, self.output.as_deref())?,
        };
        if self.stats {
            let (Summary { cases, bytes }, time) = (run.total, started.elapsed());
            messages::line(format_args!(
                "{}, {} in {:.3} s: {}, {:.0} cases/s",
                plural(cases, "case"),
                plural(bytes, "byte"),
                time.as_secs_f64(),
                units::byte_rate(bytes, time),
                units::per_second(cases, time),
            ));
        }
        Ok(status)
    }
}

struct Run {
    solver: Solver,
    is_quiet: bool,
    total: Summary,
}

impl Run {
    fn solve_together(&mut self, inputs: &[&Path], target: Option<&Path>) -> Result<Status> {
        protect_inputs(inputs, [target.unwrap_or(Path::new("-"))])?;
        let mut output = Output::create(target)?;
        inputs
            .iter()
            .try_for_each(|path| self.solve(path, &mut output))?;
        output.commit().map(|()| Status::SUCCESS)
    }

    fn solve_apart(&mut self, inputs: &[&Path], folder: &Path) -> Result<Status> {
        let targets: Vec<_> = inputs
            .iter()
            .map(|input| folder.join(answer_name(input)))
            .collect();
        let mut sources = HashMap::new();
        for (&input, target) in inputs.iter().zip(&targets) {
            if let Some(other) = sources.insert(target, input) {
                let [other, input, target] = [other, input, target].map(messages::path);
                bail!("{other} and {input} would both be answered in {target}");
            }
        }
        protect_inputs(inputs, targets.iter().map(PathBuf::as_path))?;
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", messages::path(folder)))?;

        let mut status = Status::SUCCESS;
        for (input, target) in inputs.iter().zip(&targets) {
            let result = Output::create(Some(target)).and_then(|mut output| {
                self.solve(input, &mut output)?;
                output.commit()
            });
            if let Err(error) = result {
                messages::error(&error);
                status = Status::COULD_NOT_RUN;
            }
        }
        Ok(status)
    }

    fn solve(&mut self, path: &Path, output: &mut Output) -> Result<()> {
        let input = Input::open(path)?;
        let (name, is_typed) = (input.name.clone(), input.is_terminal());
        self.solver.options.interactive = is_typed;
        let progress = Progress::unless(is_typed || output.is_terminal(), Unit::Bytes, input.len());
        let on_warning = |warning| {
            if !self.is_quiet {
                messages::warning(format_args!("{name}:{warning}"));
            }
        };
        let result = Decompressed::new(progress.meter(input))
            .map_err(Error::Read)
            .and_then(|mut text| {
                let summary = self.solver.solve(&mut text, &mut *output, on_warning)?;
                text.finish().map(|()| summary).map_err(Error::Read)
            });
        let summary = result.map_err(|error| match error {
            Error::Write(error) => output.failure(error),
            other => messages::in_file(&name, other),
        })?;
        self.total.cases += summary.cases;
        self.total.bytes += summary.bytes;
        Ok(())
    }
}

/// `tests/big.in.gz` is answered in `big.ans`.
fn answer_name(input: &Path) -> PathBuf {
    let mut name = PathBuf::from(
        input
            .file_name()
            .filter(|_| !input::is_dash(input))
            .unwrap_or("stdin".as_ref()),
    );
    if name
        .extension()
        .is_some_and(|extension| extension == "gz" || extension == "zst")
    {
        name.set_extension("");
    }
    name.with_extension("ans")
}
