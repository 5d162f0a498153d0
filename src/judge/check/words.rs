//! An output as blank-separated words, in constant memory.

use std::io::{self, Read};

use crate::text::{BYTE_ORDER_MARK, is_ascii_blank};

/// A longer word is wrong whatever follows, so no more of it is read.
pub(super) const LONGEST: usize = 256;
const READ_SIZE: usize = 1 << 16;

pub(super) struct Words<R> {
    reader: R,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that have been stepped over.
    at: usize,
    is_at_start: bool,
    has_ended: bool,
}

impl<R: Read> Words<R> {
    pub(super) fn new(reader: R) -> Words<R> {
        Words {
            reader,
            buffer: Vec::new(),
            at: 0,
            is_at_start: true,
            has_ended: false,
        }
    }

    /// Empty at the end of the output.
    #[inline]
    pub(super) fn next(&mut self) -> io::Result<&[u8]> {
        self.next_up_to(LONGEST)
    }

    /// At most the first `most` bytes of the next word.
    #[inline]
    pub(super) fn next_up_to(&mut self, most: usize) -> io::Result<&[u8]> {
        self.skip_to_word()?;
        let ahead = self.look_ahead(most)?.iter().take(most);
        let len = ahead.take_while(|&&byte| !is_ascii_blank(byte)).count();
        self.at += len;
        Ok(&self.buffer[self.at - len..self.at])
    }

    /// Whether another word follows on the same line.
    pub(super) fn line_goes_on(&mut self) -> io::Result<bool> {
        let next = self.skip(|byte| is_ascii_blank(byte) && !matches!(byte, b'\r' | b'\n'))?;
        Ok(next.is_some_and(|byte| !is_ascii_blank(byte)))
    }

    /// Steps over `lines` if they come next, with at most a little blank space at their ends.
    pub(super) fn skip_lines(&mut self, lines: &[u8]) -> io::Result<bool> {
        self.skip_to_word()?;
        let lines = lines.trim_ascii_start();
        let len = match self.look_ahead(lines.len())?.starts_with(lines) {
            true => Some(lines.len()),
            false => len_with_blank_ends(self.look_ahead(2 * lines.len())?, lines),
        };
        self.at += len.unwrap_or(0);
        Ok(len.is_some())
    }

    #[inline]
    fn skip_to_word(&mut self) -> io::Result<()> {
        self.skip(is_ascii_blank)?;
        if std::mem::take(&mut self.is_at_start)
            && (self.look_ahead(BYTE_ORDER_MARK.len())?).starts_with(BYTE_ORDER_MARK)
        {
            self.at += BYTE_ORDER_MARK.len();
            self.skip(is_ascii_blank)?;
        }
        Ok(())
    }

    /// Returns the first byte that is not skipped.
    #[inline]
    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.look_ahead(1)?.first() {
                Some(&byte) if is_skipped(byte) => self.at += 1,
                other => return Ok(other.copied()),
            }
        }
    }

    /// At least the next `len` bytes, unless the output ends first.
    #[inline]
    fn look_ahead(&mut self, len: usize) -> io::Result<&[u8]> {
        if self.buffer.len() - self.at < len && !self.has_ended {
            self.buffer.drain(..std::mem::take(&mut self.at));
            let wanted = (len - self.buffer.len()).max(READ_SIZE);
            self.buffer.reserve(wanted);
            let mut reader = self.reader.by_ref().take(wanted as u64);
            self.has_ended = reader.read_to_end(&mut self.buffer)? < wanted;
        }
        Ok(&self.buffer[self.at..])
    }
}

/// The length of `lines` at the start of `text`, where blanks may stand before each line feed.
fn len_with_blank_ends(text: &[u8], lines: &[u8]) -> Option<usize> {
    let mut len = 0;
    for &byte in lines {
        while *text.get(len)? != byte {
            if byte != b'\n' || !is_ascii_blank(text[len]) {
                return None;
            }
            len += 1;
        }
        len += 1;
    }
    Some(len)
}
