//! What must not outlive Ctrl-C: temporary files, and programs under test.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The files to remove on a signal. Hold the lock while creating one, so that none is missed.
pub(super) fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, cleans up before dying of a signal.
#[cfg(unix)]
pub(super) fn watch() -> io::Result<()> {
    use std::sync::atomic::{AtomicBool, Ordering};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ]
        .into_iter()
        .filter(|&signal| !crate::sys::is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    std::thread::Builder::new().spawn(move || {
        // Once caught, a file size limit is an ordinary error from `write`.
        let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) else {
            return;
        };
        let drafts = drafts();
        drafts
            .iter()
            .for_each(|draft| drop(std::fs::remove_file(draft)));
        crate::judge::process::kill_all_for_good();
        super::progress::clear();
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn watch() -> io::Result<()> {
    Ok(())
}
