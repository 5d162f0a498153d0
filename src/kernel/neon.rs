//! The kernel for 64-bit Arm. It takes the AVX2 kernel's steps, on vectors half as wide.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::{bytes_of, cast, pod_read_unaligned};

use super::copy::{self, ConvertByCopy, GROUP, PaddedBlock};
use super::{Block, Classes, Ends, Lanes, LineStarts, Number, Piece, Scratch, Slots};

/// Proof that the CPU has NEON: only `detect` makes one.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Neon> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Neon(()))
    }

    /// A mask with all ones in each byte from `least` to `most`.
    #[inline(always)]
    fn within(self, bytes: uint8x16_t, least: u8, most: u8) -> uint8x16_t {
        // SAFETY: `self` proves NEON, and nothing here touches memory.
        unsafe { vcleq_u8(vsubq_u8(bytes, vdupq_n_u8(least)), vdupq_n_u8(most - least)) }
    }

    /// Packs bytes that are all ones or all zeros into a bit each.
    #[inline(always)]
    fn mask(self, quarters: [uint8x16_t; 4]) -> u64 {
        // NEON has no instruction for this. Give each byte its bit, and add neighbours three times.
        let bits: uint8x16_t = cast([0x8040_2010_0804_0201u64; 2]);
        // SAFETY: `self` proves NEON, and nothing here touches memory.
        unsafe {
            let [a, b, c, d] = quarters.map(|quarter| vandq_u8(quarter, bits));
            let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            cast(vget_low_u8(vpaddq_u8(fours, fours)))
        }
    }

    #[inline(always)]
    fn eight_digits(self, texts: [[u8; 8]; 2]) -> copy::EightDigits {
        // SAFETY: `self` proves NEON, and nothing here touches memory.
        unsafe {
            // With the last digit lowest, a borrow runs through the digits and stops at the
            // separator. Separators themselves saturate to 0.
            let texts = vrev64q_u8(cast(texts));
            let separators = vcltq_u8(texts, vdupq_n_u8(b'0'));
            let own = vsubq_u64(cast(separators), vdupq_n_u64(1));
            let digits = vandq_u8(vqsubq_u8(texts, vdupq_n_u8(b'0')), cast(own));

            let pairs = vpaddlq_u8(vmulq_u8(digits, cast([[1u8, 10]; 8])));
            let fours = vpaddlq_u16(vmulq_u16(pairs, cast([[1u16, 100]; 4])));
            let values = vpaddlq_u32(vmulq_u32(fours, cast([[1u32, 10_000]; 2])));
            copy::EightDigits {
                values: cast(values),
                separators: cast(separators),
            }
        }
    }
}

impl Lanes for Neon {
    #[inline(always)]
    fn classify(self, block: &Block) -> Classes {
        let block: [uint8x16_t; 4] = cast(*block);
        let mask = |least, most| self.mask(block.map(|bytes| self.within(bytes, least, most)));
        Classes {
            digits: mask(b'0', b'9'),
            feeds: mask(b'\n', b'\n'),
            returns: mask(b'\r', b'\r'),
        }
    }

    #[inline(always)]
    fn is_ordinary(self, blocks: &[Block]) -> bool {
        // SAFETY: `self` proves NEON, and nothing here touches memory.
        unsafe {
            let mut ordinary = vdupq_n_u8(u8::MAX);
            for &bytes in blocks.as_flattened().as_chunks::<16>().0 {
                let within = |least, most| self.within(cast(bytes), least, most);
                let blanks = vorrq_u8(within(b' ', b' '), within(b'\t', b'\r'));
                ordinary = vandq_u8(ordinary, vorrq_u8(within(b'0', b'9'), blanks));
            }
            vminvq_u8(ordinary) != 0
        }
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

impl ConvertByCopy for Neon {
    #[inline(always)]
    fn copy<const WIDTH: usize>(
        self,
        padded: &PaddedBlock,
        ends: &u64,
        expected_per_block: usize,
        slots: &mut [[u8; WIDTH]],
    ) {
        if WIDTH > 8 {
            return copy::one_by_one(padded, *ends, expected_per_block, slots);
        }
        copy::by_shuffles(padded, ends, slots, |text, indices, copies| {
            if WIDTH == 2 {
                // SAFETY: `self` proves NEON, and nothing here touches memory.
                let copied = unsafe { vqtbl1_u8(cast(text), pod_read_unaligned(indices)) };
                return copies.copy_from_slice(bytes_of(&copied));
            }
            let vectors = indices.as_chunks::<16>().0.iter();
            for (&indices, copies) in vectors.zip(copies.as_chunks_mut::<16>().0) {
                // SAFETY: `self` proves NEON, and nothing here touches memory.
                *copies = cast(unsafe { vqtbl1q_u8(cast(text), cast(indices)) });
            }
        });
    }

    #[inline(always)]
    fn convert_group<N: Number, const WIDTH: usize>(
        self,
        texts: &[[u8; WIDTH]; GROUP],
        numbers: &mut [N; GROUP],
    ) -> bool {
        if WIDTH == 2 {
            return copy::two_digits(texts, numbers);
        }
        copy::by_pairs(texts, numbers, |words| self.eight_digits(words))
    }
}
