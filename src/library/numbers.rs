//! Arithmetic on ints, chars, floats and positions.

use super::{bad_value, overflow};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::value::Value;

fn int(result: Option<i64>) -> Result<Value> {
    result.map(Value::Int).ok_or_else(overflow)
}

fn float(result: f64) -> Result<Value> {
    if result.is_finite() { Ok(Value::Float(result)) } else { Err(bad_value("the result is not a finite float")) }
}

/// Applies an operator to numbers, or to each part of a position.
pub(super) fn arithmetic(
    a: &Value,
    b: &Value,
    on_ints: fn(i64, i64) -> Option<i64>,
    on_floats: fn(f64, f64) -> f64,
) -> Result<Value> {
    match (a, b) {
        (Value::Int(_), Value::Int(_)) | (Value::Char(_), Value::Char(_)) => int(on_ints(a.int(), b.int())),
        (Value::Float(a), Value::Float(b)) => float(on_floats(*a, *b)),
        (Value::Tuple(parts), _) | (_, Value::Tuple(parts)) => {
            let part = |value: &Value, index: usize| value.scalar().unwrap_or_else(|| value.fields()[index].int());
            let results = (0..parts.len()).map(|index| on_ints(part(a, index), part(b, index)));
            let mut fits = true;
            let tuple = results
                .inspect(|result| fits &= result.is_some())
                .map(|result| Value::Int(result.unwrap_or(0)))
                .collect();
            if fits { Ok(Value::Tuple(tuple)) } else { Err(overflow()) }
        }
        _ => {
            let code = on_ints(a.int(), b.int()).and_then(|code| u32::try_from(code).ok());
            code.and_then(char::from_u32).map(Value::Char).ok_or_else(|| bad_value("the result is not a character"))
        }
    }
}

pub fn add(a: &mut [Value]) -> Result<Value> {
    arithmetic(&a[0], &a[1], i64::checked_add, |x, y| x + y)
}

pub fn subtract(a: &mut [Value]) -> Result<Value> {
    arithmetic(&a[0], &a[1], i64::checked_sub, |x, y| x - y)
}

pub fn multiply(a: &mut [Value]) -> Result<Value> {
    arithmetic(&a[0], &a[1], i64::checked_mul, |x, y| x * y)
}

pub fn negate(a: &mut [Value]) -> Result<Value> {
    arithmetic(&a[0], &a[0], |n, _| n.checked_neg(), |x, _| -x)
}

pub fn abs(a: &mut [Value]) -> Result<Value> {
    arithmetic(&a[0], &a[0], |n, _| n.checked_abs(), |x, _| x.abs())
}

fn divisor(value: &Value) -> Result<&Value> {
    if matches!(value, Value::Int(0) | Value::Float(0.0)) {
        return Err(Diagnostic::new(Code::DivisionByZero, "division by zero")
            .help("test the divisor first, with `if` or `require`"));
    }
    Ok(value)
}

pub fn floor_div(a: i64, b: i64) -> Option<i64> {
    a.checked_div(b).map(|quotient| quotient - i64::from(a % b != 0 && (a < 0) != (b < 0)))
}

pub fn floor_mod(a: i64, b: i64) -> Option<i64> {
    let remainder = (b != 0).then(|| a.wrapping_rem(b))?;
    Some(if remainder != 0 && (remainder < 0) != (b < 0) { remainder + b } else { remainder })
}

pub fn divide(a: &mut [Value]) -> Result<Value> {
    arithmetic(&a[0], divisor(&a[1])?, floor_div, |x, y| x / y)
}

pub fn modulo(a: &mut [Value]) -> Result<Value> {
    int(floor_mod(a[0].int(), divisor(&a[1])?.int()))
}

pub fn ceil_div(a: &mut [Value]) -> Result<Value> {
    let (n, d) = (a[0].int(), divisor(&a[1])?.int());
    int(floor_div(n, d).map(|quotient| quotient + i64::from(n % d != 0)))
}

pub fn power(base: i64, exponent: i64) -> Option<i64> {
    // Past 64, only the exponent's parity can matter.
    base.checked_pow(u32::try_from(if exponent > 64 { 64 + exponent % 2 } else { exponent }).ok()?)
}

pub fn raise(a: &mut [Value]) -> Result<Value> {
    if matches!(a[1], Value::Int(..0)) {
        return Err(
            bad_value("an int cannot be raised to a negative power").help("divide by the positive power instead")
        );
    }
    arithmetic(&a[0], &a[1], power, f64::powf)
}

fn shift_count(value: &Value) -> Result<u32> {
    u32::try_from(value.int().min(64))
        .map_err(|_| bad_value("cannot shift by a negative number of bits").help("shift the other way instead"))
}

pub fn shift_left(a: &mut [Value]) -> Result<Value> {
    int(i64::try_from(i128::from(a[0].int()) << shift_count(&a[1])?).ok())
}

pub fn shift_right(a: &mut [Value]) -> Result<Value> {
    Ok(Value::Int(a[0].int() >> shift_count(&a[1])?.min(63)))
}

pub fn isqrt(a: &mut [Value]) -> Result<Value> {
    a[0].int().checked_isqrt().map(Value::Int).ok_or_else(|| bad_value("a negative number has no square root"))
}

pub fn common_divisor(mut x: u64, mut y: u64) -> u64 {
    while y != 0 {
        (x, y) = (y, x % y);
    }
    x
}

pub fn gcd(a: &mut [Value]) -> Result<Value> {
    int(i64::try_from(common_divisor(a[0].int().unsigned_abs(), a[1].int().unsigned_abs())).ok())
}

pub fn lcm(a: &mut [Value]) -> Result<Value> {
    let (x, y) = (a[0].int().unsigned_abs(), a[1].int().unsigned_abs());
    let multiple = (x / common_divisor(x, y).max(1)).checked_mul(y);
    int(multiple.and_then(|multiple| i64::try_from(multiple).ok()))
}

/// Miller–Rabin, with witnesses that are known to decide every number of the size.
pub fn is_prime(n: i64) -> bool {
    const WITNESSES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if n < 3 || n % 2 == 0 {
        return n == 2;
    }
    let n = n as u64;
    if let Some(is_prime) = super::sieve::is_odd_prime(n) {
        return is_prime;
    }
    if WITNESSES.iter().any(|&prime| n.is_multiple_of(prime)) {
        return false;
    }
    let times =
        |a: u64, b: u64| if n >> 32 == 0 { a * b % n } else { (u128::from(a) * u128::from(b) % u128::from(n)) as u64 };
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    let needed = if n < 3_215_031_751 { 4 } else { 12 };
    WITNESSES[..needed].iter().all(|&witness| {
        let raised = (0..=odd.ilog2())
            .rev()
            .fold(1, |x, bit| if odd >> bit & 1 == 1 { times(times(x, x), witness) } else { times(x, x) });
        raised == 1
            || std::iter::successors(Some(raised), |&x| Some(times(x, x))).take(twos as usize).any(|x| x == n - 1)
    })
}
