//! What can go wrong: the library's one [`Error`], and the [`Warning`]s about an input.

use std::{fmt, io};

use crate::text::{Name, plural};

/// Returns an [`ErrorKind::Usage`] error, whose message is written as for `format!`.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::usage(format_args!($($message)*)))
    };
}
pub(crate) use refuse;

/// An error from any part of the library, with its [kind](Error::kind) and its place.
///
/// An error in an input displays as `LINE:COLUMN: case N: message`. One from a reader or a writer
/// has that [`io::Error`] as its [source](std::error::Error::source).
///
/// ```
/// use grundy::{ErrorKind, Problem, Solver};
///
/// let solver = Solver::new("nim".parse()?);
/// let error = solver.solve(&b"2 1 1\n2 1 x\n"[..], Vec::new(), drop).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Input);
/// assert_eq!((error.line(), error.column(), error.case()), (Some(2), Some(5), Some(2)));
///
/// let error = "kales".parse::<Problem>().unwrap_err();
/// assert!(error.to_string().contains("did you mean `kayles`?"));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Debug)]
pub struct Error(Box<Details>);

/// The contents of an [`Error`]. They are boxed, so that a `Result` stays small.
#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    /// What messages call the file that `line` is in.
    file: Option<String>,
    line: Option<u64>,
    column: Option<u64>,
    case: Option<u64>,
    /// The field whose limits are to blame.
    field: Option<Name>,
    source: Option<io::Error>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name, a problem file or an option is wrong, or the problem cannot answer this question.
    Usage,
    /// An input or a position is malformed. From a [`Validator`](crate::Validator), it is invalid.
    Input,
    /// A pile is past the [table limit](crate::Solver::table_limit), and no period has been proved.
    TableLimit,
    /// A case is past another limit of this library, or a table or a search has run out of room.
    Limit,
    /// A script has failed, or has met one of its caps.
    Script,
    /// A [`Generator`](crate::Generator) has found no valid case, or none with the wanted outcome.
    NoCase,
    /// The jury's answer that a [`Checker`](crate::Checker) was given is wrong.
    Jury,
    /// The reader of the input has failed.
    Read,
    /// The reader of an output, or of the jury's answer, has failed.
    ReadOutput,
    /// The writer has failed.
    Write,
}

impl ErrorKind {
    /// Whether an error of this kind, with this message, means only that a case is too large. Lua passes
    /// errors on as text, so only the message shows that a script has met a cap.
    pub(crate) fn is_cap(self, message: &str) -> bool {
        let caps = ["--script-steps", "--script-memory", "stack overflow"];
        matches!(self, ErrorKind::Limit | ErrorKind::TableLimit)
            || self == ErrorKind::Script && caps.iter().any(|cap| message.contains(cap))
    }
}

impl Error {
    /// What kind of thing has gone wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the input or of the problem file that is to blame, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The column of the input that is to blame, in characters from 1.
    pub fn column(&self) -> Option<u64> {
        self.0.column
    }

    /// The number of the case that is to blame, from 1.
    pub fn case(&self) -> Option<u64> {
        self.0.case
    }

    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Error {
        Error(Box::new(Details {
            kind,
            message: message.to_string(),
            file: None,
            line: None,
            column: None,
            case: None,
            field: None,
            source: None,
        }))
    }

    pub(crate) fn usage(message: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Usage, message)
    }

    pub(crate) fn input(message: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub(crate) fn unexpected(expected: impl fmt::Display, found: impl fmt::Display) -> Error {
        Error::input(format_args!("expected {expected}, found {found}"))
    }

    /// The error for the case that has the number `case`, begins at `place`, and has no answer.
    pub(crate) fn in_case(place: Place, case: u64, error: CaseError) -> Error {
        Error::from(error).at(place, Some(case))
    }

    pub(crate) fn io(kind: ErrorKind, message: &str, source: io::Error) -> Error {
        let mut error = Error::new(kind, message);
        error.0.source = Some(source);
        error
    }

    pub(crate) fn read(source: io::Error) -> Error {
        Error::io(ErrorKind::Read, "cannot read the input", source)
    }

    pub(crate) fn write(source: io::Error) -> Error {
        Error::io(ErrorKind::Write, "cannot write the output", source)
    }

    /// Puts the error at a place in an input.
    pub(crate) fn at(mut self, place: Place, case: Option<u64>) -> Error {
        (self.0.line, self.0.column, self.0.case) = (Some(place.line), Some(place.column), case);
        self
    }

    /// Puts the error on a line of a problem file.
    pub(crate) fn at_line(mut self, line: impl Into<Option<u64>>) -> Error {
        self.0.line = line.into();
        self
    }

    /// Records that a field's limits are the cause.
    pub(crate) fn about(mut self, field: Name) -> Error {
        self.0.field = Some(field);
        self
    }

    /// Names the file that was being read, if the error is in it.
    pub(crate) fn in_file(mut self, name: &str) -> Error {
        if self.0.kind == ErrorKind::Read {
            self.0.message = format!("cannot read {name}");
        } else if self.0.line.is_some() {
            self.0.file = Some(name.to_owned());
        }
        self
    }

    /// Names the file that was being written, if the error is its writer's.
    pub(crate) fn writing_to(mut self, name: &str) -> Error {
        if self.0.kind == ErrorKind::Write {
            self.0.message = format!("cannot write to {name}");
        }
        self
    }

    /// Says that the problem's limits are the cause, if the error is a case too large to answer.
    pub(crate) fn blaming_limits(mut self) -> Error {
        if matches!(self.0.kind, ErrorKind::TableLimit | ErrorKind::Limit) {
            self.0.message.insert_str(0, "these limits cannot be met: ");
        }
        self
    }

    /// What has gone wrong, without the place.
    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn place(&self) -> Option<Place> {
        let (line, column) = self.0.line.zip(self.0.column)?;
        Some(Place { line, column })
    }

    pub(crate) fn field(&self) -> Option<Name> {
        self.0.field
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, self.0.line, self.place()) {
            (Some(file), _, Some(place)) => write!(f, "{file}:{place}: ")?,
            (Some(file), Some(line), _) => write!(f, "{file}:{line}: ")?,
            (None, _, Some(place)) => write!(f, "{place}: ")?,
            (_, line, _) => Numbered("line", line).fmt(f)?,
        }
        write!(f, "{}{}", Numbered("case", self.0.case), self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_ref()?)
    }
}

