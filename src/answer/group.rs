//! Up to 64 cases of one length, whose winners are being found.

pub(super) struct Group<'a> {
    numbers: &'a [u64],
    /// The numbers in a case.
    len: usize,
    /// A bit for each case.
    pub(super) unknown: u64,
    pub(super) wins: u64,
}

impl<'a> Group<'a> {
    /// It has at least one case.
    #[inline]
    pub(super) fn new(numbers: &'a [u64], len: usize) -> Group<'a> {
        Group {
            numbers,
            len,
            unknown: u64::MAX >> (64 - numbers.len() / len),
            wins: 0,
        }
    }

    #[inline]
    pub(super) fn cases(&self) -> std::slice::ChunksExact<'a, u64> {
        self.numbers.chunks_exact(self.len)
    }

    #[inline]
    pub(super) fn case(&self, at: u32) -> &'a [u64] {
        &self.numbers[at as usize * self.len..][..self.len]
    }

    pub(super) fn fits_lua(&self) -> bool {
        self.numbers.iter().fold(0, |any, number| any | number) <= i64::MAX as u64
    }

    #[inline]
    pub(super) fn settle(&mut self, at: u32, wins: bool) {
        self.unknown &= !(1 << at);
        self.wins |= u64::from(wins) << at;
    }
}
