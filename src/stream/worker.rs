//! One thread's buffers, and the stages that a chunk goes through in them.

use super::config::Config;
use crate::answer::{Answerer, Output, Tally, cover};
use crate::error::Place;
use crate::frame::{Batch, Framer, Guess};
use crate::scan::{Chunk, MOST_NUMBERS, Scanned, Tokens};

/// Everything is allocated once.
pub(crate) struct Worker<'a> {
    config: &'a Config,
    pub(crate) chunk: Chunk,
    tokens: Tokens,
    guess: Guess,
    /// Where the chunk starts.
    origin: Place,
    answerer: Answerer,
    pub(crate) batch: Batch,
    /// The answers to the batch's whole cases.
    pub(crate) output: Output<'a>,
    /// The tallies of the batch's other two parts.
    pub(super) resumed: Tally,
    pub(super) opened: Tally,
}

impl<'a> Worker<'a> {
    pub(super) fn new(config: &'a Config) -> Worker<'a> {
        let problem = &config.problem;
        Worker {
            config,
            chunk: Chunk::new(),
            tokens: Tokens::new(),
            guess: Guess::new(),
            origin: Place::START,
            answerer: Answerer::new(problem, config.options.kernel),
            batch: Batch::new(),
            output: Output::new(problem, MOST_NUMBERS),
            resumed: Tally::new(problem),
            opened: Tally::new(problem),
        }
    }

    pub(crate) fn scan(&mut self) {
        let (kernel, width) = (self.config.options.kernel, self.answerer.least_width());
        self.tokens.scan(kernel, &self.chunk, width);
        self.guess.clear();
    }

    /// Does most of the framing ahead of this chunk's turn.
    pub(crate) fn guess(&mut self) {
        let Config {
            problem, options, ..
        } = self.config;
        self.guess.make(problem, options.kernel, &self.tokens);
    }

    /// Chunks must come to `framer` in order.
    pub(crate) fn frame(&mut self, framer: &mut Framer<'_>, is_last: bool) {
        self.origin = framer.origin();
        let (tokens, batch) = (&mut self.tokens, &mut self.batch);
        framer.frame(&self.chunk, tokens, &self.guess, is_last, batch);
    }

    pub(crate) fn answer(&mut self) {
        let scanned = Scanned {
            chunk: &self.chunk,
            tokens: &self.tokens,
            origin: self.origin,
        };
        cover(&self.config.rules, scanned, &mut self.batch);
        let (rules, numbers) = (&**self.config.rules.read(), &self.tokens.numbers);
        self.output.clear();
        (self.answerer).answer(rules, numbers, &self.batch, &mut self.output);
    }

    /// Comes after [`Worker::answer`], which makes the rules cover the piles.
    pub(super) fn tally(&mut self) {
        let (rules, numbers) = (&**self.config.rules.read(), &self.tokens.numbers);
        if let Some(part) = &self.batch.resumed {
            self.resumed
                .set(self.config.options.kernel, rules, numbers, part);
        }
        if let Some(part) = &self.batch.opened {
            self.opened
                .set(self.config.options.kernel, rules, numbers, part);
        }
    }

    pub(crate) fn scanned(&self) -> Scanned<'_> {
        Scanned {
            chunk: &self.chunk,
            tokens: &self.tokens,
            origin: self.origin,
        }
    }
}
