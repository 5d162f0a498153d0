//! The operations that a kernel provides. The default methods are plain code, and a kernel replaces
//! those that it can beat.

use std::fmt::Debug;
use std::ops::{BitOr, BitXor};

use bytemuck::{Pod, cast, pod_read_unaligned};
use wide::{u16x8, u64x2};

/// The largest `WIDTH` of [`Lanes::convert`], and so the farthest that a kernel looks back.
pub(crate) const MAX_WIDTH: usize = 32;
/// The digits that are converted at [`MAX_WIDTH`].
pub(crate) const MAX_DIGITS: usize = 24;

/// Working space for [`Lanes::convert`].
pub(crate) type Scratch = Slots<[u8; MAX_WIDTH]>;

/// A block's digits, line feeds and carriage returns, as a bit for each byte.
#[derive(Debug, Eq, PartialEq)]
pub(crate) struct Classes {
    pub(crate) digits: u64,
    pub(crate) feeds: u64,
    pub(crate) returns: u64,
}

/// The number of blocks that are tested together for being ordinary.
pub(crate) const BLOCK_GROUP: usize = 8;

/// Where the [`Classes`] of a group of blocks go.
pub(crate) struct GroupMasks<'a> {
    pub(crate) digits: &'a mut [u64; BLOCK_GROUP],
    pub(crate) feeds: &'a mut [u64; BLOCK_GROUP],
    pub(crate) returns: &'a mut [u64; BLOCK_GROUP],
}

/// Where a piece's numbers end: for each block, a bit for the byte after each number.
#[derive(Clone, Copy)]
pub(crate) struct Ends<'a> {
    pub(crate) all: &'a [u64],
    /// At each end, whether its number starts a line. The other bits mean nothing.
    pub(crate) first_on_line: &'a [u64; BLOCKS],
    /// An estimate of the ends in a block, which errs high. Copying that many numbers each time
    /// costs less than a loop whose length the CPU cannot predict.
    pub(crate) expected_per_block: usize,
}

/// For each number of a piece, a bit for whether it starts a line.
pub(crate) type LineStarts = [u64; PIECE / 2 / 64];

/// One kernel's vector operations. In every mask, bit `i` belongs to element `i`.
pub(crate) trait Lanes: Copy {
    /// Calls `work` from a function that may use this kernel's instructions.
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
        work(self)
    }

    fn classify(self, block: &Block) -> Classes;

    /// Whether every byte is an ASCII digit or an ASCII blank.
    fn is_ordinary(self, blocks: &[Block]) -> bool;

    /// Classifies blocks, and fills in `returns` only if `SEES_CR`. It returns false if a byte is
    /// not ordinary, or is a CR that it was not to look for. It may also do so for any blank other
    /// than a space, LF and CR.
    #[inline(always)]
    fn classify_group<const SEES_CR: bool>(
        self,
        blocks: &[Block; BLOCK_GROUP],
        masks: GroupMasks<'_>,
    ) -> bool {
        let mut unseen = 0;
        for (at, block) in blocks.iter().enumerate() {
            let classes = self.classify(block);
            masks.digits[at] = classes.digits;
            masks.feeds[at] = classes.feeds;
            if SEES_CR {
                masks.returns[at] = classes.returns
            } else {
                unseen |= classes.returns
            }
        }
        self.is_ordinary(blocks) & (unseen == 0)
    }

    /// Converts the last `WIDTH` digits of each number, but at most [`MAX_DIGITS`], and notes which
    /// numbers start a line. Returns the count of numbers; past it, `numbers` and `line_starts` may
    /// hold anything. Returns `None` if a number needs more than 64 bits, and may if a word after
    /// the last one does.
    ///
    /// `WIDTH` is twice the size of `N`, or for `u64` may be [`MAX_WIDTH`]. Within `WIDTH` bytes
    /// before an end, the text holds only digits and bytes below `0`.
    fn convert<N: Number, const WIDTH: usize>(
        self,
        piece: Piece<'_>,
        ends: Ends<'_>,
        scratch: &mut Scratch,
        numbers: &mut Slots<N>,
        line_starts: &mut LineStarts,
    ) -> Option<usize>;

    /// Returns `value`, but hides it from the optimiser. A loop that passes its values through here
    /// is not turned into vector code, which would be slower where it looks up tables.
    #[inline(always)]
    fn keep_scalar(self, value: u64) -> u64 {
        value
    }

    /// Packs the bits of `bits` that `mask` selects into the low end.
    #[inline(always)]
    fn compress(self, mut bits: u64, mask: u64) -> u64 {
        bits &= mask;
        let mut packed = 0;
        while bits != 0 {
            let below = !bits & (bits - 1);
            packed |= 1 << (mask & below).count_ones();
            bits &= bits - 1;
        }
        packed
    }

    /// Lists `first + i` for each bit `i`. The rest of `indices` gets any value.
    #[inline(always)]
    fn list_bits(self, bits: u64, first: u16, indices: &mut [u16; 64]) {
        if bits.count_ones() <= 8 {
            let mut left = bits;
            for index in &mut indices[..8] {
                *index =
                    self.keep_scalar(u64::from(first) + u64::from(left.trailing_zeros())) as u16;
                left &= left.wrapping_sub(1);
            }
            return;
        }
        static LISTS: [[u16; 8]; 256] = {
            let mut lists = [[0; 8]; 256];
            let mut byte = 0;
            while byte < 256 {
                let mut bits = byte;
                let mut slot = 0;
                while bits != 0 {
                    lists[byte][slot] = bits.trailing_zeros() as u16;
                    bits = bits & (bits - 1);
                    slot += 1;
                }
                byte += 1;
            }
            lists
        };
        let mut count = 0;
        let mut first = u16x8::splat(first);
        for byte in bits.to_le_bytes() {
            let list: [u16; 8] = cast(first + cast::<_, u16x8>(LISTS[usize::from(byte)]));
            indices[count..count + 8].copy_from_slice(&list);
            count += u64::from(byte).count_ones() as usize;
            first += u16x8::splat(8);
        }
    }

    /// The numbers at `indices`, which rise.
    #[inline(always)]
    fn gather<N: Number>(self, numbers: &Indexed<N>, indices: &[u16; 64]) -> [N; 64] {
        gather(self, numbers, indices)
    }

    /// Makes each of `sums` the XOR of the `bytes` before that index.
    #[inline(always)]
    fn running_xor(self, bytes: &[Block], sums: &mut [Block]) {
        let sums = sums.as_flattened_mut().as_chunks_mut().0;
        let mut running = 0;
        for (&bytes, sums) in bytes.as_flattened().as_chunks().0.iter().zip(sums) {
            let own = u64::from_le_bytes(bytes);
            let within = [8, 16, 32]
                .into_iter()
                .fold(own, |sum, shift| sum ^ sum << shift);
            *sums = (running ^ within << 8).to_le_bytes();
            running ^= (within >> 56) * 0x0101_0101_0101_0101;
        }
    }

    /// The OR of `start` and the block at each of `offsets`.
    #[inline(always)]
    fn union(self, start: [u64; 8], bytes: &Indexed<u8>, offsets: &[[u16; 4]]) -> [u64; 8] {
        union::<u64x2, 4>(start, bytes, offsets, |left, right| left | right)
    }

    /// A bit for each number that has any of `bits`.
    #[inline(always)]
    fn test_bits<N: Number>(self, numbers: &[N; 64], bits: N) -> u64 {
        let flags = numbers.map(|number| u8::from(number.into() & bits.into() != 0));
        // The product gathers the low bits of eight bytes in its top byte.
        let pack =
            |flags| (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        u64::from_le_bytes(cast::<_, [[u8; 8]; 8]>(flags).map(pack))
    }
}

