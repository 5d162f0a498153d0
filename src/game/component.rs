//! The values that make up a script's piles. A pile is a slice of components, and so are several
//! piles, one after another.

use std::fmt;

use crate::text::{first_word, quote};

/// One of the values that make up a script's pile, in a [`ListedMove`](crate::ListedMove).
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Component {
    /// An integer.
    Number(i64),
    /// A string.
    Text(Box<[u8]>),
    /// A list of integers.
    List(Box<[i64]>),
}

/// A [`Component`] that borrows its contents.
#[derive(Clone, Copy)]
pub(crate) enum ComponentRef<'a> {
    Number(i64),
    Text(&'a [u8]),
    List(&'a [i64]),
}

/// Components one after another, with no allocation of their own. Each is a header, which has its
/// length above two bits for its kind, and then its number, its items, or its letters eight to
/// a word.
///
/// Equal piles have equal words, and short ones sort first.
pub(crate) type Packed = [i64];

const NUMBER: i64 = 0;
const TEXT: i64 = 1;
const LIST: i64 = 2;

/// A pile of one number.
#[inline]
pub(crate) fn pack_number(number: i64) -> [i64; 2] {
    [NUMBER, number]
}

/// The numbers of a pile that has nothing else.
#[inline]
pub(crate) fn numbers_of(pile: &Packed) -> Option<impl Iterator<Item = i64>> {
    let (pairs, _) = pile.as_chunks();
    let has_only_numbers = pile.iter().step_by(2).all(|&header| header == NUMBER);
    has_only_numbers.then(|| pairs.iter().map(|&[_, number]| number))
}

#[inline]
pub(crate) fn unpack(mut packed: &Packed) -> impl Iterator<Item = ComponentRef<'_>> {
    std::iter::from_fn(move || ComponentRef::take(&mut packed))
}

/// Splits packed components into piles of `len` each.
#[inline]
pub(crate) fn split_piles(mut packed: &Packed, len: usize) -> impl Iterator<Item = &Packed> {
    std::iter::from_fn(move || {
        let start = packed;
        (0..len).try_for_each(|_| ComponentRef::take(&mut packed).map(drop))?;
        Some(&start[..start.len() - packed.len()])
    })
}

pub(crate) fn to_components(packed: &Packed) -> Vec<Component> {
    let owned = |component| match component {
        ComponentRef::Number(number) => Component::Number(number),
        ComponentRef::Text(text) => Component::Text(text.into()),
        ComponentRef::List(items) => Component::List(items.into()),
    };
    unpack(packed).map(owned).collect()
}

impl<'a> ComponentRef<'a> {
    #[inline]
    pub(crate) fn pack(self, packed: &mut Vec<i64>) {
        match self {
            ComponentRef::Number(number) => packed.extend(pack_number(number)),
            ComponentRef::Text(text) => {
                packed.push((text.len() as i64) << 2 | TEXT);
                let start = packed.len();
                packed.resize(start + text.len().div_ceil(8), 0);
                bytemuck::cast_slice_mut(&mut packed[start..])[..text.len()].copy_from_slice(text);
            }
            ComponentRef::List(items) => {
                packed.push((items.len() as i64) << 2 | LIST);
                packed.extend_from_slice(items);
            }
        }
    }

    #[inline]
    fn take(packed: &mut &'a Packed) -> Option<ComponentRef<'a>> {
        let header = *packed.split_off_first()?;
        let len = header as usize >> 2;
        Some(match header & 3 {
            NUMBER => ComponentRef::Number(*packed.split_off_first()?),
            TEXT => {
                let words = packed.split_off(..len.div_ceil(8))?;
                ComponentRef::Text(&bytemuck::cast_slice(words)[..len])
            }
            _ => ComponentRef::List(packed.split_off(..len)?),
        })
    }
}

impl Component {
    pub(crate) fn borrow(&self) -> ComponentRef<'_> {
        match self {
            Component::Number(number) => ComponentRef::Number(*number),
            Component::Text(text) => ComponentRef::Text(text),
            Component::List(items) => ComponentRef::List(items),
        }
    }

    /// Writes the component as a judge would, with a space before each number, or before the text.
    pub(crate) fn write(&self, output: &mut Vec<u8>) {
        let mut word = |word: &[u8]| output.extend([b" ", word].into_iter().flatten());
        let mut digits = itoa::Buffer::new();
        match self {
            Component::Number(number) => word(digits.format(*number).as_bytes()),
            Component::Text(text) if text.is_empty() => {}
            Component::Text(text) => word(text),
            Component::List(items) => {
                (items.iter()).for_each(|&item| word(digits.format(item).as_bytes()));
            }
        }
    }
}

/// Writes what a move leaves, so that no two moves have the same words. A list is in brackets if it
/// is empty or not the only one, and a string is in quotes unless it is one plain word.
pub(crate) fn write_components(components: &[Component], output: &mut Vec<u8>) {
    let is_list = |component: &&Component| matches!(component, Component::List(_));
    let has_many_lists = components.iter().filter(is_list).count() > 1;
    for component in components {
        match component {
            Component::List(items) if has_many_lists || items.is_empty() => {
                let items: Vec<_> = items.iter().map(i64::to_string).collect();
                output.extend(format!(" [{}]", items.join(" ")).bytes());
            }
            Component::Text(text) if text.starts_with(b"\"") || !is_one_word(text) => {
                let escaped = text.escape_ascii().to_string().replace(' ', "\\x20");
                output.extend(format!(" \"{escaped}\"").bytes());
            }
            _ => component.write(output),
        }
    }
}

fn is_one_word(text: &[u8]) -> bool {
    !text.is_empty() && first_word(text) == text
}

/// The number of a list's items, or of a position's piles, that a message shows.
const SHOWN: usize = 24;

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Component::Number(number) => number.fmt(f),
            Component::Text(text) => quote(text).fmt(f),
            Component::List(items) => write!(f, "[{}]", joined(items.iter(), " ")),
        }
    }
}

/// A pile as a message shows it, such as `7` or `(3, "ab", [2 1])`.
pub(crate) fn show_pile(pile: &[Component]) -> String {
    match pile {
        [only] => only.to_string(),
        _ => format!("({})", joined(pile.iter(), ", ")),
    }
}

/// Piles of `len` components each, as a message shows them.
pub(crate) fn show_piles(piles: &[Component], len: usize) -> String {
    match piles {
        [] => "nothing".into(),
        _ => joined(piles.chunks(len).map(show_pile), " "),
    }
}

pub(super) fn joined(mut items: impl Iterator<Item = impl ToString>, separator: &str) -> String {
    let shown = items.by_ref().take(SHOWN).map(|item| item.to_string());
    let mut shown: Vec<_> = shown.collect();
    shown.extend(items.next().map(|_| "...".to_owned()));
    shown.join(separator)
}
