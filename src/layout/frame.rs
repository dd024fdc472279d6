//! Numbers the cells of a grid inside a margin, so that a step is one addition and never leaves the tables.

use crate::value::{Extent, Value};

/// The longest step along an axis that stays inside the frame: a knight's.
pub const MARGIN: usize = 2;

/// Holds any grid that is no larger than this along each axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame(pub Extent);

impl Frame {
    /// How far apart neighbours are along each of the three axes.
    pub fn strides(&self) -> [usize; 3] {
        let [_, rows, cols] = self.0.sizes.map(|size| size + 2 * MARGIN);
        [if self.0.rank == 3 { rows * cols } else { 0 }, cols, 1]
    }

    /// The strides of the axes that a position has.
    pub fn steps(&self) -> Vec<i64> {
        self.strides()[3 - self.0.rank..].iter().map(|&stride| stride as i64).collect()
    }

    /// The number of the first cell.
    pub fn origin(&self) -> usize {
        MARGIN * self.strides().iter().sum::<usize>()
    }

    /// How many numbers a grid of this extent needs, its margin included.
    pub fn span(&self, extent: Extent) -> usize {
        let axis = 3 - self.0.rank;
        (extent.sizes[axis] + 2 * MARGIN) * self.strides()[axis]
    }

    pub fn index(&self, position: &Value) -> usize {
        let parts = position
            .fields()
            .iter()
            .zip(&self.strides()[3 - self.0.rank..])
            .map(|(part, stride)| part.int() as usize * stride)
            .sum::<usize>();
        self.origin() + parts
    }

    /// The number of a position that lies in the frame or its margin.
    pub fn near_index(&self, position: &Value) -> Option<usize> {
        let mut axes = position
            .fields()
            .iter()
            .zip(self.0.visible())
            .zip(&self.strides()[3 - self.0.rank..])
            .map(|((part, &size), stride)| {
                usize::try_from(part.int().checked_add(MARGIN as i64)?)
                    .ok()
                    .filter(|&along| along < size + 2 * MARGIN)
                    .map(|along| along * stride)
            })
            .collect::<Vec<_>>()
            .into_iter();
        axes.try_fold(0, |index, part| Some(index + part?))
    }

    pub fn position(&self, mut index: usize) -> Value {
        let part = |&stride: &usize| {
            let along = index / stride;
            index %= stride;
            Value::Int(along as i64 - MARGIN as i64)
        };
        Value::Tuple(self.strides()[3 - self.0.rank..].iter().map(part).collect())
    }

    /// The number of the first cell of each row of a grid.
    pub fn rows(&self, extent: Extent) -> impl Iterator<Item = usize> + use<> {
        let ([levels, rows, _], [plane, line, _], origin) = (extent.sizes, self.strides(), self.origin());
        (0..levels).flat_map(move |level| (0..rows).map(move |row| origin + level * plane + row * line))
    }
}
