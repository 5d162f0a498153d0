//! The order of a stress test's inputs:
//!
//! 1. the smallest cases, for as long as they reach larger numbers;
//! 2. one input for each recipe at a limit, with no answer if the referee cannot afford one;
//! 3. batches of random cases, in the [sizes](Sizes) that the referee can afford.
//!
//! A generator or a replay takes the place of all three.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::origin::{Campaign, Origin};
use super::pace::Pace;
use crate::deadline;
use crate::generate::{Profile, Scale, Selection};
use crate::harness::budget::afford;
use crate::harness::input::{Batches, Contents, LARGE_INPUT, Size, TestInput};
use crate::harness::recipes::{self, Cases, Recipe, Smallest};
use crate::harness::sizes::Sizes;
use crate::harness::tester::Tester;
use crate::random::Random;

/// The bounds on the duration from which budgets are worked out, however long the campaign really is.
const MIN_DURATION: Duration = Duration::from_secs(2);
const MAX_DURATION: Duration = Duration::from_secs(60);
/// The number of inputs in a row with no new largest number, after which the small cases end.
const MAX_DULL_INPUTS: u32 = 50;
/// The number of tries in a row that draw no affordable case, after which the search ends.
const MAX_MISSES: u32 = 64;
/// The length in bytes up to which an input is likely to be drawn twice.
const SHORT_TEXT: usize = 32;
/// The number of seeds for which a generator must give at least two different inputs.
const VARIED_SEEDS: u64 = 10;

// These budgets count cases of the largest affordable size, as in `Sizes::budget`.
/// The budget for one random case, which may take several draws to get its outcome.
const CASE_BUDGET: u32 = 12;
/// The budget for the answers to a batch.
const BATCH_BUDGET: u32 = 32;
/// The budget for a test at a limit.
const LIMIT_BUDGET: u32 = 40;
/// The budget for work that has no smaller stand-in: answering a generator's input, or drawing a case
/// at the limits without the game, which may still run the script's `valid`.
const LONG_BUDGET: u32 = 100;

/// The source of a campaign's inputs.
pub(super) struct Schedule<'a> {
    campaign: &'a Campaign<'a>,
    started: Instant,
    /// The duration that each stage has a share of.
    duration: Duration,
    pub(super) sizes: Sizes,
    /// The smallest cases, until their share is used up.
    small: Option<SmallStage<'a>>,
    /// The recipes at a limit that are still to be sent, each with its index in the table.
    at_limits: VecDeque<(u64, Recipe)>,
    /// The time that has been spent on the recipes at a limit.
    pub(super) limit_time: Duration,
    /// Whether the referee has failed to afford a recipe at a limit, so that the rest run unchecked.
    has_missed_a_limit: bool,
    /// The names of the recipes at a limit that have neither passed nor proved impossible.
    pub(super) untried: Vec<String>,
    /// The random cases of the latest scale, with that scale and their seed.
    random: Option<(Batches<Cases<'a>>, Scale, u64)>,
    /// The short inputs that have been sent, or the first two different inputs of a generator.
    seen_texts: HashSet<Vec<u8>>,
    pace: Pace,
    /// The pace of the small cases, which cost less than the others.
    small_pace: Pace,
    /// The number of tries at a random or a generator's input. It varies the seed and the direction.
    turns: u64,
    /// The number of cases that have been sent.
    pub(super) sent: u64,
}

/// The state of the first stage.
struct SmallStage<'a> {
    cases: Batches<Smallest<'a>>,
    sent: Contents,
    /// The number of inputs since the last that had a new largest number.
    dull_inputs: u32,
}

/// An input that is to be run, and where it comes from.
pub(super) type Job = (Origin, TestInput, Stage);

/// The part of the schedule that an input comes from.
pub(super) enum Stage {
    Small(SmallExtent),
    /// The recipe at a limit that has this name.
    Limit(String),
    /// The direction of growth that has this index.
    Random(usize),
    /// A generator or a replay.
    Given,
}

