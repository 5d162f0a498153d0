//! All that needs mlua: loading a script, and running any of its functions.

mod callbacks;
mod capture;
mod convert;
mod raw;
mod sandbox;

use std::ffi::CString;
use std::sync::{Arc, Mutex};

use mlua::{Function, Value};

use self::capture::Capture;
use self::sandbox::Sandbox;
use super::bytecode::Prototype;
use super::effects::FieldSet;
use super::instance::State;
use super::snapshot::Snapshot;
use super::source::Outcome;
use super::{Hook, Instance, Script, Source, advice, lock};
use crate::bits::ones;
use crate::error::ScriptError;
use crate::format::{FieldId, Fields, Kind, Layout};
use crate::game::component::Packed;

/// Where an instance's state is while Lua runs. A function of Rust's that Lua calls takes it out.
type Loan = Mutex<Option<Box<State>>>;

/// The `grundy` of a script that has `value`. It recurses in Lua, since calls through Rust can nest
/// only 200 deep: while Lua runs `value`, `ask` gives only what is remembered.
const RECURSIVE_GRUNDY: &str = "local ask, remember = ...
local value
return function(HEAP) return ask(HEAP) or remember(value(HEAP), HEAP) end,
  function(own) value = own end";

/// An instance's Lua, which is started only when a function needs it.
#[derive(Default)]
pub(super) struct Interpreter {
    running: Option<Arc<Running>>,
    /// The fields whose globals are as the current case has them.
    shown: FieldSet,
    has_had_case: bool,
    /// Whether Lua is running `value`.
    is_in_value: bool,
}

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

/// Runs a script's top level. Returns the code of that, and what it has left. `names` are those that
/// the message for an unknown name offers.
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

/// Calls a function with the fields of a case, or else with a heap. See `Instance::call`.
pub(super) fn call(
    instance: &mut Instance,
    hook: Hook,
    fields: Option<Fields<'_>>,
    heap: &Packed,
) -> Outcome<u64> {
    let running = match &instance.lua.running {
        Some(running) => running.clone(),
        None => {
            let running = Arc::new(Running::start(&instance.script)?);
            instance.lua.running.insert(running).clone()
        }
    };
    let result = running.call(instance, hook, fields, heap);
    result.map_err(|error| {
        running
            .sandbox
            .explain(&error, instance.script.line_of(hook))
    })
}

impl Running {
    #[cold]
    fn start(script: &Script) -> Result<Running, Box<ScriptError>> {
        let sandbox = Sandbox::new(&script.source)?;
        let layout = &script.code.layout;
        let hooks = Running::run_top_level(&sandbox, script);
        let name = |field| CString::new(layout.name(field).as_str()).expect("a name has no zero");
        let is_number = |&field: &FieldId| {
            layout.kind(field) == Kind::Number && layout.field_type(field).is_number()
        };
        Ok(Running {
            hooks: hooks.map_err(|error| sandbox.explain_load(&error))?,
            names: layout.ids().map(name).collect(),
            numbers: layout
                .ids()
                .filter(is_number)
                .fold(0, |set, field| set | 1 << field),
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
            let parameters = script.source.heap_len.map_or("heap", |_| "...");
            let given = (
                env.raw_get::<Value>("grundy")?,
                callbacks::remember(lua, loan)?,
            );
            let text = RECURSIVE_GRUNDY.replace("HEAP", parameters);
            let (grundy, set): (Function, Function) = sandbox.run_own(&text, given)?;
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
        heap: &Packed,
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
            for field in ids(set) {
                numbers[field] = fields
                    .layout
                    .field_type(field)
                    .integer(fields.get(field)[0]) as i64;
            }
            for field in ids(missing ^ set) {
                let name = fields.layout.name(field);
                env.raw_set(name.as_str(), convert::field(lua, fields, field)?)?;
            }
            state.lua.shown |= missing;
        }
        let globals = &mut ids(set).map(|field| (&*self.names[field], numbers[field]));
        let function = self.hooks[hook as usize].as_ref();
        let function = function.ok_or_else(|| mlua::Error::runtime("its top level has changed"))?;
        let mut arguments = convert::arguments(lua, heap)?;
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
fn may_change_fields(state: &State) -> bool {
    state.script.code.effects.changes_fields || state.adjusting.is_some()
}

fn ids(fields: FieldSet) -> impl Iterator<Item = FieldId> {
    ones(fields.into()).map(|field| field as FieldId)
}
