//! The fast path for the winners of Nim.
//!
//! The plain way XORs each case's piles, in a loop whose length no CPU can predict. This keeps a
//! running XOR over many cases instead, and compares it at the two ends of each.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use super::buffer::AnswerBuffer;
use crate::frame::Batch;
use crate::kernel::{INDEXED, Indexed, Lanes, Number};
use crate::scan::{Aligned, Numbers, Width, with_type};

/// The stretch of wide numbers that is XORed at a time.
type Row = [u32; 8];
/// The XOR of the numbers before each bound of 64 cases.
type Sums<N> = [N; 65];

/// The largest size of 64 cases, in bytes, for which a running XOR pays. They then stay in the L1
/// cache.
const SHORT_CASES: usize = 16 << 10;

/// The buffer for a running XOR.
pub(super) type Running = Aligned<u8, INDEXED>;

/// Writes who wins each whole case of a batch.
#[inline(always)]
pub(super) fn write_winners(
    lanes: impl Lanes,
    running: &mut Indexed<u8>,
    numbers: &Numbers,
    batch: &Batch,
    output: &mut AnswerBuffer<'_>,
) {
    let cases = &batch.whole;
    if numbers.width() == Width::U8 {
        let blocks = cases.span().start / 64..=cases.span().end / 64;
        let bytes = &numbers.array().as_chunks().0[blocks.clone()];
        lanes.running_xor(bytes, &mut running.as_chunks_mut().0[blocks]);
    }
    for first in (0..cases.len()).step_by(64) {
        let [starts, ends] = cases.group(first);
        let wins = match numbers.width() {
            Width::U8 => {
                let mut sums = [running[usize::from(starts[0])]; 65];
                sums[1..].copy_from_slice(&lanes.gather(running, ends));
                wins(lanes, &sums, starts, ends)
            }
            width => with_type!(width, N => {
                let sums = wide_sums::<N>(lanes, numbers.array(), starts[0], ends, running);
                wins(lanes, &sums, starts, ends)
            }),
        };
        let len = (cases.len() - first).min(64);
        output.push_winners(batch.first_case + first as u64, wins, len as u32);
    }
}

/// The XOR of the numbers in `range`.
#[inline(always)]
pub(super) fn xor_of(numbers: &Numbers, range: Range<usize>) -> u64 {
    with_type!(numbers.width(), N => xor::<N>(&numbers.array()[range]))
}

#[inline(always)]
fn xor<N: Number>(numbers: &[N]) -> u64 {
    let mut xor = N::zeroed();
    for &number in numbers {
        xor = xor ^ number;
    }
    xor.into()
}

/// A bit for each of 64 cases that is won.
#[inline(always)]
fn wins<N: Number>(lanes: impl Lanes, sums: &Sums<N>, starts: &[u16; 64], ends: &[u16; 64]) -> u64 {
    let mut values = [N::zeroed(); 64];
    for case in 0..64 {
        let count = ends[case].wrapping_sub(starts[case]).wrapping_sub(1);
        values[case] = sums[case] ^ sums[case + 1] ^ N::truncate(count.into());
    }
    lanes.test_bits(&values, N::MAX)
}

/// The XOR of the numbers before `start` and before each of `ends`, for numbers wider than a byte.
#[inline(always)]
fn wide_sums<N: Number>(
    lanes: impl Lanes,
    numbers: &Indexed<N>,
    start: u16,
    ends: &[u16; 64],
    running: &mut Indexed<u8>,
) -> Sums<N> {
    let mut sums = [N::zeroed(); 65];
    // Starting at an aligned number adds the same to every sum.
    let first = start - start % 32;
    let len = usize::from(ends[63] - first) * size_of::<N>();
    if len > SHORT_CASES {
        let mut start = usize::from(start);
        for (case, &end) in ends.iter().enumerate() {
            sums[case + 1] = sums[case] ^ N::truncate(xor(&numbers[start..end.into()]));
            start = end.into();
        }
        return sums;
    }

    // A running XOR of whole rows takes no shuffles. The XOR of the numbers before an offset is
    // then spread over the row's worth of bytes from that offset.
    let len = (len + size_of::<Row>()).next_multiple_of(size_of::<[Row; 8]>());
    let rows = cast_slice::<u8, [Row; 8]>(&cast_slice(&numbers[first.into()..])[..len]);
    let mut sum = Row::default();
    let row_sums = cast_slice_mut::<u8, [Row; 8]>(&mut running[..len]);
    for (rows, sums) in rows.iter().zip(row_sums) {
        for at in 0..8 {
            let row = rows[at];
            sums[at] = sum;
            sum = std::array::from_fn(|word| sum[word] ^ row[word]);
        }
    }
    let mut offsets = [0; 64];
    let mut words = [0; 64];
    let offset_of = |at: u16| at.wrapping_sub(first).wrapping_mul(size_of::<N>() as u16);
    for case in 0..64 {
        offsets[case] = offset_of(ends[case]);
    }
    // In runs of 16, so that the compiler unrolls the inner loop.
    let runs = words.as_chunks_mut::<16>().0.iter_mut();
    for (words, offsets) in runs.zip(offsets.as_chunks::<16>().0) {
        for at in 0..16 {
            words[at] = xor_of_row(lanes, running, offsets[at]);
        }
    }
    sums[0] = xor_of_word(xor_of_row(lanes, running, offset_of(start)));
    for case in 0..64 {
        sums[case + 1] = xor_of_word(words[case]);
    }
    sums
}

/// The XOR of the four words of the row that starts at `offset`.
#[inline(always)]
fn xor_of_row(lanes: impl Lanes, bytes: &Indexed<u8>, offset: u16) -> u64 {
    let row: [u64; 4] = pod_read_unaligned(&bytes[offset.into()..][..size_of::<Row>()]);
    row.into_iter()
        .fold(0, |xor, word| lanes.keep_scalar(xor ^ word))
}

/// The XOR of the `N`s in a word.
#[inline(always)]
fn xor_of_word<N: Number>(mut word: u64) -> N {
    for half in (size_of::<N>().ilog2()..3).rev() {
        word ^= word >> (8 << half);
    }
    N::truncate(word)
}
