//! A guess at the values that an int with no bounded domain will take, from the sizes that its space mentions, and
//! at those of a list from its start.
//!
//! It only decides the packing. A state that does not fit is a fault, and the question is then asked again.

use crate::ir::Space;
use crate::types::Type;
use crate::value::domain::Domain;
use crate::value::{List, Small, Value};

/// With a larger size in play, narrow fields would gain little.
const LARGEST: u64 = 1 << 28;
/// A longer list may take far less room as a number.
const LONGEST_LIST: usize = 48;

pub fn largest_constant(space: &Space) -> u64 {
    let (mut largest, starts) = (0, space.variables.iter().map(|variable| &variable.start));
    space
        .code()
        .chain(starts)
        .for_each(|code| code.walk(&mut |node| largest = largest.max(node.value().map_or(0, size))));
    largest
}

fn size(value: &Value) -> u64 {
    match value {
        Value::Int(n) => n.unsigned_abs(),
        Value::Tuple(parts) => parts.iter().map(size).max().unwrap_or(0),
        Value::Grid(grid) => grid.extent.sizes.into_iter().max().unwrap_or(0) as u64,
        Value::List(list) => list.len() as u64,
        _ => 0,
    }
}

/// What the next guess goes by.
#[derive(Clone, Copy)]
pub struct Basis {
    pub largest_constant: u64,
    pub has_failed: bool,
}

impl Basis {
    pub fn range(self, captures: &[Value]) -> Option<(i64, i64)> {
        let largest =
            Some(captures.iter().map(size).fold(self.largest_constant, u64::max)).filter(|&size| size < LARGEST)?;
        let span = (largest + 5).next_power_of_two().max(64) as i64;
        Some(match () {
            _ if self.has_failed => (-16 * span, 16 * span - 1),
            _ if is_reliable(captures) => (-2, span - 3),
            _ => (-span, 3 * span - 1),
        })
    }

    /// One wider guess follows the first.
    pub fn after_failure(self) -> Option<Basis> {
        (!self.has_failed).then_some(Basis { has_failed: true, ..self })
    }
}

/// A walk is likely to stay on its grid, or next to it.
pub fn is_reliable(captures: &[Value]) -> bool {
    captures.iter().any(|value| matches!(value, Value::Grid(_)))
}

/// A domain for a list of chars or small ints that is likely to keep the length that it starts with.
pub fn list(start: &Value) -> Option<Domain> {
    let List::Bytes(kind, bytes) = start.list() else { return None };
    (bytes.len() <= LONGEST_LIST).then_some(())?;
    let element = match kind {
        Small::Char => Domain::All(Type::Char),
        Small::Bool => Domain::All(Type::Bool),
        Small::Int => Domain::Among(List::Range(0, 255).into(), Type::Int),
    };
    Some(Domain::List { length: Some(Value::Int(bytes.len() as i64)), element: Box::new(element), separator: None })
}
