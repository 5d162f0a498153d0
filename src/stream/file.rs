//! Where an input comes from: a stream, or a regular file, which threads can read side by side.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;

use crate::read::{HEAD_LEN, is_plain};
use crate::scan::Chunk;
use crate::text::after_last_separator;

/// The number of bytes that two neighbouring chunks both read. Each cuts at the last separator in them, so
/// they agree without waiting for each other.
const OVERLAP: usize = 128;

/// Bytes that can be read at any offset, from several threads.
pub(crate) trait ReadAt: Sync {
    /// Reads some bytes from `offset`, as [`Read::read`] does from a file's position.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
}

/// A regular file that reports an error if it shrinks while it is read. Otherwise it would pass for
/// a shorter input, perhaps cut inside a number.
#[derive(Clone, Copy)]
pub(crate) struct RegularFile<'a> {
    pub(crate) file: &'a File,
    /// The file's length when it was opened.
    pub(crate) len: u64,
}

impl<'a> RegularFile<'a> {
    /// Returns `None` for any other kind of file, and for one that claims to be empty, as those in
    /// `/proc` do whatever they hold.
    pub(crate) fn new(file: &'a File) -> Option<RegularFile<'a>> {
        let metadata = file.metadata().ok()?;
        let len = metadata.len();
        (metadata.is_file() && len > 0).then_some(RegularFile { file, len })
    }

    /// Fails if a read at `offset` got nothing because the file has shrunk.
    pub(crate) fn confirm_end(&self, offset: u64) -> io::Result<()> {
        if offset != self.len && self.file.metadata()?.len() < self.len.max(offset) {
            return Err(io::Error::other("the file shrank while it was being read"));
        }
        Ok(())
    }
}

impl ReadAt for RegularFile<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(self.file, buffer, offset)?;
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(self.file, buffer, offset)?;
        if read == 0 {
            self.confirm_end(offset)?;
        }
        Ok(read)
    }
}

impl ReadAt for &[u8] {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.get(offset as usize..).unwrap_or_default().read(buffer)
    }
}

/// The source of an input's bytes. As a [`Read`], each kind gives them in order.
pub(crate) enum Reader<'a> {
    Stream(&'a mut (dyn Read + Send)),
    /// A stream that someone types. It ends at its terminator, without a look at what follows.
    Terminal(&'a mut (dyn Read + Send)),
    File {
        file: &'a dyn ReadAt,
        /// The offset of the next byte to read.
        start: u64,
        /// The file's length. It is only a hint: the file is read to its end, wherever that is.
        len: u64,
    },
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Reader::Stream(reader) | Reader::Terminal(reader) => reader.read(buffer),
            Reader::File { file, start, .. } => file
                .read_at(buffer, *start)
                .inspect(|&len| *start += len as u64),
        }
    }
}

/// A source of a file's chunks, which can be read in any order.
pub(super) struct FileChunker<'a> {
    file: &'a dyn ReadAt,
    /// Where the first read starts.
    origin: u64,
    /// The distance from one read's offset to the next.
    stride: usize,
}

impl<'a> FileChunker<'a> {
    /// Returns `None` if the input must be read in order: it is a stream, it fits one chunk, or it
    /// has a byte order mark.
    pub(super) fn new(input: &Reader<'a>, capacity: usize) -> Option<Self> {
        let Reader::File { file, start, len } = *input else {
            return None;
        };
        let mut head = [0; HEAD_LEN];
        let is_large = len.saturating_sub(start) > capacity as u64;
        let has_head = is_large
            && Reader::File { file, start, len }
                .read_exact(&mut head)
                .is_ok();
        (has_head && is_plain(&head)).then_some(FileChunker {
            file,
            origin: start,
            // Copying is fastest from one cache line's start to another's.
            stride: (capacity - OVERLAP) / 64 * 64,
        })
    }

    /// Reads the chunk with this index, and returns where its text is, from the origin.
    ///
    /// Returns `None` for anything unusual: the end of the file, an error, or a very long word. The
    /// rest of the file is then read as a stream, which handles those.
    pub(super) fn fill(&self, index: u64, chunk: &mut Chunk) -> Option<Range<u64>> {
        let offset = index * self.stride as u64;
        let space = &mut chunk.space()[..self.stride + OVERLAP];
        if self.file.read_at(space, self.origin + offset).ok()? < space.len() {
            return None;
        }
        let start = match index {
            0 => 0,
            _ => after_last_separator(&space[..OVERLAP])?,
        };
        let end = self.stride + after_last_separator(&space[self.stride..])?;
        let follows_cr = space[..start].ends_with(b"\r");
        chunk.seal(start..end, follows_cr);
        Some(offset + start as u64..offset + end as u64)
    }
}
