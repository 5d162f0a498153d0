//! The table of recipes for tests, which `stress` goes round and `suite` writes.
//!
//! A new kind of test is a new row in [`table_within`].

use std::cmp::Reverse;
use std::fmt;

use anyhow::Result;

use super::budget::may_be_slow;
use super::input::{CappedInput, LARGE_INPUT, Size, TestInput};
use crate::answer::Evaluator;
use crate::deadline;
use crate::format::{FieldId, Kind, Shape};
use crate::game::Game;
use crate::generate::{
    Case, EDGE_WIDTH, MACHINE_EDGES, Profile, Sampler, Scale, Selection, SmallCases, Style, WRAP,
};
use crate::problem::Problem;
use crate::random::Random;
use crate::solver::Solver;

/// The scale of lists that are just long enough for both outcomes in most games. In a longer list, one odd number
/// seldom changes who wins.
const SHORT: Scale = Scale::short(4);
/// The longest list in a test of many cases.
const MEDIUM_LIST: u64 = 100;
/// The count of numbers in a test that is at no limit.
const ORDINARY_INPUT: u64 = 50_000;
/// The count of numbers at which the test with the most cases stops, whatever the judge allows.
const HUGE_INPUT: u64 = 1 << 22;
/// The maximum number of lengths that get a test of their own, so that a suite stays small.
const MAX_LENGTHS: usize = 3;
/// The maximum number of draws that aim at a case's outcome, which the limits may well rule out.
const ATTEMPTS: u32 = 100;
/// The maximum number of draws at an outcome where the referee is slow.
const FEW_ATTEMPTS: u32 = 6;
/// The maximum number of cases in one turn of a narrow recipe. Its cases soon repeat, or take long to find.
const NARROW_TURN: u64 = 32;
/// The maximum number of cases that are drawn for one input. It then repeats them, as each may be slow to find.
const MAX_DRAWN: usize = 1024;
/// The number of invalid or unwanted cases in a row after which the smallest cases end.
const MAX_MISSES: u32 = 1 << 16;

/// A sequence of valid cases.
pub(super) type Cases<'a> = Box<dyn Iterator<Item = Result<Case>> + Send + 'a>;

/// A description of one kind of test: which cases to draw, and how many of them.
#[derive(Clone)]
pub(super) struct Recipe {
    name: String,
    purpose: Purpose,
    pub(super) selection: Selection,
    style: Option<Style>,
    scale: Scale,
    /// The maximum number of draws at each case's outcome.
    attempts: u32,
    size: Size,
}

/// What a recipe's test is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// To cover one kind of case that has few variations.
    Narrow,
    /// To expose one mistake.
    Aimed,
    /// To cover many kinds of case.
    Broad,
    /// To cover every size: each case gets a random scale of its own, up to the recipe's.
    AllSizes,
    /// To send the cases that the user has chosen. It is an error if none is found.
    Chosen,
    /// To reach the largest numbers: of the cases drawn, those with the largest go first.
    LargestNumbers,
    /// To reach the most cases: lists are as short as that takes.
    MostCases,
    /// To reach the longest lists.
    LargestCase,
}

/// The recipes that suit a problem, all with the outcome `wanted` if there is one.
pub(super) fn table(solver: &Solver, wanted: Option<bool>) -> Result<Vec<Recipe>> {
    table_within(solver, wanted, Scale::FULL)
}

