//! The options that several subcommands share.

mod judging;
mod limits;
mod problem;
mod selection;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};

use anyhow::{Context, Result};

pub(super) use self::judging::JudgingOptions;
pub(super) use self::limits::LimitOptions;
pub(super) use self::problem::{ProblemOptions, ScriptOptions, TableOptions, parse_table_limit};
pub(super) use self::selection::SelectionOptions;
use crate::Kernel;

pub(super) const KERNEL_VARIABLE: &str = "GRUNDY_KERNEL";

/// What testlib's callers pass to every checker and validator.
#[derive(clap::Args)]
pub(super) struct TestlibOptions {
    /// Ignored, for testlib's callers
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    testset: Option<OsString>,

    /// Ignored, for testlib's callers
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    group: Option<OsString>,
}

pub(super) fn option(name: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
    value.map(|value| format!("--{name}={value}"))
}

pub(super) fn kernel() -> Result<Kernel> {
    match std::env::var_os(KERNEL_VARIABLE).filter(|name| !name.is_empty()) {
        Some(name) => name.to_string_lossy().parse().context(KERNEL_VARIABLE),
        None => Ok(Kernel::default()),
    }
}

/// Short enough to type, and below 2^31 as other tools' seeds are.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 33
}
