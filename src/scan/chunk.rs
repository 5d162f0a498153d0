//! A stretch of input, with the padding that lets whole blocks be loaded at either end.

use crate::kernel::{BLOCK, Block, WIDEST, Window};

/// About the most leading zeros that a number may have, so that an endless one is refused.
pub(crate) const MAX_LEADING_ZEROS: u64 = 100_000_000;
/// Large enough to spread the cost of a read, small enough to stay in the L2 cache. It also lets
/// a `u16` index any number, which spares the hot loops their bounds checks.
pub(crate) const CAPACITY: usize = 2 * u16::MAX as usize;
/// The most numbers in a chunk.
pub(crate) const MOST_NUMBERS: usize = CAPACITY / 2;

/// The blocks in a piece. A piece and all that is made from it stay in the L1 cache.
pub(super) const BLOCKS: usize = 64;
pub(super) const PIECE: usize = BLOCKS * BLOCK;
const PADDED_PIECE: usize = BLOCK + PIECE + BLOCK;

/// Text that starts and ends between numbers.
pub(crate) struct Chunk {
    bytes: Box<[u8]>,
    len: usize,
    /// The leading zeros that were cut from the first number to make it fit.
    pub(crate) dropped_zeros: u64,
}

impl Chunk {
    pub(crate) fn new() -> Chunk {
        Chunk {
            bytes: vec![0; CAPACITY + PADDED_PIECE].into(),
            len: 0,
            dropped_zeros: 0,
        }
    }

    /// `text` must fit.
    pub(crate) fn of(text: &[u8]) -> Chunk {
        let mut chunk = Chunk::new();
        chunk.space()[..text.len()].copy_from_slice(text);
        chunk.seal(text.len(), false);
        chunk
    }

    /// Where to put the text, before [`Chunk::seal`].
    pub(crate) fn space(&mut self) -> &mut [u8] {
        &mut self.bytes[BLOCK..BLOCK + CAPACITY]
    }

    /// Takes the first `len` bytes as the text. `follows_cr` keeps a split CRLF one line break.
    pub(crate) fn seal(&mut self, len: usize, follows_cr: bool) {
        self.len = len;
        self.bytes[BLOCK - 1] = if follows_cr { b'\r' } else { b' ' };
        self.bytes[BLOCK + len..][..BLOCK + 1].fill(b' ');
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.bytes[BLOCK..BLOCK + self.len]
    }

    #[inline(always)]
    pub(super) fn byte_before(&self, offset: usize) -> u8 {
        self.bytes[BLOCK + offset - 1]
    }

    #[inline(always)]
    pub(super) fn piece(&self, offset: usize) -> Piece<'_> {
        let padded = self.bytes[offset..]
            .first_chunk()
            .expect("the chunk is padded");
        // One block more than the text fills supplies the blank that ends it.
        Piece {
            padded,
            blocks: (self.len - offset) / BLOCK + 1,
        }
    }
}

/// The next few kilobytes of a chunk.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    padded: &'a [u8; PADDED_PIECE],
    blocks: usize,
}

impl<'a> Piece<'a> {
    #[inline(always)]
    pub(super) fn blocks(self) -> usize {
        self.blocks.min(BLOCKS)
    }

    /// A block, moved on by `shift` bytes.
    #[inline(always)]
    pub(super) fn block(self, block: usize, shift: isize) -> &'a Block {
        self.padded[((block + 1) * BLOCK).wrapping_add_signed(shift)..]
            .first_chunk()
            .expect("the piece is padded")
    }

    #[inline(always)]
    pub(super) fn window(self, block: usize) -> &'a Window {
        self.padded[(block + 1) * BLOCK - WIDEST..]
            .first_chunk()
            .expect("the piece is padded")
    }
}
