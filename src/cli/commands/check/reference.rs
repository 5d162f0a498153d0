//! `check --reference`

use std::io::Read;

use anyhow::{Context, Result};

use crate::Solver;
use crate::cli::input::read_text;
use crate::cli::messages;
use crate::cli::options::JudgingOptions;
use crate::cli::running::RunOptions;
use crate::harness::oracle::Oracle;
use crate::judge::check::{CheckError, Strictness, Verdict, compare};

/// As [`Checker::check`](crate::Checker::check), with the input and the reference's answer in memory.
pub(super) fn check(
    solver: &Solver,
    judging: &JudgingOptions,
    (name, input): (&str, impl Read),
    output: impl Read,
    jury: Option<&mut dyn Read>,
) -> Result<Verdict> {
    let criteria = RunOptions::default().criteria(solver, judging)?;
    let input = read_text(input, u64::MAX).with_context(|| format!("cannot read {name}"))?;
    let mut warning = None;
    // A malformed input is no fault of the reference.
    let mut reader = solver.cases(&input[..]);
    while (reader.advance(&mut warning)).map_err(|error| messages::in_file(name, error))? {}
    let cases = reader.cases();
    let expected = Oracle::new(&criteria)?.answer(&input)?.text;
    if let Some(jury) = jury {
        let loose = Strictness {
            checks_spacing: false,
            ..criteria.strictness
        };
        if let Some(error) =
            compare(&expected[..], jury, loose).context("cannot read the jury's answer")?
        {
            return Err(CheckError::Jury(error).into());
        }
    }
    let error =
        compare(&expected[..], output, criteria.strictness).context("cannot read the output")?;
    Ok(Verdict {
        cases,
        error,
        warning,
    })
}
