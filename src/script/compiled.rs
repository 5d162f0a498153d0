//! Runs a script's compiled functions. It loads the machine's fields and arguments, and handles the
//! calls that the machine cannot make itself.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::compile::{Argument, Refusal, Signature, compile};
use super::effects::{Sharing, field_ids};
use super::instance::Runtime;
use super::machine::{Exit, Machine};
use super::memory::Memory;
use super::program::{Function, Kind, Program, Register, TRUE};
use super::source::{Fault, Outcome};
use super::{Claim, Hook, Instance, Script, lock, lua};
use crate::error::CaseError;
use crate::format::{self, Column, FieldId, FieldType, Fields, Item, MAX_CASE_LEN};
use crate::game::component::{ComponentRef, Packed, unpack};
use crate::text::plural;

/// The divisor of the cap on memory for compiled code, which may use that much for its lists, and
/// as much for its text. Beyond that Lua takes over, since it can collect garbage.
const MEMORY_SHARE: u64 = 4;
/// The depth to which `value` may recurse through `grundy` on Rust's stack. Lua takes over from
/// there.
const MAX_DEPTH: usize = 64;

/// The programs that have been made of a script. Every copy of the script shares them.
#[derive(Debug, Default)]
pub(super) struct Programs {
    all: Mutex<BTreeMap<Signature, Result<Arc<Program>, Refusal>>>,
    /// How many calls of each [`Hook`] were handed back to Lua.
    handed_back: [AtomicU64; Hook::ALL.len()],
}

/// An instance's machines, one for each signature that it has met.
#[derive(Default)]
pub(super) struct Machines {
    /// Each signature, its machine if it compiles, and the case whose fields that machine has
    /// loaded.
    all: Vec<(Signature, Option<Box<Machine>>, u64)>,
    /// The number of the current case.
    pub(super) case: u64,
}

impl Script {
    fn program(&self, signature: Signature) -> Result<Arc<Program>, Refusal> {
        let mut all = lock(&self.code.programs.all);
        let make = || compile(&self.code, signature).map(Arc::new);
        all.entry(signature).or_insert_with(make).clone()
    }

    /// The signature for a call with these arguments.
    #[inline]
    fn signature(&self, hook: Hook, given: impl IntoIterator<Item = Argument>) -> Signature {
        let given = given.into_iter().zip((0..u64::BITS).step_by(8));
        let arguments = given.fold(0, |all, (own, shift)| all | (own as u64) << shift);
        let pile_len = self.source.pile_len.map(|len| len as u8);
        Signature {
            hook,
            pile_len,
            arguments,
        }
    }

    /// A line for each function, which says that it is compiled or what keeps it in Lua.
    pub(crate) fn describe_functions(&self) -> Vec<String> {
        let hooks = Hook::ALL.into_iter().filter(|&hook| self.has(hook));
        hooks
            .map(|hook| format!("{}() {}", hook.name(), self.describe(hook)))
            .collect()
    }

    fn describe(&self, hook: Hook) -> String {
        let programs = &self.code.programs;
        let mut met: Vec<_> = lock(&programs.all).keys().copied().collect();
        met.retain(|signature| signature.hook == hook);
        if met.is_empty() && hook.takes_pile() && self.source.pile_len.is_some() {
            // Only a call shows whether a pile's parts are numbers, strings or lists.
            return "was not called".into();
        } else if met.is_empty() {
            met.push(self.signature(hook, hook.takes_pile().then_some(Argument::Integer)));
        }
        if let Some(Refusal { line, reason }) =
            met.into_iter().find_map(|own| self.program(own).err())
        {
            let place = self.source.error(line, format!("it {reason}"));
            return format!("runs in Lua: {place}");
        }
        match programs.handed_back[hook as usize].load(Relaxed) {
            0 => "is compiled".into(),
            calls => format!("is compiled, but Lua ran {} again", plural(calls, "call")),
        }
    }
}

