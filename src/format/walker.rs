//! Steps through a layout. What comes next in a case depends on the lengths that came before it.

use std::ops::Range;

use super::{FieldId, Layout, Length, MAX_FIELDS};
use crate::error::Error;

/// The items of one field on one line. `n a[n]` has two runs, and `x y * 3` has six.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) field: FieldId,
    /// The number of items. It is `u64::MAX` if there is a [bad length](Walker::bad_length).
    pub(crate) len: u64,
    pub(crate) is_list: bool,
    /// Which repeat of its line the run is on, from 0.
    pub(crate) row: u64,
    /// Whether it is the first run of its line in the judge's exact layout.
    pub(crate) starts_line: bool,
    /// Whether it is the last run of its line in the judge's exact layout.
    pub(crate) ends_line: bool,
    /// Whether a line break before it needs no warning. Judges differ on where a list starts.
    pub(crate) may_start_line: bool,
    /// Whether the lack of a line break before it needs a warning, as that hints at a wrong length.
    pub(crate) must_start_line: bool,
}

/// The remaining rows of a repeated line that has no list, as in `x y * n`.
pub(crate) struct PlainRows {
    pub(crate) fields: Range<FieldId>,
    /// The number of rows.
    pub(crate) left: u64,
}

/// A cursor that gives the runs of one case in order. Its caller tells it each number as it comes.
#[derive(Clone, Copy)]
pub(crate) struct Walker<'a> {
    layout: &'a Layout,
    /// The field and the row of the next run.
    field: FieldId,
    row: u64,
    /// Whether the current line has had only empty lists so far.
    is_line_empty: bool,
    /// The latest value of each field that is not a list.
    values: [u64; MAX_FIELDS],
}

