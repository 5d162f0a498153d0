//! What a judge does around a solution: generate, validate, check, and stress-test.

pub(crate) mod check;
pub(crate) mod generate;
#[cfg(unix)]
pub(crate) mod stress;
pub(crate) mod validate;
