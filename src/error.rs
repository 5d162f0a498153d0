//! What can go wrong, as types.

use std::{fmt, io};

use crate::text::{Name, plural};

/// A name, game, problem file or combination of options that has no meaning.
///
/// ```
/// let error = "kales".parse::<grundy::Problem>().unwrap_err();
/// assert!(error.to_string().contains("did you mean `kayles`?"));
/// ```
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{}{reason}", Numbered("line", *.line))]
pub struct UsageError {
    reason: String,
    line: Option<u64>,
    /// The field whose limits are to blame.
    pub(crate) field: Option<Name>,
}

impl UsageError {
    pub(crate) fn new(reason: impl Into<String>) -> UsageError {
        UsageError {
            reason: reason.into(),
            line: None,
            field: None,
        }
    }

    /// The line of a problem file that is to blame, from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    pub(crate) fn reason(&self) -> &str {
        &self.reason
    }

    pub(crate) fn at_line(self, line: impl Into<Option<u64>>) -> UsageError {
        UsageError {
            line: line.into(),
            ..self
        }
    }

    pub(crate) fn about(self, field: Name) -> UsageError {
        UsageError {
            field: Some(field),
            ..self
        }
    }
}

/// A position that is past one of this library's limits.
///
/// ```
/// use grundy::{LimitError, Solver};
///
/// let solver = Solver::new("stones".parse()?);
/// assert_eq!(solver.first_player_wins(&[1; 1001]), Err(LimitError::Piles { limit: 1000 }));
/// # Ok::<(), grundy::UsageError>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LimitError {
    /// The position has too many piles.
    #[error("a case may have at most {limit} piles")]
    Piles {
        /// The most piles allowed.
        limit: u64,
    },
    /// A heap is larger than the Grundy table may grow, and no period was proved.
    #[error("heap {heap} is past the table limit of {limit}, and no period has been proved")]
    Heap {
        /// The size of the heap.
        heap: u64,
        /// The largest heap that the table may hold.
        limit: u64,
    },
    /// The Grundy table ran out of memory, or met a value of more than 16 bits. An
    /// [`InputError`]'s message says which.
    #[error(
        "the Grundy table cannot grow to heap {heap}: it needs more memory, or values past 65535"
    )]
    Table {
        /// The size of the heap.
        heap: u64,
    },
    /// A case that must be held whole is too long.
    #[error("a case of this problem may have at most {limit} numbers")]
    Numbers {
        /// The most numbers allowed.
        limit: u64,
    },
    /// A case has too many letters in its words.
    #[error("a case may have at most {limit} letters")]
    Letters {
        /// The most letters allowed.
        limit: u64,
    },
    /// A subtraction game has too many amounts, and is not a single range.
    #[error("a subtraction set may have at most {limit} amounts")]
    Amounts {
        /// The most amounts allowed.
        limit: u64,
    },
    /// More heaps can be reached from one than a search may remember.
    #[error("a search may remember at most {limit} heaps")]
    Memo {
        /// The most heaps allowed.
        limit: u64,
    },
    /// The problem's rules need a whole case, and not only piles, or they name no move.
    #[error("this problem cannot answer that from piles alone")]
    Unsupported,
    /// A game's script failed. Solving the position as an input says how.
    #[error("the game's script failed")]
    Script,
}

/// A script's mistake, or a cap that it ran into.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{origin}{}: {reason}", .line.map(|line| format!(":{line}")).unwrap_or_default())]
pub(crate) struct ScriptError {
    /// The file, or the game, that holds the script.
    pub(crate) origin: String,
    pub(crate) line: Option<u64>,
    pub(crate) reason: String,
    pub(crate) is_out_of_memory: bool,
}

/// What stopped a Grundy table, in more detail than a [`LimitError`] has.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
pub(crate) enum TableError {
    #[error("the Grundy table cannot grow to heap {heap}: it needs more memory")]
    Memory { heap: u64 },
    #[error("heap {heap} has a Grundy value past 65535, the largest that a table can hold")]
    Value { heap: u64 },
    #[error(
        "heap {heap} is past the table limit of {limit}, and no period has been proved by a quick search, which stops at heap {searched}"
    )]
    Search {
        heap: u64,
        limit: u64,
        searched: u64,
    },
}

