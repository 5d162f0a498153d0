//! The minimum excluded value of a heap's moves, which is its Grundy value.

/// The values that the moves so far lead to, a bit each.
#[derive(Default)]
pub(crate) struct Mex(Vec<u64>);

impl Mex {
    #[inline]
    pub(crate) fn add(&mut self, value: u32) {
        let word = value as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (value % 64);
    }

    /// The least value that was not added. It then starts over.
    pub(crate) fn take(&mut self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        let mex = 64 * full as u32 + self.0.get(full).map_or(0, |word| word.trailing_ones());
        self.0.clear();
        mex
    }
}
