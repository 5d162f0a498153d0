//! Finds the inputs in the files and folders that a command is given, pairs each with its answer
//! files, and shares many inputs among threads.
//!
//! Judges name their tests in many ways, and a folder may use any of these:
//!
//! ```text
//! input                  answer
//! 1.in, 001.dat          1.ans or 1.out, 001.ans
//! 01                     01.a
//! input.txt, task.in.1   output.txt, task.out.1
//! in/a1.in, in/01.txt    out/a1.out, out/01.txt
//! input/input00.txt      output/output00.txt
//! ```

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind::PermissionDenied, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use walkdir::{DirEntry, WalkDir};

use super::compression::{ARCHIVE_ENDINGS, Decompressed};
use super::input::{Input, is_dash};
use super::messages;
use crate::stream::{Turns, in_parallel};

/// The endings that make a file an input, or an answer, whatever else is in its folder.
pub(super) const INPUT_ENDINGS: [&str; 3] = [".in", ".in.gz", ".in.zst"];
pub(super) const ANSWER_ENDINGS: [&str; 2] = [".ans", ".out"];

/// The file in a suite's folder that has a line for each test: its name and its label. It is hidden,
/// since some judges refuse an archive that holds anything but tests.
pub(super) const LABELS: &str = ".grundy-labels";

/// Each word that marks an input in the name of a file or a folder, and the words that take its
/// place in the name of the answer.
const COUNTERPARTS: [(&str, &[&str]); 6] = [
    ("in", &["out", "ans"]),
    ("IN", &["OUT", "ANS"]),
    ("input", &["output", "answer"]),
    ("Input", &["Output"]),
    ("INPUT", &["OUTPUT"]),
    ("inputs", &["outputs", "answers"]),
];

/// An input that was named on the command line, or found in a folder.
pub(super) struct Listed {
    pub(super) path: PathBuf,
    /// The folder that was searched, or the parent of a file that was named.
    root: PathBuf,
    /// The length of a regular file. Any other input may block, or be used up by reading.
    pub(super) len: Option<u64>,
    /// Where to write the answer to a test, if that file is missing. Only [`tests`] sets it.
    pub(super) missing_answer: Option<PathBuf>,
}

impl Listed {
    fn new(path: PathBuf, root: &Path) -> Listed {
        let metadata = path.metadata().ok();
        let regular = metadata.filter(|metadata| metadata.is_file() && !is_dash(&path));
        Listed {
            path,
            root: root.to_owned(),
            len: regular.map(|metadata| metadata.len()),
            missing_answer: None,
        }
    }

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

    /// A path without the folder that was searched, if it is in that folder.
    pub(super) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// What messages call the input.
    pub(super) fn name(&self) -> String {
        self.name_of(&self.path)
    }

    /// What messages call a file that belongs to the input.
    pub(super) fn name_of(&self, path: &Path) -> String {
        messages::path(self.relative(path))
    }

    /// The input's [name](Listed::name) without its ending.
    pub(super) fn stem(&self) -> String {
        self.name_of(&self.with_ending(""))
    }

    /// The input's path with another ending: `tests/big.in.gz` becomes `tests/big.ans`.
    pub(super) fn with_ending(&self, ending: &str) -> PathBuf {
        let name = plain_name(&self.path);
        let is_numbered = name.extension().is_some_and(is_number);
        let stem = if is_dash(&self.path) {
            "stdin".as_ref()
        } else if is_numbered && counterparts(name.as_os_str()).next().is_some() {
            // In `task.in.1`, the extension is what tells the tests apart.
            name.as_os_str()
        } else {
            name.file_stem().unwrap_or_default()
        };
        self.path.with_file_name(append(stem, ending))
    }

    /// The label that says what a test is for, if `suite` wrote the test.
    pub(super) fn label(&self) -> Option<String> {
        let labels = fs::read_to_string(self.path.with_file_name(LABELS)).ok()?;
        let stem = self.with_ending("");
        let mut lines = labels.lines().filter_map(|line| line.split_once(' '));
        let (_, label) = lines.find(|(name, _)| stem.ends_with(name))?;
        Some(label.to_owned())
    }

    /// The input's answer files, plain or compressed.
    pub(super) fn answer_files(&self) -> Vec<PathBuf> {
        let paths = self.answer_paths();
        paths.iter().flat_map(|path| existing_forms(path)).collect()
    }

