//! The fast scanner: what `plain` does, a few kilobytes at a time.
//!
//! Each step is a short loop of its own over the piece: find the masks, note which numbers start
//! lines, copy out the bytes before each number's end, and convert the copies eight at a time.

use std::ops::Range;

use super::chunk::{BLOCKS, Piece};
use super::masks::{Mask, Masks};
use super::{Chunk, Cursor, Tokens, plain};
use crate::bits::{Bits, low_bits};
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
    let ends = &ends.words()[..masks.len.div_ceil(BLOCK).min(BLOCKS)];
    let end = mark_lines(lanes, &masks, ends, start, &mut tokens.line_starts);

    let count = end.count - start.count;
    let copier = Copier {
        piece,
        ends,
        space: &mut tokens.copies,
        indices: start.count..end.count,
    };
    let numbers = &mut *tokens.numbers;
    // The digits that copies of each width would miss. Redoing a number costs as much as
    // widening 16 to 32 of them.
    let mut missed = masks.digits.past_four();
    let fits = 'convert: {
        if !missed.has_more_runs_than(count / 32) {
            break 'convert copier.convert::<4>(lanes, numbers);
        }
        missed = missed.past(4);
        if !missed.has_more_runs_than(count / 16) {
            break 'convert copier.convert::<8>(lanes, numbers);
        }
        missed = missed.past(8);
        if !missed.has_more_runs_than(count / 16) {
            break 'convert copier.convert::<16>(lanes, numbers);
        }
        missed = missed.past(8);
        copier.convert::<WIDEST>(lanes, numbers)
    };
    let is_done = fits
        && (missed.is_empty()
            || redo(
                &chunk.text()[start.offset..],
                &masks.digits,
                ends,
                &missed.ends(),
                &mut numbers[start.count..],
            ));
    if is_done {
        tokens.end = end;
    }
    is_done
}

/// Notes which numbers start a line. Returns the cursor after the piece.
#[inline(always)]
fn mark_lines(
    lanes: impl Lanes,
    masks: &Masks,
    ends: &[u64],
    start: Cursor,
    line_starts: &mut Bits,
) -> Cursor {
    let mut line_starts = line_starts.appender(start.count);
    // From the byte after a line break, which is no number's end, a carry runs to the next end.
    let (after_breaks, mut carry) = (masks.breaks.next(), start.on_new_line);
    for (&ends, &after_breaks) in ends.iter().zip(after_breaks.words()) {
        let carried;
        (carried, carry) = (!ends).overflowing_add(after_breaks | u64::from(carry));
        line_starts.push(lanes.compress(carried, ends), ends.count_ones() as usize);
    }
    Cursor {
        offset: start.offset + masks.len,
        count: line_starts.len(),
        lines: start.lines + masks.breaks.count(),
        on_new_line: carry || masks.breaks.words()[ends.len() - 1] >> 63 == 1,
    }
}

struct Copier<'a> {
    piece: Piece<'a>,
    ends: &'a [u64],
    space: &'a mut [u8; COPY_SPACE],
    /// Where the piece's numbers go.
    indices: Range<usize>,
}

impl Copier<'_> {
    /// Converts the last digits of each number. Returns false if one does not fit 64 bits.
    #[inline(always)]
    fn convert<const WIDTH: usize>(self, lanes: impl Lanes, numbers: &mut [u64]) -> bool {
        let copies = self.space.as_chunks_mut::<WIDTH>().0;
        let usual = (2 * self.indices.len() + self.ends.len()).div_ceil(2 * self.ends.len());
        // Whole groups are stored at aligned indices, so the first one covers some earlier numbers.
        let lead = self.indices.start % GROUP;
        let numbers =
            &mut numbers[self.indices.start - lead..self.indices.end.next_multiple_of(GROUP)];
        let earlier = numbers.first_chunk::<GROUP>().copied().unwrap_or_default();
        copies[..GROUP].fill([b' '; WIDTH]);
        let mut count = lead;
        for (block, ends) in (0..BLOCKS).zip(self.ends) {
            let window = self.piece.window(block);
            let slots = &mut copies[count % SLOTS..][..BLOCK];
            lanes.copy(window, ends, usual, slots);
            count += ends.count_ones() as usize;
        }
        copies[count..][..GROUP].fill([b' '; WIDTH]);

        let mut fits = true;
        for (numbers, copies) in numbers
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(copies.as_chunks().0)
        {
            fits &= lanes.convert(copies, numbers);
        }
        numbers[..lead].copy_from_slice(&earlier[..lead]);
        fits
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
