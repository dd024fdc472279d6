//! A backward sweep or a recursion, in which each successor makes an offer and the state takes the best, or their sum.

use super::{ALL, Kernel};
use crate::analysis::Interval;
use crate::library::Op;
use crate::native::compiler::{Compiler, Flow};
use crate::native::numbers::{ONE, ZERO};
use crate::native::val::Num;
use crate::search::NEVER;
use crate::search::Sum;
use crate::search::dense::Backwards;
use cranelift_codegen::ir::condcodes::IntCC;

impl Compiler<'_> {
    /// `best` holds the best offer so far, with its cost's bits flipped by `tie` if much is wanted.
    pub(super) fn open_offers(&mut self, kernel: &Kernel, plan: Backwards, turn: Num, pays: Option<Num>) -> Flow<()> {
        if let Some(Sum::Count(_)) = plan.sum {
            self.set(kernel.best, Num::constant(pays.is_some().into()));
            return Ok(());
        }
        let wants_much = plan
            .sum
            .map_or_else(|| self.expect_in(turn, Interval::BIT), |sum| Ok(Num::constant((sum == Sum::Most).into())))?;
        let flip = self.times(wants_much, Num::constant(-1 << plan.shift()));
        let first = match pays {
            Some(pays) => {
                self.checked(Op::Multiply, pays, Num::constant(1 << plan.shift())).map(|pays| self.xor(pays, flip))?
            }
            None => Num::constant(NEVER),
        };
        self.set(kernel.tie, flip);
        self.set(kernel.best, first);
        Ok(())
    }

    pub(super) fn offer(&mut self, kernel: &Kernel, plan: Backwards, beyond: Num, cost: Num) -> Flow<()> {
        let best = self.get(kernel.best, ALL);
        if let Some(Sum::Count(modulus)) = plan.sum {
            return self.add_count(best, beyond, modulus).map(|count| self.set(kernel.best, count));
        }
        let flip = self.get(kernel.tie, ALL);
        let has_way =
            if plan.sum.is_some() { self.compare(IntCC::NotEqual, beyond, Num::constant(NEVER)) } else { ONE };
        let cost = self.checked(Op::Multiply, cost, Num::constant(1 << plan.shift()))?;
        let (step, beyond) =
            (self.plus(cost, Num::constant(plan.has_route.into())), self.choose(has_way, beyond, ZERO));
        let total = self.checked(Op::Add, step, beyond)?;
        let (total, counts) = (self.xor(total, flip), self.and(self.alive(), has_way));
        let better = self.extreme(Op::Min, best, total);
        let best = self.choose(counts, better, best);
        self.set(kernel.best, best);
        let Some([least, most]) = plan.extremes else { return Ok(()) };
        let ideal = self.choose(flip, Num::constant(!most), Num::constant(least));
        self.guard_that(IntCC::SignedGreaterThan, best, ideal, kernel.finish)
    }

    /// Gives the state's worth.
    pub(super) fn close_offers(&mut self, kernel: &Kernel, plan: Backwards) -> Flow<Num> {
        let best = self.get(kernel.best, ALL);
        if let Some(Sum::Count(_)) = plan.sum {
            return Ok(best);
        }
        let flip = self.get(kernel.tie, ALL);
        let mut has_way = self.compare(IntCC::NotEqual, best, Num::constant(NEVER));
        if plan.sum.is_none() {
            self.guard(std::mem::replace(&mut has_way, ONE), self.failure)?;
        }
        let worth = self.xor(best, flip);
        Ok(self.choose(has_way, worth, best))
    }
}
