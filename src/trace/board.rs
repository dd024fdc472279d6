//! Finds the grid that a space's positions lie on, and draws states on it.

use crate::engine::inspect::Asked;
use crate::types::Type;
use crate::value::domain::Domain;
use crate::value::{Extent, Grid, Value, write_printed};
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

/// The most cells of a board that is made up from a domain.
const LARGEST_BLANK: usize = 1 << 22;
/// A text picture of a larger board shows only so many rows and columns, round the first piece.
const WINDOW: (usize, usize) = (25, 75);

pub struct Board {
    pub extent: Extent,
    /// Without a grid, the board is blank.
    grid: Option<Arc<Grid>>,
    /// The positions that the first piece, or else the first set, may take.
    floor: Domain,
    /// The state variables that hold a position.
    pieces: Vec<usize>,
    /// The state variables that hold a set or a list of positions.
    groups: Vec<usize>,
}

impl Board {
    /// Prefers a grid that the space reads, then one among `others`, then a blank one that holds the domain.
    pub fn find(asked: &Asked, domains: &[Domain], others: &[Value]) -> Option<Board> {
        let variables = asked.space().visible().iter().zip(domains).enumerate();
        let (mut pieces, mut groups) = (vec![], vec![]);
        for (index, (variable, domain)) in variables {
            let (holders, ty, domain) = match (variable.ty.present(), present(domain)) {
                (Type::Set(ty) | Type::List(ty), Domain::Set(inner) | Domain::List { element: inner, .. }) => {
                    (&mut groups, &**ty, &**inner)
                }
                (ty, domain) => (&mut pieces, ty, domain),
            };
            if [2, 3].map(Type::position).contains(ty) {
                holders.extend(far_corner(domain).map(|corner| (index, domain, corner)));
            }
        }
        let (_, floor, corner) = pieces.first().or(groups.first())?.clone();
        let holds = |extent: Extent, corner: &[i64]| {
            extent.rank == corner.len() && extent.index(&Value::position(corner)).is_some()
        };
        let grid = asked.captures().iter().chain(others).find_map(|value| match value {
            Value::Grid(grid) if holds(grid.extent, &corner) && grid.cells.at(0).scalar().is_some() => {
                Some(grid.clone())
            }
            _ => None,
        });
        let extent = grid.as_ref().map(|grid| grid.extent).or_else(|| {
            let sizes: Vec<Value> = corner.iter().map(|last| Value::Int(last.saturating_add(1))).collect();
            Extent::new(&sizes).ok().filter(|extent| extent.cells() <= LARGEST_BLANK)
        })?;
        let [pieces, groups] = [pieces, groups]
            .map(|holders| holders.iter().filter(|holder| holds(extent, &holder.2)).map(|holder| holder.0).collect());
        Some(Board { extent, grid, floor: floor.clone(), pieces, groups })
    }

    /// Whether the domain leaves this cell out. A set's domain says nothing of walls.
    pub fn is_wall(&self, cell: usize) -> bool {
        (!self.pieces.is_empty() || self.grid.is_none())
            && self.floor.contains(&self.extent.position(cell)) == Ok(false)
    }

    pub fn text(&self, cell: usize) -> String {
        let mut text = String::new();
        match self.grid.as_ref().map(|grid| grid.cells.at(cell)) {
            Some(value) => _ = write_printed(&mut text, &value),
            None => text.push(if self.is_wall(cell) { '#' } else { '.' }),
        }
        text
    }

    /// The cells of the variables that hold one position.
    pub fn pieces(&self, state: &Value) -> Vec<usize> {
        self.pieces.iter().filter_map(|&variable| self.extent.index(&state.fields()[variable])).collect()
    }

    /// The cells in the variables that hold several.
    pub fn marks(&self, state: &Value) -> HashSet<usize> {
        let groups = self.groups.iter().map(|&variable| &state.fields()[variable]).filter(|group| !group.is_none());
        groups.flat_map(Value::iter).filter_map(|position| self.extent.index(&position)).collect()
    }

    /// Pieces are `●` and marks `○`, which a puzzle's own grid is unlikely to use. Of three dimensions, the first
    /// piece's level is drawn.
    pub fn draw(&self, state: &Value) -> String {
        let (pieces, marks) = (self.pieces(state), self.marks(state));
        let [_, rows, cols] = self.extent.sizes;
        let focus = pieces.first().or(marks.iter().min()).copied().unwrap_or(0);
        let level_start = focus - focus % (rows * cols);
        let line = |row: usize| -> Vec<String> {
            let cells = window(focus % cols, cols, WINDOW.1).map(|col| level_start + row * cols + col);
            let symbol = |cell| match (pieces.contains(&cell), marks.contains(&cell)) {
                (true, _) => "●".into(),
                (_, true) => "○".into(),
                _ => self.text(cell),
            };
            cells.map(symbol).collect()
        };
        let lines: Vec<_> = window(focus / cols % rows, rows, WINDOW.0).map(line).collect();
        let widest = lines.iter().flatten().map(|text| text.chars().count()).max().unwrap_or(1);
        let width = if widest == 1 { 1 } else { widest + 1 };
        let padded = |line: &Vec<String>| line.iter().map(|text| format!("{text:>width$}")).collect::<String>();
        lines.iter().map(padded).collect::<Vec<_>>().join("\n")
    }
}

/// Up to `size` of `0..length`, centred on `centre` as far as the ends allow.
fn window(centre: usize, length: usize, size: usize) -> Range<usize> {
    let start = centre.saturating_sub(size / 2).min(length.saturating_sub(size));
    start..length.min(start + size)
}

fn present(domain: &Domain) -> &Domain {
    if let Domain::Optional(inner) = domain { inner } else { domain }
}

/// The greatest value of each coordinate. A domain with a negative one holds directions, not places on a board.
fn far_corner(domain: &Domain) -> Option<Vec<i64>> {
    match domain {
        Domain::Among(positions, _) => {
            let mut corner = vec![0; positions.iter().next()?.fields().len()];
            for position in positions.iter() {
                for (last, part) in corner.iter_mut().zip(position.fields()) {
                    *last = part.scalar().filter(|&part| part >= 0)?.max(*last);
                }
            }
            Some(corner)
        }
        Domain::Tuple(axes) => axes.iter().map(last_of_axis).collect(),
        _ => None,
    }
}

fn last_of_axis(axis: &Domain) -> Option<i64> {
    match axis {
        Domain::Among(Value::List(list), _) => match **list {
            crate::value::List::Range(first, last) => (0 <= first && first <= last).then_some(last),
            _ => None,
        },
        _ => None,
    }
}
