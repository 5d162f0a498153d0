//! Finds the sizes of case that the referee can afford.
//!
//! A rule's cost depends on the length of the lists and on the size of the numbers, in a way that
//! only a trial can show. If a case at the limits is too slow, cases grow in three directions, and
//! each stops where the referee gets slow. Anything below and left of a stop is affordable:
//!
//! ```text
//! numbers
//!    ^
//!    |--o  few large numbers
//!    |  |
//!    |--+----o  the middle
//!    |--+----+-----------o  many small numbers
//!    +--+----+-----------+--> length
//! ```

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::budget::{afford, may_be_slow};
use super::input::LARGE_INPUT;
use super::recipes::Recipe;
use super::tester::{Criteria, Tester};
use crate::deadline;
use crate::format::{FieldId, RangeEnd};
use crate::generate::{Profile, Scale};
use crate::random::Random;

/// The number of cases that a search should have time for. It sets the referee's time for one case.
const CASES_PER_SEARCH: u32 = 400;
/// The referee's extra time for each number of a case, since even reading a long case takes a while.
const TIME_PER_NUMBER: Duration = Duration::from_nanos(200);
/// The cap on the length while only the numbers grow, and on the numbers while only the length grows.
const FEW: u64 = 3;
/// The factor by which a size grows or shrinks, once it is near the largest that is affordable.
const FINEST_STEP: f64 = 1.2;
/// The factor that takes any size to its cap at once.
const WIDEST_STEP: f64 = u64::MAX as f64;
/// The factor by which a test at the limits may exceed the affordable size, and still be tried with the
/// referee.
const WORTH_A_TRY: u64 = 32;
/// The time for one case at the limits that `suite` advises.
const SUITE_CASE_TIME: Duration = Duration::from_millis(15);

/// The sizes of case that a referee is known to afford.
pub(super) struct Sizes {
    /// The scale of the problem's limits.
    limits: Scale,
    /// The profiles that a size must be affordable in.
    profiles: Vec<Profile>,
    seeds: Random,
    /// The time for one case, or `None` if the referee is quick at any size.
    case_time: Option<Duration>,
    /// The time that the referee needs just to start.
    start_time: Duration,
    /// The directions in which cases grow. There are none while the limits themselves are affordable.
    directions: Vec<Direction>,
    /// The number of trials so far, and their total time.
    trials: usize,
    pub(super) trial_time: Duration,
}

/// One way for cases to grow.
struct Direction {
    /// The scale at which this direction ends.
    cap: Scale,
    /// The largest length and spread that have been affordable, within `cap`.
    size: u64,
    /// The factor to try next. It is squared until a trial fails, and then narrows as in a bisection.
    step: f64,
    has_failed: bool,
}

impl Direction {
    fn scale(&self, size: u64) -> Scale {
        self.cap.min(Scale::new(size, size))
    }

    fn is_at_its_cap(&self) -> bool {
        self.scale(self.size) == self.cap
    }
}

impl Sizes {
    /// Sizes for a search that takes `duration`. Until a trial or a miss, the limits count as affordable.
    pub(super) fn new(
        criteria: &Criteria,
        profile: Profile,
        seed: u64,
        duration: Duration,
    ) -> Result<Sizes> {
        let may_be_slow = criteria.reference.is_some() || may_be_slow(criteria.problem());
        Ok(Sizes {
            limits: Scale::of_limits(criteria.problem())?,
            profiles: match profile {
                // The largest numbers are not always the costliest.
                Profile::Mixed => vec![Profile::Max, Profile::Long],
                chosen => vec![chosen],
            },
            seeds: Random::new(seed),
            case_time: may_be_slow.then(|| duration / CASES_PER_SEARCH),
            start_time: Duration::ZERO,
            directions: Vec::new(),
            trials: 0,
            trial_time: Duration::ZERO,
        })
    }

