//! The zeros that end an input with [`Framing::Zero`]. They stand where a case would start, so a
//! reader can only tell one number at a time which of the two it has.

use super::{Framing, Kind, Layout};

/// Follows one case from its start.
#[derive(Clone, Copy)]
pub(crate) struct Terminator<'a> {
    layout: &'a Layout,
    len: u64,
    /// The zeros so far, until a number shows that this is a case.
    matched: Option<u64>,
}

impl<'a> Terminator<'a> {
    #[inline]
    pub(crate) fn new(layout: &'a Layout, framing: Framing) -> Terminator<'a> {
        let len = if framing == Framing::Zero {
            layout.terminator_len()
        } else {
            0
        };
        Terminator {
            layout,
            len,
            matched: (len > 0).then_some(0),
        }
    }

    /// Takes the next number, and returns whether that is the terminator's last.
    #[inline]
    pub(crate) fn accept(&mut self, number: u64) -> bool {
        let is_zero = |&index: &u64| index < self.len && number == self.zero(index);
        self.matched = self.matched.filter(is_zero).map(|index| index + 1);
        self.matched == Some(self.len)
    }

    /// As [`Terminator::accept`], for many. Gives the index of the terminator's last.
    #[inline]
    pub(crate) fn find_end(&mut self, numbers: impl Iterator<Item = u64>) -> Option<usize> {
        for (index, number) in numbers.enumerate() {
            self.matched?;
            if self.accept(number) {
                return Some(index);
            }
        }
        None
    }

    /// The zeros still to come, unless this is a case.
    pub(crate) fn zeros_left(&self) -> Option<u64> {
        self.matched.map(|matched| self.len - matched)
    }

    /// Each zero is a field of its own, or they are all of the list that opens a case.
    fn zero(&self, index: u64) -> u64 {
        let field = match self.layout.kind(0) {
            Kind::Number | Kind::Column => index as usize,
            Kind::List | Kind::Rows => 0,
        };
        self.layout.field_type(field).zero()
    }
}

impl Layout {
    /// One zero for each plain number that opens a case, or for each number of a list that does.
    pub(crate) fn terminator_len(&self) -> u64 {
        let first_line = &self.fields[self.lines[0].fields.clone()];
        let plain = (first_line.iter())
            .take_while(|field| field.length.is_none() && field.field_type.is_number());
        first_line[0]
            .length
            .map_or(plain.count() as u64, |length| length.factor)
    }

    /// With no line break.
    pub(crate) fn terminator_text(&self) -> String {
        vec!["0"; self.terminator_len() as usize].join(" ")
    }
}
