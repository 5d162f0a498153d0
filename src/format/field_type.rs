//! What a field's items are, and the number that stands for each in a case.
//!
//! | Type | The number |
//! |---|---|
//! | Natural | Itself |
//! | Signed | Itself plus 2^63, so that order and ranges work as they do for the others |
//! | Word | Its index among the words |
//! | Letters | How many there are. The letters themselves follow the case's numbers. |

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Length;
use crate::error::{Error, refuse};
use crate::text::{Escaped, first_word, quote};

const SIGNED_ZERO: u64 = 1 << 63;
/// The words that a message lists.
const SHOWN_WORDS: usize = 8;

#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) enum FieldType {
    #[default]
    Natural,
    Signed,
    /// One of these.
    Word(Arc<WordList>),
    /// With the length that the limits give each word, if that is an earlier field.
    Letters(Arc<Alphabet>, Option<Length>),
}

/// One number or word of a case, as the input has it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Item<'a> {
    Integer(i128),
    Text(&'a [u8]),
}

/// The words that a field may be, in the order of the problem file.
#[derive(Debug, Eq, PartialEq)]
pub(crate) struct WordList {
    words: Vec<String>,
    indices: FxHashMap<Vec<u8>, u64>,
}

impl Deref for WordList {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.words
    }
}

#[derive(Debug, Eq, PartialEq)]
pub(crate) struct Alphabet {
    /// Each once, in the order of the problem file.
    pub(crate) letters: Vec<u8>,
    has: [bool; 256],
    written: String,
}

impl FieldType {
    pub(crate) fn of_words(words: &[String]) -> Result<FieldType, Error> {
        let mut indices = FxHashMap::default();
        for (index, word) in (0..).zip(words) {
            let is_one_word = !word.is_empty() && first_word(word.as_bytes()) == word.as_bytes();
            let is_printable = !word.contains(|c: char| c.is_control() || c == '\u{FEFF}');
            let is_new = indices.insert(word.clone().into(), index).is_none();
            if !(is_one_word && is_printable && is_new) {
                let word = quote(word.as_bytes());
                refuse!(
                    "each word must be printable, have no space, and be listed once, unlike {word}"
                );
            }
        }
        if words.is_empty() {
            refuse!("`words` must list at least one");
        }
        let words = words.to_vec();
        Ok(FieldType::Word(Arc::new(WordList { words, indices })))
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, FieldType::Natural | FieldType::Signed)
    }

    pub(crate) fn alphabet(&self) -> Option<&Alphabet> {
        match self {
            FieldType::Letters(alphabet, _) => Some(alphabet),
            _ => None,
        }
    }

    /// The number that stands for 0, or else for the first word or the length 0.
    #[inline]
    pub(crate) fn zero(&self) -> u64 {
        match self {
            FieldType::Signed => SIGNED_ZERO,
            _ => 0,
        }
    }

    /// What a number says: for a word its index, and for letters their length.
    #[inline]
    pub(crate) fn integer(&self, number: u64) -> i128 {
        i128::from(number) - i128::from(self.zero())
    }

    /// The inverse of [`FieldType::integer`].
    #[inline]
    pub(crate) fn number(&self, integer: i128) -> Option<u64> {
        integer.checked_add(self.zero().into())?.try_into().ok()
    }

    /// The item that a number stands for. A word of letters is taken from the start of `letters`.
    #[inline]
    pub(crate) fn decode<'a>(&'a self, number: u64, letters: &mut &'a [u8]) -> Item<'a> {
        match self {
            FieldType::Word(words) => Item::Text(words[number as usize].as_bytes()),
            FieldType::Letters(..) => {
                Item::Text(letters.split_off(..number as usize).unwrap_or_default())
            }
            numeric => Item::Integer(numeric.integer(number)),
        }
    }

    /// The number for an item, if the item is of this type. Letters are not looked at.
    #[inline]
    pub(crate) fn encode(&self, item: Item<'_>) -> Option<u64> {
        match (self, item) {
            (FieldType::Natural | FieldType::Signed, Item::Integer(integer)) => {
                self.number(integer)
            }
            (FieldType::Word(words), Item::Text(text)) => words.indices.get(text).copied(),
            (FieldType::Letters(..), Item::Text(text)) => Some(text.len() as u64),
            _ => None,
        }
    }
}

/// Completes "expected `x`".
impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FieldType::Natural => write!(f, "(a whole number, 0 or more)"),
            FieldType::Signed => write!(f, "(an integer)"),
            FieldType::Word(words) => {
                let shown = words.iter().take(SHOWN_WORDS);
                let mut shown: Vec<_> = shown.map(|word| quote(word.as_bytes())).collect();
                shown.extend((words.len() > SHOWN_WORDS).then(|| "...".into()));
                write!(f, "(one of {})", shown.join(", "))
            }
            FieldType::Letters(alphabet, _) => {
                write!(f, "(from \"{}\")", Escaped(alphabet.written.as_bytes()))
            }
        }
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Item::Integer(integer) => integer.fmt(f),
            Item::Text(text) => quote(text).fmt(f),
        }
    }
}

impl Alphabet {
    /// `a-z` is a span, and a `-` at either end is itself.
    pub(crate) fn new(written: &str) -> Result<Alphabet, Error> {
        let shown = quote(written.as_bytes());
        if written.is_empty() || !written.bytes().all(|byte| byte.is_ascii_graphic()) {
            refuse!("`letters` must be printable ASCII with no space, unlike {shown}");
        }
        let mut alphabet = Alphabet {
            letters: Vec::new(),
            has: [false; 256],
            written: written.to_owned(),
        };
        let mut rest = written.as_bytes();
        loop {
            let span;
            (span, rest) = match *rest {
                [] => return Ok(alphabet),
                [first, b'-', last, ..] if first > last => {
                    refuse!("a span of letters must rise, unlike {shown}")
                }
                [first, b'-', last, ref rest @ ..] => (first..=last, rest),
                [b'-', _, ..] if rest.len() < written.len() => {
                    refuse!("a `-` must be in a span, or at either end, unlike {shown}")
                }
                [letter, ref rest @ ..] => (letter..=letter, rest),
            };
            for letter in span {
                if !std::mem::replace(&mut alphabet.has[usize::from(letter)], true) {
                    alphabet.letters.push(letter);
                }
            }
        }
    }

    /// The index of the first byte that is not one of the letters.
    #[inline]
    pub(crate) fn find_invalid(&self, text: &[u8]) -> Option<usize> {
        let has = |byte: &u8| self.has[usize::from(*byte)];
        // With no early exit, the usual word takes no branch for each letter.
        if text.iter().fold(true, |all, byte| all & has(byte)) {
            return None;
        }
        text.iter().position(|byte| !has(byte))
    }
}
