//! An endless sequence of counted cases for a seed, in constant memory.
//!
//! Any change to what is drawn, or in what order, changes the bytes that users' seeds give.

use std::ops::RangeInclusive;

use super::outcomes::Outcomes;
use super::profile::Profile;
use super::shape::Shape;
use crate::game::{Move, Rules};
use crate::random::Random;

/// The piles made at a time. A longer case is lost segments, and then one that decides it. The
/// number is even, so that each segment starts on an even step of a staircase.
const SEGMENT: u64 = 4096;
/// How often to try for a changed bit that stays within the bounds.
const FLIPS: u32 = 24;

/// Late in a mixed input, short cases come in runs of one kind, length and outcome. The CPU can
/// predict those, which saves time. A run is at most this long,
const LONGEST_RUN: u64 = 64;
/// and one case longer for each this many before it.
const CASES_PER_RUN_STEP: u64 = 256;

pub(super) struct PileCases {
    random: Random,
    profile: Profile,
    pub(super) outcomes: Outcomes,
    /// The end of the current case, which decides it.
    last_segment: Vec<u64>,
    segment: Vec<u64>,
    shape: Shape,
    lost_segments: u64,
    wanted: Option<bool>,
    /// The cases still to come in the current run.
    run_left: u64,
}

/// The bounds of one case.
#[derive(Clone)]
pub(super) struct Bounds {
    pub(super) piles: RangeInclusive<u64>,
    pub(super) heap: RangeInclusive<u64>,
}

impl PileCases {
    pub(super) fn new(seed: u64, profile: Profile) -> PileCases {
        let (last_segment, segment) = (Vec::new(), Vec::new());
        PileCases {
            random: Random::new(seed),
            profile,
            outcomes: Outcomes::default(),
            last_segment,
            segment,
            shape: Shape::Uniform,
            lost_segments: 0,
            wanted: None,
            run_left: 0,
        }
    }

    /// Starts a case and returns its number of piles. `rules` must cover the bounds.
    #[inline]
    pub(super) fn begin(&mut self, rules: &dyn Rules, bounds: &Bounds) -> u64 {
        let piles = self.last_segment.len() as u64;
        if self.run_left > 0 && bounds.piles.contains(&piles) {
            self.run_left -= 1;
            let wins = self.draw(rules, bounds, 1);
            self.outcomes.add(wins);
            return piles;
        }
        self.begin_run(rules, bounds)
    }

    fn begin_run(&mut self, rules: &dyn Rules, bounds: &Bounds) -> u64 {
        self.wanted = self.outcomes.wanted(self.profile, &mut self.random);
        let mut attempt = 0;
        loop {
            self.shape = self.random.pick(self.profile.shapes());
            let piles = self.shape.piles(&mut self.random, bounds.piles.clone());
            self.lost_segments = piles.saturating_sub(2) / SEGMENT;
            self.last_segment
                .resize((piles - self.lost_segments * SEGMENT) as usize, 0);
            let wins = self.draw(rules, bounds, attempt);
            attempt += 1;
            if self.wanted.is_none_or(|wanted| wanted == wins) || attempt == self.profile.attempts()
            {
                self.outcomes.add(wins);
                self.run_left = if self.profile == Profile::Mixed && piles <= 64 {
                    self.run_length()
                } else {
                    0
                };
                return piles;
            }
        }
    }

    #[inline(always)]
    fn draw(&mut self, rules: &dyn Rules, bounds: &Bounds, attempt: u32) -> bool {
        let mut position = Position {
            random: &mut self.random,
            rules,
            heap: &bounds.heap,
            piles: &mut self.last_segment,
        };
        position.draw(self.shape, self.wanted, attempt)
    }

    fn run_length(&self) -> u64 {
        let length = (self.outcomes.total() / CASES_PER_RUN_STEP).min(LONGEST_RUN - 1);
        if self.shape.is_narrow() {
            length / 4
        } else {
            length
        }
    }

    /// Gives the piles of the case just begun, some at a time.
    pub(super) fn finish<E>(
        &mut self,
        rules: &dyn Rules,
        bounds: &Bounds,
        mut take: impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        for _ in 0..self.lost_segments {
            self.segment.resize(SEGMENT as usize, 0);
            let mut position = Position {
                random: &mut self.random,
                rules,
                heap: &bounds.heap,
                piles: &mut self.segment,
            };
            self.shape
                .fill(position.random, &bounds.heap, position.piles);
            if self.profile != Profile::Random
                && !(self.shape.allows_a_move() && position.make_lost())
            {
                position.pair_up();
            }
            take(&self.segment)?;
        }
        take(&self.last_segment)
    }
}

/// A position being drawn.
struct Position<'a> {
    random: &'a mut Random,
    rules: &'a dyn Rules,
    heap: &'a RangeInclusive<u64>,
    piles: &'a mut [u64],
}

impl Position<'_> {
    /// Aims at the outcome wanted, and returns whether the first player wins.
    #[inline(always)]
    fn draw(&mut self, shape: Shape, wanted: Option<bool>, attempt: u32) -> bool {
        shape.fill(self.random, self.heap, self.piles);
        if wanted == Some(false) || shape == Shape::OneBit {
            let is_lost = shape.allows_a_move() && self.make_lost();
            if is_lost && wanted == Some(false) {
                return false;
            }
            if !is_lost && (attempt % 2 == 1 || !shape.allows_a_move() || shape == Shape::OneBit) {
                self.pair_up();
            }
        }
        if shape == Shape::OneBit && wanted != Some(false) {
            self.flip_a_bit();
        }
        self.rules.wins(self.piles)
    }

    /// Plays a winning move, which leaves a lost position, if that stays within the bounds.
    fn make_lost(&mut self) -> bool {
        let (least, most) = (*self.heap.start(), *self.heap.end());
        let first = match self.rules.first_move(self.piles) {
            // In misère Nim, a position with no move is won.
            None => return !self.rules.wins(self.piles),
            // A split makes one pile more, so it is played on one pile fewer.
            Some(Move::Split { .. }) => return self.split_into_last(),
            Some(first) => first,
        };
        let changes = self.rules.changes(self.piles, first).into_iter().flatten();
        let fits = changes
            .clone()
            .all(|(_, heap)| (least.into()..=most.into()).contains(&heap));
        if fits {
            changes.for_each(|(pile, heap)| self.piles[pile] = heap as u64);
        }
        fits
    }

    fn split_into_last(&mut self) -> bool {
        let Some((last, others)) = self.piles.split_last_mut() else {
            return false;
        };
        match self.rules.first_move(others) {
            Some(Move::Split { pile, leaves }) if self.heap.contains(&leaves[0]) => {
                [others[pile], *last] = leaves;
                true
            }
            _ => false,
        }
    }

    /// Makes the second half a copy of the first, piles two apart for a staircase's sake.
    fn pair_up(&mut self) {
        let (groups, rest) = self.piles.as_chunks_mut::<4>();
        let half = groups.len() / 2;
        groups.copy_within(..half, half);
        if let Some(group) = groups.get_mut(2 * half) {
            group.copy_within(..2, 2);
        }
        if let [first, second, ..] = rest {
            *second = *first;
        }
    }

    fn flip_a_bit(&mut self) {
        let highest = u64::from((*self.heap.end()).max(1).ilog2());
        for _ in 0..FLIPS {
            let pile = self.random.within(0..=self.piles.len() as u64 - 1) as usize;
            let flipped = self.piles[pile] ^ 1 << self.random.within(0..=highest);
            if self.heap.contains(&flipped) {
                self.piles[pile] = flipped;
                return;
            }
        }
    }
}
