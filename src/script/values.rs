//! The values of piles: a script's `grundy` and `leave`, and what is kept of them.
//!
//! Without the key `heap`, `moves` fills a table from pile 0 upward:
//!
//! ```text
//! for each pile from the end of the table up to the one that is asked for:
//!     call moves(pile); each leave(x, y, ...) adds table[x] ^ table[y] ^ ... to a set
//!     table[pile] = the least value that is not in the set
//! ```
//!
//! With it, `moves` is called on each pile that a [`Search`] hands over. If it calls `grundy` on a
//! pile that has no value yet, it is interrupted, and called again later. So it never recurses,
//! however long a game is.
//!
//! Either store is kept for later cases in which the fields that `moves` reads are the same.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::effects::{FieldSet, Sharing, field_ids};
use super::instance::{Runtime, signed};
use super::source::{Allowance, Fault, Outcome};
use super::{GameValues, Grundy, Hook, Instance, Script, lua};
use crate::error::{CaseError, SearchError};
use crate::format::Kind;
use crate::game::component::{
    ComponentRef, Packed, numbers_of, pack_number, show_pile, to_components, unpack,
};
use crate::game::misere::MisereSearch;
use crate::game::search::{BYTES_PER_PILE, Grid};
use crate::game::table::check_table_limit;
use crate::game::{Component, Mex, Search};
use crate::memo::Memo;
use crate::text::plural;

/// The divisor of the cap on memory for the tables of earlier cases. They may take that much on top
/// of the cap.
const KEPT_SHARE: u64 = 4;
/// The number of bytes that a store takes on top of its key and its values.
const STORE_BYTES: usize = 512;
/// The longest key, in numbers, under which results of `value` are remembered. With a longer one, a
/// lookup costs more than it saves.
const LONGEST_KEY: usize = 32;
/// The number of small piles for which a table holds the results of a `value` that reads no field.
const DENSE_PILES: u64 = 1 << 14;
/// The number of piles that are passed to Lua in one call.
const AT_ONCE: usize = 64;
/// The number of steps from which a compiled call is worth remembering. A shorter one is quicker to repeat.
pub(super) const COSTLY_STEPS: i64 = 128;

/// The source of the piles' values.
#[derive(Default)]
pub(super) enum Valuer {
    #[default]
    Nothing,
    /// The problem's game.
    Game(Box<dyn GameValues>),
    /// The game that a [`Formula`](super::Formula) is about.
    Guess(Grundy),
    Value,
    Moves,
}

/// What `leave` does with a move.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub(super) enum Leaving {
    #[default]
    Refuse,
    Store,
    List,
}

/// The values of piles that an instance knows, and what it needs to find more.
#[derive(Default)]
pub(super) struct Values {
    pub(super) valuer: Valuer,
    pub(super) sharing: Sharing,
    pub(super) leaving: Leaving,
    /// The number of calls of `value` and `moves` that are under way.
    pub(super) depth: usize,
    table_limit: u64,
    /// Whether a table has steps of its own, so that no error depends on the order of the cases.
    pub(super) tables_have_steps: bool,
    /// The fields that the values depend on, and whether any call for a pile needs the case.
    pub(super) key_fields: FieldSet,
    pub(super) needs_case: bool,
    /// The numbers of those fields. Cases with the same key give a pile the same value.
    pub(super) key: Vec<u64>,
    /// Whether the key, the store or the game is that of the current case.
    is_current: bool,
    /// The results of `value`, by pile and key, for a pure script.
    memo: Option<Memo<u64>>,
    memo_key: Vec<u64>,
    /// The bound below which a pile's result goes in a table instead, however cheap it was.
    dense_piles: u64,
    /// Whether the last call of `value` was too short to remember.
    pub(super) is_cheap: bool,
    /// Whether `value` or `moves` may have changed Lua's copy of the fields. Only Lua can then go on
    /// with the case, and the values hold for no other.
    pub(super) has_own_fields: bool,
    stores: Stores,
    /// What takes the place of the values in misère play.
    pub(super) misere: MisereSearch,
    pub(super) mex: Mex,
    /// The moves so far, while they are [listed](Leaving::List), and their size in bytes.
    pub(super) listed: (Vec<Vec<Component>>, u64),
    /// Each pile that a search has found a value for. It is `None` until a caller asks for these.
    pub(super) found: Option<Vec<(Vec<Component>, u64)>>,
    /// Buffers for packed piles that are not in use.
    pub(super) spares: Vec<Vec<i64>>,
}

