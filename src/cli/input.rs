//! Files to read: named ones, and `-` for standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::messages;

pub(super) struct Input {
    /// For messages.
    pub(super) name: String,
    file: File,
    /// The length of a regular file when it was opened.
    len: Option<u64>,
}

pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// No file means standard input.
pub(super) fn or_stdin(paths: &[PathBuf]) -> Vec<&Path> {
    if paths.is_empty() {
        vec![Path::new("-")]
    } else {
        paths.iter().map(PathBuf::as_path).collect()
    }
}

/// A standard stream as a plain file, with no buffer or lock in the way.
#[cfg(unix)]
pub(super) fn unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub(super) fn unbuffered(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

impl Input {
    pub(super) fn open(path: &Path) -> Result<Input> {
        let (name, file) = match is_dash(path) {
            true => ("<stdin>".to_owned(), unbuffered(io::stdin())),
            false => (messages::path(path), File::open(path)),
        };
        let file = file.with_context(|| format!("cannot open {name}"))?;
        let len = file
            .metadata()
            .ok()
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len());
        #[cfg(unix)]
        if len.is_none() {
            crate::sys::widen_pipe(&file);
        }
        Ok(Input { name, file, len })
    }

    pub(super) fn len(&self) -> Option<u64> {
        self.len
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }
}

/// A file that shrinks would look like a shorter input, perhaps cut inside a number.
impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        if let (0, Some(opened_len)) = (read, self.len) {
            let len = self.file.metadata()?.len();
            // Files in /proc claim to be empty whatever they hold.
            if len < opened_len || opened_len > 0 && len < self.file.stream_position()? {
                return Err(io::Error::other("the file shrank while it was being read"));
            }
        }
        Ok(read)
    }
}
