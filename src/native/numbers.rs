//! Arithmetic. Every result carries its interval, and a check is emitted only where that cannot rule a fault out.

use super::compiler::{Compiler, Flow};
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::library::Op;
use crate::types::Type;
use crate::value::Value;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};

pub const ZERO: Num = Num::constant(0);
pub const ONE: Num = Num::constant(1);

pub fn range_of(ty: &Type) -> Interval {
    match ty.present() {
        Type::Bool => Interval::BIT,
        Type::Char => Interval::new(0, char::MAX as i64),
        _ => Interval::ALL,
    }
}

pub fn condition(op: Op) -> Option<IntCC> {
    Some(match op {
        Op::Equal => IntCC::Equal,
        Op::NotEqual => IntCC::NotEqual,
        Op::Less => IntCC::SignedLessThan,
        Op::AtMost => IntCC::SignedLessThanOrEqual,
        Op::Greater => IntCC::SignedGreaterThan,
        Op::AtLeast => IntCC::SignedGreaterThanOrEqual,
        _ => return None,
    })
}

fn always(test: IntCC, a: Interval, b: Interval) -> bool {
    let natural = a.low >= 0 && b.low >= 0;
    match test {
        IntCC::Equal => a == b && a.single().is_some(),
        IntCC::NotEqual => a.meet(b).is_none(),
        IntCC::SignedLessThan => a.high < b.low,
        IntCC::SignedLessThanOrEqual => a.high <= b.low,
        IntCC::UnsignedLessThan => natural && a.high < b.low,
        IntCC::UnsignedLessThanOrEqual => {
            (natural && a.high <= b.low) || (a.low >= 0 && b.high < 0) || a == Interval::point(0)
        }
        _ => always(test.swap_args(), b, a),
    }
}

