//! The Unix system calls that the standard library lacks.
#![allow(unsafe_code)]

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::process::Pid;

/// The bytes in a unit of `ru_maxrss`.
const RESIDENT_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

/// Waits for a child, and returns how it ended and its peak resident bytes.
pub(crate) fn reap(child: Pid) -> io::Result<(ExitStatus, u64)> {
    // SAFETY: `rusage` is all integers.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live locals of the types that the call writes.
    while unsafe { libc::wait4(child.as_raw_nonzero().get(), &mut status, 0, &mut usage) } == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let memory = usage.ru_maxrss as u64 * RESIDENT_UNIT;
    Ok((ExitStatus::from_raw(status), memory))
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
pub(crate) fn widen_pipe(_pipe: &impl AsFd) {
    // On anything but a pipe it fails, harmlessly.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}
