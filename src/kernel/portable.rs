//! The kernel for every CPU: eight bytes at a time in an ordinary register.

use super::{BLOCK, Block, Classes, GROUP, Lanes};
use crate::text::is_ascii_blank;

#[derive(Clone, Copy)]
pub(super) struct Portable;

const EACH_BYTE: u64 = u64::MAX / 0xFF;

impl Lanes for Portable {
    #[inline(always)]
    fn classify(self, block: &Block, before: &Block) -> Classes {
        // With `&` and `|` there are no branches, and compilers use whatever vectors they may.
        let is_ordinary = |byte: u8| byte.is_ascii_digit() | is_ascii_blank(byte);
        Classes {
            digits: mask(|at| block[at].is_ascii_digit()),
            breaks: mask(|at| (block[at] == b'\r') | (block[at] == b'\n') & (before[at] != b'\r')),
            has_others: !block
                .iter()
                .fold(true, |all, &byte| all & is_ordinary(byte)),
        }
    }

    #[inline(always)]
    fn convert<const WIDTH: usize>(
        self,
        texts: &[[u8; WIDTH]; GROUP],
        numbers: &mut [u64; GROUP],
    ) -> bool {
        let mut fits = true;
        for (number, text) in numbers.iter_mut().zip(texts) {
            let joined = join_words::<WIDTH>(|back| eight_digits(word_of(text, back)));
            (*number, fits) = (joined.unwrap_or(0), fits & joined.is_some());
        }
        fits
    }
}

#[inline(always)]
fn mask(test: impl Fn(usize) -> bool) -> u64 {
    // One product gathers a bit from each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (at, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(test(at));
    }
    let words = flags.as_chunks().0.iter().rev();
    words.fold(0, |mask, &word| {
        mask << 8 | u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56
    })
}

/// The eight bytes that end `8 * back` before the end of `text`, with NULs where it has none.
#[inline(always)]
pub(super) fn word_of<const WIDTH: usize>(text: &[u8; WIDTH], back: usize) -> [u8; 8] {
    let (mut word, end) = ([0; 8], WIDTH - 8 * back);
    word[8 - end.min(8)..].copy_from_slice(&text[end.saturating_sub(8)..end]);
    word
}

/// Makes one number of its groups of eight digits. `word` gives them from the last, each with
/// whether it is full.
#[inline(always)]
pub(super) fn join_words<const WIDTH: usize>(word: impl Fn(usize) -> (u64, bool)) -> Option<u64> {
    let (low, goes_on) = word(0);
    if WIDTH <= 8 || !goes_on {
        return Some(low);
    }
    let (middle, goes_on) = word(1);
    let number = middle * 10u64.pow(8) + low;
    if WIDTH == 16 || !goes_on {
        return Some(number);
    }
    word(2).0.checked_mul(10u64.pow(16))?.checked_add(number)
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
