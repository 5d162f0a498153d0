//! Everything that needs mlua: loading a script, running its functions, and serving their calls.

mod capture;
mod convert;
mod raw;
mod sandbox;

use std::ffi::CString;
use std::sync::{Arc, Mutex};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Value};

use self::capture::Capture;
use self::convert::{describe, natural};
use self::sandbox::{Sandbox, own_chunk, thrown};
use super::bytecode::Prototype;
use super::effects::{FieldSet, Sharing, field_ids, field_set};
use super::instance::Runtime;
use super::snapshot::Snapshot;
use super::source::Outcome;
use super::{Hook, Instance, Script, Source, advice, lock};
use crate::error::ScriptError;
use crate::format::{Fields, Kind, Layout};
use crate::game::component::Packed;

/// The place where an instance's [`Runtime`] waits while Lua runs. A Rust function that Lua calls
/// takes it out.
type Loan = Mutex<Option<Box<Runtime>>>;

/// The `grundy` of a script that has `value`. It recurses in Lua, since calls through Rust can nest
/// only 200 deep: while Lua runs `value`, `ask` gives only what is remembered.
///
/// `value` gets a copy of each list, as it does from Rust, since the pile is still needed as a key.
const RECURSIVE_GRUNDY: &str = "local ask, remember = ...
local value
local function copy(part, ...)
  if type(part) == 'table' then
    local list = {}
    for i = 1, #part do list[i] = part[i] end
    part = list
  end
  if ... then return part, copy(...) end
  return part
end
return function(PILE) return ask(PILE) or remember(value(COPY), PILE) end,
  function(own) value = own end";

/// An instance's Lua, which is started only when a function needs it.
#[derive(Default)]
pub(super) struct Interpreter {
    running: Option<Arc<Running>>,
    /// The fields whose globals already hold the values of the current case.
    shown: FieldSet,
    has_had_case: bool,
    /// Whether Lua is running `value`.
    is_in_value: bool,
}

/// A Lua state that has run the script's top level.
struct Running {
    sandbox: Sandbox,
    hooks: [Option<Function>; Hook::ALL.len()],
    /// The name of each field.
    names: Vec<CString>,
    /// The fields that are one number.
    numbers: FieldSet,
}

impl Interpreter {
    #[inline]
    pub(super) fn begin_case(&mut self) {
        self.shown = 0;
    }
}

/// Runs a script's top level, and returns its code and what it has left behind. The error for an
/// unknown name suggests `names` instead.
pub(super) fn load(
    source: &Source,
    layout: &Layout,
    names: &[&str],
) -> Result<(Prototype, Snapshot), Box<ScriptError>> {
    let sandbox = Sandbox::new(source)?;
    let explain = |error| sandbox.explain_load(&error);
    let capture = Capture::new(&sandbox).map_err(explain)?;
    let main = sandbox.compile(layout).map_err(explain)?;
    let code = Prototype::read(&main.dump(false));
    let is_given = |name: &[u8]| {
        let name = String::from_utf8_lossy(name);
        layout.find(&name).is_ok() || sandbox.env.contains_key(name).unwrap_or(false)
    };
    if let Some((line, reason)) = advice::unknown_name(&code, is_given, names) {
        return Err(source.error(Some(line), reason));
    }
    main.call::<()>(()).map_err(explain)?;
    Ok((code, capture.finish(&sandbox.env).map_err(explain)?))
}

/// Calls a function with the fields of a case, or else with a pile. See `Instance::call`.
pub(super) fn call(
    instance: &mut Instance,
    hook: Hook,
    fields: Option<Fields<'_>>,
    pile: &Packed,
) -> Outcome<u64> {
    let running = match &instance.lua.running {
        Some(running) => running.clone(),
        None => {
            let running = Arc::new(Running::start(&instance.script)?);
            instance.lua.running.insert(running).clone()
        }
    };
    let result = running.call(instance, hook, fields, pile);
    result.map_err(|error| (running.sandbox).explain(&error, instance.script.line_of(hook)))
}

