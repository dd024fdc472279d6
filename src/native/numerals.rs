//! Ints as strings of digits, and back.

use super::calls::Arguments;
use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::tables::BYTES;
use super::val::{Num, Stored, Val};
use crate::analysis::Interval;
use crate::library::Op;
use crate::types::Type;
use cranelift_codegen::ir::condcodes::IntCC;

/// So many digits cannot overflow.
const SAFE_DIGITS: i64 = 18;
const ROOM: Num = Num::constant(24);
const MINUS: Num = Num::constant('-' as i64);
const DIGIT_ZERO: Num = Num::constant('0' as i64);

impl Compiler<'_> {
    /// `int` of a string, or a string with ints, chars and strings put into it.
    pub fn on_numerals(&mut self, op: Op, args: Arguments) -> Flow<Option<Val>> {
        let string = Type::string();
        let is_plain = |(value, ty): &(&Val, &Type)| {
            !matches!(value, Val::Boxed(_)) && (matches!(ty, Type::Int | Type::Char) || **ty == string)
        };
        match (op, args) {
            _ if !args.iter().all(is_plain) => Ok(None),
            (Op::ToInt, &[(digits, _)]) if self.takes_chances => self.number_of(digits).map(|n| Some(Val::Num(n))),
            (Op::Format, &[(n, Type::Int)]) => self.digits_of(n).map(Some),
            (Op::Format, _) => args
                .iter()
                .try_fold(Val::Items([].into()), |text, &(value, ty)| {
                    let piece = match ty {
                        Type::Int => self.digits_of(value)?,
                        Type::Char => Val::Items([value.clone()].into()),
                        _ => value.clone(),
                    };
                    self.append(text, &string, &piece, &string)
                })
                .map(Some),
            _ => Ok(None),
        }
    }

    fn digits_of(&mut self, value: &Val) -> Flow {
        let n = self.num(value, &Type::Int)?;
        let (size, memory) = (self.arithmetic(Op::Abs, n, n)?.unwrap_or(n), self.allocate(ROOM, 1)?);
        let end = self.plus(memory, ROOM);
        let ([rest, first], [head, after]) = ([size, end].map(|n| self.variable(n)), [(); 2].map(|()| self.block()));
        self.jump(head);
        self.enter(head);
        let (left, next) = (self.get(rest, Interval::new(0, size.range.high.max(1))), self.get(first, Interval::ALL));
        let ((left, digit), place) = (self.divmod(left, Num::constant(10))?, self.minus(next, ONE));
        let digit = self.plus(digit, DIGIT_ZERO);
        self.store(place, 0, 1, digit);
        self.set(rest, left);
        self.set(first, place);
        self.branch(left, head, after);
        self.enter(after);
        let (sign, is_negative) = (self.minus(place, ONE), self.compare(IntCC::SignedLessThan, n, ZERO));
        self.store(sign, 0, 1, MINUS);
        let address = self.minus(place, is_negative);
        let lengths = Interval::new(1, i64::from(size.range.high.max(1).ilog10()) + 2);
        let form = Self::stored_form(Val::Num(Num { register: None, range: BYTES }), lengths, false);
        Ok(Val::Stored(Stored { address, length: self.minus(end, address).within(lengths), ..form }))
    }

    /// Faults at anything but a few digits, after a `-` or not.
    fn number_of(&mut self, digits: &Val) -> Flow<Num> {
        let (list, length) = self.open(digits, &Type::string())?;
        let length = self.expect_in(length, Interval::new(1, SAFE_DIGITS))?;
        let first = self.element(&list, ZERO, &Type::Char).and_then(|first| self.num(&first, &Type::Char))?;
        let is_negative = self.compare(IntCC::Equal, first, MINUS);
        let (count, total) = (self.minus(length, is_negative), self.variable(ZERO));
        let count = self.expect_in(count, Interval::new(1, SAFE_DIGITS))?;
        self.count(count, 0, &mut |this, place| {
            let place = this.plus(place, is_negative).within(Interval::new(0, length.range.high - 1));
            let digit = this.element(&list, place, &Type::Char).and_then(|digit| this.num(&digit, &Type::Char))?;
            let (digit, before) = (this.minus(digit, DIGIT_ZERO), this.get(total, Interval::ALL));
            let (digit, scaled) = (this.expect_in(digit, Interval::new(0, 9))?, this.times(before, Num::constant(10)));
            let after = this.plus(scaled, digit);
            this.set(total, after);
            Ok(())
        })?;
        let total = self.get(total, Interval::new(0, 10i64.pow(count.range.high as u32) - 1));
        let negated = self.minus(ZERO, total);
        Ok(self.choose(is_negative, negated, total))
    }
}
