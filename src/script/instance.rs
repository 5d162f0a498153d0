//! A problem's script, running on one thread, and the pool that keeps it from one input to the next.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use super::compiled::Machines;
use super::effects::Sharing;
use super::lua::{self, Interpreter};
use super::source::{Allowance, Fault, Outcome};
use super::values::{COSTLY_STEPS, Leaving, Valuer, Values};
use super::{Claim, GameValues, Hook, Script, lock};
use crate::error::CaseError;
use crate::format::{Column, CopiedFields, Fields, Kind};
use crate::game::Component;
use crate::game::component::{Packed, split_piles};
use crate::random::Random;

/// A running copy of a script, for one thread. After an error, it must not be used again.
///
/// While Lua runs, the [`Runtime`] is lent to it. That lets `grundy` and `leave` reach it, and no
/// other path needs a lock.
pub(crate) struct Instance(pub(super) Option<Box<Runtime>>);

/// Everything that an [`Instance`] keeps from one call to the next.
pub(crate) struct Runtime {
    pub(super) script: Script,
    pub(super) values: Values,
    /// The current case, if the values need it.
    pub(super) case: CopiedFields,
    pub(super) allowance: Allowance,
    pub(super) full_allowance: Allowance,
    /// While `adjust` runs, its argument and the generator behind `random`.
    pub(super) adjusting: Option<(bool, Random)>,
    pub(super) results: Results,
    pub(super) machines: Machines,
    pub(super) lua: Interpreter,
    /// Whether Lua has run since this was last cleared.
    pub(super) has_used_lua: bool,
}

/// The result of the last call, unless that is a boolean or a pile's value.
#[derive(Default)]
pub(super) struct Results {
    pub(super) text: Vec<u8>,
    /// The list from `piles`, without and with the key `heap`.
    pub(super) piles: Vec<u64>,
    pub(super) packed_piles: Vec<i64>,
    /// The fields as `adjust` has left them.
    pub(super) columns: Vec<Column>,
    /// The result of a [`Formula`](super::Formula).
    pub(super) claim: Option<Claim>,
}

impl Results {
    /// Takes an integer from `answer` as its text.
    pub(super) fn set_number(&mut self, number: i64) {
        self.text.clear();
        self.text.extend(itoa::Buffer::new().format(number).bytes());
    }
}

impl Deref for Instance {
    type Target = Runtime;

    #[inline]
    fn deref(&self) -> &Runtime {
        self.0.as_ref().expect("Lua has given the state back")
    }
}

impl DerefMut for Instance {
    #[inline]
    fn deref_mut(&mut self) -> &mut Runtime {
        self.0.as_mut().expect("Lua has given the state back")
    }
}

impl Instance {
    /// Starts a script. `table_limit` is the largest pile that `moves` may be called with. `game`
    /// answers the script's calls of `grundy`, unless the script has values of its own.
    pub(crate) fn new(
        script: &Script,
        table_limit: u64,
        game: Option<Box<dyn GameValues>>,
    ) -> Instance {
        let allowance = script.source.caps.allowance();
        Instance(Some(Box::new(Runtime {
            values: Values::new(script, table_limit, game),
            case: CopiedFields::new(&script.code.layout),
            script: script.clone(),
            allowance,
            full_allowance: allowance,
            adjusting: None,
            results: Results::default(),
            machines: Machines::default(),
            lua: Interpreter::default(),
            has_used_lua: false,
        })))
    }

    /// Starts a case. The calls that follow share one allowance of steps.
    #[inline]
    pub(crate) fn begin_case(&mut self, fields: Fields<'_>) -> Result<(), CaseError> {
        self.renew_steps();
        let state = &mut **self;
        state.has_used_lua = false;
        state.machines.case += 1;
        state.lua.begin_case();
        if state.values.begin_case() {
            state.case.set(fields);
        }
        if fields.all().iter().fold(0, |any, number| any | number) > i64::MAX as u64 {
            return self.check_fit(fields);
        }
        Ok(())
    }

