//! A row of bits that can be read at any offset.

use std::ops::Range;

/// How many bits of a [`Bits::window`] are real.
pub(crate) const WINDOW: usize = 57;

pub(crate) struct Bits {
    bytes: Box<[u8]>,
}

impl Bits {
    pub(crate) fn with_capacity(bits: usize) -> Bits {
        // Reads and writes are eight bytes wide, wherever they start.
        Bits {
            bytes: vec![0; bits / 8 + 16].into(),
        }
    }

    /// At least [`WINDOW`] bits, with bit `at` lowest.
    #[inline(always)]
    pub(crate) fn window(&self, at: usize) -> u64 {
        let word = self.bytes[at / 8..at / 8 + 8]
            .try_into()
            .expect("the range is 8 long");
        u64::from_le_bytes(word) >> (at % 8)
    }

    #[inline(always)]
    pub(crate) fn get(&self, at: usize) -> bool {
        self.bytes[at / 8] >> (at % 8) & 1 == 1
    }

    pub(crate) fn set(&mut self, at: usize) {
        self.bytes[at / 8] |= 1 << (at % 8);
    }

    /// Overwrites the 64 bits from `64 * index`.
    #[inline(always)]
    pub(crate) fn set_word(&mut self, index: usize, word: u64) {
        self.bytes[index * 8..index * 8 + 8].copy_from_slice(&word.to_le_bytes());
    }

    /// Keeps the bits before `at`, and overwrites a [`WINDOW`] from there with `bits`.
    #[inline(always)]
    pub(crate) fn append(&mut self, at: usize, bits: u64) {
        let word = &mut self.bytes[at / 8..at / 8 + 8];
        let kept = u64::from(word[0]) & low_bits(at % 8);
        word.copy_from_slice(&(kept | bits << (at % 8)).to_le_bytes());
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

/// A mask of the lowest `count` bits, for `count` below 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    (1 << count) - 1
}
