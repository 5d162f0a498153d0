//! Writes a whole input, in blocks that threads draw side by side.
//!
//! Each block has random numbers of its own. A thread draws it ahead of its turn, as if it came
//! right after the first block. If it turns out not to fit the input, it is drawn again in its
//! turn. Neither step depends on the threads, so the bytes do not either.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::draw::{SEGMENT, UNSTATED_LENGTH};
use super::input::{EIGHT_DIGITS, InputBuilder, InputText, Tally};
use super::profile::{Profile, Scale, Selection};
use super::sampler::{Case, Sampler};
use crate::error::{Error, refuse};
use crate::format::{COUNT_LEN, FieldId, Framing, Shape};
use crate::solver::Solver;
use crate::stream::{Turns, in_parallel};

type Writer<'a> = dyn Write + Send + 'a;

/// A block ends with the case that brings it to this many bytes.
const BLOCK_SIZE: u64 = 256 << 10;
/// A block that is drawn in its turn is written whenever this much of it is ready.
const FLUSH_AT: usize = 64 << 10;
/// A block that is drawn ahead is given up at this size, and drawn again in its turn.
const LONGEST_HELD: usize = 16 << 20;

/// To estimate how many cases fill a size, a dry run writes that size divided by this.
const SAMPLE_DIVISOR: u64 = 16;
/// The estimate is used only if that run has this many cases, which makes it right within a few percent.
const SAMPLED_CASES: u64 = 10_000;

/// The number of cases if none is asked for, and the judge allows that many.
const DEFAULT_CASES: u64 = 100;

/// A writer of random valid inputs. The same seed and options give the same bytes as `grundy gen`,
/// on every platform and with any number of threads. Another version may give other bytes.
///
/// ```
/// use grundy::{Generator, Profile, Solver};
///
/// let solver = Solver::new("nim".parse()?);
/// let mut input = Vec::new();
/// let generator = Generator::new(&solver, 1).profile(Profile::Small).first_player_wins(false);
/// let generated = generator.cases(3).write(&mut input)?;
/// assert_eq!((generated.wins, generated.losses), (0, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator<'a> {
    pub(crate) solver: &'a Solver,
    pub(crate) seed: u64,
    pub(crate) selection: Selection,
    pub(crate) cases: Option<u64>,
    pub(crate) size: Option<u64>,
}

/// What a [`Generator`] has written.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Generated {
    /// The number of cases.
    pub cases: u64,
    /// The number of cases that the first player wins. It and `losses` are 0 if the problem has no
    /// winner.
    pub wins: u64,
    /// The number of cases that the first player loses.
    pub losses: u64,
    /// A sentence about the judge's limit that the input breaks, if the number of cases or the size
    /// that was asked for breaks one.
    pub broken_limit: Option<String>,
}

impl<'a> Generator<'a> {
    /// Creates a generator that writes 100 cases of all kinds, or the nearest number that the judge
    /// allows.
    pub fn new(solver: &'a Solver, seed: u64) -> Generator<'a> {
        Generator {
            solver,
            seed,
            selection: Selection::default(),
            cases: None,
            size: None,
        }
    }

    /// Chooses the kind of cases.
    pub fn profile(mut self, profile: Profile) -> Generator<'a> {
        self.selection.profile = profile;
        self
    }

