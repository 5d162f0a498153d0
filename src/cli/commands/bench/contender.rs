//! A program that `bench` times, and what it has measured.

use std::io::Seek;
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanCount;

use crate::check::Checker;
use crate::cli::excerpt;
use crate::cli::messages::BAD;
use crate::cli::units::per_second;
use crate::harness::tester::Failure;
use crate::process::{InputFile, RunError, RunReport, Runner};
use crate::text::Escaped;
use crate::{Solver, Summary};

const MEBIBYTE: f64 = (1 << 20) as f64;

pub(super) struct Contender {
    name: String,
    runner: Runner,
    /// Whether it only reads the input, and so has no answers to check.
    pub(super) only_reads: bool,
    pub(super) failure: Option<Failure>,
    /// The timed runs.
    runs: Vec<RunReport>,
}

/// A contender's figures, as `--json` prints them. One with an error has no others.
#[derive(Default, serde::Serialize)]
pub(super) struct Figures {
    name: String,
    error: Option<String>,
    median_seconds: Option<f64>,
    min_seconds: Option<f64>,
    max_seconds: Option<f64>,
    cpu_seconds: Option<f64>,
    bytes_per_second: Option<f64>,
    cases_per_second: Option<f64>,
    peak_memory_bytes: Option<u64>,
    time_over_read: Option<f64>,
}

impl Contender {
    pub(super) fn new(name: &str, runner: Runner) -> Contender {
        Contender {
            name: name.to_owned(),
            runner,
            only_reads: false,
            failure: None,
            runs: Vec::new(),
        }
    }

    /// Runs it once, and checks its answers.
    pub(super) fn check(&mut self, solver: &Solver, input: &InputFile, limit: u64) -> Result<()> {
        let mut output = tempfile::tempfile().map_err(RunError::TemporaryFile)?;
        let run = self.runner.run(input, Some(&mut output), limit)?;
        self.failure = run.failure.map(Failure::Run);
        if self.failure.is_none() && !self.only_reads {
            output.rewind()?;
            let verdict = Checker::new(solver).check(input.reader()?, &output)?;
            self.failure = verdict.error.map(Failure::Output);
        }
        Ok(())
    }

    /// Times one run, unless it has already failed.
    pub(super) fn time(&mut self, input: &InputFile) -> Result<()> {
        if self.failure.is_none() {
            let run = self.runner.run(input, None, 0)?;
            self.failure = run.failure.map(Failure::Run);
            self.runs.push(run);
        }
        Ok(())
    }

    /// The least, the median and the most of a time over the runs, unless it has failed.
    fn spread(&self, time: fn(&RunReport) -> Duration) -> Option<[Duration; 3]> {
        let mut times: Vec<_> = self.runs.iter().map(time).collect();
        times.sort();
        let last = times.len().checked_sub(1)?;
        let median = (times[last / 2] + times[last.div_ceil(2)]) / 2;
        (self.failure.is_none()).then_some([times[0], median, times[last]])
    }

    /// Its figures for an input. `reading` is the contender that only reads.
    pub(super) fn result(&self, input: Summary, reading: Option<&Contender>) -> Figures {
        let name = self.name.clone();
        let Some([fastest, median, slowest]) = self.spread(|run| run.wall_time) else {
            return Figures {
                name,
                error: self.failure.as_ref().map(Failure::to_string),
                ..Figures::default()
            };
        };
        let reading = reading.and_then(|reading| reading.spread(|run| run.wall_time));
        let memory = self.runs.iter().map(|run| run.memory).max();
        Figures {
            name,
            error: None,
            median_seconds: Some(median.as_secs_f64()),
            min_seconds: Some(fastest.as_secs_f64()),
            max_seconds: Some(slowest.as_secs_f64()),
            cpu_seconds: (self.spread(|run| run.cpu_time)).map(|[_, cpu, _]| cpu.as_secs_f64()),
            bytes_per_second: Some(per_second(input.bytes, median)),
            cases_per_second: Some(per_second(input.cases, median)),
            peak_memory_bytes: memory.filter(|&memory| memory > 0),
            time_over_read: reading.map(|[_, reading, _]| median.div_duration_f64(reading)),
        }
    }
}

impl Figures {
    /// Its row of the table, if it has a time. A tab ends each cell.
    fn cells(&self) -> Option<String> {
        let median = self.median_seconds?;
        let mebibytes = self.bytes_per_second? / MEBIBYTE;
        let memory = self.peak_memory_bytes.map(|bytes| bytes as f64 / MEBIBYTE);
        let cells = [
            format!("{:.1} ms", median * 1e3),
            format!(
                "{:.0}%",
                (self.max_seconds? - self.min_seconds?) / median * 100.0
            ),
            format!("{:.0} ms", self.cpu_seconds? * 1e3),
            format!("{mebibytes:.*}", usize::from(mebibytes < 100.0)),
            match self.cases_per_second? {
                cases @ 1e6.. => format!("{:.1}M", cases / 1e6),
                cases => HumanCount(cases as u64).to_string(),
            },
            memory.map_or("-".into(), |memory| format!("{memory:.1}")),
            (self.time_over_read).map_or("-".into(), |ratio| format!("{ratio:.2}x")),
        ];
        Some(cells.join("\t") + "\t")
    }
}

/// A table of the contenders that have a time, and then the others' errors. The names come last,
/// since a command may be of any length.
pub(super) fn table(results: impl Iterator<Item = Figures>) -> String {
    let mut rows = "median\tspread\tCPU\tMiB/s\tcases/s\tpeak MiB\ttime/read\t\n".to_owned();
    let mut errors = String::new();
    for figures in results {
        let name = Escaped(figures.name.as_bytes());
        match &figures.error {
            None => rows += &format!("{}{name}\n", figures.cells().unwrap_or_default()),
            Some(error) => errors += &format!("{name}\n{BAD}no time: {error}{BAD:#}\n"),
        }
    }
    excerpt::table(&rows, tabwriter::Alignment::Right) + &errors
}
