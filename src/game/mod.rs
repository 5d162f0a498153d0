//! Rules, Grundy values and winning moves. Nothing here knows text or files.

mod abilities;
mod closed_form;
mod coins;
pub(crate) mod component;
mod golden;
mod mex;
mod moves;
mod nim;
mod pairs;
mod period;
pub(crate) mod rules;
pub(crate) mod search;
mod sequence;
mod shared;
mod statistics;
pub(crate) mod stones;
pub(crate) mod table;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod textbook_tests;

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

pub(crate) use self::abilities::{Abilities, FastPath, MoveForm, PeriodTest, PileCount};
pub(crate) use self::closed_form::TakeRange;
pub use self::component::Component;
pub(crate) use self::mex::Mex;
pub(crate) use self::moves::Change;
pub use self::moves::Move;
pub(crate) use self::nim::{Accumulator, Digest};
pub(crate) use self::pairs::PairValues;
pub use self::period::Period;
pub(crate) use self::period::{Pattern, PatternKind};
pub(crate) use self::rules::{HeapGame, Leaves, Rules};
pub(crate) use self::search::Search;
pub(crate) use self::sequence::Sequence;
pub(crate) use self::shared::{RulesGuard, RulesReader, SharedRules, Tables};
pub(crate) use self::statistics::{Heaps, Statistics};
pub(crate) use self::table::table_limit_or_default;
use self::table::{Background, Table, TakeAndBreak};
use crate::kernel::Kernel;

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
    Range(TakeRange),
    /// A subtraction game, an octal game or Grundy's game.
    Tabled(TakeAndBreak),
    Sequence(Sequence),
    Custom(Arc<dyn CustomGame>),
}

/// A game of single heaps whose rule a user wrote.
pub(crate) trait CustomGame: Debug + Send + Sync + RefUnwindSafe + UnwindSafe {
    /// `table_limit` is the largest heap to tabulate.
    fn rules(&self, table_limit: u64) -> Box<dyn Rules>;

    /// Whether its moves can be named.
    fn has_moves(&self) -> bool;

    /// How its rule is run, for `--stats`.
    fn describe(&self) -> Vec<String>;
}

impl Game {
    /// `table_limit` is the largest heap to tabulate, if not the game's default.
    pub(crate) fn rules(&self, kernel: Kernel, table_limit: Option<u64>) -> Box<dyn Rules> {
        self.rules_with(kernel, table_limit, None)
    }

    /// As [`Game::rules`], with a second thread for a table that can use one.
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

    /// What a long position can be kept in, if it need not be held whole.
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
