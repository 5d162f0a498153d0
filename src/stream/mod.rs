//! Readers, threads and writers around the pure core.

mod cases;
mod chunker;
mod config;
mod file;
mod pipeline;
mod session;
#[cfg(test)]
mod tests;
mod turns;
mod worker;

pub(crate) use self::cases::{PartialCase, WholeCase, for_each_batch};
pub(crate) use self::chunker::LEAST_CAPACITY;
pub(crate) use self::config::{Config, background_thread, default_threads};
pub(crate) use self::file::{ReadAt, RegularFile};
pub(crate) use self::pipeline::{Destination, solo_chunks};
pub(crate) use self::session::{Reader, Session};
pub(crate) use self::turns::Turns;
pub(crate) use self::worker::Worker;

/// What a finished run of [`Solver::solve`](crate::Solver::solve) got through.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The cases answered.
    pub cases: u64,
    /// The bytes taken from the reader.
    pub bytes: u64,
}