/// What stopped the search for the value of `heap`.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
pub(crate) enum SearchError {
    #[error("more than {limit} heaps can be reached from heap {heap}; --memo-limit allows more")]
    Full { heap: String, limit: u64 },
    #[error("play from heap {heap} need not end, as moves go in a cycle: {cycle}")]
    Cycle { heap: String, cycle: String },
}

/// Why a case has no answer.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
pub(crate) enum CaseError {
    #[error("{0}")]
    Limit(LimitError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Search(#[from] SearchError),
    #[error("{0}; with the key `heap`, moves() is asked only about the heaps that can be reached")]
    PastTableOfMoves(LimitError),
    #[error(transparent)]
    Script(#[from] Box<ScriptError>),
    #[error("a move must take at least 1, but `{0}` has a 0")]
    ZeroAmount(Name),
    #[error("the script called grundy(), but a heap has no value of its own in this game")]
    NoHeapValues,
    #[error(
        "the script's wins() disagrees with the values of the case's heaps, so only the winner can be reported"
    )]
    WinsDisagrees,
    #[error(
        "this problem states no game; add one, such as `game = \"nim\"`, or take its answers from a --reference"
    )]
    NoGame,
    #[error(
        "more than one field could be the piles; name them with --piles, or with the key `piles`"
    )]
    UnknownPiles,
    #[error("this game is played on {}", plural(*.0, "pile"))]
    PileCount(u64),
    /// The case is no position of its game.
    #[error("expected {expected}, found {found}")]
    NoPosition { expected: String, found: String },
    #[error("time ran out")]
    OutOfTime,
}

impl From<LimitError> for CaseError {
    fn from(limit: LimitError) -> CaseError {
        CaseError::Limit(limit)
    }
}

impl CaseError {
    pub(crate) fn limit(&self) -> Option<LimitError> {
        match *self {
            CaseError::Limit(limit) | CaseError::PastTableOfMoves(limit) => Some(limit),
            CaseError::Search(SearchError::Full { limit, .. }) => Some(LimitError::Memo { limit }),
            CaseError::Table(TableError::Memory { heap } | TableError::Value { heap }) => {
                Some(LimitError::Table { heap })
            }
            CaseError::Table(TableError::Search { heap, limit, .. }) => {
                Some(LimitError::Heap { heap, limit })
            }
            _ => None,
        }
    }

    /// For a caller that gave only piles, where any other error is a script's.
    pub(crate) fn into_limit(self) -> LimitError {
        match self {
            CaseError::PileCount(_) | CaseError::NoPosition { .. } => LimitError::Unsupported,
            _ => self.limit().unwrap_or(LimitError::Script),
        }
    }
}

/// A game's table, search or script has failed, on a case that is in no input.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct GameError(pub(crate) CaseError);

impl GameError {
    /// The limit that the case is past, if that is the error.
    pub fn limit(&self) -> Option<LimitError> {
        self.0.limit()
    }
}

