//! Numbers to cases: counts, terminators, and the layout checks that catch a mistyped count.
//!
//! This is the one stage that must see the chunks in order. Whatever it reports, it reports at a
//! number, in the order of the numbers, so the result does not depend on where chunks end.

mod batch;
mod clean;
mod cover;
mod ending;

use std::ops::Range;

pub(crate) use self::batch::{Batch, Resumed};
use self::clean::CleanCases;
use crate::error::{Cause, InputError, LimitError, Place, Warning, WarningKind};
use crate::game::SharedRules;
use crate::kernel::Kernel;
use crate::problem::{Framing, Problem};
use crate::scan::{Chunk, Scanned, Tokens};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) kernel: Kernel,
    /// Whether a warning is an error.
    pub(crate) strict: bool,
    /// Whether to stop at the terminator without waiting to see what follows.
    pub(crate) interactive: bool,
}

pub(crate) struct Framer<'a> {
    problem: &'a Problem,
    rules: &'a SharedRules,
    options: Options,
    phase: Phase,
    /// The cases completed.
    cases: u64,
    /// The cases that the input announced, or `u64::MAX`.
    announced: u64,
    /// Where the next chunk starts.
    origin: Place,
    /// Whether the next number starts a line.
    on_new_line: bool,
    ctrl_z: Option<Place>,
    warned: [bool; WarningKind::COUNT],
}

#[derive(Clone, Copy)]
enum Phase {
    /// Before the number of cases.
    Header,
    Between,
    /// In a case that began in an earlier chunk.
    Inside(OpenCase),
    /// After the terminator, or the last announced case.
    Done,
}

#[derive(Clone, Copy)]
struct OpenCase {
    began: Place,
    piles: u64,
    seen: u64,
}

/// One chunk on its way through the framer.
struct Pass<'a> {
    scanned: Scanned<'a>,
    /// The chunk's numbers, up to any Ctrl-Z.
    numbers: &'a [u64],
    at: usize,
    /// No number from `at` to here is past the Grundy table.
    covered_until: usize,
    batch: &'a mut Batch,
}

