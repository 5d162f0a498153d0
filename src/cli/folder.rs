//! Turns the files and folders that a command is given into its list of inputs.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use walkdir::{DirEntry, WalkDir};

use super::input::{Input, is_dash};
use super::messages;

pub(super) struct Listed {
    pub(super) path: PathBuf,
    /// Where it is below the folder that it was found in. Empty for a file that was named.
    pub(super) subfolder: PathBuf,
    /// The length of a regular file. Any other input may block, or be used up by reading.
    pub(super) len: Option<u64>,
}

impl Listed {
    pub(super) fn is_terminal(&self) -> bool {
        is_dash(&self.path) && io::stdin().is_terminal()
    }

    /// Also known where standard input is a file.
    pub(super) fn expected_len(&self) -> Option<u64> {
        match is_dash(&self.path) {
            true => Input::open(&self.path).ok()?.len(),
            false => self.len,
        }
    }
}

/// No path means standard input. A folder stands for the files under it with one of `endings`.
pub(super) fn list(paths: &[PathBuf], endings: &[&str]) -> Result<Vec<Listed>> {
    let (mut inputs, stdin) = (Vec::new(), [PathBuf::from("-")]);
    for path in if paths.is_empty() { &stdin } else { paths } {
        let metadata = (!is_dash(path)).then(|| path.metadata().ok()).flatten();
        match metadata {
            Some(metadata) if metadata.is_dir() => inputs.extend(search(path, endings)?),
            metadata => inputs.push(Listed {
                path: path.clone(),
                subfolder: PathBuf::new(),
                len: metadata.and_then(regular_len),
            }),
        }
    }
    Ok(inputs)
}

fn regular_len(metadata: std::fs::Metadata) -> Option<u64> {
    metadata.is_file().then_some(metadata.len())
}

fn search(folder: &Path, endings: &[&str]) -> Result<Vec<Listed>> {
    let is_wanted = |path: &Path| {
        let name = path.as_os_str().as_encoded_bytes();
        endings
            .iter()
            .any(|ending| name.ends_with(ending.as_bytes()))
    };
    let cannot_read = |path: &Path| format!("cannot read {}", messages::path(path));
    let mut searched = vec![folder.canonicalize().with_context(|| cannot_read(folder))?];
    // Each folder is searched once, however the links run, and none above the one that was named.
    let is_new = |entry: &DirEntry| {
        if entry.depth() == 0 || !entry.path_is_symlink() || !entry.file_type().is_dir() {
            return true;
        }
        let target = entry.path().canonicalize().unwrap_or_default();
        let is_related = |other: &PathBuf| target.starts_with(other) || other.starts_with(&target);
        let is_new = !searched.iter().any(is_related);
        searched.extend(is_new.then_some(target));
        is_new
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by(|a, b| {
        let [a, b] = [a, b].map(|entry| entry.file_name().to_string_lossy());
        alphanumeric_sort::compare_str(a, b)
    });

    let mut inputs = Vec::new();
    for entry in walk.into_iter().filter_entry(is_new) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) if error.loop_ancestor().is_some() => continue,
            // A link that leads nowhere is listed like a file, and fails when it is opened.
            Err(error) => match error.path().unwrap_or(folder).to_owned() {
                path if path.is_symlink() && !path.exists() => path,
                path => {
                    let cause = error.into_io_error().map_or(anyhow!("a loop"), Into::into);
                    return Err(cause.context(cannot_read(&path)));
                }
            },
        };
        if is_wanted(&path) {
            let below = path.strip_prefix(folder).ok().and_then(Path::parent);
            inputs.push(Listed {
                subfolder: below.map(Path::to_owned).unwrap_or_default(),
                len: path.metadata().ok().and_then(regular_len),
                path,
            });
        }
    }
    ensure!(
        !inputs.is_empty(),
        "the folder {} has no file that ends in {}",
        messages::path(folder),
        endings.join(" or ")
    );
    Ok(inputs)
}
