//! The options that say when an output is right.

use anyhow::{Result, anyhow};

use crate::check::Checker;
use crate::solver::Solver;

#[derive(Clone, clap::Args)]
pub(in crate::cli) struct JudgingOptions {
    /// Accept words in any letter case
    #[arg(long)]
    pub(in crate::cli) ignore_case: bool,

    /// Make a wrong layout, such as a spare blank line, a failure
    #[arg(long)]
    pub(in crate::cli) strict: bool,

    /// Take the right answers from this program, and compare word by word. It is split into words
    /// as a shell would, but no shell runs it
    #[arg(long, value_name = "COMMAND")]
    pub(in crate::cli) reference: Option<String>,
}

impl JudgingOptions {
    pub(in crate::cli) fn checker<'a>(&self, solver: &'a Solver) -> Result<Checker<'a>> {
        let checker = Checker::new(solver).strict(self.strict);
        checker
            .ignore_case(self.ignore_case)
            .map_err(|error| anyhow!("with --ignore-case, {error}"))
    }
}