/// The [`table`], without the recipes that need larger cases than `cap` allows.
fn table_within(solver: &Solver, wanted: Option<bool>, cap: Scale) -> Result<Vec<Recipe>> {
    use {Profile::*, Purpose::*};

    let problem @ Problem { layout, limits, .. } = solver.problem();
    let whole = Scale::of_limits(problem)?.min(cap);
    let ranges = problem.case_ranges()?;
    let largest = |field: FieldId| {
        let distance = |end: u64| end.abs_diff(layout.field_type(field).zero());
        let [min, max] = ranges.possible(field).map(distance);
        min.max(max).min(cap.max_spread)
    };
    // The length at which the sum of a list can overflow 32 bits, if its limits allow that length.
    let wrapping_length = |field: FieldId| {
        let is_summed = layout.kind(field) != Kind::Number && layout.is_natural(field);
        let needed = WRAP.div_ceil(largest(field).checked_sub(1).filter(|&max| max > 0)?);
        let longest = ranges.longest_case().list_len(field).min(LARGE_INPUT);
        (is_summed && needed <= longest).then_some(needed)
    };
    let is_free = |&field: &FieldId| limits.is_free_number(layout, field);
    let numbers = || layout.ids().filter(is_free);
    let has_boundaries = problem.plays_game() && numbers().next().is_some();
    let has_edges = numbers().any(|field| largest(field) >= MACHINE_EDGES[0] - EDGE_WIDTH);
    let wrapping = numbers().filter_map(wrapping_length).min();
    let sums = Scale::short(wrapping.unwrap_or(0) + 3);
    let has_lists = layout.has_letters() || layout.ids().any(|id| layout.kind(id) != Kind::Number);
    let has_pairs = has_lists || layout.ids().len() > 1;
    let has_long_lists = whole.max_length > MEDIUM_LIST;
    let has_bits = matches!(
        problem.counted_game(),
        Some(Game::Nim | Game::MisereNim | Game::Staircase | Game::Stones)
    ) || layout.has_letters();
    // No game with a built-in formula is about divisors.
    let has_factors = (!problem.plays_game() || may_be_slow(problem)) && whole.max_spread >= 100;
    let is_few = problem.has_few_cases();
    let medium = Scale::short(if is_few { ORDINARY_INPUT } else { MEDIUM_LIST });

    let mut table = Vec::new();
    let mut add = |recipe: Recipe, with_each_outcome: bool| {
        let outcomes = match wanted {
            None if with_each_outcome && problem.has_winner() => &[Some(true), Some(false)],
            // With no outcome to choose, two draws still cover more than one.
            None if with_each_outcome && !recipe.is_at_a_limit() => &[None, None],
            _ => &[wanted.or(recipe.selection.outcome)][..],
        };
        table.extend(outcomes.iter().map(|&outcome| recipe.with_outcome(outcome)));
    };

    let is_fixed = matches!(layout.shape(), Shape::Fixed { .. });
    let candidates = Size::new(if is_fixed && is_few { 256 } else { 16 }, LARGE_INPUT);
    let recipe = Recipe::new("the largest numbers", Limits, SHORT, candidates);
    add(recipe.for_purpose(LargestNumbers), true);

    let many_small = Scale::new(whole.max_length.min(MEDIUM_LIST), 9);
    // Random intervals are long, so few of them are apart.
    let start = numbers().find_map(|end| Some(limits.fields[end].low.field(layout, end)?.0));
    let has_intervals = has_lists
        && start.is_some_and(|start| is_free(&start) && ranges.spread(start) <= cap.max_spread);
    let mut intervals = Scale::new(whole.max_length.min(1000), whole.max_spread.isqrt());
    intervals.uncapped = start;
    #[rustfmt::skip]
    let rows = [
        (has_boundaries,     "boundaries",            Aimed,    Boundaries,   Scale::FULL),
        (has_edges,          "machine edges",         Aimed,    MachineEdges, SHORT),
        (wrapping.is_some(), "sums that wrap",        Aimed,    WrappingSums, sums),
        (has_factors,        "primes and composites", Aimed,    Factors,      SHORT),
        (has_intervals,      "short intervals",       Aimed,    Long,         intervals),
        (true,               "all kinds",             Broad,    Mixed,        medium),
        (true,               "all sizes",             AllSizes, Long,         whole),
        (has_lists,          "many small numbers",    AllSizes, Long,         many_small),
        (true,               "small cases",           Narrow,   Small,        medium),
        (has_lists,          "the shortest cases",    Narrow,   Single,       medium),
        (has_bits,           "one bit from a loss",   Narrow,   OneBit,       medium),
        (has_pairs,          "equal numbers",         Narrow,   Equal,        medium),
        (true,               "powers of two",         Narrow,   Powers,       medium),
        (true,               "ones",                  Narrow,   Ones,         medium),
        (true,               "even numbers",          Narrow,   Even,         medium),
        (has_lists,          "mostly the smallest",   Narrow,   Sparse,       medium),
        (has_long_lists,     "short lists",           Broad,    Mixed,        SHORT),
    ];
    // The rows above cover lists of up to 100, unless an input has only a case or two.
    let powers = (if is_few { 1 } else { 3 }..).map(|exponent| 10u64.pow(exponent));
    let longest = whole.max_length.min(LARGE_INPUT);
    for length in powers.take_while(|&length| length < longest) {
        let name = format!("lengths up to {length}");
        let size = Size::new(50, ORDINARY_INPUT.max(2 * length));
        let recipe = Recipe::new(&name, Magnitudes, Scale::short(length), size);
        // A mistake seldom turns a win into a loss, so a lone case is lost.
        let is_lost = is_few && problem.has_winner() && wanted.is_none();
        add(recipe.with_outcome(is_lost.then_some(false)), false);
    }
    for (_, name, purpose, profile, scale) in rows.into_iter().filter(|(suits, ..)| *suits) {
        let recipe = Recipe::new(name, profile, scale, ordinary_size(problem));
        // Aiming at an outcome edits the numbers, and their sum would no longer wrap.
        let with_each_outcome = is_few && profile != WrappingSums;
        add(recipe.for_purpose(purpose), with_each_outcome);
    }

    // With no cap on the cases, only one large case is sure to be a fair test.
    let cases = problem.max_cases().unwrap_or(1);
    if cases > 1 {
        let recipe = Recipe::new("the most cases", Mixed, SHORT, Size::new(cases, HUGE_INPUT));
        add(recipe.for_purpose(MostCases), true);
    }
    let large = |name: &str, scale, cases| {
        Recipe::new(name, Max, scale, Size::new(cases, LARGE_INPUT)).for_purpose(LargestCase)
    };
    add(large("the largest case", Scale::FULL, cases), true);
    let lengths: Vec<_> = layout.ids().filter(|&id| layout.is_length(id)).collect();
    if lengths.len() > 1 {
        for &field in lengths.iter().take(MAX_LENGTHS) {
            let mut scale = Scale::short(1);
            scale.uncapped = Some(field);
            let name = format!("the largest {} alone", layout.name(field));
            add(large(&name, scale, 1), false);
        }
    }
    if wanted.is_none() {
        for style in Style::all(layout, limits) {
            let mut recipe = large(style.name(), Scale::FULL, cases);
            recipe.style = Some(style);
            add(recipe, false);
        }
    }
    Ok(table)
}

