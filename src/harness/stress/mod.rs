//! Feeds a program batches of cases until it fails, and then shrinks the failure.
//!
//! [`search`] takes inputs from the `schedule`, and an `examiner` on each thread runs the program
//! on them. [`shrink()`] then runs it on ever smaller inputs.

mod examiner;
mod origin;
mod pace;
mod reduce;
mod schedule;
mod shrink;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, ensure};
use parking_lot::Mutex;

use self::examiner::{Conclusion, Examiner, LOOSE_LAYOUTS};
pub(crate) use self::examiner::{Evidence, Repeats};
pub(crate) use self::origin::{Campaign, Origin};
use self::schedule::{Schedule, SmallExtent, Stage};
pub(crate) use self::shrink::shrink;
use super::budget::{afford, is_unaffordable};
pub(crate) use super::input::Contents;
use super::input::{Size, TestInput};
use super::recipes::Recipe;
use crate::deadline;
use crate::generate::{Scale, Selection};
use crate::stream::in_parallel;

/// The number of runs of each examiner before a spare one joins them.
const EARLY_RUNS: u64 = 8;
/// The time after the duration in which the loose layouts may still be tried.
const LOOSE_GRACE: Duration = Duration::from_millis(500);

/// What a search has found, and what it has covered.
#[derive(Default)]
pub(crate) struct SearchResult {
    /// The number of inputs that passed, checked or not.
    pub(crate) passed_runs: u64,
    /// All the inputs that passed with their answers checked, together.
    pub(crate) passed: Contents,
    /// The inputs that passed with their answers checked, by their direction of growth. The key `None`
    /// has those that are not random.
    pub(crate) checked: BTreeMap<Option<usize>, Contents>,
    /// All the inputs that had no answer, and passed only on crashes, time and memory.
    pub(crate) unchecked: Contents,
    /// Whether the referee was too slow for random cases at the limits.
    pub(crate) are_sizes_capped: bool,
    /// The largest number of cases in an input that passed with its answers checked.
    pub(crate) max_cases: u64,
    /// How far the smallest cases went.
    pub(crate) small: Option<SmallExtent>,
    /// The times of the quickest and the slowest run.
    quickest: Option<Duration>,
    pub(crate) slowest: Duration,
    pub(crate) peak_memory: u64,
    /// The names of the tests at the limits that were neither passed nor found impossible.
    pub(crate) untried: Vec<String>,
    /// Whether the deadline, and not the number of cases, left some of those untried.
    pub(crate) ran_out_of_time: bool,
    /// The failure that comes first in the schedule.
    pub(crate) finding: Option<Evidence>,
    /// The failures that count only with `--strict`.
    pub(crate) notes: Vec<Evidence>,
}

/// The state that the threads of a search share.
struct Search<'a> {
    schedule: Schedule<'a>,
    result: SearchResult,
    /// The number of cases that were sent before the input of `result.finding`.
    found_after: u64,
    error: Option<Error>,
}

