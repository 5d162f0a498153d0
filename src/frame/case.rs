//! The general path of framing: it reads any case by walking its layout, and makes every check. It
//! gets the cases that the hot loops in `clean` do not take.

use super::{Framer, InputState, Part, Pass, Phase};
use crate::bits::low_bits;
use crate::error::{Error, Place, WarningKind};
use crate::format::{Run, Terminator, Walker};
use crate::scan::BadNumber;
use crate::text::{CTRL_Z, describe_word, first_word};

impl Framer<'_> {
    /// Reads a new case, or the terminator.
    pub(super) fn read_case(&mut self, pass: &mut Pass<'_>) -> Result<(), Error> {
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

    /// Reads on in the case that the last chunk left open.
    pub(super) fn resume_case(&mut self, pass: &mut Pass<'_>) -> Result<(), Error> {
        let (part, result) = self.read_part(pass);
        if let Phase::Done = self.input.phase {
            return result;
        }
        self.hold(pass, &part);
        if let (true, Some(held)) = (part.is_last, &mut self.held) {
            std::mem::swap(held, &mut pass.batch.held);
        }
        if part.is_last && self.input.options.only_frames {
            pass.batch.empty_lines = self.open.walker.empty_lines();
        }
        pass.batch.resumed = Some(part);
        pass.batch.began = self.open.began;
        result
    }

    /// Saves a part's numbers, if the problem holds cases whole.
    fn hold(&mut self, pass: &Pass<'_>, part: &Part) {
        if let Some(held) = &mut self.held {
            let numbers = &pass.scanned.tokens.numbers;
            numbers.for_each_slice(part.numbers.clone(), |numbers| held.extend(numbers));
        }
    }

    /// Reads as much of the open case as the chunk has, or what comes before an error.
    fn read_part(&mut self, pass: &mut Pass<'_>) -> (Part, Result<(), Error>) {
        let case = self.input.cases + 1;
        let start = pass.at;
        let earlier = self.open.len;
        let result = self.read_runs(pass, start);
        let is_last = matches!(self.input.phase, Phase::Between);
        self.input.cases += u64::from(is_last);
        let part = Part {
            case,
            numbers: start..pass.at,
            earlier,
            is_last,
        };
        (part, result)
    }

    /// Reads runs until the case or the chunk ends. `start` indexes the case's first number in this
    /// chunk.
    fn read_runs(&mut self, pass: &mut Pass<'_>, start: usize) -> Result<(), Error> {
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
                    let too_long = self.case_limit.error.clone().into();
                    let error = open.walker.bad_length(run).unwrap_or(too_long);
                    return Err(self.input.error(began(), error));
                }
                continue;
            }
            if open.spans_lines && !self.input.options.loose {
                match (open.starts_line, self.is_at_line_end(pass)) {
                    (true, Some(true)) => {}
                    // Only a later chunk can show whether the line ends here.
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

    /// Reads many rows at once, if a repeated line with no list comes next. It stops before a row
    /// that would bring a warning or an error.
    fn read_clean_rows(&mut self, pass: &mut Pass<'_>) {
        let open = &mut self.open;
        // Numbers that may still be the terminator must be looked at one by one.
        let (Some(rows), None) = (open.walker.plain_rows(), open.terminator.zeros_left) else {
            return;
        };
        let width = rows.fields.len();
        let room = ((pass.len - pass.at) as u64)
            .min(self.case_limit.numbers.saturating_sub(open.announced));
        let all_but_first = low_bits(width) - 1;
        let mid_line = if open.spans_lines { 0 } else { all_but_first };
        let line_starts = &pass.scanned.tokens.line_starts;
        let max_rows = rows.left.min(room / width as u64) as usize;
        let clean = line_starts.matching_rows((pass.at, width, max_rows), mid_line, 0);
        open.walker.skip_rows(&rows, clean as u64);
        pass.at += clean * width;
        open.len += (clean * width) as u64;
        open.announced += (clean * width) as u64;
    }

    /// Reads at least one more number of the current run.
    fn read_run(&mut self, pass: &mut Pass<'_>) -> Result<(), Error> {
        let scanned = pass.scanned;
        let start = pass.at;
        let OpenCase { run, seen, len, .. } = self.open;
        let numbers = &scanned.tokens.numbers;
        let line_starts = &scanned.tokens.line_starts;
        let end = start + (run.len - seen).min((pass.len - start) as u64) as usize;
        let ahead = (start..end).map(|index| numbers.get(index));
        let last_zero = self.open.terminator.find_end(ahead).map(|at| start + at);
        let end = last_zero.map_or(end, |index| index + 1);

        // On an error, end the part before the number to blame. A new case keeps its first number,
        // as [`Part::piles`] skips a count.
        let warn = |framer: &mut Self, kind, index, pass: &mut Pass<'_>| {
            // Before its last zero, a terminator might still have been a case.
            if Some(index) == last_zero {
                framer.input.phase = Phase::Done;
            }
            let place = || scanned.place_of(index);
            let result = framer.input.warn(kind, Some(run.field), place);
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

/// How far a case has been read.
pub(super) struct OpenCase<'a> {
    pub(super) walker: Walker<'a>,
    /// The run that is being read.
    pub(super) run: Run,
    /// How many of that run's numbers have been read.
    pub(super) seen: u64,
    /// How many of the case's numbers have been read.
    pub(super) len: u64,
    /// The total length of the runs so far. An empty run counts as 1, so that a huge number of empty
    /// rows reaches the limit too.
    pub(super) announced: u64,
    pub(super) terminator: Terminator,
    /// Where the case begins. It is worked out only if the case goes on past its first chunk.
    pub(super) began: Place,
    pub(super) starts_line: bool,
    /// Whether the case has run over a line break that its layout lacks.
    pub(super) spans_lines: bool,
}

impl<'a> OpenCase<'a> {
    pub(super) fn new(input: &InputState<'a>) -> OpenCase<'a> {
        let mut walker = Walker::new(input.layout);
        let run = walker.next().expect("the first run is never left out");
        OpenCase {
            walker,
            run,
            seen: 0,
            len: 0,
            announced: run.len,
            terminator: input.terminator(),
            began: Place::START,
            starts_line: true,
            spans_lines: false,
        }
    }
}

impl Framer<'_> {
    /// Deals with whatever follows the chunk's last case: another chunk, a word that is not a
    /// number, or the end of the input. Returns whether the input is over.
    pub(super) fn end_chunk(&mut self, pass: &mut Pass<'_>) -> Result<bool, Error> {
        let scanned = pass.scanned;
        let tokens = pass.scanned.tokens;
        self.origin = scanned.place_at(tokens.end);
        self.ctrl_z = self
            .ctrl_z
            .or_else(|| Some(scanned.place_at(tokens.ctrl_z?)));
        let has_numbers_left = pass.at < tokens.len();
        let has_text_left = has_numbers_left || tokens.bad_number.is_some();

        match (self.input.phase, self.ctrl_z, tokens.bad_number) {
            (Phase::Done, ..) if has_text_left => {
                let place = if has_numbers_left {
                    scanned.place_of(pass.at)
                } else {
                    self.origin
                };
                let warning = self.input.warn(WarningKind::TrailingText, None, || place)?;
                pass.batch.warnings.extend(warning);
            }
            (_, Some(place), _) if has_text_left => {
                return Err(self.bad_number(place, BadNumber::NotANumber, &[CTRL_Z]));
            }
            (_, _, Some(bad_number)) => {
                let word = first_word(&scanned.chunk.text()[tokens.end.offset..]);
                return Err(self.bad_number(self.origin, bad_number, word));
            }
            (Phase::Done, ..) if self.input.stops_at_terminator => {}
            _ if pass.is_last => {}
            _ => return Ok(false),
        }
        if self.input.phase == Phase::Inside {
            let open = &self.open;
            return Err(self.input.cut_off(open.run, open.seen, open.began));
        }
        // A last number that touches the end may have lost digits, so its case gets no answer.
        let touches_end = scanned.chunk.text().last().is_some_and(u8::is_ascii_digit);
        if touches_end && self.input.phase == Phase::Between {
            let case = self.input.cases;
            (self.input.check_last_case(case, self.origin))
                .inspect_err(|_| pass.batch.drop_from(case))?;
        }
        let warning = self.input.end(self.origin, self.on_new_line)?;
        pass.batch.warnings.extend(warning);
        Ok(true)
    }

    fn bad_number(&self, place: Place, bad_number: BadNumber, word: &[u8]) -> Error {
        let layout = self.input.layout;
        let expected = match self.input.phase {
            Phase::Header => "the number of cases".to_owned(),
            Phase::Inside => layout.describe_at(self.open.run, self.open.seen),
            Phase::Between | Phase::Done => layout.describe(0),
        };
        let expected = format!("{expected} {bad_number}");
        (self.input).error(place, Error::unexpected(expected, describe_word(word)))
    }
}
