//! The kernel for x86-64 CPUs with AVX2 and BMI2. Its plain twin is the portable kernel.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{bytes_of, cast, pod_read_unaligned};

use super::{Block, Classes, GROUP, Lanes, Task, Window, copy};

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
        // SAFETY: `self` proves AVX2, nothing here touches memory, and the assembly is empty.
        let (low, high) = unsafe {
            let (low, mut high) = (_mm256_movemask_epi8(low), _mm256_movemask_epi8(high));
            // Without this, LLVM joins the halves as a vector of 64 bits, a byte at a time.
            std::arch::asm!("/* {:e} */", inout(reg) high, options(pure, nomem, nostack, preserves_flags));
            (low, high)
        };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    /// For each text of `WIDTH` bytes (4, 8 or 16), the digits that it ends with, as values of
    /// four digits each, the last four first. Also gives all ones for each 8 bytes of digits.
    #[inline(always)]
    fn fours<const WIDTH: usize>(self, texts: __m256i) -> (__m256i, __m256i) {
        let reverse: [u8; 32] = std::array::from_fn(|at| ((at % 16) ^ (WIDTH - 1)) as u8);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            // With the last digit lowest, a borrow runs through the digits and stops at the
            // separator. Separators themselves saturate to 0.
            let texts = _mm256_shuffle_epi8(texts, cast(reverse));
            let (zero_digit, minus_one) = (_mm256_set1_epi8(b'0' as i8), _mm256_set1_epi8(-1));
            let separators = _mm256_cmpgt_epi8(zero_digit, texts);
            let full = _mm256_cmpeq_epi64(separators, _mm256_setzero_si256());
            let own = match WIDTH {
                4 => _mm256_add_epi32(separators, minus_one),
                8 => _mm256_add_epi64(separators, minus_one),
                _ => _mm256_add_epi64(separators, _mm256_unpacklo_epi64(minus_one, full)),
            };
            let digits = _mm256_and_si256(_mm256_subs_epu8(texts, zero_digit), own);
            let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 << 8 | 1));
            (
                _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 << 16 | 1)),
                full,
            )
        }
    }

    /// Joins fours into values of eight digits. Each half gets two of `first`, then two of `second`.
    #[inline(always)]
    fn eights(self, first: __m256i, second: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            _mm256_madd_epi16(
                _mm256_packus_epi32(first, second),
                _mm256_set1_epi32(10_000 << 16 | 1),
            )
        }
    }

    /// Converts four texts of 16 or 32 bytes, and says whether all fit 64 bits.
    #[inline(always)]
    fn long_numbers<const WIDTH: usize>(self, texts: &[[u8; WIDTH]]) -> (__m256i, bool) {
        let half =
            |text: usize, at: usize| pod_read_unaligned::<__m128i>(&texts[text][at..at + 16]);
        let halves = |text: usize, at: usize| cast([half(text, at), half(text + 2, at)]);
        let (even, even_full) = self.fours::<16>(halves(0, WIDTH - 16));
        let (odd, odd_full) = self.fours::<16>(halves(1, WIDTH - 16));
        let eights = self.eights(even, odd);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let low = _mm256_and_si256(eights, _mm256_set1_epi64x(u32::MAX.into()));
            let numbers = _mm256_add_epi64(
                low,
                self.times(_mm256_srli_epi64::<32>(eights), 10i64.pow(8)),
            );
            if WIDTH == 16 {
                return (numbers, true);
            }
            let goes_on = _mm256_and_si256(
                _mm256_unpacklo_epi64(even_full, odd_full),
                _mm256_unpackhi_epi64(even_full, odd_full),
            );
            let top = _mm256_and_si256(
                self.fours::<8>(_mm256_unpackhi_epi64(halves(0, 0), halves(1, 0)))
                    .0,
                goes_on,
            );
            let top = _mm256_unpacklo_epi32(self.eights(top, top), _mm256_setzero_si256());
            let numbers = _mm256_add_epi64(numbers, self.times(top, 10i64.pow(16)));
            // 2^64 is 1844 * 10^16 and a bit: at 1844, a number that wrapped lost its top bit.
            let most = _mm256_add_epi64(_mm256_set1_epi64x(1843), _mm256_srli_epi64::<63>(numbers));
            (
                numbers,
                _mm256_movemask_epi8(_mm256_cmpgt_epi64(top, most)) == 0,
            )
        }
    }

    /// The digits, the line breaks, and the digits and blanks together, as bytes of all ones.
    #[inline(always)]
    fn classes(self, bytes: __m256i, before: __m256i) -> [__m256i; 3] {
        // A blank is the one byte that its low four bits look up here.
        const BLANKS: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\n\x0B\x0C\r\0\0";
        let (returns, feeds) = (cast([b'\r'; 32]), cast([b'\n'; 32]));
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            // Moves the digits to the top of the signed range, where one comparison finds them.
            let moved = _mm256_add_epi8(bytes, _mm256_set1_epi8(i8::MAX - b'9' as i8));
            let digits = _mm256_cmpgt_epi8(moved, _mm256_set1_epi8(i8::MAX - 10));
            let lone_feeds = _mm256_andnot_si256(
                _mm256_cmpeq_epi8(before, returns),
                _mm256_cmpeq_epi8(bytes, feeds),
            );
            let breaks = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, returns), lone_feeds);
            let blanks = _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(cast([BLANKS; 2]), bytes));
            [digits, breaks, _mm256_or_si256(digits, blanks)]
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

