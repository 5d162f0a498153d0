//! Finds splits for hundreds of piles at once, from a bit set of the piles that have each value.
//!
//! Take a pile `part` of value `a`, and the set of value `b`. That set, shifted up by `part`, holds
//! totals that have a split of value `a ^ b`. One such *probe* is one vector load for [`PILES`]
//! totals. Any `b` can serve a wanted value, so the fullest sets are probed first.
//!
//! In Kayles, piles 1 and 4 have the value 1, and pile 2 has the value 2. The set {1, 4}, shifted
//! up by 2, says that the totals 3 and 6 have a split of value 1 ^ 2 = 3.

use std::ops::Range;

use super::TakeAndBreak;
use super::sets::{MAX_REACH, PILES, PileSet, Sets, ShiftedSet};
use super::sparse::{RareMask, SparseSpace};
use crate::kernel::Lanes;

/// The shortest table for which the sets pay for themselves, in piles and in piles for each set.
const MIN_LEN: usize = 8 * PILES;
const MIN_LEN_PER_SET: usize = 24;
/// The maximum number of values. With more, the sets are too empty to be of use.
const MAX_SPAN: usize = 1 << 11;
/// The smallest reach, which gives enough choice of parts in a game with a sparse space.
const MIN_REACH: usize = 1 << 13;
/// The extra reach that one rare pile is worth, since marking its splits would cost as much.
const REACH_PER_RARE_PILE: usize = 64;
/// The number of groups of four probes between two chances to stop looking for a value.
const RUN: usize = 16;
/// The cost of a chance to stop, in probes.
const OVERHEAD: usize = 16;
/// The cost of a probe, in marks.
const PROBE_COST: usize = 2;

/// The splits that the sieve has found for one block of piles.
#[derive(Default)]
pub(super) struct Sifted {
    /// The parts for which every split of a sifted common value was found.
    pub(super) parts: Range<usize>,
    /// For each 16 piles and each sifted value, a bit for the piles that have such a split.
    found: [Vec<u16>; PILES / 16],
    /// The cost in marks.
    pub(super) work: u64,
}

impl Sifted {
    /// The number of values, from 0 up, that were sifted.
    pub(super) fn values(&self) -> usize {
        self.found[0].len()
    }

    /// Sets a flag for each sifted value: whether `pile` was found to have such a split.
    #[inline(always)]
    pub(super) fn report(&self, pile: usize, seen: &mut [u8]) {
        for (seen, &bits) in seen.iter_mut().zip(&self.found[pile % PILES / 16]) {
            *seen = u8::from(bits & 1 << (pile % 16) != 0);
        }
    }
}

/// The sieve's sets, and its latest results. It works a block ahead of the table.
pub(super) struct Sieve {
    mask: RareMask,
    parts: SieveParts,
    sets: Sets,
    /// The values of the last block, which [`Sieve::sift`] adds to the sets.
    recent: Vec<u16>,
    sifted: Sifted,
}

impl Sieve {
    /// A sieve for the piles that follow `values`, if it would help. `span` is above every value.
    pub(super) fn new(
        rules: &TakeAndBreak,
        values: &[u16],
        span: usize,
        space: &SparseSpace,
    ) -> Option<Sieve> {
        if values.len() < MIN_LEN.max(MIN_LEN_PER_SET * span) || span > MAX_SPAN {
            return None;
        }
        let (older, recent) = values.split_at(values.len() - PILES);
        let mut sets = Sets::new(span, useful_reach(space));
        // No set may hold pile 0: a split leaves no empty pile.
        let first = older.len().saturating_sub(sets.reach()).max(PILES);
        older[first..]
            .chunks(PILES)
            .for_each(|block| sets.push(block));
        Some(Sieve {
            mask: space.mask,
            parts: SieveParts::new(rules, values, &sets, space),
            sets,
            recent: recent.to_vec(),
            sifted: Sifted::default(),
        })
    }

    pub(super) fn span(&self) -> usize {
        self.sets.span()
    }

    /// Whether a new sieve would do no better.
    pub(super) fn suits(&self, space: &SparseSpace) -> bool {
        self.mask == space.mask && self.sets.reach() == useful_reach(space)
    }

