//! A bit for each number of a chunk, readable at any offset.

use std::ops::Range;

/// The number of bits in a [`Bits::window`] that are sure to be valid.
pub(crate) const WINDOW: usize = 57;

/// The storage, with padding so that eight bytes can be read or written at any offset.
type Bytes = [u8; 8 * WORDS + 8];
const WORDS: usize = (1 << u16::BITS) / 64;

/// An array of 2^16 bits.
pub(crate) struct Bits {
    bytes: Box<Bytes>,
}

impl Bits {
    pub(crate) fn new() -> Bits {
        Bits {
            bytes: bytemuck::zeroed_box(),
        }
    }

    /// Reads at least [`WINDOW`] bits, with bit `at` lowest.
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

    /// The 64 bits from `64 * index`.
    #[inline(always)]
    pub(crate) fn word(&self, index: usize) -> u64 {
        self.window(64 * index)
    }

    /// Overwrites the 64 bits from `64 * index`.
    #[inline(always)]
    pub(crate) fn set_word(&mut self, index: usize, word: u64) {
        self.bytes[byte_of(64 * index)..][..8].copy_from_slice(&word.to_le_bytes());
    }

    /// Sets or clears one bit.
    pub(crate) fn put(&mut self, at: usize, bit: bool) {
        let byte = &mut self.bytes[byte_of(at)];
        *byte = *byte & !(1 << (at % 8)) | u8::from(bit) << (at % 8);
    }

    /// Keeps the first `len` bits, and puts those of `words` after them.
    #[inline(always)]
    pub(crate) fn append(&mut self, len: usize, words: &[u64]) {
        let mut carried = self.word(len / 64) & low_bits(len % 64);
        for (index, &word) in (len / 64..).zip(words) {
            self.set_word(index, carried | word << (len % 64));
            carried = word >> 1 >> (63 - len % 64);
        }
        if len / 64 + words.len() < WORDS {
            self.set_word(len / 64 + words.len(), carried);
        }
    }

    /// Takes the bits from `start` on as rows of `width`, which is less than [`WINDOW`]. Returns how
    /// many rows come before the first whose `watched` bits differ from those of `expected`, but at
    /// most `max_rows`.
    #[inline(always)]
    pub(crate) fn matching_rows(
        &self,
        (start, width, max_rows): (usize, usize, usize),
        watched: u64,
        expected: u64,
    ) -> usize {
        // A product with `ones` repeats a pattern for each row of a window. For a width of 3:
        //
        //     ones            ...001001001
        //     0b110 * ones    ...110110110
        let rows_per_window = WINDOW / width;
        let ones = low_bits(rows_per_window * width) / low_bits(width);
        let mut rows = 0;
        while rows < max_rows {
            let window = self.window(start + rows * width);
            let differences = (window ^ (expected * ones)) & (watched * ones);
            if differences != 0 {
                return max_rows.min(rows + differences.trailing_zeros() as usize / width);
            }
            rows += rows_per_window;
        }
        max_rows
    }

    pub(crate) fn first_set(&self, range: Range<usize>) -> Option<usize> {
        let found = range.clone().step_by(WINDOW).find_map(|at| {
            let bits = self.window(at);
            (bits != 0).then(|| at + bits.trailing_zeros() as usize)
        });
        found.filter(|&at| at < range.end)
    }
}

#[inline(always)]
fn byte_of(at: usize) -> usize {
    debug_assert!(u16::try_from(at).is_ok());
    usize::from(at as u16) / 8
}

/// A mask of the lowest `count` bits, for `count` below 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    (1 << count) - 1
}

/// The index of each bit that is set, rising.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
