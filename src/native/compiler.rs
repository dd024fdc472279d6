//! The state of one pass of compilation, and its dealings with memory and faults.

use super::Choice;
use super::instance::{CallOut, Context, Exit};
use super::kernel::Kernel;
use super::merge::Arrival;
use super::statics::{Id, Statics};
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::diagnostic::Span;
use crate::ir::Slot;
use crate::types::Type;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind};
use cranelift_frontend::{FunctionBuilder, Variable};
use foldhash::HashMap;
use std::mem::offset_of;

/// Why no more code follows.
pub enum Stop {
    /// Control never gets here.
    Dead,
    /// A hint has grown, so the pass has to be made again.
    Outdated,
    Refused(String),
}

pub type Flow<T = Val> = Result<T, Stop>;

/// What earlier passes learnt of the form of each variable that a loop changes, and how often it has grown.
pub type Hints = HashMap<(usize, usize, Type), (Val, usize)>;

/// The longest that any list is taken to be.
pub const LENGTHS: Interval = Interval::new(0, 1 << 31);

/// A construct that control can leave early, and where it has so far.
#[derive(Default)]
pub struct Exits {
    pub arrivals: Vec<Arrival>,
}

pub struct Compiler<'a> {
    pub builder: FunctionBuilder<'a>,
    pub statics: &'a mut Statics,
    pub hints: &'a mut Hints,
    /// As in [`super::Options`].
    pub tabulates_inputs: bool,
    /// Whether a quick form may be used that faults at some values which are unusual, but no error.
    pub takes_chances: bool,
    pub slots: Vec<Val>,
    pub types: Vec<Type>,
    pub is_assigned: Vec<bool>,
    pub breaks: Vec<Exits>,
    pub continues: Vec<Exits>,
    pub returns: Vec<Exits>,
    pub folds: Vec<super::folds::Folding>,
    pub loops: Vec<super::invariants::Loop>,
    pub kernel: Option<Kernel<'a>>,
    pub call_outs: Vec<CallOut>,
    pub choices: Vec<Choice>,
    /// The address of the node being compiled.
    pub here: usize,
    pub spot: Option<Span>,
    /// How many copies unrolling is making of it, and in how many real loops it lies.
    pub copies: usize,
    pub depth: usize,
    pub context: ir::Value,
    pub environment: ir::Value,
    /// The next free byte of scratch memory, and the next free place in the pool of boxed values.
    pub scratch: Variable,
    pub pool: Variable,
    /// How many elements the lists that the next loop carries are likely to get.
    pub expected_length: Option<Num>,
    pub failure: Block,
    /// How many ways to a fault have been made.
    pub faults: usize,
    /// The slot of the flag that says whether a short move is alive. See [`super::predicate`].
    pub life: Option<Slot>,
    /// Where every failed test leads while both sides of an `if` are run.
    pub retreat: Option<Block>,
    /// Blocks that fault if a flag is set, and otherwise refuse the move.
    pub detours: Vec<(Block, Num, Block)>,
    /// The addresses of the tests whose outcome is known, and those outcomes. See [`super::sieve`].
    pub settled: Vec<(usize, bool)>,
    /// How many rows of bits are kept. See [`super::masks`].
    pub masks: usize,
    pub exclusion: Option<super::exclusions::Exclusion>,
    pub short_of_scratch: Block,
    pub call_out_signature: ir::SigRef,
}

