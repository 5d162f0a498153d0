//! Converts fields, piles and results between Rust and Lua.
//!
//! Lua shares a string or a list among all its holders, but a copy outside Lua is not shared. So
//! whatever is copied out counts against the script's cap on memory.

use mlua::{Lua, MultiValue, Table, Value};

use super::raw;
use super::sandbox::thrown;
use crate::error::CaseError;
use crate::format::{Column, FieldId, FieldType, Fields, Item, Kind, Layout, MAX_CASE_LEN};
use crate::game::component::{ComponentRef, Packed, unpack};
use crate::script::instance::Runtime;
use crate::script::values::wrong_count;
use crate::script::{Claim, Hook, Source};

/// A field as a script sees it.
pub(super) fn field(lua: &Lua, fields: Fields<'_>, field: FieldId) -> mlua::Result<Value> {
    if !fields.layout.is_natural(field) {
        return shape(lua, fields, field, fields.items(field));
    }
    let items = fields
        .get(field)
        .iter()
        .map(|&number| Item::Integer(number.into()));
    shape(lua, fields, field, items)
}

fn shape<'a>(
    lua: &Lua,
    fields: Fields<'_>,
    field: FieldId,
    mut items: impl Iterator<Item = Item<'a>>,
) -> mlua::Result<Value> {
    let kind = fields.layout.kind(field);
    if kind == Kind::Number {
        return match items.next().expect("the field has an item") {
            Item::Integer(number) => Ok(Value::Integer(number as i64)),
            Item::Text(text) => lua.create_string(text).map(Value::String),
        };
    } else if kind != Kind::Rows {
        return raw::list(lua, fields.get(field).len(), &mut items).map(Value::Table);
    }
    let rows = lua.create_table_with_capacity(fields.rows(field).len(), 0)?;
    for (index, row) in (1..).zip(fields.rows(field)) {
        rows.raw_seti(index, raw::list(lua, row.len(), &mut items)?)?;
    }
    Ok(Value::Table(rows))
}

/// The components of a pile, as the arguments of a call.
pub(super) fn arguments(lua: &Lua, pile: &Packed) -> mlua::Result<MultiValue> {
    let value = |component| match component {
        ComponentRef::Number(number) => Ok(Value::Integer(number)),
        ComponentRef::Text(text) => lua.create_string(text).map(Value::String),
        ComponentRef::List(numbers) => {
            let mut items = numbers.iter().map(|&number| Item::Integer(number.into()));
            raw::list(lua, numbers.len(), &mut items).map(Value::Table)
        }
    };
    unpack(pile).map(value).collect()
}

/// Adds one component of a pile.
#[inline]
pub(super) fn pack(value: &Value, source: &Source, packed: &mut Vec<i64>) -> mlua::Result<()> {
    match value {
        Value::Table(_) if source.pile_len.is_none() => {
            return Err(mlua::Error::runtime(
                "a pile must be an integer from 0, not a table; for a move that splits a pile, pass both parts, as in leave(a, b)",
            ));
        }
        _ if source.pile_len.is_none() => {
            ComponentRef::Number(natural(value, || "a pile".into())? as i64).pack(packed);
        }
        &Value::Integer(number) => ComponentRef::Number(number).pack(packed),
        Value::String(text) => ComponentRef::Text(&text.as_bytes()).pack(packed),
        Value::Table(list) => {
            let mut items = Vec::new();
            read_list(list, &mut items, |_, item| {
                let refusal = || refuse("a list in a pile must hold integers", item);
                item.as_integer().ok_or_else(refusal)
            })?;
            ComponentRef::List(&items).pack(packed);
        }
        _ => {
            let rule = "each value of a pile must be an integer, a string or a list of integers";
            return Err(refuse(rule, value));
        }
    }
    check_size(size_of_val(&packed[..]), source)
}

/// Checks what a function has returned. See `Instance::call`.
pub(super) fn result(
    state: &mut Runtime,
    hook: Hook,
    value: &Value,
    env: &Table,
) -> mlua::Result<u64> {
    let wrong =
        |expected: &str| refuse(&format!("{}() must return {expected}", hook.name()), value);
    let is_formula = state.is_formula();
    let (script, results) = (&state.script, &mut state.results);
    match (hook, value) {
        (Hook::Wins | Hook::Valid, &Value::Boolean(truth)) => return Ok(truth.into()),
        (Hook::Wins | Hook::Valid, _) => return Err(wrong("true or false")),
        (Hook::Value, _) => return natural(value, || "the result of value()".into()),
        (Hook::Moves, Value::Table(_)) => {
            return Err(mlua::Error::runtime(
                "moves() must call leave(...) for each move; a list that it returns is not used",
            ));
        }
        (Hook::Moves, _) => {}
        (Hook::Answer, _) if is_formula => {
            results.claim = Some(match *value {
                Value::Boolean(wins) => Claim::Wins(wins),
                Value::Integer(number) => Claim::Integer(number),
                Value::Number(number) => Claim::Float(number),
                _ => return Err(refuse("it must give a number or a boolean", value)),
            });
        }
        (Hook::Answer, Value::String(text)) => text.as_bytes()[..].clone_into(&mut results.text),
        (Hook::Answer, &Value::Integer(number)) => results.set_number(number),
        (Hook::Answer, _) => return Err(wrong("a string or an integer")),
        (Hook::Piles, _) => match script.source.pile_len {
            Some(len) => read_packed_piles(value, len, &script.source, &mut results.packed_piles)?,
            None => {
                results.piles.clear();
                read_naturals(value, "the result of piles()", &mut results.piles)?;
            }
        },
        (Hook::Adjust, _) => {
            let layout = &script.code.layout;
            let column = |field| read_field(env, layout, field, &script.source);
            results.columns = layout.ids().map(column).collect::<Result<_, _>>()?;
        }
    }
    Ok(0)
}

