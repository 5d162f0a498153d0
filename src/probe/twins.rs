//! Compiled scripts against Lua, their general twin.

use std::num::NonZeroUsize;

use bstr::BString;

use crate::problem::file::ProblemFile;
use crate::script::{Caps, Script};
use crate::{Generator, Profile, Solver};

/// Solves `input` and generates a few cases, both with a problem's script compiled and in Lua, and
/// requires the same bytes and errors. Returns what `--stats` would say of the script.
///
/// # Panics
///
/// If the two differ, or the file does not load.
pub fn compare(problem_file: &str, input: &[u8], steps: u64) -> Vec<String> {
    let caps = Caps {
        steps,
        memory: 64 << 20,
        memo: steps / 50,
    };
    let file = ProblemFile::parse(problem_file, "p.toml").and_then(|file| file.build(caps));
    let problem = file.unwrap_or_else(|error| panic!("{error}\n{problem_file}"));
    let [compiled, in_lua] = [true, false].map(|may_compile| {
        let mut problem = problem.clone();
        if let Some(script) = &mut problem.script {
            script.source.may_compile = may_compile;
        }
        let solver = Solver::new(problem).threads(NonZeroUsize::MIN);
        let [mut answers, mut cases] = [Vec::new(), Vec::new()];
        let solved = solver.solve(input, &mut answers, drop).err();
        let has_adjust = problem_file.contains("function adjust");
        let mut seeds = if has_adjust { 0..3 } else { 0..0 };
        let generator = |seed| Generator::new(&solver, seed).profile(Profile::Small);
        let generated = seeds.find_map(|seed| generator(seed).write(&mut cases).err());
        [(answers, solved), (cases, generated)]
            .map(|(text, error)| (BString::from(text), error.map(|error| error.to_string())))
    });
    for (compiled, in_lua) in compiled.iter().zip(&in_lua) {
        // Compiled code takes fewer steps and less memory, so it may get further.
        let is_capped = in_lua.1.iter().any(|error| error.contains("--script-"));
        if !(is_capped && compiled.0.starts_with(&in_lua.0)) {
            let input = input[..input.len().min(1000)].escape_ascii();
            assert_eq!(compiled, in_lua, "\n{problem_file}\non {input}");
        }
    }
    let script = problem.script.as_ref();
    script.map(Script::describe_functions).unwrap_or_default()
}
