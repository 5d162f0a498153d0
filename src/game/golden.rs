//! Exact arithmetic with the golden ratio φ, for which φ² = φ + 1.

/// 2^64 / φ, rounded down.
const INVERSE: u128 = 0x9E37_79B9_7F4A_7C15;

/// Whether `x <= y / φ`. Only 0 and 0 are in that ratio exactly.
#[inline]
pub(super) fn is_within_inverse(x: u64, y: u64) -> bool {
    let (x, y) = (u128::from(x), u128::from(y));
    // That is x (x + y) <= y², in a form that cannot overflow.
    (x <= y) & (x * x <= y * y.saturating_sub(x))
}

/// `y / φ`, rounded down.
#[inline]
pub(super) fn over_phi(y: u64) -> u64 {
    let estimate = ((u128::from(y) * INVERSE) >> 64) as u64;
    estimate + u64::from(is_within_inverse(estimate + 1, y))
}
