//! The fast paths for the winners of cases that always have the same fields, such as `n m`. The
//! place of each field is worked out once, and not for each case.

use std::ops::Range;
use std::slice::ChunksExact;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::buffer::AnswerBuffer;
use super::evaluator::Evaluator;
use super::{Answer, FailedCase, Knowledge, Reply};
use crate::error::CaseError;
use crate::format::{Kind, Report, Shape};
use crate::frame::Batch;
use crate::game::{Game, Rules, RulesReader, TakeRange};
use crate::problem::{GameRule, Problem, Term};
use crate::script::Hook;

/// The fast path for a problem without a script.
pub(super) struct FixedCase {
    /// The numbers in a case.
    len: usize,
    piles: Range<usize>,
    /// The ends of the range to take from, if each case has its own.
    range: Option<[Operand; 2]>,
}

/// An end of a range: a constant, or the number at this index of the case.
#[derive(Clone, Copy)]
enum Operand {
    Number(u64),
    At(usize),
}

impl FixedCase {
    /// Returns `None` unless the piles stand together, and the game is fixed or a single range.
    pub(super) fn of(problem: &Problem) -> Option<FixedCase> {
        let len = fixed_len(problem)?;
        let has_cells = (problem.fixed_game()).is_some_and(|game| game.abilities().has_cells);
        let has_other_rules = problem.is_scripted() || problem.searches_misere;
        if has_cells || has_other_rules || !problem.plays_game() {
            return None;
        }
        let case = vec![0; len];
        let positions = |field| problem.layout.positions(&case, field);
        let piles = Vec::from_iter(problem.piles.iter().copied().flat_map(positions));
        let end = |term| match term {
            Term::Number(number) => Operand::Number(number),
            Term::Field(field) => Operand::At(positions(field).next().expect("it is one number")),
        };
        let range = match &problem.game {
            GameRule::Fixed(_) => None,
            GameRule::FromFields(amounts) => Some(amounts.range_ends()?.map(end)),
        };
        let together = piles[0]..piles[0] + piles.len();
        together.clone().eq(piles).then_some(FixedCase {
            len,
            piles: together,
            range,
        })
    }

