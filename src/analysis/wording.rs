//! Rewrites a space in plainer words, so that a proof need not see through helper functions and short names.
//!
//! A name gives way to its value if that is only a sum or a part of other names, and none of those changes before the
//! last use. Sound, except that such a sum no longer overflows where it is not used. A `require` becomes one for each
//! side of an `and`, and a move's loop over a comprehension becomes that comprehension's loops.

use super::given::is_given;
use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;
use crate::types::Type;
use crate::value::Value;
use foldhash::{HashMap, HashSet};

/// The most nodes in a value that is written out at each use.
const LARGEST: usize = 11;

struct Rewriter<'a> {
    space: &'a Space,
    values: HashMap<Slot, Node>,
    /// The names that have to stay.
    kept: HashSet<Slot>,
    replaced: HashSet<Slot>,
}

pub fn plainly_worded(space: &Space) -> Space {
    let mut plain = space.clone();
    for each in &mut plain.moves {
        let needed = each.arguments.iter().copied().chain(each.label.free_slots()).collect();
        each.code = reworded(space, &each.code, &needed);
    }
    let Space { goal, pays, deadline, turn, at_least, at_most, dead, same, .. } = &mut plain;
    for member in [goal, pays, deadline, turn, at_least, at_most, dead, same].into_iter().flatten() {
        *member = reworded(space, member, &HashSet::default());
    }
    plain
}

/// The `needed` names are declared even if nothing here reads them.
fn reworded(space: &Space, code: &Node, needed: &HashSet<Slot>) -> Node {
    let mut rewriter =
        Rewriter { space, values: HashMap::default(), kept: HashSet::default(), replaced: HashSet::default() };
    code.walk(&mut |node| rewriter.kept.extend(if let Kind::Assign(slot, _) = node.kind { Some(slot) } else { None }));
    // A trial finds the names that outlive their values.
    rewriter.rewrite(code);
    (rewriter.values, rewriter.replaced) = Default::default();
    let code = rewriter.rewrite(code);
    rewriter.replaced.retain(|slot| !needed.contains(slot) && !rewriter.kept.contains(slot));
    tidied(code, &rewriter.replaced)
}

/// Whether a node is as quick to work out again as to keep, and can at worst overflow.
pub(super) fn is_slight(node: &Node) -> bool {
    let is_allowed = |part: &Node| match part.kind {
        Kind::Call(Op::Add | Op::Subtract | Op::Negate) => part.ty == Type::Int || part.ty.position_rank().is_some(),
        _ => matches!(part.kind, Kind::Const(_) | Kind::Read(_) | Kind::Field(_) | Kind::Call(Op::Tuple)),
    };
    node.size() <= LARGEST && !node.any(&mut |part| !is_allowed(part))
}

/// The node with these arguments, or if it takes a field of a tuple that is written out, that field.
pub(super) fn rebuilt(node: &Node, args: Vec<Node>) -> Node {
    if let (&Kind::Field(index), [tuple]) = (&node.kind, &args[..])
        && let Some(fields) = tuple.call_of(Op::Tuple)
        && fields[index].ty == node.ty
        && is_slight(tuple)
    {
        return fields[index].clone();
    }
    Node::new(node.kind.clone(), args, node.ty.clone(), node.span)
}

