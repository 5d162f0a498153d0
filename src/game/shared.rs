//! The tables of a solver, which many threads read while they are still growing.

use std::collections::HashMap;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::{Mutex, RwLock, RwLockReadGuard};

use super::misere::MisereSearch;
use super::table::{Background, TakeAndBreak};
use super::{Game, Rules, table_limit_or_default};
use crate::deadline;
use crate::error::CaseError;
use crate::kernel::Kernel;

/// The maximum number of tables of subtraction sets, and of piles in them all. Past either, all those
/// tables are dropped.
const KEPT_SETS: usize = 1024;
const KEPT_PILES: u64 = 1 << 25;

/// A lock for reading [`SharedRules`].
pub(crate) type RulesGuard<'a> = RwLockReadGuard<'a, Box<dyn Rules>>;

/// A game's rules behind a lock. Readers share it, and growing the table takes it alone.
pub(crate) struct SharedRules {
    rules: RwLock<Box<dyn Rules>>,
    /// The largest pile that the table has had to grow for.
    grown_to: AtomicU64,
    /// The largest pile to tabulate. A larger one can be answered only by a period.
    table_limit: u64,
}

impl SharedRules {
    fn new(rules: Box<dyn Rules>, limit: Option<u64>) -> SharedRules {
        SharedRules {
            rules: RwLock::new(rules),
            grown_to: AtomicU64::new(0),
            table_limit: table_limit_or_default(limit),
        }
    }

    /// Locks the rules for reading. Drop the guard before calling [`SharedRules::cover`].
    pub(crate) fn read(&self) -> RulesGuard<'_> {
        self.rules.read()
    }

    pub(crate) fn cover(&self, pile: u64) -> Result<(), CaseError> {
        self.cover_all(&[pile])
    }

    /// Grows the table until it has the values of all these piles.
    pub(crate) fn cover_all(&self, piles: &[u64]) -> Result<(), CaseError> {
        let mut covered = self.read().covered();
        for &pile in piles {
            if Some(pile) > covered {
                let mut rules = self.rules.write();
                self.grow(&mut **rules, pile)?;
                covered = rules.covered();
                self.grown_to.fetch_max(pile.min(KEPT_PILES / 2), Relaxed);
            }
        }
        Ok(())
    }

    /// Grows the table to a pile. Under a deadline it grows by a sixteenth at a time, so that it
    /// overruns by only a fraction of the time spent.
    fn grow(&self, rules: &mut dyn Rules, pile: u64) -> Result<(), CaseError> {
        let has_steps = deadline::current().is_some() && pile <= self.table_limit;
        while has_steps
            && let covered = rules.covered()
            && covered < Some(pile)
        {
            deadline::check()?;
            rules.cover(pile.min(covered.unwrap_or(0) / 16 * 17 + 64))?;
        }
        rules.cover(pile)
    }

    /// A reader for answering many positions in a row.
    pub(crate) fn reader(&self) -> RulesReader<'_> {
        RulesReader {
            shared: self,
            held: None,
        }
    }
}

/// A reader of [`SharedRules`] that keeps its lock between positions, until the table has to grow.
pub(crate) struct RulesReader<'a> {
    shared: &'a SharedRules,
    /// The lock, and what [`Rules::covered`] said when it was taken.
    held: Option<(RulesGuard<'a>, Option<u64>)>,
}

impl RulesReader<'_> {
    /// The rules, with their table grown to cover `piles`.
    #[inline(always)]
    pub(crate) fn covering(&mut self, piles: &[u64]) -> Result<&dyn Rules, CaseError> {
        let covered = self.held.as_ref().and_then(|held| held.1);
        if covered != Some(u64::MAX) && piles.iter().any(|&pile| Some(pile) > covered) {
            self.held = None;
            self.shared.cover_all(piles)?;
        }
        Ok(self.rules())
    }

    /// Releases the lock, so that other threads can grow the table.
    pub(crate) fn release(&mut self) {
        self.held = None;
    }

    /// The rules, for piles that are known to be covered. It takes the lock if it has none.
    #[inline]
    pub(crate) fn rules(&mut self) -> &dyn Rules {
        let (rules, _) = self.held.get_or_insert_with(|| {
            let rules = self.shared.read();
            let covered = rules.covered();
            (rules, covered)
        });
        &***rules
    }
}

/// The tables that one solver keeps: its game's, and those of the sets that cases have stated.
pub(crate) struct Tables {
    pub(crate) game: SharedRules,
    sets: Mutex<HashMap<Vec<u64>, Arc<SharedRules>>>,
    /// What is known about misère play of the named game.
    pub(crate) misere: Mutex<MisereSearch>,
    kernel: Kernel,
    pub(crate) limit: Option<u64>,
}

// A table only gains finished values, so it is sound even after a panic.
impl RefUnwindSafe for Tables {}

impl Tables {
    pub(crate) fn new(
        game: &Game,
        kernel: Kernel,
        limit: Option<u64>,
        background: Option<Box<dyn Background>>,
    ) -> Tables {
        let game = SharedRules::new(game.rules_with(kernel, limit, background), limit);
        Tables {
            game,
            sets: Mutex::default(),
            misere: Mutex::default(),
            kernel,
            limit,
        }
    }

    /// The subtraction game of `amounts`, which are in increasing order and are not 0.
    pub(crate) fn of_set(&self, amounts: &[u64]) -> Arc<SharedRules> {
        let mut sets = self.sets.lock();
        if let Some(rules) = sets.get(amounts) {
            return Arc::clone(rules);
        }
        let piles = sets.values().map(|rules| rules.grown_to.load(Relaxed));
        if sets.len() == KEPT_SETS || piles.sum::<u64>() > KEPT_PILES {
            sets.clear();
        }
        let game = Game::Tabled(TakeAndBreak::subtraction(amounts.to_vec()));
        let rules = game.rules(self.kernel, self.limit);
        let rules = Arc::new(SharedRules::new(rules, self.limit));
        sets.insert(amounts.to_vec(), Arc::clone(&rules));
        rules
    }
}
