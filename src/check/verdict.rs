//! What a check demands, and what it finds.

use std::io;

use crate::error::{Error, ErrorKind, Warning};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strictness {
    pub(crate) ignores_case: bool,
    /// Whether blank space must be as the judge's is.
    pub(crate) checks_spacing: bool,
}

impl Strictness {
    /// The same, but with any blank space, which is all that is asked of a jury's answer.
    pub(crate) fn loose(mut self) -> Strictness {
        self.checks_spacing = false;
        self
    }
}

/// What a [`Checker`](super::Checker) says of an output.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Verdict {
    /// The cases in the input.
    pub cases: u64,
    /// `None` if the output is right.
    pub error: Option<OutputError>,
    /// The first warning about the input.
    pub warning: Option<Warning>,
}

/// The first thing wrong with an output. It displays what was expected, and what was found.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub struct OutputError {
    pub(crate) kind: OutputErrorKind,
    pub(crate) case: Option<u64>,
    pub(super) reason: String,
}

impl OutputError {
    /// In what way it is wrong.
    pub fn kind(&self) -> OutputErrorKind {
        self.kind
    }

    /// The case's number, from 1, if the error is in a known one.
    pub fn case(&self) -> Option<u64> {
        self.case
    }
}

/// The kinds of [`OutputError`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum OutputErrorKind {
    /// An answer of the right form is wrong.
    WrongAnswer,
    /// The output is too short, too long, or not in the answer's form.
    Malformed,
    /// Every word is right, but not the blank space. Only a strict checker minds.
    Spacing,
}

impl Error {
    pub(crate) fn read_output(source: io::Error) -> Error {
        Error::io(ErrorKind::ReadOutput, "cannot read the output", source)
    }

    pub(crate) fn read_answer(source: io::Error) -> Error {
        Error::io(
            ErrorKind::ReadOutput,
            "cannot read the jury's answer",
            source,
        )
    }

    pub(crate) fn jury(error: OutputError) -> Error {
        Error::new(
            ErrorKind::Jury,
            format_args!("the jury's answer is wrong: {error}"),
        )
    }
}
