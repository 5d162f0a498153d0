//! The text that a kernel converts in one call.

/// The bytes that one mask describes, a bit each.
pub(crate) const BLOCK: usize = 64;
pub(crate) type Block = [u8; BLOCK];

/// The blocks in a piece. A piece and all that is made from it stay in the L1 cache.
pub(crate) const BLOCKS: usize = 128;
pub(crate) const PIECE: usize = BLOCKS * BLOCK;
/// A piece, with a block before it and a block after it.
pub(crate) const PADDED_PIECE: usize = BLOCK + PIECE + BLOCK;

/// Room for a piece's numbers. An index wrapped to [`PIECE`] needs no bounds check, and a whole
/// block's numbers can be stored at it.
pub(crate) type Slots<T> = [T; PIECE + BLOCK];

/// The next few kilobytes of a text.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    padded: &'a [u8; PADDED_PIECE],
    blocks: usize,
}

impl<'a> Piece<'a> {
    #[inline(always)]
    pub(crate) fn new(padded: &'a [u8; PADDED_PIECE], blocks: usize) -> Piece<'a> {
        Piece { padded, blocks }
    }

    #[inline(always)]
    pub(crate) fn blocks(self) -> usize {
        self.blocks.min(BLOCKS)
    }

    #[inline(always)]
    pub(crate) fn whole_blocks(self) -> &'a [Block] {
        &self.padded.as_chunks().0[1..][..self.blocks()]
    }

    #[inline(always)]
    pub(crate) fn byte_before(self, offset: usize) -> u8 {
        self.padded[BLOCK + offset - 1]
    }

    /// A block, moved on by `shift` bytes.
    #[inline(always)]
    pub(crate) fn block(self, block: usize, shift: isize) -> &'a Block {
        self.bytes(block, shift)
    }

    /// The bytes from `shift` past the start of a block.
    #[inline(always)]
    pub(super) fn bytes<const LEN: usize>(self, block: usize, shift: isize) -> &'a [u8; LEN] {
        self.padded[((block + 1) * BLOCK).wrapping_add_signed(shift)..]
            .first_chunk()
            .expect("the piece is padded")
    }
}
