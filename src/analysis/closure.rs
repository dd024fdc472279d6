//! Lists and grids whose moves only ever put in what they held already, or constants.
//!
//! If the constants are in the domain of the elements, no element need then be checked after a move.

use crate::ir::{Kind, Node, Slot, Space, Step};
use crate::library::Op;
use crate::value::Value;

struct Sources<'a> {
    space: &'a Space,
    list: Slot,
    /// The other variables whose values have been looked into.
    followed: Vec<Slot>,
    constants: Vec<Value>,
}

/// The constants, for a list or grid of scalars.
pub fn constants_put_in(space: &Space, variable: usize) -> Option<Vec<Value>> {
    let list = &space.variables[variable];
    let mut sources = Sources { space, list: list.slot, followed: Vec::new(), constants: Vec::new() };
    (list.ty.element()?.is_scalar() && sources.are_known(list.slot)).then_some(sources.constants)
}

impl Sources<'_> {
    /// Whether all that is put in a slot, be that a scalar or a list of them, is made of the list's elements and constants.
    fn are_known(&mut self, slot: Slot) -> bool {
        if self.followed.contains(&slot) {
            return true;
        }
        self.followed.push(slot);
        let (space, mut values) = (self.space, Vec::new());
        let mut is_declared = slot == self.list;
        for code in space.code() {
            code.walk(&mut |node| match &node.kind {
                Kind::Let(target) | Kind::For(target) if *target == slot => {
                    is_declared = true;
                    values.push(Some(&node.args[0]));
                }
                Kind::Assign(target, path) if *target == slot => {
                    values.push(matches!(path[..], [] | [Step::Index]).then_some(&node.args[0]));
                }
                _ => {}
            });
        }
        is_declared && values.into_iter().all(|value| value.is_some_and(|value| self.is_known(value)))
    }

    fn is_known(&mut self, node: &Node) -> bool {
        match (&node.kind, &node.args[..]) {
            _ if !node.ty.is_scalar() && !node.ty.element().is_some_and(|element| element.is_scalar()) => false,
            (Kind::Const(value), _) if node.ty.is_scalar() => (self.constants.push(value.clone()), true).1,
            (Kind::Const(list), _) => list.size() <= 256 && (self.constants.extend(list.iter()), true).1,
            (Kind::Read(slot), _) => self.are_known(*slot),
            (Kind::Call(Op::Index | Op::Slice | Op::Swap | Op::Sorted | Op::Reversed), [list, ..]) => {
                self.is_known(list)
            }
            (Kind::Call(Op::Concat | Op::ListOf), parts) | (Kind::If, [_, parts @ ..]) => {
                parts.iter().all(|part| self.is_known(part))
            }
            (Kind::Block, [.., last]) => self.is_known(last),
            _ => false,
        }
    }
}
