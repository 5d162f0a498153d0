//! The minimum excluded value of a heap's moves, which is its Grundy value.

use crate::bits::ones;

/// The values that the moves so far lead to, a bit each.
#[derive(Default)]
pub(crate) struct Mex(Vec<u64>);

impl Mex {
    #[inline]
    pub(crate) fn add(&mut self, value: u32) {
        match self.0.get_mut(value as usize / 64) {
            Some(word) => *word |= 1 << (value % 64),
            None => self.add_large(value),
        }
    }

    #[cold]
    fn add_large(&mut self, value: u32) {
        self.0.resize(value as usize / 64, 0);
        self.0.push(1 << (value % 64));
    }

    /// The values that were added. It then starts over.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = u32> {
        let words = (0..).step_by(64).zip(self.0.drain(..));
        words.flat_map(|(first, word)| ones(word).map(move |bit| first + bit))
    }

    /// The least value that was not added. It then starts over.
    pub(crate) fn take(&mut self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        let mex = 64 * full as u32 + self.0.get(full).map_or(0, |word| word.trailing_ones());
        self.0.clear();
        mex
    }
}
