//! The functions through which a script and grundy call each other.

use crate::error::CaseError;
use crate::format::Fields;

/// The functions that a script may define.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Hook {
    Answer,
    Wins,
    Value,
    Moves,
    Piles,
    Valid,
    Adjust,
}

impl Hook {
    pub(crate) const ALL: [Hook; 7] = [
        Self::Answer,
        Self::Wins,
        Self::Value,
        Self::Moves,
        Self::Piles,
        Self::Valid,
        Self::Adjust,
    ];

    /// Those that take a whole case for its answer, so that piles alone decide nothing.
    pub(crate) const OF_WHOLE_CASE: [Hook; 3] = [Self::Answer, Self::Wins, Self::Piles];

    /// Whether it is asked about a heap, and not about a case.
    pub(super) fn takes_heap(self) -> bool {
        matches!(self, Hook::Value | Hook::Moves)
    }

    pub(crate) fn name(self) -> &'static str {
        [
            "answer", "wins", "value", "moves", "piles", "valid", "adjust",
        ][self as usize]
    }
}

/// The values of heaps in the problem's game, for a script's `grundy`.
pub(crate) trait GameValues: Send {
    /// Comes before a case's first heap.
    fn begin_case(&mut self, fields: Fields<'_>) -> Result<(), CaseError>;

    /// The value, if no table has to grow for it.
    fn known(&self, heap: u64) -> Option<u128>;

    fn find(&self, heap: u64) -> Result<u128, CaseError>;
}
