//! Who wins each case of a few small numbers, as far as any thread has asked a pure script.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// A case's numbers, side by side in this many bits, are its index.
const INDEX_BITS: usize = 24;
const IS_KNOWN: u8 = 0b01;
const IS_WON: u8 = 0b10;

/// Two bits for each case.
#[derive(Default)]
pub(super) struct KnownWinners(OnceLock<Box<[AtomicU8]>>);

#[derive(Clone, Copy)]
pub(super) struct WinnerTable<'a>(&'a [AtomicU8]);

impl KnownWinners {
    /// The first call takes 4 MiB.
    pub(super) fn table(&self) -> WinnerTable<'_> {
        let cleared = || {
            (0..1 << (INDEX_BITS - 2))
                .map(|_| AtomicU8::new(0))
                .collect()
        };
        WinnerTable(self.0.get_or_init(cleared))
    }
}

impl WinnerTable<'_> {
    /// Two masks, with a bit for each of up to 64 cases of `len` numbers: those that are known,
    /// and those that are won.
    #[inline]
    pub(super) fn get_each(self, numbers: &[u64], len: usize) -> [u64; 2] {
        let (mut known, mut won) = (0, 0);
        for case in numbers.chunks_exact(len).rev() {
            let bits = self
                .entry(case)
                .map_or(0, |(byte, shift)| byte.load(Relaxed) >> shift);
            known = known << 1 | u64::from(bits & IS_KNOWN != 0);
            won = won << 1 | u64::from(bits & IS_WON != 0);
        }
        [known, won]
    }

    #[inline]
    pub(super) fn insert(self, case: &[u64], wins: bool) {
        if let Some((byte, shift)) = self.entry(case) {
            byte.fetch_or((IS_KNOWN | if wins { IS_WON } else { 0 }) << shift, Relaxed);
        }
    }

    #[inline(always)]
    fn entry(&self, case: &[u64]) -> Option<(&AtomicU8, u64)> {
        let bits = INDEX_BITS / case.len();
        let (index, any) = case.iter().fold((0, 0), |(index, any), number| {
            (index << bits | number, any | number)
        });
        (any >> bits == 0).then(|| (&self.0[index as usize / 4], index % 4 * 2))
    }
}
