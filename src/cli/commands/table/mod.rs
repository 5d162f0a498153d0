//! `grundy table`

mod grid;
mod plot;
mod sources;
mod stats;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use self::grid::{Grid, terminal_width};
use self::plot::Chart;
use self::sources::{Cell, LAST_NUMBER, pair_cells};
pub(super) use self::sources::{STEP, Subject, Values};
use crate::cli::messages::Status;
use crate::cli::output::{Output, print};
use crate::cli::problem::ScriptOptions;
use crate::cli::units;
use crate::game::Component;
use crate::script::{Claim, Formula, Grundy, Hook, Source};
use crate::text::Escaped;

/// The longest that a line waits for others to be written with.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

/// The default of `--upto` for a heap of one number.
const LAST_HEAP: u64 = 100;
/// The most pairs to ask a closed form about, which takes about a minute.
const MAX_PAIRS: u64 = 1 << 32;
/// The number of small cases from which heaps are reached, where they make no table.
const REACHING_CASES: usize = 10_000;

const EXAMPLES: &str = "\
Example:
  grundy table kayles --upto 12
  grundy table kayles --columns
  grundy table wythoff --plot
  grundy table sub:powers --upto 1e4 --guess 'n % 3'";

/// Print the Grundy value of each heap, or look for their pattern
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    /// A game, such as kayles, 0.77 or sub:1,3,4 (see `grundy list`)
    game: String,

    /// The first heap
    #[arg(long, value_name = "A", default_value = "0", value_parser = units::parse_number)]
    from: u64,

    /// The last heap; for stones, the last distance from the last pile [default: 100, or 20 for
    /// each number of a heap that has several]
    #[arg(long, value_name = "N", value_parser = units::parse_number)]
    upto: Option<u64>,

    /// Print a grid of K columns [default: the period if one shows, or as many as fit]
    #[arg(long, value_name = "K", value_parser = units::parse_within::<1, 1_000_000>, group = "view", help_heading = "Views")]
    columns: Option<Option<u64>>,

    /// List the heaps that the first player loses
    #[arg(long, group = "view", help_heading = "Views")]
    losing: bool,

    /// Draw value against heap, or the lost pairs
    #[arg(long, group = "view", help_heading = "Views")]
    plot: bool,

    /// Check a Lua expression in n, or in the names of a heap's two numbers: a number is the value,
    /// and a boolean whether the first player wins. It may call grundy. Exit 1 if it fails
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    #[arg(group = "view", help_heading = "Views")]
    guess: Option<String>,

    /// Give the largest value, the zeros and the sparse space
    #[arg(long, group = "view", help_heading = "Views")]
    stats: bool,

    /// Print --stats as JSON
    #[arg(long, help_heading = "Views")]
    json: bool,

    #[command(flatten)]
    script: ScriptOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        ensure!(self.stats || !self.json, "--json goes with --stats");
        let subject = Subject::new(self.script.problem(&self.game)?);
        if !subject.has_table() {
            self.show_reached(&subject)
        } else if let Some(names) = subject.pair_names() {
            self.show_pairs(&subject, [&names[0], &names[1]])
        } else {
            self.show_heaps(&subject)
        }
    }

    fn range(&self, usual_last: u64) -> Result<RangeInclusive<u64>> {
        let last = self.upto.unwrap_or(usual_last);
        ensure!(self.from <= last, "--from is past --upto, which is {last}");
        Ok(self.from..=last)
    }

    fn show_heaps(&self, subject: &Subject) -> Result<Status> {
        let game = subject.game()?;
        let abilities = game.abilities();
        let mut heaps = self.range(LAST_HEAP)?;
        ensure!(
            *heaps.end() <= abilities.last_table_entry,
            "this game has at most {} piles, so --upto must be less",
            abilities.max_piles
        );
        let mut values = Values::new(&game, subject.formula_game(), heaps.clone())?;
        let is_terminal = io::stdout().is_terminal();
        if self.guess.is_some() {
            let heap = subject.rule.heap.as_ref();
            let name = heap.map_or("n", |heap| heap.names[0].as_str());
            let grundy = sources::for_guess(&game, *heaps.end())?;
            let cells = values.into_cells(heaps.clone(), false);
            return self.check_guess([name], grundy, &heaps, cells);
        } else if self.stats {
            let stats = stats::Stats::gather(values, heaps, &self.game)?;
            print(if self.json {
                serde_json::to_string(&stats)? + "\n"
            } else {
                stats.text()
            })?;
        } else if self.plot {
            print(plot::draw(values, heaps, terminal_width())?)?;
        } else if let Some(columns) = self.columns {
            let grid = Grid::of_heaps(&game, &mut values, heaps.clone(), columns)?;
            stream(values.into_cells(heaps, is_terminal), |out, heap, value| {
                grid.write(out, heap, value)
            })?;
        } else {
            if self.losing {
                heaps = self.from..=values.last_possible_loss()?;
            }
            self.list(values.into_cells(heaps, is_terminal))?;
        }
        Ok(Status::SUCCESS)
    }

    fn show_pairs(&self, subject: &Subject, names: [&str; 2]) -> Result<Status> {
        let numbers = &self.range(LAST_NUMBER)?;
        ensure!(
            *numbers.end() <= i64::MAX as u64,
            "--upto may be at most 2^63-1 for pairs"
        );
        ensure!(!self.stats, "--stats is for heaps of one number");
        let memo = self.script.caps().memo;
        let pairs = (numbers.end() - numbers.start() + 1).saturating_pow(2);
        ensure!(
            pairs <= MAX_PAIRS,
            "a table may have at most {MAX_PAIRS} pairs; lower --upto"
        );
        let grundy = match subject.pair_winners()? {
            Some(winners) if self.losing || self.plot => winners,
            winners => {
                let is_searched = winners.is_some() || subject.rule.has(Hook::Moves);
                ensure!(
                    pairs <= memo || !is_searched,
                    "a search remembers at most {memo} pairs; lower --upto, or raise --memo-limit"
                );
                subject.pair_values(memo)?
            }
        };
        if self.guess.is_some() {
            let cells = pair_cells(grundy, numbers, false);
            return self.check_guess(names, subject.pair_values(memo)?, numbers, cells);
        } else if self.plot {
            let mut chart = Chart::square(numbers, terminal_width());
            for cell in pair_cells(grundy, numbers, false) {
                if let ([x, y], 0) = cell? {
                    chart.add(x, y.into());
                }
            }
            let [x, y] = names;
            print(chart.text(Some(&format!("the lost pairs, with {x} across and {y} up"))))?;
        } else if let Some(columns) = self.columns {
            ensure!(
                columns.is_none(),
                "a grid of pairs has a column for each number; choose them with --from and --upto"
            );
            let cells: Vec<_> = pair_cells(grundy, numbers, false).collect::<Result<_>>()?;
            let largest = cells.iter().map(|&(_, value)| value).fold(0, u128::max);
            let grid = Grid::new(numbers.clone(), numbers.clone(), largest);
            stream(cells.into_iter().map(Ok), |out, pair, value| {
                grid.write(out, pair, value)
            })?;
        } else {
            self.list(pair_cells(grundy, numbers, io::stdout().is_terminal()))?;
        }
        Ok(Status::SUCCESS)
    }

    /// Lists the lost heaps that small cases reach. The cases have no number past `--upto`, and the
    /// heaps none below `--from`.
    fn show_reached(&self, subject: &Subject) -> Result<Status> {
        ensure!(
            self.losing && subject.rule.has(Hook::Moves),
            "only a heap of one or two numbers has a table; for any other, --losing lists the lost heaps that moves() reaches from small cases, and `explain` shows one position"
        );
        let last = *self.range(LAST_NUMBER)?.end();
        let heaps = subject.reached(REACHING_CASES, last)?;
        ensure!(
            !heaps.is_empty(),
            "no small case has a heap and only numbers up to {last}; raise --upto"
        );
        // A script with no case fails if the values depend on a field, which the list would not show.
        let mut script = subject.rule.without_formulas().script_without_case(0);
        let is_shown = |component: &Component| match *component {
            Component::Number(number) => self.from == 0 || i128::from(number) >= self.from.into(),
            _ => true,
        };
        let show = |component: &Component| {
            let mut text = Vec::new();
            component.write(&mut text);
            Escaped(text.get(1..).unwrap_or_default()).to_string()
        };
        let mut text = String::new();
        for heap in heaps.iter().filter(|heap| heap.iter().all(is_shown)) {
            script.renew_steps();
            if script.sum(heap)? == 0 {
                text += &(heap.iter().map(show).collect::<Vec<_>>().join("\t") + "\n");
            }
        }
        print(text).map(|()| Status::SUCCESS)
    }

    /// Prints each heap with its value, or with `--losing` each lost heap.
    fn list<const N: usize>(&self, cells: impl Iterator<Item = Cell<N>>) -> Result<()> {
        let mut digits = itoa::Buffer::new();
        stream(cells, |out, heap, value| {
            if self.losing && value != 0 {
                return Ok(());
            }
            for (index, &number) in heap.iter().enumerate() {
                out.write_all(digits.format(number).as_bytes())?;
                let ends_line = self.losing && index + 1 == N;
                out.write_all(if ends_line { b"\n" } else { b"\t" })?;
            }
            if !self.losing {
                out.write_all(digits.format(value).as_bytes())?;
                out.write_all(b"\n")?;
            }
            Ok(())
        })
    }

    /// Holds `--guess` to each of `cells`, whose numbers have `names` and lie in `range`.
    fn check_guess<const N: usize>(
        &self,
        names: [&str; N],
        grundy: Grundy,
        range: &RangeInclusive<u64>,
        mut cells: impl Iterator<Item = Cell<N>>,
    ) -> Result<Status> {
        let expression = self.guess.clone().unwrap_or_default();
        let source = Source::new(expression, "--guess".into(), self.script.caps());
        let formula = Formula::new(&source, &names, grundy)?;
        let show = |heap: &[u64]| match heap {
            [x, y] => format!("({x}, {y})"),
            _ => heap[0].to_string(),
        };
        while let Some((heap, value)) = cells.next().transpose()? {
            let claim = formula
                .claim(&heap)
                .with_context(|| format!("at heap {}", show(&heap)))?;
            if !claim.fits(value) {
                // The progress line goes first.
                drop(cells);
                let (heap, mismatch) = (show(&heap), mismatch(claim, value));
                print(format!("the guess fails at heap {heap}: {mismatch}\n"))?;
                return Ok(Status::NEGATIVE);
            }
        }
        drop(cells);
        let every = if N == 1 { "heap" } else { "pair of numbers" };
        let (first, last) = (range.start(), range.end());
        print(format!(
            "the guess holds for every {every} from {first} to {last}\n"
        ))?;
        Ok(Status::SUCCESS)
    }
}

