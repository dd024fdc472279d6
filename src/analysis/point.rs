//! Goals that hold in just one state.
//!
//! A goal is a *point* when it is a conjunction of equations, each between a variable and an expression of the
//! captures, with one equation for every variable. A tuple of variables may stand on one side, and
//! `len(set) == 0`, `flag` and `not flag` count as equations.

use super::given::is_given;
use crate::ir::{Kind, Node, Space};
use crate::library::Op;
use crate::types::Type;
use crate::value::{Set, Value};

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
        (Kind::Call(Op::Not), [place]) => equate(space, place, &Node::bool(false, test.span), values),
        (Kind::Read(_), _) => equate(space, test, &Node::bool(true, test.span), values),
        _ => None,
    }
}

fn equate(space: &Space, place: &Node, value: &Node, values: &mut [Option<Node>]) -> Option<()> {
    if let (Some([set]), Some(Value::Int(0))) = (place.call_of(Op::Size), value.value())
        && matches!(set.ty, Type::Set(_))
    {
        return equate(space, set, &Node::constant(Set::default().into(), set.ty.clone(), value.span), values);
    }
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
