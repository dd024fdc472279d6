//! Small primes, from a sieve of which each segment is made when it is first asked about.

use std::sync::OnceLock;

const SEGMENT: usize = 1 << 14;
/// The whole sieve takes a few milliseconds, which bounds what scattered questions can waste.
const SEGMENTS: usize = 256;

/// Whether an odd number above 1 is prime, if it is within the sieve.
#[inline]
pub fn is_odd_prime(n: u64) -> Option<bool> {
    static SIEVE: [OnceLock<Box<[bool]>>; SEGMENTS] = [const { OnceLock::new() }; SEGMENTS];
    let n = usize::try_from(n).ok()?;
    let segment = SIEVE.get(n / SEGMENT)?.get_or_init(|| odd_numbers_from(n - n % SEGMENT));
    Some(segment[n % SEGMENT / 2])
}

fn odd_numbers_from(low: usize) -> Box<[bool]> {
    let mut is_prime = vec![true; SEGMENT / 2];
    let factors = (3..=(low + SEGMENT).isqrt()).step_by(2);
    for factor in factors.filter(|&factor| [3, 5, 7].iter().all(|&small| factor == small || factor % small != 0)) {
        let first = factor * (low.div_ceil(factor).max(factor) | 1);
        is_prime.iter_mut().skip((first - low) / 2).step_by(factor).for_each(|number| *number = false);
    }
    is_prime.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trial_division_at_both_ends() {
        let end = (SEGMENT * SEGMENTS) as u64;
        for n in (3..40_000).step_by(2).chain((end - 20_001..end).step_by(2)) {
            assert_eq!(is_odd_prime(n), Some((2..=n.isqrt()).all(|factor| n % factor != 0)), "{n}");
        }
        assert_eq!(is_odd_prime(end + 1), None);
    }
}
