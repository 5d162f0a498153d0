//! Bytes to numbers.
//!
//! [`plain`] reads anything, a byte at a time. [`piece`] does the same for ordinary text, on
//! vectors, and hands whatever else it meets to `plain`.

mod aligned;
mod chunk;
mod masks;
mod piece;
mod place;
mod plain;
#[cfg(test)]
mod tests;
pub(crate) mod twins;

use std::fmt;

use self::aligned::Aligned;
use self::chunk::PIECE;
pub(crate) use self::chunk::{CAPACITY, Chunk, MAX_LEADING_ZEROS, MOST_NUMBERS};
pub(crate) use self::place::Scanned;
use crate::bits::Bits;
use crate::kernel::{BLOCK, Kernel, Lanes, Task};

/// With spare numbers at the end, so that hot loops can work on whole vectors.
pub(crate) type Numbers = [u64; NUMBER_SPACE];
const NUMBER_SPACE: usize = MOST_NUMBERS + 64;

/// The numbers of one chunk. Scanning stops at the first [`Flaw`].
pub(crate) struct Tokens {
    /// The first `end.count` are real.
    pub(crate) numbers: Aligned<u64, NUMBER_SPACE>,
    /// For each number, whether a line break stands between it and the number before.
    pub(crate) line_starts: Bits,
    pub(crate) end: Cursor,
    /// What is wrong at `end.offset`.
    pub(crate) flaw: Option<Flaw>,
    /// Where the first Ctrl-Z stands. Only blank space may follow it.
    pub(crate) ctrl_z: Option<Cursor>,
    /// Half a piece or more apart: where to start looking for a number's place.
    checkpoints: Vec<Cursor>,
    copies: Aligned<u8, { piece::COPY_SPACE }>,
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
            numbers: Aligned::zeroed(),
            line_starts: Bits::new(),
            end: Cursor::default(),
            flaw: None,
            ctrl_z: None,
            checkpoints: Vec::with_capacity(CAPACITY / (PIECE / 2) + 2),
            copies: Aligned::zeroed(),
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
            let offset = tokens.end.offset;
            if tokens
                .checkpoints
                .last()
                .is_none_or(|last| offset >= last.offset + PIECE / 2)
            {
                tokens.checkpoints.push(tokens.end);
            }
            if !piece::scan(lanes, chunk, tokens) {
                plain::scan(chunk, len.min(offset + BLOCK), tokens);
            }
        }
        // The last block runs on into the padding.
        tokens.end.offset = tokens.end.offset.min(len);
    }
}