/// The values that `moves` has given, for each key.
#[derive(Default)]
struct Stores {
    all: Vec<Store>,
    indices: FxHashMap<Box<[u64]>, usize>,
    current: usize,
    /// The number of bytes in all the stores except the current one.
    other_bytes: usize,
    /// An empty grid, for when there is no store.
    no_grid: Grid,
}

/// The values that `moves` has given for one key.
enum Store {
    /// The values of the piles from 0 up, and the steps that are left for finding more.
    Table(Grid, Allowance),
    Search(Box<Search>),
}

impl Store {
    fn new(script: &Script) -> Store {
        let caps = script.source.caps;
        match script.source.pile_len {
            Some(len) => Store::Search(Box::new(Search::new(len, caps.memo))),
            None => Store::Table(Grid::default(), caps.allowance()),
        }
    }

    #[inline]
    fn grid(&self) -> &Grid {
        match self {
            Store::Table(grid, _) => grid,
            Store::Search(search) => &search.grid,
        }
    }

    #[inline]
    fn bytes(&self) -> usize {
        let piles = match self {
            Store::Table(..) => 0,
            Store::Search(search) => search.size() as usize,
        };
        size_of_val(&self.grid().cells[..]) + piles * BYTES_PER_PILE
    }
}

impl Stores {
    /// Makes the store for `key` the current one. If it is new and the others are large, they are
    /// dropped.
    #[inline]
    fn select(&mut self, key: &[u64], script: &Script) {
        self.other_bytes += self.all.get(self.current).map_or(0, Store::bytes);
        if let Some(&index) = self.indices.get(key) {
            self.current = index;
            self.other_bytes -= self.all[index].bytes();
            return;
        }
        let caps = script.source.caps;
        let max_bytes = match script.source.pile_len {
            Some(_) => caps.memo * BYTES_PER_PILE as u64,
            None => caps.memory / KEPT_SHARE,
        };
        // What `moves` has set up for another key may be gone when its table goes on growing.
        let has_state = !script.source.is_pure && script.code.effects.moves_has_state;
        if has_state || self.other_bytes as u64 > max_bytes {
            *self = Stores::default();
        }
        self.other_bytes += size_of_val(key) + STORE_BYTES;
        self.current = self.all.len();
        self.indices.insert(key.into(), self.current);
        self.all.push(Store::new(script));
    }

    #[inline]
    fn current(&mut self) -> &mut Store {
        &mut self.all[self.current]
    }

    fn table(&mut self) -> (&mut Vec<u32>, &mut Allowance) {
        match self.current() {
            Store::Table(grid, allowance) => (&mut grid.cells, allowance),
            Store::Search(_) => unreachable!("the problem has no key `heap`"),
        }
    }

    fn search(&mut self) -> &mut Search {
        match self.current() {
            Store::Search(search) => search,
            Store::Table(..) => unreachable!("the problem has the key `heap`"),
        }
    }
}

impl Values {
    pub(super) fn new(
        script: &Script,
        table_limit: u64,
        game: Option<Box<dyn GameValues>>,
    ) -> Values {
        let effects = &script.code.effects;
        let hook = script.valuing_hook();
        let tables_have_steps = script.source.is_pure && game.is_some();
        let valuer = match (hook, game) {
            _ if script.source.is_misere => Valuer::Nothing,
            (Some(Hook::Value), _) => Valuer::Value,
            (Some(_), _) => Valuer::Moves,
            (None, Some(game)) if script.may_call_grundy => Valuer::Game(game),
            (None, _) => Valuer::Nothing,
        };
        let is_dense = hook == Some(Hook::Value)
            && script.source.is_pure
            && script.source.pile_len.is_none()
            && effects.fields(Hook::Value) == 0;
        Values {
            needs_case: matches!(valuer, Valuer::Game(_)) || script.fields_of_values() != 0,
            valuer,
            sharing: hook.map_or(Sharing::None, |hook| effects.sharing(hook)),
            table_limit,
            tables_have_steps,
            key_fields: hook.map_or(0, |hook| effects.fields(hook)),
            memo: script.source.is_pure.then(Memo::new),
            dense_piles: if is_dense { DENSE_PILES } else { 0 },
            ..Values::default()
        }
    }

