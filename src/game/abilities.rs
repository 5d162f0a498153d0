//! One record that says what a game can do, so that nothing else need ask which game it is.

use std::cmp::Ordering;

use super::table::TakeAndBreak;
use super::{Game, Period, golden, stones};
use crate::error::CaseError;

#[derive(Clone, Copy)]
pub(crate) struct Abilities<'a> {
    /// Whether a pile has a value of its own, wherever it stands.
    pub(crate) is_sum_of_heaps: bool,
    /// Why positions have no Grundy value, if they have none.
    pub(crate) no_values: Option<&'static str>,
    /// Why there is no table of values to show, if there is none.
    pub(crate) no_table: Option<&'static str>,
    /// The moves of a game on two piles, from which a table of pairs can be searched instead.
    pub(crate) pair_moves: Option<PairMoves>,
    /// How a move is written, if it can be named.
    pub(crate) moves: Option<MoveForm>,
    /// Whether the only right move to report is the first.
    pub(crate) demands_first_move: bool,
    pub(crate) max_piles: u64,
    /// Whether a position must have just that many.
    pub(crate) needs_max_piles: bool,
    /// The most piles in a counted case that has to be held whole.
    pub(crate) max_held_piles: u64,
    /// Whether the piles are the cells of coins, so that none is 0 and no two are equal.
    pub(crate) has_cells: bool,
    /// What the table's heaps are, if not the piles.
    pub(crate) table_heaps: Option<&'static str>,
    /// The last entry of the table. For stones, an entry is a distance from the last pile.
    pub(crate) last_table_entry: u64,
    pub(crate) period_test: PeriodTest<'a>,
    /// How far a table can be built in a moment, to look for a pattern that has no proof.
    pub(crate) quick_table: u64,
    pub(crate) fast_path: Option<FastPath>,
    /// What a reader must know to follow the XOR of its piles.
    pub(crate) note: Option<&'static str>,
}

/// The pairs that one move from a pair of piles leaves.
pub(crate) type PairMoves = fn([i64; 2]) -> Box<dyn Iterator<Item = [i64; 2]>>;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum MoveForm {
    /// A pile, and the size that it is left with.
    Take,
    /// As `Take`, but what is taken goes to the pile before.
    Shift,
    /// As `Take`, but the size is a coin's cell.
    Slide,
    /// As `Take`, or with two sizes.
    TakeOrSplit,
    /// Three piles.
    Stones,
    /// 0, and the sizes of both piles.
    Pair,
    /// Two piles.
    Coin,
}

impl Abilities<'_> {
    #[inline]
    pub(crate) fn pile_count(&self) -> PileCount {
        PileCount {
            most: self.max_piles,
            is_exact: self.needs_max_piles,
        }
    }
}

/// How many piles a position may have.
#[derive(Clone, Copy)]
pub(crate) struct PileCount {
    most: u64,
    is_exact: bool,
}

impl PileCount {
    #[inline]
    pub(crate) fn check(self, piles: &[u64]) -> Result<(), CaseError> {
        match (piles.len() as u64).cmp(&self.most) {
            Ordering::Greater => Err(CaseError::Piles { limit: self.most }),
            Ordering::Less if self.is_exact => Err(CaseError::PileCount(self.most)),
            _ => Ok(()),
        }
    }
}

