//! A stretch of input, with the padding that lets whole blocks be loaded at either end.

use crate::kernel::{BLOCK, LOOK_BEHIND, Window};

/// About the most leading zeros that a number may have, so that an endless one is refused.
pub(crate) const MAX_LEADING_ZEROS: u64 = 100_000_000;

/// Text that starts and ends between numbers.
pub(crate) struct Chunk {
    bytes: Box<[u8]>,
    len: usize,
    /// The leading zeros that were cut from the first number to make it fit.
    pub(crate) dropped_zeros: u64,
}

impl Chunk {
    pub(crate) fn with_capacity(capacity: usize) -> Chunk {
        Chunk {
            bytes: vec![0; BLOCK + capacity + BLOCK].into(),
            len: 0,
            dropped_zeros: 0,
        }
    }

    pub(crate) fn of(text: &[u8]) -> Chunk {
        let mut chunk = Chunk::with_capacity(text.len());
        chunk.space().copy_from_slice(text);
        chunk.seal(text.len(), false);
        chunk
    }

    pub(crate) fn capacity(&self) -> usize {
        self.bytes.len() - 2 * BLOCK
    }

    pub(crate) fn most_numbers(&self) -> usize {
        self.capacity().div_ceil(2)
    }

    /// Where to put the text, before [`Chunk::seal`].
    pub(crate) fn space(&mut self) -> &mut [u8] {
        let end = BLOCK + self.capacity();
        &mut self.bytes[BLOCK..end]
    }

    /// Takes the first `len` bytes as the text. `follows_cr` keeps a split CRLF one line break.
    pub(crate) fn seal(&mut self, len: usize, follows_cr: bool) {
        self.len = len;
        self.bytes[BLOCK - 1] = if follows_cr { b'\r' } else { b' ' };
        self.bytes[BLOCK + len..][..BLOCK].fill(b' ');
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.bytes[BLOCK..BLOCK + self.len]
    }

    #[inline(always)]
    pub(super) fn byte_before(&self, offset: usize) -> u8 {
        self.bytes[BLOCK + offset - 1]
    }

    /// The padded text, in which the window of the block at an offset starts at that offset.
    #[inline(always)]
    pub(super) fn windows(&self) -> &[u8] {
        &self.bytes[BLOCK - LOOK_BEHIND..][..self.len + size_of::<Window>()]
    }
}