/// How far the small cases have gone.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct SmallExtent {
    pub(crate) cases: u64,
    /// The last case, or `None` if the problem has no more.
    pub(crate) up_to: Option<Vec<u64>>,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(campaign: &'a Campaign<'a>, tester: &mut Tester<'_>) -> Result<Schedule<'a>> {
        let Campaign { criteria, seed, .. } = *campaign;
        let Selection { profile, outcome } = campaign.selection;
        let duration = campaign.duration.clamp(MIN_DURATION, MAX_DURATION);
        let mut sizes = Sizes::new(criteria, profile, seed, duration)?;
        let (mut at_limits, mut small) = (VecDeque::new(), None);
        if !campaign.has_given_inputs() {
            sizes.measure(tester)?;
            if profile == Profile::Mixed {
                let table = (0..).zip(recipes::table(&criteria.solver, outcome)?);
                at_limits.extend(table.filter(|(_, recipe)| recipe.is_at_a_limit()));
            }
            if profile == Profile::Mixed || campaign.small_cases.is_some() {
                let mut cases = Batches::new(Smallest::new(&criteria.solver, outcome)?);
                cases.budget = sizes.budget(CASE_BUDGET, 0);
                small = Some(SmallStage {
                    cases,
                    sent: Contents::default(),
                    dull_inputs: 0,
                });
            }
        }
        Ok(Schedule {
            campaign,
            started: Instant::now(),
            duration,
            sizes,
            small,
            untried: at_limits.iter().map(|(_, it)| it.to_string()).collect(),
            at_limits,
            limit_time: Duration::ZERO,
            has_missed_a_limit: false,
            random: None,
            seen_texts: HashSet::new(),
            pace: Pace::new(criteria.limits),
            small_pace: Pace::new(criteria.limits),
            turns: 0,
            sent: 0,
        })
    }

    /// The number of cases that may still be sent.
    fn cases_left(&self) -> u64 {
        (self.campaign.cases.unwrap_or(u64::MAX)).saturating_sub(self.sent)
    }

    /// The origin of the next input from the generator, or of the replay. The caller makes the
    /// input, since that needs no lock on the schedule, and then [records](Self::record_given) it.
    pub(super) fn next_given(&mut self) -> Option<Origin> {
        let seed = self.campaign.seed.wrapping_add(self.turns);
        let origin = match self.campaign.replay {
            _ if self.cases_left() == 0 => return None,
            Some(origin) => (self.turns == 0).then_some(origin)?,
            None => self.campaign.generator.and(Some(Origin::Generator(seed)))?,
        };
        (self.turns, self.sent) = (self.turns + 1, self.sent + 1);
        Some(origin)
    }

    /// Records that an input from the generator, or the replay, has passed.
    pub(super) fn record_given(&mut self, input: &TestInput) {
        self.sent += input.case_count() - 1;
        if self.seen_texts.len() < 2 {
            self.seen_texts.insert(input.text.clone());
        }
    }

    /// Whether the generator has given one and the same input for many seeds.
    pub(super) fn generator_ignores_seed(&self) -> bool {
        self.campaign.generator.is_some()
            && self.turns >= VARIED_SEEDS
            && self.seen_texts.len() == 1
    }

    /// The next input that grundy draws itself, or `None` if there are no more. It may first use
    /// `tester` to try the referee on larger sizes.
    pub(super) fn next(&mut self, tester: &mut Tester<'_>) -> Result<Option<Job>> {
        let left = self.cases_left();
        if left == 0 || self.campaign.has_given_inputs() {
            return Ok(None);
        }
        let mut next = self.next_small(left)?;
        while next.is_none() && self.has_time_to_grow() && self.sizes.grow(tester)? {}
        while next.is_none()
            && self.has_time_for_a_limit()
            && let Some((index, recipe)) = self.at_limits.pop_front()
        {
            let started = Instant::now();
            next = self.at_a_limit(index, &recipe, left)?;
            self.limit_time += started.elapsed();
        }
        for tries in 0..MAX_MISSES {
            if next.is_some() || deadline::has_passed() {
                break;
            }
            // A run is wasted on an input that was sent before, unless there are few others.
            next = self.next_random(left)?;
            next.take_if(|(_, input, _)| self.is_repeat(input) && tries < MAX_MISSES / 4);
        }
        Ok(next.inspect(|(_, input, _)| self.sent += input.case_count()))
    }

    /// Whether an input is known to have been drawn before. It remembers only the short ones.
    fn is_repeat(&mut self, input: &TestInput) -> bool {
        input.text.len() <= SHORT_TEXT && !self.seen_texts.insert(input.text.clone())
    }

    /// Whether another test at a limit may run now. Where the referee is slow, those get only a third of
    /// the time, since it is the random cases that check the answers.
    fn has_time_for_a_limit(&self) -> bool {
        let is_timed = self.sizes.are_capped() && self.campaign.cases.is_none();
        !is_timed || self.limit_time <= self.started.elapsed() / 3
    }

    /// Whether a larger size may be tried now. Trials get a quarter of the duration at first, and later a
    /// sixteenth of the time, as a table may have grown or the machine become quieter.
    fn has_time_to_grow(&self) -> bool {
        let spent = self.sizes.trial_time;
        spent < self.started.elapsed() / 16
            || !self.sizes.has_settled() && spent < self.duration / 4
    }

    /// The next batch of the smallest cases. They get an eighth of the duration or of the cases.
    fn next_small(&mut self, left: u64) -> Result<Option<Job>> {
        let campaign = self.campaign;
        let Some(mut small) = self.small.take() else {
            return Ok(None);
        };
        let problem = campaign.criteria.problem();
        let skip = small.cases.given;
        let is_late = skip > 0 && self.started.elapsed() >= campaign.duration / 8;
        // Each input costs a run, so the minimum share is no more than three inputs hold.
        let min_share = 3 * problem.max_cases().unwrap_or(u64::MAX).min(7);
        let share = match (campaign.small_cases, campaign.cases) {
            (Some(small_cases), _) => small_cases,
            _ if is_late || small.dull_inputs >= MAX_DULL_INPUTS => 0,
            (None, Some(cases)) => (cases / 8).clamp(min_share, 10_000),
            (None, None) => 1_000_000,
        };
        let left = left.min(share.saturating_sub(skip));
        if left == 0 {
            return Ok(None);
        }
        let size = self.small_pace.next_size().with_max_cases(left);
        let Some(input) = small.cases.next(problem, size)? else {
            return Ok(None);
        };
        let largest = small.sent.largest;
        small.sent.add(&input.contents);
        small.dull_inputs += 1;
        if small.sent.largest != largest {
            small.dull_inputs = 0;
        }

        let batches = &mut small.cases;
        let is_complete = batches.is_exhausted()? && batches.cases.all.is_complete();
        let extent = SmallExtent {
            cases: batches.given,
            up_to: (!is_complete).then(|| batches.last.clone()),
        };
        let origin = Origin::Small([skip, batches.given - skip]);
        self.small = Some(small);
        Ok(Some((origin, input, Stage::Small(extent))))
    }

    /// The input for a recipe at a limit, unless there is none, or it has more cases to check than are
    /// `left`.
    fn at_a_limit(&mut self, index: u64, recipe: &Recipe, left: u64) -> Result<Option<Job>> {
        let (name, scale) = (recipe.to_string(), recipe.largest_scale());
        let draw = |origin: Origin, budget| {
            let budget = self.sizes.drawing_budget(budget, scale);
            afford(budget, || origin.input(self.campaign))
        };
        let (mut origin, mut drawn) = (Origin::Recipe(index), None);
        if !self.has_missed_a_limit && self.sizes.may_afford(scale.max_length) {
            drawn = draw(origin, LIMIT_BUDGET)?;
            self.has_missed_a_limit = drawn.is_none();
        }
        // Without the game, a lost test would be the same as the won one before it.
        let is_twin =
            [recipe.selection.outcome, self.campaign.selection.outcome] == [Some(false), None];
        if drawn.is_none() && !is_twin {
            origin = Origin::Unchecked(index);
            drawn = draw(origin, LONG_BUDGET)?;
        }
        if drawn.as_ref().map_or(is_twin, Option::is_none) {
            self.untried.retain(|untried| *untried != name);
        }
        let fits =
            |input: &TestInput| input.case_count() <= left || origin != Origin::Recipe(index);
        let input = drawn.flatten().filter(fits);
        Ok(input.map(|input| (origin, input, Stage::Limit(name))))
    }

    /// The next batch of random cases, or `None` if its first case was unaffordable.
    fn next_random(&mut self, left: u64) -> Result<Option<Job>> {
        let (criteria, selection) = (self.campaign.criteria, self.campaign.selection);
        let (direction, scale) = self.sizes.direction(self.turns as usize);
        let (mut cases, seed) = match self.random.take() {
            Some((cases, old_scale, seed)) if old_scale == scale => (cases, seed),
            _ => {
                // Neighbouring seeds must not share their cases.
                let seed = Random::of_block(self.campaign.seed, self.turns).next() >> 32;
                let cases = recipes::rounds(&criteria.solver, selection, scale, seed)?;
                (Batches::new(cases), seed)
            }
        };
        self.turns += 1;
        cases.budget = self.sizes.drawing_budget(CASE_BUDGET, scale);
        let skip = cases.given;
        let size = self.pace.next_size().with_max_cases(left);
        let input = cases.next(criteria.problem(), size)?;
        let origin = Origin::Random(scale, seed, [skip, cases.given - skip]);
        if !cases.has_missed {
            self.random = Some((cases, scale, seed));
        } else if !deadline::has_passed() {
            self.sizes.record_miss(direction);
        }
        Ok(input.map(|input| (origin, input, Stage::Random(direction))))
    }

    /// The time that the referee gets to answer an input.
    pub(super) fn budget(&self, stage: &Stage, input: &TestInput) -> Duration {
        let size = input.contents.size;
        let cases = match stage {
            Stage::Given if self.campaign.replay.is_some() => return Duration::MAX,
            Stage::Given => LONG_BUDGET,
            Stage::Limit(_) => LIMIT_BUDGET,
            _ if size.cases == 1 => CASE_BUDGET,
            _ => BATCH_BUDGET,
        };
        self.sizes.budget(cases, size.numbers.min(LARGE_INPUT))
    }

    /// Records that the referee could not answer an input, so that its stage ends or gets smaller.
    pub(super) fn record_miss(&mut self, stage: &Stage, size: Size) {
        match stage {
            Stage::Small(_) => self.small = None,
            Stage::Limit(_) => {
                self.has_missed_a_limit = true;
                // Such an input could use up all the cases, and leave none to be checked.
                self.sent -= size.cases;
            }
            Stage::Random(direction) => {
                self.sizes.record_miss(*direction);
                self.pace.halve(size);
            }
            Stage::Given => {}
        }
    }

    /// The pace that sets the size of this stage's inputs, if their size can vary.
    pub(super) fn pace(&mut self, stage: &Stage) -> Option<&mut Pace> {
        match stage {
            Stage::Small(_) => Some(&mut self.small_pace),
            Stage::Random(_) => Some(&mut self.pace),
            Stage::Limit(_) | Stage::Given => None,
        }
    }
}
