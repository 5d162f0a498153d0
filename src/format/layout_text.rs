//! A layout as text, such as `n k; a[n]; x y * k`, and the lengths in it.

use std::fmt;
use std::str::FromStr;

use super::layout::{Field, Layout, Line, MAX_FIELDS};
use super::{FieldId, FieldType, MAX_CASE_LEN, units};
use crate::error::Error;
use crate::text::{Name, quote};

impl FromStr for Layout {
    type Err = Error;

    /// An error's line is relative to `text`.
    fn from_str(text: &str) -> Result<Layout, Error> {
        let mut parser = Parser::default();
        for (number, line) in (1..).zip(text.lines()) {
            for line in line
                .split(';')
                .map(str::trim)
                .filter(|line| !line.is_empty())
            {
                parser.line(line).map_err(|reason| {
                    let line = quote(line.as_bytes());
                    Error::usage(format!("in the input line {line}: {reason}")).at_line(number)
                })?;
            }
        }
        if parser.lines.is_empty() {
            return Err(Error::usage("the input names no field; try `n a[n]`"));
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
    pub(crate) fn show_length(
        &self,
        Length {
            factor,
            field,
            offset,
        }: Length,
    ) -> String {
        let product = match (factor, field) {
            (_, None) => factor.to_string(),
            (1, Some(field)) => self.name(field).to_string(),
            (_, Some(field)) => format!("{factor}*{}", self.name(field)),
        };
        match offset {
            0 => product,
            _ => format!("{product}{offset:+}"),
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
        let mut repeats = None;
        while !rest.is_empty() {
            if let Some(length) = rest.strip_prefix('*').filter(|_| self.fields.len() > first) {
                repeats = Some(self.length(length, first)?);
                break;
            }
            rest = self.field(rest)?.trim_start();
        }
        let fields = first..self.fields.len();
        let varies = |length: Option<Length>| length.is_some_and(|length| length.field.is_some());
        let has_list = self.fields[first..]
            .iter()
            .any(|field| varies(field.length));
        let follows_list = repeats.is_none()
            && self
                .lines
                .last()
                .is_some_and(|line| varies(line.repeats) || varies(self.fields[first - 1].length));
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
        Length::parse(text, &|name| {
            let shown = quote(name.as_bytes());
            let mut earlier = self.fields[..known].iter();
            match earlier.position(|field| field.name.as_str() == name) {
                Some(field) if self.is_single(field) => Ok(field),
                Some(_) => Err(format!("{shown} is not a single number")),
                None => Err(format!(
                    "expected a number or an earlier field, found {shown}"
                )),
            }
        })
    }

    /// Whether a field has one value where the current line stands.
    fn is_single(&self, field: usize) -> bool {
        let Field { line, length, .. } = self.fields[field];
        length.is_none()
            && self
                .lines
                .get(line)
                .is_none_or(|line| line.repeats.is_none())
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
    /// Parses ordinary arithmetic, with `+`, `-`, `*` and brackets. `find` gives the field of a name.
    pub(super) fn parse(text: &str, find: FindField<'_>) -> Result<Length, String> {
        let sum = Linear::parse(text, find)?;
        let (factor, offset) = match sum.field {
            Some(_) => (sum.factor, sum.constant),
            None => (sum.constant, 0),
        };
        let most = i128::from(MAX_CASE_LEN);
        if !(1..=most).contains(&factor) || !(-most..=most).contains(&offset) {
            return Err(format!(
                "a length, or the factor of its field, must be from 1 to {most}, with an offset no larger"
            ));
        }
        Ok(Length {
            factor: factor as u64,
            field: sum.field,
            offset: offset as i64,
        })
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

type FindField<'a> = &'a dyn Fn(&str) -> Result<FieldId, String>;

/// A part of a length as it is parsed: `factor * field + constant`.
#[derive(Clone, Copy, Default)]
struct Linear {
    factor: i128,
    field: Option<FieldId>,
    constant: i128,
}

impl Linear {
    /// The most characters in a length, which also bounds the depth of the recursion.
    const MAX_TEXT_LEN: usize = 200;

    /// Splits the text at the operator that is applied last, and parses both sides.
    fn parse(text: &str, find: FindField<'_>) -> Result<Linear, String> {
        let text = text.trim();
        if text.len() > Linear::MAX_TEXT_LEN {
            return Err("this length is too long to read".into());
        }
        let Some(at) = last_operator(text, "+-").or_else(|| last_operator(text, "*")) else {
            return Linear::parse_operand(text, find);
        };
        let left = Linear::parse(&text[..at], find)?;
        let right = Linear::parse(&text[at + 1..], find)?;
        match (&text[at..=at], left.field, right.field) {
            ("+", ..) => left.plus(right),
            ("-", ..) => left.plus(right.times(-1)),
            (_, _, None) => Ok(left.times(right.constant)),
            (_, None, _) => Ok(right.times(left.constant)),
            _ => Err("a length takes one field, and cannot multiply two".into()),
        }
    }

    fn parse_operand(text: &str, find: FindField<'_>) -> Result<Linear, String> {
        if let Some(inside) = text
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
        {
            return Linear::parse(inside, find);
        }
        Ok(match units::whole_number(text) {
            Some(number) => Linear {
                constant: number.into(),
                ..Linear::default()
            },
            None => Linear {
                factor: 1,
                field: Some(find(text)?),
                constant: 0,
            },
        })
    }

    fn plus(self, other: Linear) -> Result<Linear, String> {
        if self.field.zip(other.field).is_some_and(|(a, b)| a != b) {
            return Err("a length takes one field, and cannot add two".into());
        }
        Ok(Linear {
            factor: self.factor.saturating_add(other.factor),
            field: self.field.or(other.field),
            constant: self.constant.saturating_add(other.constant),
        })
    }

    fn times(self, number: i128) -> Linear {
        Linear {
            factor: self.factor.saturating_mul(number),
            field: self.field,
            constant: self.constant.saturating_mul(number),
        }
    }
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
