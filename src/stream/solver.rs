//! The library's front door.

use std::fmt;
use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::sync::RwLockReadGuard;
use std::thread;

use super::{Summary, pipeline};
use crate::error::{Error, LimitError, Warning};
use crate::frame::{Framer, Options};
use crate::game::{Game, Move, Rules, SharedRules};
use crate::kernel::Kernel;
use crate::problem::Problem;
use crate::scan::CAPACITY;

/// Reading takes turns, so more threads than this would only wait.
const DEFAULT_THREADS: usize = 8;

/// Answers a [`Problem`]: whole inputs through [`Read`] and [`Write`], or single positions.
///
/// A solver keeps the Grundy table that it has built, so reuse it.
///
/// ```
/// let solver = grundy::Solver::new("stones".parse()?);
///
/// let mut answers = Vec::new();
/// let input = &b"4\n1 0 1 100\n0\n"[..];
/// let summary = solver.solve(input, &mut answers, |warning| eprintln!("{warning}"))?;
/// assert_eq!(answers, b"Game 1: 0 2 3\n");
/// assert_eq!(summary.cases, 1);
///
/// assert!(!solver.first_player_wins(&[2, 1])?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    pub(crate) problem: Problem,
    pub(crate) rules: SharedRules,
    pub(crate) options: Options,
    /// Tests lower this, to meet many chunks in a small input.
    pub(crate) chunk_capacity: usize,
    threads: Option<NonZeroUsize>,
    table_limit: Option<u64>,
}

impl Solver {
    /// A solver with the fastest kernel, and a thread for each core once an input proves large.
    pub fn new(problem: Problem) -> Solver {
        let options = Options::default();
        let rules = SharedRules::new(problem.game.rules(options.kernel, None));
        Solver {
            problem,
            rules,
            options,
            chunk_capacity: CAPACITY,
            threads: None,
            table_limit: None,
        }
    }

    /// Uses at most this many threads, and past 8 no more than there are cores.
    ///
    /// Results do not depend on it.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Solver {
        Solver {
            threads: Some(threads),
            ..self
        }
    }

    /// Forces a kernel. Results do not depend on it.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Solver {
        Solver {
            options: Options {
                kernel,
                ..self.options
            },
            ..self
        }
        .with_new_rules()
    }

    /// Makes each [`Warning`] an error.
    #[must_use]
    pub fn strict(self, strict: bool) -> Solver {
        Solver {
            options: Options {
                strict,
                ..self.options
            },
            ..self
        }
    }

    /// Sets the largest heap to tabulate, at most 2^30, in a game with no closed form.
    ///
    /// A larger heap is answered only if a period is proved within the limit. The default is 2^20,
    /// or 2^24 for a game with no splits and at most 64 moves; under it, the search for a period
    /// also gives up after a fixed amount of work.
    #[must_use]
    pub fn table_limit(self, heap: u64) -> Solver {
        Solver {
            table_limit: Some(heap),
            ..self
        }
        .with_new_rules()
    }

    /// Answers every case of `input`, in constant memory.
    ///
    /// Neither side needs a buffer. Answers are written and flushed as their cases arrive.
    ///
    /// # Errors
    ///
    /// On a fault in the input, every answer before the faulty case has been written, and none
    /// after it.
    pub fn solve(
        &self,
        input: impl Read + Send,
        output: impl Write + Send,
        on_warning: impl FnMut(Warning) + Send,
    ) -> Result<Summary, Error> {
        pipeline::run(self, input, output, on_warning)
    }

    /// Whether the player to move wins.
    ///
    /// # Errors
    ///
    /// Stones allows 1,000 piles, and other games a heap within the [table's limit](Self::table_limit).
    pub fn first_player_wins(&self, piles: &[u64]) -> Result<bool, LimitError> {
        self.rules_for(piles)
            .map(|rules| rules.is_win(rules.sum(piles)))
    }

    /// The Grundy value, or `None` in misère Nim, which has none.
    ///
    /// # Errors
    ///
    /// As for [`Solver::first_player_wins`].
    pub fn value(&self, piles: &[u64]) -> Result<Option<u128>, LimitError> {
        self.rules_for(piles)
            .map(|rules| (self.problem.game != Game::MisereNim).then(|| rules.sum(piles)))
    }

    /// The winning move from the lowest pile: one that does not split before one that does, and
    /// then the one with the smallest numbers.
    ///
    /// # Errors
    ///
    /// As for [`Solver::first_player_wins`].
    pub fn winning_move(&self, piles: &[u64]) -> Result<Option<Move>, LimitError> {
        self.rules_for(piles).map(|rules| rules.first_move(piles))
    }

    /// Rules that cover `piles`.
    pub(crate) fn rules_for(
        &self,
        piles: &[u64],
    ) -> Result<RwLockReadGuard<'_, Box<dyn Rules>>, LimitError> {
        let limit = self.problem.game.max_piles();
        if piles.len() as u64 > limit {
            return Err(LimitError::Piles { limit });
        }
        self.rules.cover(piles.iter().copied().max().unwrap_or(0))?;
        Ok(self.rules.read())
    }

    pub(crate) fn framer(&self) -> Framer<'_> {
        Framer::new(&self.problem, &self.rules, self.options)
    }

    pub(crate) fn thread_count(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        match self.threads.map(NonZeroUsize::get) {
            None => cores().min(DEFAULT_THREADS),
            Some(threads @ ..=DEFAULT_THREADS) => threads,
            Some(threads) => threads.min(cores().max(DEFAULT_THREADS)),
        }
    }

    fn with_new_rules(self) -> Solver {
        Solver {
            rules: SharedRules::new(
                self.problem
                    .game
                    .rules(self.options.kernel, self.table_limit),
            ),
            ..self
        }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("problem", &self.problem)
            .finish_non_exhaustive()
    }
}
