//! The options that several subcommands share.

mod judging;
mod limits;
mod problem;
mod selection;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};

use anyhow::{Context, Result};
use clap::ArgMatches;
use clap::parser::ValueSource;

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

/// The arguments of a command line that belong to the options `T`, as they were typed.
pub(super) fn typed_arguments<T: clap::Args>(matches: &ArgMatches) -> Vec<OsString> {
    let mut arguments = Vec::new();
    for arg in T::augment_args(clap::Command::new("")).get_arguments() {
        let id = arg.get_id().as_str();
        let is_typed = matches.value_source(id) == Some(ValueSource::CommandLine);
        for value in is_typed
            .then(|| matches.get_raw(id))
            .into_iter()
            .flatten()
            .flatten()
        {
            arguments.push(match arg.get_long() {
                None => value.to_owned(),
                Some(long) if arg.get_action().takes_values() => {
                    [format!("--{long}=").as_ref(), value].into_iter().collect()
                }
                Some(long) => format!("--{long}").into(),
            });
        }
    }
    arguments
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
