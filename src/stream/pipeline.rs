//! Read, scan, frame, answer, write: the loop that every thread runs, a chunk at a time.
//!
//! Reading, framing and writing take turns in the order of the chunks. Scanning and answering,
//! which are most of the work, run side by side. One thread runs the very same loop.

use std::io::{Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::Summary;
use super::solver::Solver;
use super::source::{Next, Source};
use super::turns::Turns;
use crate::answer::{Answerer, Output, Tally};
use crate::error::{Error, Warning};
use crate::frame::{Batch, Framer, Resumed};
use crate::game::Rules;
use crate::scan::{Chunk, MOST_NUMBERS, Tokens};

/// The full chunks that an input must fill before it is worth more threads.
const SOLO_CHUNKS: usize = 16;

struct Pipeline<'a, R, W, F> {
    solver: &'a Solver,
    tickets: AtomicU64,
    reading: Turns<Source<R>>,
    framing: Turns<(Framer<'a>, Tally)>,
    writing: Turns<Sink<W, F>>,
}

struct Sink<W, F> {
    writer: W,
    on_warning: F,
    result: Result<(), Error>,
}

/// One thread's buffers, allocated once.
struct Worker<'a> {
    chunk: Chunk,
    tokens: Tokens,
    batch: Batch,
    answerer: Answerer,
    output: Output<'a>,
}

pub(super) fn run(
    solver: &Solver,
    reader: impl Read + Send,
    writer: impl Write + Send,
    on_warning: impl FnMut(Warning) + Send,
) -> Result<Summary, Error> {
    let pipeline = Pipeline {
        solver,
        tickets: AtomicU64::new(0),
        reading: Turns::new(Source::new(reader, solver.chunk_capacity)),
        framing: Turns::new((solver.framer(), Tally::new(&solver.problem))),
        writing: Turns::new(Sink {
            writer,
            on_warning,
            result: Ok(()),
        }),
    };
    thread::scope(|scope| {
        pipeline.work(Worker::new(solver), || {
            // Buffers come first, so that it is a thread that the system refuses, if anything.
            let workers: Vec<_> = (1..solver.thread_count())
                .map(|_| Worker::new(solver))
                .collect();
            for worker in workers {
                // The threads that did start do the work.
                let _ = thread::Builder::new().spawn_scoped(scope, || pipeline.work(worker, || {}));
            }
        });
    });
    pipeline.writing.into_inner().result?;
    Ok(Summary {
        cases: pipeline.framing.into_inner().0.cases(),
        bytes: pipeline.reading.into_inner().bytes_read(),
    })
}

impl<R: Read, W: Write, F: FnMut(Warning)> Pipeline<'_, R, W, F> {
    fn work(&self, mut worker: Worker<'_>, on_large_input: impl FnOnce()) {
        let _guard = CloseOnPanic(self);
        let mut full_chunks = 0;
        while full_chunks < SOLO_CHUNKS {
            let Some(next) = self.step(&mut worker) else {
                return;
            };
            full_chunks += usize::from(next == Next::Ready);
        }
        on_large_input();
        while self.step(&mut worker).is_some() {}
    }

    /// Takes one chunk through every stage. Gives `None` when this thread has no more to do.
    fn step(&self, worker: &mut Worker<'_>) -> Option<Next> {
        let Worker {
            chunk,
            tokens,
            batch,
            answerer,
            output,
        } = worker;
        let ticket = self.tickets.fetch_add(1, Ordering::Relaxed);

        let mut source = self.reading.wait(ticket)?;
        let next = match source.fill(chunk) {
            Ok(next) => next,
            Err(error) => {
                self.reading.close();
                self.writing.wait(ticket)?.result = Err(Error::Read(error));
                return None;
            }
        };
        // If the next read may block, it waits for this chunk's verdict: a thread that is stuck
        // in a read would hold back an error.
        let source = (next != Next::Ready).then_some(source);

        tokens.scan(self.solver.options.kernel, chunk);

        output.clear();
        let mut framing = self.framing.wait(ticket)?;
        let (framer, tally) = &mut *framing;
        framer.frame(chunk, tokens, next == Next::End, batch);
        if batch.ending.is_some() {
            self.reading.close();
            self.framing.close();
        }
        let rules = self.solver.rules.read();
        tally_parts(tally, &**rules, &*tokens.numbers, batch, output);
        drop((framing, source));

        answerer.answer(&**rules, &mut tokens.numbers, batch, output);
        drop(rules);

        let mut sink = self.writing.wait(ticket)?;
        sink.result = sink.deliver(output.text(), batch);
        if sink.result.is_err() {
            self.close();
        }
        Some(next)
    }
}

impl<R, W, F> Pipeline<'_, R, W, F> {
    fn close(&self) {
        self.reading.close();
        self.framing.close();
        self.writing.close();
    }
}

/// Adds up the cases that span chunks, and answers one that ends here.
fn tally_parts(
    tally: &mut Tally,
    rules: &dyn Rules,
    numbers: &[u64],
    batch: &Batch,
    output: &mut Output<'_>,
) {
    if let Some(Resumed { piles, is_complete }) = batch.resumed.clone() {
        tally.add(rules, &numbers[piles]);
        if is_complete {
            output.push(batch.first_case - 1, tally.answer(rules));
        }
    }
    if let Some(piles) = batch.opened.clone() {
        tally.clear();
        tally.add(rules, &numbers[piles]);
    }
}

impl<W: Write, F: FnMut(Warning)> Sink<W, F> {
    fn deliver(&mut self, answers: &[u8], batch: &mut Batch) -> Result<(), Error> {
        if !answers.is_empty() {
            self.writer
                .write_all(answers)
                .and_then(|()| self.writer.flush())
                .map_err(Error::Write)?;
        }
        batch
            .warnings
            .iter()
            .copied()
            .for_each(&mut self.on_warning);
        Ok(batch.ending.take().unwrap_or(Ok(()))?)
    }
}

impl<'a> Worker<'a> {
    fn new(solver: &'a Solver) -> Worker<'a> {
        let chunk = Chunk::new();
        Worker {
            tokens: Tokens::new(),
            batch: Batch::new(),
            answerer: Answerer::new(&solver.problem, solver.options.kernel),
            output: Output::new(&solver.problem, MOST_NUMBERS),
            chunk,
        }
    }
}

/// Keeps a panic in a caller's reader or writer from leaving the other threads waiting.
struct CloseOnPanic<'a, 'b, R, W, F>(&'a Pipeline<'b, R, W, F>);

impl<R, W, F> Drop for CloseOnPanic<'_, '_, R, W, F> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.close();
        }
    }
}
