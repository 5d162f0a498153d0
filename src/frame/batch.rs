//! How one chunk's numbers fall into cases.

use std::ops::Range;

use crate::error::{InputError, Warning, WarningKind};
use crate::scan::MOST_NUMBERS;

/// In input order: the rest of a case from earlier chunks, whole cases, and the start of one more.
/// Ranges index the chunk's numbers.
pub(crate) struct Batch {
    pub(crate) resumed: Option<Resumed>,
    /// The number of the first whole case, from 1.
    pub(crate) first_case: u64,
    /// Whole case `i` has its count at `bounds[i]`, and its piles up to `bounds[i + 1]`.
    pub(super) bounds: Box<[u16]>,
    pub(super) whole: usize,
    /// The piles so far of a case that goes on in the next chunk.
    pub(crate) opened: Option<Range<usize>>,
    pub(crate) warnings: Vec<Warning>,
    /// Set in the last batch of an input.
    pub(crate) ending: Option<Result<(), InputError>>,
}

#[derive(Clone)]
pub(crate) struct Resumed {
    pub(crate) piles: Range<usize>,
    pub(crate) is_complete: bool,
}

impl Batch {
    pub(crate) fn new() -> Batch {
        Batch {
            resumed: None,
            first_case: 1,
            bounds: vec![0; MOST_NUMBERS + 1].into(),
            whole: 0,
            opened: None,
            warnings: Vec::with_capacity(WarningKind::COUNT),
            ending: None,
        }
    }

    pub(super) fn clear(&mut self) {
        (self.resumed, self.opened, self.ending) = (None, None, None);
        self.whole = 0;
        self.warnings.clear();
    }

    /// Never empty: one more than there are whole cases.
    #[inline(always)]
    pub(crate) fn bounds(&self) -> &[u16] {
        &self.bounds[..=self.whole]
    }

    /// The piles of each whole case.
    #[inline(always)]
    pub(crate) fn whole_cases(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.bounds()
            .windows(2)
            .map(|pair| pair[0] as usize + 1..pair[1] as usize)
    }
}
