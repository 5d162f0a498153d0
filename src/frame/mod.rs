//! Framing: groups an input's numbers into cases. It follows the count or finds the terminator, and
//! checks the line breaks for signs of a mistyped length.
//!
//! This is the one stage that must see the chunks in order. Each warning and error belongs to
//! one number, and they come in the order of the numbers, so none depends on where chunks end.

mod batch;
mod case;
mod clean;
mod guess;
mod input_state;

pub(crate) use self::batch::{Batch, Bounds, Part};
use self::case::OpenCase;
use self::clean::{CleanCases, Demands};
pub(crate) use self::guess::Guess;
pub(crate) use self::input_state::{InputState, Phase};
use crate::error::{Error, Place, WarningKind};
use crate::format::Shape;
use crate::kernel::Kernel;
use crate::problem::{CaseLimit, Problem};
use crate::scan::{Chunk, MAX_NUMBERS, Scanned, Tokens};

/// The settings for reading an input.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) kernel: Kernel,
    /// Whether a warning is an error.
    pub(crate) strict: bool,
    /// Whether an input that looks mistyped or cut gets only a warning.
    pub(crate) loose: bool,
    /// The number of cases that came before this input, if it is a part of a larger one.
    pub(crate) earlier_cases: u64,
    /// Whether to count the cases that the first player wins.
    pub(crate) counts_wins: bool,
    /// Whether only the bounds of the cases are wanted, so that none is held or answered.
    pub(crate) only_frames: bool,
}

/// The state that framing carries from one chunk to the next.
pub(crate) struct Framer<'a> {
    kernel: Kernel,
    pub(crate) input: InputState<'a>,
    demands: Demands,
    case_limit: CaseLimit,
    /// The open case's numbers, if the problem holds cases whole.
    held: Option<Vec<u64>>,
    /// The case that is being read. It means something only while the phase is [`Phase::Inside`].
    open: OpenCase<'a>,
    /// Where the next chunk starts.
    origin: Place,
    /// Whether the next number starts a line.
    on_new_line: bool,
    /// The place of the first Ctrl-Z. Only blank space may follow it.
    ctrl_z: Option<Place>,
}

/// One chunk on its way through the framer.
struct Pass<'a> {
    scanned: Scanned<'a>,
    guess: &'a Guess,
    /// The index of the next number to read.
    at: usize,
    /// How many numbers the chunk has before any Ctrl-Z.
    len: usize,
    /// Whether the input ends with this chunk.
    is_last: bool,
    batch: &'a mut Batch,
}

impl<'a> Framer<'a> {
    pub(crate) fn new(problem: &'a Problem, options: Options) -> Framer<'a> {
        let input = InputState::new(&problem.layout, problem.framing, options);
        Framer {
            kernel: options.kernel,
            demands: Demands::of(problem),
            case_limit: problem.case_limit(),
            // With room for a chunk's numbers, most cases allocate nothing. Untouched pages are free.
            held: (problem.accumulator().is_none() && !options.only_frames)
                .then(|| Vec::with_capacity(MAX_NUMBERS)),
            open: OpenCase::new(&input),
            input,
            origin: Place::START,
            on_new_line: true,
            ctrl_z: None,
        }
    }

    /// Groups the next chunk's numbers into cases, and describes those in `batch`.
    pub(crate) fn frame(
        &mut self,
        chunk: &Chunk,
        tokens: &mut Tokens,
        guess: &Guess,
        is_last: bool,
        batch: &mut Batch,
    ) {
        if self.on_new_line {
            tokens.line_starts.put(0, true);
        }
        self.on_new_line = tokens.end.on_new_line || self.on_new_line && tokens.len() == 0;

        tokens.origin = self.origin;
        let scanned = Scanned { chunk, tokens };
        batch.clear();
        let mut pass = Pass {
            scanned,
            guess,
            at: 0,
            len: self.ctrl_z.map_or(tokens.len_before_ctrl_z(), |_| 0),
            is_last,
            batch,
        };
        let is_over = self
            .read_cases(&mut pass)
            .and_then(|()| self.end_chunk(&mut pass));
        batch.whole.pad();
        batch.ending = is_over.map(|is_over| is_over.then_some(())).transpose();
    }

    fn read_cases(&mut self, pass: &mut Pass<'_>) -> Result<(), Error> {
        match self.input.phase {
            Phase::Header if pass.len > 0 => {
                self.input.announce(pass.scanned.tokens.numbers.get(0));
                pass.at = 1;
            }
            Phase::Inside => self.resume_case(pass)?,
            _ => {}
        }
        pass.batch.first_case = self.input.cases + 1;
        pass.batch.whole.restart(pass.at);
        while let Phase::Between = self.input.phase {
            self.read_clean_cases(pass);
            if self.input.cases_left() == 0 {
                self.input.phase = Phase::Done;
            } else if pass.at < pass.len {
                self.read_case(pass)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Reads cases with the hot loops, up to the first that might bring a warning or an error.
    fn read_clean_cases(&mut self, pass: &mut Pass<'_>) {
        if self.input.layout.shape() == Shape::Other {
            return;
        }
        let bounds = &mut pass.batch.whole;
        let tokens = pass.scanned.tokens;
        let demands = Demands {
            starts_line: !self.input.has_warned(WarningKind::StartsMidLine),
            keeps_to_lines: !self.input.has_warned(WarningKind::SpansLines),
            ..self.demands
        };
        let read_until = |end, bounds: &mut Bounds| {
            CleanCases {
                tokens,
                end,
                demands,
                bounds,
            }
            .run(self.kernel)
        };
        let before = bounds.len();
        if let Some(start) = pass.guess.start().filter(|&start| start < pass.len) {
            read_until(start, bounds);
            bounds.extend(pass.guess.ends_from(bounds.span().end));
        }
        read_until(pass.len, bounds);
        let mut clean = bounds.len() - before;
        if !demands.keeps_to_lines && !self.input.options.loose {
            let cases = bounds.ranges().skip(before);
            clean = (cases.take_while(|case| !demands.may_straddle_lines(tokens, case))).count();
        }
        let cases = (clean as u64).min(self.input.cases_left());
        bounds.cases = before + cases as usize;
        self.input.cases += cases;
        pass.at = bounds.span().end;
    }
}
