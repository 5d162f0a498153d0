//! Reads the keys that state limits. A field's limit also decides its type.

use super::Problem;
use super::build::choose;
use super::file::{GraphKeys, LongLimit, OTHER_KEYS, ProblemFile, Scalar};
use super::heap::HeapForm;
use crate::error::{Error, refuse};
use crate::format::{
    Alphabet, FieldId, FieldType, Framing, Graph, GraphShape, Kind, Layout, Length, Limits, Linear,
    RangeEnd, Ranges, Step, units,
};

/// The smallest memory limit. A smaller one is most likely in megabytes, with the unit left out.
const MIN_MEMORY: u64 = 1 << 20;
/// The highest `min-cases`. `stress` and `suite` hold an input with that many cases in memory.
const HIGHEST_MIN_CASES: u64 = 10_000_000;

impl ProblemFile {
    /// The layout, with the types that the limits give its fields.
    pub(super) fn typed_layout(&self) -> Result<Layout, Error> {
        let mut layout = self.layout()?;
        // A field is signed if a field that bounds it is. That one may come later, so the types may
        // need one round for each field to settle.
        let count = layout.ids().len();
        for field in layout.ids().cycle().take(count * count) {
            if let Some(limit) = self.keys.limits.get(layout.name(field).as_str()) {
                let field_type =
                    self.read_value(limit, |limit| field_type(&layout, field, &limit.0))?;
                layout.set_type(field, field_type);
            }
        }
        self.read(&self.keys.terminator, |it| {
            layout.set_terminator(&it.text())
        })?;
        // No fast path knows of a graph.
        if self.keys.graph.is_some() {
            layout.forget_shape();
        }
        Ok(layout)
    }

    /// Reads all the limits. `cells` are the fields that hold the cells of coins, which must be distinct
    /// and at least 1.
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
                let field = match layout.find(name) {
                    Err(error) if is_in_file => refuse!("{error}. {OTHER_KEYS}"),
                    found => found?,
                };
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
        let max_cases = self.read(&keys.max_cases, |cases| cases.parse(parse_cases))?;
        limits.max_cases = max_cases.unwrap_or(limits.max_cases);
        self.read(&keys.min_cases, |cases| {
            limits.min_cases = cases.parse(parse_cases)?;
            if limits.min_cases > limits.max_cases.min(HIGHEST_MIN_CASES) {
                refuse!(
                    "`min-cases` is more than `max-cases`, or than {HIGHEST_MIN_CASES}; lower it"
                );
            }
            Ok(())
        })?;
        Ranges::implied(layout, &limits).map_err(|error| {
            // Blame the field's own line, or else the first limit that has one.
            let own = (error.field()).and_then(|name| keys.limits.get(name.as_str()));
            let mut candidates = own.into_iter().chain(keys.limits.values());
            error.at_line(candidates.find_map(|limit| self.line_of(limit)))
        })?;
        let time = self.read(&keys.time_limit, |time| time.parse(units::parse_duration))?;
        let memory = self.read(&keys.memory_limit, |memory| memory.parse(parse_memory))?;
        limits.time = time.unwrap_or(limits.time);
        limits.memory = memory.unwrap_or(limits.memory);
        Ok(limits)
    }

    /// Fails if a key cannot apply with the file's own framing. If an option has replaced that
    /// framing, the key just has no effect.
    pub(super) fn check_keys_of_framing(&self, problem: &Problem) -> Result<(), Error> {
        let keys = &self.keys;
        if (keys.framing.as_ref()).is_some_and(|framing| self.line_of(framing).is_none()) {
            return Ok(());
        }
        if problem.framing != Framing::Zero {
            let reason =
                "`terminator` needs `framing = \"zero\"`; set that, or remove `terminator`";
            self.read(&keys.terminator, |_| Err::<(), _>(Error::usage(reason)))?;
        }
        if problem.min_cases() < problem.limits.min_cases {
            let reason = "the framing `one` has a single case; remove `min-cases`";
            self.read(&keys.min_cases, |_| Err::<(), _>(Error::usage(reason)))?;
        }
        Ok(())
    }
}

