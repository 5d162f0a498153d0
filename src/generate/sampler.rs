//! An endless sequence of valid cases for a seed, each aimed at an outcome.

use std::mem;

use super::aim::{Aim, Edit, Method, pair_up, shuffle_piles};
use super::draw::{Drawer, Request, SEGMENT};
use super::input::Outcomes;
use super::profile::{Distribution, Profile, Scale, Selection};
use super::structures::Style;
use crate::answer::Evaluator;
use crate::deadline;
use crate::error::{CaseError, Error, ErrorKind};
use crate::format::{COUNT_LEN, FieldId, MAX_CASE_LEN};
use crate::game::MoveForm;
use crate::problem::Problem;
use crate::random::Random;
use crate::script::Hook;
use crate::solver::Solver;

/// How many valid cases to draw in search of an outcome, if the other outcome would do as well.
const FEW_ATTEMPTS: u32 = 24;
/// How many valid cases to draw in search of an outcome, if only that one will do.
const MANY_ATTEMPTS: u32 = 10_000;
/// A search ends sooner once the cases that it has drawn have this many numbers in all.
const MAX_NUMBERS_TRIED: usize = 1 << 20;
/// How many cases to draw in search of a valid one. The later half are of all kinds and sizes.
const VALID_ATTEMPTS: u32 = 2000;
/// A scale that caps the numbers may leave no valid case, so that cap doubles after this many draws.
const ATTEMPTS_PER_SPREAD: u32 = 32;
/// Once this many `bulk` cases in a row have missed their outcome, only one in this many is aimed.
const MAX_MISSES: u64 = 64;

/// About how many numbers at the start of an input are in the part where most cases go to `adjust`.
const OFTEN_ADJUSTED: u64 = 4096;
/// After that part, one case in this many goes to `adjust`, if the game can make losses without it.
const CASES_PER_ADJUSTED: u64 = 32;

/// The maximum number of cases in a run, and of numbers in each of them. Late in a mixed input, short
/// cases come in runs of one distribution, length and outcome, which the CPU can predict.
const LONGEST_RUN: u64 = 64;
/// Runs grow by one case each time this many more cases have been written.
const CASES_PER_RUN_STEP: u64 = 256;

/// A case, as its numbers in the order of the input.
#[derive(Default)]
pub(crate) struct Case {
    pub(crate) numbers: Vec<u64>,
    /// Whether the first player wins, if that is known.
    pub(crate) wins: Option<bool>,
}

/// The source of a seed's cases.
pub(crate) struct Sampler<'a> {
    pub(super) problem: &'a Problem,
    pub(super) selection: Selection,
    pub(super) evaluator: Evaluator<'a>,
    pub(super) drawer: Drawer<'a>,
    pub(super) random: Random,
    aim: Aim<'a>,
    /// The distributions of the selection's profile.
    distributions: &'static [Distribution],
    /// Whether the script has an `adjust`.
    has_adjust: bool,
    /// Whether it aims at outcomes, and finds out who wins each case.
    finds_winners: bool,
    /// How many valid cases to draw in search of an outcome.
    attempts: u32,
    pub(super) history: History,
    /// A scratch buffer. It holds the last valid case during a search, and each segment after it.
    spare: Vec<u64>,
}

/// What a sampler remembers of the cases that it has given.
#[derive(Default)]
pub(super) struct History {
    outcomes: Outcomes,
    /// The outcome to aim at first, in a balanced sequence.
    first_outcome: bool,
    /// How many cases in a row have missed the outcome that was wanted.
    misses: u64,
    /// The index of the current case in its input.
    index: u64,
    /// How many cases are still to come in the current run.
    run_left: u64,
    /// The distribution of the last case.
    distribution: Distribution,
    /// How many [segments](Sampler::segment) go before the piles of the last case.
    pub(super) segments: u64,
    /// The other side of the last boundary, which is the next case.
    pub(super) other_side: Option<Vec<u64>>,
}

/// Whether a case is valid, and if not, why.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Validity {
    Valid,
    PastLimit(FieldId),
    /// The script's `valid` refuses it, or it is the terminator.
    Refused,
}

impl<'a> Sampler<'a> {
    /// A sampler for cases up to the limits. It fails at once if the game cannot answer those.
    pub(crate) fn new(solver: &'a Solver, seed: u64, selection: Selection) -> Result<Self, Error> {
        let sampler = Sampler::unchecked(solver, seed, selection)?;
        check_longest_list(solver, &sampler.drawer)?;
        Ok(sampler)
    }