    /// Each path that an answer to the input may have, with the most usual first.
    fn answer_paths(&self) -> Vec<PathBuf> {
        let name = plain_name(&self.path);
        let renamed = |ending| plain_name(&self.with_ending(ending)).as_os_str().to_owned();
        let mut paths = Vec::new();
        for folder in self.answer_folders() {
            let names = counterparts(name.as_os_str()).chain([name.into()]);
            let names = names.chain([".out", ".ans", ".txt"].map(renamed));
            paths.extend(names.map(|name| folder.join(name)));
        }
        let mut beside = Vec::new();
        if is_number(name.as_os_str()) {
            // Not `.out`, since `1730` beside `1730.in` and `1730.out` is a compiled solution.
            beside.push(renamed(".a"));
        } else {
            if !has_ending(name, &[".in"]) {
                beside.extend(counterparts(name.as_os_str()));
            }
            beside.extend(ANSWER_ENDINGS.map(renamed));
        }
        paths.extend(beside.iter().map(|name| self.path.with_file_name(name)));
        let mut seen = HashSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        paths
    }

    /// The other folders that may hold the answer, such as `out/small` for an input in `in/small`.
    /// Those that exist come first. One that is yet to be created must be inside the searched
    /// folder, and stand for a plain name such as `in`, not `made-in-2020`.
    fn answer_folders(&self) -> Vec<PathBuf> {
        let parent = self.path.parent().unwrap_or(&self.path);
        let is_searched = |folder: &&Path| folder.starts_with(&self.root);
        let mut folders = Vec::new();
        for folder in parent.ancestors().take_while(is_searched) {
            let below = parent.strip_prefix(folder).unwrap_or(parent);
            let name = folder.file_name().unwrap_or_default();
            let may_create = folder != self.root && COUNTERPARTS.iter().any(|row| row.0 == name);
            let others = counterparts(name).map(|name| folder.with_file_name(name));
            let others = others.filter(|other| may_create || other.is_dir());
            folders.extend(others.map(|other| other.join(below)));
        }
        folders.sort_by_key(|folder| !folder.is_dir());
        folders
    }

    /// Whether the file's name, or its folder's, is one that some judge gives to an input.
    fn is_named_as_input(&self) -> bool {
        let name = plain_name(&self.path);
        let extension = name.extension().unwrap_or_default().to_ascii_lowercase();
        let is_data = ["", "in", "input", "txt", "dat"]
            .iter()
            .any(|it| extension == *it);
        let is_hidden = name.as_os_str().as_encoded_bytes().starts_with(b".");
        if is_hidden || !is_data && !is_number(&extension) {
            return false;
        }
        extension == "dat"
            || is_number(name.as_os_str())
            || counterparts(name.as_os_str()).next().is_some()
            || !self.answer_folders().is_empty()
    }
}

/// The names that `name` becomes when its last word for an input gives way to one for an answer.
fn counterparts(name: &OsStr) -> impl Iterator<Item = OsString> {
    let name = name.as_encoded_bytes();
    let pieces = name.chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    let pieces: Vec<_> = pieces.collect();
    let found = (0..pieces.len()).rev().find_map(|index| {
        let is_it = |(word, _): &&(&str, _)| word.as_bytes() == pieces[index];
        Some((index, COUNTERPARTS.iter().find(is_it)?.1))
    });
    let (index, words) = found.unwrap_or_default();
    words.iter().map(move |word| {
        let mut pieces = pieces.clone();
        pieces[index] = word.as_bytes();
        pieces.concat().to_os_str_lossy().into_owned()
    })
}

/// A file's name without `.gz` or `.zst`.
fn plain_name(path: &Path) -> &Path {
    let is_archive = has_ending(path, &ARCHIVE_ENDINGS);
    let name = path.file_name().unwrap_or_default().as_ref();
    let stem = path.file_stem().unwrap_or_default().as_ref();
    if is_archive { stem } else { name }
}

/// The files among `path`, `path.gz` and `path.zst` that exist.
fn existing_forms(path: &Path) -> impl Iterator<Item = PathBuf> {
    let endings = [""].into_iter().chain(ARCHIVE_ENDINGS);
    let forms = endings.map(|ending| PathBuf::from(append(path.as_os_str(), ending)));
    forms.filter(|path| path.exists())
}

fn append(name: &OsStr, ending: &str) -> OsString {
    [name, ending.as_ref()].into_iter().collect()
}

fn is_number(name: &OsStr) -> bool {
    !name.is_empty() && name.as_encoded_bytes().iter().all(u8::is_ascii_digit)
}

/// The tests under a folder. It fails if there are none.
pub(super) fn tests(folder: &Path) -> Result<Vec<Listed>> {
    ensure!(folder.exists(), "cannot find {}", messages::path(folder));
    let mut tests = list(&[folder.to_owned()])?;
    // A missing answer is named in the same way as those of similar tests in the same folder.
    let kind = |test: &Listed| {
        let extension = plain_name(&test.path).extension();
        let extension = extension.filter(|it| !is_number(it));
        test.path.with_file_name(extension.unwrap_or_default())
    };
    let convention = |test: &Listed| {
        let exists = |path: &PathBuf| existing_forms(path).next().is_some();
        test.answer_paths().iter().position(exists)
    };
    let entry = |test: &Listed| Some((kind(test), convention(test)?));
    let conventions: HashMap<_, _> = tests.iter().filter_map(entry).collect();
    for test in &mut tests {
        let paths = test.answer_paths();
        let index = convention(test).or(conventions.get(&kind(test)).copied());
        let mut path = paths.get(index.unwrap_or(0)).unwrap_or(&paths[0]).clone();
        // Beside a `.in` file, grundy always writes a `.ans` file.
        if has_ending(&test.path, &INPUT_ENDINGS) && path == test.with_ending(".out") {
            path = test.with_ending(".ans");
        }
        let is_missing = !path.is_symlink() && existing_forms(&path).next().is_none();
        test.missing_answer = is_missing.then_some(path);
    }
    Ok(tests)
}

