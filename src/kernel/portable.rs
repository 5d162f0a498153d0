//! The kernel for every CPU: eight bytes at a time in an ordinary register.

use super::{BLOCK, Block, Lanes, Window, bytes_before};

#[derive(Clone, Copy)]
pub(super) struct Portable;

const EACH_BYTE: u64 = u64::MAX / 0xFF;

impl Lanes for Portable {
    #[inline(always)]
    fn digits(self, block: &Block) -> u64 {
        mask(block, |byte| byte.is_ascii_digit())
    }

    #[inline(always)]
    fn matches(self, block: &Block, wanted: u8) -> u64 {
        mask(block, |byte| byte == wanted)
    }

    #[inline(always)]
    fn parse<const WORDS: usize>(self, window: &Window, ends: [usize; 4]) -> Option<[u64; 4]> {
        let mut numbers = [0; 4];
        for (number, end) in numbers.iter_mut().zip(ends) {
            if WORDS == 1 || end < BLOCK {
                *number = parse_one::<WORDS>(window, end)?;
            }
        }
        Some(numbers)
    }
}

#[inline(always)]
fn mask(block: &Block, test: impl Fn(u8) -> bool) -> u64 {
    // One product gathers a bit from each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(test(byte));
    }
    let words = flags.as_chunks().0.iter().rev();
    words.fold(0, |mask, &word| {
        mask << 8 | u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56
    })
}

#[inline(always)]
fn parse_one<const WORDS: usize>(window: &Window, end: usize) -> Option<u64> {
    let (low, more) = eight_digits(bytes_before(window, end, 0));
    if WORDS == 1 || !more {
        return Some(low);
    }
    let (middle, more) = eight_digits(bytes_before(window, end, 8));
    let number = middle * 10u64.pow(8) + low;
    if WORDS == 2 || !more {
        return Some(number);
    }
    let (top, _) = eight_digits(bytes_before(window, end, 16));
    top.checked_mul(10u64.pow(16))?.checked_add(number)
}

/// The value of the digits that `text` ends with, and whether they fill it.
#[inline(always)]
fn eight_digits(text: [u8; 8]) -> (u64, bool) {
    // With the last digit lowest, a borrow runs through the digits and stops at the separator.
    let word = u64::from_be_bytes(text);
    let separators = !word & (EACH_BYTE * 0x10);
    let digits = word & (EACH_BYTE * 0x0F) & (separators >> 4).wrapping_sub(1) & !(separators >> 4);
    let pairs = digits.swap_bytes().wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, separators == 0)
}
