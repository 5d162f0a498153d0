//! The public solver: whole inputs, and single positions.

mod results;

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

pub use self::results::Results;
use crate::answer::Evaluator;
use crate::error::{CaseError, Error, ErrorKind, Warning};
use crate::game::{Abilities, Game, Move, Period, PeriodTest, Rules, RulesGuard, SharedRules};
use crate::kernel::Kernel;
use crate::problem::Problem;
use crate::read::CaseReader;
use crate::stream::{Config, Destination, Reader, RegularFile, Session, Summary, solo_chunks};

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
    config: Config,
}

impl Solver {
    /// A solver with the fastest kernel, and a thread for each core once an input proves large.
    pub fn new(problem: Problem) -> Solver {
        Solver {
            config: Config::new(problem),
        }
    }

    /// Uses at most this many threads, and past 8 no more than there are cores.
    ///
    /// Results do not depend on it.
    #[must_use]
    pub fn threads(mut self, threads: NonZeroUsize) -> Solver {
        self.config.threads = Some(threads);
        self.config.renew_tables(self.config.knowledge.tables.limit);
        self
    }

    /// Forces a kernel. Results do not depend on it.
    #[must_use]
    pub fn kernel(mut self, kernel: Kernel) -> Solver {
        self.config.options.kernel = kernel;
        self.config.renew_tables(self.config.knowledge.tables.limit);
        self
    }

    /// Makes each [`Warning`] an error.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Solver {
        self.config.options.strict = strict;
        self
    }

    /// Reads an input as `scanf` would, with only a [`Warning`] where it looks mistyped or cut.
    ///
    /// Otherwise these are errors: text after the last case; an input with no number at all; one
    /// with neither its terminator nor a last line break; and a case that runs over a line break
    /// which its layout lacks, and also starts or ends in the middle of a line.
    #[must_use]
    pub fn loose(mut self, loose: bool) -> Solver {
        self.config.options.loose = loose;
        self
    }

    /// Sets the largest heap to tabulate, at most 2^30, in a game with no closed form.
    ///
    /// A larger heap is answered only if a period is proved within the limit. The default is 2^20,
    /// or 2^24 for a game with no splits and at most 64 moves; under it, the search for a period
    /// also gives up after a fixed amount of work.
    #[must_use]
    pub fn table_limit(mut self, heap: u64) -> Solver {
        self.config.renew_tables(Some(heap));
        self
    }

    /// Answers every case of `input`, in memory that does not grow with their number.
    ///
    /// Neither side needs a buffer. Answers are written and flushed as their cases arrive.
    ///
    /// # Errors
    ///
    /// On an error in the input, every answer before the bad case has been written, and none
    /// after it.
    pub fn solve(
        &self,
        mut input: impl Read + Send,
        mut output: impl Write + Send,
        mut on_warning: impl FnMut(Warning) + Send,
    ) -> Result<Summary, Error> {
        let destination = Destination::new(&mut output, &mut on_warning);
        self.session()
            .solve(Reader::Stream(&mut input), destination)
    }

    /// As [`Solver::solve`], but faster for a regular file, as threads read it side by side.
    ///
    /// It reads from the file's position, and on success leaves that past what it read. A file
    /// that grows meanwhile is read to its end. Any other kind, such as a pipe, is read in order.
    ///
    /// ```
    /// let input = std::fs::File::open("testdata/nim/sample.in")?;
    /// let mut answers = Vec::new();
    /// grundy::Solver::new("nim".parse()?).solve_file(&input, &mut answers, drop)?;
    /// assert_eq!(answers, b"No\nYes\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::solve`]. A regular file that shrinks meanwhile is an [`ErrorKind::Read`].
    pub fn solve_file(
        &self,
        mut input: &File,
        mut output: impl Write + Send,
        mut on_warning: impl FnMut(Warning) + Send,
    ) -> Result<Summary, Error> {
        let (Some(file), Ok(start)) = (RegularFile::new(input), input.stream_position()) else {
            return self.solve(input, output, on_warning);
        };
        let summary = self.session().solve(
            Reader::File {
                file: &file,
                start,
                len: file.len,
            },
            Destination::new(&mut output, &mut on_warning),
        )?;
        input
            .seek(SeekFrom::Start(start + summary.bytes))
            .map_err(Error::read)?;
        Ok(summary)
    }

    /// Whether the player to move wins.
    ///
    /// # Errors
    ///
    /// Stones allows 1,000 piles, and other games a heap within the [table's limit](Self::table_limit).
    /// A problem whose game needs more of a case than its piles is an [`ErrorKind::Usage`].
    pub fn first_player_wins(&self, piles: &[u64]) -> Result<bool, Error> {
        self.play(piles, |rules, _| rules.wins(piles))
    }

    /// The Grundy value, or `None` in a game that tells only the winner, such as misère Nim.
    ///
    /// # Errors
    ///
    /// As for [`Solver::first_player_wins`].
    pub fn value(&self, piles: &[u64]) -> Result<Option<u128>, Error> {
        self.play(piles, |rules, can| {
            can.no_values.is_none().then(|| rules.value(piles))
        })
    }

    /// The winning move from the lowest pile: one that does not split before one that does, and
    /// then the one with the smallest numbers. In Nimble it is from a square with an odd number of
    /// coins, and in Wythoff's game from one pile if it can be.
    ///
    /// # Errors
    ///
    /// As for [`Solver::first_player_wins`].
    pub fn winning_move(&self, piles: &[u64]) -> Result<Option<Move>, Error> {
        let first = self.play(piles, |rules, can| {
            can.moves.map(|_| rules.first_move(piles))
        });
        first?.ok_or_else(|| Error::usage("the script gives Grundy values, and names no moves"))
    }

    fn play<T>(
        &self,
        piles: &[u64],
        visit: impl FnOnce(&dyn Rules, Abilities<'_>) -> T,
    ) -> Result<T, Error> {
        let abilities = self.pile_game()?.abilities();
        let rules = self.rules_for(piles)?;
        Ok(visit(&**rules, abilities))
    }

    fn pile_game(&self) -> Result<&Game, Error> {
        let game = self.config.pile_game.as_ref();
        game.map_err(Error::usage)
    }

    /// Rules that cover `piles`, of the problem's [game for piles](Problem::pile_game).
    pub(crate) fn rules_for(&self, piles: &[u64]) -> Result<RulesGuard<'_>, Error> {
        self.pile_game()?.abilities().pile_count().check(piles)?;
        self.rules().cover_all(piles)?;
        let rules = self.rules().read();
        rules.check(piles)?;
        Ok(rules)
    }

    /// A solver for another problem, with the same settings.
    pub(crate) fn with_problem(&self, problem: Problem) -> Solver {
        let mut solver = Solver::new(problem);
        solver.config.options = self.config.options;
        solver.config.threads = self.config.threads;
        solver.config.renew_tables(self.stated_table_limit());
        solver
    }

    pub(crate) fn stated_table_limit(&self) -> Option<u64> {
        self.config.knowledge.tables.limit
    }

    pub(crate) fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self.problem(), &self.config.knowledge)
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.config.problem
    }

    pub(crate) fn rules(&self) -> &SharedRules {
        &self.config.knowledge.tables.game
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.config.thread_count()
    }

    /// The threads that a file of `len` bytes would keep busy.
    pub(crate) fn threads_for(&self, len: u64) -> usize {
        let solo_chunks = solo_chunks(&self.config, true).max(1);
        match len > (solo_chunks * self.config.chunk_capacity) as u64 {
            true => self.config.threads_for_input(),
            false => 1,
        }
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    /// Tests lower the capacity, to meet many chunks in a small input.
    #[must_use]
    pub(crate) fn with_chunk_capacity(mut self, bytes: usize) -> Solver {
        self.config.chunk_capacity = bytes;
        self
    }

    /// Keeps running scripts from one input to the next, even if they are not pure, so that their
    /// tables are built only once.
    #[must_use]
    pub(crate) fn reusing_scripts(mut self) -> Solver {
        self.config.knowledge.scripts = Some(crate::script::Pool::default());
        self
    }

    /// For many inputs, which can then share their buffers.
    pub(crate) fn session(&self) -> Session<'_> {
        Session::new(&self.config)
    }

    /// For callers that want each case whole.
    pub(crate) fn cases<R: Read>(&self, input: R) -> CaseReader<'_, R> {
        CaseReader::new(self.config.input_state(), input, self.config.chunk_capacity)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("problem", self.problem())
            .finish_non_exhaustive()
    }
}