/// Writes each heap soon after it has its value.
fn stream<const N: usize>(
    cells: impl Iterator<Item = Cell<N>>,
    mut write: impl FnMut(&mut BufWriter<Output>, [u64; N], u128) -> io::Result<()>,
) -> Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, Output::create(None)?);
    let mut flushed = Instant::now();
    // A pair may take a whole search, so the clock is looked at more often.
    let step = if N == 1 { STEP } else { 64 };
    for (index, cell) in (0u64..).zip(cells) {
        let (heap, value) = cell?;
        let mut written = write(&mut writer, heap, value);
        if index.is_multiple_of(step) && flushed.elapsed() > FLUSH_INTERVAL {
            written = written.and_then(|()| writer.flush());
            flushed = Instant::now();
        }
        written.map_err(|error| writer.get_ref().failure(error))?;
    }
    (writer.flush()).map_err(|error| writer.get_ref().failure(error))
}

fn mismatch(claim: Claim, value: u128) -> String {
    match claim {
        Claim::Wins(true) => "it gives true, but the first player loses".into(),
        Claim::Wins(false) => {
            format!("it gives false, but the first player wins, as the value is {value}")
        }
        Claim::Integer(number) => format!("it gives {number}, but the value is {value}"),
        Claim::Float(number) => format!(
            "it gives the float {number:?}, but the value is {value}; in Lua, `//` divides integers and `~` is XOR"
        ),
    }
}
