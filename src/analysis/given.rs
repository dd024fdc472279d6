//! What code depends on besides the state.

use crate::interpret::Machine;
use crate::ir::{Node, Space};
use crate::value::Value;

/// Whether an expression reads nothing but captures.
pub fn is_given(space: &Space, node: &Node) -> bool {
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
    space.captures_read(space.moves.iter().map(|each| &each.code).chain(domains))
}
