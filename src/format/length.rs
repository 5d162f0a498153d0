//! Lengths: how long a list is, or how often a line repeats, as arithmetic on earlier fields.

use std::sync::Arc;

use super::{FieldId, MAX_CASE_LEN, units};

/// The maximum number of characters in a length. This also bounds the depth of the recursion.
const MAX_TEXT_LEN: usize = 200;

/// How long a list is, or how often a line repeats.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Length {
    /// A length such as `3`, `n` or `2*n-1`. Nearly every length is one of these.
    Linear(Linear),
    /// Any other length, such as `n*m` or `(n+1)/2`.
    Formula(Arc<Formula>),
}

/// The number `factor * field + offset`, or just `factor` if there is no field.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Linear {
    pub(crate) factor: u64,
    pub(crate) field: Option<FieldId>,
    pub(crate) offset: i64,
}

/// A length that is not [`Linear`].
#[derive(Debug, Eq, PartialEq)]
pub(crate) struct Formula {
    /// The length as it was written, without its spaces.
    pub(super) text: String,
    /// A bit for each field that it uses.
    fields: u32,
    expression: Expression,
}

/// The syntax tree of a [`Formula`].
#[derive(Debug, Eq, PartialEq)]
enum Expression {
    Number(u64),
    Field(FieldId),
    /// One of `+`, `-`, `*` and `/`, with its two operands.
    Operation(u8, Box<[Expression; 2]>),
}

impl Length {
    /// Parses a length. `find` gives the field with a name, or says why a length cannot use it.
    pub(super) fn parse(
        text: &str,
        find: impl Fn(&str) -> Result<FieldId, String>,
    ) -> Result<Length, String> {
        if text.trim().len() > MAX_TEXT_LEN {
            return Err(format!(
                "a length may have at most {MAX_TEXT_LEN} characters"
            ));
        }
        let mut fields = 0u32;
        let mut note_field = |name: &str| find(name).inspect(|field| fields |= 1 << field);
        let expression = Expression::parse(text, &mut note_field)?;
        let field = fields.checked_ilog2().map(|field| field as FieldId);
        let linear = expression.coefficients().and_then(|[constant, slope]| {
            let (factor, offset) = field.map_or((constant, 0), |_| (slope, constant));
            let max = MAX_CASE_LEN as i64;
            let is_in_range = (1..=max).contains(&factor) && (-max..=max).contains(&offset);
            is_in_range.then_some(Linear::new(factor as u64, field, offset))
        });
        match (linear, fields.count_ones()) {
            (Some(linear), 0 | 1) => Ok(Length::Linear(linear)),
            (None, 0) => Err(format!("a fixed length must be from 1 to {MAX_CASE_LEN}")),
            _ => Ok(Length::Formula(Arc::new(Formula {
                text: text.split_whitespace().collect(),
                fields,
                expression,
            }))),
        }
    }

    pub(crate) fn linear(&self) -> Option<Linear> {
        match self {
            Length::Linear(linear) => Some(*linear),
            Length::Formula(_) => None,
        }
    }

    /// The length itself, if it uses no field.
    pub(super) fn constant(&self) -> Option<u64> {
        (self.fields() == 0).then_some(self.linear()?.factor)
    }

    /// A bit for each field that it uses.
    pub(super) fn fields(&self) -> u32 {
        match self {
            Length::Linear(linear) => linear.field.map_or(0, |field| 1 << field),
            Length::Formula(formula) => formula.fields,
        }
    }

    pub(super) fn uses(&self, field: FieldId) -> bool {
        self.fields() >> field & 1 == 1
    }

    /// The length in one case, where `value_of` gives each field's value.
    ///
    /// Only a formula can fail. The error completes the sentence "the length ...".
    #[inline]
    pub(super) fn evaluate(&self, value_of: impl Fn(FieldId) -> u64) -> Result<u64, &'static str> {
        match self {
            Length::Linear(linear) => Ok(linear.evaluate(value_of)),
            Length::Formula(formula) => {
                u64::try_from(formula.expression.evaluate(&value_of)?).or(Err("is below 0"))
            }
        }
    }

    /// A lower and an upper bound on the length, where `bounds_of` gives those of each field.
    #[inline]
    pub(super) fn bounds(&self, bounds_of: impl Fn(FieldId) -> [u64; 2]) -> [u64; 2] {
        match self {
            Length::Linear(linear) => linear.bounds(bounds_of),
            Length::Formula(formula) => {
                (formula.expression.bounds(&bounds_of)).map(|end| end.max(0) as u64)
            }
        }
    }
}

impl Linear {
    pub(crate) fn new(factor: u64, field: Option<FieldId>, offset: i64) -> Linear {
        Linear {
            factor,
            field,
            offset,
        }
    }

