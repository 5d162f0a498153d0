//! Sizes and durations as people type and read them.

use std::str::FromStr;
use std::time::Duration;

/// `512M`, `2G`, `65536kB`, `1.5GiB` or plain bytes. Every unit is a power of 1024, as on judges.
pub(super) fn parse_size(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size above 0, such as 64K, 512M or 2G";
    let lowered = text.to_ascii_lowercase();
    let (number, unit) = lowered.split_at(
        lowered
            .find(|c: char| c.is_ascii_alphabetic())
            .unwrap_or(text.len()),
    );
    let power = match unit {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 1,
        "m" | "mb" | "mib" => 2,
        "g" | "gb" | "gib" => 3,
        "t" | "tb" | "tib" => 4,
        _ => return Err(EXPECTED),
    };
    let bytes = number.trim().parse::<f64>().map_err(|_| EXPECTED)? * 1024f64.powi(power);
    (1.0..u64::MAX as f64)
        .contains(&bytes)
        .then_some(bytes as u64)
        .ok_or(EXPECTED)
}

/// `500ms`, `2s`, `1m`, or plain seconds.
pub(super) fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let plain = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = plain.or_else(|| humantime::parse_duration(text).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a duration above 0, such as 500ms, 2s or 5m")
}

/// A whole number from 1, as a `NonZeroUsize` or a `u64`.
pub(super) fn parse_count<T: FromStr>(text: &str) -> Result<T, &'static str> {
    let is_zero = text.parse() == Ok(0u64);
    text.parse()
        .ok()
        .filter(|_| !is_zero)
        .ok_or("expected a whole number from 1 to 2^64-1")
}

/// `1.50 GiB/s`.
pub(super) fn byte_rate(bytes: u64, time: Duration) -> String {
    format!(
        "{}/s",
        indicatif::BinaryBytes(per_second(bytes, time) as u64)
    )
}

pub(super) fn per_second(amount: u64, time: Duration) -> f64 {
    amount as f64 / time.as_secs_f64().max(1e-9)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        for (text, bytes) in [
            ("7", 7),
            ("65536kB", 64 << 20),
            ("512M", 512 << 20),
            ("1.5GiB", 3 << 29),
            ("2 g", 2 << 30),
        ] {
            assert_eq!(parse_size(text), Ok(bytes));
        }
        for text in ["", "0", "-1", "M", "1X", "1e3", "inf", "99999999999T"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations() {
        for (text, milliseconds) in [
            ("2", 2000),
            ("0.25", 250),
            ("1.5s", 1500),
            ("500ms", 500),
            ("1m", 60_000),
        ] {
            assert_eq!(
                parse_duration(text),
                Ok(Duration::from_millis(milliseconds))
            );
        }
        for text in ["", "0", "-1", "inf", "nan", "soon"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
