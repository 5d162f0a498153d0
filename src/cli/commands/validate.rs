//! `grundy validate`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Protocol, Status};
use crate::cli::input::{self, Input};
use crate::cli::messages::{self, BAD};
use crate::cli::options::{LimitOptions, ProblemOptions, TestlibOptions};
use crate::cli::output::print;
use crate::judge::validate::validate;
use crate::text::plural;
use crate::{Error, Problem};

/// Check that inputs have the exact layout and keep to the limits; exit 1 if not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '2 45 45\\n3 3 6 9\\n' | grundy validate nim")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// Inputs, never decompressed; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Use this caller's exit codes: 0 or 3 for testlib, 42 or 43 for kattis
    #[arg(long)]
    protocol: Option<Protocol>,

    #[command(flatten)]
    testlib: TestlibOptions,

    #[command(flatten)]
    limits: LimitOptions,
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
        let problem = self.limits.apply(self.problem.problem()?)?;
        let statuses = input::or_stdin(&self.files)
            .into_iter()
            .map(|path| or_report(self.validate(&problem, path)));
        Ok(statuses.fold(Status::SUCCESS, Status::max))
    }

    fn validate(&self, problem: &Problem, path: &Path) -> Result<Status> {
        let mut input = Input::open(path)?;
        match validate(problem, &mut input) {
            Ok(_) if self.protocol.is_some() => Ok(Status::SUCCESS),
            Ok(cases) => print(format!(
                "{}: valid, {}\n",
                input.name,
                plural(cases, "case")
            ))
            .map(|()| Status::SUCCESS),
            Err(Error::Input(fault)) => {
                messages::line(format_args!("{BAD}invalid:{BAD:#} {}:{fault}", input.name));
                Ok(Status::NEGATIVE)
            }
            Err(error) => Err(messages::in_file(&input.name, error)),
        }
    }
}

fn or_report(result: Result<Status>) -> Status {
    result
        .inspect_err(messages::error)
        .unwrap_or(Status::COULD_NOT_RUN)
}