    /// The value in one case. A result below 0 counts as 0, as in a loop that counts up to it.
    #[inline]
    pub(crate) fn evaluate(self, value_of: impl FnOnce(FieldId) -> u64) -> u64 {
        let product = self.factor.saturating_mul(self.field.map_or(1, value_of));
        product.saturating_add_signed(self.offset)
    }

    /// The smallest and the largest value, where `bounds_of` gives those of its field.
    #[inline]
    pub(super) fn bounds(self, bounds_of: impl FnOnce(FieldId) -> [u64; 2]) -> [u64; 2] {
        let ends = self.field.map_or([1; 2], bounds_of);
        ends.map(|end| self.evaluate(|_| end))
    }

    /// The smallest value of the field for which the result is not below 0.
    pub(super) fn min_field_value(self) -> u64 {
        self.offset.min(0).unsigned_abs().div_ceil(self.factor)
    }
}

impl Expression {
    /// Splits `text` at the operator that is applied last, and parses both sides.
    fn parse(
        text: &str,
        find: &mut impl FnMut(&str) -> Result<FieldId, String>,
    ) -> Result<Expression, String> {
        let text = text.trim();
        if let Some(at) = last_operator(text, "+-").or_else(|| last_operator(text, "*/")) {
            let left = Expression::parse(&text[..at], find)?;
            let right = Expression::parse(&text[at + 1..], find)?;
            return Ok(Self::Operation(text.as_bytes()[at], [left, right].into()));
        }
        let inside = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        match (inside, units::whole_number(text)) {
            (Some(inside), _) => Expression::parse(inside, find),
            (None, Some(number)) => Ok(Expression::Number(number)),
            (None, None) => find(text).map(Expression::Field),
        }
    }

    /// The `[a, b]` for which it is `a + b * x`, with `x` for every field, if it has that form.
    fn coefficients(&self) -> Option<[i64; 2]> {
        let (operator, [left, right]) = match self {
            Expression::Number(number) => return Some([i64::try_from(*number).ok()?, 0]),
            Expression::Field(_) => return Some([0, 1]),
            Expression::Operation(operator, operands) => (*operator, &**operands),
        };
        let ([a, b], [c, d]) = (left.coefficients()?, right.coefficients()?);
        let slope = match (operator, b, d) {
            (b'+' | b'-', ..) => apply(b, operator, d).ok(),
            (_, 0, 0) => Some(0),
            (b'*', 0, _) => a.checked_mul(d),
            (b'*', _, 0) => b.checked_mul(c),
            _ => None,
        };
        Some([apply(a, operator, c).ok()?, slope?])
    }

    fn evaluate(&self, value_of: &dyn Fn(FieldId) -> u64) -> Result<i64, &'static str> {
        match self {
            Expression::Number(number) => i64::try_from(*number).or(Err(OVERFLOW)),
            Expression::Field(field) => i64::try_from(value_of(*field)).or(Err(OVERFLOW)),
            Expression::Operation(operator, operands) => {
                let [left, right] = operands.each_ref().map(|it| it.evaluate(value_of));
                apply(left?, *operator, right?)
            }
        }
    }

    /// Bounds on its value, by interval arithmetic. Each operation has its extremes where both
    /// operands are at an end, unless it divides by a range that holds 0.
    fn bounds(&self, bounds_of: &dyn Fn(FieldId) -> [u64; 2]) -> [i64; 2] {
        let capped = |number: u64| number.try_into().unwrap_or(i64::MAX);
        let (operator, operands) = match self {
            Expression::Number(number) => return [capped(*number); 2],
            Expression::Field(field) => return bounds_of(*field).map(capped),
            Expression::Operation(operator, operands) => (*operator, operands),
        };
        let [[a, b], [c, d]] = operands.each_ref().map(|it| it.bounds(bounds_of));
        let mut corners = [(a, c), (a, d), (b, c), (b, d)].map(|(left, right)| match operator {
            b'+' => left.saturating_add(right),
            b'-' => left.saturating_sub(right),
            b'*' => left.saturating_mul(right),
            _ => apply(left, operator, right).unwrap_or(i64::MAX),
        });
        corners.sort_unstable();
        if operator == b'/' && (c..=d).contains(&0) {
            return [i64::MIN, i64::MAX];
        }
        [corners[0], corners[3]]
    }
}

const OVERFLOW: &str = "overflows a signed number of 64 bits";

/// One step of arithmetic. Division rounds down.
fn apply(left: i64, operator: u8, right: i64) -> Result<i64, &'static str> {
    let [left, right] = [left, right].map(i128::from);
    let result = match operator {
        b'+' => left + right,
        b'-' => left - right,
        b'*' => left * right,
        _ if right == 0 => return Err("divides by 0"),
        _ => (left * right.signum()).div_euclid(right.abs()),
    };
    result.try_into().or(Err(OVERFLOW))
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
