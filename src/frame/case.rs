//! Reads any case by walking its layout, with every check. The hot loops leave the rest to this.

use super::{Framer, OpenCase, Part, Pass, Phase};
use crate::bits::low_bits;
use crate::error::{InputError, InputErrorKind, WarningKind};
use crate::scan::MOST_NUMBERS;

impl Framer<'_> {
    /// Reads a new case, or the terminator.
    pub(super) fn read_case(&mut self, pass: &mut Pass<'_>) -> Result<(), InputError> {
        self.input.phase = Phase::Inside;
        self.open = OpenCase::new(&self.input);
        self.open.starts_line = pass.scanned.tokens.line_starts.get(pass.at);
        let (part, result) = self.read_part(pass);
        match self.input.phase {
            Phase::Between => pass.batch.whole.push(pass.at),
            Phase::Inside => {
                self.open.began = pass.scanned.place_of(part.numbers.start);
                self.held.iter_mut().for_each(Vec::clear);
                self.hold(pass, &part);
                pass.batch.opened = Some(part);
            }
            Phase::Header | Phase::Done => {}
        }
        result
    }

    pub(super) fn resume_case(&mut self, pass: &mut Pass<'_>) -> Result<(), InputError> {
        let (part, result) = self.read_part(pass);
        if let Phase::Done = self.input.phase {
            return result;
        }
        self.hold(pass, &part);
        if let (true, Some(held)) = (part.is_last, &mut self.held) {
            std::mem::swap(held, &mut pass.batch.held);
        }
        pass.batch.resumed = Some(part);
        pass.batch.began = self.open.began;
        result
    }

    fn hold(&mut self, pass: &Pass<'_>, part: &Part) {
        if let Some(held) = &mut self.held {
            // Reserve a chunk's worth once, so that most cases allocate nothing. Untouched pages
            // are free.
            if held.capacity() == 0 {
                held.reserve(MOST_NUMBERS);
            }
            let numbers = &pass.scanned.tokens.numbers;
            numbers.for_each_slice(part.numbers.clone(), |numbers| held.extend(numbers));
        }
    }

    /// Reads as much of the open case as the chunk has, or what comes before an error.
    fn read_part(&mut self, pass: &mut Pass<'_>) -> (Part, Result<(), InputError>) {
        let case = self.input.cases + 1;
        let start = pass.at;
        let earlier = self.open.len;
        let result = self.read_runs(pass, start);
        let is_last = matches!(self.input.phase, Phase::Between);
        self.input.cases += u64::from(is_last);
        (
            Part {
                case,
                numbers: start..pass.at,
                earlier,
                is_last,
            },
            result,
        )
    }

    /// Reads runs until the case or the chunk ends. `start` indexes the case's first number in this
    /// chunk.
    fn read_runs(&mut self, pass: &mut Pass<'_>, start: usize) -> Result<(), InputError> {
        let (scanned, is_new, earlier_place) = (pass.scanned, self.open.len == 0, self.open.began);
        let began = || {
            if is_new {
                scanned.place_of(start)
            } else {
                earlier_place
            }
        };
        while let Phase::Inside = self.input.phase {
            let open = &mut self.open;
            if open.seen < open.run.len {
                if pass.at == pass.len {
                    break;
                }
                self.read_run(pass)?;
                continue;
            }
            self.read_clean_rows(pass);
            let open = &mut self.open;
            if let Some(run) = open.walker.next() {
                open.run = run;
                open.seen = 0;
                open.announced = open.announced.saturating_add(open.walker.count(run));
                if open.announced > self.case_limit.numbers {
                    let kind = InputErrorKind::Case(self.case_limit.error.into());
                    return Err(self.input.error(began(), kind));
                }
                continue;
            }
            if open.spans_lines && !self.input.is_loose {
                match (open.starts_line, self.is_at_line_end(pass)) {
                    (true, Some(true)) => {}
                    // The case stays open until a later chunk tells.
                    (true, None) => break,
                    _ => return Err(self.input.straddles_lines(began())),
                }
            }
            self.input.phase = Phase::Between;
        }
        Ok(())
    }

    /// Whether the number just read is the last word of its line, if the chunk shows that.
    fn is_at_line_end(&self, pass: &Pass<'_>) -> Option<bool> {
        let tokens = pass.scanned.tokens;
        if pass.at < tokens.len() {
            Some(tokens.line_starts.get(pass.at))
        } else if self.on_new_line || tokens.bad_number.is_some() {
            Some(self.on_new_line)
        } else {
            pass.is_last.then_some(true)
        }
    }

    /// Reads as many rows of a repeated line with no list as bring no warning or error.
    fn read_clean_rows(&mut self, pass: &mut Pass<'_>) {
        let open = &mut self.open;
        let may_be_terminator = open.terminator.zeros_left().is_some();
        let Some(rows) = open.walker.plain_rows().filter(|_| !may_be_terminator) else {
            return;
        };
        let width = rows.fields.len();
        let room = ((pass.len - pass.at) as u64)
            .min(self.case_limit.numbers.saturating_sub(open.announced));
        let mid_line = if open.spans_lines {
            0
        } else {
            low_bits(width) - 1
        };
        let line_starts = &pass.scanned.tokens.line_starts;
        let starts = (pass.at..)
            .step_by(width)
            .take(rows.left.min(room / width as u64) as usize);
        let clean = starts
            .take_while(|&start| line_starts.window(start) & mid_line == 0)
            .count();
        open.walker.skip_rows(&rows, clean as u64);
        pass.at += clean * width;
        open.len += (clean * width) as u64;
        open.announced += (clean * width) as u64;
    }

    /// Reads at least one more number of the current run.
    fn read_run(&mut self, pass: &mut Pass<'_>) -> Result<(), InputError> {
        let scanned = pass.scanned;
        let start = pass.at;
        let OpenCase { run, seen, len, .. } = &self.open;
        let run = *run;
        let seen = *seen;
        let len = *len;
        let numbers = &scanned.tokens.numbers;
        let line_starts = &scanned.tokens.line_starts;
        let end = start + (run.len - seen).min((pass.len - start) as u64) as usize;
        let last_zero = (self
            .open
            .terminator
            .find_end((start..end).map(|index| numbers.get(index))))
        .map(|offset| start + offset);
        let end = last_zero.map_or(end, |index| index + 1);

        // On an error, end the part before the number to blame. A new case keeps its first number,
        // as [`Part::piles`] skips a count.
        let warn = |framer: &mut Self, kind, index, pass: &mut Pass<'_>| {
            // Before its last zero, a terminator might still have been a case.
            if Some(index) == last_zero {
                framer.input.phase = Phase::Done;
            }
            let result = framer
                .input
                .warn(kind, Some(run.field), || scanned.place_of(index));
            let result = result.map(|warning| pass.batch.warnings.extend(warning));
            result.inspect_err(|_| pass.at = index.max(start + usize::from(len == 0)))
        };
        if seen == 0 && run.must_start_line && !line_starts.get(start) {
            warn(self, WarningKind::StartsMidLine, start, pass)?;
        }
        let inner = start + usize::from(seen == 0 && run.may_start_line)..end;
        if let Some(index) = line_starts.first_set(inner) {
            self.open.spans_lines = true;
            warn(self, WarningKind::SpansLines, index, pass)?;
        }
        if last_zero.is_some() {
            self.input.phase = Phase::Done;
        }
        if !run.is_list {
            self.open.walker.set(run.field, numbers.get(start));
        }
        let read = (end - start) as u64;
        self.open.seen += read;
        self.open.len += read;
        pass.at = end;
        Ok(())
    }
}
