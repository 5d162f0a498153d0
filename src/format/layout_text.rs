//! A layout as text, such as `n k; a[n]; x y * k`, and the lengths in it.

use std::fmt;
use std::str::FromStr;

use super::layout::{Field, Layout, Line, MAX_FIELDS};
use super::{FieldId, FieldType, MAX_CASE_LEN, units};
use crate::error::{Error, refuse};
use crate::text::{Name, quote};

impl FromStr for Layout {
    type Err = Error;

    /// An error's line is relative to `text`.
    fn from_str(text: &str) -> Result<Layout, Error> {
        let mut parser = Parser::default();
        for (number, line) in (1..).zip(text.lines()) {
            for line in line.split(';').map(str::trim) {
                parser.line(line).map_err(|reason| {
                    let line = quote(line.as_bytes());
                    Error::usage(format!("in the input line {line}: {reason}")).at_line(number)
                })?;
            }
        }
        if parser.lines.is_empty() {
            refuse!("the input names no field; try `n a[n]`");
        }
        Ok(Layout::new(parser.fields, parser.lines))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = |length| self.show_length(length);
        let field = |field: &Field| match field.length {
            Some(own) => format!("{}[{}]", field.name, length(own)),
            None => field.name.to_string(),
        };
        let line = |line: &Line| {
            let words = self.fields[line.fields.clone()].iter().map(field);
            let repeats = line.repeats.map(|repeats| format!("* {}", length(repeats)));
            words.chain(repeats).collect::<Vec<_>>().join(" ")
        };
        f.write_str(&self.lines.iter().map(line).collect::<Vec<_>>().join("; "))
    }
}

impl Layout {
    pub(crate) fn show_length(&self, length: Length) -> String {
        let product = match (length.factor, length.field) {
            (factor, None) => factor.to_string(),
            (1, Some(field)) => self.name(field).to_string(),
            (factor, Some(field)) => format!("{factor}*{}", self.name(field)),
        };
        match length.offset {
            0 => product,
            offset => format!("{product}{offset:+}"),
        }
    }
}

/// The fields and the lines of a layout, as far as it has been parsed.
#[derive(Default)]
struct Parser {
    fields: Vec<Field>,
    lines: Vec<Line>,
}

impl Parser {
    fn line(&mut self, mut rest: &str) -> Result<(), String> {
        let first = self.fields.len();
        if rest.is_empty() {
            return Ok(());
        }
        while self.fields.len() == first || !(rest.is_empty() || rest.starts_with('*')) {
            rest = self.field(rest)?.trim_start();
        }
        let repeats = rest.strip_prefix('*').map(|text| self.length(text, first));
        let (fields, repeats) = (first..self.fields.len(), repeats.transpose()?);
        let varies = |length: Option<Length>| length.is_some_and(|length| length.field.is_some());
        let is_list = |field: &Field| varies(field.length);
        let ends_in_list = |line: &Line| varies(line.repeats) || is_list(&self.fields[first - 1]);
        let has_list = self.fields[first..].iter().any(is_list);
        let follows_list = repeats.is_none() && self.lines.last().is_some_and(ends_in_list);
        // Judges differ on where a list starts.
        let checks_a_length = self.fields[first].length.is_none() && (has_list || follows_list);
        self.lines.push(Line {
            fields,
            repeats,
            checks_a_length,
        });
        Ok(())
    }

