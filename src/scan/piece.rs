//! The fast scanner: what `plain` does, a few kilobytes at a time.
//!
//! Each step is a short loop over the piece: find the masks; choose lanes that hold nearly all the
//! numbers; convert the numbers; read again those that were too long.

use bytemuck::cast_slice_mut;

use super::lane_width::LaneWidth;
use super::masks::Mask;
use super::{Chunk, Cursor, Tokens};
use crate::bits::{low_bits, ones};
use crate::kernel::{
    BLOCK, BLOCKS, Ends, Kernel, Lanes, MAX_DIGITS, MAX_WIDTH, Number, Piece, with_lanes,
};

/// Scans the ordinary text at the cursor, up to a piece of it. Returns false if there is none.
pub(super) fn scan(kernel: Kernel, chunk: &Chunk, tokens: &mut Tokens) -> bool {
    let start = tokens.end;
    let piece = chunk.piece(tokens.end.offset);
    with_lanes!(kernel, lanes => tokens.masks.find(lanes, piece, start.on_new_line));
    if tokens.masks.len == 0 {
        return false;
    }
    with_lanes!(kernel, _ => tokens.choice.update(&tokens.masks));
    let count = with_lanes!(kernel, lanes => match tokens.choice.width {
        LaneWidth::Two => convert::<u8, 2>(lanes, piece, tokens),
        LaneWidth::Four => convert::<u16, 4>(lanes, piece, tokens),
        LaneWidth::Eight => convert::<u32, 8>(lanes, piece, tokens),
        LaneWidth::Sixteen => convert::<u64, 16>(lanes, piece, tokens),
        LaneWidth::Widest => convert::<u64, MAX_WIDTH>(lanes, piece, tokens),
    });
    let Some(count) = count else {
        return false;
    };
    let all_fit = !tokens.choice.has_surplus
        || with_lanes!(kernel, lanes => match tokens.choice.width {
            LaneWidth::Widest => is_surplus_zeros(lanes, piece, &tokens.choice.surplus),
            _ => read_again(&chunk.text()[start.offset..], count, tokens),
        });
    if !all_fit {
        return false;
    }
    let masks = &tokens.masks;
    tokens.expected_per_block = (2 * count + masks.blocks()).div_ceil(2 * masks.blocks());
    tokens.end = Cursor {
        offset: start.offset + masks.len,
        count: start.count + count,
        lines: start.lines + masks.lines,
        on_new_line: masks.on_new_line,
    };
    true
}

/// Converts the last `WIDTH` digits of each number. Returns how many, if all fit 64 bits.
#[inline(always)]
fn convert<N: Number, const WIDTH: usize>(
    lanes: impl Lanes,
    piece: Piece<'_>,
    tokens: &mut Tokens,
) -> Option<usize> {
    let first = tokens.end.count;
    let masks = &tokens.masks;
    let is_in_place = tokens.numbers.make_room_for::<N>(first);
    let slots = if is_in_place {
        &mut tokens.numbers.array_mut()[first..]
    } else {
        cast_slice_mut(&mut tokens.narrow[..])
    };
    let ends = Ends {
        all: &masks.ends.words()[..masks.blocks()],
        first_on_line: masks.line_starts.words(),
        expected_per_block: tokens.expected_per_block,
    };
    let slots = slots.first_chunk_mut().expect("there are slots to spare");
    let mut line_starts = [0; _];
    let count =
        lanes.convert::<N, WIDTH>(piece, ends, &mut tokens.scratch, slots, &mut line_starts)?;
    tokens
        .line_starts
        .append(first, &line_starts[..count.div_ceil(64)]);
    if !is_in_place {
        let narrow: &[N] = cast_slice_mut(&mut tokens.narrow[..]);
        tokens.numbers.put(first, &narrow[..count]);
    }
    Some(count)
}

/// Whether every digit before a number's last [`MAX_DIGITS`] is 0.
#[inline(always)]
fn is_surplus_zeros(lanes: impl Lanes, piece: Piece<'_>, surplus: &Mask) -> bool {
    let mut nonzero = Mask::default();
    let mut lost = 0;
    for block in 0..piece.blocks() {
        nonzero.words_mut()[block] = lanes.test_bits(piece.block(block, 0), 0x0F);
    }
    for block in 0..BLOCKS {
        lost |= surplus.words()[block] & nonzero.word(block).moved(MAX_DIGITS as u32);
    }
    lost == 0
}

/// Converts again, one at a time, the numbers that were too long for the lanes. The piece starts
/// `text`, and has `count` numbers. Returns whether all fit 64 bits.
#[inline(always)]
fn read_again(text: &[u8], count: usize, tokens: &mut Tokens) -> bool {
    let (masks, surplus, first) = (&tokens.masks, &tokens.choice.surplus, tokens.end.count);
    // The numbers in earlier blocks, and the offset after their last byte that is no digit.
    let mut earlier = first;
    let mut start = 0;
    for block in 0..BLOCKS {
        let after_gap =
            |gaps: u64| (gaps.checked_ilog2()).map_or(start, |at| block * BLOCK + at as usize + 1);
        let ends = masks.ends.words()[block];
        let gaps = !masks.digits.words()[block];
        for after in ones(surplus.word(block).ends()).map(|bit| bit as usize) {
            let before = low_bits(after);
            let Some(number) = value_of(&text[after_gap(gaps & before)..block * BLOCK + after])
            else {
                return false;
            };
            let index = earlier + (ends & before).count_ones() as usize;
            tokens.numbers.set(index, number, first + count);
        }
        earlier += ends.count_ones() as usize;
        start = after_gap(gaps);
    }
    true
}

/// The value of some digits, or `None` if it needs more than 64 bits.
#[inline(always)]
fn value_of(digits: &[u8]) -> Option<u64> {
    let (first, eights) = digits.as_rchunks();
    let mut value = first
        .iter()
        .fold(0u64, |value, digit| value * 10 + u64::from(digit & 0x0F));
    for &eight in eights {
        // Each multiplication joins neighbours, first into pairs, then fours, then all eight: 1 2 3
        // 4 5 6 7 8 becomes 12 34 56 78, then 1234 5678, then 12345678.
        let mut word = u64::from_le_bytes(eight);
        word = (word & 0x0F0F_0F0F_0F0F_0F0F).wrapping_mul(10 << 8 | 1) >> 8;
        word = (word & 0x00FF_00FF_00FF_00FF).wrapping_mul(100 << 16 | 1) >> 16;
        word = (word & 0x0000_FFFF_0000_FFFF).wrapping_mul(10_000 << 32 | 1) >> 32;
        value = value.checked_mul(100_000_000)?.checked_add(word)?;
    }
    Some(value)
}
