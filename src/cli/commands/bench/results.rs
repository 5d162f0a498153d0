//! What `bench` measured, as a table or as JSON.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{BinaryBytes, HumanCount};
use serde_json::json;

use crate::Summary;
use crate::cli::messages::{BAD, HEADING};
use crate::cli::units::{byte_rate, per_second};
use crate::judge::oracle::TestFailure;
use crate::process::Run;
use crate::text::{Escaped, plural};

pub(super) struct Entry {
    name: String,
    pub(super) fault: Option<TestFailure>,
    /// Sorted.
    times: Vec<Duration>,
    memory: u64,
}

struct Timing {
    median: Duration,
    fastest: Duration,
    slowest: Duration,
}

impl Entry {
    pub(super) fn new(name: &str, fault: Option<TestFailure>) -> Entry {
        Entry {
            name: name.to_owned(),
            fault,
            times: Vec::new(),
            memory: 0,
        }
    }

    pub(super) fn record(&mut self, run: &Run) {
        self.fault = run.failure.map(TestFailure::Run);
        self.times.insert(
            self.times.partition_point(|&time| time < run.wall_time),
            run.wall_time,
        );
        self.memory = self.memory.max(run.memory);
    }

    /// A contender with a fault has no time.
    fn timing(&self) -> Option<Timing> {
        let (&fastest, &slowest) = self
            .times
            .first()
            .zip(self.times.last())
            .filter(|_| self.fault.is_none())?;
        let median =
            (self.times[(self.times.len() - 1) / 2] + self.times[self.times.len() / 2]) / 2;
        Some(Timing {
            median,
            fastest,
            slowest,
        })
    }
}

pub(super) struct Results<'a> {
    pub(super) problem: &'a str,
    pub(super) summary: Summary,
    pub(super) rounds: u32,
    /// The first only reads.
    pub(super) entries: Vec<Entry>,
}

impl Results<'_> {
    pub(super) fn table(&self) -> String {
        let Summary { cases, bytes } = self.summary;
        let names: Vec<_> = self
            .entries
            .iter()
            .map(|entry| Escaped(entry.name.as_bytes()).to_string())
            .collect();
        let width = names
            .iter()
            .map(|name| name.chars().count())
            .max()
            .unwrap_or(0);
        let row = |name: &str, [median, spread, bytes, cases, memory, ratio]: [&str; 6]| {
            format!(
                "{name:width$}  {median:>10}  {spread:>7}  {bytes:>13}  {cases:>13}  {memory:>11}  {ratio:>9}"
            )
        };
        let mut text = format!(
            "{}\n{}: {}, {} cases, {}\n\n{HEADING}{}{HEADING:#}\n",
            cpu_name(),
            Escaped(self.problem.as_bytes()),
            BinaryBytes(bytes),
            HumanCount(cases),
            plural(self.rounds.into(), "round"),
            row(
                "",
                [
                    "median",
                    "spread",
                    "bytes/s",
                    "cases/s",
                    "peak memory",
                    "time/read"
                ]
            ),
        );
        for (name, entry) in names.iter().zip(&self.entries) {
            let _ = match (entry.timing(), &entry.fault) {
                (
                    Some(Timing {
                        median,
                        fastest,
                        slowest,
                    }),
                    _,
                ) => {
                    let cells = [
                        format!("{:.1} ms", median.as_secs_f64() * 1e3),
                        format!(
                            "{:.0}%",
                            (slowest - fastest).div_duration_f64(median) * 100.0
                        ),
                        byte_rate(bytes, median),
                        HumanCount(per_second(cases, median) as u64).to_string(),
                        if entry.memory == 0 {
                            "-".to_owned()
                        } else {
                            BinaryBytes(entry.memory).to_string()
                        },
                        self.ratio(median)
                            .map_or("-".to_owned(), |ratio| format!("{ratio:.2}x")),
                    ];
                    writeln!(text, "{}", row(name, cells.each_ref().map(String::as_str)))
                }
                (None, fault) => writeln!(
                    text,
                    "{name:width$}  {BAD}no time:{BAD:#} {}",
                    fault.as_ref().map(TestFailure::to_string).unwrap_or_default()
                ),
            };
        }
        text
    }

    pub(super) fn json(&self) -> String {
        let Summary { cases, bytes } = self.summary;
        let entries = self.entries.iter().map(|entry| {
            let timing = entry.timing();
            let timing = timing.as_ref();
            json!({
                "name": entry.name,
                "error": entry.fault.as_ref().map(TestFailure::to_string),
                "median_seconds": timing.map(|timing| timing.median.as_secs_f64()),
                "min_seconds": timing.map(|timing| timing.fastest.as_secs_f64()),
                "max_seconds": timing.map(|timing| timing.slowest.as_secs_f64()),
                "bytes_per_second": timing.map(|timing| per_second(bytes, timing.median)),
                "cases_per_second": timing.map(|timing| per_second(cases, timing.median)),
                "peak_memory_bytes": timing.map(|_| entry.memory).filter(|&memory| memory > 0),
                "time_over_read": timing.and_then(|timing| self.ratio(timing.median)),
            })
        });
        let contenders: Vec<_> = entries.collect();
        let all = json!({ "cpu": cpu_name(), "problem": self.problem, "bytes": bytes, "cases": cases, "rounds": self.rounds, "contenders": contenders });
        format!("{all:#}\n")
    }

    fn ratio(&self, median: Duration) -> Option<f64> {
        Some(median.div_duration_f64(self.entries[0].timing()?.median))
    }
}

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(
        format!("an unnamed {} CPU", std::env::consts::ARCH),
        |(_, name)| name.trim().to_owned(),
    )
}
