//! `grundy bench`

use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{BinaryBytes, HumanCount, ProgressBar};
use serde_json::json;

use crate::cli::compression::Decompressed;
use crate::cli::input::Input;
use crate::cli::messages::{self, BAD, Status};
use crate::cli::options::{self, KERNEL_VARIABLE, typed_arguments};
use crate::cli::output::print;
use crate::cli::problem::ProblemOptions;
use crate::cli::progress::{self, Unit};
use crate::cli::{excerpt, interrupt, running, units};
use crate::harness::tester::{Failure, output_limit};
use crate::process::{InputFile, ResourceLimits, RunReport, Runner};
use crate::text::{Escaped, plural};
use crate::{Checker, Framing, Generator, Kernel, Profile, Solver, Summary};

/// The hidden subcommand that only reads.
pub(super) const READ_ONLY: &str = "read-only";
/// The name of that subcommand's row.
const READING: &str = "read only";

const SEED: u64 = 1;
const DEFAULT_SIZE: u64 = 512 << 20;
/// The first size to try, unless a case is a count and its piles. The size grows fourfold for as
/// long as a trial takes less than [`QUICK`].
const FIRST_SIZE: u64 = 16 << 10;
const QUICK: Duration = Duration::from_millis(750);

/// Time grundy and other programs on one input, or time a game's table
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy bench nim --size 4M --vs 'grundy solve nim'")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// The input, plain, gzip or zstd; - is standard input [default: a generated one]
    file: Option<PathBuf>,

    /// The size of the generated input, such as 64M
    ///
    /// The default is 512M if each case is a count and its piles. Otherwise it is up to 256M, as
    /// much as takes a few seconds. A problem with a single case gets its largest one.
    #[arg(long, value_parser = units::parse_size, conflicts_with = "file")]
    size: Option<u64>,

    /// Time `grundy table` up to this pile, in place of an input
    #[arg(long, value_name = "N", value_parser = units::parse_number)]
    #[arg(conflicts_with_all = ["file", "size", "vs"])]
    upto: Option<u64>,

    /// Also time this program, which reads standard input
    ///
    /// The command is split into words as a shell would split it, but no shell runs it.
    #[arg(long, value_name = "COMMAND")]
    vs: Vec<String>,

    /// Time only the --vs programs and grundy's default
    #[arg(long, requires = "vs")]
    only_vs: bool,

    /// Read FILE as scanf would, and only warn if it looks mistyped or cut
    #[arg(long, requires = "file")]
    loose: bool,

    /// How many times to time each program
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = units::parse_within::<1, 1000>)]
    rounds: u64,

    /// The time limit for one run
    #[arg(long, value_name = "D", value_parser = units::parse_duration, default_value = "5m")]
    time_limit: Duration,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

/// A program to time.
struct Contender {
    name: String,
    runner: Runner,
    /// The program's timed runs, or else the way in which a run has failed.
    runs: Result<Vec<RunReport>, Failure>,
}

/// A contender's figures, as `--json` prints them. One with an error has no others.
#[derive(serde::Serialize)]
struct Figures {
    name: String,
    error: Option<String>,
    median_seconds: Option<f64>,
    min_seconds: Option<f64>,
    max_seconds: Option<f64>,
    cpu_seconds: Option<f64>,
    bytes_per_second: Option<f64>,
    cases_per_second: Option<f64>,
    peak_memory_bytes: Option<u64>,
    time_over_read: Option<f64>,
}

impl Args {
    pub(super) fn run(self, typed: &clap::ArgMatches) -> Result<Status> {
        let solver = self.problem.table.solver(self.problem.problem()?)?;
        let solver = solver.loose(self.loose);
        interrupt::watch()?;
        if let Some(last) = self.upto {
            let mut command = own_command("table", Some(typed))?;
            command.extend(["--upto".into(), last.to_string().into()]);
            let table = self.contender(&format!("table to {last}"), command, &[])?;
            return self.race(vec![table], &InputFile::new()?, None, |_, _| Ok(()));
        }
        let rival = |line: &String| self.contender(line, running::split("--vs", line)?, &[]);
        let rivals = self.vs.iter().map(rival).collect::<Result<Vec<_>>>()?;
        let (workload, name) = self.workload(&solver)?;
        let answers = ProgressBar::hidden();
        let warn = |warning| messages::warning(format!("{name}:{warning}"));
        let summary = solver.solve(workload.reader()?, answers.wrap_write(io::sink()), warn);
        let summary = summary.map_err(|error| error.in_file(&name))?;
        let mut contenders = self.own_contenders(typed, &solver, summary.bytes)?;
        contenders.extend(rivals);

        let output_limit = output_limit(summary.cases, answers.position());
        self.race(contenders, &workload, Some(summary), |index, contender| {
            let has_answers = index > 0 || self.only_vs;
            contender.check(has_answers.then_some(&solver), &workload, output_limit)
        })
    }