impl<'a> Framer<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        rules: &'a SharedRules,
        options: Options,
    ) -> Framer<'a> {
        Framer {
            problem,
            rules,
            options,
            phase: if problem.framing == Framing::Count {
                Phase::Header
            } else {
                Phase::Between
            },
            cases: 0,
            announced: u64::MAX,
            origin: Place::START,
            on_new_line: true,
            ctrl_z: None,
            warned: [false; WarningKind::COUNT],
        }
    }

    pub(crate) fn cases(&self) -> u64 {
        self.cases
    }

    /// Where the next chunk starts.
    pub(crate) fn origin(&self) -> Place {
        self.origin
    }

    /// Sorts the next chunk's numbers into `batch`, and makes the rules cover its piles.
    pub(crate) fn frame(
        &mut self,
        chunk: &Chunk,
        tokens: &mut Tokens,
        is_last: bool,
        batch: &mut Batch,
    ) {
        if self.on_new_line {
            tokens.line_starts.set(0);
        }
        self.on_new_line = tokens.end.on_new_line || self.on_new_line && tokens.len() == 0;

        let scanned = Scanned {
            chunk,
            tokens,
            origin: self.origin,
        };
        let len = match (self.ctrl_z, tokens.ctrl_z) {
            (Some(_), _) => 0,
            (None, Some(cursor)) => cursor.count,
            (None, None) => tokens.len(),
        };
        batch.clear();
        let mut pass = Pass {
            scanned,
            numbers: &tokens.numbers[..len],
            at: 0,
            covered_until: 0,
            batch,
        };
        let is_over = self
            .read_cases(&mut pass)
            .and_then(|()| self.end_chunk(&mut pass, is_last));
        batch.ending = is_over.map(|is_over| is_over.then_some(())).transpose();
    }

    fn read_cases(&mut self, pass: &mut Pass<'_>) -> Result<(), InputError> {
        match (self.phase, pass.numbers.first()) {
            (Phase::Header, Some(&announced)) => {
                (self.announced, self.phase, pass.at) = (announced, Phase::Between, 1);
            }
            (Phase::Inside(open), _) => self.resume_case(pass, open)?,
            _ => {}
        }
        pass.batch.first_case = self.cases + 1;
        pass.batch.bounds[0] = pass.at as u16;
        while let Phase::Between = self.phase {
            self.read_clean_cases(pass);
            if self.cases == self.announced {
                self.phase = Phase::Done;
            } else if pass.at < pass.numbers.len() {
                self.read_case(pass)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn read_clean_cases(&mut self, pass: &mut Pass<'_>) {
        let end = self.covered_until(pass, pass.at);
        let ends = &mut pass.batch.bounds[pass.batch.whole + 1..];
        let room = (self.announced - self.cases).min(ends.len() as u64) as usize;
        let cases = self.options.kernel.run(CleanCases {
            numbers: &pass.scanned.tokens.numbers,
            line_starts: &pass.scanned.tokens.line_starts,
            at: pass.at as u16,
            end: end as u16,
            bounds: &mut ends[..room],
            least_piles: u64::from(self.problem.framing == Framing::Zero),
            watch_starts: !self.warned[WarningKind::StartsMidLine as usize],
            watch_spans: !self.warned[WarningKind::SpansLines as usize],
        });
        self.cases += cases as u64;
        pass.batch.whole += cases;
        pass.at = pass.batch.bounds[pass.batch.whole] as usize;
    }

    /// Reads any case, or the terminator.
    fn read_case(&mut self, pass: &mut Pass<'_>) -> Result<(), InputError> {
        let (scanned, start) = (pass.scanned, pass.at);
        let piles = pass.numbers[start];
        pass.at += 1;
        if piles == 0 && self.problem.framing == Framing::Zero {
            self.phase = Phase::Done;
        }
        if !scanned.tokens.line_starts.get(start) {
            self.warn(
                WarningKind::StartsMidLine,
                || scanned.place_of(start),
                pass.batch,
            )?;
        }
        if let Phase::Done = self.phase {
            return Ok(());
        }
        let limit = self.problem.max_piles();
        if piles > limit {
            return Err(self.error(
                scanned.place_of(start),
                Cause::Limit(LimitError::Piles { limit }),
            ));
        }
        let read = self.read_piles(pass, piles, true)?;
        if read.len() as u64 == piles {
            self.cases += 1;
            pass.batch.whole += 1;
            pass.batch.bounds[pass.batch.whole] = pass.at as u16;
        } else {
            self.phase = Phase::Inside(OpenCase {
                began: scanned.place_of(start),
                piles,
                seen: read.len() as u64,
            });
            pass.batch.opened = Some(read);
        }
        Ok(())
    }

    fn resume_case(&mut self, pass: &mut Pass<'_>, open: OpenCase) -> Result<(), InputError> {
        let piles = self.read_piles(pass, open.piles - open.seen, open.seen == 0)?;
        let seen = open.seen + piles.len() as u64;
        let is_complete = seen == open.piles;
        self.cases += u64::from(is_complete);
        self.phase = if is_complete {
            Phase::Between
        } else {
            Phase::Inside(OpenCase { seen, ..open })
        };
        pass.batch.resumed = Some(Resumed { piles, is_complete });
        Ok(())
    }

    /// Reads as many of `wanted` piles as the chunk has.
    fn read_piles(
        &mut self,
        pass: &mut Pass<'_>,
        wanted: u64,
        from_first: bool,
    ) -> Result<Range<usize>, InputError> {
        let (scanned, start) = (pass.scanned, pass.at);
        let end = start + wanted.min((pass.numbers.len() - start) as u64) as usize;
        let line_start = scanned
            .tokens
            .line_starts
            .first_set(start + usize::from(from_first)..end);
        self.cover(pass, start..line_start.unwrap_or(end))?;
        if let Some(index) = line_start {
            self.warn(
                WarningKind::SpansLines,
                || scanned.place_of(index),
                pass.batch,
            )?;
            self.cover(pass, index..end)?;
        }
        pass.at = end;
        Ok(start..end)
    }

    /// Finds the place only if this is the first warning of its kind.
    fn warn(
        &mut self,
        kind: WarningKind,
        place: impl FnOnce() -> Place,
        batch: &mut Batch,
    ) -> Result<(), InputError> {
        if std::mem::replace(&mut self.warned[kind as usize], true) {
            return Ok(());
        }
        if self.options.strict {
            return Err(self.error(place(), Cause::Strict(kind)));
        }
        batch.warnings.push(Warning {
            place: place(),
            case: self.current_case(),
            kind,
        });
        Ok(())
    }

    fn error(&self, place: Place, cause: Cause) -> InputError {
        InputError {
            place,
            case: self.current_case(),
            cause,
        }
    }

    fn current_case(&self) -> Option<u64> {
        matches!(self.phase, Phase::Between | Phase::Inside(_)).then_some(self.cases + 1)
    }
}
