//! Builds an input: its text in the judge's exact layout, and a tally of what it holds.

use std::io::{self, Write};

use crate::format::{FieldId, FieldType, Framing, Item, Layout, Part, Shape};
use crate::problem::Problem;
use crate::text::plural;

/// A builder of an input, or of a stretch of one, to which cases are added one at a time.
pub(crate) struct InputBuilder<'a> {
    /// The cases' text, with no count before it and no terminator after it.
    pub(crate) text: InputText<'a>,
    pub(crate) tally: Tally<'a>,
}

impl<'a> InputBuilder<'a> {
    pub(crate) fn new(problem: &'a Problem) -> InputBuilder<'a> {
        InputBuilder {
            text: InputText::new(problem),
            tally: Tally::new(problem),
        }
    }

    /// Adds a case. `wins` says whether the first player wins it, if that is known.
    #[inline]
    pub(crate) fn push(&mut self, case: &[u64], wins: Option<bool>) {
        self.text.case(case);
        self.tally.add(case, wins);
    }

    /// The whole input, with its count or its terminator. No text may have been flushed.
    pub(crate) fn finish(mut self) -> Vec<u8> {
        let mut head = InputText::new(self.tally.problem);
        head.begin_input(self.tally.cases);
        self.text.end_input();
        [head.bytes(), self.text.bytes()].concat()
    }

    /// The size of the cases so far, with those that have been flushed.
    #[inline]
    pub(super) fn bytes(&self) -> u64 {
        self.tally.bytes + self.text.len as u64
    }

    /// Moves the text to `writer`, if it has at least `min_len` bytes.
    #[inline]
    pub(super) fn flush(&mut self, min_len: usize, writer: &mut dyn Write) -> io::Result<()> {
        if self.text.len >= min_len {
            writer.write_all(self.text.bytes())?;
            self.tally.bytes = self.bytes();
            self.text.clear();
        }
        Ok(())
    }
}

/// The counts and sums of some cases, which are needed for the judge's limits and for the balance
/// of outcomes.
#[derive(Clone)]
pub(crate) struct Tally<'a> {
    problem: &'a Problem,
    pub(crate) cases: u64,
    /// How many bytes of their text have been written out.
    pub(super) bytes: u64,
    pub(crate) outcomes: Outcomes,
    /// The sum of each field. It is empty if no field has a total, so that nothing is added up.
    pub(super) sums: Vec<u128>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(problem: &'a Problem) -> Tally<'a> {
        let (fields, has_total) = (&problem.limits.fields, problem.limits.has_total());
        Tally {
            problem,
            cases: 0,
            bytes: 0,
            outcomes: Outcomes::default(),
            sums: vec![0; if has_total { fields.len() } else { 0 }],
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, case: &[u64], wins: Option<bool>) {
        self.cases += 1;
        if !self.sums.is_empty() {
            self.add_sums(case);
        }
        if let Some(wins) = wins {
            self.outcomes.add(wins);
        }
    }

    fn add_sums(&mut self, case: &[u64]) {
        for (run, range) in self.problem.layout.runs(case) {
            self.sums[run.field] += case[range].iter().copied().map(u128::from).sum::<u128>();
        }
    }

    pub(super) fn merge(&mut self, other: &Tally<'_>) {
        self.cases += other.cases;
        self.bytes += other.bytes;
        self.outcomes.merge(other.outcomes);
        for (sum, other) in self.sums.iter_mut().zip(&other.sums) {
            *sum += other;
        }
    }

    /// Whether every field would keep to its total with one more case.
    pub(crate) fn has_room_for(&self, case: &[u64]) -> bool {
        let mut with_case = self.clone();
        with_case.add(case, None);
        with_case.exceeded().is_none()
    }

    /// The first field that adds up to more than its total.
    fn exceeded(&self) -> Option<FieldId> {
        let mut sums = self.sums.iter().zip(&self.problem.limits.fields);
        sums.position(|(&sum, limit)| limit.total.is_some_and(|total| sum > total.into()))
    }

    /// A sentence about the judge's limit on a whole input that these cases break, if they break one.
    pub(super) fn broken_limit(&self) -> Option<String> {
        let (problem, min) = (self.problem, self.problem.min_cases());
        if let Some(max) = problem.max_cases().filter(|&max| self.cases > max) {
            return Some(format!("the judge allows only {}", plural(max, "case")));
        }
        if self.cases < min {
            return Some(format!("the judge demands at least {min} cases"));
        }
        let field = self.exceeded()?;
        let name = problem.layout.name(field);
        let max = problem.limits.fields[field].total?;
        Some(format!("the judge allows `{name}` to add up to only {max}"))
    }
}

/// How many cases the first player wins, and how many they lose.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcomes {
    pub(crate) wins: u64,
    pub(crate) losses: u64,
}

impl Outcomes {
    pub(crate) fn add(&mut self, wins: bool) {
        self.wins += u64::from(wins);
        self.losses += u64::from(!wins);
    }

