//! The key `heap`: the values that make up a pile, and the fields of a case that hold them.

use crate::error::{Error, refuse};
use crate::format::{Column, FieldId, Fields, Item, Layout, Limits, RangeEnd};
use crate::game::Component;
use crate::text::{Name, quote};

/// The maximum number of values in a pile.
const MAX_NAMES: usize = 8;

/// What a pile is made of, as the key `heap` states it.
#[derive(Clone, Debug)]
pub(crate) struct HeapForm {
    pub(crate) names: Vec<Name>,
    /// The field for each name, or `None` unless all the names are fields.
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
        if has_repeat || !(1..=MAX_NAMES).contains(&names.len()) {
            refuse!("a pile has 1 to {MAX_NAMES} values, each with a name of its own");
        }
        let fields: Option<Vec<_>> = written.iter().map(|name| layout.find(name).ok()).collect();
        let mut first_repeated = None;
        for &field in fields.iter().flatten() {
            let kind = layout.kind(field);
            if kind.is_repeated()
                && !layout.share_a_line(field, *first_repeated.get_or_insert(field))
            {
                refuse!("the fields of a pile cannot stand on different repeated lines");
            }
            if kind.is_list() && !layout.field_type(field).is_number() {
                refuse!("a pile cannot hold a list of words");
            }
        }
        Ok(HeapForm { names, fields })
    }

    /// Whether each value is a single number, as far as the layout shows.
    pub(crate) fn has_only_numbers(&self, layout: &Layout) -> bool {
        let mut fields = self.fields.iter().flatten();
        fields.all(|&field| !layout.kind(field).is_list() && layout.field_type(field).is_number())
    }

    /// Lowers the default limits of the pile's fields. Each further value multiplies the number of
    /// piles that a search reaches, so the usual defaults would be too wide.
    pub(super) fn narrow_defaults(&self, layout: &Layout, limits: &mut Limits) {
        let max = match self.names.len() {
            _ if !self.has_only_numbers(layout) => 5,
            1 => return,
            2 => 100,
            3 => 20,
            _ => 5,
        };
        for &field in self.fields.iter().flatten() {
            if layout.is_natural(field) || layout.is_size(field) {
                limits.fields[field].high = RangeEnd::Number(max);
            }
            if let (true, Some(length)) = (layout.kind(field).is_list(), layout.length_field(field))
            {
                limits.fields[length].high = RangeEnd::Number(max);
            }
        }
    }
}

/// The piles that the fields `ids` make in a case: one for each row if a field is on a repeated line,
/// and otherwise just one. The numbers must fit in an `i64`.
pub(crate) fn piles_in(fields: Fields<'_>, ids: &[FieldId]) -> Vec<Component> {
    let layout = fields.layout;
    let repeated = ids.iter().find(|&&field| layout.kind(field).is_repeated());
    let rows = repeated.map_or(1, |&field| fields.rows(field).len());
    let mut piles = vec![Component::Number(0); rows * ids.len()];
    for (index, &field) in ids.iter().enumerate() {
        let integer = |&number: &u64| layout.field_type(field).integer(number) as i64;
        let list = |row: &[u64]| Component::List(row.iter().map(integer).collect());
        let single = |item| match item {
            Item::Integer(number) => Component::Number(number as i64),
            Item::Text(text) => Component::Text(text.into()),
        };
        let components: &mut dyn Iterator<Item = Component> = if layout.kind(field).is_list() {
            &mut fields.rows(field).map(list)
        } else {
            &mut fields.items(field).map(single)
        };
        // A field that is on no repeated line is in every pile.
        for at in (index..piles.len()).step_by(ids.len()) {
            piles[at] = components.next().unwrap_or_else(|| piles[index].clone());
        }
    }
    piles
}

/// A copy of the case in which `pile` replaces the pile with this index, if the layout can hold it.
pub(crate) fn with_pile(
    fields: Fields<'_>,
    ids: &[FieldId],
    index: usize,
    pile: &[Component],
) -> Option<Vec<u64>> {
    let layout = fields.layout;
    if pile.len() != ids.len() {
        return None;
    }
    let items_of = |field| fields.items(field).collect();
    let mut items: Vec<Vec<_>> = layout.ids().map(items_of).collect();
    let row_of = |field| index * usize::from(layout.kind(field).is_repeated());
    for (&field, component) in ids.iter().zip(pile) {
        let integer = |&number: &i64| Item::Integer(number.into());
        let (new, length) = match component {
            Component::Number(number) => (vec![integer(number)], None),
            Component::List(numbers) => {
                let length = layout.length_field(field).zip(Some(numbers.len()));
                (numbers.iter().map(integer).collect(), length)
            }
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
    let mut columns = vec![Column::default(); items.len()];
    for (field, items) in items.into_iter().enumerate() {
        for item in items {
            columns[field].push(layout.field_type(field), item)?;
        }
    }
    layout.join(&columns).ok()
}
