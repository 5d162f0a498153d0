//! A formula in `n` for the value or the outcome of a heap.

use mlua::{Function, Value};

use super::convert::{describe, signed};
use super::sandbox::Sandbox;
use super::{Claim, Source};
use crate::error::{CaseError, ScriptError};

pub(crate) struct Formula {
    sandbox: Sandbox,
    formula: Function,
}

impl Formula {
    pub(crate) fn new(source: &Source) -> Result<Formula, Box<ScriptError>> {
        let sandbox = Sandbox::new(source)?;
        let formula = sandbox
            .function("n")
            .map_err(|error| sandbox.explain_load(&error))?;
        Ok(Formula { sandbox, formula })
    }

    /// Each heap has the steps of a case.
    pub(crate) fn claim(&self, heap: u64) -> Result<Claim, CaseError> {
        self.sandbox.steps.lock().renew();
        let result = signed(heap, || "n".into()).and_then(|n| self.formula.call(n));
        let claim = result.and_then(|result| match result {
            Value::Boolean(wins) => Ok(Claim::Wins(wins)),
            Value::Integer(number) => Ok(Claim::Integer(number)),
            Value::Number(number) => Ok(Claim::Float(number)),
            other => Err(mlua::Error::runtime(format!(
                "it must give a number or a boolean, not {}",
                describe(&other)
            ))),
        });
        claim.map_err(|error| self.sandbox.explain(&error, None))
    }
}
