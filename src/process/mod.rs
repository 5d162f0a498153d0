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

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

pub(crate) use self::runner::{InputFile, Runner, stop_all_before_exit};

/// What one run may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResourceLimits {
    /// The time limit, as [`RunReport::time`] counts it.
    pub(crate) time: Duration,
    /// Peak resident bytes.
    pub(crate) memory: Option<u64>,
}

impl ResourceLimits {
    pub(crate) fn exceeded_by(self, time: Duration, memory: u64) -> Option<RunFailure> {
        match self.memory {
            Some(limit) if memory > limit => Some(RunFailure::Memory(limit)),
            _ => (time > self.time).then_some(RunFailure::Time(self.time)),
        }
    }
}

/// What one run has done and used.
#[derive(Default)]
pub(crate) struct RunReport {
    pub(crate) failure: Option<RunFailure>,
    status: ExitStatus,
    pub(crate) wall_time: Duration,
    /// Wall time, less the time spent waiting for a busy core.
    pub(crate) time: Duration,
    /// The time on all cores, in the program and in the system on its behalf.
    pub(crate) cpu_time: Duration,
    /// Peak resident bytes, or 0 if the program was too brief to measure.
    pub(crate) memory: u64,
    /// What it wrote to standard error, less the middle if that is very long.
    pub(crate) stderr: Vec<u8>,
    /// The first line on standard error that is a sanitizer's.
    pub(crate) sanitizer_report: Option<Vec<u8>>,
}

/// What the program did wrong, whatever its output says.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum RunFailure {
    Crash(ExitStatus),
    Time(Duration),
    Memory(u64),
    Output(u64),
}

impl fmt::Display for RunFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            RunFailure::Crash(status) => match (status.signal(), status.code()) {
                (Some(signal), _) => {
                    let name = signal_hook::low_level::signal_name(signal).unwrap_or("unnamed");
                    write!(f, "crash: killed by signal {signal} ({name})")
                }
                (None, code) => write!(f, "crash: exit code {}", code.unwrap_or(-1)),
            },
            RunFailure::Time(limit) => {
                write!(f, "time limit exceeded: still running after {limit:?}")
            }
            RunFailure::Memory(limit) => {
                write!(f, "memory limit exceeded: over {} kB resident", limit >> 10)
            }
            RunFailure::Output(limit) => write!(f, "output limit exceeded: over {limit} bytes"),
        }
    }
}
