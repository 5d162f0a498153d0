//! The public solver: whole inputs, their cases one at a time, single positions, and tables.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::iter::FusedIterator;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use crate::answer::{CaseResult, Evaluator};
use crate::error::{CaseError, Error, ErrorKind, Place, Warning, WarningKind, refuse};
use crate::format::Framing;
use crate::frame::{InputState, Options};
use crate::game::{Game, Move, Period, Rules, RulesGuard, SharedRules};
use crate::kernel::Kernel;
use crate::problem::Problem;
use crate::read::CaseReader;
use crate::stream::{Config, Destination, Reader, RegularFile, Session, Summary, solo_chunks};

/// A solver for one [`Problem`]. It answers whole inputs through [`Read`] and [`Write`], and single
/// positions.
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
        let config = Config::new(problem);
        Solver { config }
    }

    /// Uses at most this many threads, and never more than there are cores, if that is over 8.
    ///
    /// Results do not depend on it.
    #[must_use]
    pub fn threads(mut self, threads: NonZeroUsize) -> Solver {
        self.config.threads = Some(threads);
        self.config.renew_tables(self.config.knowledge.tables.limit);
        self
    }

    /// Chooses the vector instructions to use. Results do not depend on it.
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

    /// Sets the largest pile to tabulate, at most 2^30, in a game with no closed form.
    ///
    /// A larger pile is answered only if a period is proved within the limit. The default is 2^20,
    /// or 2^24 for a game with no splits and at most 64 moves; under it, the search for a period
    /// also gives up after a fixed amount of work.
    #[must_use]
    pub fn table_limit(mut self, pile: u64) -> Solver {
        self.config.renew_tables(Some(pile));
        self
    }

    /// Answers every case of `input`, in memory that does not grow with their number.
    ///
    /// There is no need to buffer `input` or `output`. Answers are written and flushed as their cases arrive.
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

    /// Answers every case of a file. This is faster than [`Solver::solve`] for a regular file,
    /// since threads read that side by side.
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
        let (file, len) = (&file, file.len);
        let destination = Destination::new(&mut output, &mut on_warning);
        let summary = (self.session()).solve(Reader::File { file, start, len }, destination)?;
        let end = SeekFrom::Start(start + summary.bytes);
        input.seek(end).map_err(Error::read)?;
        Ok(summary)
    }

    /// Whether the player to move wins.
    ///
    /// # Errors
    ///
    /// Stones allows 1,000 piles, and other games a pile within the [table's limit](Self::table_limit).
    /// A problem whose game needs more of a case than its piles is an [`ErrorKind::Usage`].
    pub fn first_player_wins(&self, piles: &[u64]) -> Result<bool, Error> {
        self.with_rules(piles, |rules| rules.wins(piles))
    }

    /// The Grundy value, or `None` in a game that tells only the winner, as in misère play.
    ///
    /// # Errors
    ///
    /// As for [`Solver::first_player_wins`].
    pub fn value(&self, piles: &[u64]) -> Result<Option<u128>, Error> {
        if self.problem().searches_misere {
            return self.pile_game().map(|_| None);
        }
        let rules = self.rules_for(piles)?;
        let has_values = self.pile_game()?.abilities().no_values.is_none();
        Ok(has_values.then(|| rules.value(piles)))
    }

    /// The first winning move, if there is one. Moves are ordered by the index of their pile, then
    /// with splits last, and then by the numbers that they leave. In Nimble it is from a square with an odd number of
    /// coins, and in Wythoff's game from one pile if it can be.
    ///
    /// # Errors
    ///
    /// As for [`Solver::first_player_wins`].
    pub fn winning_move(&self, piles: &[u64]) -> Result<Option<Move>, Error> {
        if self.pile_game()?.abilities().moves.is_none() {
            refuse!("the script gives Grundy values, and names no moves");
        }
        self.with_rules(piles, |rules| rules.first_move(piles))
    }

    fn pile_game(&self) -> Result<&Game, Error> {
        let game = self.config.pile_game.as_ref();
        game.map_err(Error::usage)
    }

    /// Calls `visit` with rules that can answer questions about `piles`.
    pub(crate) fn with_rules<T>(
        &self,
        piles: &[u64],
        visit: impl FnOnce(&dyn Rules) -> T,
    ) -> Result<T, Error> {
        if !self.problem().searches_misere {
            return Ok(visit(&**self.rules_for(piles)?));
        }
        let (game, caps) = (self.pile_game()?, self.problem().caps);
        let search = &mut self.config.knowledge.tables.misere.lock();
        Ok(visit(&game.solve_misere(search, &[], piles, caps)?))
    }

    /// Rules of normal play that cover `piles`, of the problem's [game for piles](Problem::pile_game).
    pub(crate) fn rules_for(&self, piles: &[u64]) -> Result<RulesGuard<'_>, Error> {
        self.pile_game()?.abilities().check_pile_count(piles)?;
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

    /// The number of threads that a file of `len` bytes would keep busy.
    pub(crate) fn threads_for(&self, len: u64) -> usize {
        let solo_chunks = solo_chunks(&self.config, true).max(1);
        if len <= (solo_chunks * self.config.chunk_capacity) as u64 {
            return 1;
        }
        self.config.threads_for_input()
    }

    pub(crate) fn options_mut(&mut self) -> &mut Options {
        &mut self.config.options
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    /// Sets the size of a chunk. Tests lower it, so that a small input has many chunks.
    #[must_use]
    #[cfg(any(test, fuzzing))]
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

    /// A session, in which many inputs can be solved with the same buffers.
    pub(crate) fn session(&self) -> Session<'_> {
        Session::new(&self.config)
    }

    /// A reader that gives each case of `input` whole.
    pub(crate) fn cases<R: Read>(&self, input: R) -> CaseReader<'_, R> {
        CaseReader::new(self.config.input_state(), input, self.config.chunk_capacity)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solver").field(self.problem()).finish()
    }
}

