//! How far an input has come, and what is odd or wrong about that. The framer and the reader of
//! words both keep one, and so give the same warnings and errors.

use super::Options;
use crate::error::{InputError, InputErrorKind, Place, Warning, WarningKind, WarningText};
use crate::format::{FieldId, Framing, Layout, Run, Terminator};
use crate::text::plural;

pub(crate) struct InputState<'a> {
    pub(crate) layout: &'a Layout,
    framing: Framing,
    /// Whether a warning is an error.
    is_strict: bool,
    /// Whether an input that looks mistyped or cut gets only a warning.
    pub(crate) is_loose: bool,
    /// Whether the input ends at its terminator, with no look at what follows.
    pub(crate) stops_at_terminator: bool,
    pub(crate) phase: Phase,
    /// The cases completed.
    pub(crate) cases: u64,
    /// The cases that the input announced, or `u64::MAX`.
    announced: u64,
    warned: [bool; WarningKind::COUNT],
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Phase {
    /// Before the number of cases.
    Header,
    Between,
    Inside,
    /// After the terminator, or the last announced case.
    Done,
}

impl<'a> InputState<'a> {
    pub(crate) fn new(layout: &'a Layout, framing: Framing, options: Options) -> InputState<'a> {
        InputState {
            layout,
            framing,
            is_strict: options.strict,
            is_loose: options.loose,
            stops_at_terminator: false,
            phase: if framing == Framing::Count {
                Phase::Header
            } else {
                Phase::Between
            },
            cases: 0,
            announced: if framing == Framing::One { 1 } else { u64::MAX },
            warned: [false; WarningKind::COUNT],
        }
    }

    pub(crate) fn announce(&mut self, cases: u64) {
        self.announced = cases;
        self.phase = Phase::Between;
    }

    /// How many more cases there may be.
    pub(crate) fn cases_left(&self) -> u64 {
        self.announced - self.cases
    }

    /// For the case that comes next.
    pub(crate) fn terminator(&self) -> Terminator<'a> {
        Terminator::new(self.layout, self.framing)
    }

    pub(crate) fn has_warned(&self, kind: WarningKind) -> bool {
        self.warned[kind as usize]
    }

    /// Gives a warning, and finds its place, only if it is the first of its kind.
    pub(crate) fn warn(
        &mut self,
        kind: WarningKind,
        field: Option<FieldId>,
        place: impl FnOnce() -> Place,
    ) -> Result<Option<Warning>, InputError> {
        if std::mem::replace(&mut self.warned[kind as usize], true) {
            return Ok(None);
        }
        if kind == WarningKind::TrailingText && !self.is_loose {
            let reason =
                "text follows the last case, as if two inputs were joined or a count were wrong";
            return Err(self.error(place(), InputErrorKind::Suspect(reason)));
        }
        let field = field.and_then(|field| self.layout.label(field));
        let text = WarningText { kind, field };
        if self.is_strict {
            return Err(self.error(place(), InputErrorKind::Strict(text)));
        }
        Ok(Some(Warning {
            place: place(),
            case: self.current_case(),
            text,
        }))
    }

    /// The input has ended after `seen` numbers of `run`, in the case that begins at `began`.
    pub(crate) fn cut_off(&self, run: Run, seen: u64, began: Place) -> InputError {
        let items = self.layout.describe_all(run);
        let expected = format!("{items} in the case that begins on line {}", began.line);
        self.error(began, InputErrorKind::cut_off(expected, seen))
    }

    /// The error for the case at `began`, which runs over a line break that its layout lacks, and
    /// also starts or ends in the middle of a line. Either alone is a loose layout, but both
    /// together are how a wrong count shows.
    pub(crate) fn straddles_lines(&self, began: Place) -> InputError {
        let reason = "this case runs over a line break and shares a line with other text, as if a count were wrong";
        self.error(began, InputErrorKind::Suspect(reason))
    }

    /// Fails if the input should not end at `end`, on the last line of the case numbered `case`.
    pub(crate) fn check_last_case(&self, case: u64, end: Place) -> Result<(), InputError> {
        if self.framing != Framing::Zero || self.is_loose {
            return Ok(());
        }
        let reason = "the input ends with no terminator and no line break, as if it were cut short";
        Err(InputError {
            case: Some(case),
            ..self.error(end, InputErrorKind::Suspect(reason))
        })
    }

    /// The input has ended at `end`, outside any case.
    pub(crate) fn end(
        &mut self,
        end: Place,
        ends_line: bool,
    ) -> Result<Option<Warning>, InputError> {
        let expects_more = self.phase == Phase::Between;
        if expects_more && self.framing == Framing::Count {
            let expected = format!(
                "the {} that the input announces",
                plural(self.announced, "case")
            );
            return Err(self.error(end, InputErrorKind::cut_off(expected, self.cases)));
        }
        let has_numbers = self.cases > 0 || self.phase == Phase::Done;
        self.phase = Phase::Done;
        if !has_numbers && !self.is_loose {
            return Err(self.error(Place::START, InputErrorKind::Suspect("the input is empty")));
        }
        if expects_more && !ends_line {
            self.check_last_case(self.cases, end)?;
        }
        if self.cases == 0 {
            self.warn(WarningKind::NoCases, None, || Place::START)
        } else if expects_more && self.framing == Framing::Zero {
            self.warn(WarningKind::MissingTerminator, None, || end)
        } else {
            Ok(None)
        }
    }

    pub(crate) fn error(&self, place: Place, kind: InputErrorKind) -> InputError {
        InputError {
            place,
            case: self.current_case(),
            kind,
        }
    }

    fn current_case(&self) -> Option<u64> {
        matches!(self.phase, Phase::Between | Phase::Inside).then_some(self.cases + 1)
    }
}
