//! `--plot`: value against heap, in Braille dots.
//!
//! The values are read twice and never held, so memory does not depend on the table's length.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::sources::Values;

const MAX_ROWS: u128 = 20;
const MAX_SQUARE_ROWS: u128 = 32;
const MIN_COLUMNS: usize = 8;
/// The bits of a Braille character's dots, by column and then by row from the bottom.
const DOTS: [[u8; 4]; 2] = [[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]];
const BRAILLE: u32 = 0x2800;
/// A longer range is sampled: of each of [`SAMPLES`] equal parts, only the first heaps are drawn.
const MAX_DRAWN: u128 = 1 << 25;
const SAMPLES: u128 = 1 << 12;

pub(super) fn draw(mut values: Values, heaps: RangeInclusive<u64>, width: usize) -> Result<String> {
    let (first, last) = heaps.into_inner();
    let len = u128::from(last - first) + 1;
    let drawn = || {
        (0..SAMPLES)
            .flat_map(move |part| {
                let (start, end) = (part * len / SAMPLES, (part + 1) * len / SAMPLES);
                (start..end.min(start + MAX_DRAWN / SAMPLES))
                    .map(move |offset| first + offset as u64)
            })
            .chain([last])
    };
    let (mut least, mut largest) = (u128::MAX, 0);
    for heap in drawn() {
        let value = values.get(heap)?;
        (least, largest) = (least.min(value), largest.max(value));
    }

    let mut chart = Chart::new(
        first..=last,
        ValueAxis::new(least..=largest, MAX_ROWS),
        width,
    );
    for heap in drawn() {
        chart.add(heap, values.get(heap)?);
    }
    Ok(chart.text((len > MAX_DRAWN).then_some("a sample of the heaps")))
}

pub(super) struct Chart {
    across: RangeInclusive<u64>,
    dots_across: u128,
    axis: ValueAxis,
    /// From the bottom.
    rows: Vec<Vec<u8>>,
}

impl Chart {
    fn new(across: RangeInclusive<u64>, axis: ValueAxis, width: usize) -> Chart {
        let len = u128::from(across.end() - across.start()) + 1;
        let room = 2 * width
            .saturating_sub(axis.label_width + " |".len())
            .max(MIN_COLUMNS) as u128;
        // In a short table each heap gets the same number of dots, or its pattern would be distorted.
        let dots_across = if len < room { room - room % len } else { room };
        let rows = vec![vec![0; dots_across.div_ceil(2) as usize]; axis.rows];
        Chart {
            across,
            dots_across,
            axis,
            rows,
        }
    }

    /// With the same numbers on both axes. A character is about twice as high as it is wide.
    pub(super) fn square(numbers: RangeInclusive<u64>, width: usize) -> Chart {
        let axis = ValueAxis::new(
            (*numbers.start()).into()..=(*numbers.end()).into(),
            MAX_SQUARE_ROWS,
        );
        let width = width.min(axis.label_width + " |".len() + 2 * axis.rows);
        Chart::new(numbers, axis, width)
    }

    pub(super) fn add(&mut self, heap: u64, value: u128) {
        let (first, last) = (self.across.start(), self.across.end());
        let x =
            (u128::from(heap - first) * self.dots_across / (u128::from(last - first) + 1)) as usize;
        let y = self.axis.dot(value);
        self.rows[y / 4][x / 2] |= DOTS[x % 2][y % 4];
    }

    pub(super) fn text(&self, note: Option<&str>) -> String {
        let label_width = self.axis.label_width;
        let columns = self.rows[0].len();
        let mut text = String::new();
        for (row, cells) in self.rows.iter().enumerate().rev() {
            let cells: String = cells.iter().map(|&dots| character(dots)).collect();
            text += format!("{:>label_width$} |{cells}", self.axis.label(row)).trim_end();
            text += "\n";
        }
        let first = self.across.start();
        let last = self.across.end();
        let margin = " ".repeat(label_width);
        let rest = columns.saturating_sub(first.to_string().len() + 1);
        text += &format!(
            "{margin} +{}\n{margin}  {first} {last:>rest$}\n",
            "-".repeat(columns)
        );
        text + &note.map_or(String::new(), |note| format!("{margin}  ({note})\n"))
    }
}

fn character(dots: u8) -> char {
    char::from_u32(BRAILLE + u32::from(dots))
        .filter(|_| dots != 0)
        .unwrap_or(' ')
}

/// Every dot stands for the same number of values, so that no band looks denser than it is.
struct ValueAxis {
    least: u128,
    rows: usize,
    label_width: usize,
    /// The values in a row: 1, or the same number for each of its four dots.
    per_row: u128,
}

impl ValueAxis {
    fn new(values: RangeInclusive<u128>, max_rows: u128) -> ValueAxis {
        let (least, largest) = values.into_inner();
        let count = largest - least + 1;
        let per_row = if count <= max_rows {
            1
        } else {
            4 * count.div_ceil(4 * max_rows)
        };
        ValueAxis {
            least,
            label_width: largest.to_string().len(),
            rows: count.div_ceil(per_row) as usize,
            per_row,
        }
    }

    /// Counts from the bottom.
    fn dot(&self, value: u128) -> usize {
        ((value - self.least) * 4 / self.per_row) as usize + usize::from(self.per_row == 1)
    }

    /// The least value in the row.
    fn label(&self, row: usize) -> u128 {
        self.least + row as u128 * self.per_row
    }
}
