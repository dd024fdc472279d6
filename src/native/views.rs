//! `reversed`, `enumerate` and `zip` of the state's lists, an element at a time. A loop over one builds no list.

use super::compiler::{Compiler, Flow};
use super::loops::Body;
use super::numbers::{ONE, ZERO};
use super::val::{Val, element_of};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;

type Lists<'v> = &'v [(&'v Val, &'v Type)];

fn is_view(op: Op, lists: Lists) -> bool {
    let is_own = |(list, ty): &(&Val, &Type)| matches!((list, ty), (Val::Stored(_) | Val::Packed(_), Type::List(_)));
    matches!(op, Op::Reversed | Op::Enumerate | Op::Zip) && lists.iter().all(is_own)
}

impl<'a> Compiler<'a> {
    /// The whole list.
    pub fn rebuilt(&mut self, op: Op, lists: Lists, ty: &Type) -> Flow<Option<Val>> {
        if !is_view(op, lists) {
            return Ok(None);
        }
        let slot = self.temporary(Val::Items([].into()), ty.clone());
        let ended = self.each_in_view(op, lists, &[slot], 4, &mut |this, item| {
            this.slots[slot] = this.push(&this.slots[slot].clone(), &item, ty)?;
            Ok(())
        });
        let list = self.slots.drain(slot..).next();
        ended.map(|()| list)
    }

    /// Runs a loop, if it goes through such a list.
    pub fn each_rebuilt(&mut self, slot: Slot, view: &Node, body: &Node) -> Flow<Option<()>> {
        let Kind::Call(op) = view.kind else { return Ok(None) };
        let lists = view.args.iter().map(|list| Some((self.slots[list.slot()?].shared(), &list.ty)));
        let lists: Vec<(Val, &Type)> = lists.collect::<Option<_>>().unwrap_or_default();
        let lists = Vec::from_iter(lists.iter().map(|(list, ty)| (list, *ty)));
        if lists.is_empty() || !is_view(op, &lists) {
            return Ok(None);
        }
        // Reading them keeps the body from changing them in place.
        view.args.iter().try_for_each(|list| self.eval(list).map(drop))?;
        let carried = self.carried(body);
        let round = &mut |this: &mut Self, item| {
            this.slots[slot] = item;
            this.eval(body).map(drop)
        };
        self.in_loop(|this| this.each_in_view(op, &lists, &carried, body.size(), round)).map(Some)
    }

    fn each_in_view(
        &mut self,
        op: Op,
        lists: Lists,
        carried: &[Slot],
        size: usize,
        body: Body<'_, 'a, Val>,
    ) -> Flow<()> {
        let opened = lists.iter().map(|(list, ty)| self.open(list, ty)).collect::<Flow<Vec<_>>>()?;
        let length = if let [(_, a), (_, b)] = opened[..] { self.extreme(Op::Min, a, b) } else { opened[0].1 };
        self.each(&Val::Range(ZERO, length), &Type::list(Type::Int), carried, size, &mut |this, index| {
            let (index, last) = (this.num(&index, &Type::Int)?, this.minus(length, ONE));
            let place = if op == Op::Reversed { this.minus(last, index).within(Interval::NATURAL) } else { index };
            let mut parts = Vec::from_iter((op == Op::Enumerate).then_some(Val::Num(index)));
            for ((list, _), (_, ty)) in opened.iter().zip(lists) {
                parts.push(this.element(list, place, &element_of(ty))?);
            }
            body(this, if op == Op::Reversed { parts.remove(0) } else { Val::Tuple(parts.into()) })
        })
    }
}
