//! `--guess`: checks a formula against the table.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};

use super::values::Values;
use crate::cli::commands::Status;
use crate::cli::output::print;
use crate::script::{Caps, Claim, Formula, Source};

pub(super) fn check(
    mut values: Values,
    heaps: RangeInclusive<u64>,
    expression: String,
    caps: Caps,
) -> Result<Status> {
    let guess = Formula::new(&Source {
        text: expression,
        origin: "--guess".into(),
        first_line: None,
        caps,
        is_pure: false,
    })?;
    let (first, last) = (*heaps.start(), *heaps.end());
    let mut failure = None;
    for heap in heaps {
        let claim = guess
            .claim(heap)
            .with_context(|| format!("at heap {heap}"))?;
        let value = values.get(heap)?;
        if !claim.fits(value) {
            failure = Some(format!(
                "the guess fails at heap {heap}: {}\n",
                mismatch(claim, value)
            ));
            break;
        }
    }
    values.hide_progress();
    match failure {
        Some(text) => print(text).map(|()| Status::NEGATIVE),
        None => print(format!(
            "the guess holds for every heap from {first} to {last}\n"
        ))
        .map(|()| Status::SUCCESS),
    }
}

fn mismatch(claim: Claim, value: u128) -> String {
    match claim {
        Claim::Wins(true) => "it gives true, but the first player loses".into(),
        Claim::Wins(false) => {
            format!("it gives false, but the first player wins, as the value is {value}")
        }
        Claim::Integer(number) => format!("it gives {number}, but the value is {value}"),
        Claim::Float(number) => format!(
            "it gives the float {number:?}, but the value is {value}; in Lua, `//` divides integers and `~` is XOR"
        ),
    }
}
