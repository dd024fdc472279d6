//! Whether one set meets any of many, as `all(len(a & f(x)) == 0 for x in xs)` asks of a piece and those in its way.
//!
//! That is whether it meets their union, which the rounds of a loop can share if only the one set changes in it.

use super::compiler::{Compiler, Flow};
use super::numbers::ZERO;
use super::val::Val;
use crate::ir::{Kind, Node};
use crate::library::Op;
use crate::types::Type;

/// A union takes in every set, where the first might have settled the question.
const MOST_SETS: usize = 64;

/// The two sets, and whether the test is that they meet, as opposed to that they do not.
pub fn overlap(test: &Node) -> Option<(&[Node], bool)> {
    let (Kind::Call(op), [first, rest @ ..]) = (&test.kind, &test.args[..]) else { return None };
    if *op == Op::Not {
        return overlap(first).map(|(sets, meets)| (sets, !meets));
    }
    let other = rest.first()?;
    let is_empty =
        other.value().is_some_and(|set| set.size() == 0) || other.call_of(Op::SetOf).is_some_and(<[Node]>::is_empty);
    let common = match (op, first.call_of(Op::Size)) {
        (Op::Equal | Op::NotEqual | Op::Greater, Some([common])) if other.value()?.scalar() == Some(0) => common,
        (Op::Equal | Op::NotEqual, None) if is_empty && matches!(other.ty, Type::Set(_)) => first,
        _ => return None,
    };
    Some((common.call_of(Op::Intersection)?, *op != Op::Equal))
}

/// What the body of a fold's loop yields, if it does so in one place.
fn only_yield(node: &Node) -> Option<&Node> {
    match (&node.kind, &node.args[..]) {
        (Kind::Yield, [element]) => Some(element),
        (Kind::Block, [inner]) => only_yield(inner),
        (Kind::If, [_, inner, otherwise]) if otherwise.is_empty() => only_yield(inner),
        _ => None,
    }
}

impl Compiler<'_> {
    /// The value of such an `all` or `any`.
    pub fn meets_union(&mut self, op: Op, node: &Node) -> Flow<Option<Val>> {
        let [Node { kind: Kind::For(_), args: walk, .. }] = node.args[0].statements()[..] else { return Ok(None) };
        let Some((sets, meets)) = only_yield(&walk[1]).and_then(overlap) else { return Ok(None) };
        let outer = node.free_slots();
        let steady =
            sets.iter().position(|set| set.free_slots().is_subset(&outer)).filter(|_| meets == (op == Op::Any));
        let Some(which) = steady else { return Ok(None) };
        let one = &sets[which];
        let is_read_elsewhere = |&slot: &usize| {
            let reads = |code: &Node| code.count(|inner| inner.slot() == Some(slot));
            reads(node) > reads(one)
        };
        let Some(level) = self.steady_loop(node, outer.iter().copied().filter(is_read_elsewhere)) else {
            return Ok(None);
        };
        if !self.is_short(&walk[0])? {
            return Ok(None);
        }
        let set = self.eval(one)?;
        let Some((universe, words)) = self.shared_universe(&set, &set, &one.ty)? else { return Ok(None) };
        let own = self.bits(&set, &one.ty, universe, words, None)?;
        let union = self.once_in(level, (std::ptr::from_ref(node) as usize, universe), |this| {
            this.union_of(&node.args[0], 1 - which, Val::Bits(universe, vec![ZERO; words].into()), &one.ty)
        })?;
        let common: Vec<_> = own.into_iter().zip(union.leaves()).map(|(a, b)| self.and(a, b)).collect();
        let does_meet = self.any_bit(&common);
        Ok(Some(Val::Num(if meets { does_meet } else { self.not(does_meet) })))
    }

    fn is_short(&mut self, collection: &Node) -> Flow<bool> {
        Ok(match self.eval(collection)? {
            Val::Static(id) => self.statics.rely_on("is few sets", &[id], |from| from[0].size() <= MOST_SETS),
            other => self.open(&other, &collection.ty)?.1.range.high <= MOST_SETS as i64,
        })
    }

    /// Adds a set to bits, as far as their universe has its elements.
    pub fn united(&mut self, so_far: &Val, set: &Node) -> Flow {
        let (Val::Bits(universe, words), value) = (so_far, self.eval(set)?) else { return self.fail() };
        let more = self.bits(&value, &set.ty, *universe, words.len(), None)?;
        Ok(Val::Bits(*universe, words.iter().zip(more).map(|(&a, b)| self.or(a, b)).collect()))
    }
}
