//! A cache of results by their numbers, which takes a fixed amount of memory.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

const MAX_BYTES: usize = 16 << 20;
/// The number of bytes that an entry takes on top of its key and its value, with the map's spare room.
const ENTRY_BYTES: usize = 64;
/// The number of misses in a row after which only one key in [`SAMPLING`] is looked up, until one
/// repeats.
const MAX_MISSES: u32 = 4096;
const SAMPLING: u64 = 64;

/// A cache that forgets everything once it is full.
pub(crate) struct Memo<V> {
    entries: FxHashMap<Box<[u64]>, V>,
    bytes: usize,
    misses: u32,
}

impl<V> Memo<V> {
    pub(crate) fn new() -> Memo<V> {
        Memo {
            entries: FxHashMap::default(),
            bytes: 0,
            misses: 0,
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub(crate) fn get(&mut self, key: &[u64]) -> Option<&V> {
        if self.is_empty() || !self.is_worthwhile(key) {
            return None;
        }
        let found = self.entries.get(key);
        self.misses = match found {
            Some(_) => 0,
            None => self.misses.saturating_add(1),
        };
        found
    }

    /// Remembers a result, unless that seems not worth it. Only then is `value` called.
    /// `extra_bytes` is the memory that the result owns.
    #[inline]
    pub(crate) fn insert(&mut self, key: &[u64], extra_bytes: usize, value: impl FnOnce() -> V) {
        let bytes = size_of_val(key) + 2 * size_of::<V>() + extra_bytes + ENTRY_BYTES;
        if bytes > MAX_BYTES || !self.is_worthwhile(key) {
            return;
        }
        if self.bytes + bytes > MAX_BYTES {
            self.entries.clear();
            self.bytes = 0;
        }
        self.entries.insert(key.into(), value());
        self.bytes += bytes;
    }

    #[inline]
    fn is_worthwhile(&self, key: &[u64]) -> bool {
        self.misses < MAX_MISSES || (FxBuildHasher.hash_one(key) >> 40).is_multiple_of(SAMPLING)
    }
}

#[cfg(test)]
mod tests;
