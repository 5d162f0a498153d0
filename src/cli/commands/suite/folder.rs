//! The folder that a suite is written to.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::cli::draft::Draft;
use crate::cli::folder::INPUT_ENDINGS;
use crate::cli::messages;
use crate::cli::stored_test::ANSWER_ENDINGS;
use crate::harness::suite::SuiteTest;

/// Creates the folder if need be, and refuses one that holds tests.
pub(super) fn prepare(folder: &Path) -> Result<()> {
    let name = messages::path(folder);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {name}"))?;
    let unreadable = || format!("cannot read {name}");
    for entry in fs::read_dir(folder).with_context(unreadable)? {
        let path = entry.with_context(unreadable)?.path();
        let mut endings = INPUT_ENDINGS.iter().chain(&ANSWER_ENDINGS);
        if endings.any(|ending| path.to_string_lossy().ends_with(ending)) {
            bail!(
                "{name} already holds tests, such as {}",
                messages::path(&path)
            );
        }
    }
    Ok(())
}

/// No test appears until all are written.
pub(super) fn write(folder: &Path, tests: &[SuiteTest]) -> Result<()> {
    // Tests may have come while the solutions ran.
    prepare(folder)?;
    let write = || {
        let folder = fs::canonicalize(folder)?;
        let mut drafts = Vec::new();
        for (number, test) in (1..).zip(tests) {
            // `export` publishes the test that is named as a sample. Hydro finds a test only if
            // its name ends in its number.
            let group = if number == 1 { "sample" } else { "" };
            for (extension, text) in [("in", &test.input.text), ("ans", &test.answer)] {
                let (mut file, draft) =
                    Draft::create(folder.join(format!("{group}{number:02}.{extension}")))?;
                file.write_all(text)?;
                drafts.push(draft);
            }
        }
        drafts.into_iter().try_for_each(Draft::commit)
    };
    write().with_context(|| format!("cannot write the tests in {}", messages::path(folder)))
}
