//! Describes the ordinary text at the start of a piece with bit masks. Text is ordinary if it has
//! only ASCII numbers and blanks.

use crate::kernel::{BLOCK, BLOCK_GROUP, BLOCKS, Block, Classes, GroupMasks, Lanes, Piece};
use crate::text::is_ascii_blank;

/// The masks of one piece, each with a bit for every byte.
#[derive(Default)]
pub(super) struct Masks {
    /// The length of the ordinary text in bytes, which ends with a blank. The masks have no bits
    /// past it.
    pub(super) len: usize,
    /// The number of line breaks. A CRLF counts as one.
    pub(super) lines: usize,
    /// Whether a line break follows the last number.
    pub(super) on_new_line: bool,
    pub(super) digits: Mask,
    /// The byte after each number.
    pub(super) ends: Mask,
    /// At each of `ends`, whether that number starts a line. The other bits mean nothing.
    pub(super) line_starts: Mask,
    /// The line breaks. At first it has each LF. After `find_ends_and_breaks` it has each CR, and
    /// each LF that does not follow one.
    breaks: Mask,
    returns: Mask,
    /// Whether the piece has a CR. If not, `returns` means nothing, and the next piece is expected
    /// to have none either.
    has_returns: bool,
}

impl Masks {
    /// The number of blocks that have text.
    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.len.div_ceil(BLOCK).min(BLOCKS)
    }

    /// Finds the masks of a piece. `on_new_line` says whether a line break has come since the last
    /// number before it.
    #[inline(always)]
    pub(super) fn find(&mut self, lanes: impl Lanes, piece: Piece<'_>, on_new_line: bool) {
        let blocks = self.classify(lanes, piece);
        // The last word may go on, so it is left to the next piece, with its sign.
        self.len = self.digits.cut(blocks);
        if self.len == 0 {
            return;
        }
        self.len -= usize::from(piece.byte_before(self.len) == b'+');
        self.breaks.truncate(blocks);
        self.returns.truncate(blocks);
        self.find_ends_and_breaks(piece.byte_before(0) == b'\r');
        self.find_line_starts(on_new_line);
    }

    /// Classifies blocks for as long as they have only digits, blanks and signs. Returns the index
    /// of the first other block.
    #[inline(always)]
    fn classify(&mut self, lanes: impl Lanes, piece: Piece<'_>) -> usize {
        let mut done = 0;
        if !self.has_returns {
            done = self.classify_groups::<false>(lanes, piece, 0);
            if done == BLOCKS {
                return done;
            }
            self.returns.words_mut()[..done].fill(0);
            self.has_returns = true;
        }
        done = self.classify_groups::<true>(lanes, piece, done);
        for block in done..piece.blocks() {
            let bytes = piece.block(block, 0);
            if !lanes.is_ordinary(&[*bytes]) && !others_are_signs(piece, block) {
                return block;
            }
            self.set(block, lanes.classify(bytes));
        }
        piece.blocks()
    }

    /// Classifies whole groups of blocks, from `first` on, and returns where it stopped. One test
    /// for each group, and none for signs, keeps the usual loop short.
    #[inline(always)]
    fn classify_groups<const SEES_CR: bool>(
        &mut self,
        lanes: impl Lanes,
        piece: Piece<'_>,
        first: usize,
    ) -> usize {
        let groups = piece.whole_blocks().as_chunks().0;
        for (index, group) in groups.iter().enumerate().skip(first / BLOCK_GROUP) {
            let masks = GroupMasks {
                digits: &mut self.digits.words_mut().as_chunks_mut().0[index],
                feeds: &mut self.breaks.words_mut().as_chunks_mut().0[index],
                returns: &mut self.returns.words_mut().as_chunks_mut().0[index],
            };
            if !lanes.classify_group::<SEES_CR>(group, masks) {
                return index * BLOCK_GROUP;
            }
        }
        groups.len() * BLOCK_GROUP
    }

    #[inline(always)]
    fn set(&mut self, block: usize, classes: Classes) {
        self.digits.words_mut()[block] = classes.digits;
        self.breaks.words_mut()[block] = classes.feeds;
        self.returns.words_mut()[block] = classes.returns;
    }

    #[inline(always)]
    fn find_ends_and_breaks(&mut self, follows_cr: bool) {
        self.breaks.words_mut()[0] &= !u64::from(follows_cr);
        if self.has_returns {
            let mut any = 0;
            for block in 0..BLOCKS {
                let returns = self.returns.word(block);
                let breaks = &mut self.breaks.words_mut()[block];
                *breaks = returns.bits | *breaks & !returns.moved(1);
                any |= returns.bits;
            }
            self.has_returns = any != 0;
        }
        for block in 0..BLOCKS {
            self.ends.words_mut()[block] = self.digits.word(block).ends();
        }
        self.lines = self.breaks.count();
    }

    /// Finds the numbers that start a line.
    ///
    /// It subtracts 1 at the byte after each line break. The borrow runs up to the next end, and
    /// clears that one alone. With the first byte on the left, and `$` for a line break:
    ///
    /// ```text
    /// text            1 23$45 6$
    /// ends            .1..1..1.1
    /// after a break   .....1....
    /// difference      .1..111..1
    /// cleared ends    .......1..    so 45 starts a line
    /// ```
    #[inline(always)]
    fn find_line_starts(&mut self, on_new_line: bool) {
        let mut is_any_empty = false;
        for block in 0..BLOCKS {
            let ends = self.ends.word(block);
            let breaks = self.breaks.word(block);
            let borrow = is_break_last(ends.before, breaks.before);
            let after_breaks = breaks.bits << 1 | u64::from(borrow);
            self.line_starts.words_mut()[block] = !ends.bits.wrapping_sub(after_breaks);
            is_any_empty |= ends.bits == 0;
        }
        // A borrow from before the piece, or through a whole block, is still to be followed.
        let mut borrow = on_new_line;
        for block in if is_any_empty { 0..BLOCKS } else { 0..1 } {
            let ends = self.ends.words()[block];
            let breaks = self.breaks.words()[block];
            self.line_starts.words_mut()[block] =
                !ends.wrapping_sub(breaks << 1 | u64::from(borrow));
            borrow = if ends | breaks == 0 {
                borrow
            } else {
                is_break_last(ends, breaks)
            };
        }
        self.on_new_line = if is_any_empty {
            borrow
        } else {
            is_break_last(
                self.ends.words()[BLOCKS - 1],
                self.breaks.words()[BLOCKS - 1],
            )
        };
    }
}

