//! How the kernels with no byte permute convert numbers: they copy out the bytes before each
//! number's end, and then convert the copies a group at a time.

use bytemuck::{cast, cast_slice_mut, pod_read_unaligned};
use wide::{u8x16, u16x8};

use super::{
    BLOCK, BLOCKS, Ends, Lanes, LineStarts, MAX_WIDTH, Number, PIECE, Piece, Scratch, Slots,
};

/// The count of numbers that are converted at a time.
pub(super) const GROUP: usize = 16;

/// A block, with the bytes before it.
pub(super) type PaddedBlock = [u8; MAX_WIDTH + BLOCK];

/// The steps of converting by copies that a kernel supplies or may replace.
pub(super) trait ConvertByCopy: Lanes {
    /// For each bit of `ends`, no two of them adjacent, copies the `WIDTH` bytes before that byte
    /// of the block. It may fill any of the [`BLOCK`] slots with other bytes of `padded`.
    #[inline(always)]
    fn copy<const WIDTH: usize>(
        self,
        padded: &PaddedBlock,
        ends: &u64,
        expected_per_block: usize,
        slots: &mut [[u8; WIDTH]],
    ) {
        one_by_one(padded, *ends, expected_per_block, slots);
    }

    #[inline(always)]
    fn compress_line_starts(self, ends: Ends<'_>, line_starts: &mut LineStarts) {
        compress_line_starts(self, ends, line_starts);
    }

    /// Converts the digits that each text ends with. Returns false if a
    /// number needs more than 64 bits.
    fn convert_group<N: Number, const WIDTH: usize>(
        self,
        texts: &[[u8; WIDTH]; GROUP],
        numbers: &mut [N; GROUP],
    ) -> bool;
}

/// Implements [`super::Lanes::convert`] by copying.
#[inline(always)]
pub(super) fn convert<N: Number, const WIDTH: usize>(
    kernel: impl ConvertByCopy,
    piece: Piece<'_>,
    ends: Ends<'_>,
    scratch: &mut Scratch,
    numbers: &mut Slots<N>,
    line_starts: &mut LineStarts,
) -> Option<usize> {
    let copies = scratch.as_flattened_mut().as_chunks_mut::<WIDTH>().0;
    let mut count = 0;
    for (block, all) in (0..BLOCKS).zip(ends.all) {
        // Otherwise LLVM adds the block's offset again for each copy.
        let block = kernel.keep_scalar(block as u64) as usize % BLOCKS;
        let padded = piece.bytes(block, -(MAX_WIDTH as isize));
        kernel.copy(
            padded,
            all,
            ends.expected_per_block,
            &mut copies[count % PIECE..][..BLOCK],
        );
        count += all.count_ones() as usize;
    }
    kernel.compress_line_starts(ends, line_starts);
    copies[count..][..GROUP].fill([b' '; WIDTH]);

    let groups = copies[..count.next_multiple_of(GROUP)].as_chunks().0;
    let mut fits = true;
    for (texts, numbers) in groups.iter().zip(numbers.as_chunks_mut().0) {
        fits &= kernel.convert_group(texts, numbers);
    }
    fits.then_some(count)
}

/// Packs the line starts from a bit for each byte to a bit for each number.
#[inline(always)]
pub(super) fn compress_line_starts(
    lanes: impl Lanes,
    ends: Ends<'_>,
    line_starts: &mut LineStarts,
) {
    let mut words = [0u64; PIECE / 64 + 1];
    let mut done = 0;
    // A block has at most 32 ends, so the bits of two blocks fit a word.
    let mut add = |all: [u64; 2], first_on_line: [u64; 2]| {
        let first = all[0].count_ones() as usize;
        let pair = lanes.compress(first_on_line[0], all[0])
            | lanes.compress(first_on_line[1], all[1]) << first;
        let word = done % PIECE / 64;
        words[word] |= pair << (done % 64);
        words[word + 1] = pair >> 1 >> (!done % 64);
        done += first + all[1].count_ones() as usize;
    };
    let (pairs, rest) = ends.all.as_chunks();
    for (&all, &first_on_line) in pairs.iter().zip(ends.first_on_line.as_chunks().0) {
        add(all, first_on_line);
    }
    if let [last] = *rest {
        add([last, 0], [ends.first_on_line[ends.all.len() - 1], 0]);
    }
    *line_starts = *words
        .first_chunk()
        .expect("there is a mark for each number");
}

/// Copies the bytes before each end with one load and one store.
#[inline(always)]
pub(super) fn one_by_one<const WIDTH: usize>(
    padded: &PaddedBlock,
    mut ends: u64,
    expected_per_block: usize,
    slots: &mut [[u8; WIDTH]],
) {
    let wanted = expected_per_block.max(ends.count_ones() as usize);
    let slots: &mut [[u8; WIDTH]; BLOCK] = slots.first_chunk_mut().expect("there are enough");
    let mut copy = |slot: usize| {
        let end = ends.trailing_zeros() as usize;
        slots[slot].copy_from_slice(&padded[end..][..MAX_WIDTH][MAX_WIDTH - WIDTH..]);
        ends &= ends.wrapping_sub(1);
    };
    // A block of numbers of this width has about this many, so they are copied with no test in
    // between.
    let least = match WIDTH {
        ..=8 => 10,
        16 => 7,
        _ => 4,
    };
    for slot in 0..least {
        copy(slot);
    }
    for slot in (least..BLOCK / 2).step_by(2) {
        if slot >= wanted {
            break;
        }
        copy(slot);
        copy(slot + 1);
    }
}

