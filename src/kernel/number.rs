//! The integer types in which numbers are kept.

use std::fmt::Debug;
use std::ops::{BitOr, BitXor};

use bytemuck::Pod;

/// `u8`, `u16`, `u32` or `u64`. The narrower the type, the more numbers fit a vector.
pub(crate) trait Number:
    Pod + Debug + Ord + Into<u64> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const MAX: Self;

    /// Keeps the low bits.
    fn truncate(value: u64) -> Self;
}

macro_rules! impl_number {
    ($($type:ty),*) => {$(
        impl Number for $type {
            const MAX: Self = <$type>::MAX;

            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as $type
            }
        }
    )*};
}

impl_number!(u8, u16, u32, u64);
