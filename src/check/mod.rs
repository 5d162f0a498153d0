//! Checks an output against its input, in constant memory and with no answer file.

mod claims;
mod compare;
mod output;
mod spacing;
#[cfg(test)]
mod tests;
mod verdict;
mod words;

use std::io::Read;

pub(crate) use self::compare::compare;
use self::output::OutputChecker;
pub(crate) use self::verdict::Strictness;
pub use self::verdict::{OutputError, OutputErrorKind, Verdict};
use crate::error::{Error, Warning};
use crate::format::Report;
use crate::solver::Solver;
use crate::stream::{WholeCase, for_each_batch};

/// Judges outputs, as `grundy check` does. It compares words, and takes any winning move unless
/// the game demands the first.
///
/// ```
/// use grundy::{Checker, OutputErrorKind, Solver};
///
/// let solver = Solver::new("nim".parse()?);
/// let checker = Checker::new(&solver).ignore_case(true)?;
/// let input = &b"2 45 45\n3 3 6 9\n"[..];
/// assert!(checker.check(input, &b"NO YES"[..])?.error.is_none());
///
/// let error = checker.check(input, &b"No\nNo\n"[..])?.error.unwrap();
/// assert_eq!((error.kind(), error.case()), (OutputErrorKind::WrongAnswer, Some(2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Checker<'a> {
    pub(crate) solver: &'a Solver,
    pub(crate) strictness: Strictness,
}

impl<'a> Checker<'a> {
    /// One for the solver's problem, to which letter case matters and blank space does not.
    pub fn new(solver: &'a Solver) -> Checker<'a> {
        Checker {
            solver,
            strictness: Strictness::default(),
        }
    }

    /// Accepts words in any letter case.
    ///
    /// # Errors
    ///
    /// The words for a win and for a loss would be the same.
    pub fn ignore_case(mut self, yes: bool) -> Result<Checker<'a>, Error> {
        let template = &self.solver.problem().template;
        let [win, loss] = template.words.each_ref().map(|word| word.to_lowercase());
        let are_alike = win.split_whitespace().eq(loss.split_whitespace());
        if yes && are_alike && template.report == Report::Winner {
            return Err(Error::usage(
                "the words for a win and for a loss must differ in more than letter case",
            ));
        }
        self.strictness.ignores_case = yes;
        Ok(self)
    }

    /// Demands blank space as [`Solver::solve`] writes it.
    pub fn strict(mut self, yes: bool) -> Checker<'a> {
        self.strictness.checks_spacing = yes;
        self
    }

    /// Judges `output` with no answer file, in memory that does not grow with the number of cases.
    ///
    /// # Errors
    ///
    /// A wrong output is no error, but a [`Verdict`] that has one. An error in the input outranks it.
    pub fn check(&self, mut input: impl Read, mut output: impl Read) -> Result<Verdict, Error> {
        self.check_all(&mut input, &mut output, None)
    }

    /// As [`Checker::check`], and it checks the jury's `answer` too.
    ///
    /// # Errors
    ///
    /// A wrong `answer` is [`ErrorKind::Jury`](crate::ErrorKind::Jury), whatever the output.
    pub fn check_with_answer(
        &self,
        mut input: impl Read,
        mut output: impl Read,
        mut answer: impl Read,
    ) -> Result<Verdict, Error> {
        self.check_all(&mut input, &mut output, Some(&mut answer))
    }

    /// Reads all of the input and the jury's answer, since their errors outrank the output's.
    fn check_all<'b>(
        &'b self,
        input: &mut dyn Read,
        output: &'b mut dyn Read,
        jury: Option<&'b mut dyn Read>,
    ) -> Result<Verdict, Error> {
        let (problem, strictness) = (self.solver.problem(), self.strictness);
        let output = OutputChecker::new(Error::read_output, problem, output, strictness)?;
        let mut checkers = vec![output];
        if let Some(jury) = jury {
            let loose = strictness.loose();
            checkers.push(OutputChecker::new(
                Error::read_answer,
                problem,
                jury,
                loose,
            )?);
        }
        let (cases, warning) = if problem.layout.has_only_naturals() {
            check_batches(self.solver, input, &mut checkers)?
        } else {
            check_cases(self.solver, input, &mut checkers)?
        };
        let error = checkers.remove(0).finish();
        match checkers.pop().map_or(Ok(None), OutputChecker::finish)? {
            Some(error) => Err(Error::jury(error)),
            None => error.map(|error| Verdict {
                cases,
                error,
                warning,
            }),
        }
    }
}

/// Checks outputs a chunk of the input at a time. Returns the number of cases, and the input's first
/// warning.
fn check_batches(
    solver: &Solver,
    input: impl Read,
    checkers: &mut [OutputChecker<'_>],
) -> Result<(u64, Option<Warning>), Error> {
    let mut evaluator = solver.evaluator();
    for_each_batch(solver.config(), input, |batch| {
        checkers.iter_mut().try_for_each(|checker| {
            batch.visit_resumed(|part| checker.check_part(&part))?;
            if !checker.skip(batch.answers())? {
                batch.visit_whole(|case| checker.check_whole(&mut evaluator, &case))?;
            }
            batch.visit_opened(|part| checker.check_part(&part))
        })
    })
}

/// As [`check_batches`], for a layout that the scanner does not know.
fn check_cases(
    solver: &Solver,
    input: impl Read,
    checkers: &mut [OutputChecker<'_>],
) -> Result<(u64, Option<Warning>), Error> {
    let mut reader = solver.cases(input);
    let mut evaluator = solver.evaluator();
    while reader.next_case()? {
        let whole = WholeCase {
            case: reader.cases(),
            numbers: &reader.case,
            place: &|| reader.began,
        };
        if checkers.iter().all(|checker| checker.error.is_some()) {
            let reply = evaluator.reply(whole.numbers);
            reply.map_err(|error| reader.blame(error))?;
        }
        checkers
            .iter_mut()
            .try_for_each(|checker| checker.check_whole(&mut evaluator, &whole))?;
    }
    Ok((reader.cases(), reader.warnings.first().copied()))
}
