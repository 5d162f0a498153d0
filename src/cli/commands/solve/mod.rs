//! `grundy solve`

mod jobs;

use std::collections::{BTreeSet, HashMap};

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use self::jobs::{Plan, RunState, Solving};
use super::Status;
use crate::cli::folder::{self, Listed};
use crate::cli::options::ProblemOptions;
use crate::cli::output::Output;
use crate::cli::progress::{Progress, Unit};
use crate::cli::{in_order, messages, units};
use crate::game::Game;
use crate::text::plural;
use crate::{Problem, Summary};

/// Answer every case of an input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '2 45 45\\n3 3 6 9\\n' | grundy solve nim")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// Inputs, plain, gzip or zstd; a folder is every *.in, *.in.gz and *.in.zst under it; none, or
    /// -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Write the answers to FILE, replacing it only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write DIR/NAME.ans for each input, with a folder's subfolders, and go on past a bad one
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,

    /// Threads, for a large input or many small ones [default: one for each core, up to 8]
    #[arg(short, long, value_name = "N", value_parser = units::parse_count::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,

    /// Print no warnings
    #[arg(short, long)]
    quiet: bool,

    /// Make warnings errors
    #[arg(long)]
    strict: bool,

    /// Read as scanf would, and only warn of an input that looks mistyped or cut
    #[arg(long, conflicts_with = "strict")]
    loose: bool,

    /// Print cases, bytes, time and throughput on standard error at the end, and which of a
    /// script's functions were compiled
    #[arg(long)]
    stats: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let problem = match self.quiet {
            true => self.problem.quiet_problem()?,
            false => self.problem.problem()?,
        };
        problem.check_referee()?;
        let mut solver = self
            .problem
            .solver_for(problem)?
            .strict(self.strict)
            .loose(self.loose);
        if let Some(jobs) = self.jobs {
            solver = solver.threads(jobs);
        }
        let started = Instant::now();
        let inputs = folder::list(&self.files, &folder::INPUT_ENDINGS)?;
        let paths: Vec<_> = inputs.iter().map(|input| input.path.as_path()).collect();
        let mut state = RunState::default();
        let targets = match &self.out_dir {
            Some(folder) => prepare_targets(&self.problem, &inputs, &paths, folder)?,
            None => {
                self.problem
                    .protect_inputs(&paths, [self.output.as_deref().unwrap_or(Path::new("-"))])?;
                let output = state.output.insert(Output::create(self.output.as_deref())?);
                output.escape_if_terminal();
                if !self.quiet {
                    output.warn_if_named_as_archive();
                }
                Vec::new()
            }
        };

        let is_typed = inputs.iter().any(Listed::is_terminal);
        if is_typed && !self.quiet {
            messages::ask_for_input(solver.problem());
        }
        let is_terminal_busy = is_typed || state.output.as_ref().is_some_and(Output::is_terminal);
        let bytes = inputs.iter().map(Listed::expected_len).sum();
        let progress = Progress::unless(is_terminal_busy, Unit::Bytes, bytes);
        let plan = Plan {
            inputs: &inputs,
            targets: &targets,
            is_quiet: self.quiet,
            progress: &progress,
        };
        let new_job = || Solving::new(plan, solver.session());
        in_order::run(inputs.len(), || solver.thread_count(), &mut state, new_job);
        drop(progress);
        state.error.map_or(Ok(()), Err)?;
        state.output.map(Output::commit).transpose()?;

        if self.stats {
            let Summary { cases, bytes } = state.total;
            let time = started.elapsed();
            messages::line(format_args!(
                "{}, {} in {:.3} s: {}, {:.0} cases/s",
                plural(cases, "case"),
                plural(bytes, "byte"),
                time.as_secs_f64(),
                units::byte_rate(bytes, time),
                units::per_second(cases, time),
            ));
            print_script_stats(solver.problem());
        }
        Ok(match state.has_failed {
            true => Status::COULD_NOT_RUN,
            false => Status::SUCCESS,
        })
    }
}

/// Says which of a problem's functions are compiled, and what keeps it on one thread.
fn print_script_stats(problem: &Problem) {
    let mut lines = match problem.fixed_game() {
        Some(Game::Custom(game)) => game.describe(),
        _ => Vec::new(),
    };
    if let Some(script) = &problem.script {
        lines.extend(script.describe_functions());
    }
    if problem.is_scripted() && !problem.is_pure() {
        lines.push("the cases ran on one thread, as the script changes something outside its functions; if that is only a cache, add `pure = true`".into());
    }
    for line in lines {
        messages::line(format_args!("{line}"));
    }
}

/// Names each input's answer file under `folder`, and makes the folders that they go in.
fn prepare_targets(
    problem: &ProblemOptions,
    inputs: &[Listed],
    paths: &[&Path],
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    let target = |input: &Listed| {
        folder
            .join(&input.subfolder)
            .join(folder::answer_name(&input.path, ".ans"))
    };
    let targets: Vec<_> = inputs.iter().map(target).collect();
    let mut sources = HashMap::new();
    for (&input, target) in paths.iter().zip(&targets) {
        if let Some(other) = sources.insert(target, input) {
            let [other, input, target] = [other, input, target].map(messages::path);
            bail!("{other} and {input} would both be answered in {target}");
        }
    }
    problem.protect_inputs(paths, targets.iter().map(PathBuf::as_path))?;
    let subfolders: BTreeSet<_> = inputs.iter().map(|input| &input.subfolder).collect();
    for subfolder in subfolders {
        let folder: PathBuf = folder.components().chain(subfolder.components()).collect();
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", messages::path(&folder)))?;
    }
    Ok(targets)
}
