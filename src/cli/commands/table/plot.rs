//! `--plot`: value against pile, in Braille dots.
//!
//! The values are read twice and never held, so memory does not depend on the table's length.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::sources::Values;

/// The maximum height of a plot of values, and of a plot of lost pairs.
const MAX_ROWS: u128 = 20;
const MAX_SQUARE_ROWS: u128 = 32;
/// The minimum width, however narrow the terminal is.
const MIN_COLUMNS: usize = 8;
/// The bits of a Braille character's dots, by column and then by row from the bottom.
///
/// ```text
/// 0x01  0x08
/// 0x02  0x10
/// 0x04  0x20
/// 0x40  0x80
/// ```
const DOTS: [[u8; 4]; 2] = [[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]];
/// The Braille character with no dots.
const BRAILLE: u32 = 0x2800;
/// The maximum number of piles to draw. A longer range is cut into [`SAMPLES`] equal parts, and only
/// the first piles of each are drawn.
const MAX_DRAWN: u128 = 1 << 25;
const SAMPLES: u128 = 1 << 12;

/// Plots the values of a range of piles, in `width` characters.
pub(super) fn draw(mut values: Values, piles: RangeInclusive<u64>, width: usize) -> Result<String> {
    let (first, last) = piles.into_inner();
    let len = u128::from(last - first) + 1;
    let sample = |part: u128| {
        let (start, end) = (part * len / SAMPLES, (part + 1) * len / SAMPLES);
        (start..end.min(start + MAX_DRAWN / SAMPLES)).map(move |offset| first + offset as u64)
    };
    let drawn = || (0..SAMPLES).flat_map(sample).chain([last]);
    let (mut min, mut largest) = (u128::MAX, 0);
    for pile in drawn() {
        let value = values.get(pile)?;
        (min, largest) = (min.min(value), largest.max(value));
    }
    let mut chart = Chart::new([first, last], [min, largest], MAX_ROWS, width);
    for pile in drawn() {
        chart.add(pile, values.get(pile)?);
    }
    Ok(chart.text((len > MAX_DRAWN).then_some("a sample of the piles")))
}

/// A scatter plot. Every dot stands for the same number of values, so that no band looks denser
/// than it is.
pub(super) struct Chart {
    /// The first and the last pile.
    across: [u64; 2],
    dots_across: u128,
    min_value: u128,
    /// The number of values in a row. It is 1, or a multiple of 4 so that each dot has as many.
    per_row: u128,
    label_width: usize,
    /// The dots of each character, from the bottom row up.
    rows: Vec<Vec<u8>>,
}

impl Chart {
    /// An empty chart for the piles `across` and the values `up`, which are both given by their ends.
    fn new(across: [u64; 2], up: [u128; 2], max_rows: u128, width: usize) -> Chart {
        let values = up[1] - up[0] + 1;
        let per_row = if values <= max_rows {
            1
        } else {
            4 * values.div_ceil(4 * max_rows)
        };
        let label_width = up[1].to_string().len();
        let piles = u128::from(across[1] - across[0]) + 1;
        let columns = width.saturating_sub(label_width + " |".len());
        let room = 2 * columns.max(MIN_COLUMNS) as u128;
        // In a short table each pile gets the same number of dots, or its pattern would be distorted.
        let spare = if piles < room { room % piles } else { 0 };
        let dots_across = room - spare;
        let row = vec![0; dots_across.div_ceil(2) as usize];
        Chart {
            across,
            dots_across,
            min_value: up[0],
            per_row,
            label_width,
            rows: vec![row; values.div_ceil(per_row) as usize],
        }
    }

    /// A chart of pairs, which looks square. A character is about twice as high as it is wide.
    pub(super) fn square(ranges: &[RangeInclusive<u64>; 2], width: usize) -> Chart {
        let [across, up] = ranges.each_ref().map(|it| [*it.start(), *it.end()]);
        let chart = |width| Chart::new(across, up.map(u128::from), MAX_SQUARE_ROWS, width);
        let widest = chart(width);
        chart(width.min(widest.label_width + " |".len() + 2 * widest.rows.len()))
    }

    pub(super) fn add(&mut self, pile: u64, value: u128) {
        let [first, last] = self.across;
        let piles = u128::from(last - first) + 1;
        let x = (u128::from(pile - first) * self.dots_across / piles) as usize;
        let y = ((value - self.min_value) * 4 / self.per_row) as usize;
        // A row of one value has it on its second dot.
        let y = y + usize::from(self.per_row == 1);
        self.rows[y / 4][x / 2] |= DOTS[x % 2][y % 4];
    }

    pub(super) fn text(&self, note: Option<&str>) -> String {
        let label_width = self.label_width;
        let mut text = String::new();
        for (row, cells) in self.rows.iter().enumerate().rev() {
            let min = self.min_value + row as u128 * self.per_row;
            let cells: String = cells.iter().map(|&dots| character(dots)).collect();
            text += &format!("{min:>label_width$} |{}\n", cells.trim_end());
        }
        let ([first, last], columns) = (self.across, self.rows[0].len());
        let (margin, axis) = (" ".repeat(label_width), "-".repeat(columns));
        let rest = columns.saturating_sub(first.to_string().len() + 1);
        text += &format!("{margin} +{axis}\n{margin}  {first} {last:>rest$}\n");
        text + &note.map_or(String::new(), |note| format!("{margin}  ({note})\n"))
    }
}

fn character(dots: u8) -> char {
    match dots {
        0 => ' ',
        _ => char::from_u32(BRAILLE + u32::from(dots)).expect("it is in the Braille block"),
    }
}
