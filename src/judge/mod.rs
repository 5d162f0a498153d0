//! What a judge does around a solution: generate, validate, check, and stress-test.

pub(crate) mod check;
#[cfg(unix)]
mod extremes;
pub(crate) mod generate;
#[cfg(unix)]
pub(crate) mod oracle;
#[cfg(unix)]
mod sampler;
#[cfg(unix)]
pub(crate) mod stress;
#[cfg(unix)]
pub(crate) mod suite;
#[cfg(unix)]
mod test_input;
#[cfg(unix)]
pub(crate) mod tester;
pub(crate) mod validate;
