//! Finds the right answer to an input, and holds a program's run to it.

use std::ffi::OsString;
use std::fmt;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use bstr::io::BufReadExt;
use tempfile::SpooledTempFile;

use crate::check::{Checker, OutputError, OutputErrorKind, Strictness, compare};
use crate::deadline::Deadline;
use crate::format::FieldId;
use crate::problem::Problem;
use crate::process::{InputFile, ResourceLimits, RunFailure, RunReport, Runner};
use crate::read::Decoded;
use crate::solver::Solver;
use crate::text::Escaped;

/// A brute force may take this many times as long as a solution.
const REFERENCE_SLOWDOWN: u32 = 10;
const REFERENCE_MEMORY: u64 = 4 << 30;
const REFERENCE_OUTPUT: u64 = 2 << 30;
/// The most bytes of one text that are held in memory. A longer output goes to a temporary file.
const IN_MEMORY: usize = 16 << 20;

/// What makes a run of a program right.
pub(crate) struct Criteria {
    pub(crate) solver: Solver,
    pub(crate) limits: ResourceLimits,
    pub(crate) strictness: Strictness,
    /// The command of a program whose answers replace the solver's.
    pub(crate) reference: Option<Vec<OsString>>,
    /// Whether the reference has printed a word on any input so far.
    pub(crate) reference_has_printed: AtomicBool,
    /// The fields whose upper bound the judge does not state, so that one was assumed.
    pub(crate) open_fields: Vec<FieldId>,
}

/// Holds one test at a time, in constant memory, and judges outputs against it.
pub(crate) struct Tester<'a> {
    pub(crate) criteria: &'a Criteria,
    reference: Option<Runner>,
    pub(crate) input: InputFile,
    answer: SpooledTempFile,
    /// Whether the game has given or confirmed `answer`, and so can tell other right answers too.
    game_agrees: bool,
}

/// The way in which a program has failed a test.
#[derive(Clone, Debug)]
pub(crate) enum Failure {
    Run(RunFailure),
    Output(OutputError),
    /// The answers are right, but a sanitizer wrote this line to standard error.
    Sanitizer(Vec<u8>),
}

/// How bad a [`Failure`] is, mildest first. Only `Fatal` counts, unless `--strict` is given.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Severity {
    Spacing,
    Sanitizer,
    Fatal,
}

/// The reference has failed on an input, or has contradicted the problem's game.
#[derive(Debug, thiserror::Error)]
#[error("the reference {}: {failure}", match failure {
    Failure::Output(_) => "contradicts the problem's own game",
    _ => "failed",
})]
pub(crate) struct ReferenceError {
    pub(crate) failure: Failure,
    pub(crate) input: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

/// The bytes that a program may write: so many that only an endless output is stopped.
pub(crate) fn output_limit(cases: u64, answer_len: u64) -> u64 {
    (1 << 20) + 128 * cases + 2 * answer_len
}

impl Criteria {
    pub(crate) fn problem(&self) -> &Problem {
        self.solver.problem()
    }

    pub(super) fn deadline(&self) -> &Deadline {
        &self.problem().deadline
    }

    /// Whether the problem has a game to play, so that it can answer its own cases.
    pub(crate) fn plays_game(&self) -> bool {
        self.problem().check_referee().is_ok()
    }

    /// Whether a failure decides the verdict, and is not only a note.
    pub(crate) fn counts(&self, failure: &Failure) -> bool {
        self.strictness.checks_spacing || failure.severity() == Severity::Fatal
    }

    /// Fails if every answer of the reference was empty. One empty answer may well be right.
    pub(crate) fn ensure_reference_printed(&self) -> Result<()> {
        ensure!(
            self.reference.is_none() || self.reference_has_printed.load(Relaxed),
            "the reference printed nothing on any input; it must write to standard output"
        );
        Ok(())
    }
}

impl<'a> Tester<'a> {
    pub(crate) fn new(criteria: &'a Criteria) -> Result<Tester<'a>> {
        let limits = ResourceLimits {
            time: criteria.limits.time.saturating_mul(REFERENCE_SLOWDOWN),
            memory: criteria.limits.memory.max(Some(REFERENCE_MEMORY)),
        };
        let start = |command| Runner::new(command, limits, &[]);
        Ok(Tester {
            criteria,
            reference: criteria.reference.clone().map(start).transpose()?,
            input: InputFile::new()?,
            answer: SpooledTempFile::new(IN_MEMORY),
            game_agrees: false,
        })
    }

    /// Takes the answer to `self.input` from the reference, or else from the solver.
    pub(crate) fn solve(&mut self) -> Result<()> {
        let criteria = self.criteria;
        self.answer = SpooledTempFile::new(IN_MEMORY);
        let answer = &mut self.answer;
        self.game_agrees = self.reference.is_none();
        let Some(reference) = &mut self.reference else {
            criteria.solver.solve(self.input.reader()?, answer, drop)?;
            return Ok(());
        };
        let run = reference.run(&self.input, Some(answer), REFERENCE_OUTPUT)?;
        let mut failure = run.failure.map(Failure::Run);
        if failure.is_none() && criteria.plays_game() {
            let checker = self.checker().strict(false);
            // An error means that the game cannot afford this input, which a reference is for.
            if let Ok(verdict) = checker.check(self.input.reader()?, rewound(&mut self.answer)?) {
                self.game_agrees = true;
                failure = verdict.error.map(Failure::Output);
            }
        }
        if let Some(failure) = failure {
            return Err(anyhow::Error::new(ReferenceError {
                failure,
                input: read_all(self.input.reader()?.take(IN_MEMORY as u64))?,
                stderr: run.stderr,
            }));
        }
        let has_printed = !is_blank(self.answer()?)?;
        (criteria.reference_has_printed).fetch_or(has_printed, Relaxed);
        Ok(())
    }

    /// Takes the answer from a file, however its encoding and line breaks were saved.
    pub(crate) fn take_answer(&mut self, file: impl Read) -> io::Result<()> {
        self.answer = SpooledTempFile::new(IN_MEMORY);
        let mut answer = BufWriter::new(&mut self.answer);
        BufReader::new(Decoded::new(file)).for_byte_line(|line| {
            answer.write_all(line)?;
            answer.write_all(b"\n").map(|()| true)
        })?;
        answer.flush()
    }

    pub(crate) fn answer(&mut self) -> io::Result<impl Read + '_> {
        rewound(&mut self.answer)
    }

