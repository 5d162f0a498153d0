//! What standard output can show.

use std::io::{self, IsTerminal};

use anstream::{AutoStream, ColorChoice};

/// The width to fill where there is no terminal to measure.
const USUAL_WIDTH: usize = 80;

pub(super) fn width() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(USUAL_WIDTH, |(width, _)| width.0.into())
}

/// The longest line that will not be wrapped.
pub(super) fn max_width() -> usize {
    if io::stdout().is_terminal() {
        width()
    } else {
        usize::MAX
    }
}

pub(super) fn has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}
