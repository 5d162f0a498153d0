//! Solves each input of a run. Small ones are solved before their turn, side by side.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::compression::{self, Decompressed};
use crate::cli::folder::Listed;
use crate::cli::in_order::Job;
use crate::cli::input::Input;
use crate::cli::messages;
use crate::cli::output::Output;
use crate::cli::progress::Progress;
use crate::stream::{Destination, Reader, Session};
use crate::{Error, Summary, Warning};

/// A larger file waits for its turn, and then has all the threads.
const SMALL_FILE: u64 = 2 << 20;
/// The most answers that wait in memory. An input with more is solved again in its turn.
const HELD_ANSWERS: usize = 1 << 20;

/// What every thread knows of the run.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) inputs: &'a [Listed],
    /// A file for each input, or none if they share an output.
    pub(super) targets: &'a [PathBuf],
    pub(super) is_quiet: bool,
    pub(super) progress: &'a Progress,
}

#[derive(Default)]
pub(super) struct RunState {
    /// The output that the inputs share. The first error then ends the run.
    pub(super) output: Option<Output>,
    pub(super) error: Option<anyhow::Error>,
    /// Whether an error was reported, and the run went on.
    pub(super) has_failed: bool,
    pub(super) total: Summary,
}

pub(super) struct Solving<'a> {
    plan: Plan<'a>,
    session: Session<'a>,
    held: Held,
    warnings: Vec<Warning>,
}

impl<'a> Solving<'a> {
    pub(super) fn new(plan: Plan<'a>, session: Session<'a>) -> Solving<'a> {
        Solving {
            plan,
            session,
            held: Held::default(),
            warnings: Vec::new(),
        }
    }
}

impl Job for Solving<'_> {
    type Shared = RunState;
    type Prepared = Option<Result<Summary>>;

    fn prepare(&mut self, index: usize) -> Option<Result<Summary>> {
        let plan = self.plan;
        let session = &mut self.session;
        if plan.inputs.len() == 1 || plan.inputs[index].len? > SMALL_FILE {
            return None;
        }
        self.held.answers.clear();
        self.warnings.clear();
        let on_warning = &mut |warning| self.warnings.push(warning);
        match plan.targets.get(index) {
            Some(target) => Some(plan.solve_apart(session, index, target, on_warning)),
            None => {
                let result = plan.solve(session, index, &mut self.held, "memory", on_warning);
                (!std::mem::take(&mut self.held.has_overflowed)).then_some(result)
            }
        }
    }

    fn finish(
        &mut self,
        index: usize,
        prepared: Option<Result<Summary>>,
        state: &mut RunState,
    ) -> ControlFlow<()> {
        let plan = self.plan;
        let session = &mut self.session;
        let warn = &mut |warning| {
            if !plan.is_quiet {
                let name = Input::name_of(&plan.inputs[index].path);
                messages::warning(format_args!("{name}:{warning}"));
            }
        };
        let result = match (prepared, &mut state.output) {
            (Some(result), output) => (output.iter_mut())
                .try_for_each(|output| output.write_or_fail(&self.held.answers))
                .map(|()| self.warnings.drain(..).for_each(warn))
                .and(result),
            (None, Some(output)) => {
                let name = output.name.clone();
                plan.solve(session, index, output, &name, warn)
            }
            (None, None) => plan.solve_apart(session, index, &plan.targets[index], warn),
        };
        match result {
            Ok(Summary { cases, bytes }) => {
                state.total.cases += cases;
                state.total.bytes += bytes;
            }
            Err(error) if state.output.is_some() => {
                state.error = Some(error);
                return ControlFlow::Break(());
            }
            Err(error) => {
                messages::error(&error);
                state.has_failed = true;
            }
        }
        ControlFlow::Continue(())
    }
}

impl Plan<'_> {
    fn solve_apart(
        &self,
        session: &mut Session<'_>,
        index: usize,
        target: &Path,
        on_warning: &mut (dyn FnMut(Warning) + Send),
    ) -> Result<Summary> {
        let mut output = Output::create(Some(target))?;
        let name = output.name.clone();
        let summary = self.solve(session, index, &mut output, &name, on_warning)?;
        output.commit().map(|()| summary)
    }

    fn solve(
        &self,
        session: &mut Session<'_>,
        index: usize,
        output: &mut (dyn Write + Send),
        output_name: &str,
        on_warning: &mut (dyn FnMut(Warning) + Send),
    ) -> Result<Summary> {
        let mut input = Input::open(&self.inputs[index].path)?;
        let result = self.read(session, &mut input, Destination::new(output, on_warning));
        Ok(result.map_err(|error| error.in_file(&input.name).writing_to(output_name))?)
    }

    fn read(
        &self,
        session: &mut Session<'_>,
        input: &mut Input,
        destination: Destination<'_>,
    ) -> Result<Summary, Error> {
        if let Some((file, start)) = input.regular()
            && !compression::is_archive(&file, start)
        {
            let len = file.len;
            let file = &self.progress.meter(file);
            let summary = session.solve(Reader::File { file, start, len }, destination)?;
            input.move_to(start + summary.bytes).map_err(Error::read)?;
            return Ok(summary);
        }
        let is_typed = input.is_terminal();
        let mut text = Decompressed::new(self.progress.meter(input)).map_err(Error::read)?;
        let stream = match is_typed {
            true => Reader::Terminal(&mut text),
            false => Reader::Stream(&mut text),
        };
        let summary = session.solve(stream, destination)?;
        text.finish().map(|()| summary).map_err(Error::read)
    }
}

/// Answers that wait for their turn.
#[derive(Default)]
struct Held {
    answers: Vec<u8>,
    has_overflowed: bool,
}

impl Write for Held {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.answers.len() + bytes.len() > HELD_ANSWERS {
            self.has_overflowed = true;
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.answers.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
