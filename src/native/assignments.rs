//! Assignments, to a whole variable or to a part of one.

use super::compiler::{Compiler, Flow, Stop};
use super::statics::Id;
use super::val::{Num, Val, element_of};
use crate::analysis::Interval;
use crate::ir::{Node, Slot, Step};
use crate::library::Op;
use crate::types::Type;
use std::sync::Arc;

const SHORT: Interval = Interval::new(0, 64);

fn refusal(ty: &Type) -> Stop {
    Stop::Refused(format!("it changes a part of a {ty}"))
}

impl Compiler<'_> {
    pub fn assign(&mut self, node: &Node, slot: Slot, path: &[Step]) -> Flow<()> {
        let (value, ty) = (&node.args[0], self.types[slot].clone());
        let in_place = node.updates_in_place().filter(|_| path.is_empty());
        self.slots[slot] = match (in_place, self.slots[slot].clone()) {
            (_, Val::Bits(universe, _)) if path.is_empty() && self.is_domain_of(slot, universe) => {
                self.grown(value, universe)?
            }
            (Some(Op::Concat), _) => {
                let more = self.eval(&value.args[1])?;
                match self.concatenate_packed(&[self.slots[slot].clone(), more.clone()], Interval::ALL, &ty)? {
                    Some(whole) => whole,
                    None => self.append(self.slots[slot].clone(), &ty, &more, &value.args[1].ty)?,
                }
            }
            _ => {
                let new = self.eval(value)?;
                let keys =
                    node.args[1..].iter().map(|key| Ok((self.eval(key)?, key.ty.clone()))).collect::<Flow<Vec<_>>>()?;
                if path.len() > 1 && self.kernel.is_none() {
                    self.expect_short(&self.slots[slot].clone(), &ty, path)?;
                }
                self.updated(&self.slots[slot].clone(), &ty, path, &keys, new)?
            }
        };
        Ok(())
    }

    /// Faults if the first list on a path is long. It would be copied, where the interpreter changes it in place.
    fn expect_short(&mut self, value: &Val, ty: &Type, path: &[Step]) -> Flow<()> {
        match *path {
            [Step::Field(index), ref rest @ ..] => {
                let field = self.field(value, index, ty)?;
                self.expect_short(&field, &ty.fields()[index], rest)
            }
            [Step::Index, ..] => {
                let length = self.open(value, ty)?.1;
                self.expect_in(length, SHORT).map(drop)
            }
            [] => Ok(()),
        }
    }

    /// The new value of a set whose domain is this universe, and is checked next. Adding another element can therefore
    /// refuse the move at once.
    fn grown(&mut self, node: &Node, universe: Id) -> Flow {
        let Some([set, element]) = node.call_of(Op::Insert) else { return self.eval(node) };
        let (before, member) = (self.grown(set, universe)?, self.eval(element)?);
        match &before {
            Val::Bits(own, bits) if *own == universe => {
                self.with_bit(universe, bits, &member, &element.ty, Some(self.refusal()))
            }
            _ => self.apply(Op::Insert, &[(&before, &set.ty), (&member, &element.ty)], &node.ty),
        }
    }

    fn updated(&mut self, old: &Val, ty: &Type, path: &[Step], keys: &[(Val, Type)], new: Val) -> Flow {
        match path {
            [] => Ok(new),
            [Step::Field(index), rest @ ..] if !matches!(ty, Type::Record(record) if record.state_of.is_some()) => {
                let mut parts = self.parts(old, ty)?;
                parts[*index] = self.updated(&parts[*index], &ty.fields()[*index], rest, keys, new)?;
                Ok(Val::Tuple(parts.into()))
            }
            [Step::Index, rest @ ..] => {
                let (index, element) = (self.place_to_change(old, ty, &keys[0])?, element_of(ty));
                let list = self.open(old, ty)?.0;
                let inner = if rest.is_empty() { Val::Unset } else { self.element(&list, index, &element)? };
                let item = self.updated(&inner, &element, rest, &keys[1..], new)?;
                self.with_element(old, ty, index, &item)
            }
            _ => Err(refusal(ty)),
        }
    }

    /// The place that a key stands for in a list, or in the cells of a grid.
    pub fn place_to_change(&mut self, old: &Val, ty: &Type, (key, key_ty): &(Val, Type)) -> Flow<Num> {
        match (ty, self.extent_if_grid(old, ty)) {
            (Type::List(_), _) => {
                let (index, length) = (self.num(key, &Type::Int)?, self.open(old, ty)?.1);
                self.bounded(index, length)
            }
            (_, Some(extent)) => self.place_in(extent, (key, key_ty)),
            _ => Err(refusal(ty)),
        }
    }

    pub fn with_element(&mut self, old: &Val, ty: &Type, place: Num, item: &Val) -> Flow {
        let Some(extent) = self.extent_if_grid(old, ty) else { return self.replace(old, place, item, ty) };
        let cells = self.open(old, ty)?.0;
        Ok(Val::Grid(extent, Arc::new(self.replace(&cells, place, item, &Type::list(element_of(ty)))?)))
    }

    pub fn extent_if_grid(&self, value: &Val, ty: &Type) -> Option<crate::value::Extent> {
        if matches!(ty, Type::Grid(..)) { self.extent(value) } else { None }
    }
}
