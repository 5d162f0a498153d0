//! Cuts an input into chunks that end between numbers.

use std::io::{self, Read};

use crate::read::{Decoded, HEAD_LEN};
use crate::scan::{Chunk, MAX_LEADING_ZEROS};
use crate::text::{QUOTED_CHARS, after_last_separator};

/// The leading zeros that stay when the rest are dropped: enough that a quote looks the same.
const KEPT_ZEROS: usize = QUOTED_CHARS + 2;
/// A word this long is no number, so it is cut here. That leaves enough to quote in the error.
const LONGEST_WORD: usize = 256;
/// The smallest chunk that works.
pub(crate) const LEAST_CAPACITY: usize = 2 * LONGEST_WORD;

pub(crate) struct StreamChunker<R> {
    text: Decoded<R>,
    /// The unfinished word that the last chunk left.
    carried: Vec<u8>,
    follows_cr: bool,
    capacity: usize,
}

/// What comes after a chunk.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Next {
    /// More, which is probably there already.
    Ready,
    /// A read that may have to wait.
    Pending,
    End,
}

impl<R: Read> StreamChunker<R> {
    /// Puts at most `capacity` bytes in a chunk.
    pub(crate) fn new(reader: R, capacity: usize) -> StreamChunker<R> {
        StreamChunker::resume(reader, capacity, 0, false)
    }

    /// Goes on after `offset` bytes of UTF-8 that were read some other way.
    pub(super) fn resume(reader: R, capacity: usize, offset: u64, follows_cr: bool) -> Self {
        assert!(capacity >= LEAST_CAPACITY);
        StreamChunker {
            text: Decoded::resume(reader, offset),
            carried: Vec::with_capacity(capacity),
            follows_cr,
            capacity,
        }
    }

    /// The bytes of the input that have been read.
    pub(super) fn offset(&self) -> u64 {
        self.text.bytes_read()
    }

    /// Returns as soon as it has a separator, so that answers keep up with a slow input.
    pub(crate) fn fill(&mut self, chunk: &mut Chunk) -> io::Result<Next> {
        let space = &mut chunk.space()[..self.capacity];
        space[..self.carried.len()].copy_from_slice(&self.carried);
        let mut dropped_zeros = 0;
        let mut len = drop_zeros(&mut space[..self.carried.len()], &mut dropped_zeros);
        let (cut, next) = loop {
            if len >= LONGEST_WORD || dropped_zeros > MAX_LEADING_ZEROS {
                break (len, Next::Pending);
            }
            let read = self.text.read(&mut space[len..])?;
            // After a full read, the next is unlikely to wait.
            let is_full = len + read == space.len();
            if read == 0 {
                break (len, Next::End);
            }
            len = drop_zeros(&mut space[..len + read], &mut dropped_zeros);
            // The decoder gives its first few bytes alone, and part of a line is not worth a chunk.
            let is_only_head =
                self.text.bytes_read() <= HEAD_LEN as u64 && !space[..len].contains(&b'\n');
            if !is_only_head && let Some(cut) = after_last_separator(&space[..len]) {
                break (cut, if is_full { Next::Ready } else { Next::Pending });
            }
        };
        self.carried.clear();
        self.carried.extend_from_slice(&space[cut..len]);
        let follows_cr = std::mem::replace(&mut self.follows_cr, space[..cut].ends_with(b"\r"));
        chunk.seal(0..cut, follows_cr);
        chunk.dropped_zeros = dropped_zeros;
        Ok(next)
    }
}

/// Shortens the first number's leading zeros, which may outgrow a chunk. Gives the new length.
fn drop_zeros(text: &mut [u8], dropped: &mut u64) -> usize {
    let sign = usize::from(text.starts_with(b"+"));
    let zeros = text[sign..].iter().take_while(|&&byte| byte == b'0');
    let surplus = zeros.count().saturating_sub(KEPT_ZEROS);
    if surplus > 0 {
        text.copy_within(sign + surplus.., sign);
        *dropped += surplus as u64;
    }
    text.len() - surplus
}
