//! The key `heap`: the values that make up a heap, and where a case has them.

use crate::error::Error;
use crate::format::{Column, FieldId, Fields, Item, Layout, Limits, RangeEnd};
use crate::game::Component;
use crate::text::{Name, quote};

const MOST_NAMES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct HeapForm {
    pub(crate) names: Vec<Name>,
    /// If every name is that of a field.
    pub(crate) fields: Option<Vec<FieldId>>,
}

impl HeapForm {
    pub(super) fn new(written: &[String], layout: &Layout) -> Result<HeapForm, Error> {
        let name = |text: &String| {
            let refusal = || format!("expected a name, found {}", quote(text.as_bytes()));
            Name::new(text).ok_or_else(|| Error::usage(refusal()))
        };
        let names: Vec<_> = written.iter().map(name).collect::<Result<_, _>>()?;
        let has_repeat = (0..names.len()).any(|at| names[..at].contains(&names[at]));
        if has_repeat || !(1..=MOST_NAMES).contains(&names.len()) {
            return Err(Error::usage(format!(
                "a heap has 1 to {MOST_NAMES} values, each with a name of its own"
            )));
        }
        let fields: Option<Vec<_>> = written.iter().map(|name| layout.find(name).ok()).collect();
        let mut repeated = fields
            .iter()
            .flatten()
            .filter(|&&field| layout.kind(field).is_repeated());
        if let Some(&first) = repeated.next()
            && !repeated.all(|&field| layout.share_a_line(field, first))
        {
            return Err(Error::usage(
                "the fields of a heap cannot stand on different repeated lines",
            ));
        }
        let is_list_of_words = |&field: &FieldId| {
            layout.kind(field).is_list() && !layout.field_type(field).is_number()
        };
        if fields.iter().flatten().any(is_list_of_words) {
            return Err(Error::usage("a heap cannot hold a list of words"));
        }
        Ok(HeapForm { names, fields })
    }

    /// Whether each value is a single number, as far as the layout shows.
    pub(crate) fn has_only_numbers(&self, layout: &Layout) -> bool {
        let mut fields = self.fields.iter().flatten();
        fields.all(|&field| !layout.kind(field).is_list() && layout.field_type(field).is_number())
    }

    /// The heaps that can be reached multiply with each value, so the usual defaults are too wide.
    pub(super) fn narrow_defaults(&self, layout: &Layout, limits: &mut Limits) {
        let most = match self.names.len() {
            _ if !self.has_only_numbers(layout) => 5,
            1 => return,
            2 => 100,
            3 => 20,
            _ => 5,
        };
        for &field in self.fields.iter().flatten() {
            let length = layout
                .length_field(field)
                .filter(|_| layout.kind(field).is_list());
            let has_range = layout.is_natural(field) || layout.is_size(field);
            for field in has_range.then_some(field).into_iter().chain(length) {
                limits.fields[field].high = RangeEnd::Number(most);
            }
        }
    }
}

/// The heaps that `ids` make in a case: one for each row, if any is on a repeated line. The numbers
/// must fit Lua's.
pub(crate) fn heaps_in(fields: Fields<'_>, ids: &[FieldId]) -> Vec<Component> {
    let layout = fields.layout;
    let repeated = ids.iter().find(|&&field| layout.kind(field).is_repeated());
    let rows = repeated.map_or(1, |&field| fields.rows(field).len());
    let mut heaps = vec![Component::Number(0); rows * ids.len()];
    for (index, &field) in ids.iter().enumerate() {
        let integer = |&number| layout.field_type(field).integer(number) as i64;
        let mut components: Box<dyn Iterator<Item = Component>> = match layout.kind(field).is_list()
        {
            true => Box::new(
                fields
                    .rows(field)
                    .map(|row| Component::List(row.iter().map(integer).collect())),
            ),
            false => Box::new(fields.items(field).map(|item| match item {
                Item::Integer(number) => Component::Number(number as i64),
                Item::Text(text) => Component::Text(text.into()),
            })),
        };
        // A field that is on no repeated line is in every heap.
        for at in (index..heaps.len()).step_by(ids.len()) {
            heaps[at] = components.next().unwrap_or_else(|| heaps[index].clone());
        }
    }
    heaps
}

/// The case in which `heap` replaces the one with this index, if the layout can hold that.
pub(crate) fn with_heap(
    fields: Fields<'_>,
    ids: &[FieldId],
    index: usize,
    heap: &[Component],
) -> Option<Vec<u64>> {
    let layout = fields.layout;
    if heap.len() != ids.len() {
        return None;
    }
    let mut items: Vec<Vec<_>> = layout
        .ids()
        .map(|field| fields.items(field).collect())
        .collect();
    let row_of = |field| {
        if layout.kind(field).is_repeated() {
            index
        } else {
            0
        }
    };
    for (&field, component) in ids.iter().zip(heap) {
        let integer = |&number: &i64| Item::Integer(number.into());
        let (new, length) = match component {
            Component::Number(number) => (vec![integer(number)], None),
            Component::List(numbers) => (
                numbers.iter().map(integer).collect(),
                layout.length_field(field).zip(Some(numbers.len())),
            ),
            Component::Text(text) => {
                let length = layout.word_length(field).and_then(|length| length.field);
                (vec![Item::Text(text)], length.zip(Some(text.len())))
            }
        };
        if let Some((length, len)) = length {
            items[length][row_of(length)] = Item::Integer(len as i128);
        }
        let mut lens = fields.rows(field).map(<[u64]>::len);
        let start: usize = lens.by_ref().take(row_of(field)).sum();
        items[field].splice(start..start + lens.next()?, new);
    }
    let columns = layout
        .ids()
        .zip(items)
        .map(|(field, items)| Column::of(layout.field_type(field), items));
    layout.join(&columns.collect::<Option<Vec<_>>>()?).ok()
}
