//! The cells of tables that are filled many at a time. The narrower they are, the more fit in one instruction.

use super::Sum;
use std::ops::{Add, Sub};

pub trait Cell: Copy + Ord + Add<Output = Self> + Sub<Output = Self> + Into<i64> {
    /// Stands for "no way", or for too many ways. Twice it, less one, fits.
    const FAR: i64;
    fn of(n: i64) -> Self;
}

impl Cell for i32 {
    const FAR: i64 = (1 << 30) - 1;
    fn of(n: i64) -> i32 {
        n as i32
    }
}

impl Cell for i64 {
    const FAR: i64 = 1 << 61;
    fn of(n: i64) -> i64 {
        n
    }
}

/// Whether `i32` will do, where no cost or count, and nothing that is added to one, is further from 0 than `largest`.
pub fn is_narrow(sum: Sum, largest: i64) -> bool {
    match sum {
        Sum::Count(modulus @ 1..) if modulus <= <i32 as Cell>::FAR as u64 => true,
        _ => largest < <i32 as Cell>::FAR,
    }
}

/// Evaluates `$work` with `$join` as the function from a cell and its source to its new value. A cost grows by
/// `$adds` on the way, unless it is above `$most`. A count with no modulus stops at [`Cell::FAR`].
macro_rules! joining {
    ($sum:expr, $adds:expr, $most:expr, |$join:ident| $work:expr) => {{
        let (far, adds, most) = (T::of(T::FAR), T::of($adds), T::of($most));
        match $sum {
            Sum::Count(modulus) if (1..=T::FAR as u64).contains(&modulus) => {
                let (zero, modulus) = (T::of(0), T::of(modulus as i64));
                let $join = |old: T, more: T| old + more - if old + more >= modulus { modulus } else { zero };
                $work
            }
            Sum::Count(_) => {
                let $join = |old: T, more: T| (old + more).min(far);
                $work
            }
            _ => {
                let $join = |old: T, from: T| old.min(if from <= most { from + adds } else { far });
                $work
            }
        }
    }};
}
pub(super) use joining;
