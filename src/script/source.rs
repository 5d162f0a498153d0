//! A script's text, and the caps on its steps, time and memory.

use std::time::{Duration, Instant};

use crate::deadline;
use crate::error::{CaseError, ScriptError};
use crate::game::search::Caps;

/// Lua text, and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) text: String,
    /// The file or the game that holds it, for messages.
    pub(crate) origin: String,
    /// The line of that file on which it starts, if it is in one.
    pub(crate) first_line: Option<u64>,
    pub(crate) caps: Caps,
    /// Whether each result depends only on its arguments and the fields. Either the script's author
    /// has promised that, or loading the script has shown it.
    pub(crate) is_pure: bool,
    /// The number of components in a pile, if the problem has the key `heap`.
    pub(crate) pile_len: Option<usize>,
    /// Whether the play is misère, so that a search decides whole positions.
    pub(crate) is_misere: bool,
    /// Whether functions may be compiled. Only the tests that compare compiled code with Lua turn
    /// this off.
    pub(crate) may_compile: bool,
}

impl Source {
    /// Creates the source for text that does not come from a file.
    pub(crate) fn new(text: String, origin: String, caps: Caps) -> Source {
        Source {
            text,
            origin,
            first_line: None,
            caps,
            is_pure: false,
            pile_len: None,
            is_misere: false,
            may_compile: true,
        }
    }

    /// Builds an error. `line` counts from the start of the script, and the error has the line in
    /// the file.
    pub(crate) fn error(&self, line: Option<u64>, reason: impl Into<String>) -> Box<ScriptError> {
        Box::new(ScriptError {
            origin: self.origin.clone(),
            line: self.first_line.map(|first| first + line.unwrap_or(1) - 1),
            reason: reason.into(),
            is_out_of_memory: false,
        })
    }

    /// The message for passing the cap on memory.
    pub(super) fn out_of_memory(&self) -> String {
        let cap = self.caps.memory;
        format!("the script needs more than {cap} bytes; --script-memory allows more")
    }
}

/// What stopped a call of a script's function.
#[derive(Debug)]
pub(super) enum Fault {
    /// A mistake by the function that is running. The caller adds the line.
    Mistake(String),
    /// An error that is ready to be shown.
    Case(Box<CaseError>),
    /// `moves` has asked for a value that the search has yet to find, and must be called again.
    Interrupted,
}

/// The result of calling one of a script's functions.
pub(super) type Outcome<T> = Result<T, Fault>;

impl<E: Into<CaseError>> From<E> for Fault {
    fn from(error: E) -> Fault {
        Fault::Case(Box::new(error.into()))
    }
}

/// The time that is allowed for each step. A count of steps is not enough, since one step on a huge
/// string takes long.
const STEP_NANOSECONDS: u64 = 20;
/// The time that is allowed on top of that, so that a busy machine does not reach a small cap.
const SPARE_TIME: Duration = Duration::from_millis(500);
/// About the longest that a step takes, on strings that fill the default memory.
const SLOWEST_STEP: Duration = Duration::from_millis(40);
/// The number of steps that compiled code takes between two looks at the clock.
const MAX_FUEL: i64 = 1 << 14;

/// The steps and the time that a script may still use.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The number of steps that may be taken before the next [`Allowance::check`].
    pub(super) fuel: i64,
    /// The number of steps that are left beyond the fuel.
    reserve: i64,
    time: Duration,
    /// When the clock was last read. The time before the first reading is not counted.
    pub(super) last_check: Option<Instant>,
}

impl Caps {
    pub(super) fn allowance(self) -> Allowance {
        let steps = self.steps.try_into().unwrap_or(i64::MAX);
        Allowance {
            fuel: steps.min(MAX_FUEL),
            reserve: steps - steps.min(MAX_FUEL),
            time: self.time(),
            last_check: None,
        }
    }

    fn time(self) -> Duration {
        Duration::from_nanos(self.steps.saturating_mul(STEP_NANOSECONDS)) + SPARE_TIME
    }

    /// The number of steps that Lua takes between two checks. It is so small that even the slowest
    /// steps take at most half of the time allowed.
    pub(super) fn stride(self) -> u32 {
        let share_of_memory = (self.memory as f64 / Caps::default().memory as f64).min(1.0);
        let steps = self.time().div_duration_f64(2 * SLOWEST_STEP) / share_of_memory;
        steps.min(256.0) as u32
    }
}

impl Allowance {
    pub(super) fn steps(&self) -> i64 {
        self.fuel + self.reserve
    }

    /// Counts the time since the last check, and renews the fuel. Fails if the script must stop.
    pub(super) fn check(&mut self, source: &Source) -> Outcome<()> {
        let now = Instant::now();
        let time = now - self.last_check.replace(now).unwrap_or(now);
        // One long pause, as after Ctrl-Z, cannot use up all the time.
        self.time = self.time.saturating_sub(time.min(source.caps.time() / 2));
        let steps = self.steps();
        (self.fuel, self.reserve) = (steps.min(MAX_FUEL), steps - steps.min(MAX_FUEL));
        if steps <= 0 || self.time.is_zero() {
            let cap = source.caps.steps;
            let reason =
                format!("the script took more than {cap} steps; --script-steps allows more");
            return Err(Fault::Mistake(reason));
        }
        Ok(deadline::check()?)
    }
}
