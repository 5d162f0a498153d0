//! Bytes to text: UTF-16 with a byte order mark becomes UTF-8, and any mark is dropped.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::text::BYTE_ORDER_MARK;

/// The bytes that the decoder waits for before it gives any.
pub(crate) const HEAD_LEN: usize = BYTE_ORDER_MARK.len();

/// A reader of UTF-8 with no byte order mark. Bytes that are not UTF-16 pass unchanged,
/// valid or not, so that an error can quote them.
pub(crate) struct Decoded<R> {
    text: DecodeReaderBytes<Source<R>, Vec<u8>>,
    bytes_read: Arc<AtomicU64>,
}

impl<R: Read> Decoded<R> {
    pub(crate) fn new(reader: R) -> Decoded<R> {
        Decoded::resume(reader, 0)
    }

    /// `offset` bytes of plain text came before the reader's.
    pub(crate) fn resume(reader: R, offset: u64) -> Decoded<R> {
        let bytes_read = Arc::new(AtomicU64::new(offset));
        let source = Source {
            reader,
            bytes_read: Arc::clone(&bytes_read),
            head_left: HEAD_LEN,
            pauses: false,
            has_ended: false,
        };
        let text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .bom_sniffing(offset == 0)
            .strip_bom(offset == 0)
            .build(source);
        Decoded { text, bytes_read }
    }

    /// Before decoding.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Relaxed)
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}

/// Whether decoding changes nothing in an input that starts with these [`HEAD_LEN`] bytes.
pub(crate) fn is_plain(head: &[u8]) -> bool {
    let mut text = Vec::new();
    Decoded::new(head).read_to_end(&mut text).is_ok() && text == head
}

/// A reader that is never interrupted, and never waits for someone who has finished typing.
struct Source<R> {
    reader: R,
    bytes_read: Arc<AtomicU64>,
    head_left: usize,
    /// A whole line, such as `5`, may be shorter than the head. One empty read then ends the
    /// decoder's wait.
    pauses: bool,
    /// A terminal can be read past its end, and would wait for a second Ctrl-D.
    has_ended: bool,
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.pauses) || self.has_ended {
            return Ok(0);
        }
        let len = loop {
            match self.reader.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.bytes_read.fetch_add(len as u64, Relaxed);
        self.has_ended = len == 0 && !buffer.is_empty();
        self.pauses = len < self.head_left && buffer[..len].ends_with(b"\n");
        self.head_left = if self.pauses {
            0
        } else {
            self.head_left.saturating_sub(len)
        };
        Ok(len)
    }
}
