//! `grundy stress`

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::ArgMatches;
use indicatif::BinaryBytes;

use crate::cli::messages::{self, BAD, HEADING, Status};
use crate::cli::options::{SelectionOptions, fresh_seed, typed_arguments};
use crate::cli::output::print;
use crate::cli::problem::ProblemOptions;
use crate::cli::progress::{self, Unit};
use crate::cli::running::{self, HarnessOptions, Tests};
use crate::cli::{excerpt, folder, units};
use crate::format::{FieldId, FieldType};
use crate::generate::{Outcomes, UNSTATED_SPREAD};
use crate::harness::stress::{Campaign, Evidence, Repeats, SearchResult, Sent, search, shrink};
use crate::harness::tester::{Criteria, Failure, Severity};
use crate::text::plural;
use crate::verify::show_case;

const DEFAULT_DURATION: Duration = Duration::from_secs(10);
/// The most time to spend on shrinking the example in a note on layout.
const NOTE_SHRINK_TIME: Duration = Duration::from_secs(1);
/// How long after the duration such an example may still be shrunk.
const NOTE_GRACE: Duration = Duration::from_millis(700);
/// The shortest search that gets advice on speed.
const NOTABLE_TIME: Duration = Duration::from_millis(900);

/// Find an input that a program gets wrong, and shrink it; exit 1 if there is one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy stress nim --cases 1000 -- grundy solve nim",
    mut_arg("strict", |arg| arg.help("Make each note a failure: a wrong layout, or a sanitizer's report")),
    mut_arg("outcome", |arg| arg.conflicts_with("no_outcomes")))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// The same seed gives the same cases [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Stop after this many cases in all
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>)]
    cases: Option<u64>,

    /// Stop after this long, such as 30s or 5m [default: 10s, unless --cases is given]
    #[arg(long, value_name = "D", value_parser = units::parse_duration)]
    duration: Option<Duration>,

    /// Begin with this many of the smallest cases [default: a part of --duration or --cases]
    #[arg(long, value_name = "N", value_parser = units::parse_number)]
    small_cases: Option<u64>,

    #[command(flatten)]
    selection: SelectionOptions,

    /// Stop shrinking a failure after this long
    #[arg(long, value_name = "D", value_parser = units::parse_duration, default_value = "10s")]
    shrink_time: Duration,

    /// Save a failure in DIR as NAME.in and NAME.ans, under a new name
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// Copies of the program to run at once, at most one for each core
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = units::parse_count::<NonZeroUsize>)]
    jobs: NonZeroUsize,

    /// The program and its arguments, run as given and never through a shell
    #[arg(last = true, required = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    harness: HarnessOptions,
}

impl Args {
    pub(super) fn run(self, typed: &ArgMatches) -> Result<Status> {
        let criteria = self.harness.set_up(&self.problem, Tests::Drawn)?;
        self.save.as_deref().map(folder::create).transpose()?;
        let default_duration = self.cases.map_or(DEFAULT_DURATION, |_| Duration::MAX);
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let campaign = Campaign {
            criteria: &criteria,
            command: &self.command,
            seed: self.seed.unwrap_or_else(fresh_seed),
            duration: self.duration.unwrap_or(default_duration),
            selection: self.selection.selection()?,
            cases: self.cases,
            small_cases: self.small_cases,
            // More would only slow each other into false time-outs.
            jobs: self.jobs.min(cores).get(),
            tries_loose_layouts: true,
        };
        self.stress(&campaign, typed).map_err(running::explain)
    }

    fn stress(&self, campaign: &Campaign<'_>, typed: &ArgMatches) -> Result<Status> {
        let started = Instant::now();
        let progress = progress::start(Unit::Of("cases"), self.cases);
        let mut result = search(campaign, &|cases| progress.inc(cases))?;
        drop(progress);
        let search_time = started.elapsed();
        let passed = format!(
            "{} passed in {} and {:.1} s, with seed {}",
            plural(result.passed.size.cases, "case"),
            plural(result.passed_runs, "run"),
            search_time.as_secs_f64(),
            campaign.seed
        );
        if let Some((evidence, sent)) = result.finding {
            print(format!("{BAD}Found a failure{BAD:#} after {passed}.\n"))?;
            self.report(campaign, evidence, &replay(campaign, typed, sent))?;
            return Ok(Status::NEGATIVE);
        }

        let end = campaign.duration.saturating_add(NOTE_GRACE);
        for (notes_left, note) in (1..=result.notes.len() as u32).rev().zip(&mut result.notes) {
            let share = end.saturating_sub(started.elapsed()) / notes_left;
            let budget = match note.failure.severity() {
                Severity::Sanitizer => self.shrink_time,
                _ => self.shrink_time.min(NOTE_SHRINK_TIME).min(share),
            };
            shrink(campaign, note, budget, &|| {})?;
            print(describe_note(note, campaign.criteria))?;
        }
        if !result.notes.is_empty() {
            print("Some judges would fail the program for that; so does --strict.\n\n")?;
        }
        let coverage = coverage(&result, campaign.criteria, search_time);
        print(format!("No failure found: {passed}.\n{coverage}"))?;
        if result.ran_out_of_time {
            messages::warning("time ran out before the limits were reached; raise --duration");
        }
        Ok(Status::SUCCESS)
    }