    /// Starts a case, and returns whether the values need a copy of its fields.
    #[inline]
    pub(super) fn begin_case(&mut self) -> bool {
        if self.sharing != Sharing::None || self.has_own_fields {
            self.has_own_fields = false;
            self.forget();
        }
        self.is_current &= !self.needs_case;
        self.needs_case
    }

    /// Drops every value, as something that they depend on may have changed.
    #[cold]
    pub(super) fn forget(&mut self) {
        self.stores = Stores::default();
        self.misere = MisereSearch::default();
        self.memo = self.memo.take().map(|_| Memo::new());
        self.is_current = false;
    }

    /// The grid of values that may be used without a call of [`Instance::value`] or
    /// [`Runtime::leave`], and the set that takes the moves found with it.
    #[inline]
    pub(super) fn shortcut(&mut self) -> (&Grid, &mut Mex) {
        let grid = match self.stores.all.get(self.stores.current) {
            Some(store) if self.is_current && self.leaving != Leaving::List => store.grid(),
            _ => &self.stores.no_grid,
        };
        (grid, &mut self.mex)
    }

    #[inline]
    fn memo_for(&mut self, pile: &Packed) -> Option<(&mut Memo<u64>, &[u64])> {
        if self.memo.is_none() || self.key.len() > LONGEST_KEY {
            return None;
        }
        self.memo_key.clone_from(&self.key);
        self.memo_key.extend_from_slice(bytemuck::cast_slice(pile));
        Some((self.memo.as_mut()?, &self.memo_key))
    }

    /// What `value` has given for this pile, if that is remembered.
    #[inline]
    pub(super) fn recall(&mut self, pile: &Packed) -> Option<u64> {
        if let Some(value) = numbers_of(pile).and_then(|numbers| self.shortcut().0.get(numbers)) {
            return Some(value.into());
        } else if self.memo.as_ref()?.is_empty() {
            return None;
        }
        let (memo, key) = self.memo_for(pile)?;
        memo.get(key).copied()
    }

    pub(super) fn remember(&mut self, pile: &Packed, value: u64) {
        if let (&[_, pile], Ok(value)) = (pile, i32::try_from(value))
            && (pile as u64) < self.dense_piles
            && self.is_current
        {
            let (cells, _) = self.stores.table();
            cells.resize(cells.len().max(pile as usize + 1), u32::MAX);
            cells[pile as usize] = value as u32;
        } else if !self.is_cheap
            && let Some((memo, key)) = self.memo_for(pile)
        {
            memo.insert(key, 0, || value);
        }
    }
}

impl Instance {
    #[inline]
    pub(super) fn xor_of_numbers(&mut self, mut piles: &[u64]) -> Outcome<u64> {
        let mut xor = 0;
        loop {
            let (grid, _) = self.values.shortcut();
            while let Some(value) = piles.first().and_then(|&pile| grid.get([pile as i64])) {
                xor ^= u64::from(value);
                piles = &piles[1..];
            }
            let is_large = |&pile: &u64| pile >= self.values.dense_piles;
            if self.values.is_cheap && piles.first().is_some_and(is_large) {
                let add = |value: i64, _: &_| u64::try_from(value).ok().map(|value| xor ^= value);
                piles = &piles[self.call_each(Hook::Value, piles, add)..];
            }
            let Some(&pile) = piles.split_off_first() else {
                return Ok(xor);
            };
            xor ^= self.value(&pack_number(signed(pile, || "a pile".into())?))?;
            let is_plain = matches!(self.values.valuer, Valuer::Value)
                && self.script.source.pile_len.is_none();
            if is_plain && self.has_used_lua && self.stays_in_lua(Hook::Value) {
                xor ^= self.xor_in_lua(&mut piles)?;
            }
        }
    }

