//! Sets, which iterate in ascending order.

use super::{Extent, Keys, List, MANY_TUPLES, StateTable, Value, Values};
use crate::diagnostic::Result;
use crate::limits;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Positions that are spread more thinly than this are listed instead.
const CELLS_PER_MEMBER: usize = 4;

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

    /// The members, with a column for each axis.
    fn columns(&self) -> List {
        let ([_, rows, cols], mut axes) = (self.extent.sizes, [(); 3].map(|()| Vec::new()));
        for (line, row) in self.mask.chunks_exact(cols.max(1)).enumerate() {
            axes[2].extend(memchr::memchr_iter(1, row).map(|col| col as i64));
            let count = axes[2].len();
            axes[1].resize(count, (line % rows) as i64);
            axes[0].resize(if self.extent.rank == 3 { count } else { 0 }, (line / rows) as i64);
        }
        List::columns(axes.into_iter().skip(3 - self.extent.rank).map(List::Ints))
    }

    /// Of positions, if they fill enough of a grid.
    fn of(Keys { columns: axes, sides: ends }: &Keys) -> Option<CellSet> {
        (matches!(axes.len(), 2 | 3) && ends.iter().all(|&(low, _)| low >= 0)).then_some(())?;
        let sizes: Vec<Value> = ends.iter().map(|&(_, high)| Value::Int(high.saturating_add(1))).collect();
        let extent = Extent::new(&sizes).ok().filter(|extent| extent.cells() <= CELLS_PER_MEMBER * axes[0].len())?;
        let mut mask = limits::filled(0, extent.cells()).ok()?;
        for member in 0..axes[0].len() {
            mask[axes.iter().zip(extent.visible()).fold(0, |at, (axis, size)| at * size + axis[member] as usize)] = 1;
        }
        Some(CellSet::new(extent, mask))
    }

    pub fn size(&self) -> usize {
        self.count
    }
}

#[derive(Clone)]
pub enum Set {
    Tree(BTreeSet<Value>),
    Cells(CellSet),
    /// A bit for each entry of an ascending list of at most 64.
    Chosen(Arc<List>, u64),
    /// A long list that ascends.
    Sorted(List),
    /// The keys of a search's own table.
    States(Arc<dyn StateTable>),
}

impl Default for Set {
    fn default() -> Set {
        Set::Tree(BTreeSet::new())
    }
}

/// The distinct rows of at most 16 bytes each, in order.
fn sorted_rows(bytes: &[u8], width: usize) -> Result<Vec<u8>> {
    limits::admit::<[u128; 2]>(bytes.len() / width)?;
    let key = |row: &[u8]| row.iter().fold(0, |key, &byte| key << 8 | u128::from(byte));
    let mut keys: Vec<u128> = bytes.chunks_exact(width).map(key).collect();
    keys.sort_unstable();
    keys.dedup();
    Ok(keys.into_iter().flat_map(|key| key.to_be_bytes().into_iter().skip(16 - width)).collect())
}

impl Set {
    pub fn collect(values: impl IntoIterator<Item = Value>) -> Result<Set> {
        let mut set = Set::default();
        values.into_iter().try_for_each(|value| set.insert(value))?;
        Ok(set)
    }

    /// Of the entries of an ascending list whose bits are set.
    pub fn of_bits(universe: &Value, word: impl Fn(usize) -> u64) -> Set {
        match universe {
            Value::List(list) if list.len() <= 64 => {
                Set::Chosen(list.clone(), u64::MAX.checked_shr(64 - list.len() as u32).map_or(0, |all| word(0) & all))
            }
            _ => {
                let held = (0..universe.size()).filter(|bit| word(bit / 64) >> (bit % 64) & 1 == 1);
                Set::Tree(held.map(|bit| universe.list().at(bit)).collect())
            }
        }
    }

    /// Quicker than [`Set::collect`] where the list is long.
    pub fn of_list(list: &List) -> Result<Set> {
        if list.len() < MANY_TUPLES {
            return Set::collect(list.iter());
        }
        if let List::Rows(flat, width @ ..=16) = list
            && let List::Bytes(kind, bytes) = &**flat
        {
            return sorted_rows(bytes, *width)
                .map(|bytes| Set::Sorted(List::Rows(List::Bytes(*kind, bytes).into(), *width)));
        }
        let Some(keys) = Keys::of(list) else {
            limits::admit::<[Value; 4]>(list.len())?;
            let distinct: Option<foldhash::HashSet<_>> =
                list.iter().map(|value| value.hashes_well().then_some(value)).collect();
            return distinct
                .map_or_else(|| Set::collect(list.iter()), |distinct| Ok(Set::Tree(distinct.into_iter().collect())));
        };
        if matches!(list.at(0), Value::Tuple(fields) if fields.iter().all(|field| matches!(field, Value::Int(_))))
            && let Some(cells) = CellSet::of(&keys)
        {
            return Ok(Set::Cells(cells));
        }
        Ok(Set::Sorted(list.gathered(keys.distinct()?.into_iter())))
    }

    /// Whether [`Set::of_list`] might keep these elements as the cells of a grid.
    pub fn has_many_positions(&self) -> bool {
        let is_position = |first: Value| matches!(&first, Value::Tuple(parts) if matches!(parts[..], [Value::Int(0..), Value::Int(0..), ..]));
        self.len() >= MANY_TUPLES && self.iter().next().is_some_and(is_position)
    }

    /// The elements, in order.
    pub fn listed(&self) -> Result<List> {
        limits::admit::<[Value; 2]>(limits::collection_size(self.len() as u128)?)?;
        match self {
            Set::Sorted(list) => Ok(list.clone()),
            Set::States(table) => table.keys(),
            Set::Cells(cells) if cells.count >= MANY_TUPLES => Ok(cells.columns()),
            _ => Ok(List::packed(self.iter().collect())),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Set::Tree(tree) => tree.len(),
            Set::Cells(cells) => cells.count,
            Set::Chosen(_, bits) => bits.count_ones() as usize,
            Set::Sorted(list) => list.len(),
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
            Set::Chosen(universe, bits) => universe.rank(value).is_some_and(|rank| bits >> rank & 1 == 1),
            Set::Sorted(list) => list.rank(value).is_some(),
            Set::States(table) => table.contains(value),
        }
    }

    pub fn iter(&self) -> Values<'_> {
        match self {
            Set::Tree(tree) => Box::new(tree.iter().cloned()),
            Set::Cells(cells) => {
                Box::new(memchr::memchr_iter(1, &cells.mask).map(|index| cells.extent.position(index)))
            }
            Set::Chosen(universe, bits) => {
                let rests = std::iter::successors(Some(*bits), |rest| Some(rest & rest.wrapping_sub(1)));
                Box::new(rests.take(self.len()).map(|rest| universe.at(rest.trailing_zeros() as usize)))
            }
            Set::Sorted(list) => Box::new(list.iter()),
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
        if let Set::Chosen(universe, bits) = self
            && let Some(rank) = universe.rank(&value)
        {
            *bits |= 1 << rank;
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
            Set::Chosen(universe, bits) => *bits &= !universe.rank(value).map_or(0, |rank| 1 << rank),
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
