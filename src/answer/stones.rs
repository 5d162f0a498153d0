//! The judge's answer to each stones case of a batch.
//!
//! A move depends only on which piles are odd and which are empty. Those are found for the whole
//! batch at once, as bits, so that each case takes a few table lookups and no loop.

use super::Answer;
use super::output::{Output, Padded};
use crate::bits::Bits;
use crate::frame::Batch;
use crate::game::Rules;
use crate::game::stones::{TABLED_PILES, tabled_move};
use crate::kernel::{Lanes, Task};
use crate::problem::Report;

/// Room for `Game ` and all but the last two digits of a case's number.
const LABEL_SPACE: usize = 24;
const LINE_SPACE: usize = 64;

/// `00: ` to `99: `.
static LABEL_ENDS: [[u8; 4]; 100] = {
    let mut ends = [*b"00: "; 100];
    let mut number = 0;
    while number < 100 {
        ends[number][0] += number as u8 / 10;
        ends[number][1] += number as u8 % 10;
        number += 1;
    }
    ends
};

/// A pile's index and a space, with their length in the last byte.
static INDICES: [[u8; 4]; 32] = {
    let mut texts = [[0; 4]; 32];
    let mut index = 0;
    while index < 32 {
        let (tens, units) = (b'0' + index / 10, b'0' + index % 10);
        texts[index as usize] = if index < 10 {
            [units, b' ', 0, 2]
        } else {
            [tens, units, b' ', 3]
        };
        index += 1;
    }
    texts
};

pub(super) struct Scratch {
    odd: Bits,
    nonempty: Bits,
}

impl Scratch {
    pub(super) fn new(most_numbers: usize) -> Scratch {
        Scratch {
            odd: Bits::with_capacity(most_numbers),
            nonempty: Bits::with_capacity(most_numbers),
        }
    }
}

pub(super) struct Moves<'a, 'b> {
    pub(super) scratch: &'a mut Scratch,
    pub(super) rules: &'a dyn Rules,
    pub(super) numbers: &'a [u64],
    pub(super) batch: &'a Batch,
    pub(super) output: &'a mut Output<'b>,
}

impl Task for Moves<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run(self, lanes: impl Lanes) {
        let Moves {
            scratch: Scratch { odd, nonempty },
            rules,
            numbers,
            batch,
            output,
        } = self;
        let mut bounds = batch.bounds();
        let end = bounds[bounds.len() - 1] as usize;
        for (index, group) in numbers[..end.next_multiple_of(64)]
            .as_chunks()
            .0
            .iter()
            .enumerate()
        {
            let (odd_bits, nonempty_bits) = lanes.odd_and_nonzero(group);
            odd.set_word(index, odd_bits);
            nonempty.set_word(index, nonempty_bits);
        }

        let mut case = batch.first_case;
        while let &[start, end, ..] = bounds {
            let piles = &numbers[start as usize + 1..end as usize];
            let answered = if case < 100 || piles.len() > TABLED_PILES {
                output.push(case, Answer::of(Report::Move, rules, piles));
                1
            } else {
                write_hundred(odd, nonempty, case, bounds, output)
            };
            case += answered as u64;
            bounds = &bounds[answered..];
        }
    }
}

/// Answers judge-sized cases while their numbers share all but the last two digits. Gives how many.
#[inline(always)]
fn write_hundred(
    odd: &Bits,
    nonempty: &Bits,
    case: u64,
    bounds: &[u32],
    output: &mut Output<'_>,
) -> usize {
    let label = Padded::<LABEL_SPACE>::join(&["Game ", itoa::Buffer::new().format(case / 100)]);
    let (bytes, mut len) = (&mut *output.bytes, output.len);
    let mut answered = 0;
    for (pair, label_end) in bounds.windows(2).zip(&LABEL_ENDS[(case % 100) as usize..]) {
        let first = pair[0] as usize + 1;
        let piles = pair[1] as usize - first;
        if piles > TABLED_PILES {
            break;
        }
        let line: &mut [u8; LINE_SPACE] = bytes[len..]
            .first_chunk_mut()
            .expect("the output is padded");
        line[..LABEL_SPACE].copy_from_slice(&label.bytes);
        let mut at = label.len.min(LABEL_SPACE);
        line[at..at + 4].copy_from_slice(label_end);
        at += 4;
        match tabled_move(piles, odd.window(first), nonempty.window(first)) {
            Some(indices) => {
                for index in indices {
                    let text = &INDICES[index % 32];
                    line[at..at + 4].copy_from_slice(text);
                    at += usize::from(text[3] % 4);
                }
                line[at - 1] = b'\n';
            }
            None => {
                line[at..at + 9].copy_from_slice(b"-1 -1 -1\n");
                at += 9;
            }
        }
        len += at;
        answered += 1;
    }
    output.len = len;
    answered
}
