//! The solutions that `suite` and `test` are given, and their verdicts on every test.

use std::ffi::OsString;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use tabwriter::Alignment;

use super::messages::{BAD, HEADING};
use super::{excerpt, running};
use crate::check::OutputErrorKind;
use crate::harness::solution::{Record, Role, Solution};
use crate::harness::tester::{Criteria, Failure};
use crate::process::{RunFailure, Runner};

/// The options that name solutions, each with what it is declared to do.
#[derive(clap::Args)]
pub(super) struct SolutionOptions {
    /// A solution that must pass every test
    ///
    /// Each command is split into words as a shell would, but no shell runs it.
    #[arg(long, value_name = "COMMAND")]
    right: Vec<String>,

    /// A solution that some test must fail
    #[arg(long, value_name = "COMMAND")]
    wrong: Vec<String>,

    /// A solution that must time out on some test, and fail in no other way
    #[arg(long, value_name = "COMMAND")]
    slow: Vec<String>,
}

impl SolutionOptions {
    /// The solutions, ready to run. `command` is one more right one, unless it is empty.
    pub(super) fn start(&self, command: &[OsString], criteria: &Criteria) -> Result<Vec<Solution>> {
        let start = |name, role, command| {
            anyhow::Ok(Solution {
                name,
                role,
                runner: Runner::new(command, criteria.limits, &[])?,
                record: Record::default(),
            })
        };
        let mut solutions = Vec::new();
        if !command.is_empty() {
            solutions.push(start("solution".into(), Role::Right, command.to_vec())?);
        }
        for (role, name, lines) in [
            (Role::Right, "right", &self.right),
            (Role::Wrong, "wrong", &self.wrong),
            (Role::Slow, "slow", &self.slow),
        ] {
            for (number, line) in (1..).zip(lines) {
                let command = running::split(&format!("--{name}"), line)?;
                solutions.push(start(format!("{name} {number}"), role, command)?);
            }
        }
        Ok(solutions)
    }
}

/// A solution's command, as a shell would write it.
fn command(solution: &Solution) -> String {
    running::join(&solution.runner.command)
}

/// Fails if a wrong solution has not worked on any test, as it then says nothing about the tests.
pub(super) fn ensure_wrong_ones_work(solutions: &[Solution]) -> Result<()> {
    for solution in solutions {
        if let (Role::Wrong, Some((_, failure))) = (solution.role, solution.first_failure())
            && !solution.record.has_worked
        {
            bail!(
                "{} ({}) gave no answer on any test, so check its command: {failure}{}",
                solution.name,
                command(solution),
                format!("\n{}", excerpt::stderr(&solution.record.stderr)).trim_end()
            );
        }
    }
    Ok(())
}

/// A table with a row for each test, and a column for each solution.
pub(super) fn table(solutions: &[Solution], titles: &[String]) -> String {
    let row = |title: &str, cell: &dyn Fn(&Solution) -> String| {
        let cells = solutions.iter().map(|one| format!("\t{}", cell(one)));
        format!("{title}{}\n", cells.collect::<String>())
    };
    let mut text = row("test", &|solution| solution.name.clone());
    for (test, title) in titles.iter().enumerate() {
        text += &row(title, &|solution| {
            verdict(solution.record.failures[test].as_ref()).to_owned()
        });
    }
    if !solutions.is_empty() {
        let longest = |one: &Solution| format!("{} ms", one.record.longest_time.as_millis());
        text += &row("longest time", &longest);
    }
    excerpt::table(&text, Alignment::Left) + "\n"
}

/// A sentence on the result of each solution. `names` are the names of the tests, and `every` is a phrase
/// for all of them, such as "every test".
pub(super) fn conclusions(solutions: &[Solution], names: &[String], every: &str) -> String {
    let mut text = String::new();
    for solution in solutions {
        let conclusion = match (solution.forbidden_failure(), solution.first_failure()) {
            (Some((test, failure)), _) => {
                let never_fitted = solution.record.failures.iter().all(Option::is_some);
                let hint = running::hint(failure, &solution.record.stderr, never_fitted);
                format!("{BAD}failed{BAD:#} test {}: {failure}\n{hint}", names[test])
            }
            (_, None) if solution.role == Role::Right => format!("passed {every}.\n"),
            (_, None) => format!("{BAD}survived{BAD:#} {every}.\n"),
            (_, Some((test, _))) if solution.role == Role::Slow => {
                format!("ran out of time on test {}.\n", names[test])
            }
            (_, Some((test, _))) => format!("was caught by test {}.\n", names[test]),
        };
        text += &format!("{} ({}) {conclusion}", solution.name, command(solution));
        if let Some((test, note)) = &solution.record.note {
            let name = &names[*test];
            text += &format!("  {HEADING}Note:{HEADING:#} on test {name}, {note}\n");
        }
    }
    text
}

/// The JSON for the solutions, and for the tests that they ran on, each given by its name and its
/// number of cases.
pub(super) fn json(solutions: &[Solution], tests: impl Iterator<Item = (String, u64)>) -> Value {
    let test = |(index, (name, cases)): (usize, _)| {
        let verdicts = (solutions.iter()).map(|one| verdict(one.record.failures[index].as_ref()));
        json!({ "name": name, "cases": cases, "verdicts": Vec::from_iter(verdicts) })
    };
    let solution = |solution: &Solution| {
        json!({
            "name": solution.name,
            "command": command(solution),
            "role": solution.role,
            "as_declared": solution.is_as_declared(),
            "longest_seconds": solution.record.longest_time.as_secs_f64(),
        })
    };
    json!({
        "tests": Vec::from_iter(tests.enumerate().map(test)),
        "solutions": Vec::from_iter(solutions.iter().map(solution)),
    })
}

/// The judges' abbreviation for how a run ended.
pub(super) fn verdict(failure: Option<&Failure>) -> &'static str {
    match failure {
        None => "AC",
        Some(Failure::Output(error)) if error.kind() == OutputErrorKind::WrongAnswer => "WA",
        Some(Failure::Output(_)) => "PE",
        Some(Failure::Run(RunFailure::Crash(_)) | Failure::Sanitizer(_)) => "RTE",
        Some(Failure::Run(RunFailure::Time(_))) => "TLE",
        Some(Failure::Run(RunFailure::Memory(_))) => "MLE",
        Some(Failure::Run(RunFailure::Output(_))) => "OLE",
    }
}