impl<'a> Walker<'a> {
    #[inline]
    pub(crate) fn new(layout: &'a Layout) -> Walker<'a> {
        Walker {
            layout,
            field: 0,
            row: 0,
            is_line_empty: true,
            values: [0; MAX_FIELDS],
        }
    }

    /// The next run, or `None` at the end of the case. If the run is not a list, pass its number to
    /// [`Walker::set`] before the next call.
    #[inline]
    pub(crate) fn next(&mut self) -> Option<Run> {
        let (field, line, rows) = loop {
            let field = self.layout.fields.get(self.field)?;
            let line = &self.layout.lines[field.line];
            match self.evaluate(&line.repeats) {
                Some(0) => self.field = line.fields.end,
                rows => break (field, line, rows),
            }
        };
        let starts_line = self.field == line.fields.start;
        let is_list = field.length.is_some();
        let len = rows.and(self.evaluate(&field.length)).unwrap_or(u64::MAX);
        let is_line_empty = starts_line || self.is_line_empty;
        self.is_line_empty = is_line_empty && len == 0;
        let run = Run {
            field: self.field,
            len,
            is_list,
            row: self.row,
            starts_line,
            ends_line: self.field + 1 == line.fields.end,
            may_start_line: is_line_empty || is_list,
            must_start_line: starts_line
                && (self.field == 0 && self.row == 0 || line.checks_a_length),
        };
        self.field += 1;
        if run.ends_line {
            self.row = 0;
            if run.row + 1 < rows.unwrap_or(0) {
                (self.field, self.row) = (line.fields.start, run.row + 1);
            }
        }
        Some(run)
    }

    /// The error for the latest `run`, if a formula gives it no length or no number of rows.
    #[cold]
    pub(crate) fn bad_length(&self, run: Run) -> Option<Error> {
        let layout = self.layout;
        layout.dimensions(run.field).find_map(|length| {
            let reason = length.evaluate(|field| self.values[field]).err()?;
            let used = layout.ids().filter(|&field| length.uses(field));
            let values = used.map(|id| format!("{} = {}", layout.name(id), self.values[id]));
            let values = Vec::from_iter(values).join(", ");
            let length = layout.show_length(length);
            let message = format!("the length `{length}` {reason}, with {values}");
            Some(Error::input(message))
        })
    }

    /// How much the latest `run` adds to the size of its case: its length, or 1 if it is empty, so
    /// that a huge number of empty rows passes the limit on a case's size too.
    ///
    /// If the run ends a row of empty lists, the other rows are empty as well. They are counted
    /// and stepped over at once, since the input has no text for them.
    #[inline]
    pub(crate) fn count(&mut self, run: Run) -> u64 {
        if run.len > 0 || !run.ends_line || self.row == 0 || !self.is_line_empty {
            return run.len.max(1);
        }
        let line = &self.layout.lines[self.layout.fields[self.field].line];
        let rows = self.evaluate(&line.repeats).unwrap_or(u64::MAX);
        let runs = (rows - self.row).saturating_mul(line.fields.len() as u64);
        (self.field, self.row) = (line.fields.end, 0);
        runs.saturating_add(1)
    }

    /// The rest of a repeated line that has no list, if one of its rows comes next.
    #[inline]
    pub(crate) fn plain_rows(&self) -> Option<PlainRows> {
        let line = &self.layout.lines[self.layout.fields.get(self.field)?.line];
        line.repeats.as_ref()?;
        let fields = line.fields.clone();
        let left = self.evaluate(&line.repeats)? - self.row;
        let is_plain = (self.layout.fields[fields.clone()].iter()).all(|it| it.length.is_none());
        (left > 0 && is_plain && self.field == fields.start).then_some(PlainRows { fields, left })
    }

    /// The [plain rows](Walker::plain_rows) that follow a line's first, if they hold only numbers from 0.
    #[inline]
    pub(crate) fn later_rows_of_naturals(&self) -> Option<PlainRows> {
        let rows = (self.row == 1).then(|| self.plain_rows())??;
        let is_natural = |field| self.layout.is_natural(field);
        rows.fields.clone().all(is_natural).then_some(rows)
    }

    /// Steps over the first `count` of the [`Walker::plain_rows`].
    #[inline]
    pub(crate) fn skip_rows(&mut self, rows: &PlainRows, count: u64) {
        self.row += count;
        if count == rows.left {
            (self.field, self.row) = (rows.fields.end, 0);
        }
    }

    /// Records the number of a run that is not a list, since a later length may use it.
    #[inline]
    pub(crate) fn set(&mut self, field: FieldId, value: u64) {
        self.values[field] = value;
    }

    /// The number of empty lines that end a case which has been walked to its end. An empty list
    /// that has a line to itself leaves one.
    pub(crate) fn empty_lines(&self) -> u64 {
        let is_empty = |id: FieldId| self.evaluate(&self.layout.fields[id].length) == Some(0);
        let lines = self.layout.lines.iter().rev().map_while(|line| {
            let rows = self.evaluate(&line.repeats)?;
            (rows == 0 || line.fields.clone().all(is_empty)).then_some(rows)
        });
        lines.sum()
    }

    /// The value of a length, or 1 if there is no length. Returns `None` for a bad one.
    #[inline]
    fn evaluate(&self, length: &Option<Length>) -> Option<u64> {
        (length.as_ref()).map_or(Some(1), |it| it.evaluate(|id| self.values[id]).ok())
    }
}

impl Layout {
    /// Each run of a whole case, with the indices of its numbers.
    #[inline]
    pub(crate) fn runs(&self, case: &[u64]) -> impl Iterator<Item = (Run, Range<usize>)> {
        let mut walker = Walker::new(self);
        let mut at = 0;
        std::iter::from_fn(move || {
            let run = walker.next()?;
            let start = at;
            if !run.is_list {
                walker.set(run.field, case[start]);
            }
            at += run.len as usize;
            Some((run, start..at))
        })
    }

    /// The indices of a field's numbers in a whole case.
    pub(crate) fn positions(&self, case: &[u64], field: FieldId) -> impl Iterator<Item = usize> {
        let own = self.runs(case).filter(move |(run, _)| run.field == field);
        own.flat_map(|(_, range)| range)
    }
}
