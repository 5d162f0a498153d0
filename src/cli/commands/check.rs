//! `grundy check`

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind::NotFound, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;

use crate::Error;
use crate::check::{Checker, OutputErrorKind, Verdict, compare};
use crate::cli::compression::Decompressed;
use crate::cli::input::{Input, is_dash, read_text};
use crate::cli::messages::{self, Status};
use crate::cli::options::{JudgingOptions, Protocol, TestlibOptions, typed_arguments};
use crate::cli::output::Output;
use crate::cli::problem::ProblemOptions;
use crate::cli::progress::{self, Unit};
#[cfg(unix)]
pub(super) use crate::cli::running::reference_answer;
use crate::text::plural;

/// Judge an output, with no need for an answer file
#[derive(clap::Args)]
#[command(
    override_usage = "grundy check [OPTIONS] <PROBLEM> <INPUT> <OUTPUT> [ANSWER [REPORT [-appes]]]\n       \
                      grundy check [OPTIONS] --protocol kattis <PROBLEM> <INPUT> <ANSWER> <FEEDBACK_DIR> [FLAG]... < OUTPUT",
    after_help = "Example:\n  echo 2 45 45 > tie.in; echo No | grundy check nim tie.in -\n\n\
                  Exit codes: 0 ok, 1 wrong answer, 2 wrong output format, 3 an error in the input, the\n\
                  answer or the usage. For kattis, 42 accepts and 43 rejects."
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// The files named in the usage. INPUT and ANSWER may be gzip or zstd; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    judging: JudgingOptions,

    /// Read the input as scanf would, and only warn if it looks mistyped or cut
    #[arg(long, hide_short_help = true)]
    loose: bool,

    /// Take this judge's arguments, and use its exit codes
    #[arg(long, default_value = "testlib", hide_short_help = true)]
    protocol: Protocol,

    /// testlib's `-appes`, which asks for REPORT in XML. To clap it is `-a` with a value.
    #[arg(short = 'a', short_alias = 'A', value_parser = ["ppes"], ignore_case = true, hide = true)]
    appes: Option<String>,

    #[command(flatten)]
    testlib: TestlibOptions,
}

/// A checker's verdict.
struct Judgement {
    grade: Grade,
    /// The reason for the grade, on a single line.
    reason: String,
    /// The number of the first case with a wrong answer.
    wrong_case: Option<u64>,
}

/// The kinds of verdict that testlib has.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Grade {
    Accepted,
    WrongAnswer,
    WrongFormat,
    /// An error that is not the contestant's fault.
    Fail,
}

impl Grade {
    /// testlib's words for each grade, in a message and in XML.
    const NAMES: [[&str; 2]; 4] = [
        ["ok", "accepted"],
        ["wrong answer", "wrong-answer"],
        ["wrong output format", "presentation-error"],
        ["FAIL", "fail"],
    ];
}

impl Args {
    pub(super) fn run(self, typed: &ArgMatches) -> Status {
        let judgement = self.judge_and_report().unwrap_or_else(fail);
        let mut line = message(&judgement);
        // The advice is for people. A judge always passes an ANSWER, and has no terminal.
        if let Some(case) = judgement.wrong_case
            && !is_dash(&self.files[0])
            && (self.files.len() == 2 || io::stderr().is_terminal())
        {
            let command = self.slice_command(typed, case);
            line += &format!("; to get this case alone, run: {command}");
        }
        messages::line(line);
        match (judgement.grade, self.protocol) {
            (Grade::Fail, _) => Status::TESTLIB_FAIL,
            (Grade::Accepted, Protocol::Kattis) => Status::KATTIS_ACCEPT,
            (_, Protocol::Kattis) => Status::KATTIS_REJECT,
            (Grade::Accepted, Protocol::Testlib) => Status::SUCCESS,
            (Grade::WrongAnswer, Protocol::Testlib) => Status::NEGATIVE,
            (Grade::WrongFormat, Protocol::Testlib) => Status::TESTLIB_MALFORMED,
        }
    }