impl Compiler<'_> {
    pub fn register(&mut self, n: Num) -> ir::Value {
        n.register.unwrap_or_else(|| self.builder.ins().iconst(I64, n.range.low))
    }

    pub fn block(&mut self) -> Block {
        self.builder.create_block()
    }

    pub fn jump(&mut self, to: Block) {
        self.builder.ins().jump(to, &[]);
    }

    pub fn enter(&mut self, block: Block) {
        self.builder.switch_to_block(block);
    }

    pub fn branch(&mut self, condition: Num, yes: Block, no: Block) {
        let condition = self.register(condition);
        self.builder.ins().brif(condition, yes, &[], no, &[]);
    }

    /// Cranelift lays a branch's second side out first. It moves nothing out of a loop if that side leaves the loop.
    pub fn branch_unless(&mut self, condition: Num, no: Block, yes: Block) {
        let fails = self.not(condition);
        self.branch(fails, no, yes);
    }

    /// Goes on only if `condition` holds.
    pub fn guard(&mut self, condition: Num, otherwise: Block) -> Flow<()> {
        match condition.known() {
            Some(0) => {
                self.jump(otherwise);
                return Err(Stop::Dead);
            }
            Some(_) => {}
            None => {
                let next = self.block();
                self.branch_unless(condition, otherwise, next);
                self.enter(next);
            }
        }
        Ok(())
    }

    pub fn expect(&mut self, condition: Num) -> Flow<()> {
        if condition.known().is_some_and(|holds| holds != 0) {
            return Ok(());
        }
        let fault = self.fault();
        self.guard(condition, fault)
    }

    pub fn fail<T>(&mut self) -> Flow<T> {
        let fault = self.fault();
        self.jump(fault);
        Err(Stop::Dead)
    }

    /// `index`, once it is known to be below `length`.
    pub fn bounded(&mut self, index: Num, length: Num) -> Flow<Num> {
        let is_inside = self.compare(IntCC::UnsignedLessThan, index, length);
        self.expect(is_inside)?;
        Ok(index.within(Interval::new(0, length.range.high.max(1) - 1)))
    }

    /// Gives whether control goes on after `emit`.
    pub fn survives<T>(&mut self, emit: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        match emit(self) {
            Err(Stop::Dead) => Ok(None),
            other => other.map(Some),
        }
    }

    /// Runs `emit` only where `condition` holds. It must change no slot.
    pub fn when(&mut self, condition: Num, emit: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        match condition.known() {
            Some(0) => return Ok(()),
            Some(_) => return emit(self),
            None => {}
        }
        let (inside, after) = (self.block(), self.block());
        self.branch(condition, inside, after);
        self.enter(inside);
        self.survives(emit)?.inspect(|()| self.jump(after));
        self.enter(after);
        Ok(())
    }

    /// The truth that `emit` ends with. If it leaves early for the block, that in the variable, which starts as `first`.
    pub fn decide(&mut self, first: Num, emit: impl FnOnce(&mut Self, Variable, Block) -> Flow<Num>) -> Flow<Num> {
        let (truth, after) = (self.variable(first), self.block());
        if let Some(last) = self.survives(|this| emit(this, truth, after))? {
            self.set(truth, last);
            self.jump(after);
        }
        self.enter(after);
        Ok(self.get(truth, Interval::BIT))
    }

    pub fn variable(&mut self, first: Num) -> Variable {
        let variable = self.builder.declare_var(I64);
        self.set(variable, first);
        variable
    }

    pub fn set(&mut self, variable: Variable, n: Num) {
        let register = self.register(n);
        self.builder.def_var(variable, register);
    }

    pub fn get(&mut self, variable: Variable, range: Interval) -> Num {
        Num::new(self.builder.use_var(variable), range)
    }

    /// A further slot, which lasts until it is popped.
    pub fn temporary(&mut self, value: Val, ty: Type) -> Slot {
        self.slots.push(value);
        self.types.truncate(self.slots.len() - 1);
        self.is_assigned.truncate(self.slots.len() - 1);
        self.types.push(ty);
        self.is_assigned.push(true);
        self.slots.len() - 1
    }

    /// Reads `bytes` bytes, which are unsigned if there is one and signed otherwise.
    pub fn load(&mut self, address: Num, offset: usize, bytes: usize, range: Interval) -> Num {
        self.load_with(MemFlagsData::new(), address, offset, bytes, range)
    }

    /// The same, from memory that never changes while the code runs.
    pub fn load_static(&mut self, address: Num, bytes: usize, range: Interval) -> Num {
        self.load_with(MemFlagsData::new().with_readonly(), address, 0, bytes, range)
    }

    fn load_with(&mut self, flags: MemFlagsData, address: Num, offset: usize, bytes: usize, range: Interval) -> Num {
        if let Some(n) = range.single() {
            return Num::constant(n);
        }
        let (address, flags, offset) = (self.register(address), flags.with_notrap(), offset as i32);
        let loaded = match bytes {
            1 => self.builder.ins().uload8(I64, flags, address, offset),
            4 => self.builder.ins().sload32(flags, address, offset),
            _ => self.builder.ins().load(I64, flags, address, offset),
        };
        Num::new(loaded, range)
    }

    pub fn store(&mut self, address: Num, offset: usize, bytes: usize, n: Num) {
        let (address, n, flags, offset) =
            (self.register(address), self.register(n), MemFlagsData::new().with_notrap(), offset as i32);
        match bytes {
            1 => self.builder.ins().istore8(flags, n, address, offset),
            4 => self.builder.ins().istore32(flags, n, address, offset),
            _ => self.builder.ins().store(flags, n, address, offset),
        };
    }

    /// A word that does not change while the code runs, and so may be read anywhere.
    fn steady(&mut self, base: ir::Value, offset: usize, range: Interval) -> Num {
        let flags = MemFlagsData::trusted().with_readonly().with_can_move();
        Num::new(self.builder.ins().load(I64, flags, base, offset as i32), range)
    }

    /// A field of the [`Context`] that the code never writes.
    pub fn setting(&mut self, offset: usize) -> Num {
        self.steady(self.context, offset, Interval::ALL)
    }

    pub fn context(&self) -> Num {
        Num::new(self.context, Interval::ALL)
    }

    /// One of the two words that stand for a static value.
    pub fn static_word(&mut self, id: Id, which: usize, range: Interval) -> Num {
        self.statics.need(id);
        match self.statics.is_fixed(id) {
            true => Num::constant(self.statics.words[id][which] as i64),
            false => self.steady(self.environment, 16 * id + 8 * which, range),
        }
    }

    /// Words on the machine's stack, with one to spare.
    pub fn stack(&mut self, words: usize) -> Num {
        let slot = self.builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            8 * (words as u32 + 1),
            3,
        ));
        Num::new(self.builder.ins().stack_addr(I64, slot, 0), Interval::ALL)
    }

    pub fn allocate(&mut self, count: Num, stride: usize) -> Flow<Num> {
        let count = self.bounded(count, Num::constant(LENGTHS.high))?;
        let bytes = self.times(count, stride.into());
        let padded = self.plus(bytes, Num::constant(7));
        let (size, address) = (self.and(padded, Num::constant(!7)), self.get(self.scratch, Interval::ALL));
        let (after, end) = (self.plus(address, size), self.setting(offset_of!(Context, scratch_end)));
        let fits = self.compare(IntCC::UnsignedLessThanOrEqual, after, end);
        self.guard(fits, self.short_of_scratch)?;
        self.set(self.scratch, after);
        Ok(address)
    }

    /// Faults once the run must stop.
    pub fn poll(&mut self) -> Flow<()> {
        let address = self.setting(offset_of!(Context, flag));
        let address = self.register(address);
        let flag = self.builder.ins().atomic_load(ir::types::I8, MemFlagsData::trusted(), address);
        let flag = Num::new(self.builder.ins().uextend(I64, flag), Interval::new(0, 255));
        let is_clear = self.compare(IntCC::Equal, flag, Num::constant(0));
        self.expect(is_clear)
    }

    pub fn leave(&mut self, exit: Exit) {
        let code = self.builder.ins().iconst(I64, exit as i64);
        self.builder.ins().return_(&[code]);
    }
}
