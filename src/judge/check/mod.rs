//! Checks an output against its input, in constant memory and with no answer file.

mod case;
mod claims;
#[cfg(test)]
mod tests;
mod words;

use std::io::{self, Read};

use self::claims::{ClaimError, Claims};
use crate::answer::{Answer, Evaluator, Reply};
use crate::error::{Cause, Error, InputError, Place, Warning};
use crate::game::{Accumulator, Move};
use crate::problem::Problem;
use crate::stream::{Part, Solver, Whole, for_each_batch};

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
    let mut evaluator = solver.evaluator();
    let (cases, warning) = for_each_batch(solver, input, |batch| {
        batch.visit_resumed(|part| {
            markers
                .iter_mut()
                .try_for_each(|marker| marker.mark_part(&part))
        })?;
        for marker in &mut markers {
            if !marker.skip(batch.answers())? {
                batch.visit_whole(|case| marker.mark_whole(&mut evaluator, &case))?;
            }
        }
        batch.visit_opened(|part| {
            markers
                .iter_mut()
                .try_for_each(|marker| marker.mark_part(&part))
        })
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

/// Marks one output case by case, until its first fault.
struct Marker<'a> {
    name: &'static str,
    problem: &'a Problem,
    claims: Claims<'a, &'a mut dyn Read>,
    /// The answer to a case that comes in parts. It is read first, so that the size of its move's
    /// pile can be caught in passing.
    claim: Option<Result<Answer, Fault>>,
    heap: Option<u64>,
    /// That case's first piles.
    shown: Vec<u64>,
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
            problem,
            shown: Vec::new(),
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

    fn mark_whole(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        whole: &Whole<'_>,
    ) -> Result<(), CheckError> {
        let (problem, case, reader) = (self.problem, whole.case, &mut evaluator.reader());
        if self.rejection.is_some() {
            return Ok(());
        }
        let reply = evaluator.reply(reader, whole.numbers).map_err(|error| {
            Error::Input(InputError {
                place: (whole.place)(),
                case: Some(case),
                cause: Cause::Case(error),
            })
        })?;
        let (fault, right) = match reply {
            Reply::Text(text) => {
                let result = self.claims.expect(case, text);
                (self.unless_unreadable(result)?.err(), None)
            }
            Reply::Answer(right) => {
                let claim = self.claims.next(case);
                let wins_by = |attempt| {
                    let wins = evaluator.with_position(reader, whole.numbers, |rules, piles| {
                        rules.wins_by(piles, attempt)
                    });
                    wins.ok().flatten()
                };
                let judge = |claim| case::judge(problem, case, right, claim, wins_by);
                (
                    self.unless_unreadable(claim)?.map_or_else(Some, judge),
                    Some(right),
                )
            }
        };
        if let Some(fault) = fault {
            self.reject(
                fault,
                case,
                (whole.place)(),
                &case::position(problem, whole.numbers),
                right,
            );
        }
        Ok(())
    }

    fn mark_part(&mut self, part: &Part<'_>) -> Result<(), CheckError> {
        if part.is_first && self.rejection.is_none() {
            let claim = self.claims.next(part.case);
            (self.claim, self.heap) = (Some(self.unless_unreadable(claim)?), None);
            self.shown.clear();
        }
        self.shown
            .extend(part.piles.iter().take(case::SHOWN - self.shown.len()));
        if let Some(Ok(claim)) = self.claim {
            let index = claim
                .first_move()
                .and_then(|attempt| attempt.pile().checked_sub(part.first_pile as usize));
            self.heap = self.heap.or_else(|| part.piles.get(index?).copied());
        }
        let Some(((piles, place), claim)) =
            part.all.and_then(|all| Some((all, self.claim.take()?)))
        else {
            return Ok(());
        };
        let right = Answer::of_accumulated(self.problem.template.report, piles);
        let wins_by = |attempt| match (piles, attempt) {
            (Accumulator::Digest(digest), Move::Take { leaves, .. }) => {
                digest.wins_by(self.heap?, leaves)
            }
            _ => None,
        };
        if let Some(fault) = claim.map_or_else(Some, |claim| {
            case::judge(self.problem, part.case, right, claim, wins_by)
        }) {
            let position = case::piles(&self.shown, part.first_pile + part.piles.len() as u64);
            self.reject(fault, part.case, place, &position, Some(right));
        }
        Ok(())
    }

    fn reject(
        &mut self,
        fault: Fault,
        case: u64,
        place: Place,
        position: &str,
        right: Option<Answer>,
    ) {
        let (
            Fault {
                blame,
                expected,
                found,
            },
            line,
        ) = (fault, place.line);
        let expected = expected
            .or_else(|| Some(case::show(self.problem, case, right?)))
            .unwrap_or_default();
        let reason = format!(
            "case {case} (input line {line}, {position}): expected {expected}, found {found}"
        );
        self.rejection = Some(Rejection {
            blame,
            case: Some(case),
            reason,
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