impl Compiler<'_> {
    fn emit(
        &mut self,
        a: Num,
        b: Num,
        range: Interval,
        make: impl FnOnce(&mut Self, ir::Value, ir::Value) -> ir::Value,
    ) -> Num {
        if let Some(n) = range.single() {
            return Num::constant(n);
        }
        let (a, b) = (self.register(a), self.register(b));
        Num::new(make(self, a, b), range)
    }

    fn wrapping(a: Num, b: Num, f: fn(i128, i128) -> i128) -> Interval {
        match (a.known().zip(b.known()), a.range.corners(b.range, f)) {
            (Some((a, b)), _) => Interval::point(f(a.into(), b.into()) as i64),
            (_, (range, true)) => range,
            _ => Interval::ALL,
        }
    }

    /// This and the next few wrap round.
    pub fn plus(&mut self, a: Num, b: Num) -> Num {
        match (a, b) {
            (ZERO, other) | (other, ZERO) => other,
            _ => self.emit(a, b, Self::wrapping(a, b, |x, y| x + y), |this, a, b| this.builder.ins().iadd(a, b)),
        }
    }

    pub fn minus(&mut self, a: Num, b: Num) -> Num {
        if b == ZERO {
            a
        } else {
            self.emit(a, b, Self::wrapping(a, b, |x, y| x - y), |this, a, b| this.builder.ins().isub(a, b))
        }
    }

    pub fn times(&mut self, a: Num, b: Num) -> Num {
        if b == ONE {
            a
        } else {
            self.emit(a, b, Self::wrapping(a, b, |x, y| x * y), |this, a, b| this.builder.ins().imul(a, b))
        }
    }

    fn bitwise(op: Op, a: Num, b: Num, f: fn(i64, i64) -> i64) -> Interval {
        a.known().zip(b.known()).map_or_else(|| a.range.apply(op, b.range), |(a, b)| Interval::point(f(a, b)))
    }

    pub fn and(&mut self, a: Num, b: Num) -> Num {
        let keeps = |mask: Num, n: Num| {
            mask.known().is_some_and(|mask| {
                mask == -1 || (mask & mask.wrapping_add(1) == 0 && Interval::new(0, mask).covers(n.range))
            })
        };
        match () {
            _ if keeps(b, a) => a,
            _ if keeps(a, b) => b,
            _ => self
                .emit(a, b, Self::bitwise(Op::BitAnd, a, b, |x, y| x & y), |this, a, b| this.builder.ins().band(a, b)),
        }
    }

    pub fn or(&mut self, a: Num, b: Num) -> Num {
        match (a, b) {
            (ZERO, other) | (other, ZERO) => other,
            (ONE, other) | (other, ONE) if other.range == Interval::BIT => ONE,
            _ => {
                self.emit(a, b, Self::bitwise(Op::BitOr, a, b, |x, y| x | y), |this, a, b| this.builder.ins().bor(a, b))
            }
        }
    }

    pub fn xor(&mut self, a: Num, b: Num) -> Num {
        if b == ZERO {
            a
        } else {
            self.emit(a, b, Self::bitwise(Op::BitXor, a, b, |x, y| x ^ y), |this, a, b| this.builder.ins().bxor(a, b))
        }
    }

    pub fn and_not(&mut self, a: Num, b: Num) -> Num {
        let flipped = self.xor(b, Num::constant(-1));
        self.and(a, flipped)
    }

    pub fn not(&mut self, truth: Num) -> Num {
        self.compare(IntCC::Equal, truth, ZERO)
    }

    /// The count is taken modulo 64, here and in the next.
    pub fn left(&mut self, a: Num, count: Num) -> Num {
        let is_plain = Interval::new(0, 63).covers(count.range);
        let range = if is_plain || a == ZERO {
            Self::wrapping(a, count.within(Interval::new(0, 63)), |x, y| x << y)
        } else {
            Interval::ALL
        };
        if count == ZERO { a } else { self.emit(a, count, range, |this, a, b| this.builder.ins().ishl(a, b)) }
    }

    /// Shifts zeros in.
    pub fn right(&mut self, a: Num, count: Num) -> Num {
        let range = match (a.known(), count.known()) {
            (_, Some(0)) => return a,
            (Some(a), Some(count)) => Interval::point((a as u64).wrapping_shr(count as u32) as i64),
            (_, Some(count @ 1..64)) if a.range.low >= 0 => Interval::new(a.range.low >> count, a.range.high >> count),
            (_, Some(count @ 1..64)) => Interval::new(0, (u64::MAX >> count) as i64),
            _ if a.range.low >= 0 => Interval::new(0, a.range.high),
            _ => Interval::ALL,
        };
        self.emit(a, count, range, |this, a, b| this.builder.ins().ushr(a, b))
    }

    /// The `bits` bits of `word` from bit `at`.
    pub fn extract(&mut self, word: Num, at: Num, bits: usize) -> Num {
        let shifted = self.right(word, at);
        self.and(shifted, Num::constant(crate::layout::Field { at: 0, bits }.mask() as i64))
    }

    pub fn popcount(&mut self, a: Num) -> Num {
        let most = 64 - if a.range.low < 0 { 0 } else { a.range.high.leading_zeros() };
        let range = a.known().map_or(Interval::new(0, most.into()), |n| Interval::point(n.count_ones().into()));
        self.emit(a, a, range, |this, a, _| this.builder.ins().popcnt(a))
    }

    pub fn lowest_bit(&mut self, a: Num) -> Num {
        self.emit(a, a, Interval::new(0, 63), |this, a, _| this.builder.ins().ctz(a))
    }

    pub fn highest_bit(&mut self, a: Num) -> Num {
        let above = self.emit(a, a, Interval::new(0, 63), |this, a, _| this.builder.ins().clz(a));
        self.minus(Num::constant(63), above)
    }

    pub fn compare(&mut self, test: IntCC, a: Num, b: Num) -> Num {
        match () {
            _ if always(test, a.range, b.range) => ONE,
            _ if always(test.complement(), a.range, b.range) => ZERO,
            _ if test == IntCC::NotEqual && b == ZERO && a.range == Interval::BIT => a,
            _ => self.emit(a, b, Interval::BIT, |this, a, b| {
                let truth = this.builder.ins().icmp(test, a, b);
                this.builder.ins().uextend(I64, truth)
            }),
        }
    }

    pub fn choose(&mut self, condition: Num, yes: Num, no: Num) -> Num {
        match condition.known() {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None if condition.range == Interval::BIT && no == ZERO && yes.range.low >= 0 && yes.range.high == 1 => {
                self.and(condition, yes)
            }
            None if condition.range == Interval::BIT && yes == ONE && no.range == Interval::BIT => {
                self.or(condition, no)
            }
            None => {
                let condition = self.register(condition);
                self.emit(yes, no, yes.range.hull(no.range), |this, a, b| this.builder.ins().select(condition, a, b))
            }
        }
    }

    pub fn extreme(&mut self, op: Op, a: Num, b: Num) -> Num {
        let takes_b = self.compare(if op == Op::Min { IntCC::SignedLessThan } else { IntCC::SignedGreaterThan }, b, a);
        self.choose(takes_b, b, a).within(a.range.apply(op, b.range))
    }

    /// Whether `n` lies in `range`.
    pub fn lies_in(&mut self, n: Num, range: Interval) -> Num {
        if range.covers(n.range) || range.meet(n.range).is_none() {
            return Num::constant(range.covers(n.range).into());
        }
        let distance = self.minus(n, Num::constant(range.low));
        self.compare(IntCC::UnsignedLessThanOrEqual, distance, Num::constant(range.high.wrapping_sub(range.low)))
    }

    pub fn expect_in(&mut self, n: Num, range: Interval) -> Flow<Num> {
        let is_inside = self.lies_in(n, range);
        self.expect(is_inside).map(|()| n.within(range))
    }

    /// `+`, `-` or `*`, with a fault on overflow.
    pub fn checked(&mut self, op: Op, a: Num, b: Num) -> Flow<Num> {
        let (range, fits) = a.range.corners(b.range, |x, y| match op {
            Op::Add => x + y,
            Op::Subtract => x - y,
            _ => x * y,
        });
        if fits {
            return Ok(match op {
                Op::Add => self.plus(a, b),
                Op::Subtract => self.minus(a, b),
                _ => self.times(a, b),
            });
        }
        let (a, b, next) = (self.register(a), self.register(b), self.block());
        let (result, overflows) = match op {
            Op::Add => self.builder.ins().sadd_overflow(a, b),
            Op::Subtract => self.builder.ins().ssub_overflow(a, b),
            _ => self.builder.ins().smul_overflow(a, b),
        };
        let fault = self.fault();
        self.builder.ins().brif(overflows, fault, &[], next, &[]);
        self.enter(next);
        Ok(Num::new(result, range))
    }

    /// The quotient rounded down, and the remainder.
    pub fn divmod(&mut self, a: Num, b: Num) -> Flow<(Num, Num)> {
        let b = self.expect_in(b, Interval::new(1, i64::MAX))?;
        let range = a.range.apply(Op::Divide, b.range);
        let quotient = match b.known() {
            Some(d) if d.count_ones() == 1 => {
                self.emit(a, Num::constant(d.ilog2().into()), range, |this, a, b| this.builder.ins().sshr(a, b))
            }
            Some(d @ ..0x8000_0000) if Interval::new(0, i32::MAX.into()).covers(a.range) => {
                let shift = 32 + d.ilog2();
                let product = self.times(a, Num::constant((1u64 << shift).div_ceil(d as u64) as i64));
                self.right(product, Num::constant(shift.into())).within(range)
            }
            _ => {
                // The floor of a negative quotient is the complement of the quotient of the complement.
                let sign = if a.range.low >= 0 {
                    ZERO
                } else {
                    self.emit(a, Num::constant(63), Interval::new(-1, 0), |this, a, b| this.builder.ins().sshr(a, b))
                };
                let (natural, divisor) = (self.xor(a, sign), b.known());
                let is_short = [a, b].iter().all(|n| Interval::new(-(1 << 32), u32::MAX.into()).covers(n.range));
                let quotient = self.emit(natural, b, Interval::NATURAL, |this, a, b| {
                    // Cranelift would do the same, but would not then move it out of a loop.
                    if let Some(d) = divisor {
                        let factor =
                            this.builder.ins().iconst(I64, (1u128 << (64 + d.ilog2())).div_ceil(d as u128) as i64);
                        let high = this.builder.ins().umulhi(a, factor);
                        let shift = this.builder.ins().iconst(I64, i64::from(d.ilog2()));
                        return this.builder.ins().ushr(high, shift);
                    }
                    if !is_short {
                        return this.builder.ins().udiv(a, b);
                    }
                    // Many processors divide 32 bits several times as fast.
                    let [a, b] = [a, b].map(|n| this.builder.ins().ireduce(ir::types::I32, n));
                    let quotient = this.builder.ins().udiv(a, b);
                    this.builder.ins().uextend(I64, quotient)
                });
                self.xor(quotient, sign).within(range)
            }
        };
        let remainder = match b.known() {
            Some(d) if d.count_ones() == 1 => self.and(a, Num::constant(d - 1)),
            _ => {
                let whole = self.times(quotient, b);
                self.minus(a, whole)
            }
        };
        Ok((quotient, remainder.within(a.range.apply(Op::Modulo, b.range))))
    }

    /// [`Compiler::divmod`] of a small natural number, by the reciprocal of a divisor that only changes between questions.
    pub fn divided_by_input(&mut self, a: Num, divisor: &Val) -> Flow<Option<(Num, Num)>> {
        let (&Val::Static(id), true) = (divisor, Interval::new(0, u32::MAX.into()).covers(a.range)) else {
            return Ok(None);
        };
        let reciprocal = self.statics.guess("reciprocal", id, |from| {
            let divisor = from[0].scalar().filter(|divisor| (1..1 << 31).contains(divisor))?;
            Some(Value::Int((1u64 << 63).div_ceil(divisor as u64) as i64))
        });
        let Some(reciprocal) = reciprocal else { return Ok(None) };
        let b = self.num(divisor, &Type::Int)?.within(Interval::new(1, i32::MAX.into()));
        let (doubled, reciprocal) = (self.plus(a, a), self.static_word(reciprocal, 0, Interval::ALL));
        let range = a.range.apply(Op::Divide, b.range);
        let quotient = self.emit(doubled, reciprocal, range, |this, a, b| this.builder.ins().umulhi(a, b));
        let whole = self.times(quotient, b);
        Ok(Some((quotient, self.minus(a, whole).within(a.range.apply(Op::Modulo, b.range)))))
    }

    /// An operator on scalars, if it has a native form. A unary one ignores `b`.
    pub fn arithmetic(&mut self, op: Op, a: Num, b: Num) -> Flow<Option<Num>> {
        Ok(Some(match op {
            _ if let Some(test) = condition(op) => self.compare(test, a, b),
            Op::Add | Op::Subtract | Op::Multiply => self.checked(op, a, b)?,
            Op::Negate => self.checked(Op::Subtract, ZERO, a)?,
            Op::Divide | Op::Modulo | Op::CeilDiv if b.range.high < 1 => return Ok(None),
            Op::Divide => self.divmod(a, b)?.0,
            Op::Modulo => self.divmod(a, b)?.1,
            Op::CeilDiv => {
                let (quotient, remainder) = self.divmod(a, b)?;
                let is_inexact = self.compare(IntCC::NotEqual, remainder, ZERO);
                self.plus(quotient, is_inexact)
            }
            Op::BitAnd => self.and(a, b),
            Op::BitOr => self.or(a, b),
            Op::BitXor => self.xor(a, b),
            Op::Complement => self.minus(Num::constant(-1), a),
            Op::Not => self.not(a),
            Op::ToInt => a,
            Op::Popcount => self.popcount(a),
            Op::Min | Op::Max => self.extreme(op, a, b),
            Op::Abs => {
                let negated = self.checked(Op::Subtract, ZERO, a)?;
                self.extreme(Op::Max, a, negated).within(a.range.apply(op, a.range))
            }
            Op::Sign => {
                let (above, below) =
                    (self.compare(IntCC::SignedGreaterThan, a, ZERO), self.compare(IntCC::SignedLessThan, a, ZERO));
                self.minus(above, below)
            }
            Op::ShiftLeft => {
                let count = self.expect_in(b, Interval::new(0, 62))?;
                let factor = self.left(ONE, count);
                if a == ONE { factor } else { self.checked(Op::Multiply, a, factor)? }
            }
            Op::ShiftRight => {
                let count = self.expect_in(b, Interval::new(0, 63))?;
                self.emit(a, count, a.range.apply(op, count.range), |this, a, b| this.builder.ins().sshr(a, b))
            }
            Op::Power if a == Num::constant(2) => return self.arithmetic(Op::ShiftLeft, ONE, b),
            Op::Power if let Some(exponent @ 0..8) = b.known() => {
                (0..exponent).try_fold(ONE, |power, _| self.checked(Op::Multiply, power, a))?
            }
            _ => return Ok(None),
        }))
    }
}
