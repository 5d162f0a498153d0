//! `grundy validate`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Protocol, Status};
use crate::cli::folder::{self, Listed};
use crate::cli::in_order::{self, Job};
use crate::cli::input::Input;
use crate::cli::messages::{self, BAD};
use crate::cli::options::{LimitOptions, ProblemOptions, TestlibOptions};
use crate::cli::output::{Output, print};
use crate::error::Error;
use crate::error::ErrorKind;
use crate::stream::default_threads;
use crate::text::plural;
use crate::validate::Validator;

/// Check that inputs have the exact layout and keep to the limits; exit 1 if not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '2 45 45\\n3 3 6 9\\n' | grundy validate nim")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// Inputs, never decompressed; a folder is every *.in under it; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Use this caller's exit codes: 0 or 3 for testlib, 42 or 43 for kattis
    #[arg(long)]
    protocol: Option<Protocol>,

    #[command(flatten)]
    testlib: TestlibOptions,

    #[command(flatten)]
    logs: LogOptions,

    #[command(flatten)]
    limits: LimitOptions,
}

/// What testlib's callers pass to a validator alone.
#[derive(clap::Args)]
struct LogOptions {
    /// Left empty, for testlib's callers
    #[arg(
        long = "testOverviewLogFileName",
        value_name = "FILE",
        hide_short_help = true
    )]
    overview: Option<PathBuf>,

    /// Ignored, for testlib's callers
    #[arg(
        long = "testMarkupFileName",
        value_name = "FILE",
        hide_short_help = true
    )]
    markup: Option<PathBuf>,

    /// Ignored, for testlib's callers
    #[arg(long = "testCase", value_name = "N", hide_short_help = true)]
    case: Option<u64>,

    /// Ignored, for testlib's callers
    #[arg(long = "testCaseFileName", value_name = "FILE", hide_short_help = true)]
    case_file: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Status {
        let status = or_report(self.validate_all());
        match (self.protocol, status) {
            (Some(Protocol::Testlib), Status::NEGATIVE | Status::COULD_NOT_RUN) => {
                Status::TESTLIB_FAIL
            }
            (Some(Protocol::Kattis), Status::SUCCESS) => Status::KATTIS_ACCEPT,
            (Some(Protocol::Kattis), Status::NEGATIVE) => Status::KATTIS_REJECT,
            _ => status,
        }
    }

    fn validate_all(&self) -> Result<Status> {
        let solver = self
            .problem
            .solver_for(self.limits.apply(self.problem.problem()?)?)?;
        let inputs = folder::list(&self.files, &[".in"])?;
        if inputs.iter().any(Listed::is_terminal) {
            messages::ask_for_input(solver.problem());
        }
        // To testlib, these two names are the streams.
        let is_file = |path: &&Path| !matches!(path.to_str(), Some("stdout" | "stderr"));
        if let Some(log) = self.logs.overview.as_deref().filter(is_file) {
            let paths: Vec<_> = inputs.iter().map(|input| input.path.as_path()).collect();
            self.problem.protect_inputs(&paths, [log])?;
            Output::create(Some(log))?.commit()?;
        }
        let mut status = Status::SUCCESS;
        in_order::run(inputs.len(), default_threads, &mut status, || Validating {
            inputs: &inputs,
            validator: Validator::new(&solver),
            names_valid_files: self.protocol.is_none(),
        });
        Ok(status)
    }
}

struct Validating<'a> {
    inputs: &'a [Listed],
    validator: Validator<'a>,
    names_valid_files: bool,
}

/// A valid input's number of cases, or else its first fault.
type Validation = Result<u64, Error>;

impl Job for Validating<'_> {
    type Shared = Status;
    type Prepared = Option<Result<Validation>>;

    fn prepare(&mut self, index: usize) -> Option<Result<Validation>> {
        self.inputs[index].len.map(|_| self.validate(index))
    }

    fn finish(
        &mut self,
        index: usize,
        validation: Option<Result<Validation>>,
        worst: &mut Status,
    ) -> ControlFlow<()> {
        let validation = validation.unwrap_or_else(|| self.validate(index));
        let status = validation.and_then(|validation| self.report(index, validation));
        *worst = or_report(status).max(*worst);
        ControlFlow::Continue(())
    }
}

impl Validating<'_> {
    fn validate(&mut self, index: usize) -> Result<Validation> {
        Ok(self
            .validator
            .validate(Input::open(&self.inputs[index].path)?))
    }

    fn report(&self, index: usize, validation: Validation) -> Result<Status> {
        let name = Input::name_of(&self.inputs[index].path);
        match validation.map_err(|error| error.in_file(&name)) {
            Ok(_) if !self.names_valid_files => {}
            Ok(cases) => print(format!("{name}: valid, {}\n", plural(cases, "case")))?,
            Err(error) if error.kind() == ErrorKind::Input => {
                messages::line(format_args!("{BAD}invalid:{BAD:#} {error}"));
                return Ok(Status::NEGATIVE);
            }
            Err(error) => return Err(error.into()),
        }
        Ok(Status::SUCCESS)
    }
}

fn or_report(result: Result<Status>) -> Status {
    result
        .inspect_err(messages::error)
        .unwrap_or(Status::COULD_NOT_RUN)
}
