//! Lasker's Nim: take any number from a pile, or split it in two.

use super::heap::{HeapGame, Leaves};

pub(super) struct Lasker;

/// Swaps 4k+3 and 4k+4. That maps a heap to its value, and a value back to its heap.
fn swap(number: u128) -> u128 {
    number + u128::from(number % 4 == 3) - u128::from(number.is_multiple_of(4) && number > 0)
}

impl HeapGame for Lasker {
    fn value(&self, heap: u64) -> u128 {
        swap(heap.into())
    }

    fn allows(&self, heap: u64, leaves: Leaves) -> bool {
        match leaves {
            Leaves::One(left) => left < heap,
            Leaves::Two([smaller, larger]) => smaller.checked_add(larger) == Some(heap),
        }
    }

    fn reach(&self, heap: u64, target: u128) -> Option<Leaves> {
        let heap = u128::from(heap);
        if swap(target) < heap {
            return Some(Leaves::One(swap(target) as u64));
        }
        // The target is about as large as the heap, and the parts' values add up to at most
        // `heap + 2`, so those values can share no bit but the lowest. The smaller one thus has
        // some low two bits, and above them nothing or the target's lowest bit.
        let high = target & !3;
        let lowest = high & high.wrapping_neg();
        let parts = (0..4).flat_map(|low| [swap(low), swap(lowest | low)]);
        let splits = parts
            .filter(|&part| 0 < part && part < heap && swap(part) ^ swap(heap - part) == target);
        let smaller = splits.map(|part| part.min(heap - part)).min()?;
        Some(Leaves::Two([smaller as u64, (heap - smaller) as u64]))
    }
}
