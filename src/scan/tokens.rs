//! What scanning a chunk gives.

use std::fmt;

use super::lane_width::WidthChoice;
use super::masks::Masks;
use super::{Aligned, CAPACITY, MAX_LEADING_ZEROS, Numbers};
use crate::bits::Bits;
use crate::kernel::{BLOCK, MAX_WIDTH, PIECE};

/// The numbers of one chunk. Scanning stops at the first [`BadNumber`].
pub(crate) struct Tokens {
    /// The first `end.count` are real.
    pub(crate) numbers: Numbers,
    /// For each number, whether a line break stands between it and the number before.
    pub(crate) line_starts: Bits,
    pub(crate) end: Cursor,
    /// What is wrong at `end.offset`.
    pub(crate) bad_number: Option<BadNumber>,
    /// Where the first Ctrl-Z stands. Only blank space may follow it.
    pub(crate) ctrl_z: Option<Cursor>,
    /// Half a piece or more apart: where to start looking for a number's place.
    pub(super) checkpoints: Vec<Cursor>,
    pub(super) scratch: Aligned<[u8; MAX_WIDTH], { PIECE + BLOCK }>,
    /// A piece's numbers, if they are narrower than those before them.
    pub(super) narrow: Aligned<u64, { PIECE + BLOCK }>,
    /// The masks of the last piece.
    pub(super) masks: Masks,
    pub(super) choice: WidthChoice,
    /// For [`crate::kernel::Ends::expected_per_block`].
    pub(super) expected_per_block: usize,
    pub(super) is_ascii: bool,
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

/// Completes "expected a pile count".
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
            bad_number: None,
            ctrl_z: None,
            checkpoints: Vec::with_capacity(CAPACITY / (PIECE / 2) + 2),
            scratch: Aligned::zeroed(),
            narrow: Aligned::zeroed(),
            masks: Masks::EMPTY,
            choice: WidthChoice::FIRST,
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
