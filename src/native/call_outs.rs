//! Calls of the interpreter's library. A result comes back as plain numbers where it can, so that what is done with it
//! needs no further call.

use super::compiler::{Compiler, Flow, LENGTHS};
use super::instance::{CallOut, call_out};
use super::numbers::{ONE, range_of};
use super::val::{Num, Stored, Val, element_of};
use crate::analysis::Interval;
use crate::layout::Layout;
use crate::limits;
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_codegen::ir::InstBuilder;
use std::sync::Arc;

/// A loop may end early, so a longer collection is not taken apart before it.
const MOST_UNBOXED: usize = 1 << 12;
/// In words. Code may read a little past the end of a list.
const OVERSHOOT: usize = 16;

type Inputs<'v> = &'v [(&'v Val, &'v Type)];

pub trait Work: Fn(&mut [Value], Option<&Layout>) -> Option<Value> + Send + Sync + 'static {}

impl<F: Fn(&mut [Value], Option<&Layout>) -> Option<Value> + Send + Sync + 'static> Work for F {}

/// The form of a type's values, if they are made of a fixed number of scalars.
fn flat_form(ty: &Type) -> Option<Val> {
    let leaf = |range| Num { register: None, range };
    match ty {
        _ if ty.is_scalar() => Some(Val::Num(leaf(range_of(ty)))),
        Type::Optional(inner) => Some(Val::Maybe(leaf(Interval::BIT), Arc::new(flat_form(inner)?))),
        Type::Record(record) if record.state_of.is_some() => None,
        _ if ty.fields().is_empty() => None,
        _ => ty.fields().iter().map(flat_form).collect::<Option<_>>().map(Val::Tuple),
    }
}

impl Compiler<'_> {
    /// Has `run` work on the interpreter's form of some values. Faults if it gives `None`.
    pub fn call_out(&mut self, name: &str, inputs: Inputs, ty: &Type, run: impl Work) -> Flow {
        let Some(form) = flat_form(ty) else { return self.call_for_box(name, inputs, run) };
        let (words, mut offsets) = (self.emit_call(name, inputs, Some(form.clone()), run)?, (0..).step_by(8));
        Ok(form.map(&mut |leaf| self.load(words, offsets.next().unwrap_or(0), 8, leaf.range)))
    }

    /// The same, with the result left in the pool.
    pub fn call_for_box(&mut self, name: &str, inputs: Inputs, run: impl Work) -> Flow {
        self.emit_call(name, inputs, None, run).map(|_| Val::Boxed(self.keep_result()))
    }

    /// The elements of a boxed collection as a list in memory, if they are flat. Faults if there are very many.
    pub fn unboxed(&mut self, collection: &Val, ty: &Type) -> Flow<Option<Val>> {
        let applies = matches!(collection, Val::Boxed(_)) && self.takes_chances && self.kernel.is_some();
        let Some(form) = applies.then(|| flat_form(&element_of(ty))).flatten() else { return Ok(None) };
        let (element, width) = (Arc::new(form.clone()), form.leaves().len());
        let words = self.emit_call("taking a list apart", &[(collection, ty)], None, move |values, _| {
            let (length, mut words) = (Some(values[0].size()).filter(|&size| size <= MOST_UNBOXED)?, Vec::new());
            limits::reserve(&mut words, 1 + length * width + OVERSHOOT).ok()?;
            words.push(length as i64);
            values[0].iter().for_each(|value| form.write(&value, &mut |leaf| words.push(leaf)));
            words.extend([0; OVERSHOOT]);
            Some(List::Ints(words).into())
        })?;
        self.keep_result();
        let first = self.load(words, 0, 8, Interval::ALL);
        let (length, address) = (self.load(first, 0, 8, LENGTHS), self.plus(first, Num::constant(8)));
        Ok(Some(Val::Stored(Stored { address, length, room: None, element, is_bytes: false })))
    }

    /// Gives the place in the pool of what the last call left there.
    fn keep_result(&mut self) -> Num {
        let place = self.get(self.pool, LENGTHS);
        let next = self.plus(place, ONE);
        self.set(self.pool, next);
        place
    }

    /// Gives the address of the words that [`call_out`] fills.
    fn emit_call(&mut self, name: &str, inputs: Inputs, flat: Option<Val>, run: impl Work) -> Flow<Num> {
        self.settle()?;
        let leaves: Vec<Num> = inputs.iter().flat_map(|(value, _)| value.leaves()).collect();
        let words = self.stack(leaves.len().max(flat.as_ref().map_or(0, |form| form.leaves().len())));
        leaves.into_iter().enumerate().for_each(|(index, leaf)| self.store(words, 8 * index, 8, leaf));
        for (value, _) in inputs {
            value.walk(&mut |part| match part {
                Val::Static(id) | Val::Pick(id, _) | Val::Slice(id, ..) | Val::Bits(id, _) => self.statics.need(*id),
                Val::Packed(list) => list.letters.into_iter().for_each(|id| self.statics.need(id)),
                _ => {}
            });
        }
        let (number, place) = (self.call_outs.len(), self.get(self.pool, LENGTHS));
        let inputs = inputs.iter().map(|&(value, ty)| (value.clone(), ty.clone())).collect();
        self.call_outs.push(CallOut { name: name.into(), spot: self.spot, inputs, flat, run: Box::new(run) });
        let [callee, number, address, top] =
            [(call_out as *const () as usize).into(), number.into(), words, place].map(|n| self.register(n));
        let call =
            self.builder.ins().call_indirect(self.call_out_signature, callee, &[self.context, number, address, top]);
        self.expect(Num::new(self.builder.inst_results(call)[0], Interval::BIT)).map(|()| words)
    }
}
