//! A whole case: a number for each item, in the order of the input.
//!
//! If the layout has letters, they follow, eight to a number, and the last number says how many
//! come before them. So `2 ab c` is `[2, 2, 1, "abc", 3]`.

use std::slice;

use super::{FieldId, FieldType, Item, Layout, MAX_CASE_LEN, Run, Walker};

/// The most letters in a case.
pub(crate) const MAX_LETTERS: u64 = 100_000_000;

/// A case's letters so far, kept as the case will have them, so that a huge grid is held only once.
#[derive(Default)]
pub(crate) struct PackedLetters {
    packed: Vec<u64>,
    pub(crate) len: usize,
}

impl PackedLetters {
    #[inline]
    pub(crate) fn extend(&mut self, letters: &[u8]) {
        self.packed
            .resize((self.len + letters.len()).div_ceil(8), 0);
        bytemuck::cast_slice_mut(&mut self.packed)[self.len..][..letters.len()]
            .copy_from_slice(letters);
        self.len += letters.len();
    }

    /// Appends the letters to `numbers`, which makes that a whole case, and starts over.
    pub(crate) fn move_after(&mut self, numbers: &mut Vec<u64>) {
        self.packed.push(numbers.len() as u64);
        self.packed.splice(..0, numbers.drain(..));
        std::mem::swap(&mut self.packed, numbers);
        self.len = 0;
    }
}

/// The items of one run.
#[derive(Clone)]
pub(crate) struct Items<'a> {
    field_type: &'a FieldType,
    numbers: slice::Iter<'a, u64>,
    letters: &'a [u8],
}

impl<'a> Items<'a> {
    /// The letters of all its words, if they are words of letters.
    pub(crate) fn letters(&self) -> &'a [u8] {
        self.letters
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    #[inline]
    fn next(&mut self) -> Option<Item<'a>> {
        let number = *self.numbers.next()?;
        Some(match self.field_type {
            FieldType::Word(words) => Item::Text(words[number as usize].as_bytes()),
            FieldType::Letters(..) => Item::Text(self.letters.split_off(..number as usize)?),
            numeric => Item::Integer(numeric.integer(number)),
        })
    }
}

impl Layout {
    #[inline]
    pub(crate) fn numbers_of<'a>(&self, case: &'a [u64]) -> &'a [u64] {
        match self.has_letters() {
            true => &case[..case[case.len() - 1] as usize],
            false => case,
        }
    }

    /// The letters of every word of a case, and up to seven zeros of padding.
    pub(crate) fn letters_of<'a>(&self, case: &'a [u64]) -> &'a [u8] {
        let packed = case.get(self.numbers_of(case).len()..case.len() - 1);
        bytemuck::cast_slice(packed.unwrap_or_default())
    }

    /// Appends `letters` to `numbers`, which makes that a whole case.
    pub(crate) fn add_letters(&self, numbers: &mut Vec<u64>, letters: &[u8]) {
        if self.has_letters() {
            let mut packed = PackedLetters::default();
            packed.extend(letters);
            packed.move_after(numbers);
        }
    }

    /// Each run, with its items.
    pub(crate) fn items<'a>(&'a self, case: &'a [u64]) -> impl Iterator<Item = (Run, Items<'a>)> {
        let mut rest = self.letters_of(case);
        self.runs(case).map(move |(run, range)| {
            let field_type = self.field_type(run.field);
            let numbers = case[range].iter();
            let len: u64 = field_type.alphabet().map_or(0, |_| numbers.clone().sum());
            let letters = rest
                .split_off(..len as usize)
                .expect("the case has its letters");
            (
                run,
                Items {
                    field_type,
                    numbers,
                    letters,
                },
            )
        })
    }

    /// How far each number is from 0, or from the first word; or how long each word of letters is.
    pub(crate) fn sizes<'a>(&'a self, case: &'a [u64]) -> impl Iterator<Item = u64> {
        self.runs(case).flat_map(|(run, range)| {
            let zero = self.field_type(run.field).zero();
            case[range].iter().map(move |number| number.abs_diff(zero))
        })
    }

    pub(crate) fn items_of<'a>(
        &'a self,
        case: &'a [u64],
        field: FieldId,
    ) -> impl Iterator<Item = Item<'a>> {
        self.items(case)
            .filter(move |(run, _)| run.field == field)
            .flat_map(|(_, items)| items)
    }
}

/// All the items of one field.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    pub(crate) numbers: Vec<u64>,
    letters: Vec<u8>,
}

impl Column {
    /// Gives `None` if an item is not of the type. Letters are not looked at.
    pub(crate) fn of<'a>(
        field_type: &FieldType,
        items: impl IntoIterator<Item = Item<'a>>,
    ) -> Option<Column> {
        let mut column = Column::default();
        items
            .into_iter()
            .try_for_each(|item| column.push(field_type, item))?;
        Some(column)
    }

    pub(crate) fn push(&mut self, field_type: &FieldType, item: Item<'_>) -> Option<()> {
        self.numbers.push(field_type.encode(item)?);
        if let (FieldType::Letters(..), Item::Text(text)) = (field_type, item) {
            self.letters.extend_from_slice(text);
        }
        Some(())
    }
}

impl Layout {
    /// Puts the columns in the order of the input. Fails with a field that has more or fewer items
    /// than the lengths say.
    pub(crate) fn join(&self, columns: &[Column]) -> Result<Vec<u64>, FieldId> {
        let mut walker = Walker::new(self);
        let mut case = Vec::new();
        let mut letters = Vec::new();
        let mut size = 0;
        let mut rests: Vec<_> = columns
            .iter()
            .map(|column| (&column.numbers[..], &column.letters[..]))
            .collect();
        while let Some(run) = walker.next() {
            let (rest, rest_of_letters) = &mut rests[run.field];
            let numbers = rest.split_off(..run.len as usize).ok_or(run.field)?;
            size += run.len.max(1);
            if size > MAX_CASE_LEN {
                return Err(run.field);
            }
            if !run.is_list {
                walker.set(run.field, numbers[0]);
            }
            case.extend_from_slice(numbers);
            if !rest_of_letters.is_empty() {
                let len: u64 = numbers.iter().sum();
                letters
                    .extend_from_slice(rest_of_letters.split_off(..len as usize).ok_or(run.field)?);
            }
        }
        self.add_letters(&mut case, &letters);
        rests
            .iter()
            .position(|(rest, _)| !rest.is_empty())
            .map_or(Ok(case), Err)
    }
}
