//! Which problem a command works on, and what the options change in it.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::input::read_text;
use super::options::{self, only_in_long_help};
use super::{messages, output, units};
use crate::format::{FieldId, FieldType, Framing, Layout, Limits, RangeEnd, Ranges, Report};
use crate::game::search::HIGHEST_MEMO_LIMIT;
use crate::game::table::HIGHEST_LIMIT;
use crate::problem::file::{MAX_FILE_LEN, Names, ProblemFile, key};
use crate::problem::lookup;
use crate::script::{Caps, Hook};
use crate::{Error, Problem, Solver, verify};

/// The problem, with the options that change its format.
#[derive(clap::Args)]
pub(super) struct ProblemOptions {
    /// A problem, a game or a file, such as nim, sub:1,3 or mine.toml (see `grundy list`)
    #[arg(value_name = "PROBLEM")]
    pub(super) name: String,

    #[command(flatten)]
    format: FormatOptions,

    #[command(flatten, next_help_heading = None::<&str>)]
    pub(super) table: TableOptions,
}

/// The options that stand for keys of a problem file.
#[derive(clap::Args)]
#[command(next_help_heading = "Format", mut_args = only_in_long_help(&["framing", "input", "piles", "report", "words", "prefix"]))]
struct FormatOptions {
    /// Where the cases end: at the end of the input, at a case that opens with zeros, after as many
    /// as the first number says, or after one
    #[arg(long, value_parser = one_of(Framing::ALL, Framing::name))]
    framing: Option<Framing>,

    /// The layout of one case, with ; for a line break, such as `n k; a[n]`
    #[arg(long, value_name = "LAYOUT")]
    input: Option<String>,

    /// The fields that hold the piles [default: the last]
    #[arg(long, value_name = "FIELD,...")]
    piles: Option<String>,

    /// The range of a field, such as n=1..2e5
    #[arg(long, value_name = "FIELD=RANGE", help_heading = None::<&str>)]
    limit: Vec<String>,

    /// Play so that whoever cannot move wins
    #[arg(long, help_heading = None::<&str>)]
    misere: bool,

    /// What to write for each case: a word for who wins, the Grundy value, the first winning move,
    /// the number of winning moves, or the last two
    #[arg(long, value_parser = one_of(Report::ALL, Report::name))]
    report: Option<Report>,

    /// The words for a win and for a loss of the first player
    #[arg(long, value_name = "WIN,LOSE", allow_hyphen_values = true)]
    words: Option<String>,

    /// Text before each answer, in which {case} is its number
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prefix: Option<String>,
}

/// The caps on a game's table, on a script and on a search.
#[derive(clap::Args)]
pub(super) struct TableOptions {
    /// The largest pile to tabulate in a game with no proved period [default: 1048576, or
    /// 16777216 with no splits and at most 64 moves]
    #[arg(long, value_name = "PILE", value_parser = units::parse_within::<0, HIGHEST_LIMIT>, help_heading = "Caps", hide_short_help = true)]
    pub(super) table_limit: Option<u64>,

    /// The number of steps that a script or a search may take for one case, or `take:` for its whole table
    /// [default: 1e9]
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>, help_heading = "Caps", hide_short_help = true)]
    script_steps: Option<u64>,

    /// The memory that a script may use [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size, help_heading = "Caps", hide_short_help = true)]
    script_memory: Option<u64>,

    /// The piles that a search may remember, or in misère play the positions [default: 4e6]
    #[arg(long, value_name = "N", value_parser = units::parse_within::<1, HIGHEST_MEMO_LIMIT>, help_heading = "Caps", hide_short_help = true)]
    memo_limit: Option<u64>,
}

/// Short ways to change the limits of the piles and of their number.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Limits (the default is the judge's)")]
pub(super) struct LimitOptions {
    /// The smallest pile
    #[arg(long, value_name = "N", value_parser = units::parse_number, hide_short_help = true)]
    pub(super) min_heap: Option<u64>,