    /// Gives every case this outcome.
    pub fn first_player_wins(mut self, wins: bool) -> Generator<'a> {
        self.selection.outcome = Some(wins);
        self
    }

    /// Writes this many cases, even past the judge's limit. With a [size](Self::size), it writes at
    /// most this many.
    pub fn cases(mut self, cases: u64) -> Generator<'a> {
        self.cases = Some(cases);
        self
    }

    /// Writes about this many bytes, even past the judge's number of cases.
    pub fn size(mut self, bytes: u64) -> Generator<'a> {
        self.size = Some(bytes);
        self
    }

    /// Writes one input, and flushes. `output` needs no buffer.
    ///
    /// # Errors
    ///
    /// It fails if it is asked for no case, or with [`Framing::One`] for several cases or a size.
    /// Options and limits that no case can meet are reported before anything is written.
    pub fn write(&self, mut output: impl Write + Send) -> Result<Generated, Error> {
        self.write_to(&mut output).map_err(Error::blaming_limits)
    }

    fn write_to(&self, writer: &mut Writer<'_>) -> Result<Generated, Error> {
        let problem = self.solver.problem();
        problem.check_framing()?;
        Sampler::new(self.solver, self.seed, self.selection)?;
        let goal = self.goal()?;

        let mut text = InputText::new(problem);
        text.begin_input(goal.cases);
        writer.write_all(text.bytes()).map_err(Error::write)?;
        let tally = self.write_blocks(goal, writer)?;
        text.clear();
        text.end_input();
        writer.write_all(text.bytes()).map_err(Error::write)?;
        writer.flush().map_err(Error::write)?;
        Ok(Generated {
            cases: tally.cases,
            wins: tally.outcomes.wins,
            losses: tally.outcomes.losses,
            broken_limit: tally.broken_limit(),
        })
    }

    /// Works out where the input is to end.
    fn goal(&self) -> Result<Goal, Error> {
        let problem = self.solver.problem();
        let mut goal = self.sized_goal(self.size.unwrap_or(u64::MAX));
        match (problem.framing, self.size, self.cases) {
            (.., Some(0)) => refuse!("an input needs at least one case"),
            (Framing::One, Some(_), _) | (Framing::One, _, Some(2..)) => refuse!(
                "an input of this problem is a single case, so ask for no size or number of cases; the profile `max` writes a large case"
            ),
            (Framing::Count, Some(size), _) => return self.counted_goal(size),
            (_, Some(_), _) => {}
            (_, None, cases) => {
                let max = problem.max_cases().unwrap_or(u64::MAX);
                goal.cases = cases.unwrap_or(max.min(DEFAULT_CASES).max(problem.min_cases()));
                goal.shares_totals = problem.limits.has_total();
            }
        }
        Ok(goal)
    }

    /// The goal of an input that ends at this size, or else at the number of cases asked for.
    fn sized_goal(&self, size: u64) -> Goal {
        Goal {
            min_cases: self.solver.problem().min_cases(),
            cases: self.cases.unwrap_or(u64::MAX),
            size,
            ends_at_size: true,
            shares_totals: false,
        }
    }

    /// The goal for an input of some size that starts with its number of cases. Only a dry run can
    /// find that number.
    fn counted_goal(&self, size: u64) -> Result<Goal, Error> {
        let dry_run = |size| self.write_blocks(self.sized_goal(size), &mut io::sink());
        let mut goal = self.sized_goal(size);
        goal.ends_at_size = false;
        // Where cases differ in length, a few long ones could throw an estimate far off.
        let is_fixed = matches!(self.solver.problem().layout.shape(), Shape::Fixed { .. });
        if (is_fixed || self.selection.profile == Profile::Bulk)
            && let sampled @ SAMPLED_CASES.. = dry_run(size / SAMPLE_DIVISOR)?.cases
            && sampled > goal.min_cases
        {
            goal.cases = goal.cases.min(sampled * SAMPLE_DIVISOR);
            goal.size = u64::MAX;
        } else {
            goal.cases = dry_run(size)?.cases;
        }
        Ok(goal)
    }

    /// Writes the first block, and then starts threads for the others.
    fn write_blocks(&self, goal: Goal, writer: &mut Writer<'_>) -> Result<Tally<'a>, Error> {
        let mut worker = Worker::new(self, goal)?;
        let mut written = Tally::new(self.solver.problem());
        worker.write(0, false, &mut written, writer)?;
        if goal.is_reached(written.cases, written.bytes) {
            return Ok(written);
        }

        let first = written.clone();
        let mut result = Ok(());
        let turns = Turns::new((writer, &mut written, &mut result));
        let tickets = AtomicU64::new(0);
        let work = |mut worker: Worker<'a>| {
            let _guard = turns.close_on_panic();
            worker.cases_per_block = first.cases;
            loop {
                let ticket = tickets.fetch_add(1, Relaxed);
                let block = ticket + 1;
                // Any flush fails on this writer, which gives up a block that is too long.
                let mut no_room: &mut [u8] = &mut [];
                let drawn = worker.draw(block, &first, LONGEST_HELD, &mut no_room);
                let Some(mut turn) = turns.wait(ticket) else {
                    return;
                };
                let (writer, written, result) = &mut *turn;
                **result = worker.write(block, drawn.is_ok(), written, writer);
                if result.is_err() || goal.is_reached(written.cases, written.bytes) {
                    return turns.close();
                }
            }
        };
        let help = || Worker::new(self, goal).map_or((), work);
        let helpers = (1..self.solver.thread_count()).map(|_| help);
        in_parallel(|| work(worker), helpers);
        result.map(|()| written)
    }
}