impl Solver {
    /// The Grundy value of a pile of each size in `piles`. For stones, it is the value of one stone
    /// at that distance from the last pile.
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
    /// A pile past the [table's limit](Self::table_limit) needs a proved period. Misère play,
    /// staircase and a problem whose cases state their own games have no table.
    pub fn table(&self, piles: RangeInclusive<u64>) -> Result<Vec<u128>, Error> {
        let game = self.problem().table_game()?;
        let last = *piles.end();
        let mut values = Vec::new();
        if piles.is_empty() {
            return Ok(values);
        }
        game.abilities().check_table_entry(last)?;
        self.rules().cover(last)?;
        (values.try_reserve_exact(piles.size_hint().0))
            .map_err(|_| CaseError::TableMemory { pile: last })?;
        let mut rules = self.rules().reader();
        for pile in piles {
            values.push(rules.covering(&[pile])?.table_value(pile));
        }
        Ok(values)
    }

    /// The period of the game's Grundy values, if one can be proved. It is never a guess.
    ///
    /// This searches as for a pile past the [table's limit](Self::table_limit): for about a second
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
        let game = self.problem().table_game()?;
        if game.abilities().no_period_proof.is_some() {
            return Ok(None);
        }
        match self.rules().cover(u64::MAX) {
            Ok(()) => Ok(self.rules().read().proved_period()),
            Err(error) if error.kind() == ErrorKind::TableLimit => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

/// The iterator of [`Solver::results`]. It ends after an error.
pub struct Results<'a, R> {
    reader: CaseReader<'a, R>,
    evaluator: Evaluator<'a>,
    has_ended: bool,
}

impl Solver {
    /// The result of each case of `input`, as the problem's [`Report`](crate::Report) asks for it.
    ///
    /// It reads on one thread, and holds each case whole, so [`Solver::solve`] is several times
    /// as fast, and takes cases of more than 10^7 numbers.
    ///
    /// ```
    /// use grundy::{CaseResult, Problem, Report, Solver};
    ///
    /// let solver = Solver::new("nim".parse::<Problem>()?.with_report(Report::Value)?);
    /// let results: Vec<_> = solver.results(&b"2 45 45\n3 3 6 9\n"[..]).collect::<Result<_, _>>()?;
    /// assert_eq!(results, [CaseResult::Value(0), CaseResult::Value(12)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn results<R: Read>(&self, input: R) -> Results<'_, R> {
        Results {
            reader: self.cases(input),
            evaluator: self.evaluator(),
            has_ended: false,
        }
    }

    /// The result of one case of any layout, written with no number of cases or terminator. Any
    /// blank space may separate its fields.
    ///
    /// ```
    /// use grundy::{CaseResult, Solver};
    ///
    /// // A pile of 23, from which a move takes up to 2.
    /// let solver = Solver::new("hdu1846".parse()?);
    /// assert_eq!(solver.solve_case("23 2")?, CaseResult::Winner(true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// It fails if the text is not exactly one case, or if that case has no answer.
    pub fn solve_case(&self, case: &str) -> Result<CaseResult, Error> {
        let reader = self.read_case(case)?;
        let mut evaluator = self.evaluator();
        let result = evaluator.result(&reader.case);
        result.map_err(|error| reader.blame(error))
    }

    /// A reader that has read the only case of `text`.
    pub(crate) fn read_case<'a>(&self, text: &'a str) -> Result<CaseReader<'_, &'a [u8]>, Error> {
        let layout = &self.problem().layout;
        let loose = Options {
            loose: true,
            ..Options::default()
        };
        let input = InputState::new(layout, Framing::One, loose);
        let mut reader = CaseReader::new(input, text.as_bytes(), text.len() + 1);
        while reader.next_case()? {}
        let (place, found) = match reader.warnings.pop() {
            Some(last) if last.kind() == WarningKind::TrailingText => (last.place, "more"),
            _ if reader.cases() == 0 => (Place::START, "nothing"),
            _ => return Ok(reader),
        };
        Err(Error::unexpected(format_args!("just one case, as `{layout}`"), found).at(place, None))
    }
}

impl<R: Read> Results<'_, R> {
    /// The warnings so far. Look at them after the last result, since a warning may be the only sign
    /// that the input was cut short, unless the solver is [strict](Solver::strict).
    pub fn warnings(&self) -> &[Warning] {
        &self.reader.warnings
    }

    fn advance(&mut self) -> Result<Option<CaseResult>, Error> {
        if self.has_ended || !self.reader.next_case()? {
            return Ok(None);
        }
        let result = self.evaluator.result(&self.reader.case);
        Ok(Some(result.map_err(|error| self.reader.blame(error))?))
    }
}

impl<R: Read> Iterator for Results<'_, R> {
    type Item = Result<CaseResult, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance().transpose();
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl<R: Read> FusedIterator for Results<'_, R> {}

impl<R> fmt::Debug for Results<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").finish_non_exhaustive()
    }
}
