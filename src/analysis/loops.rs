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

/// For a loop over a move's parameter: the statements with which the move begins, up to its last test before one that has
/// a loop or reads this parameter or a later one. Choosing those must be sure not to fail.
pub fn opening_before_choosing(code: &Node) -> Vec<&Node> {
    let is_safe = |collection: &Node| match collection.kind {
        Kind::Call(Op::Until | Op::Through) => collection.args.iter().all(|end| end.args.is_empty()),
        _ => collection.args.is_empty(),
    };
    let (mut inside, mut parameters) = (code, Vec::new());
    while let (&Kind::For(slot), [collection, body]) = (&inside.kind, &inside.args[..])
        && is_safe(collection)
    {
        parameters.push(slot);
        inside = body;
    }
    let (Kind::Attempt(_), [body]) = (&inside.kind, &inside.args[..]) else { return Vec::new() };
    let mut is_later = |node: &Node| match node.kind {
        Kind::Read(slot) => parameters.contains(&slot),
        _ => matches!(node.kind, Kind::For(_) | Kind::While),
    };
    let mut opening = Vec::from_iter(body.statements().into_iter().take_while(|each| !each.any(&mut is_later)));
    while opening.pop_if(|last| !matches!(last.kind, Kind::Require | Kind::Check { .. })).is_some() {}
    opening
}
