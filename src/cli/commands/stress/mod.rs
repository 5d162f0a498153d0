//! `grundy stress`

mod evidence;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Status;
use crate::cli::messages::{self, BAD, HEADING};
use crate::cli::options::{LimitOptions, ProblemOptions, fresh_seed, option};
use crate::cli::output::print;
use crate::cli::progress::{Progress, Unit};
use crate::cli::{command_line, interrupt, units};
use crate::judge::stress::{Campaign, Finding, Outcome, Program, Repeats};
use crate::text::plural;

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

/// Find an input that a program gets wrong, and shrink it; exit 1 if there is one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy stress nim --cases 1000 -- grundy solve nim")]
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

    /// Wall time for one run [default: 1s for nim, 3s for stones, else 5s]
    #[arg(long, value_name = "D", value_parser = units::parse_duration)]
    time_limit: Option<Duration>,

    /// Peak resident memory for one run [default: 64M for nim, else 1G]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    memory_limit: Option<u64>,

    /// Stop shrinking a failure after this long
    #[arg(long, value_name = "D", value_parser = units::parse_duration, default_value = "10s")]
    shrink_time: Duration,

    /// Accept words in any letter case
    #[arg(long)]
    ignore_case: bool,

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
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let solver = self
            .problem
            .solver_for(self.limits.apply(self.problem.problem()?)?)?;
        if let Some(folder) = &self.save {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", messages::path(folder)))?;
        }
        interrupt::watch()?;
        let limits = &solver.problem().limits;
        let campaign = Campaign {
            solver: &solver,
            program: Program {
                command: self.command.clone(),
                time_limit: self.time_limit.unwrap_or(limits.time),
                memory_limit: self.memory_limit.unwrap_or(limits.memory),
                ignore_case: self.ignore_case,
            },
            seed: self.seed.unwrap_or_else(fresh_seed),
            cases: self.cases.unwrap_or(u64::MAX),
            duration: self.duration.unwrap_or(if self.cases.is_some() {
                Duration::MAX
            } else {
                DEFAULT_DURATION
            }),
            // More would only slow each other into false time-outs.
            jobs: self
                .jobs
                .min(std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
                .get(),
        };

        let (started, progress) = (
            Instant::now(),
            Progress::start(Unit::Of("cases"), self.cases),
        );
        let Outcome {
            passed_cases,
            passed_runs,
            stalls,
            finding,
        } = campaign.search(&|cases| progress.add(cases))?;
        drop(progress);
        if stalls > 0 {
            messages::warning(format_args!(
                "{} timed out, but the failure did not repeat; is the machine busy?",
                plural(stalls, "run")
            ));
        }
        let (cases, seed, seconds) = (
            plural(passed_cases, "case"),
            campaign.seed,
            started.elapsed().as_secs_f64(),
        );
        let passed = format!(
            "{cases} passed in {} and {seconds:.1} s, with seed {seed}",
            plural(passed_runs, "run")
        );
        match finding {
            None => print(format!("No failure found: {passed}.\n")).map(|()| Status::SUCCESS),
            Some(finding) => {
                print(format!("{BAD}Found a failure{BAD:#} after {passed}.\n"))?;
                self.report(&campaign, finding).map(|()| Status::NEGATIVE)
            }
        }
    }

    fn report(&self, campaign: &Campaign<'_>, finding: Finding) -> Result<()> {
        let Finding {
            mut evidence,
            repeats,
            dealt,
        } = finding;
        let progress = Progress::start(Unit::Of("tries at shrinking"), None);
        let history = match repeats {
            Repeats::Yes
                if campaign.shrink(&mut evidence, self.shrink_time, &|| progress.add(1))? =>
            {
                "Shrunk until no further step still fails."
            }
            Repeats::Yes => {
                "Shrinking ran out of time, so a smaller input may fail too; --shrink-time allows more."
            }
            Repeats::No => {
                "The failure did not repeat on the same input, so it was not shrunk. Is a variable left unset?"
            }
            Repeats::NotTried => "This was the very first case, so it was not run again or shrunk.",
        };
        drop(progress);

        let mut expected = Vec::new();
        campaign
            .solver
            .solve(&evidence.input[..], &mut expected, drop)?;
        print(format!(
            "{history}\n\n{}",
            evidence::show(&evidence, &expected)
        ))?;
        print(format!(
            "\n{HEADING}Replay:{HEADING:#} {}\n",
            self.replay(campaign.seed, dealt)
        ))?;
        if let Some(folder) = &self.save {
            let saved = evidence::save(folder, &evidence.input, &expected);
            let [input, answer] =
                saved.with_context(|| format!("cannot save in {}", messages::path(folder)))?;
            print(format!(
                "{HEADING}Saved:{HEADING:#} {} {}\n",
                messages::path(&input),
                messages::path(&answer)
            ))?;
        } else if evidence::is_cut(&evidence.input) {
            print(
                "The input is cut short above. For all of it, replay with --save DIR before the --.\n",
            )?;
        }
        Ok(())
    }

    /// A shell command that deals the same cases, up to the failing batch.
    fn replay(&self, seed: u64, cases: u64) -> String {
        let own_name = std::env::args_os().next().unwrap_or("grundy".into());
        let options = [
            option(
                "time-limit",
                self.time_limit.map(|limit| limit.as_secs_f64()),
            ),
            option("memory-limit", self.memory_limit),
            self.ignore_case.then(|| "--ignore-case".to_owned()),
        ];
        let mut words = vec!["stress".to_owned()];
        words.extend(self.problem.arguments());
        words.extend(self.limits.arguments().chain(options.into_iter().flatten()));
        words.extend(
            [
                "--seed",
                &seed.to_string(),
                "--cases",
                &cases.to_string(),
                "--",
            ]
            .map(str::to_owned),
        );
        let words = [own_name]
            .into_iter()
            .chain(words.into_iter().map(OsString::from))
            .chain(self.command.iter().cloned());
        command_line::join(words)
    }
}
