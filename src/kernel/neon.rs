//! The kernel for 64-bit Arm. It mirrors the AVX2 kernel, two lanes at a time; its plain twin is
//! the portable kernel.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Block, Lanes, Window, bytes_before, join_words};

/// Proof that the CPU has NEON: only `detect` makes one.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Neon> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Neon(()))
    }

    /// The bytes of `block` that `test` turns to all ones.
    #[inline(always)]
    fn mask(self, block: &Block, test: impl Fn(uint8x16_t) -> uint8x16_t) -> u64 {
        // NEON has no instruction for this. Give each byte its bit, and add neighbours three times.
        let bits: uint8x16_t = cast([0x8040_2010_0804_0201u64; 2]);
        let quarters: [uint8x16_t; 4] = cast(*block);
        // SAFETY: `self` proves NEON, and nothing here touches memory.
        unsafe {
            let [a, b, c, d] = quarters.map(|quarter| vandq_u8(test(quarter), bits));
            let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            cast(vget_low_u8(vpaddq_u8(fours, fours)))
        }
    }

    /// For two lanes, the value of the digits that each ends with, and whether they fill it.
    #[inline(always)]
    fn eight_digits(self, text: [[u8; 8]; 2]) -> [(u64, bool); 2] {
        // SAFETY: `self` proves NEON, and nothing here touches memory.
        let (values, separators): ([u64; 2], [u64; 2]) = unsafe {
            // With the last digit lowest, a borrow runs through the digits and stops at the
            // separator. Separators themselves saturate to 0.
            let text = vrev64q_u8(cast(text));
            let separators = vcltq_u8(text, vdupq_n_u8(b'0'));
            let own = vsubq_u64(cast(separators), vdupq_n_u64(1));
            let digits = vandq_u8(vqsubq_u8(text, vdupq_n_u8(b'0')), cast(own));

            let pairs = vpaddlq_u8(vmulq_u8(digits, cast([[1u8, 10]; 8])));
            let fours = vpaddlq_u16(vmulq_u16(pairs, cast([[1u16, 100]; 4])));
            (
                cast(vpaddlq_u32(vmulq_u32(fours, cast([[1u32, 10_000]; 2])))),
                cast(separators),
            )
        };
        [0, 1].map(|lane| (values[lane], separators[lane] == 0))
    }
}

impl Lanes for Neon {
    #[inline(always)]
    fn digits(self, block: &Block) -> u64 {
        // SAFETY: `self` proves NEON, and nothing here touches memory.
        self.mask(block, |bytes| unsafe {
            vcleq_u8(vsubq_u8(bytes, vdupq_n_u8(b'0')), vdupq_n_u8(9))
        })
    }

    #[inline(always)]
    fn matches(self, block: &Block, byte: u8) -> u64 {
        // SAFETY: `self` proves NEON, and nothing here touches memory.
        self.mask(block, |bytes| unsafe { vceqq_u8(bytes, vdupq_n_u8(byte)) })
    }
}