/// The names of the files under `folder` that look like answers, but belong to none of its `tests`.
pub(super) fn orphans(folder: &Path, tests: &[Listed]) -> Result<Vec<String>> {
    // `output7.txt` looks like an answer if `output1.txt` is one. In a folder that has only answers,
    // the extension is enough.
    let input_folders: HashSet<_> = tests.iter().map(|test| test.path.parent()).collect();
    let pattern = |path: &Path| {
        let name = plain_name(path);
        let mut kept = name.extension().unwrap_or_default();
        if input_folders.contains(&path.parent()) {
            kept = name.as_os_str();
        }
        let kept = kept.to_string_lossy().replace(char::is_numeric, "");
        (path.parent().map(Path::to_owned), kept)
    };
    let answers: HashSet<_> = tests.iter().flat_map(Listed::answer_files).collect();
    let patterns: HashSet<_> = answers.iter().map(|path| pattern(path)).collect();
    let mut files = search(folder)?;
    files.retain(|path| {
        let name = plain_name(path);
        let is_answer = has_ending(name, &ANSWER_ENDINGS) || patterns.contains(&pattern(path));
        // A compiler's `a.out` is no answer.
        is_answer && !answers.contains(path) && name != Path::new("a.out")
    });
    Ok(files.iter().map(|path| tests[0].name_of(path)).collect())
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

/// The inputs that some files and folders stand for. No path at all means standard input.
pub(super) fn list(paths: &[PathBuf]) -> Result<Vec<Listed>> {
    let mut inputs = Vec::new();
    let stdin = [PathBuf::from("-")];
    for path in if paths.is_empty() { &stdin } else { paths } {
        if !is_dash(path) && path.is_dir() {
            inputs.extend(inputs_under(path)?);
        } else {
            inputs.push(Listed::new(path.clone(), path.parent().unwrap_or(path)));
        }
    }
    Ok(inputs)
}

/// The inputs under a folder. It fails if there are none.
///
/// A `.in` file is an input unless it is another's answer. A name such as `input.txt` may also be a
/// stray file, so with no answer it counts only if a file beside it has one, or if the folder has no
/// other inputs.
fn inputs_under(folder: &Path) -> Result<Vec<Listed>> {
    let is_plain = |file: &Listed| has_ending(&file.path, &INPUT_ENDINGS);
    let as_listed = |path| Listed::new(path, folder);
    let mut files: Vec<_> = search(folder)?.into_iter().map(as_listed).collect();
    files.retain(|file| !has_ending(&file.path, &ANSWER_ENDINGS));
    files.retain(|file| is_plain(file) || file.is_named_as_input());
    let (mut answers, mut paired_folders) = (HashSet::new(), HashSet::new());
    for file in &files {
        if !is_plain(file) || !file.answer_folders().is_empty() {
            for answer in file.answer_files() {
                answers.insert(answer);
                paired_folders.insert(file.path.with_file_name(""));
            }
        }
    }
    files.retain(|file| !answers.contains(&file.path));
    let is_sure =
        |file: &Listed| is_plain(file) || paired_folders.contains(&file.path.with_file_name(""));
    if files.iter().any(is_sure) {
        files.retain(is_sure);
    }
    ensure!(
        !files.is_empty(),
        "the folder {} has no input; name each like 1.in, input1.txt or in/1.txt",
        messages::path(folder)
    );
    Ok(files)
}

/// All files under a folder, in natural order: `2.in` is before `10.in`.
fn search(folder: &Path) -> Result<Vec<PathBuf>> {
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
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(is_new) {
        files.push(match entry {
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
        });
    }
    Ok(files)
}

pub(super) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    (endings.iter()).any(|ending| name.ends_with(ending.as_bytes()))
}

/// The indices of the inputs that one thread gets.
pub(super) type Share<'a> = &'a mut dyn Iterator<Item = usize>;

/// Runs `work` on up to `threads` threads, which share out the indices below `inputs`.
///
/// For each index, `work` first does what needs no output. It must then wait for that index's turn
/// at `results`, so that the inputs are reported in order.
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
    in_parallel(work, (1..threads).map(|_| work));
}
