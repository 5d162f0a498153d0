//! The fast scanner: what `plain` does, on masks of 64 bytes.
//!
//! Each block is cut after its last separator and the next one starts there, so no number spans
//! two blocks. A block that is not plain ASCII numbers is left, untouched, to `plain`.

use super::{Chunk, Tokens};
use crate::kernel::{BLOCK, Block, LOOK_BEHIND, Lanes, Window};

/// The most numbers that a block holds.
const MOST: usize = BLOCK / 2;

/// Scans on until `until` is reached or passed, or a block needs the plain scanner.
#[inline(always)]
pub(super) fn scan(lanes: impl Lanes, chunk: &Chunk, until: usize, tokens: &mut Tokens) {
    let text = chunk.windows();
    let mut cursor = tokens.end;
    // Converting as many numbers as the fullest block so far wastes lanes, but the loop's
    // length becomes predictable, which is worth more.
    let mut fullest = 0;
    while cursor.offset < until {
        let window: &Window = text[cursor.offset..]
            .first_chunk()
            .expect("the chunk is padded");
        let block: &Block = window.last_chunk().expect("a window ends with a block");
        let digits = lanes.digits(block);
        let (feeds, returns) = (lanes.matches(block, b'\n'), lanes.matches(block, b'\r'));
        let mut blanks = lanes.matches(block, b' ') | feeds | returns;
        if digits | blanks != u64::MAX {
            let Some(all_blanks) = with_rare_bytes(lanes, block, digits, blanks) else {
                break;
            };
            blanks = all_blanks;
        }
        if blanks == 0 {
            break;
        }
        let cut = blanks.leading_zeros();
        let digits = digits & u64::MAX >> cut;
        let starts = digits & !(digits << 1);
        let ends = digits << 1 & !digits;
        let count = ends.count_ones() as usize;
        fullest = fullest.max(count);

        let numbers = tokens.numbers[cursor.count..]
            .first_chunk_mut()
            .expect("there is slack");
        if parse(lanes, window, digits, ends, fullest, numbers).is_none() {
            break;
        }

        // Adding a line break to the gap that it stands in carries into the next number.
        let breaks = feeds | returns | u64::from(cursor.on_new_line) & !digits;
        let (carried, past_the_end) = (!digits).overflowing_add(breaks);
        let line_starts = (carried | u64::from(cursor.on_new_line)) & starts;
        tokens
            .line_starts
            .append(cursor.count, lanes.compress(line_starts, starts));

        let after_returns = returns << 1 | u64::from(window[LOOK_BEHIND - 1] == b'\r');
        cursor.lines += (returns | feeds & !after_returns).count_ones() as usize;
        cursor.on_new_line = past_the_end;
        cursor.count += count;
        cursor.offset += BLOCK - cut as usize;
    }
    tokens.end = cursor;
}

/// Adds the rarer blanks, if all that is then left are signs in front of numbers.
#[inline(always)]
fn with_rare_bytes(lanes: impl Lanes, block: &Block, digits: u64, mut blanks: u64) -> Option<u64> {
    blanks |= lanes.matches(block, b'\t');
    if digits | blanks == u64::MAX {
        return Some(blanks);
    }
    blanks |= lanes.matches(block, 0x0B) | lanes.matches(block, 0x0C);
    // A sign in the last byte is cut off, and is looked at again in the next block.
    let signs = lanes.matches(block, b'+') & (blanks << 1 | 1) & (digits >> 1 | 1 << 63);
    (digits | blanks | signs == u64::MAX).then_some(blanks)
}

/// Converts at least `count` numbers, reading no more digits of each than the longest needs.
#[inline(always)]
fn parse(
    lanes: impl Lanes,
    window: &Window,
    digits: u64,
    ends: u64,
    count: usize,
    numbers: &mut [u64; MOST],
) -> Option<()> {
    // In `over_n`, a bit marks a digit that n more digits follow.
    let over_1 = digits & digits >> 1;
    let over_3 = over_1 & over_1 >> 2;
    let over_8 = over_3 & over_3 >> 4 & digits >> 8;
    if over_8 == 0 {
        return parse_words::<1>(lanes, window, ends, count, numbers);
    }
    let over_16 = over_8 & over_8 >> 8;
    if over_16 == 0 {
        return parse_words::<2>(lanes, window, ends, count, numbers);
    }
    let over_24 = over_16 & over_16 >> 8;
    if over_24 != 0 && over_24 & !lanes.matches(window.last_chunk()?, b'0') != 0 {
        return None;
    }
    parse_words::<3>(lanes, window, ends, count, numbers)
}

#[inline(always)]
fn parse_words<const WORDS: usize>(
    lanes: impl Lanes,
    window: &Window,
    mut ends: u64,
    count: usize,
    numbers: &mut [u64; MOST],
) -> Option<()> {
    for (group, four) in numbers.as_chunks_mut().0.iter_mut().enumerate() {
        let mut offsets = [0; 4];
        for offset in &mut offsets {
            *offset = ends.trailing_zeros() as usize;
            ends &= ends.wrapping_sub(1);
        }
        *four = lanes.parse::<WORDS>(window, offsets)?;
        if 4 * (group + 1) >= count {
            break;
        }
    }
    Some(())
}