/// An array that any `u16` can index, with room to load or store vectors at its end.
pub(crate) type Indexed<N> = [N; INDEXED];
pub(crate) const INDEXED: usize = (1 << u16::BITS) + PIECE + BLOCK;

#[inline(always)]
pub(super) fn gather<N: Number>(
    lanes: impl Lanes,
    numbers: &Indexed<N>,
    indices: &[u16; 64],
) -> [N; 64] {
    let mut gathered = [N::zeroed(); 64];
    // In runs of 16, so that the compiler unrolls the inner loop.
    let runs = gathered.as_chunks_mut::<16>().0.iter_mut();
    for (gathered, indices) in runs.zip(indices.as_chunks::<16>().0) {
        for at in 0..16 {
            gathered[at] = N::truncate(lanes.keep_scalar(numbers[usize::from(indices[at])].into()));
        }
    }
    gathered
}

/// [`Lanes::union`], with a block as `N` vectors. With plain words, LLVM would turn the loop into
/// slow gathers.
#[inline(always)]
pub(super) fn union<V: Pod, const N: usize>(
    start: [u64; 8],
    bytes: &Indexed<u8>,
    offsets: &[[u16; 4]],
    or: impl Fn(V, V) -> V,
) -> [u64; 8] {
    let mut union: [V; N] = cast(start);
    for &[a, b, c, d] in offsets {
        for (index, union) in union.iter_mut().enumerate() {
            let read = |offset: u16| {
                let at = usize::from(offset) + index * size_of::<V>();
                pod_read_unaligned(&bytes[at..at + size_of::<V>()])
            };
            *union = or(*union, or(or(read(a), read(b)), or(read(c), read(d))));
        }
    }
    cast(union)
}

/// An integer type in which numbers are kept.
///
/// `u8`, `u16`, `u32` or `u64`. The narrower the type, the more numbers fit a vector.
pub(crate) trait Number:
    Pod + Debug + Ord + Into<u64> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const MAX: Self;

    /// Keeps the low bits.
    fn truncate(value: u64) -> Self;
}

macro_rules! impl_number {
    ($($type:ty),*) => {$(
        impl Number for $type {
            const MAX: Self = <$type>::MAX;

            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as $type
            }
        }
    )*};
}

impl_number!(u8, u16, u32, u64);

/// The number of bytes that one mask describes, a bit each.
pub(crate) const BLOCK: usize = 64;
pub(crate) type Block = [u8; BLOCK];

/// The number of blocks in a piece. A piece and everything that is made from it stay in the L1
/// cache.
pub(crate) const BLOCKS: usize = 128;
pub(crate) const PIECE: usize = BLOCKS * BLOCK;
/// A piece, with a block before it and a block after it.
pub(crate) const PADDED_PIECE: usize = BLOCK + PIECE + BLOCK;

/// Room for a piece's numbers. An index wrapped to [`PIECE`] needs no bounds check, and a whole
/// block's numbers can be stored at it.
pub(crate) type Slots<T> = [T; PIECE + BLOCK];

/// The text that a kernel converts in one call.
///
/// It is the next few kilobytes of a chunk.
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

    /// The 64 bytes that start `shift` past the start of a block.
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
