//! Runs programs on inputs, and judges them: for `stress`, `suite` and `test`.
//!
//! An `input` is drawn from one of the `recipes`. The `tester` finds its right answer, and holds a
//! program to that. `stress` goes round the recipes with one program, and `suite` tries every
//! `solution` on one test of each. The `audit` looks at tests that come from elsewhere.

pub(crate) mod audit;
mod input;
mod recipes;
pub(crate) mod solution;
pub(crate) mod stress;
pub(crate) mod suite;
pub(crate) mod tester;