    /// Times the referee's start, and tries it at the limits. It fails if the referee cannot answer
    /// even a smallest case, however long that takes.
    pub(super) fn measure(&mut self, tester: &mut Tester<'_>) -> Result<()> {
        let smallest = Recipe::single(Profile::Small, Scale::SMALLEST);
        let smallest = smallest.build(&tester.criteria.without_game, self.seeds.next())?;
        if let (Some(smallest), Some(_)) = (smallest, self.case_time) {
            tester.input.replace(&smallest.text[..])?;
            let started = Instant::now();
            tester.solve()?;
            self.start_time = started.elapsed();
            if !self.affords(tester, self.limits)? {
                self.record_miss(0);
            }
        }
        Ok(())
    }

    /// The time that the referee gets for work that is worth this many `cases` of the largest
    /// affordable size, and has this many `numbers`.
    pub(super) fn budget(&self, cases: u32, numbers: u64) -> Duration {
        let reading = TIME_PER_NUMBER * numbers.min(4 * LARGE_INPUT) as u32;
        let budget = |case_time| 2 * self.start_time + cases * case_time + reading;
        self.case_time.map_or(Duration::MAX, budget)
    }

    /// The [budget](Sizes::budget) for drawing one case of a scale.
    pub(super) fn drawing_budget(&self, cases: u32, scale: Scale) -> Duration {
        self.budget(cases, scale.max_length.min(self.limits.max_length))
    }