impl Solver {
    /// The Grundy value of each of `heaps`. For stones, a heap is a distance from the last pile.
    ///
    /// ```
    /// let solver = grundy::Solver::new("kayles".parse()?);
    /// assert_eq!(solver.table(0..=5)?, [0, 1, 2, 3, 1, 4]);
    /// assert_eq!(solver.table(u64::MAX - 1..=u64::MAX)?, [2, 8]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A heap past the [table's limit](Self::table_limit) needs a proved period. Misère Nim,
    /// staircase and a problem whose cases state their own games have no table.
    pub fn table(&self, heaps: RangeInclusive<u64>) -> Result<Vec<u128>, Error> {
        let game = self.game_with_table()?;
        let last = *heaps.end();
        let mut values = Vec::new();
        if heaps.is_empty() {
            return Ok(values);
        }
        let abilities = game.abilities();
        if last > abilities.last_table_entry {
            let limit = abilities.max_piles;
            return Err(CaseError::Piles { limit }.into());
        }
        self.rules().cover(last)?;
        (values.try_reserve_exact(heaps.size_hint().0))
            .map_err(|_| CaseError::TableMemory { heap: last })?;
        let mut rules = self.rules().reader();
        for heap in heaps {
            values.push(rules.covering(&[heap])?.table_value(heap));
        }
        Ok(values)
    }

    /// The period of the game's Grundy values, if one can be proved. It is never a guess.
    ///
    /// This searches as for a heap past the [table's limit](Self::table_limit): for about a second
    /// by default, or all the way to a limit that has been set.
    ///
    /// ```
    /// use grundy::Solver;
    ///
    /// let proved = Solver::new("dawson".parse()?).period()?;
    /// assert_eq!(proved.map(|proved| proved.period), Some(34));
    /// assert_eq!(Solver::new("officers".parse()?).table_limit(1000).period()?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The game has no [table](Self::table), or that ran out of memory or met too large a value.
    pub fn period(&self) -> Result<Option<Period>, Error> {
        match self.game_with_table()?.abilities().period_test {
            PeriodTest::Known(period) => Ok(Some(period)),
            PeriodTest::None(_) => Ok(None),
            PeriodTest::Search(_) => match self.rules().cover(u64::MAX) {
                Ok(()) => Ok(self.rules().read().proved_period()),
                Err(error) if error.kind() == ErrorKind::TableLimit => Ok(None),
                Err(error) => Err(error.into()),
            },
        }
    }

    fn game_with_table(&self) -> Result<Game, Error> {
        let game = self.problem().heap_game()?;
        let refusal = game.abilities().no_table;
        refusal.map_or(Ok(game), |reason| Err(Error::usage(reason)))
    }
}
