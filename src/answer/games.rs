//! Finds each case's game, and grows its table as far as the case needs.

use std::sync::atomic::AtomicU8;
use std::sync::{Arc, OnceLock};

use crate::error::CaseError;
use crate::format::Fields;
use crate::game::misere::Solved;
use crate::game::{Abilities, Rules, RulesReader, SharedRules, Tables, TakeRange};
use crate::problem::{GameRule, Problem};
use crate::script::{Caps, GameValues, Pool};

/// One thread's view of the game in each case, which may be fixed or come from the case's fields.
pub(super) struct Games {
    rule: GameRule,
    tables: Arc<Tables>,
    /// The abilities of the game, if it is the same in every case.
    abilities: Option<Abilities>,
    has_pile_values: bool,
    /// The caps of the search, if misère play needs one.
    misere: Option<Caps>,
    /// The current case's game, if it states a single range.
    range: Option<TakeRange>,
    /// The latest set that a case stated, and its table.
    set: Option<(Vec<u64>, Arc<SharedRules>)>,
    spare_set: Vec<u64>,
}

impl Games {
    pub(super) fn new(problem: &Problem, tables: &Arc<Tables>) -> Games {
        let abilities = problem.fixed_game().map(|game| game.abilities());
        Games {
            rule: problem.game.clone(),
            tables: Arc::clone(tables),
            abilities,
            has_pile_values: !problem.searches_misere
                && abilities.is_none_or(|abilities| abilities.is_sum_of_piles),
            misere: problem.searches_misere.then_some(problem.caps),
            range: None,
            set: None,
            spare_set: Vec::new(),
        }
    }

    /// Calls `visit` with rules whose table reaches all of `piles`. `reader` reads the table of the
    /// problem's own game.
    #[inline]
    pub(super) fn play<T>(
        &mut self,
        reader: &mut RulesReader<'_>,
        fields: Fields<'_>,
        piles: &[u64],
        visit: impl FnOnce(&dyn Rules) -> T,
    ) -> Result<T, CaseError> {
        (self.abilities.as_ref()).map_or(Ok(()), |game| game.check_pile_count(piles))?;
        if let Some(caps) = self.misere {
            return Ok(visit(&self.solve_misere(fields, piles, caps)?));
        }
        self.find_game(fields)?;
        match (&self.range, &self.set) {
            (Some(range), _) => Ok(visit(range)),
            (_, Some((_, rules))) => rules.reader().covering(piles).map(visit),
            _ => {
                let rules = reader.covering(piles)?;
                rules.check(piles).map(|()| visit(rules))
            }
        }
    }

    #[cold]
    fn solve_misere(
        &self,
        fields: Fields<'_>,
        piles: &[u64],
        caps: Caps,
    ) -> Result<Solved, CaseError> {
        let mut key = Vec::new();
        let game = match &self.rule {
            GameRule::Fixed(game) => game,
            GameRule::FromFields(amounts) => {
                for field in fields.layout.ids().filter(|&id| amounts.has_field(id)) {
                    key.push(fields.get(field).len() as u64);
                    key.extend(fields.get(field));
                }
                &amounts.game(fields)?
            }
        };
        game.solve_misere(&mut self.tables.misere.lock(), &key, piles, caps)
    }

    #[inline]
    fn find_game(&mut self, fields: Fields<'_>) -> Result<(), CaseError> {
        let GameRule::FromFields(amounts) = &self.rule else {
            return Ok(());
        };
        self.range = amounts.range(fields);
        if self.range.is_none() {
            amounts.list(fields, &mut self.spare_set)?;
            if !matches!(&self.set, Some((set, _)) if *set == self.spare_set) {
                let rules = self.tables.of_set(&self.spare_set);
                let old = self.set.take().map(|(set, _)| set).unwrap_or_default();
                self.set = Some((std::mem::replace(&mut self.spare_set, old), rules));
            }
        }
        Ok(())
    }

    /// The table of the current case's game, unless that is a single range, which needs none.
    fn table(&self) -> &SharedRules {
        self.set
            .as_ref()
            .map_or(&self.tables.game, |(_, rules)| rules)
    }
}

impl GameValues for Games {
    fn begin_case(&mut self, fields: Fields<'_>) -> Result<(), CaseError> {
        if self.has_pile_values {
            self.find_game(fields)
        } else {
            Err(CaseError::NoPileValues)
        }
    }

    fn known(&self, pile: u64) -> Option<u128> {
        if let Some(range) = &self.range {
            return Some(range.value(&[pile]));
        }
        let rules = self.table().read();
        (Some(pile) <= rules.covered()).then(|| rules.value(&[pile]))
    }

    fn find(&self, pile: u64) -> Result<u128, CaseError> {
        Ok(self.table().reader().covering(&[pile])?.value(&[pile]))
    }
}

/// What one solver's threads have found out about its problem, and share.
pub(crate) struct Knowledge {
    pub(crate) tables: Arc<Tables>,
    /// The idle instances of the script. Without a pool, each input starts the script over.
    pub(crate) scripts: Option<Pool>,
    /// The table of who wins each case of small numbers, once a pure script has had many cases.
    pub(super) winners: OnceLock<Box<[AtomicU8]>>,
}

impl Knowledge {
    pub(crate) fn new(problem: &Problem, tables: Tables) -> Knowledge {
        Knowledge {
            tables: Arc::new(tables),
            scripts: problem.is_pure().then(Pool::default),
            winners: OnceLock::new(),
        }
    }
}
