//! What DP makes of the paths to a goal.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sum {
    Least,
    Most,
    /// With this modulus, or 0.
    Count(u64),
}

/// Stands for any count that is too large for an int.
pub const TOO_MANY: i64 = -1;

pub fn add_counts(a: i64, b: i64, modulus: u64) -> i64 {
    let sum = (a as u64).saturating_add(b as u64);
    match modulus {
        0 => i64::try_from(sum).unwrap_or(TOO_MANY),
        _ => (if sum >= modulus { sum - modulus } else { sum }) as i64,
    }
}

pub fn multiply_counts(a: i64, b: i64, modulus: u64) -> i64 {
    let product = u128::from(a as u64) * u128::from(b as u64);
    i64::try_from(product.checked_rem(modulus.into()).unwrap_or(product)).unwrap_or(TOO_MANY)
}
