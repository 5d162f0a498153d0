//! `--plot`: value against heap, in Braille dots.
//!
//! The values are read twice and never held, so memory does not depend on the table's length.

use std::fmt::Write;
use std::ops::RangeInclusive;

use anyhow::Result;

use super::values::Values;

const MAX_ROWS: u128 = 20;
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

    let (axis, label_width) = (ValueAxis::new(least, largest), largest.to_string().len());
    let room = 2 * width
        .saturating_sub(label_width + " |".len())
        .max(MIN_COLUMNS) as u128;
    // In a short table each heap gets the same number of dots, or its pattern would be distorted.
    let across = if len < room { room - room % len } else { room };
    let columns = across.div_ceil(2) as usize;
    let mut rows = vec![vec![0; columns]; axis.rows];
    for heap in drawn() {
        let (x, y) = (
            (u128::from(heap - first) * across / len) as usize,
            axis.dot(values.get(heap)?),
        );
        rows[y / 4][x / 2] |= DOTS[x % 2][y % 4];
    }

    let mut text = String::new();
    for (row, cells) in rows.iter().enumerate().rev() {
        let (label, cells) = (axis.label(row), cells.iter().map(|&dots| character(dots)));
        let line = format!("{label:>label_width$} |{}", cells.collect::<String>());
        writeln!(text, "{}", line.trim_end())?;
    }
    writeln!(text, "{:label_width$} +{}", "", "-".repeat(columns))?;
    let rest = columns.saturating_sub(first.to_string().len() + 1);
    writeln!(text, "{:label_width$}  {first} {last:>rest$}", "")?;
    if len > MAX_DRAWN {
        writeln!(text, "{:label_width$}  (a sample of the heaps)", "")?;
    }
    Ok(text)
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
    /// The values in a row: 1, or the same number for each of its four dots.
    per_row: u128,
}

impl ValueAxis {
    fn new(least: u128, largest: u128) -> ValueAxis {
        let count = largest - least + 1;
        let per_row = if count <= MAX_ROWS {
            1
        } else {
            4 * count.div_ceil(4 * MAX_ROWS)
        };
        ValueAxis {
            least,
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
