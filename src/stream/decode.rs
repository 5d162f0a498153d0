//! Turns an input with a byte order mark into plain UTF-8.

use std::char::REPLACEMENT_CHARACTER;
use std::io::{self, Read};

use crate::text::BYTE_ORDER_MARK;

const UTF16_LE: &[u8] = &[0xFF, 0xFE];
const UTF16_BE: &[u8] = &[0xFE, 0xFF];

pub(super) struct Decoder<R> {
    reader: Counted<R>,
    encoding: Encoding,
}

enum Encoding {
    Unknown,
    Utf8,
    Utf16(Utf16),
}

impl<R: Read> Decoder<R> {
    pub(super) fn new(reader: R) -> Decoder<R> {
        Decoder {
            reader: Counted {
                reader,
                bytes: 0,
                is_flowing: false,
                has_ended: false,
            },
            encoding: Encoding::Unknown,
        }
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.reader.bytes
    }

    /// Whether the last read got all that it asked for, so that the next is unlikely to wait.
    pub(super) fn is_flowing(&self) -> bool {
        self.reader.is_flowing
    }

    /// As [`Read::read`], but never interrupted. `text` must have room for a few characters.
    pub(super) fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        match &mut self.encoding {
            Encoding::Unknown => self.read_start(text),
            Encoding::Utf8 => self.reader.read(text),
            Encoding::Utf16(utf16) => utf16.read(&mut self.reader, text),
        }
    }

    /// Reads a byte at a time, so that it never waits for more than a mark needs.
    fn read_start(&mut self, text: &mut [u8]) -> io::Result<usize> {
        self.encoding = Encoding::Utf8;
        let mut len = 0;
        while self.reader.read(&mut text[len..=len])? == 1 {
            len += 1;
            match &text[..len] {
                BYTE_ORDER_MARK => {}
                UTF16_LE => {
                    self.encoding = Encoding::Utf16(Utf16::new(u16::from_le_bytes, text.len()))
                }
                UTF16_BE => {
                    self.encoding = Encoding::Utf16(Utf16::new(u16::from_be_bytes, text.len()))
                }
                start
                    if [BYTE_ORDER_MARK, UTF16_LE, UTF16_BE]
                        .iter()
                        .any(|mark| mark.starts_with(start)) =>
                {
                    continue;
                }
                _ => break,
            }
            return self.read(text);
        }
        Ok(len)
    }
}

struct Counted<R> {
    reader: R,
    bytes: u64,
    is_flowing: bool,
    /// A terminal can be read past its end, and would wait for a second Ctrl-D.
    has_ended: bool,
}

impl<R: Read> Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.has_ended {
            match self.reader.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
                Ok(len) => {
                    self.bytes += len as u64;
                    (self.is_flowing, self.has_ended) = (len > 1 && len == buffer.len(), len == 0);
                    return Ok(len);
                }
            }
        }
        Ok(0)
    }
}

struct Utf16 {
    unit: fn([u8; 2]) -> u16,
    raw: Box<[u8]>,
    /// The bytes at the start of `raw` that are not yet a whole character.
    held: usize,
}

impl Utf16 {
    fn new(unit: fn([u8; 2]) -> u16, capacity: usize) -> Utf16 {
        Utf16 {
            unit,
            raw: vec![0; capacity].into(),
            held: 0,
        }
    }

    /// What is not UTF-16 becomes U+FFFD, which the scanner then reports with its place.
    fn read(&mut self, reader: &mut Counted<impl Read>, text: &mut [u8]) -> io::Result<usize> {
        // Two bytes of UTF-16 become at most three of UTF-8.
        let room = (text.len() / 3 * 2).min(self.raw.len());
        loop {
            let read = reader.read(&mut self.raw[self.held..room])?;
            if read == 0 {
                let is_cut = std::mem::take(&mut self.held) > 0;
                return Ok(if is_cut {
                    REPLACEMENT_CHARACTER.encode_utf8(text).len()
                } else {
                    0
                });
            }
            let end = self.held + read;
            let mut units = self.raw[..end].as_chunks().0;
            if let [before @ .., last] = units
                && (0xD800..0xDC00).contains(&(self.unit)(*last))
            {
                units = before;
            }
            let mut len = 0;
            for character in char::decode_utf16(units.iter().copied().map(self.unit)) {
                len += character
                    .unwrap_or(REPLACEMENT_CHARACTER)
                    .encode_utf8(&mut text[len..])
                    .len();
            }
            let decoded = size_of_val(units);
            self.raw.copy_within(decoded..end, 0);
            self.held = end - decoded;
            if len > 0 {
                return Ok(len);
            }
        }
    }
}