    /// Parses one field, and returns the text after it.
    fn field<'a>(&mut self, text: &'a str) -> Result<&'a str, String> {
        let end = text.find(|c: char| c.is_whitespace() || c == '[' || c == '*');
        let (word, mut rest) = text.split_at(end.unwrap_or(text.len()));
        let name = Name::new(word).ok_or_else(|| {
            let most = Name::MAX_LEN;
            let word = quote(word.as_bytes());
            format!("expected a name of up to {most} letters, digits and _, found {word}")
        })?;
        if self.fields.iter().any(|field| field.name == name) {
            return Err(format!("`{name}` is named twice"));
        }
        if self.fields.len() == MAX_FIELDS {
            return Err(format!("a case may have at most {MAX_FIELDS} fields"));
        }
        let mut length = None;
        if let Some(inside) = rest.trim_start().strip_prefix('[') {
            let (inside, after) = inside.split_once(']').ok_or("a `[` is not closed")?;
            length = Some(self.length(inside, self.fields.len())?);
            rest = after;
        }
        let line = self.lines.len();
        self.fields.push(Field {
            name,
            line,
            length,
            field_type: FieldType::Natural,
        });
        Ok(rest)
    }

    /// Parses a length, such as `2*n-1`. It may name one of the first `known` fields.
    fn length(&self, text: &str, known: usize) -> Result<Length, String> {
        let mut field = None;
        let [offset, at_1] = evaluate(text, &mut |name| {
            let named = self.single_number(name, known)?;
            if field.replace(named).is_some_and(|other| other != named) {
                return Err("a length takes one field, and cannot combine two".into());
            }
            Ok(())
        })?;
        let (factor, offset) = field.map_or((offset, 0), |_| (at_1.saturating_sub(offset), offset));
        let most = i128::from(MAX_CASE_LEN);
        if !(1..=most).contains(&factor) || !(-most..=most).contains(&offset) {
            return Err(format!(
                "a length, or the factor of its field, must be from 1 to {most}, with an offset no larger"
            ));
        }
        Ok(Length {
            factor: factor as u64,
            field,
            offset: offset as i64,
        })
    }

    /// Finds a field, among the first `known`, that has one value where the current line stands.
    fn single_number(&self, name: &str, known: usize) -> Result<FieldId, String> {
        let shown = quote(name.as_bytes());
        let mut earlier = self.fields[..known].iter();
        let found = earlier.position(|field| field.name.as_str() == name);
        let id = found.ok_or(format!(
            "expected a number or an earlier field, found {shown}"
        ))?;
        let Field { line, length, .. } = self.fields[id];
        let repeats = self.lines.get(line).and_then(|line| line.repeats);
        match length.or(repeats) {
            None => Ok(id),
            Some(_) => Err(format!("{shown} is not a single number")),
        }
    }
}

/// How long a list is, or how often a line repeats.
///
/// `factor * field + offset`, or with no field, just `factor`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Length {
    pub(crate) factor: u64,
    pub(crate) field: Option<FieldId>,
    pub(crate) offset: i64,
}

impl Length {
    /// The length `field + offset`.
    pub(crate) fn of_field(field: FieldId, offset: i64) -> Length {
        Length {
            factor: 1,
            field: Some(field),
            offset,
        }
    }

    /// `value_of` gives the field's value. A length below 0 is 0, as in a loop that counts up to it.
    #[inline]
    pub(crate) fn evaluate(self, value_of: impl FnOnce(FieldId) -> u64) -> u64 {
        let product = self.factor.saturating_mul(self.field.map_or(1, value_of));
        product.saturating_add_signed(self.offset)
    }

    /// The largest value of the field with which it is no more than `len`.
    pub(super) fn most_within(self, len: i128) -> i128 {
        len.saturating_sub(self.offset.into())
            .div_euclid(self.factor.into())
    }

    /// The least value of the field with which it is not below 0.
    pub(super) fn least_value(self) -> u64 {
        self.offset.min(0).unsigned_abs().div_ceil(self.factor)
    }
}

/// The most characters in a length, which also bounds the depth of the recursion.
const MAX_LENGTH_TEXT: usize = 200;

/// Takes note of a name in a length, or says why it cannot stand there.
type UseName<'a> = dyn FnMut(&str) -> Result<(), String> + 'a;

/// The values of ordinary arithmetic, with `+`, `-`, `*` and brackets, if its field is 0 and if it
/// is 1. A length is linear, so these two fix it.
///
/// It splits the text at the operator that is applied last, and evaluates both sides.
fn evaluate(text: &str, use_name: &mut UseName<'_>) -> Result<[i128; 2], String> {
    let text = text.trim();
    if text.len() > MAX_LENGTH_TEXT {
        return Err("this length is too long to read".into());
    }
    let Some(at) = last_operator(text, "+-").or_else(|| last_operator(text, "*")) else {
        let inside = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        return match (inside, units::whole_number(text)) {
            (Some(inside), _) => evaluate(inside, use_name),
            (None, Some(number)) => Ok([number.into(); 2]),
            (None, None) => use_name(text).map(|()| [0, 1]),
        };
    };
    let left = evaluate(&text[..at], use_name)?;
    let right = evaluate(&text[at + 1..], use_name)?;
    let operation = match &text[at..=at] {
        "+" => i128::saturating_add,
        "-" => i128::saturating_sub,
        _ if left[0] == left[1] || right[0] == right[1] => i128::saturating_mul,
        _ => return Err("a length takes one field, and cannot multiply two".into()),
    };
    Ok([0, 1].map(|value| operation(left[value], right[value])))
}

/// The offset of the last of `operators` that is outside all brackets and has text before it.
fn last_operator(text: &str, operators: &str) -> Option<usize> {
    let mut depth = 0;
    let last = text.rfind(|character| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        depth == 0 && operators.contains(character)
    });
    last.filter(|&at| at > 0)
}
