//! The loop round a space's code: takes each state, tests it, runs its moves, and does with each successor what
//! the [`Mode`] says. `search::dense` describes the tables of the fused modes.

mod averages;
mod chains;
mod gaps;
mod inputs;
mod moves;
mod offers;
mod probing;
mod recursion;
mod states;
mod successors;

use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot, Space};
use crate::layout::{Codec, Shape};
use crate::native::compiler::{Compiler, Flow};
use crate::native::instance::{Context, Exit};
use crate::native::numbers::{ONE, ZERO};
use crate::native::packing::Packet;
use crate::native::statics::Id;
use crate::native::val::{Num, Val};
use crate::native::{Goals, Mode, Options};
use crate::search::Sum;
use crate::search::{Head, NEVER, Status};
use crate::types::Type;
use crate::value::domain::Domain;
use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::F64;
use cranelift_frontend::Variable;
use std::mem::offset_of;

const KEYS: Interval = Interval::new(0, i32::MAX as i64);
const ALL: Interval = Interval::ALL;
/// Two of these can be added.
const COSTS: Interval = Interval::new(-(1 << 61), 1 << 61);

#[derive(Clone)]
pub struct Kernel<'a> {
    pub space: &'a Space,
    pub shape: &'a Shape,
    pub domains: Vec<Domain<Id>>,
    pub universes: Vec<Id>,
    pub options: Options<'a>,
    /// The fields of the [`Context`] that change, while they are in registers.
    next: Variable,
    out: Variable,
    fuel: Variable,
    count: Variable,
    best: Variable,
    tie: Variable,
    /// The floats of a state's average.
    gain: Variable,
    weight: Variable,
    again: Block,
    refusal: Block,
    /// Where to go once no further move of the state is wanted.
    finish: Block,
    /// The state being expanded: its words, its variables, and what the mode has noted of it.
    words: Vec<Num>,
    pub variables: Vec<Val>,
    spent: Num,
    note: Num,
    /// In a sweep, what the table held for it.
    cell: Num,
    /// In a probe, the key of the state before it.
    parent: Vec<Num>,
    /// That of the choice which is being tried.
    tag: Num,
    /// Whether the short move that is tried next is a real one.
    pub is_wanted: Num,
    /// How many of the move's first statements have been tried before the loop that is being compiled.
    tried: usize,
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

    /// Whether a slot is a move's cost or odds, while only the states that are reached matter.
    pub fn is_unwanted(&self, slot: Slot) -> bool {
        fn is_used(node: &Node, slot: Slot) -> bool {
            !matches!(node.kind, Kind::Assign(target, _) if target == slot)
                && (node.slot() == Some(slot) || node.args.iter().any(|arg| is_used(arg, slot)))
        }
        self.kernel.as_ref().is_some_and(|Kernel { space, options, .. }| {
            options.mode == Mode::Reach
                && [space.cost, space.odds].contains(&slot)
                && !space.code().any(|code| is_used(code, slot))
        })
    }

    pub fn is_domain_of(&self, slot: Slot, universe: Id) -> bool {
        let Some(kernel) = &self.kernel else { return false };
        let variable = kernel.space.variable_at(slot).filter(|&variable| !kernel.domains[variable].is_everything());
        let codec = variable.map(|variable| &kernel.shape.variables[variable].0);
        matches!(codec, Some(Codec::Bits { universe: own, .. }) if self.universe(*own) == universe)
    }

    /// States come in the `given` shape, and are worked on in the other.
    pub fn space(&mut self, space: &'a Space, [given, shape]: [&'a Shape; 2], options: Options<'a>) -> Flow<()> {
        space.captures.iter().enumerate().for_each(|(id, &slot)| self.slots[slot] = self.wrap(id));
        self.fix_lengths(space, shape);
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
            universes: self.universes(ids.start),
            options,
            next,
            out,
            fuel,
            count,
            best,
            tie,
            gain: self.builder.declare_var(F64),
            weight: self.builder.declare_var(F64),
            again,
            refusal,
            finish: self.block(),
            words,
            variables,
            spent,
            note,
            cell: ZERO,
            parent: Vec::new(),
            tag: ZERO,
            is_wanted: ONE,
            tried: 0,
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
                    Mode::Edges | Mode::Flood(_) | Mode::Relax { .. } => variable == next || variable == out,
                    Mode::Sweep(Sum::Count(_), ..) | Mode::Walk(Sum::Count(_)) => variable != best && variable != tie,
                    Mode::Spread => variable == next || variable == out || variable == count,
                    Mode::Reach | Mode::Back(..) => variable == next || variable == fuel,
                    Mode::Spot => variable == next,
                    Mode::Recur(_) => false,
                    Mode::Probe { .. } | Mode::Seek => {
                        variable != next && variable != count && (variable != tie || exit == Exit::Goal)
                    }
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
        let ([goal, open, moves], finish) = ([(); 3].map(|()| self.block()), kernel.finish);
        let first_row = self.get(kernel.out, ALL);
        let (deadline, next) = (self.member(&space.deadline, NEVER)?, self.get(kernel.next, Interval::NATURAL));
        let report =
            if mode == Mode::Edges { self.indexed(offset_of!(Context, table), next, size_of::<Head>()) } else { ZERO };
        let note = |this: &mut Self, field: usize, bytes: usize, n: Num| {
            (mode == Mode::Edges).then(|| this.store(report, field, bytes, n))
        };
        note(self, offset_of!(Head, deadline), 8, deadline);
        if matches!(mode, Mode::Flood(_) | Mode::Relax { .. }) && space.deadline.is_some() {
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
                match mode {
                    Mode::Back(plan, _) | Mode::Recur(plan) if let Some(totals) = plan.totals => {
                        if let Mode::Back(_, size) = mode {
                            // A move that stays reads this.
                            let own = this.rolling_place(kernel.words[0], size);
                            this.store(own, 0, 8, ZERO);
                        }
                        this.open_average(&kernel, totals, is_goal.then_some(pays));
                        this.kernel.iter_mut().for_each(|kernel| kernel.note = turn);
                    }
                    Mode::Back(plan, _) | Mode::Recur(plan) => {
                        this.open_offers(&kernel, plan, turn, (is_goal || space.goal.is_none()).then_some(pays))?
                    }
                    _ => {}
                }
                if is_goal || space.goal.is_none() {
                    this.end_path(&kernel, pays)?;
                }
                if is_goal && mode == Mode::Edges {
                    let passes = this.setting(offset_of!(Context, passes_goals));
                    this.guard(passes, finish)?;
                }
                this.jump(match style.compiled(mode).goals {
                    Goals::Stop
                        if is_goal && matches!(mode, Mode::Flood(_) | Mode::Relax { .. } | Mode::Probe { .. }) =>
                    {
                        at_goal
                    }
                    _ if is_goal && matches!(mode, Mode::Seek | Mode::Spot) => at_goal,
                    _ if mode == Mode::Spot => finish,
                    Goals::Stop | Goals::Block if is_goal => finish,
                    _ => moves,
                });
                Ok(())
            })?;
            self.slots.clone_from(&scope);
        }
        if mode != Mode::Spot {
            self.enter(moves);
            self.survives(|this| this.run_moves(&kernel))?.inspect(|()| self.jump(finish));
        }
        self.enter(finish);
        if mode == Mode::Seek {
            self.reverse_rows(&kernel, first_row);
        }
        if let Mode::Back(plan, _) | Mode::Recur(plan) = mode {
            let worth = match plan.totals {
                Some(totals) => self.close_average(&kernel, totals),
                None => self.close_offers(&kernel, plan)?,
            };
            let Mode::Back(_, size) = mode else { return self.leave_call(&kernel, worth) };
            let place = self.rolling_place(kernel.words[0], size);
            self.store(place, 0, 8, worth);
        }
        let (out, start) = (self.get(kernel.out, ALL), self.setting(offset_of!(Context, out_start)));
        let written = self.minus(out, start);
        let written = self.right(written, Num::constant(3));
        note(self, offset_of!(Head, end), 4, written);
        if !mode.is_depth_first() {
            self.bump(kernel.next, 1);
        }
        self.jump(head);
        Ok(())
    }
}
