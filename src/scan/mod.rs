//! Bytes to numbers.
//!
//! [`plain`] reads anything, a byte at a time. [`blocks`] does the same for ordinary text, 64
//! bytes at a time, and hands whatever else it meets to `plain`.

mod blocks;
mod chunk;
mod place;
mod plain;
#[cfg(test)]
mod tests;
pub(crate) mod twins;

use std::fmt;

pub(crate) use self::chunk::{Chunk, MAX_LEADING_ZEROS};
pub(crate) use self::place::Scanned;
use crate::bits::Bits;
use crate::kernel::{BLOCK, Kernel, Lanes, Task};

/// The bytes between checkpoints, and so the most that finding a number's place reads again.
const PIECE: usize = 2048;
/// The spare numbers that let hot loops work on whole vectors past the last one.
pub(crate) const SLACK: usize = 128;

/// The numbers of one chunk. Scanning stops at the first [`Flaw`].
pub(crate) struct Tokens {
    /// The first `end.count` are real; at least [`SLACK`] more exist.
    pub(crate) numbers: Box<[u64]>,
    /// For each number, whether a line break stands between it and the number before.
    pub(crate) line_starts: Bits,
    pub(crate) end: Cursor,
    /// What is wrong at `end.offset`.
    pub(crate) flaw: Option<Flaw>,
    /// Where the first Ctrl-Z stands. Only blank space may follow it.
    pub(crate) ctrl_z: Option<Cursor>,
    checkpoints: Vec<Cursor>,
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
    pub(crate) fn for_chunk(chunk: &Chunk) -> Tokens {
        let numbers = chunk.most_numbers() + SLACK;
        Tokens {
            numbers: vec![0; numbers].into(),
            line_starts: Bits::with_capacity(numbers),
            end: Cursor::default(),
            flaw: None,
            ctrl_z: None,
            checkpoints: Vec::with_capacity(chunk.capacity() / PIECE + 2),
            is_ascii: true,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.end.count
    }

    pub(crate) fn scan(&mut self, kernel: Kernel, chunk: &Chunk) {
        self.reset(chunk);
        kernel.run(Scan {
            tokens: self,
            chunk,
        });
    }

    fn reset(&mut self, chunk: &Chunk) {
        self.end = Cursor::default();
        self.flaw = (chunk.dropped_zeros > MAX_LEADING_ZEROS).then_some(Flaw::TooLong);
        self.ctrl_z = None;
        self.checkpoints.clear();
        self.is_ascii = true;
    }

    fn is_stopped(&self) -> bool {
        self.flaw.is_some()
    }
}

struct Scan<'a> {
    tokens: &'a mut Tokens,
    chunk: &'a Chunk,
}

impl Task for Scan<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, lanes: impl Lanes) {
        let Scan { tokens, chunk } = self;
        let len = chunk.text().len();
        while tokens.end.offset < len && !tokens.is_stopped() {
            tokens.checkpoints.push(tokens.end);
            let piece_end = len.min(tokens.end.offset + PIECE);
            while tokens.end.offset < piece_end && !tokens.is_stopped() {
                blocks::scan(lanes, chunk, piece_end, tokens);
                if tokens.end.offset < piece_end {
                    plain::scan(chunk, len.min(tokens.end.offset + BLOCK), tokens);
                }
            }
        }
        // The last block runs on into the padding.
        tokens.end.offset = tokens.end.offset.min(len);
    }
}