    fn unchecked(solver: &'a Solver, seed: u64, selection: Selection) -> Result<Self, Error> {
        let problem = solver.problem();
        if !problem.has_winner() && selection.outcome.is_some() {
            problem.check_referee()?;
            let reason = "no outcome can be chosen, as answer() does not say who wins; add wins()";
            return Err(Error::usage(reason));
        }
        let drawer = Drawer::new(problem, may_segment(problem, selection.profile))?;
        let mut sampler = Sampler {
            problem,
            selection,
            evaluator: solver.evaluator(),
            aim: Aim::new(problem, drawer.plain.as_ref()),
            drawer,
            random: Random::new(seed),
            distributions: selection.profile.distributions(),
            has_adjust: problem.has(Hook::Adjust),
            finds_winners: problem.has_winner(),
            attempts: selection.outcome.map_or(FEW_ATTEMPTS, |_| MANY_ATTEMPTS),
            history: History::default(),
            spare: Vec::new(),
        };
        sampler.restart(seed, 0);
        Ok(sampler)
    }

    /// A sampler for tests, whose cases are held in memory. It takes more care over each loss than
    /// `gen` has time for. A case that the game cannot answer fails only when it is drawn.
    pub(crate) fn for_tests(
        solver: &'a Solver,
        seed: u64,
        selection: Selection,
    ) -> Result<Sampler<'a>, Error> {
        let problem @ Problem { layout, limits, .. } = solver.problem();
        if limits.has_length_past(layout, MAX_CASE_LEN) {
            let limit = MAX_CASE_LEN;
            return Err(Error::from(CaseError::Piles { limit }).blaming_limits());
        }
        let mut sampler = Sampler::unchecked(solver, seed, selection)?;
        sampler.aim.changes_one_pile = problem.has_script_values() && problem.heap.is_none();
        Ok(sampler)
    }

    /// Gives every case this style. Outcomes are then neither aimed at nor found.
    pub(crate) fn set_style(&mut self, style: Style) {
        self.drawer.style = Some(style);
        self.finds_winners = false;
    }

    /// Gives up on an outcome sooner, where each attempt may run a script or build a table.
    pub(crate) fn limit_attempts(&mut self, attempts: u32) {
        self.attempts = self.attempts.min(attempts);
    }

    /// Replaces `case` with the next one, and returns whether that has the selection's outcome. It
    /// keeps to the totals as if it were alone.
    pub(crate) fn draw(&mut self, scale: Scale, case: &mut Case) -> Result<bool, Error> {
        deadline::check()?;
        self.evaluator.keep_lock(true);
        let has_outcome = self.next(scale, 0, case);
        if has_outcome.is_ok() && self.history.segments > 0 {
            let mut whole = vec![case.numbers[0] + self.history.segments * SEGMENT];
            for _ in 0..self.history.segments {
                whole.extend(self.segment(scale, &case.numbers));
            }
            whole.extend(&case.numbers[COUNT_LEN..]);
            case.numbers = whole;
        }
        if has_outcome.is_ok() && case.wins == Some(false) {
            shuffle_piles(self.problem, &mut self.random, &mut case.numbers);
        }
        self.evaluator.keep_lock(false);
        has_outcome.map_err(Error::blaming_limits)
    }

    /// Starts over with the random numbers of one block of a seed, as if no case had been drawn.
    pub(super) fn restart(&mut self, seed: u64, block: u64) {
        self.random = Random::of_block(seed, block);
        self.history = History::default();
        // Two blocks in a row start with different outcomes, as each may be a single long case.
        self.history.first_outcome = (Random::of_block(!seed, block / 2).next() ^ block) & 1 == 0;
    }

    /// Replaces the last case, which `case` must hold, with the next. Unlike [`Sampler::draw`], it
    /// leaves out the segments of a long list. `index` is about how many cases come before this
    /// one, as later cases are drawn in cheaper ways.
    #[inline]
    pub(super) fn next(
        &mut self,
        scale: Scale,
        index: u64,
        case: &mut Case,
    ) -> Result<bool, Error> {
        self.history.index = index;
        let wanted = match self.history.run_left {
            0 => self.wanted(),
            _ => case.wins,
        };
        case.wins = match self.selection.profile {
            Profile::Boundaries => self.at_a_boundary(scale, &mut case.numbers)?,
            _ => self.search(scale, wanted, &mut case.numbers)?,
        };
        let history = &mut self.history;
        if let Some(wins) = case.wins {
            history.outcomes.add(wins);
        }
        let is_missed = case.wins != wanted;
        history.misses = if is_missed { history.misses + 1 } else { 0 };
        if self.selection.profile == Profile::Mixed && self.drawer.plain.is_some() {
            let length = (index / CASES_PER_RUN_STEP).min(LONGEST_RUN - 1);
            history.run_left = match history.run_left {
                _ if is_missed || case.numbers.len() as u64 > LONGEST_RUN => 0,
                0 if history.distribution.has_few_positions() => length / 4,
                0 => length,
                left => left - 1,
            };
        }
        Ok(self.selection.outcome.is_none() || self.selection.outcome == case.wins)
    }

    /// The outcome to aim at: a coin toss, unless one outcome is too far ahead.
    #[inline]
    fn wanted(&mut self) -> Option<bool> {
        let Outcomes { wins, losses } = self.history.outcomes;
        let has_given_up = self.history.misses > MAX_MISSES
            && !self.history.misses.is_multiple_of(MAX_MISSES)
            && self.selection.profile == Profile::Bulk;
        if !self.selection.is_balanced() {
            self.selection.outcome
        } else if has_given_up || !self.finds_winners {
            None
        } else if wins + losses == 0 {
            Some(self.history.first_outcome)
        } else if wins.abs_diff(losses) > (wins + losses) / 8 {
            Some(wins < losses)
        } else {
            Some(self.random.next() % 2 == 1)
        }
    }

    /// Replaces `case` with a valid one, which has the outcome `wanted` unless the attempts run
    /// out. Returns whether the first player wins it.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        mut scale: Scale,
        wanted: Option<bool>,
        case: &mut Vec<u64>,
    ) -> Result<Option<bool>, Error> {
        let mut distributions = self.distributions;
        let (mut valid_cases, mut numbers_tried) = (0, 0);
        let (mut wins, mut validity) = (None, Validity::Valid);
        for attempt in 0..VALID_ATTEMPTS.max(self.attempts) {
            if attempt > 0 {
                deadline::check()?;
            }
            if attempt == VALID_ATTEMPTS / 2 && valid_cases == 0 {
                (distributions, scale) = (Profile::Mixed.distributions(), Scale::FULL);
            } else if (attempt + 1).is_multiple_of(ATTEMPTS_PER_SPREAD) && valid_cases == 0 {
                scale.max_spread = scale.max_spread.saturating_mul(2) | 1;
            }
            let (distribution, count) = match (attempt, self.history.run_left) {
                (0, 1..) => (self.history.distribution, case.first().copied()),
                _ => (self.random.pick(distributions), None),
            };
            let request = Request {
                distribution,
                scale,
                count,
            };
            let drawn = self.drawer.draw(&mut self.random, request, case);
            validity = match drawn {
                Err(field) => Validity::PastLimit(field),
                Ok(_) if self.has_adjust && self.adjusts(attempt, case.len()) => {
                    let win = wanted.unwrap_or_else(|| self.random.pick(&[false, true]));
                    *case = self.evaluator.adjusted(case, win, &mut self.random)?;
                    self.check(case)?
                }
                Ok(_) if self.drawer.is_always_valid() => Validity::Valid,
                Ok(_) => self.check(case)?,
            };
            let (Validity::Valid, Ok(segments)) = (validity, drawn) else {
                continue;
            };
            (self.history.distribution, self.history.segments) = (distribution, segments);
            if !self.finds_winners {
                return Ok(None);
            }
            let edit = self.aim.plan(distribution, wanted, attempt);
            wins = (self.aim).edit_in_place(&mut self.evaluator, edit, &mut self.random, case);
            if wins.is_none() {
                wins = self.edit_a_copy(edit, wanted, case)?;
            }
            if wanted.is_none() || wins == wanted {
                return Ok(wins);
            }
            mem::swap(case, &mut self.spare);
            valid_cases += 1;
            numbers_tried += self.spare.len();
            let has_tried_enough = valid_cases >= FEW_ATTEMPTS && numbers_tried > MAX_NUMBERS_TRIED;
            if valid_cases == self.attempts || has_tried_enough {
                break;
            }
        }
        mem::swap(case, &mut self.spare);
        let reason = match validity {
            _ if valid_cases > 0 => return Ok(wins),
            Validity::PastLimit(field) => {
                let name = self.problem.layout.name(field);
                format!("`{name}` never kept to its limits")
            }
            _ => "each that was drawn was refused by valid(), or was the terminator".into(),
        };
        let message = format!("no valid case was found: {reason}");
        Err(Error::new(ErrorKind::NoCase, message))
    }

    /// Whether a case of `len` numbers should go to the script's `adjust`.
    ///
    /// The game's own move is far quicker. Where it will do, `adjust` gets only the cases that it
    /// fails on, and a share of the others for the edge cases that the script knows.
    fn adjusts(&mut self, attempt: u32, len: usize) -> bool {
        use Profile::*;
        let profile = self.selection.profile;
        if self.drawer.style.is_some() || matches!(profile, Limits | MachineEdges | WrappingSums) {
            // The script would spoil what these cases are for, so it is the last resort.
            attempt >= 4
        } else if attempt >= 2 || self.aim.method != Method::Move || self.problem.has(Hook::Valid) {
            true
        } else if profile == Bulk {
            false
        } else if self.history.index.saturating_mul(len as u64) < OFTEN_ADJUSTED {
            self.random.within(0..=3) > 0
        } else {
            self.random.within(1..=CASES_PER_ADJUSTED) == 1
        }
    }

    /// Checks a case against the limits, the terminator and the script's `valid`.
    pub(super) fn check(&mut self, case: &[u64]) -> Result<Validity, CaseError> {
        Ok(if let Err(field) = self.drawer.check(case) {
            Validity::PastLimit(field)
        } else if self.problem.is_terminator(case) || !self.evaluator.is_valid(case)? {
            Validity::Refused
        } else {
            Validity::Valid
        })
    }

    /// Edits a valid case, unless that makes it invalid. Returns whether the first player wins it.
    fn edit_a_copy(
        &mut self,
        edit: Edit,
        wanted: Option<bool>,
        case: &mut Vec<u64>,
    ) -> Result<Option<bool>, CaseError> {
        // Pairs could spoil a loss, such as one that `adjust` has made. A move sees that for itself.
        let may_spoil = wanted == Some(false) && self.aim.method == Method::Pairs;
        if may_spoil && self.evaluator.wins(case)? == wanted {
            return Ok(wanted);
        }
        if edit != Edit::default() {
            let (edited, is_lost) =
                (self.aim).edited(&mut self.evaluator, edit, &mut self.random, case)?;
            if edited == *case || self.check(&edited)? == Validity::Valid {
                *case = edited;
                if is_lost {
                    return Ok(Some(false));
                }
            }
        }
        self.evaluator.wins(case)
    }

    /// Draws [`SEGMENT`] more piles for the last case. They are a lost position, so they do not
    /// change who wins the case. That is how a list of any length is written in constant memory.
    pub(super) fn segment(&mut self, scale: Scale, case: &[u64]) -> &[u64] {
        let plain = (self.drawer.plain.as_ref()).expect("only a plain list has segments");
        let distribution = self.history.distribution;
        self.spare.resize(COUNT_LEN + SEGMENT as usize, SEGMENT);
        let piles = &mut self.spare[COUNT_LEN..];
        let game = self.problem.counted_game();
        let is_misere = game.is_some_and(|game| game.abilities().no_values.is_some());
        if is_misere || distribution == Distribution::Equal {
            // Pairs of piles that the position has anyway change nothing, even in misère play.
            piles.fill_with(|| self.random.pick(&case[COUNT_LEN..]));
            pair_up(piles);
        } else {
            let range = scale.number(&plain.ranges[COUNT_LEN]);
            distribution.fill(&mut self.random, &range, piles);
            let edit = self.aim.plan(distribution, Some(false), 1);
            (self.aim).edit_in_place(&mut self.evaluator, edit, &mut self.random, &mut self.spare);
        }
        &self.spare[COUNT_LEN..]
    }
}

