//! An output as blank-separated words, in constant memory.

use std::io::{self, BufRead, BufReader, Read};

use crate::judge::peek::peek;
use crate::text::{BYTE_ORDER_MARK, is_ascii_blank};

/// A longer word is wrong whatever follows, so no more of it is read.
pub(super) const LONGEST: usize = 256;

pub(super) struct Words<R> {
    reader: BufReader<R>,
    word: Vec<u8>,
    is_at_start: bool,
}

impl<R: Read> Words<R> {
    pub(super) fn new(reader: R) -> Words<R> {
        Words {
            reader: BufReader::with_capacity(1 << 16, reader),
            word: Vec::new(),
            is_at_start: true,
        }
    }

    /// Empty at the end of the output.
    #[inline]
    pub(super) fn next(&mut self) -> io::Result<&[u8]> {
        self.skip(is_ascii_blank)?;
        self.word.clear();
        while let Some(byte) = peek(&mut self.reader)?
            .filter(|&byte| !is_ascii_blank(byte) && self.word.len() < LONGEST)
        {
            self.word.push(byte);
            self.reader.consume(1);
        }
        if std::mem::take(&mut self.is_at_start) && self.word.starts_with(BYTE_ORDER_MARK) {
            self.word.drain(..BYTE_ORDER_MARK.len());
            if self.word.is_empty() {
                return self.next();
            }
        }
        Ok(&self.word)
    }

    /// Whether another word follows on the same line.
    pub(super) fn line_goes_on(&mut self) -> io::Result<bool> {
        let next = self.skip(|byte| is_ascii_blank(byte) && !matches!(byte, b'\r' | b'\n'))?;
        Ok(next.is_some_and(|byte| !is_ascii_blank(byte)))
    }

    /// Returns the first byte that is not skipped.
    #[inline]
    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match peek(&mut self.reader)? {
                Some(byte) if is_skipped(byte) => self.reader.consume(1),
                other => return Ok(other),
            }
        }
    }
}