/// The number of cases or the size at which an input ends.
#[derive(Clone, Copy)]
struct Goal {
    /// The minimum number of cases at which the size may end the input.
    min_cases: u64,
    /// The maximum number of cases.
    cases: u64,
    /// The size in bytes to aim at, or `u64::MAX`. Lists get shorter as it comes near.
    size: u64,
    /// Whether the case that reaches `size` is the last. If not, there are exactly `cases`.
    ends_at_size: bool,
    /// Whether the cases must share the judge's totals.
    shares_totals: bool,
}

impl Goal {
    #[inline]
    fn is_reached(self, cases: u64, bytes: u64) -> bool {
        cases == self.cases || self.ends_at_size && cases >= self.min_cases && bytes >= self.size
    }
}

/// One thread's sampler and buffer, with which it draws blocks.
struct Worker<'a> {
    seed: u64,
    goal: Goal,
    sampler: Sampler<'a>,
    block: InputBuilder<'a>,
    /// The size at which a block ends.
    block_size: u64,
    /// The number of cases in the first block. A later block estimates from it how many cases come
    /// before its own.
    cases_per_block: u64,
    /// Each field whose total the cases share, with that total and the smallest sum that it has in a case.
    shared_totals: Vec<(FieldId, u64, u64)>,
}

impl<'a> Worker<'a> {
    fn new(generator: &Generator<'a>, goal: Goal) -> Result<Worker<'a>, Error> {
        let Generator { solver, seed, .. } = *generator;
        let problem = solver.problem();
        let ranges = problem.case_ranges()?;
        let shared = |field: FieldId| {
            let total = problem.limits.fields[field].total?;
            (goal.shares_totals).then(|| (field, total, ranges.min_sum(field)))
        };
        // A case depends on all before it if they share a total, and may if the script is not pure.
        let is_one_block = goal.shares_totals || problem.script.is_some() && !problem.is_pure();
        let mut block = InputBuilder::new(problem);
        let ends = (problem.limits.fields.iter()).map(|limit| *limit.numbers().end());
        // Under a higher limit, it pays to see whether the numbers at hand are short.
        if problem.layout.has_only_naturals() {
            block.text.ceiling = ends.max().filter(|&max| max < EIGHT_DIGITS);
        }
        Ok(Worker {
            seed,
            goal,
            sampler: Sampler::new(solver, seed, generator.selection)?,
            block,
            block_size: if is_one_block { u64::MAX } else { BLOCK_SIZE },
            cases_per_block: 0,
            shared_totals: problem.layout.ids().filter_map(shared).collect(),
        })
    }

    /// Writes a block in its turn. It is drawn now, unless it has been drawn ahead and fits.
    fn write(
        &mut self,
        block: u64,
        is_drawn: bool,
        written: &mut Tally<'a>,
        writer: &mut dyn Write,
    ) -> Result<(), Error> {
        let fits = written.cases + self.block.tally.cases <= self.goal.cases
            && written.bytes + self.block.bytes() <= self.goal.size;
        if !(is_drawn && fits) {
            self.draw(block, written, FLUSH_AT, writer)?;
        }
        self.block.flush(0, writer).map_err(Error::write)?;
        written.merge(&self.block.tally);
        Ok(())
    }

    /// Draws a block as if it came right after `before`. Its text goes to `writer` whenever it has
    /// `flush_at` bytes, and the caller writes the rest.
    fn draw(
        &mut self,
        block: u64,
        before: &Tally<'_>,
        flush_at: usize,
        writer: &mut dyn Write,
    ) -> Result<(), Error> {
        self.sampler.restart(self.seed, block);
        self.block.text.clear();
        self.block.tally = Tally::new(self.sampler.problem);
        self.sampler.evaluator.keep_lock(true);
        let cases_left = self.goal.cases - before.cases;
        let bytes_left = self.goal.size.saturating_sub(before.bytes);
        let mut end = self.block_size;
        if self.goal.ends_at_size {
            end = end.min(bytes_left);
        }
        // The input gets its fewest cases even if they take it past its size.
        let cases_owed = self.goal.min_cases.saturating_sub(before.cases);
        let block_size = self.block_size;
        let wants_more = |block: &InputBuilder<'_>| {
            let (cases, bytes) = (block.tally.cases, block.bytes());
            cases < cases_left && (bytes < end || cases < cases_owed && bytes < block_size)
        };
        let (mut case, mut result) = (Case::default(), Ok(()));
        while result.is_ok() && wants_more(&self.block) {
            // This keeps a long last case from overshooting the size by much.
            let max_length = bytes_left.saturating_sub(self.block.bytes()) / 16;
            let scale = Scale::short(max_length.max(UNSTATED_LENGTH));
            let index = block * self.cases_per_block + self.block.tally.cases;
            result = self.add_case(scale, index, &mut case, |block| {
                block.flush(flush_at, writer).map_err(Error::write)
            });
        }
        self.sampler.evaluator.keep_lock(false);
        result
    }

