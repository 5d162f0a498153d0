//! Files to read: named ones, and `-` for standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use super::compression::Decompressed;
use super::messages;
use crate::Error;
use crate::read::Decoded;
use crate::stream::{ReadAt, Reader, RegularFile};

/// An open input file.
pub(super) struct Input {
    /// What messages call the file.
    pub(super) name: String,
    file: File,
    /// The length that the file had when it was opened, if it is a regular file.
    pub(super) len: Option<u64>,
    /// The offset at which the input starts, if it is a regular file on standard input. An earlier
    /// program may have read part of that.
    start: Option<u64>,
}

/// Whether to read the rest of an archive once its text is no longer needed, to test its checksum.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Checksum {
    Verify,
    Skip,
}

/// Whether a path stands for standard input or standard output.
pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads a whole text as UTF-8 with no byte order mark. It stops one byte past `max_len`.
pub(super) fn read_text(reader: impl Read, max_len: u64) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    let mut limited = Decoded::new(reader).take(max_len.saturating_add(1));
    limited.read_to_end(&mut text).map(|_| text)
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
    /// What messages call the input at `path`.
    pub(super) fn name_of(path: &Path) -> String {
        if is_dash(path) {
            return "<stdin>".to_owned();
        }
        messages::path(path)
    }

    pub(super) fn open(path: &Path) -> Result<Input> {
        let name = Input::name_of(path);
        let file = if is_dash(path) {
            unbuffered(io::stdin())
        } else {
            File::open(path)
        };
        let mut file = file.with_context(|| format!("cannot open {name}"))?;
        let len = RegularFile::new(&file).map(|file| file.len);
        #[cfg(unix)]
        if len.is_none() {
            crate::sys::widen_pipe(&file);
        }
        let start = (is_dash(path) && len.is_some()).then(|| file.stream_position());
        Ok(Input {
            start: start.and_then(Result::ok),
            name,
            file,
            len,
        })
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    /// Copies a pipe or another stream to a temporary file, so that it can be read more than once.
    pub(super) fn allow_rereading(&mut self) -> Result<()> {
        if self.len.is_none() {
            let failure = || format!("cannot copy {} to a temporary file", self.name);
            let mut copy = tempfile::tempfile().with_context(failure)?;
            self.len = Some(io::copy(&mut self.file, &mut copy).with_context(failure)?);
            self.file = copy;
        }
        Ok(())
    }

    /// Calls `read` with the fastest reader of the input's text, and names the input in any error. A
    /// regular file is read from its start at each call.
    pub(super) fn read_with<T>(
        &self,
        progress: &ProgressBar,
        checksum: Checksum,
        read: impl FnOnce(Reader<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (mut file, start) = (&self.file, self.start.unwrap_or(0));
        let metered = (self.len).map(|len| Metered(RegularFile { file, len }, progress));
        let regular = || {
            let (file, len) = metered.as_ref().zip(self.len)?;
            Some(Reader::File { file, start, len })
        };
        let mut stream = progress.wrap_read(file);
        let read = || {
            let bytes = regular().unwrap_or(Reader::Stream(&mut stream));
            let mut text = Decompressed::new(bytes).map_err(Error::read)?;
            let result = match (regular(), text.format) {
                (Some(plain), None) => read(plain)?,
                _ if self.is_terminal() => read(Reader::Terminal(&mut text))?,
                _ => read(Reader::Stream(&mut text))?,
            };
            if checksum == Checksum::Verify {
                text.finish().map_err(Error::read)?;
            }
            // Other programs may share standard input, so leave it where a plain read would have.
            if self.start.is_some() {
                file.seek(SeekFrom::End(0)).map_err(Error::read)?;
            }
            Ok(result)
        };
        read().map_err(|error: Error| error.in_file(&self.name))
    }
}

/// A file that adds the bytes read from it to a progress bar.
struct Metered<'a>(RegularFile<'a>, &'a ProgressBar);

impl ReadAt for Metered<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        (self.0.read_at(buffer, offset)).inspect(|&len| self.1.inc(len as u64))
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
