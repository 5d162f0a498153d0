//! Which problem a command works on, and what the options change in it.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::{kernel, option};
use crate::cli::input::read_text;
use crate::cli::{messages, output, units, verification};
use crate::format::Report;
use crate::game::search::HIGHEST_MEMO_LIMIT;
use crate::game::table::HIGHEST_LIMIT;
use crate::problem::file::{MAX_FILE_LEN, Names, ProblemFile, key};
use crate::problem::lookup;
use crate::script::{Caps, Hook};
use crate::{Problem, Solver, UsageError};

#[derive(clap::Args)]
pub(in crate::cli) struct ProblemOptions {
    /// A problem, a game or a problem file, such as nim, cses1730, sub:1,3,4 or mine.toml (see
    /// `grundy list`)
    #[arg(value_name = "PROBLEM")]
    pub(in crate::cli) name: String,

    /// How the input says where its cases end
    #[arg(long, help_heading = "Format")]
    framing: Option<FramingName>,

    /// The layout of one case, with ; for a line break, such as `n k; a[n]`
    #[arg(long, value_name = "LAYOUT", help_heading = "Format")]
    input: Option<String>,

    /// The fields that hold the piles [default: the last]
    #[arg(long, value_name = "FIELD,...", help_heading = "Format")]
    piles: Option<String>,

    /// The range of a field, such as n=1..2e5, for the commands that keep to limits
    #[arg(long, value_name = "FIELD=RANGE", help_heading = "Format")]
    limit: Vec<String>,

    /// What to write for each case
    #[arg(long, help_heading = "Format")]
    report: Option<ReportName>,

    /// The words for a win and for a loss of the first player
    #[arg(
        long,
        value_name = "WIN,LOSE",
        allow_hyphen_values = true,
        help_heading = "Format"
    )]
    words: Option<String>,

    /// Text before each answer, in which {case} is its number
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        help_heading = "Format"
    )]
    prefix: Option<String>,

    #[command(flatten)]
    table: TableOptions,
}

/// What a game's table or a script may use.
#[derive(clap::Args)]
pub(in crate::cli) struct TableOptions {
    /// The largest heap to tabulate in a game with no proved period [default: 1048576, or
    /// 16777216 with no splits and at most 64 moves]
    #[arg(long, value_name = "HEAP", value_parser = parse_table_limit, help_heading = "Caps")]
    pub(in crate::cli) table_limit: Option<u64>,

    #[command(flatten)]
    script: ScriptOptions,
}

