//! One run of the program on one input, and what came of it.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use super::StressError;
use crate::judge::check::{Blame, Rejection, check};
use crate::judge::process::{self, Allowance, Mishap, Run};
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
    Mishap(Mishap),
    Rejected(Rejection),
}

impl Failure {
    pub(super) fn is_timeout(&self) -> bool {
        matches!(self, Failure::Mishap(Mishap::Time(_)))
    }

    /// The case to blame, from 1, if the output shows one.
    pub(super) fn case(&self) -> Option<u64> {
        match self {
            Failure::Rejected(rejection) => rejection.case,
            Failure::Mishap(_) => None,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Mishap(mishap) => mishap.fmt(f),
            Failure::Rejected(rejection) if rejection.blame == Blame::WrongAnswer => {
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
    input: File,
    output: File,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        program: &'a Program,
        seat: &'a Seat,
    ) -> io::Result<Trials<'a>> {
        Ok(Trials {
            seat,
            solver,
            program,
            input: tempfile::tempfile()?,
            output: tempfile::tempfile()?,
        })
    }

    pub(super) fn run(
        &mut self,
        input: &[u8],
        cases: u64,
    ) -> Result<Result<Run, Evidence>, StressError> {
        self.input.rewind()?;
        self.input.write_all(input)?;
        self.input.set_len(input.len() as u64)?;

        let Program {
            command,
            time_limit,
            memory_limit,
            ignore_case,
        } = self.program;
        let allowance = Allowance {
            time: *time_limit,
            memory: *memory_limit,
            output: SPARE_OUTPUT + OUTPUT_PER_CASE * cases,
        };
        let seat = self.seat.lock();
        let run = process::run(
            Command::new(&command[0]).args(&command[1..]),
            &self.input,
            Some(&self.output),
            allowance,
        )
        .map_err(|error| StressError::Run(command[0].clone(), error))?;
        drop(seat);
        let failure = match run.mishap {
            Some(mishap) => Failure::Mishap(mishap),
            None => match check(self.solver, input, &self.output, None, *ignore_case)?.rejection {
                Some(rejection) => Failure::Rejected(rejection),
                None => return Ok(Ok(run)),
            },
        };
        let mut output = Vec::new();
        self.output.rewind()?;
        (&self.output)
            .take(allowance.output)
            .read_to_end(&mut output)?;
        Ok(Err(Evidence {
            failure,
            input: input.to_vec(),
            output,
            stderr_tail: run.stderr_tail,
        }))
    }
}
