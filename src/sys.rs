//! The Unix system calls that the standard library lacks.
#![allow(unsafe_code)]

use std::io;
use std::mem::MaybeUninit;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

pub(crate) type Pid = libc::pid_t;

/// Blocks until a child has ended, but leaves it unreaped, so that its id stays its own.
pub(crate) fn await_exit(child: Pid) -> io::Result<()> {
    let mut info = MaybeUninit::<libc::siginfo_t>::zeroed();
    // SAFETY: `info` is valid for the call to write, and is never read.
    retry(|| unsafe {
        libc::waitid(
            libc::P_PID,
            child as libc::id_t,
            info.as_mut_ptr(),
            libc::WEXITED | libc::WNOWAIT,
        )
    })
}

/// Waits for a child, and returns how it ended and its peak resident bytes.
pub(crate) fn reap(child: Pid) -> io::Result<(ExitStatus, u64)> {
    let (mut status, mut usage) = (0, no_usage());
    // SAFETY: both pointers are to live locals of the types that the call writes.
    retry(|| unsafe { libc::wait4(child, &mut status, 0, &mut usage) })?;
    Ok((ExitStatus::from_raw(status), peak_bytes(&usage)))
}

/// This process's peak resident bytes.
pub(crate) fn own_peak_memory() -> u64 {
    let mut usage = no_usage();
    // SAFETY: the pointer is to a live local of the type that the call writes.
    unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) };
    peak_bytes(&usage)
}

/// Kills an unreaped child, and the process group that it leads, if any.
pub(crate) fn kill_with_group(child: Pid) {
    assert!(
        child > 1,
        "0, 1 and negative ids would name other processes"
    );
    // SAFETY: the calls take no pointers. They fail only if there is nothing left to kill.
    unsafe {
        libc::kill(-child, libc::SIGKILL);
        libc::kill(child, libc::SIGKILL);
    }
}

pub(crate) fn group_of(process: Pid) -> Pid {
    // SAFETY: the call takes no pointers.
    unsafe { libc::getpgid(process) }
}

/// On Linux, makes orphaned descendants this process's children, so that none can escape.
pub(crate) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: this option takes an integer, and no pointers.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
}

/// Whether the parent had `signal` ignored, as `nohup` does.
pub(crate) fn is_ignored(signal: libc::c_int) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only writes `action`, for which all zeros is valid too.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// On Linux, lets a pipe hold 1 MiB, so that its two ends wait for each other less often.
pub(crate) fn widen_pipe(_pipe: &impl std::os::fd::AsRawFd) {
    #[cfg(target_os = "linux")]
    // SAFETY: this command takes an integer. On anything but a pipe it fails, harmlessly.
    unsafe {
        libc::fcntl(_pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20);
    }
}

fn no_usage() -> libc::rusage {
    // SAFETY: `rusage` is all integers.
    unsafe { std::mem::zeroed() }
}

fn peak_bytes(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64
        * if cfg!(target_vendor = "apple") {
            1
        } else {
            1024
        }
}

fn retry(mut call: impl FnMut() -> libc::c_int) -> io::Result<()> {
    while call() == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}
