//! Runs a program under limits, as a judge does.
//!
//! A [`Runner`] does not start the program itself. It asks a supervisor: a second, small copy of
//! grundy that has no other child. So every process below a supervisor is the program's, nothing
//! else is ever signalled, and the program is not charged with grundy's memory. A supervisor
//! cleans up when its socket closes, so even `kill -9` of grundy leaves nothing running.

mod child;
mod protocol;
mod runner;
pub(crate) mod supervisor;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use self::protocol::{ResourceLimits, RunFailure, RunReport};
pub(crate) use self::runner::{InputFile, Runner, stop_all_before_exit};