/// Makes the copies for eight bytes of text with one byte shuffle. `WIDTH` must be 8 or less.
///
/// `shuffle` fills its output with the bytes of a text at the given indices.
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little")
))]
#[inline(always)]
pub(super) fn by_shuffles<const WIDTH: usize>(
    padded: &PaddedBlock,
    ends: &u64,
    slots: &mut [[u8; WIDTH]],
    shuffle: impl Fn([u8; 16], &[u8], &mut [u8]),
) {
    #[repr(align(64))]
    struct Indices<const WIDTH: usize>([[[u8; WIDTH]; 4]; 256]);

    // For each pattern of ends among the last 8 of 16 bytes, the bytes before each end.
    let indices = &const {
        let mut indices = Indices([[[0; WIDTH]; 4]; 256]);
        let mut entry = 0;
        while entry < 256 * WIDTH && WIDTH <= 8 {
            let pattern = entry / WIDTH;
            let byte = entry % WIDTH;
            let mut ends = pattern;
            let mut slot = 0;
            while ends != 0 && slot < 4 {
                indices.0[pattern][slot][byte] =
                    (8 + ends.trailing_zeros() as usize - WIDTH + byte) as u8;
                ends = ends & (ends - 1);
                slot += 1;
            }
            entry += 1;
        }
        indices
    };
    let mut count = 0;
    // Loading each byte takes fewer instructions than shifting it out. These CPUs are little-endian.
    for (eighth, &pattern) in bytemuck::bytes_of(ends).iter().enumerate() {
        let text = *padded[MAX_WIDTH - 8 + 8 * eighth..]
            .first_chunk()
            .expect("the block is padded");
        shuffle(
            text,
            indices.0[usize::from(pattern)].as_flattened(),
            slots[count..count + 4].as_flattened_mut(),
        );
        count += u64::from(pattern).count_ones() as usize;
    }
}

/// Two words of eight bytes, converted.
pub(super) struct EightDigits {
    /// The value of the digits that each word ends with.
    pub(super) values: [u64; 2],
    /// For each word, 0 if the digits fill it.
    pub(super) separators: [u64; 2],
}

/// Builds long numbers from words of eight digits, for kernels that convert two words at a time.
///
/// It implements [`ConvertByCopy::convert_group`] from a function that converts two words.
#[inline(always)]
pub(super) fn by_pairs<N: Number, const WIDTH: usize>(
    texts: &[[u8; WIDTH]; GROUP],
    numbers: &mut [N; GROUP],
    convert: impl Fn([[u8; 8]; 2]) -> EightDigits,
) -> bool {
    let mut fits = true;
    let pairs = texts.as_chunks::<2>().0.iter();
    for (texts, numbers) in pairs.zip(numbers.as_chunks_mut::<2>().0) {
        let low = convert([word(&texts[0], 0), word(&texts[1], 0)]);
        let mut sums = low.values;
        let mut separators = low.separators;
        for back in 1..(WIDTH / 8).min(3) {
            let higher = convert([word(&texts[0], back), word(&texts[1], back)]);
            for lane in 0..2 {
                let digits = higher.values[lane] * u64::from(separators[lane] == 0);
                let sum = u128::from(sums[lane]) + u128::from(digits) * 10u128.pow(8 * back as u32);
                fits &= back < 2 || sum <= u64::MAX.into();
                (sums[lane], separators[lane]) =
                    (sum as u64, separators[lane] | higher.separators[lane]);
            }
        }
        *numbers = sums.map(N::truncate);
    }
    fits
}

/// Implements [`ConvertByCopy::convert_group`] for a `WIDTH` of 2, on the vectors of any target.
#[inline(always)]
pub(super) fn two_digits<N: Number, const WIDTH: usize>(
    texts: &[[u8; WIDTH]; GROUP],
    numbers: &mut [N; GROUP],
) -> bool {
    let halves: [[u16; 8]; 2] = pod_read_unaligned(texts.as_flattened());
    let [first, second] = halves.map(|texts| {
        let texts = u16x8::from_array(texts.map(u16::from_le));
        let digits: u16x8 = cast(cast::<_, u8x16>(texts).saturating_sub(u8x16::splat(b'0')));
        cast((digits * u16x8::splat(10 << 8 | 1)) >> 8)
    });
    cast_slice_mut(numbers).copy_from_slice(u8x16::narrow_i16x8(first, second).as_array());
    true
}

/// The eight bytes that end `8 * back` before the end of `text`, with NULs where it has none.
#[inline(always)]
fn word<const WIDTH: usize>(text: &[u8; WIDTH], back: usize) -> [u8; 8] {
    let mut word = [0; 8];
    let end = WIDTH - 8 * back;
    word[8 - end.min(8)..].copy_from_slice(&text[end.saturating_sub(8)..end]);
    word
}
