//! An input's cases, one after another, for callers that want positions rather than answers.

use std::io::Read;

use super::Solver;
use super::source::{Next, Source};
use crate::error::{Error, Place, Warning};
use crate::frame::{Batch, Resumed};
use crate::game::Rules;
use crate::scan::{Chunk, Scanned, Tokens};

/// A case's piles, or as many of them as one chunk holds.
pub(crate) struct Part<'a> {
    pub(crate) rules: &'a dyn Rules,
    pub(crate) piles: &'a [u64],
    pub(crate) is_first: bool,
    pub(crate) is_last: bool,
    /// Finds where the case begins, which is slow.
    pub(crate) place: &'a dyn Fn() -> Place,
}

/// Returns the input's first warning, if it has one.
pub(crate) fn for_each_part<E: From<Error>>(
    solver: &Solver,
    reader: impl Read,
    mut visit: impl FnMut(Part<'_>) -> Result<(), E>,
) -> Result<Option<Warning>, E> {
    let mut source = Source::new(reader, solver.chunk_capacity);
    let mut chunk = Chunk::new();
    let (mut tokens, mut batch) = (Tokens::new(), Batch::new());
    let mut framer = solver.framer();
    let (mut began, mut warning) = (Place::START, None);
    loop {
        let is_last = source.fill(&mut chunk).map_err(Error::Read)? == Next::End;
        tokens.scan(solver.options.kernel, &chunk);
        let origin = framer.origin();
        framer.frame(&chunk, &mut tokens, is_last, &mut batch);
        warning = warning.or(batch.warnings.first().copied());

        let scanned = Scanned {
            chunk: &chunk,
            tokens: &tokens,
            origin,
        };
        let (rules, numbers) = (&**solver.rules.read(), &tokens.numbers);
        if let Some(Resumed { piles, is_complete }) = batch.resumed.clone() {
            visit(Part {
                rules,
                piles: &numbers[piles],
                is_first: false,
                is_last: is_complete,
                place: &|| began,
            })?;
        }
        for piles in batch.whole_cases() {
            let count = piles.start - 1;
            visit(Part {
                rules,
                piles: &numbers[piles],
                is_first: true,
                is_last: true,
                place: &|| scanned.place_of(count),
            })?;
        }
        if let Some(piles) = batch.opened.clone() {
            began = scanned.place_of(piles.start - 1);
            visit(Part {
                rules,
                piles: &numbers[piles],
                is_first: true,
                is_last: false,
                place: &|| began,
            })?;
        }
        if let Some(ending) = batch.ending.take() {
            return Ok(ending.map(|()| warning).map_err(Error::Input)?);
        }
    }
}
