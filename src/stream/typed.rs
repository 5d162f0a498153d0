//! Solves an input a word at a time, for layouts with signs, words or letters, which the scanner
//! does not know.

use std::cell::RefCell;
use std::io::{self, Read};

use super::Summary;
use super::config::Config;
use super::sink::Destination;
use crate::answer::{AnswerBuffer, Evaluator};
use crate::error::Error;
use crate::read::CaseReader;

/// The bytes of answers that are gathered before they are written.
const FLUSH_AT: usize = 8 << 10;

/// The answers that are still to be written.
struct Output<'a, 'b> {
    answers: AnswerBuffer<'a>,
    destination: Destination<'b>,
    /// The writer's first error.
    result: io::Result<()>,
}

impl Output<'_, '_> {
    fn flush(&mut self) {
        if self.result.is_ok() {
            self.result = self.destination.write([self.answers.text(), &[]]);
        }
        self.answers.clear();
    }
}

/// A reader that writes the answers so far before each read, since a read may wait.
struct Flushing<'r, 'a, 'b>(&'r mut dyn Read, &'r RefCell<Output<'a, 'b>>);

impl Read for Flushing<'_, '_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut output = self.1.borrow_mut();
        output.flush();
        match output.result {
            Ok(()) => self.0.read(buffer),
            // This only ends the run. The caller gets the writer's own error.
            Err(_) => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }
}

pub(super) fn solve(
    config: &Config,
    input: &mut dyn Read,
    stops_at_terminator: bool,
    destination: Destination<'_>,
) -> Result<Summary, Error> {
    let output = RefCell::new(Output {
        answers: AnswerBuffer::new(&config.problem, FLUSH_AT),
        destination,
        result: Ok(()),
    });
    let mut state = config.input_state();
    state.stops_at_terminator = stops_at_terminator;
    let mut reader = CaseReader::new(state, Flushing(input, &output), config.chunk_capacity);
    let mut evaluator = Evaluator::new(&config.problem, &config.knowledge);
    let mut answer_all = || loop {
        let has_case = reader.next_case();
        let output = &mut *output.borrow_mut();
        if !reader.warnings.is_empty() || output.answers.text().len() >= FLUSH_AT {
            output.flush();
            (reader.warnings.drain(..)).for_each(&mut *output.destination.on_warning);
        }
        let (cases, bytes) = (reader.cases(), reader.bytes());
        if !has_case? || output.result.is_err() {
            return Ok(Summary { cases, bytes });
        }
        evaluator
            .write(
                &mut evaluator.reader(),
                cases,
                &reader.case,
                &mut output.answers,
            )
            .map_err(|failed| reader.blame(failed.error))?;
    };
    let summary = answer_all();
    let mut output = output.into_inner();
    output.flush();
    output.result.map_err(Error::Write).and(summary)
}
