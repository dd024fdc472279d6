//! Spaces whose one move only rearranges a list.
//!
//! Holds when the list is the only variable, and the move has no parameter and no test, and carries elements from
//! place to place without ever looking at one or bringing in another. It then does to every list of one length what
//! it does to the list of that length's indices.

use crate::ir::{Kind, Node, Slot, SlotInfo, Space};
use crate::library::Op;
use crate::types::Type;

pub struct Rearrangement {
    /// Gives the list after the move, where its elements are ints.
    pub code: Node,
    /// The space's slots, with the types that they have in that code.
    pub slots: Vec<SlotInfo>,
    /// The places among the captures of those that the code reads.
    pub captures_read: Vec<usize>,
}

struct Carriers {
    slots: Vec<SlotInfo>,
    /// The slots that hold elements of the list.
    carrying: Vec<Slot>,
}

pub fn rearrangement(space: &Space) -> Option<Rearrangement> {
    let ([list], [only]) = (&space.variables[..], &space.moves[..]) else { return None };
    let [Node { kind: Kind::Attempt(_), args: body, .. }] = only.code.statements()[..] else { return None };
    // A domain asks the same of a list in any order.
    let statements = body[0].statements().into_iter().filter(|statement| statement.checked_variable().is_none());
    let result = Node::read(list.slot, list.ty.clone(), list.span);
    let mut code = Node::after(statements.cloned().collect(), result);
    let mut carriers = Carriers::of(space)?;
    let holds = !code.any(&mut |node| matches!(node.kind, Kind::Require | Kind::Check { .. }))
        && code.free_slots().iter().all(|slot| *slot == list.slot || space.captures.contains(slot))
        && carriers.carries(&mut code)?;
    let captures_read = space.captures_read([&code]);
    holds.then_some(Rearrangement { code, slots: carriers.slots, captures_read })
}

/// Whether code never looks at an element of the first variable, nor brings another into it.
pub(super) fn only_carries(space: &Space, code: &Node) -> bool {
    Carriers::of(space).and_then(|mut carriers| carriers.carries(&mut code.clone())).is_some()
}

fn of_ints(ty: &Type) -> Type {
    if let Type::List(element) = ty { Type::list(of_ints(element)) } else { Type::Int }
}

impl Carriers {
    /// Of the first variable, if it is a list of scalars. The parts of any other element could be looked at or moved.
    fn of(space: &Space) -> Option<Carriers> {
        let (list, mut carriers) = (&space.variables[0], Carriers { slots: space.slots.clone(), carrying: Vec::new() });
        carriers.add(list.slot);
        matches!(&list.ty, Type::List(element) if element.is_scalar()).then_some(carriers)
    }

    fn add(&mut self, slot: Slot) {
        self.slots[slot].ty = of_ints(&self.slots[slot].ty);
        self.carrying.push(slot);
    }

    /// Whether a node's value is made of elements, or `None` if it looks at one or mixes them with other values.
    fn carries(&mut self, node: &mut Node) -> Option<bool> {
        if !node.any(&mut |inner| matches!(inner.kind, Kind::Read(slot) | Kind::Assign(slot, _) if self.carrying.contains(&slot))) {
            return (!node.yields()).then_some(false);
        }
        let mut args = Vec::new();
        for arg in &mut node.args {
            args.push(self.carries(arg)?);
            if let (Kind::Let(slot) | Kind::For(slot), [true]) = (&node.kind, &args[..]) {
                self.add(*slot);
            }
        }
        let is_plain = |rest: &[bool]| !rest.contains(&true);
        let carries = match (&node.kind, &args[..]) {
            (Kind::Read(_), _) | (Kind::Fold(Op::GatherList), [_]) | (Kind::If, [false, true, true]) => true,
            (Kind::Call(Op::Concat | Op::ListOf), all) if !all.contains(&false) => true,
            (Kind::Call(Op::Index | Op::Slice | Op::Swap | Op::Reversed), [true, rest @ ..]) if is_plain(rest) => true,
            (Kind::Block, [.., last]) => *last,
            (Kind::Assign(slot, _), [value, keys @ ..]) if *value == self.carrying.contains(slot) && is_plain(keys) => {
                false
            }
            (Kind::Call(Op::Size) | Kind::Let(_) | Kind::For(_), _) | (Kind::Yield, [true]) => false,
            (Kind::Return | Kind::Yield | Kind::Fold(_) | Kind::Assign(..), _) => return None,
            (_, all) if is_plain(all) => false,
            _ => return None,
        };
        if carries {
            node.ty = of_ints(&node.ty);
        }
        Some(carries)
    }
}
