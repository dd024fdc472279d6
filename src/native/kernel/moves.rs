//! Runs a state's moves, and each choice of their parameters.

use super::{ALL, Kernel};
use crate::analysis::opening_before_choosing;
use crate::ir::{Kind, Node};
use crate::library::Op;
use crate::native::compiler::{Compiler, Flow};
use crate::native::instance::Context;
use crate::native::numbers::ONE;
use crate::native::predicate::is_short_move;
use crate::native::val::Val;
use crate::native::{Goals, Mode, Options};
use crate::search::Choice;
use crate::search::dense::Marks;
use crate::types::Type;
use crate::value::write_printed;
use cranelift_codegen::ir::condcodes::IntCC;
use std::mem::offset_of;

impl Compiler<'_> {
    pub(super) fn run_moves(&mut self, kernel: &Kernel) -> Flow<()> {
        let &Kernel { space, options: Options { mode, style, .. }, .. } = kernel;
        if style.is_capped && matches!(mode, Mode::Flood(_)) {
            let last = self.setting(offset_of!(Context, tie));
            self.guard_that(IntCC::SignedLessThanOrEqual, kernel.spent, last, kernel.finish)?;
        }
        if let Some(goal) = space.goal.as_ref().filter(|_| style.compiled(mode).goals != Goals::Pass) {
            self.assume(goal, false)?;
        }
        let scope = self.slots.clone();
        space.moves.iter().try_for_each(|each| {
            self.slots.clone_from(&scope);
            self.eval(&each.code).map(drop)
        })
    }

    /// Runs a loop, if it is over a parameter that a move does not need for its first tests. Those are then tried before it.
    pub fn loop_after_opening(&mut self, node: &Node) -> Flow<Option<()>> {
        // Where there is no choice to make, such a test may fail although the move would not.
        let Some(&Kernel { space, tried, .. }) = self.kernel.as_ref().filter(|_| self.takes_chances) else {
            return Ok(None);
        };
        let opening = opening_before_choosing(node);
        if opening.len() <= tried {
            return Ok(None);
        }
        let (after, settled, scope) = (self.block(), self.settled.len(), self.slots.clone());
        self.kernel.iter_mut().for_each(|kernel| (kernel.refusal, kernel.tried) = (after, opening.len()));
        let marks = [self.scratch, self.pool].map(|variable| (variable, self.get(variable, ALL)));
        let ended = self.survives(|this| {
            let choices = this.peek(&node.args[0])?;
            let count = this.apply(Op::Size, &[(&choices, &node.args[0].ty)], &Type::Int)?;
            let count = this.num(&count, &Type::Int)?;
            this.guard(count, after)?;
            let (tests, rest) =
                opening.split_at(opening.iter().take_while(|each| matches!(each.kind, Kind::Require)).count());
            for test in tests {
                this.eval(test)?;
                this.settled.push((std::ptr::from_ref(&test.args[0]) as usize, true));
            }
            let before = this.slots.clone();
            (this.slots[space.cost], this.slots[space.odds]) = (Val::Num(ONE), Val::Num(ONE));
            rest.iter().try_for_each(|statement| this.eval(statement).map(drop))?;
            this.slots = before;
            this.emit_node(node)
        });
        self.settled.truncate(settled);
        self.kernel.iter_mut().for_each(|kernel| kernel.tried = tried);
        ended?.inspect(|_| self.jump(after));
        self.enter(after);
        marks.into_iter().for_each(|(variable, mark)| self.set(variable, mark));
        self.slots = scope;
        Ok(Some(()))
    }

    /// A `filter` of the last parameter counts as a first `require`.
    pub fn attempt(&mut self, kind: usize, filter: Option<&Node>, body: &Node) -> Flow<()> {
        let (after, scope) = (self.block(), self.slots.clone());
        let Some(kernel) = &mut self.kernel else { return self.fail() };
        kernel.refusal = after;
        let mut kernel = kernel.clone();
        let (space, label) = (kernel.space, &kernel.space.moves[kind].label);
        let label = match label.value() {
            Some(text) => Some(text.clone()),
            None if matches!(kernel.options.mode, Mode::Edges | Mode::Flood(Marks::Depths)) => {
                self.hoist(label).filter(|&id| self.statics.is_fixed(id)).map(|id| self.statics.values[id].clone())
            }
            None => None,
        };
        let label = label.and_then(|label| {
            let mut text = String::new();
            write_printed(&mut text, &label).ok().map(|()| text)
        });
        let is_told = kernel.options.style.arguments
            && label.is_none()
            && space.has_few_scalars(kind)
            && self.choices.len() + 1 < 1 << Choice::BITS;
        self.choices.push(Choice { kind, label });
        kernel.tag = self.tag(if is_told { &space.moves[kind].arguments } else { &[] })?;
        let marks = [self.scratch, self.pool].map(|variable| (variable, self.get(variable, ALL)));
        (self.slots[space.cost], self.slots[space.odds]) = (Val::Num(ONE), Val::Num(ONE));
        let is_guessable = matches!(kernel.options.mode, Mode::Follow(_));
        self.life =
            (is_short_move(body) && !is_guessable).then(|| self.temporary(Val::Num(kernel.is_wanted), Type::Bool));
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
}
