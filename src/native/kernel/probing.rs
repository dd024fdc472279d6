//! The steps of IDA*, for [`crate::search::probing`].

use super::{ALL, Kernel};
use crate::analysis::Interval;
use crate::library::Op;
use crate::native::compiler::{Compiler, Flow};
use crate::native::instance::Context;
use crate::native::numbers::{ONE, ZERO};
use crate::native::val::Num;
use crate::search::probing::SKETCH;
use crate::search::recursion::SCRAMBLE;
use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::condcodes::IntCC;
use std::mem::offset_of;

impl Compiler<'_> {
    /// Notes the state in the sketch, in the cache and on the path. Goes to `skip` if the cache has it already.
    pub(super) fn enter_probe(&mut self, kernel: &mut Kernel, has_route: bool, skip: Block) -> Flow<()> {
        let (width, key_width) = (kernel.shape.width, kernel.shape.key_width);
        let hash = self.scrambled(&kernel.words[..key_width], Num::constant(SCRAMBLE as i64));
        let (class, rest) =
            (self.right(hash, Num::constant((64 - SKETCH.ilog2()).into())), self.right(hash, Num::constant(20)));
        let (place, negated) = (self.indexed(offset_of!(Context, table), class, 8), self.minus(ZERO, rest));
        let (lowest, seen) = (self.and(rest, negated), self.load(place, 0, 8, ALL));
        let seen = self.or(seen, lowest);
        self.store(place, 0, 8, seen);
        let (mask, bound) = (self.setting(offset_of!(Context, cache_mask)), self.setting(offset_of!(Context, end)));
        let (index, room) = (self.right(hash, Num::constant(40)), self.minus(bound, kernel.spent));
        let index = self.and(index, mask);
        let entry = self.indexed(offset_of!(Context, cache), index, 8 * (key_width + 1));
        let (old, mark) =
            ((0..=key_width).map(|word| self.load(entry, 8 * word, 8, ALL)).collect::<Vec<_>>(), self.plus(room, ONE));
        let has_more = self.compare(
            if has_route { IntCC::SignedLessThanOrEqual } else { IntCC::SignedLessThan },
            old[key_width],
            mark,
        );
        let differs = self.differ(&kernel.words, &old[..key_width]);
        let is_news = self.or(differs, has_more);
        self.guard(is_news, skip)?;
        for (index, &word) in kernel.words[..key_width].iter().chain([&mark]).enumerate() {
            self.store(entry, 8 * index, 8, word);
        }
        let row = self.indexed(offset_of!(Context, table), kernel.note, 8 * (width + 1));
        kernel.parent = (0..key_width).map(|word| self.load(row, 8 * (SKETCH + word), 8, ALL)).collect();
        for (index, &word) in kernel.words.iter().chain([&kernel.spent]).enumerate() {
            self.store(row, 8 * (SKETCH + width + 1 + index), 8, word);
        }
        Ok(())
    }

    /// The row of a successor. Refuses one past the bound, and clears `is_new` for the state before this one.
    pub(super) fn probe_row(
        &mut self,
        kernel: &Kernel,
        words: Vec<Num>,
        cost: Num,
        is_new: &mut Num,
    ) -> Flow<Vec<Num>> {
        let cost = self.expect_in(cost, Interval::new(1, 1 << 61))?;
        let (total, bound) = (self.plus(kernel.spent, cost), self.setting(offset_of!(Context, end)));
        // `Assumed` adds the estimate after every other variable.
        let hidden = kernel.space.variables.last().map_or(0, |variable| variable.slot);
        let estimate = self.num(&self.slots[hidden].clone(), &crate::types::Type::Int)?;
        let (room, best) = (self.minus(bound, total), self.get(kernel.best, ALL));
        let (estimate, (beyond, within)) = (self.extreme(Op::Max, estimate, ZERO), (self.block(), self.block()));
        self.settle()?;
        let is_beyond = self.compare(IntCC::SignedGreaterThan, estimate, room);
        self.branch(is_beyond, beyond, within);
        self.enter(beyond);
        let excess = self.minus(estimate, room);
        let is_least = self.compare(IntCC::UnsignedLessThan, excess, best);
        let least = self.choose(is_least, excess, best);
        self.set(kernel.best, least);
        self.jump(kernel.refusal);
        self.enter(within);
        *is_new = self.differ(&words, &kernel.parent);
        Ok([words, vec![total, self.plus(kernel.note, ONE)]].concat())
    }
}
