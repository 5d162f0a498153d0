//! Amounts as people type and read them on the command line.

use std::time::Duration;

use crate::format::units::whole_number;
pub(super) use crate::format::units::{parse_duration, parse_size};

/// Parses a whole number, such as `1000`, `1e9`, `10^6` or `2^31-1`.
pub(super) fn parse_number(text: &str) -> Result<u64, &'static str> {
    whole_number(text).ok_or("expected a whole number from 0 to 2^64-1")
}

/// Parses a [number](parse_number) from 1, as a `NonZeroUsize` or a `u64`.
pub(super) fn parse_count<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    let count = whole_number(text).filter(|&count| count > 0);
    let count = count.and_then(|count| count.to_string().parse().ok());
    count.ok_or("expected a whole number from 1 to 2^64-1")
}

/// Parses a [number](parse_number) from `MIN` to `MAX`.
pub(super) fn parse_within<const MIN: u64, const MAX: u64>(text: &str) -> Result<u64, String> {
    let number = whole_number(text).filter(|number| (MIN..=MAX).contains(number));
    number.ok_or_else(|| format!("expected a whole number from {MIN} to {MAX}"))
}

pub(super) fn per_second(amount: u64, time: Duration) -> f64 {
    amount as f64 / time.as_secs_f64().max(1e-9)
}
