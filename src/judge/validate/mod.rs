//! The setter's reading of an input: the exact layout, within the limits.
//!
//! `plain` defines what is valid, and words the faults. `fast` passes over chunks that have none.

mod fast;
mod plain;

use std::io::{self, Read};

use self::fast::Skimmer;
use self::plain::Progress;
use crate::error::Error;
use crate::kernel::Kernel;
use crate::scan::{CAPACITY, Chunk};
use crate::stream::Solver;
use crate::text::is_ascii_blank;

/// Validates one input after another in the same buffers.
pub(crate) struct Validator<'a> {
    solver: &'a Solver,
    chunk: Chunk,
    capacity: usize,
    /// The unfinished word that the last chunk left.
    carried: Vec<u8>,
    skimmer: Option<Skimmer<'a>>,
}

impl<'a> Validator<'a> {
    pub(crate) fn new(solver: &'a Solver, kernel: Kernel) -> Validator<'a> {
        Validator {
            skimmer: Skimmer::new(solver.problem(), kernel),
            ..Validator::plain(solver)
        }
    }

    /// One with no fast path, for tests to compare with.
    pub(crate) fn plain(solver: &'a Solver) -> Validator<'a> {
        Validator {
            solver,
            chunk: Chunk::new(),
            capacity: CAPACITY,
            carried: Vec::new(),
            skimmer: None,
        }
    }

    /// Tests lower the capacity, to meet many chunks in a small input.
    pub(crate) fn with_chunk_capacity(self, capacity: usize) -> Validator<'a> {
        Validator { capacity, ..self }
    }

    /// Returns the number of cases, or the first fault.
    pub(crate) fn validate(&mut self, mut reader: impl Read) -> Result<u64, Error> {
        let (mut progress, mut evaluator) = (
            Progress::new(self.solver.problem()),
            self.solver.evaluator(),
        );
        self.carried.clear();
        self.skimmer.iter_mut().for_each(Skimmer::restart);
        loop {
            let is_last = self.fill(&mut reader).map_err(Error::Read)?;
            let skimmer = self.skimmer.as_mut().filter(|_| !is_last);
            match skimmer.and_then(|skimmer| skimmer.skim(&self.chunk, &progress)) {
                Some(after) => progress = after,
                None => progress.read(self.chunk.text(), is_last, &mut evaluator)?,
            }
            if is_last {
                return Ok(progress.cases);
            }
        }
    }

    /// Reads up to a blank, unless the input ends or a word fills the chunk. Returns whether it
    /// has ended. Unlike `solve`'s reader, this one changes no byte.
    fn fill(&mut self, reader: &mut impl Read) -> io::Result<bool> {
        let space = &mut self.chunk.space()[..self.capacity];
        let mut len = self.carried.len();
        space[..len].copy_from_slice(&self.carried);
        let (cut, is_last) = loop {
            let read = match reader.read(&mut space[len..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) => break (len, true),
                read => read?,
            };
            len += read;
            match space[..len].iter().rposition(|&byte| is_ascii_blank(byte)) {
                Some(blank) => break (blank + 1, false),
                None if len == space.len() => break (len, false),
                None => {}
            }
        };
        self.carried.clear();
        self.carried.extend_from_slice(&space[cut..len]);
        self.chunk.seal(0..cut, false);
        Ok(is_last)
    }
}
