//! Who wins each Nim case of a batch.
//!
//! The plain way XORs each case's piles, in a loop whose length no CPU can predict. This keeps a
//! running XOR over the whole batch instead, and compares it at the two ends of each case.

use super::output::{Output, WORD_SPACE};
use crate::kernel::{Lanes, Task};

/// The running XOR is kept in this many interleaved parts, so that it takes no shuffles.
const PARTS: usize = 4;

pub(super) struct Winners<'a, 'b> {
    pub(super) numbers: &'a mut [u64],
    pub(super) bounds: &'a [u32],
    pub(super) output: &'a mut Output<'b>,
}

impl Task for Winners<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Lanes) {
        let (start, end) = (
            self.bounds[0] as usize,
            self.bounds[self.bounds.len() - 1] as usize,
        );
        // From here on, the `PARTS` numbers from an index hold the XOR of all that were before it.
        let mut running = [0; PARTS];
        let aligned = start - start % PARTS..(end + PARTS).next_multiple_of(PARTS);
        for group in self.numbers[aligned].as_chunks_mut::<PARTS>().0 {
            let numbers = std::mem::replace(group, running);
            running = std::array::from_fn(|part| running[part] ^ numbers[part]);
        }
        if self.output.words.iter().all(|word| word.len <= 8) {
            self.write::<8>();
        } else {
            self.write::<WORD_SPACE>();
        }
    }
}

impl Winners<'_, '_> {
    #[inline(always)]
    fn write<const WORD: usize>(self) {
        let xor_before = |index: u32| {
            self.numbers[index as usize..][..PARTS]
                .iter()
                .fold(0, |xor, part| xor ^ part)
        };
        let (words, bytes, mut len) =
            (&self.output.words, &mut *self.output.bytes, self.output.len);
        let mut start = self.bounds[0];
        let mut before = xor_before(start);
        for &end in &self.bounds[1..] {
            let (after, count) = (xor_before(end), u64::from(end - start - 1));
            let word = &words[usize::from(before ^ after != count)];
            bytes[len..len + WORD].copy_from_slice(&word.bytes[..WORD]);
            len += word.len;
            (start, before) = (end, after);
        }
        self.output.len = len;
    }
}
