//! The hot loops of framing. They take *clean* cases: those that bring no warning or error.

use std::ops::{Range, RangeInclusive};

use super::Bounds;
use crate::bits::{Bits, WINDOW, low_bits};
use crate::format::{COUNT_LEN, Framing, Shape};
use crate::kernel::{Indexed, Kernel, Lanes, Number, with_lanes};
use crate::problem::Problem;
use crate::scan::{Tokens, with_type};

/// How many cases must keep to their lines before the rest are framed by line starts.
pub(super) const SAMPLE: usize = 4;

/// The conditions for a case to be clean. A check is dropped once its warning has been given.
#[derive(Clone, Copy)]
pub(super) struct Demands {
    pub(super) shape: Shape,
    /// The smallest number that may open a case. It is 1 if a 0 could start the terminator.
    pub(super) min_first_number: u64,
    pub(super) max_piles: u64,
    /// Whether a case must start a line.
    pub(super) starts_line: bool,
    /// Whether the numbers of a list, or of a line, must stay on one line.
    pub(super) keeps_to_lines: bool,
}

impl Demands {
    /// The conditions for an input that has had no warning yet.
    pub(super) fn of(problem: &Problem) -> Demands {
        Demands {
            min_first_number: u64::from(problem.framing == Framing::Zero),
            max_piles: problem.case_limit().numbers - COUNT_LEN as u64,
            shape: problem.layout.shape(),
            starts_line: true,
            keeps_to_lines: true,
        }
    }

    /// The counts that a clean case may have.
    #[inline(always)]
    fn allowed_piles(&self) -> RangeInclusive<u64> {
        self.min_first_number..=self.max_piles.min(u16::MAX.into())
    }

    /// Whether a case runs over a line break that its layout lacks, and is not known to both start
    /// and end with a line.
    pub(super) fn may_straddle_lines(&self, tokens: &Tokens, case: &Range<usize>) -> bool {
        let starts = &tokens.line_starts;
        if starts.get(case.start) && case.end < tokens.len() && starts.get(case.end) {
            return false;
        }
        match self.shape {
            Shape::Fixed { mid_line, .. } => starts.window(case.start) & mid_line != 0,
            _ => (case.start + COUNT_LEN + 1..case.end).any(|pile| starts.get(pile)),
        }
    }
}

impl Bounds {
    /// Lists the clean cases that follow one another from the first number of `tokens`.
    pub(crate) fn list_clean_cases(&mut self, kernel: Kernel, problem: &Problem, tokens: &Tokens) {
        self.restart(0);
        CleanCases {
            tokens,
            end: tokens.len(),
            demands: Demands::of(problem),
            bounds: self,
        }
        .run(kernel);
    }
}

/// The task that adds cases to `bounds`, until one is not clean or goes past the index `end`.
pub(super) struct CleanCases<'a> {
    pub(super) tokens: &'a Tokens,
    pub(super) end: usize,
    pub(super) demands: Demands,
    pub(super) bounds: &'a mut Bounds,
}

