//! The kernel for x86-64 CPUs with AVX2 and BMI2. Its plain twin is the portable kernel.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::sync::LazyLock;

use bytemuck::{bytes_of, cast, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::copy::{self, ConvertByCopy, GROUP, PaddedBlock};
use super::portable::Portable;
use super::{
    BLOCK_GROUP, Block, Classes, Ends, GroupMasks, Indexed, Lanes, LineStarts, Number, Piece,
    Scratch, Slots, lanes,
};

/// Proof that the CPU has every feature that this file uses: only `detect` makes one.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Avx2 {
    has_fast_pext: bool,
}

impl Avx2 {
    pub(super) fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        // Asking the CPU is slow in a virtual machine.
        static HAS_FAST_PEXT: LazyLock<bool> = LazyLock::new(|| {
            // SAFETY: every x86-64 CPU has these two leaves.
            #[allow(unused_unsafe, reason = "older compilers need it")]
            let (vendor, signature) = unsafe { (__cpuid(0), __cpuid(1).eax) };
            has_fast_pext(bytes_of(&[vendor.ebx, vendor.edx, vendor.ecx]), signature)
        });
        present.then(|| Avx2 {
            has_fast_pext: *HAS_FAST_PEXT,
        })
    }

    /// The top bit of each byte.
    #[inline(always)]
    fn mask(self, low: __m256i, high: __m256i) -> u64 {
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        let (low, high) = unsafe { (_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)) };
        // Otherwise LLVM joins the halves as a vector of 64 bits, a byte at a time.
        u64::from(low as u32) | opaque((high as u32).into()) << 32
    }

    /// Converts the digits that each text of `WIDTH` bytes (4, 8 or 16) ends with, into values of
    /// four digits each, with the last four first. The second result has all ones for each 8 bytes
    /// that are all digits.
    #[inline(always)]
    fn fours<const WIDTH: usize>(self, texts: __m256i) -> (__m256i, __m256i) {
        let reverse: [u8; 32] = std::array::from_fn(|at| ((at % 16) ^ (WIDTH - 1)) as u8);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            // With the bytes reversed, subtracting 1 from the mask of separators borrows through
            // the number's own digits and stops at its separator. The separators themselves
            // saturate to 0. For the text "7 52":
            //
            // ```text
            // reversed      '2' '5' ' ' '7'
            // separators    00  00  FF  00
            // minus 1       FF  FF  FE  00
            // digits        2   5   0   0
            // ```
            let texts = _mm256_shuffle_epi8(texts, cast(reverse));
            let zero_digit = _mm256_set1_epi8(b'0' as i8);
            let minus_one = _mm256_set1_epi8(-1);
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

    /// A mask with all ones in each byte that is a digit.
    #[inline(always)]
    fn digits(self, bytes: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            // Moves the digits to the top of the signed range, where one comparison finds them.
            let moved = _mm256_add_epi8(bytes, _mm256_set1_epi8(i8::MAX - b'9' as i8));
            _mm256_cmpgt_epi8(moved, _mm256_set1_epi8(i8::MAX - 10))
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

    /// Undoes the order in which packing takes the halves of two vectors.
    #[inline(always)]
    fn in_order(self, packed: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(packed) }
    }

    /// For each of 32 numbers, a byte of all ones if it has none of `bits`.
    #[inline(always)]
    fn test_no_bits<N: Number>(self, numbers: &[N], bits: N) -> __m256i {
        let bits = load(&[bits; 32], 0);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let mut flags = [bits; 8];
            let zero = _mm256_setzero_si256();
            for (index, flags) in flags[..size_of::<N>()].iter_mut().enumerate() {
                let masked = _mm256_and_si256(load(numbers, index), bits);
                *flags = match size_of::<N>() {
                    1 => _mm256_cmpeq_epi8(masked, zero),
                    2 => _mm256_cmpeq_epi16(masked, zero),
                    4 => _mm256_cmpeq_epi32(masked, zero),
                    _ => _mm256_cmpeq_epi64(masked, zero),
                };
            }
            // Each round halves the bytes of a flag.
            for round in (0..size_of::<N>().ilog2()).rev() {
                for index in 0..1 << round {
                    flags[index] =
                        self.in_order(_mm256_packs_epi16(flags[2 * index], flags[2 * index + 1]));
                }
            }
            flags[0]
        }
    }
}

