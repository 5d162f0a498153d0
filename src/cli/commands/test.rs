//! `grundy test`

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::json;

use crate::cli::draft::Draft;
use crate::cli::folder::{self, Listed};
use crate::cli::messages::{self, BAD, HEADING, Status};
use crate::cli::output::print;
use crate::cli::problem::ProblemOptions;
use crate::cli::progress::{self, Unit};
use crate::cli::running::{self, HarnessOptions, Tests};
use crate::cli::verdicts::{self, SolutionOptions};
use crate::harness::audit::{Audit, Note, NoteKind};
use crate::harness::solution::Solution;
use crate::harness::tester::{Failure, Tester};
use crate::text::plural;

/// Run solutions on a folder of tests, and audit it; exit 1 if a test or a solution is wrong
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mkdir mine; echo 2 45 45 > mine/1.in; grundy test nim mine -- grundy solve nim",
    mut_arg("strict", |arg| arg.help("Make each note a failure: the audit's, a wrong layout, or a sanitizer's report"))
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// The tests, named like 1.in, in/1.txt, input1.txt or 01, and any answer files
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    solutions: SolutionOptions,

    /// Write each answer file that is missing
    #[arg(long)]
    write_answers: bool,

    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,

    /// One more right solution, run as given and never through a shell
    #[arg(last = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    harness: HarnessOptions,
}

/// What the tests so far have shown. A test's name is its path below the folder.
#[derive(Default)]
struct Findings {
    is_strict: bool,
    solutions: Vec<Solution>,
    /// The names of the tests that the solutions ran on.
    names: Vec<String>,
    /// The number of cases in each test that the solutions ran on.
    cases: Vec<u64>,
    /// The names of the invalid tests.
    skipped: Vec<String>,
    /// The names of the tests whose answer files were taken as right, as the game is too slow.
    trusted: Vec<String>,
    /// The number of answer files that were checked.
    answer_files: u64,
    wrong_answers: Vec<(String, Failure)>,
    /// The answer files that were missing, by name. They are put in place once all the tests have run.
    drafts: Vec<(String, Draft)>,
    notes: Vec<Note>,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let criteria =
            (self.harness).set_up(self.problem.problem()?, &self.problem.table, Tests::Stored)?;
        let tests = folder::tests(&self.folder)?;
        let mut audit = Audit::new(&criteria);
        self.pair_answers(&tests, &mut audit)?;
        let mut tester = Tester::new(&criteria)?;
        let mut findings = Findings {
            is_strict: criteria.strictness.checks_spacing,
            solutions: self.solutions.start(&self.command, &criteria)?,
            ..Findings::default()
        };
        let progress = progress::start(Unit::Of("tests"), Some(tests.len() as u64));
        for test in &tests {
            let result = self.run_test(test, &mut tester, &mut audit, &mut findings);
            result.map_err(|error| match error.downcast::<crate::Error>() {
                Ok(error) => error.in_file(&test.name()).into(),
                Err(error) => running::explain(error).context(format!("on {}", test.name())),
            })?;
            progress.inc(1);
        }
        drop(progress);
        if !findings.names.is_empty() {
            criteria.ensure_reference_printed()?;
        }
        verdicts::ensure_wrong_ones_work(&findings.solutions)?;