    /// The command line that copies one case out of the input.
    fn slice_command(&self, typed: &ArgMatches, case: u64) -> String {
        let mut words = typed_arguments::<ProblemOptions>(typed);
        words.push(self.files[0].clone().into());
        words.extend(self.loose.then(|| "--loose".into()));
        let words: Vec<_> = words.iter().map(|it| messages::path(it.as_ref())).collect();
        let words = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        format!("grundy slice {words} --cases {case}")
    }

    fn judge_and_report(&self) -> Result<Judgement> {
        // The files to read are the input, the output, and perhaps the jury's answer.
        let files: Vec<_> = self.files.iter().map(PathBuf::as_path).collect();
        let (read, report, flags) = match (self.protocol, &files[..]) {
            (Protocol::Testlib, [_, _] | [_, _, _]) => (files.clone(), None, &[][..]),
            (Protocol::Testlib, [read @ .., report]) if read.len() == 3 => {
                (read.to_vec(), Some(report.to_path_buf()), &[][..])
            }
            (Protocol::Testlib, _) => bail!("expected the files INPUT OUTPUT [ANSWER [REPORT]]"),
            (Protocol::Kattis, [input, answer, feedback, flags @ ..]) => {
                let report = feedback.join("judgemessage.txt");
                (vec![input, Path::new("-"), answer], Some(report), flags)
            }
            _ => bail!("expected INPUT ANSWER FEEDBACK_DIR, with the output on standard input"),
        };
        self.problem.protect_inputs(&read, report.as_deref())?;
        let Some(path) = report else {
            return self.judge(&read, flags);
        };
        let mut report = Output::create(Some(&path))?;
        // After a glob such as `tests/*`, the fourth file is a test, which must not be lost.
        ensure!(
            self.protocol == Protocol::Kattis || !report.is_draft() || !holds_data(&path),
            "refusing to overwrite {}, which is not a report; give one test's files, as INPUT OUTPUT [ANSWER [REPORT]]",
            report.name
        );
        let judgement = self.judge(&read, flags).unwrap_or_else(fail);
        let text = if self.appes.is_some() { xml } else { message };
        report.write_or_fail((text(&judgement) + "\n").as_bytes())?;
        report.commit().map(|()| judgement)
    }

    /// Judges the output. `files` are the input, the output and perhaps the jury's answer, and
    /// `flags` are the options that Kattis passes to a validator.
    fn judge(&self, files: &[&Path], flags: &[&Path]) -> Result<Judgement> {
        let dashes = files.iter().filter(|path| is_dash(path)).count();
        ensure!(dashes <= 1, "only one file can be standard input");
        let mut judging = self.judging.clone();
        for flag in flags {
            match flag.to_str() {
                Some("case_sensitive") => judging.ignore_case = false,
                Some("space_change_sensitive") => judging.strict = true,
                _ => bail!("unknown validator flag {}", messages::path(flag)),
            }
        }
        // Judges expect a single line, so warnings about the problem file are left out.
        let problem = judging.reference.apply(self.problem.quiet_problem()?);
        let solver = self.problem.table.solver(problem)?.loose(self.loose);
        let checker = judging.checker(&solver)?;
        let input = Input::open(files[0])?;
        let name = input.name.clone();
        let unreadable = || format!("cannot read {name}");
        let mut jury = (files.get(2)).map_or(Ok(None), |path| self.open_answer(path))?;
        let jury = jury.as_mut().map(|jury| jury as &mut dyn Read);
        let mut output = match Input::open(files[1]) {
            Err(error) if error.downcast_ref().map(io::Error::kind) == Some(NotFound) => {
                return Ok(stopped(Grade::WrongFormat, error));
            }
            output => output?,
        };
        let is_typed = input.is_terminal() || output.is_terminal();
        let progress = progress::unless(is_typed, Unit::Bytes, input.len);
        let mut input = Decompressed::new(progress.wrap_read(input)).with_context(unreadable)?;
        let verdict = if judging.reference.command.is_some() {
            let text = read_text(&mut input, u64::MAX).with_context(unreadable)?;
            check_by_reference(&checker, &judging, &text, &mut output, jury)
        } else {
            (checker.check_all(&mut input, &mut output, jury)).map_err(Into::into)
        };
        let verdict = verdict.map_err(|error| match error.downcast::<Error>() {
            Ok(error) => error.in_file(&name).into(),
            Err(other) => other,
        })?;
        input.finish().with_context(unreadable)?;

        let wrong_case = verdict.error.as_ref().and_then(|error| error.case);
        let (grade, mut reason) = match verdict.error.map(|error| (error.kind, error.to_string())) {
            None => (Grade::Accepted, plural(verdict.cases, "case")),
            Some((OutputErrorKind::WrongAnswer, reason)) => (Grade::WrongAnswer, reason),
            Some((_, reason)) => (Grade::WrongFormat, reason),
        };
        if let Some(warning) = verdict.warning {
            reason += &format!(" (warning: {name}:{warning})");
        }
        Ok(Judgement {
            grade,
            reason,
            wrong_case,
        })
    }