impl Runtime {
    /// The index of the machine for a signature, if that compiles.
    #[inline]
    fn find_machine(&mut self, signature: Signature) -> Option<usize> {
        let all = &self.machines.all;
        let index = all.iter().position(|(own, ..)| *own == signature);
        let index = index.unwrap_or_else(|| self.add_machine(signature));
        self.machines.all[index].1.is_some().then_some(index)
    }

    #[cold]
    fn add_machine(&mut self, signature: Signature) -> usize {
        let script = &self.script;
        let bytes = usize::try_from(script.source.caps.memory / MEMORY_SHARE).unwrap_or(usize::MAX);
        let program = script.source.may_compile.then(|| script.program(signature));
        let machine = program
            .and_then(Result::ok)
            .map(|own| Machine::new(own, bytes).into());
        self.machines.all.push((signature, machine, u64::MAX));
        self.machines.all.len() - 1
    }

    /// Loads a machine's fields and arguments.
    #[inline]
    fn start(
        &mut self,
        index: usize,
        fields: Option<Fields<'_>>,
        pile: &Packed,
    ) -> Option<&mut Machine> {
        let (_, machine, loaded_case) = &mut self.machines.all[index];
        let machine = machine.as_deref_mut()?;
        if let Some(fields) = fields {
            load_fields(machine, fields)?;
        } else if machine.program.fields == 0 || *loaded_case == self.machines.case {
            machine.memory.release();
        } else {
            load_fields(machine, self.case.get()?)?;
            machine.memory.freeze();
            *loaded_case = self.machines.case;
        }
        let first = self.script.code.layout.ids().len();
        for (register, component) in (first..).zip(unpack(pile)) {
            machine.registers.0[register] = match component {
                ComponentRef::Number(number) => number,
                ComponentRef::Text(text) => machine.memory.text_of(text)?,
                ComponentRef::List(items) if items.iter().any(|&item| item <= TRUE) => return None,
                ComponentRef::List(items) => machine.memory.list_of(items)?,
            };
        }
        Some(machine)
    }

    /// Calls `value` on many piles of one number, or `wins` or `piles` on many cases of plain
    /// numbers. It stops at the first call that is costly or needs help, and returns how many it
    /// made.
    #[inline]
    pub(super) fn call_each(
        &mut self,
        hook: Hook,
        inputs: &[u64],
        take: impl FnMut(i64, &Memory) -> Option<()>,
    ) -> usize {
        let fields = self.script.code.layout.ids().len();
        let (argument, place) = match hook {
            Hook::Value => (Argument::Integer, (fields as Register, 1)),
            _ => (Argument::Absent, (0, fields)),
        };
        let Some(index) = self.find_machine(self.script.signature(hook, [argument])) else {
            return 0;
        };
        if hook == Hook::Value && self.start(index, None, &[]).is_none() {
            return 0;
        }
        let max_steps = (self.script.source.caps.steps / 2) as i64;
        let (grid, _) = self.values.shortcut();
        self.machines
            .get(index)
            .run_each(inputs, place, grid, max_steps, take)
    }

    /// Whether a function that takes no argument, or one number, stays in Lua.
    pub(super) fn stays_in_lua(&mut self, hook: Hook) -> bool {
        let argument = hook.takes_pile().then_some(Argument::Integer);
        self.find_machine(self.script.signature(hook, argument))
            .is_none()
    }

