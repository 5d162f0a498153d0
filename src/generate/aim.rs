//! The edits that turn a won case into a lost one.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use super::draw::Plain;
use super::profile::Distribution;
use crate::answer::Evaluator;
use crate::error::CaseError;
use crate::format::{COUNT_LEN, Kind, LimitChecker, Splitter};
use crate::game::{Move, MoveForm, Rules, TakeRange};
use crate::problem::{GameRule, Problem, Term, with_pile};
use crate::random::Random;
use crate::script::{Hook, Instance, ListedMove};

/// How often to try changing a bit, in search of a change that stays within the limits.
const FLIP_ATTEMPTS: u32 = 24;
/// The minimum number of piles in a list whose loss is worth hiding: by a search for one pile to change, and by
/// a shuffle. Shorter lists are often lost by chance.
const LONG_LIST: usize = 8;
/// The maximum number of piles of a list that the search for one pile to change looks at.
const SEARCHED_PILES: usize = 256;

/// The best way to make a case lost that a problem allows.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Method {
    /// The game's winning move is played on the piles.
    Move,
    /// A winning move from the script's `moves` is played on the fields that the key `heap` names.
    ListedMove,
    /// The piles are made equal in pairs, as no move can be named.
    Pairs,
    /// Cases are only drawn again, as the problem has no winner, or its piles cannot be changed at
    /// will.
    Chance,
}

/// The edits to make in one case, in this order.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub(super) struct Edit {
    /// Whether to play a winning move.
    moves: bool,
    /// Whether to make the piles equal in pairs, unless a move has made them lost.
    pairs: bool,
    /// Whether to change one bit of one pile.
    flips: bool,
}

/// An editor that makes one problem's cases lost.
pub(super) struct Aim<'a> {
    problem: &'a Problem,
    pub(super) method: Method,
    /// The sizes that an edit may give a pile. The limits may allow fewer.
    bounds: RangeInclusive<u64>,
    /// Whether a winning move may split a pile in two.
    can_split: bool,
    /// Whether to make pairs in place of a move that would spoil a distribution, such as `Even`.
    /// That needs a plain list.
    spares_distributions: bool,
    in_place: Option<InPlace>,
    /// Whether to try [`Aim::change_one_pile`] before pairs. The script must give piles values.
    pub(super) changes_one_pile: bool,
}

/// What the fast path knows about a plain case whose piles are next to each other and share a
/// range. No edit can make such a case invalid, so it needs no copy and no check.
struct InPlace {
    /// The indices of the piles in a case. The range may go past the case's end.
    piles: Range<usize>,
    /// The smallest and the largest amount that a move takes, if each case states its own game.
    amounts: Option<[Term; 2]>,
}

impl InPlace {
    fn of(problem: &Problem, plain: &Plain) -> Option<InPlace> {
        let fields = *problem.piles.first()?..problem.piles.last()? + 1;
        let ranges = plain.ranges.get(fields.clone())?;
        let (piles, counts) = if plain.is_list {
            (COUNT_LEN..usize::MAX, plain.ranges[0].clone())
        } else {
            (fields.clone(), fields.len() as u64..=fields.len() as u64)
        };
        let (amounts, suits_game) = match &problem.game {
            GameRule::Fixed(game) => {
                let game = game.abilities();
                let has_enough = !game.needs_max_piles || *counts.start() == game.max_piles;
                let has_room = *counts.end() <= game.max_piles;
                (None, has_enough && has_room && !game.has_cells)
            }
            GameRule::FromFields(amounts) => {
                let ends = amounts.range_ends()?;
                let is_a_pile = |field| ends.contains(&Term::Field(field));
                (Some(ends), !fields.clone().any(is_a_pile))
            }
        };
        let is_ordinary = plain.is_always_valid
            && suits_game
            && fields.eq(problem.piles.iter().copied())
            && ranges.iter().all(|range| *range == ranges[0]);
        is_ordinary.then_some(InPlace { piles, amounts })
    }
}

