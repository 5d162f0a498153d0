//! Checks an output against its input, in constant memory and with no answer file.

mod case;
mod claims;
#[cfg(test)]
mod tests;
mod words;

use std::io::{self, Read};

use self::case::Case;
use self::claims::{ClaimError, Claims};
use crate::answer::Answer;
use crate::error::{Error, Warning};
use crate::stream::{Part, Solver, for_each_part};

#[derive(Debug)]
pub(crate) struct Verdict {
    pub(crate) cases: u64,
    /// The first fault of the output.
    pub(crate) rejection: Option<Rejection>,
    /// The first warning about the input.
    pub(crate) warning: Option<Warning>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub(crate) struct Rejection {
    pub(crate) blame: Blame,
    /// The case's number, from 1, unless the fault is surplus output.
    pub(crate) case: Option<u64>,
    reason: String,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Blame {
    WrongAnswer,
    /// Too short, too long, or not in the answer's form.
    Malformed,
}

/// Why no verdict can be given. None of these is the contestant's fault.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CheckError {
    #[error(transparent)]
    Input(#[from] Error),
    #[error("the jury's answer is wrong: {0}")]
    Jury(Rejection),
    #[error("cannot read the {0}")]
    Read(&'static str, #[source] io::Error),
}

/// What is wrong with one answer.
struct Fault {
    blame: Blame,
    /// What should have been there, if not simply the right answer.
    expected: Option<String>,
    found: String,
}

/// Reads all of the input and the jury's answer, since a fault in those outranks a rejection.
pub(crate) fn check(
    solver: &Solver,
    input: impl Read,
    output: impl Read,
    jury: Option<&mut dyn Read>,
    ignore_case: bool,
) -> Result<Verdict, CheckError> {
    let problem = &solver.problem;
    let mut output = Paper::new("output", Claims::new(problem, output, ignore_case));
    let mut jury =
        jury.map(|jury| Paper::new("jury's answer", Claims::new(problem, jury, ignore_case)));
    let mut case = Case::new(problem);
    let mut cases = 0;
    let warning = for_each_part(solver, input, |part| {
        cases += u64::from(part.is_first);
        output.follow(&case, &part, cases)?;
        jury.as_mut()
            .map(|jury| jury.follow(&case, &part, cases))
            .transpose()?;
        case.add(&part);
        if part.is_last {
            let right = case.answer(&part);
            output.mark(&case, &part, cases, right);
            jury.iter_mut()
                .for_each(|jury| jury.mark(&case, &part, cases, right));
        }
        Ok::<(), CheckError>(())
    })?;
    if let Some(rejection) = jury.map(Paper::finish).transpose()?.flatten() {
        return Err(CheckError::Jury(rejection));
    }
    Ok(Verdict {
        cases,
        rejection: output.finish()?,
        warning,
    })
}

/// One output, marked case by case until its first fault.
struct Paper<'a, R> {
    name: &'static str,
    claims: Claims<'a, R>,
    /// The answer to the current case. It is read first, so that its pile can be caught in passing.
    claim: Option<Result<Answer, Fault>>,
    heap: Option<u64>,
    rejection: Option<Rejection>,
}

impl<'a, R: Read> Paper<'a, R> {
    fn new(name: &'static str, claims: Claims<'a, R>) -> Paper<'a, R> {
        Paper {
            name,
            claims,
            claim: None,
            heap: None,
            rejection: None,
        }
    }

    fn follow(&mut self, case: &Case<'_>, part: &Part<'_>, number: u64) -> Result<(), CheckError> {
        if part.is_first && self.rejection.is_none() {
            let claim = self.claims.next(number);
            (self.claim, self.heap) = (Some(self.unless_unreadable(claim)?), None);
        }
        if let Some(Ok(claim)) = self.claim {
            self.heap = self
                .heap
                .or_else(|| case.pile_in(part, claim.first_move()?.pile()));
        }
        Ok(())
    }

    fn mark(&mut self, case: &Case<'_>, last: &Part<'_>, number: u64, right: Answer) {
        let Some(claim) = self.claim.take() else {
            return;
        };
        let fault = claim.map_or_else(Some, |claim| {
            case.judge(last, number, right, claim, self.heap)
        });
        self.rejection = fault.map(|Fault { blame, expected, found }| {
            let (line, position) = ((last.place)().line, case.position(last));
            let expected = expected.unwrap_or_else(|| case.show(number, right));
            let reason = format!("case {number} (input line {line}, piles {position}): expected {expected}, found {found}");
            Rejection { blame, case: Some(number), reason }
        });
    }

    fn finish(mut self) -> Result<Option<Rejection>, CheckError> {
        if self.rejection.is_some() {
            return Ok(self.rejection);
        }
        let end = self.claims.end();
        Ok(self.unless_unreadable(end)?.err().map(
            |Fault {
                 blame,
                 expected,
                 found,
             }| {
                let reason = format!(
                    "after the last case: expected {}, found {found}",
                    expected.unwrap_or_default()
                );
                Rejection {
                    blame,
                    case: None,
                    reason,
                }
            },
        ))
    }

    fn unless_unreadable<T>(
        &self,
        result: Result<T, ClaimError>,
    ) -> Result<Result<T, Fault>, CheckError> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(ClaimError::Fault(fault)) => Ok(Err(fault)),
            Err(ClaimError::Read(error)) => Err(CheckError::Read(self.name, error)),
        }
    }
}