    /// Checks each contender, which also warms the cache, and then times them and prints the results.
    fn race(
        &self,
        mut contenders: Vec<Contender>,
        workload: &InputFile,
        summary: Option<Summary>,
        check: impl Fn(usize, &mut Contender) -> Result<()>,
    ) -> Result<Status> {
        let runs = contenders.len() as u64 * (self.rounds + 1);
        let progress = progress::start(Unit::Of("runs"), Some(runs));
        for (index, contender) in contenders.iter_mut().enumerate() {
            check(index, contender)?;
            progress.inc(1);
        }
        for _ in 0..self.rounds {
            for contender in &mut contenders {
                contender.time(workload)?;
                progress.inc(1);
            }
        }
        drop(progress);

        print(self.report(&contenders, summary))?;
        let have_passed = contenders.iter().all(|one| one.runs.is_ok());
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
        let (name, runs) = (name.to_owned(), Ok(Vec::new()));
        Ok(Contender { name, runner, runs })
    }

    /// The runs of this program to time: only reading, then each kernel on one thread, then the
    /// default. With `--only-vs` it is just the default. Kernels and threads that would make no
    /// difference are left out.
    fn own_contenders(
        &self,
        typed: &clap::ArgMatches,
        solver: &Solver,
        input_len: u64,
    ) -> Result<Vec<Contender>> {
        let solving = |kernel: Kernel, threads: usize| {
            let mut command = own_command("solve", Some(typed))?;
            command.extend(["-q".into(), format!("-j{threads}").into()]);
            command.extend(self.loose.then(|| "--loose".into()));
            let name = format!("{kernel}, {}", plural(threads as u64, "thread"));
            self.contender(&name, command, &[(KERNEL_VARIABLE, &kernel.to_string())])
        };
        let (default, threads) = (options::kernel()?, solver.threads_for(input_len));
        let mut contenders = Vec::new();
        if !self.only_vs {
            contenders.push(self.contender(READING, own_command(READ_ONLY, None)?, &[])?);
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

    fn report(&self, contenders: &[Contender], summary: Option<Summary>) -> String {
        let reader = contenders.first().filter(|first| first.name == READING);
        let reading = reader.and_then(|reader| reader.seconds(0.5, |run| run.wall_time));
        let results = contenders.iter().map(|one| one.figures(summary, reading));
        if self.json {
            let report = json!({
                "cpu": cpu_name(),
                "problem": self.problem.name,
                "bytes": summary.map(|input| input.bytes),
                "cases": summary.map(|input| input.cases),
                "rounds": self.rounds,
                "contenders": Vec::from_iter(results),
            });
            return format!("{report:#}\n");
        }
        let mut text = format!(
            "{}\n{}: ",
            cpu_name(),
            Escaped(self.problem.name.as_bytes())
        );
        if let Some(Summary { bytes, cases, .. }) = summary {
            let noun = if cases == 1 { "case" } else { "cases" };
            text += &format!("{}, {} {noun}, ", BinaryBytes(bytes), HumanCount(cases));
        }
        text + &plural(self.rounds, "round") + "\n\n" + &table(results)
    }

    /// The input, and its name for messages.
    fn workload(&self, solver: &Solver) -> Result<(InputFile, String)> {
        let mut file = InputFile::new()?;
        let mut name = "the generated input".to_owned();
        if let Some(path) = &self.file {
            let input = Input::open(path)?;
            name.clone_from(&input.name);
            let progress = progress::unless(input.is_terminal(), Unit::Bytes, input.len);
            let text = Decompressed::new(progress.wrap_read(input));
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
            let progress = progress::start(Unit::Bytes, size);
            generator.write(progress.wrap_write(&mut file.writer))?;
        }
        Ok((file, name))
    }
}

/// The command line for one of this program's subcommands, with the problem's options if it is given
/// those that were typed.
fn own_command(subcommand: &str, typed: Option<&clap::ArgMatches>) -> Result<Vec<OsString>> {
    let own_file = std::env::current_exe().context("cannot find this program's own file")?;
    let mut command = vec![own_file.into(), subcommand.into()];
    command.extend(
        typed
            .map(typed_arguments::<ProblemOptions>)
            .unwrap_or_default(),
    );
    Ok(command)
}

impl Contender {
    /// Runs the program once, and checks its answers if there is a `solver` for them.
    fn check(&mut self, solver: Option<&Solver>, input: &InputFile, limit: u64) -> Result<()> {
        let mut output = tempfile::tempfile().context("cannot create a temporary file")?;
        let run = self.runner.run(input, Some(&mut output), limit)?;
        output.rewind()?;
        if let Some(failure) = run.failure {
            self.runs = Err(Failure::Run(failure));
        } else if let Some(solver) = solver
            && let Some(error) = Checker::new(solver).check(input.reader()?, &output)?.error
        {
            self.runs = Err(Failure::Output(error));
        }
        Ok(())
    }

    /// Times one run, unless it has already failed.
    fn time(&mut self, input: &InputFile) -> Result<()> {
        if let Ok(runs) = &mut self.runs {
            let run = self.runner.run(input, None, 0)?;
            match run.failure {
                Some(failure) => self.runs = Err(Failure::Run(failure)),
                None => runs.push(run),
            }
        }
        Ok(())
    }

    /// A quantile of some time over the runs: 0 is the minimum, 0.5 the median, and 1 the maximum.
    fn seconds(&self, quantile: f64, time: fn(&RunReport) -> Duration) -> Option<f64> {
        let mut times: Vec<_> = self.runs.as_ref().ok()?.iter().map(time).collect();
        times.sort();
        let at = quantile * (times.len() - 1) as f64;
        Some((times[at as usize] + times[at.ceil() as usize]).as_secs_f64() / 2.0)
    }

    /// Works out the figures. `reading` is the median time of only reading the input.
    fn figures(&self, input: Option<Summary>, reading: Option<f64>) -> Figures {
        let median = self.seconds(0.5, |run| run.wall_time);
        let rate = |count: fn(Summary) -> u64| Some(count(input?) as f64 / median?);
        let memory = self.runs.iter().flatten().map(|run| run.memory).max();
        Figures {
            name: self.name.clone(),
            error: self.runs.as_ref().err().map(Failure::to_string),
            median_seconds: median,
            min_seconds: self.seconds(0.0, |run| run.wall_time),
            max_seconds: self.seconds(1.0, |run| run.wall_time),
            cpu_seconds: self.seconds(0.5, |run| run.cpu_time),
            bytes_per_second: rate(|input| input.bytes),
            cases_per_second: rate(|input| input.cases),
            peak_memory_bytes: memory.filter(|&memory| memory > 0),
            time_over_read: median.zip(reading).map(|(own, reading)| own / reading),
        }
    }
}

/// A table of the contenders that have a time, and then the others' errors. The names come last,
/// since a command may be of any length.
fn table(results: impl Iterator<Item = Figures>) -> String {
    let mut rows = "median\tspread\tCPU\tMiB/s\tcases/s\tpeak MiB\ttime/read\t\n".to_owned();
    let mut errors = String::new();
    for figures in results {
        let name = Escaped(figures.name.as_bytes());
        match &figures.error {
            None => rows += &format!("{}\t{name}\n", cells(&figures).unwrap_or_default()),
            Some(error) => errors += &format!("{name}\n{BAD}no time: {error}{BAD:#}\n"),
        }
    }
    excerpt::table(&rows, tabwriter::Alignment::Right) + &errors
}

/// A contender's cells in the table, if it has a time.
fn cells(figures: &Figures) -> Option<String> {
    const MEBIBYTE: f64 = (1 << 20) as f64;
    let median = figures.median_seconds?;
    let spread = (figures.max_seconds? - figures.min_seconds?) / median;
    let mebibytes = |bytes: f64| {
        let decimals = usize::from(bytes < 100.0 * MEBIBYTE);
        format!("{:.decimals$}", bytes / MEBIBYTE)
    };
    let memory = figures.peak_memory_bytes.map(|bytes| bytes as f64);
    let cells = [
        Some(format!("{:.1} ms", median * 1e3)),
        Some(format!("{:.0}%", spread * 100.0)),
        Some(format!("{:.0} ms", figures.cpu_seconds? * 1e3)),
        figures.bytes_per_second.map(mebibytes),
        figures.cases_per_second.map(|cases| match cases {
            1e6.. => format!("{:.1}M", cases / 1e6),
            _ => HumanCount(cases as u64).to_string(),
        }),
        memory.map(mebibytes),
        figures.time_over_read.map(|ratio| format!("{ratio:.2}x")),
    ];
    Some(cells.map(|cell| cell.unwrap_or("-".into())).join("\t"))
}

/// Finds a size that takes a few seconds. A case may take a nanosecond for each byte, or a million
/// times that, so only a trial can tell.
fn affordable_size(solver: &Solver) -> Result<u64> {
    let progress = progress::start(Unit::Of("trials of the size"), None);
    let is_quick = |size| {
        progress.inc(1);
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
    let model = (info.lines()).find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let unnamed = format!("an unnamed {} CPU", std::env::consts::ARCH);
    model.map_or(unnamed, |(_, name)| name.trim().to_owned())
}
