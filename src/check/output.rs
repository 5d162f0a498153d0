//! Checks one output case by case, until its first error.

use std::io::{self, Read};

use super::claims::Claims;
use super::compare::Mismatch;
use super::{OutputError, OutputErrorKind, Strictness};
use crate::answer::{Answer, AnswerBuffer, Evaluator, Reply};
use crate::error::{Error, Place};
use crate::format::{COUNT_LEN, Kind, Splitter};
use crate::game::{Accumulator, Move};
use crate::problem::Problem;
use crate::script::Hook;
use crate::stream::{PartialCase, WholeCase};
use crate::text::Escaped;

/// The maximum count of numbers of a list that a message shows.
const SHOWN: usize = 24;

/// The judge of one output, which is the contestant's or the jury's.
pub(super) struct OutputChecker<'a> {
    problem: &'a Problem,
    claims: Claims<'a>,
    open: OpenCase,
    /// The first thing wrong with the output. After it, no more of the output is read.
    pub(super) error: Option<OutputError>,
}

/// The little that is remembered of a case that spans chunks, so that it need not be held.
#[derive(Default)]
struct OpenCase {
    /// The output's answer. It is read before the case's piles, to learn which pile to remember.
    claim: Option<Result<Answer, Mismatch>>,
    /// The size of the pile that `claim` moves from, once it has been read.
    pile: Option<u64>,
    /// The first piles, for a message.
    shown: Vec<u64>,
}

impl<'a> OutputChecker<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        output: impl Read + 'a,
        strictness: Strictness,
    ) -> Self {
        OutputChecker {
            problem,
            claims: Claims::new(problem, output, strictness),
            open: OpenCase::default(),
            error: None,
        }
    }

    /// Skips `answers` if they are what the output has next. Returns false if their cases must be
    /// judged one at a time.
    pub(super) fn skip(&mut self, answers: &[u8]) -> bool {
        self.error.is_some() || self.claims.words.skip_lines(answers)
    }

    /// Judges the output's answer to one case. It fails only if the case has no answer.
    pub(super) fn check_whole(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        whole: &WholeCase<'_>,
    ) -> Result<(), Error> {
        if self.error.is_some() {
            return Ok(());
        }
        let (problem, case, numbers) = (self.problem, whole.case, whole.numbers);
        let in_case = |error| Error::in_case((whole.place)(), case, error);
        let result = match evaluator.reply(numbers).map_err(in_case)? {
            Reply::Text(text) if problem.reports_listed_move() => {
                let (right, mut failure) = (text.to_vec(), Ok(()));
                let result = self.claims.expect_listed_move(case, &right, |pile| {
                    let moves = evaluator.with_moves(numbers, |position| position.moves(pile));
                    let moves = moves.map_err(|error| failure = Err(error));
                    moves.unwrap_or_default()
                });
                failure.map(|()| result).map_err(in_case)?
            }
            Reply::Text(text) => self.claims.expect(case, text),
            Reply::Answer(right) => {
                let splits = matches!(right.first_move(), Some(Move::Split { .. }));
                let claim = self.claims.next(case, splits);
                judge(problem, case, right, claim, |attempt| {
                    let wins = evaluator
                        .with_position(numbers, |rules, piles| rules.wins_by(piles, attempt));
                    wins.ok().flatten()
                })
            }
        };
        if let Err(mismatch) = result {
            self.reject(mismatch, case, (whole.place)(), position(problem, numbers));
        }
        Ok(())
    }

    /// Takes a chunk's part of a long case, if it has one, and judges the case after its last part.
    pub(super) fn check_part(&mut self, part: Option<PartialCase<'_>>) {
        let Some(part) = part else { return };
        let open = &mut self.open;
        if part.is_first && self.error.is_none() {
            *open = OpenCase::default();
            open.claim = Some(self.claims.next(part.case, false));
        }
        (open.shown).extend(part.piles.iter().take(SHOWN - open.shown.len()));
        if let Some(Ok(claim)) = open.claim
            && let Some(attempt) = claim.first_move()
            && let Some(index) = attempt.pile().checked_sub(part.first_pile as usize)
        {
            open.pile = part.piles.get(index).copied();
        }
        if let Some((piles, place)) = part.all
            && let Some(claim) = open.claim.take()
        {
            let right = Answer::of_accumulated(self.problem.template.report, piles);
            let wins_by = |attempt| match (piles, attempt) {
                (Accumulator::Digest(all), Move::Take { leaves, .. }) => {
                    all.wins_by_taking(open.pile?, leaves)
                }
                _ => None,
            };
            if let Err(mismatch) = judge(self.problem, part.case, right, claim, wins_by) {
                let shown = list(&open.shown, part.first_pile as usize + part.piles.len());
                self.reject(mismatch, part.case, place, format!("piles {shown}"));
            }
        }
    }

    #[cold]
    fn reject(&mut self, mismatch: Mismatch, case: u64, place: Place, position: String) {
        let place = format!("case {case} (input line {}, {position})", place.line);
        self.error = Some(mismatch.at(&place, Some(case)));
    }

    /// Checks that the output ends, and returns its first error.
    pub(super) fn finish(mut self) -> io::Result<Option<OutputError>> {
        if self.error.is_none()
            && let Some(mut surplus) = self.claims.words.surplus()
        {
            // A script's answer may be a list of any length, so more words make a wrong list.
            if self.problem.has(Hook::Answer) {
                surplus.kind = OutputErrorKind::WrongAnswer;
            }
            self.error = Some(surplus.at("after the last case", None));
        }
        self.claims.words.finish(self.error)
    }
}

