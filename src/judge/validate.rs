//! The setter's reading of an input: the exact layout, within the limits.
//!
//! It shares no code with the scanner on purpose, so that each can be tested against the other.

use std::io::{BufRead, BufReader, Read};
use std::ops::RangeInclusive;

use super::peek::peek;
use crate::error::{Cause, Error, InputError, Place};
use crate::problem::{Framing, Layout, Problem};
use crate::text::{BYTE_ORDER_MARK, QUOTED_CHARS, is_ascii_blank, plural, quote};

/// Returns the number of cases, or the first fault.
pub(crate) fn validate(problem: &Problem, reader: impl Read) -> Result<u64, Error> {
    let reader = BufReader::with_capacity(1 << 16, reader);
    let mut input = Strict {
        reader,
        place: Place::START,
        case: None,
        word: Vec::new(),
    };
    let limits = &problem.limits;
    let mut announced = None;
    if problem.framing == Framing::Count {
        announced = Some(input.number("the number of cases", 1..=limits.max_cases)?);
        input.expect(Some(b'\n'))?;
    }

    let (mut cases, mut total_piles) = (0, 0u64);
    loop {
        let is_over = match problem.framing {
            Framing::Count => announced == Some(cases),
            Framing::Eof => cases > 0 && input.peek()?.is_none(),
            Framing::Zero => cases > 0 && input.terminator()?,
        };
        if is_over {
            input.case = None;
            return input.expect(None).map(|()| cases);
        }
        cases += 1;
        input.case = Some(cases);
        let start = input.place;
        let piles = input.number("a pile count", limits.piles.clone())?;
        total_piles = total_piles.saturating_add(piles);
        if cases > limits.max_cases {
            return Err(input.fault(
                start,
                format!("at most {}", plural(limits.max_cases, "case")),
                "another".into(),
            ));
        }
        if total_piles > limits.max_total_piles {
            let expected = format!("at most {} piles in all", limits.max_total_piles);
            return Err(input.fault(start, expected, total_piles.to_string()));
        }
        for pile in 0..piles {
            let starts_line = pile == 0 && problem.layout == Layout::TwoLines;
            input.expect(Some(if starts_line { b'\n' } else { b' ' }))?;
            input.number("a pile", limits.heap.clone())?;
        }
        input.expect(Some(b'\n'))?;
    }
}

struct Strict<R> {
    reader: BufReader<R>,
    place: Place,
    case: Option<u64>,
    word: Vec<u8>,
}

impl<R: Read> Strict<R> {
    #[inline]
    fn peek(&mut self) -> Result<Option<u8>, Error> {
        peek(&mut self.reader).map_err(Error::Read)
    }

    /// Reads up to the next blank, but no more than a quote shows.
    #[inline]
    fn read_word(&mut self) -> Result<(), Error> {
        self.word.clear();
        while let Some(byte) = self
            .peek()?
            .filter(|&byte| !is_ascii_blank(byte) && self.word.len() <= 4 * QUOTED_CHARS)
        {
            self.word.push(byte);
            self.reader.consume(1);
        }
        Ok(())
    }

    /// Steps over one blank byte, or with `None` confirms the end of the input.
    #[inline]
    fn expect(&mut self, wanted: Option<u8>) -> Result<(), Error> {
        if self.peek()? != wanted {
            self.read_word()?;
            return Err(self.unexpected(describe(wanted).into()));
        }
        self.reader.consume(usize::from(wanted.is_some()));
        self.place = match wanted {
            Some(b'\n') => Place {
                line: self.place.line + 1,
                column: 1,
            },
            _ => Place {
                column: self.place.column + 1,
                ..self.place
            },
        };
        Ok(())
    }

    #[inline]
    fn number(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64, Error> {
        self.read_word()?;
        let Some(number) = canonical(&self.word).filter(|number| range.contains(number)) else {
            let (least, most) = range.into_inner();
            let is_padded = matches!(self.word[..], [b'+' | b'0', b'0'..=b'9', ..]);
            let form = if is_padded {
                ", with no sign or leading zero"
            } else {
                ""
            };
            return Err(self.unexpected(format!("{what} from {least} to {most}{form}")));
        };
        self.place.column += self.word.len() as u64;
        Ok(number)
    }

    /// Steps over the terminator's line, if that is next.
    fn terminator(&mut self) -> Result<bool, Error> {
        if !matches!(self.peek()?, Some(b'0') | None) {
            return Ok(false);
        }
        self.case = None;
        self.read_word()?;
        if self.word != b"0" {
            return Err(
                self.unexpected("a pile count with no leading zero, or the terminator, 0".into())
            );
        }
        self.place.column += 1;
        self.expect(Some(b'\n')).map(|()| true)
    }

    /// Blames the word just read, or if that is empty, what comes next.
    #[cold]
    fn unexpected(&mut self, expected: String) -> Error {
        let found = match &self.word[..] {
            [] => describe(self.reader.buffer().first().copied()).into(),
            word if word.starts_with(BYTE_ORDER_MARK) => "a byte order mark".into(),
            word => quote(word),
        };
        self.fault(self.place, expected, found)
    }

    fn fault(&self, place: Place, expected: String, found: String) -> Error {
        Error::Input(InputError {
            place,
            case: self.case,
            cause: Cause::Unexpected { expected, found },
        })
    }
}

fn canonical(word: &[u8]) -> Option<u64> {
    if matches!(word, [] | [b'0', _, ..]) {
        return None;
    }
    word.iter().try_fold(0u64, |number, &byte| {
        number
            .checked_mul(10)?
            .checked_add(char::from(byte).to_digit(10)?.into())
    })
}

fn describe(blank: Option<u8>) -> &'static str {
    match blank {
        None => "the end of the input",
        Some(b' ') => "a space",
        Some(b'\n') => "a line feed",
        Some(b'\r') => "a carriage return",
        Some(b'\t') => "a tab",
        Some(_) => "a control character",
    }
}
