//! Advice for common mistakes in scripts.

use std::collections::BTreeSet;

use super::Hook;
use super::bytecode::{Binary, Instruction, Operand, Prototype};
use super::snapshot::Value;
use crate::text::Escaped;

/// Hints for syntax errors. Each pair is a part of Lua's message, and the text to add to it.
const HINTS: [(&str, &str); 4] = [
    ("near '!'", "Lua writes `~=` for `!=`, and `not` for `!`"),
    ("near '&'", "Lua writes `and` for `&&`"),
    ("near '?'", "Lua writes `c and x or y` for `c ? x : y`"),
    ("near '|'", "Lua writes `or` for `||`"),
];

/// The globals of standard Lua that a script lacks, each with the reason or an alternative.
const LEFT_OUT: [(&str, &str); 5] = [
    (
        "io os require package dofile loadfile load debug",
        "a script reaches no file, and finds the input's fields in its globals",
    ),
    ("pcall xpcall", "a script cannot catch an error"),
    (
        "setmetatable getmetatable rawget rawset rawlen",
        "a script has only plain tables",
    ),
    (
        "coroutine collectgarbage utf8 warn _VERSION",
        "a script has only `math`, `string` and `table`",
    ),
    ("unpack", "write `table.unpack`"),
];

pub(super) fn with_hint(message: String) -> String {
    match HINTS.iter().find(|(part, _)| message.contains(part)) {
        Some((_, hint)) => format!("{message}; {hint}"),
        None => message,
    }
}

/// Finds an unused function whose name is close to that of a hook that the script lacks. Returns
/// its line, its name and the hook.
pub(super) fn misnamed_hook<'a>(text: &'a str, defined: &[Hook]) -> Option<(u64, &'a str, Hook)> {
    let words = || text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut is_in_comment = false;
    (1..).zip(text.lines()).find_map(|(number, line)| {
        let line = line.trim_start();
        is_in_comment = (is_in_comment || line.starts_with("--[[")) && !line.contains("]]");
        if is_in_comment {
            return None;
        }
        let line = line.strip_prefix("local ").unwrap_or(line);
        let name = line.strip_prefix("function ")?.split_once('(')?.0.trim();
        let is_alike = |hook: &Hook| {
            strsim::normalized_damerau_levenshtein(&name.to_lowercase(), hook.name()) > 0.6
        };
        let hook = Hook::ALL.into_iter().find(is_alike)?;
        let is_unused = || words().filter(|&word| word == name).count() == 1;
        let is_a_hook = defined.iter().any(|hook| hook.name() == name);
        (!defined.contains(&hook) && !is_a_hook && is_unused()).then_some((number, name, hook))
    })
}

/// Finds a global that the script reads, but neither sets nor is given. Returns its line, and a
/// message that suggests `names` instead.
pub(super) fn unknown_name(
    main: &Prototype,
    is_given: impl Fn(&[u8]) -> bool,
    names: &[&str],
) -> Option<(u64, String)> {
    let mut read = BTreeSet::new();
    let mut set = BTreeSet::new();
    for function in main.family() {
        let is_env = |&upvalue: &usize| &*function.upvalues[upvalue].name == b"_ENV";
        for (instruction, &line) in function.code.iter().zip(&function.lines) {
            use Operand::{Constant, Upvalue};
            match instruction {
                Instruction::Get(_, [Upvalue(table), Constant(Value::Text(name))])
                    if is_env(table) =>
                {
                    read.insert((line, &**name));
                }
                Instruction::Set([Upvalue(table), Constant(Value::Text(name)), _])
                    if is_env(table) =>
                {
                    set.insert(&**name);
                }
                // With the table of the globals in hand, a script may set any of them.
                Instruction::Move(_, Upvalue(table)) if is_env(table) => return None,
                _ => {}
            }
        }
    }
    if read.iter().any(|&(_, name)| name == b"_G") {
        return None;
    }
    let (line, name) = read
        .into_iter()
        .find(|(_, name)| !set.contains(name) && !is_given(name))?;
    let name = Escaped(name).to_string();
    let reason = match LEFT_OUT
        .iter()
        .find(|(names, _)| names.split(' ').any(|own| own == name))
    {
        Some((_, hint)) => format!("`{name}` is left out; {hint}"),
        None => format!(
            "unknown name `{name}`; the given names are {}",
            names.join(", ")
        ),
    };
    Some((line, reason))
}

/// Whether a function has a `return` with a value.
pub(super) fn returns_a_value(function: &Prototype) -> bool {
    let has_value =
        |own: &Instruction| matches!(own, Instruction::Return(run) if run.len != Some(0));
    function.code.iter().any(has_value)
}

/// The first line on which `^` stands between two variables, where it is more likely meant as XOR.
pub(super) fn doubtful_power(main: &Prototype) -> Option<u64> {
    let lines = main.family().into_iter().flat_map(|function| {
        let is_doubtful = move |&at: &usize| match function.code[at - 1..=at] {
            // The base of `2 ^ k` is loaded just before.
            [
                Instruction::Move(loaded, Operand::Constant(_)),
                Instruction::Binary(_, _, [Operand::Register(base), _]),
            ] if loaded == base && !function.is_local(base, at) => false,
            _ => true,
        };
        let is_power = move |&at: &usize| {
            matches!(
                function.code[at],
                Instruction::Binary(_, Binary::Power, [_, Operand::Register(_)])
            )
        };
        let powers = (0..function.code.len()).filter(is_power);
        powers
            .filter(move |at| *at == 0 || is_doubtful(at))
            .map(|at| function.lines[at])
    });
    lines.min()
}