/// An endless sequence of random cases. In each round, the recipes take turns in a random order.
///
/// A `cap` below [`Scale::FULL`] means that the referee is slow. The cases then have all sizes up to it.
pub(super) fn rounds(
    solver: &Solver,
    selection: Selection,
    cap: Scale,
    seed: u64,
) -> Result<Cases<'_>> {
    let Selection { profile, outcome } = selection;
    let is_mixed = profile == Profile::Mixed;
    let chosen = Recipe::new("", profile, Scale::FULL, Size::default());
    let mut recipes = vec![chosen.for_purpose(Purpose::Chosen)];
    recipes[0].attempts = u32::MAX;
    if is_mixed {
        recipes.extend(table_within(solver, outcome, cap)?);
        // A recipe's cases are both won and lost, so one of each pair of recipes is enough.
        recipes.dedup_by(|later, earlier| later.name == earlier.name);
    }
    // A turn fills at most a few inputs, where the judge caps their cases.
    let max_cases = solver.problem().max_cases();
    let long_turn = max_cases.map_or(u64::MAX, |max| max.saturating_mul(4));
    let mut choices = Vec::new();
    for mut recipe in recipes {
        let (weight, longest_turn) = match recipe.purpose {
            Purpose::AllSizes => (if cap == Scale::FULL { 4 } else { 12 }, long_turn),
            Purpose::Broad | Purpose::Chosen => (4, long_turn),
            Purpose::Aimed => (4, NARROW_TURN.min(long_turn)),
            Purpose::Narrow => (1, NARROW_TURN.min(long_turn)),
            _ => continue,
        };
        (recipe.selection.outcome, recipe.size.cases) = (outcome, longest_turn);
        if cap != Scale::FULL {
            // The cases of a chosen profile stay at the cap, as do those that aim at a mistake
            // and are not costly to find.
            let is_aimed =
                recipe.purpose == Purpose::Aimed && recipe.selection.profile != Profile::Boundaries;
            recipe.purpose = if is_mixed && !is_aimed {
                Purpose::AllSizes
            } else {
                Purpose::Broad
            };
            (recipe.scale, recipe.attempts) = (recipe.scale.min(cap), FEW_ATTEMPTS);
        }
        choices.extend(std::iter::repeat_n(recipe, weight));
    }
    let mut random = Random::new(seed);
    let round = move |round: u32| {
        random.shuffle(&mut choices);
        let turns = Vec::from_iter(choices.iter().map(|it| (it.clone(), random.next())));
        turns.into_iter().flat_map(move |(mut recipe, seed)| {
            // The turns double, so that a short run meets every recipe, and a long one is quick.
            let cases = recipe.size.cases.min(2 << round.min(16));
            recipe.size = Size::new(cases, LARGE_INPUT.min(cases << 10));
            recipe.cases(solver, seed)
        })
    };
    Ok(Box::new((0..).flat_map(round)))
}

