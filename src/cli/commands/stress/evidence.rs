//! Shows and saves what `stress` found.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::cli::messages::{BAD, HEADING};
use crate::judge::stress::{Evidence, Failure};
use crate::text::{Escaped, plural};

const SHOWN_LINES: usize = 12;
const SHOWN_WIDTH: usize = 200;

pub(super) fn show(evidence: &Evidence, expected: &[u8]) -> String {
    let mut text = format!("{BAD}{}{BAD:#}\n", evidence.failure);
    text += &section("Input", &evidence.input);
    text += &section("Expected", expected);
    text += &section("Actual", &evidence.output);
    let stderr = evidence.stderr_tail.trim_ascii_end();
    if !stderr.is_empty() {
        let start = stderr
            .rfind_iter("\n")
            .nth(SHOWN_LINES - 1)
            .map_or(0, |line_end| line_end + 1);
        // Stack traces are indented with tabs.
        text += &section("End of stderr", &stderr[start..].replace("\t", "    "));
    }
    if matches!(evidence.failure, Failure::Rejected(_)) && evidence.output.is_empty() {
        text += "\nThe program printed nothing. Does it still use a file, as with freopen?\n";
    }
    text
}

/// Whether [`show`] leaves out some of `content`.
pub(super) fn is_cut(content: &[u8]) -> bool {
    let mut lines = content.lines().enumerate();
    lines.any(|(index, line)| index == SHOWN_LINES || line.len() > SHOWN_WIDTH)
}

fn section(heading: &str, content: &[u8]) -> String {
    let mut text = format!(
        "\n{HEADING}{heading}:{HEADING:#}{}\n",
        if content.is_empty() { " (nothing)" } else { "" }
    );
    let mut lines = content.lines();
    for line in lines.by_ref().take(SHOWN_LINES) {
        let (shown, rest) = line.split_at(line.len().min(SHOWN_WIDTH));
        let _ = writeln!(
            text,
            "  {}{}",
            Escaped(shown),
            if rest.is_empty() { "" } else { " ..." }
        );
    }
    if let hidden @ 1.. = lines.count() {
        let _ = writeln!(text, "  ... and {}", plural(hidden as u64, "more line"));
    }
    text
}

/// Writes the first free `fail-N.in` and `fail-N.ans`, even while other runs do the same.
pub(super) fn save(folder: &Path, input: &[u8], answer: &[u8]) -> io::Result<[PathBuf; 2]> {
    let create = |path: &Path, content: &[u8]| {
        let written = File::create_new(path)?.write_all(content);
        written.inspect_err(|_| drop(fs::remove_file(path)))
    };
    let mut number = 0;
    loop {
        number += 1;
        let paths =
            ["in", "ans"].map(|extension| folder.join(format!("fail-{number}.{extension}")));
        let saved = create(&paths[0], input).and_then(|()| {
            create(&paths[1], answer).inspect_err(|_| drop(fs::remove_file(&paths[0])))
        });
        match saved {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            saved => return saved.map(|()| paths),
        }
    }
}