impl CleanCases<'_> {
    pub(super) fn run(mut self, kernel: Kernel) {
        let numbers = &self.tokens.numbers;
        with_lanes!(kernel, lanes => {
            with_type!(numbers.width(), N => self.read(lanes, numbers.array::<N>()))
        })
    }

    #[inline(always)]
    fn read<N: Number>(&mut self, lanes: impl Lanes, numbers: &Indexed<N>) {
        match self.demands.shape {
            Shape::Counted { .. } => self.read_counted(lanes, numbers),
            Shape::Fixed { len, mid_line } => self.read_fixed(numbers, len, mid_line),
            Shape::Other => {}
        }
    }

    #[inline(always)]
    fn read_fixed<N: Number>(&mut self, numbers: &Indexed<N>, len: usize, mid_line: u64) {
        let demands = self.demands;
        let mid_line = if demands.keeps_to_lines { mid_line } else { 0 };
        let watched = u64::from(demands.starts_line) | mid_line;
        let start = self.bounds.span().end;
        let mut cases = self.end.saturating_sub(start) / len;
        if demands.min_first_number > 0 {
            let is_zero = |&case: &usize| numbers[start + case * len].into() == 0;
            cases = (0..cases).find(is_zero).unwrap_or(cases);
        }
        cases = (self.tokens.line_starts).matching_rows((start, len, cases), watched, 1);
        let mut end = start as u16;
        for bound in &mut self.bounds.items[self.bounds.cases + 1..][..cases] {
            end += len as u16;
            *bound = end;
        }
        self.bounds.cases += cases;
    }

    #[inline(always)]
    fn read_counted<N: Number>(&mut self, lanes: impl Lanes, numbers: &Indexed<N>) {
        let by_lines = Demands {
            starts_line: true,
            keeps_to_lines: true,
            ..self.demands
        };
        let sampled = self.bounds.cases + SAMPLE;
        self.by_counts(lanes, numbers, by_lines, sampled);
        if self.bounds.cases == sampled {
            self.by_lines(lanes, numbers);
        }
        if !self.demands.starts_line {
            self.within_line(lanes, numbers);
        }
        self.by_counts(lanes, numbers, self.demands, usize::MAX);
    }

    /// Takes each line, or each two, as a case, and then checks the counts 64 at a time. Unlike
    /// stepping from count to count, no load has to wait for the one before it.
    #[inline(always)]
    fn by_lines<N: Number>(&mut self, lanes: impl Lanes, numbers: &Indexed<N>) {
        let line_starts = &self.tokens.line_starts;
        let start = self.bounds.span().end;
        if start >= self.end || !line_starts.get(start) {
            return;
        }
        let count_has_own_line = numbers[start].into() > 0 && line_starts.get(start + 1);
        let listed = if count_has_own_line {
            list_starts::<true>(lanes, line_starts, start..self.end, self.bounds)
        } else {
            list_starts::<false>(lanes, line_starts, start..self.end, self.bounds)
        };
        let Some(last_group) = listed.checked_sub(65).map(|last| self.bounds.cases + last) else {
            return;
        };
        while self.bounds.cases < last_group + 64 {
            // The last group overlaps the one before it.
            let first = self.bounds.cases.min(last_group);
            let [starts, ends] = self.bounds.group(first);
            let counts = lanes.gather(numbers, starts);
            let mut differences = N::zeroed();
            let (mut min, mut max) = (u16::MAX, 0);
            for ((&count, start), end) in counts.iter().zip(starts).zip(ends) {
                let piles = end.wrapping_sub(*start).wrapping_sub(1);
                differences = differences | count ^ N::truncate(piles.into());
                (min, max) = (min.min(piles), max.max(piles));
            }
            if differences.into() != 0
                || u64::from(min) < self.demands.min_first_number
                || u64::from(max) > self.demands.max_piles.min(N::MAX.into())
            {
                return;
            }
            self.bounds.cases = first + 64;
        }
    }

    /// Steps from count to count up to the next line start. With no break in between, no case needs
    /// its lines checked.
    #[inline(always)]
    fn within_line<N: Number>(&mut self, lanes: impl Lanes, numbers: &Indexed<N>) {
        let mut at = self.bounds.span().end;
        let mut cases = self.bounds.cases;
        let end = self
            .tokens
            .line_starts
            .first_set(at + 1..self.end)
            .unwrap_or(self.end);
        let bounds = &mut *self.bounds.items;
        let allowed = self.demands.allowed_piles();
        while let Some(piles) = numbers.get(at).map(|&count| count.into())
            && allowed.contains(&piles)
            && let next = after_case(lanes, at, piles)
            && next <= end
        {
            at = next;
            cases += 1;
            bounds[usize::from(cases as u16)] = at as u16;
        }
        self.bounds.cases = cases;
    }

    /// Steps from count to count, until there are `max_cases` in all.
    #[inline(always)]
    fn by_counts<N: Number>(
        &mut self,
        lanes: impl Lanes,
        numbers: &Indexed<N>,
        demands: Demands,
        max_cases: usize,
    ) {
        let line_starts = &self.tokens.line_starts;
        let mut at = self.bounds.span().end;
        let mut cases = self.bounds.cases;
        // A case's count must start a line, its first pile may, and no other pile may. Flipping the
        // lowest bit of its line starts leaves a 1 at each number that breaks those rules:
        //
        //     numbers       3 5 6 7 2 ...
        //     line starts   1 1 0 0 1
        //     flipped       0 1 0 0 1
        //     watched       1 0 1 1 1
        //     surprises     0 0 0 0 1    The first is past the case's 3 piles, so it is clean.
        let watched =
            u64::from(demands.starts_line) | if demands.keeps_to_lines { !0b11 } else { 0 };
        let allowed = demands.allowed_piles();
        let short = demands.min_first_number..(allowed.end() + 1).min((WINDOW - COUNT_LEN) as u64);
        let bounds = &mut *self.bounds.items;
        let end = self.end;
        while cases != max_cases {
            let piles: u64 = numbers[at].into();
            let surprises = (line_starts.window(at) ^ 1) & watched;
            // This takes one comparison, where `short.contains` would take two.
            let is_clean = if piles.wrapping_sub(short.start) < short.end - short.start {
                u64::from(surprises.trailing_zeros()) > piles
            } else {
                allowed.contains(&piles)
                    && surprises & low_bits(WINDOW) == 0
                    && (!demands.keeps_to_lines
                        || line_starts
                            .first_set(at + WINDOW..end.min(at + COUNT_LEN + piles as usize))
                            .is_none())
            };
            if !is_clean {
                break;
            }
            at = after_case(lanes, at, piles);
            if at > end {
                break;
            }
            cases += 1;
            bounds[usize::from(cases as u16)] = at as u16;
        }
        self.bounds.cases = cases;
    }
}

