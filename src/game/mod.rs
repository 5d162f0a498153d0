//! Rules, Grundy values and winning moves. Nothing here knows text or files.

mod half;
mod heap;
mod lasker;
mod misere;
mod moves;
mod nim;
mod shared;
mod staircase;
pub(crate) mod stones;
pub(crate) mod table;
#[cfg(test)]
mod tests;

pub use self::moves::Move;
pub(crate) use self::nim::Digest;
pub(crate) use self::shared::SharedRules;
use self::table::{Table, TakeAndBreak};
use crate::error::LimitError;
use crate::kernel::Kernel;

#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Game {
    Nim,
    MisereNim,
    Staircase,
    Lasker,
    Half,
    Stones,
    /// A subtraction game, an octal game or Grundy's game.
    Tabled(TakeAndBreak),
}

impl Game {
    /// `table_limit` is the largest heap to tabulate, if not the game's default.
    pub(crate) fn rules(&self, kernel: Kernel, table_limit: Option<u64>) -> Box<dyn Rules> {
        match self {
            Game::Nim => Box::new(nim::Nim),
            Game::MisereNim => Box::new(misere::MisereNim),
            Game::Staircase => Box::new(staircase::Staircase),
            Game::Lasker => Box::new(lasker::Lasker),
            Game::Half => Box::new(half::Half),
            Game::Stones => Box::new(stones::Stones),
            Game::Tabled(moves) => Box::new(Table::new(moves.clone(), kernel, table_limit)),
        }
    }

    pub(crate) fn max_piles(&self) -> u64 {
        if *self == Game::Stones {
            stones::MAX_PILES as u64
        } else {
            u64::MAX
        }
    }

    /// Whether a move may leave two piles in place of one.
    pub(crate) fn splits(&self) -> bool {
        match self {
            Game::Lasker => true,
            Game::Tabled(moves) => moves.splits(),
            _ => false,
        }
    }
}

/// How to play one game. Every pile passed in must be [covered](Rules::covered).
pub(crate) trait Rules: Send + Sync {
    /// Adds `piles`, the first of which has index `first`, to the sum of the piles before them.
    ///
    /// The sum starts at 0 and ends as the position's Grundy value, if the game has one. For
    /// stones, `piles` must be the whole position.
    fn fold(&self, sum: u128, first: u64, piles: &[u64]) -> u128;

    /// Whether the player to move wins a position with this sum.
    fn is_win(&self, sum: u128) -> bool {
        sum != 0
    }

    /// The winning move from the lowest pile: one that does not split before one that does, and
    /// then the one with the smallest numbers.
    fn first_move(&self, piles: &[u64]) -> Option<Move>;

    /// The number of winning moves, for a game that does not [split](Game::splits).
    fn count_moves(&self, piles: &[u64]) -> u64;

    /// Whether `attempt` wins, or `None` if it is illegal.
    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool>;

    /// The piles that a legal move changes, with their new sizes, which may outgrow 64 bits.
    ///
    /// Entries may repeat. Of a split, only the smaller part is listed.
    fn changes(&self, piles: &[u64], legal: Move) -> [(usize, u128); 3] {
        legal.changes(piles)
    }

    /// The largest heap whose value is known.
    fn covered(&self) -> u64 {
        u64::MAX
    }

    /// Makes the value of `heap` known.
    fn cover(&mut self, _heap: u64) -> Result<(), LimitError> {
        Ok(())
    }

    fn sum(&self, piles: &[u64]) -> u128 {
        self.fold(0, 0, piles)
    }
}
