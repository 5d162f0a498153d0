//! What must not outlive Ctrl-C: temporary files, and programs under test.

use std::io;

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
        super::draft::remove_all_before_exit();
        crate::process::stop_all_before_exit();
        let _ = super::progress::BARS.clear();
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn watch() -> io::Result<()> {
    Ok(())
}
