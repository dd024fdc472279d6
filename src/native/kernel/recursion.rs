//! Code that solves one state, and calls itself for each successor that its memo lacks. See [`crate::search::recursion`].
//!
//! The state and the worth are passed in the context. Any exit but `Done` is handed on, and so ends every call.

use super::{ALL, Kernel};
use crate::native::compiler::{Compiler, Flow, LENGTHS};
use crate::native::instance::{Context, Exit};
use crate::native::numbers::{ONE, ZERO};
use crate::native::val::Num;
use crate::search::recursion::FILLED;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, Signature};
use std::mem::offset_of;

impl Compiler<'_> {
    /// Takes over what the caller has left free, and gives the address of the state.
    pub(super) fn enter_call(&mut self) -> Flow<Num> {
        let [scratch, pool, state] =
            [offset_of!(Context, free_scratch), offset_of!(Context, free_pool), offset_of!(Context, state)]
                .map(|offset| self.load(self.context(), offset, 8, ALL));
        self.set(self.scratch, scratch);
        self.set(self.pool, pool);
        let (depth, deepest) = (self.stack(0), self.setting(offset_of!(Context, end)));
        self.guard_that(IntCC::UnsignedGreaterThan, depth, deepest, self.failure)?;
        self.poll().map(|()| state)
    }

    pub(super) fn scrambled(&mut self, key: &[Num], factor: Num) -> Num {
        let product = key.iter().rev().fold(ZERO, |hash, &word| {
            let mixed = self.xor(hash, word);
            self.times(mixed, factor)
        });
        let high = self.right(product, Num::constant(32));
        let folded = self.xor(product, high);
        self.times(folded, factor)
    }

    /// Finds a key's entry and its last word. Goes on at `free` if that is 0, and else here.
    fn probe_memo(&mut self, key: &[Num], free: Block) -> Flow<(Num, Num)> {
        let factor = self.setting(offset_of!(Context, cache_factor));
        let (hash, shift) = (self.scrambled(key, factor), self.setting(offset_of!(Context, cache_shift)));
        let first = self.right(hash, shift);
        let (index, [head, other]) = (self.variable(first), [(); 2].map(|()| self.block()));
        self.jump(head);
        self.enter(other);
        let (before, mask) = (self.get(index, ALL), self.setting(offset_of!(Context, cache_mask)));
        let after = self.plus(before, ONE);
        let next = self.and(after, mask);
        self.set(index, next);
        self.jump(head);
        self.enter(head);
        let at = self.get(index, ALL);
        let entry = self.indexed(offset_of!(Context, cache), at, 8 * (key.len() + 1));
        let kept = self.load(entry, 8 * key.len(), 8, ALL);
        self.guard(kept, free)?;
        let stored: Vec<Num> = (0..key.len()).map(|word| self.load(entry, 8 * word, 8, ALL)).collect();
        let differs = self.differ(key, &stored);
        self.guard_that(IntCC::Equal, differs, ZERO, other).map(|()| (entry, kept))
    }

    fn add_to_field(&mut self, offset: usize, by: i64) -> Num {
        let before = self.load(self.context(), offset, 8, ALL);
        let after = self.plus(before, Num::constant(by));
        self.store(self.context(), offset, 8, after);
        after
    }

    /// That of a successor.
    pub(super) fn worth_by_call(&mut self, kernel: &Kernel, words: &[Num]) -> Flow<Num> {
        self.settle()?;
        let [unknown, after, ended] = [(); 3].map(|()| self.block());
        let (_, kept) = self.probe_memo(&words[..kernel.shape.key_width], unknown)?;
        let known = self.xor(kept, Num::constant(FILLED as i64));
        let worth = self.variable(known);
        self.add_to_field(offset_of!(Context, count), 1);
        self.jump(after);
        self.enter(unknown);
        let (state, scratch, pool) =
            (self.stack(words.len()), self.get(self.scratch, ALL), self.get(self.pool, LENGTHS));
        words.iter().enumerate().for_each(|(index, &word)| self.store(state, 8 * index, 8, word));
        for (offset, n) in [
            (offset_of!(Context, state), state),
            (offset_of!(Context, free_scratch), scratch),
            (offset_of!(Context, free_pool), pool),
        ] {
            self.store(self.context(), offset, 8, n);
        }
        let call_conv = self.builder.func.signature.call_conv;
        let signature = Signature { params: vec![AbiParam::new(I64)], returns: vec![AbiParam::new(I64)], call_conv };
        let (signature, entry) = (self.builder.import_signature(signature), self.setting(offset_of!(Context, entry)));
        let entry = self.register(entry);
        let call = self.builder.ins().call_indirect(signature, entry, &[self.context]);
        let exit = self.builder.inst_results(call)[0];
        self.guard_that(IntCC::Equal, Num::new(exit, ALL), Num::constant(Exit::Done as i64), ended)?;
        let solved = self.load(self.context(), offset_of!(Context, best), 8, ALL);
        self.set(worth, solved);
        self.jump(after);
        self.enter(ended);
        self.builder.set_cold_block(ended);
        self.builder.ins().return_(&[exit]);
        self.enter(after);
        Ok(self.get(worth, ALL))
    }

    /// Enters the state's worth in the memo, and hands it to the caller.
    pub(super) fn leave_call(&mut self, kernel: &Kernel, worth: Num) -> Flow<()> {
        let (key, [free, found]) = (&kernel.words[..kernel.shape.key_width], [(); 2].map(|()| self.block()));
        let kept = self.xor(worth, Num::constant(FILLED as i64));
        self.expect(kept)?;
        self.store(self.context(), offset_of!(Context, best), 8, worth);
        let (entry, _) = self.probe_memo(key, free)?;
        self.jump(found);
        self.enter(free);
        key.iter().chain([&kept]).enumerate().for_each(|(index, &word)| self.store(entry, 8 * index, 8, word));
        let fuel = self.add_to_field(offset_of!(Context, fuel), -1);
        self.branch(fuel, found, kernel.again);
        self.enter(found);
        self.leave(Exit::Done);
        Ok(())
    }
}
