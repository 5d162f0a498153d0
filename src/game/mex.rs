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

    /// Gives `visit` each value that was added. It then starts over.
    pub(crate) fn drain(&mut self, mut visit: impl FnMut(u32)) {
        for (first, word) in (0..).step_by(64).zip(&mut self.0) {
            ones(std::mem::take(word)).for_each(|bit| visit(first + bit));
        }
        self.0.truncate(1);
    }

    /// The least value that was not added. It then starts over.
    pub(crate) fn take(&mut self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        let mex = 64 * full as u32 + self.0.get(full).map_or(0, |word| word.trailing_ones());
        // The first word stays, as nearly every heap needs it.
        self.0.truncate(1);
        self.0.iter_mut().for_each(|word| *word = 0);
        mex
    }
}
