//! `grundy stress`

mod report;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;

use self::report::{Finding, coverage, describe_finding, describe_notes, to_json};
use crate::cli::messages::{self, BAD, Status};
use crate::cli::options::{SelectionOptions, fresh_seed, typed_arguments};
use crate::cli::output::print;
use crate::cli::problem::{LimitOptions, ProblemOptions};
use crate::cli::progress::{self, Unit};
use crate::cli::running::{self, HarnessOptions, Tests};
use crate::cli::{folder, units};
use crate::harness::stress::{Campaign, Evidence, Origin, Repeats, search, shrink};
use crate::harness::tester::Severity;
use crate::problem::Problem;
use crate::text::plural;

const DEFAULT_DURATION: Duration = Duration::from_secs(10);
/// The maximum time to spend on shrinking the example in a note on layout.
const NOTE_SHRINK_TIME: Duration = Duration::from_secs(1);
/// The time after the duration in which the example in a note may still be shrunk.
const NOTE_GRACE: Duration = Duration::from_millis(700);
/// The problem file that is used when none is named. It has only the default limits on time and memory.
const NO_PROBLEM: &str = "input = 'text'";

/// Find an input that a program gets wrong, and shrink it; exit 1 if there is one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy stress nim --cases 1000 -- grundy solve nim",
    mut_arg("strict", |arg| arg.help("Make each note a failure: a wrong layout, or a sanitizer's report")),
    mut_arg("name", |arg| arg.index(1).required(false).required_unless_present("generator").default_value("").hide_default_value(true)),
    mut_arg("outcome", |arg| arg.conflicts_with("no_outcomes")))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// The seed of the random cases [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Stop after this many cases in all
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>)]
    cases: Option<u64>,

    /// Stop after this long, such as 5m [default: 10s, without --cases]
    #[arg(long, value_name = "D", value_parser = units::parse_duration)]
    duration: Option<Duration>,

    /// Begin with this many of the smallest cases [default: a part of --duration or --cases]
    #[arg(long, value_name = "N", value_parser = units::parse_number, hide_short_help = true)]
    small_cases: Option<u64>,

    /// Take the inputs from this program; its last argument is a seed
    ///
    /// With a problem, its inputs are validated and shrunk. With --reference, the problem may be
    /// left out, and the failure that is shown is the shortest one found.
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["small_cases", "profile", "outcome"])]
    generator: Option<String>,

    /// Send only the input that a failure's replay command names
    #[arg(long, value_name = "INPUT", requires = "seed", hide_short_help = true)]
    replay: Option<Origin>,

    #[command(flatten)]
    selection: SelectionOptions,

    /// Stop shrinking a failure after this long
    #[arg(long, value_name = "D", value_parser = units::parse_duration, default_value = "10s", hide_short_help = true)]
    shrink_time: Duration,

    /// Save a failure in DIR as NAME.in and NAME.ans, under a new name
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// Print JSON, for scripts
    #[arg(long, hide_short_help = true)]
    json: bool,

    /// Copies of the program to run at once
    ///
    /// No more are run than there are cores.
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = units::parse_count::<NonZeroUsize>)]
    jobs: NonZeroUsize,

    /// The program and its arguments, run as given and never through a shell
    #[arg(index = 2, last = true, required = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    harness: HarnessOptions,
}

impl Args {
    pub(super) fn run(self, typed: &ArgMatches) -> Result<Status> {
        let generator = running::split_option("--generator", &self.generator)?;
        let has_problem = !self.problem.name.is_empty();
        let problem = if has_problem {
            self.problem.problem()?
        } else {
            ensure!(
                self.harness.has_reference(),
                "nothing can answer the generator's inputs; name a problem, or give a --reference"
            );
            let mut options = typed_arguments::<ProblemOptions>(typed);
            options.extend(typed_arguments::<LimitOptions>(typed));
            ensure!(
                options.is_empty(),
                "{} changes a problem, but none is named; name one",
                running::join(&options)
            );
            Problem::from_toml(NO_PROBLEM)?
        };
        let tests = match generator {
            Some(_) => Tests::Generated,
            None => Tests::Drawn,
        };
        let mut criteria = self.harness.set_up(problem, &self.problem.table, tests)?;
        let selection = self.selection.selection()?;
        // Only the game can choose cases by their outcome.
        if selection.outcome.is_none() {
            criteria.drop_slow_game().map_err(running::explain)?;
        }
        self.save.as_deref().map(folder::create).transpose()?;
        let default_duration = self.cases.map_or(DEFAULT_DURATION, |_| Duration::MAX);
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let campaign = Campaign {
            criteria: &criteria,
            command: &self.command,
            seed: self.seed.unwrap_or_else(fresh_seed),
            duration: self.duration.unwrap_or(default_duration),
            selection,
            cases: self.cases,
            small_cases: self.small_cases,
            generator: generator.as_deref(),
            has_problem,
            replay: self.replay,
            // More would only slow each other into false time-outs.
            jobs: self.jobs.min(cores).get(),
            tries_loose_layouts: generator.is_none(),
        };
        self.stress(&campaign, typed).map_err(running::explain)
    }

