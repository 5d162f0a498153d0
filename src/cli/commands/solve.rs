//! `grundy solve`

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use indicatif::{BinaryBytes, ProgressBar};

use crate::cli::folder::{self, Listed, Share};
use crate::cli::input::{Checksum, Input};
use crate::cli::messages::{self, Status};
use crate::cli::options::ReadingOptions;
use crate::cli::output::Output;
use crate::cli::problem::ProblemOptions;
use crate::cli::progress::{self, Unit};
use crate::cli::units::{self, per_second};
use crate::game::Game;
use crate::stream::{Destination, Session, Turns};
use crate::text::plural;
use crate::{Solver, Summary, Warning};

/// The largest file that is solved before its turn. A larger one waits, and then gets all threads.
const SMALL_FILE: u64 = 2 << 20;
/// The maximum number of bytes of answers that wait in memory. An input with more is solved again in its turn.
const HELD_ANSWERS: usize = 1 << 20;

/// Answer every case of an input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '2 45 45\\n3 3 6 9\\n' | grundy solve nim")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// Inputs or folders of them, plain, gzip or zstd [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Write the answers to FILE, compressed if it ends in .gz or .zst
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write DIR/NAME.ans for each input, and go on past a bad one
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,

    /// Number the cases from N, for an input that is a part of a larger one
    #[arg(long, value_name = "N", value_parser = units::parse_within::<1, { i64::MAX as u64 }>)]
    first_case: Option<u64>,

    /// Print the numbers of cases, wins and losses, and the speed
    #[arg(long)]
    stats: bool,

    #[command(flatten)]
    reading: ReadingOptions,
}

/// The settings of a run, which all its threads read.
struct Run<'a> {
    inputs: &'a [Listed],
    /// The answer file of each input. It is empty if the inputs share one output.
    targets: &'a [PathBuf],
    /// The name of the output that they share.
    shared_name: String,
    reading: &'a ReadingOptions,
    progress: ProgressBar,
}

/// The results of a run so far, which its threads update in the order of the inputs.
#[derive(Default)]
struct Results {
    /// The output that the inputs share, if they do. The first error then ends the run.
    output: Option<Output>,
    error: Option<anyhow::Error>,
    /// The exit code, once an error has been reported and the run has gone on.
    failure: Option<Status>,
    total: Summary,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let mut solver = self.reading.solver(&self.problem)?;
        solver.problem().check_referee()?;
        let started = Instant::now();
        let inputs = folder::list(&self.files)?;
        if let Some(first @ 2..) = self.first_case {
            ensure!(
                inputs.len() == 1,
                "--first-case numbers the cases of one input; solve each part with its own"
            );
            ensure!(
                !solver.config().depends_on_order(),
                "the script keeps state from one case to the next, so --first-case could change its answers; number the cases with `prefix = \"Case {{case}}: \"`, and if the state is only a cache, add `pure = true`"
            );
            solver.options_mut().earlier_cases = first - 1;
        }
        solver.options_mut().counts_wins = self.stats;
        let paths: Vec<_> = inputs.iter().map(|input| input.path.as_path()).collect();
        let mut results = Results::default();
        results.total.wins = Some(0);
        let mut targets = Vec::new();
        if let Some(folder) = &self.out_dir {
            targets = self.prepare_targets(&inputs, &paths, folder)?;
        } else {
            let path = self.output.as_deref().unwrap_or(Path::new("-"));
            self.problem.protect_inputs(&paths, [path])?;
            let output = results.output.insert(Output::create(Some(path))?);
            output.escape_if_terminal();
        }

        let is_typed = inputs.iter().any(Listed::is_terminal);
        if is_typed && !self.reading.quiet {
            messages::ask_for_input(solver.problem());
        }
        let is_terminal_busy = is_typed || results.output.as_ref().is_some_and(Output::is_terminal);
        let bytes = inputs.iter().map(Listed::expected_len).sum();
        let run = Run {
            inputs: &inputs,
            targets: &targets,
            shared_name: results.output.iter().map(|output| &*output.name).collect(),
            reading: &self.reading,
            progress: progress::unless(is_terminal_busy, Unit::Bytes, bytes),
        };
        let threads = || solver.thread_count();
        folder::side_by_side(inputs.len(), threads, &mut results, |share, turns| {
            run.work(&mut solver.session(), share, turns);
        });
        drop(run);
        results.error.map_or(Ok(()), Err)?;
        results.output.map(Output::commit).transpose()?;
        if self.stats {
            print_stats(&solver, results.total, started);
        }
        Ok(results.failure.unwrap_or(Status::SUCCESS))
    }

    /// Names each input's answer file under `folder`, and makes the folders that they go in.
    fn prepare_targets(
        &self,
        inputs: &[Listed],
        paths: &[&Path],
        folder: &Path,
    ) -> Result<Vec<PathBuf>> {
        let target = |input: &Listed| folder.join(input.relative(&input.with_ending(".ans")));
        let targets: Vec<_> = inputs.iter().map(target).collect();
        let mut sources = HashMap::new();
        for (&input, target) in paths.iter().zip(&targets) {
            if let Some(other) = sources.insert(target, input) {
                let [other, input, target] = [other, input, target].map(messages::path);
                bail!("{other} and {input} would both be answered in {target}");
            }
        }
        (self.problem).protect_inputs(paths, targets.iter().map(PathBuf::as_path))?;
        let folders = BTreeSet::from_iter(targets.iter().filter_map(|target| target.parent()));
        folders.into_iter().try_for_each(folder::create)?;
        Ok(targets)
    }
}