/// The size of a test that is at no limit. Where each case is costly and the judge states no cap on
/// their number, it has few.
pub(super) fn ordinary_size(problem: &Problem) -> Size {
    let is_costly = problem.max_cases().is_none() && problem.has_costly_cases();
    Size::new(if is_costly { 50 } else { 1000 }, ORDINARY_INPUT)
}

impl Recipe {
    pub(super) fn new(name: &str, profile: Profile, scale: Scale, size: Size) -> Recipe {
        Recipe {
            name: name.to_owned(),
            purpose: Purpose::Narrow,
            selection: profile.into(),
            style: None,
            scale,
            attempts: ATTEMPTS,
            size,
        }
    }

    /// A recipe for a single case, of whichever outcome its first draw has.
    pub(super) fn single(profile: Profile, scale: Scale) -> Recipe {
        let mut recipe = Recipe::new("", profile, scale, Size::new(1, 1));
        recipe.attempts = 1;
        recipe
    }

    fn for_purpose(self, purpose: Purpose) -> Recipe {
        Recipe { purpose, ..self }
    }

    pub(super) fn with_outcome(&self, outcome: Option<bool>) -> Recipe {
        let mut recipe = self.clone();
        recipe.selection.outcome = outcome;
        recipe
    }

    /// The scale of the recipe's largest case.
    pub(super) fn largest_scale(&self) -> Scale {
        self.scale.uncapped.map_or(self.scale, |_| Scale::FULL)
    }

    pub(super) fn is_at_a_limit(&self) -> bool {
        use Purpose::*;
        matches!(self.purpose, LargestNumbers | MostCases | LargestCase)
    }

