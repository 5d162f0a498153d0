//! What each game can do. Other modules read this record, and never match on the game itself.

use std::cmp::Ordering;

use super::{Game, golden, stones};
use crate::error::CaseError;

/// The message for asking for a Grundy value in misère play.
pub(crate) const NO_MISERE_VALUES: &str =
    "a position has no Grundy value in misère play; ask for the winner or a move";

/// The facts about a game that commands need.
#[derive(Clone, Copy)]
pub(crate) struct Abilities {
    /// Whether each pile is played by itself, and has the same value at any index.
    pub(crate) is_sum_of_piles: bool,
    /// The message for asking for a position's Grundy value, if the game has none.
    pub(crate) no_values: Option<&'static str>,
    /// Whether there is a table with one value for each size of pile.
    pub(crate) has_table: bool,
    /// The moves of a game on two piles, from which `table` finds the values of pairs.
    pub(crate) pair_moves: Option<PairMoves>,
    /// How a move is written, or `None` if the rules cannot give moves.
    pub(crate) moves: Option<MoveForm>,
    /// Whether an answer must be the first winning move, and not just any.
    pub(crate) demands_first_move: bool,
    /// The largest number of piles in a position.
    pub(crate) max_piles: u64,
    /// Whether a position must have exactly `max_piles` piles.
    pub(crate) needs_max_piles: bool,
    /// The largest number of piles in a case that must be kept whole in memory.
    pub(crate) max_held_piles: u64,
    /// Whether the piles are the cells of coins, so that none is 0 and no two are equal.
    pub(crate) has_cells: bool,
    /// What the entries of the table stand for, if they are not the problem's piles.
    pub(crate) table_piles: Option<&'static str>,
    /// The last entry of the table. For stones, an entry is a distance from the last pile.
    pub(crate) last_table_entry: u64,
    /// The reason why no period of the values can be proved, or `None` if a long table may prove one.
    pub(crate) no_period_proof: Option<&'static str>,
    /// The pile up to which `period` looks for a proof or a pattern, by default.
    pub(crate) period_search: u64,
    pub(crate) fast_path: Option<FastPath>,
}

/// A function that lists the pairs of piles that one move can leave.
pub(crate) type PairMoves = fn([i64; 2]) -> Box<dyn Iterator<Item = [i64; 2]>>;

/// The numbers with which an answer states a move.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum MoveForm {
    /// A pile's index, and its new size.
    Take,
    /// Like `Take`, but the stones go to the pile before.
    Shift,
    /// Like `Take`, but the size is a coin's cell.
    Slide,
    /// Like `Take`, but a split has two sizes.
    TakeOrSplit,
    /// The indices of three piles.
    Stones,
    /// A 0, and then the new sizes of both piles.
    Pair,
    /// The indices of two piles.
    Coin,
}

impl Abilities {
    /// Fails if the game's table ends before this entry.
    pub(crate) fn check_table_entry(&self, entry: u64) -> Result<(), CaseError> {
        let limit = self.max_piles;
        if entry > self.last_table_entry {
            return Err(CaseError::Piles { limit });
        }
        Ok(())
    }

    /// Fails if a position has too many piles for the game, or too few.
    #[inline]
    pub(crate) fn check_pile_count(&self, piles: &[u64]) -> Result<(), CaseError> {
        let limit = self.max_piles;
        match (piles.len() as u64).cmp(&limit) {
            Ordering::Greater => Err(CaseError::Piles { limit }),
            Ordering::Less if self.needs_max_piles => Err(CaseError::PileCount(limit)),
            _ => Ok(()),
        }
    }
}

impl MoveForm {
    /// The answer for a position that has no winning move.
    pub(crate) fn no_move(self) -> &'static str {
        match self {
            MoveForm::Stones => "-1 -1 -1",
            _ => "-1",
        }
    }
}

/// The games that have tuned code for whole batches.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum FastPath {
    Nim,
    Stones,
}