    fn stress(&self, campaign: &Campaign<'_>, typed: &ArgMatches) -> Result<Status> {
        let started = Instant::now();
        let progress = progress::start(Unit::Of("cases"), self.cases);
        let mut result = search(campaign, &|cases| progress.inc(cases))?;
        drop(progress);
        let seconds = started.elapsed().as_secs_f64();
        let passed = format!(
            "{} passed in {} and {seconds:.1} s, with seed {}",
            plural(result.passed.size.cases, "case"),
            plural(result.passed_runs, "run"),
            campaign.seed
        );
        let mut finding = None;
        if let Some(evidence) = result.finding.take() {
            if !self.json {
                print(format!("{BAD}Found a failure{BAD:#} after {passed}.\n"))?;
            }
            finding = Some(self.shrink_and_save(campaign, evidence, typed)?);
            result.notes.clear();
        }
        let end = campaign.duration.saturating_add(NOTE_GRACE);
        for (notes_left, note) in (1..=result.notes.len() as u32).rev().zip(&mut result.notes) {
            let share = end.saturating_sub(started.elapsed()) / notes_left;
            let budget = match note.failure.severity() {
                Severity::Sanitizer => self.shrink_time,
                _ => self.shrink_time.min(NOTE_SHRINK_TIME).min(share),
            };
            shrink(campaign, note, budget, &|| {})?;
        }

        let criteria = campaign.criteria;
        match &finding {
            _ if self.json => print(to_json(campaign, &result, finding.as_ref(), seconds))?,
            Some(finding) => print(describe_finding(finding, criteria))?,
            None => {
                let notes = describe_notes(&result.notes, criteria);
                let coverage = coverage(&result, campaign);
                print(format!("{notes}No failure found: {passed}.\n{coverage}"))?;
            }
        }
        if result.ran_out_of_time && finding.is_none() {
            messages::warning("time ran out before the limits were reached; raise --duration");
        }
        Ok(Status::success_if(finding.is_none()))
    }

    fn shrink_and_save(
        &self,
        campaign: &Campaign<'_>,
        mut evidence: Evidence,
        typed: &ArgMatches,
    ) -> Result<Finding> {
        let progress = progress::start(Unit::Of("tries at shrinking"), None);
        let on_run = &|| progress.inc(1);
        let history = match evidence.repeats {
            Repeats::Yes => {
                let has_finished = shrink(campaign, &mut evidence, self.shrink_time, on_run)?;
                if !campaign.has_problem {
                    "This is the shortest failing input that the generator gave."
                } else if has_finished {
                    "Shrunk until no further step still fails."
                } else {
                    "Shrinking ran out of time, so a smaller input may fail too; --shrink-time allows more."
                }
            }
            Repeats::No => {
                "The failure did not repeat on the same input, so it was not shrunk. Look for an unset variable, a race, or a run that is close to a limit."
            }
            Repeats::NotTried => "This was the very first case, so it was not run again or shrunk.",
        };
        let mut saved = Vec::new();
        if let Some(folder) = &self.save {
            let paths = save(folder, &evidence)
                .with_context(|| format!("cannot save in {}", messages::path(folder)))?;
            saved.extend(paths.iter().map(|path| messages::path(path)));
        }

        let own_name = std::env::args_os().next().unwrap_or("grundy".into());
        let mut words = vec![own_name, "stress".into()];
        words.extend(typed_arguments::<ProblemOptions>(typed));
        words.extend(typed_arguments::<SelectionOptions>(typed));
        words.extend(typed_arguments::<HarnessOptions>(typed));
        if let Some(line) = &self.generator {
            words.push(format!("--generator={line}").into());
        }
        let [start, program] = [&words, campaign.command].map(running::join);
        let (seed, origin) = (campaign.seed, evidence.origin);
        let replay = format!("{start} --seed {seed} --replay {origin} -- {program}");
        Ok(Finding {
            evidence,
            history,
            replay,
            saved,
        })
    }
}

/// Writes the first free `fail-N.in`, and `fail-N.ans` if the answer is known, even while other runs
/// do the same.
fn save(folder: &Path, evidence: &Evidence) -> io::Result<Vec<PathBuf>> {
    let create = |path: &Path, content: &[u8]| {
        let written = File::create_new(path)?.write_all(content);
        written.inspect_err(|_| drop(fs::remove_file(path)))
    };
    let mut number = 0;
    loop {
        number += 1;
        let [input, answer] =
            ["in", "ans"].map(|extension| folder.join(format!("fail-{number}.{extension}")));
        let saved = create(&input, &evidence.sent_text()).and_then(|()| match &evidence.answer {
            Some(text) => create(&answer, text)
                .inspect_err(|_| drop(fs::remove_file(&input)))
                .map(|()| vec![input, answer]),
            None => Ok(vec![input]),
        });
        match saved {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            saved => return saved,
        }
    }
}