/// Runs a campaign. It calls `on_pass` with the number of cases in each input that passes with its
/// answers checked.
pub(crate) fn search(
    campaign: &Campaign<'_>,
    on_pass: &(dyn Fn(u64) + Sync),
) -> Result<SearchResult> {
    let started = Instant::now();
    let time_left = || campaign.duration.saturating_sub(started.elapsed());
    let criteria = campaign.criteria;
    // There is one lock for each copy of the program that may run at once.
    let turns: Vec<Mutex<()>> = (0..campaign.jobs).map(|_| Mutex::default()).collect();
    // A spare examiner draws and answers while the program runs. It must not run a tool of the
    // user's, which may be no safer to run twice at once than the program is.
    let has_tools =
        criteria.reference.is_some() || criteria.checker.is_some() || campaign.generator.is_some();
    let spare = (!has_tools).then(|| &turns[0]);
    let examiner = |turn| Examiner::new(campaign, turn);
    let examiners = turns.iter().chain(spare).map(examiner);
    let mut examiners = examiners.collect::<Result<Vec<_>>>()?;
    let shared = Mutex::new(Search {
        schedule: Schedule::new(campaign, &mut examiners[0].tester)?,
        result: SearchResult::default(),
        found_after: u64::MAX,
        error: None,
    });
    let run = |examiners: &mut [Examiner<'_>], runs| {
        let work = |examiner: &mut Examiner<'_>| {
            if let Err(error) = work(campaign, &shared, examiner, runs, on_pass)
                && !is_out_of_time(&error)
            {
                shared.lock().error.get_or_insert(error);
            }
        };
        let (first, others) = examiners.split_first_mut().expect("there is a job");
        let helpers = others.iter_mut().map(|examiner| move || work(examiner));
        in_parallel(|| work(first), helpers);
    };

    // The first run goes alone, with no deadline. The spare examiner then sits out a few more, so
    // that with one job the early inputs run in order.
    run(&mut examiners[..1], 1);
    let loose_runs = LOOSE_LAYOUTS.len() as u32 * u32::from(campaign.tries_loose_layouts);
    let loose_time = shared.lock().result.quickest.unwrap_or_default() * loose_runs;
    let guard = deadline::set_after(time_left().saturating_sub(loose_time.min(time_left() / 2)));
    run(&mut examiners[..campaign.jobs], EARLY_RUNS);
    run(&mut examiners, u64::MAX);
    let is_late = deadline::has_passed();
    drop(guard);

    let search = shared.into_inner();
    search.error.map_or(Ok(()), Err)?;
    let (schedule, mut result) = (search.schedule, search.result);
    result.ran_out_of_time = is_late && !schedule.untried.is_empty();
    result.are_sizes_capped = schedule.sizes.are_capped();
    let has_found = result.finding.is_some();
    ensure!(
        has_found || !schedule.generator_ignores_seed(),
        "the generator gave the same input for every seed; have it use its last argument"
    );
    result.untried = schedule.untried;
    ensure!(
        has_found || result.passed_runs > 0 || campaign.replay.is_none(),
        "--replay names no input with these options; copy the whole replay command of the failure"
    );
    ensure!(
        has_found || !result.checked.is_empty() || campaign.replay.is_some(),
        "no answer was checked, as every input was too large to answer in time; make the inputs smaller, or give a quicker --reference"
    );
    let examiner = &mut examiners[0];
    // The answers to the smallest cases may all be empty, so the reference gets another chance.
    if criteria.ensure_reference_printed().is_err() && campaign.has_problem {
        load_short_input(campaign, examiner)?;
    }
    criteria.ensure_reference_printed()?;
    if !has_found && campaign.tries_loose_layouts {
        let _deadline = deadline::set_after(time_left().saturating_add(LOOSE_GRACE));
        match try_loose_layouts(campaign, examiner, &mut result) {
            Ok(found) => result.finding = found,
            Err(error) if !is_out_of_time(&error) => return Err(error),
            Err(_) => result.untried.push("CRLF and spare blank space".to_owned()),
        }
    }
    Ok(result)
}

/// Whether the thread's deadline may have caused an error.
fn is_out_of_time(error: &Error) -> bool {
    deadline::has_passed() && is_unaffordable(error)
}

