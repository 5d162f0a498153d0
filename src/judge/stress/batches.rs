//! Cuts a seed's cases into inputs that grow while the program has time and memory to spare.
//!
//! Only the cuts depend on timing. The cases do not, which is what lets a seed replay a run.

use super::Program;
use crate::format::Framing;
use crate::judge::generate::{GenerateError, Generator, InputText, Profile, Scale};
use crate::process::Run;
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
    generator: Generator<'a>,
    has_long_cases: bool,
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
    pub(super) fn new(solver: &'a Solver, seed: u64) -> Result<Batches<'a>, GenerateError> {
        let (layout, limits) = (&solver.problem().layout, &solver.problem().limits.fields);
        let is_long = |field| {
            layout.is_length(field)
                && limits[field]
                    .high
                    .number()
                    .is_some_and(|most| most > LONG_CASE)
        };
        Ok(Batches {
            solver,
            generator: Generator::new(solver, seed, Profile::Mixed.into())?,
            has_long_cases: layout.ids().any(is_long),
            next: Vec::new(),
            dealt: 0,
            target: Size {
                cases: 1,
                piles: 256,
            },
            overhead: [f64::INFINITY; 2],
        })
    }

    /// Writes the next input, unless `total` cases have been dealt.
    pub(super) fn deal(
        &mut self,
        total: u64,
        input: &mut Vec<u8>,
    ) -> Result<Option<Batch>, GenerateError> {
        let problem = self.solver.problem();
        let max_cases = if problem.framing == Framing::One {
            1
        } else {
            problem.limits.max_cases
        };
        let most_cases = self.target.cases.min(max_cases).min(total - self.dealt);
        let (mut text, mut size) = (InputText::new(problem), Size::default());
        let mut left: Vec<_> = problem
            .limits
            .fields
            .iter()
            .map(|limit| limit.total.map(i128::from))
            .collect();
        let has_totals = left.iter().any(Option::is_some);
        let mut case = std::mem::take(&mut self.next);
        while size.cases < most_cases {
            if case.is_empty() {
                self.generator.next(self.scale(), &mut case)?;
            }
            for (run, range) in problem.layout.runs(&case).take_while(|_| has_totals) {
                if let Some(left) = &mut left[run.field] {
                    *left -= case[range]
                        .iter()
                        .map(|&number| i128::from(number))
                        .sum::<i128>();
                }
            }
            let is_full = size.piles + case.len() as u64 > self.target.piles
                || left.iter().flatten().any(|&left| left < 0);
            if size.cases > 0 && is_full {
                break;
            }
            text.case(&case);
            size = Size {
                cases: size.cases + 1,
                piles: size.piles + case.len() as u64,
            };
            self.dealt += 1;
            case.clear();
        }
        self.next = case;
        text.end_input();
        let mut header = InputText::new(problem);
        header.begin_input(size.cases);
        input.clear();
        input.extend_from_slice(header.bytes());
        input.extend_from_slice(text.bytes());
        Ok((size.cases > 0).then_some(Batch {
            size,
            dealt: self.dealt,
        }))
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

    fn scale(&self) -> Scale {
        let is_short = self.has_long_cases && is_in_short_stretch(self.dealt);
        Scale {
            sixty_fourths: self.dealt.min(RAMP) * 64 / RAMP,
            max_length: if is_short { SHORT_CASE } else { u64::MAX },
        }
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
