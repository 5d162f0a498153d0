//! Rules, Grundy values and winning moves. This module does no input or output.

mod abilities;
mod closed_form;
mod coins;
pub(crate) mod component;
mod golden;
mod mex;
pub(crate) mod misere;
mod moves;
mod nim;
mod pairs;
mod period;
pub(crate) mod rules;
pub(crate) mod search;
mod sequence;
mod shared;
pub(crate) mod stones;
pub(crate) mod table;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod textbook_tests;

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

pub(crate) use self::abilities::{Abilities, FastPath, MoveForm, NO_MISERE_VALUES};
pub(crate) use self::closed_form::TakeRange;
pub use self::component::Component;
pub(crate) use self::mex::Mex;
pub(crate) use self::moves::Change;
pub use self::moves::Move;
pub(crate) use self::nim::{Accumulator, Digest};
pub(crate) use self::pairs::pair_values;
pub use self::period::Period;
pub(crate) use self::period::{Pattern, PatternKind};
pub(crate) use self::rules::{Leaves, PileGame, Rules};
pub(crate) use self::search::Search;
pub(crate) use self::sequence::Sequence;
pub(crate) use self::shared::{RulesGuard, RulesReader, SharedRules, Tables};
pub(crate) use self::table::table_limit_or_default;
use self::table::{Background, Table, TakeAndBreak};
use crate::kernel::Kernel;

/// A game, as a description. [`Game::rules`] gives the object that plays it.
#[derive(Clone, Debug)]
pub(crate) enum Game {
    Nim,
    MisereNim,
    Staircase,
    Lasker,
    Half,
    Stones,
    Wythoff,
    Euclid,
    FibonacciNim,
    Nimble,
    SilverDollar,
    /// A subtraction game whose amounts are one range.
    Range(TakeRange),
    /// A subtraction game, an octal game or Grundy's game.
    Tabled(TakeAndBreak),
    /// A subtraction game with infinitely many amounts.
    Sequence(Sequence),
    Custom(Arc<dyn CustomGame>),
}

/// A game whose rule a user wrote, and in which each pile is one number.
pub(crate) trait CustomGame: Debug + Send + Sync + RefUnwindSafe + UnwindSafe {
    /// The game's rules, with a table that goes no further than the pile `table_limit`.
    fn rules(&self, table_limit: u64) -> Box<dyn Rules>;

    /// A function that lists the moves of a pile, for a search in misère play.
    fn move_lister(&self) -> Box<misere::ListMoves<'_>>;

    /// Whether that function [must be asked in order](misere::Question::needs_order).
    fn needs_order(&self) -> bool;

    /// Whether the rules can give a winning move as a [`Move`].
    fn has_moves(&self) -> bool;

    /// The lines of `--stats` that say whether the rule is compiled.
    fn describe(&self) -> Vec<String>;
}

impl Game {
    /// The game's rules. `table_limit` is the largest pile to tabulate, or `None` for the default.
    pub(crate) fn rules(&self, kernel: Kernel, table_limit: Option<u64>) -> Box<dyn Rules> {
        self.rules_with(kernel, table_limit, None)
    }

    /// Like [`Game::rules`], but lends a second thread to a table that can use one.
    pub(crate) fn rules_with(
        &self,
        kernel: Kernel,
        table_limit: Option<u64>,
        background: Option<Box<dyn Background>>,
    ) -> Box<dyn Rules> {
        match self {
            Game::Nim => Box::new(nim::Nim),
            Game::MisereNim => Box::new(nim::MisereNim),
            Game::Staircase => Box::new(coins::Staircase),
            Game::Lasker => Box::new(closed_form::Lasker),
            Game::Half => Box::new(closed_form::Half),
            Game::Stones => Box::new(stones::Stones),
            Game::Wythoff => Box::new(golden::Wythoff),
            Game::Euclid => Box::new(golden::Euclid),
            Game::FibonacciNim => Box::new(golden::FibonacciNim),
            Game::Nimble => Box::new(coins::Nimble),
            Game::SilverDollar => Box::new(coins::SilverDollar),
            Game::Range(range) => Box::new(*range),
            Game::Tabled(moves) => {
                Box::new(Table::new(moves.clone(), kernel, table_limit, background))
            }
            Game::Sequence(amounts) => {
                Box::new(sequence::SequenceTable::new(*amounts, kernel, table_limit))
            }
            Game::Custom(game) => game.rules(table_limit_or_default(table_limit)),
        }
    }

    /// An empty summary for a long position, or `None` if all its piles must be kept in memory.
    pub(crate) fn accumulator(&self, needs_moves: bool) -> Option<Accumulator> {
        match (self, needs_moves) {
            (Game::Nim, false) => Some(Accumulator::Xor(0)),
            (Game::Nim, true) => Some(Accumulator::Digest(Digest::new(false))),
            (Game::MisereNim, _) => Some(Accumulator::Digest(Digest::new(true))),
            (Game::Stones | Game::SilverDollar, _) | (_, true) => None,
            (_, false) => Some(Accumulator::Sum(0)),
        }
    }
}
