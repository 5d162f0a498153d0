//! `--columns`: the values in a grid. A cell's pile is its row's label plus its column's label.

use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};

use super::sources::{Cell, Values};
use crate::game::Game;

/// The longest period that becomes the default width of a grid, even if the output is not a terminal.
const MAX_PERIOD: u64 = 256;
/// The pile up to which to look for a proved period, however short the grid is.
const PERIOD_SEARCH: u64 = 4096;
/// The pile up to which to look for an unproved period.
const PATTERN_SEARCH: u64 = 1 << 20;
/// The number of piles, at the end of the range, whose values decide how wide a cell is.
const MEASURED: u64 = 1 << 24;

const LABEL: Style = Style::new().dimmed();
const LOSING: Style = AnsiColor::Red.on_default().bold();

/// The layout of a grid, whose cells are then written one at a time.
pub(super) struct Grid {
    /// The piles, or the first numbers of the pairs.
    range: RangeInclusive<u64>,
    /// The labels of the columns.
    columns: RangeInclusive<u64>,
    label_width: usize,
    /// The width of a value. A column's label that is wider takes several lines.
    cell_width: usize,
    has_colour: bool,
}

impl Grid {
    /// A grid with these columns, whose cells have room for `largest`. For pairs, there is a row for
    /// each first number, and a column for each second.
    pub(super) fn new(
        range: RangeInclusive<u64>,
        columns: RangeInclusive<u64>,
        largest: u128,
    ) -> Grid {
        Grid {
            label_width: digits(*range.end()),
            cell_width: digits(largest).max(digits(*columns.end())),
            has_colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            range,
            columns,
        }
    }

    /// A grid of single piles. By default a row is the period, or a round number that fits.
    pub(super) fn of_piles(
        game: &Game,
        values: &mut Values,
        piles: RangeInclusive<u64>,
        columns: Option<u64>,
    ) -> Result<Grid> {
        let (first, last) = (*piles.start(), *piles.end());
        let mut largest = 0;
        for pile in first.max(last.saturating_sub(MEASURED))..=last {
            largest = largest.max(values.get(pile)?);
        }
        let roomy = |columns: u64| Grid::new(piles.clone(), 0..=columns - 1, largest);
        let width = terminal_width();
        let fits = |grid: &Grid| grid.width() <= width || !io::stdout().is_terminal();
        let squeezed = |columns| {
            let mut grid = roomy(columns);
            if !fits(&grid) {
                grid.cell_width = digits(largest);
            }
            grid
        };
        let suits = |&period: &u64| (2..=MAX_PERIOD).contains(&period) && fits(&squeezed(period));
        let columns = columns.or_else(|| period(game, values, last).filter(suits));
        let round = (1..=width as u64).filter(|&columns| columns <= 5 || columns % 10 == 0);
        let round = round.filter(|&columns| roomy(columns).width() <= width);
        Ok(squeezed(columns.or(round.max()).unwrap_or(1)))
    }

    /// The number of characters in a row.
    fn width(&self) -> usize {
        self.label_width + " |".len() + self.columns.clone().count() * (1 + self.cell_width)
    }

    /// Prints the grid, a cell at a time.
    pub(super) fn print<const N: usize>(&self, cells: impl Iterator<Item = Cell<N>>) -> Result<()> {
        super::stream(cells, |out, pile, value| self.write(out, pile, value))
    }

    /// Writes the cell of a pile or a pair, and the labels or the line break that go with it.
    fn write<const N: usize>(
        &self,
        out: &mut impl Write,
        pile: [u64; N],
        value: u128,
    ) -> io::Result<()> {
        let (label_width, cell_width) = (self.label_width, self.cell_width);
        let (mut row, mut column) = (pile[0], pile[N - 1]);
        if N == 1 {
            column %= self.columns.end() + 1;
            row -= column;
        }
        let label = self.style(LABEL);
        let is_first =
            pile[0] == *self.range.start() && (N == 1 || column == *self.columns.start());
        if is_first {
            self.write_header(out)?;
        }
        let before = (column - self.columns.start()) as usize;
        if is_first || before == 0 {
            let blank = " ".repeat(before * (1 + cell_width));
            write!(out, "{label}{row:>label_width$} |{label:#}{blank}")?;
        }
        let style = self.style(if value == 0 { LOSING } else { Style::new() });
        write!(out, " {style}{value:>cell_width$}{style:#}")?;
        if column == *self.columns.end() || N == 1 && pile[0] == *self.range.end() {
            writeln!(out)?;
        }
        Ok(())
    }

    fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        let (label_width, cell_width) = (self.label_width, self.cell_width);
        let style = self.style(LABEL);
        let lines = digits(*self.columns.end()).div_ceil(cell_width);
        for line in 0..lines {
            write!(out, "{style}{:label_width$} |", "")?;
            for column in self.columns.clone() {
                let label = format!("{column:>0$}", lines * cell_width);
                write!(out, " {}", &label[line * cell_width..][..cell_width])?;
            }
            writeln!(out, "{style:#}")?;
        }
        let rule = "-".repeat(self.width() - label_width - " |".len());
        writeln!(out, "{style}{:-<label_width$}-+{rule}{style:#}", "")
    }

    fn style(&self, style: Style) -> Style {
        if self.has_colour { style } else { Style::new() }
    }
}

/// The width to fill: the terminal's, or 80 where there is none to measure.
pub(super) fn terminal_width() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(80, |(width, _)| width.0.into())
}

fn digits(number: impl Into<u128>) -> usize {
    number.into().checked_ilog10().unwrap_or(0) as usize + 1
}

/// The game's period: a proved one, or else one that the values show. `values` have been computed up to `last`.
fn period(game: &Game, values: &Values, last: u64) -> Option<u64> {
    let mut proved = values.proved_period();
    if game.abilities().no_period_proof.is_none() && last < PERIOD_SEARCH {
        let mut longer = Values::new(game, None, 0..=PERIOD_SEARCH).ok()?;
        proved = longer.get(PERIOD_SEARCH).ok().and(longer.proved_period());
    }
    let shown = || Some(values.pattern(last.min(PATTERN_SEARCH))?.0.period);
    proved.map(|proved| proved.period).or_else(shown)
}
