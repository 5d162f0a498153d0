//! Makes a failing input smaller: it looks for the same failure among smaller inputs, and then edits
//! the smallest that it has found.
//!
//! Edits alone often get stuck, since in a game nearly every number matters to the answer.

use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;

use super::examiner::{Evidence, Examiner};
use super::is_out_of_time;
use super::origin::{Campaign, Origin};
use super::reduce::reduce;
use crate::deadline;
use crate::generate::Scale;
use crate::harness::budget::afford;
use crate::harness::input::TestInput;
use crate::harness::tester::Failure;
use crate::harness::tools::ToolError;

/// The lengths of list at which a failure is searched for again, in this order.
const LENGTHS: [u64; 9] = [2, 3, 4, 6, 8, 12, 16, 24, 32];
/// The number of cases that are tried at each of the [`LENGTHS`], and the maximum number of runs for them.
const CASES_PER_LENGTH: u64 = 1024;
const RUNS_PER_LENGTH: u64 = 128;
/// The number of further seeds that a generator is given, in the search for a shorter failing input.
const GENERATOR_SEEDS: u64 = 200;

/// Replaces `evidence` with smaller evidence. Returns false if `budget` ran out first.
pub(crate) fn shrink(
    campaign: &Campaign<'_>,
    evidence: &mut Evidence,
    budget: Duration,
    on_run: &dyn Fn(),
) -> Result<bool> {
    let _deadline = deadline::set_after(budget);
    let turn = Mutex::default();
    let mut shrinker = Shrinker {
        campaign,
        examiner: Examiner::new(campaign, &turn)?,
        evidence,
        on_run,
    };
    // The edits get most of the time, unless there is no problem to say which are valid.
    let share = budget / if campaign.has_problem { 3 } else { 1 };
    let mut result = afford(share, || shrinker.search_again()).map(drop);
    if result.is_ok() && campaign.has_problem {
        result = shrinker.edit();
    }
    match result {
        Err(error) if is_out_of_time(&error) => Ok(false),
        result => result.map(|()| true),
    }
}

/// Turns a failure of the user's generator, reference or checker into an empty result. The input is
/// then skipped, so that the failure which is being shrunk is not lost.
fn unless_a_tool_fails<T: Default>(result: Result<T>) -> Result<T> {
    match result {
        Err(error) if error.is::<ToolError>() => Ok(T::default()),
        result => result,
    }
}

/// The smallest failure so far, and the means to try other inputs.
struct Shrinker<'a, 'b> {
    campaign: &'a Campaign<'a>,
    examiner: Examiner<'a>,
    evidence: &'b mut Evidence,
    on_run: &'b dyn Fn(),
}

impl Shrinker<'_, '_> {
    /// Looks for the failure in new inputs that are smaller.
    fn search_again(&mut self) -> Result<()> {
        let spread = match self.evidence.origin {
            _ if self.evidence.failure.is_over_a_limit() || self.evidence.layout.is_some() => {
                return Ok(());
            }
            Origin::Small(_) | Origin::Unchecked(_) => return Ok(()),
            Origin::Generator(seed) => return self.try_more_seeds(seed),
            Origin::Random(scale, ..) => scale.max_spread,
            Origin::Recipe(_) => u64::MAX,
        };
        let problem = self.campaign.criteria.problem();
        let spread = spread.min(Scale::of_limits(problem)?.max_spread);
        let max_cases = problem.max_cases().unwrap_or(u64::MAX);
        let cases = max_cases.min(CASES_PER_LENGTH / 4);
        let runs = (CASES_PER_LENGTH / cases).min(RUNS_PER_LENGTH);
        let numbers = self.failing_numbers();
        for length in LENGTHS.into_iter().filter(|length| 4 * length <= numbers) {
            for run in 0..runs {
                let seed = self.campaign.seed.wrapping_add(length * runs + run);
                let origin = Origin::Random(Scale::new(length, spread), seed, [0, cases]);
                if let Some(input) = origin.input(self.campaign)?
                    && self.try_input(origin, &input)?
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Keeps the shortest failing input that the generator gives for the seeds after `first`.
    fn try_more_seeds(&mut self, first: u64) -> Result<()> {
        for later in 1..=GENERATOR_SEEDS {
            deadline::check()?;
            let origin = Origin::Generator(first.wrapping_add(later));
            if let Some(input) = unless_a_tool_fails(origin.input(self.campaign))?
                && input.text.len() < self.evidence.input.text.len()
            {
                self.try_input(origin, &input)?;
            }
        }
        Ok(())
    }

    /// Edits the failing input for as long as it stays valid and still fails.
    fn edit(&mut self) -> Result<()> {
        let criteria = self.campaign.criteria;
        let is_checked = self.evidence.answer.is_some();
        let solver = if is_checked {
            &criteria.solver
        } else {
            &criteria.without_game
        };
        let (cases, wrong_case) = (self.evidence.input.cases(solver), self.wrong_case());
        let origin = self.evidence.origin;
        reduce(solver, cases, wrong_case, &mut |cases| {
            self.try_input(origin, &TestInput::of(solver.problem(), cases))
        })
    }

    /// Runs the program on an input, and keeps that as the evidence if it fails in the same way.
    fn try_input(&mut self, origin: Origin, input: &TestInput) -> Result<bool> {
        (self.on_run)();
        if !unless_a_tool_fails(self.examiner.load_smaller(input, self.evidence))? {
            deadline::check()?;
            return Ok(false);
        }
        let attempt = self.examiner.attempt(input, self.evidence.layout);
        let (_, Some(smaller)) = unless_a_tool_fails(attempt)? else {
            return Ok(false);
        };
        // Shrinking must not trade a failure for a milder or a slower one.
        let (old, new) = (&self.evidence.failure, &smaller.failure);
        let is_alike = old.severity() == new.severity() && (old.is_timeout() || !new.is_timeout());
        if is_alike {
            *self.evidence = smaller;
            self.evidence.origin = origin;
        }
        Ok(is_alike)
    }

    /// The index of the case whose answer is wrong, if that is known.
    fn wrong_case(&self) -> Option<usize> {
        match &self.evidence.failure {
            Failure::Output(error) => error.case().map(|case| case as usize - 1),
            _ => None,
        }
    }

    /// The length of the case that has gone wrong, or else of the longest case.
    fn failing_numbers(&self) -> u64 {
        let cases = self.evidence.input.cases(&self.campaign.criteria.solver);
        let wrong = self.wrong_case().and_then(|index| cases.get(index));
        let longest = || cases.iter().max_by_key(|case| case.len());
        wrong.or_else(longest).map_or(0, |case| case.len() as u64)
    }
}
