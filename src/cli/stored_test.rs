//! A test in a folder: its input, and the answer files beside it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::compression::Decompressed;
use super::folder::{self, Listed, answer_name};
use super::messages;

pub(super) const ANSWER_ENDINGS: [&str; 2] = [".ans", ".out"];

/// The inputs under a folder. It fails if there are none.
pub(super) fn list(folder: &Path) -> Result<Vec<Listed>> {
    ensure!(folder.exists(), "cannot find {}", messages::path(folder));
    folder::list(&[folder.to_owned()], &folder::INPUT_ENDINGS)
}

/// A test's path below its folder, with no ending.
pub(super) fn stem(listed: &Listed) -> String {
    name_below(listed, &answer_path(listed, ""))
}

pub(super) fn answer_path(listed: &Listed, ending: &str) -> PathBuf {
    listed
        .path
        .with_file_name(answer_name(&listed.path, ending))
}

/// What messages call a file that is beside a test.
pub(super) fn name_below(listed: &Listed, path: &Path) -> String {
    messages::path(&listed.subfolder.join(path.file_name().unwrap_or_default()))
}

/// The answer files that are beside a test.
pub(super) fn answer_files(listed: &Listed) -> Vec<PathBuf> {
    let paths = ANSWER_ENDINGS.map(|ending| answer_path(listed, ending));
    paths.into_iter().filter(|path| path.exists()).collect()
}

/// Opens a test or an answer file, which may be compressed.
pub(super) fn open(path: &Path) -> Result<impl Read + use<>> {
    let reader = File::open(path).and_then(Decompressed::new);
    reader.with_context(|| format!("cannot read {}", messages::path(path)))
}