    /// Puts what a function has returned in [`Runtime::results`].
    #[inline]
    fn take_results(&mut self, index: usize, hook: Hook, call: usize) -> Option<()> {
        let is_formula = self.is_formula();
        let machine = &*self.machines.get(index);
        let (memory, mut values) = (&machine.memory, machine.arguments(call));
        let results = &mut self.results;
        let source = &self.script.source;
        if hook == Hook::Adjust {
            let layout = &self.script.code.layout;
            let mut bytes = source.caps.memory;
            results.columns = vec![Column::default(); layout.ids().len()];
            for ((field, value), column) in layout.ids().zip(values).zip(&mut results.columns) {
                let kind = layout.kind(field);
                let depth = usize::from(kind.is_list()) + usize::from(kind.is_repeated());
                let field_type = layout.field_type(field);
                add_items(memory, value, depth, field_type, column, &mut bytes)?;
            }
            return Some(());
        }
        match (hook, values.next()?, source.pile_len) {
            (Hook::Answer, (kind, value), _) if is_formula => {
                results.claim = Some(match *kind {
                    Kind::Boolean(wins) => Claim::Wins(wins),
                    Kind::Integer => Claim::Integer(value),
                    Kind::Float => Claim::Float(f64::from_bits(value as u64)),
                    _ => return None,
                });
            }
            (Hook::Answer, (Kind::Text, text), _) => {
                memory.text(text).clone_into(&mut results.text)
            }
            (Hook::Answer, (Kind::Integer, number), _) => results.set_number(number),
            (Hook::Piles, (Kind::List(kind), list), Some(len)) => {
                results.packed_piles.clear();
                for pile in memory.sequence(list)? {
                    let (kind, parts) = match &**kind {
                        Kind::List(kind) => (&**kind, memory.sequence(*pile)?),
                        only => (only, std::slice::from_ref(pile)),
                    };
                    let parts = (parts.len() == len).then_some(parts)?.iter();
                    let parts = parts.map(|&part| (kind, part));
                    pack(memory, parts, source.caps.memory, &mut results.packed_piles)?;
                }
            }
            _ => return None,
        }
        Some(())
    }
}

impl Machines {
    #[inline]
    fn get(&mut self, index: usize) -> &mut Machine {
        self.all[index].1.as_mut().expect("it compiles")
    }
}

impl Instance {
    /// Finds who wins each of many cases whose fields are single non-negative numbers. It calls
    /// `wins`, or else plays Nim on the result of `piles`. It passes each winner to `take`, and
    /// stops at a case that needs the general path.
    #[inline]
    pub(crate) fn wins_each(
        &mut self,
        cases: &[u64],
        mut take: impl FnMut(bool),
    ) -> Result<(), CaseError> {
        let has_wins = self.script.has(Hook::Wins);
        if self.values.needs_case || self.values.sharing != Sharing::None {
            return Ok(());
        } else if has_wins && self.stays_in_lua(Hook::Wins) {
            let result = lua::call_each(self, Hook::Wins, cases, |result| take(result != 0));
            return result.map_err(|fault| self.explain(Some(Hook::Wins), fault));
        }
        let hook = if has_wins { Hook::Wins } else { Hook::Piles };
        self.call_each(hook, cases, |mut result, memory| {
            if !has_wins {
                result = piles(memory, result)?
                    .iter()
                    .fold(0, |xor, pile| xor ^ pile) as i64;
            }
            take(result != 0);
            Some(())
        });
        Ok(())
    }

    /// Runs a call as [`Instance::call`] does. If Lua must run it instead, this returns `None` and
    /// leaves no trace.
    #[inline]
    pub(super) fn call_compiled(
        &mut self,
        hook: Hook,
        fields: Option<Fields<'_>>,
        pile: &Packed,
    ) -> Option<Outcome<u64>> {
        let argument = |component| match component {
            ComponentRef::Number(_) => Argument::Integer,
            ComponentRef::Text(_) => Argument::Text,
            ComponentRef::List(_) => Argument::List,
        };
        let mut signature = self.script.signature(hook, unpack(pile).map(argument));
        if let (Hook::Adjust, Some((win, _))) = (hook, &self.adjusting) {
            signature.arguments = [Argument::False, Argument::True][usize::from(*win)] as u64;
        }
        if self.values.depth > MAX_DEPTH {
            return None;
        }
        let index = self.find_machine(signature)?;
        let before = (self.allowance, self.adjusting.clone());
        let listed = (self.values.listed.0.len(), self.values.listed.1);
        let result = self.drive(index, hook, fields, pile);
        if !matches!(result, Some(Ok(_))) && self.values.depth <= 1 {
            self.machines.get(index).unwind();
        }
        if result.is_none() {
            self.script.code.programs.handed_back[hook as usize].fetch_add(1, Relaxed);
            (self.allowance, self.adjusting) = before;
            self.values.listed.0.truncate(listed.0);
            self.values.listed.1 = listed.1;
        }
        result
    }

