//! Where each mode finds the next state to expand.

use super::{ALL, COSTS, KEYS, Kernel};
use crate::analysis::Interval;
use crate::layout::Shape;
use crate::library::Op;
use crate::native::Mode;
use crate::native::compiler::{Compiler, Flow};
use crate::native::instance::Context;
use crate::native::numbers::{ONE, ZERO};
use crate::native::val::Num;
use crate::search::Sum;
use crate::search::dense::Marks;
use crate::search::marks::MARK_BITS;
use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::condcodes::IntCC;
use std::mem::offset_of;

/// A walk starts on a state only with this many bytes free, since it cannot go back to it.
const WALK_ROOM: i64 = 16 << 10;

impl Compiler<'_> {
    /// Finds the next state. `next` moves past it only once it is expanded, so that it can be taken again.
    pub(super) fn take_state(&mut self, kernel: &mut Kernel, given: &Shape, head: Block, done: Block) -> Flow<()> {
        let (mode, width) = (kernel.options.mode, kernel.shape.width);
        let (next, end, keys) = (
            self.get(kernel.next, Interval::NATURAL),
            self.setting(offset_of!(Context, end)),
            Interval::new(0, (1 << kernel.shape.first_bits.min(31)) - 1),
        );
        let skip = self.block();
        let address = match mode {
            Mode::Edges | Mode::Spread | Mode::Spot => {
                self.guard_that(IntCC::UnsignedLessThan, next, end, done)?;
                self.indexed(offset_of!(Context, input), next, 8 * width)
            }
            Mode::Flood(_) => {
                let (entry, out) = (self.indexed(offset_of!(Context, input), next, 8), self.get(kernel.out, ALL));
                self.guard_that(IntCC::UnsignedLessThan, entry, out, done)?;
                let entry = self.load(entry, 0, 8, ALL);
                let key = self.extract(entry, ZERO, 32).within(keys);
                let mark = if let Some(resource) = mode.resource() {
                    // One that is beaten at its own depth is passed over.
                    let mark = self.right(entry, Num::constant(32));
                    let (place, own) = self.scored(key, resource, mark);
                    let best = self.load(place, 0, 4, KEYS);
                    let lead = self.minus(best, own);
                    let (is_later, is_best) = (self.and(lead, ONE), self.not(lead));
                    let counts = self.or(is_later, is_best);
                    self.guard(counts, skip)?;
                    mark
                } else if matches!(mode, Mode::Flood(Marks::Seen { .. })) {
                    self.right(entry, Num::constant(32))
                } else {
                    let place = self.indexed(offset_of!(Context, table), key, 4);
                    self.load(place, 0, 4, KEYS)
                };
                let (depth, step) = (self.minus(mark, ONE), self.setting(offset_of!(Context, best)));
                (kernel.words, kernel.note, kernel.spent) = (vec![key], self.plus(mark, ONE), self.times(depth, step));
                ZERO
            }
            Mode::Relax { .. } => {
                self.guard_that(IntCC::UnsignedLessThan, next, end, done)?;
                let entry = self.indexed(offset_of!(Context, input), next, 4);
                let key = self.load(entry, 0, 4, keys);
                (kernel.words, kernel.spent) = (vec![key], self.setting(offset_of!(Context, best)).within(KEYS));
                ZERO
            }
            Mode::Sweep(sum, size, has_bits) => {
                self.guard_that(IntCC::UnsignedLessThan, next, end, done)?;
                let key = self.xor(next, kernel.flips()).within(keys);
                let index = self.and(key, (size - 1).into());
                let place = self.indexed(offset_of!(Context, table), index, 8);
                let cell = if has_bits {
                    self.take_bit(kernel, size, head)?;
                    self.load(place, 0, 8, ALL)
                } else {
                    let (cell, reached, empty) = (self.load(place, 0, 8, ALL), self.block(), self.block());
                    self.branch(cell, reached, empty);
                    self.enter(empty);
                    self.survives(|this| this.skip_empty_line(kernel, index, size, skip))?
                        .inspect(|()| self.jump(skip));
                    self.enter(reached);
                    self.burn(kernel).map(|()| cell)?
                };
                self.store(place, 0, 8, ZERO);
                (kernel.words, kernel.cell) = (vec![key], cell);
                kernel.spent = if let Sum::Count(_) = sum {
                    cell.within(Interval::NATURAL)
                } else {
                    let spent = self.minus(Num::constant(i64::MAX), cell);
                    self.expect_in(spent, COSTS)?
                };
                if kernel.space.tracks_spent {
                    kernel.words.push(self.minus(kernel.spent, Num::constant(i64::MIN)));
                }
                ZERO
            }
            Mode::Reach | Mode::Back(..) => {
                self.guard_that(IntCC::UnsignedLessThan, next, end, done)?;
                let index = self.xor(next, Num::constant(if mode == Mode::Reach { 0 } else { keys.high }));
                self.skip_clear_bits(kernel, index, keys.size(), head)?;
                self.burn(kernel)?;
                kernel.words = vec![self.xor(index, kernel.flips()).within(keys)];
                ZERO
            }
            Mode::Recur(_) => self.enter_call()?,
            Mode::Follow(_) => {
                self.guard_that(IntCC::UnsignedLessThan, next, end, done)?;
                return self.take_start(kernel, given, next);
            }
            Mode::Walk(_) | Mode::Seek | Mode::Probe { .. } => {
                let (out, bottom) = (self.get(kernel.out, ALL), self.setting(offset_of!(Context, input)));
                self.guard_that(IntCC::NotEqual, out, bottom, done)?;
                let has_room = self.has_room(kernel, WALK_ROOM);
                self.guard(has_room, kernel.again)?;
                self.burn(kernel)?;
                self.bump(kernel.out, -8 * (width as i64 + 2));
                let top = self.get(kernel.out, ALL);
                (kernel.spent, kernel.note) =
                    (self.load(top, 8 * width, 8, ALL), self.load(top, 8 * width + 8, 8, ALL));
                top
            }
        };
        let resume = self.block();
        self.jump(resume);
        self.enter(skip);
        self.bump(kernel.next, 1);
        self.jump(head);
        self.enter(resume);
        if matches!(mode, Mode::Edges | Mode::Spread | Mode::Spot | Mode::Recur(_)) || mode.is_depth_first() {
            kernel.words = (0..width).map(|word| self.load(address, 8 * word, 8, ALL)).collect();
        }
        if mode == Mode::Spot && kernel.shape.first_bits <= MARK_BITS {
            kernel.words[0] = self.extract(kernel.words[0], ZERO, 32);
        }
        if mode == Mode::Walk(Sum::Most) && kernel.options.style.is_bounded {
            self.skip_hopeless(kernel, head)?;
        }
        if let Mode::Probe { has_route } = mode {
            self.enter_probe(kernel, has_route, head)?;
        }
        if matches!(mode, Mode::Edges | Mode::Flood(_) | Mode::Relax { .. } | Mode::Spread) {
            let has_room = self.has_room(kernel, if mode == Mode::Spread { WALK_ROOM } else { 0 });
            self.guard(has_room, kernel.again)?;
        }
        Ok(())
    }

    /// Goes to `skip` unless the state could still beat the best path so far.
    fn skip_hopeless(&mut self, kernel: &Kernel, skip: Block) -> Flow<()> {
        let (best, last) = (self.get(kernel.best, ALL), kernel.words[kernel.shape.width - 1]);
        let is_first = self.compare(IntCC::Equal, best, Num::constant(i64::MAX));
        let (best, estimate) = (self.choose(is_first, ZERO, best), self.plus(last, Num::constant(i64::MIN)));
        let behind = self.checked(Op::Subtract, kernel.spent, best)?;
        let may_win = self.compare(IntCC::SignedGreaterThan, estimate, behind);
        let is_hopeful = self.or(is_first, may_win);
        self.guard(is_hopeful, skip)
    }

    pub(super) fn burn(&mut self, kernel: &Kernel) -> Flow<()> {
        let fuel = self.get(kernel.fuel, ALL);
        self.guard(fuel, kernel.again).map(|()| _ = self.bump(kernel.fuel, -1))
    }
}