    /// Opens the jury's answer. Returns `None` if the file only stands in for one.
    fn open_answer(&self, path: &Path) -> Result<Option<impl Read + use<>>> {
        const UNREADABLE: &str = "cannot read the jury's answer";
        let mut answer = BufReader::new(Decompressed::new(Input::open(path)?).context(UNREADABLE)?);
        // A Kattis package must have the file, even where its validator needs none.
        let is_absent =
            self.protocol == Protocol::Kattis && answer.fill_buf().context(UNREADABLE)?.is_empty();
        Ok((!is_absent).then_some(answer))
    }
}

/// Judges an output against the answer of the `--reference`. It holds both that and the input.
fn check_by_reference(
    checker: &Checker<'_>,
    judging: &JudgingOptions,
    mut input: &[u8],
    output: &mut dyn Read,
    jury: Option<&mut dyn Read>,
) -> Result<Verdict> {
    let Checker { solver, strictness } = *checker;
    // Read the input first, so that the reference is not blamed for a malformed one.
    let mut reader = solver.cases(input);
    while reader.next_case()? {}
    let right = reference_answer(solver, judging, input)?;
    // Only the game can tell whether a move other than the reference's wins.
    if solver.problem().plays_game() && solver.problem().has_several_right_answers() {
        return Ok(checker.check_all(&mut input, output, jury.map(|jury| jury as _))?);
    }
    if let Some(jury) = jury {
        let error = compare(&*right, jury, strictness.loose()).map_err(Error::read_answer)?;
        error.map_or(Ok(()), |error| Err(Error::jury(error)))?;
    }
    Ok(Verdict {
        cases: reader.cases(),
        error: compare(&*right, output, strictness).map_err(Error::read_output)?,
        warning: reader.warnings.first().copied(),
    })
}

#[cfg(not(unix))]
pub(super) fn reference_answer(_: &crate::Solver, _: &JudgingOptions, _: &[u8]) -> Result<Vec<u8>> {
    bail!("--reference needs Unix; on Windows, run it under WSL")
}

fn fail(error: anyhow::Error) -> Judgement {
    stopped(Grade::Fail, error)
}

/// The verdict for an error that stopped the check.
fn stopped(grade: Grade, error: anyhow::Error) -> Judgement {
    Judgement {
        grade,
        reason: messages::describe(&error),
        wrong_case: None,
    }
}

fn message(Judgement { grade, reason, .. }: &Judgement) -> String {
    format!("{} {reason}", Grade::NAMES[*grade as usize][0])
}

/// The XML report that `-appes` asks for. It is all ASCII, so it can declare testlib's encoding.
fn xml(Judgement { grade, reason, .. }: &Judgement) -> String {
    let escape = |character: char| match character {
        ' '..='~' if !"<>&\"".contains(character) => character.to_string(),
        _ => format!("&#{};", u32::from(character)),
    };
    format!(
        r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{}">{}</result>"#,
        Grade::NAMES[*grade as usize][1],
        reason.chars().map(escape).collect::<String>()
    )
}

/// Whether a file has something in it other than a report.
fn holds_data(path: &Path) -> bool {
    let head = File::open(path).and_then(|file| read_text(file, 32));
    let head = head.unwrap_or_default();
    let starts_with = |word| head.starts_with(format!("{word} ").as_bytes());
    let is_report = starts_with("<?xml") || Grade::NAMES.iter().any(|names| starts_with(names[0]));
    !head.is_empty() && !is_report
}
