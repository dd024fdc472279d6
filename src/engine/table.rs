//! A search's own table, as the set or map that a question gives.

use super::bind::Bound;
use super::descent::{self, Descents};
use super::query::Query;
use super::{lock, route};
use crate::ir::Question;
use crate::layout::{Codec, Numbering, sort_states};
use crate::search::cheapest::Tree;
use crate::search::marks::{Marked, Spare};
use crate::search::maze::Maze;
use crate::search::towards::Towards;
use crate::search::{Choice, Found, Halt, NEVER, Store, Trail, Words};
use crate::value::{CellCosts, List, MANY_TUPLES, Set, StateTable, Value, Values};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// A search of a maze that can neither fail nor end early, with steps of cost 1.
pub struct Spread {
    pub maze: Maze,
    pub starts: Vec<u32>,
}

/// A row is a key for marks, and a state's number otherwise.
enum Rows {
    /// With the cost of a step, and where the marks go afterwards.
    Marked(Marked, i64, Arc<Spare>),
    /// Marks that are made when they are first read, in a table that is empty until then.
    Lazy(Spread, Mutex<Marked>, OnceLock<Marked>, Arc<Spare>),
    /// A bit for each key.
    Reached(Vec<u64>),
    /// With the total of each state.
    Tree(Tree, Vec<i64>),
    Towards(Arc<Descents>),
    Trails(Store, Vec<Option<Trail>>),
}

pub struct Table {
    bound: Arc<Bound>,
    question: Question,
    reads_routes: bool,
    rows: Rows,
    /// Where the search told states apart by more than their records: each record, and its best row.
    records: Option<(Store, Vec<u32>)>,
    /// Where a row is the number of a cell and not a key, with whether a record has the axes in their order.
    cells: Option<(Numbering, bool)>,
    size: OnceLock<usize>,
    ascending: OnceLock<Vec<u32>>,
    next_asked: AtomicU32,
}

impl Query<'_> {
    pub fn record_width(&self) -> usize {
        self.bound.layout().shape.width - usize::from(self.bound.space().tracks_spent)
    }

    pub fn record_store(&self) -> Store {
        Store::new(Words::whole(self.record_width()))
    }
}

impl Table {
    fn new(query: &Query, rows: Rows, records: Option<(Store, Vec<u32>)>) -> Table {
        let (bound, question, reads_routes) = (query.bound.clone(), query.question(), query.request.reads_routes);
        let (size, ascending, next_asked) = Default::default();
        Table { bound, question, reads_routes, rows, records, cells: None, size, ascending, next_asked }
    }

    pub fn lazy(query: &Query, spread: Spread, empty: Marked) -> Table {
        Table::new(query, Rows::Lazy(spread, Mutex::new(empty), OnceLock::new(), query.shared.spare.clone()), None)
    }

    pub fn by_cells(mut self, numbering: Numbering, is_in_order: bool) -> Table {
        self.cells = (!numbering.is_direct()).then_some((numbering, is_in_order));
        self
    }

    pub fn put_off(&self) -> Option<(&Bound, &Spread)> {
        if let Rows::Lazy(spread, ..) = &self.rows { Some((&self.bound, spread)) } else { None }
    }

    /// The marks, and the cost of a step.
    fn marks(&self) -> Option<(&Marked, i64)> {
        match &self.rows {
            Rows::Marked(marked, step, _) => Some((marked, *step)),
            Rows::Lazy(spread, empty, made, _) => {
                let make = || {
                    let mut marked = std::mem::take(&mut *lock(empty));
                    marked.count = spread.maze.clone().mark(spread.starts.clone(), &mut marked.marks);
                    marked
                };
                Some((made.get_or_init(make), 1))
            }
            _ => None,
        }
    }

    pub fn marked(query: &Query, marked: Marked, step: i64) -> Table {
        Table::new(query, Rows::Marked(marked, step, query.shared.spare.clone()), None)
    }

    pub fn reached(query: &Query, bits: Vec<u64>) -> Table {
        Table::new(query, Rows::Reached(bits), None)
    }

    pub fn tree(query: &Query, mut tree: Tree) -> Found<Table> {
        let labels = &mut tree.labels;
        let mut totals =
            if query.request.reads_routes { labels.costs.clone() } else { std::mem::take(&mut labels.costs) };
        for &(number, pays) in &labels.pays {
            totals[number as usize] = totals[number as usize].checked_add(pays).ok_or(Halt::Overflow)?;
        }
        let order = if tree.order.is_empty() {
            (0..labels.store.len() as u32).collect()
        } else {
            std::mem::take(&mut tree.order)
        };
        let records = Table::project(query, &labels.store, order, |row| (totals[row as usize], 0))?;
        Ok(Table::new(query, Rows::Tree(tree, totals), records))
    }

