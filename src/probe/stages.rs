//! The pipeline's stages, one at a time, on a chunk that stays in the cache.

use crate::answer::{Answerer, Output};
use crate::frame::Batch;
use crate::judge::generate::{Amount, Profile, Recipe, generate};
use crate::scan::{Chunk, MOST_NUMBERS, Tokens};
use crate::{Kernel, Solver};

/// The kernels that run here.
pub fn kernels() -> Vec<Kernel> {
    Kernel::available().collect()
}

/// About `bytes` of uniform cases.
pub fn workload(solver: &Solver, bytes: u64) -> Vec<u8> {
    let mut text = Vec::new();
    let recipe = Recipe {
        seed: 1,
        profile: Profile::Uniform,
        amount: Amount::Bytes(bytes),
    };
    generate(solver, recipe, &mut text).expect("the judge's limits can be met");
    text
}

/// One chunk, with the buffers of each stage.
pub struct Stages<'a> {
    solver: &'a Solver,
    chunk: Chunk,
    tokens: Tokens,
    batch: Batch,
    answerer: Answerer,
    output: Output<'a>,
}

impl<'a> Stages<'a> {
    /// `text` is a whole input that fits a chunk.
    pub fn new(solver: &'a Solver, text: &[u8]) -> Stages<'a> {
        let chunk = Chunk::of(text);
        Stages {
            solver,
            tokens: Tokens::new(),
            batch: Batch::new(),
            answerer: Answerer::new(&solver.problem, solver.options.kernel),
            output: Output::new(&solver.problem, MOST_NUMBERS),
            chunk,
        }
    }

    /// Bytes to numbers. Returns how many.
    pub fn scan(&mut self) -> usize {
        self.tokens.scan(self.solver.options.kernel, &self.chunk);
        self.tokens.len()
    }

    /// Numbers to cases to answers, which uses up the last scan. Returns the answers.
    pub fn solve(&mut self) -> &[u8] {
        self.solver
            .framer()
            .frame(&self.chunk, &mut self.tokens, true, &mut self.batch);
        self.output.clear();
        self.answerer.answer(
            &**self.solver.rules.read(),
            &mut self.tokens.numbers,
            &self.batch,
            &mut self.output,
        );
        self.output.text()
    }
}
