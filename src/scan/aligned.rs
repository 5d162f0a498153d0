//! A zeroed array on a cache line's boundary, so that no vector in it spans two lines.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

const LINE: usize = 64;

/// An aligned type would do, but the allocator then clears it by hand, and touches every page.
pub(crate) struct Aligned<T, const N: usize> {
    bytes: Box<[u8]>,
    skipped: usize,
    items: PhantomData<T>,
}

impl<T: Pod, const N: usize> Aligned<T, N> {
    pub(crate) fn zeroed() -> Self {
        let bytes: Box<[u8]> = vec![0; size_of::<[T; N]>() + LINE].into();
        Aligned {
            skipped: bytes.as_ptr().addr().wrapping_neg() % LINE,
            bytes,
            items: PhantomData,
        }
    }
}

impl<T: Pod, const N: usize> Deref for Aligned<T, N> {
    type Target = [T; N];

    #[inline(always)]
    fn deref(&self) -> &[T; N] {
        bytemuck::from_bytes(&self.bytes[self.skipped..][..size_of::<[T; N]>()])
    }
}

impl<T: Pod, const N: usize> DerefMut for Aligned<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; N] {
        bytemuck::from_bytes_mut(&mut self.bytes[self.skipped..][..size_of::<[T; N]>()])
    }
}
