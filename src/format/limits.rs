//! The limits: what a judge promises about its inputs. The solver also takes inputs that are past
//! them.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::ranges::natural_range;
use super::{FieldId, FieldType, Graph, Layout, Ranges, units};
use crate::error::{Error, refuse};
use crate::text::quote;

/// The limits on an input, and on a solution's time and memory.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Limits {
    /// The limit of each field.
    pub(crate) fields: Vec<FieldLimit>,
    pub(crate) graph: Option<Graph>,
    pub(crate) min_cases: u64,
    pub(crate) max_cases: u64,
    pub(crate) time: Duration,
    /// The memory that a solution may use, in bytes.
    pub(crate) memory: u64,
}

/// What the table `[limits]` states about one field.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct FieldLimit {
    pub(crate) low: RangeEnd,
    pub(crate) high: RangeEnd,
    pub(crate) step: Step,
    /// Whether no item comes twice in a list or a column. Each row's list counts on its own.
    pub(crate) is_distinct: bool,
    /// Whether each such list is in non-decreasing order.
    pub(crate) is_sorted: bool,
    /// The largest sum that the field may have over a whole input.
    pub(crate) total: Option<u64>,
}

/// An end of a range, which the range includes. It bounds the [number that stands for](FieldType)
/// an item.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum RangeEnd {
    Number(u64),
    /// Another field's number, plus an offset.
    Field(FieldId, i128),
    /// No end, as the judge states none.
    Open,
}

/// The numbers that a range allows: `remainder`, and every `size`th number after it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Step {
    pub(crate) size: u64,
    /// The smallest allowed number of all, which is below `size`.
    remainder: u64,
}

impl Step {
    /// The step of this size that allows `start`.
    pub(crate) fn new(size: u64, start: i128) -> Step {
        let remainder = start.rem_euclid(size.into()) as u64;
        Step { size, remainder }
    }

    /// The allowed number with this index, from 0.
    pub(crate) fn number(self, index: u64) -> u64 {
        self.remainder + index * self.size
    }

    /// The index of the last allowed number that is at most `number`, or 0 if there is none.
    pub(crate) fn index(self, number: u64) -> u64 {
        number.saturating_sub(self.remainder) / self.size
    }

    /// The last allowed number that is at most `number`.
    #[inline]
    pub(crate) fn round_down(self, number: u64) -> u64 {
        match self.size {
            1 => number,
            _ => self.number(self.index(number)),
        }
    }

    /// Moves both ends of a range inward, to the nearest allowed numbers.
    #[inline]
    pub(super) fn snap(self, [min, max]: [i128; 2]) -> [i128; 2] {
        match [self.size, self.remainder].map(i128::from) {
            [1, _] => [min, max],
            [size, first] => [
                min + (first - min).rem_euclid(size),
                max - (max - first).rem_euclid(size),
            ],
        }
    }

    /// How many numbers it allows between two ends.
    pub(super) fn count(self, ends: [i128; 2]) -> i128 {
        let [min, max] = self.snap(ends);
        (max - min) / i128::from(self.size) + 1
    }
}

impl Limits {
    /// The limits that apply wherever a judge states none. The time and the memory are generous on
    /// purpose.
    pub(crate) fn defaults(layout: &Layout) -> Limits {
        let limit = |field| {
            let [low, high] = match layout.field_type(field) {
                FieldType::Word(list) => [0, list.words.len() as u64 - 1],
                _ if layout.is_size(field) => [1, 20],
                _ => [1, 1000],
            };
            FieldLimit {
                low: RangeEnd::Number(low),
                high: RangeEnd::Number(high),
                step: Step::new(1, 0),
                is_distinct: false,
                is_sorted: false,
                total: None,
            }
        };
        Limits {
            fields: layout.ids().map(limit).collect(),
            graph: None,
            min_cases: 1,
            max_cases: u64::MAX,
            time: Duration::from_secs(5),
            memory: 1 << 30,
        }
    }

    /// Whether a field's number decides how long a case is, or how many nodes its graph has.
    pub(crate) fn is_size(&self, layout: &Layout, field: FieldId) -> bool {
        layout.is_size(field) || self.graph.and_then(|graph| graph.nodes.field) == Some(field)
    }

    /// Whether a field holds an end of each edge, or each node's parent.
    pub(crate) fn is_of_graph(&self, field: FieldId) -> bool {
        self.graph.is_some_and(|graph| graph.has_field(field))
    }

    /// Whether any field has a limit on its sum over an input.
    pub(crate) fn has_total(&self) -> bool {
        self.fields.iter().any(|limit| limit.total.is_some())
    }

    /// Whether one of a line's fields bounds another, so that each row has ranges of its own.
    pub(crate) fn bound_each_other(&self, line: &std::ops::Range<FieldId>) -> bool {
        let is_on_line = |end| matches!(end, RangeEnd::Field(other, _) if line.contains(&other));
        (self.fields[line.clone()].iter())
            .any(|limit| is_on_line(limit.low) || is_on_line(limit.high))
    }

    /// Whether a field holds numbers that can change while the rest of the case stays as it is.
    pub(crate) fn is_free_number(&self, layout: &Layout, field: FieldId) -> bool {
        let is_number = layout.field_type(field).is_number();
        is_number && !self.is_size(layout, field) && !self.is_of_graph(field)
    }

