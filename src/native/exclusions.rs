//! A test that only asks that a value differ from many others, as the next digit of a sudoku must. One run of it then
//! gathers those others, and so answers for every value of a range.
//!
//! Sound when the value is only compared, and a match anywhere fails the whole test. The run in which nothing matches
//! then goes through all that any other does.

use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;
use cranelift_frontend::Variable;

/// A run that is under way.
pub struct Exclusion {
    /// The address of each comparison, and which of its sides is the other value, or a list of them.
    comparisons: Vec<(usize, usize)>,
    first: Num,
    /// A bit for each value from `first` on that has been met.
    met: Variable,
}

/// Whether a node has the truth `wanted` only if none of the comparisons that it adds to `found` is a match. The value is
/// in any of the slots `names`.
fn only_excludes(node: &Node, wanted: bool, names: &mut Vec<Slot>, found: &mut Vec<(usize, usize)>) -> bool {
    let reads = |node: &Node, names: &[Slot]| names.iter().any(|&name| node.reads(name));
    let is_value = |node: &Node, names: &[Slot]| node.slot().is_some_and(|slot| names.contains(&slot));
    let fails = |side: &Node| side.value().is_some_and(|truth| truth.is_true() != wanted);
    match (&node.kind, &node.args[..]) {
        (Kind::Let(slot), [value]) if is_value(value, names) => (names.push(*slot), true).1,
        (Kind::Let(slot), [value]) => (!reads(value, names), names.retain(|name| name != slot)).0,
        _ if !reads(node, names) => true,
        (Kind::Call(Op::Not), [inner]) => only_excludes(inner, !wanted, names, found),
        (Kind::Call(op), [a, b]) if *op == if wanted { Op::NotEqual } else { Op::Equal } => {
            let other = usize::from(is_value(a, names));
            found.push((std::ptr::from_ref(node) as usize, other));
            is_value(&node.args[1 - other], names)
                && !reads(&node.args[other], names)
                && a.ty == b.ty
                && a.ty == Type::Int
        }
        (Kind::Call(Op::In), [value, list]) if !wanted && list.ty == Type::list(Type::Int) => {
            found.push((std::ptr::from_ref(node) as usize, 1));
            is_value(value, names) && value.ty == Type::Int && list.slot().is_some() && !reads(list, names)
        }
        (Kind::If, [test, yes, no]) => {
            (!reads(test, names) || (fails(yes) != fails(no) && only_excludes(test, fails(no), names, found)))
                && only_excludes(yes, wanted, names, found)
                && only_excludes(no, wanted, names, found)
        }
        (Kind::For(slot), [collection, body]) => {
            !reads(collection, names) && !names.contains(slot) && only_excludes(body, wanted, names, found)
        }
        (Kind::Fold(op), [body]) if *op == if wanted { Op::All } else { Op::Any } => {
            only_excludes(body, wanted, names, found)
        }
        (Kind::Block | Kind::Function | Kind::Yield, parts) => {
            parts.iter().all(|part| only_excludes(part, wanted, names, found))
        }
        _ => false,
    }
}

impl Compiler<'_> {
    /// A bit for each value of the slot from `first` on that passes such a test. The last bit of the word says nothing.
    pub fn not_excluded(&mut self, test: &Node, slot: Slot, first: Num) -> Flow<Option<Num>> {
        let mut comparisons = Vec::new();
        let is_held =
            |list: &Node| list.slot().is_some_and(|list| matches!(self.slots[list], Val::Stored(_) | Val::Packed(_)));
        let jumps = |node: &Node| matches!(node.kind, Kind::Return | Kind::Break | Kind::Continue);
        if test.ty != Type::Bool
            || self.exclusion.is_some()
            || !test.any(&mut |node| {
                matches!(node.kind, Kind::Fold(_)) || node.call_of(Op::In).is_some_and(|pair| is_held(&pair[1]))
            })
            || test.any(&mut |node| jumps(node))
            || !only_excludes(test, true, &mut vec![slot], &mut comparisons)
        {
            return Ok(None);
        }
        let (scope, met) = (self.slots.clone(), self.variable(ZERO));
        self.exclusion = Some(Exclusion { comparisons, first, met });
        // Nothing is worked out beforehand from a value of this form.
        self.slots[slot] = Val::Boxed(ZERO);
        let truth = self.eval(test).and_then(|truth| self.num(&truth, &Type::Bool));
        (self.exclusion, self.slots) = (None, scope);
        let (all, met) = (self.minus(ZERO, truth?), self.get(met, Interval::ALL));
        self.settled.push((std::ptr::from_ref(test) as usize, true));
        Ok(Some(self.and_not(all, met)))
    }

    /// Takes note of the other side of one of the comparisons, if the node is one.
    pub fn excluded(&mut self, op: Op, node: &Node) -> Flow<Option<Val>> {
        let Some(Exclusion { comparisons, first, met }) = &self.exclusion else { return Ok(None) };
        let Some(&(_, other)) = comparisons.iter().find(|(address, _)| *address == self.here) else { return Ok(None) };
        let (first, met) = (*first, *met);
        let mut meet = |this: &mut Self, other: Val| {
            let other = this.num(&other, &Type::Int)?;
            let place = this.minus(other, first);
            let is_near =
                if Interval::new(-1, 63).covers(place.range) { ONE } else { this.lies_in(place, Interval::new(0, 63)) };
            let (bit, before) = (this.left(is_near, place), this.get(met, Interval::ALL));
            let after = this.or(before, bit);
            this.set(met, after);
            Ok(())
        };
        let others = self.peek(&node.args[other])?;
        if op == Op::In {
            self.each(&others, &node.args[other].ty, &[], 8, &mut meet)?
        } else {
            meet(self, others)?
        }
        Ok(Some(Val::int((op == Op::NotEqual).into())))
    }
}
