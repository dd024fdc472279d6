//! The values of many states, a column at a time.

use super::{Codec, Field, Layout, MARGIN, Scalar, offsets};
use crate::diagnostic::Result;
use crate::limits;
use crate::value::{CellSet, List, Set};

impl Layout {
    /// The set of what a codec holds in some states.
    pub fn distinct(&self, codec: &Codec, at: usize, states: &[u64]) -> Result<Set> {
        let Codec::Cell { universe, frame } = codec else { return Set::of_list(&self.column(codec, at, states)) };
        let Set::Cells(CellSet { extent, .. }) = *self.universes[*universe].set() else {
            unreachable!("the universe of a cell is a set of cells")
        };
        if extent.cells() > 64 * states.len() {
            return Set::of_list(&self.column(codec, at, states));
        }
        let (field, mut framed) = (Field { at, bits: codec.bits() }, limits::filled(0, frame.span(extent))?);
        states.chunks_exact(self.shape.width).for_each(|state| framed[field.read(state) as usize] = 1);
        let rows: Vec<&[u8]> = frame.rows(extent).map(|first| &framed[first..][..extent.cols()]).collect();
        Ok(Set::Cells(CellSet::new(extent, rows.concat())))
    }

    /// What a codec holds in each of some states.
    pub fn column(&self, codec: &Codec, at: usize, states: &[u64]) -> List {
        let (all, states) = (states, states.chunks_exact(self.shape.width));
        let field = Field { at, bits: codec.bits().min(64) };
        let numbers = states.clone().map(move |state| field.read(state));
        match codec {
            Codec::Int { low, kind: Scalar::Int, .. } => {
                return List::Ints(numbers.map(|n| low.wrapping_add(n as i64)).collect());
            }
            Codec::Cell { frame, .. } => {
                let mut rest: Vec<u32> = numbers.map(|number| number as u32).collect();
                let axis = |stride: i64| {
                    let along = |rest: &mut u32| {
                        i64::from(std::mem::replace(rest, *rest % stride as u32) / stride as u32) - MARGIN as i64
                    };
                    List::Ints(rest.iter_mut().map(along).collect())
                };
                return List::columns(frame.steps().into_iter().map(axis));
            }
            Codec::Tuple(parts) if !parts.is_empty() => {
                return List::columns(
                    parts.iter().zip(offsets(parts)).map(|(part, offset)| self.column(part, at + offset, all)),
                );
            }
            Codec::Member { universe, .. } => {
                let members = self.universes[*universe].list();
                return members.gathered(numbers.map(|number| number as usize));
            }
            _ => {}
        }
        List::packed(states.map(|state| self.read(codec, at, state)).collect())
    }
}