/// Whether a long list can be drawn in segments. No script or profile may need the list whole. A
/// lost segment must also be lost wherever it stands, which is not so if piles are squares or
/// coins.
fn may_segment(problem: &Problem, profile: Profile) -> bool {
    use MoveForm::*;
    let is_local = problem.counted_game().is_some()
        && matches!(problem.move_form(), Some(Take | TakeOrSplit | Shift));
    problem.script.is_none()
        && (is_local || !problem.has_winner())
        && !matches!(profile, Profile::Boundaries | Profile::WrappingSums)
}

/// Fails at once if a plain list may have more piles or larger ones than the solver can answer.
fn check_longest_list(solver: &Solver, drawer: &Drawer<'_>) -> Result<(), CaseError> {
    let problem = solver.problem();
    if let Some(plain) = &drawer.plain
        && problem.counted_game().is_some()
        && problem.script.is_none()
    {
        let limit = problem.case_limit();
        if *plain.ranges[0].end() > limit.numbers - COUNT_LEN as u64 {
            return Err(limit.error);
        }
        solver.rules().cover(*plain.ranges[COUNT_LEN].end())?;
    }
    Ok(())
}

impl Error {
    /// The error for a profile or an option that asks for an outcome which no draw has had.
    pub(crate) fn no_outcome() -> Error {
        let reason = "no position with this profile's outcome was found within the limits";
        Error::new(ErrorKind::NoCase, reason)
    }
}