    /// Draws cases until they reach the recipe's size, or until none with its outcome is found.
    fn cases(self, solver: &Solver, seed: u64) -> Cases<'_> {
        let mut sampler = match Sampler::for_tests(solver, seed, self.selection) {
            Ok(sampler) => sampler,
            Err(error) => return Box::new(std::iter::once(Err(error.into()))),
        };
        sampler.limit_attempts(self.attempts);
        if let Some(style) = self.style {
            sampler.set_style(style);
        }
        let (mut random, mut numbers) = (Random::new(!seed), 0);
        Box::new((0..self.size.cases).map_while(move |_| {
            let (mut case, mut scale) = (Case::default(), self.scale);
            if self.purpose == Purpose::AllSizes {
                let mut lower = |cap: u64| random.of_any_size(cap.min(3)..=cap);
                scale = Scale::new(lower(scale.max_length), lower(scale.max_spread));
            }
            match (numbers < self.size.numbers).then(|| sampler.draw(scale, &mut case))? {
                Ok(true) => numbers += case.numbers.len() as u64,
                Ok(false) if self.purpose != Purpose::Chosen => return None,
                Ok(false) => return Some(Err(crate::Error::no_outcome().into())),
                Err(error) => return Some(Err(error.into())),
            }
            Some(Ok(case))
        }))
    }

    /// Makes one input, or returns `None` if the limits rule out its outcome.
    pub(super) fn build(&self, solver: &Solver, seed: u64) -> Result<Option<TestInput>> {
        if self.purpose == Purpose::LargestNumbers {
            return self.largest_first(solver, seed);
        }
        let count = |input: &Option<TestInput>| input.as_ref().map(TestInput::case_count);
        let mut fullest = self.clone().fill(solver, seed)?;
        // A total may leave room for only the shortest lists, or only the smallest numbers.
        for scale in [Scale::short(2), Scale::short(1), Scale::SMALLEST] {
            if self.purpose == Purpose::MostCases && count(&fullest) < Some(self.size.cases) {
                let mut shorter = self.clone();
                shorter.scale = scale;
                fullest = std::cmp::max_by_key(shorter.fill(solver, seed)?, fullest, count);
            }
        }
        Ok(fullest)
    }

    /// Fills one input with drawn cases, and repeats them if it has room for more.
    fn fill(self, solver: &Solver, seed: u64) -> Result<Option<TestInput>> {
        let mut builder = CappedInput::new(solver.problem(), self.size);
        let mut cases = self.cases(solver, seed).take(MAX_DRAWN);
        let mut drawn = Vec::new();
        while !builder.is_full()
            && let Some(case) = cases.next().transpose()?
        {
            builder.try_push(&case);
            drawn.push(case);
        }
        builder.extend(drawn.iter().cycle());
        Ok(builder.finish())
    }

    /// Makes an input of the drawn cases that have the largest numbers.
    fn largest_first(&self, solver: &Solver, seed: u64) -> Result<Option<TestInput>> {
        let mut of_max = self.clone();
        of_max.selection.profile = Profile::Max;
        let cases = [self.clone(), of_max].map(|recipe| recipe.cases(solver, seed));
        let mut cases = cases.into_iter().flatten().collect::<Result<Vec<_>>>()?;
        let problem = solver.problem();
        cases.sort_by_cached_key(|case| {
            let numbers = || problem.layout.sizes(&case.numbers).map(u128::from);
            Reverse((numbers().max(), numbers().sum::<u128>()))
        });
        let mut builder = CappedInput::new(problem, Size::new(u64::MAX, LARGE_INPUT));
        builder.extend(&cases);
        Ok(builder.finish())
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.selection.outcome {
            Some(true) => write!(f, "{} (won)", self.name),
            Some(false) => write!(f, "{} (lost)", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// An iterator over every valid case with the wanted outcome, smallest first.
pub(super) struct Smallest<'a> {
    pub(super) all: SmallCases<'a>,
    evaluator: Evaluator<'a>,
    wanted: Option<bool>,
}

impl<'a> Smallest<'a> {
    pub(super) fn new(solver: &'a Solver, wanted: Option<bool>) -> Result<Smallest<'a>> {
        Ok(Smallest {
            all: SmallCases::new(solver.problem())?,
            evaluator: solver.evaluator(),
            wanted,
        })
    }

    fn next_case(&mut self) -> Result<Option<Case>> {
        for _ in 0..MAX_MISSES {
            deadline::check()?;
            if self.all.is_finished() {
                break;
            }
            let Some(numbers) = self.all.step(&mut self.evaluator)? else {
                continue;
            };
            let wins = self.evaluator.wins(numbers)?;
            if self.wanted.is_none() || self.wanted == wins {
                let numbers = numbers.to_vec();
                return Ok(Some(Case { numbers, wins }));
            }
        }
        Ok(None)
    }
}

impl Iterator for Smallest<'_> {
    type Item = Result<Case>;

    fn next(&mut self) -> Option<Result<Case>> {
        self.next_case().transpose()
    }
}
