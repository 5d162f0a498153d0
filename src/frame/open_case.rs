//! How far a case has been read.

use super::InputState;
use crate::error::Place;
use crate::format::{Run, Terminator, Walker};

pub(super) struct OpenCase<'a> {
    pub(super) walker: Walker<'a>,
    /// The current run, and how many of its numbers have been read.
    pub(super) run: Run,
    pub(super) seen: u64,
    /// The numbers read in all.
    pub(super) len: u64,
    /// The numbers that the runs so far announce. An empty run counts as 1, so that a huge count of
    /// empty rows hits the limit too.
    pub(super) announced: u64,
    pub(super) terminator: Terminator<'a>,
    /// Known once the case has outlasted a chunk.
    pub(super) began: Place,
    pub(super) starts_line: bool,
    /// Whether it has run over a line break that its layout lacks.
    pub(super) spans_lines: bool,
}

impl<'a> OpenCase<'a> {
    pub(super) fn new(input: &InputState<'a>) -> OpenCase<'a> {
        let mut walker = Walker::new(input.layout);
        let run = walker
            .next()
            .expect("a layout's first run is never left out");
        OpenCase {
            walker,
            run,
            seen: 0,
            len: 0,
            announced: run.len,
            terminator: input.terminator(),
            began: Place::START,
            starts_line: true,
            spans_lines: false,
        }
    }
}
