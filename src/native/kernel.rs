//! The loop round a space's code: takes each state, tests it, runs its moves, and does with each successor what
//! the [`Mode`] says. `search::dense` describes the tables of the fused modes.

use super::compiler::{Compiler, Flow, Stop};
use super::instance::{Context, Exit};
use super::numbers::{ONE, ZERO};
use super::packing::Packet;
use super::predicate::is_short_move;
use super::statics::Id;
use super::val::{Num, Val};
use super::{Choice, Goals, Mode, Options};
use crate::analysis::Interval;
use crate::ir::{Node, Slot, Space};
use crate::layout::{Codec, Shape};
use crate::library::Op;
use crate::search::dense::{Backwards, MARK_BITS, Resource, Sum, TAGS};
use crate::search::{Head, NEVER, Status};
use crate::types::Type;
use crate::value::domain::Domain;
use crate::value::write_printed;
use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_frontend::Variable;
use std::mem::offset_of;

const KEYS: Interval = Interval::new(0, i32::MAX as i64);
const ALL: Interval = Interval::ALL;
/// Large costs are checked to keep a total in this range, so that days of adding small ones cannot overflow it.
const TOTALS: Interval = Interval::new(-(1 << 62), 1 << 62);
const SMALL_COSTS: Interval = Interval::new(-(1 << 14), 1 << 14);
/// A walk starts on a state only with this many bytes free, since it cannot go back to it.
const WALK_ROOM: i64 = 16 << 10;

#[derive(Clone)]
pub struct Kernel<'a> {
    pub space: &'a Space,
    pub shape: &'a Shape,
    pub domains: Vec<Domain<Id>>,
    pub first_universe: Id,
    options: Options<'a>,
    /// The fields of the [`Context`] that change, while they are in registers.
    next: Variable,
    out: Variable,
    fuel: Variable,
    count: Variable,
    best: Variable,
    tie: Variable,
    again: Block,
    refusal: Block,
    /// The state being expanded: its words, its variables, and what the mode has noted of it.
    words: Vec<Num>,
    pub variables: Vec<Val>,
    spent: Num,
    note: Num,
}

impl Kernel<'_> {
    fn flips(&self) -> Num {
        Num::constant(self.shape.flips(self.options.progress) as i64)
    }
}

impl<'a> Compiler<'a> {
    pub fn refusal(&self) -> Block {
        self.retreat.unwrap_or(self.kernel.as_ref().map_or(self.failure, |kernel| kernel.refusal))
    }

    pub fn is_domain_of(&self, slot: Slot, universe: Id) -> bool {
        let codec =
            self.kernel.as_ref().and_then(|kernel| Some(&kernel.shape.variables[kernel.space.variable_at(slot)?].0));
        matches!(codec, Some(Codec::Bits { universe: own, .. }) if self.universe(*own) == universe)
    }

