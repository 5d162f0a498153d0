//! Rules that many callers read while their table still grows.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::Rules;
use crate::error::LimitError;

pub(crate) struct SharedRules(RwLock<Box<dyn Rules>>);

impl SharedRules {
    pub(crate) fn new(rules: Box<dyn Rules>) -> SharedRules {
        SharedRules(RwLock::new(rules))
    }

    /// Drop the guard before calling [`SharedRules::cover`].
    pub(crate) fn read(&self) -> RwLockReadGuard<'_, Box<dyn Rules>> {
        // A table only gains finished values, so it is sound even after a panic.
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn cover(&self, heap: u64) -> Result<(), LimitError> {
        if heap <= self.read().covered() {
            return Ok(());
        }
        self.0
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .cover(heap)
    }
}
