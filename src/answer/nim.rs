//! Who wins each Nim case of a batch.
//!
//! The plain way XORs each case's piles, in a loop whose length no CPU can predict. This keeps a
//! running XOR over the whole batch instead, and compares it at the two ends of each case.

use super::output::{Output, Padded};
use crate::kernel::{Lanes, Task};
use crate::scan::Numbers;

/// The running XOR is kept in this many interleaved parts, so that it takes no shuffles.
const PARTS: usize = 4;
/// The cases whose words are looked up and written together.
const AT_ONCE: usize = 4;
/// The longest line for a win or a loss that this path takes.
pub(super) const LONGEST_WORD: usize = 8;

/// The text for each pattern of wins among [`AT_ONCE`] cases, with the first case highest.
pub(super) struct Patterns([Padded<{ AT_ONCE * LONGEST_WORD }>; 1 << AT_ONCE]);

impl Patterns {
    pub(super) fn new(win: &str, loss: &str) -> Patterns {
        Patterns(std::array::from_fn(|wins| {
            let lines: [_; AT_ONCE] = std::array::from_fn(|case| {
                [
                    if wins << case & 1 << (AT_ONCE - 1) != 0 {
                        win
                    } else {
                        loss
                    },
                    "\n",
                ]
            });
            Padded::join(lines.as_flattened())
        }))
    }
}

pub(super) struct Winners<'a, 'b> {
    pub(super) patterns: &'a Patterns,
    pub(super) numbers: &'a mut Numbers,
    pub(super) bounds: &'a [u16],
    pub(super) output: &'a mut Output<'b>,
}

impl Task for Winners<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Lanes) {
        let Winners {
            patterns,
            numbers,
            bounds,
            output,
        } = self;
        let (mut start, end) = (
            usize::from(bounds[0]),
            usize::from(bounds[bounds.len() - 1]),
        );
        // From here on, the `PARTS` numbers from an index hold the XOR of all that were before it.
        let mut running = [0; PARTS];
        for group in numbers[start - start % PARTS..(end + PARTS).next_multiple_of(PARTS)]
            .as_chunks_mut::<PARTS>()
            .0
        {
            let numbers = std::mem::replace(group, running);
            running = std::array::from_fn(|part| running[part] ^ numbers[part]);
        }

        let xor_before = |index: usize| {
            numbers[index..index + PARTS]
                .iter()
                .fold(0, |xor, part| xor ^ part)
        };
        let mut before = xor_before(start);
        let mut is_won = |end: u16| {
            let end = usize::from(end);
            let (after, count) = (xor_before(end), (end - start - 1) as u64);
            let wins = before ^ after != count;
            (start, before) = (end, after);
            wins
        };
        let (groups, rest) = bounds[1..].as_chunks::<AT_ONCE>();
        let (bytes, mut len) = (&mut *output.bytes, output.len);
        for group in groups {
            let text = &patterns.0[group
                .iter()
                .fold(0, |wins, &end| 2 * wins + usize::from(is_won(end)))];
            bytes[len..][..text.bytes.len()].copy_from_slice(&text.bytes);
            len += text.len;
        }
        output.len = len;
        rest.iter().for_each(|&end| output.put_winner(is_won(end)));
    }
}
