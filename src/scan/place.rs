//! Lines and columns. The hot loops keep none, so a place is found again when it is wanted.

use bstr::ByteSlice;

use super::{Chunk, Cursor, Tokens};
use crate::error::Place;

/// A scanned chunk, and where it starts in the input.
#[derive(Clone, Copy)]
pub(crate) struct Scanned<'a> {
    pub(crate) chunk: &'a Chunk,
    pub(crate) tokens: &'a Tokens,
    pub(crate) origin: Place,
}

impl Scanned<'_> {
    /// Where the number with this index starts. It is quickest near the end of the chunk.
    pub(crate) fn place_of(&self, index: usize) -> Place {
        let checkpoints = &self.tokens.checkpoints;
        let later = checkpoints.get(checkpoints.partition_point(|at| at.count <= index));
        let mut cursor = *later.unwrap_or(&self.tokens.end);
        let is_in_number = |byte: u8| byte.is_ascii_digit() || byte == b'+';
        while cursor.count > index {
            cursor.offset -= 1;
            let (before, byte) = (
                self.chunk.byte_before(cursor.offset),
                self.chunk.text()[cursor.offset],
            );
            cursor.count -= usize::from(is_in_number(byte) & !is_in_number(before));
            cursor.lines -= usize::from((byte == b'\r') | (byte == b'\n') & (before != b'\r'));
        }
        self.place_at(cursor)
    }

    pub(crate) fn place_at(&self, cursor: Cursor) -> Place {
        let before = &self.chunk.text()[..cursor.offset];
        let line = self.origin.line + cursor.lines as u64;
        // With no line counted, only the first byte can be a break: the end of a split CRLF.
        let searched = if cursor.lines == 0 {
            &before[..before.len().min(1)]
        } else {
            before
        };
        let column = match memchr::memrchr2(b'\n', b'\r', searched) {
            Some(line_break) => 1 + self.width(&before[line_break + 1..]),
            None if before.is_empty() => self.origin.column,
            None => self.origin.column + self.chunk.dropped_zeros + self.width(before),
        };
        Place { line, column }
    }

    fn width(&self, text: &[u8]) -> u64 {
        (if self.tokens.is_ascii {
            text.len()
        } else {
            text.chars().count()
        }) as u64
    }
}
