//! A backward sweep, in which each successor makes an offer and the state takes the best.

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

    pub(super) fn offer(&mut self, kernel: &Kernel, plan: Backwards, place: Num, cost: Num) -> Flow<()> {
        let (beyond, flip, best) = (self.load(place, 0, 8, ALL), self.get(kernel.tie, ALL), self.get(kernel.best, ALL));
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
        self.guard_that(IntCC::NotEqual, best, ideal, kernel.finish)
    }

    pub(super) fn close_offers(&mut self, kernel: &Kernel, plan: Backwards, size: usize) -> Flow<()> {
        let (best, flip, place) =
            (self.get(kernel.best, ALL), self.get(kernel.tie, ALL), self.rolling_place(kernel.words[0], size));
        let mut has_way = self.compare(IntCC::NotEqual, best, Num::constant(NEVER));
        if plan.sum.is_none() {
            self.guard(std::mem::replace(&mut has_way, ONE), self.failure)?;
        }
        let worth = self.xor(best, flip);
        let worth = self.choose(has_way, worth, best);
        self.store(place, 0, 8, worth);
        Ok(())
    }
}
