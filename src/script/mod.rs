//! Lua scripts, which state whatever a problem file's keys cannot.
//!
//! ```text
//! load   Lua compiles the script and runs its top level             lua
//!        what that has left is copied out                           snapshot, bytecode
//!        and searched for what each function may read and change    effects
//! run    a thread has an instance, which calls the functions        instance
//!        and keeps the values of piles                              values
//!        a function of plain code is compiled at its first call     compile, program
//!        and runs on a register machine                             compiled, machine, memory
//!        Lua runs any other, and any call that the machine gives up lua
//! ```

mod advice;
mod batch;
mod bytecode;
mod compile;
mod compiled;
mod effects;
mod games;
mod instance;
#[cfg_attr(not(feature = "lua"), path = "absent.rs")]
mod lua;
mod machine;
mod memory;
mod program;
mod snapshot;
mod source;
#[cfg(all(test, feature = "lua"))]
mod tests;
mod values;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::compiled::Programs;
use self::effects::{Effects, FieldSet};
pub use self::games::ListedMove;
pub(crate) use self::games::{Claim, Formula, Grundy, Position, standalone_game, take_game};
pub(crate) use self::instance::{Instance, Lease, Pool};
use self::snapshot::Snapshot;
pub(crate) use self::source::Source;
use crate::error::{CaseError, ScriptError};
use crate::format::{FieldId, Fields, Layout, Splitter};
pub(crate) use crate::game::search::Caps;

/// A problem's script, which has loaded without an error.
#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub(crate) source: Source,
    /// Whether the script defines each [`Hook`].
    hooks: [bool; Hook::ALL.len()],
    /// Whether any of its functions may call `grundy`.
    pub(crate) may_call_grundy: bool,
    /// A warning about a likely mistake in the script, with its line.
    pub(crate) warning: Option<String>,
    /// The case that gives the fields their values where no other is at hand.
    fixed_case: Option<Vec<u64>>,
    code: Arc<Code>,
}

/// What is known of a script's code. Every copy of the script shares it.
#[derive(Debug)]
struct Code {
    layout: Layout,
    snapshot: Snapshot,
    effects: Effects,
    programs: Programs,
}

impl Script {
    /// Loads a problem's script, and checks that it defines a function for grundy to call.
    pub(crate) fn load(source: Source, layout: &Layout) -> Result<Script, Box<ScriptError>> {
        if source.text.ends_with(".lua") && !source.text.contains(char::is_whitespace) {
            let reason = "the script is Lua's text itself, and not a file's name";
            return Err(source.error(None, reason));
        }
        let names: Vec<_> = layout.ids().map(|field| layout.name(field)).collect();
        let names: Vec<_> = names.iter().map(|name| name.as_str()).collect();
        let script = Script::with_names(source, layout, &names)?;
        let source = &script.source;
        let hooks: Vec<_> = Hook::ALL
            .into_iter()
            .filter(|&hook| script.has(hook))
            .collect();
        if let Some((line, name, hook)) = advice::misnamed_hook(&source.text, &hooks) {
            let hook = hook.name();
            let reason =
                format!("nothing calls {name}(); did you mean `function {hook}`, with no `local`?");
            return Err(source.error(Some(line), reason));
        }
        if hooks.is_empty() {
            let names = Hook::ALL.map(Hook::name).join(", ");
            let reason = format!("the script defines no global function of: {names}");
            return Err(source.error(None, reason));
        }
        let moves = script.code.snapshot.prototype(Hook::Moves);
        if moves.is_some_and(advice::returns_a_value) && !script.code.effects.calls_leave {
            let reason = "moves() lists no move; it must call leave(...) with what each move leaves, and not return that";
            return Err(script.error_in(Hook::Moves, reason.into()));
        }
        Ok(script)
    }

    /// Loads any script. The error for an unknown name suggests `names` instead.
    fn with_names(
        mut source: Source,
        layout: &Layout,
        names: &[&str],
    ) -> Result<Script, Box<ScriptError>> {
        let (main, snapshot) = lua::load(&source, layout, names)?;
        let effects = Effects::of(&snapshot, layout, source.is_pure);
        source.is_pure |= effects.is_stateless;
        let warn = |line| {
            let line = source.first_line.unwrap_or(1) + line - 1;
            format!("on line {line}, `^` is a power; in Lua, `~` is XOR")
        };
        Ok(Script {
            hooks: Hook::ALL.map(|hook| snapshot.hook(hook).is_some()),
            may_call_grundy: effects.calls_grundy.contains(&true),
            warning: advice::doubtful_power(&main).map(warn),
            source,
            fixed_case: None,
            code: Arc::new(Code {
                layout: layout.clone(),
                snapshot,
                effects,
                programs: Programs::default(),
            }),
        })
    }

    #[inline]
    pub(crate) fn has(&self, hook: Hook) -> bool {
        self.hooks[hook as usize]
    }

