//! A chunk's numbers, in the narrowest type that its text needs.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::chunk::Aligned;
use crate::kernel::{INDEXED, Indexed, Number};

/// The integer type in which a chunk's numbers are stored.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Width {
    U8,
    U16,
    U32,
    U64,
}

impl Width {
    #[inline(always)]
    fn of<N: Number>() -> Width {
        Width::holding(N::MAX.into())
    }

    #[inline(always)]
    fn holding(value: u64) -> Width {
        match value {
            ..=0xFF => Width::U8,
            0x100..=0xFFFF => Width::U16,
            0x1_0000..=0xFFFF_FFFF => Width::U32,
            _ => Width::U64,
        }
    }
}

/// Evaluates an expression with a name for the type of a [`Width`].
macro_rules! with_type {
    (@as $type:ty, $name:ident => $body:expr) => {{
        type $name = $type;
        $body
    }};
    ($width:expr, $name:ident => $body:expr) => {
        match $width {
            $crate::scan::Width::U8 => with_type!(@as u8, $name => $body),
            $crate::scan::Width::U16 => with_type!(@as u16, $name => $body),
            $crate::scan::Width::U32 => with_type!(@as u32, $name => $body),
            $crate::scan::Width::U64 => with_type!(@as u64, $name => $body),
        }
    };
}
pub(crate) use with_type;

/// The count of numbers that are widened at a time.
const GROUP: usize = 256;

/// The array of a chunk's numbers. It keeps no length: its owner knows how many of them are valid.
pub(crate) struct Numbers {
    words: Aligned<u64, INDEXED>,
    width: Width,
}

impl Numbers {
    pub(crate) fn new() -> Numbers {
        Numbers {
            words: Aligned::zeroed(),
            width: Width::U64,
        }
    }

    /// Forgets the numbers, and keeps later ones in at least this width.
    pub(crate) fn reset(&mut self, width: Width) {
        self.width = width;
    }

    #[inline(always)]
    pub(crate) fn width(&self) -> Width {
        self.width
    }

    /// The numbers as an array of `N`, which must be the type of their width.
    #[inline(always)]
    pub(crate) fn array<N: Number>(&self) -> &Indexed<N> {
        assert_eq!(self.width, Width::of::<N>());
        cast_slice(&self.words[..])
            .first_chunk()
            .expect("no number is wider than a word")
    }

    #[inline(always)]
    pub(crate) fn array_mut<N: Number>(&mut self) -> &mut Indexed<N> {
        assert_eq!(self.width, Width::of::<N>());
        cast_slice_mut(&mut self.words[..])
            .first_chunk_mut()
            .expect("no number is wider than a word")
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> u64 {
        with_type!(self.width, N => wide(self.array::<N>()[index]))
    }

    /// Passes the numbers in `range` to `visit` as `u64`s, some at a time.
    #[inline(always)]
    pub(crate) fn for_each_slice(&self, range: Range<usize>, mut visit: impl FnMut(&[u64])) {
        if self.width == Width::U64 {
            return visit(&self.words[range]);
        }
        let mut group = [0; GROUP];
        for start in range.clone().step_by(GROUP) {
            let group = &mut group[..GROUP.min(range.end - start)];
            with_type!(self.width, N => convert(&self.array::<N>()[start..], group));
            visit(group);
        }
    }

    /// Sets one of the first `len` numbers, and widens them all if it needs that.
    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, value: u64, len: usize) {
        self.widen(Width::holding(value), len);
        with_type!(self.width, N => self.array_mut()[index] = N::truncate(value));
    }

    /// Widens the first `len` numbers to hold an `N`. Returns whether they now are `N`s.
    #[inline(always)]
    pub(super) fn make_room_for<N: Number>(&mut self, len: usize) -> bool {
        self.widen(Width::of::<N>(), len);
        self.width == Width::of::<N>()
    }

    /// Copies narrower numbers to `index` on.
    #[inline(always)]
    pub(super) fn put<M: Number>(&mut self, index: usize, narrower: &[M]) {
        with_type!(self.width, N => convert(narrower, &mut self.array_mut::<N>()[index..]));
    }

    #[inline(always)]
    fn widen(&mut self, width: Width, len: usize) {
        if width > self.width {
            self.widen_in_place(width, len);
        }
    }

    /// Widens the first `len` numbers. It goes backwards, so that none is overwritten before it is
    /// read.
    #[cold]
    fn widen_in_place(&mut self, width: Width, len: usize) {
        let narrow = std::mem::replace(&mut self.width, width);
        let mut group = [0u64; GROUP];
        for start in (0..len).step_by(GROUP).rev() {
            with_type!(narrow, N => convert(&cast_slice::<_, N>(&self.words[..])[start..], &mut group));
            self.put(start, &group);
        }
    }
}

#[inline(always)]
fn wide(number: impl Number) -> u64 {
    number.into()
}

/// Copies as many numbers as both slices have room for.
#[inline(always)]
fn convert<M: Number, N: Number>(from: &[M], to: &mut [N]) {
    for (&from, to) in from.iter().zip(to) {
        *to = N::truncate(from.into());
    }
}
