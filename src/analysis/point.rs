//! Goals that hold in just one state.
//!
//! A goal is a *point* when it is a conjunction of equations, each between a variable and an expression of the
//! captures, with one equation for every variable. A tuple of variables may stand on one side.

use crate::interpret::Machine;
use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;
use crate::value::Value;

/// The value of each variable in the goal state.
pub fn point_goal(space: &Space) -> Option<Vec<Node>> {
    let mut values = vec![None; space.variables.len()];
    space.goal.as_ref()?.conjuncts().into_iter().try_for_each(|test| gather(space, test, &mut values))?;
    values.into_iter().collect()
}

fn gather(space: &Space, test: &Node, values: &mut [Option<Node>]) -> Option<()> {
    match (&test.kind, &test.args[..]) {
        (Kind::Call(Op::Equal), [place, value]) if is_given(space, value) => equate(space, place, value, values),
        (Kind::Call(Op::Equal), [value, place]) if is_given(space, value) => equate(space, place, value, values),
        _ => None,
    }
}

fn equate(space: &Space, place: &Node, value: &Node, values: &mut [Option<Node>]) -> Option<()> {
    if place.ty != value.ty {
        return None;
    }
    if let Some(parts) = place.call_of(Op::Tuple) {
        return parts.iter().enumerate().try_for_each(|(index, part)| {
            let field = Node::new(Kind::Field(index), vec![value.clone()], part.ty.clone(), value.span);
            equate(space, part, &field, values)
        });
    }
    let variable = space.variable_at(place.slot()?)?;
    (space.variables[variable].ty == value.ty && values[variable].replace(value.clone()).is_none()).then_some(())
}

/// Whether an expression reads nothing but captures.
pub(super) fn is_given(space: &Space, node: &Node) -> bool {
    node.free_slots().iter().all(|slot| space.captures.contains(slot))
}

/// The value of an expression that reads nothing, if that is soon found.
pub(super) fn constant(node: &Node, space: &Space) -> Option<Value> {
    node.free_slots()
        .is_empty()
        .then(|| Machine::new(&mut Value::nones(space.slots.len())).run_within(node, 1 << 12).ok()?)?
}

/// The places among the captures of those that decide where the moves lead.
pub fn captures_of_moves(space: &Space) -> Vec<usize> {
    let domains = space.variables.iter().flat_map(|variable| variable.domain.expressions());
    let code: Vec<&Node> = space.moves.iter().map(|each| &each.code).chain(domains).collect();
    let is_read = |slot: Slot| code.iter().any(|node| node.reads(slot));
    (0..space.captures.len()).filter(|&index| is_read(space.captures[index])).collect()
}