/// Why a run stopped early.
///
/// ```
/// use grundy::{Error, Solver};
///
/// let result = Solver::new("nim".parse()?).solve(&b"2 1 1\n2 1 x\n"[..], Vec::new(), drop);
/// let Err(Error::Input(error)) = result else { panic!("x is no number") };
/// assert_eq!((error.line(), error.column(), error.case()), (2, 5, Some(2)));
/// # Ok::<(), grundy::UsageError>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed, or past a limit.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The reader failed.
    #[error("cannot read the input")]
    Read(#[source] io::Error),
    /// The writer failed.
    #[error("cannot write the answers")]
    Write(#[source] io::Error),
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Place {
    pub(crate) line: u64,
    pub(crate) column: u64,
}

impl Place {
    pub(crate) const START: Place = Place { line: 1, column: 1 };
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// An error at a place in the input. It displays as `LINE:COLUMN: message`; see [`Error`].
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{place}: {}{kind}", Numbered("case", *.case))]
pub struct InputError {
    pub(crate) place: Place,
    pub(crate) case: Option<u64>,
    pub(crate) kind: InputErrorKind,
}

#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
pub(crate) enum InputErrorKind {
    #[error("expected {expected}, found {found}")]
    Unexpected { expected: String, found: String },
    #[error("{0}")]
    Case(CaseError),
    #[error("{0}")]
    Strict(WarningText),
    /// A sign that the input is mistyped or cut, which only a loose reading passes.
    #[error("{0}; --loose reads it as scanf would")]
    Suspect(&'static str),
}

impl InputErrorKind {
    /// The input has ended after `found` of what was expected.
    pub(crate) fn cut_off(expected: String, found: u64) -> InputErrorKind {
        let found = format!("{found} and then the end of the input");
        InputErrorKind::Unexpected { expected, found }
    }
}

impl InputError {
    pub(crate) fn in_case(place: Place, case: u64, error: CaseError) -> InputError {
        InputError {
            place,
            case: Some(case),
            kind: InputErrorKind::Case(error),
        }
    }

    /// The line of the error, from 1.
    pub fn line(&self) -> u64 {
        self.place.line
    }

    /// The column of the error in characters, from 1.
    pub fn column(&self) -> u64 {
        self.place.column
    }

    /// The number of the bad case, from 1, if the error is in a case.
    pub fn case(&self) -> Option<u64> {
        self.case
    }

    /// The limit that the input is past, if that is the error.
    pub fn limit(&self) -> Option<LimitError> {
        match &self.kind {
            InputErrorKind::Case(error) => error.limit(),
            _ => None,
        }
    }
}

/// A layout that has answers, but may be a mistyped count or a cut file.
///
/// It displays as `LINE:COLUMN: message`.
///
/// ```
/// use grundy::{Solver, WarningKind};
///
/// let mut warnings = Vec::new();
/// let solver = Solver::new("stones".parse()?);
/// solver.solve(&b"2\n1 1\n"[..], Vec::new(), |warning| warnings.push(warning.kind()))?;
/// assert_eq!(warnings, [WarningKind::MissingTerminator]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Warning {
    pub(crate) place: Place,
    pub(crate) case: Option<u64>,
    pub(crate) text: WarningText,
}

/// What a warning says.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct WarningText {
    pub(crate) kind: WarningKind,
    /// The field at that place, unless it is a pile count or a pile.
    pub(crate) field: Option<Name>,
}

impl fmt::Display for WarningText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, self.field) {
            (WarningKind::StartsMidLine, Some(name)) => write!(
                f,
                "`{name}` stands in the middle of a line; is there a number too many before it, or a wrong length?"
            ),
            (WarningKind::SpansLines, Some(name)) => write!(
                f,
                "the line ends early at `{name}`; is a number missing, or a length wrong?"
            ),
            (kind, _) => kind.fmt(f),
        }
    }
}

impl Warning {
    /// What is odd about the layout.
    pub fn kind(&self) -> WarningKind {
        self.text.kind
    }

    /// The line where it first shows, from 1.
    pub fn line(&self) -> u64 {
        self.place.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {}{}",
            self.place,
            Numbered("case", self.case),
            self.text
        )
    }
}

/// The kinds of [`Warning`]. Each is reported at most once for an input.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum WarningKind {
    /// A case, or the terminator, starts in the middle of a line.
    StartsMidLine,
    /// A case's piles spread over several lines.
    SpansLines,
    /// The input ends without the pile count of 0 that should end it.
    MissingTerminator,
    /// Text follows the terminator, or the announced number of cases. This is an error unless the
    /// solver is [loose](crate::Solver::loose).
    TrailingText,
    /// The input has no case.
    NoCases,
}

impl WarningKind {
    pub(crate) const COUNT: usize = WarningKind::NoCases as usize + 1;
}

impl fmt::Display for WarningKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StartsMidLine => {
                "a pile count stands in the middle of a line; is the count before it right?"
            }
            Self::SpansLines => "the piles spread over several lines; is their count right?",
            Self::MissingTerminator => "the input ends without its terminator, 0; is it cut short?",
            Self::TrailingText => {
                "text follows the terminator or the last announced case, and gets no answer"
            }
            Self::NoCases => "the input has no case",
        })
    }
}

/// `case 3: `, or nothing.
struct Numbered(&'static str, Option<u64>);

impl fmt::Display for Numbered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1
            .map_or(Ok(()), |number| write!(f, "{} {number}: ", self.0))
    }
}
