//! `grundy bench`

mod contender;

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::value_parser;
use indicatif::{BinaryBytes, HumanCount};
use serde_json::json;

use self::contender::Contender;
use super::Status;
use crate::cli::compression::Decompressed;
use crate::cli::input::Input;
use crate::cli::options::{self, KERNEL_VARIABLE, ProblemOptions};
use crate::cli::output::print;
use crate::cli::progress::{Progress, Unit};
use crate::cli::{command_line, interrupt, messages, units};
use crate::generate::{Generator, Profile};
use crate::harness::tester::output_limit;
use crate::process::{InputFile, ResourceLimits, Runner};
use crate::text::{Escaped, plural};
use crate::{Framing, Kernel, Solver, Summary};

/// The hidden subcommand that only reads.
pub(super) const READ_ONLY: &str = "read-only";
const SEED: u64 = 1;
const DEFAULT_SIZE: u64 = 512 << 20;
/// Unless a case is a count and its piles, the size starts here, and grows fourfold for as long as
/// a trial takes less than [`QUICK`].
const FIRST_SIZE: u64 = 16 << 10;
const QUICK: Duration = Duration::from_millis(750);

/// Time whole runs of each kernel, and of other programs, on one input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy bench nim --size 4M --vs 'grundy solve nim'")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// The input, plain, gzip or zstd; - is standard input [default: a generated one]
    file: Option<PathBuf>,

    /// The size of the generated input, unless that is a single case [default: 512M for a count and
    /// its piles, and otherwise up to 256M, as far as a few seconds allow]
    #[arg(long, value_parser = units::parse_size, conflicts_with = "file")]
    size: Option<u64>,

    /// Also time this program, which reads standard input. It is split into words as a shell
    /// would, but no shell runs it
    #[arg(long, value_name = "COMMAND")]
    vs: Vec<String>,

    /// Time only the --vs programs and grundy's default
    #[arg(long, requires = "vs")]
    only_vs: bool,

    /// Read FILE as scanf would, and only warn if it looks mistyped or cut
    #[arg(long, requires = "file")]
    loose: bool,

    /// Timed runs of each contender
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..=1000))]
    rounds: u32,

    /// Wall time for one run
    #[arg(long, value_name = "D", value_parser = units::parse_duration, default_value = "5m")]
    time_limit: Duration,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self, typed: &clap::ArgMatches) -> Result<Status> {
        let solver = self.problem.solver_for(self.problem.problem()?)?;
        let solver = solver.loose(self.loose);
        interrupt::watch()?;
        let rival = |line: &String| self.contender(line, command_line::split("--vs", line)?, &[]);
        let rivals = self.vs.iter().map(rival).collect::<Result<Vec<_>>>()?;
        let (workload, name) = self.workload(&solver)?;
        let answers = Progress::default();
        let summary = solver.solve(workload.reader()?, answers.meter(io::sink()), |warning| {
            messages::warning(format_args!("{name}:{warning}"))
        });
        let summary = summary.map_err(|error| error.in_file(&name))?;
        let mut contenders = self.own_contenders(typed, &solver, summary.bytes)?;
        contenders.extend(rivals);

        let output_limit = output_limit(summary.cases, answers.done());
        let runs = contenders.len() as u64 * (u64::from(self.rounds) + 1);
        let progress = Progress::start(Unit::Of("runs"), Some(runs));
        for round in 0..=self.rounds {
            for contender in &mut contenders {
                // The checked run is also the warm-up.
                match round {
                    0 => contender.check(&solver, &workload, output_limit)?,
                    _ => contender.time(&workload)?,
                }
                progress.add(1);
            }
        }
        drop(progress);

        print(self.report(&contenders, summary))?;
        let have_passed = contenders.iter().all(|one| one.failure.is_none());
        Ok(Status::success_if(have_passed))
    }

    fn contender(
        &self,
        name: &str,
        command: Vec<OsString>,
        variables: &[(&str, &str)],
    ) -> Result<Contender> {
        let time = self.time_limit;
        let runner = Runner::new(command, ResourceLimits { time, memory: None }, variables)?;
        Ok(Contender::new(name, runner))
    }

    /// Only reading, then each kernel on one thread, then the default; or only the default. It
    /// leaves out the kernels and threads that would make no difference.
    fn own_contenders(
        &self,
        typed: &clap::ArgMatches,
        solver: &Solver,
        input_len: u64,
    ) -> Result<Vec<Contender>> {
        let own_file = std::env::current_exe().context("cannot find this program's own file")?;
        let subcommand = |name: &str| vec![own_file.clone().into(), OsString::from(name)];
        let solving = |kernel: Kernel, threads: usize| {
            let mut command = subcommand("solve");
            command.extend(options::typed_arguments::<ProblemOptions>(typed));
            command.extend(["-q".into(), format!("-j{threads}").into()]);
            command.extend(self.loose.then(|| "--loose".into()));
            let name = format!("{kernel}, {}", plural(threads as u64, "thread"));
            self.contender(&name, command, &[(KERNEL_VARIABLE, &kernel.to_string())])
        };
        let (default, threads) = (options::kernel()?, solver.threads_for(input_len));
        let mut contenders = Vec::new();
        if !self.only_vs {
            contenders.push(self.contender("read only", subcommand(READ_ONLY), &[])?);
            contenders[0].only_reads = true;
            // Beside a script, the scanner's time is lost in the noise.
            let matters = |&kernel: &Kernel| kernel == default || !solver.problem().is_scripted();
            for kernel in Kernel::available().filter(matters) {
                contenders.push(solving(kernel, 1)?);
            }
        }
        if self.only_vs || threads > 1 {
            contenders.push(solving(default, threads)?);
        }
        Ok(contenders)
    }

    fn report(&self, contenders: &[Contender], summary: Summary) -> String {
        let reading = contenders.iter().find(|contender| contender.only_reads);
        let results = contenders.iter().map(|one| one.result(summary, reading));
        if self.json {
            let report = json!({
                "cpu": cpu_name(),
                "problem": self.problem.name,
                "bytes": summary.bytes,
                "cases": summary.cases,
                "rounds": self.rounds,
                "contenders": Vec::from_iter(results),
            });
            return format!("{report:#}\n");
        }
        format!(
            "{}\n{}: {}, {} cases, {}\n\n{}",
            cpu_name(),
            Escaped(self.problem.name.as_bytes()),
            BinaryBytes(summary.bytes),
            HumanCount(summary.cases),
            plural(self.rounds.into(), "round"),
            contender::table(results),
        )
    }

    /// The input, and its name for messages.
    fn workload(&self, solver: &Solver) -> Result<(InputFile, String)> {
        let mut file = InputFile::new()?;
        let mut name = "the generated input".to_owned();
        if let Some(path) = &self.file {
            let input = Input::open(path)?;
            name.clone_from(&input.name);
            let progress = Progress::unless(input.is_terminal(), Unit::Bytes, input.len());
            let text = Decompressed::new(progress.meter(input));
            file.replace(text.with_context(|| format!("cannot read {name}"))?)?;
        } else {
            let problem = solver.problem();
            let (profile, size) = match (problem.framing, problem.counted_game()) {
                (Framing::One, _) => (Profile::Max, None),
                (_, Some(_)) => (Profile::Uniform, self.size.or(Some(DEFAULT_SIZE))),
                (_, None) if self.size.is_some() => (Profile::Bulk, self.size),
                (_, None) => (Profile::Bulk, Some(affordable_size(solver)?)),
            };
            let mut generator = Generator::new(solver, SEED).profile(profile);
            if let Some(size) = size {
                generator = generator.size(size);
            }
            let progress = Progress::start(Unit::Bytes, size);
            generator.write(progress.meter(file.writer()))?;
        }
        Ok((file, name))
    }
}

