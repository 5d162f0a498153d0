//! Why a chunk's numbers ran out: more is to come, a word is no number, or the input has ended.

use super::{Framer, Pass, Phase};
use crate::error::{InputError, InputErrorKind, Place, WarningKind};
use crate::scan::BadNumber;
use crate::text::{CTRL_Z, describe_word, first_word};

impl Framer<'_> {
    /// Returns whether the input is over.
    pub(super) fn end_chunk(&mut self, pass: &mut Pass<'_>) -> Result<bool, InputError> {
        let scanned = pass.scanned;
        let tokens = pass.scanned.tokens;
        self.origin = scanned.place_at(tokens.end);
        self.ctrl_z = self
            .ctrl_z
            .or_else(|| Some(scanned.place_at(tokens.ctrl_z?)));
        let has_numbers_left = pass.at < tokens.len();
        let has_text_left = has_numbers_left || tokens.bad_number.is_some();

        match (self.input.phase, self.ctrl_z, tokens.bad_number) {
            (Phase::Done, ..) if has_text_left => {
                let place = if has_numbers_left {
                    scanned.place_of(pass.at)
                } else {
                    self.origin
                };
                let warning = self.input.warn(WarningKind::TrailingText, None, || place)?;
                pass.batch.warnings.extend(warning);
            }
            (_, Some(place), _) if has_text_left => {
                return Err(self.bad_number(place, BadNumber::NotANumber, &[CTRL_Z]));
            }
            (_, _, Some(bad_number)) => {
                let word = first_word(&scanned.chunk.text()[tokens.end.offset..]);
                return Err(self.bad_number(self.origin, bad_number, word));
            }
            (Phase::Done, ..) if self.input.stops_at_terminator => {}
            _ if pass.is_last => {}
            _ => return Ok(false),
        }
        if self.input.phase == Phase::Inside {
            return Err(self
                .input
                .cut_off(self.open.run, self.open.seen, self.open.began));
        }
        // A last number that touches the end may have lost digits, so its case gets no answer.
        let touches_end = scanned.chunk.text().last().is_some_and(u8::is_ascii_digit);
        if touches_end && self.input.phase == Phase::Between {
            let case = self.input.cases;
            (self.input.check_last_case(case, self.origin))
                .inspect_err(|error| pass.batch.fail(case, true, error.clone()))?;
        }
        let warning = self.input.end(self.origin, self.on_new_line)?;
        pass.batch.warnings.extend(warning);
        Ok(true)
    }

    fn bad_number(&self, place: Place, bad_number: BadNumber, word: &[u8]) -> InputError {
        let layout = self.input.layout;
        let expected = match self.input.phase {
            Phase::Header => format!("the number of cases {bad_number}"),
            Phase::Inside => format!(
                "{} {bad_number}",
                layout.describe_at(self.open.run, self.open.seen)
            ),
            Phase::Between | Phase::Done => format!("{} {bad_number}", layout.describe(0)),
        };
        self.input.error(
            place,
            InputErrorKind::Unexpected {
                expected,
                found: describe_word(word),
            },
        )
    }
}
