//! The values that questions give. They stay in the search's own form, behind these traits, and become
//! ordinary values only as far as a program looks at them.

use super::{Extent, Value};
use crate::diagnostic::Result;
use std::cmp::Ordering;
use std::sync::Arc;

/// A space, with its arguments, that has a `show`.
pub trait Pictures: Send + Sync {
    fn show(&self, variables: &[Value]) -> Result<Value>;
}

#[derive(Clone)]
pub struct State {
    pub fields: Vec<Value>,
    pub space: Arc<dyn Pictures>,
}

/// The states and moves of a path. Move `i` leads from state `i` to state `i + 1`.
pub trait Route: Send + Sync {
    fn moves(&self) -> usize;
    fn state(&self, index: usize) -> Value;
    fn cost(&self, index: usize) -> i64;
    /// The move's place in its space, and its name.
    fn kind(&self, index: usize) -> (usize, &str);
    fn arguments(&self, index: usize) -> Result<Value>;
    /// Appends the labels of some moves, each with `end` after it.
    fn write_labels(&self, indices: std::ops::Range<usize>, end: &str, out: &mut String) -> Result<()>;
}

pub struct Path {
    pub cost: i64,
    /// Left out when the program reads only the costs of this space's paths.
    pub route: Option<Box<dyn Route>>,
}

impl Path {
    pub fn route(&self) -> &dyn Route {
        self.route.as_deref().expect("the checker notes every space whose routes are read")
    }

    pub(super) fn move_key(&self, index: usize) -> impl Ord + use<> {
        let route = self.route();
        (route.kind(index).0, route.arguments(index).ok(), route.state(index), route.state(index + 1))
    }

    pub(super) fn compare(&self, other: &Path) -> Ordering {
        self.cost.cmp(&other.cost).then_with(|| {
            let (Some(a), Some(b)) = (&self.route, &other.route) else { return Ordering::Equal };
            let moves = || (0..a.moves()).map(|i| self.move_key(i)).cmp((0..b.moves()).map(|i| other.move_key(i)));
            (a.moves(), a.state(0)).cmp(&(b.moves(), b.state(0))).then_with(moves)
        })
    }
}

/// The paths of `solutions`. Each walk starts again from the first.
pub trait PathStream: Send + Sync {
    fn walk(&self) -> Result<Box<dyn Iterator<Item = Result<Value>> + '_>>;
}

/// The least costs of the cells of a grid, by their numbers in a frame that has room for `frame`.
pub struct CellCosts<'a> {
    pub frame: Extent,
    pub extent: Extent,
    /// One more than the cost, or 0 for a cell that was not reached.
    pub costs: &'a [u32],
}

/// A set of states, each with a value. A rank is a place in ascending order of states.
pub trait StateTable: std::any::Any + Send + Sync {
    fn size(&self) -> usize;
    fn contains(&self, state: &Value) -> bool;
    fn get(&self, state: &Value) -> Option<Value>;
    fn key(&self, rank: usize) -> Value;
    /// Every key, in order.
    fn keys(&self) -> Result<super::List>;
    /// The values that one variable has in the states.
    fn values_of(&self, variable: usize) -> Result<super::Set>;
    fn value(&self, rank: usize) -> Value;
    /// The values in whatever order is quickest.
    fn unordered_values(&self) -> super::Values<'_>;
    /// The table itself, where its states are the cells of a grid and its values small costs.
    fn cell_costs(&self) -> Option<CellCosts<'_>>;
    /// Where a state is one int and a value a cost: the least int, and the cost of each from there, or the largest int.
    fn int_costs(&self) -> Option<(i64, Vec<i64>)>;
}
