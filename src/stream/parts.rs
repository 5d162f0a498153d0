//! An input's cases, one after another, for callers that want positions as well as answers.

use std::io::Read;

use super::Solver;
use super::source::{Next, Source};
use super::worker::Worker;
use crate::error::{Error, Place, Warning};
use crate::frame;
use crate::game::Rules;

/// A case's piles, or as many of them as one chunk holds.
pub(crate) struct Part<'a> {
    pub(crate) rules: &'a dyn Rules,
    /// The case's number, from 1.
    pub(crate) case: u64,
    pub(crate) piles: &'a [u64],
    pub(crate) is_first: bool,
    pub(crate) is_last: bool,
    /// Finds where the case begins, which is slow.
    pub(crate) place: &'a dyn Fn() -> Place,
}

/// The parts that one chunk holds. They come in the order of the three `visit` methods.
pub(crate) struct Parts<'a> {
    worker: &'a Worker<'a>,
    rules: &'a dyn Rules,
    /// Where the resumed case begins.
    began: Place,
    piles: &'a mut Vec<u64>,
}

impl Parts<'_> {
    /// The answers to the whole cases.
    pub(crate) fn answers(&self) -> &[u8] {
        self.worker.output.text()
    }

    pub(crate) fn visit_resumed<E>(
        &mut self,
        visit: impl FnMut(Part<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.visit(self.worker.batch.resumed.clone(), false, visit)
    }

    pub(crate) fn visit_whole<E>(
        &mut self,
        visit: impl FnMut(Part<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.visit(self.worker.batch.whole_parts(), true, visit)
    }

    pub(crate) fn visit_opened<E>(
        &mut self,
        visit: impl FnMut(Part<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.visit(self.worker.batch.opened.clone(), true, visit)
    }

    fn visit<E>(
        &mut self,
        parts: impl IntoIterator<Item = frame::Part>,
        is_first: bool,
        mut visit: impl FnMut(Part<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let scanned = self.worker.scanned();
        parts.into_iter().try_for_each(|part| {
            self.piles.clear();
            (scanned.tokens.numbers)
                .for_each_slice(part.piles.clone(), |piles| self.piles.extend(piles));
            visit(Part {
                rules: self.rules,
                case: part.case,
                piles: self.piles,
                is_first,
                is_last: part.is_last,
                place: &|| match is_first {
                    true => scanned.place_of(part.piles.start - 1),
                    false => self.began,
                },
            })
        })
    }
}

/// Returns the number of cases, and the input's first warning.
pub(crate) fn for_each_batch<E: From<Error>>(
    solver: &Solver,
    reader: impl Read,
    mut visit: impl FnMut(&mut Parts<'_>) -> Result<(), E>,
) -> Result<(u64, Option<Warning>), E> {
    let mut source = Source::new(reader, solver.chunk_capacity());
    let (mut worker, mut framer) = (solver.worker(), solver.framer());
    let (mut began, mut warning, mut piles) = (Place::START, None, Vec::new());
    loop {
        let is_last = source.fill(&mut worker.chunk).map_err(Error::Read)? == Next::End;
        worker.scan();
        worker.frame(&mut framer, is_last);
        worker.answer();
        warning = warning.or(worker.batch.warnings.first().copied());
        visit(&mut Parts {
            worker: &worker,
            rules: &**solver.rules().read(),
            began,
            piles: &mut piles,
        })?;
        if let Some(part) = &worker.batch.opened {
            began = worker.scanned().place_of(part.piles.start - 1);
        }
        if let Some(ending) = worker.batch.ending.take() {
            ending.map_err(Error::Input)?;
            return Ok((framer.cases(), warning));
        }
    }
}