fn parse_memory(text: &str) -> Result<u64, &'static str> {
    match units::parse_size(text)? {
        ..MIN_MEMORY => Err("expected a size of 1M or more, such as \"256M\""),
        bytes => Ok(bytes),
    }
}

fn parse_cases(text: &str) -> Result<u64, &'static str> {
    let cases = units::whole_number(text).filter(|&cases| cases > 0);
    cases.ok_or("expected a whole number from 1")
}

fn parse_step(text: &str) -> Result<u64, &'static str> {
    let step = units::whole_number(text).filter(|step| (1..=10u64.pow(18)).contains(step));
    step.ok_or("expected a step from 1 to 1e18")
}

/// The type that a field's limit gives it.
fn field_type(layout: &Layout, field: FieldId, written: &LongLimit) -> Result<FieldType, Error> {
    let name = layout.name(field);
    let field_type = match (&written.range, &written.words, &written.letters) {
        (_, _, None) if written.length.is_some() => {
            refuse!("`{name}` has a `length`, which goes with `letters`");
        }
        (Some(range), None, None) if has_negative_end(layout, range) => FieldType::Signed,
        (_, None, None) => return Ok(FieldType::Natural),
        (None, Some(words), None) => FieldType::of_words(words)?,
        (None, None, Some(letters)) => FieldType::Letters(
            Alphabet::new(letters)?.into(),
            word_length(layout, field, written),
        ),
        _ => refuse!("`{name}` can have only one of a range, `words` and `letters`"),
    };
    let has_letters = field_type.alphabet().is_some();
    if layout.is_length(field) {
        refuse!("`{name}` is a length, so it must be a number from 0")
    } else if written.total.is_some() && !has_letters {
        refuse!("`{name}` cannot have a `total`, which is for numbers from 0 and for letters")
    } else if written.sorted && !field_type.is_number() || written.distinct && has_letters {
        refuse!(
            "`{name}` is text; remove `distinct` or `sorted`, and check that in the script's valid()"
        )
    } else {
        Ok(field_type)
    }
}

/// Whether a range has a negative end. A signed field at its start counts as one.
fn has_negative_end(layout: &Layout, range: &str) -> bool {
    let (low, high) = range.split_once("..").unwrap_or_default();
    let is_negative = |end: &str| end.trim_start().starts_with('-');
    let low_field = units::with_offset(low).and_then(|(name, _)| layout.find(name.trim()).ok());
    let is_signed = |field| *layout.field_type(field) == FieldType::Signed;
    is_negative(low) || is_negative(high) || low_field.is_some_and(is_signed)
}

/// The length of each word, if it is one earlier field.
fn word_length(layout: &Layout, field: FieldId, written: &LongLimit) -> Option<Linear> {
    let text = written.length.as_ref()?.text();
    let (name, offset) = units::with_offset(&text)?;
    let other = layout.find(name.trim()).ok()?;
    let is_known = other < field && layout.can_refer(field, other) && layout.is_natural(other);
    is_known.then_some(Linear::new(1, Some(other), offset.try_into().ok()?))
}

/// Applies a field's written limit to `limits`.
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
    if let Some(mut length) = written.length.as_ref().map(Scalar::text) {
        if !length.contains("..") {
            length = format!("{length}..{length}");
        }
        limits.set_range(layout, field, &length)?;
        if limits.fields[field].low.number() == Some(0) {
            refuse!("the length of `{name}` must be at least 1, as an empty word cannot be read");
        }
    }
    if (written.distinct || written.sorted) && layout.kind(field) == Kind::Number {
        refuse!("`{name}` is a single number, so it cannot be distinct or sorted");
    }
    let limit = &mut limits.fields[field];
    if let Some(size) = &written.step {
        let range = written.stated_range.as_ref().or(written.range.as_ref());
        let start = range.and_then(|range| units::integer(range.split_once("..")?.0));
        let (Some(start), RangeEnd::Number(_)) = (start, limit.low) else {
            refuse!("`step` needs a range that starts with a number, such as \"2..50\"");
        };
        let zero = i128::from(layout.field_type(field).zero());
        limit.step = Step::new(size.parse(parse_step)?, start.saturating_add(zero));
    }
    limit.is_distinct = written.distinct;
    limit.is_sorted = written.sorted;
    if let Some(total) = &written.total {
        let parse =
            |text: &str| units::whole_number(text).ok_or("expected a whole number for the total");
        limit.total = Some(total.parse(parse)?);
    }
    Ok(())
}

