//! The fast scanner: what `plain` does, a few kilobytes at a time.
//!
//! Each step is a short loop over the piece: find the masks; copy out the bytes before each
//! number's end, noting which numbers start lines; convert the copies eight at a time.

use std::ops::Range;

use super::chunk::{BLOCKS, Piece};
use super::masks::{Mask, Masks};
use super::{Chunk, Cursor, Tokens, plain};
use crate::bits::low_bits;
use crate::kernel::{BLOCK, GROUP, Lanes, WIDEST};

/// A power of two above the numbers in a piece: an index wrapped to it needs no bounds check.
const SLOTS: usize = BLOCKS * BLOCK;
pub(super) const COPY_SPACE: usize = (SLOTS + BLOCK) * WIDEST;

/// Scans the ordinary text at the cursor, up to a piece of it. Returns false if there is none.
#[inline(always)]
pub(super) fn scan(lanes: impl Lanes, chunk: &Chunk, tokens: &mut Tokens) -> bool {
    let start = tokens.end;
    let piece = chunk.piece(start.offset);
    let masks = Masks::of(lanes, piece);
    if masks.len == 0 {
        return false;
    }
    let ends = masks.digits.ends();
    let count = ends.count();
    let layout = Layout {
        piece,
        ends: &ends.words()[..masks.len.div_ceil(BLOCK).min(BLOCKS)],
        breaks: &masks.breaks,
        indices: start.count..start.count + count,
    };

    // The digits that copies of each width would miss. Redoing one number costs roughly as much
    // as widening 16 to 32 of them.
    let mut missed = masks.digits.past_four();
    let read = 'read: {
        if !missed.has_more_runs_than(count / 32) {
            break 'read layout.read::<4>(lanes, tokens);
        }
        missed = missed.past(4);
        if !missed.has_more_runs_than(count / 16) {
            break 'read layout.read::<8>(lanes, tokens);
        }
        missed = missed.past(8);
        if !missed.has_more_runs_than(count / 16) {
            break 'read layout.read::<16>(lanes, tokens);
        }
        missed = missed.past(8);
        layout.read::<WIDEST>(lanes, tokens)
    };
    let Some(on_new_line) = read else {
        return false;
    };
    let (text, numbers) = (
        &chunk.text()[start.offset..],
        &mut tokens.numbers[start.count..],
    );
    if !missed.is_empty() && !redo(text, &masks.digits, layout.ends, &missed.ends(), numbers) {
        return false;
    }
    tokens.end = Cursor {
        offset: start.offset + masks.len,
        count: layout.indices.end,
        lines: start.lines + masks.breaks.count(),
        on_new_line,
    };
    true
}

/// Where a piece's numbers are, and where they go.
struct Layout<'a> {
    piece: Piece<'a>,
    /// For each block that has ordinary text, the byte after each number.
    ends: &'a [u64],
    breaks: &'a Mask,
    indices: Range<usize>,
}

impl Layout<'_> {
    /// Reads each number's last `WIDTH` bytes. Returns whether a line break follows the last
    /// number, or `None` if one does not fit 64 bits.
    #[inline(always)]
    fn read<const WIDTH: usize>(&self, lanes: impl Lanes, tokens: &mut Tokens) -> Option<bool> {
        // Groups are stored at aligned indices, so the first one covers some earlier numbers.
        let lead = self.indices.start % GROUP;
        let on_new_line = self.copy::<WIDTH>(lanes, lead, tokens);

        let numbers = &mut tokens.numbers
            [self.indices.start - lead..self.indices.end.next_multiple_of(GROUP)];
        let earlier = numbers.first_chunk::<GROUP>().copied().unwrap_or_default();
        let copies = tokens.copies.as_chunks::<WIDTH>().0.as_chunks().0;
        let mut fits = true;
        for (numbers, copies) in numbers.as_chunks_mut().0.iter_mut().zip(copies) {
            fits &= lanes.convert(copies, numbers);
        }
        numbers[..lead].copy_from_slice(&earlier[..lead]);
        fits.then_some(on_new_line)
    }

    /// Fills the copies after `lead` blank ones, and notes which numbers start lines.
    #[inline(always)]
    fn copy<const WIDTH: usize>(
        &self,
        lanes: impl Lanes,
        lead: usize,
        tokens: &mut Tokens,
    ) -> bool {
        let copies = tokens.copies.as_chunks_mut::<WIDTH>().0;
        copies[..GROUP].fill([b' '; WIDTH]);
        let usual = (2 * self.indices.len() + self.ends.len()).div_ceil(2 * self.ends.len());
        let mut line_starts = tokens.line_starts.appender(self.indices.start);
        let after_breaks = self.breaks.next();
        let (mut count, mut on_new_line) = (lead, tokens.end.on_new_line);
        for (block, ends) in (0..BLOCKS).zip(self.ends) {
            let found = ends.count_ones() as usize;
            // From the byte after a line break, which ends no number, a carry runs to the next end.
            let carried;
            (carried, on_new_line) =
                (!ends).overflowing_add(after_breaks.words()[block] | u64::from(on_new_line));
            line_starts.push(lanes.compress(carried, *ends), found);

            lanes.copy(
                self.piece.window(block),
                ends,
                usual,
                &mut copies[count % SLOTS..][..BLOCK],
            );
            count += found;
        }
        copies[count..][..GROUP].fill([b' '; WIDTH]);
        on_new_line || self.breaks.words()[self.ends.len() - 1] >> 63 == 1
    }
}

/// Reads again, with the plain scanner, each number whose end is in `too_long`.
#[inline(always)]
fn redo(text: &[u8], digits: &Mask, ends: &[u64], too_long: &Mask, numbers: &mut [u64]) -> bool {
    // The numbers in earlier blocks, and the offset after their last byte that is no digit.
    let (mut count, mut start) = (0, 0);
    for (block, &ends) in ends.iter().enumerate() {
        let after_gap = |gaps: u64| {
            gaps.checked_ilog2()
                .map_or(start, |at| block * BLOCK + at as usize + 1)
        };
        let (gaps, mut left) = (!digits.words()[block], too_long.words()[block]);
        while left != 0 {
            let before = low_bits(left.trailing_zeros() as usize);
            let Ok((number, _)) = plain::number(&text[after_gap(gaps & before)..]) else {
                return false;
            };
            numbers[count + (ends & before).count_ones() as usize] = number;
            left &= left - 1;
        }
        (count, start) = (count + ends.count_ones() as usize, after_gap(gaps));
    }
    true
}
