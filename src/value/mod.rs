//! Run-time values. They are copied, never aliased: sharing through `Arc` ends at the first write.
//!
//! A collection has several storages, none of which a program can tell from another. An optional is
//! `None` or the value itself, and a record is a tuple whose names are in its type.

mod answer;
mod display;
pub mod domain;
mod grid;
mod keys;
mod list;
mod map;
mod set;

pub use answer::{CellCosts, Path, PathStream, Pictures, Route, State, StateTable};
pub use display::{describe, write_label, write_printed};
pub use grid::{Extent, Grid};
pub use keys::Keys;
pub use list::{List, MANY_TUPLES, Small};
pub use map::{Groups, Map};
pub use set::{CellSet, Set};

use crate::diagnostic::Result;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// `MIN`, `MAX` and `CHANCE` are these ints at run time.
pub const PLAYERS: [&str; 3] = ["MIN", "MAX", "CHANCE"];

#[derive(Clone, Default)]
// With a whole word for the tag, a value is copied in whole words, which the processor can forward.
#[repr(u64)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    Char(char),
    Float(f64),
    Tuple(Arc<[Value]>),
    /// A record that can also draw itself.
    State(Arc<State>),
    List(Arc<List>),
    Set(Arc<Set>),
    Map(Arc<Map>),
    Grid(Arc<Grid>),
    Path(Arc<Path>),
    /// A path, and the index of one of its moves.
    Move(Arc<Path>, usize),
    Stream(Arc<dyn PathStream>),
}

pub type Values<'a> = Box<dyn Iterator<Item = Value> + 'a>;

#[cold]
fn ill_typed(wanted: &str) -> ! {
    unreachable!("the checker allows only {wanted} here")
}

impl Value {
    pub fn text(text: &str) -> Value {
        List::text(text).into()
    }

    pub fn pair(first: Value, second: Value) -> Value {
        Value::Tuple(Arc::new([first, second]))
    }

    pub fn position(parts: &[i64]) -> Value {
        Value::Tuple(parts.iter().map(|&part| Value::Int(part)).collect())
    }