    /// States come in the `given` shape, and are worked on in the other.
    pub fn space(&mut self, space: &'a Space, [given, shape]: [&'a Shape; 2], options: Options<'a>) -> Flow<()> {
        space.captures.iter().enumerate().for_each(|(id, &slot)| self.slots[slot] = self.wrap(id));
        let mut ids = space.captures.len()..;
        let domains = space.variables.iter().map(|variable| variable.domain.map(|_| ids.next().unwrap_or(0))).collect();
        let fields = [
            offset_of!(Context, next),
            offset_of!(Context, out),
            offset_of!(Context, fuel),
            offset_of!(Context, count),
            offset_of!(Context, best),
            offset_of!(Context, tie),
        ];
        let registers = fields.map(|offset| {
            let value = self.load(self.context(), offset, 8, ALL);
            self.variable(value)
        });
        let ([next, out, fuel, count, best, tie], [head, again, done, goal]) =
            (registers, [(); 4].map(|()| self.block()));
        let (words, variables, spent, note, refusal) = (Vec::new(), Vec::new(), ZERO, ZERO, self.failure);
        let mut kernel = Kernel {
            space,
            shape,
            domains,
            first_universe: ids.start,
            options,
            next,
            out,
            fuel,
            count,
            best,
            tie,
            again,
            refusal,
            words,
            variables,
            spent,
            note,
        };
        self.jump(head);
        self.enter(head);
        self.survives(|this| {
            let scratch = this.setting(offset_of!(Context, scratch));
            this.set(this.scratch, scratch);
            this.set(this.pool, ZERO);
            this.take_state(&mut kernel, given, head, done)?;
            this.expand(kernel, head, goal)
        })?;
        self.fill_detours();
        for (block, exit) in [
            (again, Exit::Again),
            (done, Exit::Done),
            (goal, Exit::Goal),
            (self.failure, Exit::Fault),
            (self.short_of_scratch, Exit::ShortOfScratch),
        ] {
            self.enter(block);
            self.builder.set_cold_block(block);
            for (offset, variable) in fields.into_iter().zip(registers) {
                let is_used = match options.mode {
                    Mode::Edges | Mode::Flood(_) | Mode::Relax => variable == next || variable == out,
                    Mode::Sweep(Sum::Count(_), _) | Mode::Walk(Sum::Count(_)) => variable != best && variable != tie,
                    Mode::Reach | Mode::Back(..) => variable == next || variable == fuel,
                    _ => variable != count,
                };
                if is_used {
                    let value = self.get(variable, ALL);
                    self.store(self.context(), offset, 8, value);
                }
            }
            self.leave(exit);
        }
        Ok(())
    }

    fn bump(&mut self, variable: Variable, by: i64) -> Num {
        let before = self.get(variable, ALL);
        let after = self.plus(before, Num::constant(by));
        self.set(variable, after);
        before
    }

    /// The address of entry `index` of the array at a field of the context.
    fn indexed(&mut self, field: usize, index: Num, size: usize) -> Num {
        let (base, offset) = (self.setting(field), self.times(index, size.into()));
        self.plus(base, offset)
    }

    fn has_room(&mut self, kernel: &Kernel, spare: i64) -> Num {
        let (out, end) = (self.get(kernel.out, ALL), self.setting(offset_of!(Context, out_end)));
        let end = self.minus(end, Num::constant(spare));
        self.compare(IntCC::UnsignedLessThan, out, end)
    }

    fn guard_that(&mut self, test: IntCC, a: Num, b: Num, otherwise: Block) -> Flow<()> {
        let holds = self.compare(test, a, b);
        self.guard(holds, otherwise)
    }

    /// Finds the next state. `next` moves past it only once it is expanded, so that it can be taken again.
    fn take_state(&mut self, kernel: &mut Kernel, given: &Shape, head: Block, done: Block) -> Flow<()> {
        let (mode, width) = (kernel.options.mode, kernel.shape.width);
        let (next, end, keys) = (
            self.get(kernel.next, Interval::NATURAL),
            self.setting(offset_of!(Context, end)),
            Interval::new(0, (1 << kernel.shape.first_bits.min(31)) - 1),
        );
        let skip = self.block();
        let address = match mode {
            Mode::Edges => {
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
                } else {
                    let place = self.indexed(offset_of!(Context, table), key, 4);
                    self.load(place, 0, 4, KEYS)
                };
                let (depth, step) = (self.minus(mark, ONE), self.setting(offset_of!(Context, best)));
                (kernel.words, kernel.note, kernel.spent) = (vec![key], self.plus(mark, ONE), self.times(depth, step));
                ZERO
            }
            Mode::Relax => {
                self.guard_that(IntCC::UnsignedLessThan, next, end, done)?;
                let entry = self.indexed(offset_of!(Context, input), next, 4);
                let key = self.load(entry, 0, 4, keys);
                let mark = self.indexed(offset_of!(Context, table), key, 4);
                (kernel.words, kernel.spent) = (vec![key], self.setting(offset_of!(Context, best)).within(KEYS));
                let (mark, expected) = (self.load(mark, 0, 4, KEYS), self.plus(kernel.spent, ONE));
                self.guard_that(IntCC::Equal, mark, expected, skip)?;
                ZERO
            }
            Mode::Sweep(sum, size) => {
                self.guard_that(IntCC::UnsignedLessThan, next, end, done)?;
                let key = self.xor(next, kernel.flips()).within(keys);
                let index = self.and(key, (size - 1).into());
                let place = self.indexed(offset_of!(Context, table), index, 8);
                let (cell, reached, empty) = (self.load(place, 0, 8, ALL), self.block(), self.block());
                self.branch(cell, reached, empty);
                self.enter(empty);
                self.survives(|this| this.skip_empty_line(kernel, index, size, skip))?.inspect(|()| self.jump(skip));
                self.enter(reached);
                self.burn(kernel)?;
                self.store(place, 0, 8, ZERO);
                kernel.words = vec![key];
                kernel.spent = if let Sum::Count(_) = sum {
                    self.minus(cell, ONE).within(Interval::NATURAL)
                } else {
                    self.minus(Num::constant(i64::MAX), cell)
                };
                if kernel.space.tracks_spent {
                    kernel.words.push(self.minus(kernel.spent, Num::constant(i64::MIN)));
                }
                ZERO
            }
            Mode::Reach | Mode::Back(..) => {
                self.guard_that(IntCC::UnsignedLessThan, next, end, done)?;
                let index = self.xor(next, Num::constant(if mode == Mode::Reach { 0 } else { keys.high }));
                let (_, word) = self.bit_word(index);
                let (used, empty) = (self.block(), self.block());
                self.branch(word, used, empty);
                self.enter(empty);
                let last = self.or(next, Num::constant(63));
                self.set(kernel.next, last);
                self.jump(skip);
                self.enter(used);
                let is_reached = self.extract(word, index, 1);
                self.guard(is_reached, skip)?;
                self.burn(kernel)?;
                kernel.words = vec![self.xor(index, kernel.flips()).within(keys)];
                ZERO
            }
            Mode::Follow(_) => {
                self.guard_that(IntCC::UnsignedLessThan, next, end, done)?;
                return self.take_start(kernel, given, next);
            }
            Mode::Walk(_) => {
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
        if matches!(mode, Mode::Edges | Mode::Walk(_)) {
            kernel.words = (0..width).map(|word| self.load(address, 8 * word, 8, ALL)).collect();
        }
        if matches!(mode, Mode::Edges | Mode::Flood(_) | Mode::Relax) {
            let has_room = self.has_room(kernel, 0);
            self.guard(has_room, kernel.again)?;
        }
        Ok(())
    }

    /// Loads a start, and opens the loop that each successor jumps back to, through `again`.
    fn take_start(&mut self, kernel: &mut Kernel, given: &Shape, number: Num) -> Flow<()> {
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
        kernel.again = self.block();
        self.jump_with(kernel.again, &[words, vec![ZERO, number]].concat());
        self.enter(kernel.again);
        kernel.words = self.parameters(kernel.again, &forms).iter().flat_map(Val::leaves).collect();
        (kernel.note, kernel.spent) = (kernel.words.pop().unwrap_or(ZERO), kernel.words.pop().unwrap_or(ZERO));
        let scratch = self.setting(offset_of!(Context, scratch));
        self.set(self.scratch, scratch);
        self.set(self.pool, ZERO);
        // Progress ends the loop, but only a narrow variable ends it soon.
        let bits = kernel.options.progress.iter().map(|&(variable, _)| given.variables[variable].0.bits());
        if bits.max().is_some_and(|bits| bits <= 20) { Ok(()) } else { self.poll() }
    }

    /// Moves `next` to the last of its line of cells if they are all empty.
    fn skip_empty_line(&mut self, kernel: &Kernel, index: Num, size: usize, skip: Block) -> Flow<()> {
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

    /// The place of the word that has a state's bit, and that word.
    fn bit_word(&mut self, index: Num) -> (Num, Num) {
        let number = self.right(index, Num::constant(6));
        let place = self.indexed(offset_of!(Context, input), number, 8);
        (place, self.load(place, 0, 8, ALL))
    }

    /// The place of a key's cell in a table that may roll.
    fn rolling_place(&mut self, key: Num, size: usize) -> Num {
        let index = self.and(key, (size - 1).into());
        self.indexed(offset_of!(Context, table), index, 8)
    }

    /// `best` holds the best offer so far, with its cost's bits flipped by `tie` if much is wanted.
    fn open_offers(&mut self, kernel: &Kernel, plan: Backwards, turn: Num, pays: Option<Num>) -> Flow<()> {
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

    fn offer(&mut self, kernel: &Kernel, plan: Backwards, place: Num, cost: Num) -> Flow<()> {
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
        Ok(())
    }

    fn close_offers(&mut self, kernel: &Kernel, plan: Backwards, size: usize) -> Flow<()> {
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

    fn burn(&mut self, kernel: &Kernel) -> Flow<()> {
        let fuel = self.get(kernel.fuel, ALL);
        self.guard(fuel, kernel.again).map(|()| _ = self.bump(kernel.fuel, -1))
    }

    /// The value of a member that gives a scalar or `none`.
    fn member(&mut self, node: &Option<Node>, default: i64) -> Flow<Num> {
        let Some(node) = node else { return Ok(Num::constant(default)) };
        let value = self.eval(node)?;
        let (is, inner) = self.present(&value, &node.ty)?;
        let number = self.either(
            is,
            &mut |this| this.num(&inner, node.ty.present()).map(Val::Num),
            &Val::int(default),
            &Type::Int,
        )?;
        self.num(&number, &Type::Int)
    }

    fn expand(&mut self, mut kernel: Kernel<'a>, head: Block, at_goal: Block) -> Flow<()> {
        let Kernel { space, shape, options: Options { mode, style, .. }, .. } = kernel;
        let has_lists = space
            .variables
            .iter()
            .any(|variable| variable.ty.any(&mut |ty| matches!(ty, Type::List(_) | Type::Grid(..))));
        let address = if has_lists { self.stack(shape.width) } else { ZERO };
        kernel
            .words
            .iter()
            .enumerate()
            .filter(|_| has_lists)
            .for_each(|(index, &word)| self.store(address, 8 * index, 8, word));
        self.kernel = Some(kernel.clone());
        for (index, (variable, (codec, at))) in space.variables.iter().zip(&shape.variables).enumerate() {
            self.here = std::ptr::from_ref(variable) as usize;
            let value = self.decode(codec, *at, Packet { words: &kernel.words, address }, &variable.ty)?;
            self.slots[variable.slot] =
                self.trusted(&kernel.domains[index], value, (index < space.visible().len()).then_some(index));
        }
        kernel.variables = space.variables.iter().map(|variable| self.slots[variable.slot].clone()).collect();
        self.kernel = Some(kernel.clone());
        let [goal, open, moves, finish] = [(); 4].map(|()| self.block());
        let (deadline, next) = (self.member(&space.deadline, NEVER)?, self.get(kernel.next, Interval::NATURAL));
        let report =
            if mode == Mode::Edges { self.indexed(offset_of!(Context, table), next, size_of::<Head>()) } else { ZERO };
        let note = |this: &mut Self, field: usize, bytes: usize, n: Num| {
            (mode == Mode::Edges).then(|| this.store(report, field, bytes, n))
        };
        note(self, offset_of!(Head, deadline), 8, deadline);
        if matches!(mode, Mode::Flood(_) | Mode::Relax) && space.deadline.is_some() {
            self.guard_that(IntCC::SignedLessThan, kernel.spent, deadline, finish)?;
        }
        let never = Node::bool(false, space.ty.declared);
        let (reached, scope) = (self.test(space.goal.as_ref().unwrap_or(&never), goal, open)?, self.slots.clone());
        for (block, status) in [(goal, Status::Goal), (open, Status::Open)]
            .into_iter()
            .zip(reached)
            .filter_map(|(way, is_reached)| is_reached.then_some(way))
        {
            self.enter(block);
            self.survives(|this| {
                let is_goal = status == Status::Goal;
                let pays = if is_goal { this.member(&space.pays, 0)? } else { ZERO };
                let turn =
                    if style.turns && !is_goal && mode != Mode::Reach { this.member(&space.turn, 0)? } else { ZERO };
                note(this, offset_of!(Head, status), 4, Num::constant(status as i64));
                note(this, offset_of!(Head, pays), 8, pays);
                note(this, offset_of!(Head, turn), 8, turn);
                if let Mode::Back(plan, _) = mode {
                    this.open_offers(&kernel, plan, turn, (is_goal || space.goal.is_none()).then_some(pays))?;
                }
                if is_goal || space.goal.is_none() {
                    this.end_path(&kernel, pays)?;
                }
                if is_goal && mode == Mode::Edges {
                    let passes = this.setting(offset_of!(Context, passes_goals));
                    this.guard(passes, finish)?;
                }
                this.jump(match style.compiled(mode).goals {
                    Goals::Stop if is_goal && matches!(mode, Mode::Flood(_) | Mode::Relax) => at_goal,
                    Goals::Stop | Goals::Block if is_goal => finish,
                    _ => moves,
                });
                Ok(())
            })?;
            self.slots.clone_from(&scope);
        }
        self.enter(moves);
        let ran = self.survives(|this| {
            space.moves.iter().try_for_each(|each| {
                this.slots.clone_from(&scope);
                this.eval(&each.code).map(drop)
            })
        })?;
        ran.inspect(|()| self.jump(finish));
        self.enter(finish);
        if let Mode::Back(plan, size) = mode {
            self.close_offers(&kernel, plan, size)?;
        }
        let (out, start) = (self.get(kernel.out, ALL), self.setting(offset_of!(Context, out_start)));
        let written = self.minus(out, start);
        let written = self.right(written, Num::constant(3));
        note(self, offset_of!(Head, end), 4, written);
        if !matches!(mode, Mode::Walk(_)) {
            self.bump(kernel.next, 1);
        }
        self.jump(head);
        Ok(())
    }

    fn add_count(&mut self, a: Num, b: Num, modulus: u64) -> Flow<Num> {
        if modulus == 0 {
            return self.checked(Op::Add, a, b);
        }
        let (sum, modulus) = (self.plus(a, b), Num::constant(modulus as i64));
        let (reduced, is_below) = (self.minus(sum, modulus), self.compare(IntCC::UnsignedLessThan, sum, modulus));
        Ok(self.choose(is_below, sum, reduced))
    }

    /// The cost so far with `cost` more, turned so that low is better.
    fn total(&mut self, kernel: &Kernel, sum: Sum, cost: Num) -> Flow<Num> {
        let cost = self.expect_in(cost, Interval::new(-(1 << 61), 1 << 61))?;
        let total = if sum == Sum::Most { self.minus(kernel.spent, cost) } else { self.plus(kernel.spent, cost) };
        if SMALL_COSTS.covers(cost.range) { Ok(total) } else { self.expect_in(total, TOTALS) }
    }

    /// Takes account of a path that ends in the current state.
    fn end_path(&mut self, kernel: &Kernel, pays: Num) -> Flow<()> {
        match kernel.options.mode {
            Mode::Walk(Sum::Count(_)) => drop(self.bump(kernel.count, 1)),
            Mode::Sweep(Sum::Count(modulus), _) => {
                let before = self.get(kernel.count, ALL);
                let after = self.add_count(before, kernel.spent, modulus)?;
                self.set(kernel.count, after);
            }
            Mode::Sweep(sum, _) | Mode::Walk(sum) | Mode::Follow(sum) => {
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

    /// A `filter` of the last parameter counts as a first `require`.
    pub fn attempt(&mut self, kind: usize, filter: Option<&Node>, body: &Node) -> Flow<()> {
        let (after, scope) = (self.block(), self.slots.clone());
        let Some(kernel) = &mut self.kernel else { return self.fail() };
        kernel.refusal = after;
        let kernel = kernel.clone();
        let (space, label) = (kernel.space, &kernel.space.moves[kind].label);
        let label = match label.value() {
            Some(text) => Some(text.clone()),
            None if matches!(kernel.options.mode, Mode::Edges | Mode::Flood(None)) => {
                self.hoist(label).filter(|&id| self.statics.is_fixed(id)).map(|id| self.statics.values[id].clone())
            }
            None => None,
        };
        let label = label.and_then(|label| {
            let mut text = String::new();
            write_printed(&mut text, &label).ok().map(|()| text)
        });
        self.choices.push(Choice { kind, label });
        let marks = [self.scratch, self.pool].map(|variable| (variable, self.get(variable, ALL)));
        (self.slots[space.cost], self.slots[space.odds]) = (Val::Num(ONE), Val::Num(ONE));
        let is_guessable = matches!(kernel.options.mode, Mode::Follow(_));
        self.life = (is_short_move(body) && !is_guessable).then(|| self.temporary(Val::Num(ONE), Type::Bool));
        let ended = self.survives(|this| {
            filter.map_or(Ok(()), |filter| this.demand(filter))?;
            this.eval(body).and_then(|_| this.emit_successor(&kernel))
        });
        self.life = None;
        ended?.inspect(|()| self.jump(after));
        self.enter(after);
        marks.into_iter().for_each(|(variable, mark)| self.set(variable, mark));
        self.slots = scope;
        Ok(())
    }

    fn emit_successor(&mut self, kernel: &Kernel) -> Flow<()> {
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
        let mut is_new = self.alive();
        let row = match mode {
            Mode::Edges => {
                [words, vec![cost, if kernel.options.style.odds { odds } else { self.choices.len().into() }]].concat()
            }
            Mode::Walk(Sum::Count(_)) => words,
            Mode::Walk(sum) | Mode::Follow(sum) => {
                [words, vec![self.total(kernel, sum, cost)?, self.plus(kernel.note, Num::constant(1 << 32))]].concat()
            }
            Mode::Sweep(sum, size) => {
                let place = self.rolling_place(words[0], size);
                return self.add_to_cell(kernel, sum, place, cost);
            }
            Mode::Back(plan, size) => {
                let place = self.rolling_place(words[0], size);
                return self.offer(kernel, plan, place, cost);
            }
            Mode::Reach => {
                let index = self.xor(words[0], kernel.flips());
                let ((place, word), bit) = (self.bit_word(index), self.left(is_new, index));
                let word = self.or(word, bit);
                self.store(place, 0, 8, word);
                return Ok(());
            }
            Mode::Flood(_) | Mode::Relax => vec![self.mark(kernel, words[0], cost, &mut is_new)],
        };
        if let Mode::Follow(_) = mode {
            self.jump_with(kernel.again, &row);
            return Err(Stop::Dead);
        }
        let size = self
            .times(is_new, (8 * if matches!(mode, Mode::Flood(_) | Mode::Relax) { 1 } else { shape.width + 2 }).into());
        let out = self.get(kernel.out, ALL);
        let after = self.plus(out, size);
        self.set(kernel.out, after);
        row.into_iter().enumerate().for_each(|(index, word)| self.store(out, 8 * index, 8, word));
        if self.depth > 0 {
            let has_room = self.has_room(kernel, 0);
            self.guard(has_room, if matches!(mode, Mode::Walk(_)) { self.failure } else { kernel.again })?;
        }
        Ok(())
    }

    /// The place of the mark of a key's group, and the mark that it would get: its score above the parity of `depth`.
    fn scored(&mut self, key: Num, (field, high): Resource, depth: Num) -> (Num, Num) {
        let (group, amount) =
            (self.and(key, Num::constant(!(field.mask() << field.at) as i64)), self.read_field(&[key], field));
        let score =
            if high { self.plus(amount, ONE) } else { self.minus(Num::constant(field.mask() as i64 + 1), amount) };
        let (score, parity) = (self.plus(score, score), self.and(depth, ONE));
        (self.indexed(offset_of!(Context, table), group, 4), self.plus(score, parity))
    }

    /// Marks `key` if this is the best way to it yet, and clears `is_new` if not. Gives its entry.
    fn mark(&mut self, kernel: &Kernel, key: Num, cost: Num, is_new: &mut Num) -> Num {
        let scored = kernel.options.mode.resource().map(|resource| self.scored(key, resource, kernel.note));
        let place = scored.map_or_else(|| self.indexed(offset_of!(Context, table), key, 4), |(place, _)| place);
        let (old, mut tagged) = (self.load(place, 0, 4, KEYS), None);
        let (is_better, mark, above) = if let Some((_, score)) = scored {
            let bar = self.or(old, ONE);
            (self.compare(IntCC::UnsignedGreaterThan, score, bar), score, kernel.note)
        } else if kernel.options.mode == Mode::Relax {
            let (total, best) = (self.plus(kernel.spent, cost), self.minus(old, ONE));
            (self.compare(IntCC::UnsignedLessThan, total, best), self.plus(total, ONE), total)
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
            let (is_reached, before) = (self.compare(IntCC::NotEqual, old, ZERO), old);
            let before = self.minus(before, is_reached);
            let count = self.add_count(before, kernel.spent, modulus)?;
            self.plus(count, ONE)
        } else {
            let total = self.total(kernel, sum, cost)?;
            let cell = self.minus(Num::constant(i64::MAX), total);
            let is_better = self.compare(IntCC::UnsignedGreaterThan, cell, old);
            self.choose(is_better, cell, old)
        };
        let new = self.choose(self.alive(), new, old);
        self.store(place, 0, 8, new);
        Ok(())
    }
}
