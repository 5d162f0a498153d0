//! Reads an output a word at a time, in constant memory.

use std::io::{self, Cursor, Read};

use bstr::ByteSlice;

use super::OutputError;
use super::compare::Mismatch;
use super::spacing::SpacingChecker;
use crate::read::{Decoded, HEAD_LEN, Words, is_plain};
use crate::text::is_ascii_blank;

/// The maximum number of bytes that are read of a word. A longer word is wrong, whatever the rest of it is.
pub(super) const LONGEST_WORD: usize = 256;
const READ_SIZE: usize = 1 << 16;

/// A reader of an output's words, which only ASCII blanks separate.
///
/// A read that fails looks like the end of the output, and [`WordReader::finish`] returns its error.
pub(super) struct WordReader<'a> {
    words: Words<Decoded<Box<dyn Read + 'a>>>,
    /// The comparison of blank space, if that is checked. It sees all text as it is read.
    pub(super) spacing: Option<SpacingChecker>,
    read_error: Option<io::Error>,
}

impl<'a> WordReader<'a> {
    pub(super) fn new(mut reader: impl Read + 'a, checks_spacing: bool) -> WordReader<'a> {
        let mut head = Vec::new();
        let read = (&mut reader).take(HEAD_LEN as u64).read_to_end(&mut head);
        let spacing = checks_spacing.then(|| SpacingChecker::new(!is_plain(&head)));
        let reader: Box<dyn Read> = Box::new(Cursor::new(head).chain(reader));
        WordReader {
            words: Words::new(Decoded::new(reader), READ_SIZE),
            spacing,
            read_error: read.err(),
        }
    }

    /// Takes the next part of the output as it should be laid out.
    pub(super) fn expect_spacing(&mut self, text: &[u8]) {
        if let Some(spacing) = &mut self.spacing {
            spacing.expect(text);
        }
    }

    /// Checks that the output ends here, and returns the mismatch if another word follows.
    pub(super) fn surplus(&mut self) -> Option<Mismatch> {
        let word = self.next();
        (!word.is_empty()).then(|| Mismatch::malformed("the end of the output", word))
    }

    /// Returns the output's first error: the `error` in its words, or else one in its blank space.
    pub(super) fn finish(self, error: Option<OutputError>) -> io::Result<Option<OutputError>> {
        let error = error.or_else(|| self.spacing?.finish());
        self.read_error.map_or(Ok(error), Err)
    }

    /// The next word, which is empty at the end of the output.
    #[inline]
    pub(super) fn next(&mut self) -> &[u8] {
        self.next_up_to(LONGEST_WORD)
    }

    /// Takes the next word, or only its first `max_len` bytes.
    #[inline]
    pub(super) fn next_up_to(&mut self, max_len: usize) -> &[u8] {
        self.skip(is_ascii_blank);
        let ahead = self.look_ahead(max_len).iter().take(max_len);
        let len = ahead.take_while(|&&byte| !is_ascii_blank(byte)).count();
        self.words.take_bytes(len)
    }

    /// Whether another word follows on the same line.
    pub(super) fn line_goes_on(&mut self) -> bool {
        let next = self.skip(|byte| is_ascii_blank(byte) && !matches!(byte, b'\r' | b'\n'));
        next.is_some_and(|byte| !is_ascii_blank(byte))
    }

    /// Whether another word follows, on any line.
    pub(super) fn has_more(&mut self) -> bool {
        self.skip(is_ascii_blank).is_some()
    }

    /// The number of words that follow on the same line, or `None` if they are not all numbers.
    pub(super) fn numbers_left_on_line(&mut self) -> Option<usize> {
        self.line_goes_on();
        let ahead = self.look_ahead(LONGEST_WORD);
        let ahead = &ahead[..ahead.len().min(LONGEST_WORD)];
        let line = &ahead[..ahead.find_byteset(b"\r\n").unwrap_or(ahead.len())];
        let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
        split(line).all(is_number).then(|| split(line).count())
    }

    /// Skips `text` if it comes next, and returns whether it did. The output's lines may end in a
    /// little extra blank space, as with CRLF.
    pub(super) fn skip_lines(&mut self, text: &[u8]) -> bool {
        self.skip(is_ascii_blank);
        let lines = text.trim_ascii_start();
        let is_exact = self.look_ahead(lines.len()).starts_with(lines);
        let exact = is_exact.then_some(lines.len());
        let len = exact.or_else(|| len_with_blank_ends(self.look_ahead(2 * lines.len()), lines));
        if let Some(len) = len {
            self.words.take_bytes(len);
            self.expect_spacing(text);
        }
        len.is_some()
    }

    /// Skips the bytes that match, and returns the first that does not.
    #[inline]
    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) -> Option<u8> {
        while is_skipped(*self.look_ahead(1).first()?) {
            self.words.take_bytes(1);
        }
        self.words.buffered().first().copied()
    }

    /// At least the next `len` bytes, unless the output ends first.
    #[inline(always)]
    fn look_ahead(&mut self, len: usize) -> &[u8] {
        while self.words.buffered().len() < len && self.fill() {}
        self.words.buffered()
    }

    /// Reads more text. Returns whether there was any.
    #[cold]
    fn fill(&mut self) -> bool {
        let old_len = self.words.buffered().len();
        if self.read_error.is_none() {
            self.read_error = self.words.fill().err();
        }
        let new = &self.words.buffered()[old_len..];
        if let Some(spacing) = &mut self.spacing {
            spacing.find(new);
        }
        !new.is_empty()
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

/// If `text` starts with `lines`, perhaps with extra blanks before each line feed, returns the
/// length of that start.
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
