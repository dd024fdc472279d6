//! Folds that every round of a loop would work out alike. The first round that needs one keeps it for the others.
//!
//! Sound when the fold reads only values that are as they were before the loop, and that nothing changes in place.

use super::beforehand::is_pure;
use super::compiler::{Compiler, Flow, Stop};
use super::numbers::ZERO;
use super::val::{Num, Stored, Val};
use crate::analysis::Interval;
use crate::ir::{Node, Slot};
use cranelift_codegen::ir::types::I64;
use cranelift_frontend::Variable;

/// The address of a node, and what else tells apart the values that are made from it.
pub type Key = (usize, usize);

/// A loop that is being compiled.
pub struct Loop {
    before: Vec<Val>,
    /// A bit for each of `kept` that has been worked out since the loop began.
    known: Variable,
    kept: Vec<(Key, Val, Vec<Variable>)>,
}

/// Whether two values are the same, whatever has been learnt of their ranges.
fn is_unchanged(now: &Val, before: &Val) -> bool {
    let bare =
        |value: &Val| value.map(&mut |n| if n.register.is_some() { Num { range: Interval::ALL, ..n } } else { n });
    !now.has_part(|part| matches!(part, Val::Unset | Val::Stored(Stored { room: Some(_), .. })))
        && bare(now) == bare(before)
}

impl Compiler<'_> {
    pub fn in_loop<T>(&mut self, emit: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let known = self.variable(ZERO);
        self.loops.push(Loop { before: self.slots.clone(), known, kept: Vec::new() });
        let ended = emit(self);
        self.loops.pop();
        ended
    }

    /// The outermost loop in which none of these slots changes, if `node` does nothing but give a value.
    pub fn steady_loop(&self, node: &Node, read: impl IntoIterator<Item = Slot> + Clone) -> Option<usize> {
        let is_steady = |each: &Loop| {
            let is_as_before =
                |slot: Slot| each.before.get(slot).is_some_and(|before| is_unchanged(&self.slots[slot], before));
            each.kept.len() < 63 && read.clone().into_iter().all(is_as_before)
        };
        self.loops.iter().position(is_steady).filter(|_| is_pure(node, &self.slots))
    }

    /// What `emit` gives, which is run only once in each run of a loop.
    pub fn once_in(&mut self, level: usize, key: Key, emit: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let place = self.loops[level].kept.iter().position(|(other, ..)| *other == key).unwrap_or_else(|| {
            self.loops[level].kept.push((key, Val::Unset, Vec::new()));
            self.loops[level].kept.len() - 1
        });
        let ([reuse, work, after], bit, known) =
            ([(); 3].map(|()| self.block()), Num::constant(1 << place), self.loops[level].known);
        let all = self.get(known, Interval::ALL);
        let is_known = self.and(all, bit);
        self.branch(is_known, reuse, work);
        self.enter(work);
        let scope = self.slots.clone();
        let value = self.survives(emit)?;
        self.slots = scope;
        // The next round reuses the memory of this one.
        let is_in_memory = |part: &Val| matches!(part, Val::Stored(_) | Val::Boxed(_));
        let (_, form, variables) = &mut self.loops[level].kept[place];
        if let Some(value) = value.as_ref().filter(|value| *form == Val::Unset && !value.has_part(is_in_memory)) {
            *form = value.template();
            variables.extend(value.leaves().iter().map(|_| self.builder.declare_var(I64)));
        }
        let (form, variables) = (form.clone(), variables.clone());
        let is_kept = value.as_ref().is_some_and(|value| value.template() == form);
        if let Some(value) = &value {
            if is_kept {
                variables.iter().zip(value.leaves()).for_each(|(&variable, leaf)| self.set(variable, leaf));
                let all = self.get(known, Interval::ALL);
                let all = self.or(all, bit);
                self.set(known, all);
            }
            self.jump(after);
        }
        self.enter(reuse);
        self.jump(if is_kept { after } else { work });
        let value = value.ok_or(Stop::Dead)?;
        self.enter(after);
        let mut variables = variables.into_iter();
        Ok(if is_kept {
            form.map(&mut |leaf| variables.next().map_or(leaf, |each| self.get(each, leaf.range)))
        } else {
            value
        })
    }
}
