//! Assignment. A collection is changed in place, so that a loop of updates takes linear time.

use super::{Flow, Machine, with_operands};
use crate::diagnostic::Result;
use crate::ir::{Node, Step};
use crate::library::missing;
use crate::value::{List, Value};
use std::mem::take;

impl<'a> Machine<'a> {
    pub(super) fn assign(&mut self, node: &'a Node, slot: usize, path: &[Step]) -> Flow<()> {
        let value = &node.args[0];
        let in_place = if value.ty.element().is_some() { node.updates_in_place() } else { None };
        let changed = if let Some(op) = in_place {
            let mut arguments = self.all(&value.args)?;
            let keys = self.all(&node.args[1..])?;
            update(&mut self.slots[slot], path, &keys, &mut |place| {
                *place = Value::None;
                *place = op.apply(&mut arguments).map_err(|error| with_operands(error, value, &arguments))?;
                Ok(())
            })
        } else {
            let mut value = self.eval(value)?;
            let keys = self.all(&node.args[1..])?;
            update(&mut self.slots[slot], path, &keys, &mut |place| {
                *place = take(&mut value);
                Ok(())
            })
        };
        Ok(changed.map_err(|error| error.or_at(node.span))?)
    }
}

type Change<'a> = &'a mut dyn FnMut(&mut Value) -> Result<()>;

fn update(place: &mut Value, path: &[Step], keys: &[Value], change: Change) -> Result<()> {
    let Some((step, rest)) = path.split_first() else { return change(place) };
    if let Step::Field(index) = step {
        return update(&mut place.fields_mut()[*index], rest, keys, change);
    }
    let (key, keys) = (&keys[0], &keys[1..]);
    let mut inside = |list: &mut List, index: usize| {
        let mut element = list.take(index);
        update(&mut element, rest, keys, change)?;
        list.store(index, element)
    };
    match place {
        Value::Map(map) if rest.is_empty() || map.contains(key) => {
            update(place.map_mut().tree()?.entry(key.clone()).or_default(), rest, keys, change)
        }
        Value::Grid(grid) if let Some(index) = grid.extent.index(key) => inside(&mut place.grid_mut().cells, index),
        Value::List(list) if let Some(index) = list.place(key.int()) => inside(place.list_mut(), index),
        _ => Err(missing(place, key)),
    }
}
