//! `grundy export`

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use same_file::is_same_file;

use super::check::reference_answer;
use crate::check::{Strictness, compare};
use crate::cli::draft::{DraftFolder, once_created};
use crate::cli::folder::{self, Listed, open};
use crate::cli::input::read_text;
use crate::cli::interrupt;
use crate::cli::messages::{self, Status};
use crate::cli::options::{JudgingOptions, ReferenceOptions};
use crate::cli::output::{Output, print};
use crate::cli::problem::{LimitOptions, ProblemOptions};
use crate::export::{MIN_MEMORY, Package, PackageFormat, allowed_name, validator};
use crate::script::Hook;
use crate::text::{Escaped, plural};
use crate::{Error, ErrorKind, Problem, Solver, Validator, verify};

const UNWRITABLE: &str = "cannot write the package";

/// Write a C++ validator or a whole package, for a judge with no grundy
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy export nim --to testlib > validator.cpp")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,
    /// What to write
    #[arg(long, value_name = "TARGET")]
    to: Target,
    /// The package's folder, new or empty; for testlib, a file
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    package: PackageOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

/// A value of `--to`.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// A validator for testlib.h, as Polygon takes it
    Testlib,
    /// A package in the legacy format, which Kattis installs
    Kattis,
    /// The same package, for DOMjudge
    Domjudge,
    /// A package in the format 2025-09
    Bapctools,
}

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Package")]
struct PackageOptions {
    /// The folder of tests; contestants see those that are named as samples
    ///
    /// Examples of such names are `sample01.in`, `01-sample.in` and `sample/1.in`.
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Another test of that folder for contestants to see
    #[arg(long, value_name = "TEST", num_args = 1..)]
    sample: Vec<PathBuf>,
    /// The source of a right solution
    #[arg(long, value_name = "FILE", num_args = 1..)]
    accepted: Vec<PathBuf>,
    /// The source of a solution that gives a wrong answer
    #[arg(long, value_name = "FILE", num_args = 1.., hide_short_help = true)]
    wrong: Vec<PathBuf>,
    /// The source of a solution that runs out of time
    #[arg(long, value_name = "FILE", num_args = 1.., hide_short_help = true)]
    slow: Vec<PathBuf>,
    /// The source of a solution that crashes
    #[arg(long, value_name = "FILE", num_args = 1.., hide_short_help = true)]
    crashing: Vec<PathBuf>,
    #[command(flatten)]
    reference: ReferenceOptions,