impl<'a> Aim<'a> {
    pub(super) fn new(problem: &'a Problem, plain: Option<&Plain>) -> Aim<'a> {
        let Problem { layout, limits, .. } = problem;
        let is_free = |&field| layout.is_natural(field) && limits.is_free_number(layout, field);
        let method = if !problem.has_winner() || problem.whole_case_hook().is_some() {
            Method::Chance
        } else if problem.heap_fields().is_some() && problem.has(Hook::Moves) {
            Method::ListedMove
        } else if !problem.piles.iter().all(is_free) {
            Method::Chance
        } else if problem.move_form().is_some() {
            Method::Move
        } else {
            Method::Pairs
        };
        let ranges = problem.piles.iter().map(|&field| match plain {
            Some(plain) => plain.ranges[field].clone(),
            None => limits.fields[field].numbers(),
        });
        let low = ranges.clone().map(|range| *range.start()).min();
        let high = ranges.map(|range| *range.end()).max();
        Aim {
            problem,
            method,
            bounds: low.unwrap_or(0)..=high.unwrap_or(0),
            can_split: problem.move_form() == Some(MoveForm::TakeOrSplit)
                && !problem.searches_misere,
            spares_distributions: plain.is_some_and(|plain| plain.is_list)
                && problem.script.is_none(),
            in_place: match (plain, method) {
                (Some(plain), Method::Move) if !problem.searches_misere => {
                    InPlace::of(problem, plain)
                }
                _ => None,
            },
            changes_one_pile: false,
        }
    }

    /// Chooses the edits for one attempt at an outcome. Every second attempt falls back on pairs.
    #[inline]
    pub(super) fn plan(&self, kind: Distribution, wanted: Option<bool>, attempt: u32) -> Edit {
        let is_to_lose = wanted == Some(false);
        let is_one_bit = kind == Distribution::OneBit && self.method != Method::ListedMove;
        if self.method == Method::Chance || !is_to_lose && !is_one_bit {
            return Edit::default();
        }
        let moves =
            self.method != Method::Pairs && (!self.spares_distributions || kind.survives_a_move());
        Edit {
            moves,
            pairs: !moves || is_one_bit || attempt % 2 == 1,
            flips: !is_to_lose,
        }
    }

    /// Edits a valid case in place, and returns whether the first player then wins it. Gives
    /// `None`, and changes nothing, if the case needs [`Aim::edited`].
    #[inline(always)]
    pub(super) fn edit_in_place(
        &self,
        evaluator: &mut Evaluator<'_>,
        edit: Edit,
        random: &mut Random,
        case: &mut [u64],
    ) -> Option<bool> {
        let InPlace { piles, amounts } = self.in_place.as_ref()?;
        let piles = piles.start..piles.end.min(case.len());
        let rules: &dyn Rules = match amounts {
            None => evaluator.table().covering(&case[piles.clone()]).ok()?,
            Some(ends) => {
                let [low, high] = ends.map(|end| match end {
                    Term::Number(number) => number,
                    Term::Field(field) => case[field],
                });
                &TakeRange::new(low, high)?
            }
        };
        let piles = &mut case[piles];
        Some(!self.edit_piles(Some(rules), edit, random, piles) && rules.wins(piles))
    }

    /// Returns an edited copy of a case, which may be invalid, and whether that is known to be
    /// lost.
    pub(super) fn edited(
        &self,
        evaluator: &mut Evaluator<'_>,
        edit: Edit,
        random: &mut Random,
        case: &[u64],
    ) -> Result<(Vec<u64>, bool), CaseError> {
        let Problem { layout, piles, .. } = self.problem;
        if self.method == Method::ListedMove {
            let after = after_listed_move(self.problem, evaluator, case)?;
            return Ok((after.unwrap_or_else(|| case.to_vec()), false));
        }
        let positions = (piles.iter()).flat_map(|&field| layout.positions(case, field));
        let (positions, mut piles): (Vec<_>, Vec<_>) = positions.map(|at| (at, case[at])).unzip();
        let is_changed = self.changes_one_pile
            && piles.len() >= LONG_LIST
            && !edit.flips
            && evaluator.with_script(case, |script, _| {
                self.change_one_pile(script, random, &mut piles)
            })?;
        let mut edit = |rules: Option<&dyn Rules>| self.edit_piles(rules, edit, random, &mut piles);
        let is_lost = match self.method {
            _ if is_changed => true,
            Method::Move => evaluator.with_position(case, |rules, _| edit(Some(rules)))?,
            _ => edit(None),
        };
        let mut after = case.to_vec();
        for (at, pile) in positions.into_iter().zip(piles) {
            after[at] = pile;
        }
        // A game that the case states may have changed with its piles.
        Ok((after, is_lost && self.problem.fixed_game().is_some()))
    }

    /// Makes a position lost by changing one pile, knowing only the script's values. Returns whether
    /// it has found such a change.
    ///
    /// A pile can be replaced by one whose value is its own XOR the position's. The candidates are
    /// some of the other piles, random smaller ones, and that value itself, as many games are Nim
    /// in disguise.
    fn change_one_pile(
        &self,
        script: &mut Instance,
        random: &mut Random,
        piles: &mut [u64],
    ) -> Result<bool, CaseError> {
        let sum = script.xor(piles)?;
        let searched = piles.len().min(SEARCHED_PILES);
        let low = *self.bounds.start();
        let sizes = low..=piles.iter().copied().fold(low, u64::max);
        let mut by_value = FxHashMap::default();
        for &pile in &piles[..searched] {
            for candidate in [pile, random.of_any_size(sizes.clone())] {
                by_value.insert(script.xor(&[candidate])?, candidate);
            }
        }
        for pile in &mut piles[..searched] {
            let wanted = script.xor(&[*pile])? ^ sum;
            let candidate = *by_value.get(&wanted).unwrap_or(&wanted);
            if sizes.contains(&candidate) && script.xor(&[candidate])? == wanted {
                *pile = candidate;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Edits piles, and returns whether they are known to be lost. If the table of `rules` is long
    /// enough for the piles before the edit, it is long enough afterwards.
    #[inline(always)]
    fn edit_piles(
        &self,
        rules: Option<&dyn Rules>,
        edit: Edit,
        random: &mut Random,
        piles: &mut [u64],
    ) -> bool {
        let is_lost = edit.moves && rules.is_some_and(|rules| self.play(rules, piles));
        if edit.pairs && !is_lost {
            pair_up(piles);
        }
        if edit.flips {
            self.flip_a_bit(random, piles);
        }
        is_lost && !edit.flips
    }

    /// Plays a winning move, if that stays within bounds. Returns whether the piles are now lost.
    #[inline(always)]
    fn play(&self, rules: &dyn Rules, piles: &mut [u64]) -> bool {
        let Some(changes) = rules.changes_to_a_loss(piles) else {
            return !rules.wins(piles) || self.can_split && self.split_into_last(rules, piles);
        };
        let bounds = u128::from(*self.bounds.start())..=u128::from(*self.bounds.end());
        let changes = || changes.iter().flatten();
        let fits = changes().all(|(_, size)| bounds.contains(size));
        if fits {
            changes().for_each(|&(pile, size)| piles[pile] = size as u64);
        }
        fits
    }

    /// Plays a winning move that splits a pile, and returns whether it did. A split makes one pile
    /// more, so it is played on all the piles but the last, and its second part replaces the last.
    fn split_into_last(&self, rules: &dyn Rules, piles: &mut [u64]) -> bool {
        if let Some((last, others)) = piles.split_last_mut()
            && let Some(Move::Split { pile, leaves }) = rules.first_move(others)
            && self.bounds.contains(&leaves[0])
        {
            [others[pile], *last] = leaves;
            return true;
        }
        false
    }

    /// Changes one bit of one pile. That pile does not grow past the largest one.
    fn flip_a_bit(&self, random: &mut Random, piles: &mut [u64]) {
        let Some(&largest) = piles.iter().max() else {
            return;
        };
        for _ in 0..FLIP_ATTEMPTS {
            let pile = random.within(0..=piles.len() as u64 - 1) as usize;
            let flipped = piles[pile] ^ 1 << random.within(0..=largest.max(1).ilog2().into());
            if (*self.bounds.start()..=largest).contains(&flipped) {
                piles[pile] = flipped;
                return;
            }
        }
    }
}

/// The case that a winning move leaves, if there is such a move and the case can hold its result.
pub(crate) fn after_winning_move(
    problem: &Problem,
    evaluator: &mut Evaluator<'_>,
    case: &[u64],
) -> Result<Option<Vec<u64>>, CaseError> {
    let mut aim = Aim::new(problem, None);
    aim.can_split = false;
    let mut edit = aim.plan(Distribution::Uniform, Some(false), 0);
    edit.pairs = false;
    let (after, _) = aim.edited(evaluator, edit, &mut Random::new(0), case)?;
    Ok((after != case).then_some(after))
}

/// The case after a winning move from the script's `moves`. It takes the first move that leaves a
/// single pile, within the limits.
fn after_listed_move(
    problem: &Problem,
    evaluator: &mut Evaluator<'_>,
    case: &[u64],
) -> Result<Option<Vec<u64>>, CaseError> {
    let ids = problem.heap_fields().unwrap_or_default();
    let mut splitter = Splitter::new(&problem.layout);
    let fields = splitter.split(case);
    let is_within_limits = |after: &Vec<u64>| {
        (LimitChecker::new(&problem.layout, &problem.limits).accept_case(after)).is_ok()
    };
    evaluator.with_moves(case, |position| {
        for listed in position.winning_moves() {
            let ListedMove { heap, leaves, .. } = listed?;
            if let Some(after) = with_pile(fields, ids, heap, &leaves).filter(is_within_limits) {
                return Ok(Some(after));
            }
        }
        Ok(None)
    })
}

/// Shuffles a long list of piles, if their order changes neither the winner nor the case's validity.
/// That hides the pile that was changed to make a loss, and separates equal pairs.
pub(super) fn shuffle_piles(problem: &Problem, random: &mut Random, case: &mut [u64]) {
    let Problem { layout, limits, .. } = problem;
    let field = problem.piles[0];
    let is_unordered = layout.kind(field) == Kind::List
        && layout.is_natural(field)
        && limits.is_free_number(layout, field)
        && !limits.fields[field].is_sorted
        && (problem.fixed_game()).is_none_or(|game| game.abilities().is_sum_of_piles)
        && problem.heap.is_none()
        && problem.whole_case_hook().is_none()
        && !problem.has(Hook::Valid);
    let list = layout.runs(case).find(|(run, _)| run.field == field);
    if let Some((_, list)) = list
        && is_unordered
        && list.len() >= LONG_LIST
    {
        random.shuffle(&mut case[list]);
    }
}

/// Makes piles equal in pairs: `a b c d e f g h` becomes `a b c d a b c d`. Each pair but the last
/// is an even distance apart, so that it also cancels in staircase Nim, where only every second
/// pile counts.
pub(super) fn pair_up(piles: &mut [u64]) {
    let (groups, rest) = piles.as_chunks_mut::<4>();
    let half = groups.len() / 2;
    groups.copy_within(..half, half);
    if let Some(group) = groups.get_mut(2 * half) {
        group.copy_within(..2, 2);
    }
    if let [first, second, ..] = rest {
        *second = *first;
    }
}
