//! Computes the values of a game whose moves never split a pile.

use std::ops::RangeInclusive;

use super::{HIGHEST_LIMIT, TakeAndBreak};
use crate::kernel::{BLOCK, Block, INDEXED, Lanes};

/// The length from which a run of consecutive amounts is cheaper to handle by counting the values
/// that it reaches.
const LONG_RUN: usize = 16;
/// The number of amounts from which [`Planes`] are worth their memory.
const MANY_AMOUNTS: usize = 128;
/// How many amounts the planes try, or flags are copied, in the time of one mark.
const VECTOR_SPEED: usize = 16;
/// The number of values that fit the bits of a word.
const WORD: usize = u64::BITS as usize;

/// The state of a table of a game with no splits, from which its next values are computed.
pub(super) struct Unsplit {
    /// The amounts that are in no long run, in rising order.
    singles: Vec<u64>,
    /// The number of those amounts that are less than the last pile.
    possible: usize,
    runs: Vec<RangeInclusive<u64>>,
    /// For each value, how many amounts of the runs lead to it.
    counts: Vec<u32>,
    /// For each of `counts`, whether it is not 0.
    in_runs: Vec<u8>,
    /// A flag for each value that any move leads to. This and the two lists above are empty for as
    /// long as the values fit a word.
    seen: Vec<u8>,
    /// The planes, and how many of `singles` are too small for them and are tried one by one.
    planes: Option<(Planes, usize)>,
    work: u64,
}

impl Unsplit {
    pub(super) fn new(rules: &TakeAndBreak) -> Unsplit {
        let mut singles = Vec::new();
        let mut runs = Vec::new();
        for run in rules.leaving_one.chunk_by(|&take, &next| take + 1 == next) {
            if run.len() < LONG_RUN {
                singles.extend(run);
            } else {
                runs.push(run[0]..=run[run.len() - 1]);
            }
        }
        let small = singles.partition_point(|&take| take < Planes::MIN_AMOUNT);
        let has_planes = runs.is_empty() && singles.len() >= MANY_AMOUNTS;
        let flags = if runs.is_empty() { 0 } else { WORD };
        Unsplit {
            planes: has_planes.then(|| (Planes::new(&singles[small..]), small)),
            singles,
            possible: 0,
            runs,
            counts: vec![0; flags],
            in_runs: vec![0; flags],
            seen: vec![0; flags],
            work: 0,
        }
    }

    /// The cost so far in marks.
    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Grows `values` to `len`. It stops short at a value of more than 16 bits.
    #[inline(always)]
    pub(super) fn extend(
        &mut self,
        lanes: impl Lanes,
        rules: &TakeAndBreak,
        values: &mut Vec<u16>,
        len: usize,
    ) {
        while values.len() < len
            && let Some(value) = self.next(lanes, rules, values)
        {
            values.push(value);
        }
    }

    /// The value of the pile that follows `values`, unless it needs more than 16 bits.
    #[inline(always)]
    fn next(&mut self, lanes: impl Lanes, rules: &TakeAndBreak, values: &[u16]) -> Option<u16> {
        let pile = values.len() as u64;
        self.possible += usize::from(self.singles.get(self.possible) == Some(&(pile - 1)));
        let mex = if self.seen.is_empty() {
            self.mex_in_word(lanes, rules.clears(pile), values)
        } else {
            self.mex_in_flags(rules.clears(pile), values)
        };
        if mex == self.seen.len().max(WORD) {
            self.planes = None;
            self.seen.resize(mex + WORD, 0);
            self.counts.resize(mex + WORD, 0);
            self.in_runs.resize(mex + WORD, 0);
        }
        let value = u16::try_from(mex).ok()?;
        if let Some((planes, _)) = &mut self.planes {
            planes.record(values.len(), value);
        }
        Some(value)
    }

    #[inline(always)]
    fn mex_in_word(&mut self, lanes: impl Lanes, clears: bool, values: &[u16]) -> usize {
        let mut seen = u64::from(clears);
        let mut tried = self.possible;
        if let Some((planes, small)) = &mut self.planes {
            seen |= planes.reached(lanes, values.len());
            tried = tried.min(*small);
        }
        for &take in &self.singles[..tried] {
            seen |= 1 << values[values.len() - take as usize];
        }
        self.work += (tried + (self.possible - tried) / VECTOR_SPEED) as u64;
        seen.trailing_ones() as usize
    }