    pub(crate) fn merge(&mut self, other: Outcomes) {
        self.wins += other.wins;
        self.losses += other.losses;
    }
}

/// The maximum number of bytes that a number and its separator take.
pub(crate) const NUMBER_SPACE: usize = 21;
/// The numbers below this are written from a table.
const SHORT_NUMBERS: u64 = 1024;
/// The smallest number that has more than eight digits.
pub(super) const EIGHT_DIGITS: u64 = 100_000_000;
/// The bits that turn eight bytes from 0 to 9 into ASCII digits.
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The text of an input, or of a stretch of one, in the judge's exact layout.
pub(crate) struct InputText<'a> {
    framing: Framing,
    layout: &'a Layout,
    /// Whether a case is one line of numbers, apart from any line feed after its count.
    is_flat: bool,
    count_has_own_line: bool,
    /// An upper bound on every number, if one is known. Without it, the numbers are looked at first
    /// to choose how to write them.
    pub(super) ceiling: Option<u64>,
    /// The buffer. Its first `len` bytes are text, and the rest is spare room.
    bytes: Vec<u8>,
    len: usize,
}

impl<'a> InputText<'a> {
    pub(crate) fn new(problem: &'a Problem) -> InputText<'a> {
        let layout = &problem.layout;
        let is_one_line = layout.lines().count() == 1;
        let is_counted = matches!(layout.shape(), Shape::Counted { .. });
        InputText {
            framing: problem.framing,
            layout,
            is_flat: is_counted || is_one_line && matches!(layout.shape(), Shape::Fixed { .. }),
            count_has_own_line: is_counted && !is_one_line,
            ceiling: None,
            bytes: Vec::new(),
            len: 0,
        }
    }

    /// A whole input of these cases.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn of(problem: &'a Problem, cases: &[Vec<u64>]) -> InputText<'a> {
        let mut text = InputText::new(problem);
        text.begin_input(cases.len() as u64);
        cases.iter().for_each(|case| text.case(case));
        text.end_input();
        text
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Writes the number of cases, if the framing starts with it.
    pub(crate) fn begin_input(&mut self, cases: u64) {
        if self.framing == Framing::Count {
            self.numbers(&[cases]);
            self.end_line();
        }
    }

    /// Writes the terminator, if the framing ends with one.
    pub(crate) fn end_input(&mut self) {
        if self.framing == Framing::Zero {
            self.put((self.layout.terminator_text() + "\n").as_bytes());
        }
    }

    /// Writes a whole case.
    #[inline]
    pub(crate) fn case(&mut self, case: &[u64]) {
        if !self.is_flat || case.len() <= usize::from(self.count_has_own_line) {
            return self.lines(case);
        }
        let start = self.len;
        self.numbers(case);
        self.end_line();
        if self.count_has_own_line {
            self.bytes[start + case[0].ilog10() as usize + 1] = b'\n';
        }
    }

    /// Writes a case of any layout.
    fn lines(&mut self, case: &[u64]) {
        let (layout, mut line_start) = (self.layout, self.len);
        for part in layout.parts(case) {
            let (run, numbers, mut letters) = match part {
                Part::Run(contents) => contents,
                Part::Rows(line, numbers) => {
                    for row in numbers.chunks(line.len()) {
                        self.numbers(row);
                        self.end_line();
                    }
                    line_start = self.len;
                    continue;
                }
            };
            match layout.field_type(run.field) {
                FieldType::Natural => self.numbers(numbers),
                other => (numbers.iter())
                    .for_each(|&number| self.item(other.decode(number, &mut letters))),
            }
            if run.ends_line {
                if self.len == line_start {
                    self.blank_line();
                }
                self.end_line();
                line_start = self.len;
            }
        }
    }

    /// Writes an item with a space after it.
    fn item(&mut self, item: Item<'_>) {
        match item {
            Item::Integer(integer) => {
                self.put(if integer < 0 { b"-" } else { b"" });
                self.numbers(&[integer.unsigned_abs() as u64]);
            }
            Item::Text(text) => {
                self.put(text);
                self.put(b" ");
            }
        }
    }

    fn put(&mut self, text: &[u8]) {
        self.room(text.len())[..text.len()].copy_from_slice(text);
        self.len += text.len();
    }

    pub(crate) fn blank_line(&mut self) {
        self.put(b"\n");
    }

    /// Writes the count of a case that is a count and its list.
    pub(super) fn begin_list(&mut self, count: u64) {
        self.numbers(&[count]);
        if self.count_has_own_line {
            self.end_line();
        }
    }

    /// Writes each number with a space after it.
    #[inline(always)]
    pub(super) fn numbers(&mut self, numbers: &[u64]) {
        let all_bits = || numbers.iter().fold(0, |any, number| any | number);
        let ceiling = self.ceiling.unwrap_or_else(all_bits);
        let room = self.room(numbers.len() * NUMBER_SPACE);
        self.len += match ceiling {
            ..SHORT_NUMBERS => write_each(numbers, room, write_short),
            SHORT_NUMBERS..EIGHT_DIGITS => write_each(numbers, room, write_medium),
            EIGHT_DIGITS.. => write_each(numbers, room, write_long),
        };
    }

    /// The buffer after the text, which is made to have at least `len` bytes.
    #[inline(always)]
    fn room(&mut self, len: usize) -> &mut [u8] {
        if self.bytes.len() < self.len + len {
            self.bytes.resize(self.len + len, 0);
        }
        &mut self.bytes[self.len..]
    }

    /// Turns the last space into a line feed.
    pub(super) fn end_line(&mut self) {
        self.bytes[self.len - 1] = b'\n';
    }
}

/// Writes numbers into `room`, and returns how many bytes that took. `write` writes one number and
/// a space, and returns their length.
#[inline(always)]
fn write_each(
    numbers: &[u64],
    room: &mut [u8],
    write: impl Fn(u64, &mut [u8; NUMBER_SPACE]) -> usize,
) -> usize {
    let mut len = 0;
    for &number in numbers {
        let room = room[len..].first_chunk_mut().expect("room was made");
        len += write(number, room);
    }
    len
}

/// The text of each short number with a space after it. The last byte of an entry is the length of
/// that text.
static SHORT: [[u8; 8]; SHORT_NUMBERS as usize] = {
    let mut table = [[b' '; 8]; SHORT_NUMBERS as usize];
    let mut number = 0;
    while number < table.len() {
        let digits = (number | 1).ilog10() as usize + 1;
        let mut at = 0;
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
fn write_short(number: u64, room: &mut [u8; NUMBER_SPACE]) -> usize {
    let text = &SHORT[number as usize % SHORT.len()];
    room[..8].copy_from_slice(text);
    text[7].into()
}

/// The digits of each number below 10,000, with leading zeros, as values from 0 to 9.
static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let mut table = [[0; 4]; 10_000];
    let mut number = 0;
    while number < 10_000 {
        let [high, low] = [(number / 100) as u8, (number % 100) as u8];
        table[number] = [high / 10, high % 10, low / 10, low % 10];
        number += 1;
    }
    table
};

/// Writes a number of up to eight digits, and a space. Unlike `itoa`, it does not branch on the
/// length.
#[inline(always)]
fn write_medium(number: u64, room: &mut [u8; NUMBER_SPACE]) -> usize {
    let digits = write_leading(number, room);
    room[digits] = b' ';
    digits + 1
}

/// Writes any number, and a space. Returns their length.
#[inline]
pub(crate) fn write_long(number: u64, room: &mut [u8; NUMBER_SPACE]) -> usize {
    if number >= EIGHT_DIGITS * EIGHT_DIGITS {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(number).as_bytes();
        room[..digits.len()].copy_from_slice(digits);
        room[digits.len()] = b' ';
        return digits.len() + 1;
    }
    if number < EIGHT_DIGITS {
        return write_medium(number, room);
    }
    let leading = write_leading(number / EIGHT_DIGITS, room);
    let rest = eight_digits(number % EIGHT_DIGITS) | ZEROS;
    room[leading..][..8].copy_from_slice(&rest.to_le_bytes());
    room[leading + 8] = b' ';
    leading + 9
}

/// Writes a number of up to eight digits with no leading zeros, and returns how many digits it has.
///
/// ```text
/// 305 as bytes, lowest first    0 0 0 0 0 3 0 5
/// five bytes of trailing 0s     ^^^^^^^^^          the last byte never counts, so that 0 has a digit
/// shifted out, and made ASCII   "30500000"         of which 3 bytes count
/// ```
#[inline(always)]
fn write_leading(number: u64, room: &mut [u8; NUMBER_SPACE]) -> usize {
    let digits = eight_digits(number);
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    room[..8].copy_from_slice(&(digits >> (8 * zeros) | ZEROS).to_le_bytes());
    8 - zeros as usize
}

/// The eight digits of `number` as bytes from 0 to 9, the first digit in the lowest byte.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let four = |part: u32| u64::from(u32::from_le_bytes(FOUR_DIGITS[part as usize]));
    four(number as u32 / 10_000) | four(number as u32 % 10_000) << 32
}
