//! How a sweep passes over the keys that are not reached.

use super::{ALL, Kernel};
use crate::analysis::Interval;
use crate::native::Mode;
use crate::native::compiler::{Compiler, Flow};
use crate::native::instance::Context;
use crate::native::numbers::{ONE, ZERO};
use crate::native::val::Num;
use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::condcodes::IntCC;
use std::mem::offset_of;

impl Compiler<'_> {
    /// Goes on if the bit at `index`, of `size`, is set. Otherwise moves `next` past some that are clear, and goes to
    /// `head`. Gives the bit's word and the place of that.
    pub(super) fn skip_clear_bits(
        &mut self,
        kernel: &Kernel,
        index: Num,
        size: usize,
        head: Block,
    ) -> Flow<(Num, Num)> {
        const LINE: usize = 512;
        let ((place, word), [set, clear, empty]) = (self.bit_word(index), [(); 3].map(|()| self.block()));
        let (is_set, next) = (self.extract(word, index, 1), self.get(kernel.next, Interval::NATURAL));
        let goes_back = matches!(kernel.options.mode, Mode::Back(..));
        self.branch_unless(is_set, clear, set);
        self.enter(clear);
        let above = self.xor(index, Num::constant(63));
        let ahead = if goes_back { self.left(word, above) } else { self.right(word, index) };
        self.guard(ahead, empty)?;
        let gap = if goes_back { self.highest_bit(ahead) } else { self.lowest_bit(ahead) };
        let gap = self.xor(gap, Num::constant(if goes_back { 63 } else { 0 }));
        let found = self.plus(next, gap);
        self.set(kernel.next, found);
        self.jump(head);
        self.enter(empty);
        let passed = self.or(next, Num::constant(63));
        let after = self.plus(passed, ONE);
        self.set(kernel.next, after);
        if size >= LINE {
            let along = self.and(next, (LINE - 1).into());
            self.guard_that(IntCC::Equal, along, ZERO, head)?;
            let words: Vec<Num> = {
                let line = self.minus(place, (if goes_back { LINE / 8 - 8 } else { 0 }).into());
                (0..LINE / 64).map(|word| self.load(line, 8 * word, 8, ALL)).collect()
            };
            let is_used = self.any_bit(&words);
            self.guard_that(IntCC::Equal, is_used, ZERO, head)?;
            self.bump(kernel.next, LINE as i64 - 64);
        }
        self.jump(head);
        self.enter(set);
        Ok((place, word))
    }

    /// The same in a forward sweep, which clears the bit for the next time round.
    pub(super) fn take_bit(&mut self, kernel: &Kernel, size: usize, head: Block) -> Flow<()> {
        let next = self.get(kernel.next, Interval::NATURAL);
        let index = self.and(next, (size - 1).into());
        let (place, word) = self.skip_clear_bits(kernel, index, size, head)?;
        self.burn(kernel)?;
        let bit = self.left(ONE, index);
        let word = self.xor(word, bit);
        self.store(place, 0, 8, word);
        Ok(())
    }

    /// Moves `next` to the last of its line of cells if they are all empty.
    pub(super) fn skip_empty_line(&mut self, kernel: &Kernel, index: Num, size: usize, skip: Block) -> Flow<()> {
        const LINE: usize = 16;
        let next = self.get(kernel.next, Interval::NATURAL);
        let along = self.and(next, (LINE - 1).into());
        self.guard_that(IntCC::Equal, if size < LINE { ONE } else { along }, ZERO, skip)?;
        let first = self.and(index, Num::constant(-(LINE as i64)));
        let line = self.indexed(offset_of!(Context, table), first, 8);
        let cells: Vec<Num> = (0..LINE).map(|cell| self.load(line, 8 * cell, 8, ALL)).collect();
        let is_used = self.any_bit(&cells);
        self.guard_that(IntCC::Equal, is_used, ZERO, skip).map(|()| _ = self.bump(kernel.next, LINE as i64 - 1))
    }
}