    pub fn towards(query: &Query, towards: Towards, choices: Arc<[Choice]>) -> Found<Table> {
        let records = Table::project(query, &towards.graph.store, towards.graph.numbers().collect(), |row| {
            towards.remaining(row)
        })?;
        Ok(Table::new(query, Rows::Towards(Arc::new(Descents::new(query.bound.clone(), towards, choices))), records))
    }

    pub fn trails(query: &Query, keys: Store, trails: Vec<Option<Trail>>) -> Table {
        Table::new(query, Rows::Trails(keys, trails), None)
    }

    /// Of the rows with one record, the first in `order` with the least `rank` stands for it.
    fn project(
        query: &Query,
        store: &Store,
        order: Vec<u32>,
        rank: impl Fn(u32) -> (i64, u32),
    ) -> Found<Option<(Store, Vec<u32>)>> {
        if store.words.width == query.record_width() {
            return Ok(None);
        }
        let (mut records, mut rows) = (query.record_store(), Vec::new());
        for row in order {
            match records.insert(&store.state(row)[..query.record_width()])? {
                (_, true) => rows.push(row),
                (known, _) if rank(row) < rank(rows[known as usize]) => rows[known as usize] = row,
                _ => {}
            }
        }
        Ok(Some((records, rows)))
    }

    fn store(&self) -> Option<&Store> {
        match &self.rows {
            Rows::Marked(..) | Rows::Lazy(..) | Rows::Reached(_) => None,
            Rows::Tree(tree, _) => Some(&tree.labels.store),
            Rows::Towards(all) => Some(&all.towards.graph.store),
            Rows::Trails(keys, _) => Some(keys),
        }
    }

    /// `None` for a row that is not in the table.
    fn cost(&self, row: u32) -> Option<i64> {
        let cost = match &self.rows {
            Rows::Marked(..) | Rows::Lazy(..) => {
                let (marked, step) = self.marks()?;
                i64::from(marked.marks[row as usize].checked_sub(1)?) * step
            }
            Rows::Reached(bits) => (bits.get(row as usize / 64)? >> (row % 64) & 1 == 1).then_some(0)?,
            Rows::Tree(_, totals) => totals[row as usize],
            Rows::Towards(all) => all.towards.remaining(row).0,
            Rows::Trails(_, trails) => trails[row as usize].as_ref()?.cost,
        };
        (cost != NEVER).then_some(cost)
    }

    fn members(&self) -> Box<dyn Iterator<Item = u32> + '_> {
        let rows: Box<dyn Iterator<Item = u32>> = match (&self.records, &self.rows) {
            (Some((_, rows)), _) => Box::new(rows.iter().copied()),
            _ if let Some((marked, _)) = self.marks() => return marked.keys(),
            (_, Rows::Reached(bits)) => Box::new(0..64 * bits.len() as u32),
            _ => Box::new(0..self.store().map_or(0, Store::len) as u32),
        };
        Box::new(rows.filter(|&row| self.cost(row).is_some()))
    }

    fn record(&self, row: u32) -> Value {
        self.with_words(row, |words| self.bound.record(words))
    }

    fn find(&self, state: &Value) -> Option<u32> {
        let mut words = Vec::new();
        if state.is_none() || self.bound.layout().encode(state.fields(), &mut words).is_err() {
            return None;
        }
        let row = match (&self.records, self.store()) {
            (Some((records, rows)), _) => rows[records.find(&words)? as usize],
            (_, Some(store)) => {
                // A loop over the starts asks for them in the order of their numbers, and hashing would miss the cache.
                let next = self.next_asked.load(Relaxed);
                let is_next = (next as usize) < store.len() && store.state(next) == words;
                let row = if is_next { next } else { store.find(&words)? };
                self.next_asked.store(next + u32::from(is_next), Relaxed);
                row
            }
            _ if let Some((cells, _)) = &self.cells => cells.number(&words)? as u32,
            _ => words[0] as u32,
        };
        self.cost(row).map(|_| row)
    }

    fn answer(&self, row: u32) -> Value {
        let cost = self.cost(row).unwrap_or(NEVER);
        let trail = match &self.rows {
            _ if self.question == Question::Distances => return Value::Int(cost),
            Rows::Tree(tree, _) if self.reads_routes => tree.trail(row, cost),
            Rows::Towards(all) if self.reads_routes => return descent::path(all, row),
            Rows::Trails(_, trails) => trails[row as usize].clone().unwrap_or_default(),
            _ => Trail::costing(cost),
        };
        route::path(&self.bound, trail)
    }

    fn with_words<T>(&self, row: u32, read: impl FnOnce(&[u64]) -> T) -> T {
        match self.store() {
            Some(store) => read(store.state(row)),
            None => read(&[self.cells.as_ref().map_or(row.into(), |(cells, _)| cells.key(row as usize))]),
        }
    }

    fn append_words(&self, row: u32, states: &mut Vec<u64>) {
        match (self.store(), self.bound.layout().shape.width) {
            (None, 1) if self.cells.is_none() => states.push(row.into()),
            (_, width) => {
                self.with_words(row, |words| states.extend(words.iter().chain(std::iter::repeat(&0)).take(width)))
            }
        }
    }

    /// In the order of their records.
    fn ascending(&self) -> &[u32] {
        self.ascending.get_or_init(|| {
            let (mut rows, mut fields): (Vec<u32>, _) = (self.members().collect(), Vec::new());
            let visible = &self.bound.layout().shape.variables[..self.bound.variant.visible];
            let is_packed = visible.iter().all(|(codec, at)| codec.ordering_fields(*at, &mut fields));
            if !is_packed || sort_states(&mut rows, &fields, |row, state| self.append_words(row, state)).is_err() {
                rows.sort_by_cached_key(|&row| self.record(row));
            }
            rows
        })
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        match &mut self.rows {
            Rows::Marked(marked, _, spare) => spare.give_back(std::mem::take(marked)),
            Rows::Lazy(_, empty, made, spare) => {
                spare.give_back(made.take().unwrap_or_else(|| std::mem::take(&mut *lock(empty)).untouched()))
            }
            _ => {}
        }
    }
}