    /// Takes more parts, if the sets now reach far enough back.
    pub(super) fn widen(&mut self, rules: &TakeAndBreak, values: &[u16], space: &SparseSpace) {
        if self.parts.shifted.reach() < self.sets.held() {
            self.parts = SieveParts::new(rules, values, &self.sets, space);
        }
    }

    /// Gives the sieve one more block of values, and returns what it found when it last ran.
    pub(super) fn advance(&mut self, values: &[u16]) -> Sifted {
        self.recent.copy_from_slice(&values[values.len() - PILES..]);
        std::mem::take(&mut self.sifted)
    }

    /// Probes for `wanted`, and for every common value that has a place in `found`. Returns the
    /// number of probes.
    #[inline(always)]
    fn probe(
        &mut self,
        lanes: impl Lanes,
        mut wanted: Vec<Wanted>,
        found: &mut [PileSet],
    ) -> usize {
        let parts = &mut self.parts;
        let (shifted, offsets, rare) = (&mut parts.shifted, &parts.offsets, &parts.rare);
        let load_cost = shifted.reach() / size_of::<PileSet>();
        let mut probes = 0;
        for other in self.sets.fullest_first() {
            let is_common = self.mask.is_common(other);
            if !is_common && wanted.is_empty() {
                continue;
            }
            shifted.load(&self.sets, other);
            probes += load_cost;
            // The wanted values share the cost of a set that only they need.
            let share = if is_common {
                0
            } else {
                load_cost / wanted.len()
            };
            // Every rare part with every common set gives every split of a common value.
            for (value, offsets) in if is_common { &rare[..] } else { &[] } {
                if let Some(found) = found.get_mut(usize::from(value ^ other)) {
                    shifted.probe(lanes, offsets, found);
                    probes += 4 * offsets.len();
                }
            }
            for at in (0..wanted.len()).rev() {
                let value = wanted[at].value;
                let found = &mut found[usize::from(value)];
                for offsets in offsets[usize::from(value ^ other)].chunks(RUN) {
                    shifted.probe(lanes, offsets, found);
                    let cost = 4 * offsets.len() + OVERHEAD;
                    probes += cost;
                    if !wanted[at].should_continue(cost + share, found) {
                        wanted.swap_remove(at);
                        break;
                    }
                }
            }
        }
        probes
    }

    /// Sifts the second block after the values that it has been given.
    #[inline(always)]
    pub(super) fn sift(&mut self, lanes: impl Lanes) {
        self.sets.push(&self.recent);
        // A pile needs no value above its own, and the last piles show what those will be.
        self.recent.sort_unstable();
        let largest = self.recent[PILES - 1];
        let needed_by = |value| PILES - self.recent.partition_point(|&recent| recent < value);
        let wanted = (0..=largest)
            .filter(|&value| !self.mask.is_common(value))
            .map(|value| Wanted::new(value, needed_by(value)))
            .collect();

        let mut found = vec![PileSet::default(); usize::from(largest) + 1];
        let probes = self.probe(lanes, wanted, &mut found);
        let sixteens = |index: usize| {
            let sixteen = |bits: &PileSet| (bits[index / 4] >> (index % 4 * 16)) as u16;
            found.iter().map(sixteen).collect()
        };
        self.sifted = Sifted {
            parts: self.parts.complete.clone(),
            found: std::array::from_fn(sixteens),
            work: (probes * PROBE_COST) as u64,
        };
    }
}

/// How far back the probes should look. Each set is copied that far, for every [`PILES`] piles.
fn useful_reach(space: &SparseSpace) -> usize {
    if space.rare.is_empty() {
        return MAX_REACH;
    }
    let rare = space.rare_among(0..MAX_REACH);
    let worth = |&at: &usize| MAX_REACH + at * REACH_PER_RARE_PILE - rare[at].0 as usize;
    let best = (0..rare.len()).max_by_key(worth);
    let reach = best.map_or(0, |at| rare[at].0 as usize);
    reach.next_multiple_of(PILES).clamp(MIN_REACH, MAX_REACH)
}

