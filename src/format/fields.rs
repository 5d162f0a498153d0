//! A case's numbers, by field.

use std::ops::{Range, RangeInclusive};

#[cfg(feature = "lua")]
use super::layout::Length;
use super::{FieldId, Layout, MAX_CASE_LEN, Shape, Walker};

/// Each field's numbers, with rows one after another.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    pub(crate) layout: &'a Layout,
    numbers: &'a [u64],
    ranges: &'a [Range<usize>],
}

/// [`Fields`] that can be changed.
pub(crate) type Columns = Vec<Vec<u64>>;

impl<'a> Fields<'a> {
    #[inline]
    pub(crate) fn get(self, field: FieldId) -> &'a [u64] {
        &self.numbers[self.ranges[field].clone()]
    }

    /// The numbers of a run of fields.
    #[inline]
    pub(crate) fn get_all(self, fields: RangeInclusive<FieldId>) -> &'a [u64] {
        &self.numbers[self.ranges[*fields.start()].start..self.ranges[*fields.end()].end]
    }

    /// The rows of a field that is a list on each of a run of lines.
    #[cfg(feature = "lua")]
    pub(crate) fn rows(self, field: FieldId) -> impl Iterator<Item = &'a [u64]> {
        let (entry, mut rest) = (&self.layout.fields[field], self.get(field));
        let evaluate = move |length: Option<Length>, row: usize| {
            length.map_or(1, |length| {
                let values = length.field.map_or(&[1][..], |field| self.get(field));
                (length.factor * values[row.min(values.len() - 1)]) as usize
            })
        };
        (0..evaluate(self.layout.lines[entry.line].repeats, 0)).map(move |row| {
            rest.split_off(..evaluate(entry.length, row))
                .unwrap_or_default()
        })
    }
}

/// Finds the fields of one case after another, in the same buffers.
pub(crate) struct Splitter<'a> {
    layout: &'a Layout,
    ranges: Vec<Range<usize>>,
    /// The numbers by field, if lines repeat.
    regrouped: Vec<u64>,
    is_measured: bool,
}

impl<'a> Splitter<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Splitter<'a> {
        let ranges = vec![0..0; layout.fields.len()];
        Splitter {
            layout,
            ranges,
            regrouped: Vec::new(),
            is_measured: false,
        }
    }

    /// `case` must be a whole one.
    #[inline]
    pub(crate) fn split<'b>(&'b mut self, case: &'b [u64]) -> Fields<'b> {
        let is_regrouped = !self.is_measured && self.measure(case);
        Fields {
            layout: self.layout,
            numbers: if is_regrouped { &self.regrouped } else { case },
            ranges: &self.ranges,
        }
    }

    /// Returns whether it had to regroup the numbers.
    fn measure(&mut self, case: &[u64]) -> bool {
        self.is_measured = matches!(self.layout.shape, Shape::Fixed { .. });
        self.ranges.fill(0..0);
        let (mut start, mut is_repeated) = (0, false);
        for (run, range) in self.layout.runs(case) {
            self.ranges[run.field].end += range.len();
            is_repeated |= run.row > 0;
        }
        for range in &mut self.ranges {
            (*range, start) = (start..start + range.end, start + range.end);
        }
        if is_repeated {
            self.regrouped.resize(case.len(), 0);
            self.ranges
                .iter_mut()
                .for_each(|range| range.end = range.start);
            for (run, range) in self.layout.runs(case) {
                let end = &mut self.ranges[run.field].end;
                self.regrouped[*end..][..range.len()].copy_from_slice(&case[range.clone()]);
                *end += range.len();
            }
        }
        is_repeated
    }
}

impl Layout {
    /// Puts fields in the order of the input. Fails with one whose length is not what it should be.
    pub(crate) fn join(&self, columns: &Columns) -> Result<Vec<u64>, FieldId> {
        let (mut walker, mut case, mut size) = (Walker::new(self), Vec::new(), 0);
        let mut rests: Vec<&[u64]> = columns.iter().map(Vec::as_slice).collect();
        while let Some(run) = walker.next() {
            let numbers = rests[run.field]
                .split_off(..run.len as usize)
                .ok_or(run.field)?;
            size += run.len.max(1);
            if size > MAX_CASE_LEN {
                return Err(run.field);
            }
            if !run.is_list {
                walker.set(run.field, numbers[0]);
            }
            case.extend_from_slice(numbers);
        }
        rests
            .iter()
            .position(|rest| !rest.is_empty())
            .map_or(Ok(case), Err)
    }
}
