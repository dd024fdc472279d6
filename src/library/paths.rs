//! The fields of paths and moves, and the pictures of states.

use crate::diagnostic::Result;
use crate::value::{List, Route, Value};

pub fn end(a: &mut [Value]) -> Result<Value> {
    let route = a[0].path().route();
    Ok(route.state(route.moves()))
}

pub fn states(a: &mut [Value]) -> Result<Value> {
    let route = a[0].path().route();
    Ok(List::collect((0..=route.moves()).map(|index| route.state(index)))?.into())
}

pub fn moves(a: &mut [Value]) -> Result<Value> {
    Ok(List::Moves(a[0].path().clone()).into())
}

pub fn of_move(a: &[Value], field: impl Fn(&dyn Route, usize) -> Result<Value>) -> Result<Value> {
    let Value::Move(path, index) = &a[0] else { unreachable!("the checker allows only a move here") };
    field(path.route(), *index)
}

/// A record with a field for each of the space's `a[1]` moves, all `none` but this move's.
pub fn arguments(a: &mut [Value]) -> Result<Value> {
    of_move(a, |route, index| {
        let mut fields = vec![Value::None; a[1].int() as usize];
        fields[route.kind(index).0] = route.arguments(index)?;
        Ok(Value::Tuple(fields.into()))
    })
}

pub fn show(a: &mut [Value]) -> Result<Value> {
    let Value::State(state) = &a[0] else { unreachable!("the states of a space with a `show` carry it") };
    state.space.show(&state.fields)
}
