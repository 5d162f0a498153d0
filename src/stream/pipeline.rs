//! Read, scan, frame, answer, write: the loop that every thread runs, a chunk at a time.
//!
//! Framing and writing take turns in the order of the chunks, and so does reading a stream. The
//! rest runs side by side. One thread runs the same loop, but makes no guess.
//!
//! ```text
//! loop:
//!     take the next ticket, which is the chunk's index
//!     read the chunk                      in turn for a stream, at any time for a file
//!     scan it, and guess its cases        at any time; `frame/guess.rs` has an example
//!     frame it, by confirming the guess   in turn
//!     answer its cases                    at any time
//!     write the answers                   in turn
//! ```

use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::chunker::{Next, StreamChunker};
use super::config::Config;
use super::file::FileChunker;
use super::sink::Sink;
use super::turns::{Turn, Turns};
use super::worker::Worker;
use crate::error::Error;
use crate::frame::Framer;
use crate::scan::Chunk;

/// The full chunks that an input must fill before it is worth more threads.
pub(super) const SOLO_CHUNKS: usize = 16;

type Chunker<'a> = StreamChunker<&'a mut (dyn Read + Send)>;

/// Where chunks come from.
pub(super) enum Feed<'a> {
    /// Stops short of the file's end, where a stream takes over.
    File(FileChunker<'a>),
    Stream(Box<Turns<Chunker<'a>>>),
}

/// How far the input has been framed.
pub(super) struct Framed<'a> {
    pub(super) framer: Framer<'a>,
    /// In bytes.
    pub(super) offset: u64,
    pub(super) follows_cr: bool,
}

/// What reading a chunk has found out.
struct ChunkRead<'turn, 'run> {
    /// Known only for a [`Feed::File`].
    start: Option<u64>,
    end: u64,
    next: Next,
    /// If the next read may block, it waits for this chunk's verdict: a thread that is stuck in a
    /// read would hold back an error.
    turn: Option<Turn<'turn, Chunker<'run>>>,
}

struct Pipeline<'run, 'config> {
    tickets: AtomicU64,
    feed: Feed<'run>,
    framing: Turns<&'run mut Framed<'config>>,
    writing: Turns<Sink<'run, 'config>>,
}

/// Runs until `sink` has a result, or `feed` gives out.
pub(super) fn run<'run, 'config>(
    config: &'config Config,
    worker: &mut Worker<'config>,
    feed: Feed<'run>,
    framed: &'run mut Framed<'config>,
    sink: Sink<'run, 'config>,
) {
    let pipeline = &Pipeline {
        tickets: AtomicU64::new(0),
        feed,
        framing: Turns::new(framed),
        writing: Turns::new(sink),
    };
    let mut full_chunks = 0;
    let solo_chunks = solo_chunks(config, matches!(pipeline.feed, Feed::File(_)));
    while full_chunks < solo_chunks {
        let Some(next) = pipeline.step(worker, true) else {
            return;
        };
        full_chunks += usize::from(next == Next::Ready);
    }
    // Allocate before spawning: if memory is short, a failed spawn is harmless, but a failed
    // allocation aborts.
    let helpers: Vec<_> = (1..config.threads_for_input())
        .map(|_| Worker::new(config))
        .collect();
    let is_alone = helpers.is_empty();
    thread::scope(|scope| {
        for mut helper in helpers {
            // If a thread cannot be started, the others take its chunks.
            let _ = thread::Builder::new()
                .spawn_scoped(scope, move || pipeline.work(&mut helper, false));
        }
        pipeline.work(worker, is_alone);
    });
}

/// The full chunks that the first thread works through alone.
pub(crate) fn solo_chunks(config: &Config, is_file: bool) -> usize {
    // A script is so slow that even a second chunk is worth more threads.
    match config.problem.is_scripted() {
        true => usize::from(!is_file),
        false => SOLO_CHUNKS,
    }
}

impl<'run> Pipeline<'run, '_> {
    fn reading(&self) -> Option<&Turns<Chunker<'run>>> {
        match &self.feed {
            Feed::File(_) => None,
            Feed::Stream(reading) => Some(reading),
        }
    }

    fn work(&self, worker: &mut Worker<'_>, is_alone: bool) {
        let reading = self.reading().map(Turns::close_on_panic);
        let _guards = (
            reading,
            self.framing.close_on_panic(),
            self.writing.close_on_panic(),
        );
        while self.step(worker, is_alone).is_some() {}
    }

    /// Takes one chunk through every stage. Gives `None` when this thread has no more to do.
    fn step(&self, worker: &mut Worker<'_>, is_alone: bool) -> Option<Next> {
        let ticket = self.tickets.fetch_add(1, Ordering::Relaxed);
        let read = self.read(ticket, &mut worker.chunk)?;
        worker.scan();
        if !is_alone {
            worker.guess();
        }

        let mut framed = self.framing.wait(ticket)?;
        // Two reads of a file that is being rewritten may disagree on where their chunks meet.
        if read.start.is_some_and(|start| start != framed.offset) {
            self.stop_reading();
            return None;
        }
        framed.offset = read.end;
        framed.follows_cr = worker.chunk.text().ends_with(b"\r");
        worker.frame(&mut framed.framer, read.next == Next::End);
        if worker.batch.ending.is_some() {
            self.stop_reading();
        }
        drop(framed);

        worker.answer();
        if worker.batch.ending.is_some() {
            self.stop_reading();
        }
        drop(read.turn);
        worker.accumulate();

        let mut sink = self.writing.wait(ticket)?;
        sink.deliver(worker);
        if sink.result.is_some() {
            self.close();
        }
        Some(read.next)
    }

    fn read(&self, ticket: u64, chunk: &mut Chunk) -> Option<ChunkRead<'_, 'run>> {
        match &self.feed {
            Feed::File(chunker) => {
                let Some(range) = chunker.fill(ticket, chunk) else {
                    let _turn = self.framing.wait(ticket)?;
                    self.stop_reading();
                    return None;
                };
                Some(ChunkRead {
                    start: Some(range.start),
                    end: range.end,
                    next: Next::Ready,
                    turn: None,
                })
            }
            Feed::Stream(reading) => {
                let mut chunker = reading.wait(ticket)?;
                match chunker.fill(chunk) {
                    Ok(next) => Some(ChunkRead {
                        start: None,
                        end: chunker.offset(),
                        next,
                        turn: (next != Next::Ready).then_some(chunker),
                    }),
                    Err(error) => {
                        reading.close();
                        *self.writing.wait(ticket)?.result = Some(Err(Error::read(error)));
                        None
                    }
                }
            }
        }
    }

    /// Lets no more chunks be read or framed. Those already framed are still written.
    fn stop_reading(&self) {
        self.reading().inspect(|reading| reading.close());
        self.framing.close();
    }

    fn close(&self) {
        self.stop_reading();
        self.writing.close();
    }
}