    /// Draws a case as [`Sampler::next`] does, and adds it to the block. It calls `flush` after
    /// the case, and after each segment of a long one.
    #[inline(always)]
    fn add_case(
        &mut self,
        scale: Scale,
        index: u64,
        case: &mut Case,
        mut flush: impl FnMut(&mut InputBuilder<'a>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.share_totals();
        if !self.sampler.next(scale, index, case)? {
            return Err(Error::no_outcome());
        }
        let (Case { numbers, wins }, block) = (case, &mut self.block);
        let segments = self.sampler.history.segments;
        if segments == 0 {
            block.push(numbers, *wins);
            return flush(block);
        }
        block.text.begin_list(numbers[0] + segments * SEGMENT);
        for _ in 0..segments {
            block.text.numbers(self.sampler.segment(scale, numbers));
            flush(block)?;
        }
        block.text.numbers(&numbers[COUNT_LEN..]);
        block.text.end_line();
        block.tally.add(numbers, *wins);
        if let Some(counts) = block.tally.sums.first_mut() {
            *counts += u128::from(segments * SEGMENT);
        }
        flush(block)
    }

    /// Sets the next case's allowance to its share of each total. The input must be a single block.
    #[inline]
    fn share_totals(&mut self) {
        for &(field, total, min_sum) in &self.shared_totals {
            let left = u128::from(total).saturating_sub(self.block.tally.sums[field]) as u64;
            let later = self.goal.cases - self.block.tally.cases - 1;
            // Twice a fair share, but leave each later case the two piles that a loss needs.
            let share = (left / (later + 1))
                .saturating_mul(2)
                .min(left.saturating_sub(later.saturating_mul(2)).max(2))
                .min(left.saturating_sub(later.saturating_mul(min_sum)));
            self.sampler.drawer.allowances[field] = Some(share.max(min_sum));
        }
    }
}
