//! Sets, which iterate in ascending order.

use super::{Extent, StateTable, Value, Values};
use crate::diagnostic::Result;
use crate::limits;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Some of the positions of a grid.
#[derive(Clone)]
pub struct CellSet {
    pub extent: Extent,
    /// 1 for a member and 0 otherwise, row by row.
    pub mask: Vec<u8>,
    count: usize,
}

impl CellSet {
    pub fn new(extent: Extent, mask: Vec<u8>) -> CellSet {
        // A byte cannot overflow within a chunk, and byte sums vectorise best.
        let count = mask.chunks(128).map(|chunk| usize::from(chunk.iter().sum::<u8>())).sum();
        CellSet { extent, mask, count }
    }
}

#[derive(Clone)]
pub enum Set {
    Tree(BTreeSet<Value>),
    Cells(CellSet),
    /// The keys of a search's own table.
    States(Arc<dyn StateTable>),
}

impl Default for Set {
    fn default() -> Set {
        Set::Tree(BTreeSet::new())
    }
}

impl Set {
    pub fn collect(values: impl IntoIterator<Item = Value>) -> Result<Set> {
        let mut set = Set::default();
        values.into_iter().try_for_each(|value| set.insert(value))?;
        Ok(set)
    }

    pub fn len(&self) -> usize {
        match self {
            Set::Tree(tree) => tree.len(),
            Set::Cells(cells) => cells.count,
            Set::States(table) => table.size(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn contains(&self, value: &Value) -> bool {
        match self {
            Set::Tree(tree) => tree.contains(value),
            Set::Cells(cells) => cells.extent.index(value).is_some_and(|index| cells.mask[index] != 0),
            Set::States(table) => table.contains(value),
        }
    }

    pub fn iter(&self) -> Values<'_> {
        match self {
            Set::Tree(tree) => Box::new(tree.iter().cloned()),
            Set::Cells(cells) => {
                Box::new(memchr::memchr_iter(1, &cells.mask).map(|index| cells.extent.position(index)))
            }
            Set::States(table) => Box::new((0..table.size()).map(|rank| table.key(rank))),
        }
    }

    pub fn insert(&mut self, value: Value) -> Result<()> {
        if let Set::Cells(cells) = self
            && let Some(index) = cells.extent.index(&value)
        {
            cells.count += usize::from(std::mem::replace(&mut cells.mask[index], 1) == 0);
            return Ok(());
        }
        let tree = self.tree()?;
        tree.insert(value);
        if tree.len() % 4096 == 0 { limits::poll() } else { Ok(()) }
    }

    pub fn remove(&mut self, value: &Value) -> Result<()> {
        match self {
            Set::Cells(cells) => {
                if let Some(index) = cells.extent.index(value) {
                    cells.count -= usize::from(std::mem::take(&mut cells.mask[index]));
                }
            }
            _ => drop(self.tree()?.remove(value)),
        }
        Ok(())
    }

    fn tree(&mut self) -> Result<&mut BTreeSet<Value>> {
        if !matches!(self, Set::Tree(_)) {
            limits::admit::<[Value; 5]>(self.len())?;
            *self = Set::Tree(self.iter().collect());
        }
        let Set::Tree(tree) = self else { unreachable!("the set has just been made a tree") };
        Ok(tree)
    }
}