/// Whether a block has a line break at or after its last end.
#[inline(always)]
fn is_break_last(ends: u64, breaks: u64) -> bool {
    breaks > ends & !breaks
}

/// Whether each byte that is neither digit nor blank is a `+` between a blank and a digit.
#[inline(always)]
fn others_are_signs(piece: Piece<'_>, block: usize) -> bool {
    let [before, block, after]: [&Block; 3] = [-1, 0, 1].map(|shift| piece.block(block, shift));
    // With no early exit, this becomes vector code.
    (0..BLOCK).fold(true, |all, at| {
        let is_sign = (block[at] == b'+') & is_ascii_blank(before[at]) & after[at].is_ascii_digit();
        all & (block[at].is_ascii_digit() | is_ascii_blank(block[at]) | is_sign)
    })
}

/// A bit for each byte of a piece, as a word for each block of 64 bytes.
///
/// The words come after one that stands for the text before the piece, and so is empty.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Mask([u64; LEAD + BLOCKS]);

/// The number of words before the piece's own, which keeps those aligned.
const LEAD: usize = 8;

/// One block's bits, and those of the block before it.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) bits: u64,
    pub(super) before: u64,
}

impl Word {
    /// Shifts each bit `distance` bytes later, with bits carried in from the block before.
    #[inline(always)]
    pub(super) fn moved(self, distance: u32) -> u64 {
        self.bits << distance | self.before >> (64 - distance)
    }

    /// A mask of the bit after each run of bits, so that `.111..1.` becomes `....1..1`.
    #[inline(always)]
    pub(super) fn ends(self) -> u64 {
        self.moved(1) & !self.bits
    }

    /// Drops the first `COUNT` bits of each run, for a `COUNT` up to 32. With 2, `.1111.11.`
    /// becomes `...11....`.
    #[inline(always)]
    pub(super) fn past<const COUNT: usize>(mut self) -> u64 {
        let mut dropped = 0;
        // Each step can drop as many as all before it, and one more.
        for _ in 0..6 {
            let step = (dropped + 1).min(COUNT as u32 - dropped);
            if step > 0 {
                self.bits &= self.moved(step);
                self.before &= self.before << step;
            }
            dropped += step;
        }
        self.bits
    }
}

impl Default for Mask {
    #[inline(always)]
    fn default() -> Mask {
        Mask([0; LEAD + BLOCKS])
    }
}

impl Mask {
    #[inline(always)]
    pub(super) fn words(&self) -> &[u64; BLOCKS] {
        self.0.last_chunk().expect("there are more")
    }

    #[inline(always)]
    pub(super) fn words_mut(&mut self) -> &mut [u64; BLOCKS] {
        self.0.last_chunk_mut().expect("there are more")
    }

    #[inline(always)]
    pub(super) fn word(&self, block: usize) -> Word {
        Word {
            bits: self.0[LEAD + block],
            before: self.0[LEAD + block - 1],
        }
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        let mut count = 0;
        for word in self.words() {
            count += word.count_ones() as usize;
        }
        count
    }

    /// Keeps the bits of the first `blocks` words, but for a run that reaches their end. Returns
    /// where that run began.
    #[inline(always)]
    pub(super) fn cut(&mut self, blocks: usize) -> usize {
        self.truncate(blocks);
        for (block, word) in self.words_mut()[..blocks].iter_mut().enumerate().rev() {
            let run = word.leading_ones();
            *word &= u64::MAX.unbounded_shr(run);
            if run < u64::BITS {
                return (block + 1) * BLOCK - run as usize;
            }
        }
        0
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, blocks: usize) {
        if blocks < BLOCKS {
            self.words_mut()[blocks..].fill(0);
        }
    }
}
