//! Spaces that are a walk through a grid.
//!
//! Holds when one variable is a position, each move adds to it a step that does not depend on the state, and what
//! else the move does depends neither on the step nor on the cell that it left. The position may then only be looked
//! up, by *probes*. Cells that no probe tells apart behave alike, so one of them can be tried for all.

use super::given::{constant, is_given};
use crate::ir::{Kind, Move, Node, Slot, Space};
use crate::library::Op;
use crate::types::Type;
use crate::value::domain::Domain;

/// A way in which the code looks at the position. Each node reads nothing but captures.
pub enum Probe {
    /// What this grid holds there.
    Holds(Node),
    /// Whether it is in this collection.
    Among(Node),
    /// Which element or key of this collection it is.
    Which(Node),
    /// Whether it is on the border of this grid.
    Border(Node),
}

pub struct Walker {
    /// The variable that is the position.
    pub at: usize,
    /// The list of steps, in move order.
    pub steps: Node,
    /// The space with one move, which does all that happens on arriving where the position already is.
    pub arrival: Space,
    pub probes: Vec<Probe>,
    /// The map in which the deadline looks the position up.
    pub deadlines: Option<Node>,
}

impl Walker {
    /// Whether arriving does nothing but check the domain.
    pub fn is_bare(&self) -> bool {
        self.arrival.moves[0].code.args[0].statements().iter().all(|statement| statement.checked_variable().is_some())
    }
}

pub fn walker(space: &Space) -> Option<Walker> {
    let is_plain = !space.tracks_spent && space.pays.is_none() && space.turn.is_none();
    let mut positions = (0..space.variables.len()).filter(|&at| space.variables[at].ty.position_rank().is_some());
    positions.find_map(|at| walker_at(space, at)).filter(|_| is_plain)
}

fn walker_at(space: &Space, at: usize) -> Option<Walker> {
    let (variable, first, mut bodies) = (&space.variables[at], space.moves.first()?, Vec::new());
    let loops = space.moves.iter().map(|each| yield_steps(&each.code, variable.slot, &mut bodies));
    let loops = Node::statement(Kind::Block, loops.collect::<Option<_>>()?, first.span);
    let steps = Node::new(Kind::Fold(Op::GatherList), vec![loops], Type::list(variable.ty.clone()), first.span);
    let (body, mut probes) = (bodies.pop()?, Vec::new());
    let is_known = |slot: Slot| {
        space.captures.contains(&slot) || space.variable_at(slot).is_some() || [space.cost, space.odds].contains(&slot)
    };
    let holds = is_given(space, &steps)
        && bodies.iter().all(|other| other.is_same(&body))
        && body.free_slots().into_iter().all(is_known)
        && !body.assigns(variable.slot)
        && body
            .statements()
            .into_iter()
            .take_while(|node| node.checked_variable() != Some(at))
            .all(|node| !node.reads(variable.slot) || cannot_fail(node))
        && space.goal.iter().chain([&body]).all(|code| only_probes(space, code, variable.slot, &mut probes));
    let deadlines = match &space.deadline {
        Some(deadline) => Some(looked_up_in(deadline, variable.slot).filter(|map| is_given(space, map))?.clone()),
        None => None,
    };
    let code = Node::statement(Kind::Attempt(0), vec![body], first.span);
    let only = Move { code, arguments: Vec::new(), label: Node::empty(first.span), ..first.clone() };
    let arrival = Space { moves: vec![only], deadline: None, ..space.clone() };
    let steps = constant(&steps, space).map_or(steps.clone(), |value| Node::constant(value, steps.ty, steps.span));
    holds.then_some(Walker { at, steps, arrival, probes, deadlines })
}

/// A move's loops, with each attempt replaced by its step. The rest of each attempt joins `bodies`.
fn yield_steps(node: &Node, at: Slot, bodies: &mut Vec<Node>) -> Option<Node> {
    let attempt = match (&node.kind, &node.args[..]) {
        (Kind::Attempt(_), [body]) => body.clone(),
        (Kind::If, [filter, then, _]) if matches!(then.kind, Kind::Attempt(_)) && filter.reads(at) => {
            Node::after(vec![Node::statement(Kind::Require, vec![filter.clone()], filter.span)], then.args[0].clone())
        }
        _ => {
            let args = node.args.iter().map(|arg| yield_steps(arg, at, bodies)).collect::<Option<_>>()?;
            return Some(Node::new(node.kind.clone(), args, node.ty.clone(), node.span));
        }
    };
    let (step, body) = split(attempt.statements(), at)?;
    bodies.push(Node::statement(Kind::Block, body, node.span));
    Some(Node::statement(Kind::Yield, vec![step], node.span))
}

