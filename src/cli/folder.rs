//! Turns the files and folders that a command is given into its list of inputs, and finds the
//! answer files beside them. Many inputs are worked on side by side.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind::PermissionDenied, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use walkdir::{DirEntry, WalkDir};

use super::compression::Decompressed;
use super::input::{Input, is_dash};
use super::messages;
use crate::stream::Turns;

/// The files that a folder stands for, where they may be compressed.
pub(super) const INPUT_ENDINGS: [&str; 3] = [".in", ".in.gz", ".in.zst"];
pub(super) const ANSWER_ENDINGS: [&str; 2] = [".ans", ".out"];

/// An input that was named, or found in a folder.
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

    /// The input's length, which is also known where standard input is a file.
    pub(super) fn expected_len(&self) -> Option<u64> {
        if is_dash(&self.path) {
            return Input::open(&self.path).ok()?.len;
        }
        self.len
    }

    /// What messages call it: its path below the folder.
    pub(super) fn name(&self) -> String {
        self.name_of(&self.path)
    }

    /// What messages call a file that is beside it.
    pub(super) fn name_of(&self, path: &Path) -> String {
        messages::path(&self.subfolder.join(path.file_name().unwrap_or_default()))
    }

    /// Its name with no ending.
    pub(super) fn stem(&self) -> String {
        self.name_of(&self.with_ending(""))
    }

    /// The path beside it that has another ending.
    pub(super) fn with_ending(&self, ending: &str) -> PathBuf {
        self.path.with_file_name(answer_name(&self.path, ending))
    }

    /// The answer files that are beside it.
    pub(super) fn answer_files(&self) -> Vec<PathBuf> {
        let paths = ANSWER_ENDINGS.map(|ending| self.with_ending(ending));
        paths.into_iter().filter(|path| path.exists()).collect()
    }
}

/// The tests under a folder. It fails if there are none.
pub(super) fn tests(folder: &Path) -> Result<Vec<Listed>> {
    ensure!(folder.exists(), "cannot find {}", messages::path(folder));
    list(&[folder.to_owned()], &INPUT_ENDINGS)
}

/// Creates a folder and those that lead to it, unless they exist.
pub(super) fn create(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", messages::path(folder)))
}

/// Opens a test or an answer file, which may be compressed.
pub(super) fn open(path: &Path) -> Result<impl Read + use<>> {
    let reader = File::open(path).and_then(Decompressed::new);
    reader.with_context(|| format!("cannot read {}", messages::path(path)))
}

/// The inputs that some paths stand for. No path means standard input.
/// A folder stands for the files under it with one of `endings`.
pub(super) fn list(paths: &[PathBuf], endings: &[&str]) -> Result<Vec<Listed>> {
    let mut inputs = Vec::new();
    let stdin = [PathBuf::from("-")];
    for path in if paths.is_empty() { &stdin } else { paths } {
        if !is_dash(path) && path.is_dir() {
            let found = search(path, endings)?;
            let [name, endings] = [messages::path(path), endings.join(" or ")];
            ensure!(
                !found.is_empty(),
                "the folder {name} has no file that ends in {endings}"
            );
            inputs.extend(found);
        } else {
            inputs.push(Listed {
                path: path.clone(),
                subfolder: PathBuf::new(),
                len: regular_len(path),
            });
        }
    }
    Ok(inputs)
}

fn regular_len(path: &Path) -> Option<u64> {
    let metadata = path.metadata().ok()?;
    (metadata.is_file() && !is_dash(path)).then_some(metadata.len())
}

/// The files under a folder with one of `endings`, in natural order: `2.in` is before `10.in`.
pub(super) fn search(folder: &Path, endings: &[&str]) -> Result<Vec<Listed>> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let root = real(folder);
    let mut searched = HashSet::new();
    // Each folder is searched once. A link to one inside `root` is skipped, since the search
    // reaches that folder by its real name.
    let is_new = |entry: &DirEntry| match entry.file_type().is_dir().then(|| real(entry.path())) {
        Some(real) if entry.path_is_symlink() && real.starts_with(&root) => false,
        Some(real) => searched.insert(real),
        None => true,
    };
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let walk = walk.sort_by(move |a, b| alphanumeric_sort::compare_str(name(a), name(b)));
    let mut inputs = Vec::new();
    for entry in walk.into_iter().filter_entry(is_new) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                match error.into_io_error() {
                    // A link that leads nowhere is listed like a file, and fails when it is opened.
                    Some(error) if path.is_symlink() && error.kind() != PermissionDenied => path,
                    Some(error) => bail!("cannot read {}: {error}", messages::path(&path)),
                    // The only other error is a link that leads back to one of its own parents.
                    None if real(&path).starts_with(&root) => continue,
                    None => {
                        let link = messages::path(&path);
                        messages::warning(format!("{link} is not searched, as it leads back up"));
                        continue;
                    }
                }
            }
        };
        if has_ending(&path, endings) {
            let below = path.strip_prefix(folder).ok().and_then(Path::parent);
            inputs.push(Listed {
                subfolder: below.map(Path::to_owned).unwrap_or_default(),
                len: regular_len(&path),
                path,
            });
        }
    }
    Ok(inputs)
}

pub(super) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    (endings.iter()).any(|ending| name.ends_with(ending.as_bytes()))
}

/// The name of an input's answer file: `tests/big.in.gz` is answered in `big.ans`.
pub(super) fn answer_name(input: &Path, ending: &str) -> OsString {
    let mut name = Path::new(if is_dash(input) {
        "stdin".as_ref()
    } else {
        input.as_os_str()
    });
    for _ in 0..1 + usize::from(has_ending(name, &[".gz", ".zst"])) {
        name = name.file_stem().unwrap_or_default().as_ref();
    }
    // `with_extension` would turn `..in` into `..`.
    [name.as_os_str(), ending.as_ref()].into_iter().collect()
}

/// The indices of the inputs that one thread gets.
pub(super) type Share<'a> = &'a mut dyn Iterator<Item = usize>;

/// Runs `work` on up to `threads` threads, which share out the indices below `inputs`.
///
/// For each index, `work` does what it can with nothing shown to the user. It must then wait for
/// that index's turn at `results`, so that the inputs are reported in order.
pub(super) fn side_by_side<R: Send>(
    inputs: usize,
    threads: impl FnOnce() -> usize,
    results: R,
    work: impl Fn(Share<'_>, &Turns<R>) + Sync,
) {
    let next = AtomicUsize::new(0);
    let turns = Turns::new(results);
    let work = || {
        let _guard = turns.close_on_panic();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        work(&mut indices.take_while(|&index| index < inputs), &turns);
    };
    // Even counting the cores takes time that a single small input would notice.
    let threads = if inputs > 1 { threads().min(inputs) } else { 1 };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If a thread cannot be started, the others do its work.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
