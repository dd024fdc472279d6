//! Grids and positions.

use super::{bad_value, missing, overflow};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::types::Type;
use crate::value::{CellSet, Extent, Grid, List, Set, Small, Value, describe};

pub fn size(a: &mut [Value], axis: usize) -> Result<Value> {
    Ok(Value::Int(a[0].grid().extent.sizes[axis] as i64))
}

pub fn all_cells(a: &mut [Value]) -> Result<Value> {
    let extent = a[0].grid().extent;
    Ok(Set::Cells(CellSet::new(extent, limits::filled(1, extent.cells())?)).into())
}

/// The cells of a grid of bytes, and the one byte that is sought in them.
fn single_byte<'a>(grid: &'a Grid, sought: &Value) -> Option<(&'a [u8], u8)> {
    match (&grid.cells, sought) {
        (List::Bytes(_, cells), Value::List(list)) if list.len() == 1 => Some((cells, Small::of(&list.at(0))?.1)),
        _ => None,
    }
}

fn mask(grid: &Grid, sought: &Value, holding: bool) -> Result<Vec<u8>> {
    limits::admit::<u8>(grid.cells.len())?;
    Ok(match (single_byte(grid, sought), &grid.cells) {
        (Some((cells, byte)), _) => cells.iter().map(|&cell| u8::from((cell == byte) == holding)).collect(),
        (_, List::Bytes(kind, cells)) if cells.len() > 256 || sought.size() < 256 => {
            let mut verdicts = [u8::from(!holding); 256];
            let mut mark = |byte: u8| verdicts[usize::from(byte)] = holding.into();
            match sought.size() {
                ..256 => sought.iter().filter_map(|value| Small::of(&value)).for_each(|(_, byte)| mark(byte)),
                _ => (0..=255).filter(|&byte| sought.contains(&kind.value(byte))).for_each(mark),
            }
            cells.iter().map(|&cell| verdicts[usize::from(cell)]).collect()
        }
        (_, cells) => cells.iter().map(|cell| u8::from(sought.contains(&cell) == holding)).collect(),
    })
}

pub fn cells(a: &mut [Value], holding: bool) -> Result<Value> {
    let grid = a[0].grid();
    Ok(Set::Cells(CellSet::new(grid.extent, mask(grid, &a[1], holding)?)).into())
}

pub fn find(a: &mut [Value]) -> Result<Value> {
    let grid = a[0].grid();
    let first_two = |cells: &[u8], byte: u8| {
        let mut places = memchr::memchr_iter(byte, cells);
        (places.next(), places.next())
    };
    let found = match single_byte(grid, &a[1]) {
        Some((cells, byte)) => first_two(cells, byte),
        None => first_two(&mask(grid, &a[1], true)?, 1),
    };
    let sought = || a[1].iter().take(10).map(|value| describe(&value, &Type::Never)).collect::<Vec<_>>().join(" or ");
    let error = match found {
        (Some(only), None) => return Ok(grid.extent.position(only)),
        (Some(first), Some(second)) => {
            let [first, second] = [first, second].map(|index| describe(&grid.extent.position(index), &Type::Never));
            bad_value(format!("the grid has more than one {}: at {first} and at {second}", sought()))
        }
        _ => Diagnostic::new(Code::NoValue, format!("the grid has no {}", sought())),
    };
    Err(error.help("`find` needs exactly one; `cells` gives the set of them, however many"))
}

pub fn on_edge(a: &mut [Value]) -> Result<Value> {
    let extent = a[0].grid().extent;
    let is_outermost = |(part, &size): (&Value, &usize)| part.int() == 0 || part.int() == size as i64 - 1;
    Ok(Value::Bool(extent.index(&a[1]).is_some() && a[1].fields().iter().zip(extent.visible()).any(is_outermost)))
}

pub fn to_grid(a: &mut [Value]) -> Result<Value> {
    let rows = a[0].to_vec()?;
    let cols = rows.iter().map(Value::size).max().unwrap_or(0);
    limits::collection_size(rows.len() as u128 * cols as u128)?;
    let mut cells = List::default();
    for row in &rows {
        cells.append_all(row)?;
        cells.extend(std::iter::repeat_n(a[1].clone(), cols - row.size()))?;
    }
    Ok(Grid { extent: Extent::flat(rows.len(), cols), cells }.into())
}

pub fn filled(a: &mut [Value]) -> Result<Value> {
    let extent = Extent::new(a[0].fields())?;
    Ok(Grid { extent, cells: List::filled(&a[1], extent.cells())? }.into())
}

pub fn paint(a: &mut [Value]) -> Result<Value> {
    let place = |position: Value| a[0].grid().extent.index(&position).ok_or_else(|| missing(&a[0], &position));
    let places: Vec<usize> = a[1].iter().map(place).collect::<Result<_>>()?;
    let mut painted = std::mem::take(&mut a[0]);
    places.into_iter().try_for_each(|place| painted.grid_mut().cells.store(place, a[2].clone()))?;
    Ok(painted)
}

pub fn manhattan(a: &mut [Value]) -> Result<Value> {
    let steps = a[0].fields().iter().zip(a[1].fields()).map(|(p, q)| u128::from(p.int().abs_diff(q.int())));
    i64::try_from(steps.sum::<u128>()).map(Value::Int).map_err(|_| overflow())
}

/// Swaps a direction's parts, and negates the one that lands at `negated`.
pub fn turn(a: &mut [Value], negated: usize) -> Result<Value> {
    let mut turned = [1, 0].map(|index| a[0].fields()[index].int());
    turned[negated] = turned[negated].checked_neg().ok_or_else(overflow)?;
    Ok(Value::position(&turned))
}
