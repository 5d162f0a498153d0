//! Compiled scripts against Lua, their general twin.

use std::num::NonZeroUsize;

use crate::problem::file::ProblemFile;
use crate::script::Caps;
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
        problem
            .script
            .iter_mut()
            .for_each(|script| script.source.may_compile = may_compile);
        let solver = Solver::new(problem).threads(NonZeroUsize::MIN);
        let [mut answers, mut cases] = [Vec::new(), Vec::new()];
        let solved = solver
            .solve(input, &mut answers, drop)
            .err()
            .map(|error| error.to_string());
        let seeds = if problem_file.contains("function adjust") {
            0..3
        } else {
            0..0
        };
        let generator = |seed| Generator::new(&solver, seed).profile(Profile::Small);
        let generated = seeds
            .map(generator)
            .find_map(|own| own.write(&mut cases).err());
        [
            (answers, solved),
            (cases, generated.map(|error| error.to_string())),
        ]
        .map(|(text, error)| (String::from_utf8_lossy(&text).into_owned(), error))
    });
    for (compiled, in_lua) in compiled.iter().zip(&in_lua) {
        // Compiled code takes fewer steps and less memory, so it may get further.
        let is_capped = in_lua
            .1
            .as_ref()
            .is_some_and(|error| error.contains("--script-"));
        if !(is_capped && compiled.0.starts_with(&in_lua.0)) {
            let input = input[..input.len().min(1000)].escape_ascii();
            assert_eq!(compiled, in_lua, "\n{problem_file}\non {input}");
        }
    }
    problem
        .script
        .iter()
        .flat_map(|script| script.describe_functions())
        .collect()
}
