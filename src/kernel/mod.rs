//! The few operations that have a vector form, and the choice between their implementations.
//!
//! A hot loop is written once, as a [`Task`] that is generic over [`Lanes`]. [`Kernel::run`]
//! compiles it for each instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod copy;
mod join;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use crate::error::UsageError;

/// The bytes that one mask describes, a bit each.
pub(crate) const BLOCK: usize = 64;
/// The numbers that [`Lanes::convert`] takes at a time.
pub(crate) const GROUP: usize = 8;

/// The widest copy of a number. Of its 32 bytes, the last 24 are converted.
pub(crate) const WIDEST: usize = 32;

pub(crate) type Block = [u8; BLOCK];
/// A block, with the bytes before it.
pub(crate) type Window = [u8; WIDEST + BLOCK];

#[derive(Debug, Eq, PartialEq)]
pub(crate) struct Classes {
    pub(crate) digits: u64,
    /// Each CR, and each LF that does not follow one.
    pub(crate) breaks: u64,
    /// Whether any byte is neither an ASCII digit nor an ASCII blank.
    pub(crate) has_others: bool,
}

/// What a kernel provides. In every mask, bit `i` speaks of element `i`.
pub(crate) trait Lanes: Copy {
    /// `before` is the block that starts one byte earlier.
    fn classify(self, block: &Block, before: &Block) -> Classes;

    /// For each bit of `ends`, no two of them adjacent, copies the `WIDTH` bytes before that byte
    /// of the window's block.
    ///
    /// It may fill any of the [`BLOCK`] slots with other bytes of the window. `usual` is a little
    /// over the mean number of ends.
    #[inline(always)]
    fn copy<const WIDTH: usize>(
        self,
        window: &Window,
        ends: &u64,
        usual: usize,
        slots: &mut [[u8; WIDTH]],
    ) {
        copy::one_by_one(window, *ends, usual, slots);
    }

    /// Converts the digits that each text ends with, or the last 24 of them. Returns false if a
    /// number needs more than 64 bits.
    ///
    /// `WIDTH` is 4, 8, 16 or 32. The texts hold only digits, ASCII blanks, `+` and NUL.
    fn convert<const WIDTH: usize>(
        self,
        texts: &[[u8; WIDTH]; GROUP],
        numbers: &mut [u64; GROUP],
    ) -> bool;

    /// Packs the bits of `bits` that `mask` selects into the low end.
    #[inline(always)]
    fn compress(self, mut bits: u64, mask: u64) -> u64 {
        bits &= mask;
        let mut packed = 0;
        while bits != 0 {
            let below = !bits & (bits - 1);
            packed |= 1 << (mask & below).count_ones();
            bits &= bits - 1;
        }
        packed
    }

    /// The numbers that are odd, and those that are not 0.
    #[inline(always)]
    fn odd_and_nonzero(self, numbers: &[u64; 64]) -> (u64, u64) {
        numbers
            .iter()
            .rev()
            .fold((0, 0), |(odd, nonzero), &number| {
                (odd << 1 | number & 1, nonzero << 1 | u64::from(number != 0))
            })
    }
}

/// Work that is compiled once for each kernel.
///
/// Mark `run` and its hot callees `#[inline(always)]`, or they miss the kernel's instructions.
pub(crate) trait Task {
    type Output;

    fn run(self, lanes: impl Lanes) -> Self::Output;
}

/// An instruction set that this CPU can run. Every kernel gives the same results.
///
/// The default is the fastest one. Parse `portable`, `avx2` or `neon` to force one.
///
/// ```
/// let kernel: grundy::Kernel = "portable".parse()?;
/// assert_eq!(kernel.to_string(), "portable");
/// # Ok::<(), grundy::UsageError>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Kernel(Choice);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Choice {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(neon::Neon),
}

impl Kernel {
    /// The kernels that run here, slowest first.
    pub(crate) fn available() -> impl Iterator<Item = Kernel> {
        let choices = [
            Some(Choice::Portable),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Choice::Avx2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            neon::Neon::detect().map(Choice::Neon),
        ];
        choices.into_iter().flatten().map(Kernel)
    }

    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Choice::Portable => task.run(portable::Portable),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(lanes) => lanes.run(task),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Choice::Neon(lanes) => task.run(lanes),
        }
    }

    fn name(self) -> &'static str {
        match self.0 {
            Choice::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Choice::Neon(_) => "neon",
        }
    }
}

impl Default for Kernel {
    fn default() -> Kernel {
        Kernel::available()
            .last()
            .unwrap_or(Kernel(Choice::Portable))
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kernel {
    type Err = UsageError;

    fn from_str(name: &str) -> Result<Kernel, UsageError> {
        let found = Kernel::available().find(|kernel| kernel.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names: Vec<_> = Kernel::available().map(Kernel::name).collect();
            UsageError::new(format!(
                "no kernel {name:?} on this CPU, which has: {}",
                names.join(", ")
            ))
        })
    }
}
