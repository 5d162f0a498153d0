//! The keys that state limits, and with them each field's type.

use std::time::Duration;

use super::build::choose;
use super::file::{GraphKeys, LongLimit, OTHER_KEYS, ProblemFile, Scalar};
use super::heap::HeapForm;
use crate::error::Error;
use crate::format::graph::LastNode;
use crate::format::{
    Alphabet, FieldId, FieldType, Graph, GraphShape, Kind, Layout, Length, Limits, RangeEnd,
    Ranges, units,
};
use crate::text::quote;

/// A smaller limit is refused, as it is most likely megabytes with the unit left out.
const LEAST_MEMORY: u64 = 1 << 20;

impl ProblemFile {
    /// The layout, with the types that the limits give its fields.
    pub(super) fn typed_layout(&self) -> Result<Layout, Error> {
        let mut layout = self.layout()?;
        // A field is signed if a later one that bounds it is, so it may take a round for each.
        for field in layout
            .ids()
            .flat_map(|_| 0..layout.ids().len())
            .collect::<Vec<_>>()
        {
            if let Some(limit) = self.keys.limits.get(layout.name(field).as_str()) {
                let field_type =
                    self.read_value(limit, |limit| field_type(&layout, field, &limit.0))?;
                layout.set_type(field, field_type);
            }
        }
        // No fast path knows of a graph.
        if self.keys.graph.is_some() {
            layout.forget_shape();
        }
        Ok(layout)
    }

    pub(super) fn limits(
        &self,
        layout: &Layout,
        heap: Option<&HeapForm>,
        cells: &[FieldId],
    ) -> Result<Limits, Error> {
        let keys = &self.keys;
        let mut limits = Limits::defaults(layout);
        heap.inspect(|heap| heap.narrow_defaults(layout, &mut limits));
        for (name, limit) in &keys.limits {
            let is_in_file = self.line_of(limit).is_some();
            self.read_value(limit, |limit| {
                let field = layout.find(name).map_err(|error| match is_in_file {
                    true => Error::usage(format!("{error}. {OTHER_KEYS}")),
                    false => error,
                })?;
                set_limit(&mut limits, layout, field, &limit.0)
            })?;
        }
        for &field in cells {
            let limit = &mut limits.fields[field];
            limit.is_distinct |= layout.kind(field) != Kind::Number;
            if limit.low == RangeEnd::Number(0) {
                limit.low = RangeEnd::Number(1);
            }
        }
        let is_stated = |field| keys.limits.contains_key(layout.name(field).as_str());
        limits.graph = self.read(&keys.graph, |graph| {
            read_graph(graph, layout, &mut limits, is_stated)
        })?;
        Ranges::implied(layout, &limits).map_err(|error| {
            // Blame the field's own line, or else the first limit that has one.
            let own = error
                .field()
                .and_then(|name| keys.limits.get(name.as_str()));
            let line = own
                .into_iter()
                .chain(keys.limits.values())
                .find_map(|limit| self.line_of(limit));
            error.at_line(line)
        })?;
        let cases = |text: &str| {
            units::whole_number(text)
                .filter(|&cases| cases > 0)
                .ok_or("expected a whole number from 1")
        };
        let time: Option<Duration> = self.read(&keys.time_limit, |time| {
            parse_scalar(time, units::parse_duration)
        })?;
        let memory = self.read(&keys.memory_limit, |memory| {
            parse_scalar(memory, |text| match units::parse_size(text)? {
                ..LEAST_MEMORY => Err("expected a size of 1M or more, such as \"256M\""),
                bytes => Ok(bytes),
            })
        })?;
        let max_cases = self.read(&keys.max_cases, |most| parse_scalar(most, cases))?;
        Ok(Limits {
            max_cases: max_cases.unwrap_or(limits.max_cases),
            time: time.unwrap_or(limits.time),
            memory: memory.unwrap_or(limits.memory),
            ..limits
        })
    }
}

fn field_type(layout: &Layout, field: FieldId, written: &LongLimit) -> Result<FieldType, Error> {
    let name = layout.name(field);
    let refuse = |reason: &str| Err(Error::usage(format!("`{name}` {reason}")));
    let field_type = match (&written.range, &written.words, &written.letters) {
        (_, _, None) if written.length.is_some() => {
            return refuse("has a `length`, which goes with `letters`");
        }
        (Some(range), None, None) if has_negative_end(layout, range) => FieldType::Signed,
        (_, None, None) => return Ok(FieldType::Natural),
        (None, Some(words), None) => FieldType::of_words(words)?,
        (None, None, Some(letters)) => FieldType::Letters(
            Alphabet::new(letters)?.into(),
            word_length(layout, field, written),
        ),
        _ => return refuse("can have only one of a range, `words` and `letters`"),
    };
    let has_letters = field_type.alphabet().is_some();
    if layout.is_length(field) {
        refuse("is a length, so it must be a number from 0")
    } else if written.total.is_some() && !has_letters {
        refuse("cannot have a `total`, which is for numbers from 0 and for letters")
    } else if written.sorted && !field_type.is_number() || written.distinct && has_letters {
        refuse("is text; to have it distinct or sorted, give the script a valid()")
    } else {
        Ok(field_type)
    }
}