        findings.notes = audit.finish();
        let report = if self.json {
            findings.json()
        } else {
            findings.text()
        };
        let status = Status::success_if(findings.is_success());
        for (name, draft) in findings.drafts {
            (draft.commit()).with_context(|| format!("cannot write to {name}"))?;
        }
        print(report).map(|()| status)
    }

    /// Refuses two inputs that would share an answer file, and notes each such file that has none.
    fn pair_answers(&self, tests: &[Listed], audit: &mut Audit<'_>) -> Result<()> {
        let mut inputs = HashMap::new();
        for test in tests {
            if let Some(other) = inputs.insert(test.with_ending(""), &test.path)
                && (self.write_answers || !test.answer_files().is_empty())
            {
                let [other, test] = [other, &test.path].map(|path| messages::path(path));
                bail!("{other} and {test} would share one answer file; rename one of them");
            }
        }
        for name in folder::orphans(&self.folder, tests)? {
            audit.note(NoteKind::Orphan, format!("{name} has no input"));
        }
        Ok(())
    }

    /// Audits and answers one test, checks its answer files, and runs the solutions on it.
    fn run_test(
        &self,
        test: &Listed,
        tester: &mut Tester<'_>,
        audit: &mut Audit<'_>,
        findings: &mut Findings,
    ) -> Result<()> {
        let criteria = tester.criteria;
        tester.input.replace(folder::open(&test.path)?)?;
        let Some(cases) = audit.add(&test.name(), &tester.input)? else {
            findings.skipped.push(test.name());
            return Ok(());
        };
        let mut files = test.answer_files().into_iter();
        let has_referee = criteria.problem().plays_game() || criteria.reference.is_some();
        if has_referee && (criteria.reference.is_some() || files.len() == 0) {
            tester.solve()?;
        } else if !has_referee || tester.with_patience(Tester::solve)?.is_none() {
            let file = files.next().context(
                "there is no answer file, and the problem states no game; give a --reference",
            )?;
            tester.take_answer(folder::open(&file)?)?;
            findings.trusted.extend(has_referee.then(|| test.name()));
        }
        for file in files {
            findings.answer_files += 1;
            if let Some(failure) = tester.judge(folder::open(&file)?)?
                && criteria.counts(&failure)
            {
                findings.wrong_answers.push((test.name_of(&file), failure));
            }
        }
        if self.write_answers
            && let Some(target) = &test.missing_answer
        {
            let name = test.name_of(target);
            target.parent().map_or(Ok(()), folder::create)?;
            let draft =
                Draft::create(std::path::absolute(target)?).and_then(|(mut file, draft)| {
                    io::copy(&mut tester.answer()?, &mut file).map(|_| draft)
                });
            let draft = draft.with_context(|| format!("cannot write to {name}"))?;
            findings.drafts.push((name, draft));
        }
        for solution in &mut findings.solutions {
            solution.run(tester, cases)?;
        }
        findings.names.push(test.name());
        findings.cases.push(cases);
        Ok(())
    }
}

impl Findings {
    fn is_failure(&self, note: &Note) -> bool {
        self.is_strict || matches!(note.kind, NoteKind::Invalid | NoteKind::Orphan)
    }

    fn is_success(&self) -> bool {
        self.solutions.iter().all(Solution::is_as_declared)
            && self.wrong_answers.is_empty()
            && !self.notes.iter().any(|note| self.is_failure(note))
    }

    fn text(&self) -> String {
        let mut text = String::new();
        let skipped = self.skipped.join(", ");
        if !self.solutions.is_empty() && !self.names.is_empty() {
            let valid = if skipped.is_empty() { "" } else { "valid " };
            let every = &format!("every {valid}test");
            text += &verdicts::table(&self.solutions, &self.names);
            text += &verdicts::conclusions(&self.solutions, &self.names, every);
        }
        for (file, failure) in &self.wrong_answers {
            text += &format!("{BAD}{file} is wrong:{BAD:#} {failure}\n");
        }
        for note in &self.notes {
            if self.is_failure(note) {
                text += &format!("{BAD}Failure:{BAD:#} {}\n", note.message);
            } else {
                text += &format!("{HEADING}Note:{HEADING:#} {}\n", note.message);
            }
        }
        if !skipped.is_empty() {
            text += &format!(
                "Not run, as they are invalid: {skipped}. If a limit is too low, --limit raises it.\n"
            );
        }
        if !self.trusted.is_empty() {
            let trusted = self.trusted.join(", ");
            text += &format!(
                "Too large for the problem's rule, so their answer files were taken as right: {trusted}.\n"
            );
        }
        text += &format!(
            "Read {} with {}, and checked {}",
            plural(self.names.len() as u64, "test"),
            plural(self.cases.iter().sum(), "case"),
            plural(self.answer_files, "answer file"),
        );
        match self.drafts.len() {
            0 => text + ".\n",
            written => format!("{text}; wrote {written}.\n"),
        }
    }

    fn json(&self) -> String {
        let tests = self.names.iter().cloned().zip(self.cases.iter().copied());
        let mut report = verdicts::json(&self.solutions, tests);
        let wrong_answers = (self.wrong_answers.iter())
            .map(|(file, failure)| json!({ "file": file, "message": failure.to_string() }));
        report["success"] = self.is_success().into();
        report["skipped"] = json!(self.skipped);
        report["trusted"] = json!(self.trusted);
        report["wrong_answer_files"] = wrong_answers.collect();
        report["written"] = self.drafts.iter().map(|(name, _)| &name[..]).collect();
        report["notes"] = json!(self.notes);
        format!("{report:#}\n")
    }
}
