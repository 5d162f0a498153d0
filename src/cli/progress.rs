//! A progress line on standard error. It appears only at a terminal, and only if the work is slow.
//!
//! The work only adds to a bar's position, and indicatif's own thread draws it. Dropping the bar
//! clears its line.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{
    BinaryBytes, HumanCount, MultiProgress, ProgressBar, ProgressState, ProgressStyle,
};

use super::units::per_second;

/// How long work must take before its bar appears.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// The bars on the screen. A message must suspend them while it is written.
pub(super) static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// What a bar counts.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    Bytes,
    /// Things of some kind, named by a plural noun such as `tests`.
    Of(&'static str),
}

/// Starts a bar, which shows a percentage if the `total` is known.
pub(super) fn start(unit: Unit, total: Option<u64>) -> ProgressBar {
    unless(false, unit, total)
}

/// Starts a bar as [`start`] does, but hides it if the terminal is busy with answers or typing.
pub(super) fn unless(is_terminal_busy: bool, unit: Unit, total: Option<u64>) -> ProgressBar {
    if is_terminal_busy || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    // An empty line is not drawn at all.
    let draw = move |state: &ProgressState, line: &mut dyn Write| {
        if state.elapsed() >= DELAY {
            let _ = line.write_str(&describe(unit, state.pos(), total, state.elapsed()));
        }
    };
    let style = ProgressStyle::with_template("{line}").expect("the template is valid");
    let bar = BARS.add(ProgressBar::no_length().with_style(style.with_key("line", draw)));
    bar.enable_steady_tick(TICK);
    bar
}

/// A line such as `[======      ]  25% 1.00 GiB, 512.00 MiB/s, 2s`.
fn describe(unit: Unit, done: u64, total: Option<u64>, time: Duration) -> String {
    let rate = per_second(done, time).round() as u64;
    let amounts = match unit {
        Unit::Bytes => format!("{}, {}/s", BinaryBytes(done), BinaryBytes(rate)),
        Unit::Of(things) => format!("{} {things}, {}/s", HumanCount(done), HumanCount(rate)),
    };
    let share = total.map(|total| {
        let percent = (100.0 * done as f64 / total as f64).min(100.0) as usize;
        format!("[{:25}] {percent:>3}% ", "=".repeat(percent / 4))
    });
    share.unwrap_or_default() + &format!("{amounts}, {}s", time.as_secs())
}
