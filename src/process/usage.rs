//! The time and memory of everything below this process, from `/proc`. Without that, time is wall
//! time and memory is 0.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use rustix::process::{self, Pid};

/// The largest factor by which a busy machine may excuse a slow run. With it, every run ends.
const MAX_SLOWDOWN: u32 = 20;

/// The resources that a run has been seen to use so far.
#[derive(Default)]
pub(super) struct Usage {
    /// The peak resident bytes of the largest process.
    pub(super) memory: u64,
    /// The times of each thread when it was last seen, by its folder in `/proc`.
    pub(super) threads: HashMap<PathBuf, ThreadTimes>,
}

/// The scheduler's times for one thread.
#[derive(Clone, Copy)]
pub(super) struct ThreadTimes {
    pub(super) running: Duration,
    /// The time for which it was ready to run, but had no core.
    pub(super) waiting: Duration,
}

impl Usage {
    /// Takes one look at `program`, and at every other process below this one.
    pub(super) fn sample(&mut self, program: Pid) {
        // Some kernels list no children, and the program is then all that can be seen.
        let mut processes = children(process::getpid());
        processes.retain(|&other| other != program);
        processes.push(program);
        while let Some(process) = processes.pop() {
            self.memory = self.memory.max(peak_memory(process));
            for thread in threads(process) {
                processes.extend(children_of_thread(&thread));
                if let Some(times) = ThreadTimes::read(&thread) {
                    self.threads.insert(thread, times);
                }
            }
        }
    }

    /// Estimates the wall time on `cores` idle cores, erring toward less.
    ///
    /// Threads may wait at the same time, and for each other, so their waits can add up to too
    /// much. But no run is shorter than its busiest thread, or than its work spread over all cores.
    pub(super) fn fair_time(&self, wall_time: Duration, cores: u32) -> Duration {
        let running = || self.threads.values().map(|times| times.running);
        let waiting = self.threads.values().map(|times| times.waiting).sum();
        (wall_time.saturating_sub(waiting))
            .max(running().max().unwrap_or_default())
            .max(running().sum::<Duration>() / cores)
            .clamp(wall_time / MAX_SLOWDOWN, wall_time)
    }
}

impl ThreadTimes {
    fn read(thread: &Path) -> Option<ThreadTimes> {
        let text = fs::read_to_string(thread.join("schedstat")).ok()?;
        let mut fields = text.split(' ');
        let mut next = || fields.next()?.parse().ok().map(Duration::from_nanos);
        Some(ThreadTimes {
            running: next()?,
            waiting: next()?,
        })
    }
}

/// A live process's peak resident bytes since its last `exec`.
pub(super) fn peak_memory(process: Pid) -> u64 {
    let status = fs::read(format!("/proc/{}/status", process.as_raw_nonzero())).unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        let amount = line.strip_prefix(b"VmHWM:")?.to_str().ok()?;
        amount.split_whitespace().next()?.parse::<u64>().ok()
    });
    kilobytes.unwrap_or(0) << 10
}

pub(super) fn children(parent: Pid) -> Vec<Pid> {
    Vec::from_iter(threads(parent).flat_map(|it| children_of_thread(&it)))
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    let folder = fs::read_dir(format!("/proc/{}/task", process.as_raw_nonzero()));
    let entries = folder.into_iter().flatten().flatten();
    entries.map(|thread| thread.path())
}

fn children_of_thread(thread: &Path) -> Vec<Pid> {
    let list = fs::read_to_string(thread.join("children")).unwrap_or_default();
    list.split_whitespace()
        .filter_map(|child| Pid::from_raw(child.parse().ok()?))
        .collect()
}
