//! A judge's set of tests: one for each recipe, and one for each wrong solution that passes those.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use rustc_hash::FxBuildHasher;

use super::budget::is_unaffordable;
use super::input::{Batches, Size, TestInput};
use super::recipes::{self, Recipe, Smallest};
use super::sizes::affordable_ranges;
use super::solution::Solution;
use super::stress::{Campaign, search, shrink};
use super::tester::{Criteria, Tester};
use super::tools::{ToolError, read_all};
use crate::generate::{Profile, Scale};
use crate::random::Random;

/// The maximum number of tests that come from recipes.
const MAX_PLANNED: usize = 35;
/// The maximum number of tests, with those that are added for wrong solutions.
const MAX_TESTS: usize = 40;
/// The minimum number of tests before those at the limits. More tests of boundaries make up any shortfall.
const MIN_ORDINARY: usize = 15;

/// One test of a suite.
pub(crate) struct SuiteTest {
    /// A few words on what the test is for.
    pub(crate) label: String,
    pub(crate) cases: u64,
    pub(crate) input: Vec<u8>,
    pub(crate) answer: Vec<u8>,
}

/// Makes the tests, of which the first is a sample, and runs every solution on each. For a wrong or
/// slow one that survives, it searches for up to `duration`, and adds the input that it finds.
pub(crate) fn suite(
    criteria: &Criteria,
    seed: u64,
    solutions: &mut [Solution],
    duration: Duration,
    on_run: &(dyn Fn() + Sync),
) -> Result<Vec<SuiteTest>> {
    let mut tester = Tester::new(criteria)?;
    let mut run = |label, input: TestInput, solutions: &mut [Solution]| {
        tester.input.replace(&input.text[..])?;
        tester.solve()?;
        for solution in solutions {
            solution.run(&mut tester, input.case_count())?;
            on_run();
        }
        anyhow::Ok(SuiteTest {
            label,
            cases: input.case_count(),
            input: input.text,
            answer: read_all(tester.answer()?)?,
        })
    };
    let mut tests = Vec::new();
    let advise = |error| with_advice(criteria, error);
    for (label, input) in plan(criteria, seed).map_err(advise)? {
        tests.push(run(label, input, solutions).map_err(advise)?);
    }
    criteria.ensure_reference_printed()?;

    for index in 0..solutions.len() {
        let solution = &solutions[index];
        if !solution.has_survived() || tests.len() >= MAX_TESTS {
            continue;
        }
        let campaign = Campaign {
            criteria,
            command: &solution.runner.command,
            seed,
            duration,
            selection: Profile::Mixed.into(),
            cases: None,
            small_cases: None,
            generator: None,
            has_problem: true,
            replay: None,
            jobs: 1,
            // Every test must pass `validate`.
            tries_loose_layouts: false,
        };
        if let Some(mut evidence) = search(&campaign, &|_| on_run())?.finding {
            // An input shrunk to the very edge of a limit would not fail every time.
            if !evidence.failure.is_over_a_limit() {
                shrink(&campaign, &mut evidence, duration, on_run)?;
            }
            let label = format!("found for {}", solution.name);
            tests.push(run(label, evidence.input, solutions)?);
        }
    }
    Ok(tests)
}

/// Replaces an error with advice if it means that the game cannot afford the limits: which fields are too
/// large, and which options would help.
fn with_advice(criteria: &Criteria, error: Error) -> Error {
    if error.is::<ToolError>() || !is_unaffordable(&error) {
        return error;
    }
    let ranges = affordable_ranges(criteria).unwrap_or_default();
    if ranges.is_empty() {
        return error;
    }
    let names: Vec<_> = ranges.iter().map(|(name, _)| name.as_str()).collect();
    let option = |(name, range): &(_, _)| format!("--limit {name}={range}");
    let options: Vec<_> = ranges.iter().map(option).collect();
    anyhow!(
        "the limits on `{}` are too large for the problem's rule.\n\
         Add --reference with the command of a fast solution, to take the answers from that. For smaller tests instead, add {}",
        names.join("`, `"),
        options.join(" ")
    )
}

/// The inputs that a suite starts with, each with its label. They depend on the problem and the
/// seed alone, and no two are the same.
fn plan(criteria: &Criteria, seed: u64) -> Result<Vec<(String, TestInput)>> {
    let problem = criteria.problem();
    let mut seeds = Random::new(seed);
    let mut build = |recipe: &Recipe| {
        let input = recipe.build(&criteria.solver, seeds.next())?;
        anyhow::Ok(input.map(|input| (recipe.to_string(), input)))
    };
    let mut seen = HashSet::new();
    let mut has_a_new_case = |(_, input): &(String, TestInput)| {
        let before = seen.len();
        let cases = input.cases(&criteria.solver);
        seen.extend(cases.iter().map(|case| FxBuildHasher.hash_one(case)));
        seen.len() > before
    };

    let sample = Recipe::new("a sample", Profile::Small, Scale::FULL, Size::new(8, 64));
    let mut smallest = Batches::new(Smallest::new(&criteria.solver, None)?);
    let smallest = smallest.next(problem, recipes::ordinary_size(problem))?;
    let mut inputs = Vec::from_iter(build(&sample)?);
    inputs.extend(smallest.map(|input| ("the smallest cases".to_owned(), input)));
    inputs.retain(&mut has_a_new_case);

    let table = recipes::table(&criteria.solver, None)?;
    let (at_limits, others): (Vec<_>, Vec<_>) = table.iter().partition(|row| row.is_at_a_limit());
    let is_boundaries = |recipe: &&Recipe| recipe.selection.profile == Profile::Boundaries;
    let boundaries = table.iter().filter(is_boundaries);
    // Boundaries are of every magnitude, so they come twice.
    for recipe in boundaries.clone().chain(others) {
        inputs.extend(build(recipe)?.filter(&mut has_a_new_case));
    }
    // They also take the place of the recipes that say nothing about this problem.
    let missing = MIN_ORDINARY.saturating_sub(inputs.len());
    for recipe in boundaries.cycle().take(missing) {
        inputs.extend(build(recipe)?.filter(&mut has_a_new_case));
    }
    inputs.truncate(MAX_PLANNED - at_limits.len());
    for recipe in at_limits {
        let is_new = |new: &(_, TestInput)| inputs.iter().all(|(_, old)| old.text != new.1.text);
        inputs.extend(build(recipe)?.filter(is_new));
    }
    Ok(inputs)
}