impl MoveForm {
    /// What is written where no move wins.
    pub(crate) fn no_move(self) -> &'static str {
        match self {
            MoveForm::Stones => "-1 -1 -1",
            _ => "-1",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum PeriodTest<'a> {
    Known(Period),
    /// A long enough table proves one.
    Search(&'a TakeAndBreak),
    /// No period can be proved, for this reason.
    None(&'static str),
}

/// The games that have tuned code for whole batches.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum FastPath {
    Nim,
    Stones,
}

impl Game {
    pub(crate) fn abilities(&self) -> Abilities<'_> {
        let usual = Abilities {
            is_sum_of_heaps: true,
            no_values: None,
            no_table: None,
            pair_moves: None,
            moves: Some(MoveForm::Take),
            demands_first_move: false,
            max_piles: u64::MAX,
            needs_max_piles: false,
            max_held_piles: 1_000_000,
            has_cells: false,
            table_heaps: None,
            last_table_entry: u64::MAX,
            period_test: PeriodTest::None("this game's values grow without bound"),
            quick_table: 50_000,
            fast_path: None,
            note: None,
        };
        let no_theorem = PeriodTest::None("no known theorem can prove one for this game");
        let whole_position = Abilities {
            is_sum_of_heaps: false,
            max_held_piles: u64::MAX,
            ..usual
        };
        let only_winner = |max_piles| Abilities {
            no_values: Some("this game's formula tells only the winner, and no Grundy value"),
            no_table: Some("this game's formula tells only the winner, and gives heaps no values"),
            max_piles,
            needs_max_piles: true,
            ..whole_position
        };
        match self {
            Game::Wythoff => Abilities {
                moves: Some(MoveForm::Pair),
                pair_moves: Some(golden::wythoff_moves),
                note: Some(
                    "The lost positions are ⌊dφ⌋ and ⌊dφ⌋ + d, for each d, where φ is the golden ratio.",
                ),
                ..only_winner(2)
            },
            Game::Euclid => Abilities {
                pair_moves: Some(golden::euclid_moves),
                note: Some(
                    "A position is won if its piles are equal, or if their ratio is over φ, the golden ratio.",
                ),
                ..only_winner(2)
            },
            Game::FibonacciNim => Abilities {
                note: Some(
                    "The lost piles are the Fibonacci numbers. Any other is a sum of some, and its smallest terms\nare the ones to take.",
                ),
                ..only_winner(1)
            },
            Game::Nimble => Abilities {
                moves: Some(MoveForm::Coin),
                table_heaps: Some("single coins, by their squares"),
                note: Some(
                    "Each coin is a nim heap of its square's number. Equal values cancel, so only a square with an\nodd number of coins counts.",
                ),
                ..whole_position
            },
            Game::SilverDollar => Abilities {
                moves: Some(MoveForm::Slide),
                has_cells: true,
                table_heaps: Some("the gaps between coins"),
                note: Some(
                    "Each size is a coin's cell. Pair the coins from the far end: the gap within each pair is a nim\nheap, shown here as the value of its far coin.",
                ),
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
                is_sum_of_heaps: false,
                no_values: Some(
                    "misere-nim has no Grundy value to report: its positions do not add by XOR",
                ),
                no_table: Some(
                    "misere-nim has no table of its own: its positions have no Grundy value",
                ),
                note: Some(
                    "misere-nim has no Grundy table of its own. It is played as nim until no pile exceeds 1,\nso these are nim's values.",
                ),
                ..usual
            },
            Game::Staircase => Abilities {
                is_sum_of_heaps: false,
                no_table: Some("staircase has no table of its own: it is nim on every second pile"),
                moves: Some(MoveForm::Shift),
                note: Some(
                    "staircase has no Grundy table of its own. It is nim on the piles of odd index.",
                ),
                ..usual
            },
            Game::Stones => Abilities {
                is_sum_of_heaps: false,
                moves: Some(MoveForm::Stones),
                demands_first_move: true,
                max_piles: stones::MAX_PILES as u64,
                last_table_entry: stones::MAX_PILES as u64 - 1,
                fast_path: Some(FastPath::Stones),
                note: Some(
                    "Each stone is a game of its own, valued by its distance from the last pile. Equal values\ncancel, so only a pile of odd size counts.",
                ),
                ..usual
            },
            Game::Range(range) => Abilities {
                period_test: match range.period() {
                    Some(period) => PeriodTest::Known(Period {
                        preperiod: 0,
                        period,
                    }),
                    None => PeriodTest::None("its values repeat only past the largest heap"),
                },
                ..usual
            },
            Game::Tabled(rules) => Abilities {
                moves: Some(if rules.splits() {
                    MoveForm::TakeOrSplit
                } else {
                    MoveForm::Take
                }),
                period_test: if rules.has_period_test() {
                    PeriodTest::Search(rules)
                } else {
                    no_theorem
                },
                ..usual
            },
            Game::Sequence(_) => Abilities {
                period_test: no_theorem,
                ..usual
            },
            Game::Custom(game) => Abilities {
                moves: game.has_moves().then_some(MoveForm::Take),
                quick_table: 500,
                period_test: no_theorem,
                ..usual
            },
        }
    }
}
