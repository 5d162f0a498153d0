//! The layout of one case: lines of numbers and lists, each with a name.

use std::ops::Range;

use super::{FieldType, Length, Linear, Run};
use crate::bits::WINDOW;
use crate::error::Error;
use crate::text::{Name, plural, quote};

/// The maximum number of fields in a layout.
pub(crate) const MAX_FIELDS: usize = 16;
/// The maximum count of numbers in a case that is held in memory whole.
pub(crate) const MAX_CASE_LEN: u64 = 10_000_000;
/// How many numbers come before the list in a [`Shape::Counted`] case.
pub(crate) const COUNT_LEN: usize = 1;

/// The index of a field. Fields are in the order in which they first appear in a case.
pub(crate) type FieldId = usize;

/// The fields of a case and the lines that they are on, as the key `input` states them.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) struct Layout {
    pub(super) fields: Vec<Field>,
    pub(super) lines: Vec<Line>,
    pub(super) shape: Shape,
    /// A bit for each field that a length uses.
    pub(super) length_fields: u32,
    /// The numbers of the key `terminator`, or none if the file has no such key.
    pub(super) terminator: Vec<i128>,
    has_letters: bool,
}

/// One named number or list of a layout.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(super) struct Field {
    pub(super) name: Name,
    /// The index of its line in the layout.
    pub(super) line: usize,
    /// The field's length, if it is a list.
    pub(super) length: Option<Length>,
    pub(super) field_type: FieldType,
}

/// One line of a layout, which may repeat.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(super) struct Line {
    pub(super) fields: Range<FieldId>,
    /// How often the line repeats, if it does. Each repeat is called a row.
    pub(super) repeats: Option<Length>,
    /// Whether to warn if the input has no line break before it. That is the sign of a mistyped
    /// length on this line, or on the one before.
    pub(super) checks_a_length: bool,
}

/// What a field holds in one case.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Kind {
    /// A single item, as `n` in `n a[n]`.
    Number,
    /// A list on one line, as `a` in `n a[n]`.
    List,
    /// An item on each row of a repeated line, as `x` in `x y * n`.
    Column,
    /// A list on each row of a repeated line, as `a` in `a[m] * n`.
    Rows,
}

impl Kind {
    /// Whether one line has many of the field's items.
    #[inline]
    pub(crate) fn is_list(self) -> bool {
        matches!(self, Kind::List | Kind::Rows)
    }

    /// Whether the field's line repeats.
    #[inline]
    pub(crate) fn is_repeated(self) -> bool {
        matches!(self, Kind::Column | Kind::Rows)
    }
}

/// Which of the common layouts a layout is. Those have fast paths.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(crate) enum Shape {
    /// A count, and a list of that length.
    Counted { count_has_own_line: bool },
    /// Always `len` numbers, fewer than a [`WINDOW`], with no repeated line. `mid_line` has a bit
    /// for each number that must not start a line: for `a b; c d`, it is `0b1010`.
    Fixed { len: usize, mid_line: u64 },
    /// Any other layout.
    #[default]
    Other,
}

impl Layout {
    pub(super) fn find_shape(&self) -> Shape {
        if self.lines.iter().any(|line| line.repeats.is_some()) {
            return Shape::Other;
        }
        if let [count, list] = &self.fields[..]
            && count.length.is_none()
            && list.length == Some(Length::Linear(Linear::new(1, Some(0), 0)))
        {
            let count_has_own_line = list.line > 0;
            return Shape::Counted { count_has_own_line };
        }
        let (mut len, mut mid_line) = (0, 0);
        for (id, field) in self.fields.iter().enumerate() {
            let Some(numbers) = self.fixed_len(id).filter(|it| len + it < WINDOW as u64) else {
                return Shape::Other;
            };
            let may_start_line =
                field.length.is_some() || self.lines[field.line].fields.start == id;
            mid_line |= ((1 << numbers) - 1 - u64::from(may_start_line)) << len;
            len += numbers;
        }
        let len = len as usize;
        Shape::Fixed { len, mid_line }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    /// Turns the fast paths off.
    pub(crate) fn forget_shape(&mut self) {
        self.shape = Shape::Other;
    }

    pub(crate) fn set_type(&mut self, field: FieldId, field_type: FieldType) {
        if field_type != FieldType::Natural {
            self.forget_shape();
        }
        self.has_letters |= field_type.alphabet().is_some();
        self.fields[field].field_type = field_type;
        self.length_fields |= (self.word_length(field)).map_or(0, |it| Length::Linear(it).fields());
    }

    #[inline]
    pub(crate) fn field_type(&self, field: FieldId) -> &FieldType {
        &self.fields[field].field_type
    }

    /// Whether a field holds numbers from 0.
    pub(crate) fn is_natural(&self, field: FieldId) -> bool {
        matches!(self.field_type(field), FieldType::Natural)
    }

    /// Whether every field holds numbers from 0, with no signs, words or letters.
    pub(crate) fn has_only_naturals(&self) -> bool {
        self.ids().all(|field| self.is_natural(field))
    }

    /// Whether any field holds words of letters.
    #[inline]
    pub(crate) fn has_letters(&self) -> bool {
        self.has_letters
    }

    /// All the fields.
    pub(crate) fn ids(&self) -> Range<FieldId> {
        0..self.fields.len()
    }

    /// The fields of each line.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Range<FieldId>> {
        self.lines.iter().map(|line| line.fields.clone())
    }

    pub(crate) fn name(&self, field: FieldId) -> Name {
        self.fields[field].name
    }