impl Game {
    pub(crate) fn abilities(&self) -> Abilities {
        let usual = Abilities {
            is_sum_of_piles: true,
            no_values: None,
            has_table: true,
            pair_moves: None,
            moves: Some(MoveForm::Take),
            demands_first_move: false,
            max_piles: u64::MAX,
            needs_max_piles: false,
            max_held_piles: 1_000_000,
            has_cells: false,
            table_piles: None,
            last_table_entry: u64::MAX,
            no_period_proof: Some("this game's values grow without bound"),
            period_search: 50_000,
            fast_path: None,
        };
        let no_theorem = "no known theorem can prove one for this game";
        let whole_position = Abilities {
            is_sum_of_piles: false,
            max_held_piles: u64::MAX,
            ..usual
        };
        let only_winner = |max_piles| Abilities {
            no_values: Some("this game's formula gives only the winner, and no Grundy value"),
            has_table: false,
            max_piles,
            needs_max_piles: true,
            ..whole_position
        };
        match self {
            Game::Wythoff => Abilities {
                moves: Some(MoveForm::Pair),
                pair_moves: Some(golden::wythoff_moves),
                ..only_winner(2)
            },
            Game::Euclid => Abilities {
                pair_moves: Some(golden::euclid_moves),
                ..only_winner(2)
            },
            Game::FibonacciNim => only_winner(1),
            Game::Nimble => Abilities {
                moves: Some(MoveForm::Coin),
                table_piles: Some("single coins, by their squares"),
                ..whole_position
            },
            Game::SilverDollar => Abilities {
                moves: Some(MoveForm::Slide),
                has_cells: true,
                table_piles: Some("the gaps between coins"),
                ..whole_position
            },
            Game::Nim => Abilities {
                fast_path: Some(FastPath::Nim),
                ..usual
            },
            Game::Half => usual,
            Game::Lasker => Abilities {
                moves: Some(MoveForm::TakeOrSplit),
                ..usual
            },
            Game::MisereNim => Abilities {
                is_sum_of_piles: false,
                no_values: Some(NO_MISERE_VALUES),
                has_table: false,
                ..usual
            },
            Game::Staircase => Abilities {
                is_sum_of_piles: false,
                has_table: false,
                moves: Some(MoveForm::Shift),
                ..usual
            },
            Game::Stones => Abilities {
                is_sum_of_piles: false,
                moves: Some(MoveForm::Stones),
                demands_first_move: true,
                max_piles: stones::MAX_PILES as u64,
                last_table_entry: stones::MAX_PILES as u64 - 1,
                fast_path: Some(FastPath::Stones),
                ..usual
            },
            Game::Range(range) => Abilities {
                no_period_proof: (range.period().is_none())
                    .then_some("its values repeat only past the largest pile"),
                ..usual
            },
            Game::Tabled(rules) if !rules.has_period_test() => Abilities {
                moves: Some(MoveForm::TakeOrSplit),
                no_period_proof: Some(no_theorem),
                ..usual
            },
            Game::Tabled(rules) => Abilities {
                moves: Some(if rules.splits() {
                    MoveForm::TakeOrSplit
                } else {
                    MoveForm::Take
                }),
                no_period_proof: None,
                period_search: rules.default_limit(),
                ..usual
            },
            Game::Sequence(_) => Abilities {
                no_period_proof: Some(no_theorem),
                ..usual
            },
            Game::Custom(game) => Abilities {
                moves: game.has_moves().then_some(MoveForm::Take),
                period_search: 500,
                no_period_proof: Some(no_theorem),
                ..usual
            },
        }
    }

    /// The text with which `explain` starts, if the game needs an introduction.
    pub(crate) fn note(&self) -> Option<&'static str> {
        Some(match self {
            Game::Wythoff => {
                "The lost positions are ⌊dφ⌋ and ⌊dφ⌋ + d, for each d, where φ is the golden ratio."
            }
            Game::Euclid => {
                "A position is won if its piles are equal, or if their ratio is over φ, the golden ratio."
            }
            Game::FibonacciNim => {
                "The lost piles are the Fibonacci numbers. Any other is a sum of some, and its smallest terms\nare the ones to take."
            }
            Game::Nimble => {
                "Each coin is a Nim pile of its square's number. Equal values cancel, so only a square with an\nodd number of coins counts."
            }
            Game::SilverDollar => {
                "Each size is a coin's cell. Pair the coins from the far end: the gap within each pair is a Nim\npile, shown here as the value of its far coin."
            }
            Game::MisereNim => {
                "Misère Nim is played like Nim until no pile exceeds 1, so these are Nim's values."
            }
            Game::Staircase => "Staircase Nim is Nim on the piles of odd index.",
            Game::Stones => {
                "Each stone is a game of its own, valued by its distance from the last pile. Equal values\ncancel, so only a pile of odd size counts."
            }
            _ => return None,
        })
    }
}
