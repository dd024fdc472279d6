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
        Kind::For(_) if let Some([table, _]) = node.args[0].call_of(Op::Index) => {
            !table.slot().is_some_and(|slot| space.captures.contains(&slot))
        }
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

/// The conditions with which a move's body begins, as far as they have no loop and read none of its parameters.
/// There must be some of those, and choosing them must be sure not to fail.
pub fn tests_before_choosing<'n>(space: &Space, code: &'n Node) -> Vec<&'n Node> {
    let is_safe = |collection: &Node| match collection.kind {
        Kind::Call(Op::Until | Op::Through) => collection.args.iter().all(|end| end.args.is_empty()),
        _ => collection.args.is_empty(),
    };
    let inside = |node: &&'n Node| (matches!(node.kind, Kind::For(_)) && is_safe(&node.args[0])).then(|| &node.args[1]);
    let attempt =
        std::iter::successors(inside(&code), inside).last().filter(|node| matches!(node.kind, Kind::Attempt(_)));
    let statements = attempt.into_iter().flat_map(|attempt| attempt.args[0].statements());
    let tests = statements.map_while(|node| matches!(node.kind, Kind::Require).then(|| &node.args[0]));
    let is_outer = |slot: Slot| space.captures.contains(&slot) || space.variable_at(slot).is_some();
    let is_brief = |test: &Node| !test.any(&mut |node| matches!(node.kind, Kind::For(_) | Kind::While));
    tests.take_while(|test| is_brief(test) && test.free_slots().into_iter().all(is_outer)).collect()
}
