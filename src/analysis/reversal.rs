//! Moves that undo one another.
//!
//! The proof has two halves. This one shows, from the code, that a few *samples* stand for every state. The other
//! tries the moves on the samples, with the actual inputs, and sees that each successor leads back.
//!
//! - *Steps*: every variable is an int or a tuple of ints, and moves only add to or subtract from it an amount that
//!   does not depend on the state. The one sample is the origin, with the domains taken away. Moves may end in
//!   *guards*, which are `require`s on the new state alone, if all have the same. A move is then undone wherever the
//!   state that it left passes the guards, as all but a start do.
//! - *Slides*: the one variable is a permutation of distinct values, and moves only look for one fixed value in it,
//!   the gap, and swap places. Which places they swap then depends only on where the gap is, so there is one
//!   sample for each place.
//! - *Shuffles*: the one variable is a list of a fixed length, and moves only carry its elements about, as in a
//!   [`rearrangement`](super::rearrangement). The one sample is the list of its indices.
//!
//! *Toggles* need no second half: moves only change variables by `^=` with amounts that do not depend on the state.

use super::given::is_given;
use super::is_chain;
use super::rearrangement::only_carries;
use crate::ir::{Kind, Node, Slot, Space, Step};
use crate::library::Op;
use crate::types::Type;
use crate::value::domain::Domain;

pub enum Reversal {
    /// The space without its guards and the checks of its domains.
    Steps(Box<Space>),
    /// The value that is the gap.
    Slides(Node),
    /// The space without the checks of its domain.
    Shuffles(Box<Space>),
    Toggles,
}

pub fn reversal(space: &Space) -> Option<Reversal> {
    let only = |ops: &[Op]| space.moves.iter().all(|each| only_changes_by(ops, space, &each.code));
    steps(space)
        .map(|bare| Reversal::Steps(Box::new(bare)))
        .or_else(|| gap(space).map(Reversal::Slides))
        .or_else(|| shuffles(space).map(|bare| Reversal::Shuffles(Box::new(bare))))
        .or_else(|| only(&[Op::Toggle, Op::BitXor]).then_some(Reversal::Toggles))
}

fn shuffles(space: &Space) -> Option<Space> {
    let [list] = &space.variables[..] else { return None };
    let has_one_length = match &list.domain {
        Domain::List { length: Some(length), .. } => length.ty == Type::Int,
        other => matches!(other, Domain::Perm(..)),
    };
    let (mut bare, mut guards) = (space.clone(), Vec::new());
    bare.moves.iter_mut().for_each(|each| strip(space, &mut each.code, &mut guards));
    // A single shuffle is a rearrangement, which needs no search.
    let holds = has_one_length
        && !is_chain(space)
        && guards.iter().all(Vec::is_empty)
        && bare.moves.iter().all(|each| only_carries(space, &each.code));
    holds.then_some(bare)
}

fn steps(space: &Space) -> Option<Space> {
    let is_vector = |ty: &Type| match ty {
        Type::Tuple(parts) => parts.iter().all(|part| *part == Type::Int),
        other => *other == Type::Int,
    };
    let (mut bare, mut guards) = (space.clone(), Vec::new());
    bare.moves.iter_mut().for_each(|each| strip(space, &mut each.code, &mut guards));
    let are_alike = |a: &Vec<Node>, b: &Vec<Node>| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same(b));
    let holds = space.variables.iter().all(|variable| is_vector(&variable.ty))
        && guards.windows(2).all(|pair| are_alike(&pair[0], &pair[1]))
        && bare.moves.iter().all(|each| only_changes_by(&[Op::Add, Op::Subtract], space, &each.code));
    holds.then_some(bare)
}

/// Takes out the checks, and moves each attempt's guards to `guards`.
fn strip(space: &Space, node: &mut Node, guards: &mut Vec<Vec<Node>>) {
    if node.checked_variable().is_some() {
        *node = Node::empty(node.span);
    }
    node.args.iter_mut().for_each(|arg| strip(space, arg, guards));
    if !matches!(node.kind, Kind::Attempt(_)) {
        return;
    }
    let is_known = |slot: &Slot| space.captures.contains(slot) || space.variable_at(*slot).is_some();
    let mut body = Vec::new();
    statements(&mut node.args[0], &mut body);
    let last = body.into_iter().rev().take_while(|statement| !changes_state(space, statement));
    let own = last.filter(|statement| {
        matches!(statement.kind, Kind::Require)
            && !is_given(space, statement)
            && statement.free_slots().iter().all(is_known)
    });
    guards.push(own.map(|guard| std::mem::replace(guard, Node::empty(guard.span)).args.remove(0)).collect());
}

fn statements<'a>(node: &'a mut Node, all: &mut Vec<&'a mut Node>) {
    match node.kind {
        Kind::Block => node.args.iter_mut().for_each(|inner| statements(inner, all)),
        _ => all.push(node),
    }
}

fn changes_state(space: &Space, node: &Node) -> bool {
    space.variables.iter().any(|variable| node.assigns(variable.slot))
}

fn only_changes_by(ops: &[Op], space: &Space, node: &Node) -> bool {
    match &node.kind {
        Kind::Read(slot) => space.variable_at(*slot).is_none(),
        Kind::Assign(slot, path) if space.variable_at(*slot).is_some() => {
            !path.contains(&Step::Index)
                && node.updates_in_place().is_some_and(|op| ops.contains(&op))
                && only_changes_by(ops, space, &node.args[0].args[1])
        }
        _ => node.args.iter().all(|arg| only_changes_by(ops, space, arg)),
    }
}

fn gap(space: &Space) -> Option<Node> {
    let [tiles] = &space.variables[..] else { return None };
    let mut sought = Vec::new();
    let holds = matches!(tiles.domain, Domain::Perm(..))
        && space.moves.iter().all(|each| only_slides(&each.code, tiles.slot, &mut sought));
    let gap = *sought.first()?;
    (holds && is_given(space, gap) && sought.iter().all(|other| other.is_same(gap))).then(|| gap.clone())
}

fn only_slides<'a>(node: &'a Node, tiles: Slot, sought: &mut Vec<&'a Node>) -> bool {
    match &node.kind {
        Kind::Read(slot) => *slot != tiles,
        Kind::Call(Op::IndexOf) if node.args[0].slot() == Some(tiles) => {
            sought.push(&node.args[1]);
            true
        }
        Kind::Assign(slot, path) if *slot == tiles => {
            path.is_empty()
                && node.updates_in_place() == Some(Op::Swap)
                && node.args[0].args[1..].iter().all(|place| only_slides(place, tiles, sought))
        }
        _ => node.args.iter().all(|arg| only_slides(arg, tiles, sought)),
    }
}
