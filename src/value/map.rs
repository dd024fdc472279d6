//! Maps, which iterate in ascending order of their keys.

use super::{Keys, List, StateTable, Value};
use crate::diagnostic::Result;
use crate::limits;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone)]
pub enum Map {
    Tree(BTreeMap<Value, Value>),
    /// Many keys, ascending, and the value of each.
    Sorted(Arc<List>, Arc<List>),
    Groups(Groups),
    /// A search's own table.
    States(Arc<dyn StateTable>),
}

/// Lists that lie one after another in a longer one.
#[derive(Clone)]
pub struct Groups {
    /// Ascending.
    pub keys: Arc<List>,
    /// Where each key's list starts, and then where the last ends.
    pub starts: Arc<List>,
    pub whole: Arc<List>,
}

impl Groups {
    fn at(&self, rank: usize) -> Value {
        let [start, end] = [rank, rank + 1].map(|rank| self.starts.at(rank).int() as usize);
        List::Part(self.whole.clone(), start..end).into()
    }
}

impl Default for Map {
    fn default() -> Map {
        Map::Tree(BTreeMap::new())
    }
}

impl Map {
    /// Of many pairs, if their keys are made of scalars. The last with a key counts.
    pub fn of_pairs(pairs: &List) -> Option<Map> {
        let List::Columns(columns) = pairs else { return None };
        let order = Keys::of(&columns[0])?.distinct().ok()?;
        let [keys, values] = [0, 1].map(|column| columns[column].gathered(order.iter().copied()).into());
        Some(Map::Sorted(keys, values))
    }

    pub fn len(&self) -> usize {
        match self {
            Map::Tree(tree) => tree.len(),
            Map::Sorted(keys, _) | Map::Groups(Groups { keys, .. }) => keys.len(),
            Map::States(table) => table.size(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn contains(&self, key: &Value) -> bool {
        match self {
            Map::Tree(tree) => tree.contains_key(key),
            Map::Sorted(keys, _) | Map::Groups(Groups { keys, .. }) => keys.rank(key).is_some(),
            Map::States(table) => table.contains(key),
        }
    }

    pub fn get(&self, key: &Value) -> Option<Value> {
        match self {
            Map::Tree(tree) => tree.get(key).cloned(),
            Map::Sorted(keys, values) => keys.rank(key).map(|rank| values.at(rank)),
            Map::Groups(groups) => groups.keys.rank(key).map(|rank| groups.at(rank)),
            Map::States(table) => table.get(key),
        }
    }

    pub fn iter(&self) -> Box<dyn Iterator<Item = (Value, Value)> + '_> {
        match self {
            Map::Tree(tree) => Box::new(tree.iter().map(|(key, value)| (key.clone(), value.clone()))),
            Map::Sorted(keys, values) => Box::new(keys.iter().zip(values.iter())),
            Map::Groups(groups) => Box::new(groups.keys.iter().enumerate().map(|(rank, key)| (key, groups.at(rank)))),
            Map::States(table) => Box::new((0..table.size()).map(|rank| (table.key(rank), table.value(rank)))),
        }
    }

    /// The entries, for changing.
    pub fn tree(&mut self) -> Result<&mut BTreeMap<Value, Value>> {
        if !matches!(self, Map::Tree(_)) {
            limits::admit::<[Value; 8]>(self.len())?;
            *self = Map::Tree(self.iter().collect());
        }
        let Map::Tree(tree) = self else { unreachable!("the map has just been made a tree") };
        if tree.len() % 4096 == 4095 {
            limits::poll()?;
        }
        Ok(tree)
    }
}
