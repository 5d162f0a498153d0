//! A bit for each number of a chunk, readable at any offset.

use std::ops::Range;

/// How many bits of a [`Bits::window`] are real.
pub(crate) const WINDOW: usize = 57;

/// Reads and writes are eight bytes wide, wherever they start.
type Bytes = [u8; (1 << u16::BITS) / 8 + 8];

/// Offsets are below 2^16.
pub(crate) struct Bits {
    bytes: Box<Bytes>,
}

impl Bits {
    pub(crate) fn new() -> Bits {
        Bits {
            bytes: bytemuck::zeroed_box(),
        }
    }

    /// At least [`WINDOW`] bits, with bit `at` lowest.
    #[inline(always)]
    pub(crate) fn window(&self, at: usize) -> u64 {
        let word = self.bytes[byte_of(at)..]
            .first_chunk()
            .expect("the bytes are padded");
        u64::from_le_bytes(*word) >> (at % 8)
    }

    pub(crate) fn get(&self, at: usize) -> bool {
        self.window(at) & 1 == 1
    }

    pub(crate) fn set(&mut self, at: usize) {
        self.bytes[byte_of(at)] |= 1 << (at % 8);
    }

    /// Overwrites the 64 bits from `64 * index`.
    #[inline(always)]
    pub(crate) fn set_word(&mut self, index: usize, word: u64) {
        store(&mut self.bytes, 64 * index, word);
    }

    /// Keeps the first `len` bits, to add more after them.
    #[inline(always)]
    pub(crate) fn appender(&mut self, len: usize) -> Appender<'_> {
        let unfinished = u64::from(self.bytes[byte_of(len)]) & low_bits(len % 8);
        Appender {
            bytes: &mut self.bytes,
            len,
            unfinished,
        }
    }

    pub(crate) fn first_set(&self, range: Range<usize>) -> Option<usize> {
        let found = range
            .clone()
            .step_by(WINDOW)
            .find_map(|at| match self.window(at) {
                0 => None,
                bits => Some(at + bits.trailing_zeros() as usize),
            });
        found.filter(|&at| at < range.end)
    }
}

pub(crate) struct Appender<'a> {
    bytes: &'a mut Bytes,
    len: usize,
    /// The bits of the last byte, if it is not full.
    unfinished: u64,
}

impl Appender<'_> {
    /// Adds `count` bits, fewer than [`WINDOW`]. `bits` has no others.
    #[inline(always)]
    pub(crate) fn push(&mut self, bits: u64, count: usize) {
        let used = self.len % 8;
        let word = self.unfinished | bits << used;
        store(self.bytes, self.len, word);
        self.unfinished = word >> ((used + count) & !7);
        self.len += count;
    }
}

#[inline(always)]
fn byte_of(at: usize) -> usize {
    debug_assert!(u16::try_from(at).is_ok());
    usize::from(at as u16) / 8
}

#[inline(always)]
fn store(bytes: &mut Bytes, at: usize, word: u64) {
    bytes[byte_of(at)..][..8].copy_from_slice(&word.to_le_bytes());
}

/// A mask of the lowest `count` bits, for `count` below 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    (1 << count) - 1
}
