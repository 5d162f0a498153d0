//! Everything that goes to standard error. A failure to write there is not worth failing for.

use std::fmt::{self, Display};
use std::io::Write;
use std::path::Path;

use anstream::stderr;
use clap::builder::styling::{AnsiColor, Style};

use super::progress;
use crate::error::{CaseError, Error, ErrorKind};
use crate::text::Escaped;
use crate::{Framing, Problem};

pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const HEADING: Style = Style::new().bold();

pub(super) fn line(text: fmt::Arguments<'_>) {
    // One write, so that parallel runs do not mix their lines.
    progress::suspend(|| drop(stderr().write_all(format!("{text}\n").as_bytes())));
}

pub(super) fn error(error: &anyhow::Error) {
    line(format_args!("{BAD}error:{BAD:#} {}", describe(error)));
}

pub(super) fn warning(text: impl Display) {
    line(format_args!("{WARNING}warning:{WARNING:#} {text}"));
}

/// For a user who is about to type the input, and might take silence for a hang.
pub(super) fn ask_for_input(problem: &Problem) {
    let layout = &problem.layout;
    match problem.framing {
        Framing::Eof => line(format_args!(
            "Type each case as `{layout}`, and Ctrl-D to end."
        )),
        Framing::Zero => line(format_args!(
            "Type each case as `{layout}`, and {} to end.",
            layout.describe_terminator()
        )),
        Framing::Count => line(format_args!(
            "Type the number of cases, and then each as `{layout}`."
        )),
        Framing::One => line(format_args!("Type one case as `{layout}`.")),
    }
}

/// An error with its causes, and the option that would help.
pub(super) fn describe(error: &anyhow::Error) -> String {
    let is_past_table = error.chain().any(|cause| {
        let kind = cause.downcast_ref().map(Error::kind);
        kind.or(cause.downcast_ref().map(CaseError::kind)) == Some(ErrorKind::TableLimit)
    });
    let hint = if is_past_table {
        "; raise --table-limit to look further"
    } else {
        ""
    };
    format!("{error:#}{hint}")
}

pub(super) fn path(path: &Path) -> String {
    Escaped(path.as_os_str().as_encoded_bytes()).to_string()
}