    /// Whether the referee can answer a random case of this scale in time.
    fn affords(&mut self, tester: &mut Tester<'_>, scale: Scale) -> Result<bool> {
        for &profile in &self.profiles {
            let seed = self.seeds.next();
            let draw = || Recipe::single(profile, scale).build(&tester.criteria.solver, seed);
            let Some(Some(input)) = afford(self.drawing_budget(1, scale), draw)? else {
                return Ok(false);
            };
            if !tester.try_solve(&input, self.budget(1, input.contents.size.numbers))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tries a larger size in the next direction. Returns false if none can grow any more.
    pub(super) fn grow(&mut self, tester: &mut Tester<'_>) -> Result<bool> {
        let count = self.directions.len();
        let mut turns = (self.trials..self.trials + count).map(|turn| (turn, turn % count));
        let Some((turn, index)) = turns.find(|&(_, at)| !self.directions[at].is_at_its_cap())
        else {
            return Ok(false);
        };
        self.trials = turn + 1;
        let direction = &self.directions[index];
        let size = (direction.size as f64 * direction.step).ceil() as u64;
        let started = Instant::now();
        let is_affordable = self.affords(tester, direction.scale(size))?;
        self.trial_time += started.elapsed();

        let direction = &mut self.directions[index];
        if is_affordable {
            direction.size = size;
        }
        direction.has_failed |= !is_affordable;
        let exponent = if direction.has_failed { 0.5 } else { 2.0 };
        let step = direction.step.powf(exponent);
        direction.step = step.clamp(FINEST_STEP, WIDEST_STEP);
        Ok(!deadline::has_passed())
    }

    /// Whether each direction has come near the largest size that it can afford.
    pub(super) fn has_settled(&self) -> bool {
        (self.directions.iter()).all(|it| it.is_at_its_cap() || it.step == FINEST_STEP)
    }

    /// Shrinks the direction with this index, as the referee could not afford one of its inputs. The
    /// first miss is at the limits, and starts all the directions from the smallest size.
    pub(super) fn record_miss(&mut self, index: usize) {
        if let Some(direction) = self.directions.get_mut(index) {
            let cap = direction.cap.max_length.max(direction.cap.max_spread);
            direction.size = ((direction.size.min(cap) as f64 / FINEST_STEP) as u64).max(1);
            return;
        }
        let (max_length, max_spread) = (self.limits.max_length, self.limits.max_spread);
        let mut caps = vec![self.limits];
        if max_length > FEW && max_spread > FEW {
            caps.extend([Scale::new(max_length, FEW), Scale::new(FEW, max_spread)]);
        }
        let start = |cap| Direction {
            cap,
            size: 2,
            step: 2.0,
            has_failed: false,
        };
        self.directions = caps.into_iter().map(start).collect();
    }

    /// The direction whose turn it is, as its index and its scale.
    pub(super) fn direction(&self, turn: usize) -> (usize, Scale) {
        let index = turn % self.directions.len().max(1);
        let direction = self.directions.get(index);
        (index, direction.map_or(Scale::FULL, |it| it.scale(it.size)))
    }

    /// Whether the referee has been too slow for the limits.
    pub(super) fn are_capped(&self) -> bool {
        matches!(&self.directions[..], [middle, ..] if !middle.is_at_its_cap())
    }

    /// Whether the referee has a chance with the largest numbers, in lists of this length.
    pub(super) fn may_afford(&self, length: u64) -> bool {
        let needed = Scale::new(length.min(self.limits.max_length), self.limits.max_spread);
        let is_near = |direction: &Direction| {
            let reach = direction.scale(direction.size.saturating_mul(WORTH_A_TRY));
            needed.min(reach) == needed
        };
        self.directions.iter().all(|it| !it.has_failed) || self.directions.iter().any(is_near)
    }
}

/// A large scale that the problem's game can afford. It keeps the limits' lengths if it can, or else
/// their numbers, and lowers only the rest.
fn affordable_scale(criteria: &Criteria) -> Result<Scale> {
    let tester = &mut Tester::new(criteria)?;
    let mut sizes = Sizes::new(criteria, Profile::Mixed, 0, Duration::ZERO)?;
    let limits = sizes.limits;
    // The first trial also has to start the script.
    sizes.case_time = Some(16 * SUITE_CASE_TIME);
    // If no size is affordable, the script is at fault, and the limits are not.
    ensure!(sizes.affords(tester, Scale::SMALLEST)?);
    let (length, spread) = if sizes.affords(tester, Scale::new(limits.max_length, FEW))? {
        (limits.max_length, 0)
    } else if sizes.affords(tester, Scale::new(FEW, limits.max_spread))? {
        (0, limits.max_spread)
    } else {
        (0, 0)
    };
    sizes.case_time = Some(SUITE_CASE_TIME);
    let scale = |size: u64| limits.min(Scale::new(size.max(length), size.max(spread)));
    let mut size = 2;
    while scale(size) != limits && sizes.affords(tester, scale(size.saturating_mul(2)))? {
        size = size.saturating_mul(2);
    }
    Ok(scale(size))
}

/// Finds the fields whose limits the problem's game cannot afford. Returns each one's name, with a range
/// that the game can afford.
pub(super) fn affordable_ranges(criteria: &Criteria) -> Result<Vec<(String, String)>> {
    let scale = affordable_scale(criteria)?;
    let (layout, limits) = (&criteria.problem().layout, &criteria.problem().limits);
    let ranges = criteria.problem().case_ranges()?;
    let lowered = |field: FieldId| {
        let ([min, max], of) = (ranges.possible(field), layout.field_type(field));
        let range = if limits.is_size(layout, field) {
            min..=scale.max_length.clamp(min, max)
        } else {
            let nearest = of.zero().clamp(min, max);
            let spread = scale.max_spread;
            min.max(nearest.saturating_sub(spread))..=max.min(nearest.saturating_add(spread))
        };
        let is_too_wide = *range.end() < max && !limits.is_of_graph(field) && of.is_number();
        let [mut low, high] = [*range.start(), *range.end()].map(|end| of.integer(end).to_string());
        if let Some((other, offset)) = limits.fields[field].low.field(layout, field) {
            low = format!("{}{offset:+}", layout.name(other));
        }
        let follows_another = matches!(limits.fields[field].high, RangeEnd::Field(..));
        let name = layout.name(field).to_string();
        (is_too_wide && !follows_another).then(|| (name, format!("{low}..{high}")))
    };
    Ok(layout.ids().filter_map(lowered).collect())
}