/// Compares a claim with the right answer. If their moves differ, `wins_by` is asked whether the
/// claimed one wins, and returns `None` if it is illegal.
fn judge(
    problem: &Problem,
    case: u64,
    right: Answer,
    claim: Result<Answer, Mismatch>,
    wins_by: impl FnOnce(Move) -> Option<bool>,
) -> Result<(), Mismatch> {
    let show = |answer| {
        let mut output = AnswerBuffer::new(problem, 0);
        output.push(case, answer);
        let text = &output.text()[problem.template.separator(case).len()..];
        format!("\"{}\"", Escaped(text.trim_ascii_end()))
    };
    let result = claim.and_then(|claim| {
        let how = match claim.first_move() {
            _ if claim == right => return Ok(()),
            attempt if attempt == right.first_move() => "",
            None => ", but there is a winning move",
            Some(attempt) => match (wins_by(attempt), problem.has_several_right_answers()) {
                (None, _) => ", an illegal move",
                (Some(false), _) => ", a losing move",
                (Some(true), false) => ", a winning move but not the smallest",
                (Some(true), true) if claim.count() == right.count() => return Ok(()),
                (Some(true), true) => "",
            },
        };
        Err(Mismatch::wrong(show(claim) + how))
    });
    result.map_err(|mismatch| mismatch.expecting(|| show(right)))
}

/// A case as a message shows it: `piles [3 6 9]`, or `n = 2, a = [1 5]`.
fn position(problem: &Problem, case: &[u64]) -> String {
    let layout = &problem.layout;
    if layout.label(0).is_none() || problem.counted_game().is_some() {
        return format!("piles {}", list(&case[COUNT_LEN..], case.len() - COUNT_LEN));
    }
    let mut splitter = Splitter::new(layout);
    let fields = splitter.split(case);
    let field = |field| {
        let (name, mut items) = (layout.name(field), fields.items(field));
        match layout.kind(field) {
            Kind::Number => format!("{name} = {}", items.next().expect("there is one")),
            _ => format!("{name} = {}", list(items, fields.get(field).len())),
        }
    };
    layout.ids().map(field).collect::<Vec<_>>().join(", ")
}

/// A list of `len` items as a message shows it, which is only its start if it is long.
fn list(items: impl IntoIterator<Item = impl ToString>, len: usize) -> String {
    let shown = items.into_iter().take(SHOWN).map(|item| item.to_string());
    let rest = (len > SHOWN).then(|| format!("... {len} in all"));
    format!("[{}]", shown.chain(rest).collect::<Vec<_>>().join(" "))
}