/// A case may take a nanosecond a byte, or a million times that, so only a trial can tell.
fn affordable_size(solver: &Solver) -> Result<u64> {
    let progress = Progress::start(Unit::Of("trials of the size"), None);
    let is_quick = |size| {
        progress.add(1);
        let started = Instant::now();
        let mut input = Vec::new();
        let generator = Generator::new(solver, SEED).profile(Profile::Bulk);
        generator.size(size).write(&mut input)?;
        // An error shows again in the real run, with its place.
        let _ = solver.solve(&input[..], io::sink(), drop);
        anyhow::Ok(started.elapsed() < QUICK)
    };
    let mut size = FIRST_SIZE;
    // A second trial has the tables that the first one built.
    while 4 * size <= DEFAULT_SIZE && (is_quick(size)? || size == FIRST_SIZE && is_quick(size)?) {
        size *= 4;
    }
    Ok(size)
}

pub(super) fn read_only() -> Result<Status> {
    let mut input = Input::open(Path::new("-"))?;
    let mut buffer = vec![0; 129 << 10];
    // Some CPUs copy four times slower to just past a page boundary, where large buffers start.
    while input.read(&mut buffer[1024..])? > 0 {}
    Ok(Status::SUCCESS)
}

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(
        format!("an unnamed {} CPU", std::env::consts::ARCH),
        |(_, name)| name.trim().to_owned(),
    )
}
