//! How long a list is, or how often a line repeats.

use super::{FieldId, MAX_CASE_LEN, units};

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
