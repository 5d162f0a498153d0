//! Counts a script's steps against its cap.

use std::time::{Duration, Instant};

/// The steps between two looks at the cap.
pub(super) const STRIDE: u32 = 200;
/// A step that works on a huge string takes long. A stride slower than this counts as many steps
/// as ordinary ones would have taken that time.
const SLOW_STRIDE: Duration = Duration::from_micros(50);
const SLOW_STEP_NANOS: u128 = 20;
/// A few slow strides in a row may only mean a busy machine, or a wait for input.
const EXCUSED_STRIDES: u32 = 4;

pub(super) struct StepCounter {
    left: u64,
    last_look: Instant,
    slow_strides: u32,
}

impl StepCounter {
    pub(super) fn new(steps: u64) -> StepCounter {
        StepCounter {
            left: steps,
            last_look: Instant::now(),
            slow_strides: 0,
        }
    }

    /// Sets the steps left, and returns how many there were.
    pub(super) fn allow(&mut self, steps: u64) -> u64 {
        self.slow_strides = 0;
        std::mem::replace(&mut self.left, steps)
    }

    /// Counts the stride that has just ended. Returns whether any steps are left.
    pub(super) fn count_stride(&mut self) -> bool {
        let now = Instant::now();
        let time = now - std::mem::replace(&mut self.last_look, now);
        self.slow_strides = if time > SLOW_STRIDE {
            self.slow_strides.saturating_add(1)
        } else {
            0
        };
        let steps = match self.slow_strides > EXCUSED_STRIDES {
            true => (time.as_nanos() / SLOW_STEP_NANOS) as u64,
            false => STRIDE.into(),
        };
        self.left = self.left.saturating_sub(steps);
        self.left > 0
    }
}