impl StateTable for Table {
    fn size(&self) -> usize {
        *self.size.get_or_init(|| match (&self.rows, self.marks()) {
            (_, Some((marked, _))) => marked.count,
            (Rows::Reached(bits), _) => bits.iter().map(|word| word.count_ones() as usize).sum(),
            _ => self.members().count(),
        })
    }

    fn contains(&self, state: &Value) -> bool {
        self.find(state).is_some()
    }

    fn get(&self, state: &Value) -> Option<Value> {
        self.find(state).map(|row| self.answer(row))
    }

    fn key(&self, rank: usize) -> Value {
        self.record(self.ascending()[rank])
    }

    fn keys(&self) -> crate::diagnostic::Result<List> {
        let (layout, rows) = (self.bound.layout(), self.ascending());
        crate::limits::admit::<[u64; 4]>(rows.len() * (layout.shape.width + layout.shape.variables.len()))?;
        if rows.len() < MANY_TUPLES || self.bound.space().show.is_some() {
            return Ok(List::Values(rows.iter().map(|&row| self.record(row)).collect()));
        }
        let mut states = Vec::with_capacity(rows.len() * layout.shape.width);
        rows.iter().for_each(|&row| self.append_words(row, &mut states));
        let visible = layout.shape.variables[..self.bound.variant.visible].iter();
        Ok(List::columns(visible.map(|(codec, at)| layout.column(codec, *at, &states))))
    }

    fn values_of(&self, variable: usize) -> crate::diagnostic::Result<Set> {
        let (layout, mut states) = (self.bound.layout(), Vec::new());
        let ((codec, at), width) = (&layout.shape.variables[variable], layout.shape.width);
        crate::limits::admit::<[u64; 4]>(self.size() * width)?;
        self.members().for_each(|row| self.append_words(row, &mut states));
        layout.distinct(codec, *at, &states)
    }

    fn value(&self, rank: usize) -> Value {
        self.answer(self.ascending()[rank])
    }

    fn unordered_values(&self) -> Values<'_> {
        Box::new(self.members().map(|row| self.answer(row)))
    }

    fn int_costs(&self) -> Option<(i64, Vec<i64>)> {
        let [(Codec::Int { low, high, .. }, at)] = self.bound.layout().shape.variables[..] else { return None };
        let is_dense = high.abs_diff(low) < 8 * self.size() as u64;
        (self.question == Question::Distances && is_dense && at == 0).then_some(())?;
        let mut costs = crate::limits::filled(NEVER, high.abs_diff(low) as usize + 1).ok()?;
        self.members()
            .for_each(|row| costs[self.with_words(row, |words| words[0] as usize)] = self.cost(row).unwrap_or(NEVER));
        Some((low, costs))
    }

    fn cell_costs(&self) -> Option<CellCosts<'_>> {
        let layout = self.bound.layout();
        match (self.marks(), &layout.shape.variables[..], self.question) {
            (Some((marked, 1)), _, Question::Distances) if let Some((cells, is_in_order)) = &self.cells => {
                is_in_order.then_some(CellCosts { frame: cells.frame.0, extent: cells.extent, costs: &marked.marks })
            }
            (Some((marked, 1)), [(Codec::Cell { universe, frame }, _)], Question::Distances) => {
                match layout.universes[*universe].set() {
                    Set::Cells(cells) => Some(CellCosts { frame: frame.0, extent: cells.extent, costs: &marked.marks }),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