    /// The problem's title [default: its name]
    #[arg(long, value_name = "TEXT", hide_short_help = true)]
    title: Option<String>,
    /// Where any winning move would be right, demand the first, and say so in the statement
    #[arg(long, hide_short_help = true)]
    first_move: bool,
    /// With `--to kattis`, another spelling of `--to bapctools`.
    #[arg(long, hide = true)]
    latex: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let problem = self.limits.apply(self.problem.problem()?)?;
        let problem = self.package.reference.apply(problem);
        let has_valid = problem.has(Hook::Valid);
        match (self.to, self.package.latex) {
            (Target::Testlib, _) => self.write_validator(&problem)?,
            (Target::Bapctools, _) | (Target::Kattis, true) => {
                self.write_package(problem, PackageFormat::V2025)?
            }
            _ => self.write_package(problem, PackageFormat::Legacy)?,
        }
        if has_valid {
            messages::warning(
                "the validator does not compile yet, as the script's valid() cannot be translated; write its checks in place of the #error line",
            );
        }
        Ok(Status::SUCCESS)
    }

    fn write_validator(&self, problem: &Problem) -> Result<()> {
        ensure!(
            self.package == PackageOptions::default(),
            "--to testlib writes only a validator; the options of a package go with --to kattis, domjudge or bapctools"
        );
        self.problem.protect_inputs(&[], self.output.as_deref())?;
        let mut output = Output::create(self.output.as_deref())?;
        output.write_or_fail(validator(problem, "testlib.h").as_bytes())?;
        if problem.has_several_right_answers() {
            messages::warning(
                "any winning move is right, so the judge also needs a checker, such as `grundy check`",
            );
        }
        output.commit()
    }

    fn write_package(&self, problem: Problem, format: PackageFormat) -> Result<()> {
        let options = &self.package;
        let (Some(tests), [accepted, ..], Some(target)) =
            (&options.tests, &options.accepted[..], &self.output)
        else {
            bail!("a package needs --tests DIR, --accepted FILE and -o FOLDER");
        };
        ensure!(
            options.first_move || !problem.has_several_right_answers(),
            "any winning move is a right answer, but the judge would take only one; give --first-move to demand the first, and the statement will say so"
        );
        if options.reference.command.is_none() {
            problem.check_referee()?;
        }
        let solver = self.problem.table.solver(problem)?;
        let [samples, secrets] = options.list_tests(tests)?;
        verify::check_thoroughly(&solver)?;

        interrupt::watch()?;
        let shown = messages::path(target);
        let unwritable = || format!("{UNWRITABLE} in {shown}");
        let mut writer = PackageWriter {
            folder: DraftFolder::create(target).with_context(unwritable)?,
            paths: HashSet::new(),
            solver: &solver,
            options,
        };
        writer.add_solutions(format)?;
        let solutions = writer.paths.len() as u64;
        let mut longest_answer = 0;
        for (group, tests) in [("sample", &samples), ("secret", &secrets)] {
            for test in tests {
                longest_answer = longest_answer.max(writer.add_test(group, test)?);
            }
        }
        ensure!(
            longest_answer > 0,
            "the reference prints nothing for any test"
        );
        let name = self.problem.name.rsplit(path::is_separator).next();
        let name = name.unwrap_or_default().trim_end_matches(".toml");
        let package = Package {
            problem: solver.problem(),
            format,
            title: &Escaped(options.title.as_deref().unwrap_or(name).as_bytes()).to_string(),
            solution: &read_source(accepted)?,
            longest_answer,
        };
        for (path, text) in package.files() {
            writer.add(path, text.as_bytes())?;
        }
        writer.folder.commit().with_context(unwritable)?;

        let published: Vec<_> = samples.iter().map(Listed::name).collect();
        print(format!(
            "Wrote {}, {} and {} in {shown}. The statement has a TODO for each part to finish.\n\
             Contestants will see {}.\n",
            plural(samples.len() as u64, "sample"),
            plural(secrets.len() as u64, "secret test"),
            plural(solutions, "solution"),
            published.join(", ")
        ))?;
        if solver.problem().limits.memory < MIN_MEMORY {
            print("The memory limit was raised to 256 MiB, which Java and PyPy need.\n")?;
        }
        let folder = once_created(target);
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if name.contains(|letter| !matches!(letter, 'a'..='z' | '0'..='9')) {
            messages::warning("judges demand a folder whose name has only a-z and 0-9; rename it");
        }
        Ok(())
    }
}

impl PackageOptions {
    /// The samples and the secret tests of a folder.
    fn list_tests(&self, folder: &Path) -> Result<[Vec<Listed>; 2]> {
        let tests = folder::tests(folder)?;
        let shown = messages::path(folder);
        let mut chosen = Vec::new();
        for sample in &self.sample {
            // The path may be relative to the folder of tests, or to the current folder.
            let named = [&folder.join(sample), sample].into_iter().find_map(|path| {
                let is_it = |test: &&Listed| is_same_file(&test.path, path).unwrap_or(false);
                tests.iter().find(is_it)
            });
            let unknown = || format!("{} is not a test in {shown}", messages::path(sample));
            chosen.push(named.with_context(unknown)?.path.clone());
        }
        let is_sample = |test: &Listed| chosen.contains(&test.path) || is_named_as_sample(test);
        let (samples, secrets): (Vec<_>, Vec<_>) = tests.into_iter().partition(is_sample);
        ensure!(
            !samples.is_empty(),
            "no test in {shown} is named as a sample; choose one for contestants to see, with --sample TEST"
        );
        ensure!(
            !secrets.is_empty(),
            "{shown} has only samples, and a package needs a secret test"
        );
        Ok([samples, secrets])
    }
}

/// Whether a test's folder, or a word of its file's name, is `sample` or `samples`, in any case and
/// with any digits. A test that is also called `secret` is not, since a leak cannot be undone.
fn is_named_as_sample(test: &Listed) -> bool {
    let stem = test.stem().to_lowercase();
    let mut folders = stem.rsplit(path::is_separator);
    let file = folders.next().unwrap_or_default();
    let words = file.split(|character: char| !character.is_alphanumeric());
    let is_sample =
        |name: &str| matches!(name.trim_matches(char::is_numeric), "sample" | "samples");
    !stem.contains("secret") && folders.chain(words).any(is_sample)
}

/// Reads the source of a solution, in the form that the package formats demand.
fn read_source(path: &Path) -> Result<Vec<u8>> {
    let shown = messages::path(path);
    let text = File::open(path).and_then(normalise);
    let text = text.with_context(|| format!("cannot read {shown}"))?;
    ensure!(
        !text.contains(&0),
        "{shown} is not source code; give its source file, as a judge compiles each solution itself"
    );
    Ok(text)
}

