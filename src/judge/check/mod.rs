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
use crate::problem::Problem;
use crate::stream::{Part, Solver, for_each_batch};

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
    mut output: impl Read,
    jury: Option<&mut dyn Read>,
    ignore_case: bool,
) -> Result<Verdict, CheckError> {
    let problem = solver.problem();
    let mut markers = vec![Marker::new("output", problem, &mut output, ignore_case)];
    markers.extend(jury.map(|jury| Marker::new("jury's answer", problem, jury, ignore_case)));
    let mut case = Case::new(problem);
    let (cases, warning) = for_each_batch(solver, input, |batch| {
        batch.visit_resumed(|part| mark(&mut markers, &mut case, &part))?;
        for marker in markers.chunks_mut(1) {
            if !marker[0].skip(batch.answers())? {
                batch.visit_whole(|part| mark(marker, &mut case, &part))?;
            }
        }
        batch.visit_opened(|part| mark(&mut markers, &mut case, &part))
    })?;
    let mut rejections = markers.into_iter().map(Marker::finish);
    let rejection = rejections.next().expect("the output has a marker");
    if let Some(rejection) = rejections.next().transpose()?.flatten() {
        return Err(CheckError::Jury(rejection));
    }
    Ok(Verdict {
        cases,
        rejection: rejection?,
        warning,
    })
}

fn mark(
    markers: &mut [Marker<'_>],
    case: &mut Case<'_>,
    part: &Part<'_>,
) -> Result<(), CheckError> {
    for marker in &mut *markers {
        marker.follow(case, part)?;
    }
    case.add(part);
    if part.is_last {
        let right = case.answer(part);
        markers
            .iter_mut()
            .for_each(|marker| marker.mark(case, part, right));
    }
    Ok(())
}

/// Marks one output case by case, until its first fault.
struct Marker<'a> {
    name: &'static str,
    claims: Claims<'a, &'a mut dyn Read>,
    /// The answer to the current case. It is read first, so that its pile can be caught in passing.
    claim: Option<Result<Answer, Fault>>,
    heap: Option<u64>,
    rejection: Option<Rejection>,
}

impl<'a> Marker<'a> {
    fn new(
        name: &'static str,
        problem: &'a Problem,
        reader: &'a mut dyn Read,
        ignore_case: bool,
    ) -> Marker<'a> {
        Marker {
            name,
            claims: Claims::new(problem, reader, ignore_case),
            claim: None,
            heap: None,
            rejection: None,
        }
    }

    /// Returns whether whole cases with these right answers need no marking one by one.
    fn skip(&mut self, answers: &[u8]) -> Result<bool, CheckError> {
        if self.rejection.is_some() {
            return Ok(true);
        }
        (self.claims.skip(answers)).map_err(|error| CheckError::Read(self.name, error))
    }

    fn follow(&mut self, case: &Case<'_>, part: &Part<'_>) -> Result<(), CheckError> {
        if part.is_first && self.rejection.is_none() {
            let claim = self.claims.next(part.case);
            (self.claim, self.heap) = (Some(self.unless_unreadable(claim)?), None);
        }
        if let Some(Ok(claim)) = self.claim {
            self.heap = self
                .heap
                .or_else(|| case.pile_in(part, claim.first_move()?.pile()));
        }
        Ok(())
    }

    fn mark(&mut self, case: &Case<'_>, last: &Part<'_>, right: Answer) {
        let number = last.case;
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
