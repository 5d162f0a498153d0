//! The fast scanner: what `plain` does, a few kilobytes at a time.
//!
//! Each step is a short loop over the piece: find the masks; choose lanes that hold nearly all the
//! numbers; convert the numbers; read again those that were too long.

use bytemuck::cast_slice_mut;

use super::mask::Mask;
use super::masks::{Find, Masks};
use super::{Chunk, Cursor, Tokens, plain};
use crate::bits::low_bits;
use crate::kernel::{
    BLOCK, BLOCKS, Ends, Kernel, Lanes, MAX_DIGITS, MAX_WIDTH, Number, Piece, Task,
};

/// What the last piece was like. Results do not depend on it.
#[derive(Clone, Copy)]
pub(super) struct Hint {
    /// The digits that its lanes held: 2, 4, 8, 16 or [`MAX_WIDTH`].
    width: usize,
    /// See [`Ends::usual`].
    usual: usize,
}

impl Hint {
    pub(super) const FIRST: Hint = Hint { width: 2, usual: 0 };
}

enum Outcome {
    Read,
    TooNarrow,
    /// The plain scanner must look at the text.
    Unusual,
}

/// Scans the ordinary text at the cursor, up to a piece of it. Returns false if there is none.
pub(super) fn scan(kernel: Kernel, chunk: &Chunk, tokens: &mut Tokens) -> bool {
    kernel.run(Find {
        masks: &mut tokens.masks,
        piece: chunk.piece(tokens.end.offset),
        on_new_line: tokens.end.on_new_line,
    });
    while tokens.masks.len > 0 {
        let outcome = match tokens.hint.width {
            2 => kernel.run(Read::<u8, 2, 0>(chunk, tokens, [])),
            4 => kernel.run(Read::<u16, 4, 2>(chunk, tokens, [])),
            8 => kernel.run(Read::<u32, 8, 4>(chunk, tokens, [])),
            16 => kernel.run(Read::<u64, 16, 8>(chunk, tokens, [])),
            _ => kernel.run(Read::<u64, MAX_WIDTH, 16>(chunk, tokens, [])),
        };
        match outcome {
            Outcome::Read => return true,
            Outcome::TooNarrow => tokens.hint.width *= 2,
            Outcome::Unusual => break,
        }
    }
    false
}

/// Reads the masked numbers as `N`s of `WIDTH` digits. `NARROWER` is the width below that, or 0.
struct Read<'a, N, const WIDTH: usize, const NARROWER: usize>(&'a Chunk, &'a mut Tokens, [N; 0]);

impl<N: Number, const WIDTH: usize, const NARROWER: usize> Task for Read<'_, N, WIDTH, NARROWER> {
    type Output = Outcome;

    #[inline(always)]
    fn run(self, lanes: impl Lanes) -> Outcome {
        let Read(chunk, tokens, _) = self;
        let (start, piece) = (tokens.end, chunk.piece(tokens.end.offset));
        let has_longer = match WIDTH {
            MAX_WIDTH => has_longer::<MAX_DIGITS>(&tokens.masks),
            _ => has_longer::<WIDTH>(&tokens.masks),
        };
        if has_longer && WIDTH == MAX_WIDTH && !misses_only_zeros(lanes, piece, &tokens.masks) {
            return Outcome::Unusual;
        }
        let must_read_again = has_longer && WIDTH < MAX_WIDTH;
        if must_read_again && !suits::<WIDTH>(&tokens.masks) {
            return Outcome::TooNarrow;
        }
        let Some(count) = convert::<N, WIDTH>(lanes, piece, tokens) else {
            return Outcome::Unusual;
        };
        if must_read_again && !read_again::<WIDTH>(&chunk.text()[start.offset..], count, tokens) {
            return Outcome::Unusual;
        }

        let masks = &tokens.masks;
        // Numbers that fill narrower lanes take this many bytes, with a CRLF now and then.
        let may_be_narrower = NARROWER > 0 && masks.len <= (NARROWER + 2) * count;
        if may_be_narrower && suits::<NARROWER>(masks) {
            tokens.hint.width = NARROWER;
        }
        tokens.hint.usual = (2 * count + masks.blocks()).div_ceil(2 * masks.blocks());
        tokens.end = Cursor {
            offset: start.offset + masks.len,
            count: start.count + count,
            lines: start.lines + masks.lines,
            on_new_line: masks.on_new_line,
        };
        Outcome::Read
    }
}

