//! Compares an output's blank space with the judge's, in constant memory.
//!
//! Each word is reduced to one byte, so only the gaps between words are compared:
//!
//! ```text
//! expected   "Case 1: No\n"    ->  "w w w\n"
//! found      "Case 1:  NO\n"   ->  "w w  w\n"
//! ```

use std::cmp::Ordering;

use bstr::ByteSlice;

use super::{OutputError, OutputErrorKind};
use crate::text::{is_ascii_blank, quote};

/// The byte that stands for a whole word in an [`Outline`].
const WORD: u8 = b'w';
/// The maximum number of blanks that are kept of one gap. No judge writes a gap as long as this.
const LONGEST_GAP: usize = 4096;

/// A comparison of two texts' blank space. Its verdict means something only if they have the same
/// words.
#[derive(Default)]
pub(super) struct SpacingChecker {
    expected: Outline,
    found: Outline,
    /// The number of line feeds that were compared and dropped.
    lines: u64,
    is_past_first_word: bool,
    /// A description of the first difference.
    reason: Option<String>,
}

/// The part of a text that is still to be compared, with each word reduced to [`WORD`].
#[derive(Default)]
struct Outline {
    bytes: Vec<u8>,
    is_in_word: bool,
    gap_len: usize,
}

impl Outline {
    fn extend(&mut self, text: &[u8]) {
        for &byte in text {
            let is_blank = is_ascii_blank(byte);
            self.gap_len = if is_blank { self.gap_len + 1 } else { 0 };
            if (1..=LONGEST_GAP).contains(&self.gap_len) {
                self.bytes.push(byte);
            } else if !is_blank && !self.is_in_word {
                self.bytes.push(WORD);
            }
            self.is_in_word = !is_blank;
        }
    }

    /// The blanks before the first word, or `None` if more of them may still come.
    fn first_gap(&self, has_ended: bool) -> Option<&[u8]> {
        let end = self.bytes.find_byte(WORD);
        Some(&self.bytes[..end.or(has_ended.then_some(self.bytes.len()))?])
    }
}

impl SpacingChecker {
    pub(super) fn new(has_byte_order_mark: bool) -> SpacingChecker {
        SpacingChecker {
            reason: has_byte_order_mark.then(|| "line 1 has a byte order mark".to_owned()),
            ..SpacingChecker::default()
        }
    }

    /// Takes the next part of what the output should have been.
    pub(super) fn expect(&mut self, text: &[u8]) {
        if self.reason.is_none() {
            self.expected.extend(text);
        }
    }

    /// Takes the next part of the output.
    pub(super) fn find(&mut self, text: &[u8]) {
        if self.reason.is_none() {
            self.found.extend(text);
            self.compare(false);
        }
    }

    pub(super) fn finish(mut self) -> Option<OutputError> {
        if self.reason.is_none() {
            self.compare(true);
        }
        Some(OutputError::new(OutputErrorKind::Spacing, self.reason?))
    }

    /// Drops the start that both outlines share, and then compares the first gap of each.
    fn compare(&mut self, has_ended: bool) {
        let (expected, found) = (&mut self.expected.bytes, &mut self.found.bytes);
        let same = expected.iter().zip(&*found).take_while(|(a, b)| a == b);
        if let Some(last_word) = expected[..same.count()].rfind_byte(WORD) {
            self.lines += line_feeds(&expected[..last_word]);
            self.is_past_first_word = true;
            expected.drain(..=last_word);
            found.drain(..=last_word);
        }
        let gaps = (self.expected.first_gap(has_ended)).zip(self.found.first_gap(has_ended));
        if let Some((expected, found)) = gaps.filter(|(expected, found)| expected != found) {
            self.reason = Some(self.describe(expected, found));
        }
    }

    fn describe(&self, expected: &[u8], found: &[u8]) -> String {
        let (wanted, seen) = (line_feeds(expected), line_feeds(found));
        let is_on_a_word_line = self.is_past_first_word && wanted.min(seen) == 0;
        let (later_lines, difference) = match seen.cmp(&wanted) {
            Ordering::Greater if is_on_a_word_line => (0, "a spare line break"),
            Ordering::Less if is_on_a_word_line => (0, "a missing line break"),
            Ordering::Greater => (wanted, "a spare blank line"),
            Ordering::Less => (seen, "a missing blank line"),
            Ordering::Equal if found.contains_str("\r\n") => (0, "a CRLF line break"),
            Ordering::Equal if seen > 0 && found[0] != b'\n' => (0, "blank space at its end"),
            Ordering::Equal => (seen, "other blank space"),
        };
        let line = self.lines + later_lines + 1;
        let [expected, found] = [expected, found].map(quote);
        format!("line {line} has {difference}: expected {expected}, found {found}")
    }
}

fn line_feeds(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}
