//! Keeps running scripts from one input to the next, and with them whatever they have built.

use std::sync::Mutex;

use super::{Instance, lock};

#[derive(Default)]
pub(crate) struct Pool {
    /// The instances that are not in use.
    idle: Mutex<Vec<Instance>>,
}

/// An instance, once one is needed. It goes back to its pool, if there is one.
pub(crate) struct Lease<'a> {
    pool: Option<&'a Pool>,
    instance: Option<Instance>,
    /// Whether the next instance must be a new one.
    has_failed: bool,
}

impl<'a> Lease<'a> {
    pub(crate) fn new(pool: Option<&'a Pool>) -> Lease<'a> {
        Lease {
            pool,
            instance: None,
            has_failed: false,
        }
    }

    #[inline]
    pub(crate) fn get_or_start(&mut self, start: impl FnOnce() -> Instance) -> &mut Instance {
        self.instance.get_or_insert_with(|| {
            let may_reuse = !std::mem::take(&mut self.has_failed);
            let idle = match self.pool {
                Some(pool) if may_reuse => lock(&pool.idle).pop(),
                _ => None,
            };
            idle.unwrap_or_else(start)
        })
    }

    /// Drops the instance after an error, which may have left one of the script's caches half
    /// filled.
    pub(crate) fn discard(&mut self) {
        self.instance = None;
        self.has_failed = true;
    }

    pub(crate) fn release(&mut self) {
        if let (Some(instance), Some(pool)) = (self.instance.take(), self.pool) {
            lock(&pool.idle).push(instance);
        }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.release();
    }
}
