//! How a whole case is held: as a `[u64]` with a number for each item, in the order of the input.
//!
//! If the layout has letters, they follow those numbers, packed eight to a `u64`. One last number
//! then says how many numbers come before the letters:
//!
//! ```text
//! the text     2  ab  c
//! the case    [2, 2,  1, "abc", 3]
//! ```

use std::ops::Range;

use super::{FieldId, FieldType, Item, Layout, MAX_CASE_LEN, Run, Walker};

/// A run, its numbers, and the letters of all its words.
type Contents<'a> = (Run, &'a [u64], &'a [u8]);

/// A stretch of a case that can be handled in one go.
pub(crate) enum Part<'a> {
    Run(Contents<'a>),
    /// The rows after the first of a line such as `x y * n`: its fields, and their numbers from 0.
    Rows(Range<FieldId>, &'a [u64]),
}

/// The maximum number of letters in a case.
pub(crate) const MAX_LETTERS: u64 = 100_000_000;

/// The letters of a case that is being built. They are packed as the case will have them, so that a
/// huge grid is held only once.
#[derive(Default)]
pub(crate) struct PackedLetters {
    packed: Vec<u64>,
    /// The number of letters.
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

impl Layout {
    /// The numbers of a case, without its letters.
    #[inline]
    pub(crate) fn numbers_of<'a>(&self, case: &'a [u64]) -> &'a [u64] {
        if self.has_letters() {
            return &case[..case[case.len() - 1] as usize];
        }
        case
    }

    /// The letters of every word of a case, and up to seven zeros of padding.
    #[inline]
    fn letters_of<'a>(&self, case: &'a [u64]) -> &'a [u8] {
        let packed = case.get(self.numbers_of(case).len()..case.len().saturating_sub(1));
        bytemuck::cast_slice(packed.unwrap_or_default())
    }

    /// Each run of a case, with its numbers and the letters of all its words.
    #[inline]
    pub(crate) fn contents<'a>(&'a self, case: &'a [u64]) -> impl Iterator<Item = Contents<'a>> {
        let mut letters = self.letters_of(case);
        self.runs(case)
            .map(move |(run, range)| self.take_letters(run, &case[range], &mut letters))
    }

    /// Takes the letters of a run's words off the front of `rest`, and returns the run's contents.
    #[inline]
    fn take_letters<'a>(&self, run: Run, numbers: &'a [u64], rest: &mut &'a [u8]) -> Contents<'a> {
        let alphabet = self.field_type(run.field).alphabet();
        let len: u64 = alphabet.map_or(0, |_| numbers.iter().sum());
        let letters = rest.split_off(..len as usize);
        (run, numbers, letters.expect("the case has its letters"))
    }

    /// The [contents](Layout::contents) of a case, with its plain rows together. That is far quicker
    /// than a run for each of their numbers.
    pub(crate) fn parts<'a>(&'a self, mut case: &'a [u64]) -> impl Iterator<Item = Part<'a>> {
        let (mut walker, mut letters) = (Walker::new(self), self.letters_of(case));
        std::iter::from_fn(move || {
            if let Some(rows) = walker.later_rows_of_naturals() {
                walker.skip_rows(&rows, rows.left);
                let numbers = case.split_off(..rows.left as usize * rows.fields.len())?;
                return Some(Part::Rows(rows.fields, numbers));
            }
            let run = walker.next()?;
            let numbers = case.split_off(..run.len as usize)?;
            if !run.is_list {
                walker.set(run.field, numbers[0]);
            }
            Some(Part::Run(self.take_letters(run, numbers, &mut letters)))
        })
    }

    /// Each run of a case, with its items as the input has them.
    pub(crate) fn items<'a>(
        &'a self,
        case: &'a [u64],
    ) -> impl Iterator<Item = (Run, impl Iterator<Item = Item<'a>>)> {
        self.contents(case).map(|(run, numbers, mut letters)| {
            let field_type = self.field_type(run.field);
            let decode = move |&number| field_type.decode(number, &mut letters);
            (run, numbers.iter().map(decode))
        })
    }

    /// The size of each item of a case: a number's distance from 0, a word's index in its list, or
    /// the length of a word of letters.
    pub(crate) fn sizes<'a>(&'a self, case: &'a [u64]) -> impl Iterator<Item = u64> {
        self.runs(case).flat_map(|(run, range)| {
            let zero = self.field_type(run.field).zero();
            case[range].iter().map(move |number| number.abs_diff(zero))
        })
    }

    /// The items of each field of a case. [`Layout::join`] is the inverse.
    pub(super) fn columns(&self, case: &[u64]) -> Vec<Column> {
        let mut columns = vec![Column::default(); self.fields.len()];
        for (run, numbers, letters) in self.contents(case) {
            columns[run.field].numbers.extend(numbers);
            columns[run.field].letters.extend(letters);
        }
        columns
    }

    /// Builds a case from the items of each field. The error is a field that has more or fewer
    /// items than the lengths say.
    pub(crate) fn join(&self, columns: &[Column]) -> Result<Vec<u64>, FieldId> {
        let mut walker = Walker::new(self);
        let (mut case, mut letters) = (Vec::new(), PackedLetters::default());
        let mut size = 0;
        let rests = columns.iter().map(|it| (&it.numbers[..], &it.letters[..]));
        let mut rests: Vec<_> = rests.collect();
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
                let len = numbers.iter().sum::<u64>() as usize;
                letters.extend(rest_of_letters.split_off(..len).ok_or(run.field)?);
            }
        }
        if self.has_letters() {
            letters.move_after(&mut case);
        }
        let unused = rests.iter().position(|(rest, _)| !rest.is_empty());
        unused.map_or(Ok(case), Err)
    }
}

/// All the items of one field.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    pub(crate) numbers: Vec<u64>,
    /// The letters of all its words, if they are words of letters.
    pub(crate) letters: Vec<u8>,
}

impl Column {
    /// Adds an item, or returns `None` if it is not of the type. It does not check letters.
    pub(crate) fn push(&mut self, field_type: &FieldType, item: Item<'_>) -> Option<()> {
        self.numbers.push(field_type.encode(item)?);
        if let (FieldType::Letters(..), Item::Text(text)) = (field_type, item) {
            self.letters.extend_from_slice(text);
        }
        Some(())
    }
}
