//! Commands as a shell writes them. No shell ever runs one.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use bstr::ByteSlice;

use crate::text::quote;

/// The words of `line`, the value of `option`.
pub(super) fn split(option: &str, line: &str) -> Result<Vec<OsString>> {
    let words = shlex::split(line).unwrap_or_default();
    ensure!(
        !words.is_empty(),
        "{option} {} is empty, or has an unclosed quote",
        quote(line.as_bytes())
    );
    Ok(words.into_iter().map(OsString::from).collect())
}

/// A line to paste into a shell, in a form that is also safe to show at a terminal.
pub(super) fn join(words: impl IntoIterator<Item = OsString>) -> String {
    let words = words
        .into_iter()
        .map(|word| quoted(word.as_encoded_bytes()));
    words.collect::<Vec<_>>().join(" ")
}

fn quoted(word: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_=./:,+".contains(byte);
    match word
        .to_str()
        .ok()
        .filter(|text| !text.contains(char::is_control))
    {
        Some(text) if !text.is_empty() && word.iter().all(is_plain) => text.to_owned(),
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => format!("$'{}'", word.escape_ascii()),
    }
}
