//! `grundy table`
//!
//! A pile of one number has a table of values, and a pile of two has a table of pairs. For any other
//! game, `cases` goes through the valid cases instead.

mod cases;
mod grid;
mod plot;
mod sources;
mod stats;

use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::UnknownArgumentValueParser;

use self::grid::{Grid, terminal_width};
use self::plot::Chart;
use self::sources::{Cell, OpenParameters};
pub(super) use self::sources::{STEP, Subject, Values};
use crate::Problem;
use crate::cli::messages::Status;
use crate::cli::output::{Output, print};
use crate::cli::problem::ProblemOptions;
use crate::cli::progress::{self, Unit};
use crate::cli::units;
use crate::generate::{NUMBER_SPACE, write_long};
use crate::script::{Claim, Formula, Grundy, Hook, Source};

/// The longest time that a line stays in the output's buffer.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

/// The default of `--upto` for a pile of one number.
const LAST_PILE: u64 = 100;
/// The default of `--upto` for each number of a pair.
const LAST_NUMBER: u64 = 20;
/// The maximum number of pairs in a table. Even a formula takes about a minute for that many.
const MAX_PAIRS: u64 = 1 << 32;

/// The options that need a table of values.
const VIEWS_OF_VALUES: [&str; 3] = ["columns", "plot", "stats"];

const EXAMPLES: &str = "\
Example:
  grundy table hdu3980 --limit m=2..2 --columns
  grundy table sub:powers --upto 1e4 --guess 'n % 3'";

/// Print the Grundy value of each pile, or look for their pattern
///
/// If a position is a list, or has no Grundy value, this goes through the valid cases instead,
/// smallest first.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = describe_option)]
pub(in crate::cli) struct Args {
    /// The first pile [default: 0]
    #[arg(long, value_name = "N", value_parser = units::parse_number)]
    from: Option<u64>,

    /// The last pile [default: 100, or 20 for each number of a pair]
    ///
    /// For stones, it is the last distance from the last pile.
    #[arg(long, value_name = "N", value_parser = units::parse_number)]
    upto: Option<u64>,

    /// Print the N smallest cases, or check a guess on them
    #[arg(long, value_name = "N", value_parser = units::parse_count::<u64>, conflicts_with_all = VIEWS_OF_VALUES)]
    cases: Option<u64>,

    /// Go only through the cases whose lists are sorted
    #[arg(long, conflicts_with_all = VIEWS_OF_VALUES)]
    sorted: bool,

    /// Print a grid of K columns [default: the period, or as many as fit]
    #[arg(long, value_name = "K", value_parser = units::parse_within::<1, 1_000_000>, group = "view")]
    columns: Option<Option<u64>>,

    /// List only what the first player loses
    #[arg(long, group = "view")]
    losing: bool,

    /// Draw the values, or the lost pairs
    #[arg(long, group = "view")]
    plot: bool,

    /// Check a Lua expression for the value or the winner; exit 1 if it fails
    ///
    /// It uses n for a pile, the names of a pair's numbers, or the fields of a case. A number is
    /// compared with the value, and a boolean with whether the first player wins. It may also be
    /// statements that end with `return`.
    #[arg(long, value_name = "LUA", allow_hyphen_values = true, group = "view")]
    guess: Option<String>,

    /// Give the largest value, the zeros, and the piles of rare value
    ///
    /// A value is rare if it has an even number of the mask's bits. The mask is the one that leaves
    /// the fewest piles rare. Published tables of octal games give the same figures.
    #[arg(long, group = "view")]
    stats: bool,

    /// Print --stats as JSON
    #[arg(long, hide_short_help = true)]
    json: bool,

    #[command(flatten)]
    game: ProblemOptions,
}

/// Adapts the options that `table` and `period` share with other commands.
pub(super) fn describe_option(option: clap::Arg) -> clap::Arg {
    match option.get_id().as_str() {
        "limit" => option.help("The range of a field; m=2..2 gives the parameter m one value"),
        "framing" | "report" | "words" | "prefix" => refused(option),
        _ => option,
    }
}

