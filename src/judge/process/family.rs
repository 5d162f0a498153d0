//! Keeps track of every process that a program starts, so that none outlives its run.
//!
//! Each program leads a process group. On Linux, one that leaves the group is caught as well:
//! once orphaned it becomes this process's child, and `/proc` lists it.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use crate::sys::{self, Pid};

static LEADERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn leaders() -> MutexGuard<'static, Vec<Pid>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn spawn(command: &mut Command) -> io::Result<Pid> {
    let mut leaders = leaders();
    sys::adopt_orphans();
    let leader = command.process_group(0).spawn()?.id() as Pid;
    leaders.push(leader);
    Ok(leader)
}

/// Kills what is left of a program. Returns how its leader ended, and its peak resident bytes.
pub(super) fn end(leader: Pid) -> io::Result<(ExitStatus, u64)> {
    let mut leaders = leaders();
    leaders.retain(|&other| other != leader);
    sys::kill_with_group(leader);
    let ending = sys::reap(leader);
    kill_orphans(&leaders);
    ending
}

/// Kills every program, and lets no other start or finish: the process is about to die.
pub(crate) fn kill_all_for_good() {
    let leaders = leaders();
    for &leader in leaders.iter() {
        sys::kill_with_group(leader);
        let _ = sys::reap(leader);
    }
    kill_orphans(&[]);
    std::mem::forget(leaders);
}

/// Spares the groups of the programs that are still running.
fn kill_orphans(running: &[Pid]) {
    let is_stray =
        |&child: &Pid| !running.contains(&child) && !running.contains(&sys::group_of(child));
    // Killing one may orphan more.
    while let Some(orphan) = children(std::process::id() as Pid)
        .into_iter()
        .find(is_stray)
    {
        sys::kill_with_group(orphan);
        if sys::reap(orphan).is_err() {
            break;
        }
    }
}

/// The largest peak resident size so far of a live process and its descendants; 0 without `/proc`.
pub(super) fn peak_memory(process: Pid) -> u64 {
    let status = fs::read(format!("/proc/{process}/status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    });
    children(process)
        .into_iter()
        .map(peak_memory)
        .fold(kilobytes.unwrap_or(0u64) << 10, u64::max)
}

fn children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{parent}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    lists
        .split_whitespace()
        .filter_map(|child| child.parse().ok())
        .collect()
}
