//! What the shape of the states tells of the inputs.

use crate::ir::{Node, Space};
use crate::layout::{Codec, Shape};
use crate::native::compiler::Compiler;
use crate::native::statics::Id;
use crate::native::val::Val;
use crate::value::Value;
use crate::value::domain::Domain;

impl Compiler<'_> {
    /// The inputs from `first` on. Equal sets of cells become one, so that a cell can pass from variable to variable.
    pub(super) fn universes(&mut self, first: Id) -> Vec<Id> {
        let are_one = |from: &[Value]| matches!(from[0], Value::Set(_)) && from[0].is_surely(&from[1]);
        let all = first..self.statics.inputs;
        let earliest = |id| {
            (first..id).find(|&other| self.statics.rely_on("is the same set", &[other, id], are_one)).unwrap_or(id)
        };
        all.map(earliest).collect()
    }

    /// Makes a constant of an input that gives a list or a grid its size, where the shape has room for no other.
    pub(super) fn fix_lengths(&mut self, space: &Space, shape: &Shape) {
        for (variable, (codec, _)) in space.variables.iter().zip(&shape.variables) {
            let sizes = match codec {
                Codec::List { extent: Some(extent), .. } => extent.visible(),
                Codec::List { least, most, .. } if least == most => std::slice::from_ref(most),
                _ => continue,
            };
            let given = match &variable.domain {
                Domain::List { length: Some(given), .. } | Domain::Perm(given, _) => std::slice::from_ref(given),
                Domain::Grid { sizes, .. } => sizes,
                _ => continue,
            };
            for slot in given.iter().flat_map(Node::free_slots) {
                let Val::Static(id) = self.slots[slot] else { continue };
                let Value::Int(size) = self.statics.values[id] else { continue };
                let stays = move |from: &[Value]| from[0].int() == size;
                if sizes.contains(&(size as usize)) && self.statics.rely_on(&format!("is {size}"), &[id], stays) {
                    self.slots[slot] = Val::int(size);
                }
            }
        }
    }
}