/// Makes it a usage error to give an option, since it would have no effect.
pub(super) fn refused(option: clap::Arg) -> clap::Arg {
    let parser = UnknownArgumentValueParser::suggest("it has no effect here, so leave it out");
    option.hide(true).value_parser(parser)
}

impl Args {
    pub(super) fn run(mut self) -> Result<Status> {
        ensure!(self.stats || !self.json, "--json goes with --stats");
        self.game.ignore_report();
        let problem = self.game.unverified_problem()?;
        if self.cases.is_some() || self.sorted {
            return self.show_cases(problem);
        }
        match Subject::new(&problem, &self.game) {
            // The `grundy` of a guess may go past the table's end, and so has a limit.
            Ok(subject) if subject.numbers.len() == 1 && self.guess.is_some() => {
                self.show_piles(&subject)
            }
            Ok(_) if self.game.table.table_limit.is_some() => {
                bail!("--table-limit has no effect, as this table goes to --upto; leave it out")
            }
            Ok(subject) if subject.numbers.len() == 2 => self.show_pairs(&subject),
            Ok(subject) => self.show_piles(&subject),
            // A list of losses or a guess makes sense across all the values of a parameter.
            Err(_) if self.losing || self.guess.is_some() => self.show_cases(problem),
            Err(error) if error.is::<OpenParameters>() => Err(error),
            Err(error) if self.plot || self.stats || self.columns.is_some() => Err(error),
            Err(_) => self.show_cases(problem),
        }
    }

    /// The range of one of a pile's numbers: from `--from` and `--upto`, or else from `--limit`.
    fn range(&self, number: &sources::Number, usual_last: u64) -> Result<RangeInclusive<u64>> {
        let (first, last) = number.limit.clone().unwrap_or(0..=usual_last).into_inner();
        let (first, last) = (self.from.unwrap_or(first), self.upto.unwrap_or(last));
        ensure!(first <= last, "--from is past --upto, which is {last}");
        Ok(first..=last)
    }

    fn show_piles(&self, subject: &Subject) -> Result<Status> {
        let game = subject.game()?;
        let mut piles = self.range(&subject.numbers[0], LAST_PILE)?;
        (game.abilities().check_table_entry(*piles.end())).context("--upto is too large")?;
        let mut values = Values::new(&game, subject.formula_game(), piles.clone())?;
        let is_terminal = io::stdout().is_terminal();
        if self.guess.is_some() {
            let grundy = sources::for_guess(&game, *piles.end(), self.game.table.table_limit)?;
            let all = format!("every pile from {} to {}", piles.start(), piles.end());
            return self.check_guess(subject, grundy, values.into_cells(piles, false), &all);
        } else if self.stats {
            let stats = stats::Stats::gather(values, piles, &self.game.name)?;
            if self.json {
                print(serde_json::to_string(&stats)? + "\n")?;
            } else {
                print(stats.text())?;
            }
        } else if self.plot {
            print(plot::draw(values, piles, terminal_width())?)?;
        } else if let Some(columns) = self.columns {
            let grid = Grid::of_piles(&game, &mut values, piles.clone(), columns)?;
            grid.print(values.into_cells(piles, is_terminal))?;
        } else {
            if self.losing {
                piles = *piles.start()..=values.last_possible_loss()?;
            }
            self.list(values.into_cells(piles, is_terminal))?;
        }
        Ok(Status::SUCCESS)
    }