/// Whether the CPU's `pext` is fast. Before Zen 3, which is family 0x19, AMD's CPUs take some
/// cycles for each bit of the mask.
fn has_fast_pext(vendor: &[u8], signature: u32) -> bool {
    let family = (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
    !matches!(vendor, b"AuthenticAMD" | b"HygonGenuine") || family >= 0x19
}

/// Keeps LLVM from knowing where a value comes from.
#[inline(always)]
pub(super) fn opaque(mut value: u64) -> u64 {
    // SAFETY: the assembly is empty.
    unsafe {
        std::arch::asm!("/* {} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags))
    };
    value
}

/// The vector with this index.
#[inline(always)]
fn load<N: Number>(numbers: &[N], index: usize) -> __m256i {
    pod_read_unaligned(&cast_slice(numbers)[32 * index..][..32])
}

#[inline(always)]
fn store<N: Number>(vector: __m256i, numbers: &mut [N], index: usize) {
    cast_slice_mut(numbers)[32 * index..][..32].copy_from_slice(bytes_of(&vector));
}

impl Lanes for Avx2 {
    fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn with_features<T>(lanes: Avx2, work: impl FnOnce(Avx2) -> T) -> T {
            work(lanes)
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { with_features(self, work) }
    }

    #[inline(always)]
    fn classify(self, block: &Block) -> Classes {
        let [low, high]: [__m256i; 2] = cast(*block);
        let returns = cast([b'\r'; 32]);
        let feeds = cast([b'\n'; 32]);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            Classes {
                digits: self.mask(self.digits(low), self.digits(high)),
                feeds: self.mask(
                    _mm256_cmpeq_epi8(low, feeds),
                    _mm256_cmpeq_epi8(high, feeds),
                ),
                returns: self.mask(
                    _mm256_cmpeq_epi8(low, returns),
                    _mm256_cmpeq_epi8(high, returns),
                ),
            }
        }
    }

    #[inline(always)]
    fn is_ordinary(self, blocks: &[Block]) -> bool {
        // A blank is the one byte that its low four bits look up here.
        const BLANKS: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\n\x0B\x0C\r\0\0";
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let mut ordinary = _mm256_set1_epi8(-1);
            for &bytes in blocks.as_flattened().as_chunks::<32>().0 {
                let bytes = cast(bytes);
                let blanks =
                    _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(cast([BLANKS; 2]), bytes));
                ordinary = _mm256_and_si256(ordinary, _mm256_or_si256(self.digits(bytes), blanks));
            }
            _mm256_movemask_epi8(ordinary) == -1
        }
    }

    #[inline(always)]
    fn classify_group<const SEES_CR: bool>(
        self,
        blocks: &[Block; BLOCK_GROUP],
        masks: GroupMasks<'_>,
    ) -> bool {
        // A blank is the one byte that its low four bits look up here.
        let mut blanks = *b" \0\0\0\0\0\0\0\0\t\n\0\0\0\0\0";
        blanks[usize::from(b'\r')] = if SEES_CR { b'\r' } else { 0 };
        let halves = |words| cast_slice_mut::<u64, i32>(words);
        let digits = halves(masks.digits);
        let feeds = halves(masks.feeds);
        let returns = halves(masks.returns);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let mut ordinary = _mm256_set1_epi8(-1);
            for half in 0..2 * BLOCK_GROUP {
                let bytes = load(blocks.as_flattened(), half);
                let is_digit = self.digits(bytes);
                let is_blank =
                    _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(cast([blanks; 2]), bytes));
                ordinary = _mm256_and_si256(ordinary, _mm256_or_si256(is_digit, is_blank));
                digits[half] = _mm256_movemask_epi8(is_digit);
                feeds[half] = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, cast([b'\n'; 32])));
                if SEES_CR {
                    returns[half] =
                        _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, cast([b'\r'; 32])));
                }
            }
            _mm256_movemask_epi8(ordinary) == -1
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

    #[inline(always)]
    fn keep_scalar(self, value: u64) -> u64 {
        opaque(value)
    }

    #[inline(always)]
    fn compress(self, bits: u64, mask: u64) -> u64 {
        if !self.has_fast_pext {
            return Portable.compress(bits, mask);
        }
        // SAFETY: `self` proves BMI2.
        unsafe { _pext_u64(bits, mask) }
    }

    #[inline(always)]
    fn running_xor(self, bytes: &[Block], sums: &mut [Block]) {
        let sums = sums.as_flattened_mut().as_chunks_mut::<32>().0;
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let mut running = _mm256_setzero_si256();
            for (&own, sums) in bytes.as_flattened().as_chunks::<32>().0.iter().zip(sums) {
                // First within each half, and then from the low half to the high one.
                let own = cast(own);
                let mut within = _mm256_xor_si256(own, _mm256_bslli_epi128::<1>(own));
                within = _mm256_xor_si256(within, _mm256_bslli_epi128::<2>(within));
                within = _mm256_xor_si256(within, _mm256_bslli_epi128::<4>(within));
                within = _mm256_xor_si256(within, _mm256_bslli_epi128::<8>(within));
                let totals = _mm256_shuffle_epi8(within, _mm256_set1_epi8(15));
                let swapped = _mm256_permute2x128_si256::<1>(totals, totals);
                let carried = _mm256_blend_epi32::<0x0F>(swapped, _mm256_setzero_si256());
                let before = _mm256_xor_si256(_mm256_xor_si256(within, own), carried);
                *sums = cast(_mm256_xor_si256(running, before));
                running = _mm256_xor_si256(running, _mm256_xor_si256(totals, swapped));
            }
        }
    }

    #[inline(always)]
    fn union(self, start: [u64; 8], bytes: &Indexed<u8>, offsets: &[[u16; 4]]) -> [u64; 8] {
        lanes::union::<__m256i, 2>(
            start,
            bytes,
            offsets,
            #[inline(always)]
            // SAFETY: `self` proves AVX2, and nothing here touches memory.
            |left, right| unsafe { _mm256_or_si256(left, right) },
        )
    }

    #[inline(always)]
    fn test_bits<N: Number>(self, numbers: &[N; 64], bits: N) -> u64 {
        !self.mask(
            self.test_no_bits(&numbers[..32], bits),
            self.test_no_bits(&numbers[32..], bits),
        )
    }
}