/// Calls `value` on each of `inputs`, or `wins` on each case of plain numbers in them, and passes
/// each result to `take`. It does nothing until a single [`call`] has started Lua and set the
/// fields.
pub(super) fn call_each(
    instance: &mut Instance,
    hook: Hook,
    inputs: &[u64],
    mut take: impl FnMut(u64),
) -> Outcome<()> {
    let is_value = hook == Hook::Value;
    let missing = instance.script.code.effects.fields(hook) & !instance.lua.shown;
    let fit = inputs.iter().all(|&number| number <= i64::MAX as u64);
    let running = match &instance.lua.running {
        Some(running) if fit && !(is_value && missing != 0) => running.clone(),
        _ => return Ok(()),
    };
    let Sandbox { lua, env, loan, .. } = &running.sandbox;
    let Some(function) = &running.hooks[hook as usize] else {
        return Ok(());
    };
    let names = if is_value { &[] } else { &running.names[..] };
    let begin_case = |_: &_| {
        if !is_value && let Some(state) = &mut *lock(loan) {
            state.allowance = state.full_allowance;
        }
    };
    let inputs = &mut inputs.chunks(names.len().max(1)).inspect(begin_case);

    instance.lua.is_in_value = is_value;
    *lock(loan) = instance.0.take();
    let odd = raw::call_each(lua, env, function, names, inputs, &mut take);
    instance.0 = lock(loan).take();
    instance.lua.is_in_value = false;
    let check = |odd: MultiValue| {
        odd.iter()
            .try_for_each(|odd| convert::result(instance, hook, odd, env).map(drop))
    };
    let result = odd.and_then(check);
    result.map_err(|error| (running.sandbox).explain(&error, instance.script.line_of(hook)))
}

impl Running {
    #[cold]
    fn start(script: &Script) -> Result<Running, Box<ScriptError>> {
        let sandbox = Sandbox::new(&script.source)?;
        let layout = &script.code.layout;
        let hooks = Running::run_top_level(&sandbox, script);
        let name = |field| CString::new(layout.name(field).as_str()).expect("a name has no zero");
        let is_number =
            |field| layout.kind(field) == Kind::Number && layout.field_type(field).is_number();
        Ok(Running {
            hooks: hooks.map_err(|error| sandbox.explain_load(&error))?,
            names: layout.ids().map(name).collect(),
            numbers: field_set(layout, is_number),
            sandbox,
        })
    }

    fn run_top_level(
        sandbox: &Sandbox,
        script: &Script,
    ) -> mlua::Result<[Option<Function>; Hook::ALL.len()]> {
        let Sandbox { lua, env, loan, .. } = sandbox;
        let main = sandbox.compile(&script.code.layout)?;
        let mut set_value = None;
        if script.has(Hook::Value) {
            let (pile, copy) = match script.source.pile_len {
                Some(_) => ("...", "copy(...)"),
                None => ("pile", "pile"),
            };
            let given = (env.raw_get::<Value>("grundy")?, remember(lua, loan)?);
            let text = RECURSIVE_GRUNDY.replace("PILE", pile).replace("COPY", copy);
            let (grundy, set): (Function, Function) = own_chunk(lua, &text).call(given)?;
            env.raw_set("grundy", grundy)?;
            set_value = Some(set);
        }
        main.call::<()>(())?;
        let hooks = Hook::ALL.map(|hook| env.raw_get(hook.name()).ok());
        if let Some(set) = set_value {
            set.call::<()>(hooks[Hook::Value as usize].clone())?;
        }
        Ok(hooks)
    }

    fn call(
        &self,
        instance: &mut Instance,
        hook: Hook,
        fields: Option<Fields<'_>>,
        pile: &Packed,
    ) -> mlua::Result<u64> {
        let Sandbox { lua, env, loan, .. } = &self.sandbox;
        let state = &mut **instance;
        let may_change_fields = fields.is_some() && may_change_fields(state);
        if may_change_fields {
            state.lua.shown = 0;
        }
        let missing = state.script.code.effects.fields(hook) & !state.lua.shown;
        // The globals that are numbers are set within the call.
        let mut numbers = [0; FieldSet::BITS as usize];
        let mut set = 0;
        if missing != 0
            && let Some(fields) = fields.or(state.case.get())
        {
            if !std::mem::replace(&mut state.lua.has_had_case, true) {
                env.set_metatable(None)?;
            }
            set = missing & self.numbers;
            for field in field_ids(set) {
                let field_type = fields.layout.field_type(field);
                numbers[field] = field_type.integer(fields.get(field)[0]) as i64;
            }
            for field in field_ids(missing ^ set) {
                let name = fields.layout.name(field);
                env.raw_set(name.as_str(), convert::field(lua, fields, field)?)?;
            }
            state.lua.shown |= missing;
        }
        let globals = &mut field_ids(set).map(|field| (&*self.names[field], numbers[field]));
        let function = self.hooks[hook as usize].as_ref();
        let function = function.ok_or_else(|| mlua::Error::runtime("its top level has changed"))?;
        let mut arguments = convert::arguments(lua, pile)?;
        if let (Hook::Adjust, &Some((win, _))) = (hook, &state.adjusting) {
            arguments.push_back(Value::Boolean(win));
        }

        let was_in_value = std::mem::replace(&mut state.lua.is_in_value, hook == Hook::Value);
        *lock(loan) = instance.0.take();
        let result = raw::call(lua, env, globals, function, arguments);
        instance.0 = lock(loan).take();
        instance.lua.is_in_value = was_in_value;
        if may_change_fields {
            instance.lua.shown = 0;
        }
        convert::result(instance, hook, &result?, env)
    }
}

