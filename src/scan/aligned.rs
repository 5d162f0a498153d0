//! A zeroed array on a cache line's boundary, so that no vector in it spans two lines.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

const LINE: usize = 64;

/// An aligned type would do, but the allocator then clears it by hand, and touches every page.
pub(crate) struct Aligned<T, const N: usize> {
    items: Box<[T]>,
    skipped: usize,
}

impl<T: Pod, const N: usize> Aligned<T, N> {
    pub(super) fn zeroed() -> Self {
        let items: Box<[T]> = bytemuck::zeroed_slice_box(N + LINE);
        Aligned {
            skipped: items.as_ptr().align_offset(LINE).min(LINE),
            items,
        }
    }
}

impl<T, const N: usize> Deref for Aligned<T, N> {
    type Target = [T; N];

    #[inline(always)]
    fn deref(&self) -> &[T; N] {
        self.items[self.skipped..]
            .first_chunk()
            .expect("there are items to spare")
    }
}

impl<T, const N: usize> DerefMut for Aligned<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; N] {
        self.items[self.skipped..]
            .first_chunk_mut()
            .expect("there are items to spare")
    }
}
