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

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{self, ErrorKind};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

pub(crate) use self::runner::{InputFile, Runner, stop_all_before_exit};
use crate::text::Escaped;

/// The extensions of source code that must be compiled.
const COMPILED: [&str; 11] = [
    "c", "cc", "cpp", "cs", "cxx", "go", "hs", "java", "kt", "pas", "rs",
];
/// The command that runs a file, by its extension.
const INTERPRETERS: [(&str, &str); 7] = [
    ("jar", "java -jar"),
    ("js", "node"),
    ("lua", "lua"),
    ("pl", "perl"),
    ("py", "python3"),
    ("rb", "ruby"),
    ("sh", "sh"),
];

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

/// Why there was no run to judge.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error("cannot run {program:?}: {error}{}", hint(program, error))]
    Start { program: OsString, error: io::Error },
    #[error("cannot use a temporary file")]
    TemporaryFile(#[source] io::Error),
    #[error("cannot copy the input to a temporary file")]
    Copy(#[source] io::Error),
    #[error("{0:?} overwrote its input")]
    Overwrote(OsString),
    #[error("cannot supervise the program")]
    Supervisor(#[source] io::Error),
}

/// What the user most likely meant when a program cannot be started, as text to follow the error.
fn hint(program: &OsStr, error: &io::Error) -> String {
    let path = Path::new(program);
    let bytes = program.as_encoded_bytes();
    let name = Escaped(bytes);
    let extension = path.extension().unwrap_or_default();
    let interpreter = INTERPRETERS.iter().find(|(known, _)| extension == *known);
    match (error.kind(), interpreter) {
        (ErrorKind::NotFound, _) if !path.is_file() && bytes.contains(&b' ') => {
            format!("; no shell splits it, so drop the quotes: {name}")
        }
        _ if !path.is_file() => String::new(),
        _ if COMPILED.iter().any(|known| extension == *known) => {
            "; it is source code, so compile it and name the result".into()
        }
        (_, Some((_, interpreter))) => format!("; name the interpreter: {interpreter} {name}"),
        (ErrorKind::NotFound, _) if !bytes.contains(&b'/') => {
            format!("; for the file in this folder, write ./{name}")
        }
        (ErrorKind::NotFound, _) => {
            "; its interpreter is missing, or its #! line ends in CRLF".into()
        }
        (ErrorKind::PermissionDenied, _) => format!("; try chmod +x {name}"),
        _ if error.raw_os_error() == Some(libc::ENOEXEC) => {
            "; if it is a script, name the interpreter or add a #! line".into()
        }
        _ => String::new(),
    }
}
