//! A layout as text: `n k; a[n]; x y * k`.

use std::fmt;
use std::str::FromStr;

use super::layout::{Field, Layout, Line, MAX_FIELDS};
use super::{FieldType, Length};
use crate::error::UsageError;
use crate::text::{Name, quote};

impl FromStr for Layout {
    type Err = UsageError;

    /// An error's line is relative to `text`.
    fn from_str(text: &str) -> Result<Layout, UsageError> {
        let mut parser = Parser::default();
        for (number, line) in (1..).zip(text.lines()) {
            for line in line
                .split(';')
                .map(str::trim)
                .filter(|line| !line.is_empty())
            {
                parser.line(line).map_err(|reason| {
                    let line = quote(line.as_bytes());
                    UsageError::new(format!("in the input line {line}: {reason}")).at_line(number)
                })?;
            }
        }
        if parser.lines.is_empty() {
            return Err(UsageError::new("the input names no field; try `n a[n]`"));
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
