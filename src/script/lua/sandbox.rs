//! A Lua state that reaches nothing outside, with capped memory and steps.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use mlua::chunk::{Chunk, ChunkMode};
use mlua::{Function, HookTriggers, Lua, LuaOptions, LuaString, StdLib, Table, VmState};

use super::{Loan, lock};
use crate::error::{CaseError, ScriptError};
use crate::format::Layout;
use crate::script::advice::with_hint;
use crate::script::source::Fault;
use crate::script::{Hook, Source};
use crate::text::{Escaped, escape_lines};

/// The names that Lua's messages use for the user's text, and for this crate's.
pub(super) const USER_CHUNK: &str = "script";
const OWN_CHUNK: &str = "sandbox";
const SHOWN_CHARS: usize = 300;

/// Lua's keywords. A field may not be named like one, nor like a hook or one of the sandbox's
/// globals.
const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not \
    or repeat return then true until while";

/// The error that carries a [`Fault::Interrupted`] through Lua.
#[derive(Debug, thiserror::Error)]
#[error("moves() was interrupted")]
struct Interrupted;

/// A Lua state that has only the globals that a script may use, and that enforces its caps.
pub(super) struct Sandbox {
    pub(super) lua: Lua,
    /// The script's globals.
    pub(super) env: Table,
    pub(super) source: Source,
    pub(super) loan: Arc<Loan>,
}

impl Sandbox {
    pub(super) fn new(source: &Source) -> Result<Sandbox, Box<ScriptError>> {
        Sandbox::start(source)
            .map_err(|error| source.error(None, format!("cannot start Lua: {error}")))
    }

    fn start(source: &Source) -> mlua::Result<Sandbox> {
        let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let loan = Arc::new(Loan::default());
        let top_level = Mutex::new(source.caps.allowance());
        let (counted, capped) = (loan.clone(), source.clone());
        let count = Arc::new(move |steps: i64| {
            let (mut state, mut top_level) = (lock(&counted), lock(&top_level));
            let allowance = state
                .as_mut()
                .map_or(&mut *top_level, |state| &mut state.allowance);
            allowance.fuel -= steps;
            allowance.check(&capped).map_err(thrown)
        });
        let count_for_library = count.clone();
        let given = (
            lua.create_function(move |_, steps| count_for_library(steps))?,
            lua.create_function(find_text)?,
            lua.create_function(write_line)?,
            super::grundy(&lua, &loan)?,
            super::leave(&lua, &loan)?,
            super::random(&lua, &loan)?,
        );
        let env = own_chunk(&lua, include_str!("sandbox.lua")).call(given)?;
        let memory = lua
            .used_memory()
            .saturating_add(source.caps.memory.try_into().unwrap_or(usize::MAX));
        lua.set_memory_limit(memory.min(isize::MAX as usize))?;

        let stride = source.caps.stride();
        lua.set_global_hook(
            HookTriggers::new().every_nth_instruction(stride),
            move |_, place| {
                count(stride.into())
                    .map(|()| VmState::Continue)
                    .map_err(|error| at_line(error, place))
            },
        )?;
        Ok(Sandbox {
            lua,
            env,
            source: source.clone(),
            loan,
        })
    }

    /// Compiles the script. Until the globals' metatable is removed, reading a field is an error.
    pub(super) fn compile(&self, layout: &Layout) -> mlua::Result<Function> {
        let names: Vec<_> = layout
            .ids()
            .map(|field| layout.name(field).to_string())
            .collect();
        for name in &names {
            let mut reserved = KEYWORDS.split(' ').chain(Hook::ALL.map(Hook::name));
            if reserved.any(|word| word == name)
                || name != "print" && self.env.contains_key(&**name)?
            {
                let reason = format!("a script cannot have a field named `{name}`; rename it");
                return Err(mlua::Error::runtime(reason));
            }
        }
        let loan = self.loan.clone();
        let refuse = move |_: &_, (_, key): (Table, mlua::Value)| {
            let key = key.as_string().map(LuaString::to_string_lossy);
            let Some(name) = names.iter().find(|&name| Some(name) == key.as_ref()) else {
                return Ok(());
            };
            Err(mlua::Error::runtime(if lock(&loan).is_some() {
                format!(
                    "the values depend on the field `{name}`, so they need a whole case, as `solve` and `explain --case` take"
                )
            } else {
                format!(
                    "the field `{name}` has no value before a case is read; use it inside a function"
                )
            }))
        };
        let metatable = [("__index", self.lua.create_function(refuse)?)];
        self.env
            .set_metatable(Some(self.lua.create_table_from(metatable)?))?;
        let chunk = self
            .lua
            .load(&self.source.text)
            .set_name(format!("={USER_CHUNK}"));
        // Compiled Lua is not checked, and can do anything.
        chunk
            .set_mode(ChunkMode::Text)
            .set_environment(self.env.clone())
            .into_function()
    }