    /// The field with this name. The error lists the names that there are.
    pub(crate) fn find(&self, name: &str) -> Result<FieldId, Error> {
        let names = || self.fields.iter().map(|field| field.name.as_str());
        names().position(|known| known == name).ok_or_else(|| {
            let name = quote(name.as_bytes());
            let names = names().collect::<Vec<_>>().join(", ");
            Error::usage(format!("no field is named {name}; the input has {names}"))
        })
    }

    #[inline]
    pub(crate) fn kind(&self, field: FieldId) -> Kind {
        match (self.repeats(field), &self.fields[field].length) {
            (None, None) => Kind::Number,
            (None, Some(_)) => Kind::List,
            (Some(_), None) => Kind::Column,
            (Some(_), Some(_)) => Kind::Rows,
        }
    }

    /// Whether two fields are on the same line.
    pub(crate) fn share_a_line(&self, field: FieldId, other: FieldId) -> bool {
        self.fields[field].line == self.fields[other].line
    }

    /// Whether a field has a part in how long a list or a word is, or in how often a line repeats.
    pub(crate) fn is_length(&self, field: FieldId) -> bool {
        self.length_fields >> field & 1 == 1
    }

    /// Whether a field's number decides how long a case is: it is a length, or it counts letters.
    pub(crate) fn is_size(&self, field: FieldId) -> bool {
        self.is_length(field) || self.field_type(field).alphabet().is_some()
    }

    /// The length of each of a field's words of letters, if an earlier field gives it.
    pub(crate) fn word_length(&self, field: FieldId) -> Option<Linear> {
        match *self.field_type(field) {
            FieldType::Letters(_, length) => length,
            _ => None,
        }
    }

    /// The length of a list or a column, or of each row's list.
    pub(crate) fn length(&self, field: FieldId) -> Option<&Length> {
        self.dimensions(field).next()
    }

    /// The lengths whose product is a field's number of items: the length of its list, if it is a
    /// list, and then the number of rows, if its line repeats.
    pub(super) fn dimensions(&self, field: FieldId) -> impl Iterator<Item = &Length> {
        self.fields[field].length.iter().chain(self.repeats(field))
    }

    /// How many items a field has, if that is the same in every case.
    pub(crate) fn fixed_len(&self, field: FieldId) -> Option<u64> {
        self.dimensions(field).map(Length::constant).product()
    }

    /// The field that [`Layout::length`] is a multiple of, if it is such a length.
    pub(crate) fn length_field(&self, field: FieldId) -> Option<FieldId> {
        self.length(field)?.linear()?.field
    }

    /// How often the line of `field` repeats, if it does.
    #[inline]
    pub(crate) fn repeats(&self, field: FieldId) -> Option<&Length> {
        self.lines[self.fields[field].line].repeats.as_ref()
    }

    /// The field that [`Layout::repeats`] is a multiple of, if it is such a length.
    pub(crate) fn repeats_field(&self, field: FieldId) -> Option<FieldId> {
        self.repeats(field)?.linear()?.field
    }

    /// Whether the limits of `field` can name `other`, as that has a single value on each of its
    /// lines.
    pub(crate) fn can_refer(&self, field: FieldId, other: FieldId) -> bool {
        self.kind(other) == Kind::Number
            || self.kind(other) == Kind::Column && self.share_a_line(field, other)
    }
}

/// The phrases with which messages name the parts of a case.
impl Layout {
    /// A field's name, or `None` in the layout `n a[n]`, where messages speak of "a pile count" and
    /// "a pile".
    pub(crate) fn label(&self, field: FieldId) -> Option<Name> {
        let names = self.fields.iter().map(|field| field.name.as_str());
        let is_default = matches!(self.shape, Shape::Counted { .. }) && names.eq(["n", "a"]);
        (!is_default).then(|| self.name(field))
    }

    /// A phrase for any item of a field, such as "a pile" or "a number of `a`".
    pub(crate) fn describe(&self, field: FieldId) -> String {
        match (self.label(field), self.kind(field)) {
            (None, Kind::Number) => "a pile count".into(),
            (None, _) => "a pile".into(),
            (Some(name), Kind::Number) => format!("`{name}`"),
            (Some(name), _) => format!("a {} of `{name}`", self.noun(field)),
        }
    }

    /// What an item of the field is called.
    pub(super) fn noun(&self, field: FieldId) -> &'static str {
        if self.field_type(field).is_number() {
            "number"
        } else {
            "word"
        }
    }

    /// A phrase for any letter of a field, with its alphabet.
    pub(crate) fn describe_letter(&self, field: FieldId) -> String {
        let (name, alphabet) = (self.name(field), self.field_type(field));
        format!("a letter of `{name}` {alphabet}")
    }

    /// A phrase for the item of `run` that comes after `seen` others, such as "pile 2 of 3".
    pub(crate) fn describe_at(&self, run: Run, seen: u64) -> String {
        let (noun, number, len) = (self.noun(run.field), seen + 1, run.len);
        match self.label(run.field) {
            _ if !run.is_list => self.describe(run.field),
            None => format!("pile {number} of {len}"),
            Some(name) => format!("{noun} {number} of {len} in `{name}`"),
        }
    }

    /// A phrase for all the items of `run`, such as "3 piles".
    pub(crate) fn describe_all(&self, run: Run) -> String {
        match self.label(run.field) {
            None => plural(run.len, "pile"),
            Some(name) => format!("{} for `{name}`", plural(run.len, self.noun(run.field))),
        }
    }
}
