//! The figures that published tables of octal games give.

use super::table::RareMask;

/// The values for which a mask can be found.
const MASKED_VALUES: u128 = 1 << u16::BITS;

/// Takes the heaps of a table in rising order.
#[derive(Default)]
pub(crate) struct Statistics {
    /// The largest value, and the first heap that has it.
    max: Option<(u128, u64)>,
    by_value: Vec<Heaps>,
}

/// How many heaps there are of some kind, and the last.
#[derive(Clone, Copy, Default)]
pub(crate) struct Heaps {
    pub(crate) count: u128,
    pub(crate) last: Option<u64>,
}

impl Statistics {
    /// `heap` is the first of `alike`, which all have its value.
    pub(crate) fn add(&mut self, heap: u64, value: u128, alike: Heaps) {
        if self.max.is_none_or(|(max, _)| value > max) {
            self.max = Some((value, heap));
            let span = (value.min(MASKED_VALUES - 1) as usize + 1).next_power_of_two();
            self.by_value.resize(span, Heaps::default());
        }
        if value < MASKED_VALUES {
            let heaps = &mut self.by_value[value as usize];
            *heaps = Heaps {
                count: heaps.count + alike.count,
                last: heaps.last.max(alike.last),
            };
        }
    }

    /// The largest value, and the first heap that has it.
    pub(crate) fn max(&self) -> Option<(u128, u64)> {
        self.max
    }

    pub(crate) fn zeros(&self) -> Heaps {
        self.by_value.first().copied().unwrap_or_default()
    }

    /// The least mask that leaves the fewest rare heaps, and those, if every value fits 16 bits.
    pub(crate) fn sparse_space(&self) -> Option<(u16, Heaps)> {
        self.max.filter(|&(max, _)| max < MASKED_VALUES)?;
        let counts: Vec<_> = self.by_value.iter().map(|heaps| heaps.count).collect();
        let (mask, count) = RareMask::best(&counts);
        let rare = (0..=u16::MAX)
            .zip(&self.by_value)
            .filter(|&(value, _)| !mask.is_common(value));
        let last = rare.filter_map(|(_, heaps)| heaps.last).max();
        Some((mask.0, Heaps { count, last }))
    }
}