    /// Takes piles off the front of `piles`, up to one that is remembered, and gives them to Lua's
    /// `value` in one call.
    fn xor_in_lua(&mut self, piles: &mut &[u64]) -> Outcome<u64> {
        let pack = |pile: u64| pack_number(pile as i64);
        let is_new = |&&pile: &&u64| self.values.recall(&pack(pile)).is_none();
        let new = &piles[..piles.iter().take(AT_ONCE).take_while(is_new).count()];
        let mut found = Vec::new();
        if !new.is_empty() {
            found.reserve(new.len());
            self.values.depth += 1;
            let result = lua::call_each(self, Hook::Value, new, |value| found.push(value));
            self.values.depth -= 1;
            result?;
        }
        *piles = &piles[found.len()..];
        for (&pile, &value) in new.iter().zip(&found) {
            self.values.remember(&pack(pile), value);
        }
        Ok(found.iter().fold(0, |xor, value| xor ^ value))
    }

    /// The script's `grundy`.
    pub(super) fn grundy(&mut self, pile: &Packed) -> Outcome<i64> {
        let count = unpack(pile).count();
        match self.script.source.pile_len {
            Some(len) if count != len && self.is_formula() => {
                let numbers = plural(len as u64, "number");
                Err(Fault::Mistake(format!("grundy() takes {numbers}")))
            }
            len if count != len.unwrap_or(1) => {
                Err(wrong_count("grundy() takes", len.unwrap_or(1), "", count))
            }
            _ => signed(self.value(pile)?, || {
                format!("the value of pile {}", show_pile(&to_components(pile)))
            }),
        }
    }

    /// The value of one pile.
    pub(super) fn value(&mut self, pile: &Packed) -> Outcome<u64> {
        let state = &mut **self;
        if !state.values.is_current {
            state.find_case()?;
        }
        let values = &mut state.values;
        let value = match &mut values.valuer {
            Valuer::Moves => return self.value_by_moves(pile),
            Valuer::Value => return self.value_by_formula(pile),
            Valuer::Nothing => return Err(CaseError::NoPileValues.into()),
            Valuer::Game(game) => {
                let pile = plain(pile)?;
                match game.known(pile) {
                    Some(value) => value,
                    None => unclocked(&mut state.allowance, || game.find(pile))?,
                }
            }
            Valuer::Guess(grundy) => {
                let numbers = numbers_of(pile).map(Vec::from_iter);
                let numbers = numbers.filter(|numbers| numbers.iter().all(|&number| number >= 0));
                let refusal = || Fault::Mistake("a pile must be an integer from 0".into());
                let numbers = numbers.ok_or_else(refusal)?;
                unclocked(&mut state.allowance, || grundy(&numbers))?
            }
        };
        Ok(value.try_into().unwrap_or(u64::MAX))
    }

    #[inline]
    fn value_by_formula(&mut self, pile: &Packed) -> Outcome<u64> {
        if self.script.source.pile_len.is_none() {
            plain(pile)?;
        }
        self.values.is_cheap = false;
        if let Some(value) = self.values.recall(pile) {
            return Ok(value);
        }
        let steps = self.allowance.steps();
        let value = self.call_on_pile(Hook::Value, pile, Leaving::Refuse)?;
        self.values.is_cheap = !self.has_used_lua && steps - self.allowance.steps() <= COSTLY_STEPS;
        self.values.remember(pile, value);
        Ok(value)
    }

    #[inline]
    fn value_by_moves(&mut self, pile: &Packed) -> Outcome<u64> {
        let values = &mut self.values;
        let is_listing = values.leaving == Leaving::Store;
        match values.stores.current() {
            Store::Table(grid, _) => {
                let pile = plain(pile)?;
                if let Some(value) = grid.get([pile as i64]) {
                    return Ok(value.into());
                } else if is_listing {
                    return Err(not_smaller(grid, pile));
                }
                self.grow_table(pile)
            }
            Store::Search(search) => {
                if let Some(value) = search.known(pile) {
                    return Ok(value.into());
                } else if is_listing {
                    search.interrupt(pile, &mut values.mex)?;
                    return Err(Fault::Interrupted);
                }
                self.search_with_retry(pile)
            }
        }
    }

