//! Paths with no choices, which are followed with their variables in registers.

use super::{ALL, Kernel};
use crate::analysis::Interval;
use crate::layout::Shape;
use crate::native::compiler::{Compiler, Flow};
use crate::native::instance::Context;
use crate::native::numbers::{ONE, ZERO};
use crate::native::val::{Num, Val};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_frontend::Variable;
use std::mem::offset_of;

/// A longer path may be endless, which only a search that runs out of memory reports.
const LONGEST_CHAIN: i64 = 1 << 29;

impl Compiler<'_> {
    /// Loads a start, and opens the loop that each successor jumps back to, through `again`.
    pub(super) fn take_start(&mut self, kernel: &mut Kernel, given: &Shape, number: Num) -> Flow<()> {
        let address = self.indexed(offset_of!(Context, input), number, 8 * given.width);
        let packed: Vec<Num> = (0..given.width).map(|word| self.load(address, 8 * word, 8, ALL)).collect();
        let mut words = vec![ZERO; kernel.shape.width];
        for variable in 0..given.variables.len() {
            for (from, to) in given.fields(variable).into_iter().zip(kernel.shape.fields(variable)) {
                words[to.at / 64] = self.read_field(&packed, from);
            }
        }
        let forms: Vec<Val> = words
            .iter()
            .map(|&word| Val::Num(word))
            .chain([ALL; 2].map(|range| Val::Num(Num { register: None, range })))
            .collect();
        self.poll()?;
        let marked =
            kernel.options.style.checks_hope.then(|| Vec::from_iter(words.iter().map(|&word| self.variable(word))));
        kernel.again = self.block();
        self.jump_with(kernel.again, &[words, vec![ZERO, number]].concat());
        self.enter(kernel.again);
        kernel.words = self.parameters(kernel.again, &forms).iter().flat_map(Val::leaves).collect();
        (kernel.note, kernel.spent) = (kernel.words.pop().unwrap_or(ZERO), kernel.words.pop().unwrap_or(ZERO));
        let scratch = self.setting(offset_of!(Context, scratch));
        self.set(self.scratch, scratch);
        self.set(self.pool, ZERO);
        if let Some(marked) = marked {
            self.leave_circle(kernel, &marked)?;
        }
        // Progress ends the loop, but only narrow variables end it soon.
        let bits = kernel.options.progress.iter().map(|&(variable, _)| given.variables[variable].0.bits());
        if (1..=20).contains(&bits.sum::<usize>()) { Ok(()) } else { self.poll() }
    }

    /// Ends a path once it is back at the `marked` state, which by Brent's method is the one at the last power of two.
    fn leave_circle(&mut self, kernel: &Kernel, marked: &[Variable]) -> Flow<()> {
        let (depth, [marks, compares, after]) =
            (self.right(kernel.note, Num::constant(32)), [(); 3].map(|()| self.block()));
        let less = self.minus(depth, ONE);
        let is_between = self.and(depth, less);
        self.branch(is_between, compares, marks);
        self.enter(marks);
        self.builder.set_cold_block(marks);
        self.expect_in(depth, Interval::new(0, LONGEST_CHAIN))?;
        marked.iter().zip(&kernel.words).for_each(|(&variable, &word)| self.set(variable, word));
        self.jump(after);
        self.enter(compares);
        for (&variable, &word) in marked.iter().zip(&kernel.words) {
            let before = self.get(variable, ALL);
            self.guard_that(IntCC::Equal, before, word, after)?;
        }
        self.jump(kernel.finish);
        self.enter(after);
        Ok(())
    }
}
