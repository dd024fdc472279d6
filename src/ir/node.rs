//! The one kind of tree that holds expressions and statements alike.
//!
//! Invariant: a node that is used for its value assigns only to variables declared inside it.

use super::Ask;
use crate::diagnostic::Span;
use crate::library::Op;
use crate::types::Type;
use crate::value::Value;
use std::collections::BTreeSet;
use std::sync::Arc;

/// An index into the slots of the main program, or of one space.
pub type Slot = usize;

#[derive(Debug, Clone)]
pub struct SlotInfo {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    pub mutable: bool,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub args: Vec<Node>,
    /// `Never` for a statement.
    pub ty: Type,
    pub span: Span,
}

/// Each comment lists the node's `args`.
#[derive(Debug, Clone)]
pub enum Kind {
    Const(Value),
    Read(Slot),
    /// The arguments.
    Call(Op),
    /// A tuple or record.
    Field(usize),
    /// Any value, to be shown as a default label shows it.
    Describe,
    /// The condition and both branches.
    If,
    /// Statements; the last gives the value.
    Block,
    /// The value.
    Let(Slot),
    /// The value, then a key for each [`Step::Index`].
    Assign(Slot, Arc<[Step]>),
    /// The collection and the body.
    For(Slot),
    /// The condition and the body.
    While,
    Break,
    Continue,
    /// The body of an inlined function, which ends by a `Return`.
    Function,
    /// The value.
    Return,
    /// Statements that `Yield` the elements, and the fold's further argument if it has one.
    Fold(Op),
    /// An element for the nearest `Fold`.
    Yield,
    /// The values.
    Print,
    /// The space's captures, a bound for each narrowing that has one, and the question's option if given.
    Ask(Arc<Ask>),
    /// A loop or fold of the main program that neither prints nor asks, and so could run natively.
    Site(usize),
    /// A move's body, which runs on a copy of the state and then emits it, under this tag.
    Attempt(usize),
    /// The condition.
    Require,
    /// Refuses the move unless this state variable, or with `sets_only` each set in it, is in its domain.
    Check {
        variable: usize,
        sets_only: bool,
    },
}

/// A step from a variable to the place that is assigned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    Index,
    Field(usize),
}

impl Node {
    pub fn new(kind: Kind, args: Vec<Node>, ty: Type, span: Span) -> Node {
        Node { kind, args, ty, span }
    }

    pub fn statement(kind: Kind, args: Vec<Node>, span: Span) -> Node {
        Node::new(kind, args, Type::Never, span)
    }

    pub fn constant(value: Value, ty: Type, span: Span) -> Node {
        Node::new(Kind::Const(value), vec![], ty, span)
    }

    pub fn read(slot: Slot, ty: Type, span: Span) -> Node {
        Node::new(Kind::Read(slot), vec![], ty, span)
    }

    pub fn int(n: i64, span: Span) -> Node {
        Node::constant(Value::Int(n), Type::Int, span)
    }

    pub fn bool(b: bool, span: Span) -> Node {
        Node::constant(Value::Bool(b), Type::Bool, span)
    }

    pub fn call(op: Op, args: Vec<Node>, ty: Type, span: Span) -> Node {
        Node::new(Kind::Call(op), args, ty, span)
    }

    pub fn empty(span: Span) -> Node {
        Node::statement(Kind::Block, vec![], span)
    }

    /// `statements`, then `last`, whose value is the block's.
    pub fn after(mut statements: Vec<Node>, last: Node) -> Node {
        if statements.is_empty() {
            return last;
        }
        let (ty, span) = (last.ty.clone(), last.span);
        statements.push(last);
        Node::new(Kind::Block, statements, ty, span)
    }

    pub fn branch(condition: Node, then: Node, otherwise: Node, ty: Type, span: Span) -> Node {
        Node::new(Kind::If, vec![condition, then, otherwise], ty, span)
    }