    /// Shrinks a failure, shows it, and saves it.
    fn report(&self, campaign: &Campaign<'_>, mut evidence: Evidence, replay: &str) -> Result<()> {
        let progress = progress::start(Unit::Of("tries at shrinking"), None);
        let on_run = &|| progress.inc(1);
        let repeats = evidence.repeats;
        let history = match repeats {
            Repeats::Yes if shrink(campaign, &mut evidence, self.shrink_time, on_run)? => {
                "Shrunk until no further step still fails."
            }
            Repeats::Yes => {
                "Shrinking ran out of time, so a smaller input may fail too; --shrink-time allows more."
            }
            Repeats::No => {
                "The failure did not repeat on the same input, so it was not shrunk. Look for an unset variable, a race, or a run that is close to a limit."
            }
            Repeats::NotTried => "This was the very first case, so it was not run again or shrunk.",
        };
        drop(progress);

        let failure = describe_failure(&evidence, campaign.criteria);
        print(format!(
            "{history}\n\n{failure}\n{HEADING}Replay:{HEADING:#} {replay}\n"
        ))?;
        let input = evidence.sent_text();
        if let Some(folder) = &self.save {
            let paths = save(folder, &input, &evidence.answer)
                .with_context(|| format!("cannot save in {}", messages::path(folder)))?;
            let paths = paths.map(|path| messages::path(&path)).join(" ");
            print(format!("{HEADING}Saved:{HEADING:#} {paths}\n"))?;
        } else if excerpt::is_cut(&input) {
            print("The input is cut short above. For all of it, replay with --save DIR.\n")?;
        }
        Ok(())
    }
}

/// A shell command that sends the same cases, up to the failing input.
fn replay(campaign: &Campaign<'_>, typed: &ArgMatches, Sent { cases, small }: Sent) -> String {
    let own_name = std::env::args_os().next().unwrap_or("grundy".into());
    let mut words = vec![own_name, "stress".into()];
    words.extend(typed_arguments::<ProblemOptions>(typed));
    words.extend(typed_arguments::<SelectionOptions>(typed));
    words.extend(typed_arguments::<HarnessOptions>(typed));
    let [start, program] = [&words, campaign.command].map(running::join);
    let seed = campaign.seed;
    format!("{start} --small-cases {small} --seed {seed} --cases {cases} -- {program}")
}

/// Writes the first free `fail-N.in` and `fail-N.ans`, even while other runs do the same.
fn save(folder: &Path, input: &[u8], answer: &[u8]) -> io::Result<[PathBuf; 2]> {
    let create = |path: &Path, content: &[u8]| {
        let written = File::create_new(path)?.write_all(content);
        written.inspect_err(|_| drop(fs::remove_file(path)))
    };
    let mut number = 0;
    loop {
        number += 1;
        let paths =
            ["in", "ans"].map(|extension| folder.join(format!("fail-{number}.{extension}")));
        let saved = create(&paths[0], input).and_then(|()| {
            create(&paths[1], answer).inspect_err(|_| drop(fs::remove_file(&paths[0])))
        });
        match saved {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            saved => return saved.map(|()| paths),
        }
    }
}