impl Lanes for Avx2 {
    #[inline(always)]
    fn classify(self, block: &Block, before: &Block) -> Classes {
        let (block, before): ([__m256i; 2], [__m256i; 2]) = (cast(*block), cast(*before));
        let (low, high) = (
            self.classes(block[0], before[0]),
            self.classes(block[1], before[1]),
        );
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        let ordinary = unsafe { _mm256_movemask_epi8(_mm256_and_si256(low[2], high[2])) };
        Classes {
            digits: self.mask(low[0], high[0]),
            breaks: self.mask(low[1], high[1]),
            has_others: ordinary != -1,
        }
    }

    #[inline(always)]
    fn copy<const WIDTH: usize>(
        self,
        window: &Window,
        ends: &u64,
        usual: usize,
        slots: &mut [[u8; WIDTH]],
    ) {
        if WIDTH > 8 {
            return copy::one_by_one(window, *ends, usual, slots);
        }
        copy::by_shuffles(
            window,
            ends,
            slots,
            #[inline(always)]
            |text, indices, copies| {
                // SAFETY: `self` proves AVX2, and nothing here touches memory.
                unsafe {
                    if WIDTH == 4 {
                        copies.copy_from_slice(bytes_of(&_mm_shuffle_epi8(
                            cast(text),
                            pod_read_unaligned(indices),
                        )));
                    } else {
                        let twice = _mm256_broadcastsi128_si256(cast(text));
                        copies.copy_from_slice(bytes_of(&_mm256_shuffle_epi8(
                            twice,
                            pod_read_unaligned(indices),
                        )));
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn convert<const WIDTH: usize>(
        self,
        texts: &[[u8; WIDTH]; GROUP],
        numbers: &mut [u64; GROUP],
    ) -> bool {
        if WIDTH > 8 {
            let (first, second) = (
                self.long_numbers(&texts[..4]),
                self.long_numbers(&texts[4..]),
            );
            *numbers = cast([first.0, second.0]);
            return first.1 & second.1;
        }
        let vector = |at: usize| pod_read_unaligned(&texts.as_flattened()[at..at + 32]);
        let first = self.fours::<WIDTH>(vector(0)).0;
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        *numbers = unsafe {
            let values = match WIDTH {
                4 => _mm256_permute4x64_epi64::<0b11_01_10_00>(first),
                _ => self.eights(first, self.fours::<WIDTH>(vector(32)).0),
            };
            let zero = _mm256_setzero_si256();
            cast([
                _mm256_unpacklo_epi32(values, zero),
                _mm256_unpackhi_epi32(values, zero),
            ])
        };
        true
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