/// Reads the table `[graph]`. A field of the graph that has no limit of its own
/// (`is_stated`) gets its range here.
fn read_graph(
    keys: &GraphKeys,
    layout: &Layout,
    limits: &mut Limits,
    is_stated: impl Fn(FieldId) -> bool,
) -> Result<Graph, Error> {
    let (from, to, shape) = match (&keys.edges, &keys.shape, &keys.parents) {
        (Some([from, to]), Some(shape), None) => (
            layout.find(from)?,
            Some(layout.find(to)?),
            choose("shape", shape, &GraphShape::ALL, GraphShape::name)?,
        ),
        (None, None, Some(parents)) => (layout.find(parents)?, None, GraphShape::Tree),
        _ => refuse!("[graph] takes `edges` and `shape`, or else `parents`"),
    };
    let name = layout.name(from);
    for field in [Some(from), to].into_iter().flatten() {
        let limit = limits.fields[field];
        let name = layout.name(field);
        let is_list = matches!(layout.kind(field), Kind::List | Kind::Column);
        if !is_list || !layout.is_natural(field) || layout.is_length(field) {
            refuse!("`{name}` must be a list or a column of numbers from 0, as in `u v * m`");
        }
        let has_more = limit.is_distinct || limit.total.is_some() || limit.step.size > 1;
        if has_more || limit.is_sorted && to.is_some() {
            refuse!("`{name}` is of the graph, so it can have only a range");
        }
    }
    if keys.repeats && shape == GraphShape::Tree {
        refuse!("a tree cannot repeat an edge; remove `repeats`");
    }
    let Some(edges) = layout.length(from).and_then(Length::linear) else {
        refuse!("the number of edges must be a number, or a multiple of one field with an offset");
    };
    let limit = limits.fields[from];
    let RangeEnd::Number(first_node @ ..=0xFFFF_FFFF) = limit.low else {
        refuse!("the range of `{name}` must start with the first node, such as 0 or 1");
    };
    // A list of parents has one node more than it has edges.
    let mut nodes = Linear::new(edges.factor, edges.field, edges.offset + 1);
    if let Some(to) = to {
        if !is_stated(to) {
            limits.fields[to] = limit;
        }
        let other = layout.name(to);
        if to == from || layout.length(to) != layout.length(from) {
            refuse!("`{name}` and `{other}` must be two fields of the same length");
        }
        if limits.fields[to] != limit {
            refuse!(
                "`{other}` shares the range of `{name}`, which is the nodes; state a limit only for `{name}`"
            );
        }
        let is_known = |field| {
            field < from.min(to) && layout.kind(field) == Kind::Number && layout.is_natural(field)
        };
        nodes = match limit.high {
            RangeEnd::Field(field, offset) if is_known(field) => {
                let offset =
                    (offset + 1 - i128::from(first_node)).clamp(i64::MIN.into(), i64::MAX.into());
                Linear::new(1, Some(field), offset as i64)
            }
            RangeEnd::Number(last) if is_stated(from) => {
                Linear::new(last.saturating_add(1).saturating_sub(first_node), None, 0)
            }
            _ => refuse!(
                "the nodes are the range of `{name}`, which `{other}` shares; it must end with a number or an earlier field, as in \"1..n\""
            ),
        };
    } else if !is_stated(from) {
        limits.fields[from].high = RangeEnd::Open;
    }
    Ok(Graph {
        shape,
        may_repeat: keys.repeats,
        from,
        to,
        first_node,
        nodes,
        edges,
    })
}
