//! The ways in which a walk's code may look at its position.

use super::position::{Position, nested_index};
use crate::analysis::given::is_given;
use crate::ir::{Kind, Node, Space};
use crate::library::Op;
use crate::types::Type;
use crate::value::domain::Domain;

/// Each node reads nothing but captures.
pub enum Probe {
    /// What this grid, or this list of rows, holds there.
    Holds(Node),
    /// Whether it is in this collection.
    Among(Node),
    /// Which element or key of this collection it is.
    Which(Node),
    /// Whether it is on the border of this grid.
    Border(Node),
    /// Whether this operator holds between one axis and this.
    Along(usize, Op, Node),
}

/// The operator that says the same with its operands the other way round.
pub fn turned(op: Op) -> Option<Op> {
    Some(match op {
        Op::Less => Op::Greater,
        Op::Greater => Op::Less,
        Op::AtMost => Op::AtLeast,
        Op::AtLeast => Op::AtMost,
        Op::Equal | Op::NotEqual => op,
        _ => return None,
    })
}

/// Whether the node reads the position only by probes. It adds those to the list.
pub fn only(space: &Space, position: &Position, node: &Node, probes: &mut Vec<Probe>) -> bool {
    let probe = match (&node.kind, &node.args[..]) {
        _ if let Some((rows, _)) = nested_index(node).filter(|(_, indices)| position.are_axes(*indices)) => {
            is_given(space, rows).then(|| Probe::Holds(rows.clone()))
        }
        (&Kind::Call(op), [place, other] | [other, place]) if position.is(place) => whole(space, op, other),
        (&Kind::Call(op), [place, other]) if let Some(axis) = position.axis(place) => {
            along(space, axis, Some(op).filter(|&op| op == Op::In || turned(op).is_some()), other)
        }
        (&Kind::Call(op), [other, place]) if let Some(axis) = position.axis(place) => {
            along(space, axis, turned(op), other)
        }
        (Kind::Read(slot), _) => return !position.slots.contains(slot),
        (_, args) => return args.iter().all(|arg| only(space, position, arg, probes)),
    };
    probe.map(|probe| probes.push(probe)).is_some()
}

fn along(space: &Space, axis: usize, op: Option<Op>, other: &Node) -> Option<Probe> {
    Some(Probe::Along(axis, op.filter(|_| is_given(space, other))?, other.clone()))
}

fn whole(space: &Space, op: Op, other: &Node) -> Option<Probe> {
    let domain = other.slot().and_then(|slot| space.variable_at(slot)).map(|set| &space.variables[set].domain);
    Some(match (op, &other.ty, domain) {
        (Op::In | Op::Insert | Op::Remove, _, Some(Domain::Set(of))) if let Domain::Among(members, _) = &**of => {
            Probe::Which(members.clone())
        }
        _ if !is_given(space, other) => return None,
        (Op::Index | Op::Get, Type::Grid(..), _) => Probe::Holds(other.clone()),
        (Op::Index | Op::Get, Type::Map(..), _) | (Op::IndexOf, Type::List(_), _) => Probe::Which(other.clone()),
        (Op::In, Type::List(_) | Type::Set(_) | Type::Map(..), _) => Probe::Among(other.clone()),
        (Op::Equal | Op::NotEqual, ..) => {
            Probe::Among(Node::call(Op::ListOf, vec![other.clone()], Type::list(other.ty.clone()), other.span))
        }
        (Op::OnEdge, ..) => Probe::Border(other.clone()),
        _ => return None,
    })
}