    fn show_pairs(&self, subject: &Subject) -> Result<Status> {
        let range = |index: usize| self.range(&subject.numbers[index], LAST_NUMBER);
        let ranges @ [rows, columns] = &[range(0)?, range(1)?];
        ensure!(
            *rows.end().max(columns.end()) <= i64::MAX as u64,
            "--upto may be at most 2^63-1 for pairs"
        );
        ensure!(!self.stats, "--stats is for piles of one number");
        let memo = subject.rule.caps.memo;
        let [height, width] = ranges.each_ref().map(|it| it.end() - it.start() + 1);
        let pairs = height.saturating_mul(width);
        ensure!(
            pairs <= MAX_PAIRS,
            "a table may have at most {MAX_PAIRS} pairs; lower --upto"
        );
        let mut grundy = match subject.pair_winners()? {
            Some(winners) if self.losing || self.plot => winners,
            winners => {
                let is_searched = winners.is_some() || subject.rule.has(Hook::Moves);
                ensure!(
                    pairs <= memo || !is_searched,
                    "a search remembers at most {memo} pairs; lower --upto, or raise --memo-limit"
                );
                subject.pair_values()
            }
        };
        let is_listing = self.guess.is_none() && !self.plot && self.columns.is_none();
        let is_terminal_busy = is_listing && io::stdout().is_terminal();
        let progress = progress::unless(is_terminal_busy, Unit::Of("pairs"), Some(pairs));
        let pairs = (rows.clone()).flat_map(|x| columns.clone().map(move |y| [x, y]));
        let cells = pairs.map(move |pair @ [x, y]| {
            let value = grundy(&pair.map(u64::cast_signed));
            if y == *columns.end() {
                progress.inc(width);
            }
            Ok((pair, value.with_context(|| format!("at pile ({x}, {y})"))?))
        });
        if self.guess.is_some() {
            let (first, last) = (rows.start(), rows.end());
            let mut all = format!("every pair of numbers from {first} to {last}");
            if rows != columns {
                all += &format!(" and from {} to {}", columns.start(), columns.end());
            }
            return self.check_guess(subject, subject.pair_values(), cells, &all);
        } else if self.plot {
            let mut chart = Chart::square(ranges, terminal_width());
            for cell in cells {
                if let ([x, y], 0) = cell? {
                    chart.add(x, y.into());
                }
            }
            let [x, y] = [0, 1].map(|index| &subject.numbers[index].name);
            print(chart.text(Some(&format!("the lost pairs, with {x} across and {y} up"))))?;
        } else if let Some(count) = self.columns {
            ensure!(
                count.is_none(),
                "give --columns no number here; in a grid of pairs, --from and --upto choose the columns"
            );
            let cells: Vec<_> = cells.collect::<Result<_>>()?;
            let largest = cells.iter().map(|&(_, value)| value).fold(0, u128::max);
            let grid = Grid::new(rows.clone(), columns.clone(), largest);
            grid.print(cells.into_iter().map(Ok))?;
        } else {
            self.list(cells)?;
        }
        Ok(Status::SUCCESS)
    }

    /// Prints each pile with its value, or with `--losing` each lost pile.
    fn list<const N: usize>(&self, cells: impl Iterator<Item = Cell<N>>) -> Result<()> {
        stream(cells, |out, pile, value| {
            if self.losing && value != 0 {
                return Ok(());
            }
            for (index, &number) in pile.iter().enumerate() {
                let ends_line = self.losing && index + 1 == N;
                push_number(out, number, if ends_line { b'\n' } else { b'\t' });
            }
            match u64::try_from(value) {
                _ if self.losing => {}
                Ok(value) => push_number(out, value, b'\n'),
                Err(_) => writeln!(out, "{value}")?,
            }
            Ok(())
        })
    }

    /// Loads `--guess` as a function of a pile's `names`, or with none, of the problem's fields.
    fn formula(&self, problem: &Problem, names: &[&str], grundy: Grundy) -> Result<Formula> {
        let (layout, prelude) = match names {
            [] => (Some(&problem.layout), String::new()),
            _ => (None, prelude(problem, names)),
        };
        let guess = self.guess.as_deref().unwrap_or_default();
        let source = |body| Source::new(body, "--guess".into(), problem.caps);
        let load = |body| Formula::load(source(body), layout, names);
        let mut script = load(format!("{prelude} return ({guess}\n)"));
        if script.is_err() && guess.contains("return") {
            script = load(format!("{prelude} {guess}\n"));
        }
        Ok(Formula::new(&script?, grundy))
    }

