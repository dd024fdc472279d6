//! Goals that hold in just one state.
//!
//! A goal is a *point* when it is a conjunction of equations, each between a variable and an expression of the
//! captures, with one equation for every variable. A tuple of variables may stand on one side.

use super::given::is_given;
use crate::ir::{Kind, Node, Space};
use crate::library::Op;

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
