//! The judge's answer to each stones case of a batch.
//!
//! A move depends only on which piles are odd and which are empty. Those are found for the whole
//! batch at once, as bits, so that each case takes a few table lookups and no loop.

use super::Answer;
use super::output::{Output, Padded};
use crate::bits::Bits;
use crate::frame::Batch;
use crate::game::Rules;
use crate::game::stones::{PAIR_BASE, TABLED_PILES, tabled_move};
use crate::kernel::{Lanes, Task};
use crate::problem::Report;

/// Room for `Game ` and all but the last two digits of a case's number.
const LABEL_SPACE: usize = 32;
/// Exceeds the length of a hundred answers.
const HUNDRED_SPACE: usize = 4096;
const LINE_SPACE: usize = 64;
/// The room that the output must have to spare.
pub(super) const SLACK: usize = HUNDRED_SPACE + LINE_SPACE;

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

/// `j k` and a line feed, for each packed pair, with their length in the last byte.
static PAIRS: [[u8; 8]; PAIR_BASE * PAIR_BASE] = {
    let mut texts = [[0; 8]; PAIR_BASE * PAIR_BASE];
    let mut pair = 0;
    while pair < texts.len() {
        append(&mut texts[pair], pair / PAIR_BASE, b' ');
        append(&mut texts[pair], pair % PAIR_BASE, b'\n');
        pair += 1;
    }
    texts
};

const fn append(text: &mut [u8; 8], index: usize, after: u8) {
    let mut len = text[7] as usize;
    if index >= 10 {
        text[len] = b'0' + index as u8 / 10;
        len += 1;
    }
    (text[len], text[len + 1], text[7]) = (b'0' + index as u8 % 10, after, len as u8 + 2);
}

pub(super) struct Scratch {
    odd: Bits,
    nonempty: Bits,
}

impl Scratch {
    pub(super) fn new() -> Scratch {
        Scratch {
            odd: Bits::new(),
            nonempty: Bits::new(),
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
    bounds: &[u16],
    output: &mut Output<'_>,
) -> usize {
    let label = Padded::<LABEL_SPACE>::join(&["Game ", itoa::Buffer::new().format(case / 100)]);
    let label_len = label.len % LABEL_SPACE;
    // With the room checked once, and offsets that plainly fit it, the loop checks no bounds.
    let bytes: &mut [u8; SLACK] = output.bytes[output.len..]
        .first_chunk_mut()
        .expect("the output has slack");
    let (mut len, mut answered, mut start) = (0, 0, usize::from(bounds[0]));
    for (&end, label_end) in bounds[1..].iter().zip(&LABEL_ENDS[(case % 100) as usize..]) {
        let (first, end) = (start + 1, usize::from(end));
        if end - first > TABLED_PILES {
            break;
        }
        let line = &mut bytes[len % HUNDRED_SPACE..][..LINE_SPACE];
        line[..LABEL_SPACE].copy_from_slice(&label.bytes);
        let line = &mut line[label_len..];
        line[..4].copy_from_slice(label_end);
        let move_len = match tabled_move(end - first, odd.window(first), nonempty.window(first)) {
            Some((from, pair)) => {
                // `from` and its space are how the pair `from 0` starts.
                let (from_len, pair) = (2 + usize::from(from >= 10), &PAIRS[pair % PAIRS.len()]);
                line[4..12].copy_from_slice(&PAIRS[from % PAIR_BASE * PAIR_BASE]);
                line[4 + from_len..][..8].copy_from_slice(pair);
                from_len + usize::from(pair[7])
            }
            None => {
                line[4..13].copy_from_slice(b"-1 -1 -1\n");
                9
            }
        };
        len += label_len + 4 + move_len;
        (answered, start) = (answered + 1, end);
    }
    output.len += len;
    answered
}
