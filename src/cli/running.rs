//! What the commands that run programs share: their set-up, their advice on a failure, and command
//! lines as a shell writes them. No shell ever runs one.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use bstr::ByteSlice;

use super::options::JudgingOptions;
use super::problem::{LimitOptions, ProblemOptions};
use super::{excerpt, interrupt, units};
use crate::Solver;
use crate::harness::tester::{Criteria, Failure, ReferenceError, Tester, read_all};
use crate::process::{ResourceLimits, RunFailure};
use crate::text::quote;

/// A smaller `--memory-limit` was surely meant in megabytes: no program runs in so few bytes.
const LIKELY_MEGABYTES: u64 = 1 << 15;

#[derive(clap::Args)]
pub(super) struct HarnessOptions {
    /// Wall time for one run, less any wait for a busy core [default: the judge's, else 5s]
    #[arg(long, value_name = "D", value_parser = units::parse_duration)]
    time_limit: Option<Duration>,

    /// Peak resident memory for one run [default: the judge's, else 1G]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    memory_limit: Option<u64>,

    #[command(flatten)]
    judging: JudgingOptions,

    /// Trust --reference: do not play the problem's own game to check it, or to aim at outcomes
    #[arg(long, requires = "reference")]
    no_outcomes: bool,

    #[command(flatten)]
    limits: LimitOptions,
}

/// Where a command's tests come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tests {
    Drawn,
    Stored,
}

impl HarnessOptions {
    /// Loads the problem, and gets ready to run programs.
    pub(super) fn set_up(&self, options: &ProblemOptions, tests: Tests) -> Result<Criteria> {
        if let Some(bytes @ ..LIKELY_MEGABYTES) = self.memory_limit {
            bail!("--memory-limit {bytes} is in bytes; for megabytes, write {bytes}M");
        }
        let mut problem = self.limits.apply(options.problem()?)?;
        if self.no_outcomes {
            problem = problem.without_game();
        }
        // Stored tests may have their answers beside them.
        let has_answer_files = tests == Tests::Stored && !problem.states_a_game();
        if self.judging.reference.is_none() && !has_answer_files {
            problem.check_referee()?;
        }
        let mut open_fields = Vec::new();
        let solver = if tests == Tests::Drawn {
            open_fields = problem.limits.close_open_ranges(&problem.layout);
            options.table.solver(problem)?.reusing_scripts()
        } else {
            options.table.solver(problem)?
        };
        let mut criteria = criteria(solver, &self.judging)?;
        criteria.limits.time = self.time_limit.unwrap_or(criteria.limits.time);
        criteria.limits.memory = self.memory_limit.or(criteria.limits.memory);
        criteria.open_fields = open_fields;
        interrupt::watch()?;
        Ok(criteria)
    }
}

/// The criteria that the problem and `judging` give, with the judge's limits.
fn criteria(solver: Solver, judging: &JudgingOptions) -> Result<Criteria> {
    let words = |line| split("--reference", line);
    let problem = solver.problem();
    Ok(Criteria {
        limits: ResourceLimits {
            time: problem.limits.time,
            memory: Some(problem.limits.memory),
        },
        strictness: judging.checker(&solver)?.strictness,
        reference: judging.reference.as_deref().map(words).transpose()?,
        reference_has_printed: false.into(),
        open_fields: Vec::new(),
        solver,
    })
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

/// Adds the input to an error of the reference, as the user may not have seen that input.
pub(super) fn explain(error: anyhow::Error) -> anyhow::Error {
    let Some(reference) = error.downcast_ref::<ReferenceError>() else {
        return error;
    };
    let advice = match reference.failure {
        Failure::Run(RunFailure::Time(_)) => {
            "; lower the limits, as with --limit, or raise --time-limit"
        }
        Failure::Output(_) => "; if the reference is right, mend the game, or give --no-outcomes",
        _ => "",
    };
    let details = excerpt::section("Input", &reference.input) + &excerpt::stderr(&reference.stderr);
    anyhow!("{error}{advice}\n{}", details.trim_end())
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

/// The words of `line`, the value of `option`.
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