    /// The largest pile
    #[arg(long, value_name = "N", value_parser = units::parse_number, hide_short_help = true)]
    pub(super) max_heap: Option<u64>,

    /// The smallest number of piles in a case
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>, hide_short_help = true)]
    min_piles: Option<u64>,

    /// The largest number of piles in a case
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>, hide_short_help = true)]
    max_piles: Option<u64>,

    /// The largest number of cases in an input
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>, hide_short_help = true)]
    pub(super) max_cases: Option<u64>,
}

/// The parser for an option that takes one of `all` by its name.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    all: [T; N],
    name_of: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.map(name_of)).map(move |name| {
        let named = all.into_iter().find(|&value| name_of(value) == name);
        named.expect("clap has checked the name")
    })
}

impl ProblemOptions {
    /// The problem with the options applied. It fails if the script's formula disagrees with its rule.
    pub(super) fn problem(&self) -> Result<Problem> {
        self.quiet_problem().inspect(|problem| self.warn(problem))
    }

    /// Like [`ProblemOptions::problem`], but it prints no warning.
    pub(super) fn quiet_problem(&self) -> Result<Problem> {
        let problem = self.unverified_problem()?;
        // The formulas in the catalog are compared by its tests.
        if is_problem_file(&self.name) && problem.has(Hook::Moves) {
            verify::check_briefly(&self.table.solver(problem.clone())?)
                .with_context(|| messages::path(Path::new(&self.name)))?;
        }
        Ok(problem)
    }

    /// Warns of the keys that have no effect.
    pub(super) fn warn(&self, problem: &Problem) {
        for reason in problem.misleading_keys() {
            messages::warning(format!("{}: {reason}", messages::path(self.name.as_ref())));
        }
    }

    /// Like [`ProblemOptions::quiet_problem`], but it does not compare the formula with the rule.
    pub(super) fn unverified_problem(&self) -> Result<Problem> {
        let mut file = open(&self.name)?;
        let built = (self.format.edit(&mut file)).and_then(|()| file.build(self.table.caps()));
        let problem = built.map_err(|error| error.in_file(&file.origin))?;
        self.format.change_answers(problem)
    }

    /// Keeps the problem's report from standing in the way of `--misere`, for a command that writes no
    /// answers.
    pub(super) fn ignore_report(&mut self) {
        self.format.report = self.format.misere.then_some(Report::Winner);
    }

    /// The fields that `--limit` names.
    pub(super) fn limited_fields(&self, layout: &Layout) -> Vec<FieldId> {
        let field = |limit: &String| layout.find(limit.split('=').next()?.trim()).ok();
        self.format.limit.iter().filter_map(field).collect()
    }

    /// Fails if an output is one of `inputs`, or the problem's own file.
    pub(super) fn protect_inputs<'a>(
        &self,
        inputs: &[&Path],
        outputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<()> {
        let own = is_problem_file(&self.name).then(|| Path::new(&self.name));
        output::protect_inputs(&[inputs, own.as_slice()].concat(), outputs)
    }
}

impl FormatOptions {
    /// Replaces the keys that describe the input.
    fn edit(&self, file: &mut ProblemFile) -> Result<(), Error> {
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

    /// Applies the options that change what is written for a case.
    fn change_answers(&self, mut problem: Problem) -> Result<Problem> {
        if let Some(report) = self.report {
            problem = problem.with_report(report)?;
        }
        if self.misere {
            problem = problem.with_misere()?;
        }
        if let Some(prefix) = &self.prefix {
            problem.template.prefix = prefix.parse()?;
        }
        let Some(words) = &self.words else {
            return Ok(problem);
        };
        match words.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [win, lose] => Ok(problem.with_words(win, lose)?),
            _ => bail!("--words takes two words with a comma between them, as in Alice,Bob"),
        }
    }
}

