//! What each mode does with a successor, and with a path that ends.

use super::{ALL, COSTS, KEYS, Kernel};
use crate::analysis::Interval;
use crate::ir::Slot;
use crate::library::Op;
use crate::native::Mode;
use crate::native::compiler::{Compiler, Flow, Stop};
use crate::native::instance::Context;
use crate::native::numbers::{ONE, ZERO};
use crate::native::val::{Num, Val};
use crate::search::buckets::{DEAREST_HOPED_FOR, TIE};
use crate::search::dense::{Marks, Resource};
use crate::search::marks::{MARK_BITS, TAGS};
use crate::search::{Choice, Sum};
use crate::types::Type;
use cranelift_codegen::ir::condcodes::IntCC;
use std::mem::offset_of;

/// Large costs are checked to keep a total in this range, so that days of adding small ones cannot overflow it.
const TOTALS: Interval = Interval::new(-(1 << 62), 1 << 62);
const SMALL_COSTS: Interval = Interval::new(-(1 << 14), 1 << 14);

impl Compiler<'_> {
    pub(super) fn emit_successor(&mut self, kernel: &Kernel) -> Flow<()> {
        let (space, shape, mode) = (kernel.space, kernel.shape, kernel.options.mode);
        let (mut words, mut kept) = (vec![ZERO; shape.width], vec![0; shape.width]);
        for (index, (variable, (codec, at))) in space.variables.iter().zip(&shape.variables).enumerate() {
            let (value, before) = (self.slots[variable.slot].clone(), &kernel.variables[index]);
            self.here = std::ptr::from_ref(&variable.start) as usize;
            if value == *before
                || matches!((&value, before), (Val::Num(a), Val::Num(b)) if a.register.is_some() && a.register == b.register)
            {
                shape
                    .fields(index)
                    .into_iter()
                    .for_each(|field| kept[field.at / 64] |= field.mask() << (field.at % 64));
            } else {
                self.encode(codec, *at, &value, &variable.ty, &mut words)?;
            }
        }
        for ((word, &old), mask) in words.iter_mut().zip(&kernel.words).zip(kept) {
            let old = self.and(old, Num::constant(mask as i64));
            *word = self.or(*word, old);
        }
        let [cost, odds] = [space.cost, space.odds].map(|slot| self.slots[slot].clone());
        let (cost, odds) = (self.num(&cost, &Type::Int)?, self.num(&odds, &Type::Int)?);
        if kernel.options.style.checks_hope {
            self.check_hope(kernel, words[0], cost)?;
        }
        let mut is_new = self.alive();
        let row = match mode {
            Mode::Edges => [words, vec![cost, if kernel.options.style.odds { odds } else { kernel.tag }]].concat(),
            Mode::Walk(Sum::Count(_)) | Mode::Spread | Mode::Spot => words,
            Mode::Seek => [words, vec![ZERO, self.plus(kernel.note, ONE)]].concat(),
            Mode::Probe { .. } => self.probe_row(kernel, words, cost, &mut is_new)?,
            Mode::Walk(sum) | Mode::Follow(sum) => {
                [words, vec![self.total(kernel, sum, cost)?, self.plus(kernel.note, Num::constant(1 << 32))]].concat()
            }
            Mode::Sweep(sum, size, has_bits) => {
                if has_bits {
                    self.note_reached(kernel, words[0], size - 1);
                }
                let place = self.rolling_place(words[0], size);
                return self.add_to_cell(kernel, sum, place, cost);
            }
            Mode::Back(plan, _) | Mode::Recur(plan) if let Some(totals) = plan.totals => {
                return self.add_to_average(kernel, totals, &words, [cost, odds]);
            }
            Mode::Back(plan, size) => {
                let place = self.rolling_place(words[0], size);
                let beyond = self.load(place, 0, 8, ALL);
                return self.offer(kernel, plan, beyond, cost);
            }
            Mode::Recur(plan) => {
                return self.worth_by_call(kernel, &words).and_then(|beyond| self.offer(kernel, plan, beyond, cost));
            }
            Mode::Reach => {
                self.note_reached(kernel, words[0], usize::MAX);
                return Ok(());
            }
            Mode::Relax { has_ties: true } => vec![self.mark(kernel, words[0], cost, &mut is_new), kernel.words[0]],
            Mode::Flood(_) | Mode::Relax { has_ties: false } => vec![self.mark(kernel, words[0], cost, &mut is_new)],
        };
        if let Mode::Follow(_) = mode {
            self.jump_with(kernel.again, &row);
            return Err(Stop::Dead);
        }
        let size = self.times(is_new, (8 * if let Mode::Walk(_) = mode { shape.width + 2 } else { row.len() }).into());
        let out = self.get(kernel.out, ALL);
        let after = self.plus(out, size);
        self.set(kernel.out, after);
        row.into_iter().enumerate().for_each(|(index, word)| self.store(out, 8 * index, 8, word));
        if self.depth > 0 {
            let has_room = self.has_room(kernel, 0);
            self.guard(
                has_room,
                if mode.is_depth_first() || mode == Mode::Spread { self.failure } else { kernel.again },
            )?;
        }
        Ok(())
    }

    /// Faults unless a move leads to a later key or bucket that is not yet another's, or stays where that does no harm.
    fn check_hope(&mut self, kernel: &Kernel, to: Num, cost: Num) -> Flow<()> {
        let [from, to] = [kernel.words[0], to].map(|key| self.xor(key, kernel.flips()));
        let gap = self.minus(to, from);
        let (least, size) = match kernel.options.mode {
            Mode::Sweep(Sum::Least, size, _) => {
                let (leaves, is_dear) = (self.any_bit(&[gap]), self.lies_in(cost, Interval::NATURAL));
                let is_sound = self.or(leaves, is_dear);
                self.expect(is_sound)?;
                self.require(leaves).map(|_| (1, size))?
            }
            Mode::Follow(_) => return Ok(()),
            Mode::Relax { .. } => return self.expect_in(cost, Interval::new(0, DEAREST_HOPED_FOR)).map(drop),
            Mode::Back(plan, size) => (plan.totals.is_none().into(), size),
            Mode::Sweep(_, size, _) => (1, size),
            _ => (0, 1 << 32),
        };
        self.expect_in(gap, Interval::new(least, size as i64 - 1)).map(drop)
    }

    fn note_reached(&mut self, kernel: &Kernel, key: Num, mask: usize) {
        let index = self.xor(key, kernel.flips());
        let index = self.and(index, mask.into());
        let ((place, word), bit) = (self.bit_word(index), self.left(self.alive(), index));
        let word = self.or(word, bit);
        self.store(place, 0, 8, word);
    }

    /// The tag of the latest choice, with these scalar arguments if they are small.
    pub(super) fn tag(&mut self, arguments: &[Slot]) -> Flow<Num> {
        let plain = Num::from(self.choices.len());
        if arguments.is_empty() {
            return Ok(plain);
        }
        let (bits, mut all_fit) = (Choice::ARGUMENT_BITS / arguments.len() as u32, ONE);
        let mut tag = self.or(plain, Num::constant(Choice::HAS_ARGUMENTS.into()));
        for (&slot, at) in arguments.iter().zip((Choice::BITS..).step_by(bits as usize)) {
            let n = self.num(&self.slots[slot].clone(), &self.types[slot].clone())?;
            let (fits, placed) =
                (self.lies_in(n, Interval::new(0, (1 << bits) - 1)), self.left(n, Num::constant(at.into())));
            (all_fit, tag) = (self.and(all_fit, fits), self.or(tag, placed));
        }
        Ok(self.choose(all_fit, tag, plain))
    }

    /// Turns the rows from `first` on round, so that the first successor is on top of the stack.
    pub(super) fn reverse_rows(&mut self, kernel: &Kernel, first: Num) {
        let (words, [head, inside, after]) = (kernel.shape.width, [(); 3].map(|()| self.block()));
        let (size, out) = (8 * (words as i64 + 2), self.get(kernel.out, ALL));
        let last = self.minus(out, Num::constant(size));
        let ends = [first, last].map(|end| self.variable(end));
        self.jump(head);
        self.enter(head);
        let [low, high] = ends.map(|end| self.get(end, ALL));
        let is_apart = self.compare(IntCC::UnsignedLessThan, low, high);
        self.branch_unless(is_apart, after, inside);
        self.enter(inside);
        for word in 0..words {
            let [a, b] = [low, high].map(|row| self.load(row, 8 * word, 8, ALL));
            self.store(low, 8 * word, 8, b);
            self.store(high, 8 * word, 8, a);
        }
        self.bump(ends[0], size);
        self.bump(ends[1], -size);
        self.jump(head);
        self.enter(after);
    }

    /// Takes account of a path that ends in the current state.
    pub(super) fn end_path(&mut self, kernel: &Kernel, pays: Num) -> Flow<()> {
        match kernel.options.mode {
            Mode::Walk(Sum::Count(_)) | Mode::Spread => drop(self.bump(kernel.count, 1)),
            Mode::Probe { .. } | Mode::Seek => self.set(kernel.tie, kernel.note),
            Mode::Sweep(Sum::Count(modulus), ..) => {
                let before = self.get(kernel.count, ALL);
                let after = self.add_count(before, kernel.spent, modulus)?;
                self.set(kernel.count, after);
            }
            Mode::Sweep(sum, ..) | Mode::Walk(sum) | Mode::Follow(sum) => {
                let (total, best, tie) =
                    (self.total(kernel, sum, pays)?, self.get(kernel.best, ALL), self.get(kernel.tie, ALL));
                let (is_less, is_equal) =
                    (self.compare(IntCC::SignedLessThan, total, best), self.compare(IntCC::Equal, total, best));
                let is_earlier = self.compare(IntCC::UnsignedLessThan, kernel.note, tie);
                let is_better = self.choose(is_equal, is_earlier, is_less);
                for (variable, new, old) in [(kernel.best, total, best), (kernel.tie, kernel.note, tie)] {
                    let kept = self.choose(is_better, new, old);
                    self.set(variable, kept);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The place of the mark of a key's group, and the mark that it would get: its score above the parity of `depth`.
    pub(super) fn scored(&mut self, key: Num, (field, high): Resource, depth: Num) -> (Num, Num) {
        let (group, amount) =
            (self.and(key, Num::constant(!(field.mask() << field.at) as i64)), self.read_field(&[key], field));
        let score =
            if high { self.plus(amount, ONE) } else { self.minus(Num::constant(field.mask() as i64 + 1), amount) };
        let (score, parity) = (self.plus(score, score), self.and(depth, ONE));
        (self.indexed(offset_of!(Context, table), group, 4), self.plus(score, parity))
    }

    /// Marks `key` if this is the best way to it yet, and clears `is_new` if not. Gives its entry.
    fn mark(&mut self, kernel: &Kernel, key: Num, cost: Num, is_new: &mut Num) -> Num {
        if let Mode::Flood(Marks::Seen { in_bytes }) = kernel.options.mode {
            let (byte, bit) = if in_bytes {
                (key, ZERO)
            } else {
                (self.right(key, Num::constant(3)), self.and(key, Num::constant(7)))
            };
            let place = self.indexed(offset_of!(Context, table), byte, 1);
            let before = self.load(place, 0, 1, Interval::new(0, if in_bytes { 1 } else { 255 }));
            let own = self.left(*is_new, bit);
            let after = self.or(before, own);
            self.store(place, 0, 1, after);
            *is_new = if in_bytes { self.xor(after, before) } else { self.compare(IntCC::NotEqual, after, before) };
            let depth = self.left(kernel.note, Num::constant(32));
            return self.or(key, depth);
        }
        let scored = kernel.options.mode.resource().map(|resource| self.scored(key, resource, kernel.note));
        let place = scored.map_or_else(|| self.indexed(offset_of!(Context, table), key, 4), |(place, _)| place);
        let (old, mut tagged) = (self.load(place, 0, 4, KEYS), None);
        let (is_better, mark, above) = if let Some((_, score)) = scored {
            let bar = self.or(old, ONE);
            (self.compare(IntCC::UnsignedGreaterThan, score, bar), score, kernel.note)
        } else if let Mode::Relax { has_ties } = kernel.options.mode {
            let (total, best) = (self.plus(kernel.spent, cost), self.minus(old, ONE));
            if has_ties {
                let (is_tie, above) = (self.compare(IntCC::Equal, total, best), self.left(total, Num::constant(32)));
                let flag = self.times(is_tie, Num::constant(TIE.into()));
                tagged = Some(self.or(above, flag));
            }
            let test = if has_ties { IntCC::UnsignedLessThanOrEqual } else { IntCC::UnsignedLessThan };
            (self.compare(test, total, best), self.plus(total, ONE), total)
        } else {
            let (parent, tag) = (self.get(kernel.next, Interval::NATURAL), self.choices.len() % TAGS);
            let parent = self.left(parent, Num::constant(32));
            tagged = Some(self.or(parent, (tag << (32 + MARK_BITS)).into()));
            (self.not(old), kernel.note, ZERO)
        };
        *is_new = self.and(*is_new, is_better);
        let (mark, above) = (self.choose(*is_new, mark, old), self.left(above, Num::constant(32)));
        self.store(place, 0, 4, mark);
        self.or(key, tagged.unwrap_or(above))
    }

    fn add_to_cell(&mut self, kernel: &Kernel, sum: Sum, place: Num, cost: Num) -> Flow<()> {
        let old = self.load(place, 0, 8, ALL);
        let new = if let Sum::Count(modulus) = sum {
            self.add_count(old, kernel.spent, modulus)?
        } else {
            let cost = self.expect_in(cost, COSTS)?;
            let cell = if sum == Sum::Most { self.plus(kernel.cell, cost) } else { self.minus(kernel.cell, cost) };
            let is_better = self.compare(IntCC::UnsignedGreaterThan, cell, old);
            self.choose(is_better, cell, old)
        };
        let new = self.choose(self.alive(), new, old);
        self.store(place, 0, 8, new);
        Ok(())
    }

    /// With a modulus, the sum is from 1 up to that.
    pub(super) fn add_count(&mut self, a: Num, b: Num, modulus: u64) -> Flow<Num> {
        if modulus == 0 {
            return self.checked(Op::Add, a, b);
        }
        let (sum, modulus) = (self.plus(a, b), Num::constant(modulus as i64));
        let (reduced, is_within) =
            (self.minus(sum, modulus), self.compare(IntCC::UnsignedLessThanOrEqual, sum, modulus));
        Ok(self.choose(is_within, sum, reduced))
    }

    /// The cost so far with `cost` more, turned so that low is better.
    fn total(&mut self, kernel: &Kernel, sum: Sum, cost: Num) -> Flow<Num> {
        let cost = self.expect_in(cost, COSTS)?;
        let total = if sum == Sum::Most { self.minus(kernel.spent, cost) } else { self.plus(kernel.spent, cost) };
        if SMALL_COSTS.covers(cost.range) { Ok(total) } else { self.expect_in(total, TOTALS) }
    }
}
