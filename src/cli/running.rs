//! What the commands that run programs share: their set-up, their advice on a failure, and command
//! lines as a shell writes them. No shell ever runs one.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use bstr::ByteSlice;

use super::options::{JudgingOptions, only_in_long_help};
use super::problem::{LimitOptions, TableOptions};
use super::{excerpt, interrupt, units};
use crate::harness::tester::{Criteria, Failure, Tester};
use crate::harness::tools::{ToolError, read_all};
use crate::process::RunFailure;
use crate::text::quote;
use crate::{Problem, Solver};

/// The minimum `--memory-limit`. A smaller one was surely meant in megabytes, as no program fits in it.
const LIKELY_MEGABYTES: u64 = 1 << 15;

/// The options that say how programs are run and judged.
#[derive(clap::Args)]
#[command(mut_args = only_in_long_help(&["ignore_case", "memory_limit", "outcome", "profile", "strict"]))]
pub(super) struct HarnessOptions {
    /// The time for one run [default: the judge's, else 5s]
    #[arg(long, value_name = "D", value_parser = units::parse_duration)]
    time_limit: Option<Duration>,

    /// The memory for one run [default: the judge's, else 1G]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    memory_limit: Option<u64>,

    #[command(flatten)]
    judging: JudgingOptions,

    /// Judge outputs with this program, called as testlib's checkers are
    ///
    /// It gets three files: the input, the output and the right answer. Its exit code is 0 to
    /// accept the output, and 1 or 2 to reject it. Use it where several answers are right.
    #[arg(long, value_name = "COMMAND")]
    checker: Option<String>,

    #[command(flatten)]
    limits: LimitOptions,
}

/// Where a command's tests come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tests {
    /// grundy draws them within the limits.
    Drawn,
    /// A user's generator prints them.
    Generated,
    /// The tests are files, which may have their answers beside them.
    Stored,
}

impl HarnessOptions {
    pub(super) fn has_reference(&self) -> bool {
        self.judging.reference.command.is_some()
    }

    /// Applies the options to a problem, and gets ready to run programs on it.
    pub(super) fn set_up(
        &self,
        problem: Problem,
        table: &TableOptions,
        tests: Tests,
    ) -> Result<Criteria> {
        if let Some(bytes @ ..LIKELY_MEGABYTES) = self.memory_limit {
            bail!("--memory-limit {bytes} is in bytes; for megabytes, write {bytes}M");
        }
        let mut problem = self.judging.reference.apply(self.limits.apply(problem)?);
        let has_answer_files = tests == Tests::Stored && !problem.states_a_game();
        if !self.has_reference() && !has_answer_files {
            problem.check_referee()?;
        }
        let mut open_fields = Vec::new();
        if tests == Tests::Drawn {
            open_fields = problem.limits.close_open_ranges(&problem.layout);
        }
        let mut solver = table.solver(problem)?;
        // A script's values are worth keeping from one input to the next. A function of the whole case
        // may count the cases, though, and must then start over with each input.
        if tests != Tests::Stored && solver.problem().whole_case_hook().is_none() {
            solver = solver.reusing_scripts();
        }
        let mut criteria = criteria(solver, &self.judging)?;
        criteria.limits.time = self.time_limit.unwrap_or(criteria.limits.time);
        criteria.limits.memory = self.memory_limit.or(criteria.limits.memory);
        criteria.open_fields = open_fields;
        criteria.checker = split_option("--checker", &self.checker)?;
        interrupt::watch()?;
        Ok(criteria)
    }
}

/// The criteria that the problem and `judging` give, with the judge's limits.
fn criteria(solver: Solver, judging: &JudgingOptions) -> Result<Criteria> {
    let strictness = judging.checker(&solver)?.strictness;
    let mut criteria = Criteria::new(solver, strictness);
    criteria.reference = split_option("--reference", &judging.reference.command)?;
    Ok(criteria)
}

/// What `--reference` prints for one input. It fails if that contradicts the problem's game.
pub(super) fn reference_answer(
    solver: &Solver,
    judging: &JudgingOptions,
    input: &[u8],
) -> Result<Vec<u8>> {
    let criteria = criteria(solver.with_problem(solver.problem().clone()), judging)?;
    let mut tester = Tester::new(&criteria)?;
    tester.input.replace(input)?;
    tester.solve()?;
    Ok(read_all(tester.answer()?)?)
}

/// Adds the input and standard error to a tool's failure, as the user has seen neither.
pub(super) fn explain(error: anyhow::Error) -> anyhow::Error {
    let Some(ToolError { input, stderr, .. }) = error.downcast_ref() else {
        return error;
    };
    let mut text = format!("{error}\n");
    // A generator that has failed may have printed no input.
    if !input.is_empty() {
        text += &excerpt::section("Input", input);
    }
    anyhow!("{}", (text + &excerpt::stderr(stderr)).trim_end())
}

/// A line of advice, if a failure may be due to how the program was started.
pub(super) fn hint(failure: &Failure, stderr: &[u8], is_tiny_input: bool) -> &'static str {
    match failure {
        Failure::Run(RunFailure::Memory(_)) if is_tiny_input => {
            "It needs that much for a tiny input, as Java may just to start. If the judge allows your language more, say so, as in --memory-limit 256M.\n"
        }
        _ if stderr.contains_str("java.lang.StackOverflowError") => {
            "Java sets the size of its own stack. If the judge gives it more, say so, as in `java -Xss256m Main`.\n"
        }
        _ => "",
    }
}

/// Splits the value of an option into words, if the option was given.
pub(super) fn split_option(option: &str, line: &Option<String>) -> Result<Option<Vec<OsString>>> {
    line.as_ref().map(|line| split(option, line)).transpose()
}

/// Splits the value of an option into words, as a shell would.
pub(super) fn split(option: &str, line: &str) -> Result<Vec<OsString>> {
    let words = shlex::split(line).unwrap_or_default();
    let shown = quote(line.as_bytes());
    ensure!(
        !words.is_empty(),
        "{option} {shown} is empty, or has an unclosed quote"
    );
    Ok(words.into_iter().map(OsString::from).collect())
}

/// A line to paste into a shell, in a form that is also safe to show at a terminal.
pub(super) fn join(words: &[OsString]) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_=./:,+".contains(letter);
    let quoted = |word: &OsString| match word.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) if !text.contains(char::is_control) => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}
