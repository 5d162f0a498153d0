//! `grundy suite`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::cli::draft::Draft;
use crate::cli::folder::{self, ANSWER_ENDINGS, INPUT_ENDINGS, LABELS, has_ending};
use crate::cli::messages::{self, Status};
use crate::cli::options::fresh_seed;
use crate::cli::output::print;
use crate::cli::problem::ProblemOptions;
use crate::cli::progress::{self, Unit};
use crate::cli::running::{self, HarnessOptions, Tests};
use crate::cli::units;
use crate::cli::verdicts::{self, SolutionOptions};
use crate::harness::solution::Solution;
use crate::harness::suite::{SuiteTest, suite};
use crate::text::plural;
use crate::verify;

/// Write a judge's set of tests, and try it on solutions; exit 1 if it misjudges one
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  grundy suite nim secret --right 'grundy solve nim' --wrong 'grundy solve misere-nim'"
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// A folder with no tests yet, for sample01.in, 02.in and so on, and their answers
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The same seed gives the same tests [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    solutions: SolutionOptions,

    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,

    /// How long to search for an input that fails a wrong or slow solution that has survived
    #[arg(long, value_name = "D", value_parser = units::parse_duration, default_value = "10s", hide_short_help = true)]
    duration: Duration,

    #[command(flatten)]
    harness: HarnessOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let (problem, table) = (self.problem.problem()?, &self.problem.table);
        let mut criteria = self.harness.set_up(problem, table, Tests::Drawn)?;
        criteria.drop_slow_game().map_err(running::explain)?;
        if criteria.problem().plays_game() {
            verify::check_thoroughly(&criteria.solver)?;
        }
        let mut solutions = self.solutions.start(&[], &criteria)?;
        prepare(&self.folder)?;

        let seed = self.seed.unwrap_or_else(fresh_seed);
        let progress = progress::start(Unit::Of("runs"), None);
        let on_run = &|| progress.inc(1);
        let tests = suite(&criteria, seed, &mut solutions, self.duration, on_run);
        let tests = tests.map_err(running::explain)?;
        drop(progress);
        verdicts::ensure_wrong_ones_work(&solutions)?;
        // Other tests may have come while the solutions ran.
        prepare(&self.folder)?;
        let folder = messages::path(&self.folder);
        write(&self.folder, &tests)
            .with_context(|| format!("cannot write the tests in {folder}"))?;

        let are_as_declared = solutions.iter().all(Solution::is_as_declared);
        if self.json {
            let names = (1..).map(|number| stem(number) + ".in");
            let cases = tests.iter().map(|test| test.cases);
            let mut report = verdicts::json(&solutions, names.zip(cases));
            for (index, test) in tests.iter().enumerate() {
                report["tests"][index]["label"] = test.label.clone().into();
            }
            (report["success"], report["seed"]) = (are_as_declared.into(), seed.into());
            print(format!("{report:#}\n"))?;
        } else {
            let numbers: Vec<_> = (1..=tests.len()).map(|at| format!("{at:02}")).collect();
            let title = |(number, test): (_, &SuiteTest)| format!("{number} {}", test.label);
            let titles: Vec<_> = numbers.iter().zip(&tests).map(title).collect();
            print(format!(
                "{}{}Wrote {} in {folder}, with seed {seed}.\n",
                verdicts::table(&solutions, &titles),
                verdicts::conclusions(&solutions, &numbers, "every test"),
                plural(tests.len() as u64, "test"),
            ))?;
        }
        Ok(Status::success_if(are_as_declared))
    }
}

/// Creates the folder if need be, and refuses one that holds tests.
fn prepare(folder: &Path) -> Result<()> {
    let name = messages::path(folder);
    folder::create(folder)?;
    let unreadable = || format!("cannot read {name}");
    for entry in fs::read_dir(folder).with_context(unreadable)? {
        let path = entry.with_context(unreadable)?.path();
        if has_ending(&path, &INPUT_ENDINGS) || has_ending(&path, &ANSWER_ENDINGS) {
            let test = messages::path(&path);
            bail!("{name} already holds tests, such as {test}; name a new folder");
        }
    }
    Ok(())
}

/// The name of a test's files, without their ending. `export` publishes the test that is named as a
/// sample, and Hydro finds a test only if its name ends in its number.
fn stem(number: usize) -> String {
    let group = if number == 1 { "sample" } else { "" };
    format!("{group}{number:02}")
}

/// Writes the tests and the list of their labels. No file appears until all are written.
fn write(folder: &Path, tests: &[SuiteTest]) -> std::io::Result<()> {
    let folder = fs::canonicalize(folder)?;
    let (mut files, mut labels) = (Vec::new(), String::new());
    for (stem, test) in (1..).map(stem).zip(tests) {
        labels += &format!("{stem} {}\n", test.label);
        files.push((format!("{stem}.in"), &test.input[..]));
        files.push((format!("{stem}.ans"), &test.answer));
    }
    files.push((LABELS.to_owned(), labels.as_bytes()));
    let mut drafts = Vec::new();
    for (name, text) in files {
        let (mut file, draft) = Draft::create(folder.join(name))?;
        file.write_all(text)?;
        drafts.push(draft);
    }
    drafts.into_iter().try_for_each(Draft::commit)
}
