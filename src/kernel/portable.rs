//! The kernel for every CPU. It asks for no more than the target always has, which `wide` maps to
//! 128-bit vectors or to plain integers.

use bytemuck::cast;
use wide::{i16x8, u8x16, u16x8, u32x4, u64x2};

use super::copy::{self, ConvertByCopy, GROUP};
use super::{Block, Classes, Ends, Lanes, LineStarts, Number, Piece, Scratch, Slots};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    fn classify(self, block: &Block) -> Classes {
        let mut digits = 0;
        let mut feeds = 0;
        let mut returns = 0;
        for (quarter, &bytes) in block.as_chunks().0.iter().enumerate() {
            let bytes = u8x16::from_array(bytes);
            let mask = |flags: u8x16| u64::from(flags.to_bitmask()) << (16 * quarter);
            digits |= mask(within(bytes, b'0', b'9'));
            feeds |= mask(equal(bytes, b'\n'));
            returns |= mask(equal(bytes, b'\r'));
        }
        Classes {
            digits,
            feeds,
            returns,
        }
    }

    #[inline(always)]
    fn is_ordinary(self, blocks: &[Block]) -> bool {
        let mut ordinary = u8x16::MAX;
        for &bytes in blocks.as_flattened().as_chunks().0 {
            let bytes = u8x16::from_array(bytes);
            ordinary &=
                within(bytes, b'0', b'9') | equal(bytes, b' ') | within(bytes, b'\t', b'\r');
        }
        ordinary.all()
    }

    #[inline(always)]
    fn convert<N: Number, const WIDTH: usize>(
        self,
        piece: Piece<'_>,
        ends: Ends<'_>,
        scratch: &mut Scratch,
        numbers: &mut Slots<N>,
        line_starts: &mut LineStarts,
    ) -> Option<usize> {
        copy::convert::<N, WIDTH>(self, piece, ends, scratch, numbers, line_starts)
    }
}

impl ConvertByCopy for Portable {
    #[inline(always)]
    fn convert_group<N: Number, const WIDTH: usize>(
        self,
        texts: &[[u8; WIDTH]; GROUP],
        numbers: &mut [N; GROUP],
    ) -> bool {
        if WIDTH == 2 {
            return copy::two_digits(texts, numbers);
        }
        if WIDTH > 4 {
            return copy::by_pairs(texts, numbers, eight_digits);
        }
        let vectors = texts.as_flattened().as_chunks::<16>().0.iter();
        for (texts, numbers) in vectors.zip(numbers.as_chunks_mut::<4>().0) {
            let texts = u32x4::from_array(cast::<_, [u32; 4]>(*texts).map(u32::from_le));
            let mut foreign: u32x4 = cast(within(cast(texts), 0, b'0' - 1));
            foreign |= foreign >> 8;
            foreign |= foreign >> 16;
            *numbers = fours(cast(texts & !foreign))
                .to_array()
                .map(|four| N::truncate(four.into()));
        }
        true
    }
}

#[inline(always)]
fn equal(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn within(bytes: u8x16, least: u8, most: u8) -> u8x16 {
    equal(
        (bytes - u8x16::splat(least)).saturating_sub(u8x16::splat(most - least)),
        0,
    )
}

/// The value of each four digits or NULs. The first is the lowest byte of its lane.
#[inline(always)]
fn fours(digits: u16x8) -> u32x4 {
    let pairs: u16x8 = ((digits & u16x8::splat(0x0F0F)) * u16x8::splat(10 << 8 | 1)) >> 8;
    cast(cast::<_, i16x8>(pairs).dot(cast(u32x4::splat(1 << 16 | 100))))
}

#[inline(always)]
fn eight_digits(texts: [[u8; 8]; 2]) -> copy::EightDigits {
    let texts = u64x2::from_array(texts.map(u64::from_le_bytes));
    // A separator, and all that stands before it, is not part of the number.
    let mut foreign: u64x2 = cast(within(cast(texts), 0, b'0' - 1));
    foreign |= foreign >> 8;
    foreign |= foreign >> 16;
    foreign |= foreign >> 32;
    let fours: u64x2 = cast(fours(cast(texts & !foreign)));
    let values =
        cast::<u64x2, i16x8>(fours | fours >> 16).dot(cast(u64x2::splat(1 << 16 | 10_000)));
    copy::EightDigits {
        values: cast(values),
        separators: foreign.to_array(),
    }
}
