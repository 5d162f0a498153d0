//! The programs that a user brings to help with testing: a reference, a checker and a generator.
//!
//! They run as the program under test does, but with wider limits. When one of them fails, that is a
//! [`ToolError`], and never a verdict on the program.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Error, Result};
use bstr::ByteSlice;

use crate::check::{OutputError, OutputErrorKind};
use crate::deadline;
use crate::process::{InputFile, ResourceLimits, RunFailure, RunReport, Runner};
use crate::text::Escaped;

/// The factor by which a tool's time limit exceeds a solution's, since a reference is often a brute force.
const SLOWDOWN: u32 = 10;
/// The memory that a tool may use, unless a solution may use more.
const MEMORY: u64 = 4 << 30;
/// The number of bytes that a tool may write to standard output.
const OUTPUT: u64 = 2 << 30;
/// The maximum number of bytes of an input that are kept for an error's message.
const KEPT_INPUT: u64 = 16 << 20;

/// A tool's failure, with the input that it failed on and what it wrote to standard error.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct ToolError {
    message: String,
    /// How the reference's run ended, if that is the failure. A smaller input might then succeed.
    pub(super) reference_run: Option<RunFailure>,
    pub(crate) input: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

impl ToolError {
    pub(super) fn new(message: String, input: impl Read, run: RunReport) -> ToolError {
        ToolError {
            message,
            reference_run: None,
            input: read_all(input.take(KEPT_INPUT)).unwrap_or_default(),
            stderr: run.stderr,
        }
    }
}

/// The limits of a tool, given those of a solution.
fn widened(limits: ResourceLimits) -> ResourceLimits {
    ResourceLimits {
        time: limits.time.saturating_mul(SLOWDOWN),
        memory: limits.memory.max(Some(MEMORY)),
    }
}

/// A program that prints the right answers.
pub(super) struct Reference {
    runner: Runner,
    limits: ResourceLimits,
}

impl Reference {
    pub(super) fn new(command: &[OsString], limits: ResourceLimits) -> Result<Reference> {
        let limits = widened(limits);
        let runner = Runner::new(command.to_vec(), limits, &[])?;
        Ok(Reference { runner, limits })
    }

    /// Writes the answer to an input. The run is cut short at the thread's deadline.
    pub(super) fn run(&mut self, input: &InputFile, answer: &mut dyn Write) -> Result<RunReport> {
        let left = deadline::current().map(|end| end.saturating_duration_since(Instant::now()));
        self.runner.limits.time = left.map_or(self.limits.time, |left| left.min(self.limits.time));
        let run = self.runner.run(input, Some(answer), OUTPUT)?;
        let Some(failure) = run.failure else {
            return Ok(run);
        };
        let mut message = format!("the reference failed: {failure}");
        if let RunFailure::Time(_) = failure {
            message += "; it gets ten times the time limit, so raise the key `time-limit`, or --time-limit where there is one";
        }
        Err(Error::new(ToolError {
            reference_run: Some(failure),
            ..ToolError::new(message, input.reader()?, run)
        }))
    }
}

/// A program that judges an output. It is called as testlib's are: `checker INPUT OUTPUT ANSWER`.
pub(super) struct Checker {
    runner: Runner,
    /// The paths of the input, the output and the answer, which are its last arguments.
    paths: [PathBuf; 3],
}

impl Checker {
    pub(super) fn new(command: &[OsString], limits: ResourceLimits) -> Result<Checker> {
        let folder = tempfile::tempdir().context("cannot use a temporary folder")?;
        let paths = ["input.txt", "output.txt", "answer.txt"].map(|name| folder.path().join(name));
        let command = [command, &paths.clone().map(OsString::from)].concat();
        let runner = Runner::new(command, widened(limits), &[])?;
        runner.keep(folder);
        Ok(Checker { runner, paths })
    }

    /// Returns what the checker finds wrong with an output, if anything.
    pub(super) fn check(
        &mut self,
        input: &InputFile,
        output: &mut dyn Read,
        answer: &mut dyn Read,
    ) -> Result<Option<OutputError>> {
        let texts: [&mut dyn Read; 3] = [&mut input.reader()?, output, answer];
        for (path, text) in self.paths.iter().zip(texts) {
            let copied = File::create(path).and_then(|mut file| io::copy(text, &mut file));
            copied.context("cannot write a temporary file for the checker")?;
        }
        let (Some(error), _) = self.run(input)? else {
            return Ok(None);
        };
        // A script that dies also exits with 1 or 2. It would then reject the right answer too.
        fs::copy(&self.paths[2], &self.paths[1])?;
        let (Some(_), run) = self.run(input)? else {
            return Ok(Some(error));
        };
        let message = "the checker failed: it rejects even the right answer".into();
        Err(ToolError::new(message, input.reader()?, run).into())
    }

    /// Runs the checker once on its three files, and returns its objection, if it has one.
    fn run(&mut self, input: &InputFile) -> Result<(Option<OutputError>, RunReport)> {
        let mut stdout = Vec::new();
        let run = self.runner.run(input, Some(&mut stdout), KEPT_INPUT)?;
        let (kind, prefix) = match run.failure {
            None => return Ok((None, run)),
            Some(RunFailure::Crash(status)) if status.code() == Some(1) => {
                (OutputErrorKind::WrongAnswer, "wrong answer ")
            }
            Some(RunFailure::Crash(status)) if status.code() == Some(2) => {
                (OutputErrorKind::Malformed, "wrong output format ")
            }
            Some(failure) => {
                let message = format!("the checker failed: {failure}");
                return Err(ToolError::new(message, input.reader()?, run).into());
            }
        };
        let line = run.stderr.lines().chain(stdout.lines()).next();
        let line = Escaped(line.unwrap_or(b"no reason")).to_string();
        let reason = format!("the checker says: {}", line.trim_start_matches(prefix));
        Ok((Some(OutputError::new(kind, reason)), run))
    }
}

/// The input that a generator prints for a seed, which it gets as its last argument.
pub(super) fn generate(
    command: &[OsString],
    seed: u64,
    limits: ResourceLimits,
) -> Result<(Vec<u8>, RunReport)> {
    let command = [command, &[seed.to_string().into()]].concat();
    let mut runner = Runner::new(command, widened(limits), &[])?;
    let mut text = Vec::new();
    let run = runner.run(&InputFile::new()?, Some(&mut text), OUTPUT / 8)?;
    let message = match run.failure {
        Some(failure) => format!("the generator failed with the seed {seed}: {failure}"),
        None if text.trim_ascii().is_empty() => format!(
            "the generator printed nothing with the seed {seed}; have it write the input to standard output"
        ),
        None => return Ok((text, run)),
    };
    Err(ToolError::new(message, &text[..], run).into())
}

pub(crate) fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map(|_| bytes)
}