#[derive(clap::Args)]
pub(in crate::cli) struct ScriptOptions {
    /// The steps that a script may take for one case, or `take:` for its whole table [default: 1e9]
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>, help_heading = "Caps")]
    script_steps: Option<u64>,

    /// The memory that a script may use [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size, help_heading = "Caps")]
    script_memory: Option<u64>,

    /// The heaps that a search may remember, for a problem with the key `heap` [default: 4e6]
    #[arg(long, value_name = "HEAPS", value_parser = parse_memo_limit, help_heading = "Caps")]
    memo_limit: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FramingName {
    /// Cases run to the end of the input
    Eof,
    /// The input ends where the numbers that open a case are all 0
    Zero,
    /// The first number is the number of cases
    Count,
    /// There is a single case
    One,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ReportName {
    /// A word for who wins
    Winner,
    /// The Grundy value
    Value,
    /// The first winning move
    Move,
    /// The number of winning moves
    Count,
    /// The move, and the count on the next line
    MoveAndCount,
}

impl From<ReportName> for Report {
    fn from(name: ReportName) -> Report {
        match name {
            ReportName::Winner => Report::Winner,
            ReportName::Value => Report::Value,
            ReportName::Move => Report::Move,
            ReportName::Count => Report::Count,
            ReportName::MoveAndCount => Report::MoveAndCount,
        }
    }
}

pub(in crate::cli) fn parse_table_limit(text: &str) -> Result<u64, String> {
    let heap = units::parse_number(text)
        .ok()
        .filter(|&heap| heap <= HIGHEST_LIMIT);
    heap.ok_or_else(|| format!("expected a whole number from 0 to {HIGHEST_LIMIT}"))
}

fn parse_memo_limit(text: &str) -> Result<u64, String> {
    let heaps = units::parse_count(text)
        .ok()
        .filter(|&heaps| heaps <= HIGHEST_MEMO_LIMIT);
    heaps.ok_or_else(|| format!("expected a whole number from 1 to {HIGHEST_MEMO_LIMIT}"))
}

fn name_of(value: impl clap::ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

impl ProblemOptions {
    /// The problem as the options leave it. It warns of keys that have no effect.
    pub(in crate::cli) fn problem(&self) -> Result<Problem> {
        let problem = self.quiet_problem()?;
        for reason in problem.misleading_keys() {
            messages::warning(format_args!(
                "{}: {reason}",
                messages::path(Path::new(&self.name))
            ));
        }
        Ok(problem)
    }

    /// As [`ProblemOptions::problem`], with no warning.
    pub(in crate::cli) fn quiet_problem(&self) -> Result<Problem> {
        self.table.verified(&self.name, self.unverified_problem()?)
    }

    /// As [`ProblemOptions::quiet_problem`], even if its formula disagrees with its rule.
    pub(in crate::cli) fn unverified_problem(&self) -> Result<Problem> {
        let mut file = open(&self.name)?;
        self.change(&mut file)
            .map_err(|error| located(&file, &error))?;
        let mut problem = self.table.script.build(&file)?;
        if let Some(report) = self.report {
            problem = problem.with_report(report.into())?;
        }
        if let Some(prefix) = &self.prefix {
            problem.template.prefix = prefix.parse()?;
        }
        let words = self
            .words
            .as_ref()
            .map(|words| words.split(',').map(str::trim).collect::<Vec<_>>());
        match words.as_deref() {
            None => Ok(problem),
            Some([win, lose]) => Ok(problem.with_words(win, lose)?),
            Some(_) => bail!("--words takes two words with a comma between them, as in Alice,Bob"),
        }
    }

    fn change(&self, file: &mut ProblemFile) -> Result<(), UsageError> {
        if let Some(input) = &self.input {
            file.set_input(input)?;
        }
        for limit in &self.limit {
            let malformed =
                || UsageError::new("--limit takes a field and its range, as in n=1..2e5");
            let (field, range) = limit.split_once('=').ok_or_else(malformed)?;
            file.set_range(field.trim(), range);
        }
        let keys = &mut file.keys;
        let piles = self
            .piles
            .as_ref()
            .map(|piles| Names::Many(piles.split(',').map(Into::into).collect()));
        keys.piles = piles.and_then(key).or(keys.piles.take());
        keys.framing = self
            .framing
            .and_then(name_of)
            .and_then(key)
            .or(keys.framing.take());

        Ok(())
    }

    /// Fails if an output is one of `inputs`, or the problem's own file.
    pub(in crate::cli) fn protect_inputs<'a>(
        &self,
        inputs: &[&Path],
        outputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<()> {
        let own = is_problem_file(&self.name).then(|| Path::new(&self.name));
        output::protect_inputs(&[inputs, own.as_slice()].concat(), outputs)
    }

    pub(in crate::cli) fn solver_for(&self, problem: Problem) -> Result<Solver> {
        self.table.solver(problem)
    }

    /// The arguments that parse back to these options.
    pub(in crate::cli) fn arguments(&self) -> Vec<String> {
        let options = [
            option("framing", self.framing.and_then(name_of)),
            option("input", self.input.as_ref()),
            option("piles", self.piles.as_ref()),
            option("words", self.words.as_ref()),
            option("report", self.report.and_then(name_of)),
            option("prefix", self.prefix.as_ref()),
            option("table-limit", self.table.table_limit),
            option("script-steps", self.table.script.script_steps),
            option("script-memory", self.table.script.script_memory),
            option("memo-limit", self.table.script.memo_limit),
        ];
        let limits = self.limit.iter().map(|limit| option("limit", Some(limit)));
        [self.name.clone()]
            .into_iter()
            .chain(options.into_iter().chain(limits).flatten())
            .collect()
    }
}

impl TableOptions {
    pub(in crate::cli) fn problem(&self, name: &str) -> Result<Problem> {
        self.verified(name, self.script.problem(name)?)
    }

    /// Fails if a user's formula disagrees with its rule. The catalog's are compared by its tests.
    fn verified(&self, name: &str, problem: Problem) -> Result<Problem> {
        if is_problem_file(name) && problem.has(Hook::Moves) {
            verification::check_briefly(&self.solver(problem.clone())?)
                .with_context(|| messages::path(Path::new(name)))?;
        }
        Ok(problem)
    }

    pub(in crate::cli) fn solver(&self, problem: Problem) -> Result<Solver> {
        let solver = Solver::new(problem).kernel(kernel()?);
        Ok(match self.table_limit {
            Some(limit) => solver.table_limit(limit),
            None => solver,
        })
    }
}

impl ScriptOptions {
    /// The problem, game or problem file of this name, as it is.
    pub(in crate::cli) fn problem(&self, name: &str) -> Result<Problem> {
        self.build(&open(name)?)
    }

    pub(in crate::cli) fn caps(&self) -> Caps {
        let usual = Caps::default();
        Caps {
            steps: self.script_steps.unwrap_or(usual.steps),
            memory: self.script_memory.unwrap_or(usual.memory),
            memo: self.memo_limit.unwrap_or(usual.memo),
        }
    }

    fn build(&self, file: &ProblemFile) -> Result<Problem> {
        file.build(self.caps())
            .map_err(|error| located(file, &error))
    }
}

fn is_problem_file(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".toml")
}

fn open(name: &str) -> Result<ProblemFile> {
    let shown = messages::path(Path::new(name));
    if !is_problem_file(name) {
        return lookup::find(name).map_err(|error| match Path::new(name).is_file() {
            true => anyhow!("expected a problem or a game, found the file {shown}; the problem comes first, and a problem file ends in .toml"),
            false => error.into(),
        });
    }
    let bytes = File::open(name)
        .and_then(|file| read_text(file, MAX_FILE_LEN as u64))
        .with_context(|| format!("cannot read {shown}"))?;
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
        anyhow!("{shown}:{line}: a problem file must be saved as UTF-8 or UTF-16")
    })?;
    ProblemFile::parse(text, &shown).map_err(|error| match error.line() {
        Some(line) => anyhow!("{shown}:{line}: {}", error.reason()),
        None => anyhow!("{shown}: {error}"),
    })
}

/// Names the file, if the mistake is on one of its lines.
fn located(file: &ProblemFile, error: &UsageError) -> anyhow::Error {
    match error.line() {
        Some(line) => anyhow!("{}:{line}: {}", file.origin, error.reason()),
        None => anyhow!("{error}"),
    }
}
