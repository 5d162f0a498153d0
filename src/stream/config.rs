//! What a run needs to know: the problem, its rules, and how to work.

use std::num::NonZeroUsize;
use std::thread;

use crate::frame::{Framer, Options};
use crate::game::SharedRules;
use crate::problem::Problem;
use crate::scan::CAPACITY;

/// Past this, threads mostly wait for memory, or for their turn to write.
const DEFAULT_THREADS: usize = 8;

pub(super) struct Config {
    pub(super) problem: Problem,
    pub(super) rules: SharedRules,
    pub(super) options: Options,
    pub(super) chunk_capacity: usize,
    pub(super) threads: Option<NonZeroUsize>,
    pub(super) table_limit: Option<u64>,
}

impl Config {
    pub(super) fn new(problem: Problem) -> Config {
        let options = Options::default();
        Config {
            rules: SharedRules::new(problem.game.rules(options.kernel, None)),
            problem,
            options,
            chunk_capacity: CAPACITY,
            threads: None,
            table_limit: None,
        }
    }

    /// Starts the table over, after a change to the kernel or the limit.
    pub(super) fn renew_rules(&mut self) {
        let rules = (self.problem.game).rules(self.options.kernel, self.table_limit);
        self.rules = SharedRules::new(rules);
    }

    pub(super) fn framer(&self) -> Framer<'_> {
        Framer::new(&self.problem, self.options)
    }

    pub(super) fn thread_count(&self) -> usize {
        match self.threads.map(NonZeroUsize::get) {
            None => default_threads(),
            Some(threads @ ..=DEFAULT_THREADS) => threads,
            Some(threads) => threads.min(cores().max(DEFAULT_THREADS)),
        }
    }
}

pub(crate) fn default_threads() -> usize {
    cores().min(DEFAULT_THREADS)
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}
