//! gzip and zstd, recognised by their first bytes.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use crate::stream::ReadAt;

/// The format of an archive that starts with these four bytes.
fn format_of(head: &[u8]) -> Option<&'static str> {
    match head {
        [0x1F, 0x8B, ..] => Some("gzip"),
        // The second is a frame that holds no data; `pzstd` starts with one.
        [0x28, 0xB5, 0x2F, 0xFD] | [_, 0x2A, 0x4D, 0x18] => Some("zstd"),
        _ => None,
    }
}

/// Whether the bytes from `start` are compressed. An error is left for the next read to meet.
pub(super) fn is_archive(file: &impl ReadAt, start: u64) -> bool {
    let mut head = [0; 4];
    let len = file.read_at(&mut head, start).unwrap_or(0);
    format_of(&head[..len]).is_some()
}

/// An input as plain text, whether or not it was compressed.
pub(super) struct Decompressed<'a> {
    /// The name of the archive's format, unless the input is plain.
    format: Option<&'static str>,
    text: Box<dyn Read + Send + 'a>,
}

impl<'a> Decompressed<'a> {
    pub(super) fn new(mut reader: impl Read + Send + 'a) -> io::Result<Decompressed<'a>> {
        let mut head = Vec::new();
        reader.by_ref().take(1).read_to_end(&mut head)?;
        // No text input starts with these bytes, so waiting for more delays no answer.
        if let [0x1F | 0x28 | 0x50..=0x5F] = head[..] {
            reader.by_ref().take(3).read_to_end(&mut head)?;
        }
        let whole = io::Cursor::new(head.clone()).chain(reader);
        let buffered = |whole| BufReader::with_capacity(1 << 18, whole);
        let format = format_of(&head);
        let text: Box<dyn Read + Send> = match format {
            Some("gzip") => Box::new(GzipMembers(Some(GzDecoder::new(buffered(whole))))),
            Some(_) => Box::new(zstd::Decoder::with_buffer(buffered(whole))?),
            // A terminal that is read again would wait for a second Ctrl-D.
            None if head.is_empty() => Box::new(io::empty()),
            None => Box::new(whole),
        };
        Ok(Decompressed { format, text })
    }

    /// Reads an archive to its end, where its checksum is, even if no more text is wanted.
    pub(super) fn finish(mut self) -> io::Result<()> {
        if self.format.is_some() {
            io::copy(&mut self, &mut io::sink())?;
        }
        Ok(())
    }
}

impl Read for Decompressed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer).map_err(|error| match self.format {
            Some(name) => {
                io::Error::new(error.kind(), format!("bad or cut-off {name} data: {error}"))
            }
            None => error,
        })
    }
}

/// Any number of members. Unlike `MultiGzDecoder`, it skips the zeros that pad one to a block.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let len = member.read(buffer)?;
            if len > 0 || buffer.is_empty() || !skip_zeros(member.get_mut())? {
                return Ok(len);
            }
            self.0 = (self.0.take()).map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}

/// Returns whether anything follows them.
fn skip_zeros(reader: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let ahead = reader.fill_buf()?;
        match ahead.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!ahead.is_empty()),
            zeros => reader.consume(zeros),
        }
    }
}
