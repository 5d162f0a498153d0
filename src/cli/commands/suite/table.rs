//! Every solution's verdict on every test.

use std::fmt::Write;

use crate::cli::messages::{BAD, HEADING};
use crate::judge::check::OutputErrorKind;
use crate::judge::oracle::TestFailure;
use crate::judge::suite::{Solution, SuiteTest};
use crate::process::RunFailure;
use crate::text::Escaped;

const COLUMN: usize = 8;
const TIME_HEADING: &str = "longest time";

/// A row for each test, and a column for each solution.
pub(super) fn verdicts(tests: &[SuiteTest], solutions: &[Solution<'_>]) -> String {
    let titles: Vec<_> = (1..)
        .zip(tests)
        .map(|(number, test)| format!("{number:02} {}", test.purpose))
        .collect();
    let width = titles
        .iter()
        .map(String::len)
        .fold(TIME_HEADING.len(), usize::max);
    let row = |title: &str, cell: &dyn Fn(&Solution<'_>) -> String| {
        let cells = solutions
            .iter()
            .map(|solution| format!(" {:>COLUMN$}", cell(solution)));
        let line = format!("{title:width$}{}", cells.collect::<String>());
        line.trim_end().to_owned()
    };
    let mut lines = vec![format!(
        "{HEADING}{}{HEADING:#}",
        row("test", &|solution| solution.name.clone())
    )];
    for (index, title) in titles.iter().enumerate() {
        lines.push(row(title, &|solution| {
            abbreviation(solution.failures[index].as_ref()).to_owned()
        }));
    }
    if !solutions.is_empty() {
        lines.push(row(TIME_HEADING, &|solution| {
            format!("{} ms", solution.longest_time.as_millis())
        }));
    }
    lines.join("\n") + "\n"
}

/// What became of one solution, which `command` runs.
pub(super) fn conclusion(solution: &Solution<'_>, command: &str) -> String {
    let mut text = format!("{} ({}) ", solution.name, Escaped(command.as_bytes()));
    let mut failures = (1..).zip(&solution.failures);
    let first = failures.find_map(|(number, failure)| Some((number, failure.as_ref()?)));
    let _ = match (first, solution.is_right) {
        (None, true) => writeln!(text, "passed every test."),
        (None, false) => writeln!(text, "{BAD}survived{BAD:#} every test."),
        (Some((number, _)), false) => writeln!(text, "was caught by test {number:02}."),
        (Some((number, failure)), true) => {
            writeln!(text, "{BAD}failed{BAD:#} test {number:02}: {failure}")
        }
    };
    text
}

fn abbreviation(failure: Option<&TestFailure>) -> &'static str {
    match failure {
        None => "AC",
        Some(TestFailure::Output(error)) if error.kind == OutputErrorKind::WrongAnswer => "WA",
        Some(TestFailure::Output(_)) => "PE",
        Some(TestFailure::Run(RunFailure::Crash(_))) => "RTE",
        Some(TestFailure::Run(RunFailure::Time(_))) => "TLE",
        Some(TestFailure::Run(RunFailure::Memory(_))) => "MLE",
        Some(TestFailure::Run(RunFailure::Output(_))) => "OLE",
    }
}
