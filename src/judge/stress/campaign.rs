//! What a stress test is to do, and what it finds.

use std::time::Duration;

use super::loose::LooseSpacing;
use crate::judge::extremes::Extreme;
use crate::judge::generate::{GenerateError, Selection};
use crate::judge::oracle::{Criteria, OracleError, TestFailure};
use crate::judge::test_input::{Contents, TestInput};
use crate::process::Program;

pub(crate) struct Campaign<'a> {
    pub(crate) criteria: &'a Criteria<'a>,
    pub(crate) program: &'a Program,
    pub(crate) selection: Selection,
    pub(crate) seed: u64,
    pub(crate) cases: u64,
    pub(crate) duration: Duration,
    pub(crate) jobs: usize,
    pub(crate) tries_loose_spacing: bool,
}

pub(crate) struct SearchResult {
    pub(crate) passed_runs: u64,
    pub(crate) passed: Contents,
    /// Time-outs that did not repeat. A busy machine causes those, so they are not findings.
    pub(crate) stalls: u64,
    pub(crate) untried: Vec<Extreme>,
    /// Whether it was time, and not the number of cases, that left some untried.
    pub(crate) ran_out_of_time: bool,
    pub(crate) finding: Option<Finding>,
    /// Failures of spacing, where those do not count.
    pub(crate) notes: Vec<Evidence>,
}

pub(crate) struct Finding {
    pub(crate) evidence: Evidence,
    pub(crate) repeats: Repeats,
    /// The cases in the failing input and all before it.
    pub(crate) sent: u64,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Repeats {
    Yes,
    No,
    /// The program timed out on its first and smallest case, and another run would only wait again.
    NotTried,
}

/// A failure, with all that is needed to show it.
pub(crate) struct Evidence {
    pub(crate) failure: TestFailure,
    pub(crate) input: TestInput,
    pub(crate) spacing: Option<LooseSpacing>,
    pub(crate) expected: Vec<u8>,
    pub(crate) output: Vec<u8>,
    pub(crate) stderr_tail: Vec<u8>,
}

impl Evidence {
    /// The input as the program got it.
    pub(crate) fn sent_text(&self) -> Vec<u8> {
        match self.spacing {
            Some(spacing) => spacing.apply(&self.input.text),
            None => self.input.text.clone(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StressError {
    #[error(transparent)]
    Generate(#[from] GenerateError),
    #[error(transparent)]
    Oracle(#[from] OracleError),
}
