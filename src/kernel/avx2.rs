//! The kernel for x86-64 CPUs with AVX2 and BMI2. Its plain twin is the portable kernel.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{BLOCK, Block, Lanes, Task, Window, bytes_before};

/// Proof that the CPU has every feature that this file uses: only `detect` makes one.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }

    pub(super) fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<T: Task>(lanes: Avx2, task: T) -> T::Output {
            task.run(lanes)
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { with_features(self, task) }
    }

    /// The top bit of each byte.
    #[inline(always)]
    fn mask(self, low: __m256i, high: __m256i) -> u64 {
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        let (low, high) = unsafe { (_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)) };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    /// The eight bytes that end `back` bytes before each of `ends`, a lane each.
    #[inline(always)]
    fn gather(self, window: &Window, ends: [usize; 4], back: usize) -> __m256i {
        let word = |lane: usize| i64::from_le_bytes(bytes_before(window, ends[lane], back));
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe { _mm256_setr_epi64x(word(0), word(1), word(2), word(3)) }
    }

    /// As `gather` for 8 and for 0 bytes back, with half the loads.
    #[inline(always)]
    fn gather_two(self, window: &Window, ends: [usize; 4]) -> (__m256i, __m256i) {
        let words = |lane: usize| cast(bytes_before::<16>(window, ends[lane], 0));
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let even = _mm256_setr_m128i(words(0), words(2));
            let odd = _mm256_setr_m128i(words(1), words(3));
            (
                _mm256_unpacklo_epi64(even, odd),
                _mm256_unpackhi_epi64(even, odd),
            )
        }
    }

    /// For each lane, the value of the digits that it ends with, and all ones if they fill it.
    #[inline(always)]
    fn eight_digits(self, text: __m256i) -> (__m256i, __m256i) {
        const REVERSE: [u64; 2] = [0x0001_0203_0405_0607, 0x0809_0A0B_0C0D_0E0F];
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            // With the last digit lowest, a borrow runs through the digits and stops at the
            // separator. Separators themselves saturate to 0.
            let text = _mm256_shuffle_epi8(text, cast([REVERSE; 2]));
            let zero_digit = _mm256_set1_epi8(b'0' as i8);
            let separators = _mm256_cmpgt_epi8(zero_digit, text);
            let own = _mm256_add_epi64(separators, _mm256_set1_epi64x(-1));
            let digits = _mm256_and_si256(_mm256_subs_epu8(text, zero_digit), own);

            let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 << 8 | 1));
            let fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 << 16 | 1));
            let side_by_side = _mm256_shuffle_epi8(fours, cast([JOIN_FOURS; 2]));
            let values = _mm256_madd_epi16(side_by_side, _mm256_set1_epi32(10_000 << 16 | 1));
            (
                values,
                _mm256_cmpeq_epi64(separators, _mm256_setzero_si256()),
            )
        }
    }

    /// Each lane times `factor`, wrapping. The lanes must fit 32 bits.
    #[inline(always)]
    fn times(self, lanes: __m256i, factor: i64) -> __m256i {
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let low = _mm256_mul_epu32(lanes, _mm256_set1_epi64x(factor));
            let high = _mm256_mul_epu32(lanes, _mm256_set1_epi64x(factor >> 32));
            _mm256_add_epi64(low, _mm256_slli_epi64::<32>(high))
        }
    }

    /// Narrows 32 lanes, each of which fits a signed byte or saturates to one, to bytes.
    #[inline(always)]
    fn narrow(self, lanes: [__m256i; 8]) -> __m256i {
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let [a, b, c, d, e, f, g, h] = lanes;
            let first = _mm256_packs_epi32(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
            let second = _mm256_packs_epi32(_mm256_packs_epi32(e, f), _mm256_packs_epi32(g, h));
            // Packing works within 128-bit halves, which leaves pairs of bytes out of order.
            let bytes =
                _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(first, second));
            _mm256_shuffle_epi8(
                bytes,
                cast([[0x0B0A_0302_0908_0100u64, 0x0F0E_0706_0D0C_0504]; 2]),
            )
        }
    }
}

