//! Computes the values of a game with splits, a block of [`PILES`] piles at a time.
//!
//! There are two stages. The `sieve` finds most splits of a block, and `split_mex` then settles its piles
//! in order. The sieve is one block ahead, so the two can run side by side.
//!
//! A pile's value is the mex of its moves' values, and a split's value is the XOR of its two
//! piles'. To list every split takes quadratic time, so most are never looked at:
//!
//! ```text
//! for each block of piles:
//!     sieve: for the whole block at once, find splits of each value in bit sets     (`sieve`)
//!     for each pile of the block:                                             (`split_mex`)
//!         mark what the sieve found, and the moves that do not split
//!         mark the splits with a small pile, and those with a rare pile             (`sparse`)
//!         for each value that is not marked, from 0 up:
//!             if it is common: look at the few splits with a rare pile that are left
//!             otherwise: search the other splits, up to the first that has it
//!             if no split has it, it is the pile's value
//! ```
//!
//! In Kayles, a move takes 1 or 2, and piles 0 to 4 have the values 0 1 2 3 1. Take the mask 7, so
//! that 1, 2 and 4 are common, and 0 and 3 are rare, and leave the sieve and the small piles aside.
//! From pile 5, the moves that do not split mark 1 and 3. The only split with a rare pile is 1 + 3,
//! which marks 2. A search for the rare 0 stops at 2 + 2. The common 4 needs no search, as only a
//! split with a rare pile could have it. So the value is 4.
//!
//! The module `sets` has the sieve's bit sets.

use super::TakeAndBreak;
use super::sets::PILES;
use super::sieve::{Sieve, Sifted};
use super::split_mex::SplitMex;
use crate::kernel::{Kernel, with_lanes};

/// The smallest job, in marks, that is worth handing to another thread.
const MIN_JOB: u64 = 1 << 16;

/// The state of the sieve's job for the next block.
#[derive(Default)]
enum NextJob {
    #[default]
    None,
    InBackground,
    Done(SieveJob),
}

/// The state of a table of a game with splits, from which its next values are computed.
pub(super) struct Splits {
    mex: SplitMex,
    /// What the sieve found for the current block.
    sifted: Sifted,
    next_job: NextJob,
    wants_new_space: bool,
    /// The cost of the sieve so far, in marks.
    sieve_work: u64,
    background: Option<Box<dyn Background>>,
}

impl Splits {
    pub(super) fn new(background: Option<Box<dyn Background>>) -> Splits {
        Splits {
            mex: SplitMex::new(),
            sifted: Sifted::default(),
            next_job: NextJob::None,
            wants_new_space: false,
            sieve_work: 0,
            background,
        }
    }

    /// The cost so far in marks. It depends on nothing but the game and the table's length.
    pub(super) fn work(&self) -> u64 {
        self.mex.work + self.sieve_work
    }

    #[cfg(test)]
    pub(super) fn is_sparse(&self) -> bool {
        !self.mex.space.rare.is_empty()
    }

    #[cfg(test)]
    pub(super) fn is_sifting(&self) -> bool {
        self.sifted.values() != 0
    }

    /// Chooses the common values anew, once the current block is done.
    pub(super) fn refit(&mut self) {
        self.wants_new_space = true;
    }

    /// Grows `values` to `len`. Stops short at a value of more than 16 bits.
    pub(super) fn extend(
        &mut self,
        kernel: Kernel,
        rules: &TakeAndBreak,
        values: &mut Vec<u16>,
        len: usize,
    ) {
        while values.len() < len {
            if values.len().is_multiple_of(PILES) {
                self.start_block(kernel, rules, values);
            }
            let len = len.min((values.len() + 1).next_multiple_of(PILES));
            with_lanes!(kernel, _ => {
                while values.len() < len
                    && let Some(value) = self.mex.next(rules, &self.sifted, values)
                {
                    values.push(value);
                }
            });
            if values.len() < len {
                return;
            }
        }
    }

    /// Takes what the sieve found for this block, and starts it on the next.
    fn start_block(&mut self, kernel: Kernel, rules: &TakeAndBreak, values: &[u16]) {
        let refits = std::mem::take(&mut self.wants_new_space);
        if refits {
            self.mex.refit(values);
        }
        let done = match std::mem::take(&mut self.next_job) {
            NextJob::None => None,
            NextJob::InBackground => self.background.as_mut().map(|thread| thread.finish()),
            NextJob::Done(job) => Some(job),
        };
        let span = self.mex.span;
        let space = &self.mex.space;
        let job = done
            .filter(|job| job.sieve.span() == span && (!refits || job.sieve.suits(space)))
            .or_else(|| {
                let earlier = &values[..values.len() - PILES];
                let sieve = Box::new(Sieve::new(rules, earlier, span, space)?);
                let mut job = SieveJob { sieve, kernel };
                job.run();
                Some(job)
            });
        let Some(mut job) = job else {
            self.sifted = Sifted::default();
            return;
        };
        if refits {
            job.sieve.widen(rules, values, space);
        }
        self.sifted = job.sieve.advance(values);
        self.sieve_work += self.sifted.work;
        let started = match &mut self.background {
            Some(thread) if self.sifted.work >= MIN_JOB => thread.start(job),
            _ => Err(job),
        };
        self.next_job = match started {
            Ok(()) => NextJob::InBackground,
            Err(mut job) => {
                job.run();
                NextJob::Done(job)
            }
        };
    }
}

/// A second thread that a caller lends to a table. No value depends on whether there is one.
///
/// It runs one job at a time, while the table does other work.
pub(crate) trait Background: Send + Sync {
    /// Starts a job, or returns it if it cannot be run.
    fn start(&mut self, job: SieveJob) -> Result<(), SieveJob>;

    /// Waits until the job that was started has run.
    fn finish(&mut self) -> SieveJob;
}

/// The sieve's work for one block, which may run on another thread.
pub(crate) struct SieveJob {
    pub(super) sieve: Box<Sieve>,
    pub(super) kernel: Kernel,
}

impl SieveJob {
    pub(crate) fn run(&mut self) {
        with_lanes!(self.kernel, lanes => self.sieve.sift(lanes));
    }
}
