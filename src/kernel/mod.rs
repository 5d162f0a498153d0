//! The few operations that have a vector form, and the choice between their implementations.
//!
//! A hot loop is written once, as a [`Task`] that is generic over [`Lanes`]. [`Kernel::run`]
//! compiles it for each instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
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
/// The most digits that [`Lanes::parse`] reads, and so how far it may look behind a block.
pub(crate) const LOOK_BEHIND: usize = 24;

pub(crate) type Block = [u8; BLOCK];
/// A block with the bytes before it.
pub(crate) type Window = [u8; LOOK_BEHIND + BLOCK];

/// What a kernel provides. In every mask, bit `i` speaks of element `i`.
pub(crate) trait Lanes: Copy {
    /// The ASCII digits of `block`.
    fn digits(self, block: &Block) -> u64;

    /// The bytes of `block` that equal `byte`.
    fn matches(self, block: &Block, byte: u8) -> u64;

    /// Converts the numbers that end just before four offsets of the window's block.
    ///
    /// Reads the last `8 * WORDS` digits of each. The window may hold only digits, ASCII blanks,
    /// `+` and NUL. An offset of [`BLOCK`] is an unused lane, whose value means nothing. Returns `None` if a
    /// number needs more than 64 bits.
    fn parse<const WORDS: usize>(self, window: &Window, ends: [usize; 4]) -> Option<[u64; 4]>;

    /// Packs the bits of `bits` that `mask` selects into the low end. `bits` lies within `mask`.
    #[inline(always)]
    fn compress(self, mut bits: u64, mask: u64) -> u64 {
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

/// The `N` bytes that end `back` bytes before offset `end` of the window's block.
#[inline(always)]
fn bytes_before<const N: usize>(window: &Window, end: usize, back: usize) -> [u8; N] {
    let end = LOOK_BEHIND + end - back;
    window[end - N..end]
        .try_into()
        .expect("the range is N long")
}