    fn grow_table(&mut self, last: u64) -> Outcome<u64> {
        check_table_limit(last, self.values.table_limit)
            .map_err(|error| CaseError::PastTableOfMoves(error.into()))?;
        self.swap_table_steps();
        for pile in self.values.stores.table().0.len() as u64..=last {
            self.call_on_pile(Hook::Moves, &pack_number(pile as i64), Leaving::Store)?;
            let value = self.values.mex.take();
            self.values.stores.table().0.push(value);
        }
        self.swap_table_steps();
        Ok(self.values.stores.table().0[last as usize].into())
    }

    /// Exchanges the steps of the case with those of the table, if that has its own.
    fn swap_table_steps(&mut self) {
        let state = &mut **self;
        if state.values.tables_have_steps {
            std::mem::swap(&mut state.allowance, state.values.stores.table().1);
            state.allowance.last_check = None;
        }
    }

    /// Searches again with an empty store if it fills up, so that reaching the limit depends on this
    /// pile alone, and not on earlier ones.
    fn search_with_retry(&mut self, pile: &Packed) -> Outcome<u64> {
        let was_empty = self.values.stores.search().size() == 0;
        let is_full = |error: &_| matches!(error, CaseError::Search(SearchError::Full { .. }));
        match self.search(pile) {
            Err(Fault::Case(error)) if !was_empty && is_full(&error) => {
                *self.values.stores.current() = Store::new(&self.script);
                self.values.mex.take();
                self.search(pile)
            }
            result => result,
        }
    }

    fn search(&mut self, pile: &Packed) -> Outcome<u64> {
        self.values.stores.search().ask(pile);
        let mut listed = self.values.spares.pop().unwrap_or_default();
        loop {
            let Values {
                stores, mex, found, ..
            } = &mut self.values;
            let on_value = |pile: &Packed, value: u32| {
                if let Some(found) = found {
                    found.push((to_components(pile), value.into()));
                }
            };
            let Some(next) = stores.search().next(mex, on_value) else {
                break;
            };
            next.clone_into(&mut listed);
            match self.call_on_pile(Hook::Moves, &listed, Leaving::Store) {
                Ok(_) | Err(Fault::Interrupted) => {}
                failure => return failure,
            }
        }
        self.values.spares.push(listed);
        let value = self.values.stores.search().known(pile);
        Ok(value.expect("the search has ended").into())
    }

    /// What each move of a pile leaves.
    pub(super) fn list_moves(&mut self, pile: &Packed) -> Outcome<Vec<Vec<Component>>> {
        let result = self.call_on_pile(Hook::Moves, pile, Leaving::List);
        let (moves, _) = std::mem::take(&mut self.values.listed);
        result.map(|_| moves)
    }
}

impl Runtime {
    /// Finds the key and the store, or else the game, of the current case.
    pub(super) fn find_case(&mut self) -> Outcome<()> {
        let values = &mut self.values;
        values.key.clear();
        if let Some(fields) = self.case.get() {
            if let Valuer::Game(game) = &mut values.valuer {
                game.begin_case(fields)?;
            }
            let mut add = |numbers: &[u64]| {
                values.key.push(numbers.len() as u64);
                values.key.extend(numbers.iter().copied());
            };
            for field in field_ids(values.key_fields) {
                add(fields.get(field));
                if fields.layout.kind(field) == Kind::Rows {
                    add(&[fields.rows(field).len() as u64]);
                    fields.rows(field).for_each(|row| add(&[row.len() as u64]));
                }
                if fields.layout.field_type(field).alphabet().is_some() {
                    // Where its letters start depends on the lengths of the other words.
                    let has_letters = |&id: &_| fields.layout.field_type(id).alphabet().is_some();
                    for id in fields.layout.ids().filter(has_letters) {
                        add(fields.get(id));
                    }
                    add(fields.packed_letters());
                }
            }
        }
        if matches!(values.valuer, Valuer::Moves) || values.dense_piles > 0 {
            values.stores.select(&values.key, &self.script);
        }
        values.is_current = true;
        Ok(())
    }