    /// Checks `--guess` on each of `cells`. `all` describes them, for the message that it holds.
    fn check_guess<const N: usize>(
        &self,
        subject: &Subject,
        grundy: Grundy,
        cells: impl Iterator<Item = Cell<N>>,
        all: &str,
    ) -> Result<Status> {
        let names = Vec::from_iter(subject.numbers.iter().map(|it| it.name.as_str()));
        let mut formula = self.formula(&subject.rule, &names, grundy)?;
        let show = |pile: [u64; N]| match pile[..] {
            [x, y] => format!("at pile ({x}, {y})"),
            _ => format!("at pile {}", pile[0]),
        };
        let mut failure = None;
        for cell in cells {
            let (pile, value) = cell?;
            let claim = formula.claim(&pile).with_context(|| show(pile))?;
            if !claim.fits(value) {
                failure = Some(format!("fails {}: {}", show(pile), mismatch(claim, value)));
                break;
            }
        }
        let status = Status::success_if(failure.is_none());
        let verdict = failure.unwrap_or(format!("holds for {all}"));
        print(format!("the guess {verdict}\n")).map(|()| status)
    }
}

/// The Lua code that gives a guess its names besides `names`: `n` for a pile of one number, and each
/// field that has only one value.
fn prelude(problem: &Problem, names: &[&str]) -> String {
    let mut text = match names {
        [name] => format!("local n = {name}"),
        _ => String::new(),
    };
    for field in problem.layout.ids() {
        let name = problem.layout.name(field);
        if let Some(number) = problem.fixed_number(field)
            && !names.contains(&name.as_str())
            && (name.as_str() != "n" || problem.is_parameter(field))
        {
            text += &format!(" local {name} = {number}");
        }
    }
    text
}

/// Writes each cell with `write`, and flushes often enough that a slow table appears as it grows.
fn stream<const N: usize>(
    cells: impl Iterator<Item = Cell<N>>,
    mut write: impl FnMut(&mut Vec<u8>, [u64; N], u128) -> io::Result<()>,
) -> Result<()> {
    let mut output = Output::create(None)?;
    let mut flush = |text: &mut Vec<u8>| {
        let written = output.write_all(text).and_then(|()| output.flush());
        text.clear();
        written.map_err(|error| output.failure(error))
    };
    let mut text = Vec::new();
    let mut flushed = Instant::now();
    // A pair may take a whole search, so the clock is checked more often.
    let step = if N == 1 { STEP } else { 64 };
    for (index, cell) in (0u64..).zip(cells) {
        // The lines before an error are still shown.
        let (pile, value) = cell.inspect_err(|_| drop(flush(&mut text)))?;
        write(&mut text, pile, value)?;
        if text.len() > 1 << 16 || index.is_multiple_of(step) && flushed.elapsed() > FLUSH_INTERVAL
        {
            flush(&mut text)?;
            flushed = Instant::now();
        }
    }
    flush(&mut text)
}

/// Appends a number and one more byte. It writes the digits in place, since copying them out of a
/// formatter's buffer takes longer than finding them.
#[inline(always)]
fn push_number(text: &mut Vec<u8>, number: u64, after: u8) {
    let start = text.len();
    text.extend([0; NUMBER_SPACE]);
    let room = text.last_chunk_mut().expect("it was just added");
    let len = write_long(number, room);
    room[len - 1] = after;
    text.truncate(start + len);
}

/// The end of the message for a guess that gives `claim` where the value is `value`.
fn mismatch(claim: Claim, value: u128) -> String {
    match claim {
        Claim::Wins(true) => "it gives true, but the first player loses".into(),
        Claim::Wins(false) => "it gives false, but the first player wins".into(),
        Claim::Integer(number) => format!("it gives {number}, but the value is {value}"),
        Claim::Float(number) => format!(
            "it gives the float {number:?}, but the value is {value}; in Lua, `//` divides integers and `~` is XOR"
        ),
    }
}
