//! Which characters separate numbers, and how to show a user's text safely.

use std::fmt;

use bstr::ByteSlice;

/// The byte that marks the end of a file for DOS programs.
pub(crate) const CTRL_Z: u8 = 0x1A;
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Whether C's `isspace` holds.
#[inline(always)]
pub(crate) fn is_ascii_blank(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

/// Whether a character outside ASCII is a space: no-break, ideographic, thin and so on.
fn is_wide_blank(character: char) -> bool {
    matches!(
        character,
        '\u{A0}' | '\u{1680}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{3000}'
    )
}

/// The length of the separator that `text` starts with.
#[inline]
pub(crate) fn separator_at(text: &[u8]) -> Option<usize> {
    match *text.first()? {
        byte if byte.is_ascii() => (is_ascii_blank(byte) || byte == CTRL_Z).then_some(1),
        _ => {
            let (character, len) = bstr::decode_utf8(text);
            character.is_some_and(is_wide_blank).then_some(len)
        }
    }
}

/// The offset just past the last separator in `text`.
pub(crate) fn after_last_separator(text: &[u8]) -> Option<usize> {
    (0..text.len())
        .rev()
        .find_map(|at| separator_at(&text[at..]).map(|len| at + len))
}

/// `text` without the separators at its start.
pub(crate) fn skip_separators(mut text: &[u8]) -> &[u8] {
    while let Some(len) = separator_at(text) {
        text = &text[len..];
    }
    text
}

/// What `text` holds before its first separator.
pub(crate) fn first_word(text: &[u8]) -> &[u8] {
    let end = (0..text.len()).find(|&at| separator_at(&text[at..]).is_some());
    &text[..end.unwrap_or(text.len())]
}

/// Bytes that are displayed with everything that a terminal would hide or obey escaped.
pub(crate) struct Escaped<'a>(pub(crate) &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in ByteSlice::utf8_chunks(self.0) {
            for character in chunk.valid().chars() {
                match character {
                    '\'' | '"' | '\\' => write!(f, "{character}")?,
                    _ if character.is_ascii() => write!(f, "{}", (character as u8).escape_ascii())?,
                    _ => write!(f, "{}", character.escape_debug())?,
                }
            }
            write!(f, "{}", chunk.invalid().escape_ascii())?;
        }
        Ok(())
    }
}

/// Escapes text as [`Escaped`] does, except for line feeds and tabs.
pub(crate) fn escape_lines(text: &[u8]) -> String {
    let escape = |part: &[u8]| match part {
        [rest @ .., kept @ (b'\n' | b'\t')] => format!("{}{}", Escaped(rest), char::from(*kept)),
        _ => Escaped(part).to_string(),
    };
    let parts = text.split_inclusive(|byte| b"\n\t".contains(byte));
    parts.map(escape).collect()
}

/// The number of characters that [`quote`] keeps.
pub(crate) const QUOTED_CHARS: usize = 32;

/// The start of `text`, escaped and in quotes.
pub(crate) fn quote(text: &[u8]) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((cut, ..)) => format!("\"{}...\"", Escaped(&text[..cut])),
        None => format!("\"{}\"", Escaped(text)),
    }
}

/// The number of bytes that [`cut_line`] keeps.
pub(crate) const LINE_WIDTH: usize = 200;

/// The part of a long text that fits a line of a message, and the mark to put after it if there is more.
pub(crate) fn cut_line(text: &[u8]) -> (&[u8], &'static str) {
    match text.split_at_checked(LINE_WIDTH) {
        Some((shown, [_, ..])) => (shown, " ..."),
        _ => (text, ""),
    }
}

/// The start of `text` in quotes on one line, so that all its blank space can be seen. It shows more than
/// [`quote`] does.
pub(crate) fn quote_line(text: &[u8]) -> String {
    let (shown, rest) = cut_line(text);
    format!("\"{}\"{rest}", Escaped(shown))
}

/// Describes an unexpected word for a message. That is its [`quote`], unless it is the start of an
/// archive.
pub(crate) fn describe_word(word: &[u8]) -> String {
    const ARCHIVES: [(&[u8], &str); 8] = [
        (b"\x1F\x8B", "gzip"),
        (b"(\xB5/\xFD", "zstd"),
        (b"\xFD7zXZ", "xz"),
        (b"BZh", "bzip2"),
        (b"\x04\"M\x18", "lz4"),
        (b"PK\x03\x04", "zip"),
        (b"7z\xBC\xAF", "7z"),
        (b"Rar!", "rar"),
    ];
    match ARCHIVES.iter().find(|(start, _)| word.starts_with(start)) {
        Some((_, format)) => format!("{format} data; unpack it first"),
        None => quote(word),
    }
}

/// Describes the unexpected character at `index` in a word, or the archive that it starts.
pub(crate) fn describe_character(word: &[u8], index: usize) -> String {
    let (_, len) = bstr::decode_utf8(&word[index..]);
    match describe_word(word) {
        archive if index == 0 && !archive.starts_with('"') => archive,
        _ => quote(&word[index..][..len]),
    }
}

/// A number and its noun, as in `1 pile` or `2 piles`.
pub(crate) fn plural(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A field's name: ASCII letters, digits and `_`. It is short, so that a warning can hold a copy.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) struct Name([u8; Name::MAX_LEN]);

impl Name {
    pub(crate) const MAX_LEN: usize = 20;

    pub(crate) fn new(text: &str) -> Option<Name> {
        let mut bytes = [0; Name::MAX_LEN];
        let room = bytes.get_mut(..text.len())?;
        room.copy_from_slice(text.as_bytes());
        let is_allowed = |it: char| it.is_ascii_alphanumeric() || it == '_';
        let starts_well = text.starts_with(|first: char| !first.is_ascii_digit());
        (starts_well && text.chars().all(is_allowed)).then_some(Name(bytes))
    }

    pub(crate) fn as_str(&self) -> &str {
        self.0.to_str().unwrap_or_default().trim_end_matches('\0')
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
