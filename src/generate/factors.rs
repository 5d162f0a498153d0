//! Numbers with a chosen factorisation, for games about divisors.
//!
//! A random number seldom has two large prime factors or very many divisors, and those are where a
//! trial division stops too soon, or an array is too short.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use primal_check::miller_rabin;

use crate::random::Random;

/// The numbers that have more divisors than any smaller one, in rising order.
static HIGHLY_COMPOSITE: LazyLock<Vec<u64>> = LazyLock::new(|| {
    // Each entry is a number and the count of its divisors. The records among the products of the
    // first k primes come from the records for k - 1, and 16 primes multiply to more than 2^64.
    let mut records = vec![(1u64, 1)];
    for prime in (2..).filter(|&number| miller_rabin(number)).take(15) {
        for (number, divisors) in records.clone() {
            let multiple = |power: u32| {
                let multiple = number.checked_mul(prime.checked_pow(power)?)?;
                Some((multiple, divisors * (power + 1)))
            };
            records.extend((1..).map_while(multiple));
        }
        records.sort_unstable();
        records.dedup_by(|later, earlier| later.1 <= earlier.1);
    }
    records.into_iter().map(|(number, _)| number).collect()
});

/// Fills a list with primes, their squares, products of two, and highly composite numbers.
///
/// All are near one ceiling, which is the end of `range` or else of any magnitude. They share their
/// large factors, since a prime often matters only where it divides several numbers.
pub(super) fn fill(random: &mut Random, range: RangeInclusive<u64>, numbers: &mut [u64]) {
    let any = random.of_any_size(range.clone());
    let ceiling = random.pick(&[*range.end(), any]).max(4);
    let mut prime_near = |limit: u64| prime_up_to(random.within(limit - limit / 8..=limit));
    let [prime, p, q] = [ceiling, ceiling.isqrt(), ceiling.isqrt()].map(&mut prime_near);
    let composites = HIGHLY_COMPOSITE.partition_point(|&number| number <= ceiling);
    let choices = [prime, p, p * p, p * q, HIGHLY_COMPOSITE[composites - 1]];
    numbers.fill_with(|| random.pick(&choices).clamp(*range.start(), *range.end()));
}

/// The largest prime that is at most `limit`, or else 2.
fn prime_up_to(limit: u64) -> u64 {
    (2..=limit).rfind(|&it| miller_rabin(it)).unwrap_or(2)
}
