//! Numbers the cells of a grid inside a margin, so that a step is one addition and never leaves the tables.

use crate::limits;
use crate::value::{CellSet, Extent, Value};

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

    /// The number of a position, if it lies in a grid of this extent.
    pub fn index_in(&self, extent: Extent, position: &Value) -> Option<usize> {
        extent.index(position).map(|_| self.index(position))
    }

    pub fn members<'a>(&self, set: &'a CellSet) -> impl Iterator<Item = usize> + use<'a> {
        let rows = self.rows(set.extent).zip(set.mask.chunks_exact(set.extent.cols().max(1)));
        rows.flat_map(|(first, row)| memchr::memchr_iter(1, row).map(move |col| first + col))
    }

    /// The numbers of the cells on the border of a grid.
    pub fn border(&self, extent: Extent) -> impl Iterator<Item = usize> + use<> {
        let [levels, rows, cols] = extent.sizes;
        self.rows(extent).enumerate().flat_map(move |(line, first)| {
            let is_outer = [0, rows - 1].contains(&(line % rows))
                || (extent.rank == 3 && [0, levels - 1].contains(&(line / rows)));
            (first..first + cols).step_by(if is_outer { 1 } else { cols.max(2) - 1 })
        })
    }

    /// The numbers of the cells of a grid that lie so far along one axis.
    pub fn slice(&self, mut extent: Extent, axis: usize, along: usize) -> impl Iterator<Item = usize> + use<> {
        let axis = 3 - extent.rank + axis;
        extent.sizes[axis] = 1;
        let offset = along * self.strides()[axis];
        self.rows(extent).flat_map(move |first| first + offset..first + offset + extent.cols())
    }

    /// `join` of the cells of two grids, in this frame and with zeros round them.
    #[inline]
    pub fn combined(&self, extent: Extent, a: &[u8], b: &[u8], join: impl Fn(u8, u8) -> u8) -> Option<Vec<u8>> {
        const BLOCK: usize = 32;
        let (cols, mut framed) = (extent.cols(), limits::filled(0, self.span(extent) + 2 * BLOCK).ok()?);
        for (first, from) in self.rows(extent).zip((0..a.len()).step_by(cols.max(1))) {
            // Whole blocks are quicker than a row's exact length, even though what overshoots must be cleared.
            let length = cols.next_multiple_of(BLOCK).min(a.len() - from);
            let ((a, rest_a), (b, rest_b)) =
                (a[from..][..length].as_chunks::<BLOCK>(), b[from..][..length].as_chunks::<BLOCK>());
            let (blocks, rest) = framed[first..][..length].as_chunks_mut::<BLOCK>();
            for (block, (a, b)) in blocks.iter_mut().zip(a.iter().zip(b)) {
                *block = std::array::from_fn(|at| join(a[at], b[at]));
            }
            rest.iter_mut().zip(rest_a.iter().zip(rest_b)).for_each(|(cell, (&a, &b))| *cell = join(a, b));
            framed[first + cols..][..BLOCK].fill(0);
        }
        Some(framed)
    }

    /// The number of the first cell of each row of a grid.
    pub fn rows(&self, extent: Extent) -> impl Iterator<Item = usize> + use<> {
        let ([levels, rows, _], [plane, line, _], origin) = (extent.sizes, self.strides(), self.origin());
        (0..levels).flat_map(move |level| (0..rows).map(move |row| origin + level * plane + row * line))
    }
}
