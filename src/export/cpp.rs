//! Pieces of C++ that are safe whatever a problem file says: names, strings and arithmetic.

use crate::text::Name;

/// Keywords, macros and the validator's own names. Those with a `_` need no entry.
const RESERVED: &str = "alignas alignof and asm assert auto bitand bitor bool break case catch \
    char class compl concept const consteval constexpr constinit continue decltype default delete \
    do double Edges else ensure ensuref enum environ errno explicit export extern false far float for \
    friend goto i i386 I64 if inf inline int linux long major minor mutable namespace near new \
    noexcept not nullptr operator or private protected public random register requires return \
    row short signed sizeof static std stderr stdin stdout struct switch template this throw \
    total true try typedef typeid typename typeof U64 union unix unsigned using virtual void \
    volatile while xor";

/// A field's name in C++. One that might be a keyword or a macro gets a `_` at its end, which none
/// of the validator's own names has.
pub(super) fn identifier(name: Name) -> String {
    let name = name.as_str();
    let capitals = name.bytes().filter(u8::is_ascii_uppercase).count();
    if name.starts_with('_') {
        format!("field{name}_0")
    } else if name.contains('_') || capitals > 1 || RESERVED.split(' ').any(|word| word == name) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}

/// A string literal. It escapes `?`, which could start a trigraph, and `{`, since a Kattis package
/// takes `{{` for the start of a constant.
pub(super) fn string(text: impl AsRef<[u8]>) -> String {
    let escape = |&byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' if byte != b'{' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let escaped: String = text.as_ref().iter().map(escape).collect();
    format!("\"{escaped}\"")
}

/// A loop that runs `body` for each value of `counter` below `end`.
pub(super) fn count_to(counter: &str, end: &Integer, body: &str) -> String {
    let (counter_type, end) = (end.integer_type.name(), &end.code);
    format!("for ({counter_type} {counter} = 0; {counter} < {end}; {counter}++) {{\n{body}}}\n")
}

/// Indents each line by the braces that are open.
pub(super) fn indent(code: &str) -> String {
    let mut depth = 0;
    let indent_line = |line: &str| {
        depth -= usize::from(line.starts_with('}'));
        let indented = "    ".repeat(depth) + line;
        depth += usize::from(line.ends_with('{'));
        indented.trim_end().to_owned() + "\n"
    };
    code.lines().map(indent_line).collect()
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum IntegerType {
    Signed,
    Unsigned,
    /// 128 bits. It is used only where 64 bits could overflow, since compilers for 32 bits lack it.
    Wide,
}

impl IntegerType {
    pub(super) fn holding(ends: [i128; 2]) -> IntegerType {
        [IntegerType::Signed, IntegerType::Unsigned]
            .into_iter()
            .find(|narrow| narrow.holds(ends))
            .unwrap_or(IntegerType::Wide)
    }

    fn holds(self, ends: [i128; 2]) -> bool {
        ends.into_iter().all(|end| match self {
            IntegerType::Signed => i64::try_from(end).is_ok(),
            IntegerType::Unsigned => u64::try_from(end).is_ok(),
            IntegerType::Wide => true,
        })
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            IntegerType::Signed => "long long",
            IntegerType::Unsigned => "unsigned long long",
            IntegerType::Wide => "__int128",
        }
    }

    /// A literal of just this type, for testlib's overloads, among which an `int` is ambiguous.
    pub(super) fn typed_literal(self, number: i128) -> String {
        match (self, i64::try_from(number)) {
            (_, Ok(i64::MIN)) => "LLONG_MIN".into(),
            (IntegerType::Unsigned, _) | (_, Err(_)) => format!("{number}ULL"),
            _ => format!("{number}LL"),
        }
    }
}

/// A literal with a suffix only where it needs one.
fn literal(number: i128) -> String {
    match i64::try_from(number) {
        Ok(i64::MIN) | Err(_) => IntegerType::Signed.typed_literal(number),
        Ok(_) => number.to_string(),
    }
}

/// An expression that cannot overflow, with its smallest and largest value.
pub(super) struct Integer {
    pub(super) code: String,
    pub(super) integer_type: IntegerType,
    pub(super) ends: [i128; 2],
}

impl Integer {
    pub(super) fn constant(number: i128) -> Integer {
        Integer::variable(literal(number), [number; 2])
    }

    pub(super) fn variable(code: String, ends: [i128; 2]) -> Integer {
        Integer {
            code,
            integer_type: IntegerType::holding(ends),
            ends,
        }
    }

    /// `factor * self + offset`
    pub(super) fn scaled(mut self, factor: u64, offset: i128) -> Integer {
        let product = self.ends.map(|end| end * i128::from(factor));
        self.ends = product.map(|end| end + offset);
        let steps = [product, self.ends, [offset.abs(); 2]];
        if !steps.into_iter().all(|ends| self.integer_type.holds(ends)) {
            self.widen();
        }
        if factor != 1 {
            self.code = format!("{factor} * {}", self.code);
        }
        if offset != 0 {
            let sign = if offset < 0 { '-' } else { '+' };
            self.code += &format!(" {sign} {}", literal(offset.abs()));
        }
        self
    }

    /// `self <= other`, widened so that C++ converts no negative number to an unsigned one.
    pub(super) fn at_most(mut self, other: Integer) -> String {
        if ![self.integer_type, IntegerType::Wide].contains(&other.integer_type) {
            self.widen();
        }
        format!("{} <= {}", self.code, other.code)
    }

    /// Casts the first operand, which makes all of a sum wide.
    fn widen(&mut self) {
        if self.integer_type != IntegerType::Wide {
            self.code.insert_str(0, "(__int128)");
            self.integer_type = IntegerType::Wide;
        }
    }
}