/// The step, and the other statements as they would be if it had been taken first.
fn split(mut statements: Vec<&Node>, at: Slot) -> Option<(Node, Vec<Node>)> {
    let taken = statements
        .iter()
        .position(|node| matches!(&node.kind, Kind::Assign(slot, path) if *slot == at && path.is_empty()))?;
    let after = statements.split_off(taken + 1);
    let named = &statements.pop()?.args[0];
    let declared =
        statements.iter().position(|node| matches!(node.kind, Kind::Let(slot) if named.slot() == Some(slot)));
    let target = declared.map_or(named, |declared| &statements.remove(declared).args[0]);
    let step = match (&target.kind, &target.args[..]) {
        (Kind::Call(Op::Add), [from, step] | [step, from]) if from.slot() == Some(at) => step.clone(),
        (Kind::Call(Op::Subtract), [from, step]) if from.slot() == Some(at) => {
            Node::call(Op::Negate, vec![step.clone()], step.ty.clone(), step.span)
        }
        _ => return None,
    };
    let before = statements.into_iter().map(|node| arrived(node, &[target, named], at));
    let body = before.chain(after.into_iter().map(|node| Some(node.clone())));
    Some((step, body.collect::<Option<_>>()?))
}

/// Code from before the step, with each of the `targets` replaced by the position, which it must not read otherwise.
fn arrived(node: &Node, targets: &[&Node], at: Slot) -> Option<Node> {
    if targets.iter().any(|target| target.is_same(node)) {
        return Some(Node::new(Kind::Read(at), vec![], node.ty.clone(), node.span));
    }
    let args = node.args.iter().map(|arg| arrived(arg, targets, at)).collect::<Option<_>>()?;
    let changes_target = matches!(node.kind, Kind::Assign(slot, _) if targets.iter().any(|target| target.reads(slot)));
    (node.slot() != Some(at) && !changes_target).then(|| Node::new(node.kind.clone(), args, node.ty.clone(), node.span))
}

/// Only cells of the domain are tried, so what comes before its check must not fail on any other.
fn cannot_fail(node: &Node) -> bool {
    let is_total = |op| matches!(op, Op::In | Op::Get | Op::Not | Op::Equal | Op::NotEqual | Op::OnEdge);
    !node.any(&mut |inner| {
        matches!(inner.kind, Kind::Call(op) if !is_total(op))
            || matches!(inner.kind, Kind::Assign(..) | Kind::Let(_) | Kind::Fold(_))
    })
}

fn only_probes(space: &Space, node: &Node, at: Slot, probes: &mut Vec<Probe>) -> bool {
    let other = match &node.args[..] {
        [place, other] | [other, place] if place.slot() == Some(at) => other,
        args => return node.slot() != Some(at) && args.iter().all(|arg| only_probes(space, arg, at, probes)),
    };
    let domain = other.slot().and_then(|slot| space.variable_at(slot)).map(|set| &space.variables[set].domain);
    let Kind::Call(op) = node.kind else { return false };
    probes.push(match (op, &other.ty, domain) {
        (Op::In | Op::Insert | Op::Remove, _, Some(Domain::Set(of))) if let Domain::Among(members, _) = &**of => {
            Probe::Which(members.clone())
        }
        _ if !is_given(space, other) => return false,
        (Op::Index | Op::Get, Type::Grid(..), _) => Probe::Holds(other.clone()),
        (Op::Index | Op::Get, Type::Map(..), _) | (Op::IndexOf, Type::List(_), _) => Probe::Which(other.clone()),
        (Op::In, Type::List(_) | Type::Set(_) | Type::Map(..), _) => Probe::Among(other.clone()),
        (Op::Equal | Op::NotEqual, ..) => {
            Probe::Among(Node::call(Op::ListOf, vec![other.clone()], Type::list(other.ty.clone()), other.span))
        }
        (Op::OnEdge, ..) => Probe::Border(other.clone()),
        _ => return false,
    });
    true
}

/// The map, if the node is `map.get(at)` for a map of states.
fn looked_up_in(node: &Node, at: Slot) -> Option<&Node> {
    let [map, key] = node.call_of(Op::Get)? else { return None };
    matches!(key.call_of(Op::Tuple)?, [place] if place.slot() == Some(at)).then_some(map)
}