/// Converts the last `WIDTH` digits of each number. Returns how many, if all fit 64 bits.
#[inline(always)]
fn convert<N: Number, const WIDTH: usize>(
    lanes: impl Lanes,
    piece: Piece<'_>,
    tokens: &mut Tokens,
) -> Option<usize> {
    let (first, masks) = (tokens.end.count, &tokens.masks);
    let is_in_place = tokens.numbers.make_room_for::<N>(first);
    let slots = match is_in_place {
        true => &mut tokens.numbers.array_mut()[first..],
        false => cast_slice_mut(&mut tokens.narrow[..]),
    };
    let ends = Ends {
        all: &masks.ends.words()[..masks.blocks()],
        marked: masks.line_starts.words(),
        usual: tokens.hint.usual,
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

#[inline(always)]
fn has_longer<const WIDTH: usize>(masks: &Masks) -> bool {
    let mut any = 0;
    for block in 0..BLOCKS {
        any |= masks.digits.word(block).past::<WIDTH>();
    }
    any != 0
}

/// The ends of the numbers that have more than `WIDTH` digits.
#[inline(always)]
fn longer_ends<const WIDTH: usize>(masks: &Masks) -> Mask {
    let [mut missed, mut ends] = [Mask::EMPTY; 2];
    for block in 0..BLOCKS {
        missed.words_mut()[block] = masks.digits.word(block).past::<WIDTH>();
    }
    for block in 0..BLOCKS {
        ends.words_mut()[block] = missed.word(block).ends();
    }
    ends
}

/// Whether few numbers have more than `WIDTH` digits. Reading one of those again costs roughly as
/// much as wider lanes do for dozens.
#[inline(always)]
fn suits<const WIDTH: usize>(masks: &Masks) -> bool {
    64 * longer_ends::<WIDTH>(masks).count() <= masks.ends.count()
}

/// Whether every digit before a number's last [`MAX_DIGITS`] is 0.
#[inline(always)]
fn misses_only_zeros(lanes: impl Lanes, piece: Piece<'_>, masks: &Masks) -> bool {
    let (mut nonzero, mut missed) = (Mask::EMPTY, 0);
    for block in 0..masks.blocks() {
        nonzero.words_mut()[block] = lanes.having(piece.block(block, 0), 0x0F);
    }
    for block in 0..BLOCKS {
        missed |= masks.digits.word(block).past::<MAX_DIGITS>()
            & nonzero.word(block).moved(MAX_DIGITS as u32);
    }
    missed == 0
}

/// Reads, with the plain scanner, those of `count` numbers that have more than `WIDTH` digits.
#[inline(always)]
fn read_again<const WIDTH: usize>(text: &[u8], count: usize, tokens: &mut Tokens) -> bool {
    let (masks, len) = (&tokens.masks, tokens.end.count + count);
    let longer = longer_ends::<WIDTH>(masks);
    // The numbers in earlier blocks.
    let mut earlier = tokens.end.count;
    for block in 0..BLOCKS {
        let (ends, mut left) = (masks.ends.words()[block], longer.words()[block]);
        while left != 0 {
            let end = left.trailing_zeros() as usize;
            let before = &text[..block * BLOCK + end];
            let start = before.iter().rposition(|byte| !byte.is_ascii_digit());
            let Ok((number, _)) = plain::number(&before[start.map_or(0, |gap| gap + 1)..]) else {
                return false;
            };
            let index = earlier + (ends & low_bits(end)).count_ones() as usize;
            tokens.numbers.set(index, number, len);
            left &= left - 1;
        }
        earlier += ends.count_ones() as usize;
    }
    true
}
