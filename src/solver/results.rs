//! Each case's result as a value.

use std::fmt;
use std::io::Read;
use std::iter::FusedIterator;

use super::Solver;
use crate::answer::{CaseResult, Evaluator};
use crate::error::{Error, Place, Warning, WarningKind};
use crate::format::Framing;
use crate::frame::{InputState, Options};
use crate::read::CaseReader;

/// The iterator of [`Solver::results`]. It ends after an error.
pub struct Results<'a, R> {
    reader: CaseReader<'a, R>,
    evaluator: Evaluator<'a>,
    has_ended: bool,
}

impl Solver {
    /// The result of each case of `input`, as the problem's [`Report`](crate::Report) asks for it.
    ///
    /// It reads on one thread, and holds each case whole, so [`Solver::solve`] is several times
    /// as fast, and takes cases of more than 10^7 numbers.
    ///
    /// ```
    /// use grundy::{CaseResult, Problem, Report, Solver};
    ///
    /// let solver = Solver::new("nim".parse::<Problem>()?.with_report(Report::Value)?);
    /// let results: Vec<_> = solver.results(&b"2 45 45\n3 3 6 9\n"[..]).collect::<Result<_, _>>()?;
    /// assert_eq!(results, [CaseResult::Value(0), CaseResult::Value(12)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn results<R: Read>(&self, input: R) -> Results<'_, R> {
        Results {
            reader: self.cases(input),
            evaluator: self.evaluator(),
            has_ended: false,
        }
    }

    /// The result of one case of any layout, written with no number of cases or terminator. Any
    /// blank space may part its fields.
    ///
    /// ```
    /// use grundy::{CaseResult, Solver};
    ///
    /// // A pile of 23, from which a move takes up to 2.
    /// let solver = Solver::new("hdu1846".parse()?);
    /// assert_eq!(solver.solve_case("23 2")?, CaseResult::Winner(true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The text is not just one case, or that has no answer.
    pub fn solve_case(&self, case: &str) -> Result<CaseResult, Error> {
        let reader = self.read_case(case)?;
        let mut evaluator = self.evaluator();
        let result = evaluator.result(&reader.case);
        result.map_err(|error| reader.blame(error))
    }

    /// A reader that has read the only case of `text`.
    pub(crate) fn read_case<'a>(
        &'a self,
        text: &'a str,
    ) -> Result<CaseReader<'a, &'a [u8]>, Error> {
        let layout = &self.problem().layout;
        let loose = Options {
            loose: true,
            ..Options::default()
        };
        let input = InputState::new(layout, Framing::One, loose);
        let mut reader = CaseReader::new(input, text.as_bytes(), text.len() + 1);
        while reader.next_case()? {}
        let (place, found) = match reader.warnings.pop() {
            Some(last) if last.kind() == WarningKind::TrailingText => (last.place, "more"),
            _ if reader.cases() == 0 => (Place::START, "nothing"),
            _ => return Ok(reader),
        };
        Err(Error::unexpected(format_args!("just one case, as `{layout}`"), found).at(place, None))
    }
}

impl<R: Read> Results<'_, R> {
    /// Those so far. A cut input may show only in one that comes after the last result, unless the
    /// solver is [strict](Solver::strict).
    pub fn warnings(&self) -> &[Warning] {
        &self.reader.warnings
    }

    fn advance(&mut self) -> Result<Option<CaseResult>, Error> {
        if self.has_ended || !self.reader.next_case()? {
            return Ok(None);
        }
        let result = self.evaluator.result(&self.reader.case);
        Ok(Some(result.map_err(|error| self.reader.blame(error))?))
    }
}

impl<R: Read> Iterator for Results<'_, R> {
    type Item = Result<CaseResult, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance().transpose();
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl<R: Read> FusedIterator for Results<'_, R> {}

impl<R> fmt::Debug for Results<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results")
            .field("warnings", &self.reader.warnings)
            .finish_non_exhaustive()
    }
}