    /// The script's `leave`.
    pub(super) fn leave(&mut self, piles: &Packed) -> Outcome<()> {
        let values = &mut self.values;
        let source = &self.script.source;
        match source.pile_len {
            _ if values.leaving == Leaving::Refuse => {
                return Err(Fault::Mistake("leave() belongs in moves()".into()));
            }
            None => piles.chunks(2).try_for_each(|pile| plain(pile).map(drop))?,
            Some(1) => {}
            Some(len) => {
                let count = unpack(piles).count();
                if !count.is_multiple_of(len) {
                    return Err(wrong_count("leave() takes", len, " for each pile", count));
                }
            }
        }
        if values.leaving == Leaving::List {
            let (moves, bytes) = &mut values.listed;
            *bytes += size_of_val(piles) as u64;
            if *bytes > source.caps.memory {
                return Err(Fault::Mistake(source.out_of_memory()));
            } else if moves.len() as u64 == source.caps.memo {
                let limit = source.caps.memo;
                let reason =
                    format!("a pile has more than {limit} moves; --memo-limit allows more");
                return Err(Fault::Mistake(reason));
            }
            moves.push(to_components(piles));
            return Ok(());
        }
        match values.stores.current() {
            Store::Search(search) => search.add_move(piles, &mut values.mex)?,
            Store::Table(grid, _) => {
                let mut sum = 0;
                for pile in numbers_of(piles).into_iter().flatten() {
                    sum ^= grid
                        .get([pile])
                        .ok_or_else(|| not_smaller(grid, pile as u64))?;
                }
                values.mex.add(sum);
            }
        }
        Ok(())
    }

    /// Does what [`Runtime::leave`] does, but only if the grid has every pile. Returns whether it
    /// had.
    #[inline]
    pub(super) fn leave_known(&mut self, numbers: &[i64]) -> bool {
        let pile_len = self.script.source.pile_len.unwrap_or(1);
        if self.values.leaving != Leaving::Store {
            return false;
        }
        let (grid, mex) = self.values.shortcut();
        let mut sum = 0;
        let mut rest = numbers;
        while let Some(pile) = rest.split_off(..pile_len) {
            let Some(value) = grid.get(pile.iter().copied()) else {
                return false;
            };
            sum ^= value;
        }
        if rest.is_empty() {
            mex.add(sum);
        }
        rest.is_empty()
    }
}

/// The number of a pile, in a problem without the key `heap`.
#[inline]
fn plain(pile: &Packed) -> Outcome<u64> {
    match unpack(pile).next() {
        Some(ComponentRef::Number(number @ 0..)) => Ok(number as u64),
        _ => Err(Fault::Mistake(
            "without the key `heap`, a pile must be an integer from 0".into(),
        )),
    }
}

/// Runs work that is not the script's, and so does not count against its time.
fn unclocked<T>(allowance: &mut Allowance, work: impl FnOnce() -> T) -> T {
    let Some(last_check) = allowance.last_check else {
        return work();
    };
    let started = Instant::now();
    let result = work();
    allowance.last_check = Some(last_check + started.elapsed());
    result
}

#[cold]
fn not_smaller(table: &Grid, part: u64) -> Fault {
    Fault::Mistake(format!(
        "a move from pile {} leaves a pile of {part}, which is no smaller; check the bounds of the loop in moves() (piles may grow only with the key `heap`)",
        table.cells.len()
    ))
}

/// The error for a pile with the wrong number of values. `taker` starts the message, as in
/// "grundy() takes".
#[cold]
pub(super) fn wrong_count(taker: &str, pile_len: usize, each: &str, found: usize) -> Fault {
    let values = plural(pile_len as u64, "value");
    Fault::Mistake(format!(
        "{taker} {values}{each}, as the key `heap` names, and not {found}"
    ))
}