    pub fn value(&self) -> Option<&Value> {
        if let Kind::Const(value) = &self.kind { Some(value) } else { None }
    }

    pub fn slot(&self) -> Option<Slot> {
        if let Kind::Read(slot) = self.kind { Some(slot) } else { None }
    }

    /// The variable whose domain this tests, if it is a `Check`.
    pub fn checked_variable(&self) -> Option<usize> {
        if let Kind::Check { variable, .. } = self.kind { Some(variable) } else { None }
    }

    /// The arguments, if this is a call of `op`.
    pub fn call_of(&self, op: Op) -> Option<&[Node]> {
        matches!(self.kind, Kind::Call(called) if called == op).then_some(&self.args[..])
    }

    /// The test under a `not`, if there is one, and the value that it has when this test holds.
    pub fn without_not(&self) -> (&Node, bool) {
        self.call_of(Op::Not).map_or((self, true), |inner| (&inner[0], false))
    }

    /// If this tests the order of two ints: the lower, the higher and the least gap, given whether it holds.
    pub fn ordered(&self, holds: bool) -> Option<(&Node, &Node, i64)> {
        match (&self.kind, &self.args[..]) {
            (Kind::Call(op @ (Op::Less | Op::AtMost | Op::Greater | Op::AtLeast)), [a, b])
                if a.ty == Type::Int && b.ty == Type::Int =>
            {
                let (low, high) = if matches!(op, Op::Less | Op::AtMost) == holds { (a, b) } else { (b, a) };
                Some((low, high, i64::from(matches!(op, Op::Less | Op::Greater) == holds)))
            }
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.kind, Kind::Block) && self.args.is_empty()
    }