    /// Runs the machine until the call ends, and renews its fuel and serves its calls on the way.
    #[inline]
    fn drive(
        &mut self,
        index: usize,
        hook: Hook,
        fields: Option<Fields<'_>>,
        pile: &Packed,
    ) -> Option<Outcome<u64>> {
        self.start(index, fields, pile)?;
        let mut at = 0;
        loop {
            let state = &mut **self;
            let (grid, mex) = state.values.shortcut();
            let machine = state.machines.get(index);
            let served = match machine.run(at, grid, mex, &mut state.allowance.fuel) {
                Exit::Finished(list) if hook == Hook::Piles => {
                    piles(&machine.memory, list)?.clone_into(&mut state.results.piles);
                    return Some(Ok(0));
                }
                Exit::Finished(result) => return Some(Ok(result.try_into().ok()?)),
                Exit::GaveUp => return None,
                Exit::OutOfFuel(next) => {
                    at = next;
                    state.allowance.check(&state.script.source)
                }
                Exit::Stopped(to, call, next) => {
                    at = next;
                    if machine.program.calls[usize::from(call)].function == Function::Results {
                        return state.take_results(index, hook, call.into()).map(|()| Ok(0));
                    }
                    let result = self.serve(index, hook, call.into())?;
                    result.map(|result| self.machines.get(index).registers[to] = result)
                }
            };
            match served {
                Ok(()) => {}
                // Lua will make the same mistake, and knows its line.
                Err(Fault::Mistake(_)) => return None,
                Err(fault) => return Some(Err(fault)),
            }
        }
    }

    /// Runs `leave`, `grundy` or `random` for the machine.
    #[inline]
    fn serve(&mut self, index: usize, hook: Hook, call: usize) -> Option<Outcome<i64>> {
        let state = &mut **self;
        let machine = &*state.machines.get(index);
        let function = machine.program.calls[call].function;
        let (memory, mut parts) = (&machine.memory, machine.arguments(call));
        if function == Function::Random {
            let ((_, low), (_, high)) = (parts.next()?, parts.next()?);
            drop(parts);
            return Some(state.random(low, high));
        }
        let mut packed = state.values.spares.pop().unwrap_or_default();
        packed.clear();
        pack(memory, parts, state.script.source.caps.memory, &mut packed)?;
        // It is a step of its own, so that the clock is looked at even where no loop is.
        state.allowance.fuel -= 1 + packed.len() as i64 / 32;
        let result = if state.allowance.fuel < 0
            && let Err(fault) = state.allowance.check(&state.script.source)
        {
            Err(fault)
        } else if function == Function::Leave {
            state.leave(&packed).map(|()| 0)
        } else if hook.takes_pile() {
            let suspended = state.machines.get(index).suspend();
            let value = self.grundy(&packed);
            self.machines.get(index).resume(suspended);
            value
        } else {
            self.grundy(&packed)
        };
        self.values.spares.push(packed);
        Some(result)
    }
}

/// The items of a list of non-negative numbers, such as `piles` returns without the key `heap`.
#[inline]
fn piles(memory: &Memory, list: i64) -> Option<&[u64]> {
    let piles = memory.sequence(list)?;
    let are_fine = piles.iter().fold(0, |any, pile| any | pile) >= 0;
    (are_fine && piles.len() as u64 <= MAX_CASE_LEN).then(|| bytemuck::cast_slice(piles))
}

