//! The order of inputs: a few small batches, then the extremes, then ever larger batches.
//!
//! Only where batches are cut depends on timing. The cases and their order do not, which is what
//! lets a seed and a number of cases replay a run.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::campaign::Campaign;
use super::case_stream::CaseStream;
use super::pace::Pace;
use crate::judge::extremes::Extreme;
use crate::judge::generate::{GenerateError, Profile};
use crate::judge::test_input::{LARGE_INPUT, Size, TestInput};

/// The most cases in each batch that comes before the extremes.
const OPENING: [u64; 3] = [1, 4, 16];

pub(super) struct Schedule<'a> {
    campaign: &'a Campaign<'a>,
    cases: CaseStream<'a>,
    pub(super) pace: Pace,
    opening: &'static [u64],
    extremes: VecDeque<Extreme>,
    /// The extremes with more cases than were left to send.
    skipped: Vec<Extreme>,
    pub(super) sent: u64,
}

pub(super) struct Scheduled {
    pub(super) input: TestInput,
    pub(super) is_extreme: bool,
    pub(super) drawing_time: Duration,
    /// The cases in this input and all before it.
    pub(super) sent: u64,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(campaign: &'a Campaign<'a>) -> Result<Schedule<'a>, GenerateError> {
        let (solver, selection) = (campaign.criteria.solver, campaign.selection);
        let (opening, extremes) = match selection.profile {
            Profile::Mixed => (
                &OPENING[..],
                Extreme::all(solver.problem(), selection.outcome),
            ),
            _ => Default::default(),
        };
        Ok(Schedule {
            campaign,
            cases: CaseStream::new(solver, campaign.seed, selection)?,
            pace: Pace::new(campaign.program.limits),
            opening,
            extremes: extremes.into(),
            skipped: Vec::new(),
            sent: 0,
        })
    }

    /// Gives `None` once all the cases that were asked for are sent.
    pub(super) fn next(&mut self) -> Result<Option<Scheduled>, GenerateError> {
        let started = Instant::now();
        let left = Size::new(self.campaign.cases - self.sent, u64::MAX);
        let (input, is_extreme) = if left.cases == 0 {
            return Ok(None);
        } else if let Some(&cases) = self.opening.split_off_first() {
            (
                self.cases.next(Size::new(cases, LARGE_INPUT).least(left))?,
                false,
            )
        } else if let Some(extreme) = self.next_extreme(left.cases)? {
            (extreme, true)
        } else {
            (self.cases.next(self.pace.next_size().least(left))?, false)
        };
        self.sent += input.contents.size.cases;
        Ok(Some(Scheduled {
            input,
            is_extreme,
            drawing_time: started.elapsed(),
            sent: self.sent,
        }))
    }

    fn next_extreme(&mut self, cases_left: u64) -> Result<Option<TestInput>, GenerateError> {
        while let Some(extreme) = self.extremes.pop_front() {
            match extreme.build(self.campaign.criteria.solver, self.campaign.seed)? {
                Some(input) if input.contents.size.cases <= cases_left => return Ok(Some(input)),
                Some(_) => self.skipped.push(extreme),
                None => {}
            }
        }
        Ok(None)
    }

    pub(super) fn untried(&self) -> Vec<Extreme> {
        self.skipped.iter().chain(&self.extremes).copied().collect()
    }

    pub(super) fn has_extremes_to_come(&self) -> bool {
        !self.extremes.is_empty() && self.sent < self.campaign.cases
    }
}