/// Reads a text, drops any byte order mark, and ends each line with a line feed alone.
fn normalise(text: impl Read) -> io::Result<Vec<u8>> {
    let text = read_text(text, u64::MAX)?;
    Ok(bstr::concat(text.lines().flat_map(|line| [line, b"\n"])))
}

/// A package that is being written. Tests stream through it, unless a reference answers them.
struct PackageWriter<'a> {
    folder: DraftFolder,
    /// The paths so far, in lower case, since some file systems ignore letter case.
    paths: HashSet<String>,
    solver: &'a Solver,
    options: &'a PackageOptions,
}

impl PackageWriter<'_> {
    /// Copies `contents` into a new file, and returns that, ready to be read.
    fn add(&mut self, path: &str, mut contents: impl Read) -> Result<File> {
        ensure!(
            self.paths.insert(path.to_lowercase()),
            "two files would both be {path} in the package; rename one"
        );
        let added = self.folder.create_file(path).and_then(|mut file| {
            io::copy(&mut contents, &mut file)?;
            file.rewind().map(|()| file)
        });
        added.with_context(|| format!("{UNWRITABLE}'s {path}"))
    }

    /// Adds each solution, in the folder for the verdict that it should get.
    fn add_solutions(&mut self, format: PackageFormat) -> Result<()> {
        let options = self.options;
        // A wrong solution may also crash or be slow, which only the newer format has a folder for.
        let wrong = match format {
            PackageFormat::Legacy => "wrong_answer",
            PackageFormat::V2025 => "rejected",
        };
        for (verdict, paths) in [
            ("accepted", &options.accepted),
            (wrong, &options.wrong),
            ("time_limit_exceeded", &options.slow),
            ("run_time_error", &options.crashing),
        ] {
            for path in paths {
                let name = allowed_name(&path.file_name().unwrap_or_default().to_string_lossy());
                let target = format!("submissions/{verdict}/{name}");
                self.add(&target, &*read_source(path)?)?;
            }
        }
        Ok(())
    }

    /// Adds a valid test with the one output that the judge will accept, and returns the length of
    /// that. Each answer file beside the test must have the same words.
    fn add_test(&mut self, group: &str, test: &Listed) -> Result<u64> {
        let stem = test.stem().replace(path::is_separator, "-");
        let stem = stem.strip_prefix(&format!("{group}-")).unwrap_or(&stem);
        let mut path = format!("data/{group}/{}", allowed_name(stem));
        let label = test.label().unwrap_or_default();
        for word in label.split(|it: char| !it.is_ascii_alphanumeric()) {
            if !word.is_empty() && group == "secret" {
                path = format!("{path}-{word}");
            }
        }
        let in_test = |error: Error| error.in_file(&test.name());

        let mut input = self.add(&format!("{path}.in"), open(&test.path)?)?;
        match Validator::new(self.solver).validate(&input) {
            Ok(_) => input.rewind()?,
            Err(error) if error.kind() == ErrorKind::Input => {
                return Err(in_test(error)).context("a test is invalid");
            }
            Err(error) => return Err(in_test(error).into()),
        }
        let mut answer = self.add(&format!("{path}.ans"), io::empty())?;
        self.write_answer(&input, &answer)
            .map_err(|error| match error.downcast() {
                Ok(error) => in_test(error).into(),
                Err(other) => other.context(format!("cannot answer {}", test.name())),
            })?;

        for file in &test.answer_files() {
            let name = test.name_of(file);
            answer.rewind()?;
            let compared = compare(&answer, open(file)?, Strictness::default());
            match compared.with_context(|| format!("cannot read {name}"))? {
                Some(error) if self.options.first_move => bail!(
                    "the answer file {name} is wrong: {error}; with --first-move no other winning move is right, so delete that file"
                ),
                Some(error) => bail!("the answer file {name} is wrong: {error}"),
                None => {}
            }
        }
        Ok(answer.metadata()?.len())
    }

    /// Writes the answer to a test. That is the game's own if there is one, since a reference may
    /// print any winning move. A reference runs either way, and must agree.
    fn write_answer(&self, mut input: &File, mut answer: &File) -> Result<()> {
        let mut judging = JudgingOptions::default();
        judging.reference.clone_from(&self.options.reference);
        if judging.reference.command.is_some() {
            let text = reference_answer(self.solver, &judging, &read_text(input, u64::MAX)?)?;
            if !self.solver.problem().plays_game() {
                return answer.write_all(&normalise(&*text)?).context(UNWRITABLE);
            }
            input.rewind()?;
        }
        self.solver.solve_file(input, answer, drop)?;
        Ok(())
    }
}
