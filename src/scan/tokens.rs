//! The result of scanning a chunk.

use std::fmt;

use bstr::ByteSlice;

use super::lane_width::WidthChoice;
use super::masks::Masks;
use super::{Aligned, CAPACITY, Chunk, MAX_LEADING_ZEROS, Numbers};
use crate::bits::Bits;
use crate::error::Place;
use crate::kernel::{BLOCK, MAX_WIDTH, PIECE};

/// The numbers of one chunk. Scanning stops at the first [`BadNumber`].
pub(crate) struct Tokens {
    /// The numbers, of which the first `end.count` are valid.
    pub(crate) numbers: Numbers,
    /// For each number, whether a line break stands between it and the number before.
    pub(crate) line_starts: Bits,
    pub(crate) end: Cursor,
    /// Where the chunk starts in the input. The framer sets it.
    pub(crate) origin: Place,
    /// The reason why the scan stopped at `end.offset`, if a word there is no number.
    pub(crate) bad_number: Option<BadNumber>,
    /// Where the first Ctrl-Z stands. Only blank space may follow it.
    pub(crate) ctrl_z: Option<Cursor>,
    /// The points from which to look for a number's place. They are at least half a piece apart.
    pub(super) checkpoints: Vec<Cursor>,
    pub(super) scratch: Aligned<[u8; MAX_WIDTH], { PIECE + BLOCK }>,
    /// A piece's numbers, if they are narrower than those before them.
    pub(super) narrow: Aligned<u64, { PIECE + BLOCK }>,
    /// The masks of the last piece.
    pub(super) masks: Masks,
    pub(super) choice: WidthChoice,
    /// The estimate for [`crate::kernel::Ends::expected_per_block`].
    pub(super) expected_per_block: usize,
    /// Whether the text so far is all ASCII, so that a column is a count of bytes.
    pub(crate) is_ascii: bool,
}

/// How far a scan has come. It never rests inside a number.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(crate) struct Cursor {
    pub(crate) offset: usize,
    /// The numbers before `offset`.
    pub(crate) count: usize,
    /// The line breaks before `offset`.
    pub(crate) lines: usize,
    /// Whether a line break has come since the last number.
    pub(crate) on_new_line: bool,
}

/// Why a word is not taken as a number.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum BadNumber {
    NotANumber,
    TooLarge,
    TooLong,
}

/// The text completes a message such as "expected a pile count".
impl fmt::Display for BadNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BadNumber::NotANumber => write!(f, "(a whole number, 0 or more)"),
            BadNumber::TooLarge => write!(f, "(at most {})", u64::MAX),
            BadNumber::TooLong => write!(f, "(with at most {MAX_LEADING_ZEROS} leading zeros)"),
        }
    }
}

impl Tokens {
    pub(crate) fn new() -> Tokens {
        Tokens {
            numbers: Numbers::new(),
            line_starts: Bits::new(),
            end: Cursor::default(),
            origin: Place::START,
            bad_number: None,
            ctrl_z: None,
            checkpoints: Vec::with_capacity(CAPACITY / (PIECE / 2) + 2),
            scratch: Aligned::zeroed(),
            narrow: Aligned::zeroed(),
            masks: Masks::default(),
            choice: WidthChoice::default(),
            expected_per_block: 0,
            is_ascii: true,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.end.count
    }

    pub(crate) fn len_before_ctrl_z(&self) -> usize {
        self.ctrl_z.unwrap_or(self.end).count
    }
}

/// A chunk and its numbers.
#[derive(Clone, Copy)]
pub(crate) struct Scanned<'a> {
    pub(crate) chunk: &'a Chunk,
    pub(crate) tokens: &'a Tokens,
}

/// These methods find lines and columns. The hot loops keep none, so a place is found again when a
/// message needs it.
impl Scanned<'_> {
    /// Where the number with this index starts. It is quickest near the end of the chunk.
    pub(crate) fn place_of(&self, index: usize) -> Place {
        self.place_at(self.cursor_of(index))
    }

    /// A cursor at the start of the number with this index.
    pub(crate) fn cursor_of(&self, index: usize) -> Cursor {
        let checkpoints = &self.tokens.checkpoints;
        let later = checkpoints.get(checkpoints.partition_point(|at| at.count <= index));
        let mut cursor = *later.unwrap_or(&self.tokens.end);
        while cursor.offset >= BLOCK
            && let earlier = self.step_back::<BLOCK>(cursor)
            && earlier.count > index
        {
            cursor = earlier;
        }
        while cursor.count > index {
            cursor = self.step_back::<1>(cursor);
        }
        cursor
    }

    fn step_back<const BYTES: usize>(&self, mut cursor: Cursor) -> Cursor {
        let is_in_number = |byte: u8| byte.is_ascii_digit() | (byte == b'+');
        cursor.offset -= BYTES;
        let text = &self.chunk.text_with_byte_before()[cursor.offset..][..=BYTES];
        let mut numbers = 0u8;
        let mut lines = 0u8;
        for (&before, &byte) in text.iter().zip(&text[1..]) {
            numbers += u8::from(is_in_number(byte) & !is_in_number(before));
            lines += u8::from((byte == b'\r') | (byte == b'\n') & (before != b'\r'));
        }
        cursor.count -= usize::from(numbers);
        cursor.lines -= usize::from(lines);
        cursor
    }

    pub(crate) fn place_at(&self, cursor: Cursor) -> Place {
        let before = &self.chunk.text()[..cursor.offset];
        let origin = self.tokens.origin;
        let line = origin.line + cursor.lines as u64;
        // With no line counted, only the first byte can be a break: the end of a split CRLF.
        let searched = if cursor.lines == 0 {
            &before[..before.len().min(1)]
        } else {
            before
        };
        let column = match memchr::memrchr2(b'\n', b'\r', searched) {
            Some(line_break) => 1 + self.width(&before[line_break + 1..]),
            None if before.is_empty() => origin.column,
            None => origin.column + self.chunk.dropped_zeros + self.width(before),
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
