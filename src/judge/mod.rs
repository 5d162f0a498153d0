//! What a judge does around a solution: generate, validate, check, and stress-test.

pub(crate) mod check;
pub(crate) mod generate;
mod peek;
#[cfg(unix)]
pub(crate) mod process;
#[cfg(unix)]
pub(crate) mod stress;
pub(crate) mod validate;
