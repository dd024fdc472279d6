//! Positions in grids. One that is a few steps from a cell stays a single number in a [`Frame`], and the grids
//! and sets that it is looked up in are copied into the same frame, so that no step needs a bounds check.

use super::compiler::{Compiler, Flow, LENGTHS};
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::tables::{BYTES, WORDS, bytes};
use super::val::{Cell, Num, Val};
use crate::analysis::Interval;
use crate::layout::{Frame, MARGIN};
use crate::library::Op;
use crate::types::Type;
use crate::value::{CellSet, Extent, Grid, List, Map, Set, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use std::sync::Arc;

const NEAR: Interval = Interval::new(-(MARGIN as i64), MARGIN as i64);

fn cell_set(value: &Value) -> Option<&CellSet> {
    if let Value::Set(set) = value
        && let Set::Cells(cells) = &**set
    {
        Some(cells)
    } else {
        None
    }
}

fn extent_of(value: &Value) -> Option<Extent> {
    if let Value::Grid(grid) = value { Some(grid.extent) } else { cell_set(value).map(|cells| cells.extent) }
}

fn framed(frame: Frame, extent: Extent, cells: &[u8]) -> Option<Value> {
    frame.combined(extent, cells, cells, |cell, _| cell).map(bytes)
}

impl Cell {
    pub fn is_member(&self) -> bool {
        self.is_checked
    }
}

impl Compiler<'_> {
    pub fn member_cell(&self, set: Id, frame: Frame, number: Num) -> Val {
        let number = number.within(Interval::new(0, frame.span(frame.0) as i64 - 1));
        Val::Cell(Arc::new(Cell { set, frame, number, offset: vec![ZERO; frame.0.rank], is_checked: true }))
    }

    fn linear(&mut self, frame: Frame, start: Num, parts: &[Num]) -> Num {
        parts.iter().zip(frame.steps()).fold(start, |number, (&part, stride)| {
            let step = self.times(part, Num::constant(stride));
            self.plus(number, step)
        })
    }

    pub fn cell_number(&mut self, cell: &Cell) -> Num {
        self.linear(cell.frame, cell.number, &cell.offset)
    }

    pub fn coordinates(&mut self, cell: &Cell) -> Flow<Vec<Num>> {
        let (mut rest, mut parts) = (cell.number, Vec::new());
        for ((stride, &offset), &size) in cell.frame.steps().into_iter().zip(&cell.offset).zip(cell.frame.0.visible()) {
            let (along, within) = self.divmod(rest, Num::constant(stride))?;
            let member = self.minus(along, MARGIN.into()).within(Interval::new(0, size.max(1) as i64 - 1));
            parts.push(self.plus(member, offset));
            rest = within;
        }
        Ok(parts)
    }

    pub fn position(&mut self, value: &Val, ty: &Type) -> Flow<Vec<Num>> {
        self.parts(value, ty)?.iter().map(|part| self.num(part, &Type::Int)).collect()
    }

    /// The cell moved by a step, if that keeps it inside the margin.
    pub fn stepped(&mut self, op: Op, cell: &Cell, step: &Val, ty: &Type) -> Flow<Option<Val>> {
        let step = self.position(step, ty)?;
        if !cell.offset.iter().zip(&step).all(|(a, b)| NEAR.covers(a.range.apply(op, b.range))) {
            return Ok(None);
        }
        let offset = cell.offset.iter().zip(step).map(|(&a, b)| self.checked(op, a, b)).collect::<Flow<_>>()?;
        Ok(Some(Val::Cell(Arc::new(Cell { offset, is_checked: false, ..*cell }))))
    }

    pub fn is_cell_set(&mut self, id: Id) -> bool {
        self.statics.rely_on("is a set of cells", &[id], |from| cell_set(&from[0]).is_some())
    }

    /// Whether a static grid or set of cells has the extent of the cell's own set.
    fn is_aligned(&mut self, id: Id, cell: &Cell) -> bool {
        id == cell.set
            || self.statics.rely_on("is aligned", &[id, cell.set], |from| extent_of(&from[0]) == extent_of(&from[1]))
    }

    /// The sizes of a static grid or set of cells.
    pub fn sizes(&mut self, id: Id, rank: usize) -> Flow<Vec<Num>> {
        let size = |axis: usize| {
            let size = self.derived(&format!("size {axis}"), &[id], move |from| {
                Some(Value::Int(extent_of(&from[0])?.sizes[axis] as i64))
            })?;
            Ok(self.static_word(size, 0, LENGTHS))
        };
        (3 - rank..3).map(size).collect()
    }

    /// A position's place among the cells, row by row, and whether it is one of them.
    pub fn row_major(&mut self, parts: &[Num], sizes: &[Num]) -> (Num, Num) {
        parts.iter().zip(sizes).fold((ZERO, ONE), |(index, is_inside), (&part, &size)| {
            let (scaled, fits) = (self.times(index, size), self.compare(IntCC::UnsignedLessThan, part, size));
            (self.plus(scaled, part), self.and(is_inside, fits))
        })
    }

    /// Whether a position is in a static set of cells.
    pub fn in_cells(&mut self, set: Id, value: &Val, ty: &Type) -> Flow<Num> {
        if let Val::Cell(cell) = value
            && self.is_aligned(set, cell)
        {
            if cell.set == set && cell.is_member() {
                return Ok(ONE);
            }
            let frame = cell.frame;
            let mask = self.derived(&format!("mask {frame:?}"), &[set], move |from| {
                cell_set(&from[0]).and_then(|cells| framed(frame, cells.extent, &cells.mask))
            })?;
            let number = self.cell_number(cell);
            return Ok(self.read_column(mask, number, 1, Interval::BIT));
        }
        if let Val::Pick(table, index) = value {
            let is_in = |entry: Value, set: &[Value]| Some(Value::Bool(!entry.is_none() && set[0].contains(&entry)));
            let are_in = self.image("is in", *table, &[set], is_in)?;
            let are_all = |are_in: &Value| are_in.iter().all(|is_in| is_in.is_true());
            return if self.statics.bet_on("are all in", are_in, are_all) {
                Ok(ONE)
            } else {
                self.entry(are_in, *index)
            };
        }
        let (parts, mask) = (
            self.position(value, ty)?,
            self.derived("mask", &[set], |from| Some(bytes([&cell_set(&from[0])?.mask[..], &[0]].concat())))?,
        );
        let sizes = self.sizes(set, parts.len())?;
        let (index, is_inside) = self.row_major(&parts, &sizes);
        let index = self.choose(is_inside, index, ZERO);
        let is_held = self.read_column(mask, index, 1, Interval::BIT);
        Ok(self.and(is_held, is_inside))
    }

    /// The number of a position that lies in the frame. An entry of a table that does not gives -1.
    pub fn number_in(&mut self, frame: Frame, value: &Val, ty: &Type) -> Flow<Num> {
        Ok(match value {
            Val::Cell(cell) if cell.frame == frame => self.cell_number(cell),
            Val::Pick(table, index) => {
                let number = move |entry: Value, _: &[Value]| {
                    let index = Some(entry).filter(|entry| !entry.is_none()).and_then(|entry| frame.near_index(&entry));
                    Some(Value::Int(index.map_or(-1, |index| index as i64)))
                };
                let numbers = self.image(&format!("numbers {frame:?}"), *table, &[], number)?;
                self.entry(numbers, *index)?
            }
            _ => {
                let parts = self.position(value, ty)?;
                self.linear(frame, frame.origin().into(), &parts)
            }
        })
    }

    /// A cell's rank in a static list of positions, or -1.
    pub fn cell_rank(&mut self, universe: Id, cell: &Cell) -> Flow<Num> {
        let frame = cell.frame;
        let ranks = self.derived(&format!("ranks {frame:?}"), &[universe, cell.set], move |from| {
            let extent = extent_of(&from[1])?;
            let mut ranks = crate::limits::filled(255, 4 * frame.span(extent)).ok()?;
            for (member, rank) in from[0].iter().zip(0i32..).filter(|(member, _)| !member.is_none()) {
                let axes = || member.fields().iter().map(Value::int);
                if axes().zip(extent.visible()).all(|(part, &size)| (NEAR.low..size as i64 + NEAR.high).contains(&part))
                {
                    let at = frame.origin() as i64
                        + axes()
                            .zip(&frame.strides()[3 - extent.rank..])
                            .map(|(part, &stride)| part * stride as i64)
                            .sum::<i64>();
                    ranks[4 * at as usize..][..4].copy_from_slice(&rank.to_ne_bytes());
                }
            }
            Some(bytes(ranks))
        })?;
        let (number, count) = (self.cell_number(cell), self.size_of(universe));
        Ok(self.read_column(ranks, number, 4, Interval::new(-1, count.range.high - 1)))
    }

    /// What a static grid of bytes holds at a cell, and whether the cell lies in it.
    pub fn grid_byte(&mut self, grid: Id, cell: &Cell) -> Flow<Option<(Num, Num)>> {
        let frame = cell.frame;
        if !self.is_aligned(grid, cell) {
            return Ok(None);
        }
        let padded =
            self.statics.derive(&format!("cells {frame:?}"), &[grid], move |from| match &from[0].grid().cells {
                List::Bytes(_, cells) => framed(frame, from[0].grid().extent, cells),
                _ => None,
            });
        let Some(padded) = padded else { return Ok(None) };
        let range = match &self.statics.values[grid].grid().cells {
            List::Bytes(_, cells) if self.statics.is_fixed(grid) && cells.len() < 1 << 16 => {
                Interval::new(0, cells.iter().max().map_or(0, |&most| most.into()))
            }
            _ => BYTES,
        };
        let number = self.cell_number(cell);
        let byte = self.read_column(padded, number, 1, range);
        if cell.is_member() {
            return Ok(Some((byte, ONE)));
        }
        let inside = self.derived(&format!("inside {frame:?}"), &[grid], move |from| {
            framed(frame, from[0].grid().extent, &vec![1; from[0].size()])
        })?;
        Ok(Some((byte, self.read_column(inside, number, 1, Interval::BIT))))
    }

    /// What a map from `distances` holds for a cell, and whether it holds anything, if it is laid out by cells.
    pub fn cell_cost(&mut self, map: Id, cell: &Cell) -> Option<(Num, Num)> {
        let frame = cell.frame;
        let costs = self.statics.derive(&format!("costs {frame:?}"), &[map, cell.set], move |from| {
            let Map::States(table) = from[0].map() else { return None };
            let table = table.cell_costs().filter(|table| Some(table.extent) == extent_of(&from[1]))?;
            let mut costs = crate::limits::filled(0, 4 * frame.span(table.extent)).ok()?;
            for (to, at) in frame.rows(table.extent).zip(Frame(table.frame).rows(table.extent)) {
                let row = table.costs[at..at + table.extent.cols()].iter();
                costs[4 * to..]
                    .as_chunks_mut::<4>()
                    .0
                    .iter_mut()
                    .zip(row)
                    .for_each(|(place, cost)| *place = cost.to_ne_bytes());
            }
            Some(bytes(costs))
        })?;
        let number = self.cell_number(cell);
        let mark = self.read_column(costs, number, 4, Interval::new(0, WORDS.high));
        Some((self.minus(mark, ONE), self.compare(IntCC::NotEqual, mark, ZERO)))
    }

    /// The same for any position.
    pub fn position_cost(&mut self, map: Id, position: &Val, ty: &Type) -> Flow<Option<(Num, Num)>> {
        let marks = self.statics.derive("marks", &[map], |from| {
            let Map::States(table) = from[0].map() else { return None };
            let table = table.cell_costs()?;
            let rows = Frame(table.frame).rows(table.extent).flat_map(|at| &table.costs[at..at + table.extent.cols()]);
            crate::limits::admit::<i64>(table.extent.cells()).ok()?;
            Some(Grid { extent: table.extent, cells: List::Ints(rows.map(|&mark| mark.into()).collect()) }.into())
        });
        let Some(marks) = marks.filter(|&marks| self.statics.rely_on("has cells", &[marks], |from| from[0].size() > 0))
        else {
            return Ok(None);
        };
        let (parts, cells) = (self.position(position, ty)?, self.listed(marks)?);
        let sizes = self.sizes(marks, parts.len())?;
        let (index, is_inside) = self.row_major(&parts, &sizes);
        let index = self.choose(is_inside, index, ZERO);
        let mark = self.entry(cells, index)?;
        let is_reached = self.compare(IntCC::NotEqual, mark, ZERO);
        Ok(Some((self.minus(mark, ONE), self.and(is_reached, is_inside))))
    }

    pub fn on_edge(&mut self, grid: Id, value: &Val, ty: &Type) -> Flow<Num> {
        if let Val::Cell(cell) = value
            && self.is_aligned(grid, cell)
        {
            let frame = cell.frame;
            let edges = self.derived(&format!("edges {frame:?}"), &[grid], move |from| {
                let extent = from[0].grid().extent;
                let mut edges = crate::limits::filled(0, frame.span(extent)).ok()?;
                frame.border(extent).for_each(|number| edges[number] = 1);
                Some(bytes(edges))
            })?;
            let number = self.cell_number(cell);
            return Ok(self.read_column(edges, number, 1, Interval::BIT));
        }
        let parts = self.position(value, ty)?;
        let sizes = self.sizes(grid, parts.len())?;
        let is_outer = parts.iter().zip(&sizes).fold(ZERO, |is_outer, (&part, &size)| {
            let last = self.minus(size, ONE);
            let ends = [ZERO, last].map(|end| self.compare(IntCC::Equal, part, end));
            ends.into_iter().fold(is_outer, |either, end| self.or(either, end))
        });
        let is_inside = self.row_major(&parts, &sizes).1;
        Ok(self.and(is_outer, is_inside))
    }
}
