//! A judge's problem as data: a framing, a game, a report and limits.

pub(crate) mod catalog;
pub(crate) mod game_name;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::UsageError;
use crate::game::Game;

/// The most bytes in a word for a win or a loss.
pub(crate) const MAX_WORD_LEN: usize = 60;
/// The most piles in a case that has to be held whole to find its moves.
const MAX_HELD_PILES: u64 = 1_000_000;

/// A game, with the format of its input and its answers.
///
/// Parse the name of a judge's problem or of a game, in any letter case, and then change what
/// differs. `grundy list` shows the names.
///
/// ```
/// use grundy::{Framing, Problem};
///
/// let problem: Problem = "sub:1,3,4".parse()?;
/// let problem = problem.with_framing(Framing::Count).with_words("Alice", "Bob")?;
/// # Ok::<(), grundy::UsageError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) game: Game,
    pub(crate) framing: Framing,
    pub(crate) layout: Layout,
    pub(crate) report: Report,
    /// For a win and for a loss.
    pub(crate) words: [Cow<'static, str>; 2],
    /// Whether each answer starts with `Game t: `.
    pub(crate) numbered: bool,
    pub(crate) limits: Limits,
}

/// How an input says where its cases end. A case is always a pile count, then the piles.
///
/// See [`Problem`] for an example.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Framing {
    /// Cases run to the end of the input.
    Eof,
    /// A pile count of 0 ends the input.
    Zero,
    /// The input starts with the number of cases.
    Count,
}

/// What to write for each case.
///
/// ```
/// use grundy::{Problem, Report, Solver};
///
/// let problem = "nim".parse::<Problem>()?.with_report(Report::Value)?;
/// let mut answers = Vec::new();
/// Solver::new(problem).solve(&b"3 3 6 9\n"[..], &mut answers, drop)?;
/// assert_eq!(answers, b"12\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Report {
    /// One word if the first player wins, another if not.
    Winner,
    /// The position's Grundy value.
    Value,
    /// The first winning [`Move`](crate::Move), or `-1`; for stones, `-1 -1 -1`.
    Move,
    /// The number of winning moves.
    Count,
    /// The move, and the count on a line of its own.
    MoveAndCount,
}

impl Report {
    pub(crate) fn needs_moves(self) -> bool {
        !matches!(self, Report::Winner | Report::Value)
    }
}

/// Where the judge puts a case's pile count. Solving accepts both.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Layout {
    OneLine,
    TwoLines,
}

/// What a judge promises of its inputs. Solving goes past these.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Limits {
    pub(crate) max_cases: u64,
    pub(crate) piles: RangeInclusive<u64>,
    /// The most piles in all the cases of one input.
    pub(crate) max_total_piles: u64,
    pub(crate) heap: RangeInclusive<u64>,
    pub(crate) milliseconds: u64,
    pub(crate) kilobytes: u64,
}

impl Problem {
    /// Changes how the input says where its cases end.
    #[must_use]
    pub fn with_framing(self, framing: Framing) -> Problem {
        Problem { framing, ..self }
    }

    /// Changes what is written for each case. A new report drops the `Game t: ` of `stones`.
    ///
    /// # Errors
    ///
    /// Misère Nim has no Grundy value, and the moves of a game that splits piles are not counted.
    pub fn with_report(self, report: Report) -> Result<Problem, UsageError> {
        if report == Report::Value && self.game == Game::MisereNim {
            return Err(UsageError::new(
                "misere-nim has no Grundy value to report: its positions do not add by XOR",
            ));
        }
        if matches!(report, Report::Count | Report::MoveAndCount) && self.game.splits() {
            return Err(UsageError::new(
                "moves are not counted in a game that splits piles: judges differ on whether mirrored splits are one move",
            ));
        }
        Ok(Problem {
            numbered: self.numbered && report == self.report,
            report,
            ..self
        })
    }

    /// Changes the words for a win and for a loss of the first player.
    ///
    /// # Errors
    ///
    /// The report must be [`Report::Winner`]. The words must differ, and each must be 1 to 60
    /// bytes of printable text with no space at either end.
    pub fn with_words(self, win: &str, lose: &str) -> Result<Problem, UsageError> {
        if self.report != Report::Winner {
            return Err(UsageError::new(
                "words go with the report `winner`, and this problem's report has none",
            ));
        }
        for word in [win, lose] {
            let is_printable = word.trim() == word && !word.contains(char::is_control);
            if !is_printable || !(1..=MAX_WORD_LEN).contains(&word.len()) {
                return Err(UsageError::new(format!(
                    "the word {word:?} must be 1 to {MAX_WORD_LEN} bytes of printable text, with no space at either end"
                )));
            }
        }
        if win.split_whitespace().eq(lose.split_whitespace()) {
            return Err(UsageError::new(
                "the words for a win and for a loss must differ",
            ));
        }
        Ok(Problem {
            words: [win.to_owned().into(), lose.to_owned().into()],
            ..self
        })
    }

    /// The most piles that a case may have and still get its answer.
    pub(crate) fn max_piles(&self) -> u64 {
        match self.game {
            _ if !self.report.needs_moves() => self.game.max_piles(),
            Game::Nim | Game::MisereNim => usize::MAX as u64,
            _ => self.game.max_piles().min(MAX_HELD_PILES),
        }
    }
}

impl FromStr for Problem {
    type Err = UsageError;

    fn from_str(name: &str) -> Result<Problem, UsageError> {
        let name = name.to_ascii_lowercase();
        if let Some(row) = catalog::PROBLEMS
            .iter()
            .find(|row| row.names.contains(&name.as_str()))
        {
            return Ok(row.problem());
        }
        match game_name::parse(&name)? {
            Some(game) => Ok(Problem {
                game,
                ..catalog::BARE_GAME.problem()
            }),
            None => Err(unknown(&name)),
        }
    }
}

fn unknown(name: &str) -> UsageError {
    let problems = catalog::PROBLEMS
        .iter()
        .flat_map(|row| row.names.iter().copied());
    let names = problems.chain(game_name::NAMED.iter().map(|game| game.name));
    let likeness = names.map(|known| (strsim::normalized_damerau_levenshtein(name, known), known));
    let nearest = likeness
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(likeness, _)| likeness > 0.5);
    let hint = nearest
        .map(|(_, known)| format!("; did you mean `{known}`?"))
        .unwrap_or_default();
    UsageError::new(format!(
        "no problem or game is named {}{hint}",
        crate::text::quote(name.as_bytes())
    ))
}