/// What it costs `split_mex` to search for a split that the sieve has missed, in probes.
const SEARCH_COST: usize = 160;
/// The number of searches whose cost the probes may waste before they stop.
const MAX_WASTED_SEARCHES: usize = 8;

/// A value that is not common, with the tally that decides when the sieve stops looking for it.
pub(super) struct Wanted {
    pub(super) value: u16,
    /// What each split that is found saves, in probes times [`PILES`].
    saved_per_find: usize,
    /// How many piles have no such split yet.
    missing: usize,
    /// What the probes have cost beyond what they saved, in the same unit.
    wasted: usize,
}

impl Wanted {
    /// Starts the tally. `needed_by` of the [`PILES`] piles are likely to have this value or a
    /// larger one.
    pub(super) fn new(value: u16, needed_by: usize) -> Wanted {
        Wanted {
            value,
            saved_per_find: SEARCH_COST * needed_by,
            missing: PILES,
            wasted: 0,
        }
    }

    /// Records some more probes. Returns whether further ones are likely to cost less than
    /// the searches that they save.
    #[inline(always)]
    pub(super) fn should_continue(&mut self, probes: usize, found: &PileSet) -> bool {
        let missing = found.iter().map(|word| word.count_zeros() as usize).sum();
        let saved = (std::mem::replace(&mut self.missing, missing) - missing) * self.saved_per_find;
        self.wasted = (self.wasted + probes * PILES).saturating_sub(saved);
        self.wasted < missing.min(MAX_WASTED_SEARCHES) * self.saved_per_find
    }
}

/// The smallest part. The sieve runs a block ahead, so a split's other pile must be two blocks back
/// to have a value.
const FIRST: usize = 2 * PILES;

/// The largest share of the rare piles that the sieve takes, in percent. Marking the rest costs
/// about as much, and spreads the work more evenly over the two threads.
const RARE_SHARE: usize = 60;

/// Offsets in a [`ShiftedSet`]. The last four may repeat some.
type Offsets = Vec<[u16; 4]>;

/// The piles that the sieve tries as one part of a split, and where it probes for each.
pub(super) struct SieveParts {
    pub(super) shifted: ShiftedSet,
    /// For each value, the offsets for the parts that have it.
    pub(super) offsets: Vec<Offsets>,
    /// The parts whose every split of a common value is found.
    pub(super) complete: Range<usize>,
    /// The rare ones among those, by value.
    pub(super) rare: Vec<(u16, Offsets)>,
}

impl SieveParts {
    /// Takes every part for which `sets` hold the split's other pile.
    pub(super) fn new(
        rules: &TakeAndBreak,
        values: &[u16],
        sets: &Sets,
        space: &SparseSpace,
    ) -> SieveParts {
        let shifted = ShiftedSet::new(sets.held());
        let takes = rules.leaving_two.iter().map(|&take| take as usize);
        let offsets_by_value = |parts: Range<usize>| -> Vec<Offsets> {
            let mut offsets = vec![Vec::new(); sets.span()];
            for part in parts {
                let offset = |take| shifted.offset(part + take - PILES);
                offsets[usize::from(values[part])].extend(takes.clone().map(offset));
            }
            let pad = |four: &[u16]| std::array::from_fn(|at| four[at % four.len()]);
            let in_fours = |offsets: &Vec<u16>| offsets.chunks(4).map(pad).collect();
            offsets.iter().map(in_fours).collect()
        };
        // The sets end a block before the sifted piles begin.
        let end = PILES + shifted.reach() - takes.clone().max().unwrap_or(0);
        let last_left_out =
            (space.rare_among(FIRST..end).iter()).nth_back(space.rare.len() * RARE_SHARE / 100);
        let complete = last_left_out.map_or(FIRST, |&(pile, _)| pile as usize + 1)..end;
        let mut rare: Vec<_> = (0..)
            .zip(offsets_by_value(complete.clone()))
            .filter(|(value, offsets)| !space.mask.is_common(*value) && !offsets.is_empty())
            .collect();
        // The CPU predicts the end of a loop that is as long as the last.
        rare.sort_by_key(|(_, offsets)| offsets.len());
        SieveParts {
            offsets: offsets_by_value(FIRST..end),
            shifted,
            complete,
            rare,
        }
    }
}
