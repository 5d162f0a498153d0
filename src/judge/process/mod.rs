//! Runs a program under limits, as a judge does.
//!
//! Its three streams are unnamed files. Unlike pipes they cannot fill up and deadlock, the input
//! always ends, and nothing is left on disk.

mod family;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

pub(crate) use self::family::kill_all_for_good;
use crate::sys::{self, Pid};

/// How often to look at a running program.
const POLL: Duration = Duration::from_millis(5);
const STDERR_TAIL: u64 = 2000;
/// Past this, earlier debug output is thrown away.
const STDERR_KEPT: u64 = 16 << 20;

/// What one run may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// By the clock on the wall.
    pub(crate) time: Duration,
    /// Peak resident bytes.
    pub(crate) memory: u64,
    pub(crate) output: u64,
}

pub(crate) struct Run {
    pub(crate) mishap: Option<Mishap>,
    pub(crate) time: Duration,
    /// Peak resident bytes, or 0 if the program was too brief to measure.
    pub(crate) memory: u64,
    pub(crate) stderr_tail: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Mishap {
    Crash(ExitStatus),
    Time(Duration),
    Memory(u64),
    Output(u64),
}

impl fmt::Display for Mishap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Mishap::Crash(status) => match (status.signal(), status.code()) {
                (Some(signal), _) => {
                    let name = signal_hook::low_level::signal_name(signal).unwrap_or("unnamed");
                    write!(f, "crash: killed by signal {signal} ({name})")
                }
                (None, code) => write!(f, "crash: exit code {}", code.unwrap_or(-1)),
            },
            Mishap::Time(limit) => write!(f, "time limit exceeded: still running after {limit:?}"),
            Mishap::Memory(limit) => {
                write!(f, "memory limit exceeded: over {} kB resident", limit >> 10)
            }
            Mishap::Output(limit) => write!(f, "output limit exceeded: over {limit} bytes"),
        }
    }
}

/// Runs `command` on all of `input`. `output`, if any, is emptied first and rewound after.
pub(crate) fn run(
    command: &mut Command,
    mut input: &File,
    output: Option<&File>,
    allowance: Allowance,
) -> io::Result<Run> {
    input.rewind()?;
    let mut stderr = tempfile::Builder::new()
        .append(true)
        .tempfile()?
        .into_file();
    command
        .stdin(input.try_clone()?)
        .stderr(stderr.try_clone()?)
        .stdout(Stdio::null());
    if let Some(mut output) = output {
        output.set_len(0)?;
        output.rewind()?;
        command.stdout(output.try_clone()?);
    }
    let output_len = || {
        output.map_or(Ok(0), |output| {
            output.metadata().map(|metadata| metadata.len())
        })
    };
    let excess = |time, memory, output| match () {
        _ if memory > allowance.memory => Some(Mishap::Memory(allowance.memory)),
        _ if output > allowance.output => Some(Mishap::Output(allowance.output)),
        _ if time > allowance.time => Some(Mishap::Time(allowance.time)),
        _ => None,
    };

    let leader = family::spawn(command)?;
    let started = Instant::now();
    let mut sampled_memory = 0;
    let time = watch(leader, started, || {
        sampled_memory = sampled_memory.max(family::peak_memory(leader));
        if stderr.metadata()?.len() > STDERR_KEPT {
            stderr.set_len(0)?;
        }
        Ok(excess(started.elapsed(), sampled_memory, output_len()?).is_some())
    });
    let (status, reported_memory) = family::end(leader)?;
    let time = time?;

    // A child is charged with the peak of the parent that it began as, so only more is its own.
    let memory = if reported_memory > sys::own_peak_memory() {
        reported_memory
    } else {
        0
    }
    .max(sampled_memory);
    let mishap = excess(time, memory, output_len()?)
        .or((!status.success()).then_some(Mishap::Crash(status)));
    output.map(|mut output| output.rewind()).transpose()?;
    let mut stderr_tail = Vec::new();
    stderr.seek(SeekFrom::Start(
        stderr.metadata()?.len().saturating_sub(STDERR_TAIL),
    ))?;
    stderr.take(STDERR_TAIL).read_to_end(&mut stderr_tail)?;
    Ok(Run {
        mishap,
        time,
        memory,
        stderr_tail,
    })
}

/// Waits for the program to end, killing it once `must_stop`. Returns how long it ran.
fn watch(
    leader: Pid,
    started: Instant,
    mut must_stop: impl FnMut() -> io::Result<bool>,
) -> io::Result<Duration> {
    let (sender, exit) = mpsc::channel();
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, move || {
            sender.send(sys::await_exit(leader).map(|()| started.elapsed()))
        })?;
        loop {
            match exit.recv_timeout(POLL) {
                Ok(time) => return time,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(io::Error::other("lost track of the program"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            let verdict = must_stop();
            if !matches!(verdict, Ok(false)) {
                sys::kill_with_group(leader);
            }
            verdict?;
        }
    })
}
