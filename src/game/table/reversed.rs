//! The table backwards, so that both heaps of a run of splits are read in the same direction.

use std::ops::Range;

use super::TakeAndBreak;

/// The values from heap 1 on, with heap `n` at `n` from the end.
#[derive(Default)]
pub(super) struct Reversed {
    values: Vec<u16>,
    len: usize,
}

impl Reversed {
    #[inline]
    pub(super) fn push(&mut self, value: u16) {
        if self.len == self.values.len() {
            self.values
                .splice(..0, std::iter::repeat_n(0, self.len + 1));
        }
        self.len += 1;
        let at = self.values.len() - self.len;
        self.values[at] = value;
    }

    /// The values of the splits of `total` whose smaller heap is in `parts`.
    #[inline(always)]
    pub(super) fn split_values(
        &self,
        rules: &TakeAndBreak,
        values: &[u16],
        total: u64,
        parts: Range<usize>,
    ) -> impl Iterator<Item = u16> {
        let end = parts.end.min(rules.largest_part(total) as usize + 1);
        let start = parts.start.min(end);
        let larger = &self.values[self.values.len() + start - total as usize..];
        values[start..end]
            .iter()
            .zip(larger)
            .map(|(smaller, larger)| smaller ^ larger)
    }
}
