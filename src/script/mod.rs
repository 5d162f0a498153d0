//! Lua, for what a problem file's keys cannot say. No other module knows mlua.

#[cfg(not(feature = "lua"))]
mod absent;
#[cfg(feature = "lua")]
mod condition;
#[cfg(feature = "lua")]
mod instance;
#[cfg(feature = "lua")]
mod sandbox;
#[cfg(feature = "lua")]
mod standalone;
#[cfg(all(test, feature = "lua"))]
mod tests;

#[cfg(not(feature = "lua"))]
pub(crate) use self::absent::{Instance, standalone_game, take_game};
#[cfg(feature = "lua")]
pub(crate) use self::{condition::take_game, instance::Instance, standalone::standalone_game};
use crate::error::{CaseError, ScriptError};

/// What a script may use for one case.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Caps {
    /// Instructions of Lua's machine.
    pub(crate) steps: u64,
    /// In bytes.
    pub(crate) memory: u64,
}

impl Default for Caps {
    fn default() -> Caps {
        Caps {
            steps: 1_000_000_000,
            memory: 256 << 20,
        }
    }
}

/// Lua text, and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) text: String,
    /// The file or the game that holds it, for messages.
    pub(crate) origin: String,
    /// The line of that file on which it starts, if it is in one.
    pub(crate) first_line: Option<u64>,
    pub(crate) caps: Caps,
}

impl Source {
    /// `line` counts those of the text.
    pub(crate) fn error(&self, line: Option<u64>, reason: impl Into<String>) -> Box<ScriptError> {
        Box::new(ScriptError {
            origin: self.origin.clone(),
            line: self.first_line.map(|first| first + line.unwrap_or(1) - 1),
            reason: reason.into(),
        })
    }
}

/// The functions that a script may define.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Hook {
    Answer,
    Wins,
    Value,
    Moves,
    Piles,
    Valid,
    Adjust,
}

impl Hook {
    pub(crate) const ALL: [Hook; 7] = [
        Self::Answer,
        Self::Wins,
        Self::Value,
        Self::Moves,
        Self::Piles,
        Self::Valid,
        Self::Adjust,
    ];

    pub(crate) fn name(self) -> &'static str {
        [
            "answer", "wins", "value", "moves", "piles", "valid", "adjust",
        ][self as usize]
    }
}

/// A problem's script, known to load.
#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub(crate) source: Source,
    hooks: Vec<Hook>,
}

impl Script {
    pub(crate) fn load(
        source: Source,
        layout: &crate::format::Layout,
    ) -> Result<Script, Box<ScriptError>> {
        let hooks = Instance::new(&source, layout, 0)?.hooks();
        if hooks.is_empty() {
            let names = Hook::ALL.map(Hook::name).join(", ");
            return Err(source.error(
                None,
                format!("the script defines no global function of: {names}"),
            ));
        }
        Ok(Script { source, hooks })
    }

    pub(crate) fn has(&self, hook: Hook) -> bool {
        self.hooks.contains(&hook)
    }

    /// Whether it gives heaps their Grundy values, in place of the problem's game.
    pub(crate) fn has_values(&self) -> bool {
        self.has(Hook::Value) || self.has(Hook::Moves)
    }
}

/// The value of a heap in the problem's game, for a script's `grundy`.
pub(crate) type GameValues<'a> = &'a mut dyn FnMut(u64) -> Result<u128, CaseError>;
