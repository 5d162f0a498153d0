//! `grundy check`

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Protocol, Status};
use crate::cli::compression::Decompressed;
use crate::cli::input::{Input, is_dash};
use crate::cli::messages;
use crate::cli::options::{ProblemOptions, TestlibOptions};
use crate::cli::output::{Output, protect_inputs};
use crate::cli::progress::{Progress, Unit};
use crate::judge::check::{Blame, Verdict, check};
use crate::text::plural;

/// What BAPCtools passes to every output validator. Neither changes anything here.
const KATTIS_FLAGS: [&str; 2] = ["case_sensitive", "space_change_sensitive"];

/// Judge an output, with no need for an answer file
#[derive(clap::Args)]
#[command(
    override_usage = "grundy check [OPTIONS] <PROBLEM> <INPUT> <OUTPUT> [ANSWER [REPORT]]\n       \
                      grundy check [OPTIONS] --protocol kattis <PROBLEM> <INPUT> <ANSWER> <FEEDBACK_DIR> [FLAG]... < OUTPUT",
    after_help = "Example:\n  echo 2 45 45 > tie.in; echo No | grundy check nim tie.in -\n\n\
                  Exit codes: 0 ok, 1 wrong answer, 2 wrong output format, 3 a fault in the input, the\n\
                  answer or the usage. For kattis, 42 accepts and 43 rejects."
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// The files named in the usage. INPUT and ANSWER may be gzip or zstd; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Accept words in any letter case
    #[arg(long)]
    ignore_case: bool,

    /// Whose arguments and exit codes to use
    #[arg(long, default_value = "testlib")]
    protocol: Protocol,

    #[command(flatten)]
    testlib: TestlibOptions,
}

struct Files<'a> {
    input: &'a Path,
    output: &'a Path,
    answer: Option<&'a Path>,
    report: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Status {
        let (status, message) = self
            .files()
            .and_then(|files| self.judge_and_report(&files))
            .unwrap_or_else(|error| failure(&error));
        messages::line(format_args!("{message}"));
        match (self.protocol, status) {
            (Protocol::Kattis, Status::SUCCESS) => Status::KATTIS_ACCEPT,
            (Protocol::Kattis, Status::NEGATIVE | Status::TESTLIB_MALFORMED) => {
                Status::KATTIS_REJECT
            }
            _ => status,
        }
    }

    fn files(&self) -> Result<Files<'_>> {
        Ok(match (self.protocol, &self.files[..]) {
            (Protocol::Testlib, [input, output, rest @ ..]) if rest.len() <= 2 => Files {
                input,
                output,
                answer: rest.first().map(PathBuf::as_path),
                report: rest.get(1).cloned(),
            },
            (Protocol::Kattis, [input, answer, feedback, flags @ ..]) => {
                if let Some(flag) = flags
                    .iter()
                    .find(|&flag| !KATTIS_FLAGS.iter().any(|known| flag.as_os_str() == *known))
                {
                    bail!("unknown validator flag {}", messages::path(flag));
                }
                Files {
                    input,
                    output: Path::new("-"),
                    answer: Some(answer),
                    report: Some(feedback.join("judgemessage.txt")),
                }
            }
            (Protocol::Testlib, _) => bail!("expected the files INPUT OUTPUT [ANSWER [REPORT]]"),
            (Protocol::Kattis, _) => {
                bail!("expected INPUT ANSWER FEEDBACK_DIR, with the output on standard input")
            }
        })
    }

    fn judge_and_report(&self, files: &Files<'_>) -> Result<(Status, String)> {
        let read: Vec<_> = [files.input, files.output]
            .into_iter()
            .chain(files.answer)
            .collect();
        ensure!(
            read.iter().filter(|path| is_dash(path)).count() <= 1,
            "only one file can be standard input"
        );
        protect_inputs(&read, files.report.as_deref())?;
        let (status, message) = self.judge(files).unwrap_or_else(|error| failure(&error));
        if let Some(path) = &files.report {
            let mut report = Output::create(Some(path))?;
            writeln!(report, "{message}").map_err(|error| report.failure(error))?;
            report.commit()?;
        }
        Ok((status, message))
    }

    fn judge(&self, files: &Files<'_>) -> Result<(Status, String)> {
        let solver = self.problem.solver()?;
        let (input, output) = (Input::open(files.input)?, Input::open(files.output)?);
        let name = input.name.clone();
        let unreadable = |name: &str| format!("cannot read {name}");
        let progress = Progress::unless(
            input.is_terminal() || output.is_terminal(),
            Unit::Bytes,
            input.len(),
        );
        let mut input =
            Decompressed::new(progress.meter(input)).with_context(|| unreadable(&name))?;
        let answer = files.answer.map(Input::open).transpose()?;
        let mut answer = answer
            .map(Decompressed::new)
            .transpose()
            .with_context(|| unreadable("the jury's answer"))?;

        let verdict = check(
            &solver,
            &mut input,
            output,
            answer.as_mut().map(|answer| answer as &mut dyn Read),
            self.ignore_case,
        );
        let Verdict {
            cases,
            rejection,
            warning,
        } = verdict.map_err(|error| messages::checking(&name, error))?;
        input.finish().with_context(|| unreadable(&name))?;
        let (status, verdict) = match rejection {
            None => (Status::SUCCESS, format!("ok {}", plural(cases, "case"))),
            Some(rejection) if rejection.blame == Blame::WrongAnswer => {
                (Status::NEGATIVE, format!("wrong answer {rejection}"))
            }
            Some(rejection) => (
                Status::TESTLIB_MALFORMED,
                format!("wrong output format {rejection}"),
            ),
        };
        // Callers expect a single line.
        let warning = warning
            .map(|warning| format!(" (warning: {name}:{warning})"))
            .unwrap_or_default();
        Ok((status, verdict + &warning))
    }
}

fn failure(error: &anyhow::Error) -> (Status, String) {
    (
        Status::TESTLIB_FAIL,
        format!("FAIL {}", messages::describe(error)),
    )
}