fn describe_failure(evidence: &Evidence, criteria: &Criteria) -> String {
    let input = evidence.sent_text();
    let mut text = format!("{BAD}{}{BAD:#}\n", evidence.failure);
    let is_tiny = !excerpt::is_cut(&input);
    text += running::hint(&evidence.failure, &evidence.stderr, is_tiny);
    if let Some((layout, _)) = evidence.layout {
        let input = excerpt::literal(&input);
        text += &format!("It fails on an input with {layout}: {input}\n");
    } else if matches!(evidence.failure, Failure::Output(_)) && evidence.output.is_empty() {
        text += "The program printed nothing. Does it still use a file, as with freopen, or HackerRank's OUTPUT_PATH?\n";
    }
    text += &excerpt::section("Input", &input);
    text += &excerpt::section("Expected", &evidence.answer);
    text += &excerpt::section("Actual", &evidence.output);
    text + &excerpt::stderr(&evidence.stderr) + &unstated_bounds(evidence, criteria)
}

/// Describes a failure that does not count.
fn describe_note(evidence: &Evidence, criteria: &Criteria) -> String {
    let failure = &evidence.failure;
    let headline = match evidence.layout {
        Some((layout, _)) => &format!("the program fails on an input with {layout}"),
        None if failure.severity() == Severity::Sanitizer => {
            "the answers are right, but a sanitizer found a fault"
        }
        None => "the answers are right, but not laid out as the judge's are",
    };
    let input = excerpt::literal(&evidence.sent_text());
    let bounds = unstated_bounds(evidence, criteria);
    format!("{HEADING}Note:{HEADING:#} {headline}.\n  input {input}\n  {failure}\n{bounds}")
}

/// A line for each field with no stated bound that is past what a contestant might take for one.
fn unstated_bounds(evidence: &Evidence, criteria: &Criteria) -> String {
    let layout = &criteria.problem().layout;
    let line = |&field: &FieldId| {
        let largest = evidence.input.contents.largest[field]?;
        let largest = layout.field_type(field).integer(largest);
        let name = layout.name(field);
        (largest > UNSTATED_SPREAD.into()).then(|| {
            format!("\nThe judge states no bound on `{name}`, so its tests may never reach {largest}; --limit sets one.\n")
        })
    };
    criteria.open_fields.iter().filter_map(line).collect()
}

/// What a search that took this much time has covered, and what it has not.
fn coverage(result: &SearchResult, criteria: &Criteria, time: Duration) -> String {
    let passed = &result.passed;
    let layout = &criteria.problem().layout;
    let most_cases = plural(result.most_cases, "case");
    let mut text = format!("Covered: up to {most_cases} in an input");
    for field in layout.ids() {
        let largest = match (layout.field_type(field), passed.largest[field]) {
            (FieldType::Word(_), _) | (_, None) => continue,
            (FieldType::Letters(..), Some(largest)) => plural(largest, "letter"),
            (field_type, Some(largest)) => field_type.integer(largest).to_string(),
        };
        text += &format!(", {} up to {largest}", layout.name(field));
    }
    if criteria.problem().has_winner() {
        let Outcomes { wins, losses } = passed.outcomes;
        text += &match passed.size.cases - wins - losses {
            0 => format!("; {wins} won and {losses} lost"),
            others => format!("; {wins} won, {losses} lost and {others} not counted"),
        };
    }
    text += ".\n";
    if let Some(small) = &result.small {
        let cases = plural(small.cases, "case");
        let show = |case| show_case(criteria.problem(), case);
        text += &match small.up_to.as_deref().map(show) {
            None => format!("Smallest first: all {cases}.\n"),
            Some(last) => format!("Smallest first: {cases}, up to {last}.\n"),
        };
    }
    let memory_limit = BinaryBytes(criteria.limits.memory.unwrap_or(u64::MAX));
    let memory = match result.peak_memory {
        0 => "too brief to measure".to_owned(),
        peak => format!("{} of {memory_limit}", BinaryBytes(peak)),
    };
    let [slowest, limit] = [result.slowest, criteria.limits.time].map(|time| time.as_millis());
    text += &format!("Slowest run: {slowest} ms of {limit} ms. Peak memory: {memory}.\n");
    if !result.untried.is_empty() {
        text += &format!("Not tried: {}.\n", result.untried.join(", "));
    }
    let has_waited = result.own_time > (time / 2).max(2 * result.program_time);
    if has_waited && criteria.plays_game() && time >= NOTABLE_TIME {
        let remedy = match criteria.reference {
            Some(_) => "--no-outcomes",
            None => "a faster program as --reference, with --no-outcomes",
        };
        text += &format!(
            "{HEADING}Note:{HEADING:#} grundy's own answers took most of the time. For more cases, use {remedy}, or lower the limits.\n"
        );
    }
    text
}
