//! Frames a chunk before the chunks ahead of it are done, by guessing where a case starts.
//!
//! Clean cases from a number are the same whatever came before it. So the framer can take them
//! over as they are, once it finds that a case does start there.

use super::Bounds;
use super::clean::{CleanCases, Demands, SAMPLE};
use crate::kernel::Kernel;
use crate::problem::Problem;
use crate::scan::Tokens;

/// A chunk's first line may be cut, and its second may hold only piles.
const TRIED_LINES: usize = 3;

pub(crate) struct Guess {
    demands: Demands,
    cases: Bounds,
}

impl Guess {
    /// One with no cases.
    pub(crate) fn new(problem: &Problem) -> Guess {
        Guess {
            demands: Demands::of(problem),
            cases: Bounds::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.cases.restart(0);
    }

    pub(crate) fn make(&mut self, kernel: Kernel, tokens: &Tokens) {
        let (end, mut from) = (tokens.len_before_ctrl_z(), 0);
        self.clear();
        for _ in 0..TRIED_LINES {
            let Some(start) = tokens.line_starts.first_set(from..end) else {
                return;
            };
            self.cases.restart(start);
            kernel.run(CleanCases {
                tokens,
                end,
                demands: self.demands,
                bounds: &mut self.cases,
            });
            if self.cases.len() >= SAMPLE {
                return;
            }
            from = start + 1;
        }
    }

    /// Where the first case starts, if there is one.
    pub(super) fn start(&self) -> Option<usize> {
        (self.cases.len() > 0).then(|| self.cases.span().start)
    }

    /// The ends of the cases from the one that starts at `start`, if one does.
    pub(super) fn ends_from(&self, start: usize) -> &[u16] {
        let bounds = self.cases.as_slice();
        let found = bounds.binary_search(&(start as u16));
        found.map_or(&[], |case| &bounds[case + 1..])
    }
}
