//! Cuts a seed's cases into inputs that grow while the program has time and memory to spare.
//!
//! Only the cuts depend on timing. The cases do not, which is what lets a seed replay a run.

use std::convert::Infallible;

use super::Program;
use crate::judge::generate::{Bounds, Cases, InputText, Profile};
use crate::judge::process::Run;
use crate::stream::Solver;

/// The cases over which sizes rise from the smallest to the limits.
const RAMP: u64 = 64;
/// Where cases may be longer than this, a few would fill every batch. They then take turns with
/// ever longer stretches of short cases, so that the number of cases in an input is tested too.
const LONG_CASE: u64 = 100;
const SHORT_CASE: u64 = 3;
/// The piles at which a batch stops growing: starting a process costs little beside that.
const MOST_PILES: u64 = 1 << 20;
/// A batch doubles while it uses less than this share of a limit, and halves past twice that.
const SMALL_SHARE: f64 = 0.1;

pub(super) struct Batches<'a> {
    solver: &'a Solver,
    bounds: Bounds,
    cases: Cases,
    /// A case that is drawn but not yet in a batch, unless empty.
    next: Vec<u64>,
    dealt: u64,
    target: Size,
    /// The least time and memory that the program has needed: its cost of starting.
    overhead: [f64; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) cases: u64,
    piles: u64,
}

pub(super) struct Batch {
    pub(super) size: Size,
    /// The cases in this batch and all before it.
    pub(super) dealt: u64,
}

impl<'a> Batches<'a> {
    pub(super) fn new(solver: &'a Solver, bounds: Bounds, seed: u64) -> Batches<'a> {
        let (cases, target) = (
            Cases::new(seed, Profile::Mixed),
            Size {
                cases: 1,
                piles: 256,
            },
        );
        Batches {
            solver,
            bounds,
            cases,
            next: Vec::new(),
            dealt: 0,
            target,
            overhead: [f64::INFINITY; 2],
        }
    }

    /// Writes the next input, unless `total` cases have been dealt.
    pub(super) fn deal(&mut self, total: u64, input: &mut Vec<u8>) -> Option<Batch> {
        let problem = self.solver.problem();
        let most_cases = self
            .target
            .cases
            .min(problem.limits.max_cases)
            .min(total - self.dealt);
        let most_piles = self.target.piles.min(problem.limits.max_total_piles);
        let (mut text, mut size) = (InputText::new(problem), Size::default());
        let mut piles = std::mem::take(&mut self.next);
        while size.cases < most_cases {
            if piles.is_empty() {
                self.draw(&mut piles);
            }
            if size.cases > 0 && size.piles + piles.len() as u64 > most_piles {
                break;
            }
            text.case(&piles);
            size = Size {
                cases: size.cases + 1,
                piles: size.piles + piles.len() as u64,
            };
            self.dealt += 1;
            piles.clear();
        }
        self.next = piles;
        text.end_input();
        let mut header = InputText::new(problem);
        header.begin_input(size.cases);
        input.clear();
        input.extend_from_slice(header.bytes());
        input.extend_from_slice(text.bytes());
        (size.cases > 0).then_some(Batch {
            size,
            dealt: self.dealt,
        })
    }

    /// Sizes later batches by what one of them cost.
    pub(super) fn learn(&mut self, size: Size, run: &Run, program: &Program) {
        let used = [run.time.as_secs_f64(), run.memory as f64];
        let limits = [
            program.time_limit.as_secs_f64(),
            program.memory_limit as f64,
        ];
        let mut share = 0.0;
        for ((used, limit), overhead) in used.into_iter().zip(limits).zip(&mut self.overhead) {
            *overhead = overhead.min(used);
            share = f64::max(share, (used - *overhead) / (limit - *overhead));
        }
        let Size { cases, piles } = self.target;
        if share < SMALL_SHARE {
            self.target = Size {
                cases: cases.max(2 * size.cases),
                piles: piles.max(2 * size.piles).min(MOST_PILES),
            };
        } else if share > 2.0 * SMALL_SHARE {
            self.target = Size {
                cases: cases.min(size.cases.div_ceil(2)),
                piles: piles.min(size.piles.div_ceil(2)),
            };
        }
    }

    fn draw(&mut self, piles: &mut Vec<u64>) {
        let ramped = |range: &std::ops::RangeInclusive<u64>| {
            let spread = range.end() - range.start();
            let bits = u64::from(spread.max(1).ilog2()) * RAMP.saturating_sub(self.dealt) / RAMP;
            *range.start()..=range.start() + (spread >> bits)
        };
        let mut bounds = Bounds {
            piles: ramped(&self.bounds.piles),
            heap: ramped(&self.bounds.heap),
        };
        if *self.bounds.piles.end() > LONG_CASE && is_in_short_stretch(self.dealt) {
            bounds = bounds.capped(SHORT_CASE);
        }
        let rules = &**self.solver.rules().read();
        self.cases.begin(rules, &bounds);
        let Ok(()) = self.cases.finish(rules, &bounds, |more| {
            piles.extend_from_slice(more);
            Ok::<(), Infallible>(())
        });
    }
}

/// After the ramp come 16 cases of any length, 256 short ones, 16 of any length, 1024 short, and
/// so on, with up to 2^18 short ones; then that starts over.
fn is_in_short_stretch(case: u64) -> bool {
    const ANY_LENGTH: u64 = 16;
    let stretches = (4..=9).map(|power| ANY_LENGTH + 4u64.pow(power));
    let Some(offset) = case.checked_sub(RAMP) else {
        return false;
    };
    let mut offset = offset % stretches.clone().sum::<u64>();
    for stretch in stretches {
        let Some(later) = offset.checked_sub(stretch) else {
            break;
        };
        offset = later;
    }
    offset >= ANY_LENGTH
}