    /// Quicker than `vec!`, which would clone each.
    pub fn nones(count: usize) -> Vec<Value> {
        std::iter::repeat_with(Value::default).take(count).collect()
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Value::None)
    }

    /// The number that an int, char or bool is stored as.
    #[inline]
    pub fn scalar(&self) -> Option<i64> {
        match *self {
            Value::Int(n) => Some(n),
            Value::Char(c) => Some(c as i64),
            Value::Bool(b) => Some(b as i64),
            _ => None,
        }
    }

    #[inline]
    pub fn int(&self) -> i64 {
        self.scalar().unwrap_or_else(|| ill_typed("a scalar"))
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        matches!(self, Value::Bool(true))
    }

    pub fn float(&self) -> f64 {
        if let Value::Float(x) = self { *x } else { ill_typed("a float") }
    }

    #[inline]
    pub fn fields(&self) -> &[Value] {
        match self {
            Value::Tuple(fields) => fields,
            Value::State(state) => &state.fields,
            _ => ill_typed("a tuple or record"),
        }
    }

    pub fn fields_mut(&mut self) -> &mut [Value] {
        match self {
            Value::Tuple(fields) => Arc::make_mut(fields),
            Value::State(state) => &mut Arc::make_mut(state).fields,
            _ => ill_typed("a tuple or record"),
        }
    }

    pub fn list(&self) -> &List {
        if let Value::List(list) = self { list } else { ill_typed("a list") }
    }

    pub fn list_mut(&mut self) -> &mut List {
        if let Value::List(list) = self { Arc::make_mut(list) } else { ill_typed("a list") }
    }

    pub fn set(&self) -> &Set {
        if let Value::Set(set) = self { set } else { ill_typed("a set") }
    }

    pub fn set_mut(&mut self) -> &mut Set {
        if let Value::Set(set) = self { Arc::make_mut(set) } else { ill_typed("a set") }
    }

    pub fn map(&self) -> &Map {
        if let Value::Map(map) = self { map } else { ill_typed("a map") }
    }

    pub fn map_mut(&mut self) -> &mut Map {
        if let Value::Map(map) = self { Arc::make_mut(map) } else { ill_typed("a map") }
    }

    pub fn grid(&self) -> &Grid {
        if let Value::Grid(grid) = self { grid } else { ill_typed("a grid") }
    }

    pub fn grid_mut(&mut self) -> &mut Grid {
        if let Value::Grid(grid) = self { Arc::make_mut(grid) } else { ill_typed("a grid") }
    }

    pub fn path(&self) -> &Arc<Path> {
        if let Value::Path(path) | Value::Move(path, _) = self { path } else { ill_typed("a path or move") }
    }

    /// The number of elements of a collection. That of a vast range saturates.
    pub fn size(&self) -> usize {
        match self {
            Value::List(list) => list.len(),
            Value::Set(set) => set.len(),
            Value::Map(map) => map.len(),
            Value::Grid(grid) => grid.cells.len(),
            _ => 0,
        }
    }

    /// The elements of a collection, in order.
    pub fn iter(&self) -> Values<'_> {
        match self {
            Value::List(list) => Box::new(list.iter()),
            Value::Set(set) => set.iter(),
            Value::Map(map) => Box::new(map.iter().map(|(key, value)| Value::pair(key, value))),
            Value::Grid(grid) => Box::new(grid.cells.iter()),
            _ => ill_typed("a collection"),
        }
    }

    /// Whether a collection has this element, or a map this key.
    pub fn contains(&self, value: &Value) -> bool {
        match self {
            Value::Set(set) => set.contains(value),
            Value::Map(map) => map.contains(value),
            Value::Grid(grid) => grid.cells.position(value).is_some(),
            _ => self.list().position(value).is_some(),
        }
    }

    /// A collection's elements, checked against the memory limit first.
    pub fn to_vec(&self) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        crate::limits::reserve(&mut values, crate::limits::collection_size(self.size() as u128)?)?;
        for value in self.iter() {
            if values.len() % 4096 == 4095 {
                crate::limits::poll()?;
            }
            values.push(value);
        }
        Ok(values)
    }

    /// Whether it is made only of scalars and strings. The hash of a path or a move tells little.
    fn hashes_well(&self) -> bool {
        match self {
            Value::Tuple(fields) => fields.iter().all(Value::hashes_well),
            Value::List(list) => matches!(**list, List::Bytes(..) | List::Ints(_)),
            _ => self.scalar().is_some(),
        }
    }

    /// Whether the two are surely equal, decided without looking far inside.
    pub fn is_surely(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::List(a), Value::List(b)) => Arc::ptr_eq(a, b) || a.is_surely(b),
            (Value::Set(a), Value::Set(b)) => Arc::ptr_eq(a, b),
            (Value::Map(a), Value::Map(b)) => Arc::ptr_eq(a, b),
            (Value::Grid(a), Value::Grid(b)) => Arc::ptr_eq(a, b),
            (Value::State(a), Value::State(b)) => Arc::ptr_eq(a, b),
            (Value::Tuple(a), Value::Tuple(b)) => a.iter().zip(b.iter()).all(|(a, b)| a.is_surely(b)),
            (Value::Path(a), Value::Path(b)) => Arc::ptr_eq(a, b),
            (Value::None, Value::None) => true,
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
            _ => self.scalar().is_some_and(|n| other.scalar() == Some(n)),
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::None, _) | (_, Value::None) => other.is_none().cmp(&self.is_none()),
            (Value::Bool(_) | Value::Char(_) | Value::Int(_), _) => self.int().cmp(&other.int()),
            // Adding zero turns -0.0 into 0.0.
            (Value::Float(a), _) => (a + 0.0).total_cmp(&(other.float() + 0.0)),
            (Value::Tuple(_) | Value::State(_), _) => match (self.fields(), other.fields()) {
                ([Value::Int(a), Value::Int(b)], [Value::Int(c), Value::Int(d)]) => (a, b).cmp(&(c, d)),
                (own, others) => own.cmp(others),
            },
            (Value::List(a), _) => a.compare(other.list()),
            (Value::Set(_) | Value::Map(_), _) => self.iter().cmp(other.iter()),
            (Value::Grid(a), _) => a.cells.compare(&other.grid().cells).then(a.extent.cmp(&other.grid().extent)),
            (Value::Path(a), _) => a.compare(other.path()),
            (Value::Move(a, i), Value::Move(b, j)) => a.move_key(*i).cmp(&b.move_key(*j)),
            (Value::Move(..) | Value::Stream(_), _) => ill_typed("values that can be compared"),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Set(a), Value::Set(b)) if a.len() != b.len() => false,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Value::None | Value::Stream(_) | Value::Move(..) => hasher.write_u8(0),
            Value::Bool(_) | Value::Int(_) | Value::Char(_) => hasher.write_i64(self.int()),
            Value::Float(x) => hasher.write_u64((x + 0.0).to_bits()),
            Value::Tuple(_) | Value::State(_) => self.fields().iter().for_each(|field| field.hash(hasher)),
            Value::Path(path) => hasher.write_i64(path.cost),
            Value::List(list) if let List::Bytes(_, bytes) = &**list => {
                hasher.write_usize(bytes.len());
                bytes.iter().for_each(|&byte| hasher.write_i64(byte.into()));
            }
            Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Grid(_) => {
                hasher.write_usize(self.size());
                self.iter().for_each(|element| element.hash(hasher));
            }
        }
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&describe(self, &crate::types::Type::Never))
    }
}

macro_rules! wraps {
    ($($storage:ident),*) => {$(
        impl From<$storage> for Value {
            fn from(inner: $storage) -> Value {
                Value::$storage(Arc::new(inner))
            }
        }
    )*};
}
wraps!(List, Set, Map, Grid, Path);

impl From<Option<Value>> for Value {
    fn from(value: Option<Value>) -> Value {
        value.unwrap_or_default()
    }
}
