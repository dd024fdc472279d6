//! Functions of ints that are quick enough for a call of the interpreter's library to cost more than they do.

use super::compiler::{Compiler, Flow};
use super::numbers::ZERO;
use super::val::Num;
use crate::analysis::Interval;
use crate::library::{self, Op};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature};

/// Stands for an error.
const FAILS: i64 = i64::MIN;

type Routine = extern "C" fn(i64, i64) -> i64;

extern "C" fn is_prime(n: i64, _: i64) -> i64 {
    library::is_prime(n).into()
}

extern "C" fn isqrt(n: i64, _: i64) -> i64 {
    n.checked_isqrt().unwrap_or(FAILS)
}

extern "C" fn power(base: i64, exponent: i64) -> i64 {
    library::power(base, exponent).unwrap_or(FAILS)
}

impl Compiler<'_> {
    pub fn by_routine(&mut self, op: Op, a: Num, b: Num) -> Flow<Option<Num>> {
        let (routine, range): (Routine, _) = match op {
            Op::IsPrime => return Ok(Some(self.call_routine(is_prime as *const (), [a, ZERO]).within(Interval::BIT))),
            Op::Isqrt => (isqrt, Interval::new(0, a.range.high.max(0).isqrt())),
            Op::Power => (power, Interval::ALL),
            _ => return Ok(None),
        };
        let result = self.call_routine(routine as *const (), [a, b]);
        let is_sound = self.compare(IntCC::NotEqual, result, Num::constant(FAILS));
        self.expect(is_sound).map(|()| Some(result.within(range)))
    }

    /// Calls a C function that takes two words and gives one.
    pub fn call_routine(&mut self, routine: *const (), [a, b]: [Num; 2]) -> Num {
        let [callee, a, b] = [(routine as usize).into(), a, b].map(|n| self.register(n));
        let (call_conv, word) = (self.builder.func.signature.call_conv, AbiParam::new(I64));
        let signature =
            self.builder.import_signature(Signature { params: vec![word; 2], returns: vec![word], call_conv });
        let call = self.builder.ins().call_indirect(signature, callee, &[a, b]);
        Num::new(self.builder.inst_results(call)[0], Interval::ALL)
    }
}
