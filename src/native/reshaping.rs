//! Functions that only put the elements of short lists of known lengths in other places.

use super::calls::Arguments;
use super::compiler::{Compiler, Flow};
use super::lists::MOST_ITEMS;
use super::val::{Val, element_of};
use crate::library::Op;
use crate::types::Type;
use crate::value::Extent;
use std::sync::Arc;

/// The most elements of a list that is cut into rows, or made of them.
const MOST_CELLS: usize = 64;

impl Compiler<'_> {
    fn few_items(&mut self, (value, ty): (&Val, &Type), most: usize) -> Flow<Option<Vec<Val>>> {
        if matches!(value, Val::Boxed(_) | Val::Bits(..)) {
            return Ok(None);
        }
        let (list, length) = self.open(value, ty)?;
        let length = length.known().filter(|&length| length as usize <= most);
        length.map(|length| self.items(&list, length as usize, &element_of(ty))).transpose()
    }

    pub fn reshaped(&mut self, op: Op, args: Arguments) -> Flow<Option<Val>> {
        let most = if op == Op::Chunks { MOST_CELLS } else { MOST_ITEMS };
        let Some(items) = self.few_items(args[0], most)? else { return Ok(None) };
        let count = if let [_, (Val::Num(count), _)] = args { count.known() } else { None };
        let pair = |(a, b): (Val, Val)| Val::Tuple([a, b].into());
        Ok(Some(Val::Items(match (op, count) {
            (Op::Zip, _) if let Some(others) = self.few_items(args[1], most)? => {
                items.into_iter().zip(others).map(pair).collect()
            }
            (Op::Enumerate, _) => (0..).map(Val::int).zip(items).map(pair).collect(),
            (Op::Reversed, _) => items.into_iter().rev().collect(),
            (Op::Repeat, Some(count @ 0..=24)) => {
                items.iter().cycle().take(items.len() * count as usize).cloned().collect()
            }
            (Op::Chunks, Some(size @ 1..)) => items.chunks(size as usize).map(|row| Val::Items(row.into())).collect(),
            (Op::Flatten | Op::ToGrid, _) => return self.of_rows(op, &items, &element_of(args[0].1)),
            _ => return Ok(None),
        })))
    }

    /// `flatten`, or `to_grid` where no row has to be filled.
    fn of_rows(&mut self, op: Op, rows: &[Val], ty: &Type) -> Flow<Option<Val>> {
        let rows = rows.iter().map(|row| self.few_items((row, ty), MOST_CELLS)).collect::<Flow<Option<Vec<_>>>>()?;
        let Some(rows) = rows.filter(|rows| rows.iter().map(Vec::len).sum::<usize>() <= MOST_CELLS) else {
            return Ok(None);
        };
        let cells = Val::Items(rows.concat().into());
        if op == Op::Flatten {
            return Ok(Some(cells));
        }
        let cols = rows.first().map(Vec::len).filter(|&cols| rows.iter().all(|row| row.len() == cols));
        Ok(cols.map(|cols| Val::Grid(Extent::flat(rows.len(), cols), Arc::new(cells))))
    }
}
