//! `--columns`: the values in a grid. A cell's heap is the sum of its row's label and its column's.

use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};

use super::sources::Values;
use crate::cli::units;
use crate::game::{Game, PeriodTest};

const MAX_COLUMNS: u64 = 1_000_000;
/// A longer period is not chosen unasked, even where lines may be of any length.
const MAX_PERIOD: u64 = 256;
/// How far to look for the proof of a period, however short the grid is.
const PERIOD_SEARCH: u64 = 4096;
/// The last heap in which to look for an unproved period.
const PATTERN_SEARCH: u64 = 1 << 20;
/// The cells are as wide as the largest value among this many of the last heaps.
const MEASURED: u64 = 1 << 24;

const LABEL: Style = Style::new().dimmed();
const LOSING: Style = AnsiColor::Red.on_default().bold();

pub(super) fn parse_columns(text: &str) -> Result<u64, String> {
    let columns = units::parse_number(text).ok();
    columns
        .filter(|columns| (1..=MAX_COLUMNS).contains(columns))
        .ok_or_else(|| format!("expected a whole number from 1 to {MAX_COLUMNS}"))
}

pub(super) struct Grid {
    heaps: RangeInclusive<u64>,
    /// Their labels.
    columns: RangeInclusive<u64>,
    label_width: usize,
    /// If a column's label is wider than this, it takes several lines.
    cell_width: usize,
    has_colour: bool,
}

impl Grid {
    pub(super) fn new(
        game: &Game,
        values: &mut Values,
        heaps: RangeInclusive<u64>,
        columns: Option<u64>,
    ) -> Result<Grid> {
        let (first, last) = (*heaps.start(), *heaps.end());
        let mut largest = 0;
        for heap in first.max(last.saturating_sub(MEASURED))..=last {
            largest = largest.max(values.get(heap)?);
        }
        let label_width = digits(last);
        let narrow = digits(largest);
        let wide = |columns: u64| narrow.max(digits(columns - 1));
        let fits = |columns: u64, cell_width: usize, width: usize| {
            label_width + " |".len() + columns as usize * (1 + cell_width) <= width
        };
        let width = terminal_width();
        let max_width = if io::stdout().is_terminal() {
            width
        } else {
            usize::MAX
        };
        let columns = columns
            .or_else(|| {
                period(game, values, last).filter(|&period| {
                    (2..=MAX_PERIOD).contains(&period) && fits(period, narrow, max_width)
                })
            })
            .unwrap_or_else(|| {
                let round = (1..=width as u64).filter(|&columns| columns <= 5 || columns % 10 == 0);
                round
                    .filter(|&columns| fits(columns, wide(columns), width))
                    .max()
                    .unwrap_or(1)
            });
        let is_tight = !fits(columns, wide(columns), max_width);
        Ok(Grid {
            heaps,
            columns: 0..=columns - 1,
            label_width,
            cell_width: if is_tight { narrow } else { wide(columns) },
            has_colour: has_colour(),
        })
    }

    /// A row for each first number of a pair, and a column for each second.
    pub(super) fn of_pairs(numbers: RangeInclusive<u64>, largest: u128) -> Grid {
        let label_width = digits(*numbers.end());
        Grid {
            heaps: numbers.clone(),
            columns: numbers,
            label_width,
            cell_width: digits(largest).max(label_width),
            has_colour: has_colour(),
        }
    }

    /// Writes one cell, and the labels or the line break that go with it.
    pub(super) fn write(
        &self,
        out: &mut impl Write,
        [heap]: [u64; 1],
        value: u128,
    ) -> io::Result<()> {
        let column = heap % (self.columns.end() + 1);
        let is_first = heap == *self.heaps.start();
        let is_last = heap == *self.heaps.end();
        self.write_cell(out, [heap - column, column], value, is_first)?;
        if is_last && column != *self.columns.end() {
            writeln!(out)?;
        }
        Ok(())
    }

    /// As [`Grid::write`].
    pub(super) fn write_pair(
        &self,
        out: &mut impl Write,
        pair: [u64; 2],
        value: u128,
    ) -> io::Result<()> {
        self.write_cell(out, pair, value, pair == [*self.heaps.start(); 2])
    }

    fn write_cell(
        &self,
        out: &mut impl Write,
        [row, column]: [u64; 2],
        value: u128,
        is_first: bool,
    ) -> io::Result<()> {
        let label_width = self.label_width;
        let cell_width = self.cell_width;
        let before = (column - self.columns.start()) as usize;
        if is_first {
            self.write_header(out)?;
        }
        if is_first || before == 0 {
            let style = self.style(LABEL);
            let blank = " ".repeat(before * (1 + cell_width));
            write!(out, "{style}{row:>label_width$} |{style:#}{blank}")?;
        }
        let style = self.style(if value == 0 { LOSING } else { Style::new() });
        write!(out, " {style}{value:>cell_width$}{style:#}")?;
        if column == *self.columns.end() {
            writeln!(out)?;
        }
        Ok(())
    }

    fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        let label_width = self.label_width;
        let cell_width = self.cell_width;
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
        let cells = "-".repeat(self.columns.clone().count() * (1 + cell_width));
        writeln!(out, "{style}{:-<label_width$}-+{cells}{style:#}", "")
    }

    fn style(&self, style: Style) -> Style {
        if self.has_colour { style } else { Style::new() }
    }
}

/// The width to fill: the terminal's, or 80 where there is none to measure.
pub(super) fn terminal_width() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(80, |(width, _)| width.0.into())
}

fn has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

fn digits(number: impl Into<u128>) -> usize {
    number.into().checked_ilog10().unwrap_or(0) as usize + 1
}

/// A proved period, or else an apparent one. `values` have been computed up to `last`.
fn period(game: &Game, values: &Values, last: u64) -> Option<u64> {
    let proved = match game.abilities().period_test {
        PeriodTest::Search(_) if last < PERIOD_SEARCH => {
            let mut longer = Values::new(game, None, 0..=PERIOD_SEARCH).ok()?;
            longer.get(PERIOD_SEARCH).ok().and(longer.proved_period())
        }
        _ => values.proved_period(),
    };
    let shown = || {
        values
            .pattern(last.min(PATTERN_SEARCH))
            .map(|pattern| pattern.period)
    };
    proved.map(|proved| proved.period).or_else(shown)
}
