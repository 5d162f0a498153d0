//! Access to the crate's private code, for its own benchmarks, tests and fuzz targets. It is no part
//! of the library's API.

// These checks need much of the private code, so they are a module here, but only in those builds.
#[cfg(any(test, fuzzing))]
#[path = "../tests/invariants/mod.rs"]
pub mod invariants;

use crate::frame::Framer;
use crate::generate::{Generator, Profile};
use crate::problem::file::ProblemFile;
use crate::scan::Chunk;
use crate::script::{Caps, Script};
use crate::stream::Worker;
use crate::{Error, Kernel, Problem, Solver};

/// Parses a problem file, with small caps, and with its script compiled or left to Lua.
pub fn scripted_problem(text: &str, steps: u64, may_compile: bool) -> Result<Problem, Error> {
    let (memory, memo) = (64 << 20, steps / 50);
    let mut problem = ProblemFile::parse(text, "p.toml")?.build(Caps {
        steps,
        memory,
        memo,
    })?;
    if let Some(script) = &mut problem.script {
        script.source.may_compile = may_compile;
    }
    Ok(problem)
}

/// What `--stats` says about each function of a problem's script.
pub fn describe_script(problem: &Problem) -> Vec<String> {
    Vec::from_iter(problem.script.iter().flat_map(Script::describe_functions))
}

/// The kernels that run here.
pub fn kernels() -> Vec<Kernel> {
    Kernel::available().collect()
}

/// About `bytes` of uniform cases.
pub fn workload(solver: &Solver, bytes: u64) -> Vec<u8> {
    let mut text = Vec::new();
    Generator::new(solver, 1)
        .profile(Profile::Uniform)
        .size(bytes)
        .write(&mut text)
        .expect("the judge's limits can be met");
    text
}

/// The pipeline's stages, to be run one at a time on a chunk that stays in the cache.
pub struct Stages<'a> {
    solver: &'a Solver,
    worker: Worker<'a>,
    /// The framer for the first framing, which then allocates nothing.
    framer: Option<Framer<'a>>,
}

impl<'a> Stages<'a> {
    /// `text` is a whole input that fits a chunk.
    pub fn new(solver: &'a Solver, text: &[u8]) -> Stages<'a> {
        let mut worker = Worker::new(solver.config());
        worker.chunk = Chunk::of(text);
        let framer = Some(solver.config().framer());
        Stages {
            solver,
            worker,
            framer,
        }
    }

    /// Bytes to numbers. Returns how many.
    pub fn scan(&mut self) -> usize {
        self.worker.scan();
        self.worker.scanned().tokens.len()
    }

    /// The last scan's numbers to cases. Returns how many.
    pub fn frame(&mut self) -> usize {
        let new = || self.solver.config().framer();
        let mut framer = self.framer.take().unwrap_or_else(new);
        self.worker.frame(&mut framer, true);
        self.worker.batch.whole.len()
    }

    /// The last framing's cases to answers.
    pub fn answer(&mut self) -> &[u8] {
        self.worker.answer();
        self.worker.output.text()
    }
}