    /// Calls `visit` on this node and all below it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.walk(visit));
    }

    pub fn any(&self, test: &mut impl FnMut(&Node) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.any(test))
    }

    pub fn count(&self, test: impl Fn(&Node) -> bool) -> usize {
        let mut count = 0;
        self.walk(&mut |node| count += usize::from(test(node)));
        count
    }

    /// The statements that run one after another here, with nested blocks opened.
    pub fn statements(&self) -> Vec<&Node> {
        if let Kind::Block = self.kind { self.args.iter().flat_map(Node::statements).collect() } else { vec![self] }
    }

    /// The body of the `Attempt` in a move's code.
    pub fn attempted_mut(&mut self) -> Option<&mut Node> {
        match self.kind {
            Kind::Attempt(_) => self.args.first_mut(),
            _ => self.args.iter_mut().find_map(Node::attempted_mut),
        }
    }

    /// The tests that `and` joins here, in order.
    pub fn conjuncts(&self) -> Vec<&Node> {
        match (&self.kind, &self.args[..]) {
            (Kind::If, [first, second, otherwise]) if matches!(otherwise.value(), Some(Value::Bool(false))) => {
                [first.conjuncts(), second.conjuncts()].concat()
            }
            _ => vec![self],
        }
    }

    /// The lists that `+` joins here, in order.
    pub fn concatenated(&self) -> Vec<&Node> {
        match self.call_of(Op::Concat) {
            Some([before, last]) => [before.concatenated(), vec![last]].concat(),
            _ => vec![self],
        }
    }

    /// How much an int grows as some slots do, each at its own rate, if it depends on them only by `+` and `-`.
    pub fn slope(&self, rates: &[(Slot, i64)]) -> Option<i64> {
        match (&self.kind, &self.args[..]) {
            _ if !rates.iter().any(|&(slot, _)| self.reads(slot) || self.assigns(slot)) => Some(0),
            _ if self.ty != Type::Int => None,
            (Kind::Read(read), _) => rates.iter().find(|(slot, _)| slot == read).map(|&(_, rate)| rate),
            (Kind::Call(Op::Add), [a, b]) => a.slope(rates)?.checked_add(b.slope(rates)?),
            (Kind::Call(Op::Subtract), [a, b]) => a.slope(rates)?.checked_sub(b.slope(rates)?),
            (Kind::Call(Op::Negate), [a]) => a.slope(rates)?.checked_neg(),
            _ => None,
        }
    }

    pub fn size(&self) -> usize {
        1 + self.args.iter().map(Node::size).sum::<usize>()
    }

    pub fn reads(&self, slot: Slot) -> bool {
        self.any(&mut |node| node.slot() == Some(slot))
    }

    /// The places where any of `slots` is read.
    pub fn reads_of(&self, slots: &BTreeSet<Slot>) -> Vec<Span> {
        let mut places = Vec::new();
        self.walk(&mut |node| places.extend(node.slot().filter(|slot| slots.contains(slot)).map(|_| node.span)));
        places
    }

    /// Whether this gives something to a fold round it.
    pub fn yields(&self) -> bool {
        matches!(self.kind, Kind::Yield) || (!matches!(self.kind, Kind::Fold(_)) && self.args.iter().any(Node::yields))
    }

    pub fn assigns(&self, slot: Slot) -> bool {
        self.any(&mut |node| matches!(node.kind, Kind::Assign(target, _) if target == slot))
    }

    pub fn renumber(&mut self, place: &mut impl FnMut(Slot) -> Slot) {
        if let Kind::Read(slot) | Kind::Let(slot) | Kind::Assign(slot, _) | Kind::For(slot) = &mut self.kind {
            *slot = place(*slot);
        }
        self.args.iter_mut().for_each(|arg| arg.renumber(place));
    }

    /// The slots that are read or assigned here but declared outside.
    pub fn free_slots(&self) -> BTreeSet<Slot> {
        let (mut used, mut declared) = (BTreeSet::new(), BTreeSet::new());
        self.walk(&mut |node| match node.kind {
            Kind::Read(slot) | Kind::Assign(slot, _) => drop(used.insert(slot)),
            Kind::Let(slot) | Kind::For(slot) => drop(declared.insert(slot)),
            _ => {}
        });
        &used - &declared
    }

    /// For an assignment of the form `place = op(place, …)`, the operator.
    pub fn updates_in_place(&self) -> Option<Op> {
        let (Kind::Assign(slot, path), Kind::Call(op)) = (&self.kind, &self.args[0].kind) else { return None };
        let (mut place, mut keys) = (self.args[0].args.first()?, self.args[1..].iter());
        for step in path.iter().rev() {
            let same = match (step, &place.kind) {
                (Step::Field(wanted), Kind::Field(found)) => wanted == found,
                (Step::Index, Kind::Call(Op::Index)) => keys.next_back().is_some_and(|key| key.is_same(&place.args[1])),
                _ => false,
            };
            place = place.args.first().filter(|_| same)?;
        }
        (place.slot() == Some(*slot)).then_some(*op)
    }

    /// Whether both are the same code, with no loop in it.
    pub fn is_same(&self, other: &Node) -> bool {
        let same_kind = match (&self.kind, &other.kind) {
            (Kind::Const(a), Kind::Const(b)) => self.ty == other.ty && a.is_surely(b),
            (Kind::Read(a), Kind::Read(b)) | (Kind::Let(a), Kind::Let(b)) | (Kind::Field(a), Kind::Field(b)) => a == b,
            (Kind::Call(a), Kind::Call(b)) => a == b,
            (Kind::Assign(a, p), Kind::Assign(b, q)) => (a, p) == (b, q),
            (Kind::Check { variable: a, sets_only: p }, Kind::Check { variable: b, sets_only: q }) => (a, p) == (b, q),
            (Kind::Block, Kind::Block) | (Kind::If, Kind::If) | (Kind::Require, Kind::Require) => true,
            _ => false,
        };
        same_kind && self.args.len() == other.args.len() && self.args.iter().zip(&other.args).all(|(a, b)| a.is_same(b))
    }
}
