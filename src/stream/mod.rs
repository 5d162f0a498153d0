//! Readers, threads and writers around the pure core.

mod decode;
mod parts;
mod pipeline;
mod solver;
mod source;
#[cfg(test)]
mod tests;
mod turns;

pub(crate) use self::parts::{Part, for_each_part};
pub use self::solver::Solver;
pub(crate) use self::source::LEAST_CAPACITY;

/// What a finished run of [`Solver::solve`] got through.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The cases answered.
    pub cases: u64,
    /// The bytes taken from the reader.
    pub bytes: u64,
}