/// Moves the two 16-bit groups of four digits in each lane next to each other.
const JOIN_FOURS: [u64; 2] = [0x8080_8080_0504_0100, 0x8080_8080_0D0C_0908];

impl Lanes for Avx2 {
    #[inline(always)]
    fn digits(self, block: &Block) -> u64 {
        let [low, high]: [__m256i; 2] = cast(*block);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            // Moves the digits to the top of the signed range, where one comparison finds them.
            let (shift, below) = (
                _mm256_set1_epi8(i8::MAX - b'9' as i8),
                _mm256_set1_epi8(i8::MAX - 10),
            );
            self.mask(
                _mm256_cmpgt_epi8(_mm256_add_epi8(low, shift), below),
                _mm256_cmpgt_epi8(_mm256_add_epi8(high, shift), below),
            )
        }
    }

    #[inline(always)]
    fn matches(self, block: &Block, byte: u8) -> u64 {
        let [low, high]: [__m256i; 2] = cast(*block);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let wanted = _mm256_set1_epi8(byte as i8);
            self.mask(
                _mm256_cmpeq_epi8(low, wanted),
                _mm256_cmpeq_epi8(high, wanted),
            )
        }
    }

    #[inline(always)]
    fn parse<const WORDS: usize>(self, window: &Window, ends: [usize; 4]) -> Option<[u64; 4]> {
        if WORDS == 1 {
            return Some(cast(self.eight_digits(self.gather(window, ends, 0)).0));
        }
        let (middle, low) = self.gather_two(window, ends);
        let (low, low_is_full) = self.eight_digits(low);
        let (middle, middle_is_full) = self.eight_digits(middle);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let middle = _mm256_and_si256(middle, low_is_full);
            let numbers = _mm256_add_epi64(low, self.times(middle, 10i64.pow(8)));
            if WORDS == 2 {
                return Some(cast(numbers));
            }
            let (top, _) = self.eight_digits(self.gather(window, ends, 16));
            let top = _mm256_and_si256(top, _mm256_and_si256(low_is_full, middle_is_full));
            let numbers = _mm256_add_epi64(numbers, self.times(top, 10i64.pow(16)));

            // 2^64 is 1844 * 10^16 and a bit: at 1844, a number that wrapped lost its top bit.
            let most = _mm256_add_epi64(_mm256_set1_epi64x(1843), _mm256_srli_epi64::<63>(numbers));
            let overflows = _mm256_movemask_pd(cast(_mm256_cmpgt_epi64(top, most)));
            let in_use = |lane: usize| ends[lane] < BLOCK;
            let fits = overflows == 0 || !in_use(overflows.trailing_zeros() as usize);
            fits.then_some(cast(numbers))
        }
    }

    #[inline(always)]
    fn compress(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { _pext_u64(bits, mask) }
    }

    #[inline(always)]
    fn odd_and_nonzero(self, numbers: &[u64; 64]) -> (u64, u64) {
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let zero = _mm256_setzero_si256();
            let (mut odd, mut empty) = ([zero; 2], [zero; 2]);
            for (half, numbers) in numbers.as_chunks::<32>().0.iter().enumerate() {
                let numbers: [__m256i; 8] = cast(*numbers);
                let mut low_bits = numbers;
                for lanes in &mut low_bits {
                    *lanes = _mm256_and_si256(*lanes, _mm256_set1_epi64x(1));
                }
                odd[half] = _mm256_slli_epi16::<7>(self.narrow(low_bits));
                empty[half] = _mm256_cmpeq_epi8(self.narrow(numbers), zero);
            }
            (self.mask(odd[0], odd[1]), !self.mask(empty[0], empty[1]))
        }
    }
}
