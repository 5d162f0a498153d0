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

    pub(crate) fn begin_case(&mut self, piles: u64) {
        self.piles(&[piles]);
        if self.layout == Layout::TwoLines {
            self.end_line();
        }
    }

    /// Writes each number with a space after it.
    #[inline]
    pub(crate) fn piles(&mut self, numbers: &[u64]) {
        let needed = self.len + numbers.len() * WIDEST;
        if self.bytes.len() < needed {
            self.bytes.resize(needed, 0);
        }
        let (bytes, mut len) = (&mut self.bytes[..], self.len);
        for &number in numbers {
            let room: &mut [u8; WIDEST] = bytes[len..].first_chunk_mut().expect("room was made");
            let digits = write_number(number, room);
            room[digits] = b' ';
            len += digits + 1;
        }
        self.len = len;
    }

    /// Turns the last space into a line feed.
    pub(crate) fn end_line(&mut self) {
        self.bytes[self.len - 1] = b'\n';
    }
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

/// Returns the number of digits. Up to eight take no branch on their length, unlike `itoa`'s.
#[inline(always)]
fn write_number(number: u64, room: &mut [u8; WIDEST]) -> usize {
    if number >= 100_000_000 {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(number).as_bytes();
        room[..digits.len()].copy_from_slice(digits);
        return digits.len();
    }
    let four = |part: u32| u64::from(u32::from_le_bytes(FOUR_DIGITS[part as usize]));
    let digits = four(number as u32 / 10_000) | four(number as u32 % 10_000) << 32;
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    room[..8]
        .copy_from_slice(&(digits >> (8 * zeros) | u64::from_le_bytes([b'0'; 8])).to_le_bytes());
    8 - zeros as usize
}