    /// Ends the open range of each free number at 2^31-1, where the other limits allow that. Returns
    /// the fields whose ranges it has ended.
    pub(crate) fn close_open_ranges(&mut self, layout: &Layout) -> Vec<FieldId> {
        let mut closed = Vec::new();
        for field in layout.ids() {
            if self.fields[field].high == RangeEnd::Open && self.is_free_number(layout, field) {
                let max = layout.field_type(field).zero() + i32::MAX as u64;
                self.fields[field].high = RangeEnd::Number(max);
                closed.push(field);
            }
        }
        // A field stays open if it must be above another that goes past 2^31-1.
        closed.retain(|&field| {
            let max = |field: FieldId| self.fields[field].high.number();
            let stays_open = match self.fields[field].low {
                RangeEnd::Field(other, _) => max(other) > max(field),
                _ => Ranges::implied(layout, self).is_err(),
            };
            if stays_open {
                self.fields[field].high = RangeEnd::Open;
            }
            !stays_open
        });
        closed
    }

    /// Whether the stated range of a length goes past `len`.
    pub(crate) fn has_length_past(&self, layout: &Layout, len: u64) -> bool {
        let mut lengths = layout.ids().filter(|&field| layout.is_length(field));
        lengths.any(|field| self.fields[field].high.number() > Some(len))
    }

    /// Whether a field holds numbers from 0 that need only be within their range.
    pub(crate) fn has_only_range(&self, layout: &Layout, field: FieldId) -> bool {
        let limit = &self.fields[field];
        let has_more = limit.is_sorted || limit.is_distinct || limit.total.is_some();
        layout.is_natural(field) && limit.step.size == 1 && !has_more && !self.is_of_graph(field)
    }

    /// The limits of a count and of its list, if both are [plain](FieldLimit::is_plain) and the
    /// list has no total.
    pub(crate) fn plain_count_and_list(&self) -> Option<[FieldLimit; 2]> {
        let [count, list] = self.fields[..] else {
            return None;
        };
        (count.is_plain() && list.is_plain() && list.total.is_none()).then_some([count, list])
    }

    /// Sets a field's range from text such as `1..2e5`, `l..m-1` or `1..`.
    pub(crate) fn set_range(
        &mut self,
        layout: &Layout,
        field: FieldId,
        range: &str,
    ) -> Result<(), Error> {
        let Some((low, high)) = range.split_once("..") else {
            let range = quote(range.as_bytes());
            refuse!("expected a range such as 1..2e5, found {range}");
        };
        let limit = &mut self.fields[field];
        limit.low = RangeEnd::parse(layout, field, low)?;
        limit.high = match high.trim() {
            "" => RangeEnd::Open,
            high => RangeEnd::parse(layout, field, high)?,
        };
        Ok(())
    }
}

impl FieldLimit {
    /// Whether it allows every number between two constant ends. It may also have a total.
    pub(crate) fn is_plain(&self) -> bool {
        let has_field =
            matches!(self.low, RangeEnd::Field(..)) || matches!(self.high, RangeEnd::Field(..));
        !(has_field || self.is_distinct || self.is_sorted) && self.step.size == 1
    }

    /// The range from its smallest to its largest number. An end that is a field counts as open.
    pub(crate) fn numbers(&self) -> RangeInclusive<u64> {
        let (low, high) = (self.low.number(), self.high.number());
        let ends = [low.unwrap_or(0), high.unwrap_or(u64::MAX)];
        natural_range(self.step.snap(ends.map(i128::from)))
    }
}

impl RangeEnd {
    fn parse(layout: &Layout, field: FieldId, text: &str) -> Result<RangeEnd, Error> {
        let text = text.trim();
        let field_type = layout.field_type(field);
        let malformed = || {
            let number = match field_type {
                FieldType::Signed => "an integer of 64 bits such as -1000, 2e5 or -2^31",
                _ => "a number below 2^64 such as 1000, 2e5 or 2^31-1",
            };
            let expected = format!("expected {number}, or a field such as m-1");
            Error::usage(format!("{expected}, found {}", quote(text.as_bytes())))
        };
        if !text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            let number = units::integer(text).and_then(|integer| field_type.number(integer));
            return number.map(RangeEnd::Number).ok_or_else(malformed);
        }
        let (name, offset) = units::with_offset(text).ok_or_else(malformed)?;
        let other = layout.find(name)?;
        let is_number = layout.field_type(other).is_number();
        if other == field || !layout.can_refer(field, other) || !is_number {
            refuse!(
                "`{name}` cannot bound `{}`: an end must be another field that is a single number, or a column on the same line; for any other condition, give the script a valid()",
                layout.name(field)
            );
        }
        Ok(RangeEnd::Field(other, offset + shift(layout, field, other)))
    }

    /// If this end of the range of `field` is another field, that field and the offset as written.
    pub(crate) fn field(self, layout: &Layout, field: FieldId) -> Option<(FieldId, i128)> {
        let RangeEnd::Field(other, offset) = self else {
            return None;
        };
        Some((other, offset - shift(layout, field, other)))
    }

    pub(crate) fn number(self) -> Option<u64> {
        match self {
            RangeEnd::Number(number) => Some(number),
            RangeEnd::Field(..) | RangeEnd::Open => None,
        }
    }
}

/// The amount to add to a number of `other` to get the number of `field` that stands for the same
/// integer. It is 0 unless just one of the two is signed.
fn shift(layout: &Layout, field: FieldId, other: FieldId) -> i128 {
    i128::from(layout.field_type(field).zero()) - i128::from(layout.field_type(other).zero())
}