/// Reads what `piles` has returned: each pile as a list of its values, or else as its only one.
fn read_packed_piles(
    piles: &Value,
    len: usize,
    source: &Source,
    packed: &mut Vec<i64>,
) -> mlua::Result<()> {
    packed.clear();
    let piles = table(piles, "the result of piles()")?;
    read_list(piles, &mut Vec::new(), |_, pile| {
        let mut values = Vec::new();
        match pile {
            Value::Table(list) => read_list(list, &mut values, |_, own| pack(own, source, packed))?,
            only => values.push(pack(only, source, packed)?),
        }
        if values.len() != len {
            let fault = wrong_count("a pile from piles() must have", len, "", values.len());
            return Err(thrown(fault));
        }
        Ok(())
    })
}

/// Reads what `adjust` has left in a field.
fn read_field(
    env: &Table,
    layout: &Layout,
    field: FieldId,
    source: &Source,
) -> mlua::Result<Column> {
    let value: Value = env.raw_get(layout.name(field).as_str())?;
    let name = format!("`{}`", layout.name(field));
    let field_type = layout.field_type(field);
    let mut column = Column::default();
    let mut bytes = 0;
    let mut push = |column: &mut Column, value: &Value| {
        bytes += size_of::<u64>() + value.as_string().map_or(0, |text| text.as_bytes().len());
        check_size(bytes, source)?;
        let pushed = match value {
            &Value::Integer(number) => column.push(field_type, Item::Integer(number.into())),
            Value::String(text) => column.push(field_type, Item::Text(&text.as_bytes())),
            _ => None,
        };
        let refusal = || format!("expected {name} {field_type}, found {}", describe(value));
        pushed.ok_or_else(|| mlua::Error::runtime(refusal()))
    };
    let mut read = |value: &Value, is_list| match (field_type, is_list) {
        (FieldType::Natural, true) => read_naturals(value, &name, &mut column.numbers),
        (FieldType::Natural, false) => {
            natural(value, || name.clone()).map(|number| column.numbers.push(number))
        }
        (_, true) => table(value, &name)?
            .sequence_values()
            .try_for_each(|item| push(&mut column, &item?)),
        (_, false) => push(&mut column, value),
    };
    match (layout.kind(field), &value) {
        (Kind::Rows, Value::Table(rows)) => {
            (1..=rows.raw_len()).try_for_each(|row| read(&rows.raw_get(row)?, true))?;
        }
        (kind, _) => read(&value, kind != Kind::Number)?,
    }
    Ok(column)
}

/// Adds the numbers of a list. `what` names it in an error.
fn read_naturals(list: &Value, what: &str, numbers: &mut Vec<u64>) -> mlua::Result<()> {
    read_list(table(list, what)?, numbers, |index, item| {
        natural(item, || format!("item {index} of {what}"))
    })?;
    if numbers.len() as u64 > MAX_CASE_LEN {
        let limit = MAX_CASE_LEN;
        return Err(mlua::Error::external(CaseError::Numbers { limit }));
    }
    Ok(())
}

/// Appends the result of `read` for each item of a list. A hole is passed as nil, and does not end
/// the list.
#[inline]
fn read_list<T>(
    list: &Table,
    items: &mut Vec<T>,
    mut read: impl FnMut(usize, &Value) -> mlua::Result<T>,
) -> mlua::Result<()> {
    // Lua gives the entries of a plain list in order, so one walk reads all of that.
    let (mut entries, mut done) = (0, 0);
    list.for_each(|key: Value, item: Value| {
        entries += 1;
        if done + 1 == entries && key.as_integer() == Some(entries as i64) {
            items.push(read(entries, &item)?);
            done += 1;
        }
        Ok(())
    })?;
    for index in done + 1..=entries {
        items.push(read(index, &list.raw_get(index)?)?);
    }
    Ok(())
}

fn table<'a>(list: &'a Value, what: &str) -> mlua::Result<&'a Table> {
    list.as_table()
        .ok_or_else(|| refuse(&format!("{what} must be a list"), list))
}

#[inline]
fn check_size(bytes: usize, source: &Source) -> mlua::Result<()> {
    if bytes as u64 > source.caps.memory {
        return Err(mlua::Error::runtime(source.out_of_memory()));
    }
    Ok(())
}

/// Checks that a pile, a value or a field's number is a non-negative integer. `what` names it in
/// the error.
#[inline]
pub(super) fn natural(value: &Value, what: impl Fn() -> String) -> mlua::Result<u64> {
    match *value {
        Value::Integer(number @ 0..) => Ok(number as u64),
        _ => Err(refuse(
            &format!("{} must be an integer from 0", what()),
            value,
        )),
    }
}

/// The error for a value that breaks a rule.
#[cold]
fn refuse(rule: &str, found: &Value) -> mlua::Error {
    mlua::Error::runtime(format!("{rule}, not {}", describe(found)))
}

pub(super) fn describe(value: &Value) -> String {
    match value {
        Value::Nil => "nil".into(),
        Value::Integer(number) => format!("the number {number}"),
        Value::Number(number) => {
            format!("the float {number:?} (`/` and `^` give floats; `//` does not)")
        }
        other => format!("a {}", other.type_name()),
    }
}
