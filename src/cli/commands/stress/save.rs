//! Saves what `stress` found.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
