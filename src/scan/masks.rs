//! A piece of text as bit masks, a word for each block of 64 bytes.

use super::chunk::{BLOCKS, Piece};
use crate::kernel::{BLOCK, Block, Lanes};
use crate::text::is_ascii_blank;

/// A bit for each byte of a piece, after an empty word that stands for the text before it.
#[derive(Clone, Copy)]
pub(super) struct Mask([u64; 1 + BLOCKS]);

impl Mask {
    const EMPTY: Mask = Mask([0; 1 + BLOCKS]);

    #[inline(always)]
    pub(super) fn words(&self) -> &[u64; BLOCKS] {
        self.0.last_chunk().expect("there is one word more")
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.words()
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    /// Whether there are more than `count` runs of bits.
    #[inline(always)]
    pub(super) fn has_more_runs_than(&self, count: usize) -> bool {
        let mut runs = 0;
        !self.is_empty()
            && self.words().iter().any(|word| {
                runs += (word & !(word << 1)).count_ones() as usize;
                runs > count
            })
    }

    /// The bit after each run of bits.
    #[inline(always)]
    pub(super) fn ends(&self) -> Mask {
        self.map(|word, before| behind(word, before, 1) & !word)
    }

    /// Moves each bit on by one.
    #[inline(always)]
    pub(super) fn next(&self) -> Mask {
        self.map(|word, before| behind(word, before, 1))
    }

    /// Drops the first four bits of each run.
    #[inline(always)]
    pub(super) fn past_four(&self) -> Mask {
        self.map(|word, before| {
            let (two, two_before) = (word & behind(word, before, 1), before & before << 1);
            two & behind(two, two_before, 2) & behind(word, before, 4)
        })
    }

    /// Drops the first `count` bits of each run, where runs are at least that far apart.
    #[inline(always)]
    pub(super) fn past(&self, count: u32) -> Mask {
        self.map(|word, before| word & behind(word, before, count))
    }

    #[inline(always)]
    fn map(&self, map: impl Fn(u64, u64) -> u64) -> Mask {
        let mut mapped = Mask::EMPTY;
        for (mapped, pair) in mapped.0[1..].iter_mut().zip(self.0.windows(2)) {
            *mapped = map(pair[1], pair[0]);
        }
        mapped
    }
}

/// For each bit of `word`, the one that stands `distance` before it.
#[inline(always)]
fn behind(word: u64, before: u64, distance: u32) -> u64 {
    word << distance | before >> (64 - distance)
}

/// The ordinary text that a piece starts with: ASCII numbers and blanks, up to and with a blank.
pub(super) struct Masks {
    /// In bytes. The masks have no bits past it.
    pub(super) len: usize,
    pub(super) digits: Mask,
    /// A CRLF has one bit, at its CR.
    pub(super) breaks: Mask,
}

impl Masks {
    #[inline(always)]
    pub(super) fn of(lanes: impl Lanes, piece: Piece<'_>) -> Masks {
        let mut masks = Masks {
            len: 0,
            digits: Mask::EMPTY,
            breaks: Mask::EMPTY,
        };
        let mut blocks = masks.fill(lanes, piece, 0, |_| false);
        // Looking for signs only now keeps the usual loop short.
        blocks = masks.fill(lanes, piece, blocks, |block| {
            others_are_signs(
                piece.block(block, -1),
                piece.block(block, 0),
                piece.block(block, 1),
            )
        });
        masks.cut(piece, blocks);
        masks
    }

    /// Goes on from block `from` while blocks have only digits and blanks, or are excused.
    /// Returns where it stopped.
    #[inline(always)]
    fn fill(
        &mut self,
        lanes: impl Lanes,
        piece: Piece<'_>,
        from: usize,
        is_excused: impl Fn(usize) -> bool,
    ) -> usize {
        for block in from..piece.blocks() {
            let classes = lanes.classify(piece.block(block, 0), piece.block(block, -1));
            if classes.has_others && !is_excused(block) {
                return block;
            }
            (self.digits.0[block + 1], self.breaks.0[block + 1]) = (classes.digits, classes.breaks);
        }
        piece.blocks()
    }

    /// Leaves the last word, which may go on, to the next piece.
    #[inline(always)]
    fn cut(&mut self, piece: Piece<'_>, blocks: usize) {
        for (block, digits) in self.digits.0[1..=blocks].iter_mut().enumerate().rev() {
            let kept = BLOCK - digits.leading_ones() as usize;
            *digits &= u64::MAX.unbounded_shr(digits.leading_ones());
            if kept > 0 {
                self.len =
                    block * BLOCK + kept - usize::from(piece.block(block, 0)[kept - 1] == b'+');
                return;
            }
        }
    }
}

/// Whether each byte that is neither digit nor blank is a `+` between a blank and a digit.
#[inline(always)]
fn others_are_signs(before: &Block, block: &Block, after: &Block) -> bool {
    // With no early exit, this becomes vector code.
    (0..BLOCK).fold(true, |all, at| {
        let is_sign = (block[at] == b'+') & is_ascii_blank(before[at]) & after[at].is_ascii_digit();
        all & (block[at].is_ascii_digit() | is_ascii_blank(block[at]) | is_sign)
    })
}