#[inline]
fn load_fields(machine: &mut Machine, fields: Fields<'_>) -> Option<()> {
    let memory = &mut machine.memory;
    memory.clear();
    let (used, naturals) = (machine.program.fields, machine.program.naturals);
    for field in field_ids(used & naturals) {
        machine.registers.0[field] = *fields.get(field).first()? as i64;
    }
    for field in field_ids(used & !naturals) {
        machine.registers.0[field] = load_field(memory, fields, field)?;
    }
    Some(())
}

#[inline(never)]
fn load_field(memory: &mut Memory, fields: Fields<'_>, field: FieldId) -> Option<i64> {
    let (numbers, layout) = (fields.get(field), fields.layout);
    let (kind, field_type) = (layout.kind(field), layout.field_type(field));
    let mut words = field_type.alphabet().map(|_| fields.items(field));
    let mut item = |memory: &mut Memory, number: u64| {
        let word = words.as_mut().and_then(Iterator::next);
        match word.unwrap_or_else(|| field_type.decode(number, &mut &[][..])) {
            Item::Text(text) => memory.text_of(text),
            Item::Integer(number) => Some(number as i64),
        }
    };
    if kind == format::Kind::Number {
        return item(memory, numbers[0]);
    }
    let mut load_list = |memory: &mut Memory, numbers: &[u64]| {
        let list = memory.list_of(bytemuck::cast_slice(numbers))?;
        if layout.is_natural(field) {
            return Some(list);
        }
        for (index, &number) in (1..).zip(numbers) {
            let cell = item(memory, number).filter(|&cell| cell > TRUE)?;
            memory.set(list, index, cell)?;
        }
        Some(list)
    };
    if kind != format::Kind::Rows {
        return load_list(memory, numbers);
    }
    let rows = memory.new_list()?;
    for (index, row) in (1..).zip(fields.rows(field)) {
        let row = load_list(memory, row)?;
        memory.set(rows, index, row)?;
    }
    Some(rows)
}

/// Appends the components of piles to `packed`, which may take up to `max_bytes`.
#[inline]
fn pack<'a>(
    memory: &Memory,
    parts: impl Iterator<Item = (&'a Kind, i64)>,
    max_bytes: u64,
    packed: &mut Vec<i64>,
) -> Option<()> {
    for (kind, value) in parts {
        let component = match kind {
            Kind::Integer => ComponentRef::Number(value),
            Kind::Text => ComponentRef::Text(memory.text(value)),
            Kind::List(kind) if **kind == Kind::Integer => {
                ComponentRef::List(memory.sequence(value)?)
            }
            _ => return None,
        };
        component.pack(packed);
        if size_of_val(&packed[..]) as u64 > max_bytes {
            return None;
        }
    }
    Some(())
}

/// Appends the items that `adjust` has left in a field, whose lists are nested `depth` deep. It
/// subtracts their size from `bytes`, and fails if that runs out.
fn add_items(
    memory: &Memory,
    (kind, value): (&Kind, i64),
    depth: usize,
    field_type: &FieldType,
    column: &mut Column,
    bytes: &mut u64,
) -> Option<()> {
    let (item, len) = match (kind, depth) {
        (Kind::Integer, 0) => (Item::Integer(value.into()), 0),
        (Kind::Text, 0) => (Item::Text(memory.text(value)), memory.text(value).len()),
        (Kind::List(kind), 1) if **kind == Kind::Integer && *field_type == FieldType::Natural => {
            let numbers = piles(memory, value)?;
            *bytes = bytes.checked_sub(size_of_val(numbers) as u64)?;
            column.numbers.extend_from_slice(numbers);
            return Some(());
        }
        (Kind::List(kind), 1..) => {
            let mut items = memory.sequence(value)?.iter();
            return items.try_for_each(|&item| {
                add_items(memory, (kind, item), depth - 1, field_type, column, bytes)
            });
        }
        _ => return None,
    };
    *bytes = bytes.checked_sub((size_of::<u64>() + len) as u64)?;
    column.push(field_type, item)
}
