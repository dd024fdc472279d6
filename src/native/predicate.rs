//! Short moves without branches. Whether a search's next move is available is close to a coin toss, and a wrong
//! guess costs the processor more than the whole move does.
//!
//! So a short move runs on after a test has failed, with a flag that says whether it is still alive. This is sound
//! because a dead move keeps only values that are safe to compute with, its faults count as refusals, and it is
//! left before any loop.

use super::Mode;
use super::compiler::{Compiler, Flow};
use super::numbers::ONE;
use super::val::{Num, Val};
use crate::ir::{Kind, Node, Slot};
use crate::types::Type;
use cranelift_codegen::ir::Block;

/// The most nodes in a move, and in an `if`, that are run regardless.
const SHORT_MOVE: usize = 100;
const SHORT_BRANCH: usize = 20;

pub fn is_short_move(body: &Node) -> bool {
    body.size() <= SHORT_MOVE && is_straight(body)
}

pub fn is_straight(node: &Node) -> bool {
    !node.any(&mut |inner| {
        matches!(
            inner.kind,
            Kind::For(_)
                | Kind::While
                | Kind::Fold(_)
                | Kind::Break
                | Kind::Continue
                | Kind::Return
                | Kind::Yield
                | Kind::Attempt(_)
        )
    })
}

impl Compiler<'_> {
    pub fn alive(&self) -> Num {
        match self.life.map(|slot| &self.slots[slot]) {
            Some(Val::Num(alive)) => *alive,
            _ => ONE,
        }
    }

    /// Whether a test comes out alike in every round of a loop, so that the processor will soon guess it.
    pub fn is_foreseeable(&self, test: &Node) -> bool {
        self.retreat.is_none() && self.steady_loop(test, test.free_slots()).is_some()
    }

    /// Whether states come in the order of their keys, in which most refusals make a pattern.
    pub fn sweeps(&self) -> bool {
        self.retreat.is_none()
            && self
                .kernel
                .as_ref()
                .is_some_and(|kernel| matches!(kernel.options.mode, Mode::Sweep(..) | Mode::Reach | Mode::Back(..)))
    }

    /// Where to go on an error.
    pub fn fault(&mut self) -> Block {
        self.faults += 1;
        let alive = self.alive();
        if alive == ONE || self.retreat.is_some() {
            return self.retreat.unwrap_or(self.failure);
        }
        let block = self.block();
        self.detours.push((block, alive, self.refusal()));
        block
    }

    pub fn fill_detours(&mut self) {
        for (block, alive, refusal) in std::mem::take(&mut self.detours) {
            self.enter(block);
            self.builder.set_cold_block(block);
            self.branch(alive, self.failure, refusal);
        }
    }

    /// Leaves a dead move, so that what follows may rely on every test so far.
    pub fn settle(&mut self) -> Flow<()> {
        match (self.retreat, self.life) {
            (Some(_), _) => self.fail(),
            (_, Some(_)) => self.guard(self.alive(), self.refusal()),
            _ => Ok(()),
        }
    }

    /// Refuses the move unless `condition` holds. Gives whether the code that follows runs even if it does not.
    pub fn require(&mut self, condition: Num) -> Flow<bool> {
        match self.life.filter(|_| condition.known().is_none() && !self.sweeps()) {
            Some(life) => self.slots[life] = Val::Num(self.and(self.alive(), condition)),
            None => return self.guard(condition, self.refusal()).map(|()| false),
        }
        Ok(true)
    }

    /// An `if` by running both sides and choosing. Any test in them that fails leads to the plain `if` instead.
    pub fn flattened(&mut self, node: &Node) -> Flow<Option<Val>> {
        let is_plain = |ty: &Type| ty.is_scalar() || *ty == Type::Never || ty.position_rank().is_some();
        let changes_more = |inner: &Node| matches!(&inner.kind, Kind::Assign(slot, path) if !path.is_empty() || !(self.types[*slot].is_scalar() || matches!(self.slots[*slot], Val::Bits(..) | Val::Unset)));
        if self.life.is_none()
            || self.is_foreseeable(&node.args[0])
            || !is_plain(&node.ty)
            || node.size() > SHORT_BRANCH
            || !is_straight(node)
            || node.any(&mut |inner| changes_more(inner))
        {
            return Ok(None);
        }
        let condition = self.eval(&node.args[0]).and_then(|truth| self.num(&truth, &Type::Bool))?;
        if let Some(known) = condition.known() {
            return self.eval(&node.args[if known == 0 { 2 } else { 1 }]).map(Some);
        }
        if self.retreat.is_some() {
            return self.both_sides(node, condition).map(Some);
        }
        let (plain, scope) = (self.block(), self.slots.clone());
        self.retreat = Some(plain);
        let value = self.survives(|this| this.both_sides(node, condition));
        self.retreat = None;
        let mut arrivals: Vec<_> = value?.map(|value| self.arrive(value)).into_iter().collect();
        let sides = [self.block(), self.block()];
        self.enter(plain);
        self.branch(condition, sides[0], sides[1]);
        for (block, side) in sides.into_iter().zip(&node.args[1..]) {
            self.enter(block);
            self.slots.clone_from(&scope);
            let value = self.survives(|this| this.eval(side))?;
            arrivals.extend(value.map(|value| self.arrive(value)));
        }
        self.merge(arrivals, &scope, &node.ty).map(Some)
    }

    fn both_sides(&mut self, node: &Node, condition: Num) -> Flow {
        let scope = self.slots.clone();
        let yes = self.eval(&node.args[1])?;
        let after = std::mem::replace(&mut self.slots, scope.clone());
        let no = self.eval(&node.args[2])?;
        let changed: Vec<Slot> = (0..scope.len()).filter(|&slot| after[slot] != self.slots[slot]).collect();
        for slot in changed {
            self.slots[slot] = match scope[slot] {
                Val::Unset => Val::Unset,
                _ => self.select(condition, &after[slot], &self.slots[slot].clone(), &self.types[slot].clone())?,
            };
        }
        if node.ty == Type::Never { Ok(Val::Unset) } else { self.select(condition, &yes, &no, &node.ty) }
    }
}