/// Whether the fields' globals may differ from the case, once a function has run.
fn may_change_fields(state: &Runtime) -> bool {
    state.script.code.effects.changes_fields || state.adjusting.is_some()
}

/// The script's `grundy`.
fn grundy(lua: &Lua, loan: &Arc<Loan>) -> mlua::Result<Function> {
    lend(lua, loan, |instance, mut values: MultiValue| {
        if instance.script.source.pile_len.is_none() {
            values.resize(1, Value::Nil);
        }
        with_packed(instance, &values, |instance, pile| {
            if instance.lua.is_in_value && values.len() == instance.pile_len() {
                return Ok(instance.values.recall(pile).map(u64::cast_signed));
            } else if instance.values.depth > 0 {
                return instance.grundy(pile).map(Some).map_err(thrown);
            }
            let value =
                with_input_fields(instance, |instance| instance.grundy(pile).map_err(thrown));
            if instance.values.sharing == Sharing::SetBetweenUses {
                instance.values.forget();
            }
            value.map(Some)
        })
    })
}

/// Checks a result of `value` that Lua has found for itself, and remembers it.
fn remember(lua: &Lua, loan: &Arc<Loan>) -> mlua::Result<Function> {
    lend(lua, loan, |instance, (value, pile): (Value, MultiValue)| {
        let value = natural(&value, || "the result of value()".into())?;
        with_packed(instance, &pile, |instance, pile| {
            instance.values.remember(pile, value);
            Ok(value)
        })
    })
}

/// The script's `leave`.
fn leave(lua: &Lua, loan: &Arc<Loan>) -> mlua::Result<Function> {
    let general = lend(lua, loan, |instance, values: MultiValue| {
        with_packed(instance, &values, |instance, piles| {
            instance.leave(piles).map_err(thrown)
        })
    })?;
    raw::leave(lua, loan, general)
}

/// The script's `random`.
fn random(lua: &Lua, loan: &Arc<Loan>) -> mlua::Result<Function> {
    lend(lua, loan, |instance, ends: (Value, Value)| match ends {
        (Value::Integer(low), Value::Integer(high)) => instance.random(low, high).map_err(thrown),
        (low, high) => Err(mlua::Error::runtime(format!(
            "random() takes two integers, not {} and {}",
            describe(&low),
            describe(&high)
        ))),
    })
}

/// Wraps `body` as a Lua function that has the instance to itself while it runs.
fn lend<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    loan: &Arc<Loan>,
    body: impl Fn(&mut Instance, A) -> mlua::Result<R> + Send + 'static,
) -> mlua::Result<Function> {
    let loan = loan.clone();
    lua.create_function(move |_, arguments| {
        let refusal = "grundy(), leave() and random() work only inside the script's functions";
        let state = lock(&loan)
            .take()
            .ok_or_else(|| mlua::Error::runtime(refusal))?;
        let mut instance = Instance(Some(state));
        let result = body(&mut instance, arguments);
        *lock(&loan) = instance.0;
        result
    })
}

#[inline]
fn with_packed<T>(
    instance: &mut Instance,
    values: &MultiValue,
    work: impl FnOnce(&mut Instance, &Packed) -> mlua::Result<T>,
) -> mlua::Result<T> {
    let mut packed = instance.values.spares.pop().unwrap_or_default();
    packed.clear();
    for value in values {
        convert::pack(value, &instance.script.source, &mut packed)?;
    }
    let result = work(instance, &packed);
    instance.values.spares.push(packed);
    result
}

/// Runs `work` so that `value` and `moves` see the fields as the input has them, whatever the caller
/// has done to its globals, and the caller sees none of what they do.
fn with_input_fields<T>(
    instance: &mut Instance,
    work: impl FnOnce(&mut Instance) -> mlua::Result<T>,
) -> mlua::Result<T> {
    let fields = instance.values.key_fields;
    if fields == 0 || !may_change_fields(instance) {
        return work(instance);
    }
    let running = instance.lua.running.clone().expect("Lua has called this");
    let env = &running.sandbox.env;
    let names = || field_ids(fields).map(|field| &*running.names[field]);
    let own: Vec<Value> = names()
        .map(|name| env.raw_get(name))
        .collect::<Result<_, _>>()?;
    instance.lua.shown = 0;
    let result = work(instance)?;
    names()
        .zip(own)
        .try_for_each(|(name, value)| env.raw_set(name, value))?;
    Ok(result)
}
