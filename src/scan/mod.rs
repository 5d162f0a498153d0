//! Bytes to numbers.
//!
//! [`plain`] reads anything, a byte at a time. [`piece`] does the same for ordinary text, on
//! vectors, and hands whatever else it meets to `plain`.

mod aligned;
mod chunk;
mod lane_width;
mod mask;
mod masks;
mod numbers;
mod piece;
mod place;
mod plain;
#[cfg(test)]
mod tests;
pub(crate) mod twins;

use std::fmt;

pub(crate) use self::aligned::Aligned;
pub(crate) use self::chunk::{CAPACITY, Chunk, MAX_LEADING_ZEROS, MOST_NUMBERS};
use self::lane_width::Choice;
use self::masks::Masks;
pub(crate) use self::numbers::{Numbers, Width, with_type};
pub(crate) use self::place::Scanned;
use crate::bits::Bits;
use crate::kernel::{BLOCK, Kernel, MAX_WIDTH, PIECE};

/// The numbers of one chunk. Scanning stops at the first [`Flaw`].
pub(crate) struct Tokens {
    /// The first `end.count` are real.
    pub(crate) numbers: Numbers,
    /// For each number, whether a line break stands between it and the number before.
    pub(crate) line_starts: Bits,
    pub(crate) end: Cursor,
    /// What is wrong at `end.offset`.
    pub(crate) flaw: Option<Flaw>,
    /// Where the first Ctrl-Z stands. Only blank space may follow it.
    pub(crate) ctrl_z: Option<Cursor>,
    /// Half a piece or more apart: where to start looking for a number's place.
    checkpoints: Vec<Cursor>,
    scratch: Aligned<[u8; MAX_WIDTH], { PIECE + BLOCK }>,
    /// A piece's numbers, if they are narrower than those before them.
    narrow: Aligned<u64, { PIECE + BLOCK }>,
    /// Those of the last piece.
    masks: Masks,
    choice: Choice,
    /// For [`crate::kernel::Ends::usual`].
    usual: usize,
    is_ascii: bool,
}

/// How far a scan has come. It never rests inside a number.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(crate) struct Cursor {
    pub(crate) offset: usize,
    /// The numbers before `offset`.
    pub(crate) count: usize,
    /// The line breaks before `offset`.
    lines: usize,
    /// Whether a line break has come since the last number.
    pub(crate) on_new_line: bool,
}

/// Why a word is not taken as a number.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Flaw {
    NotANumber,
    TooLarge,
    TooLong,
}

/// Completes "expected a pile count".
impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Flaw::NotANumber => write!(f, "(a whole number, 0 or more)"),
            Flaw::TooLarge => write!(f, "(at most {})", u64::MAX),
            Flaw::TooLong => write!(f, "(with at most {MAX_LEADING_ZEROS} leading zeros)"),
        }
    }
}

impl Tokens {
    pub(crate) fn new() -> Tokens {
        Tokens {
            numbers: Numbers::new(),
            line_starts: Bits::new(),
            end: Cursor::default(),
            flaw: None,
            ctrl_z: None,
            checkpoints: Vec::with_capacity(CAPACITY / (PIECE / 2) + 2),
            scratch: Aligned::zeroed(),
            narrow: Aligned::zeroed(),
            masks: Masks::EMPTY,
            choice: Choice::FIRST,
            usual: 0,
            is_ascii: true,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.end.count
    }

    pub(crate) fn len_before_ctrl_z(&self) -> usize {
        self.ctrl_z.unwrap_or(self.end).count
    }

    /// Keeps the numbers in at least this width.
    pub(crate) fn scan(&mut self, kernel: Kernel, chunk: &Chunk, width: Width) {
        self.numbers.reset(width);
        self.reset(chunk);
        let len = chunk.text().len();
        while self.end.offset < len && self.flaw.is_none() {
            let offset = self.end.offset;
            if (self.checkpoints.last()).is_none_or(|last| offset >= last.offset + PIECE / 2) {
                self.checkpoints.push(self.end);
            }
            if !piece::scan(kernel, chunk, self) {
                plain::scan(chunk, len.min(offset + BLOCK), self);
            }
        }
        // The last block runs on into the padding.
        self.end.offset = self.end.offset.min(len);
    }

    fn reset(&mut self, chunk: &Chunk) {
        self.end = Cursor::default();
        self.flaw = (chunk.dropped_zeros > MAX_LEADING_ZEROS).then_some(Flaw::TooLong);
        self.ctrl_z = None;
        self.checkpoints.clear();
        self.is_ascii = true;
    }
}
