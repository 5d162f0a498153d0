//! One thread's buffers, and the stages that a chunk goes through in them.

use super::config::Config;
use crate::answer::{AnswerBuffer, Answerer};
use crate::frame::{Batch, Framer, Guess};
use crate::game::Accumulator;
use crate::scan::{Chunk, Scanned, Tokens, Width};

/// One thread's buffers. They are allocated once, and used for every chunk.
pub(crate) struct Worker<'a> {
    config: &'a Config,
    pub(crate) chunk: Chunk,
    tokens: Tokens,
    guess: Guess,
    answerer: Answerer<'a>,
    pub(crate) batch: Batch,
    pub(crate) output: AnswerBuffer<'a>,
    /// The piles of the batch's resumed and opened parts, unless the problem holds cases whole.
    accumulators: Option<[Accumulator; 2]>,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(config: &'a Config) -> Worker<'a> {
        let problem = &config.problem;
        Worker {
            config,
            chunk: Chunk::new(),
            tokens: Tokens::new(),
            guess: Guess::new(problem),
            answerer: Answerer::new(problem, &config.knowledge, config.options.kernel),
            batch: Batch::new(),
            // A case takes at least a digit and a blank.
            output: AnswerBuffer::new(problem, config.chunk_capacity.div_ceil(2)),
            accumulators: (problem.accumulator().zip(problem.accumulator())).map(Into::into),
        }
    }

    /// Prepares for a new input.
    pub(super) fn restart(&mut self) {
        self.answerer.restart();
    }

    pub(crate) fn scan(&mut self) {
        let kernel = self.config.options.kernel;
        let width = if self.config.options.only_frames {
            Width::U8
        } else {
            self.answerer.min_width()
        };
        self.tokens.scan(kernel, &self.chunk, width);
        self.guess.clear();
    }

    /// Does most of the framing ahead of this chunk's turn.
    pub(crate) fn guess(&mut self) {
        self.guess.make(self.config.options.kernel, &self.tokens);
    }

    /// Groups the chunk's numbers into cases. Chunks must come to `framer` in order.
    pub(crate) fn frame(&mut self, framer: &mut Framer<'_>, is_last: bool) {
        let (tokens, batch) = (&mut self.tokens, &mut self.batch);
        framer.frame(&self.chunk, tokens, &self.guess, is_last, batch);
    }

    pub(crate) fn answer(&mut self) {
        let scanned = Scanned {
            chunk: &self.chunk,
            tokens: &self.tokens,
        };
        self.output.clear();
        self.output.wins = self.config.options.counts_wins.then_some(0);
        self.answerer
            .answer(scanned, &mut self.batch, &mut self.output);
    }

    /// Sums the piles of the resumed and the opened part. Call [`Worker::answer`] first, as that
    /// grows the table for them.
    pub(super) fn accumulate(&mut self) {
        let parts = [&self.batch.resumed, &self.batch.opened];
        for (piles, part) in self.accumulators.iter_mut().flatten().zip(parts) {
            if let Some(part) = part {
                self.answerer.accumulate(&self.tokens.numbers, part, piles);
            }
        }
    }

    /// Adds the resumed part to `open`, the piles of its case so far.
    pub(super) fn merge_resumed(&self, open: &mut Accumulator) {
        if let (Some(_), Some([resumed, _])) = (&self.batch.resumed, &self.accumulators) {
            open.merge(resumed);
        }
    }

    /// Makes `open` the piles of the opened part, if there is one.
    pub(super) fn merge_opened(&self, open: &mut Accumulator) {
        if let (Some(_), Some([_, opened])) = (&self.batch.opened, &self.accumulators) {
            open.clear();
            open.merge(opened);
        }
    }

    pub(crate) fn scanned(&self) -> Scanned<'_> {
        Scanned {
            chunk: &self.chunk,
            tokens: &self.tokens,
        }
    }
}
