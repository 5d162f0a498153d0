//! Gives the referee a time budget, and distinguishes a case that it cannot afford from a real error.
//!
//! The referee is whatever knows the right answers: the problem's game, or a reference program.

use std::time::Duration;

use anyhow::{Error, Result};

use super::tools::ToolError;
use crate::deadline;
use crate::error::{CaseError, ErrorKind};
use crate::game::Game;
use crate::problem::Problem;
use crate::process::RunFailure;

/// Does `work`, or returns `None` if that takes longer than `budget` or meets one of the referee's caps.
pub(super) fn afford<T>(budget: Duration, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let _deadline = deadline::set_after(budget);
    match work() {
        Err(error) if is_unaffordable(&error) => Ok(None),
        result => result.map(Some),
    }
}

/// Whether an error means only that a case is too large for the referee, or that time has run out.
pub(super) fn is_unaffordable(error: &Error) -> bool {
    if let Some(error) = error.downcast_ref::<ToolError>() {
        return !matches!(error.reference_run, None | Some(RunFailure::Crash(_)));
    }
    let kind = error.downcast_ref().map(crate::Error::kind);
    let kind = kind.or(error.downcast_ref().map(CaseError::kind));
    kind == Some(ErrorKind::Script) && deadline::has_passed()
        || kind.is_some_and(|kind| kind.is_cap(&error.to_string()))
}

/// Whether a problem's game may be slow on a large case, as it runs a script or builds a table.
pub(super) fn may_be_slow(problem: &Problem) -> bool {
    let game = problem.fixed_game();
    let has_table = matches!(game, Some(Game::Tabled(_) | Game::Custom(_)));
    has_table || problem.has_costly_cases()
}
