//! Files to read: named ones, and `-` for standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result};

use super::messages;
use crate::read::Decoded;
use crate::stream::RegularFile;

pub(super) struct Input {
    /// For messages.
    pub(super) name: String,
    file: File,
    /// The length of a regular file when it was opened.
    pub(super) len: Option<u64>,
    /// Whether other programs share the position in the file.
    is_stdin: bool,
}

pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// All of a text, with no byte order mark, and UTF-16 made UTF-8. It stops soon after `most` bytes.
pub(super) fn read_text(reader: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    Decoded::new(reader)
        .take(most.saturating_add(1))
        .read_to_end(&mut text)?;
    Ok(text)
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
    pub(super) fn name_of(path: &Path) -> String {
        if is_dash(path) {
            return "<stdin>".to_owned();
        }
        messages::path(path)
    }

    pub(super) fn open(path: &Path) -> Result<Input> {
        let name = Input::name_of(path);
        let is_stdin = is_dash(path);
        let file = if is_stdin {
            unbuffered(io::stdin())
        } else {
            File::open(path)
        };
        let file = file.with_context(|| format!("cannot open {name}"))?;
        let len = RegularFile::new(&file).map(|file| file.len);
        #[cfg(unix)]
        if len.is_none() {
            crate::sys::widen_pipe(&file);
        }
        Ok(Input {
            name,
            file,
            len,
            is_stdin,
        })
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    /// A regular file that has not been read from yet, and where its text starts.
    pub(super) fn regular(&self) -> Option<(RegularFile<'_>, u64)> {
        let mut file = &self.file;
        let len = self.len?;
        let start = if self.is_stdin {
            file.stream_position().ok()?
        } else {
            0
        };
        Some((RegularFile { file, len }, start))
    }

    /// Leaves standard input's position where reading it in order would have.
    pub(super) fn move_to(&mut self, offset: u64) -> io::Result<()> {
        if self.is_stdin {
            self.file.seek(SeekFrom::Start(offset))?;
        }
        Ok(())
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        if let (0, Some(len)) = (read, self.len) {
            let mut file = &self.file;
            RegularFile { file, len }.confirm_end(file.stream_position()?)?;
        }
        Ok(read)
    }
}
