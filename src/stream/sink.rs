//! The last stage: passes on each chunk's answers, warnings and error, in order.

use std::io::{self, IoSlice, Write};

use super::config::Config;
use super::worker::Worker;
use crate::answer::{Answer, AnswerBuffer};
use crate::error::{Error, Warning};
use crate::format::Report;
use crate::game::Accumulator;

/// Where a run's results go.
pub(crate) struct Destination<'a> {
    writer: &'a mut (dyn Write + Send),
    pub(super) on_warning: &'a mut (dyn FnMut(Warning) + Send),
}

impl<'a> Destination<'a> {
    pub(crate) fn new(
        writer: &'a mut (dyn Write + Send),
        on_warning: &'a mut (dyn FnMut(Warning) + Send),
    ) -> Destination<'a> {
        Destination { writer, on_warning }
    }

    /// Writes both texts, in one system call if it can, and flushes.
    pub(super) fn write(&mut self, texts: [&[u8]; 2]) -> io::Result<()> {
        let mut left = &mut texts.map(IoSlice::new)[..];
        IoSlice::advance_slices(&mut left, 0);
        if left.is_empty() {
            return Ok(());
        }
        while !left.is_empty() {
            match self.writer.write_vectored(left) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => IoSlice::advance_slices(&mut left, written),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.writer.flush()
    }
}

/// The case that spans chunks, unless the problem holds cases whole.
pub(super) struct SpanningCase<'a> {
    report: Report,
    piles: Option<Accumulator>,
    output: AnswerBuffer<'a>,
}

impl<'a> SpanningCase<'a> {
    pub(super) fn new(config: &'a Config) -> SpanningCase<'a> {
        SpanningCase {
            report: config.problem.template.report,
            piles: config.problem.accumulator(),
            output: AnswerBuffer::new(&config.problem, 0),
        }
    }

    /// Takes a chunk's parts. Returns the answer to the case that ends in it, if one does.
    fn advance(&mut self, worker: &Worker<'_>) -> &[u8] {
        self.output.clear();
        if let Some(piles) = &mut self.piles {
            worker.merge_resumed(piles);
            if let Some(part) = worker.batch.resumed.as_ref().filter(|part| part.is_last) {
                self.output
                    .push(part.case, Answer::of_accumulated(self.report, piles));
            }
            worker.merge_opened(piles);
        }
        self.output.text()
    }
}

pub(super) struct Sink<'run, 'config> {
    spanning_case: &'run mut SpanningCase<'config>,
    destination: Destination<'run>,
    /// Set once the run is over.
    pub(super) result: &'run mut Option<Result<(), Error>>,
}

impl<'run, 'config> Sink<'run, 'config> {
    pub(super) fn new(
        spanning_case: &'run mut SpanningCase<'config>,
        destination: &'run mut Destination<'_>,
        result: &'run mut Option<Result<(), Error>>,
    ) -> Self {
        Sink {
            spanning_case,
            destination: Destination::new(destination.writer, destination.on_warning),
            result,
        }
    }

    pub(super) fn deliver(&mut self, worker: &mut Worker<'_>) {
        let answers = [self.spanning_case.advance(worker), worker.output.text()];
        if let Err(error) = self.destination.write(answers) {
            *self.result = Some(Err(Error::write(error)));
            return;
        }
        worker
            .batch
            .warnings
            .iter()
            .copied()
            .for_each(&mut *self.destination.on_warning);
        *self.result = worker.batch.ending.take();
    }
}
