//! One run of the program on one input, and what came of it.

use std::ffi::OsString;
use std::fmt;
use std::sync::Mutex;
use std::time::Duration;

use super::StressError;
use crate::judge::check::{OutputError, OutputErrorKind, check};
use crate::process::{self, InputFile, ResourceLimits, Run, RunError, RunFailure, Runner};
use crate::stream::Solver;

/// The output allowed besides what the answers need.
const SPARE_OUTPUT: u64 = 1 << 20;
const OUTPUT_PER_CASE: u64 = 128;

#[derive(Clone)]
pub(crate) struct Program {
    /// The program and its arguments. No shell sees them.
    pub(crate) command: Vec<OsString>,
    pub(crate) time_limit: Duration,
    pub(crate) memory_limit: u64,
    pub(crate) ignore_case: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Failure {
    Run(RunFailure),
    Rejected(OutputError),
}

impl Failure {
    pub(super) fn is_timeout(&self) -> bool {
        matches!(self, Failure::Run(RunFailure::Time(_)))
    }

    /// The case to blame, from 1, if the output shows one.
    pub(super) fn case(&self) -> Option<u64> {
        match self {
            Failure::Rejected(rejection) => rejection.case,
            Failure::Run(_) => None,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Run(failure) => failure.fmt(f),
            Failure::Rejected(rejection) if rejection.kind == OutputErrorKind::WrongAnswer => {
                write!(f, "wrong answer: {rejection}")
            }
            Failure::Rejected(rejection) => write!(f, "malformed output: {rejection}"),
        }
    }
}

/// A failure, with all that is needed to show it.
pub(crate) struct Evidence {
    pub(crate) failure: Failure,
    pub(crate) input: Vec<u8>,
    pub(crate) output: Vec<u8>,
    pub(crate) stderr_tail: Vec<u8>,
}

/// Held while the program runs, so that workers who share one take turns.
pub(super) type Seat = Mutex<()>;

pub(super) struct Trials<'a> {
    seat: &'a Seat,
    solver: &'a Solver,
    program: &'a Program,
    runner: Runner,
    input: InputFile,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        program: &'a Program,
        seat: &'a Seat,
    ) -> Result<Trials<'a>, RunError> {
        let limits = ResourceLimits {
            time: program.time_limit,
            memory: Some(program.memory_limit),
        };
        Ok(Trials {
            seat,
            solver,
            program,
            runner: Runner::new(&process::Program::new(program.command.clone(), limits))?,
            input: InputFile::new()?,
        })
    }

    pub(super) fn run(
        &mut self,
        input: &[u8],
        cases: u64,
    ) -> Result<Result<Run, Evidence>, StressError> {
        self.input.replace(input)?;
        let (mut output, output_limit) = (Vec::new(), SPARE_OUTPUT + OUTPUT_PER_CASE * cases);
        let seat = self.seat.lock();
        let run = self
            .runner
            .run(&self.input, Some(&mut output), output_limit)?;
        drop(seat);
        let failure = match run.failure {
            Some(failure) => Failure::Run(failure),
            None => match check(
                self.solver,
                input,
                &output[..],
                None,
                crate::judge::check::Strictness {
                    ignores_case: self.program.ignore_case,
                    checks_spacing: false,
                },
            )?
            .error
            {
                Some(rejection) => Failure::Rejected(rejection),
                None => return Ok(Ok(run)),
            },
        };
        Ok(Err(Evidence {
            failure,
            input: input.to_vec(),
            output,
            stderr_tail: run.stderr_tail,
        }))
    }
}
