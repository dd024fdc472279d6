//! What the loops in a space's code allow.

use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;

/// Whether every loop is about as short in a state that no path reaches as in the others.
pub fn has_tame_loops(space: &Space) -> bool {
    let is_variable = |slot: &Slot| space.variable_at(*slot).is_some();
    let may_grow = |node: &Node| {
        use Op::{Add, Difference, Max, Min, Size, Subtract, Through, Until};
        matches!(node.kind, Kind::Call(op) if ![Until, Through, Add, Subtract, Min, Max, Size, Difference].contains(&op))
    };
    let mut is_wild = |node: &Node| match node.kind {
        Kind::While => true,
        Kind::For(_) => node.args[0].free_slots().iter().any(|slot| {
            !space.captures.contains(slot) && (!is_variable(slot) || node.args[0].any(&mut |node| may_grow(node)))
        }),
        _ => false,
    };
    !space.code().any(|code| code.any(&mut is_wild))
}

/// Whether a state has at most one successor: there is one move, and it has no parameters.
pub fn is_chain(space: &Space) -> bool {
    fn has_choice(node: &Node) -> bool {
        match node.kind {
            Kind::Attempt(_) => false,
            Kind::For(_) => true,
            _ => node.args.iter().any(has_choice),
        }
    }
    matches!(&space.moves[..], [only] if !has_choice(&only.code))
}

/// Whether a move has a loop within a loop.
pub fn has_nested_loops(space: &Space) -> bool {
    let is_loop = |node: &Node| matches!(node.kind, Kind::For(_) | Kind::While);
    space.moves.iter().any(|each| each.code.any(&mut |node| is_loop(node) && node.count(is_loop) > 1))
}