    /// Treats the script as if it did not define these functions. Its other functions may still
    /// call them.
    pub(crate) fn ignore(&mut self, hooks: &[Hook]) {
        for &hook in hooks {
            self.hooks[hook as usize] = false;
        }
    }

    /// Starts a copy of the script for questions about piles alone. Its values fail if they depend on
    /// a field, unless there is a [fixed case](Script::fix_case).
    pub(crate) fn start_without_case(&self, table_limit: u64) -> Instance {
        self.try_to_start(table_limit)
            .expect("`fix_case` has tried the case")
    }

    /// Gives the fields the values that they have in `case`, for [`Script::start_without_case`].
    pub(crate) fn fix_case(&mut self, case: &[u64]) -> Result<(), CaseError> {
        self.fixed_case = Some(case.to_vec());
        self.try_to_start(0).map(drop)
    }

    fn try_to_start(&self, table_limit: u64) -> Result<Instance, CaseError> {
        let mut instance = Instance::new(self, table_limit, None);
        if let Some(case) = &self.fixed_case {
            instance.begin_case(Splitter::new(&self.code.layout).split(case))?;
        }
        Ok(instance)
    }

    /// The function that gives piles their Grundy values, in place of the problem's game.
    fn valuing_hook(&self) -> Option<Hook> {
        [Hook::Value, Hook::Moves]
            .into_iter()
            .find(|&hook| self.has(hook))
    }

    /// Whether the script gives piles their Grundy values, in place of the problem's game.
    pub(crate) fn has_values(&self) -> bool {
        self.valuing_hook().is_some()
    }

    /// Whether this function may call `grundy`, itself or through others.
    pub(crate) fn asks_grundy(&self, hook: Hook) -> bool {
        self.has(hook) && self.code.effects.calls_grundy[hook as usize]
    }

    /// Whether `wins` builds on the values of piles, from `grundy` or from `value`.
    pub(crate) fn wins_uses_values(&self) -> bool {
        self.asks_grundy(Hook::Wins) || self.code.effects.wins_calls_value
    }

    /// Whether `value` or `moves` may read a field.
    pub(crate) fn values_use(&self, field: FieldId) -> bool {
        self.fields_of_values() >> field & 1 == 1
    }

    /// Whether any of the script's functions may read a field.
    pub(crate) fn uses(&self, field: FieldId) -> bool {
        let reads = |hook| self.has(hook) && self.code.effects.fields(hook) >> field & 1 == 1;
        Hook::ALL.into_iter().any(reads)
    }

    fn fields_of_values(&self) -> FieldSet {
        let hooks = [Hook::Value, Hook::Moves].into_iter();
        let own = hooks.filter(|&hook| self.has(hook));
        own.fold(0, |set, hook| set | self.code.effects.fields(hook))
    }

    /// Whether `moves` may rely on being called for each smaller pile first, as it keeps state.
    fn needs_order(&self) -> bool {
        self.code.effects.moves_has_state && self.source.pile_len.is_none()
    }

    /// Whether `moves` has several parameters though the problem lacks the key `heap`.
    pub(crate) fn seems_to_need_heap_key(&self) -> bool {
        let moves = self.code.snapshot.prototype(Hook::Moves);
        self.source.pile_len.is_none() && moves.is_some_and(|moves| moves.parameters > 1)
    }

    /// An error on the line where `hook` is defined.
    pub(crate) fn error_in(&self, hook: Hook, reason: String) -> Box<ScriptError> {
        self.source.error(self.line_of(hook), reason)
    }

    fn line_of(&self, hook: Hook) -> Option<u64> {
        Some(self.code.snapshot.prototype(hook)?.line)
    }
}

/// Takes a lock even after a panic, which leaves nothing here half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The functions that a script may define.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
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

    /// The functions that answer from a whole case. With one of them, the piles alone do not decide
    /// it.
    pub(crate) const OF_WHOLE_CASE: [Hook; 3] = [Self::Answer, Self::Wins, Self::Piles];

    /// Whether the function is called with a pile, and not with a case.
    fn takes_pile(self) -> bool {
        matches!(self, Hook::Value | Hook::Moves)
    }

    pub(crate) fn name(self) -> &'static str {
        [
            "answer", "wins", "value", "moves", "piles", "valid", "adjust",
        ][self as usize]
    }
}

/// The values of piles in the problem's game, for a script's `grundy`.
pub(crate) trait GameValues: Send {
    /// Prepares for a case. Call it before asking about the case's first pile.
    fn begin_case(&mut self, fields: Fields<'_>) -> Result<(), CaseError>;

    /// The value of a pile, if no table has to grow for it.
    fn known(&self, pile: u64) -> Option<u128>;

    /// The value of a pile. It grows the table as far as needed.
    fn find(&self, pile: u64) -> Result<u128, CaseError>;
}