/// Runs the program on the next inputs of the schedule, up to `runs` of them, and records the results.
fn work(
    campaign: &Campaign<'_>,
    shared: &Mutex<Search<'_>>,
    examiner: &mut Examiner<'_>,
    runs: u64,
    on_pass: &dyn Fn(u64),
) -> Result<()> {
    for _ in 0..runs {
        let mut search = shared.lock();
        if deadline::has_passed() || search.result.finding.is_some() || search.error.is_some() {
            break;
        }
        let (started, trial_time) = (Instant::now(), search.schedule.sizes.trial_time);
        let (quickest, sent) = (search.result.quickest, search.schedule.sent);
        let given = search.schedule.next_given();
        let mut job = search.schedule.next(&mut examiner.tester)?;
        let trial_time = search.schedule.sizes.trial_time - trial_time;
        drop(search);

        if let Some(origin) = given {
            job = (origin.input(campaign)?).map(|input| (origin, input, Stage::Given));
        }
        let Some((origin, input, stage)) = job else {
            break;
        };
        let budget = shared.lock().schedule.budget(&stage, &input);
        let drawn = Instant::now();
        let is_checked = examiner.load(origin, &input, budget)?;
        let own_time = started.elapsed() - trial_time;
        let conclusion = examiner.examine(&input, None, quickest)?;

        let search = &mut *shared.lock();
        let (schedule, result) = (&mut search.schedule, &mut search.result);
        let size = input.contents.size;
        let pace = schedule.pace(&stage);
        match conclusion {
            Conclusion::Passed(run, note) => {
                result.quickest = Some(result.quickest.unwrap_or(run.time).min(run.time));
                result.slowest = result.slowest.max(run.time);
                result.peak_memory = result.peak_memory.max(run.memory);
                if let Some(pace) = pace {
                    // The referee may well be slower than the program.
                    pace.record(size, run.time.max(own_time), run.memory);
                }
                let severity = |note: &Evidence| note.failure.severity();
                let known: Vec<_> = result.notes.iter().map(severity).collect();
                (result.notes).extend(note.filter(|note| !known.contains(&severity(note))));
            }
            Conclusion::TooLarge => pace.into_iter().for_each(|pace| pace.record_excess(size)),
            Conclusion::Failed(evidence) => {
                if sent < search.found_after {
                    (result.finding, search.found_after) = (Some(evidence), sent);
                }
                break;
            }
        }
        result.passed_runs += 1;
        let mut direction = None;
        match stage {
            Stage::Limit(ref name) => {
                schedule.untried.retain(|untried| untried != name);
                schedule.limit_time += drawn.elapsed();
            }
            Stage::Random(index) => direction = Some(index),
            Stage::Given => schedule.record_given(&input),
            Stage::Small(_) => {}
        }
        if !is_checked {
            result.unchecked.add(&input.contents);
            schedule.record_miss(&stage, size);
            continue;
        }
        on_pass(size.cases);
        result.passed.add(&input.contents);
        result.max_cases = result.max_cases.max(size.cases);
        let checked = result.checked.entry(direction).or_default();
        checked.add(&input.contents);
        if let Stage::Small(extent) = stage {
            result.small = result.small.take().max(Some(extent));
        }
    }
    Ok(())
}

/// Adds a note for each loose layout that the program fails on, and returns a failure that counts.
fn try_loose_layouts(
    campaign: &Campaign<'_>,
    examiner: &mut Examiner<'_>,
    result: &mut SearchResult,
) -> Result<Option<Evidence>> {
    let Some(input) = load_short_input(campaign, examiner)? else {
        return Ok(None);
    };
    for layout @ (_, loosen) in LOOSE_LAYOUTS {
        let mut examine = |layout| examiner.examine(&input, layout, result.quickest);
        if loosen(&input.text) != input.text
            && let Conclusion::Failed(evidence) = examine(Some(layout))?
        {
            // The layout is the cause only if the same cases pass without it, and if it fails again.
            match examine(None)? {
                Conclusion::Failed(exact) => return Ok(Some(exact)),
                _ if evidence.repeats == Repeats::No => return Ok(Some(evidence)),
                _ if campaign.criteria.strictness.checks_spacing => return Ok(Some(evidence)),
                _ => result.notes.push(evidence),
            }
        }
    }
    Ok(None)
}

/// Loads a few short cases that the referee can afford. A misread number seldom changes a win, so
/// they are lost where they can be.
fn load_short_input(
    campaign: &Campaign<'_>,
    examiner: &mut Examiner<'_>,
) -> Result<Option<TestInput>> {
    let Selection { profile, outcome } = campaign.selection;
    let lost = outcome.or(campaign.criteria.problem().has_winner().then_some(false));
    // A replay also ends by trying the loose layouts on these cases, so any origin leads back to them.
    let origin = Origin::Small([0, 1]);
    // Try ordinary numbers first, then tiny ones for a slow referee, and then any that the limits allow.
    for (spread, budget) in [
        (9999, LOOSE_GRACE / 8),
        (2, Duration::MAX),
        (u64::MAX, LOOSE_GRACE),
    ] {
        let budget = budget.saturating_add(examiner.answer_time.min(LOOSE_GRACE));
        for outcome in [lost, outcome] {
            let recipe = Recipe::new("", profile, Scale::new(3, spread), Size::new(8, 1 << 12));
            let recipe = recipe.with_outcome(outcome);
            let draw = || recipe.build(&campaign.criteria.solver, campaign.seed);
            match afford(budget, draw)? {
                Some(None) => {}
                Some(Some(input)) if examiner.load(origin, &input, budget)? => {
                    return Ok(Some(input));
                }
                _ => break,
            }
        }
    }
    deadline::check()?;
    Ok(None)
}
