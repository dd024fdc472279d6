//! Between the number of a cell in a frame, and the bits in which a state keeps that position.

use super::{Codec, Field, Frame, MARGIN, Shape, offsets};
use crate::value::Extent;

#[derive(Clone)]
pub struct Numbering {
    pub frame: Frame,
    pub extent: Extent,
    kept: Kept,
}

#[derive(Clone)]
enum Kept {
    AsNumber(Field),
    /// Each axis as its distance from a least value.
    ByAxes(Vec<(Field, i64)>),
}

impl Numbering {
    /// For a grid of this extent, if the variables are one position or an int for each axis, and can hold every cell.
    pub fn new(shape: &Shape, variables: &[usize], extent: Extent) -> Option<Numbering> {
        let axes: Vec<(&Codec, usize)> = match &shape.variables[variables[0]] {
            &(ref codec @ Codec::Cell { frame, .. }, at) => {
                return Some(Numbering { frame, extent, kept: Kept::AsNumber(Field { at, bits: codec.bits() }) });
            }
            (Codec::Tuple(parts), at) => parts.iter().zip(offsets(parts).map(|offset| at + offset)).collect(),
            _ => variables.iter().map(|&variable| &shape.variables[variable]).map(|(codec, at)| (codec, *at)).collect(),
        };
        (axes.len() == extent.rank && extent.cells() > 0).then_some(())?;
        let field = |((codec, at), &size): ((&Codec, usize), &usize)| match *codec {
            Codec::Int { low: low @ ..=0, high, .. } if high >= size as i64 - 1 => {
                Some((Field { at, bits: codec.bits() }, low))
            }
            _ => None,
        };
        let fields = axes.into_iter().zip(extent.visible()).map(field).collect::<Option<_>>()?;
        Some(Numbering { frame: Frame(extent), extent, kept: Kept::ByAxes(fields) })
    }

    /// Whether the state holds the number itself.
    pub fn is_direct(&self) -> bool {
        matches!(self.kept, Kept::AsNumber(_))
    }

    /// How many bits of the state that takes.
    pub fn bits(&self) -> usize {
        match &self.kept {
            Kept::AsNumber(field) => field.bits,
            Kept::ByAxes(axes) => axes.iter().map(|axis| axis.0.bits).sum(),
        }
    }

    /// `None` off the grid.
    #[inline]
    pub fn number(&self, state: &[u64]) -> Option<usize> {
        let axes = match &self.kept {
            Kept::AsNumber(field) => return Some(field.read(state) as usize),
            Kept::ByAxes(axes) => axes.iter().zip(self.extent.visible()),
        };
        let strides = &self.frame.strides()[3 - self.extent.rank..];
        axes.zip(strides).try_fold(self.frame.origin(), |number, ((&(field, low), &size), stride)| {
            let along =
                usize::try_from(low.wrapping_add_unsigned(field.read(state))).ok().filter(|&along| along < size)?;
            Some(number + along * stride)
        })
    }

    /// Puts a state on a cell.
    #[inline]
    pub fn place(&self, mut number: usize, state: &mut [u64]) {
        let mut replace = |field: Field, new: u64| {
            if field.bits > 0 {
                state[field.at / 64] ^= (field.read(state) ^ new) << (field.at % 64);
            }
        };
        match &self.kept {
            Kept::AsNumber(field) => replace(*field, number as u64),
            Kept::ByAxes(axes) => {
                for (&(field, low), stride) in axes.iter().zip(&self.frame.strides()[3 - self.extent.rank..]) {
                    replace(field, ((number / stride - MARGIN) as i64).abs_diff(low));
                    number %= stride;
                }
            }
        }
    }

    /// The state of one word that has nothing but this cell.
    #[inline]
    pub fn key(&self, number: usize) -> u64 {
        let mut state = [if self.is_direct() { return number as u64 } else { 0 }];
        self.place(number, &mut state);
        state[0]
    }
}
