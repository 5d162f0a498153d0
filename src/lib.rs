//! Answers huge multi-case inputs of Nim, A Funny Stone Game and other impartial games.
//!
//! Parse a [`Problem`], make a [`Solver`] for it, and give that a whole input or one position:
//!
//! ```
//! use grundy::{Move, Solver};
//!
//! let solver = Solver::new("nim".parse()?);
//!
//! let mut answers = Vec::new();
//! solver.solve(&b"2 45 45\n3 3 6 9\n"[..], &mut answers, |warning| eprintln!("{warning}"))?;
//! assert_eq!(answers, b"No\nYes\n");
//!
//! assert_eq!(solver.winning_move(&[3, 6, 9])?, Some(Move::Take { pile: 2, leaves: 5 }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Answer an input, as a judge wants it | [`Solver::solve`], [`Solver::solve_file`] |
//! | Take each case's result as a value | [`Solver::results`] |
//! | Ask about one case, or one position | [`Solver::solve_case`], [`Solver::winning_move`] |
//! | Write inputs, and judge inputs and outputs | [`Generator`], [`Validator`], [`Checker`] |
//! | Find a problem, or state one | [`catalog`], [`Problem::from_toml`] |
//!
//! Of the default features, `cli` builds the `grundy` binary, and `lua` runs the scripts of problem
//! files. Without them, the library needs no C compiler.

// A smaller build leaves some code with no caller. The full one still finds what is dead.
#![cfg_attr(
    not(all(feature = "cli", feature = "lua", unix)),
    allow(dead_code, unused_imports)
)]

mod answer;
mod bits;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod deadline;
mod error;
#[cfg(feature = "cli")]
mod export;
mod format;
mod frame;
mod game;
mod generate;
#[cfg(all(feature = "cli", unix))]
mod harness;
mod kernel;
mod memo;
#[doc(hidden)]
pub mod probe;
mod problem;
#[cfg(all(feature = "cli", unix))]
mod process;
mod random;
mod read;
mod scan;
mod script;
mod solver;
mod stream;
#[cfg(all(feature = "cli", unix))]
mod sys;
mod text;
mod validate;
#[cfg(feature = "cli")]
mod verify;

pub use crate::answer::CaseResult;
pub use crate::check::{Checker, OutputError, OutputErrorKind, Verdict};
pub use crate::error::{Error, ErrorKind, Warning, WarningKind};
pub use crate::format::{Framing, Report};
pub use crate::game::{Component, Move, Period};
pub use crate::generate::{Generated, Generator, Profile};
pub use crate::kernel::Kernel;
pub use crate::problem::Problem;
pub use crate::problem::catalog::{CatalogEntry, catalog};
pub use crate::script::ListedMove;
pub use crate::solver::{Results, Solver};
pub use crate::stream::Summary;
pub use crate::validate::Validator;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
