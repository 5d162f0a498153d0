//! The functions of Rust's that a script calls: `grundy`, `leave` and `random`.

use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Value};

use super::convert::{self, describe, natural};
use super::sandbox::thrown;
use super::{Loan, ids, lock, may_change_fields, raw};
use crate::game::component::Packed;
use crate::script::Instance;
use crate::script::effects::Sharing;

pub(super) fn grundy(lua: &Lua, loan: &Arc<Loan>) -> mlua::Result<Function> {
    lend(lua, loan, |instance, mut values: MultiValue| {
        if instance.script.source.heap_len.is_none() {
            values.resize(1, Value::Nil);
        }
        with_packed(instance, &values, |instance, heap| {
            if instance.lua.is_in_value && values.len() == instance.heap_len() {
                return Ok(instance.values.recall(heap).map(u64::cast_signed));
            } else if instance.values.depth > 0 {
                return instance.grundy(heap).map(Some).map_err(thrown);
            }
            let value =
                with_input_fields(instance, |instance| instance.grundy(heap).map_err(thrown));
            if instance.values.sharing == Sharing::SetBetweenUses {
                instance.values.forget();
            }
            value.map(Some)
        })
    })
}

/// Checks a result of `value` that Lua has found for itself, and remembers it.
pub(super) fn remember(lua: &Lua, loan: &Arc<Loan>) -> mlua::Result<Function> {
    lend(lua, loan, |instance, (value, heap): (Value, MultiValue)| {
        let value = natural(&value, || "the result of value()".into())?;
        with_packed(instance, &heap, |instance, heap| {
            instance.values.remember(heap, value);
            Ok(value)
        })
    })
}

pub(super) fn leave(lua: &Lua, loan: &Arc<Loan>) -> mlua::Result<Function> {
    let general = lend(lua, loan, |instance, values: MultiValue| {
        with_packed(instance, &values, |instance, heaps| {
            instance.leave(heaps).map_err(thrown)
        })
    })?;
    raw::leave(lua, loan, general)
}

pub(super) fn random(lua: &Lua, loan: &Arc<Loan>) -> mlua::Result<Function> {
    lend(lua, loan, |instance, ends: (Value, Value)| match ends {
        (Value::Integer(low), Value::Integer(high)) => instance.random(low, high).map_err(thrown),
        (low, high) => Err(mlua::Error::runtime(format!(
            "random() takes two integers, not {} and {}",
            describe(&low),
            describe(&high)
        ))),
    })
}

/// A function for Lua that has the instance to itself while it runs.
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
    let script = &instance.script;
    let fields = script
        .valuing_hook()
        .map_or(0, |hook| script.code.effects.fields(hook));
    if fields == 0 || !may_change_fields(instance) {
        return work(instance);
    }
    let running = instance.lua.running.clone().expect("Lua has called this");
    let env = &running.sandbox.env;
    let names = || ids(fields).map(|field| &*running.names[field]);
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