    /// Turns one of Lua's errors into a fault. It is put on `line` if Lua names no line of the
    /// script.
    #[cold]
    pub(super) fn explain(&self, error: &mlua::Error, line: Option<u64>) -> Fault {
        let cause = root_cause(error);
        if let Some(error) = cause.downcast_ref::<CaseError>() {
            return error.clone().into();
        } else if cause.downcast_ref::<Interrupted>().is_some() {
            return Fault::Interrupted;
        }
        let message = match cause {
            mlua::Error::MemoryError(_) => self.source.out_of_memory(),
            mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => {
                message.clone()
            }
            other => other.to_string(),
        };
        let message = message
            .split("\nstack traceback:")
            .next()
            .unwrap_or_default();
        let reason = [USER_CHUNK, OWN_CHUNK]
            .iter()
            .find_map(|chunk| after_place(message.strip_prefix(chunk)?))
            .map_or(message, |(_, reason)| reason.trim_start());
        let reason: String = reason.chars().take(SHOWN_CHARS).collect();
        // The innermost line comes first, in the message or else in the traceback.
        let text = error.to_string();
        let named = text
            .split(USER_CHUNK)
            .skip(1)
            .find_map(after_place)
            .map(|(line, _)| line);
        let reason = with_hint(Escaped(reason.as_bytes()).to_string());
        let mut error = self.source.error(named.or(line), reason);
        error.is_out_of_memory = matches!(cause, mlua::Error::MemoryError(_));
        error.into()
    }

    /// Turns an error that came while loading into the script's error.
    pub(super) fn explain_load(&self, error: &mlua::Error) -> Box<ScriptError> {
        let Fault::Case(error) = self.explain(error, None) else {
            unreachable!("no search is under way");
        };
        match *error {
            CaseError::Script(error) => error,
            other => self.source.error(None, other.to_string()),
        }
    }
}

/// Loads this crate's own Lua, which has the whole library.
pub(super) fn own_chunk<'a>(lua: &Lua, text: &'a str) -> Chunk<'a> {
    lua.load(text).set_name(format!("={OWN_CHUNK}"))
}

/// Turns a fault into a Lua error, so that Lua adds the line to it.
#[cold]
pub(super) fn thrown(fault: Fault) -> mlua::Error {
    match fault {
        Fault::Mistake(reason) => mlua::Error::runtime(reason),
        Fault::Case(error) => mlua::Error::external(*error),
        Fault::Interrupted => mlua::Error::external(Interrupted),
    }
}

/// The replacement for Lua's plain `string.find`, which could take quadratic time within one step.
fn find_text(
    _: &Lua,
    (text, part, start): (LuaString, LuaString, i64),
) -> mlua::Result<(Option<usize>, Option<usize>)> {
    let (text, part) = (text.as_bytes(), part.as_bytes());
    let skipped = match start {
        ..0 => text.len().saturating_sub(start.unsigned_abs() as usize),
        _ => (start as usize).saturating_sub(1),
    };
    let found = text
        .get(skipped..)
        .and_then(|rest| memchr::memmem::find(rest, &part));
    Ok(found
        .map(|at| (skipped + at + 1, skipped + at + part.len()))
        .unzip())
}

/// The output of `print`, which goes to standard error so as not to mix with the answers.
fn write_line(_: &Lua, line: LuaString) -> mlua::Result<()> {
    let _ = writeln!(io::stderr(), "{}", escape_lines(&line.as_bytes()));
    Ok(())
}

fn root_cause(mut error: &mlua::Error) -> &mlua::Error {
    while let mlua::Error::CallbackError { cause, .. } = error {
        error = cause;
    }
    error
}

/// Splits `:12: reason` into the line and the reason.
fn after_place(text: &str) -> Option<(u64, &str)> {
    let (line, reason) = text.strip_prefix(':')?.split_once(':')?;
    Some((u32::max(line.parse().ok()?, 1).into(), reason))
}

/// Adds the place to an error of Lua's count hook, which no traceback shows.
fn at_line(error: mlua::Error, place: &mlua::debug::Debug<'_>) -> mlua::Error {
    let mlua::Error::RuntimeError(reason) = error else {
        return error;
    };
    let chunk = place.source().short_src.unwrap_or_default();
    mlua::Error::runtime(format!(
        "{chunk}:{}: {reason}",
        place.current_line().unwrap_or(1)
    ))
}
