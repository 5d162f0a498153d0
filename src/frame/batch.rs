//! How one chunk's numbers fall into cases.

use std::ops::Range;

use super::Bounds;
use crate::error::{InputError, Warning, WarningKind};

/// In input order: the rest of a case from earlier chunks, whole cases, and the start of one more.
pub(crate) struct Batch {
    pub(crate) resumed: Option<Part>,
    /// The number of the first whole case, from 1.
    pub(crate) first_case: u64,
    pub(crate) whole: Bounds,
    pub(crate) opened: Option<Part>,
    pub(crate) warnings: Vec<Warning>,
    /// Set in the last batch of an input.
    pub(crate) ending: Option<Result<(), InputError>>,
}

/// What one chunk holds of a case.
#[derive(Clone)]
pub(crate) struct Part {
    /// The case's number, from 1.
    pub(crate) case: u64,
    /// Indexes the chunk's numbers.
    pub(crate) piles: Range<usize>,
    /// The piles in earlier chunks.
    pub(crate) earlier: u64,
    pub(crate) is_last: bool,
}

impl Batch {
    pub(crate) fn new() -> Batch {
        Batch {
            resumed: None,
            first_case: 1,
            whole: Bounds::new(),
            opened: None,
            warnings: Vec::with_capacity(WarningKind::COUNT),
            ending: None,
        }
    }

    pub(super) fn clear(&mut self) {
        (self.resumed, self.opened, self.ending) = (None, None, None);
        self.whole.restart(0);
        self.warnings.clear();
    }

    pub(crate) fn whole_parts(&self) -> impl Iterator<Item = Part> {
        let whole = (self.first_case..).zip(self.whole.piles());
        whole.map(|(case, piles)| Part {
            case,
            piles,
            earlier: 0,
            is_last: true,
        })
    }

    /// Every case that has numbers in the chunk, whole or not.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Part> {
        let resumed = self.resumed.clone().into_iter();
        resumed.chain(self.whole_parts()).chain(self.opened.clone())
    }

    /// Ends the input with an error in one of the batch's cases, and drops all that follows.
    pub(crate) fn fail(&mut self, case: u64, error: InputError) {
        self.resumed.take_if(|part| part.case >= case);
        let before = case.saturating_sub(self.first_case) as usize;
        self.whole.cases = self.whole.cases.min(before);
        self.whole.pad();
        self.opened = None;
        self.warnings.retain(|warning| warning.place <= error.place);
        self.ending = Some(Err(error));
    }
}
