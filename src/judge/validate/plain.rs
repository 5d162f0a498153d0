//! The validator that goes a word at a time.
//!
//! It shares no code with the scanner on purpose, so that each can be tested against the other.

use std::ops::RangeInclusive;

use crate::error::{Cause, InputError, Place};
use crate::problem::{Framing, Layout, Problem};
use crate::text::{BYTE_ORDER_MARK, is_ascii_blank, plural, quote};

/// How far an input has been found valid. It rests after a blank, where a word must start.
#[derive(Clone)]
pub(super) struct Progress<'a> {
    pub(super) problem: &'a Problem,
    pub(super) place: Place,
    pub(super) next: Next,
    /// The cases begun.
    pub(super) cases: u64,
    pub(super) announced: Option<u64>,
    pub(super) total_piles: u64,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Next {
    Header,
    /// A case, or whatever ends the cases.
    Case,
    /// This many piles, at least one.
    Piles(u64),
    End,
}

impl<'a> Progress<'a> {
    pub(super) fn new(problem: &'a Problem) -> Progress<'a> {
        Progress {
            problem,
            place: Place::START,
            next: match problem.framing {
                Framing::Count => Next::Header,
                _ => Next::Case,
            },
            cases: 0,
            announced: None,
            total_piles: 0,
        }
    }

    /// Unless it is the last, `text` ends with a blank, or with a word too long to be valid.
    pub(super) fn read(&mut self, mut text: &[u8], is_last: bool) -> Result<(), InputError> {
        let (text, limits) = (&mut text, &self.problem.limits);
        while !text.is_empty() || is_last {
            let blank = match self.next {
                Next::Header => {
                    let range = 1..=limits.max_cases;
                    self.announced = Some(self.number(text, "the number of cases", range)?);
                    self.next = Next::Case;
                    b'\n'
                }
                Next::Case if self.is_after_last_case(text) => {
                    self.next = Next::End;
                    if self.problem.framing != Framing::Zero {
                        continue;
                    }
                    self.terminator(text)?;
                    b'\n'
                }
                Next::Case => self.begin_case(text)?,
                Next::Piles(left) => {
                    self.number(text, "a pile", limits.heap.clone())?;
                    self.next = Next::Piles(left - 1);
                    if left > 1 { b' ' } else { b'\n' }
                }
                Next::End if text.is_empty() => break,
                Next::End => return Err(self.unexpected(describe(None), text)),
            };
            self.blank(text, blank)?;
            if self.next == Next::Piles(0) {
                self.next = Next::Case;
            }
        }
        Ok(())
    }

    fn is_after_last_case(&self, text: &[u8]) -> bool {
        match self.problem.framing {
            Framing::Count => self.announced == Some(self.cases),
            Framing::Eof => self.cases > 0 && text.is_empty(),
            Framing::Zero => self.cases > 0 && matches!(text, [] | [b'0', ..]),
        }
    }

    /// Reads the pile count, and returns the blank that must follow it.
    fn begin_case(&mut self, text: &mut &[u8]) -> Result<u8, InputError> {
        let (limits, start) = (&self.problem.limits, self.place);
        self.cases += 1;
        let piles = self.number(text, "a pile count", limits.piles.clone())?;
        self.total_piles = self.total_piles.saturating_add(piles);
        if self.cases > limits.max_cases {
            let expected = format!("at most {}", plural(limits.max_cases, "case"));
            return Err(self.fault(start, expected, "another".into()));
        }
        if self.total_piles > limits.max_total_piles {
            let expected = format!("at most {} piles in all", limits.max_total_piles);
            return Err(self.fault(start, expected, self.total_piles.to_string()));
        }
        self.next = Next::Piles(piles);
        Ok(match self.problem.layout {
            Layout::OneLine => b' ',
            Layout::TwoLines => b'\n',
        })
    }

    #[inline]
    fn blank(&mut self, text: &mut &[u8], wanted: u8) -> Result<(), InputError> {
        *text = match text.split_first() {
            Some((&blank, rest)) if blank == wanted => rest,
            _ => return Err(self.unexpected(describe(Some(wanted)), text)),
        };
        self.place = match wanted {
            b'\n' => Place {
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
    fn number(
        &mut self,
        text: &mut &[u8],
        what: &str,
        range: RangeInclusive<u64>,
    ) -> Result<u64, InputError> {
        let word = first_word(text);
        let Some(number) = canonical(word).filter(|number| range.contains(number)) else {
            let (least, most) = range.into_inner();
            let form = match word {
                [b'+' | b'0', b'0'..=b'9', ..] => ", with no sign or leading zero",
                _ => "",
            };
            return Err(self.unexpected(&format!("{what} from {least} to {most}{form}"), text));
        };
        self.place.column += word.len() as u64;
        *text = &text[word.len()..];
        Ok(number)
    }

    fn terminator(&mut self, text: &mut &[u8]) -> Result<(), InputError> {
        if first_word(text) != b"0" {
            let expected = "a pile count with no leading zero, or the terminator, 0";
            return Err(self.unexpected(expected, text));
        }
        self.number(text, "the terminator", 0..=0).map(drop)
    }

    /// Blames the word that `text` starts with, or else its first byte.
    #[cold]
    fn unexpected(&self, expected: &str, text: &[u8]) -> InputError {
        let found = match first_word(text) {
            [] => describe(text.first().copied()).into(),
            word if word.starts_with(BYTE_ORDER_MARK) => "a byte order mark".into(),
            word => quote(word),
        };
        self.fault(self.place, expected.into(), found)
    }

    fn fault(&self, place: Place, expected: String, found: String) -> InputError {
        InputError {
            place,
            case: Some(self.cases).filter(|&case| case > 0 && self.next != Next::End),
            cause: Cause::Unexpected { expected, found },
        }
    }
}

#[inline]
fn first_word(text: &[u8]) -> &[u8] {
    let end = text.iter().position(|&byte| is_ascii_blank(byte));
    &text[..end.unwrap_or(text.len())]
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