impl Rewriter<'_> {
    fn rewrite(&mut self, node: &Node) -> Node {
        match node.kind {
            Kind::Read(slot) if let Some(value) = self.values.get(&slot).filter(|value| value.ty == node.ty) => {
                self.replaced.insert(slot);
                return value.clone();
            }
            Kind::Read(slot) => drop(self.kept.insert(slot)),
            Kind::For(_) | Kind::While => self.values.retain(|_, value| !node.any(&mut |inner| changes(inner, value))),
            _ => {}
        }
        let args: Vec<Node> = node.args.iter().map(|arg| self.rewrite(arg)).collect();
        match node.kind {
            Kind::Assign(..) => self.values.retain(|_, value| !changes(node, value)),
            Kind::Let(slot) if !self.kept.contains(&slot) && is_slight(&args[0]) => {
                self.values.insert(slot, args[0].clone());
            }
            Kind::For(slot) if let Some(fused) = self.fused(slot, &args[0], &args[1]) => return fused,
            _ => {}
        }
        rebuilt(node, args)
    }

    /// The statements that gather a list, with the `body` of a move's loop over it in place of the one `Yield`.
    fn fused(&self, slot: Slot, list: &Node, body: &Node) -> Option<Node> {
        let (Kind::Fold(Op::GatherList), [statements]) = (&list.kind, &list.args[..]) else { return None };
        let applies = body.any(&mut |node| matches!(node.kind, Kind::Attempt(_)))
            && statements.count(|node| matches!(node.kind, Kind::Yield)) == 1
            && statements.yields()
            && !is_given(self.space, list);
        applies.then(|| in_place_of_yield(statements, slot, body))
    }
}

fn changes(statement: &Node, value: &Node) -> bool {
    matches!(statement.kind, Kind::Assign(slot, _) if value.reads(slot))
}

fn in_place_of_yield(node: &Node, slot: Slot, body: &Node) -> Node {
    if let Kind::Yield = node.kind {
        let declaration = Node::statement(Kind::Let(slot), node.args.clone(), node.span);
        return Node::statement(Kind::Block, vec![declaration, body.clone()], node.span);
    }
    rebuilt(node, node.args.iter().map(|arg| in_place_of_yield(arg, slot, body)).collect())
}

/// Without the declarations of `unread` names, blocks round a single value or `not` before an equation, and with
/// shifts for powers of 2.
fn tidied(mut node: Node, unread: &HashSet<Slot>) -> Node {
    let is_block = matches!(node.kind, Kind::Block);
    node.args.retain(|arg| !is_block || !matches!(arg.kind, Kind::Let(slot) if unread.contains(&slot)));
    node.args = node.args.into_iter().map(|arg| tidied(arg, unread)).collect();
    match (&node.kind, &node.args[..]) {
        (Kind::Block, [only]) if only.ty == node.ty && node.ty != Type::Never => only.clone(),
        (Kind::Call(Op::Not), [test]) if let Kind::Call(op @ (Op::Equal | Op::NotEqual)) = test.kind => {
            let opposite = if op == Op::Equal { Op::NotEqual } else { Op::Equal };
            Node::call(opposite, test.args.clone(), Type::Bool, node.span)
        }
        (Kind::Call(Op::Power), [base, exponent]) if matches!(base.value(), Some(Value::Int(2))) => {
            Node::call(Op::ShiftLeft, vec![Node::int(1, base.span), exponent.clone()], Type::Int, node.span)
        }
        (Kind::Require, [test]) if let ref tests @ [_, _, ..] = test.conjuncts()[..] => {
            let each = tests.iter().map(|&test| Node::statement(Kind::Require, vec![test.clone()], node.span));
            Node::statement(Kind::Block, each.collect(), node.span)
        }
        (Kind::Assign(slot, path), [value])
            if path.is_empty()
                && let Some(all) = one_by_one(&node, *slot, value) =>
        {
            Node::statement(Kind::Block, all, node.span)
        }
        _ => node,
    }
}

/// The assignments that `set = set - a - b` or `set = set + a + b` comes to. Native code refuses a move as soon as a set
/// leaves its domain, so no step may be undone or fail afterwards.
fn one_by_one(assignment: &Node, set: Slot, mut value: &Node) -> Option<Vec<Node>> {
    let (read, mut all) = (Node::read(set, value.ty.clone(), value.span), Vec::new());
    let Kind::Call(op @ (Op::Insert | Op::Remove)) = value.kind else { return None };
    while let Some([before, element]) = value.call_of(op) {
        (is_slight(element) && !element.reads(set) && before.ty == read.ty).then_some(())?;
        all.insert(0, rebuilt(assignment, vec![rebuilt(value, vec![read.clone(), element.clone()])]));
        value = before;
    }
    (value.slot() == Some(set) && all.len() > 1).then_some(all)
}