    /// Answers the batch's whole cases.
    pub(super) fn write(
        &self,
        evaluator: &mut Evaluator<'_>,
        numbers: &[u64],
        batch: &Batch,
        output: &mut AnswerBuffer<'_>,
    ) -> Result<(), FailedCase> {
        let groups = numbers[batch.whole.span()].chunks(64 * self.len);
        for (first, group) in (batch.first_case..).step_by(64).zip(groups) {
            match self.wins(evaluator.table(), group) {
                Some(wins) => output.push_winners(first, wins, (group.len() / self.len) as u32),
                None => {
                    for (case, numbers) in (first..).zip(group.chunks_exact(self.len)) {
                        evaluator.write(case, numbers, output)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns a bit for each of up to 64 cases that is won, or `None` if the general path must
    /// answer or refuse one of them.
    fn wins(&self, reader: &mut RulesReader<'_>, numbers: &[u64]) -> Option<u64> {
        let cases = numbers.chunks_exact(self.len);
        let Some(ends) = self.range else {
            let column = |pile: usize| cases.clone().map(move |case| case[pile]);
            let largest = match reader.rules().covered() {
                Some(u64::MAX) => 0,
                _ => self.piles.clone().flat_map(column).fold(0, u64::max),
            };
            let rules = reader.covering(&[largest]).ok()?;
            return Some(rules.wins_each(numbers, self.len, self.piles.clone()));
        };
        if let ([Operand::Number(1), Operand::At(max)], 1) = (ends, self.piles.len()) {
            // This is the usual range, and a loop of its own is twice as fast.
            return bits_of(cases, |case| {
                Some(TakeRange::new(1, case[max])?.wins(&[case[self.piles.start]]))
            });
        }
        bits_of(cases, |case| {
            let [min, max] = ends.map(|end| match end {
                Operand::Number(number) => number,
                Operand::At(position) => case[position],
            });
            Some(TakeRange::new(min, max)?.wins(&case[self.piles.clone()]))
        })
    }
}

/// How many numbers each case has, if that is fixed and only the winner is reported.
fn fixed_len(problem: &Problem) -> Option<usize> {
    match (problem.layout.shape(), problem.template.report) {
        (Shape::Fixed { len, .. }, Report::Winner) => Some(len),
        _ => None,
    }
}

/// A bit for each case that is won, with the first case lowest.
#[inline(always)]
fn bits_of(cases: ChunksExact<'_, u64>, wins: impl Fn(&[u64]) -> Option<bool>) -> Option<u64> {
    (cases.rev()).try_fold(0, |bits, case| Some(bits << 1 | u64::from(wins(case)?)))
}

/// The fast path for a problem whose script decides the winner.
pub(super) struct ScriptedCase<'a> {
    /// The numbers in a case.
    len: usize,
    /// The table of winners that all threads share, if the script is pure.
    shared: Option<&'a OnceLock<Box<[AtomicU8]>>>,
    /// That table's entries, or none until there have been [`MANY_CASES`].
    known: &'a [AtomicU8],
}

impl<'a> ScriptedCase<'a> {
    /// Returns `None` unless each field is a single non-negative number, and each case is decided
    /// by `wins`, or by Nim on the result of `piles`.
    pub(super) fn of(problem: &Problem, knowledge: &'a Knowledge) -> Option<ScriptedCase<'a>> {
        let layout = &problem.layout;
        let len = fixed_len(problem)?;
        let is_plain = |field| layout.kind(field) == Kind::Number && layout.is_natural(field);
        let is_nim = problem.has(Hook::Piles) && matches!(problem.fixed_game(), Some(Game::Nim));
        let is_decided = (problem.has(Hook::Wins) || is_nim) && !problem.has(Hook::Answer);
        (is_decided && layout.ids().all(is_plain)).then(|| ScriptedCase {
            len,
            shared: problem.is_pure().then_some(&knowledge.winners),
            known: &[],
        })
    }

    /// A case's entry in `known`. Its index has the case's numbers side by side, in `bits` each.
    #[inline(always)]
    fn entry(&self, case: &[u64], bits: usize) -> Option<&AtomicU8> {
        let (index, any) = case.iter().fold((0, 0), |(index, any), number| {
            (index << bits | number, any | number)
        });
        (any >> bits == 0).then(|| self.known.get(index as usize))?
    }

    /// Answers the batch's whole cases, 64 at a time.
    pub(super) fn write(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        numbers: &[u64],
        batch: &Batch,
        output: &mut AnswerBuffer<'_>,
    ) -> Result<(), FailedCase> {
        let groups = numbers[batch.whole.span()].chunks(64 * self.len);
        for (first, group) in (batch.first_case..).step_by(64).zip(groups) {
            if let (Some(shared), MANY_CASES..) = (self.shared, first) {
                let unknown = std::iter::repeat_with(AtomicU8::default);
                self.known = shared.get_or_init(|| unknown.take(1 << INDEX_BITS).collect());
            }
            let mut winners = Winners::default();
            let result = self.find_winners(evaluator, group, &mut winners);
            output.push_winners(first, winners.wins, winners.len as u32);
            let case = first + winners.len as u64;
            result.map_err(|error| FailedCase { case, error })?;
        }
        Ok(())
    }

    /// Finds the winners of a group. It looks cases up for as long as they are known. From the
    /// first that is not, it asks the script about as many as it can in one call, or else about
    /// that case alone.
    fn find_winners(
        &self,
        evaluator: &mut Evaluator<'_>,
        group: &[u64],
        winners: &mut Winners,
    ) -> Result<(), CaseError> {
        let (len, bits) = (self.len, INDEX_BITS / self.len);
        loop {
            for case in group[winners.len * len..].chunks_exact(len) {
                match self.entry(case, bits).map(|entry| entry.load(Relaxed)) {
                    Some(entry @ (LOST | WON)) => winners.push(entry == WON),
                    _ => break,
                }
            }
            let (first, rest) = (winners.len, &group[winners.len * len..]);
            if rest.is_empty() {
                return Ok(());
            }
            evaluator.wins_each(rest, |wins| winners.push(wins))?;
            if winners.len == first {
                let reply = evaluator.reply(&rest[..len])?;
                winners.push(matches!(reply, Reply::Answer(Answer::Winner(true))));
            }
            for (index, case) in (first..winners.len).zip(rest.chunks_exact(len)) {
                let Some(entry) = self.entry(case, bits) else {
                    break;
                };
                entry.store(LOST + (winners.wins >> index & 1) as u8, Relaxed);
            }
        }
    }
}

/// The number of cases from which a table of winners is worth its memory.
const MANY_CASES: u64 = 4096;
/// The number of bits in an index into [`ScriptedCase::known`].
const INDEX_BITS: usize = 22;
/// The entries for a case that is known. Any other has 0.
const LOST: u8 = 1;
const WON: u8 = 2;

/// Who wins each of up to 64 cases, with a bit for each.
#[derive(Default)]
struct Winners {
    len: usize,
    wins: u64,
}

impl Winners {
    #[inline]
    fn push(&mut self, wins: bool) {
        self.wins |= u64::from(wins) << self.len;
        self.len += 1;
    }
}
