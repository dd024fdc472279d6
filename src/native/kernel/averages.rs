//! A backward sweep or a recursion for `expected` or `probability`. A worth is the bits of a float.
//!
//! It rounds just as [`crate::search::chance`] does, and faults at anything that that has to solve or report. Each state's
//! value is a gain divided by a weight, which is 1 unless it is the turn of `CHANCE`.

use super::{ALL, Kernel};
use crate::analysis::Interval;
use crate::native::Mode;
use crate::native::compiler::{Compiler, Flow};
use crate::native::numbers::ZERO;
use crate::native::val::{Num, Val};
use crate::search::Player;
use crate::search::chance::lost;
use crate::types::Type;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};

impl Compiler<'_> {
    fn float(&mut self, n: Num) -> Value {
        match n.known() {
            Some(n) => self.builder.ins().f64const(n as f64),
            None => {
                let register = self.register(n);
                self.builder.ins().fcvt_from_sint(F64, register)
            }
        }
    }

    fn holds(&mut self, test: FloatCC, a: Value, b: Value) -> Num {
        let truth = self.builder.ins().fcmp(test, a, b);
        Num::new(self.builder.ins().uextend(I64, truth), Interval::BIT)
    }

    fn set_average(&mut self, kernel: &Kernel, gain: Value, weight: Value) {
        self.builder.def_var(kernel.gain, gain);
        self.builder.def_var(kernel.weight, weight);
    }

    /// `pays` is given at a goal.
    pub(super) fn open_average(&mut self, kernel: &Kernel, totals: bool, pays: Option<Num>) {
        let gain = self.float(pays.map_or(ZERO, |pays| if totals { pays } else { Num::constant(1) }));
        let weight = self.float(Num::constant(pays.is_some().into()));
        self.set_average(kernel, gain, weight);
    }

    /// Takes account of a move to the state `to`. The kernel's note tells whose turn it is.
    pub(super) fn add_to_average(
        &mut self,
        kernel: &Kernel,
        totals: bool,
        to: &[Num],
        [cost, odds]: [Num; 2],
    ) -> Flow<()> {
        self.settle()?;
        let (odds, key_width) = (self.expect_in(odds, Interval::NATURAL)?, kernel.shape.key_width);
        let leaves = self.differ(&to[..key_width], &kernel.words[..key_width]);
        let mut through = self.value_beyond(kernel, to, leaves)?;
        if totals {
            let cost = self.float(cost);
            through = self.builder.ins().fadd(through, cost);
        }
        let is_drawn = self.compare(IntCC::Equal, kernel.note, Num::constant(Player::Chance as i64));
        let has_odds = self.compare(IntCC::NotEqual, odds, ZERO);
        let (counts, is_chosen) = (self.and(is_drawn, has_odds), self.not(is_drawn));
        self.when(counts, |this| {
            let leaving = this.choose(leaves, odds, ZERO);
            let (odds, leaving) = (this.float(odds), this.float(leaving));
            let (gain, weight) = (this.builder.use_var(kernel.gain), this.builder.use_var(kernel.weight));
            let more = this.builder.ins().fmul(odds, through);
            let (gain, weight) = (this.builder.ins().fadd(gain, more), this.builder.ins().fadd(weight, leaving));
            this.set_average(kernel, gain, weight);
            Ok(())
        })?;
        self.when(is_chosen, |this| this.expect(leaves).and_then(|()| this.choose_among(kernel, through)))
    }

    /// That of a successor, or 0 unless the move `leaves` the state.
    fn value_beyond(&mut self, kernel: &Kernel, to: &[Num], leaves: Num) -> Flow<Value> {
        if let Mode::Back(_, size) = kernel.options.mode {
            let place = self.rolling_place(to[0], size);
            let address = self.register(place);
            return Ok(self.builder.ins().load(F64, MemFlagsData::trusted(), address, 0));
        }
        let worth =
            self.either(leaves, &mut |this| this.worth_by_call(kernel, to).map(Val::Num), &Val::int(0), &Type::Int)?;
        let bits = self.register(worth.leaves()[0]);
        Ok(self.builder.ins().bitcast(F64, MemFlagsData::new(), bits))
    }

    /// Keeps the better of two values for the player, who never chooses one that is infinite.
    fn choose_among(&mut self, kernel: &Kernel, offer: Value) -> Flow<()> {
        let (best, weight) = (self.builder.use_var(kernel.gain), self.builder.use_var(kernel.weight));
        let [zero, one, infinity] = [0.0, 1.0, f64::INFINITY].map(|n| self.builder.ins().f64const(n));
        let (is_first, is_finite) =
            (self.holds(FloatCC::Equal, weight, zero), self.holds(FloatCC::LessThan, offer, infinity));
        let (is_more, is_less) =
            (self.holds(FloatCC::LessThan, best, offer), self.holds(FloatCC::LessThan, offer, best));
        let wants_much = self.compare(IntCC::Equal, kernel.note, Num::constant(Player::Max as i64));
        let is_better = self.choose(wants_much, is_more, is_less);
        let is_better = self.or(is_better, is_first);
        let is_taken = self.and(is_better, is_finite);
        self.when(is_taken, |this| {
            this.set_average(kernel, offer, one);
            Ok(())
        })
    }

    /// Gives the state's worth.
    pub(super) fn close_average(&mut self, kernel: &Kernel, totals: bool) -> Num {
        let (gain, weight) = (self.builder.use_var(kernel.gain), self.builder.use_var(kernel.weight));
        let (mean, zero) = (self.builder.ins().fdiv(gain, weight), self.builder.ins().f64const(0.0));
        let (bits, has_way) =
            (self.builder.ins().bitcast(I64, MemFlagsData::new(), mean), self.holds(FloatCC::LessThan, zero, weight));
        self.choose(has_way, Num::new(bits, ALL), Num::constant(lost(totals).to_bits() as i64))
    }
}
