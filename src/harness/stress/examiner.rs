//! Tries one input, and runs the program again as often as it takes to understand a failure.

use std::time::{Duration, Instant};

use anyhow::Result;
use bstr::ByteSlice;
use parking_lot::Mutex;

use super::schedule::Campaign;
use crate::generate::most_cases;
use crate::harness::input::TestInput;
use crate::harness::tester::{Failure, Tester, read_all};
use crate::process::{RunReport, Runner};

/// How many parts to cut a batch into, when it may simply have been too large.
const PARTS: usize = 8;
/// If the parts together take less than this share of the time limit, the batch's size cannot
/// explain its time-out.
const QUICK_SHARE: f64 = 1.0 / 16.0;

pub(super) struct Examiner<'a> {
    tester: Tester<'a>,
    runner: Runner,
    /// The lock that is held while the program runs, so that examiners who share one take turns.
    turn: &'a Mutex<()>,
    /// The total time spent on right answers, including any that the deadline interrupted.
    pub(super) answer_time: Duration,
}

pub(super) enum Conclusion {
    /// The input passed, perhaps with a failure that is only a note.
    Passed(RunReport, Option<Evidence>),
    /// It passed in parts, and no judge's limit says that it should pass whole.
    TooLarge,
    Failed(Evidence),
}

/// A failure, with all that is needed to show it.
pub(crate) struct Evidence {
    pub(crate) failure: Failure,
    pub(crate) repeats: Repeats,
    pub(crate) input: TestInput,
    pub(crate) layout: Option<LooseLayout>,
    pub(crate) answer: Vec<u8>,
    pub(crate) output: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

/// Whether a second run on the same input failed too.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Repeats {
    Yes,
    No,
    NotTried,
}

/// A way in which judges' real files depart from the layout that their statements give: its name,
/// and the change that it makes to an exact input.
pub(crate) type LooseLayout = (&'static str, fn(&[u8]) -> Vec<u8>);

pub(super) const LOOSE_LAYOUTS: [LooseLayout; 5] = [
    ("CRLF line breaks", |text| text.replace("\n", "\r\n")),
    ("blank lines", |text| text.replace("\n", "\n\n")),
    ("trailing spaces", |text| text.replace("\n", " \n")),
    ("no last line break", |text| text.trim_ascii_end().to_vec()),
    ("a case over several lines", |text| text.replace(" ", "\n")),
];

impl Evidence {
    /// The input as the program got it.
    pub(crate) fn sent_text(&self) -> Vec<u8> {
        let exact = &self.input.text;
        (self.layout).map_or_else(|| exact.clone(), |(_, loosen)| loosen(exact))
    }
}

impl<'a> Examiner<'a> {
    pub(super) fn new(campaign: &Campaign<'a>, turn: &'a Mutex<()>) -> Result<Examiner<'a>> {
        Ok(Examiner {
            tester: Tester::new(campaign.criteria)?,
            runner: Runner::new(campaign.command.to_vec(), campaign.criteria.limits, &[])?,
            turn,
            answer_time: Duration::ZERO,
        })
    }

    /// Runs the program once. There is evidence for any failure, even one that is only a note.
    pub(super) fn attempt(
        &mut self,
        input: &TestInput,
        layout: Option<LooseLayout>,
    ) -> Result<(RunReport, Option<Evidence>)> {
        let tester = &mut self.tester;
        tester.input.replace(&input.text[..])?;
        let started = Instant::now();
        let solved = tester.solve();
        self.answer_time += started.elapsed();
        solved?;
        if let Some((_, loosen)) = layout {
            tester.input.replace(&loosen(&input.text)[..])?;
        }
        let _turn = self.turn.lock();
        let (run, output, failure) = tester.run(&mut self.runner, input.case_count())?;
        let Some(failure) = failure else {
            return Ok((run, None));
        };
        let evidence = Evidence {
            failure,
            repeats: Repeats::NotTried,
            input: input.clone(),
            layout,
            answer: read_all(tester.answer()?)?,
            output: read_all(output)?,
            stderr: run.stderr.clone(),
        };
        Ok((run, Some(evidence)))
    }

    /// `quickest` is the least time that the program has taken, or `None` if this is its first run.
    pub(super) fn examine(
        &mut self,
        input: &TestInput,
        layout: Option<LooseLayout>,
        quickest: Option<Duration>,
    ) -> Result<Conclusion> {
        let criteria = self.tester.criteria;
        let counts = |evidence: &mut Evidence| criteria.counts(&evidence.failure);
        let (run, mut note) = self.attempt(input, layout)?;
        let Some(mut evidence) = note.take_if(counts) else {
            return Ok(Conclusion::Passed(run, note));
        };
        // After a time-out on the very first case, another run would only wait again.
        if evidence.failure.is_timeout() && quickest.is_none() {
            return Ok(Conclusion::Failed(evidence));
        }
        let _no_deadline = criteria.deadline().suspend();
        let (run, mut again) = self.attempt(input, layout)?;
        evidence.repeats = Repeats::No;
        if let Some(again) = again.take_if(counts) {
            evidence = again;
            evidence.repeats = Repeats::Yes;
        }
        // The size of a batch explains no failure if a second run was far within the limits.
        let is_near_a_limit = criteria.limits.exceeded_by(2 * run.time, 2 * run.memory);
        let may_be_too_large = evidence.failure.is_over_a_limit()
            && is_near_a_limit.is_some()
            && input.case_count() > 1
            && layout.is_none()
            && most_cases(criteria.problem()).is_none();
        if may_be_too_large {
            return self.examine_parts(evidence, quickest);
        }
        Ok(Conclusion::Failed(evidence))
    }

    /// Tells a batch that was too large from one with a case that fails.
    fn examine_parts(&mut self, whole: Evidence, quickest: Option<Duration>) -> Result<Conclusion> {
        let criteria = self.tester.criteria;
        let limit = criteria.limits.time;
        let start = quickest.unwrap_or_default();
        let cases = whole.input.cases(&criteria.solver);
        let mut work = Duration::ZERO;
        for part in cases.chunks(cases.len().div_ceil(PARTS)) {
            let part = TestInput::of(criteria.problem(), part);
            let time = match self.examine(&part, None, quickest)? {
                Conclusion::Passed(run, _) => run.time,
                Conclusion::TooLarge => limit,
                failed @ Conclusion::Failed(_) => return Ok(failed),
            };
            work = work.saturating_add(time.saturating_sub(start));
        }
        if whole.failure.is_timeout() && work <= limit.saturating_sub(start).mul_f64(QUICK_SHARE) {
            return Ok(Conclusion::Failed(whole));
        }
        Ok(Conclusion::TooLarge)
    }
}