impl ConvertByCopy for Avx2 {
    #[inline(always)]
    fn compress_line_starts(self, ends: Ends<'_>, line_starts: &mut LineStarts) {
        // One test for the whole loop.
        if self.has_fast_pext {
            copy::compress_line_starts(self, ends, line_starts)
        } else {
            copy::compress_line_starts(Portable, ends, line_starts)
        }
    }

    #[inline(always)]
    fn copy<const WIDTH: usize>(
        self,
        padded: &PaddedBlock,
        ends: &u64,
        expected_per_block: usize,
        slots: &mut [[u8; WIDTH]],
    ) {
        if WIDTH > 4 {
            return copy::one_by_one(padded, *ends, expected_per_block, slots);
        }
        copy::by_shuffles(
            padded,
            ends,
            slots,
            #[inline(always)]
            |text, indices, copies| {
                // SAFETY: `self` proves AVX2, and nothing here touches memory.
                unsafe {
                    if WIDTH == 2 {
                        let indices = _mm_cvtsi64_si128(pod_read_unaligned(indices));
                        copies.copy_from_slice(
                            &bytes_of(&_mm_shuffle_epi8(cast(text), indices))[..8],
                        );
                    } else {
                        let copied = _mm_shuffle_epi8(cast(text), pod_read_unaligned(indices));
                        copies.copy_from_slice(bytes_of(&copied));
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn convert_group<N: Number, const WIDTH: usize>(
        self,
        texts: &[[u8; WIDTH]; GROUP],
        numbers: &mut [N; GROUP],
    ) -> bool {
        let bytes = texts.as_flattened();
        let mut fits = true;
        if WIDTH == 2 {
            // SAFETY: `self` proves AVX2, and nothing here touches memory.
            let values = unsafe {
                let digits = _mm256_subs_epu8(load(bytes, 0), _mm256_set1_epi8(b'0' as i8));
                let values = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
                self.in_order(_mm256_packus_epi16(values, values))
            };
            cast_slice_mut(numbers).copy_from_slice(&bytes_of(&values)[..GROUP]);
        }
        for index in 0..size_of_val(numbers) / 32 {
            let vector = if WIDTH > 8 {
                let (vector, all_fit) = self.long_numbers(&texts[4 * index..][..4]);
                fits &= all_fit;
                vector
            } else {
                let (first, _) = self.fours::<WIDTH>(load(bytes, 2 * index));
                let (second, _) = self.fours::<WIDTH>(load(bytes, 2 * index + 1));
                self.in_order(match WIDTH {
                    // SAFETY: `self` proves AVX2, and nothing here touches memory.
                    4 => unsafe { _mm256_packus_epi32(first, second) },
                    _ => self.eights(first, second),
                })
            };
            store(vector, numbers, index);
        }
        fits
    }
}

#[cfg(test)]
mod tests;
