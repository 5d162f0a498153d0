//! Reads an input a word at a time, on one thread.
//!
//! This is the only reader of signs, words and letters. On plain numbers it must agree with the
//! pipeline, which makes it the pipeline's oracle in tests. The validator reads the same [`Words`],
//! but demands the exact blank space between them.

mod cases;
mod decode;
mod words;

pub(crate) use self::cases::CaseReader;
pub(crate) use self::decode::{Decoded, HEAD_LEN, is_plain};
pub(crate) use self::words::{LONGEST_WORD, Words, parse_integer};