impl LimitOptions {
    /// Changes the ranges of the fields that hold the piles, and of those that count them.
    pub(super) fn apply(&self, mut problem: Problem) -> Result<Problem> {
        // No coin stands on cell 0.
        let has_cells = (problem.fixed_game()).is_some_and(|game| game.abilities().has_cells);
        let min_heap = self.min_heap.map(|pile| pile.max(has_cells.into()));
        let sizes = [min_heap, self.max_heap];
        let counts = [self.min_piles, self.max_piles];
        let min_cases = problem.min_cases();
        let (layout, limits) = (&problem.layout, &mut problem.limits);
        limits.max_cases = self.max_cases.unwrap_or(limits.max_cases);
        ensure!(
            limits.max_cases >= min_cases,
            "the problem demands at least {min_cases} cases; raise --max-cases"
        );
        let mut has_count = false;
        for &field in &problem.piles {
            if sizes != [None; 2] {
                let (field_type, name) = (layout.field_type(field), layout.name(field));
                let is_fixed = limits.is_of_graph(field)
                    || matches!(field_type, FieldType::Word(_))
                    || layout.word_length(field).is_some();
                ensure!(
                    !is_fixed,
                    "`{name}` does not hold the sizes of piles; use --limit with a field's name"
                );
                set_ends(limits, layout, field, sizes).context("no pile fits")?;
            }
            if let Some(count) = layout.length_field(field) {
                set_ends(limits, layout, count, counts).context("no case fits")?;
                let limit = &mut limits.fields[count];
                // A cap on all piles together must not forbid what the options allow.
                let min =
                    (self.max_cases.unwrap_or(min_cases)).saturating_mul(*limit.numbers().start());
                let needed = min.max(self.max_piles.unwrap_or(0));
                limit.total = limit.total.map(|total| total.max(needed));
                has_count = true;
            }
        }
        for (option, count) in ["--min-piles", "--max-piles"].into_iter().zip(counts) {
            ensure!(
                has_count || count.is_none(),
                "{option} has nothing to change: no field of this problem counts its piles"
            );
        }
        Ranges::implied(layout, limits)?;
        Ok(problem)
    }
}

/// The two ends of a range, each if an option gives it.
type Ends = [Option<u64>; 2];

/// Replaces the ends of a field's range that are given. It fails if that leaves the range empty.
fn set_ends(limits: &mut Limits, layout: &Layout, field: FieldId, ends: Ends) -> Result<()> {
    let (limit, of, [low, high]) = (&mut limits.fields[field], layout.field_type(field), ends);
    let end = |number: u64| RangeEnd::Number(number.saturating_add(of.zero()));
    limit.low = low.map_or(limit.low, end);
    limit.high = high.map_or(limit.high, end);
    let (min, max) = limit.numbers().into_inner();
    let [min, max] = [min, max].map(|end| of.integer(end));
    ensure!(
        min <= max,
        "the range would be {min}..{max}; give both of its ends"
    );
    Ok(())
}

impl TableOptions {
    pub(super) fn solver(&self, problem: Problem) -> Result<Solver> {
        let solver = Solver::new(problem).kernel(options::kernel()?);
        Ok(match self.table_limit {
            Some(limit) => solver.table_limit(limit),
            None => solver,
        })
    }

    fn caps(&self) -> Caps {
        let usual = Caps::default();
        Caps {
            steps: self.script_steps.unwrap_or(usual.steps),
            memory: self.script_memory.unwrap_or(usual.memory),
            memo: self.memo_limit.unwrap_or(usual.memo),
        }
    }
}

fn is_problem_file(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".toml")
}

/// Reads a problem file, or finds the problem or the game that has this name.
fn open(name: &str) -> Result<ProblemFile> {
    let shown = messages::path(Path::new(name));
    if !is_problem_file(name) {
        let found = lookup::find(name);
        ensure!(
            found.is_ok() || !Path::new(name).is_file(),
            "expected a problem or a game, found the file {shown}; the problem comes first, and a problem file ends in .toml"
        );
        return Ok(found?);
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
