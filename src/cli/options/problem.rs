//! Which problem a command works on, and what the options change in it.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::kernel;
use crate::cli::input::read_text;
use crate::cli::{messages, output, units, verification};
use crate::format::{Framing, Report};
use crate::game::search::HIGHEST_MEMO_LIMIT;
use crate::game::table::HIGHEST_LIMIT;
use crate::problem::file::{MAX_FILE_LEN, Names, ProblemFile, key};
use crate::problem::lookup;
use crate::script::{Caps, Hook};
use crate::{Error, Problem, Solver};

#[derive(clap::Args)]
pub(in crate::cli) struct ProblemOptions {
    /// A problem, a game or a problem file, such as nim, cses1730, sub:1,3,4 or mine.toml (see
    /// `grundy list`)
    #[arg(value_name = "PROBLEM")]
    pub(in crate::cli) name: String,

    /// How the input says where its cases end
    #[arg(long, value_parser = one_of(FRAMINGS, Framing::name), help_heading = "Format")]
    framing: Option<Framing>,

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
    #[arg(long, value_parser = one_of(REPORTS, Report::name), help_heading = "Format")]
    report: Option<Report>,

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

/// The parser for an option that takes one of `all`, each of which has a name and a line of help.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    all: [(T, &'static str); N],
    name_of: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let names = all.map(|(value, help)| PossibleValue::new(name_of(value)).help(help));
    PossibleValuesParser::new(names).map(move |name| {
        let named = all.into_iter().find(|&(value, _)| name_of(value) == name);
        named.expect("clap has checked the name").0
    })
}

const FRAMINGS: [(Framing, &str); 4] = [
    (Framing::Eof, "Cases run to the end of the input"),
    (
        Framing::Zero,
        "The input ends at a case that opens with zeros",
    ),
    (Framing::Count, "The first number is the number of cases"),
    (Framing::One, "There is a single case"),
];

const REPORTS: [(Report, &str); 5] = [
    (Report::Winner, "A word for who wins"),
    (Report::Value, "The Grundy value"),
    (Report::Move, "The first winning move"),
    (Report::Count, "The number of winning moves"),
    (Report::MoveAndCount, "The move, and then the count"),
];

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
            .map_err(|error| error.in_file(&file.origin))?;
        let mut problem = self.table.script.build(&file)?;
        if let Some(report) = self.report {
            problem = problem.with_report(report)?;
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

    fn change(&self, file: &mut ProblemFile) -> Result<(), Error> {
        if let Some(input) = &self.input {
            file.set_input(input)?;
        }
        for limit in &self.limit {
            let malformed = || Error::usage("--limit takes a field and its range, as in n=1..2e5");
            let (field, range) = limit.split_once('=').ok_or_else(malformed)?;
            file.set_range(field.trim(), range);
        }
        if let Some(piles) = &self.piles {
            file.keys.piles = key(Names::Many(piles.split(',').map(Into::into).collect()));
        }
        if let Some(framing) = self.framing {
            file.keys.framing = key(framing.name().into());
        }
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
        Ok(file
            .build(self.caps())
            .map_err(|error| error.in_file(&file.origin))?)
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
        Some(_) => error.in_file(&shown).into(),
        None => anyhow!("{shown}: {error}"),
    })
}