    #[inline(always)]
    fn mex_in_flags(&mut self, clears: bool, values: &[u16]) -> usize {
        let pile = values.len() as u64;
        let value_after = |take: u64| usize::from(values[(pile - take) as usize]);
        // Each run reaches one pile that it did not before, and loses one.
        for run in self.runs.iter().take_while(|run| *run.start() < pile) {
            let gained = value_after(*run.start());
            self.counts[gained] += 1;
            self.in_runs[gained] = 1;
            if *run.end() < pile - 1 {
                let lost = value_after(run.end() + 1);
                self.counts[lost] -= 1;
                self.in_runs[lost] = u8::from(self.counts[lost] != 0);
            }
            self.work += 4;
        }
        let seen = &mut self.seen[..];
        seen.copy_from_slice(&self.in_runs);
        seen[0] |= u8::from(clears);
        for &take in &self.singles[..self.possible] {
            seen[value_after(take)] = 1;
        }
        self.work += (self.possible + seen.len() / VECTOR_SPEED) as u64;
        memchr::memchr(0, seen).unwrap_or(seen.len())
    }
}

/// The length of the ranges into which the amounts are grouped, so that an offset fits 16 bits.
const SEGMENT: usize = 1 << u16::BITS;
/// The zeros before pile 0 in a plane.
const PADDING: usize = SEGMENT + BLOCK;

/// The amounts that lie in one range of [`SEGMENT`] numbers.
struct Segment {
    /// The largest amount that it could hold.
    end: usize,
    /// The difference between `end` and each amount, in falling order. Some repeat, to fill a group
    /// of four.
    offsets: Vec<[u16; 4]>,
}

/// Finds the values that many amounts lead to, for [`BLOCK`] piles at once.
///
/// A *plane* has a byte for each pile, with one bit for each of eight values. The union of the
/// blocks that lie each amount back then says which of those values each pile can reach.
pub(super) struct Planes {
    segments: Vec<Segment>,
    planes: Vec<Vec<u8>>,
    /// For each pile of the current block, a bit for each value that it can reach.
    reached: [u64; BLOCK],
}

impl Planes {
    /// The smallest amount that the planes handle. A smaller one leads from a block into itself.
    pub(super) const MIN_AMOUNT: u64 = BLOCK as u64;

    /// Creates the planes for `amounts`, which rise from [`Planes::MIN_AMOUNT`] or more.
    pub(super) fn new(amounts: &[u64]) -> Planes {
        let amounts = &amounts[..amounts.partition_point(|&amount| amount <= HIGHEST_LIMIT)];
        let end = |&amount: &u64| (amount as usize).next_multiple_of(SEGMENT);
        let offset = |amount: &u64| (end(amount) - *amount as usize) as u16;
        let segment = |amounts: &[u64]| Segment {
            end: end(&amounts[0]),
            offsets: (amounts.chunks(4))
                .map(|four| std::array::from_fn(|at| offset(&four[at % four.len()])))
                .collect(),
        };
        let groups = amounts.chunk_by(|a, b| end(a) == end(b));
        Planes {
            segments: groups.map(segment).collect(),
            planes: Vec::new(),
            reached: [0; BLOCK],
        }
    }

    /// A bit for each value that an amount leads to, other than by taking the whole pile. Every
    /// smaller pile but 0 must have been [recorded](Planes::record).
    #[inline(always)]
    pub(super) fn reached(&mut self, lanes: impl Lanes, pile: usize) -> u64 {
        if pile.is_multiple_of(BLOCK) {
            self.start_block(lanes, pile);
        }
        self.reached[pile % BLOCK]
    }

    /// Notes a pile's value, which must be below 64.
    #[inline(always)]
    pub(super) fn record(&mut self, pile: usize, value: u16) {
        let plane = usize::from(value / 8);
        if plane >= self.planes.len() {
            self.planes
                .resize(plane + 1, vec![0; PADDING + pile + BLOCK]);
        }
        self.planes[plane][PADDING + pile] = 1 << (value % 8);
    }

    #[inline(always)]
    fn start_block(&mut self, lanes: impl Lanes, first: usize) {
        self.reached = [0; BLOCK];
        for (index, plane) in self.planes.iter_mut().enumerate() {
            plane.resize(first + INDEXED + BLOCK, 0);
            let mut union = [0; 8];
            for Segment { end, offsets } in &self.segments {
                let Some(start) = (PADDING + first).checked_sub(*end) else {
                    break;
                };
                let possible =
                    offsets.partition_point(|four| end - usize::from(four[0]) < first + BLOCK);
                let bytes = plane[start..].first_chunk().expect("the plane was padded");
                union = lanes.union(union, bytes, &offsets[..possible]);
            }
            let union: Block = bytemuck::cast(union);
            for (reached, byte) in self.reached.iter_mut().zip(union) {
                *reached |= u64::from(byte) << (8 * index);
            }
        }
    }
}
