//! The functions through which a script and grundy call each other.

use crate::error::CaseError;

/// The functions that a script may define.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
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

    pub(crate) fn name(self) -> &'static str {
        [
            "answer", "wins", "value", "moves", "piles", "valid", "adjust",
        ][self as usize]
    }
}

/// The value of a heap in the problem's game, for a script's `grundy`.
pub(crate) type GameValues<'a> = &'a mut dyn FnMut(u64) -> Result<u128, CaseError>;
