//! What a run needs to know: the problem, its rules, and how to work.

use std::num::NonZeroUsize;
use std::thread;

use super::background::background_thread;
use crate::answer::Knowledge;
use crate::frame::{Framer, InputState, Options};
use crate::game::{Game, Tables};
use crate::problem::Problem;
use crate::scan::CAPACITY;

/// Past this, threads mostly wait for memory, or for their turn to write.
const DEFAULT_THREADS: usize = 8;

pub(crate) struct Config {
    pub(crate) problem: Problem,
    /// See [`Problem::pile_game`].
    pub(crate) pile_game: Option<Game>,
    pub(crate) knowledge: Knowledge,
    pub(crate) options: Options,
    pub(crate) chunk_capacity: usize,
    pub(crate) threads: Option<NonZeroUsize>,
}

impl Config {
    pub(crate) fn new(problem: Problem) -> Config {
        let options = Options::default();
        Config {
            knowledge: Knowledge::new(&problem, tables(&problem, options, None, None)),
            pile_game: problem.pile_game().ok(),
            problem,
            options,
            chunk_capacity: CAPACITY,
            threads: None,
        }
    }

    /// Starts the tables over, with the current kernel and threads.
    pub(crate) fn renew_tables(&mut self, limit: Option<u64>) {
        let tables = tables(&self.problem, self.options, limit, self.threads);
        self.knowledge = Knowledge::new(&self.problem, tables);
    }

    /// The threads for one input. A script that is not pure sees the cases in order.
    pub(crate) fn threads_for_input(&self) -> usize {
        let needs_order = self.problem.is_scripted() && !self.problem.is_pure();
        if needs_order || !self.problem.layout.has_only_naturals() {
            1
        } else {
            self.thread_count()
        }
    }

    pub(crate) fn input_state(&self) -> InputState<'_> {
        InputState::new(&self.problem.layout, self.problem.framing, self.options)
    }

    pub(crate) fn framer(&self) -> Framer<'_> {
        Framer::new(&self.problem, self.options)
    }

    pub(crate) fn thread_count(&self) -> usize {
        match self.threads.map(NonZeroUsize::get) {
            None => default_threads(),
            Some(threads @ ..=DEFAULT_THREADS) => threads,
            Some(threads) => threads.min(cores().max(DEFAULT_THREADS)),
        }
    }
}

fn tables(
    problem: &Problem,
    options: Options,
    limit: Option<u64>,
    threads: Option<NonZeroUsize>,
) -> Tables {
    // A problem with no such game still gets tables: its script's `grundy` then plays Nim.
    Tables::new(
        &problem.heap_game().unwrap_or(Game::Nim),
        options.kernel,
        limit,
        (threads != Some(NonZeroUsize::MIN)).then(background_thread),
        &problem.deadline,
    )
}

pub(crate) fn default_threads() -> usize {
    cores().min(DEFAULT_THREADS)
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}
