//! Writes cases in the judge's exact layout.

use crate::problem::{Framing, Layout, Problem};

/// The most bytes that a number and its separator take.
const WIDEST: usize = 21;

/// An input, or a stretch of one, as text.
pub(crate) struct InputText {
    framing: Framing,
    layout: Layout,
    /// Only the first `len` are text. The rest is room that need not be cleared again.
    bytes: Vec<u8>,
    len: usize,
}

impl InputText {
    pub(crate) fn new(problem: &Problem) -> InputText {
        InputText {
            framing: problem.framing,
            layout: problem.layout,
            bytes: Vec::new(),
            len: 0,
        }
    }

    pub(crate) fn of(problem: &Problem, cases: &[Vec<u64>]) -> InputText {
        let mut text = InputText::new(problem);
        text.begin_input(cases.len() as u64);
        cases.iter().for_each(|piles| text.case(piles));
        text.end_input();
        text
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    pub(crate) fn begin_input(&mut self, cases: u64) {
        if self.framing == Framing::Count {
            self.piles(&[cases]);
            self.end_line();
        }
    }

    pub(crate) fn end_input(&mut self) {
        if self.framing == Framing::Zero {
            self.piles(&[0]);
            self.end_line();
        }
    }

    pub(crate) fn case(&mut self, piles: &[u64]) {
        self.begin_case(piles.len() as u64);
        self.piles(piles);
        self.end_line();
    }

    #[inline(always)]
    pub(crate) fn begin_case(&mut self, piles: u64) {
        self.piles(&[piles]);
        if self.layout == Layout::TwoLines {
            self.end_line();
        }
    }

    /// Writes each number with a space after it.
    #[inline(always)]
    pub(crate) fn piles(&mut self, numbers: &[u64]) {
        let needed = self.len + numbers.len() * WIDEST;
        if self.bytes.len() < needed {
            self.bytes.resize(needed, 0);
        }
        let room = &mut self.bytes[self.len..];
        self.len += if numbers.iter().fold(0, |any, number| any | number) < SHORT.len() as u64 {
            write_each(numbers, room, write_short)
        } else {
            write_each(numbers, room, write_number)
        };
    }

    /// Turns the last space into a line feed.
    pub(crate) fn end_line(&mut self) {
        self.bytes[self.len - 1] = b'\n';
    }
}

/// Returns the bytes written.
#[inline(always)]
fn write_each(
    numbers: &[u64],
    room: &mut [u8],
    write: impl Fn(u64, &mut [u8; WIDEST]) -> usize,
) -> usize {
    numbers.iter().fold(0, |len, &number| {
        len + write(
            number,
            room[len..].first_chunk_mut().expect("room was made"),
        )
    })
}

/// Each short number and a space, with their length in the last byte.
static SHORT: [[u8; 8]; 1024] = {
    let mut table = [[b' '; 8]; 1024];
    let mut number = 0;
    while number < table.len() {
        let (digits, mut at) = ((number | 1).ilog10() as usize + 1, 0);
        while at < digits {
            table[number][at] = b'0' + FOUR_DIGITS[number][4 - digits + at];
            at += 1;
        }
        table[number][7] = digits as u8 + 1;
        number += 1;
    }
    table
};

#[inline(always)]
fn write_short(number: u64, room: &mut [u8; WIDEST]) -> usize {
    let text = &SHORT[number as usize % SHORT.len()];
    room[..8].copy_from_slice(text);
    text[7].into()
}

/// The digits of each number below 10,000, with leading zeros, as values from 0 to 9.
static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let mut table = [[0; 4]; 10_000];
    let mut number = 0;
    while number < 10_000 {
        table[number] = [
            (number / 1000) as u8,
            (number / 100 % 10) as u8,
            (number / 10 % 10) as u8,
            (number % 10) as u8,
        ];
        number += 1;
    }
    table
};

/// Returns the bytes written, with the space. Up to eight digits take no branch on their length,
/// unlike `itoa`'s.
#[inline(always)]
fn write_number(number: u64, room: &mut [u8; WIDEST]) -> usize {
    if number >= 100_000_000 {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(number).as_bytes();
        room[..digits.len()].copy_from_slice(digits);
        room[digits.len()] = b' ';
        return digits.len() + 1;
    }
    let four = |part: u32| u64::from(u32::from_le_bytes(FOUR_DIGITS[part as usize]));
    let digits = four(number as u32 / 10_000) | four(number as u32 % 10_000) << 32;
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    room[..8]
        .copy_from_slice(&(digits >> (8 * zeros) | u64::from_le_bytes([b'0'; 8])).to_le_bytes());
    let digits = 8 - zeros as usize;
    room[digits] = b' ';
    digits + 1
}
