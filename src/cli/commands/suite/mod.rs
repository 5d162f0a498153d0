//! `grundy suite`

mod folder;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Status;
use crate::Solver;
use crate::cli::options::{JudgingOptions, LimitOptions, ProblemOptions, fresh_seed};
use crate::cli::output::print;
use crate::cli::progress::{Progress, Unit};
use crate::cli::running::{self, RunOptions};
use crate::cli::verdicts::SolutionOptions;
use crate::cli::{interrupt, messages, units, verification};
use crate::harness::suite::Suite;
use crate::judge::verify::{Finding, verify};

use crate::text::plural;

const VERIFY_TIME: Duration = Duration::from_secs(1);

/// Write a judge's set of tests, and try it on solutions; exit 1 if it misjudges one
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  grundy suite nim secret --right 'grundy solve nim' --wrong 'grundy solve misere-nim'"
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// Where to write sample01.in, 02.in and so on, with their .ans files. It must hold no tests
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The same seed gives the same tests [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    solutions: SolutionOptions,

    /// How long to search for an input that fails a wrong or slow solution that has survived
    #[arg(long, value_name = "D", value_parser = units::parse_duration, default_value = "10s")]
    duration: Duration,

    #[command(flatten)]
    run: RunOptions,

    #[command(flatten)]
    judging: JudgingOptions,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let mut problem = self
            .judging
            .apply(self.limits.apply(self.problem.problem()?)?);
        problem.limits.close_open_ranges(&problem.layout);
        let limits = self.run.limits(&problem);
        let solver = self.problem.solver_for(problem)?.reusing_scripts();
        let criteria = self.run.criteria(&solver, &self.judging)?;
        interrupt::watch()?;
        let mut solutions = self.solutions.start(&[], &criteria, limits)?;
        folder::prepare(&self.folder)?;
        warn_of_formula(&solver);

        let seed = self.seed.unwrap_or_else(fresh_seed);
        let progress = Progress::start(Unit::Of("runs"), None);
        let mut suite = Suite::new(&criteria, seed).map_err(running::explain)?;
        (suite.prove(&mut solutions.all, self.duration, &|| progress.add(1)))
            .map_err(running::explain)?;
        drop(progress);
        folder::write(&self.folder, &suite.tests)?;
        for (number, test) in (1..).zip(&suite.tests) {
            let name = format!("test {number:02}");
            if running::warn_of_reference(&criteria, &name, &test.input.text, &test.answer) {
                break;
            }
        }

        let number = |index: usize| format!("{:02}", index + 1);
        let titles: Vec<_> = (suite.tests.iter().enumerate())
            .map(|(index, test)| format!("{} {}", number(index), test.purpose))
            .collect();
        print(format!(
            "{}\n{}Wrote {} in {}, with seed {seed}.\n",
            solutions.table(&titles),
            solutions.conclusions(number),
            plural(suite.tests.len() as u64, "test"),
            messages::path(&self.folder)
        ))?;
        Ok(Status::success_if(solutions.are_as_declared()))
    }
}

/// Runs `verify` briefly. A disagreement is only a warning, so that a stored problem file keeps
/// giving its tests.
fn warn_of_formula(solver: &Solver) {
    let problem = solver.problem();
    match verification::locate(problem, verify(solver, VERIFY_TIME)) {
        Ok(findings) => match findings.last() {
            None | Some((_, Finding::Agreement(_))) => {}
            Some((check, finding)) => messages::warning(format_args!(
                "{} The tests' answers may be wrong; see `grundy verify`.",
                verification::describe(problem, *check, finding)
            )),
        },
        Err(error) => messages::warning(format_args!(
            "`grundy verify` fails {}",
            messages::describe(&error)
        )),
    }
}