/// A field that is signed counts as a negative lower end.
fn has_negative_end(layout: &Layout, range: &str) -> bool {
    let (low, high) = range.split_once("..").unwrap_or_default();
    let is_signed = |(name, _): (&str, _)| {
        layout
            .find(name.trim())
            .is_ok_and(|field| *layout.field_type(field) == FieldType::Signed)
    };
    [low, high]
        .iter()
        .any(|end| end.trim_start().starts_with('-'))
        || units::with_offset(low).is_some_and(is_signed)
}

/// The length of each word, if it is one earlier field.
fn word_length(layout: &Layout, field: FieldId, written: &LongLimit) -> Option<Length> {
    let text = written.length.as_ref()?.text();
    let (name, offset) = units::with_offset(&text)?;
    let is_known = |&other: &FieldId| {
        other < field && layout.can_refer(field, other) && layout.is_natural(other)
    };
    Some(Length {
        factor: 1,
        field: Some(layout.find(name.trim()).ok().filter(is_known)?),
        offset: offset.try_into().ok()?,
    })
}

fn set_limit(
    limits: &mut Limits,
    layout: &Layout,
    field: FieldId,
    written: &LongLimit,
) -> Result<(), Error> {
    let name = layout.name(field);
    if let Some(range) = &written.range {
        limits.set_range(layout, field, range)?;
    }
    if let Some(length) = written.length.as_ref().map(Scalar::text) {
        let range = if length.contains("..") {
            length
        } else {
            format!("{length}..{length}")
        };
        limits.set_range(layout, field, &range)?;
        if limits.fields[field].low.number() == Some(0) {
            return Err(Error::usage(format!(
                "the length of `{name}` must be at least 1, as an empty word cannot be read"
            )));
        }
    }
    if (written.distinct || written.sorted) && layout.kind(field) == Kind::Number {
        return Err(Error::usage(format!(
            "`{name}` is a single number, so it cannot be distinct or sorted"
        )));
    }
    let total =
        |text: &str| units::whole_number(text).ok_or("expected a whole number for the total");
    let limit = &mut limits.fields[field];
    limit.is_distinct = written.distinct;
    limit.is_sorted = written.sorted;
    limit.total = written
        .total
        .as_ref()
        .map(|sum| parse_scalar(sum, total))
        .transpose()?;
    Ok(())
}

fn parse_scalar<T>(
    written: &Scalar,
    parse: impl Fn(&str) -> Result<T, &'static str>,
) -> Result<T, Error> {
    let text = written.text();
    parse(&text)
        .map_err(|expected| Error::usage(format!("{expected}, found {}", quote(text.as_bytes()))))
}

/// Gives the table `[graph]` its meaning.
///
/// Reads the graph's keys. A field of the graph that has no limit of its own (`is_stated`) gets its
/// range here.
pub(super) fn read_graph(
    keys: &GraphKeys,
    layout: &Layout,
    limits: &mut Limits,
    is_stated: impl Fn(FieldId) -> bool,
) -> Result<Graph, Error> {
    let refuse = |reason: String| Err(Error::usage(reason));
    let (from, to, shape) = match (&keys.edges, &keys.shape, &keys.parents) {
        (Some([from, to]), Some(shape), None) => (
            layout.find(from)?,
            Some(layout.find(to)?),
            choose("shape", shape, &GraphShape::ALL, GraphShape::name)?,
        ),
        (None, None, Some(parents)) => (layout.find(parents)?, None, GraphShape::Tree),
        _ => return refuse("[graph] takes `edges` and `shape`, or else `parents`".into()),
    };
    let name = layout.name(from);
    for field in [Some(from), to].into_iter().flatten() {
        let limit = limits.fields[field];
        let name = layout.name(field);
        if !matches!(layout.kind(field), Kind::List | Kind::Column)
            || !layout.is_natural(field)
            || layout.is_length(field)
        {
            return refuse(format!(
                "`{name}` must be a list or a column of numbers from 0, as in `u v * m`"
            ));
        }
        if limit.is_distinct || limit.total.is_some() || limit.is_sorted && to.is_some() {
            return refuse(format!(
                "`{name}` is of the graph, so it can have only a range"
            ));
        }
    }
    let edges = layout.length(from).expect("it is a list or a column");
    let last_node = match to {
        None if !is_stated(from) => {
            limits.fields[from].high = RangeEnd::Open;
            LastNode::AfterEdges
        }
        None => LastNode::AfterEdges,
        Some(to) => {
            if !is_stated(to) {
                limits.fields[to] = limits.fields[from];
            }
            let limit = limits.fields[from];
            let other = layout.name(to);
            if to == from || layout.length(to) != Some(edges) {
                return refuse(format!(
                    "`{name}` and `{other}` must be two fields of the same length"
                ));
            }
            let is_known = match limit.high {
                RangeEnd::Field(field, _) => {
                    field < from.min(to)
                        && layout.kind(field) == Kind::Number
                        && layout.is_natural(field)
                }
                RangeEnd::Number(_) => is_stated(from),
                RangeEnd::Open => false,
            };
            if !is_known || limits.fields[to] != limit {
                return refuse(format!(
                    "the nodes are the range of `{name}`, which `{other}` shares; it must end with a number or an earlier field, as in \"1..n\""
                ));
            }
            LastNode::Stated(limit.high)
        }
    };
    match limits.fields[from].low {
        RangeEnd::Number(first_node @ ..=0xFFFF_FFFF) => Ok(Graph {
            shape,
            from,
            to,
            first_node,
            last_node,
            edges,
        }),
        _ => refuse(format!(
            "the range of `{name}` must start with the first node, such as 0 or 1"
        )),
    }
}