impl Run<'_> {
    /// Solves one thread's share of the inputs.
    fn work(&self, session: &mut Session<'_>, share: Share<'_>, turns: &Turns<&mut Results>) {
        let mut buffer = vec![0; HELD_ANSWERS];
        for index in share {
            let input = &self.inputs[index];
            let mut held = io::Cursor::new(&mut buffer[..]);
            let mut warnings = Vec::new();
            let mut early = None;
            if self.inputs.len() > 1 && input.len.is_some_and(|len| len <= SMALL_FILE) {
                let hold = &mut |warning| warnings.push(warning);
                early = Some(self.solve(session, index, &mut held, hold));
            }
            let held = &held.get_ref()[..held.position() as usize];

            let Some(mut results) = turns.wait(index as u64) else {
                return;
            };
            let warn = &mut |warning| self.reading.warn(&input.path, warning);
            let result = match (early, &mut results.output) {
                (Some(result), output) if held.len() < HELD_ANSWERS => (output.iter_mut())
                    .try_for_each(|output| output.write_or_fail(held))
                    .map(|()| warnings.into_iter().for_each(warn))
                    .and(result),
                (_, Some(output)) => self.solve(session, index, output, warn),
                (_, None) => self.solve(session, index, &mut io::sink(), warn),
            };
            match result {
                Ok(summary) => results.total.add(summary),
                Err(error) if results.output.is_some() => {
                    results.error = Some(error);
                    return turns.close();
                }
                Err(error) => results.failure = Some(messages::error(error)),
            }
        }
    }

    /// Solves an input into its own target if it has one, and else into `shared`.
    fn solve(
        &self,
        session: &mut Session<'_>,
        index: usize,
        shared: &mut (dyn Write + Send),
        on_warning: &mut (dyn FnMut(Warning) + Send),
    ) -> Result<Summary> {
        let target = self.targets.get(index);
        let mut own = target.map(|path| Output::create(Some(path))).transpose()?;
        let name = String::from(own.as_ref().map_or(&self.shared_name, |own| &own.name));
        let output = own.as_mut().map_or(shared, |own| own);
        let input = Input::open(&self.inputs[index].path)?;
        let summary = input.read_with(&self.progress, Checksum::Verify, |reader| {
            let result = session.solve(reader, Destination::new(output, on_warning));
            result.map_err(|error| error.writing_to(&name))
        })?;
        own.map_or(Ok(()), Output::commit).map(|()| summary)
    }
}

/// Prints the run's figures. For a script, it adds which functions were compiled, and whether the
/// script kept the run on one thread.
fn print_stats(solver: &Solver, total: Summary, started: Instant) {
    let (Summary { cases, bytes, wins }, time) = (total, started.elapsed());
    messages::line(format!(
        "{}, {} in {:.3} s: {}/s, {:.0} cases/s",
        plural(cases, "case"),
        plural(bytes, "byte"),
        time.as_secs_f64(),
        BinaryBytes(per_second(bytes, time) as u64),
        per_second(cases, time),
    ));
    if let Some(wins) = wins {
        let losses = cases - wins;
        let line = format!("wins: {wins}, losses: {losses}, for the first player");
        messages::line(line);
    }
    let problem = solver.problem();
    if let Some(Game::Custom(game)) = problem.fixed_game() {
        game.describe().into_iter().for_each(messages::line);
    }
    if let Some(script) = &problem.script {
        (script.describe_functions().into_iter()).for_each(messages::line);
    }
    if solver.config().depends_on_order() {
        messages::line(
            "the cases ran on one thread, as the script changes something outside its functions; if that is only a cache, add `pure = true`",
        );
    }
}
