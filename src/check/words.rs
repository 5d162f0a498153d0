//! An output as blank-separated words, in constant memory.

use std::io::{self, Chain, Cursor, Read};

use bstr::ByteSlice;

use super::spacing::SpacingChecker;
use super::verdict::OutputError;
use crate::stream::{Decoded, HEAD_LEN, is_plain};
use crate::text::is_ascii_blank;

/// A longer word is wrong whatever follows, so no more of it is read.
pub(super) const LONGEST_WORD: usize = 256;
const READ_SIZE: usize = 1 << 16;

pub(super) struct WordReader<R> {
    text: Decoded<Chain<Cursor<Vec<u8>>, R>>,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that have been stepped over.
    at: usize,
    spacing: Option<SpacingChecker>,
    has_ended: bool,
}

impl<R: Read> WordReader<R> {
    pub(super) fn new(mut reader: R, checks_spacing: bool) -> io::Result<WordReader<R>> {
        let mut head = Vec::new();
        if checks_spacing {
            reader
                .by_ref()
                .take(HEAD_LEN as u64)
                .read_to_end(&mut head)?;
        }
        let spacing = checks_spacing.then(|| SpacingChecker::new(!is_plain(&head)));
        Ok(WordReader {
            text: Decoded::new(Cursor::new(head).chain(reader)),
            buffer: Vec::new(),
            at: 0,
            spacing,
            has_ended: false,
        })
    }

    pub(super) fn checks_spacing(&self) -> bool {
        self.spacing.is_some()
    }

    /// Takes the next part of the output as it should be laid out.
    pub(super) fn expect_spacing(&mut self, text: &[u8]) {
        self.spacing
            .iter_mut()
            .for_each(|spacing| spacing.expect(text));
    }

    /// For an output that has been read to its end, and has the right words.
    pub(super) fn spacing_error(self) -> Option<OutputError> {
        self.spacing?.finish()
    }

    /// Empty at the end of the output.
    #[inline]
    pub(super) fn next(&mut self) -> io::Result<&[u8]> {
        self.next_up_to(LONGEST_WORD)
    }

    /// At most the first `most` bytes of the next word.
    #[inline]
    pub(super) fn next_up_to(&mut self, most: usize) -> io::Result<&[u8]> {
        self.skip(is_ascii_blank)?;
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

    pub(super) fn has_more(&mut self) -> io::Result<bool> {
        Ok(self.skip(is_ascii_blank)?.is_some())
    }

    /// How many words follow on the same line, unless one of them is not a natural number.
    pub(super) fn numbers_left_on_line(&mut self) -> io::Result<Option<usize>> {
        self.line_goes_on()?;
        let ahead = self.look_ahead(LONGEST_WORD)?;
        let ahead = &ahead[..ahead.len().min(LONGEST_WORD)];
        let line = &ahead[..ahead.find_byteset(b"\r\n").unwrap_or(ahead.len())];
        let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
        Ok(split(line).all(is_number).then(|| split(line).count()))
    }

    /// Steps over `lines` if they come next, with at most a little blank space at their ends.
    pub(super) fn skip_lines(&mut self, lines: &[u8]) -> io::Result<bool> {
        self.skip(is_ascii_blank)?;
        let whole = lines;
        let lines = lines.trim_ascii_start();
        let len = match self.look_ahead(lines.len())?.starts_with(lines) {
            true => Some(lines.len()),
            false => len_with_blank_ends(self.look_ahead(2 * lines.len())?, lines),
        };
        if let Some(len) = len {
            self.at += len;
            self.expect_spacing(whole);
        }
        Ok(len.is_some())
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
            self.refill(len)?;
        }
        Ok(&self.buffer[self.at..])
    }

    #[cold]
    fn refill(&mut self, len: usize) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        while self.buffer.len() < len && !self.has_ended {
            let start = self.buffer.len();
            self.buffer.resize(start + READ_SIZE, 0);
            let read = self.text.read(&mut self.buffer[start..])?;
            self.buffer.truncate(start + read);
            self.has_ended = read == 0;
            if let Some(spacing) = &mut self.spacing {
                spacing.find(&self.buffer[start..]);
            }
        }
        Ok(())
    }
}

/// The words of a text that is held whole.
pub(super) fn split(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_ascii_blank(byte))
        .filter(|word| !word.is_empty())
}

pub(super) fn is_same_but_for_case(word: &[u8], other: &[u8]) -> bool {
    if word.is_ascii() && other.is_ascii() {
        return word.eq_ignore_ascii_case(other);
    }
    word.to_str_lossy().to_lowercase() == other.to_str_lossy().to_lowercase()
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
