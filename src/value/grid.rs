//! Grids of two or three dimensions, stored row by row.

use super::{List, Value};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;

/// The size of a grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    pub rank: usize,
    /// Levels, rows and columns. A flat grid has one level.
    pub sizes: [usize; 3],
}

impl Extent {
    pub fn flat(rows: usize, cols: usize) -> Extent {
        Extent { rank: 2, sizes: [1, rows, cols] }
    }

    /// From two or three sizes that a user gave.
    pub fn new(given: &[Value]) -> Result<Extent> {
        let mut sizes = [1; 3];
        for (size, value) in sizes[3 - given.len()..].iter_mut().zip(given) {
            *size = usize::try_from(value.int())
                .map_err(|_| Diagnostic::new(Code::BadValue, format!("a grid cannot have the size {}", value.int())))?;
        }
        limits::collection_size(sizes.iter().fold(1u128, |cells, &size| cells.saturating_mul(size.max(1) as u128)))?;
        Ok(Extent { rank: given.len(), sizes })
    }

    pub fn cells(&self) -> usize {
        self.sizes.iter().product()
    }

    pub fn cols(&self) -> usize {
        self.sizes[2]
    }

    /// The sizes that a user sees.
    pub fn visible(&self) -> &[usize] {
        &self.sizes[3 - self.rank..]
    }

    #[inline]
    pub fn index(&self, position: &Value) -> Option<usize> {
        if position.is_none() {
            return None;
        }
        position.fields().iter().zip(self.visible()).try_fold(0, |index, (part, &size)| {
            usize::try_from(part.scalar()?).ok().filter(|&part| part < size).map(|part| index * size + part)
        })
    }

    pub fn position(&self, index: usize) -> Value {
        let [_, rows, cols] = self.sizes;
        let line = index / cols;
        match self.rank {
            2 => Value::pair(Value::Int(line as i64), Value::Int((index % cols) as i64)),
            _ => Value::position(&[line / rows, line % rows, index % cols].map(|part| part as i64)),
        }
    }
}

impl std::fmt::Display for Extent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.visible().iter().map(usize::to_string).collect::<Vec<_>>().join(" by "))
    }
}

#[derive(Clone)]
pub struct Grid {
    pub extent: Extent,
    pub cells: List,
}