    /// Fails if a number is too large for Lua.
    fn check_fit(&self, fields: Fields<'_>) -> Result<(), CaseError> {
        let layout = fields.layout;
        for field in layout.ids().filter(|&field| layout.is_natural(field)) {
            let name = layout.name(field);
            let largest = fields.get(field).iter().copied().fold(0, u64::max);
            let what = || match layout.kind(field) {
                Kind::Number => format!("`{name}`"),
                _ => format!("a number of `{name}`"),
            };
            let first = || Hook::ALL.into_iter().find(|&hook| self.script.has(hook));
            signed(largest, what).map_err(|fault| self.explain(first(), fault))?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn renew_steps(&mut self) {
        self.allowance = self.full_allowance;
    }

    /// Whether the case, which has `len` numbers, is quicker to look up than to answer again.
    #[inline]
    pub(crate) fn was_costly(&self, len: usize) -> bool {
        let steps = self.full_allowance.steps() - self.allowance.steps();
        self.has_used_lua || steps > COSTLY_STEPS + 32 * len as i64
    }

    /// Calls `answer`.
    pub(crate) fn text(&mut self, fields: Fields<'_>, text: &mut Vec<u8>) -> Result<(), CaseError> {
        self.call_on_case(Hook::Answer, fields)?;
        std::mem::swap(text, &mut self.results.text);
        Ok(())
    }

    /// Calls `wins` or `valid`.
    #[inline]
    pub(crate) fn ask(&mut self, hook: Hook, fields: Fields<'_>) -> Result<bool, CaseError> {
        Ok(self.call_on_case(hook, fields)? != 0)
    }

    #[inline]
    pub(crate) fn piles(
        &mut self,
        fields: Fields<'_>,
        piles: &mut Vec<u64>,
    ) -> Result<(), CaseError> {
        self.call_on_case(Hook::Piles, fields)?;
        std::mem::swap(piles, &mut self.results.piles);
        Ok(())
    }

    /// Calls `piles`, for a problem with the key `heap`.
    pub(crate) fn packed_piles(
        &mut self,
        fields: Fields<'_>,
        piles: &mut Vec<i64>,
    ) -> Result<(), CaseError> {
        self.call_on_case(Hook::Piles, fields)?;
        std::mem::swap(piles, &mut self.results.packed_piles);
        Ok(())
    }

    /// Calls `adjust`, and returns the fields as it left them.
    pub(crate) fn adjust(
        &mut self,
        fields: Fields<'_>,
        win: bool,
        random: &mut Random,
    ) -> Result<Vec<Column>, CaseError> {
        self.adjusting = Some((win, random.clone()));
        self.call_on_case(Hook::Adjust, fields)?;
        (_, *random) = self.adjusting.take().expect("it was set above");
        Ok(std::mem::take(&mut self.results.columns))
    }

    /// The XOR of the piles' values, for a script that [gives them](Script::has_values).
    #[inline]
    pub(crate) fn xor(&mut self, piles: &[u64]) -> Result<u64, CaseError> {
        let xor = self.xor_of_numbers(piles);
        xor.map_err(|fault| self.explain(self.script.valuing_hook(), fault))
    }

    /// The number of components in a pile.
    #[inline]
    pub(crate) fn pile_len(&self) -> usize {
        self.script.source.pile_len.unwrap_or(1)
    }

    /// The XOR of the values of piles of any kind.
    pub(crate) fn sum(&mut self, piles: &[Component]) -> Result<u64, CaseError> {
        self.sum_packed(&pack(piles))
    }

    #[inline]
    pub(crate) fn sum_packed(&mut self, piles: &Packed) -> Result<u64, CaseError> {
        let mut piles = split_piles(piles, self.pile_len());
        let xor = piles.try_fold(0, |xor, pile| Ok(xor ^ self.value(pile)?));
        xor.map_err(|fault| self.explain(self.script.valuing_hook(), fault))
    }

    /// The piles that each move leaves, in the order of the calls of `leave`.
    pub(crate) fn moves(&mut self, pile: &[Component]) -> Result<Vec<Vec<Component>>, CaseError> {
        let pile = pack(pile);
        // With its value known, a `grundy` within `moves` finds its own ready.
        let listed = self.value(&pile).and_then(|_| self.list_moves(&pile));
        listed.map_err(|fault| self.explain(Some(Hook::Moves), fault))
    }

    /// The piles whose values a search has found since the last call, each after those that it
    /// reaches.
    pub(crate) fn take_found(&mut self) -> Vec<(Vec<Component>, u64)> {
        self.values.found.replace(Vec::new()).unwrap_or_default()
    }

    /// An error on the line where `hook` is defined.
    pub(crate) fn error_in(&self, hook: Hook, reason: String) -> CaseError {
        self.script.error_in(hook, reason).into()
    }

    #[inline]
    fn call_on_case(&mut self, hook: Hook, fields: Fields<'_>) -> Result<u64, CaseError> {
        if self.values.sharing != Sharing::None {
            self.values.forget();
        }
        let result = self.call(hook, Some(fields), &[]);
        if self.values.sharing == Sharing::SetBetweenUses {
            self.values.forget();
        }
        result.map_err(|fault| self.explain(Some(hook), fault))
    }

    /// Calls `value` or `moves`, with `leave` doing as `leaving` says.
    pub(super) fn call_on_pile(
        &mut self,
        hook: Hook,
        pile: &Packed,
        leaving: Leaving,
    ) -> Outcome<u64> {
        let outer = std::mem::replace(&mut self.values.leaving, leaving);
        self.values.depth += 1;
        let result = self.call(hook, None, pile);
        self.values.depth -= 1;
        self.values.leaving = outer;
        result
    }

    /// Calls a function with the fields of a case, or else with a pile. It returns a boolean or a
    /// value, and leaves any other result in [`Runtime::results`].
    #[inline]
    fn call(&mut self, hook: Hook, fields: Option<Fields<'_>>, pile: &Packed) -> Outcome<u64> {
        let needs_lua = hook.takes_pile() && self.values.has_own_fields;
        if !needs_lua && let Some(result) = self.call_compiled(hook, fields, pile) {
            return result;
        }
        self.has_used_lua = true;
        // A compiled call within the one that gave up may have been cheap.
        self.values.is_cheap = false;
        self.values.has_own_fields |=
            hook.takes_pile() && self.script.code.effects.rule_changes_fields;
        lua::call(self, hook, fields, pile)
    }

    /// Turns a fault into an error. A mistake gets the line on which `hook` is defined.
    #[cold]
    pub(super) fn explain(&self, hook: Option<Hook>, fault: Fault) -> CaseError {
        let script = &self.script;
        let mut error = match fault {
            Fault::Mistake(reason) => {
                let line = hook.and_then(|hook| script.line_of(hook));
                script.source.error(line, reason).into()
            }
            Fault::Case(error) => *error,
            Fault::Interrupted => unreachable!("the search goes on after that"),
        };
        if let CaseError::Script(error) = &mut error
            && script.seems_to_need_heap_key()
        {
            error.reason +=
                "; moves() has several parameters, so name a pile's values with the key `heap`";
        }
        error
    }
}

impl Runtime {
    /// Whether `answer` is a [`Formula`](super::Formula).
    pub(super) fn is_formula(&self) -> bool {
        matches!(self.values.valuer, Valuer::Guess(_))
    }

    /// The script's `random`.
    pub(super) fn random(&mut self, low: i64, high: i64) -> Outcome<i64> {
        let Some((_, random)) = &mut self.adjusting else {
            return Err(Fault::Mistake("only adjust() may call random()".into()));
        };
        if low > high {
            let reason = format!("random({low}, {high}) has nothing to choose from");
            return Err(Fault::Mistake(reason));
        }
        Ok(low.wrapping_add_unsigned(random.within(0..=high.abs_diff(low))))
    }
}

pub(super) fn pack(components: &[Component]) -> Vec<i64> {
    let mut packed = Vec::with_capacity(2 * components.len());
    for component in components {
        component.borrow().pack(&mut packed);
    }
    packed
}

/// Converts a number for a script, and fails if it is too large for Lua. `what` names it in the
/// error.
#[inline]
pub(super) fn signed(number: u64, what: impl Fn() -> String) -> Outcome<i64> {
    number.try_into().map_err(|_| {
        let what = what();
        Fault::Mistake(format!(
            "{what} is {number}, past 2^63-1, the largest integer in Lua"
        ))
    })
}

/// The instances of a pure script, which are kept from one input to the next.
#[derive(Default)]
pub(crate) struct Pool {
    /// The instances that are not in use.
    idle: Mutex<Vec<Instance>>,
}

/// One thread's hold on an instance, which is started only when needed. It goes back to its pool
/// afterward, if there is one.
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
