//! Elements that join a state's list just before its domain is checked. Each is checked as it joins, so that the list
//! keeps its form. If the rest of the list is as the state had it, there is then nothing left to check.

use super::compiler::{Compiler, Flow};
use super::numbers::ZERO;
use super::statics::Id;
use super::val::{Val, element_of};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot, Step};
use crate::layout::Codec;
use crate::library::Op;
use crate::value::domain::Domain;

/// Whether a list has nothing but elements of the one in a slot.
fn is_part_of(list: &Node, slot: Slot) -> bool {
    match (&list.kind, &list.args[..]) {
        (Kind::Call(Op::Slice | Op::Reversed), [whole, ..]) => is_part_of(whole, slot),
        _ => list.slot() == Some(slot),
    }
}

impl Compiler<'_> {
    /// Carries out an assignment and the check that follows it, if it is one of these.
    pub fn add_and_check(&mut self, node: &Node, variable: usize) -> Flow<bool> {
        let (Some(kernel), &Kind::Assign(slot, ref path)) = (&self.kernel, &node.kind) else { return Ok(false) };
        let (domain, value, ty) = (kernel.domains[variable].clone(), &node.args[0], self.types[slot].clone());
        let &Codec::List { element: ref codec, least, most, .. } = &kernel.shape.variables[variable].0 else {
            return Ok(false);
        };
        // Any other codec may be a guess, which does not hold all of its domain.
        let members: Domain<Id> = match &domain {
            _ if kernel.space.variables[variable].slot != slot => return Ok(false),
            Domain::List { element, .. } | Domain::Grid { element, .. } if matches!(**element, Domain::Among(..)) => {
                (**element).clone()
            }
            Domain::Perm(members, ty) => Domain::Among(*members, ty.clone()),
            _ => return Ok(false),
        };
        let (mut is_done, element) =
            (self.slots[slot] == kernel.variables[variable] && !matches!(domain, Domain::Perm(..)), element_of(&ty));
        self.slots[slot] = match (&path[..], &domain) {
            ([Step::Index], _) if value.ty == element => {
                let (item, key) = (self.eval(value)?, (self.eval(&node.args[1])?, node.args[1].ty.clone()));
                let old = self.slots[slot].clone();
                let place = self.place_to_change(&old, &ty, &key)?;
                let item = self.confine(&members, codec, &item, &element)?;
                self.with_element(&old, &ty, place, &item)?
            }
            ([], &Domain::List { length: Some(length), .. }) if value.call_of(Op::Concat).is_some() => {
                let nodes = value.concatenated();
                if nodes.iter().any(|part| part.ty != ty) {
                    return Ok(false);
                }
                let mut parts = nodes.iter().map(|part| self.eval(part)).collect::<Flow<Vec<Val>>>()?;
                let total = parts.iter().try_fold(ZERO, |total, part| {
                    let length = self.open(part, &ty)?.1;
                    self.checked(Op::Add, total, length)
                })?;
                let total = self.cancelled(total);
                self.confine_length(length, total)?;
                for (part, node) in parts.iter_mut().zip(nodes).filter(|(_, node)| !is_part_of(node, slot)) {
                    let (Val::Items(items), Some(_)) = (&*part, node.call_of(Op::ListOf)) else {
                        is_done = false;
                        continue;
                    };
                    let items = items.iter().map(|item| self.confine(&members, codec, item, &element));
                    *part = Val::Items(items.collect::<Flow<_>>()?);
                }
                self.one_after_another(&parts, Interval::new(least as i64, most as i64), &ty)?
            }
            _ => return Ok(false),
        };
        if !is_done {
            self.check(variable, false)?;
        }
        Ok(true)
    }
}