/// The index after a counted case. The next count's load depends on it, so the compiler is made to
/// add `piles` last: one addition between two loads.
#[inline(always)]
fn after_case(lanes: impl Lanes, start: usize, piles: u64) -> usize {
    (lanes.keep_scalar((start + COUNT_LEN) as u64) + piles) as usize
}

/// Stores the indices in `range` that start a line, from the last of `bounds` on, and returns how
/// many there are. With `PAIRED` it takes every second one, for as long as that is alone on its line.
#[inline(always)]
fn list_starts<const PAIRED: bool>(
    lanes: impl Lanes,
    line_starts: &Bits,
    range: Range<usize>,
    bounds: &mut Bounds,
) -> usize {
    let mut listed = bounds.cases;
    let mut is_after_count = 0;
    let starts = &mut *bounds.items;
    let mut within = !0 << (range.start % 64);
    // A partial last word of bits is left to `by_counts`.
    for word in range.start / 64..range.end / 64 {
        let mut bits = line_starts.word(word) & within;
        if PAIRED {
            // The numbers on a count's line are those after an odd number of line starts, so a
            // running XOR of the bits finds them:
            //
            //     numbers         2 7 7 3 1 2 3
            //     bits            1 1 0 1 1 0 0
            //     on_count_line   1 0 0 1 0 0 0
            let on_count_line = [1, 2, 4, 8, 16, 32]
                .into_iter()
                .fold(bits, |parity, shift| parity ^ parity << shift)
                ^ is_after_count;
            if on_count_line & within & !bits != 0 {
                break;
            }
            is_after_count = (on_count_line >> 63).wrapping_neg();
            bits &= on_count_line;
        }
        let room = starts[usize::from(listed as u16)..]
            .first_chunk_mut()
            .expect("there is room");
        lanes.list_bits(bits, (64 * word) as u16, room);
        listed += bits.count_ones() as usize;
        within = !0;
    }
    listed - bounds.cases
}
