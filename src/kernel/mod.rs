//! The few operations that have a vector form, and the choice between their implementations.
//!
//! A hot loop is written once, as a function that is generic over [`Lanes`]. [`with_lanes`] compiles
//! it for each instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod copy;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

pub(crate) use self::lanes::{
    BLOCK, BLOCK_GROUP, BLOCKS, Block, Classes, Ends, GroupMasks, INDEXED, Indexed, Lanes,
    LineStarts, MAX_DIGITS, MAX_WIDTH, Number, PADDED_PIECE, PIECE, Piece, Scratch, Slots,
};
use crate::error::Error;

/// An instruction set that this CPU can run. Every kernel gives the same results.
///
/// The default is the fastest one. Parse `portable`, `avx2`, `avx512` or `neon` to force one.
///
/// ```
/// let kernel: grundy::Kernel = "portable".parse()?;
/// assert_eq!(kernel.to_string(), "portable");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Kernel(pub(crate) Choice);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Choice {
    Portable(portable::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(neon::Neon),
}

/// Evaluates an expression with a kernel's [`Lanes`], compiled for that kernel's instruction set.
///
/// Mark the hot functions that it calls `#[inline(always)]`, or they miss those instructions.
macro_rules! with_lanes {
    (@on $own:expr, $lanes:pat => $body:expr) => {
        Lanes::run(
            $own,
            #[inline(always)]
            |$lanes| $body,
        )
    };
    ($kernel:expr, $lanes:pat => $body:expr) => {{
        use $crate::kernel::{Choice, Lanes};
        match $kernel.0 {
            Choice::Portable(own) => with_lanes!(@on own, $lanes => $body),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(own) => with_lanes!(@on own, $lanes => $body),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(own) => with_lanes!(@on own, $lanes => $body),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Choice::Neon(own) => with_lanes!(@on own, $lanes => $body),
        }
    }};
}
pub(crate) use with_lanes;

impl Kernel {
    /// The kernels that run here, slowest first.
    pub(crate) fn available() -> impl Iterator<Item = Kernel> {
        let choices = [
            Some(Choice::Portable(portable::Portable)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Choice::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Choice::Avx512),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            neon::Neon::detect().map(Choice::Neon),
        ];
        choices.into_iter().flatten().map(Kernel)
    }

    fn name(self) -> &'static str {
        match self.0 {
            Choice::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(_) => "avx512",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Choice::Neon(_) => "neon",
        }
    }
}

impl Default for Kernel {
    fn default() -> Kernel {
        Kernel::available()
            .last()
            .expect("the portable kernel runs anywhere")
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Kernel, Error> {
        let found = Kernel::available().find(|kernel| kernel.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names: Vec<_> = Kernel::available().map(Kernel::name).collect();
            Error::usage(format!(
                "no kernel {name:?} on this CPU, which has: {}",
                names.join(", ")
            ))
        })
    }
}