impl From<CaseError> for Error {
    fn from(error: CaseError) -> Error {
        Error::new(error.kind(), error)
    }
}

/// Why a case has no answer. The core passes these around, since they can be compared and kept, and
/// most need no allocation. One becomes an [`Error`] where its place is known.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
pub(crate) enum CaseError {
    #[error("a case may have at most {limit} piles")]
    Piles { limit: u64 },
    #[error("a case of this problem may have at most {limit} numbers")]
    Numbers { limit: u64 },
    #[error("a case may have at most {limit} letters")]
    Letters { limit: u64 },
    #[error("a subtraction set may have at most {limit} amounts")]
    Amounts { limit: u64 },
    #[error("a pile of {pile} is past the table limit of {limit}, and no period has been proved")]
    PastTable { pile: u64, limit: u64 },
    #[error(
        "a pile of {pile} is past the table limit of {limit}, and no period has been proved by a quick search, which stops at {searched}"
    )]
    QuickSearch {
        pile: u64,
        limit: u64,
        searched: u64,
    },
    #[error(
        "a pile of {0} is too large; no table reaches it, and this game has no period to prove"
    )]
    PastAnyTable(u64),
    #[error("{0}; find a formula with `grundy table`, and add it to the script as value()")]
    PastTableOfMoves(Box<CaseError>),
    #[error("the Grundy table cannot grow to a pile of {pile}: it needs more memory")]
    TableMemory { pile: u64 },
    #[error("a pile of {pile} has a Grundy value past 65535, the largest that a table can hold")]
    TableValue { pile: u64 },
    #[error(transparent)]
    Search(#[from] SearchError),
    #[error(transparent)]
    Script(#[from] Box<ScriptError>),
    #[error("a move must take at least 1, but `{0}` has a 0")]
    ZeroAmount(Name),
    #[error("the script called grundy(), but a pile has no value of its own in this game")]
    NoPileValues,
    #[error(
        "the script's wins() disagrees with the values of the case's piles, so only the winner can be reported"
    )]
    WinsDisagrees,
    #[error(
        "this problem states no game; add one, such as `game = \"nim\"`, or give --reference to a command that has that option"
    )]
    NoGame,
    #[error(
        "more than one field could be the piles; name them, as in --piles a,b or the key `piles = [\"a\", \"b\"]`"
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

impl CaseError {
    /// The error without its advice to add a formula, for a script that already has one.
    pub(crate) fn without_advice(&self) -> &CaseError {
        match self {
            CaseError::PastTableOfMoves(error) => error,
            other => other,
        }
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        use CaseError::*;
        match self {
            NoGame | UnknownPiles => ErrorKind::Usage,
            ZeroAmount(_) | PileCount(_) | NoPosition { .. } => ErrorKind::Input,
            PastTable { .. } | QuickSearch { .. } => ErrorKind::TableLimit,
            PastAnyTable(_) | PastTableOfMoves(_) => ErrorKind::TableLimit,
            Script(_) | Search(SearchError::Cycle { .. }) | NoPileValues | WinsDisagrees => {
                ErrorKind::Script
            }
            Piles { .. } | Numbers { .. } | Letters { .. } | Amounts { .. } => ErrorKind::Limit,
            TableMemory { .. } | TableValue { .. } | Search(_) | OutOfTime => ErrorKind::Limit,
        }
    }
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

/// The reason why the search for a pile's value has stopped.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
pub(crate) enum SearchError {
    #[error("more than {limit} piles can be reached from pile {pile}; raise --memo-limit")]
    Full { pile: String, limit: u64 },
    #[error("play from pile {pile} need not end, as moves go in a cycle: {cycle}")]
    Cycle { pile: String, cycle: String },
    #[error(
        "the search of misère play has filled its memo, whose limit is {0}; use smaller piles, or raise --memo-limit"
    )]
    MisereMemo(u64),
    #[error(
        "the search of misère play took more than {0} steps; use smaller piles, or raise --script-steps"
    )]
    MisereSteps(u64),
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

/// A sign that an input may have a mistyped count or be cut short, though it can be answered.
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

    /// The line at which it was first seen, from 1.
    pub fn line(&self) -> u64 {
        self.place.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let case = Numbered("case", self.case);
        write!(f, "{}: {case}{}", self.place, self.text)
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
    /// The input ends without its terminator, such as a pile count of 0.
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
            Self::MissingTerminator => "the input ends without its terminator; is it cut short?",
            Self::TrailingText => {
                "text follows the terminator or the last announced case, and gets no answer"
            }
            Self::NoCases => "the input has no case",
        })
    }
}

/// A label such as `case 3: `, which is empty if there is no number.
struct Numbered(&'static str, Option<u64>);

impl fmt::Display for Numbered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1
            .map_or(Ok(()), |number| write!(f, "{} {number}: ", self.0))
    }
}