    /// Runs a program on the input, which has this many cases. Returns the run, its output, and its
    /// worst failure, which may be one that does not [count](Criteria::counts).
    pub(super) fn run(
        &mut self,
        runner: &mut Runner,
        cases: u64,
    ) -> Result<(RunReport, SpooledTempFile, Option<Failure>)> {
        self.criteria.deadline().check()?;
        let limit = output_limit(cases, self.answer.seek(io::SeekFrom::End(0))?);
        let mut output = SpooledTempFile::new(IN_MEMORY);
        let run = runner.run(&self.input, Some(&mut output), limit)?;
        let mut failure = run.failure.map(Failure::Run);
        if failure.is_none() && !is_same(rewound(&mut output)?, self.answer()?)? {
            failure = self.judge(rewound(&mut output)?)?;
        }
        if failure.as_ref().map(Failure::severity) < Some(Severity::Sanitizer) {
            let report = run.sanitizer_report.clone();
            failure = report.map(Failure::Sanitizer).or(failure);
        }
        output.rewind()?;
        Ok((run, output, failure))
    }

    /// What is wrong with an output. It finds wrong spacing even where that does not count.
    pub(crate) fn judge(&mut self, output: impl Read) -> Result<Option<Failure>> {
        let _no_deadline = self.criteria.deadline().suspend();
        let checker = self.checker().strict(true);
        let error = if self.game_agrees {
            checker.check(self.input.reader()?, output)?.error
        } else {
            compare(self.answer()?, output, checker.strictness)?
        };
        Ok(error.map(Failure::Output))
    }

    fn checker(&self) -> Checker<'a> {
        Checker {
            solver: &self.criteria.solver,
            strictness: self.criteria.strictness,
        }
    }
}

fn rewound(text: &mut SpooledTempFile) -> io::Result<&mut SpooledTempFile> {
    text.rewind().map(|()| text)
}

pub(crate) fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map(|_| bytes)
}

pub(super) fn is_blank(text: impl Read) -> io::Result<bool> {
    let mut bytes = BufReader::new(text).bytes();
    let first = bytes.find(|byte| !byte.as_ref().is_ok_and(u8::is_ascii_whitespace));
    Ok(first.transpose()?.is_none())
}

fn is_same(mut one: impl Read, mut other: impl Read) -> io::Result<bool> {
    const PART: u64 = 1 << 16;
    loop {
        let part = read_all(one.by_ref().take(PART))?;
        let is_same = part == read_all(other.by_ref().take(PART))?;
        if !is_same || part.is_empty() {
            return Ok(is_same);
        }
    }
}

impl Failure {
    pub(crate) fn severity(&self) -> Severity {
        match self {
            Failure::Output(error) if error.kind() == OutputErrorKind::Spacing => Severity::Spacing,
            Failure::Sanitizer(_) => Severity::Sanitizer,
            _ => Severity::Fatal,
        }
    }

    pub(crate) fn is_timeout(&self) -> bool {
        matches!(self, Failure::Run(RunFailure::Time(_)))
    }

    /// Whether it is the time or the memory limit, which a smaller input might keep to.
    pub(super) fn is_over_a_limit(&self) -> bool {
        self.is_timeout() || matches!(self, Failure::Run(RunFailure::Memory(_)))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Run(failure) => failure.fmt(f),
            Failure::Sanitizer(line) => write!(f, "a sanitizer's report: {}", Escaped(line)),
            Failure::Output(error) => match error.kind() {
                OutputErrorKind::WrongAnswer => write!(f, "wrong answer: {error}"),
                OutputErrorKind::Malformed => write!(f, "malformed output: {error}"),
                OutputErrorKind::Spacing => write!(f, "wrong layout: {error}"),
            },
        }
    }
}
