//! One byte of lookahead, for the readers that go a byte at a time.

use std::io::{self, BufRead};

/// The next byte, left unread, or `None` at the end.
#[inline]
pub(super) fn peek(reader: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        match reader.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result.map(|buffer| buffer.first().copied()),
        }
    }
}
